"""Where a unit can go after winning a combat: Advance After Combat and Exploitation (4.2.7, 4.2.8)."""

from tkenv.hexmap.search import begin, reach, take
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .geography import (
    carries_zoc,
    has_enemy_unit,
    has_friend,
    hexside_between,
    in_enemy_zoc,
    is_beachhead_side,
    is_failure_hex,
    may_enter,
    weather_at,
)
from .movement import interrupts
from .state import Scratch, State
from .terms import Hexside, Kind, Weather

ANY_DISTANCE = 99  # the cost of a hex in which exploitation has to stop


@kernel
def may_occupy(board: Board, state: State, unit: int, hex_: int) -> bool:
    faction = state.counters[unit].faction
    return (
        not has_enemy_unit(state, faction, hex_)
        and may_enter(board, state, unit, hex_)
        and not is_failure_hex(board, state, faction, hex_)
    )


@kernel
def _is_held(state: State, unit: int, hex_: int) -> bool:
    faction = state.counters[unit].faction
    return in_enemy_zoc(state, faction, hex_) and not has_friend(state, faction, hex_, unit)


@kernel
def _cost_after(state: State, unit: int, hex_: int, hexside: int, entered: int) -> int:
    return ANY_DISTANCE if _is_held(state, unit, hex_) or not carries_zoc(hexside) else entered + 1


@kernel
def find_pursuit(board: Board, state: State, scratch: Scratch, unit: int, entered: int) -> bool:
    """Search out the unit's destinations into `scratch.search`; False if there is none.

    `entered` counts the hexes behind a unit that paused on an enemy marker, or to end a Policy, which may have put it
    in an EZOC. Its own hex may be among those reached.
    """
    search, counter, battle = scratch.search, state.counters[unit], state.battle
    marine = board.prints[unit].marine
    begin(search)
    if entered > 0:
        reach(search, counter.place, ANY_DISTANCE if _is_held(state, unit, counter.place) else entered)
    else:
        hexside = hexside_between(board, counter.place, battle.target)
        swims = marine and board.hexes[counter.place].land  # a Beachhead has one way out (14.5)
        bridged = swims or is_beachhead_side(board, state, counter.place, battle.target)
        if (
            hexside == NONE
            or (hexside == Hexside.SEA and not bridged)
            or not may_occupy(board, state, unit, battle.target)
        ):
            return False
        reach(search, battle.target, _cost_after(state, unit, battle.target, hexside, 0))
    exploits = battle.had_armor and counter.kind != Kind.HQ and weather_at(board, state, battle.target) != Weather.MUD
    allowed = min(battle.pursuit, counter.movement) if exploits else 1
    here = take(search)
    while here != NONE:
        cost = search.nodes[here].cost
        if cost < allowed and not interrupts(board, state, counter.faction, here):
            for side in board.hexes[here].sides:
                afloat = side.kind == Hexside.SEA and not (marine and board.hexes[side.to].land)
                if afloat or weather_at(board, state, side.to) == Weather.MUD:
                    continue
                if may_occupy(board, state, unit, side.to):
                    reach(search, side.to, _cost_after(state, unit, side.to, side.kind, cost))
        here = take(search)
    return entered == 0 or search.count > 1
