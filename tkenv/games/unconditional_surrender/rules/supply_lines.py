"""Tracing supply lines (7.3, 7.4). `open_net` comes first, and again after anything on the map has changed."""

from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board, has
from .lands import GERMANY, UK, USA, USSR
from .numbering import AMERICA, CENTRAL_RUSSIA, INDIAN_OCEAN, NOWHERE, NUM_HEXES
from .pieces import has_enemy, may_act
from .state import Net, Reach, Scratch, State
from .terms import CONVOY, FULL, GROUND, LOW, UNSUPPLIED, WARSHIP, Status
from .territory import foes_of
from .waters import chart_seas, connected, haven, is_friendly_port, num_havens

DEPOT_LIMIT = 2  # units (7.3)


@kernel
def open_net(net: Net) -> None:
    net.nation = net.faction = NONE


@kernel
def trace_for(state: State, net: Net, nation: int) -> None:
    """Countries that may cross the same areas share what has been found."""
    country = state.countries[nation]
    if net.faction != country.faction or net.crosses != country.crosses:
        net.faction, net.crosses, net.stamp, net.count = country.faction, country.crosses, net.stamp + 1, 0
    if net.nation != nation:
        net.nation, net.routed, net.tested, net.sailing = nation, False, 0, 0


@kernel
def is_clear(board: Board, state: State, net: Net, hex_: int) -> bool:
    """Whether a line may include the hex (7.4.1)."""
    cell = state.cells[hex_]
    if not has(net.crosses, board.hexes[hex_].area) or has_enemy(state, net.faction, hex_):
        return False
    return cell.zones & foes_of(net.faction) == 0 or (cell.works | cell.army) != 0


@kernel
def _gather(board: Board, state: State, net: Net, hex_: int, into: Reach) -> None:
    """Add what is in one hex."""
    site, convoy = board.hexes[hex_], state.cells[hex_].units[CONVOY]
    if site.city != NONE:
        area = state.areas[site.area]
        if not area.overseas and state.countries[area.country].faction == net.faction:
            into.homes |= 1 << area.country | (area.country == UK) << USA
        if board.sites[site.city].depot != NONE:
            into.depots |= 1 << board.sites[site.city].depot
    into.homes |= site.east_edge << USSR
    if convoy != NONE and may_act(board, state, convoy):
        into.convoys |= 1 << board.prints[convoy].ship


@kernel
def part_of(board: Board, state: State, net: Net, start: int) -> int:
    """The number in `net.reaches` of a clear hex, together with all that Transport Lines join it to."""
    if net.stamps[start] != net.stamp:
        part, waiting = int(net.count), 1
        net.count, net.waiting[0], net.stamps[start], net.parts[start] = part + 1, start, net.stamp, part
        wipe(net.reaches[part])
        while waiting:
            waiting -= 1
            here = net.waiting[waiting]
            _gather(board, state, net, here, net.reaches[part])
            for edge in board.hexes[here].sides:
                if edge.rail and net.stamps[edge.to] != net.stamp and is_clear(board, state, net, edge.to):
                    net.stamps[edge.to], net.parts[edge.to], net.waiting[waiting] = net.stamp, part, edge.to
                    waiting += 1
    return net.parts[start]


@kernel
def _join(board: Board, state: State, net: Net, hex_: int) -> bool:
    """Add what a hex leads to. Returns whether an Unlimited Supply Source has been found."""
    if board.hexes[hex_].rail:
        part = net.reaches[part_of(board, state, net, hex_)]
        net.found.homes |= part.homes
        net.found.depots |= part.depots
        net.found.convoys |= part.convoys
    else:
        _gather(board, state, net, hex_, net.found)
    return has(net.found.homes, net.nation)


@kernel
def trace_overland(board: Board, state: State, net: Net, origin: int, manned: bool) -> bool:
    """Whether a hex has a land line to an Unlimited Supply Source (7.4.2). If not, `net.found` has all that it reaches.

    A hex that is `manned` has, or would have, a friendly ground unit.
    """
    wipe(net.found)
    if not (manned or is_clear(board, state, net, origin)):
        return False
    _gather(board, state, net, origin, net.found)
    if has(net.found.homes, net.nation) or (is_clear(board, state, net, origin) and _join(board, state, net, origin)):
        return True
    for first in board.hexes[origin].sides:
        if first.open and is_clear(board, state, net, first.to):
            if _join(board, state, net, first.to):
                return True
            for second in board.hexes[first.to].sides:
                if second.open and is_clear(board, state, net, second.to) and _join(board, state, net, second.to):
                    return True
    return False


