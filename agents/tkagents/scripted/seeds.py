"""`agent_seed` as a kernel, so that a game in a batch draws the strategy that it would draw by itself.

The steps and constants are those of NumPy's `SeedSequence`, whose results NumPy never changes.
"""

from typing import Annotated

from tkagents.scripted.grand_strategies import FACTION_NAMES
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I64, Record, array, record

_LOW, _POOL = 0xFFFFFFFF, 4
_SPELLINGS = tuple(int.from_bytes(name.encode(), "little") for name in FACTION_NAMES)


@record
class Mixer(Record):
    factor: I64
    words: Annotated[list[int], array(I64, 12)]


@kernel
def _times(a: int, b: int) -> int:
    """Modulo 2**32, without overflowing on the way."""
    return (a * (b & 0xFFFF) + ((a * (b >> 16) & 0xFFFF) << 16)) & _LOW


@kernel
def _hashed(mixer: Mixer, value: int, step: int) -> int:
    value ^= mixer.factor
    mixer.factor = _times(mixer.factor, step)
    value = _times(value, mixer.factor)
    return value ^ value >> 16


@kernel
def told_seed(mixer: Mixer, seed: int, faction: int) -> int:
    words, spelling, count = mixer.words, _SPELLINGS[faction], 1 + (seed > _LOW)
    words[0], words[1] = seed & _LOW, seed >> 32
    while spelling:
        words[count] = spelling & 255
        spelling, count = spelling >> 8, count + 1
    mixer.factor = 0x43B0D7E5
    for index in range(_POOL):
        words[index] = _hashed(mixer, words[index], 0x931E8875)
    for source in range(count):
        for index in range(_POOL):
            if index != source:
                added = _hashed(mixer, words[source], 0x931E8875)
                mixed = (_times(0xCA01F9DD, words[index]) - _times(0x4973F715, added)) & _LOW
                words[index] = mixed ^ mixed >> 16
    mixer.factor = 0x8B51F9DD
    return _hashed(mixer, words[0], 0x58F38DED)
