"""One step that finishes whatever has been left open: flights, ships without a port, units that wait, and France."""

from tkenv.engine.agenda import pop
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel

from .bases import has_field, uses
from .board import Board
from .harbours import is_set_up_face_down
from .nations import faction_of
from .numbering import ALOFT, FIRST_FRONT, FIRST_TRANSFER, NOWHERE
from .raids import find_fields
from .review import raise_urgent_affair
from .state import Scratch, State
from .steps import STEPS, then, then_for, then_with
from .terms import NUM_FACTIONS, Mode, Rule, Step


@kernel
def _ground_planes(board: Board, state: State, scratch: Scratch) -> None:
    """Under 23.8, an air unit that has lost its base needs another."""
    for unit in members(state.planes):
        counter = state.counters[unit]
        if (
            FIRST_FRONT <= counter.place < FIRST_TRANSFER
            and counter.site == 0
            and (counter.field == NOWHERE or not has_field(board, state, scratch, unit, counter.field))
        ):
            counter.field = NOWHERE
            find_fields(board, state, scratch, unit)
            counter.leaving = scratch.spots.count > 0


@kernel
def upkeep(board: Board, state: State, scratch: Scratch) -> None:
    """It stays on the agenda until nothing is left."""
    if state.notes.alarm and raise_urgent_affair(board, state):
        return
    state.notes.alarm = False
    for unit in members(state.waiting):
        faction = state.nations[state.nations[state.counters[unit].nation].patron].faction
        if is_set_up_face_down(board, state, unit):
            then_with(state, Step.HOMECOMING, faction, 0, Mode.OPENING)
        else:
            then_for(state, Step.PLACE, faction, unit)
        return
    for unit in members(state.planes):
        if state.counters[unit].leaving and state.counters[unit].place == ALOFT:
            then_for(state, Step.LAND_AIR, faction_of(state, unit), unit)
            return
    if uses(board, Rule.AIR_ON_THE_MAP):
        _ground_planes(board, state, scratch)
    first = NUM_FACTIONS  # they go by faction, since the order of the counters would tell them apart
    for roster in (state.ships, state.planes):
        for unit in members(roster):
            if state.counters[unit].leaving:
                first = min(first, faction_of(state, unit))
    if first < NUM_FACTIONS:
        then(state, Step.HOMECOMING, first)
    else:
        pop(state.agenda)


STEPS.procedure(Step.UPKEEP, upkeep)
