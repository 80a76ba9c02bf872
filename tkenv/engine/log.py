"""The buffer in which kernels report what happened."""

from typing import Annotated

from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, I32, Record, array, dtype_of, record

CAPACITY = 8192
HIGH_WATER = CAPACITY // 2  # no single step writes more than the rest


@record
class Entry(Record):
    kind: I16
    unit: I16
    origin: I16
    place: I16
    value: I16
    detail: I16


ENTRY_SIZE = dtype_of(Entry).itemsize


@record
class Log(Record):
    count: I32
    entries: Annotated[list[Entry], array(Entry, CAPACITY)]


@kernel
def note(log: Log, kind: int, unit: int, origin: int, place: int, value: int, detail: int) -> None:
    entry = log.entries[log.count]
    entry.kind = kind
    entry.unit = unit
    entry.origin = origin
    entry.place = place
    entry.value = value
    entry.detail = detail
    log.count += 1
