"""Finding the shipped data, and resolving a scenario into a pack that depends on no other file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tkenv.errors import ScenarioError
from tkenv.files import read_toml, unknown, validate
from tkenv.games.totaler_krieg.pack.counter_spec import ChartsSpec, CounterSpec, CountersSpec
from tkenv.games.totaler_krieg.pack.map_spec import MapSpec
from tkenv.games.totaler_krieg.pack.scenario_spec import ScenarioSpec

DATA = Path(__file__).parent.parent / "data"
SHIPPED_MAPS = ("europe",)


@dataclass(frozen=True)
class Pack:
    scenario: ScenarioSpec
    map: MapSpec
    charts: ChartsSpec
    counters: dict[str, CounterSpec]  # only the kinds that the scenario uses

    def as_data(self) -> dict[str, Any]:
        """A scenario that carries its map, charts and counters with it."""
        whole = self.scenario.model_copy(update={"map": self.map, "charts": self.charts, "counters": self.counters})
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
    path = DATA / "counters.toml"
    return validate(CountersSpec, read_toml(path, ScenarioError), str(path), ScenarioError).counters


def resolve(data: Mapping[str, Any], origin: str) -> Pack:
    scenario = validate(ScenarioSpec, data, origin, ScenarioError)
    if isinstance(scenario.map, str) and scenario.map not in SHIPPED_MAPS:
        raise ScenarioError(f"{origin}: {unknown('map', scenario.map, SHIPPED_MAPS)}")
    known = shipped_counters() | scenario.counters
    for unit in scenario.units:
        if unit.counter not in known:
            raise ScenarioError(f"{origin}: {unknown('counter', unit.counter, known)}")
    return Pack(
        scenario,
        shipped_map(scenario.map) if isinstance(scenario.map, str) else scenario.map,
        scenario.charts or shipped_charts(),
        {unit.counter: known[unit.counter] for unit in scenario.units},
    )
