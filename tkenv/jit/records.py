"""Fixed-size records that plain Python, Numba kernels and mypy all understand.

A record is an annotated ctypes structure. Besides its C type, a field's annotation may say how it is stored in a
save: `Named` if its value stands for a name, `Keyed` if its index does, `DERIVED` if it is rebuilt on loading.
"""

import ctypes
import mmap
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, get_type_hints

import numba
import numpy as np
from numba.extending import typeof_impl
from numpy.typing import NDArray

if TYPE_CHECKING:

    class Record:
        """The ctypes stubs accept any attribute, which would hide typos."""

else:
    Record = ctypes.Structure

R = TypeVar("R", bound=Record)

NONE = -1
HUGE_PAGE = 2 << 20
_ITSELF = property(partial(next, iter(())))  # as `lambda self: self`, but it runs no Python

Flag = Annotated[bool, ctypes.c_bool]
I8 = Annotated[int, ctypes.c_int8]
I16 = Annotated[int, ctypes.c_int16]
I32 = Annotated[int, ctypes.c_int32]
I64 = Annotated[int, ctypes.c_int64]
F64 = Annotated[float, ctypes.c_double]
F32 = Annotated[float, ctypes.c_float]


@dataclass(frozen=True)
class Named:
    table: str


@dataclass(frozen=True)
class Keyed:
    table: str


DERIVED = "derived"


def array(item: Any, length: int) -> Any:
    """The C type of `length` records or scalars."""
    return (item.__metadata__[0] if hasattr(item, "__metadata__") else item) * length


@cache
def dtype_of(ctype: Any) -> np.dtype[Any]:
    if issubclass(ctype, ctypes.Array):
        return np.dtype((dtype_of(ctype._type_), (ctype._length_,)))
    if issubclass(ctype, ctypes.Structure):
        return np.dtype([(name, dtype_of(field)) for name, field, *_ in ctype._fields_], align=True)
    dtype: np.dtype[Any] = np.dtype(ctype)
    return dtype


def fields_of(cls: Any) -> dict[str, tuple[Any, ...]]:
    """Each field's C type, followed by the rest of its annotation."""
    return _fields_of(cls)


@cache
def _fields_of(cls: Any) -> dict[str, tuple[Any, ...]]:
    hints = get_type_hints(cls, include_extras=True)
    return {name: getattr(hint, "__metadata__", (hint,)) for name, hint in hints.items()}


def record(cls: type[R]) -> type[R]:
    """Lay the class out from its annotations, and teach Numba to take its instances."""
    struct: Any = cls
    struct._fields_ = [(name, notes[0]) for name, notes in fields_of(struct).items()]
    struct._numba_type_ = numba.from_dtype(dtype_of(struct))
    typeof_impl.register(cls)(lambda value, context: struct._numba_type_)
    struct.data = _ITSELF  # Numba unboxes a record through `.data`; a test pins this
    return cls


def to_bytes(value: Record) -> bytes:
    struct: Any = value
    return bytes(struct)


def from_bytes(cls: type[R], data: Any) -> R:
    struct: Any = cls
    copied: R = struct.from_buffer_copy(data)
    return copied


def copy_of(value: R) -> R:
    return from_bytes(type(value), value)


def _zeros(size: int, dense: bool) -> NDArray[np.uint8]:
    """In huge pages where the system has them: a batch of games spans more small ones than a processor can map."""
    if size < HUGE_PAGE or not hasattr(mmap, "MADV_HUGEPAGE"):
        return np.zeros(size, np.uint8)
    memory = mmap.mmap(-1, size + 2 * HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    with suppress(OSError):
        memory.madvise(mmap.MADV_HUGEPAGE if dense else mmap.MADV_NOHUGEPAGE)
    block = np.frombuffer(memory, np.uint8)
    return block[-block.ctypes.data % HUGE_PAGE :][:size]


class RecordArray(Generic[R]):
    """Zeroed records in one block: `array` is for kernels, `raw` for copying, and indexing gives a live record."""

    def __init__(self, cls: type[R], length: int, dense: bool = True) -> None:
        """Unless it is `dense`, most of each record is never used."""
        struct: Any = cls
        self.raw = _zeros(length * ctypes.sizeof(struct), dense).reshape(length, -1)
        self._records = (struct * length).from_buffer(self.raw)
        self.array: Any = self._records if numba.config.DISABLE_JIT else self.raw.reshape(-1).view(dtype_of(struct))

    def __getitem__(self, index: int) -> R:
        item: R = self._records[index]
        return item

    def __setitem__(self, index: int, value: R) -> None:
        self._records[index] = value
