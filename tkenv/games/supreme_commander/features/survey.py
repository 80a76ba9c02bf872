"""What a faction sees of the whole map. Each layer is kept for each game, under a hash of all that it depends on."""

from typing import Annotated

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import F32, I8, I16, I64, Record, array, record

from ..rules.board import Board, has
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
)
from ..rules.nations import is_armed, is_major, owner_of, side_of_faction, side_of_nation
from ..rules.numbering import (
    ATLANTIC,
    MAX_CITIES,
    NORTH_SEA,
    NOWHERE,
    NUM_FRONTS,
    NUM_PLACES,
    WESTERN_MED,
    turn,
)
from ..rules.pieces import steps_of, strength_of
from ..rules.review import is_key
from ..rules.state import Scratch, State
from ..rules.strength import add_defenders, can_attack, open_engagement, weigh_units
from ..rules.supply import FULL_RANGE, cuts_rail, is_source, is_valid_port
from ..rules.terms import AXIS, DEFENDER, INFANTRY, NUM_FACTIONS, NUM_REASONS, SOVIET, TANK, Reason, Status
from ..rules.waters import spread
from .floods import CLOSED, UNREACHED, Flood, add_source, open_flood, spread_costs, spread_steps
from .tables import MOST_MOVES, FeatureTables

FAR, OUT_OF_REACH, CUT_OFF, MAX_STACKS, MENACE = 24, UNREACHED // 2, FULL_RANGE + 2, 160, 6
_ODD = 0x2545F4914F6CDD1D
_EASTWARD = turn(22)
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
    keys: Annotated[list[int], array(I64, 5)]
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


ENEMIES, WARDS, REAR, GOALS, LINES = range(5)


@kernel
def mix(key: int, value: int) -> int:
    key = (key ^ value) * _ODD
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
def _add_stack(board: Board, tables: FeatureTables, state: State, scratch: Scratch, survey: Survey, hex_: int) -> None:
    spot, force, total = survey.spots[hex_], scratch.engagement.forces[DEFENDER], 0
    open_engagement(scratch.engagement, hex_, hex_)
    add_defenders(board, state, scratch.engagement, False)
    weigh_units(board, state, force, DEFENDER, hex_, True)
    for reason in range(NUM_REASONS):
        total += force.parts[reason]
    spot.defence, bonus, reach = min(total, 99), force.parts[_TECHNOLOGY], tables.reaches[hex_]
    for index in range(force.count):
        unit = force.units[index]
        spot.steps += steps_of(board, state, unit)
        strength, moves = strength_of(board, state, unit), board.prints[unit].moves[state.counters[unit].face]
        for each in range(reach.counts[min(moves, MOST_MOVES)] if can_attack(board, state, unit) else 0):
            near = survey.spots[reach.hexes[each]]
            near.second, near.first = max(near.second, min(near.first, strength)), max(near.first, strength)
            near.bonus = max(near.bonus, bonus)
    for to in tables.nodes[hex_].ways:
        survey.spots[to].contacts += to != NOWHERE


@large_kernel
def _survey_enemies(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, flood: Flood, survey: Survey
) -> None:
    survey.num_stacks = 0
    for spot in survey.spots:
        spot.first = spot.second = spot.bonus = spot.contacts = spot.defence = spot.steps = 0
    open_flood(tables, flood, survey.areas)
    for unit in members(state.troops):
        hex_ = int(state.counters[unit].place)
        fresh = flood.costs[hex_] != 0 and survey.num_stacks < MAX_STACKS
        if fresh and has(survey.opponents, state.counters[unit].nation) and board.hexes[hex_].area:
            survey.stacks[survey.num_stacks], survey.num_stacks = hex_, survey.num_stacks + 1
            add_source(flood, hex_, 0)
            _add_stack(board, tables, state, scratch, survey, hex_)
    spread_steps(tables, flood, FAR)
    for place in range(NUM_PLACES):
        survey.spots[place].enemy = FAR if flood.costs[place] == CLOSED else min(FAR, flood.costs[place])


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
            elif landings and each.victory and has(state.relations[UK].occupied, site.area):  # against partisans
                ward = max(ward, worth / 3)
            elif each.port and site.waters & _INVADABLE and landings:
                ward = max(ward, (0.5 + worth / 4) * (1.0 if state.nations[USA].status == Status.ACTIVE else 0.6))
            elif each.port and each.victory and ours.foes:
                ward = max(ward, 0.8)
            elif each.capital and is_major(state, holder) and ours.foes:
                ward = max(ward, 0.5)
        survey.worths[city], survey.wards[city] = worth, ward


