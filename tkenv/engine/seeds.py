"""What counts as a seed, and the seeds that are derived from one."""

import hashlib
import operator
import secrets
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tkenv.errors import TkError

SEED_LIMIT = 2**63
FIRST_DERIVED_SEED = 2**62  # the arena, evaluation and training all start their games on seeds below it
_DERIVED_STARTS = 2**61  # as many seeds again lie above the last start, so that no series runs out


def checked_seed(seed: int | None) -> int:
    """The seed as a plain integer; a random one for None."""
    if seed is None:
        return secrets.randbits(62)
    try:
        number = operator.index(seed)
    except TypeError:
        number = -1
    if not 0 <= number < SEED_LIMIT:
        raise TkError(f"a seed is an integer from 0 to 2**63 - 1, not {seed!r}")
    return number


def checked_seeds(seed: int | None, seeds: Sequence[int] | None, count: int) -> list[int]:
    """The seeds of `count` games, given one by one or as the first of a row."""
    if seeds is None:
        first = checked_seed(seed)
        return [(first + slot) % SEED_LIMIT for slot in range(count)]
    if seed is not None or count_of(seeds) != count:
        raise TkError(f"give either one seed, or {count} seeds")
    return [checked_seed(each) for each in seeds]


def count_of(seeds: Sequence[int]) -> int:
    try:
        return len(seeds)
    except (TypeError, OverflowError):
        raise TkError(f"seeds are a list of integers, one for each game, not {seeds!r}") from None


def drawn_seed(generator: np.random.Generator) -> int:
    return FIRST_DERIVED_SEED + int(generator.integers(_DERIVED_STARTS))


def agent_seed(seed: int, faction: str) -> int:
    """What an agent is told: not the game's own seed, from which it could work out the dice."""
    return int(np.random.SeedSequence([seed, *faction.encode()]).generate_state(1)[0])


class LaterSeeds:
    """The seeds on which the slots of a batch restart.

    They count up from a hash of all the seeds that the batch began with, so batches that began differently do not meet.
    Each slot has a series of its own, which does not depend on when the others finish. But where games share maps, all
    slots take from one series, or they would drift apart until no two were on one map.
    """

    def __init__(self, num_games: int, games_per_map: int) -> None:
        self.upcoming = np.zeros(num_games if games_per_map == 1 else 1, np.int64)
        self._num_games, self._games_per_map, self._next_dice = num_games, games_per_map, 0

    def follow(self, seeds: Sequence[int | None], slots: Iterable[int]) -> None:
        """These slots have been started on their entries in `seeds`."""
        hashed = int.from_bytes(hashlib.blake2b(repr(list(seeds)).encode(), digest_size=8).digest())
        first, chosen = FIRST_DERIVED_SEED + hashed % _DERIVED_STARTS, np.fromiter(slots, np.int64)
        self._next_dice = first ^ _DERIVED_STARTS >> 1  # far from the series of any slot
        if self._games_per_map == 1:
            self.upcoming[chosen] = first + chosen
        elif len(chosen) == self._num_games:
            self.upcoming[0] = first + -first % self._games_per_map

    def for_dice(self, count: int) -> NDArray[np.int64]:
        """New seeds for games that are under way."""
        self._next_dice += count
        return np.arange(self._next_dice - count, self._next_dice)

    def take(self, slot: int) -> int:
        series = slot % len(self.upcoming)
        seed = int(self.upcoming[series])
        self.upcoming[series] += len(self.upcoming)
        return seed
