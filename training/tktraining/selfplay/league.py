"""The league: which rivals the policies meet, and which snapshots and exploiters earn a place among them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import tkenv
from tkagents.checkpoint import Checkpoint
from tkagents.network import Network
from tktraining.config import TrainConfig
from tktraining.distributed.pool import WorkerPool
from tktraining.distributed.workers import Fixture
from tktraining.evaluate.intervals import Rate, paired_score
from tktraining.learn.ppo import Learner
from tktraining.seeds import trial_seeds
from tktraining.selfplay.lineups import EXPLOITER, Rivals, main_policies, seat_name

FOLDER = "league"
MEMORY = 0.98  # of a running share of wins, for each game
LEAST_PRIORITY = 0.02  # so that a beaten rival is met now and then


@dataclass
class Rival:
    name: str  # a fixed agent's, or a snapshot's file in the league's folder
    network: Network | None = None
    wins: dict[str, float] = field(default_factory=dict)  # each seat's running share against it

    def priority(self, seat: str) -> float:
        """Prioritized fictitious self-play."""
        return max((1 - self.wins.get(seat, 0.5)) ** 2, LEAST_PRIORITY)


def policies_of(network: Network, suffix: str = "") -> Network:
    """The main policies alone; or with a suffix, the exploiters under the factions' own names."""
    return network.with_policies({faction: (network, faction + suffix) for faction in main_policies(network)})


class League:
    def __init__(self, config: TrainConfig, learner: Learner, notice: Callable[[str], None]) -> None:
        self._config, self._learner, self._notice = config, learner, notice
        self._fixed, self._snapshots = [Rival(name) for name in config.fixed_agents], list[Rival]()
        self._champion: str | None = None  # the main policies' latest snapshot
        self.trials = self._exploiter_failures = 0

    def rivals(self) -> Rivals:
        everyone = (*self._fixed, *self._snapshots) if self._config.league.is_on else ()
        chances = {}
        for seat in self._seats() if everyone else ():
            priorities = np.array([rival.priority(seat) for rival in everyone])
            chances[seat] = priorities / priorities.sum()
        return Rivals(tuple(each.network for each in self._snapshots if each.network), chances)

    def _seats(self) -> list[str]:
        factions, scenarios = main_policies(self._learner.player()), dict.fromkeys(self._config.scenarios)
        return [seat_name(self._config, scenario, faction) for scenario in scenarios for faction in factions]

    def record(self, bouts: Iterable[tuple[str, int, float]]) -> dict[str, float]:
        """Returns the running shares, for the log."""
        everyone = (*self._fixed, *self._snapshots)
        for seat, number, points in bouts:
            wins = everyone[number].wins
            wins[seat] = points + MEMORY * (wins.get(seat, 0.5) - points)
        return {f"league/{side}_vs_{Path(each.name).stem}": won for each in everyone for side, won in each.wins.items()}

    def is_trial_due(self, spent: float) -> bool:
        settings = self._config.league
        return settings.is_on and self.trials < settings.trials and spent * (settings.trials + 1) >= self.trials + 1

    def hold_trial(self, pool: WorkerPool) -> None:
        """The policies must beat each fixed agent and the champion, and the exploiters the policies, significantly."""
        self.trials += 1
        player = self._learner.player()
        candidate = policies_of(player)
        judges: dict[str, str | Network] = {rival.name: rival.name for rival in self._fixed}
        judges |= {each.name: each.network for each in self._snapshots if each.name == self._champion and each.network}
        for name, judge in judges.items():
            score = self._play(pool, candidate, judge)
            self._notice(f"Trial {self.trials}: {score} against {Path(name).stem}.")
            if score.low <= 0.5:
                break
        else:
            self._champion = self._promote("snapshot", candidate)
        if self._config.league.exploiter_share:
            score = self._play(pool, exploiter := policies_of(player, EXPLOITER), candidate)
            self._notice(f"Trial {self.trials}: the exploiters score {score} against the policies.")
            self._exploiter_failures += 1
            if score.low > 0.5:
                self._promote("exploiter", exploiter)
            if score.low > 0.5 or self._exploiter_failures >= self._config.league.exploiter_trials:
                self._exploiter_failures = 0
                for faction in candidate.layout.factions:
                    self._learner.copy_policy(faction, faction + EXPLOITER)

    def _play(self, pool: WorkerPool, network: Network, opponent: str | Network) -> Rate:
        """The paired score over all the run's scenarios."""
        seeds, fixtures = trial_seeds(self._config.seed, self.trials, self._config.league.trial_pairs), []
        for scenario in dict.fromkeys(self._config.scenarios):
            first, *others = tkenv.scenario_info(scenario).factions
            fixtures += [Fixture(scenario, tuple(team), opponent, seeds) for team in ([first], others)]
        by_fixture = zip(*pool.evaluate(network, fixtures), strict=True)
        points = [np.concatenate([share.points[:, 0] for share in shares]) for shares in by_fixture]
        return paired_score(np.concatenate(points[::2]), 1 - np.concatenate(points[1::2]))

    def _promote(self, kind: str, network: Network) -> str:
        rival = Rival(f"{kind}-{self.trials}.safetensors", network)
        if len(self._snapshots) < self._config.league.snapshots:
            self._snapshots.append(rival)
        else:  # in its place, since games under way know their rivals by number
            seats = self._seats()
            needs = [(each.name == self._champion, sum(map(each.priority, seats))) for each in self._snapshots]
            self._snapshots[needs.index(min(needs))] = rival
        self._notice(f"{Path(rival.name).stem} joins the league.")
        return rival.name

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the snapshots that are new. Returns the rest, for the trainer's checkpoint."""
        for rival in self._snapshots:
            if rival.network and not (path := folder / FOLDER / rival.name).exists():
                path.parent.mkdir(exist_ok=True)
                Checkpoint(rival.network).save(path)
        return {
            "fixed": {rival.name: rival.wins for rival in self._fixed},
            "snapshots": {rival.name: rival.wins for rival in self._snapshots},
            "champion": self._champion,
            "trials": self.trials,
            "exploiter_failures": self._exploiter_failures,
        }

    def restore(self, folder: Path, saved: Mapping[str, Any]) -> None:
        for rival in self._fixed:
            rival.wins = saved["fixed"].get(rival.name, {})
        layout = policies_of(self._learner.player()).layout
        for name, wins in saved["snapshots"].items():
            self._snapshots.append(
                Rival(name, Checkpoint.load(folder / FOLDER / Path(name).name).network.adapted(layout), wins)
            )
        self._champion, self.trials = saved["champion"], saved["trials"]
        self._exploiter_failures = saved["exploiter_failures"]
        for stray in (folder / FOLDER).glob("*.safetensors"):  # of a trial that was held after the last checkpoint
            if (number := stray.stem.rpartition("-")[2]).isdecimal() and int(number) > self.trials:
                stray.unlink()
