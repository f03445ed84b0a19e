"""The training command's part for the occlusion network."""

from collections.abc import Sequence
from random import Random

import numpy as np
from torch import Tensor
from torch.nn import functional

from dicewatch.models.occlusion import CLASSES, FLOOR, HAND, THING
from dicewatch.vision.pictures import open_picture
from dicewatch.vision.warping import shrink
from simulation.render.arrays import Array
from simulation.render.glyphs import build_atlas
from simulation.staging.hands import load_hands

from ..assets import load_photos
from ..fit import Batches, Losses, Recipe
from ..rounds import Round
from .examples import SIDE_PX, Examples
from .network import Occlusion

_STEPS, _BATCH = 6000, 21
_CUTOUTS = 400
_MAX_PHOTOS, _PHOTO_PX = 200, 480


def _loss(outputs: Sequence[Tensor], targets: Sequence[Tensor]) -> Losses:
    """Covers weigh more than the floor, or a finger, which is a few pixels wide, is not learned."""
    logits, labels = outputs[0], targets[0].long()
    weights = logits.new_full((CLASSES,), 2.5)
    weights[FLOOR] = 1
    # A hand that passes for a cup logs a phantom roll, where the reverse only costs a tap.
    as_thing = logits[:, THING] - logits[:, HAND]
    mistaken = 2 * (labels == HAND) * functional.softplus(as_thing)
    mistaken = mistaken + (labels == THING) * functional.softplus(-as_thing)
    return {
        "class": functional.cross_entropy(logits, labels, weights),
        "cover": 2 * mistaken.mean(),
    }


def _batches(examples: Examples) -> Batches:
    """Making an example costs as much as learning from it, so each is used thrice, turned."""
    earlier: list[tuple[Array, Array]] = []

    def batch(rng: Random) -> list[Array]:
        fresh = [examples.example() for _ in range(_BATCH // 3)]
        rng.shuffle(earlier)
        again = [earlier.pop() for _ in 2 * fresh] if len(earlier) > 50 * _BATCH else []
        for pair, labels in fresh:
            earlier.append((np.rot90(pair), np.rot90(labels)))
            earlier.append((pair[::-1], labels[::-1]))
        return [np.stack(part) for part in zip(*fresh, *again, strict=True)]

    return batch


def train(this: Round) -> None:
    """Write `occlusion.onnx`. With no `hands`, it learns only from drawn ones."""
    rng = Random(this.seed)
    hands = load_hands(this.hands) if this.hands else []
    chosen = rng.sample(list(this.photos), min(len(this.photos), _MAX_PHOTOS))
    real = (open_picture(photo.path) for photo in chosen)
    photos = [shrink(each, min(1.0, _PHOTO_PX / max(each.shape))) for each in real]
    photos += [each for each in load_photos(this.backgrounds) if each.shape[2] == 3]
    atlas = build_atlas()  # no numeral can be read at this size
    count = min(_CUTOUTS, this.scaled(_CUTOUTS))
    examples = Examples(rng, atlas, hands, photos, count)
    unseen = Examples(Random("validation"), atlas, hands, photos, count // 20 + 1)
    input_chw = (6, SIDE_PX, SIDE_PX)
    recipe = Recipe(Occlusion, _loss, input_chw, ("classes",), any_size=True, in_integers=True)
    this.train("occlusion", recipe, _STEPS, _batches(examples), _batches(unseen))
