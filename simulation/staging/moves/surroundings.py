"""Changes of the light, and of the camera's place."""

from ..stage import Stage
from .motions import Frames


def pass_shadow(stage: Stage) -> Frames:
    for progress in stage.during(stage.rng.uniform(0.8, 2)):
        stage.shadow_x = stage.size_wh[0] * (1.8 * progress - 0.3)
        yield stage.shoot()
    stage.shadow_x = None


def change_light(stage: Stage, to: float, seconds: float = 0.1) -> Frames:
    start = stage.light
    for progress in stage.during(seconds):
        stage.light = start + (to - start) * progress
        yield stage.shoot()


def drift(stage: Stage, to: complex, seconds: float = 2.0) -> Frames:
    start = stage.drift
    for progress in stage.during(seconds):
        stage.drift = start + (to - start) * progress
        yield stage.shoot()


def bump(stage: Stage, to: complex) -> Frames:
    """The camera jumps, and one frame is smeared."""
    stage.blur, stage.drift = (to - stage.drift) / 2, (to + stage.drift) / 2
    yield stage.shoot()
    stage.blur, stage.drift = 0, to
    yield stage.shoot()
