"""What forbids placing a support unit or an Airdrop marker (2.2.3.3, 12.1, 13.6, 14.12)."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .geography import (
    is_enemy,
    is_failure_hex,
    is_pac_hex,
    is_under_policy,
    may_break_policy,
    posture_of,
    truce_between,
    weather_at,
)
from .numbering import CONVOYS, NUM_HEXES, ON_STATION, STRATEGIC_WARFARE
from .ports import in_pre_war
from .state import State
from .terms import AXIS, FIRST_POLICY, NORTH, Kind, Posture, Status, Weather


@kernel
def flag_of(board: Board, state: State, unit: int) -> int:
    """The nation whose bases and Posture a counter uses: Germany, for the fleet of Neutral Vichy (2.2.3.1)."""
    return board.powers.germany if state.counters[unit].seized else state.counters[unit].nation


@kernel
def is_grounded(board: Board, state: State, unit: int) -> bool:
    """Whether Pre-War or a Policy keeps the counter from being placed anywhere."""
    return in_pre_war(board, state) or posture_of(state, unit) >= FIRST_POLICY


@kernel
def _truce_with_land(state: State, nation: int, area: int) -> int:
    """The Truce between a nation and the owner of an area, if one is Axis and the other a TAC; otherwise War."""
    one, other = state.areas[nation], state.areas[area]
    posture = max(one.posture, other.posture)
    axis = one.faction == AXIS or (other.faction == AXIS and other.status == Status.ACTIVE)
    return posture if axis and posture < FIRST_POLICY else 0


@kernel
def _is_at_war(state: State, area: int) -> bool:
    """Whether land belongs to an active Allied country with a Posture of War."""
    land = state.areas[area]
    return land.status == Status.ACTIVE and land.faction != AXIS and land.posture == Posture.WAR


@kernel
def _num_nearby(board: Board, place: int) -> int:
    if ON_STATION <= place < CONVOYS:
        return board.seas[place - ON_STATION].ports.count
    return 7 if place < NUM_HEXES else 0


@kernel
def _nearby_area(board: Board, place: int, index: int) -> int:
    """The lands that a placement touches: a hex's own and its neighbours', or those of a zone's ports."""
    if place < NUM_HEXES:
        return board.hexes[place if index == 0 else board.hexes[place].sides[index - 1].to].area
    return board.hexes[board.seas[place - ON_STATION].ports.hexes[index]].area


@kernel
def threatened_policy(board: Board, state: State, place: int) -> int:
    """An area whose Policy an Axis support unit would end here, if possible one that it may; or NONE (13.6.1.2)."""
    if not board.political or place == STRATEGIC_WARFARE:
        return NONE
    if is_pac_hex(board, state, place):
        return board.hexes[place].area
    found = NONE
    for index in range(_num_nearby(board, place)):
        area = _nearby_area(board, place, index)
        if _is_at_war(state, area):
            return NONE
        if is_under_policy(state, area) and (found == NONE or may_break_policy(board, state, area)):
            found = area
    return found


@kernel
def breaks_truce(board: Board, state: State, unit: int, place: int) -> bool:
    """Rules 13.6.2.1 and 13.6.2.2, for a hex or an On Station Box."""
    nation, partner, truce, war = flag_of(board, state, unit), state.counters[unit].partner, 0, False
    last = NONE
    for index in range(_num_nearby(board, place)):
        area = _nearby_area(board, place, index)
        if area != last:
            truce = max(truce, _truce_with_land(state, nation, area), _truce_with_land(state, partner, area))
            war, last = war or _is_at_war(state, area), area
    if place >= NUM_HEXES:
        return truce >= Posture.ARMISTICE and not war
    cell = state.cells[place]
    other = cell.first if cell.marker == NONE else cell.marker
    while other != NONE:
        truce = max(truce, truce_between(state, unit, other))
        other = cell.first if other == cell.marker else state.counters[other].next
    return truce > 0


@kernel
def politics_allow(board: Board, state: State, unit: int, place: int) -> bool:
    """Whether Policies and Truces let a counter that is not grounded go to a hex or a box."""
    if not board.political or place == STRATEGIC_WARFARE:
        return True
    if breaks_truce(board, state, unit, place):
        return False
    if state.counters[unit].faction != AXIS:
        return not is_pac_hex(board, state, place)
    area = threatened_policy(board, state, place)
    return area == NONE or may_break_policy(board, state, area)


@kernel
def is_open_to(board: Board, state: State, unit: int, kind: int, place: int) -> bool:
    """Whether weather, Failures and politics let a support unit of a kind be placed, or contest, in a place."""
    if place < NUM_HEXES:
        if board.hexes[place].closed_in_snow and board.turns[state.turn].weather[NORTH] == Weather.SNOW:
            return False
        if kind <= Kind.CV_STRIKE and weather_at(board, state, place) == Weather.MUD:
            return False
        if is_failure_hex(board, state, state.counters[unit].faction, place):
            return False
    return politics_allow(board, state, unit, place)


@kernel
def is_near_air(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether an air unit of any faction but this one, which may be NONE, is in or beside the hex."""
    found = is_enemy(state.cells[hex_].air_faction, faction)
    for side in board.hexes[hex_].sides:
        found |= is_enemy(state.cells[side.to].air_faction, faction)
    return found
