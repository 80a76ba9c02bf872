"""Records of floats as the rows of a table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.jit.records import Record, dtype_of, fields_of

# A column whose name starts with "identity_" holds a whole number over this, which float16 keeps exactly; 0 is none.
IDENTITIES = 1024


def column_names(cls: Any) -> tuple[str, ...]:
    names: list[str] = []
    for name, (ctype, *_) in fields_of(cls).items():
        names += [f"{name}_{inner}" for inner in column_names(ctype)] if issubclass(ctype, Record) else [name]
    return tuple(names)


def as_records(table: NDArray[np.float32], cls: Any) -> Any:
    """The same memory, for a kernel."""
    return np.frombuffer(np.ascontiguousarray(table), dtype_of(cls))
