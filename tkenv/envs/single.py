"""Gymnasium: one faction of one game, against an agent in every other seat."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from tkenv.agents import Agent
from tkenv.catalogue import Scenario, load_ruleset
from tkenv.core.actions import NUM_ACTIONS
from tkenv.envs import rendering
from tkenv.envs.observations import Observation, mask_of, observation_space, observe
from tkenv.envs.seating import Referee, Seating
from tkenv.game import Game
from tkenv.ruleset import Batch
from tkenv.seeds import checked_seed, drawn_seed


class GameEnv(gymnasium.Env[Any, Any]):
    """A step plays one decision, and then the opponents' until the learner's next. The reward is the game's result."""

    metadata = rendering.render_metadata()

    def __init__(
        self,
        scenario: Scenario,
        faction: str | None = None,
        opponent: Agent | str = "scripted",
        *,
        features: bool = False,
        illegal_action: str = "replace",
        render_mode: str | None = None,
    ) -> None:
        rules = load_ruleset(scenario)
        self._scenario = scenario
        self._seating = Seating(rules.info, faction, opponent)
        self._referee = Referee(illegal_action)
        self._game: Game | None = None
        self.faction = self._seating.faction
        self.render_mode = rendering.checked_mode(render_mode)
        self.observation_space = self._space = observation_space(rules, features)
        self.action_space = gymnasium.spaces.Discrete(NUM_ACTIONS)

    @property
    def game(self) -> Game:
        """The game in progress."""
        if self._game is None:
            raise ResetNeeded("call reset() first")
        return self._game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start `Game(scenario, seed)`. Without a seed, the next is drawn from the last one given."""
        super().reset(seed=None if seed is None else checked_seed(seed))
        seed = drawn_seed(self.np_random) if seed is None else checked_seed(seed)
        self._game = Game(self._scenario, seed)
        self._seating.reset(seed)
        self._play_opponents()
        if self._game.is_over:
            raise self._seating.no_decision()
        return self._observe(), self._info(replaced=False)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        game = self.game
        if game.is_over:
            raise ResetNeeded("the game is over; call reset()")
        played = self._referee.admit(action, game.legal_actions(), self.np_random)
        game.step(played)
        self._play_opponents()
        return self._observe(), game.returns[self.faction], game.is_over, False, self._info(bool(played != action))

    def action_masks(self) -> NDArray[np.int8]:
        return mask_of(self.game.view(self.faction), never_empty=True)

    def action_features(self) -> Batch:
        """The legal actions and their features, without the padding that an observation has."""
        return self.game.view(self.faction).features()

    def render(self) -> Any:
        return rendering.render(self.game, self.render_mode)

    def _play_opponents(self) -> None:
        game = self.game
        while (faction := game.to_move) is not None and faction != self.faction:
            game.step(self._seating.opponents[faction].act(game.view()))

    def _observe(self) -> Observation:
        return observe(self._space, self.game.view(self.faction), never_empty=True)

    def _info(self, replaced: bool) -> dict[str, Any]:
        return {"score": self.game.score, "illegal_action": replaced}
