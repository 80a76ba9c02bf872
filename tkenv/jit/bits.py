"""Sets of small numbers as bits. `for unit in members(roster)` works in kernels and in Python alike."""

from collections.abc import Iterator
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from tkenv.jit.kernels import kernel
from tkenv.jit.records import I64, Record, array, record

WORDS = 16
_ALL = (1 << 64) - 1
_WORD = ir.IntType(64)


@record
class Roster(Record):
    """A set of the numbers below 1,024, such as counters."""

    words: Annotated[list[int], array(I64, WORDS)]


@kernel
def toggle(roster: Roster, number: int) -> None:
    roster.words[number >> 6] ^= 1 << (number & 63)


@kernel
def empty(roster: Roster) -> None:
    for index in range(WORDS):
        roster.words[index] = 0


def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    return (bits & _ALL).bit_count()


def members(roster: Roster, start: int = 0) -> Iterator[int]:
    """In ascending order, from `start` on. A member that is added or taken out on the way may or may not come up."""
    for index in range(start >> 6, WORDS):
        bits = roster.words[index] & _ALL & (-1 << max(start - 64 * index, 0))
        while bits:
            yield 64 * index + lowest_bit(bits)
            bits &= bits - 1


# The rest teaches Numba these three functions.


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("members", types.int64)


class _MembersModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        variable = types.EphemeralPointer(types.int64)
        super().__init__(
            manager, kind, [("words", types.CPointer(types.int64)), ("index", variable), ("bits", variable)]
        )


def _lowest_bit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(context.cast(builder, arguments[0], signature.args[0], types.int64), cgutils.false_bit)


def _count_bits(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(context.cast(builder, arguments[0], signature.args[0], types.int64))


def _begin(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    word, walk = _WORD, context.make_helper(builder, signature.return_type)
    start = context.cast(builder, arguments[1], signature.args[1], types.int64) if len(arguments) > 1 else word(0)
    inside = builder.icmp_signed("<", start, word(64 * WORDS))
    index = builder.select(inside, builder.lshr(start, word(6)), word(WORDS - 1))
    wanted = builder.select(inside, builder.shl(word(-1), builder.and_(start, word(63))), word(0))
    walk.words = builder.bitcast(arguments[0], word.as_pointer())
    walk.index = cgutils.alloca_once_value(builder, index)
    walk.bits = cgutils.alloca_once_value(builder, builder.and_(builder.load(builder.gep(walk.words, [index])), wanted))
    return walk._getvalue()


def _advance(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    word, walk = _WORD, context.make_helper(builder, signature.args[0], arguments[0])
    test, empty, refill, found, done = (builder.append_basic_block() for _ in range(5))
    result.set_valid(False)
    builder.branch(test)
    with builder.goto_block(test):
        bits, index = builder.load(walk.bits), builder.load(walk.index)
        builder.cbranch(builder.icmp_signed("==", bits, word(0)), empty, found)
    with builder.goto_block(empty):
        builder.cbranch(builder.icmp_signed("<", index, word(WORDS - 1)), refill, done)
    with builder.goto_block(refill):
        builder.store(following := builder.add(index, word(1)), walk.index)
        builder.store(builder.load(builder.gep(walk.words, [following])), walk.bits)
        builder.branch(test)
    with builder.goto_block(found):
        result.set_valid(True)
        result.yield_(builder.add(builder.shl(index, word(6)), builder.cttz(bits, cgutils.true_bit)))
        builder.store(builder.and_(bits, builder.sub(bits, word(1))), walk.bits)
        builder.branch(done)
    builder.position_at_end(done)


register_model(_Members)(_MembersModel)
type_callable(lowest_bit)(lambda context: lambda bits: types.int64)
type_callable(count_bits)(lambda context: lambda bits: types.int64)
type_callable(members)(lambda context: lambda roster, start=None: _Members())
lower_builtin(lowest_bit, types.Integer)(_lowest_bit)
lower_builtin(count_bits, types.Integer)(_count_bits)
lower_builtin(members, types.Record)(_begin)
lower_builtin(members, types.Record, types.Integer)(_begin)
lower_builtin("iternext", _Members)(iternext_impl(RefType.UNTRACKED)(_advance))
