"""The game's steps, and shorthand for writing them. `tkenv.engine.steps` says how one is declared."""

from typing import Any

from tkenv.engine.actions import Action, offer
from tkenv.engine.agenda import pop, push, top
from tkenv.engine.names import Names
from tkenv.engine.steps import Steps
from tkenv.engine.words import word
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .numbering import NOWHERE
from .state import Scratch, State
from .terms import (
    ACTIONS,
    FIRST_COUNTER,
    FIRST_PLACE,
    NUM_MARKER_KINDS,
    MarkerKind,
    Mode,
    Option,
    Result,
    Segment,
    Step,
)


def _blanks(names: Names, state: Any, picked: Action | None) -> dict[str, str]:
    frame, segment = top(state.agenda), word(Segment(state.segment))
    return {
        "segment": segment,
        "target": names.describe_place(state.battle.target),
        "result": Result(state.battle.result).name.title(),
        "marker": word(MarkerKind(frame.amount % NUM_MARKER_KINDS)).title(),
        "landing": "2.2.2: any that stay risk elimination" if frame.mode == Mode.INLAND else "4.1.3",
        "occasion": "a Mandated Offensive, in which armor must take part" if frame.mode == Mode.MANDATED else segment,
    }


STEPS = Steps(Step, ACTIONS, Option, NOWHERE, blanks=_blanks)


@kernel
def ask(state: State, step: int, faction: int) -> None:
    push(state.agenda, step, faction, NONE, NOWHERE, 0, Mode.USUAL)


@kernel
def ask_about(state: State, step: int, faction: int, unit: int, place: int) -> None:
    push(state.agenda, step, faction, unit, place, 0, Mode.USUAL)


@kernel
def finish(state: State) -> None:
    pop(state.agenda)


@kernel
def offer_option(scratch: Scratch, option: int) -> None:
    offer(scratch.offers, option)


@kernel
def offer_counter(scratch: Scratch, unit: int) -> None:
    offer(scratch.offers, FIRST_COUNTER + unit)


@kernel
def offer_place(scratch: Scratch, place: int) -> None:
    offer(scratch.offers, FIRST_PLACE + place)
