"""The speed of what other people's networks and searches need: planes with units, and copies of slots."""

from collections.abc import Callable
from itertools import islice

import numpy as np

import tkenv
from tkenv.catalogue.games import all_games
from tktraining.bench.engine import NUM_GAMES, SETTLING
from tktraining.bench.games import Sample
from tktraining.bench.timing import Json, Play, one_core, ratio, summary, take_turns

SOURCES = 16  # slots that are copied over all the others, as the roots of a search are


def measure_research(scenario: str, seconds: float, repeats: int) -> Json:
    """Every rate but those of the copies is of random play, with that observation at each decision."""
    sample, game = Sample.of(scenario, "random"), tkenv.scenario_info(scenario).game
    copied = sample.batch(NUM_GAMES)
    planes = next(each.benchmark_planes for each in all_games() if each.name == game) or copied.plane_names[:8]
    targets = np.arange(SOURCES, NUM_GAMES)

    def by_views(games: tkenv.VectorGame) -> tkenv.Batch:
        np.stack([games.view(slot).planes() for slot in range(NUM_GAMES)])
        return games.observe()

    def play(observe: Callable[[tkenv.VectorGame], tkenv.Batch]) -> Play:
        games, rng = sample.batch(NUM_GAMES), np.random.default_rng(0)
        while True:
            batch = observe(games)
            games.step(batch.actions[rng.integers(batch.offsets[:-1], batch.offsets[1:])])
            yield NUM_GAMES

    def copy(at_once: bool) -> Play:
        while True:
            if at_once:
                copied.copy(targets % SOURCES, targets)
            for target in () if at_once else targets.tolist():
                copied.place(target, copied.view(target % SOURCES).sample_game(target))
            yield len(targets)

    plays = {
        "step": play(lambda games: games.observe()),
        "features": play(lambda games: games.observe(features=True)),
        "planes": play(lambda games: games.observe(planes=planes, units=True)),
        "views": play(by_views),
        "copy": copy(at_once=True),
        "place": copy(at_once=False),
    }
    with one_core():
        sum(islice(plays["features"], SETTLING))
        rates = take_turns(plays, seconds / 2, repeats)
    return {
        "scenario": scenario,
        "planes": list(planes),
        **{f"{name}_per_second": summary(measured) for name, measured in rates.items()},
        "planes_times_features": ratio(rates["planes"], rates["features"]),
        "copy_times_place": ratio(rates["copy"], rates["place"]),
    }
