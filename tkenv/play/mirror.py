"""What an agent that plays in batches is shown in place of the real games."""

from collections.abc import Sequence
from typing import Any

from tkenv.catalogue.scenarios import Scenario
from tkenv.engine.ruleset import Ruleset
from tkenv.play.game import Game
from tkenv.play.vector import VectorGame


class Mirror(VectorGame):
    """Each slot as one faction last saw it, with no dice and no secret of another's."""

    def __init__(self, scenario: Scenario | Game, num_games: int, games_per_map: int = 1) -> None:
        super().__init__(scenario, seeds=[0] * num_games, autoreset=False, games_per_map=games_per_map)

    def show(self, slot: int, rules: Ruleset[Any], concealed: Any, legal: Sequence[int]) -> None:
        self._show(slot, rules, concealed, legal)

    def label(self, slots: Sequence[int], labels: Sequence[int]) -> None:
        """Labels stand in for the games' seeds."""
        self._seeds[list(slots)] = labels

    def game(self, slot: int) -> Game:
        """A concealed position cannot be played on until what is hidden has been guessed."""
        return self.view(slot).sample_game(int(self._seeds[slot]))
