"""Batches whose games are at every stage, so that a second of play is a fair sample of whole games."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tkagents
import tkenv
from tkenv.engine.decision import Slots
from tkenv.engine.playing import Playing
from tkenv.jit.records import copy_of
from tkenv.play.agents import act_in
from tkenv.play.policies import compiled_policy
from tktraining.bench.timing import Play

MODES = ("random", "random with features", "scripted")
SAMPLE_GAMES = {"random": 64, "scripted": 8}
POSITIONS = 256
STRETCH = 250  # decisions of each game in one call of `VectorGame.play`

Policy = Callable[[tkenv.VectorGame, Slots | None], NDArray[Any]]


def policy_for(mode: str) -> Policy:
    """Random play lists the legal actions, and picks one with a single uniform number."""
    if mode == "scripted":
        bot = tkagents.load(mode)
        return lambda games, which: act_in(bot, games, np.arange(games.num_games) if which is None else which)
    rng = np.random.default_rng(0)

    def pick(games: tkenv.VectorGame, which: Slots | None) -> NDArray[Any]:
        batch = games.observe(mode != "random", which)
        first = batch.offsets[:-1]
        return batch.actions[first + (rng.random(len(first)) * (batch.offsets[1:] - first)).astype(np.int64)]

    return pick


@dataclass(frozen=True)
class Sample:
    """Some whole games, and positions drawn evenly from all their decisions."""

    scenario: str
    decisions_per_game: float
    decisions_per_turn: float  # of one faction
    positions: list[Any]

    @classmethod
    def of(cls, scenario: str, player: str) -> "Sample":
        games = tkenv.VectorGame(scenario, SAMPLE_GAMES[player], seed=0, autoreset=False)
        policy, rng, live = policy_for(player), np.random.default_rng(0), np.arange(games.num_games)
        positions, seen = [None] * POSITIONS, 0
        while len(live):
            counts = seen + np.arange(len(live))
            places = np.where(counts < POSITIONS, counts, rng.integers(counts + 1))  # reservoir sampling
            for row in np.flatnonzero(places < POSITIONS):
                positions[places[row]] = copy_of(games._table.state(live[row]))
            seen += len(live)
            live = live[~games.step(policy(games, live), live).terminated]
        turns = int((games.progress().faction_turn + 1).sum())
        return cls(scenario, seen / games.num_games, seen / turns, positions[:seen])

    def batch(self, num_games: int, threads: int = 1) -> tkenv.VectorGame:
        games = tkenv.VectorGame(self.scenario, num_games, seed=SAMPLE_GAMES["random"], threads=threads)
        for slot in range(num_games):
            games._table.seat(slot, self.positions[slot % len(self.positions)])
        return games


def play(games: tkenv.VectorGame, mode: str) -> Play:
    policy = policy_for(mode)
    while True:
        games.step(policy(games, None))
        yield games.num_games


def play_in_kernel(games: tkenv.VectorGame, mode: str) -> Play:
    """As `VectorGame.play` does. Random play with features writes them all at each decision, and reads none."""
    policy = compiled_policy(tkagents.load(mode.split()[0]), games, games.factions)
    assert policy is not None
    policies = [replace(policy, reads_features=mode != "random")]
    playing = Playing(games._decision, games.decision_kinds, policies, games.num_games)
    while True:
        for which in np.array_split(games._all, max(games.num_games // 32, 1)):
            playing.left[which] = STRETCH
            games._play_on(playing, which)
            yield int((STRETCH - playing.left[which]).sum())
