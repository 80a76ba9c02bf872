"""Which Cities a faction is after in a campaign, and which Ports it can use."""

import math

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.geography import controller
from ..rules.state import State
from ..rules.terms import AXIS, SOVIET, WESTERN, Hexside, Status, War
from .snapshot import is_foe
from .tables import FeatureTables
from .theatres import Theatre

POST = 10  # the head start of a place that the Axis has only to guard against a landing
POINT_WORTH, RISING_WORTH = 3.0, 1.5  # in ground steps


@kernel
def is_paris(board: Board, hex_: int) -> bool:
    return board.powers.france != NONE and hex_ == board.countries[board.powers.france].capital


@kernel
def needs_garrison(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether the Axis risks a rising by leaving this City empty (16.3.1, 16.3.6, 16.5.1, 16.5.5)."""
    land = board.hexes[hex_]
    area = state.areas[land.area]
    if faction != AXIS or not land.city or not board.political or area.country == NONE:
        return False
    if area.status == Status.CONQUERED:
        return board.countries[area.country].capital == hex_
    occupied = land.area == board.powers.occupied_france and state.areas[board.powers.france].status == Status.NEUTRAL
    return area.dependent and (occupied or board.countries[land.area].part_of == board.powers.russia)


@kernel
def awaits_occupation(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether this is a City of a foe's Minor Country, which falls only when ground units hold them all (16)."""
    area = state.areas[board.hexes[hex_].area]
    if (
        not board.hexes[hex_].city
        or area.dependent
        or area.status != Status.ACTIVE
        or not is_foe(area.faction, faction)
    ):
        return False
    undying = faction == AXIS and area.country == board.powers.france  # it falls by Case Yellow, or fights on
    return not (board.countries[area.country].major or undying)


@kernel
def worth_of(board: Board, tables: FeatureTables, state: State, number: int) -> float:
    """What one of the listed towns is worth to either side, in ground steps."""
    town = tables.towns[number]
    site, area, worth = tables.bearings[town.hex].site, state.areas[board.areas.at[town.hex]], town.worth
    if site != NONE:
        worth += POINT_WORTH * math.sqrt(tables.stakes[state.turn].points[site] * tables.largest)
    if area.status == Status.ACTIVE and not area.dependent:
        return worth + town.prize
    return worth + RISING_WORTH * needs_garrison(board, state, AXIS, town.hex)


@kernel
def _faces_east(board: Board, tables: FeatureTables, state: State, hex_: int) -> bool:
    """Whether a hex borders on a neutral in the east, where the first war is likely to come."""
    for side in board.hexes[hex_].sides:
        area = board.hexes[side.to].area
        if (
            side.kind != Hexside.SEA
            and state.areas[area].status == Status.NEUTRAL
            and tables.theatres[area] == Theatre.EAST
        ):
            return True
    return False


@kernel
def head_start(board: Board, tables: FeatureTables, state: State, faction: int, hex_: int) -> int:
    """How far a City counts as being from itself, the less the more it matters; NONE unless it is a goal."""
    land, cell = board.hexes[hex_], state.cells[hex_]
    area, theatre = state.areas[land.area], tables.theatres[land.area]
    if faction == AXIS and state.displays.war == War.PRE_WAR:
        german = land.strategic != NONE and area.country == board.powers.germany
        return 0 if german and _faces_east(board, tables, state, hex_) else NONE
    allys_home = (faction == WESTERN and theatre == Theatre.EAST) or (faction == SOVIET and theatre == Theatre.BRITAIN)
    if area.status == Status.NEUTRAL or allys_home:
        return NONE
    if is_foe(controller(board, state, hex_), faction):
        return 0 if land.strategic != NONE or board.countries[area.country].capital == hex_ else 2
    coast = theatre == Theatre.WEST or theatre == Theatre.ITALY
    if faction == AXIS and coast and land.strategic != NONE:
        unguarded = cell.first == NONE and cell.marker == NONE and needs_garrison(board, state, faction, hex_)
        inland = land.port == 0 and theatre == Theatre.WEST and not is_paris(board, hex_)
        return 2 if unguarded else NONE if inland else POST
    if cell.first != NONE:
        return NONE
    unguarded = cell.marker == NONE and needs_garrison(board, state, faction, hex_)
    return 2 if unguarded or awaits_occupation(board, state, faction, hex_) else NONE


@kernel
def is_harbour(board: Board, state: State, faction: int, hex_: int) -> bool:
    """A Port that is the faction's to use, whatever enemy ships do to it in this turn."""
    cell, area = state.cells[hex_], state.areas[board.hexes[hex_].area]
    holder = max(cell.ground_faction, cell.marker_faction)
    return holder == faction or (
        holder == NONE and area.faction == faction and area.status == Status.ACTIVE and not area.dependent
    )


@kernel
def beachhead_of(board: Board, state: State, faction: int) -> int:
    """The place of the faction's Beachhead marker, or NONE if it has none."""
    return NONE if board.beachheads[faction] == NONE else state.counters[board.beachheads[faction]].place
