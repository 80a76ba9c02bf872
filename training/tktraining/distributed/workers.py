"""One share of a run's games and of its learning, as a Ray actor or an object in the run's own process."""

import importlib
import json
import math
import time
import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import tkagents
import tkenv
from tkagents.kernels import Floats
from tkagents.network import Network
from tkagents.neural import NeuralAgent
from tkagents.own_code import OwnCode
from tkenv.catalogue.scenarios import is_family
from tkenv.errors import TkError
from tktraining.config import TrainConfig
from tktraining.distributed.allreduce import BrokenGroupError, Group, Membership
from tktraining.distributed.files import WorkerFiles
from tktraining.learn.minibatches import Digest, Plan
from tktraining.learn.ppo import Result, Start, improve
from tktraining.learn.samples import Rollout
from tktraining.selfplay.cloning import Cloner
from tktraining.selfplay.lineups import Rivals
from tktraining.selfplay.players import Outcomes, play_games
from tktraining.selfplay.rollout import Collector

MAPS_AT_ONCE = 8  # all the fixtures of a family play these before the next are made, since few are kept


@dataclass(frozen=True)
class Fixture:
    """Evaluation games: the network in some seats of a scenario, and one opponent in the others."""

    scenario: str
    factions: tuple[str, ...]
    opponent: str | Network
    seeds: range


@dataclass(frozen=True)
class Brief:
    """All that a worker needs to join a run, at its start or later."""

    config: TrainConfig
    factions: tuple[str, ...]  # the network's
    updates: int  # made before this sitting
    files: WorkerFiles
    games_snapshot: bytes = b""  # where the games of a run in one process stood


@dataclass(frozen=True)
class Played:
    digests: list[Digest]
    seconds: float


@dataclass(frozen=True)
class Learned:
    result: Result | None  # only from the first of a group, since all have the same
    seconds: float
    reducing: float  # of those seconds, with the wait for the others


