"""A campaign's fronts: how far each hex is from the enemy's cities in every theatre, and where troops are short.

The distances are kept until a city or port changes hands, or the political map changes.
"""

import math
from typing import Annotated

from tkenv.core.kernels import kernel
from tkenv.core.records import F32, I8, I16, I64, NONE, Record, array, record
from tkenv.core.search import begin, reach, take, was_reached
from tkenv.games.totaler_krieg.features.atlas import Atlas
from tkenv.games.totaler_krieg.features.theatres import NUM_THEATRES, Theatre
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import (
    controller,
    distance,
    is_expeditionary,
    is_pac_hex,
    is_under_policy,
)
from tkenv.games.totaler_krieg.rules.movement import POINT
from tkenv.games.totaler_krieg.rules.stacking import MAX_UNITS
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    CONVOYS,
    MAX_BOXES,
    MAX_COUNTERS,
    MAX_ZONES,
    NUM_HEXES,
    NUM_PLACES,
    ON_STATION,
    POOL,
    SOVIET,
    WESTERN,
    Hexside,
    Route,
    Status,
    War,
)

UNREACHED = 120
# Movement points that stand for a crossing to a friendly port, and to a hostile one; and that halve a front's call.
CROSSING, ASSAULT, HALVING = 4, 28, 16.0
POST = 10  # the head start of a place that the Axis has only to guard against a landing
EVERYWHERE = (1 << NUM_THEATRES) - 1
CLOSE = 6
NEARBY = 8  # hexes within which forces are compared


@record
class Ways(Record):
    """Movement points from a place to the nearest goal in each theatre."""

    overland: Annotated[list[int], array(I8, NUM_THEATRES)]
    any_way: Annotated[list[int], array(I8, NUM_THEATRES)]


@record
class Fronts(Record):
    """A Naval Zone has ways too: at its Convoys Box to a friendly port, and at its On Station Box to a hostile one."""

    overland_keys: Annotated[list[int], array(I64, NUM_THEATRES)]  # of what each theatre's ways were worked out from
    sea_keys: Annotated[list[int], array(I64, NUM_THEATRES)]
    fresh: Annotated[list[int], array(I64, NUM_THEATRES)]
    goals: Annotated[list[int], array(I8, NUM_THEATRES)]
    ways: Annotated[list[Ways], array(Ways, NUM_PLACES)]


@record
class Forces(Record):
    """The ground units of the side that decides and of its foes, worked out for each decision."""

    calls: Annotated[list[float], array(F32, NUM_THEATRES)]  # the logarithm of how short of troops a theatre is
    ours: Annotated[list[float], array(F32, NUM_THEATRES)]
    arrived: Annotated[list[float], array(F32, NUM_THEATRES)]  # our steps within CLOSE of a goal
    crowded: Annotated[list[float], array(F32, NUM_THEATRES)]  # our steps in hexes that are full
    theirs: Annotated[list[float], array(F32, NUM_THEATRES)]
    invaders: Annotated[list[int], array(I16, MAX_ZONES)]  # units waiting to land from each zone, or NONE if unknown
    open_: I16  # the theatres that the mover could go to, one bit each
    num_cut_off: I16  # or NONE if unknown
    cut_off: Annotated[list[int], array(I16, MAX_COUNTERS)]  # the faction's units that are out of supply
    count: I16
    places: Annotated[list[int], array(I16, MAX_COUNTERS)]
    strengths: Annotated[list[int], array(I16, MAX_COUNTERS)]  # negative for a foe


@kernel
def is_foe(owner: int, faction: int) -> bool:
    """The two Allied factions are enemies by the rules, but win together (0.3)."""
    return (owner != NONE) & ((owner == AXIS) != (faction == AXIS))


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
def _faces_east(board: Board, atlas: Atlas, state: State, hex_: int) -> bool:
    """Whether a hex borders on a neutral in the east, where the first war is likely to come."""
    for side in board.hexes[hex_].sides:
        area = board.hexes[side.to].area
        if (
            side.kind != Hexside.SEA
            and state.areas[area].status == Status.NEUTRAL
            and atlas.theatres[area] == Theatre.EAST
        ):
            return True
    return False


