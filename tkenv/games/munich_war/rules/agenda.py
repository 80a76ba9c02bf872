"""Shorthands for the agenda and for offers."""

from tkenv.engine.actions import FIRST_COUNTER, FIRST_PLACE, offer
from tkenv.engine.agenda import push
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import EDGE
from tkenv.jit.kernels import kernel


@kernel
def then(state: State, step: int, side: int, unit: int) -> None:
    """Push a step. Those pushed later are played first."""
    push(state.agenda, step, side, unit, EDGE, 0, 0)


@kernel
def offer_unit(scratch: Scratch, unit: int) -> None:
    offer(scratch.offers, FIRST_COUNTER + unit)


@kernel
def offer_hex(scratch: Scratch, hex_: int) -> None:
    offer(scratch.offers, FIRST_PLACE + hex_)
