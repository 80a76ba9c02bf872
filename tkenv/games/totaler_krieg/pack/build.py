"""Turns a pack into the static record and the opening position."""

from tkenv.engine.agenda import push
from tkenv.errors import ScenarioError
from tkenv.files import at
from tkenv.jit.records import NONE

from ..rules.areas import cede, refresh_areas
from ..rules.board import Board
from ..rules.numbering import MAX_GRANTS, NOWHERE
from ..rules.state import State
from ..rules.terms import AXIS, DESERT, FACTION_NAMES, NORTH, MarkerKind, Mode, Segment, Status, Step, Weather
from ..rules.victory import place_vp_marker
from .build_campaign import write_displays
from .build_map import write_charts, write_map, write_way_home
from .build_units import write_units
from .files import Pack
from .names import Names
from .scenario_spec import ScenarioSpec, ScheduleSpec


def build(pack: Pack, names: Names) -> tuple[Board, State]:
    board, state = Board(), State()
    with at("charts", "combat", "columns"):
        write_charts(board, pack.charts)
    write_map(board, pack, names)
    _write_politics(board, state, pack, names)
    _write_turns(board, pack, names)
    _write_schedule(board, state, pack.scenario, names)
    _write_victory(board, state, pack.scenario, names)
    _write_start(board, state, pack.scenario, names)
    with at("campaign"):
        write_displays(board, state, pack.scenario.campaign, names)
    refresh_areas(board, state)
    write_units(board, state, names)
    if board.political:
        place_vp_marker(board, state)
    cities = board.cities.hexes[: board.cities.count]
    for nation in {printed.nation for printed in board.prints[: board.num_counters]}:
        homes = [
            city
            for city in cities
            if (area := state.areas[board.hexes[city].area]).country == nation and not area.dependent
        ]
        write_way_home(board, nation, homes)
    return board, state


def _write_politics(board: Board, state: State, pack: Pack, names: Names) -> None:
    scenario = pack.scenario
    for area in state.areas:
        area.country = area.faction = area.fell = NONE
    for name, spec in pack.map.areas.items():
        area, chain = state.areas[names.area(name)], [name]
        with at("map", "areas", name, "of"):
            while spec.kind in ("dependent", "region"):
                if spec.of is None or spec.of in chain:
                    raise ScenarioError(f"{chain[-1]} must be `of` a country, or of an area that is")
                board.countries[names.area(chain[-1])].part_of = names.area(spec.of)
                area.dependent |= spec.kind == "dependent"
                chain.append(spec.of)
                spec = pack.map.areas[spec.of]
        area.country = NONE if spec.kind == "unplayable" else names.area(chain[-1])

    for key, status in (("countries", Status.ACTIVE), ("conquered", Status.CONQUERED)):
        for name, faction in getattr(scenario, key).items():
            with at(key, name):
                area = state.areas[names.area(name)]
                if area.status != Status.NEUTRAL:
                    raise ScenarioError(f"{name} is both active and conquered")
            if area.country != names.area(name):
                cede(board, state, names.area(name), names.area(name), False)
            area.faction, area.status = FACTION_NAMES.index(faction), status
    for key, dependent in (("ceded", False), ("dependents", True)):
        for name, owner in getattr(scenario, key).items():
            with at(key, name):
                cede(board, state, names.area(name), names.area(owner), dependent)
            state.areas[names.area(name)].ceded = name != owner
    for key in ("countries", "ceded", "dependents"):
        for name, value in getattr(scenario, key).items():
            owner = name if key == "countries" else value
            with at(key, name):
                if state.areas[names.area(owner)].country != names.area(owner):
                    raise ScenarioError(f"{owner} is used as a country, but is part of another")
    for name, owner in scenario.ceded_on_conquest.items():
        with at("ceded_on_conquest", name):
            if names.area(owner) != board.powers.germany:
                raise ScenarioError(f"{name} cannot be ceded on conquest to {owner}, only to Germany (16.1.1)")
            state.areas[names.area(name)].claims |= 1 << AXIS
    refresh_areas(board, state)

    playing = [faction for faction, name in enumerate(FACTION_NAMES) if name in scenario.countries.values()]
    with at("countries"):
        if AXIS not in playing or len(playing) < 2:
            raise ScenarioError("`countries` needs an Axis country and an Allied one")
    for seat, index in enumerate(playing):
        board.plays[index], board.seats[index] = True, seat
    for faction, zones in scenario.convoys.items():
        with at("convoys", faction):
            board.convoys[FACTION_NAMES.index(faction)] = names.zone_bits(zones)
    for faction, modifier in scenario.delay_drm.items():
        board.delay_drm[FACTION_NAMES.index(faction)] = modifier


def _write_turns(board: Board, pack: Pack, names: Names) -> None:
    scenario = pack.scenario
    with at("first_turn"):
        board.first_turn = names.turn(scenario.first_turn)
    with at("last_turn"):
        board.last_turn = names.turn(scenario.last_turn or scenario.first_turn)
        if board.last_turn < board.first_turn:
            raise ScenarioError(f"the last turn, {scenario.last_turn}, comes before the first")
    if isinstance(scenario.weather, dict):
        with at("weather"):
            stated = {_turn_in_play(board, names, turn): weather for turn, weather in scenario.weather.items()}
    else:
        stated = dict.fromkeys(range(len(board.turns)), scenario.weather) if scenario.weather else {}
    for index, turn in enumerate(board.turns):
        spec = pack.charts.turns[index % len(pack.charts.turns)]
        turn.seasonal = spec.seasonal
        turn.weather[NORTH] = Weather[stated.get(index, spec.north).upper()]
        turn.weather[DESERT] = Weather[stated.get(index, spec.desert).upper()]


