"""A counter-based die: roll number n depends on the seed and n alone."""

from collections.abc import Sequence
from typing import Annotated

from tkenv.errors import TkError
from tkenv.jit.kernels import kernel
from tkenv.jit.records import DERIVED, I8, I16, I64, NONE, Record, array, record

MAX_LOADED = 16
_LOW = 0xFFFFFFFF


@record
class Dice(Record):
    seed: I64
    rolls: I64
    num_loaded: I8
    loaded: Annotated[list[int], array(I8, MAX_LOADED)]  # results fixed in advance, the next one last
    next_sides: Annotated[I16, DERIVED]  # if it is NONE, the first roll that is not fixed notes its sides here


@record
class Cup(Record):
    """How many markers of each kind can be drawn."""

    counts: Annotated[list[int], array(I16, 64)]


@kernel
def _mix(bits: int) -> int:
    bits &= _LOW
    bits = ((bits ^ (bits >> 16)) * 0x21F0AAAD) & _LOW
    bits = ((bits ^ (bits >> 15)) * 0x735A2D97) & _LOW
    return bits ^ (bits >> 15)


@kernel
def random_bits(seed: int, count: int) -> int:
    """32 well-mixed bits."""
    key = _mix(_mix(seed >> 32) + (seed & _LOW) + 0x3C6EF372)
    return _mix(_mix(key + count) ^ _mix(key ^ (seed >> 32) ^ 0x2545F491))


@kernel
def roll(dice: Dice, sides: int) -> int:
    dice.rolls += 1
    if dice.num_loaded == 0:
        if dice.next_sides == NONE:
            dice.next_sides = sides
        return 1 + ((random_bits(dice.seed, dice.rolls) * sides) >> 32)
    dice.num_loaded -= 1
    result = dice.loaded[dice.num_loaded]
    dice.loaded[dice.num_loaded] = 0
    return result


@kernel
def draw(dice: Dice, cup: Cup) -> int:
    """Take one marker out at random, and return its kind; NONE if the cup is empty. It counts as a roll."""
    total = 0
    for count in cup.counts:
        total += count
    if total == 0:
        return NONE
    kind, left = 0, (roll(dice, total) - 1) % total
    while left >= cup.counts[kind]:
        kind, left = kind + 1, left - cup.counts[kind]
    cup.counts[kind] -= 1
    return kind


@kernel
def renew(dice: Dice, seed: int) -> None:
    """Other rolls from here on."""
    dice.seed, dice.num_loaded = seed, 0
    for index in range(MAX_LOADED):
        dice.loaded[index] = 0


@kernel
def uniform(dice: Dice) -> float:
    """From 0 up to 1. For an agent's own dice, not the game's."""
    dice.rolls += 1
    return random_bits(dice.seed, dice.rolls) / (1 << 32)


def load_dice(dice: Dice, results: Sequence[int], sides: int) -> None:
    """Fix the next rolls."""
    if len(results) > MAX_LOADED or any(result not in range(1, sides + 1) for result in results):
        raise TkError(f"expected at most {MAX_LOADED} die rolls from 1 to {sides}, not {list(results)}")
    dice.num_loaded = len(results)
    dice.loaded[:] = [*reversed(results), *[0] * (MAX_LOADED - len(results))]


def reseed(dice: Dice, seed: int) -> None:
    """Forget everything about past and future rolls."""
    dice.seed, dice.rolls = seed, 0
    load_dice(dice, [], 0)
