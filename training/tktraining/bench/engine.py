"""The speed of play on one core, and how it scales with threads and with the number of games."""

import ctypes
import gc
import time
from itertools import islice
from typing import Any

import tkenv
from tktraining.bench import peers
from tktraining.bench.games import MODES, Sample, play, play_in_kernel
from tktraining.bench.memory import own_memory
from tktraining.bench.timing import Json, Play, one_core, ratio, summary, take_turns

NUM_GAMES, MANY_GAMES = 256, 2560
SETTLING = 8  # decisions in every game before it is measured, which fill its caches


def _settled(games: tkenv.VectorGame, mode: str) -> Play:
    playing = play(games, mode)
    sum(islice(playing, SETTLING))
    return playing


def _weighed(sample: Sample, mode: str, num_games: int) -> tuple[Play, float]:
    """A batch in play, and the resident bytes that each of its games has added."""
    gc.collect()
    before = own_memory()
    playing = _settled(sample.batch(num_games), mode)
    return playing, (own_memory() - before) / num_games


def measure_play(scenario: str, seconds: float, repeats: int) -> list[Json]:
    """A row for each mode, played through `step` and inside the kernel.

    Scripted play needs the features, so it is set beside chess with its observations.
    """
    samples = {player: Sample.of(scenario, player) for player in ("random", "scripted")}
    rows = []
    for mode in MODES:
        sample = samples[mode.split()[0]]
        _settled(sample.batch(1), mode)  # so that compiled code is not counted as the games' memory
        ours, memory = _weighed(sample, mode, NUM_GAMES)
        chess = {"chess": peers.chess(observed=mode != "random")} if peers.has("pyspiel") else {}
        with one_core():
            compiled = play_in_kernel(sample.batch(NUM_GAMES), mode)
            sum(islice(compiled, SETTLING))
            rates = take_turns({"ours": ours, "compiled": compiled, **chess}, seconds, repeats)
        decisions = summary(rates["ours"])
        rows.append(
            {
                "scenario": scenario,
                "mode": mode,
                "games_at_once": NUM_GAMES,
                "decisions_per_second": decisions,
                "turns_per_second": decisions["median"] / sample.decisions_per_turn,
                "games_per_second": decisions["median"] / sample.decisions_per_game,
                "decisions_per_turn": sample.decisions_per_turn,
                "bytes_per_game": memory,
                "chess_per_second": summary(rates["chess"]) if chess else None,
                "times_chess": ratio(rates["ours"], rates["chess"]) if chess else None,
                "in_kernel_per_second": summary(rates["compiled"]),
                "in_kernel_times_chess": ratio(rates["compiled"], rates["chess"]) if chess else None,
            }
        )
    return rows


def measure_scaling(scenario: str, seconds: float, repeats: int) -> list[Json]:
    """A row for each mode of random play."""
    sample, rows = Sample.of(scenario, "random"), []
    for mode in MODES[:2]:
        _settled(sample.batch(1), mode)
        (few, small), (many, large) = (_weighed(sample, mode, count) for count in (NUM_GAMES, MANY_GAMES))
        with one_core():
            sizes = take_turns({"few": few, "many": many}, seconds, repeats)
        del few, many
        batches = {threads: sample.batch(MANY_GAMES, threads) for threads in (1, 2)}
        plays = {threads: _settled(games, mode) for threads, games in batches.items()}
        digests = [[games.game(slot).digest() for slot in range(MANY_GAMES)] for games in batches.values()]
        threaded = take_turns(plays, seconds, repeats, time.perf_counter)
        rows.append(
            {
                "scenario": scenario,
                "mode": mode,
                "games_at_once": [NUM_GAMES, MANY_GAMES],
                "time_per_game": ratio(sizes["few"], sizes["many"]),
                "memory_per_game": large / small if small > 0 else None,
                "two_threads": ratio(threaded[2], threaded[1]),
                "threads_agree": digests[0] == digests[1],
            }
        )
    return rows


def measure_cloning(scenario: str, seconds: float, repeats: int) -> Json:
    game = tkenv.Game(scenario, seed=0)
    state: Any = game._state
    data = bytes(state)

    def again(call: Any, *arguments: Any) -> Play:
        while True:
            for _ in range(1000):
                call(*arguments)
            yield 1000

    with one_core():
        rates = take_turns({"copy": again(bytearray, data), "clone": again(game.clone)}, seconds / 4, repeats)
    return {
        "scenario": scenario,
        "state_bytes": ctypes.sizeof(state),
        "clones_per_second": summary(rates["clone"]),
        "times_a_copy": ratio(rates["copy"], rates["clone"]),
    }
