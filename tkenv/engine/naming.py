"""A record as plain data, by field and by name, so that it survives new fields and new numbering.

An array becomes a table of its entries that are not all zero; records with a name are all listed.
A field that the data lacks stays as it was.
"""

import ctypes
from collections.abc import Mapping
from functools import cache
from typing import Any

from tkenv.jit.records import DERIVED, NONE, Keyed, Named, Record, fields_of

Tables = Mapping[str, Mapping[int, str]]
_SMALL = 128  # bytes


@cache
def _table(notes: tuple[Any, ...], kind: type[Named | Keyed]) -> str | None:
    return next((note.table for note in notes if isinstance(note, kind)), None)


def to_names(value: Record, tables: Tables, known: dict[tuple[type, bytes], Any] | None = None) -> dict[str, Any]:
    """`known` keeps the small records that have been converted, and the result shares them."""

    def convert(item: Any, table: str | None) -> Any:
        if isinstance(item, ctypes.Structure):
            struct: Any = item
            if known is None or ctypes.sizeof(item) > _SMALL:
                return to_names(struct, tables, known)
            if (key := (type(item), bytes(item))) not in known:
                known[key] = to_names(struct, tables)
            return known[key]
        return item if table is None else tables[table].get(item)

    data: dict[str, Any] = {}
    for name, notes in fields_of(type(value)).items():
        if DERIVED in notes:
            continue
        field, keys = getattr(value, name), _table(notes, Keyed)
        if isinstance(field, ctypes.Array):
            labels = tables[keys] if keys else {index: str(index) for index in range(len(field))}
            entries = ((label, field[index]) for index, label in labels.items())
            data[name] = {
                label: convert(item, None)
                for label, item in entries
                if ((keys or any(bytes(item))) if isinstance(item, ctypes.Structure) else item)
            }
        else:
            data[name] = convert(field, _table(notes, Named))
    return data


def from_names(target: Record, data: Any, tables: Tables) -> None:
    """Write `to_names` data into a record. Raises ValueError, naming the field, for anything that does not fit."""
    _read(target, data, {table: {name: index for index, name in names.items()} for table, names in tables.items()}, "")


def _entries(data: Any, known: Mapping[str, Any], path: str) -> list[tuple[str, Any, Any]]:
    if not isinstance(data, dict):
        raise ValueError(f"{path or 'the position'} is not a table")
    if strangers := data.keys() - known.keys():
        raise ValueError(f"{path or 'the position'} has an unknown entry {min(strangers)!r}")
    return [(key, known[key], value) for key, value in data.items()]


def _read(target: Any, data: Any, numbers: Mapping[str, Mapping[str, int]], path: str) -> None:
    stored = {name: notes for name, notes in fields_of(type(target)).items() if DERIVED not in notes}
    for name, notes, value in _entries(data, stored, path):
        field, where = getattr(target, name), f"{path}.{name}".lstrip(".")
        if isinstance(field, ctypes.Structure):
            _read(field, value, numbers, where)
        elif isinstance(field, ctypes.Array):
            keys = _table(notes, Keyed)
            indexes = numbers[keys] if keys else {str(index): index for index in range(len(field))}
            if not keys or not isinstance(field[0], ctypes.Structure):  # entries that are zero are not listed
                ctypes.memset(field, 0, ctypes.sizeof(field))
            for label, index, item in _entries(value, indexes, where):
                if isinstance(field[index], ctypes.Structure):
                    _read(field[index], item, numbers, f"{where}.{label}")
                else:
                    field[index] = _fitting(notes[0]._type_, item, f"{where}.{label}")
        elif table := _table(notes, Named):
            if value is not None and (not isinstance(value, str) or value not in numbers[table]):
                raise ValueError(f"{where} names an unknown {table}, {value!r}")
            setattr(target, name, NONE if value is None else numbers[table][value])
        else:
            setattr(target, name, _fitting(notes[0], value, where))


def _fitting(ctype: Any, value: Any, path: str) -> int:
    if not isinstance(value, int) or ctype(value).value != value:
        raise ValueError(f"{path} cannot be {value!r}")
    return value
