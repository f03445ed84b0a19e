"""What covers the floor. A network compares each frame with a background that is kept clear."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...models.occlusion import STRIDE
from ...models.runners import Networks
from ..seen_die import Picture
from .camera_motion import CameraMotion, Grey, detail, estimate_motion
from .covers import LEAST_DICE, SQUARE, CoverFinder, Floats

_PIXELS = 15_500  # about what the network is shown
_FAINT = 11  # the least difference that is no noise, of 255
_LEARNS_S = 1.5  # the time constant of the background
_LINGERS_S = 0.5  # and that of the memory of a cover
_SETTLES_S = 2.0  # a cover that lies still for longer hides dice, but touches none
_LEAST_SHARE = 0.004  # of the picture: a smaller cover is noise
_CUP_REACH = 3.5  # in diameters
_STOOD = 0.22  # a fist that passes for a cup in a frame or two leaves less in the running mean

Disc = tuple[complex, float]  # centre and diameter, in the frame's pixels


def _sixteenths(mask: Grey) -> int:
    """In how many sixteenths of the picture there is more than a little of it."""
    shares = cv2.resize(mask * 255, (4, 4), interpolation=cv2.INTER_AREA)
    return int(np.count_nonzero(shares > 0.08 * 255))


def _edges(picture: NDArray[Any]) -> NDArray[Any]:
    """The contrast round each square of the maps."""
    contrast = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, SQUARE)
    return cv2.cvtColor(contrast, cv2.COLOR_BGR2GRAY)[::STRIDE, ::STRIDE]


class Occlusion:
    """The background, the camera's motion and the mask. Chances are of a hand and of a thing."""

    def __init__(self, networks: Networks, small: Picture, size_wh: tuple[int, int]) -> None:
        self._finder = CoverFinder(networks)
        aspect = min(4.0, max(size_wh) / min(size_wh))
        self._scale = 16 * round(math.sqrt(_PIXELS * aspect) / 16) / max(size_wh)
        self._map_wh = tuple(max(1, round(side * self._scale / STRIDE)) for side in size_wh)
        self._coarse_wh = tuple(STRIDE * side for side in self._map_wh)
        self._frame, self._detail = self._shrunk(small)
        self._background = self._frame.astype(np.float32)
        self._chances: Floats = np.zeros((*self._map_wh[::-1], 2), np.float32)
        self._active = self._chances  # the same, without the covers that have settled
        self._lately = self._chances.copy()  # a running mean
        self._settled = self._chances > 1
        self._still_s = np.zeros(self._map_wh[::-1], np.float32)
        self._open = np.ones(self._map_wh[::-1], np.uint8)  # 0 where a die is
        self._waited_s = self._die_px = 0.0
        self._light = 1.0  # how many times as bright as in the first frame
        self.mask: Grey = np.zeros(self._map_wh[::-1], np.uint8)  # 1 where the floor is hidden
        self.is_stirring = False  # something that covers the floor has moved lately

    def _shrunk(self, small: Picture) -> tuple[Picture, Grey]:
        double = cv2.resize(small, tuple(2 * side for side in self._coarse_wh))
        coarse = np.asarray(cv2.resize(double, self._coarse_wh), np.uint8)
        return coarse, detail(np.asarray(cv2.cvtColor(coarse, cv2.COLOR_BGR2GRAY), np.uint8))

    def wait(self, seconds: float) -> None:
        """The picture has not changed for this long."""
        self._waited_s += seconds
        if self.is_stirring:
            self._age(0.0)

    def advance(
        self, small: Picture, step_s: float, dice: Sequence[Disc], rolling: Sequence[Disc]
    ) -> CameraMotion:
        """Take the next frame, and give the camera's motion since the last, in the frame's pixels.

        `dice` are the plain ones of the last frame, which are no covers whatever the network says.
        """
        self._age(step_s)
        self._open = 1 - self._with_discs(np.zeros_like(self.mask), dice)
        self._die_px = statistics.median_low(size for _, size in dice) if dice else self._die_px
        before, mask_before = self._detail, self.mask
        self._frame, self._detail = self._shrunk(small)
        self._follow_the_light()
        self._show(self._classify())
        # Most of the view cannot be newly covered: the camera has jumped, or the video cuts.
        is_lost = self.mask.mean() - mask_before.mean() > 0.5
        scenery = self._scenery(mask_before if is_lost else mask_before | self.mask, rolling)
        motion = estimate_motion(before, self._detail, scenery, not mask_before.any())
        if motion != CameraMotion():
            self._background = motion.applied(self._background, self._frame.astype(np.float32))
            if max(abs(motion(at) - at) for at in (0, complex(*self._coarse_wh))) > STRIDE:
                self._show(self._classify())
        change = cv2.absdiff(motion.applied(before, self._detail), self._detail)
        moved = (change > _FAINT).view(np.uint8)
        self._still_s[cv2.dilate(moved, SQUARE, iterations=4)[::STRIDE, ::STRIDE] > 0] = 0
        # Where most of the open floor changes in one frame, that is a cut or a shaken box.
        pattern = cv2.absdiff(before, np.full_like(before, 128)) > _FAINT
        is_cut = _sixteenths(scenery & moved) > max(
            5, 0.7 * min(_sixteenths(scenery & pattern), 13)
        )
        if is_cut or self.mask.mean() - mask_before.mean() > 0.5:
            self._accept(np.ones_like(self.mask, bool))
        return CameraMotion(motion.turn, motion.offset / self._scale)

    def _with_discs(self, mask: Grey, discs: Sequence[Disc]) -> Grey:
        scale, mask = self._scale / STRIDE, mask.copy()
        for at, size in discs:
            centre = int(at.real * scale), int(at.imag * scale)
            cv2.circle(mask, centre, round(0.55 * size * scale), 1, -1)
        return mask

    def _scenery(self, mask: Grey, rolling: Sequence[Disc]) -> Grey:
        """1 where a pixel is well clear of the mask and of the rolling dice."""
        busy = cv2.resize(self._with_discs(mask, rolling), self._coarse_wh)
        return np.asarray(cv2.dilate(busy, SQUARE, iterations=5) == 0, np.uint8)

    def _age(self, seconds: float) -> None:
        """Learn from the last frame, which has stood for this long and the time waited."""
        seconds, self._waited_s = seconds + self._waited_s, 0.0
        self._lately += (self._chances - self._lately) * -math.expm1(-seconds / _LINGERS_S)
        self._still_s = (self._still_s + np.float32(seconds)) * self.mask
        self._settled |= (self._still_s > _SETTLES_S)[..., None]
        self._show(self._chances)
        if self._is_dark():
            return
        if self._still_s.max() > _LINGERS_S / 2:
            self._forget_ghosts()
        doubt = self._chances[..., 0] + self._chances[..., 1]
        near = cv2.dilate((doubt > 0.25).view(np.uint8), SQUARE, iterations=2)
        clear = cv2.resize(1 - near, self._coarse_wh, interpolation=cv2.INTER_NEAREST)
        share = -math.expm1(-seconds / _LEARNS_S)
        cv2.accumulateWeighted(self._frame, self._background, share, clear)

    def _forget_ghosts(self) -> None:
        """A still cover has left if its outline is plainer in the background than in the frame.

        One that is too small to be a cup or a card is given a second.
        """
        count, parts = cv2.connectedComponents(cv2.dilate(self.mask, SQUARE))

        def total(values: NDArray[Any]) -> NDArray[Any]:
            return np.bincount(parts.ravel(), values.ravel(), count)

        outline, area = cv2.erode(self.mask, SQUARE) == 0, total(self.mask)
        frame, background = (
            total(_edges(each) * outline)
            for each in (self._frame, cv2.convertScaleAbs(self._background))
        )
        is_ghost = (background > 1.1 * frame) & (total(self._still_s > _LINGERS_S / 2) > area / 2)
        is_small = area < LEAST_DICE * self._die_squares**2
        is_ghost |= is_small & (total(self._still_s > 1) > area / 2)
        if is_ghost.any():
            self._accept(is_ghost[np.asarray(parts, np.int32)])

    @property
    def _die_squares(self) -> float:
        return self._die_px * self._scale / STRIDE

    def _accept(self, area: NDArray[np.bool_]) -> None:
        """What the frame shows in this part of the maps is the floor."""
        wide = cv2.dilate(area.view(np.uint8), SQUARE, iterations=2)
        cv2.accumulateWeighted(self._frame, self._background, 1, cv2.resize(wide, self._coarse_wh))
        self._lately[wide > 0] = 0
        self._show(self._chances * (wide == 0)[..., None])

    def _is_dark(self) -> bool:
        return max(cv2.mean(self._frame)) < _FAINT

    def _follow_the_light(self) -> None:
        clear = self.mask[1::4, 1::4] == 0
        if clear.mean() > 0.25 and not self._is_dark():
            now, old = (
                each[STRIDE :: 4 * STRIDE, STRIDE :: 4 * STRIDE][clear]
                for each in (self._frame, self._background)
            )
            ratios = (now + np.float32(4)) / (old + 4)
            gains = np.sort(ratios, axis=0)[len(now) // 2]
            if np.mean(np.abs(ratios / gains - 1) < 0.25) > 0.6:  # a lamp changes everything alike
                self._light *= float(gains.mean())
                lit = cv2.transform(self._background, np.diag(gains))
                self._background = np.asarray(lit, np.float32)

    def _classify(self) -> Floats:
        background = np.asarray(cv2.convertScaleAbs(self._background), np.uint8)
        return self._finder.find(self._frame, background, self._die_squares, not self.mask.any())

    def _show(self, chances: Floats) -> None:
        self._chances = chances
        self._settled &= chances > 0.2
        self._active = chances * (~self._settled & (self._open[..., None] > 0))
        self.mask = (chances[..., 0] + chances[..., 1] > 0.5).view(np.uint8)
        stirring = self._active[..., 0] + self._active[..., 1] > 0.5
        self.is_stirring = bool(np.count_nonzero(stirring) > _LEAST_SHARE * stirring.size)

    def _window(self, at: complex, reach_px: float) -> tuple[slice, slice]:
        scale = self._scale / STRIDE
        x, y, reach = at.real * scale, at.imag * scale, max(0.6, reach_px * scale)
        rows, columns = (
            slice(max(0, round(middle - reach)), max(0, round(middle + reach))) for middle in (y, x)
        )
        return rows, columns

    def cover_round(self, at: complex, size: float) -> float:
        """How much of a die's surroundings is taken by covers that have not settled."""
        if not self.is_stirring:
            return 0.0
        outer, inner = (self._active[self._window(at, reach * size)] for reach in (1.1, 0.5))
        if outer.size <= inner.size:
            return 0.0
        return 2 * float(outer.sum() - inner.sum()) / (outer.size - inner.size)

    def is_stirring_beside(self, at: complex, size: float) -> bool:
        """Whether a cover moves anywhere but here, where a large, blurred die may pass for one."""
        area = self._active.sum() - self._active[self._window(at, size)].sum()
        return self.is_stirring and bool(area > (size * self._scale / STRIDE) ** 2)

    def cover_lately(self, at: complex, size: float) -> float:
        """How much of this place was covered a moment ago."""
        window = self._window(at, 0.8 * size)
        lately = self._lately[window] * ~self._settled[window]
        return sum(cv2.mean(lately)) if lately.size else 0.0

    def cup_area_lately(self, at: complex, size: float) -> float:
        """In square diameters, and within a cup's width, since its own hand hides most of a cup."""
        window = self._window(at, _CUP_REACH * size)
        stood = (self._lately[window][..., 1] > _STOOD) & ~self._settled[window][..., 1]
        return int(np.count_nonzero(stood)) / (size * self._scale / STRIDE) ** 2

    def hides(self, at: complex, size: float) -> bool:
        """Whether any of a die here would be out of sight: covered, dark or out of the picture."""
        under = self.mask[self._window(at, 0.5 * size)]
        return not under.size or bool(under.any()) or self._is_dark()

    def _cut(self, picture: NDArray[Any], at: complex, size: float) -> Floats:
        side = max(3, round(2.4 * size * self._scale))
        centre = at.real * self._scale, at.imag * self._scale
        patch = cv2.getRectSubPix(picture, (side, side), centre, patchType=cv2.CV_32F)
        return np.asarray(cv2.resize(patch, (8, 8), interpolation=cv2.INTER_AREA), np.float32)

    def floor_round(self, at: complex, size: float) -> Floats:
        """A small picture of the background there, for `shows_floor`."""
        return self._cut(self._background, at, size) / self._light

    def _fits(self, floor: Floats, at: complex, size: float) -> NDArray[np.bool_]:
        lit = np.minimum(floor * self._light, 255)
        misfit = np.abs(self._cut(self._frame, at, size) - lit).max(axis=2)
        return np.asarray(misfit < _FAINT + 0.12 * lit.max(axis=2))

    def shows_floor(self, floor: Floats, at: complex, size: float) -> bool:
        """Whether that floor is in sight again. This holds even if the network misses a cover."""
        return not self.hides(at, size) and bool(self._fits(floor, at, size).mean() > 0.4)

    def shows_only_floor(self, floor: Floats, at: complex, size: float) -> bool:
        """As `shows_floor`, and the very middle matches too.

        An earlier die may have marked `floor`, so the colour of its surroundings will also do.
        """
        plain = np.broadcast_to(np.median(floor, axis=(0, 1)), floor.shape)
        fits = self._fits(floor, at, size) | self._fits(plain, at, size)
        return self.shows_floor(floor, at, size) and bool(fits[3:5, 3:5].all())

    def accept_as_floor(self, at: complex, size: float) -> None:
        """A die has rolled to rest here, so a cover that has settled under it is a new floor."""
        window = self._window(at, size)
        if self._settled[window].size and self._settled[window].any(axis=2).mean() > 0.5:
            _, parts = cv2.connectedComponents(self.mask)
            self._accept(np.isin(parts, parts[window]) & (self.mask > 0))
