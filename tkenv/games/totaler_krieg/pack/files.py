"""Finding the shipped data, and resolving a scenario into a pack that depends on no other file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tkenv.errors import ScenarioError
from tkenv.files import read_toml, unknown, validate
from tkenv.games.totaler_krieg.pack.campaign_spec import ForceSpec, ForcesSpec
from tkenv.games.totaler_krieg.pack.card_spec import CardsSpec
from tkenv.games.totaler_krieg.pack.counter_spec import ChartsSpec, CounterSpec, CountersSpec
from tkenv.games.totaler_krieg.pack.forces import draw_units
from tkenv.games.totaler_krieg.pack.map_spec import MapSpec
from tkenv.games.totaler_krieg.pack.scenario_spec import ScenarioSpec, UnitSpec

DATA = Path(__file__).parent.parent / "data"
SHIPPED_MAPS = ("europe",)


@dataclass(frozen=True)
class Pack:
    scenario: ScenarioSpec
    map: MapSpec
    charts: ChartsSpec
    counters: dict[str, CounterSpec]  # only the kinds that the scenario or its forces name
    units: list[UnitSpec]  # the scenario's, with the rest of a campaign's forces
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


def resolve(data: Mapping[str, Any], origin: str) -> Pack:
    scenario = validate(ScenarioSpec, data, origin, ScenarioError)
    if isinstance(scenario.map, str) and scenario.map not in SHIPPED_MAPS:
        raise ScenarioError(f"{origin}: {unknown('map', scenario.map, SHIPPED_MAPS)}")
    map_ = shipped_map(scenario.map) if isinstance(scenario.map, str) else scenario.map
    known = shipped_counters() | shipped_forces("markers").counters | scenario.counters
    campaign, units, cards = scenario.campaign, scenario.units, CardsSpec()
    forces = _forces(campaign.forces, known, map_) if campaign else []
    for kind in [*(unit.counter for unit in units), *(force.counter for force in forces)]:
        if kind not in known:
            raise ScenarioError(f"{origin}: {unknown('counter', kind, known)}")
    if campaign:
        cards = shipped_cards() if isinstance(campaign.cards, str) else campaign.cards
        try:
            units = draw_units(scenario, campaign, cards, forces, known)
        except ScenarioError as problem:
            raise ScenarioError(f"{origin}: {problem}") from None
    counters = {kind: known[kind] for kind in [*(unit.counter for unit in units), *(force.counter for force in forces)]}
    return Pack(scenario, map_, scenario.charts or shipped_charts(), counters, units, cards, forces)
