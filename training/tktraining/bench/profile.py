"""Whole games with `trained` in every seat, and where their time goes."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import numba

import tkagents
import tkenv
from tkenv.engine.decision import Current
from tkenv.engine.playing import NO_LIMIT, Playing
from tkenv.jit.calls import BoundKernel, Call, invoke
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I64, Record, array, record
from tkenv.play.policies import compiled_policy
from tktraining.bench.timing import Json, one_core, summary

GAMES = 8  # in each repeat
_TIME_UTC = 1
_timespec_get = numba.types.ExternalFunction("timespec_get", numba.intc(numba.types.voidptr, numba.intc))


@record
class _Stopwatch(Record):
    now: Annotated[Any, array(I64, 2)]  # seconds and nanoseconds
    nanoseconds: I64
    call: Call


@kernel
def _read(watch: _Stopwatch) -> int:
    _timespec_get(watch.now[:].ctypes, _TIME_UTC)
    return int(watch.now[0] * 1_000_000_000 + watch.now[1])


@kernel
def _timed(watch: _Stopwatch, current: Current) -> None:
    start = _read(watch)
    invoke(watch.call, current)
    watch.nanoseconds += _read(watch) - start


def _games(scenario: str, repeat: int) -> tkenv.VectorGame:
    return tkenv.VectorGame(scenario, GAMES, seed=repeat * GAMES, autoreset=False)


def _shares(games: tkenv.VectorGame, bot: Any) -> dict[str, float]:
    """Play the games with a stopwatch on each part."""
    table: Any = games._table
    decision, watches, seconds = games._decision, dict[str, _Stopwatch](), dict[str, float]()

    def compiled(part: str, bound: Any) -> BoundKernel:
        watches[part] = _Stopwatch()
        watches[part].call = bound.call
        return BoundKernel(_timed, watches[part], decision.current)

    def in_python(part: str, function: Any) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            start, result = time.perf_counter(), function(*arguments)
            seconds[part] = seconds.get(part, 0.0) + time.perf_counter() - start
            return result

        return timed

    plain, policy = table.kernels_for(decision, True), compiled_policy(bot, games, games.factions)
    assert policy is not None
    watched = plain._replace(observe=compiled("features", plain.observe), step=compiled("compiled rules", plain.step))
    table.kernels_for, table.settle = lambda *_: watched, in_python("politics", table.settle)
    policies = [replace(policy, choose=compiled("network", policy.choose), ask=in_python("cards", policy.ask))]
    playing = Playing(decision, games.decision_kinds, policies, games.num_games)
    playing.left[:] = NO_LIMIT
    in_python("all", games._play_on)(playing, games._all)
    total = seconds.pop("all")
    seconds |= {part: watch.nanoseconds / 1e9 for part, watch in watches.items()}
    seconds["the rest"] = total - sum(seconds.values())
    return {part: spent / total for part, spent in sorted(seconds.items(), key=lambda each: -each[1])}


def measure_trained(scenario: str, repeats: int) -> Json:
    bot, games_per_second, decisions_per_second = tkagents.load("trained"), [], []
    with one_core():
        tkenv.VectorGame(scenario, 1, seed=repeats * GAMES).play(bot)  # loading is not play
        shares = _shares(_games(scenario, 0), bot)
        for repeat in range(repeats):
            games, start = _games(scenario, repeat), time.process_time()
            decisions, used = games.play(bot).decisions.sum(), time.process_time() - start
            games_per_second.append(GAMES / used)
            decisions_per_second.append(float(decisions / used))
    return {
        "scenario": scenario,
        "games": GAMES * repeats,
        "games_per_second": summary(games_per_second),
        "decisions_per_second": summary(decisions_per_second),
        "shares": shares,
    }