@kernel
def is_depot_for(board: Board, state: State, nation: int, hex_: int) -> bool:
    """Whether a friendly city is a Limited Supply Source for the country's units, and can supply one more (7.3.1)."""
    area, city = state.areas[board.hexes[hex_].area], board.hexes[hex_].city
    owner = state.countries[area.country]
    if state.cities[city].drawn >= DEPOT_LIMIT:
        return False
    if area.overseas:
        return area.country == nation and board.sites[city].factory
    leads = (nation == GERMANY or nation == UK or nation == USA or nation == USSR) and area.country != nation
    serves = owner.status == Status.CONQUERED or (leads and owner.faction == state.countries[nation].faction)
    return serves and board.nations[area.country].capital == hex_


@kernel
def first_depot(board: Board, state: State, nation: int, depots: int) -> int:
    """The hex of the first of these that would serve, or NOWHERE."""
    while depots:
        hex_, depots = board.depots[lowest_bit(depots)], depots & depots - 1
        if is_depot_for(board, state, nation, hex_):
            return hex_
    return NOWHERE


@kernel
def supply_behind(board: Board, state: State, net: Net, place: int) -> int:
    """The Supply State that a line gets which comes by sea to this port or Map Box (7.3.2, 7.4.3)."""
    nation = net.nation
    if place >= NUM_HEXES:
        ours = (nation == UK or nation == USA) if place == AMERICA else nation == UK and place == INDIAN_OCEAN
        return FULL if ours or (nation == USSR and place == CENTRAL_RUSSIA) else UNSUPPLIED
    if not (is_friendly_port(state, net.faction, place) and is_clear(board, state, net, place)):
        return UNSUPPLIED
    part = net.reaches[part_of(board, state, net, place)]
    if has(part.homes, nation):
        return FULL
    return UNSUPPLIED if first_depot(board, state, nation, part.depots) == NOWHERE else LOW


@kernel
def find_sources(board: Board, state: State, net: Net, but: int) -> None:
    """Fill in `net.full` and `net.limited`, leaving out one port."""
    net.full = net.limited = 0
    for number in range(num_havens(board)):
        place = haven(board, state, number)
        supply = UNSUPPLIED if place == but else supply_behind(board, state, net, place)
        net.full |= board.hexes[place].waters * (supply == FULL)
        net.limited |= board.hexes[place].waters * (supply == LOW)


@kernel
def supply_by_sea(board: Board, state: State, scratch: Scratch, ship: int, port: int, shunned: int) -> int:
    """The best Supply State that a ship could fetch from a port, keeping out of some waters."""
    net, seas = scratch.net, scratch.seas
    leads_somewhere = supply_behind(board, state, net, port) != UNSUPPLIED  # and so must not count itself
    if leads_somewhere or not net.routed:
        find_sources(board, state, net, port if leads_somewhere else NOWHERE)
        net.routed = not leads_somewhere
    chart_seas(board, state, seas, board.prints[ship].nation, False)
    seas.open &= ~shunned
    reached = connected(seas, board.hexes[port].waters)
    return FULL if reached & net.full else LOW if reached & net.limited else UNSUPPLIED


@kernel
def can_trace(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    """Whether the unit could trace some line from a hex, if nobody intercepted it (4.1.2, 4.2.2, 13.1.2)."""
    net, model = scratch.net, board.prints[unit]
    trace_for(state, net, model.nation)
    if model.slot == CONVOY or trace_overland(board, state, net, hex_, model.slot == GROUND):
        return True
    if first_depot(board, state, model.nation, net.found.depots) != NOWHERE:
        return True
    untested = net.found.convoys & ~net.tested
    while untested:
        number, untested = lowest_bit(untested), untested & untested - 1
        convoy = board.ships[number]
        net.tested |= 1 << number
        if supply_by_sea(board, state, scratch, convoy, state.counters[convoy].place, 0) != UNSUPPLIED:
            net.sailing |= 1 << number
    if net.found.convoys & net.sailing:
        return True
    return model.slot == WARSHIP and supply_by_sea(board, state, scratch, unit, hex_, 0) != UNSUPPLIED
