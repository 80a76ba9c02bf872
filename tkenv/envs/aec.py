"""PettingZoo: every faction is an agent, and they decide in the order that the rules give."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import AECEnv

from tkenv.catalogue.scenarios import Scenario, Source
from tkenv.engine.observation import Batch
from tkenv.engine.observer import PlaneNames
from tkenv.engine.seeds import checked_seed, drawn_seed
from tkenv.envs import rendering
from tkenv.envs.observations import Observation, Observing
from tkenv.envs.options import check_options
from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.play.game import Game


class AECGameEnv(AECEnv):  # type: ignore[misc]
    """One agent often decides many times in a row. An illegal action raises IllegalActionError and changes nothing."""

    def __init__(
        self,
        scenario: Scenario,
        *,
        features: bool = False,
        planes: PlaneNames = True,
        units: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._source = Source(scenario)
        rules = self._source.rules
        self.metadata = rendering.render_metadata() | {
            "name": f"{rules.game.replace('-', '_')}_v0",
            "is_parallelizable": False,
        }
        self.render_mode = rendering.checked_mode(render_mode)
        self._factions = {f"{faction}_0": faction for faction in rules.info.factions}
        self._generator = np.random.default_rng()
        self._game: Game | None = None
        self.possible_agents = list(self._factions)
        self._observing = Observing(rules, features, planes, units, never_empty=False)
        self.observation_spaces = {agent: copy.deepcopy(self._observing.space) for agent in self.possible_agents}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(rules.space.size) for agent in self.possible_agents
        }

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def game(self) -> Game:
        """The game in progress."""
        if self._game is None:
            raise ResetNeeded("call reset() first")
        return self._game

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._checked(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._checked(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start `Game(scenario, seed)`. Without a seed, the next is drawn from the last one given."""
        check_options(options, ignored="options")  # PettingZoo's `api_test` passes that one
        if seed is not None:
            self._generator = np.random.default_rng(checked_seed(seed))
        seed = drawn_seed(self._generator) if seed is None else checked_seed(seed)
        self._game = Game._start(self._source.rules_for(seed), seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._follow_game()

    def step(self, action: Any) -> None:
        if self.game.is_over:
            if not self.agents:
                raise ResetNeeded("the game is over; call reset()")
            self._was_dead_step(action)
        else:
            self.game.step(action)
            self._follow_game()

    def observe(self, agent: str) -> Observation:
        """The mask is all zero unless the agent is to move."""
        return self._observing.of_view(self.game.view(self._factions[self._checked(agent)]))

    def action_masks(self) -> NDArray[np.int8]:
        """The mask of the agent to move."""
        return self.game.action_mask()

    def action_features(self) -> Batch:
        """The legal actions and their features, without the padding that an observation has."""
        return self.game.view().features()

    def render(self) -> Any:
        return rendering.render(self.game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _checked(self, agent: str) -> str:
        if not isinstance(agent, str) or agent not in self._factions:
            raise TkError(unknown("agent", agent, self._factions))
        return agent

    def _follow_game(self) -> None:
        """Rewards come only at the end, so nothing accumulates before it."""
        game, returns, score = self.game, self.game.returns, self.game.score
        self.agent_selection = self.agents[0] if game.is_over else f"{game.to_move}_0"
        self.rewards = {agent: returns[faction] for agent, faction in self._factions.items()}
        self.terminations = dict.fromkeys(self.agents, game.is_over)
        self.infos = {agent: {"score": score} for agent in self.agents}
        self._accumulate_rewards()
