"""The schema of the charts."""

import re
from typing import Annotated, Literal

from pydantic import Field

from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, Rows, Spec
from tkenv.files.die_tables import Row, faults_of, headed, under
from tkenv.files.names import dashed

from ..rules.numbering import MAX_COLUMNS
from ..rules.terms import Dogfight, Result, Terror

Ground = Literal["clear", "forest", "rough", "marsh", "mountain"]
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


Results = Annotated[list[Row], Field(min_length=6, max_length=6)]
_BY_PERCENTILE = under("columns", _least)


class ChartsSpec(Spec):
    format: Literal[1] = 1
    columns: list[Annotated[int, Field(ge=0, le=10_000)]] = Field(min_length=2, max_length=MAX_COLUMNS)
    assault: Annotated[Results, _BY_PERCENTILE]
    mobile: Annotated[Results, _BY_PERCENTILE]
    interception: Annotated[Results, headed(-1, 0, 1)]
    terror: Annotated[Results, headed(0, 1, 2)]
    city_shift: Digit
    river: CostSpec
    terrain: Annotated[dict[Ground, CostSpec], Rows("terrain"), Field(min_length=5)]


def check_charts(charts: ChartsSpec) -> None:
    tables = {"assault": Result, "mobile": Result, "interception": Dogfight, "terror": Terror}
    with Problems() as problems:
        if charts.columns != sorted(set(charts.columns)) or charts.columns[0]:
            problems.add(Problem(("charts", "columns"), "columns must rise from 0"))
        for terrain, cost in charts.terrain.items():
            if min(cost.foot, cost.mechanized) < 1:
                problems.add(Problem(("charts", "terrain", terrain), "terrain costs at least 1 to enter"))
        for name, results in tables.items():
            width = len(charts.columns) if results is Result else 3
            for problem in faults_of(("charts", name), getattr(charts, name), width, results.__members__):
                problems.add(problem)
