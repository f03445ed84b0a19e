"""Seeded muddles of throws, corrections, claims and moves, with undo checked along the way."""

import random
from contextlib import suppress

import pytest

from dicewatch.app.play import dice, rolls
from dicewatch.app.play.action import Action
from dicewatch.app.play.refusals import ConflictError
from dicewatch.app.play.table import Table
from dicewatch.rules import Die, RuleError
from dicewatch.sessions.errors import NotFoundError
from dicewatch.sessions.log import RollFilter
from dicewatch.sessions.records import LoggedDie
from dicewatch.sessions.store import Store

ACTIONS = 150


def make_move(log, name, /, **arguments):
    action = Action.on_open_session(log)
    action.move({"move": name, **arguments})
    action.finish(name)


def muddle(log, chance):
    def throw():
        read = {"kind": "d6", "origin": "read"}
        logged = tuple(
            LoggedDie(id=index, value=chance.randint(1, 6), sure=chance.random() > 0.1, **read)
            for index in range(count)
        )
        rolls.log_throw(log, rolls.Sighting(logged, (), None, (9, 9), "px", 0), None, "open")

    def change(how):
        rolls.change_roll(log, recent, how, "changing", hidden=True)

    count, queue = chance.randint(1, 2), log.play(1).queue
    recent = queue[0] if queue and count == 1 else log.next_id("rolls") - chance.randint(1, 3)
    chance.choice(
        [
            throw,
            throw,
            lambda: change(dice.confirm_all),
            lambda: change(lambda roll: dice.set_die(roll, 0, None, chance.randint(1, 6))),
            lambda: change(lambda roll: dice.add_die(roll, Die("d6", 1), None)),
            lambda: change(lambda roll: dice.remove_die(roll, 1)),
            lambda: change(lambda roll: dice.dismissed(roll, True)),
            lambda: change(lambda roll: dice.dismissed(roll, False)),
            lambda: rolls.claim(log, recent, hidden=True, step=None),
            lambda: make_move(log, "roll", character="Mira", dice=count),
            lambda: make_move(log, "roll", character="Mira", dice=count),
            lambda: make_move(log, "answer_question", character="Mira"),
        ]
    )()


def undo(log):
    action = Action.on_open_session(log)
    action.undo(action.undoable(hidden=True))
    action.finish()


def checked_state(table):
    with table.store.reading() as log:
        standing, play = list(log.rolls(1, RollFilter())), log.play(1)
        every = list(log.rolls(1, RollFilter(dismissed=True)))
        state, moves = Action.on_open_session(log).state, log.moves(1)
    for roll in standing:
        if roll.status == "played":
            assert roll.settled and roll.outcome and roll.id not in play.queue
        else:
            assert roll.id in play.queue or not roll.settled
    assert not play.queue or not next(r for r in standing if r.id == play.queue[0]).settled
    if not any(roll.not_rewound for roll in every):
        spent = sum(len(roll.dice) for roll in standing if roll.used) - len(state["held"])
        regained = sum(move.name == "answer_question" and not move.undone for move in moves)
        assert state["state"]["characters"][0]["pool"] == 36 - spent + regained
    return (
        play.undo,
        play.queue,
        state,
        [roll.model_dump(exclude={"revision"}) for roll in standing],
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_record_and_the_game_agree_and_undo_restores_both(tmp_path, seed):
    def begin(log):
        action = Action.on_open_session(log)
        action.change_session(game="focus")
        action.finish()
        make_move(log, "create", name="Mira", size=36)

    chance = random.Random(seed)
    with Store(tmp_path, writer=True) as store:
        table = Table(store)
        table.do(begin)
        past = [checked_state(table)]
        for _ in range(ACTIONS):
            if len(past) > 1 and chance.random() < 0.2:
                table.do(undo)
                past.pop()
                assert checked_state(table) == past[-1]
            else:
                with suppress(ConflictError, NotFoundError, RuleError):
                    table.do(lambda log: muddle(log, chance))
            if (now := checked_state(table))[0] != past[-1][0]:
                past.append(now)
            assert now == past[-1]
