"""What a faction sees of the whole map. Each layer is kept for each game, under a hash of all that it depends on."""

from typing import Annotated

from tkenv.hexmap.search import Search, begin, reach, take, was_reached
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import F32, I8, I16, I64, NONE, Record, array, record

from ..rules.board import IMPASSABLE, Board, has, is_land
from ..rules.control import msp_of
from ..rules.lands import (
    BELGIUM,
    FRANCE,
    GERMANY,
    LUXEMBOURG,
    NETHERLANDS,
    NUM_NATIONS,
    NUM_POWERS,
    POLAND,
    UK,
    USA,
    USSR,
    nations,
)
from ..rules.nations import is_armed, is_major, owner_of, side_of_faction, side_of_nation
from ..rules.numbering import (
    ATLANTIC,
    MAX_CITIES,
    NORTH_SEA,
    NUM_FRONTS,
    NUM_PLACES,
    WESTERN_MED,
    turn,
)
from ..rules.pieces import steps_of, strength_of
from ..rules.review import is_key
from ..rules.state import Scratch, State
from ..rules.strength import add_defenders, open_engagement, weigh_units
from ..rules.supply import FULL_RANGE, follow_net, is_open, is_source
from ..rules.terms import AXIS, DEFENDER, NUM_FACTIONS, NUM_REASONS, SOVIET, Kind, Reason, Status

FAR, OUT_OF_REACH, MAX_STACKS, MENACE = 40, 240, 160, 6
_LOW_COUNTRIES, _EASTWARD = nations(BELGIUM, LUXEMBOURG, NETHERLANDS), turn(22)
_INVADABLE, _TECHNOLOGY = 1 << NORTH_SEA | 1 << ATLANTIC | 1 << WESTERN_MED, Reason.TECHNOLOGY.value


@record
class Spot(Record):
    goal: I16  # in half movement points
    rear: I16
    enemy: I8  # hexes
    rail: I8  # hexes to a line of supply
    first: I8  # the two strongest enemy units that could attack it
    second: I8
    bonus: I8  # and the best technology among them
    contacts: I8  # enemy hexes beside it
    defence: I8  # of an enemy stack, were it in supply
    steps: I8


@record
class Survey(Record):
    keys: Annotated[list[int], array(I64, 4)]
    nation: I64  # that stands for the faction
    opponents: I64  # the nations that it fights, or is likely to
    areas: I64  # that it could enter, if it fought them
    num_stacks: I64
    stacks: Annotated[list[int], array(I16, MAX_STACKS)]  # the opponents' hexes
    theirs: Annotated[list[int], array(I16, NUM_FRONTS)]  # their strength in each Air Zone, near our land
    worths: Annotated[list[float], array(F32, MAX_CITIES)]
    wards: Annotated[list[float], array(F32, MAX_CITIES)]  # the worth of a garrison in a city of ours
    spots: Annotated[list[Spot], array(Spot, NUM_PLACES)]


@record
class Surveys(Record):
    of: Annotated[list[Survey], array(Survey, NUM_FACTIONS)]


ENEMIES, WARDS, GOALS, LINES = range(4)


@kernel
def mix(key: int, value: int) -> int:
    key = (key ^ value) * 0x2545F4914F6CDD1D
    return key ^ key >> 29


@kernel
def is_stale(survey: Survey, layer: int, key: int) -> bool:
    stale, survey.keys[layer] = survey.keys[layer] != key, key
    return stale


@kernel
def leader_of(faction: int) -> int:
    return GERMANY if faction == AXIS else USSR if faction == SOVIET else UK


@kernel
def opponents_of(state: State, faction: int) -> int:
    """The Axis expects to fight the Low Countries after Poland, and the USSR after France."""
    found = 0
    for nation in range(1, NUM_NATIONS):
        found |= (is_armed(state, nation) and side_of_nation(state, nation) == 1 - side_of_faction(faction)) << nation
    if faction == AXIS and is_major(state, FRANCE) and not has(state.relations[GERMANY].foes, POLAND):
        for nation in (BELGIUM, LUXEMBOURG, NETHERLANDS):
            found |= (state.nations[nation].status == Status.NEUTRAL) << nation
    if (
        faction == AXIS
        and state.nations[USSR].status == Status.INACTIVE
        and is_major(state, FRANCE)
        and state.turn < _EASTWARD
    ):
        found &= ~(1 << USSR)
    return found


@kernel
def worth_of(board: Board, state: State, city: int) -> float:
    each, worth = board.cities[city], 0.4 + msp_of(board, state, board.cities[city].hex) / 12
    owner = owner_of(board, state, each.hex)
    for index in range(board.aim.num_goals):
        worth += 1.5 * (board.aim.goals[index] == each.hex)
    worth += each.victory * (0.8 if board.aim.num_goals else 1.8) + 1.2 * (each.capital and is_major(state, owner))
    minor = state.nations[owner].status == Status.ALLY or state.nations[owner].status == Status.CONTROLLED
    return worth + 0.8 * (minor and is_key(board, state, city))


