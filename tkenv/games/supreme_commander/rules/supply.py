"""Supply (7.0). It is traced afresh whenever it is needed."""

from tkenv.hexmap.search import Search, begin, reach, take, was_reached
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE

from .board import Board, has, is_land, is_port
from .lands import FRANCE, USA, USSR
from .nations import is_friendly, is_home, weather_at
from .numbering import AMERICA, NOWHERE, NUM_HEXES
from .state import Scratch, State, stack
from .terms import MUD, SNOW, WATER, Band, Kind
from .waters import spread, waters_of

FULL_RANGE = 4


@kernel
def supply_range(board: Board, state: State, nation: int, hex_: int) -> int:
    weather = weather_at(board, state, hex_)
    return FULL_RANGE - 2 * (weather == MUD) - (weather == SNOW and nation != USSR)


@kernel
def is_open(board: Board, state: State, nation: int, hex_: int) -> bool:
    """Whether a supply line may enter the hex."""
    cell, ours = state.cells[hex_], state.relations[nation]
    barred = (cell.units & ~ours.friends != 0) | ((cell.zones & ours.foes != 0) & (cell.units == 0))
    return has(ours.passes, board.hexes[hex_].area) & (not barred)


@kernel
def cuts_rail(board: Board, state: State, nation: int, hex_: int) -> bool:
    """An empty city of an enemy that is still active."""
    site = board.hexes[hex_]
    return (site.city != NONE) & has(state.relations[nation].hostile, site.area) & (state.cells[hex_].units == 0)


@kernel
def is_source(board: Board, state: State, nation: int, place: int) -> bool:
    """7.2.1"""
    site = board.hexes[place]
    if place >= NUM_HEXES:
        return place == AMERICA and nation == USA
    return ((site.city != NONE) | (site.east_edge & (nation == USSR))) & is_home(board, state, nation, place)


@kernel
def is_valid_port(board: Board, state: State, nation: int, place: int) -> bool:
    ours, area = state.relations[nation], board.hexes[place].area
    if not is_port(board, place) or place >= NUM_HEXES:
        return is_port(board, place)
    fallen_ally = has(ours.occupied, area) and (state.areas[area].owner != FRANCE or is_friendly(state, nation, place))
    return has(ours.kindred, area) or fallen_ally or state.cells[place].units & ours.friends != 0


@kernel
def _sail_on(board: Board, state: State, net: Search, nation: int, waters: int) -> None:
    for index in range(board.num_ports):
        port = board.ports[index]
        if (
            waters_of(board, state, nation, port) & waters
            and is_valid_port(board, state, nation, port)
            and (port >= NUM_HEXES or is_open(board, state, nation, port))
        ):
            reach(net, port, 0)


@kernel
def follow_net(board: Board, state: State, net: Search, nation: int, supplier: int) -> bool:
    """Go on by rail and sea from the hexes in `net`, until one is a source of the supplier's."""
    sailed, here = 0, take(net)
    while here != NONE:
        if is_source(board, state, supplier, here):
            return True
        site = board.hexes[here]
        if site.waters & ~sailed and is_valid_port(board, state, nation, here):
            waters = spread(board, state, nation, waters_of(board, state, nation, here)) & ~sailed
            sailed |= waters
            _sail_on(board, state, net, nation, waters)
        for edge in site.sides:
            if (
                edge.rail
                and not was_reached(net, edge.to)
                and is_open(board, state, nation, edge.to)
                and not cuts_rail(board, state, nation, edge.to)
            ):
                reach(net, edge.to, 0)
        here = take(net)
    return False


@kernel
def walk(board: Board, state: State, search: Search, nation: int, start: int, most: int) -> None:
    """Reach the hexes within `most` of an overland supply line."""
    begin(search)
    reach(search, start, 0)
    here = take(search)
    while here != NONE and search.nodes[here].cost < most:
        for edge in board.hexes[here].sides:
            if is_land(edge) and not was_reached(search, edge.to) and is_open(board, state, nation, edge.to):
                reach(search, edge.to, search.nodes[here].cost + 1)
        here = take(search)


@kernel
def _runs_home(board: Board, state: State, nation: int, supplier: int, hex_: int) -> bool:
    """By the shortest line, which is usually open. Trying it first only saves time."""
    while hex_ != NOWHERE and is_open(board, state, nation, hex_) and not cuts_rail(board, state, nation, hex_):
        if is_source(board, state, supplier, hex_):
            return True
        hex_ = board.homeward[supplier].next[hex_]
    return False


@large_kernel
def has_line(board: Board, state: State, scratch: Scratch, nation: int, supplier: int, start: int, most: int) -> bool:
    """Whether a line of at most so many hexes leads to a source, or to a railway or port that leads to one."""
    near = scratch.from_hq
    if board.hexes[start].rail and _runs_home(board, state, nation, supplier, start):
        return True
    for edge in board.hexes[start].sides:
        if most and is_land(edge) and board.hexes[edge.to].rail and _runs_home(board, state, nation, supplier, edge.to):
            return True
    walk(board, state, near, nation, start, most)
    begin(scratch.net)
    for index in range(near.count):
        hex_ = near.reached[index]
        if is_source(board, state, supplier, hex_):
            return True
        if (board.hexes[hex_].rail or is_port(board, hex_)) and not cuts_rail(board, state, nation, hex_):
            reach(scratch.net, hex_, 0)
    return follow_net(board, state, scratch.net, nation, supplier)


@kernel
def _is_hq_supplied(board: Board, state: State, scratch: Scratch, hq: int) -> bool:
    nation, hex_ = int(state.counters[hq].nation), int(state.counters[hq].place)
    most = supply_range(board, state, nation, hex_)
    if has_line(board, state, scratch, nation, nation, hex_, most):
        return True
    joint = board.prints[hq].band == Band.JOINT and has(state.relations[nation].friends, USA)
    return joint and has_line(board, state, scratch, nation, USA, hex_, most)


@kernel
def has_fleet_beside(board: Board, state: State, nation: int, hex_: int) -> bool:
    """12.4. A fleet in a sea hex is always face up."""
    for edge in board.hexes[hex_].sides:
        if board.hexes[edge.to].terrain == WATER and edge.to < NUM_HEXES:
            for ship in stack(state, edge.to):
                friend = has(state.relations[nation].friends, state.counters[ship].nation)
                if friend and board.prints[ship].kind == Kind.SURFACE_FLEET:
                    return True
    return False


@large_kernel
def is_supplied(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    counter, kind = state.counters[unit], board.prints[unit].kind
    nation, hex_ = int(counter.nation), int(counter.place)
    if board.hexes[hex_].area == 0 or counter.dropped or kind == Kind.PARTISAN or kind > Kind.HQ:
        return True  # in a box, at sea, or exempt
    if kind == Kind.HQ:
        return _is_hq_supplied(board, state, scratch, unit)
    if counter.landed and has_fleet_beside(board, state, nation, hex_):
        return True
    if has_line(board, state, scratch, nation, nation, hex_, 1):
        return True
    near = scratch.overland
    walk(board, state, near, nation, hex_, supply_range(board, state, nation, hex_))
    for index in range(near.count):
        if state.cells[near.reached[index]].hq:
            for hq in stack(state, near.reached[index]):
                if board.prints[hq].kind == Kind.HQ and _is_hq_supplied(board, state, scratch, hq):
                    return True
    return False
