"""A network's results against fixed agents, seat by seat."""

from dataclasses import dataclass

import numpy as np

from tkagents.network import Network
from tktraining.config import TrainConfig
from tktraining.distributed.pool import WorkerPool
from tktraining.distributed.workers import Fixture
from tktraining.evaluate.intervals import Rate, win_rate
from tktraining.seeds import evaluation_seeds


@dataclass(frozen=True)
class Seating:
    """The factions that the network holds in an evaluation game."""

    scenario: str
    factions: tuple[str, ...]
    index: int  # of the first of them, among the scenario's factions
    side: int


@dataclass(frozen=True)
class Evaluation:
    """The network's games in one seat against one opponent."""

    scenario: str
    seat: str
    opponent: str
    result: Rate
    mean_margin: float  # in victory points, from this seat's side


def seatings(config: TrainConfig, scenario: str, factions: tuple[str, ...], sides: list[int]) -> list[Seating]:
    """The seats to evaluate: the one faction being trained, or else each side with its allies."""
    trained = [index for index, faction in enumerate(factions) if config.faction in (None, faction)]
    teams = [[index for index in trained if sides[index] == side] for side in (1, -1)]
    return [Seating(scenario, tuple(factions[i] for i in team), team[0], sides[team[0]]) for team in teams if team]


def evaluate(
    pool: WorkerPool, network: Network, config: TrainConfig, seats: list[Seating], final: bool
) -> list[Evaluation]:
    """Play the periodic or the final evaluation on the workers."""
    settings = config.evaluation
    seeds = evaluation_seeds(settings.final_games if final else settings.games, final)
    plan = [(seat, name) for seat in seats for name in (settings.final_opponents if final else settings.opponents)]
    fixtures = [Fixture(seat.scenario, seat.factions, opponent, seeds) for seat, opponent in plan]
    by_worker = pool.evaluate(network, fixtures)
    evaluations = []
    for (seat, opponent), *shares in zip(plan, *by_worker, strict=True):
        points = np.concatenate([share.points[:, seat.index] for share in shares])
        margin = seat.side * float(np.concatenate([share.scores for share in shares]).mean()) + 0.0
        evaluations.append(Evaluation(seat.scenario, "+".join(seat.factions), opponent, win_rate(points), margin))
    return evaluations
