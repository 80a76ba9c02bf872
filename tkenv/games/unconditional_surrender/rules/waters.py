"""Naval movement paths (4.2.4), the ports in which they may end, and where they can be intercepted."""

from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import FAR, Board, Passage, has
from .lands import SEA
from .numbering import AT_HAND, CENTRAL_RUSSIA, FIRST_ZONE, IN_PORT, NORTH_ATLANTIC, NOWHERE, NUM_HEXES
from .pieces import has_enemy, has_room, is_barred, may_act
from .state import Costs, Seas, State
from .terms import CONVOY, FIGHTER, WARSHIP
from .territory import at_war, faction_of, may_end, may_enter, owner_of

DANGER = 8  # the movement points that it is worth to go round a water in which the enemy could intercept
UNREACHED = 30 * FAR


@kernel
def first_canal(board: Board) -> int:
    return board.num_waters - board.num_canals


@kernel
def is_zone(board: Board, water: int) -> bool:
    return FIRST_ZONE <= water < first_canal(board)


@kernel
def _is_passable(board: Board, state: State, faction: int, passage: Passage, invading: bool) -> bool:
    """4.2.4.1, 6.3.2.1"""
    held, neutral = False, True
    for index in range(passage.length):
        hex_ = passage.hexes[index]
        cell = state.cells[hex_]
        if has_enemy(state, faction, hex_):
            return False
        held |= (cell.works | cell.army | cell.craft) != 0
        neutral &= state.countries[owner_of(board, state, hex_)].faction == NONE
    return held if invading else not neutral


@kernel
def chart_seas(board: Board, state: State, seas: Seas, nation: int, invading: bool) -> None:
    """For an invasion, the prices count its range in Sea Zones (6.3.2.2)."""
    country, canals = state.countries[nation], first_canal(board)
    seas.open, seas.toll = 0, 0 if invading else board.charts.strait_cost
    for water in range(1, board.num_waters):
        each = board.waters[water]
        seas.links[water], seas.narrows[water] = each.adjacent, 0
        seas.prices.of[water] = int(water < canals) if invading else each.cost
        if water < FIRST_ZONE:
            is_open = has(country.enters, board.hexes[each.place].area) and not invading
        else:
            is_open = has(country.enters, SEA)
            if water >= canals:
                is_open = is_open and _is_passable(board, state, country.faction, board.canals[water - canals], False)
        seas.open |= is_open << water
    for index in range(board.num_straits):
        strait = board.straits[index]
        if _is_passable(board, state, country.faction, strait, invading):
            for end in range(2):
                here, there = strait.waters[end], strait.waters[1 - end]
                seas.links[here] |= 1 << there
                seas.narrows[here] |= 1 << there & ~board.waters[here].adjacent


@kernel
def next_waters(board: Board, seas: Seas, water: int, origin: int) -> int:
    """Those that a ship may enter next, as bits. One that is in no water yet leaves the port `origin`."""
    return (board.hexes[origin].waters if water == IN_PORT else seas.links[water]) & seas.open


@kernel
def price(seas: Seas, water: int, to: int) -> int:
    return seas.prices.of[to] + (seas.toll if water != IN_PORT and has(seas.narrows[water], to) else 0)


@kernel
def _relax(seas: Seas, costs: Costs, waiting: int, outward: bool, watched: int) -> None:
    while waiting:
        here, waiting = lowest_bit(waiting), waiting & waiting - 1
        rest = seas.links[here] & seas.open
        while rest:
            there, rest = lowest_bit(rest), rest & rest - 1
            step = price(seas, here, there) if outward else price(seas, there, here) + DANGER * has(watched, here)
            if costs.of[here] + step < costs.of[there]:
                costs.of[there], waiting = costs.of[here] + step, waiting | 1 << there


@kernel
def measure_away(board: Board, seas: Seas, water: int, origin: int) -> None:
    """The cost of getting into each water."""
    first = next_waters(board, seas, water, origin) if water == IN_PORT else 1 << water
    for each in range(board.num_waters):
        seas.away.of[each] = UNREACHED if not has(first, each) else seas.prices.of[each] * (water == IN_PORT)
    _relax(seas, seas.away, first, True, 0)


@kernel
def measure_back(board: Board, seas: Seas, costs: Costs, goals: int, watched: int) -> None:
    """The cost of getting from each water into one of the goals, with DANGER for each that is `watched`."""
    for each in range(board.num_waters):
        costs.of[each] = 0 if has(goals & seas.open, each) else UNREACHED
    _relax(seas, costs, goals & seas.open, False, watched)


@kernel
def least(costs: Costs, waters: int) -> int:
    found = UNREACHED
    while waters:
        found, waters = min(found, costs.of[lowest_bit(waters)]), waters & waters - 1
    return found


