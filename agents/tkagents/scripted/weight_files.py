"""A script's weights: a record of floats, whose values lie in a JSON file with a column for each set."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tkenv.jit.records import Record, dtype_of, fields_of


def _names(record: Any) -> list[str]:
    found = []
    for name, (ctype, *_) in fields_of(record).items():
        found += [f"{name}.{inner}" for inner in _names(ctype)] if issubclass(ctype, Record) else [name]
    return found


class WeightFile:
    def __init__(self, path: Path, record: Any) -> None:
        self.path, self._record, self.names = path, record, tuple(_names(record))
        table = json.loads(path.read_text())
        self.standard = np.array([table[name] for name in self.names]).T  # [set, weight]

    def pack(self, weights: ArrayLike | None = None) -> Any:
        """Records from numbers laid out as [game, set, weight]; by default, the file's."""
        numbers = self.standard if weights is None else weights
        return np.array(numbers, np.float32, order="C").reshape(-1).view(dtype_of(self._record))
