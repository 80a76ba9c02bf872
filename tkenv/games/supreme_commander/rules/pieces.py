"""The counters. Every change of place goes through `put`, which logs it and keeps the indexes."""

from tkenv.engine.log import note
from tkenv.jit.bits import empty, members, toggle
from tkenv.jit.kernels import Int32s, kernel, large_kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board, has, is_air, is_corps, is_decoy, is_ground, is_large, is_naval
from .control import capture, settle
from .lands import EASTERN_POLAND, GERMANY, NUM_NATIONS, RUSSIA, USSR
from .nations import faction_of, is_home, owner_of, relate, side_of, side_of_nation
from .numbering import NOWHERE, NUM_HEXES, NUM_PLACES, POOL, TRACK, UNUSED, WAITING
from .state import PENDING, Counter, Scratch, State, stack
from .terms import Band, Cause, Kind, Status

STACKING_LIMIT, SHIPS_TO_A_HEX = 6, 2


@kernel
def is_present(board: Board, state: State, unit: int) -> bool:
    """A land unit, other than a Fort that is still being built (23.9)."""
    return is_ground(board, unit) and not (board.prints[unit].kind == Kind.FORT and state.counters[unit].face)


@kernel
def is_static(board: Board, state: State, unit: int) -> bool:
    return board.prints[unit].digs_in and state.counters[unit].face == 1


@kernel
def is_mobile(board: Board, state: State, unit: int) -> bool:
    return board.prints[unit].moves[state.counters[unit].face] > 0


@kernel
def is_armor(board: Board, state: State, unit: int) -> bool:
    """2.4.1"""
    kind = board.prints[unit].kind
    mixed = kind == Kind.MECHANIZED_ARMY or kind == Kind.AFRIKA_ARMY
    return kind == Kind.TANK_CORPS or kind == Kind.TANK_ARMY or (mixed and state.counters[unit].face == 0)


@kernel
def is_infantry(board: Board, state: State, unit: int) -> bool:
    """10.3.2"""
    kind = board.prints[unit].kind
    army = kind == Kind.INFANTRY_ARMY or kind == Kind.MECHANIZED_ARMY
    return kind <= Kind.AIRBORNE_CORPS or army or (kind == Kind.AFRIKA_ARMY and state.counters[unit].face == 1)


@kernel
def strength_of(board: Board, state: State, unit: int) -> int:
    return board.prints[unit].strengths[state.counters[unit].face]


@kernel
def steps_of(board: Board, state: State, unit: int) -> int:
    return board.prints[unit].steps - (state.counters[unit].face and is_large(board, unit))


@kernel
def load_of(board: Board, unit: int) -> int:
    """6.3, 18.1"""
    return 3 if is_large(board, unit) else int(is_corps(board, unit) or board.prints[unit].kind == Kind.FORT)


@kernel
def is_hidden(board: Board, state: State, unit: int) -> bool:
    counter = state.counters[unit]
    return board.prints[unit].kind >= Kind.FIGHTER and counter.place < NOWHERE and not counter.shown


@kernel
def _tally(board: Board, state: State, place: int) -> None:
    cell = state.cells[place]
    cell.units = cell.exerts = cell.load = cell.count = cell.ships = 0
    cell.fort = cell.hq = cell.flak = False
    for unit in stack(state, place):
        kind = board.prints[unit].kind
        if is_present(board, state, unit):
            cell.units |= 1 << state.counters[unit].nation
            cell.exerts |= (kind != Kind.PARTISAN) << state.counters[unit].nation
            cell.load, cell.count = min(cell.load + load_of(board, unit), 99), min(cell.count + 1, 99)
            cell.fort |= kind == Kind.FORT
            cell.hq |= kind == Kind.HQ
        cell.ships += is_naval(board, unit)
        cell.flak |= kind == Kind.FLAK


@kernel
def _gather_zones(board: Board, state: State, hex_: int) -> None:
    """6.0"""
    zones = 0
    for edge in board.hexes[hex_].sides:
        zones |= state.cells[edge.to].exerts * edge.dry
    state.cells[hex_].zones = zones


