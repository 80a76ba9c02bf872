"""The counters of a scenario: their prints, their sites, and where they start."""

from collections import defaultdict

import numpy as np

from tkenv.errors import ScenarioError
from tkenv.files import Problems, at, unknown
from tkenv.jit.records import NONE

from ..rules.board import Board, Hex, Print
from ..rules.integrity import misplacement
from ..rules.lands import AREAS, FRANCE, ITALY, NATIONS, VICHY
from ..rules.numbering import NOWHERE, NUM_HEXES, POOL, TRACK, TURN_NAMES, UNUSED, WAITING, ZONES
from ..rules.pieces import SHIPS_TO_A_HEX, STACKING_LIMIT
from ..rules.state import State
from ..rules.terms import AXIS, Band, Kind, Posting, Status
from .build_map import distances, table_of
from .chart_spec import KINDS
from .names import Names
from .scenario_spec import BANDS, GroupSpec, PlacementSpec, ScenarioSpec, SiteSpec

_FOOT, _TANKS = Kind.INFANTRY_CORPS, Kind.TANK_CORPS
RECIPES = {  # the Unit Build Chart
    Kind.FORT: (_FOOT, _FOOT, _FOOT),
    Kind.INFANTRY_ARMY: (_FOOT, _FOOT, _FOOT),
    Kind.MECHANIZED_ARMY: (_FOOT, _FOOT, _TANKS),
    Kind.TANK_ARMY: (_FOOT, _TANKS, _TANKS),
    Kind.AFRIKA_ARMY: (_FOOT, _FOOT, _TANKS),
}


def _build_print(group: GroupSpec, model: Print) -> None:
    model.nation, model.kind = NATIONS.index(group.nation), KINDS.index(group.type)
    model.band, model.level = BANDS.index(group.band), group.level
    model.digs_in = model.kind == Kind.INFANTRY_CORPS and group.back is not None
    model.recipe[:] = RECIPES.get(Kind(model.kind), (NONE,) * 3)
    if group.values:
        faces = [group.values, group.back or group.values]
        model.strengths[:], model.moves[:] = [int(face[0]) for face in faces], [int(face[2]) for face in faces]
        model.steps = group.steps if model.kind > Kind.FORT else 2 if model.kind == Kind.FORT else 1


def _build_prints(names: Names, board: Board) -> None:
    board.num_counters, models = len(names.entries), dict[bytes, int]()
    for unit, (entry, model) in enumerate(zip(names.entries, board.prints, strict=False)):
        _build_print(entry.group, model)
        model.model = models.setdefault(bytes(model), unit)  # type: ignore[call-overload]
        board.own_corps[model.nation] = min(9, board.own_corps[model.nation] + (model.kind == Kind.INFANTRY_CORPS))


def _places_of(site: SiteSpec, names: Names, board: Board) -> list[int]:
    every = table_of(board.hexes, Hex)
    hexes = every[:NUM_HEXES]
    inside = np.isin(hexes["area"], [AREAS.index(area) for area in site.areas])
    cities = np.flatnonzero(inside & (hexes["city"] != NONE))
    if site.cities:
        inside &= (distances(every, cities) <= (site.cities != "in")).any(axis=1)
    if site.near:
        centre = (
            np.flatnonzero(hexes["area"] == AREAS.index(site.near)) if site.near in AREAS else [names.hex(site.near)]
        )
        inside &= (distances(every, centre) <= site.within).any(axis=1)
    if site.zones:
        inside &= hexes["waters"] & sum({1 << ZONES.index(zone) for zone in site.zones}) != 0
    found = [*inside.tolist(), *[0] * (NOWHERE - NUM_HEXES)]
    for name in site.places:
        found[names.hex(name)] = 1
    return found


def _build_sites(spec: ScenarioSpec, names: Names, board: Board) -> None:
    for site, (name, entry) in zip(board.sites, spec.sites.items(), strict=False):
        with at("sites", name):
            site.places[:], site.alone, site.in_steps = _places_of(entry, names, board), entry.alone, entry.in_steps


def _trespass(board: Board, state: State, unit: int) -> str:
    """Why a counter may not start in its hex, if it may not."""
    counter = state.counters[unit]
    area, holder = board.hexes[counter.place].area, state.control[counter.place]
    ours, theirs = state.nations[counter.nation], state.nations[holder]
    if theirs.status in (Status.ABSENT, Status.NEUTRAL):
        return "" if holder == counter.nation else f"{NATIONS[holder]} is neutral"
    if not board.in_play >> area & 1 and state.areas[area].owner != counter.nation:
        return f"{AREAS[area]} is out of play"
    if (ours.faction == AXIS) != (theirs.faction == AXIS) and board.prints[unit].kind != Kind.PARTISAN:
        return f"{NATIONS[holder]} holds it; list the hex under `control` to give it to the other side"
    return ""


