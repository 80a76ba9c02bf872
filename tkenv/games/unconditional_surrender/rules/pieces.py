"""Moving and turning counters, and the index of what is in each hex."""

from tkenv.engine.log import note
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from .board import Board, has, is_leg
from .numbering import ELIMINATED, NOWHERE, NUM_HEXES, NUM_PLACES, TRACK
from .state import Scratch, State
from .terms import FIGHTER, FULL, GROUND, NUM_SLOTS, SPENT, WESTERN, Cause, Kind, Segment
from .territory import chart_borders, faction_of, foes_of

LEG_POINTS, OTHER_POINTS = 8, 10  # 4.2


@kernel
def _exert(board: Board, state: State, unit: int, change: int) -> None:
    """Add or take away a ground unit's zone of control (1.7)."""
    country = state.countries[board.prints[unit].nation]
    for edge in board.hexes[state.counters[unit].place].sides:
        if edge.open and has(country.crosses, board.hexes[edge.to].area):
            cell, faction = state.cells[edge.to], country.faction
            cell.exerted[faction] += change
            cell.zones = cell.zones & ~(1 << faction) | (cell.exerted[faction] > 0) << faction


@kernel
def index_works(board: Board, state: State, hex_: int) -> None:
    cell, city = state.cells[hex_], board.hexes[hex_].city
    harbour = board.mulberry != NONE and state.counters[board.mulberry].place == hex_
    cell.city = WESTERN if harbour else NONE if city == NONE else state.cities[city].control
    cell.port = harbour or (city != NONE and board.sites[city].port)
    cell.works = 0 if cell.city == NONE else 1 << cell.city
    if cell.fort != NONE:
        cell.works |= 1 << faction_of(board, state, cell.fort)


@kernel
def _index(board: Board, state: State, unit: int, present: bool) -> None:
    counter, model = state.counters[unit], board.prints[unit]
    cell, entry = state.cells[counter.place], unit if present else NONE
    if model.slot == GROUND:
        cell.units[GROUND], cell.army = entry, present << faction_of(board, state, unit)
        if not counter.fortified:
            _exert(board, state, unit, 1 if present else -1)
    elif model.slot != NONE:
        cell.units[model.slot], cell.craft = entry, 0
        for slot in range(FIGHTER, NUM_SLOTS):
            if cell.units[slot] != NONE:
                cell.craft |= 1 << faction_of(board, state, cell.units[slot])
    elif model.kind == Kind.FORT:
        cell.fort = entry
    elif model.kind != Kind.MULBERRY:
        state.placed += 1 if present else -1


@kernel
def put(board: Board, state: State, scratch: Scratch, unit: int, place: int, cause: int) -> None:
    counter, kind = state.counters[unit], board.prints[unit].kind
    origin = counter.place
    if origin < NUM_HEXES:
        _index(board, state, unit, False)
    counter.place, counter.fortified, counter.aim = place, False, NOWHERE
    if place < NUM_HEXES:
        _index(board, state, unit, True)
    if kind == Kind.FORT or kind == Kind.MULBERRY:
        index_works(board, state, min(origin, NOWHERE))
        index_works(board, state, min(place, NOWHERE))
    note(scratch.log, cause, unit, origin, place, counter.sorties + counter.reduced, 0)


@kernel
def take_out(board: Board, state: State, scratch: Scratch, unit: int, display: int, cause: int) -> None:
    """Put a counter on a display, without any of its markers."""
    counter = state.counters[unit]
    counter.sorties, counter.supply, counter.reduced = 0, FULL, board.prints[unit].kind == Kind.GARRISON
    counter.railed = counter.recalled = counter.withheld = counter.fought = counter.tried = False
    counter.water = counter.battle = counter.due = counter.traced = 0
    if state.activation.unit == unit:
        end_activation(state)
    put(board, state, scratch, unit, display, cause)


@kernel
def delay(board: Board, state: State, scratch: Scratch, unit: int, turns: int) -> None:
    """Put a counter on the Turn Track (1.6)."""
    take_out(board, state, scratch, unit, TRACK, Cause.DISPLAY)
    state.counters[unit].due = state.turn + turns


@kernel
def note_face(state: State, scratch: Scratch, unit: int, cause: int) -> None:
    counter = state.counters[unit]
    note(scratch.log, cause, unit, counter.place, counter.place, counter.sorties + counter.reduced, 0)


@kernel
def add_sorties(state: State, scratch: Scratch, unit: int, sorties: int) -> None:
    counter = state.counters[unit]
    if sorties > 0 and counter.sorties < SPENT:
        counter.sorties = min(counter.sorties + sorties, SPENT)
        note_face(state, scratch, unit, Cause.SORTIES)


