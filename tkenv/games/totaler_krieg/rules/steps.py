"""Shorthand for writing steps.

A decision is a pair of kernels: `offer_...` lists its actions in `scratch.offers`, and `do_...` applies the one chosen,
finishing the step when it is over. A decision with nothing on offer finishes by itself.
"""

from tkenv.engine.actions import FIRST_COUNTER, FIRST_PLACE, offer
from tkenv.engine.agenda import pop, push
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.terms import NOWHERE, Mode
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE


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
