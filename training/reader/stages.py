"""The reader's part of a round: render, cut real photos, train, fit the scoring, and score."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from dicewatch.files import write_atomically
from dicewatch.models.folder import save_model
from dicewatch.models.labels import FACE_PX, GROUND_ANGLES, GROUND_RADII, POSE_PX
from dicewatch.models.runners import Networks
from dicewatch.vision.evaluation.labelled import LabelledPicture
from dicewatch.vision.reader.reader import Reader

from ..fit import Recipe
from ..rounds import VALIDATION, Round
from . import architectures, batches, examples, losses, scenes
from .batches import Example, Stock
from .decoys import Decoys
from .fit_scoring import MIN_TRIALS, Trial, fit_weights, trials
from .real import cut_real_examples, open_photo

_SCENES = 1_500  # at scale 1: to fit on, and as many others to score on
_TRIALS = TypeAdapter(list[Trial])


@dataclass(frozen=True)
class _Course:
    """What one network is trained on, and for how long."""

    recipe: Recipe
    stock: str
    examples: Callable[[Stock, Random], list[Example]]
    batch_size: int
    steps: int  # at scale 1


COURSES = {
    "finder": _Course(
        Recipe(
            architectures.Detector,
            losses.detector_loss,
            (3, examples.TILE_PX, examples.TILE_PX),
            ("centres",),
            any_size=True,
            in_integers=True,
        ),
        "tiles",
        batches.detector_examples,
        batch_size=24,
        steps=6_000,
    ),
    "pose": _Course(
        Recipe(
            architectures.Pose,
            losses.pose_loss,
            (3, POSE_PX, POSE_PX),
            ("style", "place", "cells"),
            in_integers=True,
            stem=("near.0", "near.1", "near.2"),
        ),
        "close-ups",
        batches.pose_examples,
        batch_size=96,
        steps=8_000,
    ),
    "face": _Course(
        Recipe(
            architectures.Face,
            losses.face_loss,
            (3, FACE_PX, FACE_PX),
            ("text", "style", "turn"),
            in_integers=True,
            stem=("body.0", "body.1"),
        ),
        "close-ups",
        batches.face_examples,
        batch_size=128,
        steps=10_000,
    ),
    "ground": _Course(
        Recipe(architectures.Ground, losses.ground_loss, (3, GROUND_ANGLES, GROUND_RADII), ("up",)),
        "surroundings",
        batches.ground_examples,
        batch_size=64,
        steps=14_000,
    ),
}


def _render(this: Round, stock: str) -> None:
    if stock == "close-ups":
        this.render("close-ups", 150_000, examples.close_up)
        this.render("decoy-close-ups", 16_000, Decoys(this.networks))
        this.render("lookalike-close-ups", 24_000, Decoys(this.networks, lookalikes=True))
    elif stock == "surroundings":
        this.render("surroundings", 200_000, examples.surroundings)
        this.render("decoy-surroundings", 60_000, partial(examples.surroundings, side_lit=True))
    else:
        this.render("tiles", 40_000, examples.tile)


def _digest(photos: Sequence[LabelledPicture], also: str = "") -> str:
    digest = hashlib.sha256(also.encode())
    for photo in photos:
        digest.update(repr(photo.labels).encode() + photo.path.read_bytes())
    return digest.hexdigest()[:8]


def cut_real(this: Round) -> Path | None:
    """A folder of examples, named for the photos, their labels and the networks that cut them."""
    if not this.photos:
        return None
    folder = this.work / f"real-{_digest(this.photos, this.networks.id)}"
    summary = folder / "summary.txt"
    if not summary.exists():
        tracked = this.progress.track(this.photos, description="Cutting real photos")
        counts = cut_real_examples(tracked, this.networks, folder)
        folder.mkdir(exist_ok=True)
        summary.write_text(", ".join(f"{n} {what}" for what, n in counts.most_common() if n))
    print(f"Real dice: {summary.read_text()}")
    return folder


def train(this: Round, names: Sequence[str]) -> None:
    """Those of COURSES, in that order."""
    for name in names:
        course = COURSES[name]
        _render(this, course.stock)
        real = cut_real(this)
        training, validation = (
            partial(batches.batch, course.examples, stock, size=course.batch_size)
            for stock in (
                Stock.open(this.work, course.stock, real),
                Stock.open(this.work / VALIDATION, course.stock),
            )
        )
        this.train(name, course.recipe, course.steps, training, validation, real)


def fit_scoring(this: Round) -> None:
    """Fit the presence weights and the threshold to the round's networks, and save them."""
    save_model(this.models, this.networks.fitted)  # these only choose which candidates are weighed
    networks, count = Networks(this.models, threads=1), this.scaled(_SCENES)
    kept = this.work / f"trials-{networks.id}-{count}-{_digest(this.photos)}.json"
    if not kept.exists():
        pictures = chain(
            scenes.rendered_scenes(this.assets, "fit", count),
            scenes.real_scenes(this.photos, networks),
        )
        tracked = this.progress.track(pictures, count + len(this.photos), description="Fitting")
        weighed = trials(Reader(models=this.models, threads=1), tracked)
        write_atomically(kept, _TRIALS.dump_json(weighed))
    found = _TRIALS.validate_json(kept.read_bytes())
    is_enough = len(found) >= MIN_TRIALS
    model = save_model(this.models, fit_weights(found) if is_enough else this.networks.fitted)
    done = "fitted to" if is_enough else "with the starting weights: there were only"
    print(f"Model {model.id}, {done} {len(found)} candidates")


def score(this: Round, photos: Sequence[LabelledPicture]) -> None:
    """Print how the starting folder and the new one read fresh renders, and `photos`."""
    readers = [Reader(models=folder, threads=1) for folder in (this.start, this.models)]
    rendered = scenes.rendered_scenes(this.assets, "score", this.scaled(_SCENES))
    sets = {"Renders": scenes.with_labels(rendered)}
    if photos:
        sets["Photos"] = ((open_photo(photo), photo.labels) for photo in photos)
    for name, pictures in sets.items():
        found = scenes.evaluate(readers, pictures)
        for when, each in zip(("before", "after"), found, strict=True):
            print(
                f"{name} {when}: {each.right} of {each.labelled} dice right, "
                f"{each.reported - each.sure} asked, {each.sure_wrong} sure and wrong"
            )
