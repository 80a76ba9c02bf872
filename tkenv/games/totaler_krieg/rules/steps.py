"""Shorthand for writing steps.

A decision is a pair of kernels: `offer_...` lists its actions in `work.offers`, and `do_...` applies the one chosen,
finishing the step when it is over. A decision with nothing on offer finishes by itself.
"""

from tkenv.core.actions import FIRST_COUNTER, FIRST_PLACE, offer
from tkenv.core.agenda import pop, push
from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import NOWHERE, Mode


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
def offer_option(work: Work, option: int) -> None:
    offer(work.offers, option)


@kernel
def offer_counter(work: Work, unit: int) -> None:
    offer(work.offers, FIRST_COUNTER + unit)


@kernel
def offer_place(work: Work, place: int) -> None:
    offer(work.offers, FIRST_PLACE + place)
