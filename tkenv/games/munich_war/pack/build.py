"""A scenario as a board and an opening position."""

from collections import defaultdict

from tkenv.engine.words import word
from tkenv.errors import Problem
from tkenv.files import Problems, at
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE

from ..fast.build_sets import build_sets
from ..rules.board import Board
from ..rules.combat import RESULTS
from ..rules.numbering import AVAILABLE, MAX_COLUMNS, NUM_HEXES, REINFORCEMENTS
from ..rules.opening import keep_apart, open_game, set_out
from ..rules.stacking import stack_fault
from ..rules.state import State
from ..rules.terms import ALPINE, FACTION_NAMES, FOOT, MECHANIZED, Dogfight, Kind, Result, Status, Terror, Zone
from .build_map import build_map, sea_bits
from .chart_spec import ChartsSpec
from .names import Names
from .scenario_spec import ScenarioSpec

_KINDS = {word(kind).replace("anti ", "anti-"): kind for kind in Kind}
_MECHANIZED = ("armor", "mechanized", "armored cavalry", "motorized anti-aircraft")


def _charts(charts: ChartsSpec, board: Board) -> None:
    board.num_columns, board.columns[: len(charts.columns)] = len(charts.columns), charts.columns
    board.city_shift, board.river_shift = charts.city_shift, charts.river.shift
    for rows, target, start, results in (
        (charts.assault, board.results, 0, Result),
        (charts.mobile, board.results, 6 * MAX_COLUMNS, Result),
        (charts.interception, board.dogfights, 0, Dogfight),
        (charts.terror, board.bombings, 0, Terror),
    ):
        for die, row in enumerate(rows):
            for column, cell in enumerate(row.upper().split()):
                target[start + 6 * column + die] = results[cell]
    for result, effects in RESULTS.items():
        each = board.outcomes[result]
        each.attacker_loss, each.defender_loss, each.attacker_retreat, each.defender_retreat, each.advance = effects[:5]


def _countries(spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
    board.num_countries = len(names.countries)
    state.countries[0].status, state.countries[0].side, board.lands[0].joins = Status.BELLIGERENT, NONE, NONE
    belligerents = {name: side for side, each in enumerate((spec.axis, spec.allied)) for name in each}
    later = dict.fromkeys(spec.intervention.axis, 0) | dict.fromkeys(spec.intervention.allied, 1)
    sides = belligerents | later
    for nation, (name, entry) in enumerate(spec.forces.countries.items(), 1):
        land, country, owner = board.lands[nation], state.countries[nation], entry.part_of or name
        land.rail, land.surrender, land.off_map_points = entry.rail, entry.surrender, entry.off_map_points
        land.mobilizes, land.edge_entry, land.minor = entry.mobilizes, entry.edge_entry, entry.kept_by is not None
        land.first_counter = board.lands[nation - 1].end_counter
        land.end_counter = land.first_counter + names.nations.count(name)
        land.seas, land.bombards = sea_bits(entry.seas), sea_bits(entry.bombards)
        with at("forces", "countries", name):
            land.invades = sum({1 << names.country(victim) for victim in entry.invades})
            land.joins, land.part_of = later.get(name, NONE), names.country(owner)
        country.status = Status.BELLIGERENT if owner in belligerents else Status.NEUTRAL
        country.side = sides.get(owner, NONE if entry.kept_by is None else FACTION_NAMES.index(entry.kept_by))
    for name in ("Germany", "Soviet Union") if spec.options.polish_politics else ():
        if name in sides and sides[name] == sides.get("Poland"):
            keep_apart(board, names.country("Poland"), names.country(name))


def _print(names: Names, board: Board, unit: int) -> None:
    model, entry = board.prints[unit], names.models[unit]
    for face, values in zip(model.faces, (entry.values, entry.back or entry.values), strict=True):
        face.attack, face.defence, face.movement = entry.factors(values)
    model.steps, model.nation = 1 + (entry.back is not None), names.country(names.nations[unit])
    model.kind = _KINDS.get(entry.type, Kind.MOBILE)
    model.gait = MECHANIZED if entry.type in _MECHANIZED else ALPINE if entry.type == "alpine" else FOOT
    model.army, model.pursuit, model.marines = entry.size == "army", "+" in entry.values, entry.type == "marines"
    model.flak = entry.type == "fortification" or entry.type.endswith("anti-aircraft")
    big = model.gait == MECHANIZED and entry.size in ("army", "corps")
    model.points = 2 if model.kind in (Kind.AIRSTRIKE, Kind.AIRLIFT) else int(big)
    model.reinforcement = not (entry.at or entry.available)
    model.zone = {None: Zone.HOME, "city": Zone.CITY, "fixed": Zone.FIXED}.get(entry.zone, Zone.BORDER)
    model.border = names.country(entry.zone or "") if model.zone == Zone.BORDER else NONE
    number = entry.names.index(names.counters[unit])
    model.start = names.hex(entry.at.split()[number]) if entry.at else AVAILABLE if entry.available else REINFORCEMENTS


def _counters(spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
    board.num_counters, armor = len(names.counters), spec.options.additional_armor
    stacks: dict[int, list[int]] = defaultdict(list)
    with Problems() as problems:
        for unit, key in enumerate(names.origins):
            with problems.at(*key):
                _print(names, board, unit)
    valued = [unit for unit in range(board.num_counters) if board.prints[unit].points]
    board.num_valued, board.valued[: len(valued)] = len(valued), valued
    for unit, (name, entry) in enumerate(zip(names.counters, names.models, strict=True)):
        option, counter = spec.forces.countries[names.nations[unit]].armor_option, state.counters[unit]
        reduced = entry.reduced and not (armor and name in option.full_strength)
        set_out(board, state, unit, armor or not entry.optional, armor and name in option.eliminated, reduced)
        if counter.place < NUM_HEXES:
            stacks[counter.place].append(unit)
    with Problems() as problems:
        for hex_, units in stacks.items():
            if fault := stack_fault(board, state, hex_, units):
                listed = ", ".join(names.counters[unit] for unit in units[:8])
                text = f"{names.describe(names.places[hex_])} {fault}; move {'one of ' * (len(units) > 1)}{listed}"
                problems.add(Problem(names.origins[units[-1]], text))
    open_game(board, state, stacks.values())


def build(spec: ScenarioSpec, names: Names, hexmap: HexMap) -> tuple[Board, State]:
    """The position still lacks its derived fields, so that no kernel runs until a game is played."""
    board, state, options = Board(), State(), spec.options
    board.turns = spec.turns
    board.options.ask_deployment = options.deployment == "ask"
    board.options.free_deployment = options.deployment == "free"
    for name in ("surprise_attack", "naval_evacuation", "naval_moves", "soviet_preparedness"):
        setattr(board.options, name, getattr(options, name))
    for name in ("germany", "finland", "britain", "france", "italy", "romania"):
        setattr(board, name, names.countries.find(name.title()))
    board.russia = names.countries.find("Soviet Union")
    board.copenhagen, board.mannerheim = names.pickable.find("Copenhagen"), names.pickable.find("Mannerheim Line")
    _charts(spec.charts, board)
    _countries(spec, names, board, state)
    build_map(spec, names, hexmap, board)
    build_sets(board)
    _counters(spec, names, board, state)
    return board, state
