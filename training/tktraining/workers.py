"""One share of a run's games, as a Ray actor or an object in the learner's process."""

from dataclasses import dataclass

import numpy as np

import tkagents
import tkenv
from tkagents.network import Network
from tkagents.neural import NeuralAgent
from tkenv.catalogue import is_family
from tktraining.cargo import Cargo
from tktraining.config import TrainConfig
from tktraining.lineups import Rivals
from tktraining.players import Outcomes, play_games
from tktraining.rollout import Collector
from tktraining.samples import Rollout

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
    cargo: Cargo


class Worker:
    """It imports no PyTorch."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.collectors: list[Collector] = []
        self.steps = 0

    def prepare(self, number: int, count: int) -> None:
        """Set up one of `count` equal shares of the games. No two workers of a sitting have the same number."""
        config, cargo = self.brief.config, self.brief.cargo
        rng = np.random.default_rng([config.seed, self.brief.updates, number])  # a resumed run meets new games
        scenarios = [
            index
            for index, scenario in enumerate(config.scenarios)
            if config.faction in (None, *tkenv.scenario_info(cargo.scenario(scenario)).factions)
        ]
        groups = count * len(scenarios)
        num_games = max(1, round(config.rollout.games / groups))
        self.steps = max(1, config.rollout.decisions // (groups * num_games))
        self.collectors = [Collector(config, each, num_games, self.brief.factions, rng, cargo) for each in scenarios]
        if config.rollout.stagger:
            for collector in self.collectors:
                collector.stagger()

    def collect(
        self, network: Network, spent: float, shares: float = 1.0, rivals: Rivals | None = None
    ) -> list[Rollout]:
        """Experience for one update: more than one share of it while other workers are missing."""
        return [collector.collect(network, round(self.steps * shares), spent, rivals) for collector in self.collectors]

    def evaluate(self, network: Network, fixtures: list[Fixture], share: int, count: int) -> list[Outcomes]:
        """Play one of `count` shares of each fixture."""
        rounds, cargo = [], self.brief.cargo
        for number, fixture in enumerate(fixtures):
            scenario, seeds = cargo.scenario(fixture.scenario), fixture.seeds[share::count]
            ours, other = NeuralAgent(network), fixture.opponent
            theirs = NeuralAgent(other) if isinstance(other, Network) else tkagents.load(cargo.agent(other), seed=share)
            agents = [ours if each in fixture.factions else theirs for each in tkenv.scenario_info(scenario).factions]
            size = MAPS_AT_ONCE if is_family(scenario) else len(fixture.seeds)
            rounds += [(at, number, scenario, agents, seeds[at : at + size]) for at in range(0, len(seeds) or 1, size)]
        played: list[list[Outcomes]] = [[] for _ in fixtures]
        for _, number, scenario, agents, seeds in sorted(rounds, key=lambda each: each[:2]):
            played[number].append(play_games(scenario, agents, seeds))
        return [
            Outcomes(np.concatenate([part.points for part in parts]), np.concatenate([part.scores for part in parts]))
            for parts in played
        ]
