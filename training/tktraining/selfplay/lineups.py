"""Who sits in which seat of a training game."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tkagents.kernels import Floats, Ints
from tkagents.network import Network
from tktraining.config import TrainConfig

EXPLOITER = " exploiter"  # after a faction's name, that of its exploiter's policy
NOBODY = -1


@dataclass(frozen=True)
class Rivals:
    """The league as the workers need it. Rivals are numbered: the fixed agents first, and then the snapshots."""

    snapshots: tuple[Network, ...] = ()
    chances: dict[str, Floats] = field(default_factory=dict)  # by `seat_name`: of meeting each rival


def main_policies(network: Network) -> tuple[str, ...]:
    return tuple(name for name in network.layout.factions if not name.endswith(EXPLOITER))


def snapshot_policy(number: int, faction: str) -> str:
    return f"{faction} of snapshot {number}"


def seat_name(config: TrainConfig, scenario: str, faction: str) -> str:
    """A rival that is hard in one scenario may be easy in another, so the league keeps their results apart."""
    return faction if len(set(config.scenarios)) == 1 else f"{Path(scenario).stem}/{faction}"


class Lineups:
    """A seat holds the index of a policy, or `~n` for fixed agent n. The learner's policies come first."""

    def __init__(
        self, config: TrainConfig, scenario: str, factions: tuple[str, ...], sides: Floats, num_games: int
    ) -> None:
        self.names = [seat_name(config, scenario, faction) for faction in factions]
        self._config, self._factions, self._sides = config, factions, sides
        self.seats = np.zeros((num_games, len(factions)), np.int64)
        self.focus = np.zeros(num_games, np.int64)  # the faction that the game was drawn for
        self.rival = np.full(num_games, NOBODY)
        self.matchups = np.zeros(num_games, np.int64)  # as the value function knows them

    @property
    def arrays(self) -> tuple[Ints, ...]:
        return self.seats, self.focus, self.rival, self.matchups

    def fit(self, policies: tuple[str, ...], rivals: Rivals) -> bool:
        """Whether all who are seated exist."""
        fixed = len(self._config.fixed_agents)
        limits = ((-fixed, len(policies)), (0, len(self._factions)), (NOBODY, fixed + len(rivals.snapshots)), (0, 5))
        return all(
            low <= each.min() <= each.max() < high for each, (low, high) in zip(self.arrays, limits, strict=True)
        )

    def draw(self, slot: int, policies: tuple[str, ...], rivals: Rivals, rng: np.random.Generator) -> None:
        config, factions, seats = self._config, self._factions, self.seats[slot]
        seats[:] = [policies.index(faction) for faction in factions]
        self.rival[slot], self.matchups[slot] = NOBODY, 0
        if config.faction is not None:
            seats[np.array(factions) != config.faction] = ~int(rng.integers(len(config.opponents)))
            return
        if not config.league.is_on:
            return
        die, focus = rng.random(), int(rng.choice(np.flatnonzero(self._sides == rng.choice([1, -1]))))
        self.focus[slot], fixed = focus, len(config.opponents)

        def seat(rival: int, faction: int) -> int:
            return ~rival if rival < fixed else policies.index(snapshot_policy(rival - fixed, factions[faction]))

        if die < config.league.exploiter_share:
            for faction in np.flatnonzero(self._sides == self._sides[focus]).tolist():
                seats[faction] = policies.index(factions[faction] + EXPLOITER)
        elif die < config.league.exploiter_share + config.league.rival_share:
            chances = rivals.chances[self.names[focus]]
            rival = self.rival[slot] = int(rng.choice(len(chances), p=chances))
            self.matchups[slot] = 1 + 2 * (rival >= fixed) + (self._sides[focus] < 0)
            for faction in range(len(factions)):
                if self._sides[faction] != self._sides[focus]:
                    seats[faction] = seat(rival, faction)
                elif faction != focus and rng.random() < 0.5:  # a person may be its ally, so it gets used to others
                    seats[faction] = seat(int(rng.integers(len(chances))), faction)
