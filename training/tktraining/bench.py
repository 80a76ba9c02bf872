"""Random play through `VectorGame` on one core, beside OpenSpiel's chess driven from Python."""

import importlib.util
import os
import platform
import random
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

import tkenv
from tktraining.config import ConfigError
from tktraining.lengths import short_scenarios

FORMAT_VERSION = 1
NUM_GAMES = 64  # as many as training plays at once
MODES = {"plain": False, "observed": True}


def _engine(scenario: str, observed: bool) -> Iterator[int]:
    """Play on without end, yielding the number of decisions made. One uniform number picks each action."""
    games, rng = tkenv.VectorGame(scenario, num_games=NUM_GAMES, seed=0), np.random.default_rng(0)
    while True:
        batch = games.observe(features=observed)
        first, counts = batch.offsets[:-1], batch.offsets[1:] - batch.offsets[:-1]
        games.step(batch.actions[first + (rng.random(NUM_GAMES) * counts).astype(np.int64)])
        yield NUM_GAMES


def _chess(observed: bool) -> Iterator[int]:
    """The same for chess, a whole game at a time."""
    import pyspiel

    chess, uniform = pyspiel.load_game("chess"), random.Random(0).random
    while True:
        state, moves = chess.new_initial_state(), 0
        while legal := state.legal_actions():
            if observed:
                state.observation_tensor()
            state.apply_action(legal[int(uniform() * len(legal))])
            moves += 1
        yield moves


def _rate(play: Iterator[int], seconds: float) -> float:
    """Decisions per second of this process's CPU time, which other programs disturb less than the clock."""
    decisions, start = 0, time.process_time()
    while (used := time.process_time() - start) < seconds or not decisions:
        decisions += next(play)
    return decisions / used


@contextmanager
def _one_core() -> Iterator[None]:
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def measure(
    scenario: str | None = None,
    seconds: float = 1.0,
    repeats: int = 5,
    on_repeat: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Decisions per second, by default in the largest short scenario. The players take turns, `seconds` each."""
    if not 0 < seconds < np.inf or repeats < 1:
        raise ConfigError("the seconds and the repeats must be more than zero")
    scenario = scenario or max(short_scenarios(), key=lambda name: tkenv.scenario_info(name).ground_units)
    tkenv.scenario_info(scenario)
    tkenv.warm_up(features=True)
    engines: dict[str, Callable[[bool], Iterator[int]]] = {"tkenv": partial(_engine, scenario)}
    if importlib.util.find_spec("pyspiel"):
        engines["openspiel_chess"] = _chess
    plays = {(name, mode): start(observed) for mode, observed in MODES.items() for name, start in engines.items()}
    rates: dict[tuple[str, str], list[float]] = {key: [] for key in plays}
    with _one_core():
        for play in plays.values():
            next(play)  # loading is not play
        for repeat in range(repeats):
            for key, play in plays.items():
                rates[key].append(_rate(play, seconds))
            on_repeat(repeat + 1, repeats)
    medians = {key: statistics.median(each) for key, each in rates.items()}
    return {
        "format_version": FORMAT_VERSION,
        "scenario": scenario,
        "rules_version": tkenv.VectorGame(scenario, num_games=1, seed=0).rules_version,
        "num_games": NUM_GAMES,
        "platform": platform.platform(),
        "decisions_per_second": {
            name: {mode: {"median": medians[name, mode], "repeats": rates[name, mode]} for mode in MODES}
            for name in engines
        },
        "ratios": {mode: medians["tkenv", mode] / medians["openspiel_chess", mode] for mode in MODES}
        if "openspiel_chess" in engines
        else None,
    }
