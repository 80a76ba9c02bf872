"""Writes a scenario's counters into the records, and checks the set-up."""

from tkenv.engine.words import word
from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, unknown
from tkenv.files.problems import refusal
from tkenv.jit.records import NONE

from ..rules.board import ANY_MINOR, Board, CounterList, Face, Print
from ..rules.geography import hexside_between, is_neutral
from ..rules.numbering import (
    ASIDE,
    CONQUERED_BOX,
    CONVOYS,
    DELAY_BOX,
    HOLDING_BOX,
    NOWHERE,
    NUM_HEXES,
    ON_STATION,
    POOL,
    REMOVED,
    TURN_TRACK,
)
from ..rules.pieces import held_step, rebuild_index
from ..rules.stacking import is_overstacked
from ..rules.state import State
from ..rules.terms import Convoy, Group, Kind, Status, Token
from .counter_spec import CounterSpec, FaceSpec
from .names import Names
from .scenario_spec import UnitSpec

_KINDS = {
    **dict.fromkeys(("infantry", "garrison", "mountain", "ski", "cavalry", "airborne", "marine"), Kind.INFANTRY),
    **dict.fromkeys(("armor", "mechanized", "cav-mech", "helicopter"), Kind.ARMOR),
    **dict.fromkeys(("fortress", "port-a-fort"), Kind.FORTRESS),
    **{word(kind): kind for kind in Kind if kind == Kind.HQ or kind >= Kind.DETACHMENT},
    "convoy": Kind.TROOP_CONVOY,
}
_MOST_IN_A_HEX = 16  # far more than rule 9 allows, and few enough for the index's sums
_TOKENS = {word(token): token for token in Token if token}


def _append(counters: CounterList, unit: int) -> None:
    counters.units[counters.count] = unit
    counters.count += 1


def _write_indexes(board: Board, state: State, names: Names) -> None:
    """The lists that spare the kernels a search of every counter."""
    board.tokens[:] = [NONE] * len(Token)
    board.beachheads[:] = [NONE] * len(board.beachheads)
    for country in board.countries:
        country.first_counter = NONE
    models = {unit.counter: printed.model for unit, printed in zip(names.units, board.prints, strict=False)}
    for index in reversed(range(board.num_counters)):
        printed, needs = board.prints[index], names.models[index].needs
        country = board.countries[printed.nation]
        printed.next_of_nation, country.first_counter = country.first_counter, index
        printed.needs_model = NONE if needs is None else models.get(needs, board.num_counters)
        board.tokens[printed.token] = index
    for index, printed in enumerate(board.prints[: board.num_counters]):
        front, back = (face.kind for face in printed.faces)
        if Kind.AIR <= front <= Kind.SUPPLY_CONVOY:
            _append(board.supports, index)
        if front == Kind.LOGISTICS:
            _append(board.logistics, index)
        if max(front, back) >= Kind.AIRDROP:
            _append(board.rarities, index)
        if front == Kind.BEACHHEAD and (faction := state.areas[printed.nation].faction) != NONE:
            if board.beachheads[faction] != NONE:
                raise refusal([Problem(names.origins[index], "a faction has one Beachhead marker (2.2.3.4)")])
            board.beachheads[faction] = index


def write_units(board: Board, state: State, names: Names) -> None:
    board.num_counters = len(names.units)
    latest: dict[str, int] = {}
    for counter in state.counters:
        counter.held, counter.came_from = NONE, NOWHERE
    for shore in state.shores:
        shore.hex = NOWHERE
    problems = Problems()
    for index, (unit, model) in enumerate(zip(names.units, names.models, strict=True)):
        printed = board.prints[index]
        printed.twin = latest.get(unit.counter, NONE)
        printed.model = index if printed.twin == NONE else board.prints[printed.twin].model
        latest[unit.counter] = index
        try:
            _write_print(printed, model, names)
            printed.group = Group[unit.group.upper().replace(" ", "_")]
            _set_up(board, state, index, unit, model, names)
        except ScenarioError as problem:
            problems.add(Problem(names.origins[index], f"{unit.name or names.counters[index]}: {problem}"))
        if Kind.HQ in (face.kind for face in printed.faces):
            board.hqs[board.num_hqs] = index
            board.num_hqs += 1
    problems.refuse()
    _write_indexes(board, state, names)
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
    printed.one_per_turn, printed.needs_no_retreat = site.one_per_turn, site.needs_no_retreat
    printed.marine, printed.reserve = front.symbol == "marine", model.reserve
    printed.irreplaceable = model.irreplaceable
    printed.convoy = Convoy[model.convoy.upper().replace(" ", "_")]
    if model.marker is not None and model.marker not in _TOKENS:
        raise ScenarioError(unknown("marker", model.marker, _TOKENS))
    printed.token = _TOKENS.get(model.marker or "", Token.NONE)
    printed.land = names.area_numbers.get(model.land or "", NONE)
    printed.partner = ANY_MINOR if model.partner == "minor" else names.area_numbers.get(model.partner or "", NONE)
    # A scenario's own map may lack the places that a shipped counter names; those never match.
    sites = [names.place(number) if number in names.hexes else NOWHERE for number in site.hexes]
    borders = [names.area(country) if country in names.areas else 0 for country in site.bordering]
    printed.num_sites, printed.num_bordering = len(sites), len(borders)
    printed.sites[: len(sites)], printed.bordering[: len(borders)] = sites, borders
    printed.enters_boxes = sum(1 << index for index, box in enumerate(names.boxes) if box in model.enters)
    printed.enters_country = next((names.area(place) for place in model.enters if place in names.areas), NONE)
    printed.exile_of = names.areas.find(model.exile_of or "")


