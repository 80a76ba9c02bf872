"""A scenario as a board and an opening position."""

from collections.abc import Mapping
from typing import Any

from tkenv.engine.words import word
from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, at
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.lands import (
    ALSACE,
    AREAS,
    BALTIC_STATES,
    CORRIDOR,
    COUNTRIES,
    EASTERN_USSR,
    FRANCE,
    GERMANY,
    LANDS,
    SOVIET_CLAIMS,
    USA,
    USSR,
    VICHY_AREAS,
    VICHY_LANDS,
)
from ..rules.numbering import NOWHERE, TURN_NAMES
from ..rules.state import PERFORMED, State
from ..rules.terms import (
    APPEASEMENT_WILL,
    AXIS,
    FACTION_NAMES,
    PACT_WILL,
    WEATHER_NAMES,
    WESTERN,
    Chit,
    Occasion,
    Status,
    Step,
    Timer,
)
from .build_counters import build_counters
from .build_map import build_map, city_at
from .chart_spec import build_charts
from .names import Names
from .scenario_spec import ScenarioSpec

_CLAIMANTS = dict.fromkeys(SOVIET_CLAIMS.values(), USSR) | dict.fromkeys((ALSACE, CORRIDOR), GERMANY)


def _countries(spec: ScenarioSpec, board: Board, state: State) -> None:
    for nation, country in enumerate(state.countries):
        country.faction = country.conqueror = country.leaning = board.nations[nation].budget = NONE
        exists = nation not in (0, USA) and (spec.vichy or nation not in VICHY_LANDS)
        country.status = Status.NEUTRAL if exists else Status.ABSENT
    for name, entry in spec.forces.countries.items():
        record = board.nations[COUNTRIES.index(name)]
        record.will, record.multiplier, record.budget = entry.will, entry.multiplier, spec.production.get(name, NONE)
        record.on_land, record.aloft = entry.ground_modifier, entry.air_modifier
        record.modern = any(unit.type in ("tank", "fighter", "bomber") for unit in entry.units)
    joined = [(key, name, key) for key in FACTION_NAMES for name in getattr(spec, key)]
    joined += [("conquered", name, faction) for name, faction in spec.conquered.items()]
    with Problems() as problems:
        for key, name, faction in joined:
            country = state.countries[nation := COUNTRIES.index(name)]
            if country.faction != NONE or (nation in VICHY_LANDS and not spec.vichy):
                fault = "is listed twice" if country.faction != NONE else "exists only with vichy = true"
                problems.add(Problem((key,), f"{name} {fault}"))
            country.faction = FACTION_NAMES.index(faction)
            if key == "conquered":
                country.status, country.conqueror = Status.CONQUERED, WESTERN if country.faction == AXIS else AXIS
            else:
                shaken = {USSR: APPEASEMENT_WILL * state.world.appeasement, FRANCE: PACT_WILL * state.world.pact}
                usual = max(1, board.nations[nation].will - shaken.get(nation, 0))
                country.status, country.will = Status.ACTIVE, spec.will.get(name, usual)
    for name in {*spec.strict_neutrality, *spec.leanings}:
        country = state.countries[COUNTRIES.index(name)]
        if country.status != Status.NEUTRAL or (name in spec.leanings and name in spec.strict_neutrality):
            raise ScenarioError(
                f"{name} can have a leaning or Strict Neutrality only while it is neutral, and not both"
            )
        country.strict = name in spec.strict_neutrality
        country.leaning = FACTION_NAMES.index(spec.leanings[name]) if name in spec.leanings else NONE
    for name, box in spec.factories_lost.items():
        state.countries[COUNTRIES.index(name)].lost = box


