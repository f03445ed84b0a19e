"""Finding the weights under which the true story of each recorded landing is likeliest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from dicewatch.vision.throws.features import Case, Features
from dicewatch.vision.throws.referee import Referee
from dicewatch.vision.throws.scoring import (
    A_THROW,
    NO_THROW,
    Option,
    Role,
    Verdict,
    Weights,
    decide,
    options_for,
)

from .recording import Recording

# What a player would guess. The fit starts here, and stays near where the films show little.
_GUESSES: dict[Role, Features] = {
    "thrown": {
        "came to rest": 3,
        "tumbled in the open": 5,
        "came with dice that tumbled": 1,
        "dice were jumping about": 2,
        "all the dice had left at once": 2,
        "came from under a cup": 1,
        "slid along": -3,
        "cannot be read": -1,
        "stopped beside a hand": -2,
        "stopped under a hand": -3,
        "appeared with a hand in view": -1,
        "fits a request": 1,
        "hardly looks like a die": -3,
        "lies among things that are no dice": -2,
        "is of an odd size": -4,
        "was there all along": -4,
    },
    "no die": {
        "came to rest": -4,
        "hardly looks like a die": 6,
        "cannot be read": 5,
        "lies among things that are no dice": 2,
        "dice were jumping about": -1,
        "is of an odd size": 6,
        "tumbled in the open": -1,
        "was there all along": 8,
    },
    "moved": {
        "another die is missing": -2,
        "shows the same face": 3,
        "turned over with no hand near": -5,
        "lies where it lay": 2,
        "lies at the same angle": 3,
        "looks like another die": -4,
        "went while others lay on": 1,
        "stayed in the hand": 2,
        "was seen beside it": -3,
        "was pushed a little way": 2,
        "was flicked": 7,
        "jumped by itself": -5,
        "the camera moved": 4,
        "all shifted alike": 4,
        "another only flew over it": 6,
        "the new one is hardly a die": -4,
        "nothing carried it there": -3,
        "was away for long": -2,
        "had plainly gone": -2,
    },
    "knocked": {
        "another die is missing": -4,
        "the missing one was hardly a die": -4,
        "lies where it lay": 3,
        "lies at the same angle": 5,
        "looks like another die": -4,
        "was seen beside it": -3,
        "another only flew over it": 8,
        "the new one is hardly a die": -4,
        "was struck": 13,
    },
}
_SPREAD = 1.0  # how far a weight may well be from its guess
# Staging makes up how often a request is open, so the films have little to say of that.
_SPREADS = {"fits a request": 0.1}
_WRONG_SIGN = 50.0  # the cost of contradicting a guess, which a few odd landings may suggest
_MISSEEN = 0.003  # landings that the tracker got all wrong, which must not bend the weights
_ANSWER = 3.0  # how much more it matters whether there was a throw than which die was which
_MAX_DICE = 20  # one landing of a crowd would outweigh a whole evening
_NEVER = -1e4


@dataclass(frozen=True)
class Example:
    """One decision: each die's options, and those of them that are true."""

    options: list[list[Option]]
    true: set[Option]
    is_throw: bool
    chance: float  # by the weights that it was replayed with


def _true_options(options: Sequence[Option], recording: Recording, is_throw: bool) -> list[Option]:
    new = options[0].new.id
    if new not in recording.pieces or new in recording.thrown:
        role = "thrown" if new in recording.thrown else "no die"
        return [each for each in options if each.role == role]
    story = [each for each in options if each.role in (A_THROW if is_throw else NO_THROW)]
    same = [e for e in story if e.old and recording.pieces.get(e.old.id) == recording.pieces[new]]
    return same or [each for each in story if each.role == "set down"] or story


def examples_of(recording: Recording, weights: Weights) -> list[Example]:
    """Which dice are missing depends on earlier decisions, so the evening is decided again."""
    examples = []

    def note(case: Case) -> Verdict:
        verdict, options = decide(case, weights), [options_for(new, case) for new in case.arrived]
        is_throw = any(new.id in recording.thrown for new in case.arrived)
        true = {each for some in options for each in _true_options(some, recording, is_throw)}
        if max(len(case.arrived), len(case.missing)) <= _MAX_DICE:
            examples.append(Example(options, true, is_throw, verdict.chance))
        return verdict

    referee = Referee(note, recording.live)
    for moment, requests in recording.moments:
        referee.update(moment, requests)
    return examples


def _dice(examples: Sequence[Example]) -> Iterator[tuple[int, Example, list[Option]]]:
    for number, example in enumerate(examples):
        yield from ((number, example, options) for options in example.options)


def fit_weights(examples: Sequence[Example]) -> Weights:
    """A conditional random field with a normal prior. It is the same on every run."""
    dice = list(_dice(examples))
    options = [each for _, _, some in dice for each in some]
    columns = list(dict.fromkeys((each.role, name) for each in options for name in each.features))
    column_of = {column: index for index, column in enumerate(columns)}
    most = max(len(some) for _, _, some in dice)
    features = np.zeros((len(dice), most, len(columns)))
    # For each die and option, 0 if it counts in: the truth, a throw, a throw of nothing, no throw.
    allowed = np.full((4, len(dice), most), _NEVER)
    for row, (_, example, some) in enumerate(dice):
        for place, each in enumerate(some):
            for name, value in each.features.items():
                features[row, place, column_of[each.role, name]] = value
            stories = (each.role in roles for roles in (A_THROW, A_THROW[1:], NO_THROW))
            allowed[:, row, place] = np.where([each in example.true, *stories], 0, _NEVER)
    x, masks = torch.from_numpy(features), torch.from_numpy(allowed)
    numbers = torch.tensor([number for number, _, _ in dice])
    is_throw = torch.tensor([each.is_throw for each in examples])
    guesses = x.new_tensor([_GUESSES[role].get(name, 0) for role, name in columns])
    spreads = x.new_tensor([_SPREADS.get(name, _SPREAD) for _, name in columns])
    weights = guesses.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        by_die = (x @ weights + masks).logsumexp(2)
        true, any_roles, none_thrown, no_throw = by_die.new_zeros(4, len(examples)).index_add(
            1, numbers, by_die
        )
        some_thrown = any_roles + (-(none_thrown - any_roles).expm1()).clamp(min=1e-12).log()
        story = (true - torch.logaddexp(some_thrown, no_throw)).exp()
        answer = torch.sigmoid((some_thrown - no_throw) * torch.where(is_throw, 1, -1))
        total: Tensor = -((story + _MISSEEN).log() + _ANSWER * (answer + _MISSEEN).log()).sum()
        total = total + ((weights - guesses) / spreads).square().sum() / 2
        total = total + _WRONG_SIGN * (-weights * guesses.sign()).relu().square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    fitted = Weights(roles={})
    for (role, name), weight in zip(columns, weights.tolist(), strict=True):
        fitted.roles.setdefault(role, {})[name] = round(weight, 2)
    return fitted