@kernel
def _head_start(board: Board, atlas: Atlas, state: State, faction: int, hex_: int) -> int:
    """How far a City counts as being from itself, the less the more it matters; NONE unless it is a goal."""
    land, cell = board.hexes[hex_], state.cells[hex_]
    area, theatre = state.areas[land.area], atlas.theatres[land.area]
    if faction == AXIS and state.displays.war == War.PRE_WAR:
        german = land.strategic != NONE and area.country == board.powers.germany
        return 0 if german and _faces_east(board, atlas, state, hex_) else NONE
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
def _is_harbour(board: Board, state: State, faction: int, hex_: int) -> bool:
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


@kernel
def _reach_coasts(board: Board, state: State, work: Work, faction: int, box: int, cost: int) -> None:
    zone = (box - ON_STATION) % MAX_ZONES
    for index in range(board.ports.count):
        port = board.ports.hexes[index]
        if board.hexes[port].port >> zone & 1 and _is_harbour(board, state, faction, port):
            reach(work.search, port, cost + 2, box)
    for index in range(MAX_BOXES if box >= CONVOYS else 0):  # an invasion is mounted from ports on the map
        if board.boxes[index].faction == faction and board.boxes[index].zones >> zone & 1:
            reach(work.search, NUM_HEXES + index, cost + 2, box)


@kernel
def _reach_zones(work: Work, zones: int, first_box: int, cost: int) -> None:
    for zone in range(MAX_ZONES):
        if zones >> zone & 1:
            reach(work.search, first_box + zone, cost, NONE)