def _areas(spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
    for area, land in zip(state.areas, LANDS.values(), strict=True):
        area.country, area.overseas = COUNTRIES.index(land.country), land.overseas
    for number, (nation, overseas) in VICHY_AREAS.items() if spec.vichy else ():
        state.areas[number].country, state.areas[number].overseas = nation, overseas
    for index, name in enumerate(spec.ceded):
        with at("ceded", index):
            if (number := AREAS.index(name)) not in _CLAIMANTS:
                raise ScenarioError(f"{name} is not a Disputed Area (17.0)")
        if state.areas[number].country in BALTIC_STATES:
            if state.countries[state.areas[number].country].status != Status.NEUTRAL:
                raise ScenarioError(f"{name} has been ceded whole, so it can belong to no faction")
            state.countries[state.areas[number].country].status = Status.ABSENT
        state.areas[number].country, state.areas[number].ceded = _CLAIMANTS[number], True
    for site, city in zip(board.sites[: board.num_cities], state.cities, strict=False):
        owner = state.countries[state.areas[board.hexes[site.hex].area].country]
        city.control = owner.conqueror if owner.status == Status.CONQUERED else owner.faction
    for name, faction in spec.control.items():
        with at("control", name):
            city = state.cities[board.hexes[city_at(names, name)].city]
            if city.control == NONE:
                raise ScenarioError(f"{name} is in a neutral country")
            city.control = FACTION_NAMES.index(faction)


def _calendar(spec: ScenarioSpec, board: Board, state: State) -> None:
    board.first_turn, board.last_turn = TURN_NAMES.index(spec.first_turn), TURN_NAMES.index(spec.last_turn)
    with at("last_turn"):
        if board.last_turn < board.first_turn:
            raise ScenarioError("the last turn comes before the first")
    state.turn, board.fixed_weather, world = board.first_turn, bool(spec.weather), state.world
    world.appeasement, world.pact = "appeasement" in spec.policies, "nazi-soviet pact" in spec.policies
    for climate, weather in spec.weather.items():
        setattr(world, climate, WEATHER_NAMES.index(weather))
    state.occasions[:] = [PERFORMED * (word(each) in spec.occurred) for each in Occasion]
    cup: Mapping[Any, int] = spec.cup
    levels: Mapping[Any, int] = spec.extra_factories
    dates: Mapping[Any, str] = spec.timers
    state.cup.counts[: len(Chit)] = [cup.get(word(chit), 0) for chit in Chit]
    for timer, track in zip(Timer, state.tracks, strict=True):
        track.level = levels.get(word(timer), 0)
        with at("timers", word(timer)):
            track.due = TURN_NAMES.index(dates[word(timer)]) if word(timer) in dates else 0
            if word(timer) in dates and track.due <= board.first_turn:
                raise ScenarioError("a marker on the Turn Track comes after the first turn")


def _aim(spec: ScenarioSpec, names: Names, board: Board) -> None:
    victory, aim = spec.victory, board.aim
    aim.sign, aim.conquer = (
        1 if victory.side == "axis" else -1,
        sum({1 << COUNTRIES.index(each) for each in victory.conquer}),
    )
    aim.earliest = TURN_NAMES.index(victory.not_before or spec.first_turn)
    for name, will in victory.will_below.items():
        aim.shaken, aim.will = COUNTRIES.index(name), will
    for key in ("take", "keep"):
        with at("victory", key):
            hexes = [city_at(names, name) for name in getattr(victory, key)]
            getattr(aim, key)[:] = hexes + [NOWHERE] * (len(aim.take) - len(hexes))
    aim.clear = sum({1 << AREAS.index(name) for name in victory.clear}) | ("USSR" in victory.clear) << EASTERN_USSR
    aim.cities = NONE if victory.most_axis_cities is None else victory.most_axis_cities
    aim.armies = NONE if victory.most_german_armies is None else victory.most_german_armies


def playing(spec: ScenarioSpec) -> list[int]:
    found = [faction for faction, name in enumerate(FACTION_NAMES) if getattr(spec, name)]
    if len(found) < (3 if spec.politics else 2):
        raise ScenarioError("a scenario needs a Western or a Soviet country, and with politics it needs both")
    if "usa entry" in spec.timers and not spec.western:
        raise ScenarioError("the USA can enter only a scenario that has a Western country")
    return found


def build(spec: ScenarioSpec, names: Names, hexmap: HexMap) -> tuple[Board, State]:
    """The position still lacks its derived fields, so that no kernel runs until a game is played."""
    board, state, factions = Board(), State(), playing(spec)
    board.seats[:] = [factions.index(faction) if faction in factions else NONE for faction in range(len(FACTION_NAMES))]
    board.politics = spec.politics
    board.home_defense, board.cooperation_limits = (
        "home defense" in spec.policies,
        "cooperation limits" in spec.policies,
    )
    build_charts(spec.charts, board.charts)
    build_map(spec, names, hexmap, board)
    _calendar(spec, board, state)
    _countries(spec, board, state)
    _areas(spec, names, board, state)
    _aim(spec, names, board)
    build_counters(spec, names, board, state)
    mission, frame = state.mission, state.agenda.frames[0]
    state.activation.unit = mission.ship = mission.escort = mission.cover = mission.passenger = mission.raider = NONE
    mission.hex = mission.goal = NOWHERE
    for battle in state.battles:
        battle.hex = NOWHERE
        for force in battle.forces:
            force.faction = force.unit = force.second = force.third = force.air = NONE
    state.agenda.depth, frame.step, frame.unit, frame.place = 1, Step.OPEN_PHASE, NONE, NOWHERE
    return board, state
