"""Moving and flipping counters. Every change goes through `put`, which keeps the index of cells and the log."""

from tkenv.core.events import note
from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import carries_zoc, in_active_enemy_country, is_enemy, is_expeditionary
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import (
    DELAY_BOX,
    NUM_FACTIONS,
    NUM_PLACES,
    POOL,
    Cause,
    Kind,
    Role,
)


@kernel
def _project_zoc(board: Board, state: State, faction: int, place: int, change: int) -> None:
    for side in board.hexes[place].sides:
        if carries_zoc(side.kind):
            for other in range(NUM_FACTIONS):
                if other != faction:
                    state.cells[side.to].enemy_zoc[other] += change


@kernel
def _tally(board: Board, state: State, unit: int, sign: int) -> None:
    counter = state.counters[unit]
    if counter.steps == 0:
        garrisons = board.hexes[counter.place].city and counter.kind != Kind.AIR
        if garrisons and in_active_enemy_country(board, state, counter.faction, counter.place):
            state.armies[counter.faction].outposts += sign
        return
    totals, code = state.armies[counter.faction], (unit << 13) + (counter.place << 1) + counter.face
    totals.key += sign * ((code * 0x2545F491 >> 11) & 0x3FFFFFFF) * (2 * code + 1)
    totals.units += sign
    totals.steps += sign * counter.steps
    totals.attack += sign * counter.attack
    totals.armor_steps += sign * counter.steps * (counter.kind == Kind.ARMOR)


@kernel
def lift(board: Board, state: State, unit: int) -> None:
    """Take a counter that is in play out of the index of cells; `lay` undoes this."""
    counter = state.counters[unit]
    cell = state.cells[counter.place]
    _tally(board, state, unit, -1)
    if counter.kind == Kind.AIR:
        cell.air_faction = cell.air_nation = NONE
    elif counter.steps == 0:
        cell.marker = cell.marker_faction = NONE
    elif cell.first == unit:
        cell.first = counter.next
        if cell.first == NONE:
            cell.ground_faction = NONE
            _project_zoc(board, state, counter.faction, counter.place, -1)
    else:
        before = cell.first
        while state.counters[before].next != unit:
            before = state.counters[before].next
        state.counters[before].next = counter.next


@kernel
def lay(board: Board, state: State, unit: int) -> None:
    """Show the counter's face, and enter it in the cell of its place."""
    counter = state.counters[unit]
    face, cell = board.prints[unit].faces[counter.face], state.cells[counter.place]
    counter.nation = board.prints[unit].nation
    counter.faction = state.areas[counter.nation].faction
    counter.kind = face.kind
    counter.attack = face.attack
    counter.defence = face.defence
    counter.movement = face.movement
    counter.steps = face.steps
    counter.next = NONE
    if counter.place >= POOL:
        return
    _tally(board, state, unit, 1)
    if counter.kind == Kind.AIR:
        cell.air_faction = counter.faction
        cell.air_nation = counter.nation
    elif counter.steps == 0:
        cell.marker = unit
        cell.marker_faction = counter.faction
    elif cell.first == NONE:
        cell.first = unit
        cell.ground_faction = counter.faction
        _project_zoc(board, state, counter.faction, counter.place, 1)
    elif cell.first > unit:
        counter.next = cell.first
        cell.first = unit
    else:
        before = state.counters[cell.first]
        while NONE < before.next < unit:
            before = state.counters[before.next]
        counter.next = before.next
        before.next = unit


@kernel
def rebuild_index(board: Board, state: State) -> None:
    """Fill in every derived field from the counters' places and faces."""
    for place in range(NUM_PLACES):
        cell = state.cells[place]
        cell.first = cell.marker = NONE
        cell.ground_faction = cell.marker_faction = cell.air_faction = cell.air_nation = NONE
        for faction in range(NUM_FACTIONS):
            cell.enemy_zoc[faction] = 0
    for totals in state.armies:
        totals.key = totals.units = totals.steps = totals.attack = totals.armor_steps = totals.outposts = 0
    for unit in range(board.num_counters):
        lay(board, state, unit)


@kernel
def put(board: Board, state: State, work: Work, unit: int, place: int, face: int, cause: int) -> None:
    counter = state.counters[unit]
    note(work.log, cause, unit, counter.place, place, face, counter.face)
    if counter.place < POOL:
        lift(board, state, unit)
    counter.place = place
    counter.face = face
    lay(board, state, unit)
    if place >= POOL:
        counter.role = Role.NONE
        counter.acted = counter.ranged = counter.may_advance = False


@kernel
def remove(board: Board, state: State, work: Work, unit: int, cause: int) -> None:
    """Take a counter off the map: to the Delay Box if it is striped or a marker, else to the Force Pool."""
    delayed = board.prints[unit].stripe or state.counters[unit].steps == 0
    put(board, state, work, unit, DELAY_BOX if delayed else POOL, 0, cause)


@kernel
def enter(board: Board, state: State, work: Work, unit: int, place: int, cause: int) -> None:
    """Bring a ground unit into a place, driving off an enemy marker there (1.2.1, 2.3.5)."""
    if is_enemy(state.cells[place].marker_faction, state.counters[unit].faction):
        remove(board, state, work, state.cells[place].marker, Cause.DISPLACED)
    put(board, state, work, unit, place, state.counters[unit].face, cause)


@kernel
def is_fielded(state: State, unit: int, faction: int) -> bool:
    """Whether this is one of the faction's ground units, in a hex or an Off-Map Box."""
    counter = state.counters[unit]
    return counter.faction == faction and counter.place < POOL and counter.steps > 0


@kernel
def is_available(board: Board, state: State, unit: int, faction: int) -> bool:
    """Whether the counter is in the faction's Force Pool, and stands for any identical ones there."""
    if state.counters[unit].place != POOL or state.counters[unit].faction != faction:
        return False
    twin = board.prints[unit].twin
    while twin != NONE and state.counters[twin].place != POOL:
        twin = board.prints[twin].twin
    return twin == NONE


@kernel
def find_kind(state: State, place: int, kind: int) -> int:
    """The first ground unit of a kind in a place, or NONE."""
    unit = state.cells[place].first
    while unit != NONE and state.counters[unit].kind != kind:
        unit = state.counters[unit].next
    return unit


@kernel
def has_nation(state: State, place: int, nation: int) -> bool:
    unit = state.cells[place].first
    while unit != NONE and state.counters[unit].nation != nation:
        unit = state.counters[unit].next
    return unit != NONE


@kernel
def minor_of(board: Board, state: State, unit: int) -> int:
    """The Minor Country whose limits on cooperation bind the unit, or NONE (4.2.1.1, 9.1)."""
    nation = state.counters[unit].nation
    return NONE if board.countries[nation].major or is_expeditionary(board, state, unit) else nation
