"""What the benchmark compares with: OpenSpiel's chess, and sb3-contrib's MaskablePPO. The `bench` extra has both."""

import importlib.util
import random
import time
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import tkenv
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.engine.decision import Slots
from tkenv.envs.batched import VectorGameEnv
from tktraining.bench.timing import Play
from tktraining.seeds import training_seed

# Its network is the default. Its passes over the data are ours, which are much quicker than its default ten.
MASKABLE_ENVS = 16
MASKABLE_SETTINGS: dict[str, Any] = {"n_steps": 128, "batch_size": 512, "n_epochs": 1}


def has(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def chess(observed: bool) -> Play:
    """Random play from Python, which picks each move as ours does."""
    import pyspiel

    game, uniform = pyspiel.load_game("chess"), random.Random(0).random
    while True:
        state, moves = game.new_initial_state(), 0
        while legal := state.legal_actions():
            if observed:
                state.observation_tensor()
            state.apply_action(legal[int(uniform() * len(legal))])
            moves += 1
        yield moves


def _as_sb3(envs: VectorGameEnv, seed: int) -> Any:
    from stable_baselines3.common.vec_env import VecEnv

    class Adapter(VecEnv):
        def reset(self) -> Any:
            self.seen, _ = envs.reset(seed=seed)
            return self.seen

        def step_async(self, actions: NDArray[Any]) -> None:
            self.actions = actions

        def step_wait(self) -> Any:
            self.seen, rewards, terminated, _, _ = envs.step(self.actions)
            return self.seen, rewards, terminated, [{} for _ in rewards]

        def env_method(self, *_: Any, **__: Any) -> Any:
            """MaskablePPO asks only for the masks."""
            return self.seen["action_mask"]

        def get_attr(self, *_: Any, **__: Any) -> Any:
            return [None] * envs.num_envs

        def env_is_wrapped(self, *_: Any, **__: Any) -> Any:
            return [False] * envs.num_envs

        def set_attr(self, *_: Any, **__: Any) -> None:
            raise NotImplementedError

        def close(self) -> None:
            envs.close()

    return Adapter(envs.num_envs, envs.single_observation_space, envs.single_action_space)


class Maskable:
    """MaskablePPO as the first faction against `random`, on our Gymnasium vector environment. It is an agent too."""

    def __init__(self, scenario: str, seed: int) -> None:
        from sb3_contrib import MaskablePPO

        same_step = gymnasium.vector.AutoresetMode.SAME_STEP
        envs = VectorGameEnv(scenario, MASKABLE_ENVS, opponent="random", autoreset_mode=same_step)
        self.faction, self._observing = load_ruleset(scenario).info.factions[0], envs._observing
        adapter = _as_sb3(envs, training_seed(np.random.default_rng(seed)))
        self._model = MaskablePPO("MultiInputPolicy", adapter, seed=seed, device="cpu", **MASKABLE_SETTINGS)

    def learn(self, seconds: float) -> float:
        """Make whole updates for this long. Returns the decisions that it learned from in a second."""
        start, before = time.monotonic(), self._model.num_timesteps
        while time.monotonic() - start < seconds:
            self._model.learn(MASKABLE_ENVS * MASKABLE_SETTINGS["n_steps"], reset_num_timesteps=False)
        return float(self._model.num_timesteps - before) / (time.monotonic() - start)

    def act_batch(self, games: tkenv.VectorGame, which: Slots) -> NDArray[Any]:
        rows = [self._observing.of_view(games.view(slot)) for slot in which]
        seen = {key: np.stack([row[key] for row in rows]) for key in rows[0]}
        return self._model.predict(seen, action_masks=seen["action_mask"])[0]