@kernel
def _refresh(board: Board, state: State, place: int) -> None:
    cell = state.cells[place]
    before = cell.exerts
    _tally(board, state, place)
    if cell.exerts != before:
        for edge in board.hexes[place].sides:
            if edge.dry and before & ~cell.exerts:
                _gather_zones(board, state, edge.to)
            elif edge.dry:
                state.cells[edge.to].zones |= cell.exerts


@kernel
def settle_around(board: Board, state: State, scratch: Scratch, hex_: int) -> None:
    settle(board, state, scratch, hex_)
    for edge in board.hexes[hex_].sides:
        settle(board, state, scratch, edge.to)


@kernel
def _list(board: Board, state: State, unit: int) -> None:
    """Add it to the roster of its place, or take it out."""
    counter = state.counters[unit]
    if counter.place == POOL:
        toggle(state.pools[counter.nation], unit)
    elif counter.place == WAITING:
        toggle(state.waiting, unit)
    elif counter.place < NOWHERE and is_ground(board, unit):
        toggle(state.troops, unit)
    elif counter.place < NOWHERE:
        toggle(state.planes if is_air(board, unit) else state.ships if is_naval(board, unit) else state.guns, unit)


@kernel
def _link(state: State, unit: int) -> None:
    """Stacks are in the order of the counters' numbers, so that equal positions have equal bytes."""
    counter, before = state.counters[unit], NONE
    for other in stack(state, counter.place):
        before = other if other < unit else before
    if before == NONE:
        counter.next, state.cells[counter.place].first = state.cells[counter.place].first, unit
    else:
        counter.next, state.counters[before].next = state.counters[before].next, unit


@kernel
def _unlink(state: State, unit: int) -> None:
    counter = state.counters[unit]
    for other in stack(state, counter.place):
        if state.counters[other].next == unit:
            state.counters[other].next = counter.next
    if state.cells[counter.place].first == unit:
        state.cells[counter.place].first = counter.next
    counter.next = NONE


@kernel
def clear_marks(counter: Counter) -> None:
    """Of a counter that is out of play."""
    place, nation, undrawn = counter.place, counter.nation, counter.undrawn
    wipe(counter)
    counter.place, counter.nation, counter.undrawn, counter.next = place, nation, undrawn, NONE
    counter.aim = counter.base = counter.landing = counter.field = NOWHERE


@large_kernel
def put(board: Board, state: State, scratch: Scratch, unit: int, place: int, cause: int) -> None:
    """Also after its face has changed. The log's last number is its side, and 2 more if it is face down."""
    counter = state.counters[unit]
    origin = int(counter.place)
    _list(board, state, unit)
    if origin < NOWHERE:
        _unlink(state, unit)
    counter.place = place
    _list(board, state, unit)
    secrecy = max(side_of(state, unit), 0) + 2 * is_hidden(board, state, unit)
    note(scratch.log, cause, unit, origin, place, counter.face, secrecy)
    if place < NOWHERE:
        _link(state, unit)
        _refresh(board, state, place)
    elif place != WAITING:
        clear_marks(counter)
    if origin < NOWHERE and origin != place:
        _refresh(board, state, origin)
    if is_ground(board, unit):
        if origin < NUM_HEXES and origin != place:
            settle_around(board, state, scratch, origin)
        if place < NUM_HEXES:
            settle_around(board, state, scratch, place)


@kernel
def turn_over(board: Board, state: State, scratch: Scratch, unit: int, face: int, cause: int) -> None:
    state.counters[unit].face = face
    put(board, state, scratch, unit, state.counters[unit].place, cause)


