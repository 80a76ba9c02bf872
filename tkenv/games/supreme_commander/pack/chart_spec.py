"""The schema of the charts, and their part of the board."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from tkenv.engine.words import word
from tkenv.errors import Problem
from tkenv.files import Problems, Refers, Rows, Spec, Spelling, one_of
from tkenv.files.die_tables import Row, faults_of, headed
from tkenv.files.turns import usual_turn

from ..rules.board import COLUMNS, MOST_LEVELS, WIDEST, WIDEST_ALOFT, Charts, Table
from ..rules.lands import NATIONS, NUM_POWERS
from ..rules.numbering import NUM_YEARS, SEASONS
from ..rules.terms import DIE, TECH_NAMES, TERRAIN_NAMES, WEATHER_NAMES, Kind

KINDS = [word(kind) for kind in Kind]
PRICED = [word(kind) for kind in Kind if "DECOY" not in kind.name]
LOSSES = [f"{attacker}/{defender}" for attacker in range(10) for defender in range(10)]
SHOTS, COUNTS, FATES = ("-", "A", "HIT"), [str(count) for count in range(31)], ("NO", "YES")
TERRAINS = ("clear", "desert", "forest", "marsh", "mountain", "city", "fort", "river", "strait", "rail")

PowerName = Annotated[str, Refers("nation"), one_of("Major Power", NATIONS[1:NUM_POWERS])]
KindName = Annotated[str, Refers("type"), one_of("type", KINDS)]
Season = Annotated[str, Spelling(usual_turn), one_of("time of year", SEASONS)]
Tech = Literal["infantry", "tank", "aircraft", "naval", "submarine"]
Points = Annotated[int, Field(ge=0, le=20)]
Msp = Annotated[int, Field(ge=0, le=2000)]
Rolls = Annotated[
    list[Annotated[Row, Spelling(lambda row: re.sub(" */ *", "/", row))]], Field(min_length=DIE, max_length=DIE)
]

_COLUMNS = {
    "combat": range(-WIDEST, WIDEST + 1),
    "naval_and_air": range(-WIDEST_ALOFT, WIDEST_ALOFT + 1),
    "convoy_intercept": range(1, 6),
    "murmansk": range(-3, 5),
    "annexation": range(1, 4),
    "partisans": range(4),
}


def _headed(table: str) -> Any:
    return headed(*_COLUMNS[table], rolls=DIE)


class TerrainSpec(Spec):
    """Its movement points in each weather. Those of a river or a strait are added to the hex's."""

    clear: Points
    mud: Points
    snow: Points
    defence: Points = 0
    source: str = "reconstructed"


class PriceSpec(Spec):
    cost: Msp = 0
    per_level: Msp = 0  # of its technology
    technology: Tech = "infantry"
    return_time: int = Field(ge=0, le=20)
    source: str = "reconstructed"


class TechnologySpec(Spec):
    costs: list[Annotated[int, Field(ge=1, le=2000)]] = Field(min_length=1, max_length=MOST_LEVELS)  # from level 1
    bonuses: list[Annotated[int, Field(ge=0, le=6)]] = Field(min_length=1, max_length=MOST_LEVELS)
    source: str = "reconstructed"


class ChartsSpec(Spec):
    """Each table has a row for each roll of the die."""

    format: Literal[1] = 1
    combat: Annotated[Rolls, _headed("combat")]
    naval_and_air: Annotated[Rolls, _headed("naval_and_air")]
    convoy_intercept: Annotated[Rolls, _headed("convoy_intercept")]
    murmansk: Annotated[Rolls, _headed("murmansk")]
    annexation: Annotated[Rolls, _headed("annexation")]  # 1 is the Baltic States, 2 Finland and 3 Bessarabia
    partisans: Annotated[Rolls, _headed("partisans")]
    terrain: Annotated[
        dict[Annotated[str, one_of("terrain", TERRAINS)], TerrainSpec], Rows("terrain"), Field(min_length=len(TERRAINS))
    ]
    units: Annotated[
        dict[Annotated[str, Refers("type"), one_of("type", PRICED)], PriceSpec],
        Rows("type"),
        Field(min_length=len(PRICED)),
    ]
    technology: Annotated[dict[Tech, TechnologySpec], Rows("technology"), Field(min_length=len(TECH_NAMES))]
    weather: dict[Season, Literal["clear", "mud", "snow"]] = Field(min_length=len(SEASONS))
    rises: dict[PowerName, Annotated[list[Msp], Field(max_length=NUM_YEARS - 1)]]  # in each January from 1940