def _turn_in_play(board: Board, names: Names, name: str | None) -> int:
    turn = board.last_turn if name is None else names.turn(name)
    if not board.first_turn <= turn <= board.last_turn:
        raise ScenarioError(f"{name} is not a turn of this scenario")
    return turn


def _faction_in_play(board: Board, name: str) -> int:
    if not board.plays[FACTION_NAMES.index(name)]:
        raise ScenarioError(f"the {name} faction has no active country")
    return FACTION_NAMES.index(name)


def _write_grants(board: Board, state: State, entry: ScheduleSpec, turn: int, names: Names) -> None:
    for conditional, grants in enumerate((entry.replacements, entry.conditional_replacements)):
        for country, steps in grants.items():
            if state.areas[names.area(country)].faction != FACTION_NAMES.index(entry.faction):
                raise ScenarioError(f"the schedule gives {entry.faction} replacements to {country}, not one of its own")
            if board.num_grants == MAX_GRANTS:
                raise ScenarioError(f"the schedule has more than {MAX_GRANTS} grants of replacements")
            grant = board.grants[board.num_grants]
            grant.turn, grant.nation, grant.conditional = turn, names.area(country), bool(conditional)
            grant.infantry, grant.armor, grant.colonial = steps.infantry, steps.armor, steps.colonial
            board.num_grants += 1


def _write_schedule(board: Board, state: State, scenario: ScenarioSpec, names: Names) -> None:
    entries: dict[tuple[int, int], int] = {}
    for index, entry in enumerate(scenario.schedule):
        with at("schedule", index):
            faction = _faction_in_play(board, entry.faction)
            turns = [_turn_in_play(board, names, name) for name in entry.turns]
            if (entry.replacements or entry.minor_replacements) and not any(
                board.turns[turn].seasonal for turn in turns
            ):
                raise ScenarioError(f"none of {entry.turns} is a Seasonal Turn (1.3); use conditional_replacements")
            for turn in turns:
                entries[turn, faction] = entries.get((turn, faction), 0) + 1
                orders = board.turns[turn].orders[faction]
                orders.blitz += entry.blitz
                if orders.blitz > 4 or entries[turn, faction] > 6:
                    raise ScenarioError(f"in {names.turns[turn]}, {entry.faction} has over 4 Blitzes or 6 entries")
                orders.minor_steps += entry.minor_replacements
                orders.case_yellow |= entry.case_yellow
                if entry.failure:
                    orders.failure = MarkerKind[f"{entry.failure.upper()}_FAILURE"]
                _write_grants(board, state, entry, turn, names)


def _write_victory(board: Board, state: State, scenario: ScenarioSpec, names: Names) -> None:
    def conquerable(name: str) -> int:
        country = names.area(name)
        if scenario.countries.get(name, "axis") == "axis" or board.countries[country].major:
            raise ScenarioError(f"{name} cannot be conquered: it is not an active Allied Minor Country (16.1.1)")
        return country

    victory = scenario.victory
    with at("victory", "track"):
        if victory.track and (not scenario.campaign or victory.objectives or victory.conquests):
            raise ScenarioError("victory on the VP `track` needs a `campaign`, and takes no objectives or conquests")
    board.par, board.uses_vp_track = victory.par, victory.track
    board.num_objectives, board.num_conquests = len(victory.objectives), len(victory.conquests)
    with at("victory", "ends_with_conquest_of"):
        board.final_conquest = conquerable(victory.ends_with_conquest_of) if victory.ends_with_conquest_of else NONE
    for index, (goal, objective) in enumerate(zip(board.objectives, victory.objectives, strict=False)):
        with at("victory", "objectives", index):
            goal.target, goal.points = names.hex(objective.hex), objective.points
            goal.turn = _turn_in_play(board, names, objective.turn)
    for index, (goal, conquest) in enumerate(zip(board.conquests, victory.conquests, strict=False)):
        with at("victory", "conquests", index):
            goal.target, goal.points = conquerable(conquest.country), conquest.points
            goal.turn = _turn_in_play(board, names, conquest.by)


def _write_start(board: Board, state: State, scenario: ScenarioSpec, names: Names) -> None:
    state.turn = board.first_turn
    with at("start", "faction"):
        state.phasing = _faction_in_play(board, scenario.start.faction or "axis")
    state.segment = Segment[scenario.start.segment.upper().replace(" ", "_")]
    state.battle.target = state.battle.defenders_at = NOWHERE
    state.num_markers = len(scenario.markers)
    for index, (marker, spec) in enumerate(zip(state.markers, scenario.markers, strict=False)):
        marker.kind = MarkerKind[spec.kind.upper().replace(" ", "_")]
        with at("markers", index):
            marker.faction, marker.hex = _faction_in_play(board, spec.faction), names.hex(spec.at)
    push(state.agenda, Step.OPEN_SEGMENT, state.phasing, NONE, NOWHERE, 0, Mode.USUAL)
