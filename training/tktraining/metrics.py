"""A run's `metrics.csv`: a row for each update, and a column for each figure that TensorBoard gets."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path

from tkenv.files.formulas import escape_formulas, unescape_formulas
from tkenv.files.sizes import GB, read_bytes
from tkenv.storage.atomic import write_atomically
from tktraining.config import ConfigError

METRICS_FILE = "metrics.csv"
Row = dict[str, float]


def read_metrics(folder: Path) -> list[Row]:
    """Without the cells that are empty. A run that is older than this file has no rows."""
    if not (path := folder / METRICS_FILE).exists():
        return []
    try:
        rows = csv.DictReader(io.StringIO(read_bytes(path, GB, ConfigError).decode("utf-8-sig")))
        found = [{unescape_formulas(name): float(cell) for name, cell in row.items() if cell} for row in rows]
        return sorted(filter(None, found), key=lambda row: row["decisions"])
    except (ValueError, TypeError, KeyError, csv.Error):
        raise ConfigError(f"{path} is not as tk train wrote it; move it away to go on without it") from None


def write_table(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    """As CSV, with the columns in the order in which they first come up."""
    rows, text = list(rows), io.StringIO()
    names = list(dict.fromkeys(name for row in rows for name in row))
    csv.writer(text).writerows(map(_cell, line) for line in (names, *(map(row.get, names) for row in rows)))
    write_atomically(path, text.getvalue().encode(errors="backslashreplace"))


def _cell(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else f"{value:.6g}"
    return escape_formulas(value) if isinstance(value, str) else value