def _crowding(board: Board, state: State, stack: list[int]) -> str:
    """What is wrong with a stack, if anything (6.3, 12.3, 18.1, 18.3)."""
    kinds = [board.prints[unit].kind for unit in stack]
    if len({state.nations[state.counters[unit].nation].faction == AXIS for unit in stack}) > 1:
        return "the other side has a unit there"
    if sum(3 if kind > Kind.FORT else kind != Kind.PARTISAN for kind in kinds if kind <= Kind.HQ) > STACKING_LIMIT:
        return f"a hex holds {STACKING_LIMIT} corps, and an army or HQ counts as 3"
    if sum(board.prints[unit].digs_in and state.counters[unit].face for unit in stack) > 1:
        return "a hex holds one static corps"
    if kinds.count(Kind.PARTISAN) > 1:
        return "a hex holds one partisan"
    if sum(kind >= Kind.SURFACE_FLEET for kind in kinds) > SHIPS_TO_A_HEX:
        return f"a port holds {SHIPS_TO_A_HEX} naval units"
    return ""


class _Muster:
    """Hands out the counters that a scenario's list asks for. Those that it names are kept for those entries."""

    def __init__(self, spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
        self.spec, self.names, self.board, self.state = spec, names, board, state
        self.groups, named = defaultdict[str, list[int]](list), {entry.unit for entry in spec.units}
        for unit, entry in enumerate(names.entries):
            self.groups[entry.name].append(unit)
            if entry.name not in named and not entry.name.endswith("(second)"):
                self.groups[entry.group.title].append(unit)
        self.taken: set[int] = set()
        self.stacks = defaultdict[int, list[int]](list)

    def take(self, entry: PlacementSpec) -> int:
        if entry.unit not in self.groups:
            raise ScenarioError(unknown("unit", entry.unit, self.groups))
        if not (left := [unit for unit in self.groups[entry.unit] if unit not in self.taken]):
            raise ScenarioError(f"the forces have no more of {entry.unit}")
        self.taken.add(left[0])
        return left[0]

    def add(self, entry: PlacementSpec, where: str) -> None:
        unit, board, sites = self.take(entry), self.board, list(self.spec.sites)
        counter, model, name = self.state.counters[unit], board.prints[unit], self.names.counters[unit]
        counter.place, counter.face = self.names.hex(where) if where else POOL, entry.back
        if entry.nation and (model.nation, model.kind) != (FRANCE, Kind.INFANTRY_CORPS):
            raise ScenarioError("only a French infantry corps can be Vichy's")
        if entry.back and not self.names.entries[unit].group.back:
            raise ScenarioError(f"{name} has no back")
        if entry.draw and (entry.back or not self.names.entries[unit].group.drawn):
            raise ScenarioError(f"{name} cannot be drawn")
        if entry.site and entry.site not in sites:
            raise ScenarioError(unknown("site", entry.site, sites))
        counter.nation, counter.site = (
            VICHY if entry.nation else model.nation,
            sites.index(entry.site) + 1 if entry.site else 0,
        )
        if entry.site and not board.sites[counter.site - 1].places[counter.place]:
            raise ScenarioError(f"{where} is not in the site {entry.site!r}")
        if fault := misplacement(board, self.state, unit):
            raise ScenarioError(f"{name} {fault}")
        if counter.place < NUM_HEXES:
            (stack := self.stacks[counter.place]).append(unit)
            if fault := _trespass(board, self.state, unit) or _crowding(board, self.state, stack):
                stack.pop()
                raise ScenarioError(f"{name} cannot be in {where}: {fault}")
        if entry.arrives or entry.draw:
            counter.due = TURN_NAMES.index(entry.arrives) if entry.arrives else board.first_turn - 1
            counter.aim, counter.place, counter.undrawn = min(counter.place, NOWHERE), TRACK, entry.draw
        if (twin := self.names.counters.find(f"{name} (second)")) != NONE and counter.place < NOWHERE:  # 23.4
            self.taken.add(twin)
            self.state.counters[twin].place, self.state.counters[twin].posting = WAITING, Posting.ANY_PORT

    def add_the_rest(self) -> None:
        """A minor's counters are in its Force Pool. A Major Power has only those that are listed."""
        for unit in (unit for unit in range(self.board.num_counters) if unit not in self.taken):
            counter, model = self.state.counters[unit], self.board.prints[unit]
            status = self.state.nations[model.nation].status
            minor = status not in (Status.ABSENT, Status.ACTIVE, Status.INACTIVE)
            ordinary = not model.level and model.band == Band.REGULAR
            if minor and ordinary and not (model.nation == ITALY and self.board.guests):
                counter.place = POOL
            else:
                counter.undrawn = self.names.entries[unit].group.drawn


def build_counters(spec: ScenarioSpec, names: Names, board: Board, state: State) -> None:
    _build_prints(names, board)
    _build_sites(spec, names, board)
    for counter, model in zip(state.counters, board.prints[: board.num_counters], strict=False):
        counter.place, counter.nation, counter.next = UNUSED, model.nation, NONE
        counter.aim = counter.base = counter.landing = counter.field = NOWHERE
    muster = _Muster(spec, names, board, state)
    with Problems() as problems:
        for index, entry in enumerate(spec.units):
            with problems.at("units", index):
                for where in [*entry.at] or [""] * entry.count:
                    muster.add(entry, where)
    muster.add_the_rest()