def _fill(table: Table, rows: Sequence[str], columns: range, read: Callable[[str], int]) -> None:
    table.first, table.last = columns[0], columns[-1]
    for die, row in enumerate(rows):
        table.cells[COLUMNS * die : COLUMNS * die + len(columns)] = [read(cell) for cell in row.split()]


def _build_tables(spec: ChartsSpec, charts: Charts) -> None:
    results = dict.fromkeys(_COLUMNS, COUNTS) | {"combat": LOSSES, "naval_and_air": [*SHOTS], "partisans": [*FATES]}
    with Problems() as problems:
        for name, columns in _COLUMNS.items():
            for problem in faults_of(("charts", name), getattr(spec, name), len(columns), results[name]):
                problems.add(problem)
        for name, each in spec.technology.items():
            if len(each.costs) != len(each.bonuses):
                problems.add(Problem(("charts", "technology", name), "it needs a cost and a bonus for each level"))
        for name in (name for name, each in spec.terrain.items() if name not in ("river", "strait")):
            if 0 in (spec.terrain[name].clear, spec.terrain[name].mud, spec.terrain[name].snow):
                problems.add(Problem(("charts", "terrain", name), "a hex costs at least 1 movement point"))
    _fill(charts.attacker_losses, spec.combat, _COLUMNS["combat"], lambda cell: int(cell[0]))
    _fill(charts.defender_losses, spec.combat, _COLUMNS["combat"], lambda cell: int(cell[-1]))
    _fill(charts.duels, spec.naval_and_air, _COLUMNS["naval_and_air"], SHOTS.index)
    _fill(charts.convoys, spec.convoy_intercept, _COLUMNS["convoy_intercept"], int)
    _fill(charts.murmansk, spec.murmansk, _COLUMNS["murmansk"], int)
    _fill(charts.annexation, spec.annexation, range(3), int)
    _fill(charts.partisans, spec.partisans, _COLUMNS["partisans"], FATES.index)


def costs_of(entry: TerrainSpec) -> list[int]:
    return [getattr(entry, weather) for weather in WEATHER_NAMES]


def build_charts(spec: ChartsSpec, charts: Charts) -> None:
    _build_tables(spec, charts)
    for terrain, name in ((terrain, name) for terrain, name in enumerate(TERRAIN_NAMES) if name in spec.terrain):
        charts.terrain_defence[terrain] = spec.terrain[name].defence
        charts.terrain_costs[terrain::8] = costs_of(spec.terrain[name])
    for name in ("river", "rail", "fort", "strait"):
        getattr(charts, f"{name}_costs")[:] = costs_of(spec.terrain[name])
    for name in ("city", "river", "strait", "fort"):
        setattr(charts, f"{name}_defence", spec.terrain[name].defence)
    for name, each in spec.units.items():
        price = charts.prices[KINDS.index(name)]
        price.base, price.per_level, price.delay = each.cost, each.per_level, each.return_time
        price.tech = TECH_NAMES.index(each.technology)
    for tech, levels in spec.technology.items():
        science = charts.sciences[TECH_NAMES.index(tech)]
        science.costs[: len(levels.costs)] = levels.costs
        science.bonuses[1:] = levels.bonuses + levels.bonuses[-1:] * (MOST_LEVELS - len(levels.bonuses))
