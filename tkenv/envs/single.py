"""Gymnasium: one faction of one game, against an agent in every other seat."""

import copy
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from tkenv.catalogue.scenarios import Scenario, Source
from tkenv.engine.observation import Batch
from tkenv.engine.observer import PlaneNames
from tkenv.engine.seeds import checked_seed, drawn_seed
from tkenv.envs import rendering
from tkenv.envs.actions import ActionSpace, admit, replaces_illegal_actions
from tkenv.envs.observations import Observation, Observing
from tkenv.envs.options import check_options
from tkenv.envs.seating import Opponent, Seating
from tkenv.play.game import Game


class GameEnv(gymnasium.Env[Any, Any]):
    """A step plays one decision, and then the opponents' until the learner's next. The reward is the game's result."""

    metadata = rendering.render_metadata()

    def __init__(
        self,
        scenario: Scenario,
        faction: str | None = None,
        opponent: Opponent = "scripted",
        *,
        features: bool = False,
        planes: PlaneNames = True,
        units: bool = False,
        illegal_action: str = "raise",
        render_mode: str | None = None,
    ) -> None:
        self.metadata = rendering.render_metadata()
        self._source = Source(scenario)
        self._seating = Seating(self._source.rules.info, faction, opponent)
        self._replaces = replaces_illegal_actions(illegal_action)
        self._game: Game | None = None
        self.faction = self._seating.faction
        self.render_mode = rendering.checked_mode(render_mode)
        self._observing = Observing(self._source.rules, features, planes, units, never_empty=True)
        self.observation_space = self._observing.space
        self.action_space = self._actions = ActionSpace(self._source.rules.space.size)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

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
        check_options(options)
        super().reset(seed=None if seed is None else checked_seed(seed))
        seed = drawn_seed(self.np_random) if seed is None else checked_seed(seed)
        self._game = Game._start(self._source.rules_for(seed), seed)
        for seat in self._seating.opponents.values():
            seat.begin(seed)
        self._play_opponents()
        if self._game.is_over:
            raise self._seating.no_decision()
        return self._observe(), self._info(replaced=False)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        game = self.game
        if game.is_over:
            raise ResetNeeded("the game is over; call reset()")
        if game.to_move != self.faction:
            raise ResetNeeded(f"the opponent that plays {game.to_move} has not made its move; call reset()")
        replace = self._replaces or self._actions.drew(action)
        played = admit(action, game.num_actions, game.legal_actions(), replace, self.np_random)
        game.step(played)
        self._play_opponents()
        return self._observe(), game.returns[self.faction], game.is_over, False, self._info(bool(played != action))

    def action_masks(self) -> NDArray[np.int8]:
        return self._observing.mask_of(self.game.view(self.faction))

    def action_features(self) -> Batch:
        """The legal actions and their features, without the padding that an observation has."""
        return self.game.view(self.faction).features()

    def render(self) -> Any:
        return rendering.render(self.game, self.render_mode)

    def _play_opponents(self) -> None:
        game = self.game
        while (faction := game.to_move) is not None and faction != self.faction:
            self._seating.opponents[faction].play(game)
        self._actions.legal = game.legal_actions()

    def _observe(self) -> Observation:
        return self._observing.of_view(self.game.view(self.faction))

    def _info(self, replaced: bool) -> dict[str, Any]:
        return {"score": self.game.score, "illegal_action": replaced}


def _through_time_limit(wrapper: gymnasium.Wrapper[Any, Any, Any, Any], name: str) -> Any:
    if name in ("action_masks", "action_features", "game", "faction") and isinstance(wrapper.unwrapped, GameEnv):
        return wrapper.env.get_wrapper_attr(name)
    raise AttributeError(f"{type(wrapper).__name__!r} object has no attribute {name!r}")


# `gymnasium.make` answers `max_episode_steps` with this wrapper, which passes on no attribute and cannot be swapped for
# another. Around any other environment it behaves as before.
gymnasium.wrappers.TimeLimit.__getattr__ = _through_time_limit  # type: ignore[attr-defined]
