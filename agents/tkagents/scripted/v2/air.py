"""Air units, Blitz markers and airdrops go where there is a battle, and Bombers where they take a Strategic Hex."""

from tkagents.scripted.v1.sea import NEVER
from tkagents.scripted.v2.distances import Distances, way_between
from tkenv.games.totaler_krieg.features.rows import Row
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.rules.board import RING_ENDS, Board
from tkenv.games.totaler_krieg.rules.geography import (
    controller,
    count_airdrops,
    distance,
    is_blitz_enabled,
    is_pac_unit,
    weather_at,
)
from tkenv.games.totaler_krieg.rules.odds import defence_in
from tkenv.games.totaler_krieg.rules.state import State, stack
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, Hexside, Weather
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE


@kernel
def has_battle(row: Row, blitz: bool) -> bool:
    """Whether a Blitz marker or an air unit would cover an attack of ours, or an air unit a defence."""
    exploits = row.targets_covered > 0 and row.armor_nearby > 0
    return row.shift_worth > 0 or exploits or (not blitz and row.friends_covered > 0)


@kernel
def _can_be_attacked(
    board: Board, tables: FeatureTables, state: State, distances: Distances, faction: int, target: int
) -> bool:
    """Whether one of our units could come up to an enemy stack overland in this turn."""
    for index in range(RING_ENDS[2]):
        near = board.rings[target].hexes[index]
        unit = state.cells[near].first if state.cells[near].ground_faction == faction else NONE
        if unit != NONE and not is_pac_unit(state, unit):
            afloat = not (board.hexes[near].land and board.hexes[target].land)
            if afloat or way_between(board, tables, distances, near, target) <= 4:
                return True
    return False


@kernel
def covers_battle(
    board: Board, tables: FeatureTables, state: State, distances: Distances, faction: int, hex_: int, blitz: bool
) -> bool:
    """`has_battle` again, minding the sea, the Policies and the weather (11.3 to 11.5)."""
    for index in range(-1, RING_ENDS[1] if blitz else RING_ENDS[0]):
        target = hex_ if index < 0 else board.rings[hex_].hexes[index]
        if not is_foe(state.cells[target].ground_faction, faction) or is_pac_unit(state, state.cells[target].first):
            continue
        weather = weather_at(board, state, target)
        fair = not blitz or weather == Weather.CLEAR or (weather == Weather.SNOW and faction == SOVIET)
        fresh = not (blitz and is_blitz_enabled(board, state, faction, target))
        if fair and fresh and _can_be_attacked(board, tables, state, distances, faction, target):
            return True
    return False


@kernel
def rate_bombing(board: Board, state: State, faction: int, hex_: int) -> float:
    """A Devastation marker takes one of the enemy's home Strategic Hexes for good (14.10): best, one far from us."""
    land, area, powers = board.hexes[hex_], state.areas[board.hexes[hex_].area], board.powers
    if faction == AXIS:
        counts = land.strategic > AXIS and (area.country == powers.britain or area.country == powers.russia)
    else:
        counts = land.strategic == AXIS and area.country == powers.germany
    if not counts or area.dependent or not is_foe(controller(board, state, hex_), faction):
        return NEVER
    inland = land.port == 0
    return 2 + inland / 2 - distance(board, hex_, board.countries[area.country].capital) / 20


@kernel
def rate_drop_zone(board: Board, state: State, faction: int, airborne: int, hex_: int) -> float:
    """Drop on defenders for the shift, if the attack will clear the hex so that the paratroops can land (4.1.4)."""
    if not is_foe(state.cells[hex_].ground_faction, faction) or is_pac_unit(state, state.cells[hex_].first):
        return NEVER
    if not is_blitz_enabled(board, state, faction, hex_) or weather_at(board, state, hex_) != Weather.CLEAR:
        return NEVER
    attack = 0
    for side in board.hexes[hex_].sides:
        joins = side.kind != Hexside.SEA and is_blitz_enabled(board, state, faction, side.to)
        if joins and state.cells[side.to].ground_faction == faction:
            for unit in stack(state, side.to):
                attack += state.counters[unit].attack * (unit != airborne)
    defence = defence_in(state, hex_)
    if attack < 2 * defence or attack > 6 * defence or count_airdrops(board, state, hex_) > 0:
        return NEVER
    return defence / 4 + board.hexes[hex_].city + (board.hexes[hex_].strategic != NONE)


@kernel
def rate_airdrop(board: Board, state: State, faction: int, airborne: int) -> float:
    """An airborne unit by its best drop zone, unless it is all that holds a City."""
    place, best = state.counters[airborne].place, NEVER
    if board.hexes[place].city and state.cells[place].first == airborne and state.counters[airborne].next == NONE:
        return NEVER
    for index in range(RING_ENDS[1]):
        hex_ = board.rings[place].hexes[index]
        watched = False  # by enemy air units (4.1.1)
        for side in board.hexes[hex_].sides:
            watched |= is_foe(state.cells[side.to].air_faction, faction)
        if not (watched or is_foe(state.cells[hex_].air_faction, faction)):
            best = max(best, rate_drop_zone(board, state, faction, airborne, hex_))
    return best
