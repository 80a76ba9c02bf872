"""A scenario as a board and an opening position."""

from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, at
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.lands import (
    AREAS,
    COLONIES,
    CORRIDOR,
    FRANCE,
    GERMANY,
    ITALY,
    LANDS,
    NATIONS,
    NUM_POWERS,
    POLAND,
    UK,
    USA,
    USSR,
    VICHY,
    VICHY_AREAS,
)
from ..rules.numbering import FIRST_SEASON, NOWHERE, NUM_HEXES, SEASONS, TURN_NAMES, TURNS_A_YEAR
from ..rules.state import PENDING, SETTLED, Nation, State
from ..rules.terms import (
    ALLIES,
    AXIS,
    NUM_FACTIONS,
    SOVIET,
    TECH_NAMES,
    WEATHER_NAMES,
    WESTERN,
    Factory,
    Status,
    Step,
)
from .build_counters import build_counters
from .build_map import new_board
from .chart_spec import build_charts
from .names import Names
from .scenario_spec import LEANINGS, OPTIONS, MinorSpec, ScenarioSpec

FACTIONS = {GERMANY: AXIS, ITALY: AXIS, UK: WESTERN, FRANCE: WESTERN, USA: WESTERN, USSR: SOVIET}


def _lean(nation: Nation, leaning: str | None) -> None:
    nation.charted, nation.leaning = leaning is not None, LEANINGS.index(leaning or "N") - 3


def _powers(spec: ScenarioSpec, board: Board, state: State) -> None:
    for name, entry in spec.powers.items():
        power = state.nations[number := NATIONS.index(name)]
        with at("powers", name):
            if not entry.active and number in (GERMANY, UK, FRANCE):
                raise ScenarioError("Germany, the United Kingdom and France are always active (3.3.1)")
            if entry.leaning and (entry.active or number != ITALY):
                raise ScenarioError("only Italy has a leaning, while it is inactive")
            for tech, level in entry.technology.items():
                if level > len(spec.charts.technology[tech].costs):
                    raise ScenarioError(f"the charts have no level {level} of {tech} technology")
                power.techs[TECH_NAMES.index(tech)].level = level
        power.status, power.faction, power.patron = (
            Status.ACTIVE if entry.active else Status.INACTIVE,
            FACTIONS[number],
            number,
        )
        power.has_purse, power.income, power.treasury = True, entry.income, entry.treasury
        _lean(power, entry.leaning)
        board.unpaid |= entry.unpaid << number
        board.free_levels[number], moves = entry.free_levels, entry.strategic_moves
        rises = [0, *spec.charts.rises.get(name, ()), *[0] * len(TURN_NAMES)]
        for turn, (day, date) in enumerate(zip(board.days, TURN_NAMES, strict=True)):
            year, season = divmod(turn + FIRST_SEASON, TURNS_A_YEAR)
            day.strategic_moves[number] = moves = entry.later_strategic_moves.get(date, moves)
            day.rises[number] = rises[year] * (season == 0) + entry.income_changes.get(date, 0)
    if "Germany" not in spec.powers or not {"United Kingdom", "USSR"} & spec.powers.keys():
        raise ScenarioError("a scenario needs Germany, and the United Kingdom or the USSR")
    if not spec.eastern_front and not {"United Kingdom", "USSR"} <= spec.powers.keys():
        raise ScenarioError("unless it is on the `eastern_front`, a scenario needs the United Kingdom and the USSR")


def _minor(spec: ScenarioSpec, state: State, number: int, entry: MinorSpec) -> None:
    nation = state.nations[number]
    if NATIONS[number] in spec.powers or number in (GERMANY, UK, USA, USSR, COLONIES):
        raise ScenarioError(f"{NATIONS[number]} cannot be listed as a minor")
    for name in (name for name in (entry.patron, entry.conqueror) if name and name not in spec.powers):
        raise ScenarioError(f"{name} is not one of the scenario's powers")
    if number < NUM_POWERS and not (entry.conqueror if number == FRANCE else entry.patron):
        raise ScenarioError("France as a minor is conquered, and Italy has a patron")
    nation.status, nation.patron = Status.NEUTRAL, GERMANY * (number == VICHY)
    _lean(nation, entry.leaning)
    if entry.patron:
        nation.status, nation.patron = Status.CONQUERED if entry.conqueror else Status.ALLY, NATIONS.index(entry.patron)
        nation.faction, nation.conqueror = FACTIONS[nation.patron], NATIONS.index(entry.conqueror or "none")
    if number == FRANCE:
        nation.patron, nation.has_purse, nation.collapsed = FRANCE, True, 1
        state.world.paris = state.world.italy_stirred = SETTLED


def _nations(spec: ScenarioSpec, board: Board, state: State) -> None:
    for number, nation in enumerate(state.nations):
        nation.faction, nation.status = (
            NONE,
            Status.NEUTRAL if NUM_POWERS <= number not in (VICHY, COLONIES) else Status.ABSENT,
        )
    for day in board.days:
        day.strategic_moves[FRANCE] = 1  # once it is liberated, unless it is one of the powers (19.1)
    _powers(spec, board, state)
    with Problems() as problems:
        for name, entry in spec.minors.items():
            with problems.at("minors", name):
                _minor(spec, state, NATIONS.index(name), entry)
        if "Vichy" in spec.minors and "France" not in spec.minors:
            problems.add(Problem(("minors", "Vichy"), "Vichy exists only once France is conquered"))
        if spec.outbreak and (state.nations[POLAND].status != Status.NEUTRAL or "United Kingdom" not in spec.powers):
            problems.add(Problem(("outbreak",), "it needs a neutral Poland and the United Kingdom"))
    if spec.outbreak:  # until Germany has chosen (17.11)
        poland = state.nations[POLAND]
        poland.status, poland.patron, poland.faction = Status.CONTROLLED, UK, WESTERN