def _set_up(board: Board, state: State, index: int, unit: UnitSpec, model: CounterSpec, names: Names) -> None:
    printed, counter = board.prints[index], state.counters[index]
    counter.place = names.anywhere(unit.at)
    printed.arrives_turn, printed.arrives_at = NONE, counter.place
    if counter.place == TURN_TRACK:
        counter.due = names.turn(unit.arrives) - state.turn if unit.arrives else 0
        if counter.due < 1:
            raise ScenarioError("a counter on the turn track `arrives` in a turn after the first")
    elif unit.arrives:
        if counter.place not in (POOL, DELAY_BOX):
            raise ScenarioError('a reinforcement arrives at "pool" or "delay" (1.1.2.2)')
        printed.arrives_turn, counter.place = names.turn(unit.arrives), ASIDE
    idle = counter.place in (ASIDE, REMOVED, CONQUERED_BOX) or printed.faces[0].kind == Kind.MARKER
    if not idle and state.areas[printed.nation].status != Status.ACTIVE:
        raise ScenarioError(f"{model.nation} is not among the active `countries`; add it, or put the unit 'aside'")

    steps = [face.steps for face in model.faces]
    if unit.steps is not None and unit.steps not in steps:
        raise ScenarioError(f"a {unit.counter} has no face of {unit.steps} steps")
    if unit.flipped and steps != [1, 1]:
        raise ScenarioError(f"a {unit.counter} has no face to flip to")
    if POOL <= counter.place < ON_STATION and printed.faces[0].kind != Kind.MARKER:
        return
    counter.face = 1 if unit.flipped else steps.index(unit.steps or steps[0])
    face = printed.faces[counter.face]
    if (unit.holds is None) == (face.steps > held_step(board, index)):
        raise ScenarioError("an army of two nations, and no other counter, `holds` a unit")
    if unit.holds is not None:
        counter.held = names.counter(unit.holds)
        if names.anywhere(names.units[counter.held].at) != HOLDING_BOX:
            raise ScenarioError(f'{unit.holds} must be at "holding box"')
    if face.kind == Kind.BEACHHEAD:
        shore = names.hex(unit.facing) if unit.facing else NOWHERE
        ashore = board.hexes[shore].land and hexside_between(board, counter.place, shore) != NONE
        if counter.place >= NUM_HEXES or board.hexes[counter.place].land or not ashore:
            raise ScenarioError("a Beachhead marker lies in an All-Sea hex, `facing` a Land hex beside it (2.2.3.4)")
        state.shores[state.areas[printed.nation].faction].hex = shore
    elif face.kind == Kind.MARKER:
        return
    elif counter.place >= ON_STATION:
        convoy = face.kind in (Kind.TROOP_CONVOY, Kind.SUPPLY_CONVOY)
        if not Kind.AIR <= face.kind <= Kind.SUPPLY_CONVOY or convoy != (counter.place >= CONVOYS):
            raise ScenarioError(f"it cannot be in the {unit.at} Box")
    elif counter.place >= NUM_HEXES:
        if board.boxes[counter.place - NUM_HEXES].faction != state.areas[printed.nation].faction or not face.steps:
            raise ScenarioError(f"it cannot be in the {unit.at} box")
    elif is_neutral(board, state, counter.place):
        raise ScenarioError(f"{unit.at} is in a neutral country (13.4)")
    elif not board.hexes[counter.place].land and face.kind not in (Kind.AIR, Kind.CV_STRIKE):
        on_beachhead = any(other.facing and other.at == unit.at for other in names.units)
        if not on_beachhead:
            raise ScenarioError(f"{unit.at} is at sea{_nearest_land(board, counter.place, names)}")


def _nearest_land(board: Board, hex_: int, names: Names) -> str:
    land = next((each for each in board.rings[hex_].hexes if board.hexes[each].land), None)
    return "" if land is None else f"; the nearest land is {names.describe_place(land)}"


def _check_stacks(board: Board, state: State, names: Names) -> None:
    """The unit that is listed last in a hex is blamed for it."""
    stacks: dict[int, list[int]] = {}
    for unit in sorted(range(board.num_counters), key=names.origins.__getitem__):
        counter = state.counters[unit]
        if counter.place < NUM_HEXES and board.prints[unit].faces[counter.face].kind < Kind.AIRDROP:
            stacks.setdefault(counter.place, []).append(unit)

    def blame(place: int, fault: str) -> Problem:
        listed = ", ".join(names.counters[unit] for unit in stacks[place][:8])
        return Problem(names.origins[stacks[place][-1]], f"{names.describe_place(place)} {fault}; move one of {listed}")

    with Problems() as problems:
        for place, units in stacks.items():
            faces = {unit: board.prints[unit].faces[state.counters[unit].face] for unit in units}
            grounded = [unit for unit in units if faces[unit].kind < Kind.AIR]
            if len({state.areas[board.prints[unit].nation].faction for unit in grounded}) > 1:
                problems.add(blame(place, "holds counters of two factions"))
            elif len(units) - len(grounded) > 1:
                problems.add(blame(place, "holds two air units"))
            elif sum(faces[unit].steps == 0 for unit in grounded) > 1:
                problems.add(blame(place, "holds two markers"))
            elif len(units) > _MOST_IN_A_HEX:
                problems.add(blame(place, "is overstacked (9)"))
    rebuild_index(board, state)
    with Problems() as problems:
        for place in stacks:
            if is_overstacked(board, state, place, NONE):
                problems.add(blame(place, "is overstacked (9)"))
