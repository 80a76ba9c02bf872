"""Tables with a row of results for each face of a die. A row is text, and a user may give the table as a sheet."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator

from tkenv.errors import Key, Problem, ScenarioError
from tkenv.files.names import dashed, unknown
from tkenv.files.problems import Items, Where, entries
from tkenv.files.spec import Chart

Row = Annotated[str, AfterValidator(lambda row: " ".join(row.upper().split()))]


def _joined(rows: list[Any]) -> Items:
    return Items((at, " ".join(cells), where) for at, cells, where in entries(rows, Where("")))


def _split(rows: list[str]) -> list[list[str]]:
    return [row.split() for row in rows]


def headed(*expected: int, rolls: int = 6, corner: str = "die") -> Chart:
    """A table whose columns are fixed."""

    def read(key: str, headings: list[str], rows: list[Any]) -> dict[str, Any]:
        if [dashed(each).strip("+").removesuffix(".0") for each in headings] != list(map(str, expected)):
            raise ScenarioError(f"the {key} table needs the headings {', '.join(map(str, expected))}, in that order")
        return {key: _joined(rows)}

    return Chart(read, lambda key, table: (list(map(str, expected)), _split(table[key])), None, rolls, corner)


def under(columns: str, read_heading: Callable[[str], int], rolls: int = 6) -> Chart:
    """A table whose headings are kept beside it, under the key `columns`."""
    return Chart(
        lambda key, headings, rows: {columns: list(map(read_heading, headings)), key: _joined(rows)},
        lambda key, table: (list(map(str, table[columns])), _split(table[key])),
        headings=columns,
        rolls=rolls,
    )


def faults_of(key: Key, rows: Sequence[str], width: int, results: Collection[str]) -> Iterator[Problem]:
    for die, row in enumerate(rows):
        if len(row.split()) != width:
            yield Problem((*key, die), f"{row[:80]!r} needs {width} results")
        for cell in sorted(set(row.split()) - set(results)):
            yield Problem((*key, die), unknown("result", cell, results))