class Worker:
    """It keeps its samples, but no weights: whatever befalls it, the run's own are whole."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.collectors: list[Collector] = []
        self.steps = 0
        self._rollouts: list[Rollout] = []
        self._group: Group | None = None
        self._code: OwnCode | None = None

    def prepare(self, number: int, count: int) -> None:
        """Set up one of `count` equal shares of the games. No two workers of a sitting have the same number."""
        if count > 1:
            importlib.import_module("torch.distributed")  # now, so that no group has to wait for it
        self._set_up(number, count)
        for collector in self.collectors if self.brief.config.rollout.stagger else ():
            collector.stagger()

    def games_snapshot(self) -> bytes:
        places = [collector.games_snapshot() for collector in self.collectors]
        dice = self.collectors[0].rng.bit_generator.state
        return json.dumps({"settings": self._seating(), "generator": dice, "collectors": places}).encode()

    def resume(self) -> bool:
        """Go on alone from the brief's snapshot. False if it does not fit today's settings and rules."""
        self._set_up(0, 1)
        try:
            stored = json.loads(self.brief.games_snapshot)
            if stored["settings"] != self._seating():
                return False
            for collector, place in zip(self.collectors, stored["collectors"], strict=True):
                collector.return_to(place)
            self.collectors[0].rng.bit_generator.state = stored["generator"]
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, TkError, zlib.error):
            return False
        return True

    def _seating(self) -> list[Any]:
        config = self.brief.config
        chosen = config.model_dump(mode="json", include={"seed", "faction", "rollout", "league"})
        return [chosen, len(config.fixed_agents), list(self.brief.factions)]

    def _set_up(self, number: int, count: int) -> None:
        config, files = self.brief.config, self.brief.files
        if config.device != "cpu":
            from tktraining.learn.autograd import check_device

            check_device(config.device)
        rng = np.random.default_rng([config.seed, self.brief.updates, number])  # each sitting draws new games
        scenarios = [
            index
            for index, scenario in enumerate(config.scenarios)
            if config.faction in (None, *tkenv.scenario_info(files.scenario(scenario)).factions)
        ]
        groups = count * len(scenarios)
        num_games = max(1, round(config.rollout.games / groups))
        self.steps = max(1, config.rollout.decisions // (groups * num_games))
        self._code = code = files.code(config)
        if config.model:
            importlib.import_module("torch").set_num_threads(config.learner_threads)
        kind, factions = Cloner if config.clone.data else Collector, self.brief.factions
        self.collectors = [kind(config, each, num_games, factions, rng, files, number, code) for each in scenarios]

    def collect(
        self,
        network: Network,
        spent: float,
        shares: float = 1.0,
        rivals: Rivals | None = None,
        most: float | None = None,
    ) -> list[Rollout]:
        """Experience for one update: more than one share of it if other workers are missing or slower.

        With `most`, it stops at the first step that brings it to so many decisions.
        """
        steps = max(1, round(self.steps * shares))
        if most is not None:
            steps = min(steps, max(1, math.ceil(most / sum(each.games.num_games for each in self.collectors))))
        with threadpool_limits(1, "blas"):  # its rounding depends on its threads, and a seed must give one result
            return [collector.collect(network, steps, spent, rivals) for collector in self.collectors]

    def play(self, network: Network, spent: float, shares: float, rivals: Rivals, most: float | None = None) -> Played:
        """Collect, and keep the samples for `learn`."""
        began, self._rollouts = time.perf_counter(), []
        self._rollouts = self.collect(network, spent, shares, rivals, most)
        return Played(list(map(Digest.of, self._rollouts)), time.perf_counter() - began)

    def learn(self, start: Start, plans: list[Plan], membership: Membership) -> Learned | str:
        """Make an update together with the rest of a group, or say why the group broke."""
        began, waits = time.perf_counter(), list[float]()

        def all_reduce(message: Floats) -> None:
            asked = time.perf_counter()
            if self._group is None or self._group.membership != membership:
                self._group = Group(membership)
            self._group.all_reduce(message)
            waits.append(time.perf_counter() - asked)

        try:
            summing, own = all_reduce if membership.size > 1 else None, self._code and self._code.model
            result = improve(self.brief.config, start, self._rollouts, plans, summing, own)
        except BrokenGroupError as problem:
            self._group = None  # which tells those who are waiting for this worker
            return str(problem)
        except Exception:
            self._group = None
            raise
        return Learned(None if membership.rank else result, time.perf_counter() - began, sum(waits))

    def evaluate(self, network: Network, fixtures: list[Fixture], share: int, count: int) -> list[Outcomes]:
        """Play one of `count` shares of each fixture."""
        rounds, files = [], self.brief.files
        for number, fixture in enumerate(fixtures):
            scenario, seeds = files.scenario(fixture.scenario), fixture.seeds[share::count]
            ours, other = self._agent_of(network), fixture.opponent
            theirs = (
                self._agent_of(other) if isinstance(other, Network) else tkagents.load(files.agent(other), seed=share)
            )
            agents = [ours if each in fixture.factions else theirs for each in tkenv.scenario_info(scenario).factions]
            names = [other if each is theirs and isinstance(other, str) else "the network" for each in agents]
            size = MAPS_AT_ONCE if is_family(scenario) else len(fixture.seeds)
            for at in range(0, len(seeds) or 1, size):
                rounds.append((at, number, scenario, agents, names, seeds[at : at + size]))
        played: list[list[Outcomes]] = [[] for _ in fixtures]
        for _, number, scenario, agents, names, seeds in sorted(rounds, key=lambda each: each[:2]):
            played[number].append(play_games(scenario, agents, seeds, names=names))
        return [
            Outcomes(np.concatenate([part.points for part in parts]), np.concatenate([part.scores for part in parts]))
            for parts in played
        ]

    def _agent_of(self, network: Network) -> NeuralAgent:
        """A run measures its own policies even before they have had a decision to learn from."""
        return NeuralAgent(replace(network, untrained=()), code=self._code)
