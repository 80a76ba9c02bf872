"""Shorthands for the agenda and for offers."""

from tkenv.core.actions import FIRST_COUNTER, FIRST_PLACE, offer
from tkenv.core.agenda import push
from tkenv.core.kernels import kernel
from tkenv.games.munich_war.rules.state import State, Work
from tkenv.games.munich_war.rules.terms import EDGE


@kernel
def then(state: State, step: int, side: int, unit: int) -> None:
    """Push a step. Those pushed later are played first."""
    push(state.agenda, step, side, unit, EDGE, 0, 0)


@kernel
def offer_unit(work: Work, unit: int) -> None:
    offer(work.offers, FIRST_COUNTER + unit)


@kernel
def offer_hex(work: Work, hex_: int) -> None:
    offer(work.offers, FIRST_PLACE + hex_)