@kernel
def reduce(state: State, scratch: Scratch, unit: int) -> None:
    if not state.counters[unit].reduced:
        state.counters[unit].reduced = True
        note_face(state, scratch, unit, Cause.REDUCTION)


@kernel
def lose_step(board: Board, state: State, scratch: Scratch, unit: int, cause: int) -> None:
    """An air or naval unit has only one."""
    if board.prints[unit].slot == GROUND and not state.counters[unit].reduced:
        reduce(state, scratch, unit)
    else:
        take_out(board, state, scratch, unit, ELIMINATED, cause)


@kernel
def set_fortified(board: Board, state: State, scratch: Scratch, unit: int, fortified: bool) -> None:
    counter = state.counters[unit]
    if counter.fortified != fortified:
        counter.fortified = fortified
        _exert(board, state, unit, -1 if fortified else 1)
        note(scratch.log, Cause.FORT, unit, NONE, counter.place, fortified, 0)


@kernel
def has_own_fort(board: Board, state: State, unit: int) -> bool:
    """Whether a ground unit is in the hex of a fort that it could occupy (4.2.3.6)."""
    fort = state.cells[state.counters[unit].place].fort
    return fort != NONE and board.prints[unit].slot == GROUND and board.prints[fort].nation == board.prints[unit].nation


@kernel
def end_activation(state: State) -> None:
    wipe(state.activation)
    state.activation.unit = NONE


@kernel
def allowance(board: Board, state: State, unit: int) -> int:
    """Its movement points (4.2)."""
    points = LEG_POINTS if is_leg(board, unit) else OTHER_POINTS
    return points if state.counters[unit].supply == FULL else points // 2


@kernel
def in_ezoc(state: State, faction: int, hex_: int) -> bool:
    if state.cells[hex_].zones & foes_of(faction) == 0:
        return False
    for index in range(state.activation.num_cleared):
        if state.activation.cleared[index] == hex_ and faction == state.phasing:
            return False
    return True


@kernel
def has_enemy(state: State, faction: int, hex_: int) -> bool:
    """An enemy city, fort or unit."""
    cell = state.cells[hex_]
    return (cell.works | cell.army | cell.craft) & foes_of(faction) != 0


@kernel
def has_marker(board: Board, state: State, kind: int, hex_: int, factions: int) -> bool:
    """Whether one of these factions, as bits, has an event marker of that kind in the hex."""
    for index in range(board.num_markers if state.placed else 0):
        marker = board.markers[index]
        if (
            state.counters[marker].place == hex_
            and board.prints[marker].kind == kind
            and has(factions, faction_of(board, state, marker))
            and not state.counters[marker].water
        ):
            return True
    return False


@kernel
def is_barred(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether no air or naval unit may end a move there (4.2.2.1, 4.2.4.1)."""
    if has_enemy(state, faction, hex_):
        return True
    foes = foes_of(faction)
    return has_marker(board, state, Kind.AIRDROP, hex_, foes) or has_marker(board, state, Kind.PARTISANS, hex_, foes)


@kernel
def has_room(board: Board, state: State, unit: int, place: int) -> bool:
    """3.3"""
    other = state.cells[place].units[board.prints[unit].slot]
    return other == NONE or other == unit


@kernel
def may_act(board: Board, state: State, unit: int) -> bool:
    """Whether a unit in play may be activated, whatever it has done already (4.1.4, 6.2, 6.4, 10.4)."""
    counter = state.counters[unit]
    if counter.place >= NOWHERE or counter.sorties == SPENT or counter.recalled:
        return False
    in_transit = counter.railed and state.segment != Segment.SUPPLY_CHECK
    return not (in_transit and faction_of(board, state, unit) == state.phasing)


@kernel
def reindex(board: Board, state: State) -> None:
    chart_borders(board, state)
    empty = state.cells[NOWHERE]
    wipe(empty)
    empty.fort = empty.city = NONE
    for slot in range(NUM_SLOTS):
        empty.units[slot] = NONE
    for place in range(NUM_PLACES):
        if place != NOWHERE:
            overwrite(state.cells[place], empty)
    state.placed = 0
    for city in range(board.num_cities):
        index_works(board, state, board.sites[city].hex)
    for unit in range(board.num_counters):
        if state.counters[unit].place < NUM_HEXES:
            _index(board, state, unit, True)
            index_works(board, state, state.counters[unit].place)


@kernel
def count_steps(board: Board, state: State, steps: Int32s) -> None:
    for unit in range(board.num_counters):
        if state.counters[unit].place < NOWHERE and board.prints[unit].slot == GROUND:
            steps[board.seats[faction_of(board, state, unit)]] += 2 - state.counters[unit].reduced
