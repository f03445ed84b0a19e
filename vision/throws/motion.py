"""What one step of a track shows: that it slid, was carried, or tumbled."""

from .track import LIKELY_SPOT, PLAIN_SPOT, Track

# How like its look in the frame before, where 1 is the same.
SAME_LOOK, _CARRIED_LOOK, TUMBLING_LOOK = 0.85, 0.78, 0.55
VERY_SAME_LOOK = 0.95  # one pip more or less stays under this
BESIDE, UNDER, ON = 0.12, 0.4, 0.7  # the covered share of a die's surroundings
LOST_S = 0.2
_TUMBLE = 6.0  # diameters a second, at least, for a die that shows ever new faces
_COVERED_FLIGHT = 0.3  # what a step counts for, where the die may only be half hidden


def count_step(track: Track, before: Track, score: float, likeness: float) -> None:
    """A die that keeps its look slid or was carried. One that does not has tumbled."""
    if likeness >= _CARRIED_LOOK:
        track.carried += track.step * track.attended
        track.slid += track.step * (score >= PLAIN_SPOT)
        return
    track.held &= track.engulfed
    if max(before.cover, track.cover) > UNDER or before.engulfed or track.engulfed:
        track.flight += _COVERED_FLIGHT * track.step * (min(before.score, score) >= PLAIN_SPOT)
    elif before.score >= (PLAIN_SPOT if before.attended else LIKELY_SPOT):
        on_the_spot = likeness < TUMBLING_LOOK and score >= PLAIN_SPOT and not track.attended
        step_s = min(track.seen_s - before.seen_s, LOST_S)
        # One step may be from a fingertip to the die that the hand has just uncovered.
        step = min(track.step, 1.0) if track.emerged or track.attended else track.step
        track.flight += max(step, _TUMBLE * step_s * on_the_spot)
