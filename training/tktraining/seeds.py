"""Ranges of game seeds that cannot meet: the arena's, evaluation's during training, the suites' and training's own."""

import numpy as np

from tktraining.config import ConfigError

BLOCK = 1_000_000  # game seeds per arena seed
ARENA_SEEDS = 1 << 32
MOST_GAMES = 900_000
SUITE_SEEDS = range(MOST_GAMES, BLOCK)  # the end of the first block, which no match reaches
FIRST_TRAINING_SEED = 1 << 53  # the others stay below it, so that JSON readers hold them exactly


def arena_seeds(seed: int, count: int) -> range:
    """The game seeds of a match. Matches with different seeds share no game."""
    if not 0 <= seed < ARENA_SEEDS:
        raise ConfigError(f"the seed must be from 0 to {ARENA_SEEDS - 1}, not {seed}")
    if not 1 <= count <= MOST_GAMES:
        raise ConfigError(f"the number of games must be from 1 to {MOST_GAMES}, not {count}")
    return range(seed * BLOCK, seed * BLOCK + count)


def evaluation_seeds(count: int, final: bool) -> range:
    """The game seeds of a run's evaluations, the same for every run."""
    first = (ARENA_SEEDS + final) * BLOCK
    return range(first, first + count)


def trial_seeds(seed: int, trial: int, count: int) -> range:
    """The game seeds of a league's trial. They select bots, so they are among training's own."""
    first = training_seed(np.random.default_rng([seed, trial, BLOCK]))
    return range(first, first + count)


def training_seed(rng: np.random.Generator) -> int:
    """The seed of a `VectorGame` to train on."""
    return int(rng.integers(FIRST_TRAINING_SEED, 1 << 62))