@kernel
def _spread_threat(board: Board, state: State, survey: Survey, search: Search, unit: int, bonus: int) -> None:
    """Over open ground, to the hexes that it could attack after a move."""
    strength, most = strength_of(board, state, unit), min(board.prints[unit].moves[state.counters[unit].face], 4) + 1
    begin(search)
    reach(search, state.counters[unit].place, 0)
    here = take(search)
    while here != NONE:
        spot, gone = survey.spots[here], search.nodes[here].cost
        spot.second, spot.first = max(spot.second, min(spot.first, strength)), max(spot.first, strength)
        spot.bonus = max(spot.bonus, bonus)
        for edge in board.hexes[here].sides:
            if gone < most and is_land(edge) and not was_reached(search, edge.to):
                reach(search, edge.to, min(most, gone + edge.costs[0]))
        here = take(search)


@large_kernel
def _survey_enemies(board: Board, state: State, scratch: Scratch, survey: Survey) -> None:
    search, force, survey.num_stacks = scratch.search, scratch.engagement.forces[DEFENDER], 0
    for spot in survey.spots:
        spot.enemy, spot.first, spot.second, spot.bonus, spot.contacts, spot.defence, spot.steps = FAR, 0, 0, 0, 0, 0, 0
    for unit in members(state.troops):
        hex_ = int(state.counters[unit].place)
        spot = survey.spots[hex_]
        if (
            has(survey.opponents, state.counters[unit].nation)
            and board.hexes[hex_].area
            and spot.enemy
            and survey.num_stacks < MAX_STACKS
        ):
            spot.enemy, survey.stacks[survey.num_stacks], total = 0, hex_, 0
            survey.num_stacks += 1
            open_engagement(scratch.engagement, hex_, hex_)
            add_defenders(board, state, scratch.engagement, False)
            weigh_units(board, state, force, DEFENDER, hex_, True)
            for reason in range(NUM_REASONS):
                total += force.parts[reason]
            for index in range(force.count):
                other = force.units[index]
                spot.steps += steps_of(board, state, other)
                if board.prints[other].kind != Kind.FORT and board.prints[other].kind != Kind.PARTISAN:
                    _spread_threat(board, state, survey, search, other, force.parts[_TECHNOLOGY])
            spot.defence = min(total, 99)
            for edge in board.hexes[hex_].sides:
                survey.spots[edge.to].contacts += is_land(edge)
    begin(search)
    for index in range(survey.num_stacks):
        reach(search, survey.stacks[index], 0)
    here = take(search)
    while here != NONE:
        survey.spots[here].enemy = min(FAR, search.nodes[here].cost)
        for edge in board.hexes[here].sides:
            if is_land(edge) and not was_reached(search, edge.to) and has(survey.areas, board.hexes[edge.to].area):
                reach(search, edge.to, search.nodes[here].cost + 1)
        here = take(search)


@kernel
def _survey_wards(board: Board, state: State, survey: Survey, faction: int) -> None:
    """In an active enemy's land a garrison keeps the railway open, and keeps new corps out (3.3, 7.2)."""
    ours = state.relations[survey.nation]
    landings = faction == AXIS and has(ours.foes, UK) and not is_major(state, FRANCE)
    for city in range(board.num_cities):
        each, site = board.cities[city], board.hexes[board.cities[city].hex]
        worth, ward = worth_of(board, state, city), 0.0
        holder = state.control[each.hex]
        if side_of_nation(state, holder) == side_of_faction(faction) and has(board.in_play, site.area):
            ward = worth * max(0.0, min(1.0, (MENACE + each.capital - survey.spots[each.hex].enemy) / 4))
            if has(ours.hostile, site.area):
                ward = max(ward, 1.5 + worth / 2)
            elif each.port and site.waters & _INVADABLE and landings:
                ward = max(ward, (0.5 + worth / 4) * (1.0 if state.nations[USA].status == Status.ACTIVE else 0.6))
            elif each.port and each.victory and ours.foes:
                ward = max(ward, 0.8)
            elif each.capital and is_major(state, holder) and ours.foes:
                ward = max(ward, 0.5)
        survey.worths[city], survey.wards[city] = worth, ward


@kernel
def _flood(board: Board, survey: Survey, search: Search) -> None:
    """Cheapest ways, in half movement points, with a liking for railways."""
    here = take(search)
    while here != NONE:
        spent = search.nodes[here].cost
        for edge in board.hexes[here].sides:
            cost = spent + 2 * edge.costs[0] + 1 - edge.rail
            if (
                cost < 2 * IMPASSABLE + spent
                and has(survey.areas, board.hexes[edge.to].area)
                and cost < 2 * OUT_OF_REACH
                and (not was_reached(search, edge.to) or cost < search.nodes[edge.to].cost)
            ):
                reach(search, edge.to, cost)
        here = take(search)


