"""Writes a scenario's counters into the records, and checks the set-up."""

from tkenv.core.records import NONE
from tkenv.errors import ScenarioError
from tkenv.games.totaler_krieg.pack.counter_spec import CounterSpec, FaceSpec
from tkenv.games.totaler_krieg.pack.names import Names
from tkenv.games.totaler_krieg.pack.scenario_spec import UnitSpec
from tkenv.games.totaler_krieg.rules.board import Board, Face, Print
from tkenv.games.totaler_krieg.rules.geography import is_neutral
from tkenv.games.totaler_krieg.rules.pieces import rebuild_index
from tkenv.games.totaler_krieg.rules.stacking import is_overstacked
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import ASIDE, DELAY_BOX, NOWHERE, NUM_HEXES, POOL, Kind, Status

_KINDS = {
    **dict.fromkeys(("infantry", "garrison", "mountain", "ski", "cavalry", "airborne", "marine"), Kind.INFANTRY),
    **dict.fromkeys(("armor", "mechanized", "cav-mech", "helicopter"), Kind.ARMOR),
    **dict.fromkeys(("fortress", "port-a-fort"), Kind.FORTRESS),
    "hq": Kind.HQ,
    "detachment": Kind.DETACHMENT,
    "logistics": Kind.LOGISTICS,
    "air": Kind.AIR,
}
_WAITING = {"pool": POOL, "delay": DELAY_BOX, "aside": ASIDE}


def write_units(board: Board, state: State, names: Names) -> None:
    board.num_counters = len(names.units)
    latest: dict[str, int] = {}
    for index, (unit, model) in enumerate(zip(names.units, names.models, strict=True)):
        printed = board.prints[index]
        printed.twin = latest.get(unit.counter, NONE)
        printed.model = index if printed.twin == NONE else board.prints[printed.twin].model
        latest[unit.counter] = index
        try:
            _write_print(printed, model, names)
            _set_up(board, state, index, unit, model, names)
        except ScenarioError as problem:
            raise ScenarioError(f"{names.counters[index]}: {problem}") from None
        if Kind.HQ in (face.kind for face in printed.faces):
            board.hqs[board.num_hqs] = index
            board.num_hqs += 1
    _check_stacks(board, state, names)


def _write_face(face: Face, spec: FaceSpec) -> None:
    face.kind = _KINDS[spec.symbol]
    if spec.values:
        face.attack, face.defence, face.movement = map(int, spec.values.split("-"))
        face.steps = spec.steps


def _write_print(printed: Print, model: CounterSpec, names: Names) -> None:
    front, site = model.faces[0], model.site
    for face, spec in zip(printed.faces, model.faces, strict=False):
        _write_face(face, spec)
    printed.parts[:] = [_KINDS[part] for part in [*model.parts, "infantry", "infantry", "infantry"][:3]]
    printed.nation = names.area(model.nation)
    printed.price = 2 if front.symbol in ("airborne", "marine") else 1  # 1.3.3.2
    printed.stripe, printed.elite, printed.colonial = model.stripe, model.elite, model.colonial
    printed.expeditionary, printed.ss, printed.vichy = model.expeditionary and front.steps == 1, model.ss, model.vichy
    printed.garrison = front.symbol != "fortress" and front.values is not None and printed.faces[0].movement == 0
    printed.one_per_turn = site.one_per_turn
    # A scenario's own map may lack the places that a shipped counter names; those never match.
    sites = [names.place(number) if number in names.hexes else NOWHERE for number in site.hexes]
    borders = [names.area(country) if country in names.areas else 0 for country in site.bordering]
    printed.num_sites, printed.num_bordering = len(sites), len(borders)
    printed.sites[: len(sites)], printed.bordering[: len(borders)] = sites, borders
    printed.enters_boxes = sum(1 << index for index, box in enumerate(names.boxes) if box in model.enters)
    printed.enters_country = next((names.area(place) for place in model.enters if place in names.areas), NONE)
    printed.exile_of = names.area(model.exile_of) if model.exile_of in names.areas else NONE


def _set_up(board: Board, state: State, index: int, unit: UnitSpec, model: CounterSpec, names: Names) -> None:
    printed, counter = board.prints[index], state.counters[index]
    counter.place = _WAITING.get(unit.at) or names.place(unit.at)
    printed.arrives_turn, printed.arrives_at = NONE, counter.place
    if unit.arrives:
        if counter.place not in (POOL, DELAY_BOX):
            raise ScenarioError('a reinforcement arrives at "pool" or "delay" (1.1.2.2)')
        printed.arrives_turn, counter.place = names.turn(unit.arrives), ASIDE
    if counter.place != ASIDE and state.areas[printed.nation].status != Status.ACTIVE:
        raise ScenarioError(f"{model.nation} is not among the active `countries`")

    steps = [face.steps for face in model.faces]
    if unit.steps is not None and unit.steps not in steps:
        raise ScenarioError(f"a {unit.counter} has no face of {unit.steps} steps")
    if unit.flipped and steps != [1, 1]:
        raise ScenarioError(f"a {unit.counter} has no detachment or port-a-fort face")
    if counter.place >= POOL:
        return
    counter.face = 1 if unit.flipped else steps.index(unit.steps or steps[0])
    face = printed.faces[counter.face]
    if counter.place >= NUM_HEXES:
        if board.boxes[counter.place - NUM_HEXES].faction != state.areas[printed.nation].faction or not face.steps:
            raise ScenarioError(f"it cannot be in the {unit.at} box")
    elif is_neutral(board, state, counter.place):
        raise ScenarioError(f"{unit.at} is in a neutral country (13.4)")
    elif not board.hexes[counter.place].land and face.kind != Kind.AIR:
        raise ScenarioError(f"{unit.at} is at sea")


def _check_stacks(board: Board, state: State, names: Names) -> None:
    holders: dict[int, int] = {}
    singles: set[tuple[int, bool]] = set()
    for printed, counter in zip(board.prints[: board.num_counters], state.counters, strict=False):
        if counter.place >= NUM_HEXES:
            continue
        face, faction = printed.faces[counter.face], state.areas[printed.nation].faction
        air, where = face.kind == Kind.AIR, names.describe_place(counter.place)
        if not air and holders.setdefault(counter.place, faction) != faction:
            raise ScenarioError(f"{where} holds counters of two factions")
        if face.steps == 0:
            if (counter.place, air) in singles:
                raise ScenarioError(f"{where} holds two {'air units' if air else 'markers'}")
            singles.add((counter.place, air))
    rebuild_index(board, state)
    for place in holders:
        if is_overstacked(board, state, place, NONE):
            raise ScenarioError(f"{names.describe_place(place)} is overstacked (9)")
