"""Logs each change to some parts of a position, so that a replay can draw them without playing again.

Such an event has the kind "record", and says which `field` now has what `value`: "areas/Poland/status", "conquered".
"""

import ctypes
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.events import RECORD, Event
from tkenv.engine.log import Entry
from tkenv.engine.naming import Tables
from tkenv.jit.records import NONE, Keyed, Named, fields_of, to_bytes


class Recorded(NamedTuple):
    fields: tuple[str, ...]  # of the state; any arrays in them are `Keyed` and hold records
    but: tuple[str, ...] = ()  # fields within them that are secret or fleeting


class _Field(NamedTuple):
    path: str
    offset: int
    ctype: Any
    table: str | None  # what its value names


class Ledger:
    def __init__(self, state: Any, recorded: Recorded, tables: Tables) -> None:
        self._state, self._recorded, self._tables = state, recorded, tables
        parts = [getattr(state, name) for name in recorded.fields]
        self._start = min(part.offset for part in parts)
        self._size = max(part.offset + part.size for part in parts) - self._start

    def _walk(self, record: Any, path: str, offset: int) -> Iterator[_Field]:
        for name, (ctype, *notes) in fields_of(record).items():
            if name in self._recorded.but or (record is self._state and name not in self._recorded.fields):
                continue
            at = offset + getattr(record, name).offset
            table = next((note.table for note in notes if isinstance(note, Named | Keyed)), None)
            if issubclass(ctype, ctypes.Array):
                for index, key in self._tables[str(table)].items():
                    yield from self._walk(
                        ctype._type_, f"{path}{name}/{key}/", at + index * ctypes.sizeof(ctype._type_)
                    )
            elif issubclass(ctype, ctypes.Structure):
                yield from self._walk(ctype, f"{path}{name}/", at)
            else:
                yield _Field(path + name, at, ctype, table)

    @cached_property
    def _fields(self) -> list[_Field]:
        return list(self._walk(self._state, "", 0))

    @cached_property
    def _by_path(self) -> dict[str, _Field]:
        return {field.path: field for field in self._fields}

    @cached_property
    def _field_at(self) -> NDArray[np.int64]:
        numbers = np.full(self._size, NONE)
        for number, field in enumerate(self._fields):
            numbers[field.offset - self._start :][: ctypes.sizeof(field.ctype)] = number
        return numbers

    def glance(self, state: Any) -> bytes:
        """The part of a position that `changes` compares."""
        return ctypes.string_at(ctypes.addressof(state) + self._start, self._size)

    def changes(self, before: bytes, after: bytes) -> bytes:
        """Packed log entries for what differs between two glances."""
        packed, differs = b"", np.frombuffer(before, np.uint8) != np.frombuffer(after, np.uint8)
        for number in sorted(set(self._field_at[differs].tolist()) - {NONE}):
            field, entry = self._fields[number], Entry()
            entry.kind, entry.unit = RECORD, number
            entry.value = field.ctype.from_buffer_copy(after, field.offset - self._start).value
            packed += to_bytes(entry)
        return packed

    def event(self, number: int, value: int) -> Event:
        field = self._fields[number]
        said = value if field.table is None else self._tables[field.table].get(value, "")
        return Event("record", details={"field": field.path, "value": said})

    def apply(self, state: Any, event: Event) -> None:
        """Repeat a change. The indexes must be rebuilt afterwards."""
        field, value = self._by_path[str(event.details["field"])], event.details["value"]
        if field.table is not None:
            value = {name: number for number, name in self._tables[field.table].items()}[str(value)] if value else NONE
        field.ctype.from_buffer(state, field.offset).value = value