@kernel
def _spread(board: Board, state: State, work: Work, faction: int, by_sea: bool) -> None:
    """Search outward from the places reached so far: the reverse of the way that a unit would take."""
    search, beachhead = work.search, beachhead_of(board, state, faction)
    here = take(search)
    while here != NONE:
        cost, land = search.nodes[here].cost, board.hexes[here]
        if cost >= UNREACHED - ASSAULT:
            pass
        elif here >= POOL:
            _reach_coasts(board, state, work, faction, here, cost)
        elif here >= NUM_HEXES:
            for index in range(MAX_BOXES):
                if board.boxes[here - NUM_HEXES].adjacent >> index & 1:
                    reach(search, NUM_HEXES + index, cost + CROSSING, here)
            _reach_zones(work, board.boxes[here - NUM_HEXES].zones * by_sea, CONVOYS, cost + CROSSING)
        else:
            for side in land.sides:
                step = 1 if side.route != Route.NONE else max(land.cost // POINT, 1)
                shorter = (search.nodes[side.to].search != search.number) | (search.nodes[side.to].cost > cost + step)
                open_ = state.areas[board.hexes[side.to].area].status != Status.NEUTRAL
                if shorter & open_ & ((side.kind != Hexside.SEA) | (here == beachhead)):
                    reach(search, side.to, cost + step, here)
            if land.box < POOL and board.boxes[land.box - NUM_HEXES].faction == faction:
                reach(search, land.box, cost + 1, here)
            if here == state.shores[faction].hex:
                reach(search, beachhead, cost + 1, here)
            if by_sea and (here == beachhead or (land.port != 0 and _is_harbour(board, state, faction, here))):
                _reach_zones(work, land.zones if here == beachhead else land.port, CONVOYS, cost + CROSSING)
            elif by_sea and land.port != 0 and is_foe(controller(board, state, here), faction):
                _reach_zones(work, land.port, ON_STATION, cost + ASSAULT)
        here = take(search)


@kernel
def _measure_overland(
    board: Board, atlas: Atlas, state: State, work: Work, fronts: Fronts, faction: int, theatre: int
) -> None:
    begin(work.search)
    fronts.goals[theatre] = 0
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        start = (
            _head_start(board, atlas, state, faction, city)
            if atlas.theatres[board.hexes[city].area] == theatre
            else NONE
        )
        if start != NONE:
            reach(work.search, city, start, NONE)
            fronts.goals[theatre] += start < POST and not is_pac_hex(board, state, city)
    _spread(board, state, work, faction, False)
    for place in range(NUM_PLACES):
        fronts.ways[place].overland[theatre] = (
            work.search.nodes[place].cost if was_reached(work.search, place) else UNREACHED
        )


@kernel
def _measure_by_sea(board: Board, state: State, work: Work, fronts: Fronts, faction: int, theatre: int) -> None:
    """Start again from the coasts, and follow only the ways that a crossing shortens."""
    search = work.search
    begin(search)
    for place in range(NUM_PLACES):
        node, cost = search.nodes[place], fronts.ways[place].overland[theatre]
        node.search, node.cost, node.waiting = search.number, cost + 1, False
        if cost < UNREACHED and (board.hexes[place].port != 0 or not board.hexes[place].land):
            reach(search, place, cost, NONE)
        node.cost = cost
    _spread(board, state, work, faction, True)
    for place in range(NUM_PLACES):
        fronts.ways[place].any_way[theatre] = search.nodes[place].cost


@kernel
def politics_key(board: Board, state: State) -> int:
    key = 0
    for index in range(board.num_areas):
        area = state.areas[index]
        key = (key * 1000003 + area.status + 4 * area.faction + 16 * area.posture + 256 * area.country) & (2**40 - 1)
    return key


@kernel
def update_fronts(
    board: Board, atlas: Atlas, state: State, work: Work, fronts: Fronts, faction: int, key: int, by_sea: bool
) -> None:
    """`key` is the `politics_key`. The ways by sea are brought up to date only if they are asked for."""
    key += 4099 * beachhead_of(board, state, faction) + state.shores[faction].hex + 1
    for theatre in range(NUM_THEATRES):
        fronts.fresh[theatre] = key
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        start = _head_start(board, atlas, state, faction, city)
        fronts.fresh[atlas.theatres[board.hexes[city].area]] += (start + 1) * atlas.salt[index]
    harbours = 0
    for index in range(board.ports.count * by_sea):
        port = board.ports.hexes[index]
        harbours += (
            _is_harbour(board, state, faction, port) + 2 * is_foe(controller(board, state, port), faction)
        ) * atlas.salt[NUM_HEXES - 1 - index]
    for theatre in range(NUM_THEATRES):
        if fronts.overland_keys[theatre] != fronts.fresh[theatre]:
            fronts.overland_keys[theatre] = fronts.fresh[theatre]
            _measure_overland(board, atlas, state, work, fronts, faction, theatre)
        if by_sea and fronts.sea_keys[theatre] != fronts.fresh[theatre] + harbours:
            fronts.sea_keys[theatre] = fronts.fresh[theatre] + harbours
            _measure_by_sea(board, state, work, fronts, faction, theatre)


@kernel
def theatres_open_to(board: Board, atlas: Atlas, state: State, unit: int) -> int:
    """One bit each. The units of an Axis minor cannot cross Germany (3.1.4), so they keep to their own part."""
    counter = state.counters[unit]
    if counter.faction != AXIS or board.countries[counter.nation].major or is_expeditionary(board, state, unit):
        return EVERYWHERE
    home = atlas.theatres[counter.nation]
    return 1 << home | (home == Theatre.ITALY) << Theatre.AFRICA.value


@kernel
def is_full(state: State, hex_: int) -> bool:
    units, unit = 0, state.cells[hex_].first
    while unit != NONE:
        units, unit = units + 1, state.counters[unit].next
    return units >= MAX_UNITS and hex_ < NUM_HEXES


@kernel
def _call(state: State, fronts: Fronts, forces: Forces, theatre: int) -> float:
    """A quiet theatre calls until troops are at its goals, and a front stops calling when it has no room for more."""
    ours, theirs = forces.ours[theatre], forces.theirs[theatre]
    quiet = theirs < 3
    shortage = (theirs + min(fronts.goals[theatre] * (3 if quiet else 1), 12) + 0.5) / (
        (forces.arrived[theatre] if quiet else ours) + 3
    )
    jammed = state.displays.war == War.TOTAL_WAR and ours >= 6 and forces.crowded[theatre] > 0.7 * ours
    return min(max(math.log2(shortage), -3.0), 1.0 if quiet else 1.5) - 2.5 * jammed


@kernel
def count_forces(board: Board, atlas: Atlas, state: State, fronts: Fronts, forces: Forces, faction: int) -> None:
    """A friendly unit counts for the front nearest to it, and a foe for the theatre in which it stands."""
    forces.count, forces.num_cut_off = 0, NONE
    for zone in range(MAX_ZONES):
        forces.invaders[zone] = NONE
    for theatre in range(NUM_THEATRES):
        forces.ours[theatre] = forces.arrived[theatre] = forces.crowded[theatre] = forces.theirs[theatre] = 0
    sleeper = 1.5 if state.displays.vichy or faction != AXIS else 0.05  # one enemy at a time, while France stands
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.place >= NUM_HEXES or counter.steps == 0:
            continue
        foe, dormant = is_foe(counter.faction, faction), is_under_policy(state, counter.nation)
        if foe:
            forces.theirs[atlas.theatres[board.hexes[counter.place].area]] += counter.steps * (
                sleeper if dormant else 1
            )
        else:
            ways, nearest, least = fronts.ways[counter.place].overland, 0, UNREACHED
            open_ = theatres_open_to(board, atlas, state, unit)
            for theatre in range(NUM_THEATRES):
                if ways[theatre] < least and open_ >> theatre & 1:
                    nearest, least = theatre, ways[theatre]
            steps = counter.steps * (least < UNREACHED and counter.movement > 0)
            forces.ours[nearest] += steps
            forces.arrived[nearest] += steps * (least <= CLOSE)
            forces.crowded[nearest] += steps * is_full(state, counter.place)
        forces.places[forces.count] = counter.place
        forces.strengths[forces.count] = (counter.attack + counter.defence) * (-1 if foe else 1)
        forces.count += not (foe and dormant)
    if faction == AXIS:  # the troops across the water could land
        invaders = forces.theirs[Theatre.BRITAIN.value] * min(state.displays.uscl + 0.5, 2.0) / 2
        forces.theirs[Theatre.WEST.value] += 0.8 * invaders
        forces.theirs[Theatre.ITALY.value] += 0.2 * invaders + 0.3 * forces.theirs[Theatre.AFRICA.value]
    forces.open_ = EVERYWHERE
    for theatre in range(NUM_THEATRES):
        forces.calls[theatre] = _call(state, fronts, forces, theatre)


@kernel
def appeal(fronts: Fronts, forces: Forces, faction: int, place: int, may_sail: bool) -> tuple[float, bool]:
    """The strongest call of any front at a place, in movement points, and whether its way leads over the sea."""
    ways, best, overseas = fronts.ways[place], -2.0 * UNREACHED, False
    for theatre in range(NUM_THEATRES):
        call = HALVING * forces.calls[theatre] - 2 * UNREACHED * (forces.open_ >> theatre & 1 == 0)
        by_land = call - ways.overland[theatre] - UNREACHED * (ways.overland[theatre] == UNREACHED)
        by_sea = call - ways.any_way[theatre] - (1 if faction == WESTERN else 1.5 * HALVING)
        if may_sail and ways.any_way[theatre] < UNREACHED and by_sea > max(best, by_land):
            best, overseas = by_sea, True
        elif by_land > best:
            best, overseas = by_land, False
    return best, overseas


@kernel
def is_recalled(fronts: Fronts, forces: Forces, place: int) -> bool:
    """Whether a front farther off overland needs the troops at a place much more than the nearest does."""
    ways, nearest, loudest = fronts.ways[place].overland, 0, -2.0 * UNREACHED
    for theatre in range(NUM_THEATRES):
        nearest = theatre if ways[theatre] < ways[nearest] else nearest
        if ways[theatre] < UNREACHED and forces.open_ >> theatre & 1:
            loudest = max(loudest, HALVING * forces.calls[theatre] - ways[theatre])
    return forces.calls[nearest] < -0.5 and loudest > HALVING * forces.calls[nearest] - ways[nearest] + 2


@kernel
def superiority(board: Board, forces: Forces, hex_: int) -> float:
    """The logarithm of our side's factors over the foe's, near a hex."""
    ours = theirs = 4
    for index in range(forces.count):
        strength = forces.strengths[index] * (distance(board, forces.places[index], hex_) <= NEARBY)
        ours += max(strength, 0)
        theirs += max(-strength, 0)
    return min(max(math.log2(ours / theirs), -2.0), 2.0)