@large_kernel
def _survey_goals(
    board: Board, tables: FeatureTables, state: State, flood: Flood, survey: Survey, surplus: int
) -> None:
    """`surplus` has four bits for each Air Zone: how little more is needed there."""
    foes = state.relations[survey.nation].foes
    open_flood(tables, flood, survey.areas)
    for city in range(board.num_cities):
        hex_ = board.cities[city].hex
        if has(survey.opponents, state.control[hex_]) and has(board.in_play, board.hexes[hex_].area):
            later = 30 * (foes != 0 and not has(foes, state.control[hex_])) + 5 * (
                surplus >> 4 * board.hexes[hex_].front & 15
            )
            add_source(flood, hex_, round(5 * max(0.0, 4 - survey.worths[city])) + later)
    spread_costs(tables, flood)
    for place in range(NUM_PLACES):
        survey.spots[place].goal = UNREACHED if flood.costs[place] == CLOSED else flood.costs[place]


@kernel
def _is_vital(board: Board, state: State, survey: Survey, faction: int, city: int) -> bool:
    return survey.worths[city] > 1.5 and state.nations[state.control[board.cities[city].hex]].faction == faction


@large_kernel
def _survey_rear(board: Board, tables: FeatureTables, state: State, flood: Flood, survey: Survey, faction: int) -> None:
    open_flood(tables, flood, survey.areas)
    for city in range(board.num_cities):
        if _is_vital(board, state, survey, faction, city):
            add_source(flood, board.cities[city].hex, round(3 * max(0.0, 5 - survey.worths[city])))
    spread_costs(tables, flood)
    for place in range(NUM_PLACES):
        survey.spots[place].rear = UNREACHED if flood.costs[place] == CLOSED else flood.costs[place]


@kernel
def _go_on(board: Board, state: State, flood: Flood, nation: int, hex_: int) -> None:
    if flood.costs[hex_] > 0 and not cuts_rail(board, state, nation, hex_):
        add_source(flood, hex_, 0)


@large_kernel
def _survey_lines(board: Board, tables: FeatureTables, state: State, flood: Flood, survey: Survey) -> None:
    """Outward from the home cities of its Major Powers. Every enemy Zone of Control is taken to cut a line."""
    nation, ours, sailed, head = survey.nation, state.relations[survey.nation], 0, 0
    open_flood(tables, flood, ours.passes)
    for index in range(survey.num_stacks):
        hex_ = survey.stacks[index]
        flood.costs[hex_] = CLOSED
        for edge in board.hexes[hex_].sides:
            flood.costs[edge.to] = CLOSED if edge.dry and state.cells[hex_].exerts & ours.foes else flood.costs[edge.to]
    for index in range(board.num_cities):
        hex_ = board.cities[index].hex
        owner = owner_of(board, state, hex_)
        own = is_major(state, owner) and state.nations[owner].faction == state.nations[nation].faction
        if own and is_source(board, state, owner, hex_):
            _go_on(board, state, flood, nation, hex_)
    while head < flood.count:
        here, head = flood.hexes[head], head + 1
        if board.hexes[here].waters & ~sailed and is_valid_port(board, state, nation, here):
            sailed |= spread(board, state, nation, board.hexes[here].waters)
            for index in range(board.num_ports):
                if board.hexes[board.ports[index]].waters & sailed and is_valid_port(
                    board, state, nation, board.ports[index]
                ):
                    _go_on(board, state, flood, nation, board.ports[index])
        for to in tables.nodes[here].rails:
            if to == NOWHERE:
                break
            _go_on(board, state, flood, nation, to)
    spread_steps(tables, flood, FULL_RANGE)
    for place in range(NUM_PLACES):
        survey.spots[place].rail = CUT_OFF if flood.costs[place] == CLOSED else min(CUT_OFF, flood.costs[place])
    for index in range(survey.num_stacks):  # a unit of ours negates the zone in its own hex
        for hex_ in tables.nodes[survey.stacks[index]].ways:
            spot = survey.spots[hex_]
            for to in tables.nodes[hex_].ways:
                spot.rail = min(spot.rail, flood.costs[to] + 1) if flood.costs[to] != CLOSED else spot.rail
            if is_source(board, state, nation, hex_) or (
                sailed & board.hexes[hex_].waters and has(ours.passes, board.hexes[hex_].area)
            ):
                spot.rail = 0


