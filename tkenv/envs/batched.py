"""Gymnasium's vector interface over a `VectorGame`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tkenv.agents import Agent, act_in
from tkenv.catalogue import Scenario, load_ruleset
from tkenv.core.actions import NUM_ACTIONS
from tkenv.envs import rendering
from tkenv.envs.observations import Observation, mask_of, observation_space, observe_all
from tkenv.envs.seating import Referee, Seating
from tkenv.errors import IllegalActionError, TkError
from tkenv.files import unknown
from tkenv.ruleset import Batch, Slots
from tkenv.seeds import checked_seed, drawn_seed
from tkenv.vector import VectorGame
from tkenv.view import View

Flags = NDArray[np.bool_]


class VectorGameEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """One faction of many games. The opponents decide for all the games that wait for them at once."""

    metadata = rendering.render_metadata() | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        scenario: Scenario,
        num_envs: int = 1,
        faction: str | None = None,
        opponent: Agent | str = "scripted",
        *,
        features: bool = False,
        illegal_action: str = "replace",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        games_per_map: int = 1,
    ) -> None:
        rules = load_ruleset(scenario)
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            raise TkError(unknown("autoreset mode", autoreset_mode, (mode.value for mode in AutoresetMode))) from None
        if max_episode_steps is not None and (not isinstance(max_episode_steps, int) or max_episode_steps < 1):
            raise TkError(f"max_episode_steps must be a positive integer, not {max_episode_steps!r}")
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = rendering.checked_mode(render_mode)
        self.games = VectorGame(scenario, num_envs, seed=0, autoreset=False, games_per_map=games_per_map)
        self.num_envs = self.games.num_games
        self._seating = Seating(rules.info, faction, opponent)
        self._referee = Referee(illegal_action)
        self.faction = self._seating.faction
        self.single_observation_space = self._space = observation_space(rules, features)
        self.single_action_space = Discrete(NUM_ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._limit = max_episode_steps or np.inf
        self._started = False
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._ended = np.zeros(self.num_envs, np.bool_)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start game i on `seed + i` or `seed[i]`. With `options["reset_mask"]`, only those start their next games."""
        if options and "reset_mask" in options:
            self._require_reset()
            chosen = np.asarray(options["reset_mask"])
            if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_ or seed is not None:
                raise TkError(f"reset_mask is an array of {self.num_envs} booleans, and takes no seed")
            self._restart(np.flatnonzero(chosen))
        else:
            if isinstance(seed, Sequence | np.ndarray):
                self.games.reset(seeds=list(seed))
            else:
                self.games.reset(drawn_seed(self.np_random) if seed is None else seed)
            first = checked_seed(self.games.seeds[0])
            super().reset(seed=None if seed is None else first)
            self._seating.reset(first)
            self._open(np.arange(self.num_envs))
            self._started = True
        return self._observe(), self._info(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        self._require_reset()
        wanted = np.asarray(actions)
        if wanted.shape != (self.num_envs,):
            raise IllegalActionError(f"expected {self.num_envs} actions, not an array of shape {wanted.shape}")
        ended, live = np.flatnonzero(self._ended), np.flatnonzero(~self._ended)
        if ended.size and self.autoreset_mode == AutoresetMode.DISABLED:
            raise ResetNeeded(f'games {ended.tolist()} have ended; call reset(options={{"reset_mask": ...}})')

        replaced = np.zeros(self.num_envs, np.bool_)
        played = self._admit(wanted[live], live)
        replaced[live] = played != wanted[live]
        self.games.step(played, live)
        self._play_opponents(live)
        self._lengths[live] += 1
        self._restart(ended)

        terminated = self.games.to_move < 0
        truncated = ~terminated & (self._lengths >= self._limit)
        self._ended = terminated | truncated
        info = self._info(replaced)
        results = np.sign(info["score"]) * self.games.sides[self._seating.seat]
        rewards = np.where(terminated, results, 0.0)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._ended.any():
            info = self._restart_at_once(info)
        return self._observe(), rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.int8]:
        return np.stack([mask_of(view, never_empty=True) for view in self._views()])

    def action_features(self) -> Batch:
        """The legal actions of every game and their features, without the padding that an observation has."""
        self._require_reset()
        return self.games.observe(features=True)

    def render(self) -> Any:
        self._require_reset()
        if self.render_mode is None:
            return None
        return tuple(rendering.render(self.games.game(slot), self.render_mode) for slot in range(self.num_envs))

    def _require_reset(self) -> None:
        if not self._started:
            raise ResetNeeded("call reset() first")

    def _admit(self, wanted: NDArray[Any], which: Slots) -> NDArray[np.int64]:
        batch = self.games.observe(which=which)
        legal, offsets = batch.actions.tolist(), batch.offsets.tolist()
        admitted = [
            self._referee.admit(action, legal[start:stop], self.np_random)
            for action, start, stop in zip(wanted.tolist(), offsets, offsets[1:], strict=False)
        ]
        return np.array(admitted, np.int64)

    def _play_opponents(self, which: Slots) -> None:
        games = self.games
        while which.size:
            for faction, agent in self._seating.opponents.items():
                theirs = which[games.to_move[which] == games.factions.index(faction)]
                if theirs.size:
                    games.step(act_in(agent, games, theirs), theirs)
            to_move = games.to_move[which]
            which = which[(to_move >= 0) & (to_move != self._seating.seat)]

    def _open(self, which: Slots) -> None:
        """Bring new games to the learner's first decision."""
        self._lengths[which], self._ended[which] = 0, False
        self._play_opponents(which)
        if (self.games.to_move[which] < 0).any():
            raise self._seating.no_decision()

    def _restart(self, which: Slots) -> None:
        self.games.restart(which)
        self._open(which)

    def _restart_at_once(self, last: dict[str, Any]) -> dict[str, Any]:
        """Restart the games that have ended, and return the info that keeps their last observations."""
        ended = self._ended.copy()
        slots = np.flatnonzero(ended)
        arrays = observe_all(self._space, self._views(slots), never_empty=True)
        final = np.full(self.num_envs, None, object)
        for row, slot in enumerate(slots):
            final[slot] = {key: array[row] for key, array in arrays.items()}
        self._restart(slots)
        final_info = {key: ended.copy() if key.startswith("_") else values for key, values in last.items()}
        finals = {"final_obs": final, "_final_obs": ended, "final_info": final_info, "_final_info": ended.copy()}
        return self._info(last["illegal_action"] & ~ended) | finals

    def _views(self, which: Slots | None = None) -> list[View]:
        self._require_reset()
        return [self.games.view(slot, self.faction) for slot in (range(self.num_envs) if which is None else which)]

    def _observe(self) -> Observation:
        return observe_all(self._space, self._views(), never_empty=True)

    def _info(self, replaced: Flags) -> dict[str, Any]:
        info = {"score": self.games.progress().score.astype(np.float64), "illegal_action": replaced}
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
