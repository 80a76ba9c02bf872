"""Resolving Assaults that have been designated (5.3.3)."""

from tkenv.engine.agenda import pop
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .aftermath import may_advance
from .board import Board
from .cities import enter
from .combat import prepare_attack
from .marching import is_target
from .numbering import NOWHERE
from .state import Scratch, State
from .steps import ON_MAP, STEPS, offer_option, offer_unit, then_at
from .terms import ATTACKER, GROUND, ON_LAND, Cause, Fight, Option, Step


@kernel
def may_assault(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether a unit's Assault marker points at a hex, and there is something for it to do there."""
    if unit == NONE or state.counters[unit].aim != hex_:
        return False
    return is_target(board, state, unit, hex_) or may_advance(board, state, unit, hex_)


@kernel
def _offer_assailants(board: Board, state: State, scratch: Scratch, hex_: int) -> None:
    for edge in board.hexes[hex_].sides:
        if may_assault(board, state, state.cells[edge.to].units[GROUND], hex_):
            offer_unit(scratch, state.cells[edge.to].units[GROUND])


@kernel
def offer_leaders(board: Board, state: State, scratch: Scratch, place: int) -> None:
    _offer_assailants(board, state, scratch, place)
    if not state.cells[place].army:
        offer_option(scratch, Option.STAY)


@kernel
def lead_assault(
    board: Board, state: State, scratch: Scratch, faction: int, place: int, action: int, picked: int
) -> None:
    if state.cells[place].army:
        state.counters[picked].aim = NOWHERE
        prepare_attack(board, state, Fight.ASSAULT, picked, place)
        then_at(state, Step.JOIN_ASSAULT, faction, NONE, place)
        return
    for edge in board.hexes[place].sides:
        unit = state.cells[edge.to].units[GROUND]
        if unit != NONE and state.counters[unit].aim == place:
            state.counters[unit].aim = NOWHERE
    if action != Option.STAY:
        enter(board, state, scratch, picked, place, Cause.ADVANCE)


STEPS.decision(Step.LEAD_ASSAULT, offer_leaders, lead_assault, once=True, places=ON_MAP)
STEPS.words(
    Step.LEAD_ASSAULT,
    "Choose the unit that leads the Assault on {place}, or that advances if it is empty (5.3.3).",
    unit="Lead with {picked}",
    stay="Do not advance",
)


@kernel
def offer_helpers(board: Board, state: State, scratch: Scratch, place: int) -> None:
    if state.battles[ON_LAND].forces[ATTACKER].third == NONE:
        offer_option(scratch, Option.DONE)
        _offer_assailants(board, state, scratch, place)


@kernel
def join_assault(state: State, action: int, picked: int) -> None:
    force = state.battles[ON_LAND].forces[ATTACKER]
    if action == Option.DONE:
        pop(state.agenda)
        return
    state.counters[picked].aim = NOWHERE
    if force.second == NONE:
        force.second = picked
    else:
        force.third = picked


STEPS.decision(Step.JOIN_ASSAULT, offer_helpers, join_assault, places=ON_MAP)
STEPS.words(
    Step.JOIN_ASSAULT,
    "Up to two more units may join the Assault on {place} (5.3.3).",
    done="Attack",
    unit="Add {picked}",
)