@kernel
def _surplus(board: Board, state: State, survey: Survey, faction: int) -> int:
    """Of our strength that is near the enemy, over the enemy's. Each sum has 16 bits for each Air Zone."""
    ours = theirs = found = 0
    for unit in members(state.troops):
        counter = state.counters[unit]
        strength = (
            strength_of(board, state, unit) * (board.hexes[counter.place].area != 0)
            << 16 * board.hexes[counter.place].front
        )
        ours += strength * (
            (state.nations[counter.nation].faction == faction) & (survey.spots[counter.place].enemy <= MENACE)
        )
        theirs += strength * has(survey.opponents, counter.nation)
    for front in range(NUM_FRONTS):
        ratio = 4 * (4 + (ours >> 16 * front & 0xFFFF)) // (4 + (theirs >> 16 * front & 0xFFFF))
        found |= max(0, min(12, ratio - 2)) // 2 * 2 << 4 * front
    return found


@kernel
def _take_sides(board: Board, state: State, survey: Survey, faction: int) -> int:
    """Returns a hash of the political map."""
    survey.nation, survey.opponents = leader_of(faction), opponents_of(state, faction)
    ours = state.relations[survey.nation]
    key, areas = mix(mix(mix(survey.opponents + 1, ours.foes), ours.friends), ours.passes), ours.enters
    for other in range(1, NUM_NATIONS):
        nation, lands = state.nations[other], state.relations[other].lands
        areas |= lands * (has(survey.opponents, nation.conqueror or other) or nation.faction == faction)
        key += (lands + (nation.status + 8 * nation.faction << 50)) * (2 * other + 1) * _ODD
    survey.areas = areas & board.in_play
    return mix(key, survey.areas)


@kernel
def update_survey(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, flood: Flood, survey: Survey, faction: int
) -> None:
    politics = _take_sides(board, state, survey, faction)
    ours, cities, garrisons = state.relations[survey.nation], politics, 0
    enemies = mix(politics, board.days[state.turn].weather + 4 * state.world.winter)
    for power in range(1, NUM_POWERS):
        enemies = mix(enemies, state.nations[power].techs[INFANTRY].level + 8 * state.nations[power].techs[TANK].level)
    for unit in members(state.troops):
        counter = state.counters[unit]
        if has(survey.opponents, counter.nation):
            enemies += mix(_ODD, unit + (counter.place << 10) + (counter.face << 24) + (counter.nation << 26))
    for city in range(board.num_cities):
        hex_ = board.cities[city].hex
        cities += (state.control[hex_] + 32 * state.towns[city].factory) * tables.salts[city]
        abroad = not has(ours.kindred, tables.areas[hex_])
        garrisons += (
            abroad
            * ((state.cells[hex_].units != 0) + (state.cells[hex_].units & ours.friends != 0))
            * tables.salts[city]
        )
    if is_stale(survey, ENEMIES, enemies):
        _survey_enemies(board, tables, state, scratch, flood, survey)
    if is_stale(survey, WARDS, mix(enemies, cities)):
        _survey_wards(board, state, survey, faction)
        vital = politics
        for city in range(board.num_cities):
            vital += (
                _is_vital(board, state, survey, faction, city) * round(12 * survey.worths[city]) * tables.salts[city]
            )
        if is_stale(survey, REAR, vital):
            _survey_rear(board, tables, state, flood, survey, faction)
    surplus = _surplus(board, state, survey, faction) if board.politics else 0
    if is_stale(survey, GOALS, mix(cities, surplus)):
        _survey_goals(board, tables, state, flood, survey, surplus)
    if is_stale(survey, LINES, mix(mix(garrisons, enemies), cities)):
        _survey_lines(board, tables, state, flood, survey)