def _lands(spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
    for number, (area, land) in enumerate(zip(state.areas, LANDS.values(), strict=True)):
        area.owner, area.home = (VICHY, True) if state.world.vichy and VICHY_AREAS >> number & 1 else land
        if AREAS[number] in spec.annexed:
            area.owner, area.annexed = GERMANY if number == CORRIDOR else USSR, True
    holders = [state.nations[area.owner].conqueror or area.owner for area in state.areas]
    for entry in spec.control:
        for name in entry.areas:
            holders[AREAS.index(name)] = NATIONS.index(entry.nation)
    state.control[:NUM_HEXES] = [holders[site.area] for site in board.hexes[:NUM_HEXES]]
    for index, entry in enumerate(spec.control):
        with at("control", index):
            if state.nations[nation := NATIONS.index(entry.nation)].status not in (Status.ACTIVE, Status.ALLY):
                raise ScenarioError(f"{entry.nation} is not at war")
            for name in entry.hexes:
                if not board.hexes[hex_ := names.hex(name)].area:
                    raise ScenarioError(f"{name} is not on land")
                state.control[hex_] = nation
    listed = sum({1 << AREAS.index(name) for name in spec.in_play}) or (1 << len(AREAS)) - 2
    board.traceable = sum({1 << AREAS.index(name) for name in spec.supply_only})
    board.in_play = listed & ~sum({1 << AREAS.index(name) for name in spec.out_of_play}) & ~board.traceable


def _towns(spec: ScenarioSpec, board: Board, state: State) -> None:
    """The scenario's incomes already include these cities."""
    for city, town in zip(board.cities[: board.num_cities], state.towns, strict=False):
        owner, holder = (
            state.nations[state.areas[board.hexes[city.hex].area].owner],
            state.nations[state.control[city.hex]],
        )
        if city.factory and spec.factories_moved:
            town.factory = Factory.IN_SIBERIA
        elif city.msp and holder.status in (Status.ACTIVE, Status.INACTIVE, Status.ALLY):
            town.earner, side = holder.patron, min(holder.faction, 1)
            town.plundered = (side != min(owner.faction, 1)) << side


def _terms(spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
    board.first_turn, board.last_turn = TURN_NAMES.index(spec.first_turn), TURN_NAMES.index(spec.last_turn)
    with at("last_turn"):
        if board.last_turn < board.first_turn:
            raise ScenarioError("the last turn comes before the first")
    for turn, day in enumerate(board.days):
        day.weather = WEATHER_NAMES.index(spec.charts.weather[SEASONS[(turn + FIRST_SEASON) % TURNS_A_YEAR]])
    board.first_side, board.opening_war = ALLIES if spec.first_side == "allies" else AXIS, spec.outbreak
    if spec.outbreak and board.first_side == ALLIES:
        raise ScenarioError("the Axis moves first at the `outbreak` of the war")
    board.options = sum({1 << OPTIONS.index(name) for name in spec.options})
    board.politics, board.guests, board.convoy_by_die = not spec.eastern_front, spec.eastern_front, spec.eastern_front
    board.set_up_order[: len(spec.set_up_order)] = [NATIONS.index(name) for name in spec.set_up_order]
    aim, world, state.turn = board.aim, state.world, board.first_turn
    aim.allied_most, aim.axis_least, aim.num_goals = (
        spec.victory.allied_most,
        spec.victory.axis_least,
        len(spec.victory.goals),
    )
    with at("victory", "goals"):
        aim.goals[: aim.num_goals] = [names.hex(name) for name in spec.victory.goals]
    world.western_war, world.vichy, world.winters = not spec.outbreak, "Vichy" in spec.minors, 2 * spec.winter_over
    world.pact, world.mobilization = (
        SETTLED * ("Eastern Poland" in spec.annexed),
        {"due": PENDING, "done": SETTLED}.get(spec.mobilization, 0),
    )


def playing(spec: ScenarioSpec) -> list[int]:
    return sorted({FACTIONS[NATIONS.index(name)] for name in spec.powers})


def build(spec: ScenarioSpec, names: Names, hexmap: HexMap) -> tuple[Board, State]:
    """The position still lacks its derived fields, so that no kernel runs until a game is played."""
    board, state, factions = new_board(spec, names, hexmap), State(), playing(spec)
    build_charts(spec.charts, board.charts)
    _terms(spec, names, board, state)
    _nations(spec, board, state)
    board.seats[:] = [factions.index(faction) if faction in factions else NONE for faction in range(NUM_FACTIONS)]
    board.first_ally = factions[1]
    for name in (name for name in spec.set_up_order if state.nations[NATIONS.index(name)].faction == NONE):
        raise ScenarioError(f"{name} cannot set up, since no player commands it")
    _lands(spec, names, board, state)
    _towns(spec, board, state)
    build_counters(spec, names, board, state)
    state.mission.unit = NONE
    state.mission.origin = state.mission.goal = state.mission.offshore = NOWHERE
    state.agenda.depth = 2
    for frame, step in zip(state.agenda.frames, (Step.CLOSE_PHASE, Step.BEGIN), strict=False):
        frame.step, frame.unit, frame.place = step, NONE, NOWHERE
    return board, state
