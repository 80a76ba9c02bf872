"""A set of the hexes around one, as a value that fits a vector register. For compiled kernels only.

A patch has 16 rows of 16 bits in axial coordinates, so each direction is the same shift from every row. The hex that it
is around is bit CENTRE of row CENTRE. Patches combine with `&`, `|` and `~`, and `<< 1` moves their hexes east.
"""

import functools
import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

from tkenv.hexmap.grid import Grid

SIZE, CENTRE = 16, 8
_VECTOR, _INDEX = ir.VectorType(ir.IntType(16), SIZE), ir.IntType(32)


def tabulate(grid: Grid, sets: NDArray[np.bool_]) -> NDArray[np.uint16]:
    """Sets that never change, given as [set, hex], as [the centre's q, set, row]. A patch is 16 of those rows."""
    q, r = np.array([grid.axial(hex_) for hex_ in range(len(grid))]).T
    q, r = q - q.min(), r - r.min()
    padded = np.zeros((q.max() + SIZE, len(sets), r.max() + SIZE), np.uint16)
    padded[q + CENTRE, :, r + CENTRE] = sets.T
    return np.bitwise_or.reduce([padded[bit : bit + q.max() + 1] << bit for bit in range(SIZE)])  # type: ignore[no-any-return]


class _PatchType(types.Type):  # type: ignore[misc]
    pass


class _PatchModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_PATCH = _PatchType("patch")
register_model(_PatchType)(_PatchModel)


def _lanes(*indexes: int) -> Any:
    return ir.VectorType(_INDEX, len(indexes))(list(indexes))


def _splat(builder: Any, value: Any, kind: Any) -> Any:
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), _INDEX(0))
    return builder.shuffle_vector(first, first, _lanes(*[0] * kind.count))


def _load(builder: Any, record: Any, offset: Any, kind: Any) -> Any:
    address = builder.gep(builder.bitcast(record, cgutils.voidptr_t), [offset])
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1)


def _teach(function: Any, generate: Any, result: Any, *parameters: Any) -> None:
    """Have Numba compile a function, or an operator, as `generate(builder, *arguments)`. Integers arrive as int64."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return generate(
            builder,
            *(
                context.cast(builder, value, kind, types.int64) if isinstance(kind, types.Integer) else value
                for value, kind in pairs
            ),
        )

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: Any, _: Any) -> Any:
            fits = len(given) == len(parameters) and all(map(isinstance, given, parameters))
            return result(*given) if fits else None

    infer_global(function)(Template)
    lower_builtin(function, *parameters)(lower)


class Patch:
    _numba_type_ = _PATCH

    if TYPE_CHECKING:

        def __and__(self, other: "Patch") -> "Patch": ...
        def __or__(self, other: "Patch") -> "Patch": ...
        def __invert__(self) -> "Patch": ...
        def __lshift__(self, hexes: int) -> "Patch": ...
        def __rshift__(self, hexes: int) -> "Patch": ...


def centre(present: int) -> Patch:
    """The central hex alone, or with 0 no hex."""
    raise NotImplementedError


def north(patch: Patch) -> Patch:
    """Every hex moved one row, in direction 1."""
    raise NotImplementedError


def south(patch: Patch) -> Patch:
    raise NotImplementedError


def rows_in(patch: Patch) -> int:
    """One bit for each row that holds a hex."""
    raise NotImplementedError


def row_of(patch: Patch, row: int) -> int:
    raise NotImplementedError


def count_in(patch: Patch) -> int:
    raise NotImplementedError


def stored(table: object, index: int) -> Patch:
    """From a record that holds what `tabulate` gave, starting at this entry."""
    raise NotImplementedError


def exceeding(field: object, hex_: int, odd_row: int, width: int, flip: int, mask: int, limit: int) -> Patch:
    """Where `(byte ^ flip) & mask > limit`, in a record with a byte for each hex of a grid `width` hexes wide.

    Beyond the map the answer is arbitrary, and up to nine rows of bytes on either side of the record are read.
    """
    raise NotImplementedError


def _exceeding(builder: Any, field: Any, hex_: Any, odd: Any, width: Any, flip: Any, mask: Any, limit: Any) -> Any:
    word, rows = hex_.type, []
    for row in range(-CENTRE, SIZE - CENTRE):
        shift = builder.add(builder.ashr(builder.add(odd, word(row)), word(1)), word(-CENTRE))
        start = builder.add(builder.add(hex_, builder.mul(width, word(row))), shift)
        rows.append(_load(builder, field, start, ir.VectorType(ir.IntType(8), SIZE)))
    pairs, found = ir.VectorType(ir.IntType(8), 2 * SIZE), ir.VectorType(_INDEX, SIZE // 2)(None)
    flip, mask, limit = (_splat(builder, each, pairs) for each in (flip, mask, limit))
    for index in range(SIZE // 2):
        both = builder.shuffle_vector(rows[2 * index], rows[2 * index + 1], _lanes(*range(2 * SIZE)))
        passed = builder.icmp_signed(">", builder.and_(builder.xor(both, flip), mask), limit)
        found = builder.insert_element(found, builder.bitcast(passed, _INDEX), _INDEX(index))
    return builder.bitcast(found, _VECTOR)


def _centre(builder: Any, present: Any) -> Any:
    bit = builder.shl(builder.trunc(present, _VECTOR.element), _VECTOR.element(CENTRE))
    return builder.insert_element(_VECTOR(None), bit, _INDEX(CENTRE))


def _rows_in(builder: Any, patch: Any) -> Any:
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", patch, _VECTOR(None)), _VECTOR.element), _WORD)


def _count_in(builder: Any, patch: Any) -> Any:
    words = builder.bitcast(patch, ir.VectorType(_WORD, SIZE * SIZE // 64))
    counts = [builder.ctpop(builder.extract_element(words, _INDEX(index))) for index in range(words.type.count)]
    return functools.reduce(builder.add, counts)


_WORD, _P, _I = ir.IntType(64), _PatchType, types.Integer
_teach(operator.and_, ir.IRBuilder.and_, _PATCH, _P, _P)
_teach(operator.or_, ir.IRBuilder.or_, _PATCH, _P, _P)
_teach(operator.invert, ir.IRBuilder.not_, _PATCH, _P)
_teach(operator.lshift, lambda code, patch, by: code.shl(patch, _splat(code, by, _VECTOR)), _PATCH, _P, _I)
_teach(operator.rshift, lambda code, patch, by: code.lshr(patch, _splat(code, by, _VECTOR)), _PATCH, _P, _I)
_teach(north, lambda code, patch: code.shuffle_vector(patch, _VECTOR(None), _lanes(SIZE, *range(SIZE - 1))), _PATCH, _P)
_teach(south, lambda code, patch: code.shuffle_vector(patch, _VECTOR(None), _lanes(*range(1, SIZE + 1))), _PATCH, _P)
_teach(centre, _centre, _PATCH, _I)
_teach(rows_in, _rows_in, types.int64, _P)
_teach(count_in, _count_in, types.int64, _P)
_teach(row_of, lambda code, patch, row: code.zext(code.extract_element(patch, row), _WORD), types.int64, _P, _I)
_teach(stored, lambda code, table, at: _load(code, table, code.add(at, at), _VECTOR), _PATCH, types.Record, _I)
_teach(exceeding, _exceeding, _PATCH, types.Record, *[_I] * 6)
