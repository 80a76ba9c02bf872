"""Checks on a position that came from a file, since kernels trust every number in it. A game adds its own."""

from typing import Any

from tkenv.engine.agenda import DEEPEST, Frame, top
from tkenv.engine.dice import MAX_LOADED
from tkenv.engine.steps import Steps
from tkenv.engine.words import word
from tkenv.jit.records import NONE


def require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def check_position(rules: Any, state: Any) -> None:
    """Raises ValueError if it is impossible, and otherwise rebuilds its derived fields."""
    game, dice, agenda = rules.definition, state.dice, state.agenda
    require(state.turn in rules.turns, "the turn is outside the scenario")
    require(NONE not in (state.phasing, state.segment), "the sequence of play is lost")
    require(state.phasing in rules.playing, "the turn belongs to no faction in play")
    require(0 <= dice.num_loaded <= MAX_LOADED, "too many dice are fixed")
    fixed = dice.loaded[: dice.num_loaded]
    require(all(1 <= die <= game.die_sides for die in fixed), f"a fixed die is not from 1 to {game.die_sides}")
    require(all(each.place != NONE for each in state.counters[: len(rules.names.counters)]), "a counter has no place")
    require(0 <= agenda.depth <= DEEPEST, "the agenda is too deep")
    require(state.over or agenda.depth, "the agenda has no end")
    for frame in agenda.frames[: agenda.depth]:
        require(NONE not in (frame.step, frame.mode, frame.task, frame.place), "a step on the agenda is incomplete")
        require(frame.faction in rules.playing, "a step belongs to no faction in play")
        _check_step(game.steps, frame)
    if game.check:
        game.check(rules, state)
    rules.reindex(state)
    if not state.over and (task := game.steps.by_number.get(top(agenda).task)) and task.least:
        try:
            rules.context(state).question()
        except (LookupError, StopIteration, ValueError):
            raise ValueError(f"the question {task.name!r} does not fit the position") from None


def _check_step(steps: Steps, frame: Frame) -> None:
    name = word(steps.kinds(frame.step))
    if frame.task:
        task = steps.by_number[frame.task]
        require(frame.step == task.step, f"the step {task.name!r} is of the wrong kind")
    elif step := steps.compiled.get(frame.step):
        require(frame.unit != NONE or not step.about_unit, f"the step {name!r} names no unit")
        require(step.places is None or frame.place in step.places, f"the step {name!r} has the wrong kind of place")
        require(frame.amount in (step.amounts or steps.amounts), f"the amount of the step {name!r} is out of range")
    else:
        require(frame.step in steps.by_step, f"the step {name!r} names no task")
