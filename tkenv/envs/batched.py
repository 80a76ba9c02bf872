"""Gymnasium's vector interface over a `VectorGame`."""

import copy
import math
import sys
from collections.abc import Sequence
from typing import Any, Self, cast

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.engine.decision import Slots
from tkenv.engine.observation import Batch
from tkenv.engine.observer import PlaneNames
from tkenv.engine.seeds import checked_seed, checked_seeds, drawn_seed
from tkenv.envs import rendering
from tkenv.envs.actions import BatchActionSpace, admit, replaces_illegal_actions
from tkenv.envs.observations import Observation, Observing
from tkenv.envs.options import check_options
from tkenv.envs.seating import Opponent, Seating
from tkenv.errors import IllegalActionError, TkError
from tkenv.files import unknown
from tkenv.play.vector import MAX_GAMES, VectorGame, as_array, check_memory, checked_count

Flags = NDArray[np.bool_]

_BYTES_PER_NUMBER = 14  # of an observation: itself, and in the batched space two bounds and two flags


class VectorGameEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """One faction of many games. The opponents decide for all the games that wait for them at once."""

    metadata = rendering.render_metadata() | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        scenario: Scenario,
        num_envs: int = 1,
        faction: str | None = None,
        opponent: Opponent = "scripted",
        *,
        features: bool = False,
        planes: PlaneNames = True,
        units: bool = False,
        illegal_action: str = "raise",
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
        limit = sys.maxsize if max_episode_steps is None else max_episode_steps
        self._limit = checked_count("max_episode_steps", limit, sys.maxsize)
        self.metadata = rendering.render_metadata() | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = rendering.checked_mode(render_mode)
        self._observing = Observing(rules, features, planes, units, never_empty=True)
        self.single_observation_space = self._observing.space
        self.single_action_space = Discrete(rules.space.size)
        self.num_envs = checked_count("num_envs", num_envs, MAX_GAMES)
        numbers = sum(math.prod(each.shape or ()) for each in self._observing.space.values())
        check_memory(self.num_envs, numbers * _BYTES_PER_NUMBER)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = self._actions = BatchActionSpace(self.num_envs, rules.space.size)
        self._replaces = replaces_illegal_actions(illegal_action)
        self._seating = Seating(rules.info, faction, opponent)
        self.faction = self._seating.faction
        self.games = VectorGame(scenario, num_envs, seed=0, autoreset=False, games_per_map=games_per_map)
        for seat in self._seating.opponents.values():
            seat.spread_over(self.games)
        self._started = False
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._ended = np.zeros(self.num_envs, np.bool_)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start game i on `seed + i` or `seed[i]`, or else on its next seed. `options["reset_mask"]` picks games."""
        check_options(options, ("reset_mask",))
        seeds = self._seeds_of(seed)
        if options and "reset_mask" in options:
            self._require_reset()
            chosen = as_array(options["reset_mask"])
            if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
                raise TkError(f"reset_mask is an array of {self.num_envs} booleans")
            which = np.flatnonzero(chosen)
        else:
            which = np.arange(self.num_envs)
            super().reset(seed=next((each for each in seeds if each is not None), None))
            if not self._started:
                drawn = checked_seeds(drawn_seed(self.np_random), None, self.num_envs)
                seeds = [other if each is None else each for each, other in zip(seeds, drawn, strict=True)]
        self.games._start_on(seeds, which.tolist())
        self._open(which)
        return self._observe(), self._info(np.zeros(self.num_envs, np.bool_))

    def _seeds_of(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence | np.ndarray) or as_array(seed).ndim != 1:
            return checked_seeds(cast(int, seed), None, self.num_envs)
        if len(seed) != self.num_envs:
            raise TkError(f"give either one seed, or {self.num_envs} seeds")
        return [None if each is None else checked_seed(each) for each in seed]

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        self._require_reset()
        wanted = as_array(actions)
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
        self._require_reset()
        views = (self.games.view(slot, self.faction) for slot in range(self.num_envs))
        return np.stack([self._observing.mask_of(view) for view in views])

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
            admit(action, int(self._actions.nvec[0]), legal[start:stop], self._replaces, self.np_random)
            for action, start, stop in zip(wanted.tolist(), offsets, offsets[1:], strict=False)
        ]
        return np.array(admitted, np.int64)

    def _play_opponents(self, which: Slots) -> None:
        games, self._started = self.games, False  # if an opponent fails, the learner must not be left in its seat
        while which.size:
            for faction, seat in self._seating.opponents.items():
                theirs = which[games.to_move[which] == games.factions.index(faction)]
                if theirs.size:
                    seat.play_in(games, theirs)
            to_move = games.to_move[which]
            which = which[(to_move >= 0) & (to_move != self._seating.seat)]
        self._started = True

    def _open(self, which: Slots) -> None:
        """Bring new games to the learner's first decision."""
        self._lengths[which], self._ended[which] = 0, False
        for seat in self._seating.opponents.values() if which.size else ():
            seat.begin_in(self.games, which.tolist())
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
        final = np.full(self.num_envs, None, object)
        for slot in slots.tolist():
            final[slot] = self._observing.of_view(self.games.view(slot, self.faction))
        self._restart(slots)
        final_info = {key: ended.copy() if key.startswith("_") else values for key, values in last.items()}
        finals = {"final_obs": final, "_final_obs": ended, "final_info": final_info, "_final_info": ended.copy()}
        return self._info(last["illegal_action"] & ~ended) | finals

    def _observe(self) -> Observation:
        observations = self._observing.of_games(self.games, self.faction)
        self._actions.masks = observations["action_mask"].copy()
        return observations

    def _info(self, replaced: Flags) -> dict[str, Any]:
        info = {"score": self.games.progress().score.astype(np.float64), "illegal_action": replaced}
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
