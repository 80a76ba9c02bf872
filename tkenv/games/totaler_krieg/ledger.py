"""Logs each change to the areas and the public displays, so that a replay can draw them without playing again.

Such an event has the kind "record", and says which `field` now has what `value`: "areas/Poland/status", "conquered".
"""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tkenv.engine.log import Entry
from tkenv.engine.naming import Tables
from tkenv.engine.ruleset import Event
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import Cause
from tkenv.jit.records import NONE, Keyed, Named, fields_of, to_bytes

RECORD = len(Cause)  # the kind of its log entries
_KEPT = ("case_yellow_used", "displays", "shores", "areas")
_SECRET = ("pending",)
_FLEETING = ("has_pending", "eligible", "blitz", "provoked", "expelling", "infantry", "armor", "colonial")
_STRUCT: Any = State
_START = min(getattr(_STRUCT, name).offset for name in _KEPT)
_SIZE = max(getattr(_STRUCT, name).offset + getattr(_STRUCT, name).size for name in _KEPT) - _START


class _Field(NamedTuple):
    path: str
    offset: int
    ctype: Any
    table: str | None  # what its value names


def _walk(record: Any, path: str, offset: int, tables: Tables) -> Iterator[_Field]:
    for name, (ctype, *notes) in fields_of(record).items():
        if name in _SECRET + _FLEETING or (record is State and name not in _KEPT):
            continue
        at = offset + getattr(record, name).offset
        table = next((note.table for note in notes if isinstance(note, Named | Keyed)), None)
        if issubclass(ctype, ctypes.Array):
            for index, key in tables[str(table)].items():
                yield from _walk(ctype._type_, f"{path}{name}/{key}/", at + index * ctypes.sizeof(ctype._type_), tables)
        elif issubclass(ctype, ctypes.Structure):
            yield from _walk(ctype, f"{path}{name}/", at, tables)
        else:
            yield _Field(path + name, at, ctype, table)


def glance(state: State) -> bytes:
    """The part of a position that `Ledger.changes` compares."""
    struct: Any = state
    return ctypes.string_at(ctypes.addressof(struct) + _START, _SIZE)


class Ledger:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._numbers = {table: {name: index for index, name in names.items()} for table, names in tables.items()}
        self._fields = list(_walk(State, "", 0, tables))
        self._by_path = {field.path: field for field in self._fields}
        self._field_at = np.full(_SIZE, NONE)
        for number, field in enumerate(self._fields):
            self._field_at[field.offset - _START :][: ctypes.sizeof(field.ctype)] = number

    def changes(self, before: bytes, after: bytes) -> bytes:
        """Packed log entries for what differs between two glances."""
        packed, differs = b"", np.frombuffer(before, np.uint8) != np.frombuffer(after, np.uint8)
        for number in sorted(set(self._field_at[differs].tolist()) - {NONE}):
            field, entry = self._fields[number], Entry()
            entry.kind, entry.unit = RECORD, number
            entry.value = field.ctype.from_buffer_copy(after, field.offset - _START).value
            packed += to_bytes(entry)
        return packed

    def event(self, number: int, value: int) -> Event:
        field = self._fields[number]
        said = value if field.table is None else self._tables[field.table].get(value, "")
        return Event("record", details={"field": field.path, "value": said})

    def apply(self, state: State, event: Event) -> None:
        """Repeat a change. The indexes must be rebuilt afterwards."""
        field, said = self._by_path[str(event.details["field"])], event.details["value"]
        value = said if field.table is None else self._numbers[field.table][str(said)] if said else NONE
        field.ctype.from_buffer(state, field.offset).value = value
