"""The schema of the charts, and their part of the board."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from tkenv.engine.words import word
from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, Refers, Rows, Spec, Spelling, one_of
from tkenv.files.die_tables import Row, faults_of, headed
from tkenv.files.names import dashed, plain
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
PricedName = Annotated[str, Refers("type"), one_of("type", PRICED)]
TerrainName = Annotated[str, Refers("terrain"), one_of("terrain", TERRAINS)]
Season = Annotated[str, Spelling(usual_turn), one_of("time of year", SEASONS)]
Tech = Literal["infantry", "tank", "aircraft", "naval", "submarine"]
Points = Annotated[int, Field(ge=0, le=20)]
Msp = Annotated[int, Field(ge=0, le=2000)]
_CLAIMS = ["Baltic States", "Finland", "Bessarabia"]

_COLUMNS = {
    "combat": range(-WIDEST, WIDEST + 1),
    "naval_and_air": range(-WIDEST_ALOFT, WIDEST_ALOFT + 1),
    "convoy_intercept": range(1, 6),
    "murmansk": range(-3, 5),
    "annexation": range(1, 4),
    "partisans": range(4),
}


def _spelling(synonyms: dict[str, str]) -> Spelling:
    """Of a row, whose cells may have other words for the usual ones, or a spreadsheet's decimals."""

    def usual(row: str) -> str:
        cells = [re.sub(r"[.,]0+$", "", dashed(cell)) for cell in re.sub(" */ *", "/", row.upper()).split()]
        return " ".join("/".join(synonyms.get(part, part) for part in cell.split("/")) for cell in cells)

    return Spelling(usual)


_TEN = Field(min_length=DIE, max_length=DIE)
Counts = Annotated[list[Annotated[Row, _spelling({"-": "0"})]], _TEN]
Shots = Annotated[list[Annotated[Row, _spelling({"ABORT": "A", "H": "HIT", "MISS": "-", "NE": "-"})]], _TEN]
Fates = Annotated[
    list[Annotated[Row, _spelling({"Y": "YES", "TRUE": "YES", "N": "NO", "FALSE": "NO", "-": "NO"})]], _TEN
]


def _column(heading: str) -> str:
    """The number in a heading such as "Even", "-7 or less" or "5+ fleets"."""
    numbers = re.findall(r"-?[0-9]+", re.sub(r"[.,]0+\b", "", dashed(heading)))
    return "0" if plain(heading) == "even" else numbers[0] if len(numbers) == 1 else heading


def _headed(table: str) -> Any:
    chart = headed(*_COLUMNS[table], rolls=DIE)
    return replace(chart, read=lambda key, headings, rows: chart.read(key, [*map(_column, headings)], rows))


def _headed_by_claims() -> Any:
    chart = headed(*_COLUMNS["annexation"], rolls=DIE)

    def read(key: str, headings: list[str], rows: Any) -> dict[str, Any]:
        if [*map(plain, headings)] != [*map(plain, _CLAIMS)]:
            raise ScenarioError(f"the {key} table needs the headings {', '.join(_CLAIMS)}, in that order")
        return chart.read(key, [*map(str, _COLUMNS[key])], rows)

    return replace(chart, read=read, write=lambda key, table: (_CLAIMS, chart.write(key, table)[1]))


def with_all(names: Sequence[str]) -> AfterValidator:
    def checked(table: dict[str, Any]) -> dict[str, Any]:
        if missing := [name for name in names if name not in table]:
            raise ValueError(f"it lacks {', '.join(missing)}")
        return table

    return AfterValidator(checked)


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
    combat: Annotated[Counts, _headed("combat")]
    naval_and_air: Annotated[Shots, _headed("naval_and_air")]
    convoy_intercept: Annotated[Counts, _headed("convoy_intercept")]
    murmansk: Annotated[Counts, _headed("murmansk")]
    annexation: Annotated[Counts, _headed_by_claims()]
    partisans: Annotated[Fates, _headed("partisans")]
    terrain: Annotated[dict[TerrainName, TerrainSpec], Rows("terrain"), with_all(TERRAINS)]
    units: Annotated[dict[PricedName, PriceSpec], Rows("type"), with_all(PRICED)]
    technology: Annotated[dict[Tech, TechnologySpec], Rows("technology"), with_all(TECH_NAMES)]
    weather: Annotated[dict[Season, Literal["clear", "mud", "snow"]], with_all(SEASONS)]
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
