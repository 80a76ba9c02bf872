"""One share of a run's games, as a Ray actor or an object in the learner's process."""

import json
import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import tkagents
import tkenv
from tkagents.network import Network
from tkagents.neural import NeuralAgent
from tkenv.catalogue import is_family
from tkenv.errors import TkError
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
    bookmark: bytes = b""  # where the games of a run in one process stood


class Worker:
    """It imports no PyTorch."""

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.collectors: list[Collector] = []
        self.steps = 0

    def prepare(self, number: int, count: int) -> None:
        """Set up one of `count` equal shares of the games. No two workers of a sitting have the same number."""
        self._set_up(number, count)
        for collector in self.collectors if self.brief.config.rollout.stagger else ():
            collector.stagger()

    def bookmark(self) -> bytes:
        places = [collector.bookmark() for collector in self.collectors]
        dice = self.collectors[0].rng.bit_generator.state
        return json.dumps({"settings": self._seating(), "generator": dice, "collectors": places}).encode()

    def resume(self) -> bool:
        """Go on alone from the brief's bookmark. False if it does not fit today's settings and rules."""
        self._set_up(0, 1)
        try:
            stored = json.loads(self.brief.bookmark)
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
        config, cargo = self.brief.config, self.brief.cargo
        rng = np.random.default_rng([config.seed, self.brief.updates, number])  # each sitting draws new games
        scenarios = [
            index
            for index, scenario in enumerate(config.scenarios)
            if config.faction in (None, *tkenv.scenario_info(cargo.scenario(scenario)).factions)
        ]
        groups = count * len(scenarios)
        num_games = max(1, round(config.rollout.games / groups))
        self.steps = max(1, config.rollout.decisions // (groups * num_games))
        self.collectors = [
            Collector(config, each, num_games, self.brief.factions, rng, cargo, number) for each in scenarios
        ]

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
            ours, other = _agent_of(network), fixture.opponent
            theirs = _agent_of(other) if isinstance(other, Network) else tkagents.load(cargo.agent(other), seed=share)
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


def _agent_of(network: Network) -> NeuralAgent:
    """A run measures its own policies even before they have had a decision to learn from."""
    return NeuralAgent(replace(network, untrained=()))
