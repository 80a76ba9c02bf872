"""Finding the shipped data, and resolving a scenario into a pack that depends on no other file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, read_toml, unknown, validate

from ..rules.numbering import MAX_COUNTERS
from .campaign_spec import ForceSpec, ForcesSpec
from .card_spec import CardsSpec
from .counter_spec import ChartsSpec, CounterSpec, CountersSpec
from .forces import Stated, draw_units
from .map_spec import MapSpec
from .scenario_spec import ScenarioSpec

DATA = Path(__file__).parent.parent / "data"


@dataclass(frozen=True)
class Pack:
    scenario: ScenarioSpec
    map: MapSpec
    charts: ChartsSpec
    counters: dict[str, CounterSpec]  # only the kinds that the scenario or its forces name
    units: list[Stated]  # the scenario's, with the rest of a campaign's forces
    cards: CardsSpec
    forces: list[ForceSpec]

    def as_data(self) -> dict[str, Any]:
        """A scenario that carries its map, charts, counters and cards with it."""
        parts: dict[str, Any] = {"map": self.map, "charts": self.charts, "counters": self.counters}
        if self.scenario.campaign:
            parts["campaign"] = self.scenario.campaign.model_copy(update={"cards": self.cards, "forces": self.forces})
        whole = self.scenario.model_copy(update=parts)
        return {**whole.model_dump(mode="json", exclude_unset=True), "format": whole.format, "game": whole.game}


@cache
def shipped_map(name: str) -> MapSpec:
    path = DATA / f"{name}.toml"
    return validate(MapSpec, read_toml(path, ScenarioError), str(path), ScenarioError)


@cache
def shipped_charts() -> ChartsSpec:
    path = DATA / "charts.toml"
    return validate(ChartsSpec, read_toml(path, ScenarioError), str(path), ScenarioError)


@cache
def shipped_counters() -> dict[str, CounterSpec]:
    kinds: dict[str, CounterSpec] = {}
    for path in sorted(DATA.glob("counters/*.toml")):
        kinds |= validate(CountersSpec, read_toml(path, ScenarioError), str(path), ScenarioError).counters
    return kinds


@cache
def shipped_forces(name: str) -> ForcesSpec:
    path = DATA / f"{name}.toml"
    return validate(ForcesSpec, read_toml(path, ScenarioError), str(path), ScenarioError)


def shipped_kinds() -> dict[str, CounterSpec]:
    """The counters, with the rules' markers."""
    return shipped_counters() | shipped_forces("markers").counters


@cache
def shipped_cards() -> CardsSpec:
    """The decks and tables are in one file each."""
    data = {key: value for path in sorted(DATA.glob("cards/*.toml")) for key, value in read_toml(path).items()}
    return validate(CardsSpec, data, str(DATA / "cards"), ScenarioError)


def _forces(stated: str | list[ForceSpec], known: Mapping[str, CounterSpec], map_: MapSpec) -> list[ForceSpec]:
    """A campaign's countermix, with the rules' markers. It leaves out shipped counters of countries off the map."""

    def shipped(name: str) -> list[ForceSpec]:
        return [force for force in shipped_forces(name).forces if known[force.counter].nation in map_.areas]

    forces = shipped("forces") if isinstance(stated, str) else stated
    kinds = {force.counter for force in forces}
    return [*forces, *(force for force in shipped("markers") if force.counter not in kinds)]


def resolve(data: Mapping[str, Any]) -> Pack:
    scenario = validate(ScenarioSpec, data, "", ScenarioError)
    map_ = shipped_map(scenario.map) if isinstance(scenario.map, str) else scenario.map
    known, campaign, cards = shipped_kinds() | scenario.counters, scenario.campaign, CardsSpec()
    units: list[Stated] = [(unit, ("units", index)) for index, unit in enumerate(scenario.units)]
    own_forces = campaign.forces if campaign and isinstance(campaign.forces, list) else []
    with Problems() as problems:
        for key, entries in ((("units",), scenario.units), (("campaign", "forces"), own_forces)):
            if (count := sum(entry.count for entry in entries)) > MAX_COUNTERS:
                raise ScenarioError(f"{count} counters are more than the limit of {MAX_COUNTERS}")
            for index, kind in enumerate(entry.counter for entry in entries):
                if kind not in known:
                    problems.add(Problem((*key, index), unknown("counter", kind, known)))
    forces = _forces(campaign.forces, known, map_) if campaign else []
    if campaign:
        cards = shipped_cards() if isinstance(campaign.cards, str) else campaign.cards
        units = draw_units(scenario, campaign, cards, forces, known)
    kinds = [*(unit.counter for unit, _ in units), *(force.counter for force in forces)]
    charts = scenario.charts or shipped_charts()
    return Pack(scenario, map_, charts, {kind: known[kind] for kind in kinds}, units, cards, forces)