@kernel
def reveal(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    if not state.counters[unit].shown:
        state.counters[unit].shown = True
        put(board, state, scratch, unit, state.counters[unit].place, Cause.REVEAL)


@kernel
def send_ahead(board: Board, state: State, scratch: Scratch, unit: int, turns: int, cause: int) -> None:
    """To the Turn Record Track, or with no delay to its Force Pool."""
    put(board, state, scratch, unit, TRACK if turns else POOL, cause)
    state.counters[unit].due = state.turn + turns if turns else 0


@kernel
def eliminate(board: Board, state: State, scratch: Scratch, unit: int, cause: int) -> None:
    """3.4. A Decoy comes back by itself (12.3), and a Maginot Fort that falls in combat never does (17.5)."""
    if is_decoy(board, unit):
        send_ahead(board, state, scratch, unit, 1, cause)
        state.counters[unit].returning = True
    elif board.prints[unit].band == Band.MAGINOT and cause == Cause.LOSS:
        put(board, state, scratch, unit, UNUSED, cause)
    else:
        send_ahead(board, state, scratch, unit, board.charts.prices[board.prints[unit].kind].delay, cause)


@kernel
def _overrun(board: Board, state: State, scratch: Scratch, hex_: int, foes: int) -> None:
    """Flak and half-built Forts are lost (11.2.1, 23.9), and ships must flee (12.3)."""
    for other in stack(state, hex_):
        if has(foes, state.counters[other].nation) and is_naval(board, other):
            state.counters[other].leaving = state.notes.alarm = True
        elif has(foes, state.counters[other].nation):
            eliminate(board, state, scratch, other, Cause.LOSS)


@large_kernel
def enter(board: Board, state: State, scratch: Scratch, unit: int, place: int, cause: int) -> None:
    """Put a land unit somewhere, with all that its coming does."""
    counter, area = state.counters[unit], board.hexes[place].area
    nation, from_abroad = int(counter.nation), board.hexes[counter.place].area != area
    ours, owner = state.relations[nation], state.nations[owner_of(board, state, place)]
    counter.landed &= board.hexes[place].shore != 0
    if area and state.cells[place].first != NONE and is_present(board, state, unit):
        _overrun(board, state, scratch, place, ours.foes)
    if area and has(ours.foes, state.control[place]) and is_present(board, state, unit):
        capture(board, state, scratch, place, nation)
    put(board, state, scratch, unit, place, cause)
    if area and from_abroad:
        owner.entered |= has(ours.occupied, area)
        if owner.truce and owner.patron != nation and is_home(board, state, owner.patron, place):
            allied = side_of_nation(state, nation) == side_of_nation(state, owner.patron)
            owner.truce, state.notes.alarm = NONE if allied else owner.truce, True  # 17.13.4, 17.14.1
        invaded = area == RUSSIA or (area == EASTERN_POLAND and not state.world.soviets_began)
        if invaded and nation == GERMANY and has(ours.foes, USSR) and state.areas[area].owner == USSR:
            state.world.mobilization = max(state.world.mobilization, PENDING)


@kernel
def enlist(board: Board, state: State, unit: int, nation: int) -> None:
    """Give a counter to another nation."""
    place = int(state.counters[unit].place)
    _list(board, state, unit)
    state.counters[unit].nation = nation
    _list(board, state, unit)
    if place < NOWHERE:
        _refresh(board, state, place)


@kernel
def call_up(board: Board, state: State, scratch: Scratch, unit: int, posting: int, cause: int) -> None:
    """`Step.UPKEEP` will have it placed."""
    put(board, state, scratch, unit, WAITING, cause)
    state.counters[unit].posting, state.counters[unit].returning, state.counters[unit].due = posting, False, 0


@kernel
def reindex(board: Board, state: State) -> None:
    relate(board, state)
    for roster in (state.troops, state.planes, state.ships, state.guns, state.waiting):
        empty(roster)
    for nation in range(NUM_NATIONS):
        empty(state.pools[nation])
    for place in range(NUM_PLACES):
        wipe(state.cells[place])
        state.cells[place].first = NONE
    for unit in range(board.num_counters):
        state.counters[unit].next = NONE
        _list(board, state, unit)
        if state.counters[unit].place < NOWHERE:
            _link(state, unit)
    for unit in range(board.num_counters):
        if state.counters[unit].place < NOWHERE:
            _refresh(board, state, state.counters[unit].place)


@kernel
def count_steps(board: Board, state: State, steps: Int32s) -> None:
    for unit in members(state.troops):
        if state.nations[state.counters[unit].nation].status != Status.NEUTRAL:
            steps[board.seats[faction_of(state, unit)]] += steps_of(board, state, unit)
