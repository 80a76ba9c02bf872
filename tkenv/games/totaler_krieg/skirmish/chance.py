"""Random choices that are the same on every machine, and in every version of Python and NumPy."""

import hashlib
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar

T = TypeVar("T")


def _words(key: str) -> Iterator[int]:
    for block in count():
        yield from struct.unpack("<8Q", hashlib.blake2b(f"{key}/{block}".encode()).digest())


class Chance:
    """The stream of choices that a key names."""

    def __init__(self, key: str) -> None:
        self._words = _words(key)

    def below(self, limit: int) -> int:
        return next(self._words) % limit

    def between(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def percent(self, chance: int) -> bool:
        return self.below(100) < chance

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: next(self._words))
