"""The cells of a CSV file, and what a spreadsheet may do to them."""

import csv
import io
import re
from collections.abc import Iterator

from tkenv.errors import ScenarioError
from tkenv.files.formulas import escape_formulas, unescape_formulas

MAX_COLUMNS = 200
_MONTH = (
    r"(?:jan|janv|ene|gen|feb|f[eé]vr?|m[aä]r|mrz|mars|mrt|a[pbv]r|ma[iyg]|mei|jun|juin|giu|jul|juil|lug|aug|ago|août"
    r"|sep|sept|set|o[cku]t|ott|nov|d[eéi][cz]|january|february|march|april|june|july|august|september|october"
    r"|november|december)\.?"
)
_DATE = re.compile(
    rf"(?:\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d{{2,4}})?|{_MONTH}[-./ ]+\d\d?(?:,? \d{{4}})?"
    r"|\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{4}|\d\d?([./])\d\d?\3\d\d|\d\d?-(?:0\d-\d\d|\d\d?-0\d)"
    r"|[345]\d{4}|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)(?:[ t]\d\d?:\d\d(?::\d\d)?)?",
    re.IGNORECASE,
)
_KEPT_NUMBER = re.compile("0|[1-9][0-9]{0,3}")
_CONVERTED = re.compile(r"'.*|[(.$€£]?\d[\d.,:/%)e+-]*|true|false", re.DOTALL | re.IGNORECASE)

Row = tuple[int, list[str]]  # with the number of its first line


class Cell(str):
    """Text from a sheet, which may stand for a list."""

    def items(self) -> list[str]:
        """Commas separate them only in a cell that has no semicolon."""
        return [each.strip() for each in re.split(r"[;|\n]" if ";" in self else r"[,|\n]", self) if each.strip()]

    @classmethod
    def of(cls, items: list[str]) -> "Cell":
        return cls("; ".join(items) + ";" * (len(items) == 1 and "," in items[0]))


class _Guarded(str):
    """Text that a spreadsheet was told to leave alone."""


def looks_like_a_date(text: str) -> bool:
    return not isinstance(text, _Guarded) and bool(_DATE.fullmatch(text))


def _unguarded(text: str) -> str:
    """Without the apostrophe or the ="..." that keeps a spreadsheet from converting it."""
    text = text.strip()
    bare = text[2:-1] if re.fullmatch('=".*"', text) else unescape_formulas(text)
    return text if bare == text else _Guarded(bare.strip())


def _guarded(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would take for a date, a number or a formula."""
    converted = _DATE.fullmatch(text) or (_CONVERTED.fullmatch(text) and not _KEPT_NUMBER.fullmatch(text))
    return escape_formulas(text, as_text=bool(converted))


def parse_rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    """The rows that are not blank, without empty cells at their ends."""
    quoted = re.compile(rf'((?:^|(?<=[{delimiter}\n])) *+"(?:[^"]|"")*+") *+')
    text = quoted.sub(r"\1", text)  # `csv` allows no spaces after the closing mark
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield line, list(map(_unguarded, cells[: MAX_COLUMNS + 1]))
            line = reader.line_num + 1
    except csv.Error as problem:
        if strict:
            raise ScenarioError(f"line {line}: {problem}; check its quotation marks") from None


def as_csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8