@large_kernel
def _survey_goals(board: Board, state: State, search: Search, survey: Survey, faction: int, surplus: int) -> None:
    """`surplus` has four bits for each Air Zone: how little more is needed there."""
    foes = state.relations[survey.nation].foes
    for rear in range(2):
        begin(search)
        for city in range(board.num_cities):
            hex_, worth = board.cities[city].hex, worth_of(board, state, city)
            holder, site = state.control[hex_], board.hexes[hex_]
            if rear and worth > 1.5 and state.nations[holder].faction == faction:
                reach(search, hex_, round(3 * max(0.0, 5 - worth)))
            elif not rear and has(survey.opponents, holder) and has(board.in_play, site.area):
                later = 30 * (foes != 0 and not has(foes, holder)) + 5 * (surplus >> 4 * site.front & 15)
                reach(search, hex_, round(5 * max(0.0, 4 - worth)) + later)
        _flood(board, survey, search)
        for hex_ in range(NUM_PLACES):
            cost = search.nodes[hex_].cost if was_reached(search, hex_) else 2 * OUT_OF_REACH
            if rear:
                survey.spots[hex_].rear = cost
            else:
                survey.spots[hex_].goal = cost


@large_kernel
def _survey_lines(board: Board, state: State, scratch: Scratch, survey: Survey) -> None:
    """Outward from the sources of its side's Major Powers, which is how a line is traced, but backwards."""
    net, near, nation = scratch.net, scratch.overland, survey.nation
    begin(net)
    for index in range(board.num_cities):
        hex_ = board.cities[index].hex
        owner = owner_of(board, state, hex_)
        if (
            owner < NUM_POWERS
            and state.nations[owner].faction == state.nations[nation].faction
            and is_major(state, owner)
            and is_source(board, state, owner, hex_)
            and is_open(board, state, owner, hex_)
        ):
            reach(net, hex_, 0)
    for index in range(board.num_exits if nation == USSR else 0):
        reach(net, board.exits[index], 0)
    follow_net(board, state, net, nation, 0)
    begin(near)
    for index in range(net.count):
        reach(near, net.reached[index], 0)
    for spot in survey.spots:
        spot.rail = FULL_RANGE + 2
    here = take(near)
    while here != NONE:
        gone = near.nodes[here].cost
        survey.spots[here].rail = gone
        if gone <= FULL_RANGE and (gone == 0 or is_open(board, state, nation, here)):
            for edge in board.hexes[here].sides:
                if is_land(edge) and not was_reached(near, edge.to):
                    reach(near, edge.to, gone + 1)
        here = take(near)


@kernel
def _surplus(board: Board, state: State, survey: Survey, faction: int) -> int:
    """Of our strength that is near the enemy, over the enemy's that is near our hexes."""
    found = 0
    for front in range(NUM_FRONTS):
        ours, theirs = 4, 4
        for unit in members(state.troops):
            counter = state.counters[unit]
            if board.hexes[counter.place].front == front and board.hexes[counter.place].area:
                if state.nations[counter.nation].faction == faction:
                    ours += strength_of(board, state, unit) * (survey.spots[counter.place].enemy <= MENACE)
                elif has(survey.opponents, counter.nation):
                    theirs += strength_of(board, state, unit)
        found |= max(0, min(12, 4 * ours // theirs - 2)) // 2 * 2 << 4 * front
    return found


@kernel
def update_survey(board: Board, state: State, scratch: Scratch, survey: Survey, faction: int) -> None:
    nation, opponents = leader_of(faction), opponents_of(state, faction)
    ours = state.relations[nation]
    survey.nation, survey.opponents, survey.areas = nation, opponents, ours.enters
    politics = mix(mix(mix(opponents + 1, ours.foes), ours.friends), 2 * state.turn + state.world.winter)
    for other in range(1, NUM_NATIONS):
        record = state.nations[other]
        survey.areas |= state.relations[other].lands * (
            has(opponents, other)
            or (record.status == Status.CONQUERED and has(opponents, record.conqueror))
            or record.faction == faction
        )
        politics = mix(
            politics,
            record.status
            + 8 * record.faction
            + 64 * record.techs[0].level
            + 512 * record.techs[1].level
            + (state.relations[other].lands << 12),
        )
    survey.areas &= board.in_play
    enemies = cities = lines = politics = mix(politics, survey.areas)
    for unit in members(state.troops):
        counter = state.counters[unit]
        cell = state.cells[counter.place]
        if not has(ours.friends, counter.nation) and state.nations[counter.nation].faction != faction:
            enemies = mix(enemies, unit + (counter.place << 10) + (counter.face << 24) + (counter.nation << 26))
        elif cell.zones & ours.foes or board.hexes[counter.place].city != NONE or not has(ours.friends, counter.nation):
            lines = mix(lines, counter.place)
    for city in range(board.num_cities):
        cities = mix(cities, state.control[board.cities[city].hex] + 32 * state.towns[city].factory)
    if is_stale(survey, ENEMIES, enemies):
        _survey_enemies(board, state, scratch, survey)
    if is_stale(survey, WARDS, mix(enemies, cities)):
        _survey_wards(board, state, survey, faction)
    surplus = _surplus(board, state, survey, faction) if board.politics else 0
    if is_stale(survey, GOALS, mix(cities, surplus)):
        _survey_goals(board, state, scratch.search, survey, faction, surplus)
    if is_stale(survey, LINES, mix(mix(lines, enemies), cities)):
        _survey_lines(board, state, scratch, survey)