@kernel
def connected(seas: Seas, waters: int) -> int:
    """The waters that a path of any length can come to from some of these."""
    found = waiting = waters & seas.open
    while waiting:
        fresh = seas.links[lowest_bit(waiting)] & seas.open & ~found
        found, waiting = found | fresh, waiting & waiting - 1 | fresh
    return found


@kernel
def water_at(place: int) -> int:
    """In which a ship is when it sets out from this place."""
    return IN_PORT if place < NUM_HEXES else 1 + place - NUM_HEXES


@kernel
def num_havens(board: Board) -> int:
    return board.num_ports + FIRST_ZONE


@kernel
def haven(board: Board, state: State, number: int) -> int:
    """The ports, then the Map Boxes, and last the hex of the Mulberry or NOWHERE."""
    if number < board.num_ports:
        return board.ports[number]
    if number < num_havens(board) - 1:
        return NUM_HEXES + number - board.num_ports
    return NOWHERE if board.mulberry == NONE else min(state.counters[board.mulberry].place, NOWHERE)


@kernel
def is_friendly_port(state: State, faction: int, hex_: int) -> bool:
    return state.cells[hex_].port and state.cells[hex_].city == faction


@kernel
def may_berth(board: Board, state: State, unit: int, place: int) -> bool:
    """Whether a unit that goes by sea may end there. With NONE for the unit, it may."""
    if unit == NONE:
        return True
    if place >= NUM_HEXES:
        return place < NOWHERE and may_end(board, state, unit, place)
    faction = faction_of(board, state, unit)
    if not (is_friendly_port(state, faction, place) and has_room(board, state, unit, place)):
        return False
    return may_end(board, state, unit, place) and not is_barred(board, state, faction, place)


@kernel
def home_waters(board: Board, state: State, seas: Seas, marker: int) -> int:
    """Those that are joined to a friendly port of the marker's own country."""
    nation, home = board.prints[marker].nation, 0
    for index in range(board.num_ports):
        port = board.ports[index]
        if owner_of(board, state, port) == nation and state.cells[port].city == state.countries[nation].faction:
            home |= board.hexes[port].waters
    chart_seas(board, state, seas, nation, False)
    return connected(seas, home)


@kernel
def may_call_at(board: Board, state: State, marker: int, home: int, port: int) -> bool:
    """Whether a Convoy Action or Surface Action marker with these `home_waters` may be put there (14.3, 14.16)."""
    if port >= NUM_HEXES or not is_friendly_port(state, faction_of(board, state, marker), port):
        return False
    joined = board.hexes[port].waters & home != 0
    return joined and has_room(board, state, marker, port) and may_enter(board, state, marker, port)


@kernel
def is_at_hand(board: Board, state: State, marker: int, faction: int) -> bool:
    return state.counters[marker].place == AT_HAND and faction_of(board, state, marker) == faction


@kernel
def patrol_from(board: Board, place: int) -> int:
    """The waters in which a warship there can intercept (6.4.3.1, 6.4.3.2)."""
    if place >= NUM_HEXES and place != NORTH_ATLANTIC and place != CENTRAL_RUSSIA:
        return 0
    found = own = board.hexes[place].waters & (1 << first_canal(board)) - 1
    while own:
        found, own = found | board.waters[lowest_bit(own)].adjacent, own & own - 1
    return found & (1 << first_canal(board)) - (1 << FIRST_ZONE)


@kernel
def patrol_of(board: Board, state: State, seas: Seas, unit: int) -> int:
    """The waters in which a unit, or a Surface Action marker at hand, could intercept. `seas` is overwritten."""
    model, place = board.prints[unit], state.counters[unit].place
    if not has(state.countries[model.nation].enters, SEA):
        return 0
    if place == AT_HAND and model.slot == WARSHIP:
        home, found = home_waters(board, state, seas, unit), 0
        for index in range(board.num_ports):
            if may_call_at(board, state, unit, home, board.ports[index]):
                found |= patrol_from(board, board.ports[index])
        return found
    if not may_act(board, state, unit):
        return 0
    if model.slot == FIGHTER and place < NUM_HEXES:
        return board.hexes[place].waters & (1 << first_canal(board)) - 1
    return patrol_from(board, place) if model.slot > CONVOY else 0


@kernel
def watched_waters(board: Board, state: State, seas: Seas, faction: int) -> int:
    """Those in which an enemy of the faction could intercept it. `seas` is overwritten."""
    found = 0
    for index in range(board.num_craft):
        theirs = faction_of(board, state, board.craft[index])
        if theirs != NONE and at_war(state, faction, theirs):
            found |= patrol_of(board, state, seas, board.craft[index])
    return found
