"""The occlusion network on one frame, and which of its patches are true covers."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...models.occlusion import HAND, STRIDE, THING
from ...models.runners import Networks, run_network
from ..seen_die import Picture
from .camera_motion import Grey

LEAST_DICE = 4  # the area of the smallest cover, in square diameters
SQUARE = np.ones((3, 3), np.uint8)
_LEAST_UNLIKE = 0.3  # the share of a true hand that plainly differs from the floor
_WIDER_THAN_A_DIE = 1.6

Floats = NDArray[np.float32]


def _rim(squares: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([squares[:2], squares[-2:], squares.T[:2], squares.T[-2:]], None)


def _unlike(frame: Picture, background: Picture) -> Grey:
    """1 in the squares of the maps where the two plainly differ."""
    map_wh = frame.shape[1] // STRIDE, frame.shape[0] // STRIDE
    now, old = (cv2.resize(each, map_wh) for each in (frame, background))
    beyond = cv2.subtract(cv2.absdiff(now, old), cv2.convertScaleAbs(old, alpha=0.1, beta=4))
    return np.asarray(cv2.inRange(beyond, (0, 0, 0), (0, 0, 0)) == 0, np.uint8)


def _may_have_come(unlike: Grey, die_squares: float) -> bool:
    """A cover reaches in from the edge, or is wider than any die."""
    kernel = np.ones((max(1, round(_WIDER_THAN_A_DIE * die_squares)),) * 2, np.uint8)
    return bool(_rim(unlike).any() or cv2.erode(unlike, kernel).any())


class CoverFinder:
    """Maps have a square for each STRIDE pixels, and the chances of a hand and of a thing there."""

    def __init__(self, networks: Networks) -> None:
        self._session = networks.open("occlusion", first_output="classes")

    def find(
        self, frame: Picture, background: Picture, die_squares: float, was_clear: bool
    ) -> Floats:
        """(h, w, 2). `die_squares` is a die's diameter on the maps, or 0 if none is known.

        A patch of a few dice's area is dice and no cover, unless it reaches in from the edge.
        """
        unlike = _unlike(frame, background)
        if was_clear and not _may_have_come(unlike, die_squares):
            return np.zeros((*unlike.shape, 2), np.float32)
        below, right = (-side % 16 for side in frame.shape[:2])
        pair = cv2.merge([frame, background])
        padded = cv2.copyMakeBorder(pair, 0, below, 0, right, cv2.BORDER_REPLICATE)
        logits = run_network(self._session, np.asarray(padded, np.uint8)[None])[0][0]
        odds = np.exp(logits[:, : unlike.shape[0], : unlike.shape[1]].clip(-30, 30))
        total = odds.sum(axis=0)
        count, parts = cv2.connectedComponents(
            (odds[HAND] + odds[THING] > total / 2).view(np.uint8)
        )
        areas, differing, things = (
            np.bincount(parts.ravel(), weights, count)
            for weights in (None, unlike.ravel(), (odds[THING] / total).ravel())
        )
        is_cover = areas > LEAST_DICE * die_squares**2
        is_cover[_rim(parts)] = True
        # The grain of wood passes for fingers, once the background is a little blurred.
        # A black cup on black felt differs as little, and must go on hiding a secret die.
        is_cover &= np.maximum(differing, things) > _LEAST_UNLIKE * areas
        is_cover[0] = False
        kept = np.asarray(is_cover.take(parts), np.uint8)
        share = cv2.dilate(kept, SQUARE, iterations=3) / total
        return np.asarray(cv2.merge([odds[HAND] * share, odds[THING] * share]), np.float32)
