"""An even sample of each faction's decisions of each kind."""

from collections import Counter, defaultdict
from typing import Generic, TypeVar

import numpy as np

Key = tuple[str, str]  # a faction and a kind
Sample = TypeVar("Sample")


class Samples(Generic[Sample]):
    def __init__(self, most: int, rng: np.random.Generator) -> None:
        self.kept, self.counts = defaultdict[Key, list[Sample]](list), Counter[Key]()
        self._most, self._rng = most, rng

    def add(self, key: Key, sample: Sample) -> None:
        self.counts[key] += 1
        count = self.counts[key]
        if (at := count - 1 if count <= self._most else self._rng.integers(count)) < self._most:
            self.kept[key][at : at + 1] = [sample]
