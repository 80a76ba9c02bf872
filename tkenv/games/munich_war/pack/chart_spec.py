"""The schema of the charts."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from tkenv.errors import Problem, ScenarioError
from tkenv.files import Chart, Problems, Rows, Spec, unknown
from tkenv.files.names import dashed
from tkenv.files.problems import Items, Where, entries
from tkenv.games.munich_war.rules.terms import MAX_COLUMNS, Dogfight, Result, Terror

Digit = Annotated[int, Field(ge=0, le=9)]


class CostSpec(Spec):
    foot: Digit
    mechanized: Digit
    shift: Digit


def _least(heading: str) -> int:
    """A column's least percentile, from a heading such as "100-149%", "600+" or "<50"."""
    match = re.fullmatch(r"([<≤]?)[=≥]?([0-9]{1,5})%?(\+|-[0-9]{1,5})?%?", dashed(heading).removeprefix(">="))
    if match is None:
        raise ScenarioError(f"the heading {heading[:60]!r} should be a percentile, as in 100-149, 600+ or <50")
    return 0 if match[1] else int(match[2])


def _joined(rows: list[Any]) -> Items:
    return Items((at, " ".join(cells), where) for at, cells, where in entries(rows, Where("")))


def _split(rows: list[str]) -> list[list[str]]:
    return [row.split() for row in rows]


def _headed(*expected: int) -> Chart:
    """A table whose columns are fixed."""

    def read(key: str, headings: list[str], rows: list[Any]) -> dict[str, Any]:
        if [dashed(each).strip("+") for each in headings] != list(map(str, expected)):
            raise ScenarioError(f"the {key} table needs the headings {', '.join(map(str, expected))}, in that order")
        return {key: _joined(rows)}

    return Chart(read, lambda key, table: (list(map(str, expected)), _split(table[key])))


Row = Annotated[str, AfterValidator(lambda row: " ".join(row.upper().split()))]
Results = Annotated[list[Row], Field(min_length=6, max_length=6)]
_BY_PERCENTILE = Chart(
    lambda key, headings, rows: {"columns": list(map(_least, headings)), key: _joined(rows)},
    lambda key, table: (list(map(str, table["columns"])), _split(table[key])),
    headings="columns",
)


class ChartsSpec(Spec):
    format: Literal[1] = 1
    columns: list[Annotated[int, Field(ge=0, le=10_000)]] = Field(min_length=2, max_length=MAX_COLUMNS)
    assault: Annotated[Results, _BY_PERCENTILE]
    mobile: Annotated[Results, _BY_PERCENTILE]
    interception: Annotated[Results, _headed(-1, 0, 1)]
    terror: Annotated[Results, _headed(0, 1, 2)]
    city_shift: Digit
    river: CostSpec
    terrain: Annotated[dict[Literal["clear", "forest", "rough", "marsh", "mountain"], CostSpec], Rows("terrain")] = (
        Field(min_length=5)
    )


def check_charts(charts: ChartsSpec) -> None:
    width = len(charts.columns)
    tables = {
        "assault": (Result, width),
        "mobile": (Result, width),
        "interception": (Dogfight, 3),
        "terror": (Terror, 3),
    }
    with Problems() as problems:
        if charts.columns != sorted(set(charts.columns)) or charts.columns[0]:
            problems.add(Problem(("charts", "columns"), "columns must rise from 0"))
        for terrain, cost in charts.terrain.items():
            if min(cost.foot, cost.mechanized) < 1:
                problems.add(Problem(("charts", "terrain", terrain), "terrain costs at least 1 to enter"))
        for name, (results, cells) in tables.items():
            for die, row in enumerate(getattr(charts, name)):
                if len(row.split()) != cells:
                    problems.add(Problem(("charts", name, die), f"{row[:80]!r} needs {cells} results"))
                for cell in sorted(set(row.split()) - set(results.__members__)):
                    problems.add(Problem(("charts", name, die), unknown("result", cell, results.__members__)))
