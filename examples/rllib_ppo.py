"""Train a policy for each faction by self-play with RLlib's PPO. Needs the `rllib` extra; see docs/environments.md."""

import argparse
import tempfile
from typing import Any
from unittest import mock

import numpy as np
import torch
from gymnasium import spaces
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from torch import nn

import tkagents
import tkenv
from tktraining.cluster import local_ray

SLOTS, COLUMNS, CONTEXT = 48, 192, 256


class Slots(PettingZooEnv):
    """Action `i` plays the `i`th legal action, whose features are observed. A longer list than SLOTS is sampled."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(tkenv.aec_env(config["scenario"]))
        self.salt = config.get("seed", 0), getattr(config, "worker_index", 0)
        seen = spaces.Box(-np.inf, np.inf, (SLOTS + CONTEXT + SLOTS * COLUMNS,))
        self.observation_spaces = dict.fromkeys(self.possible_agents, seen)
        self.action_spaces = dict.fromkeys(self.possible_agents, spaces.Discrete(SLOTS))

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed is not None:  # RLlib gives `seed + worker + i`, on which runs and workers would share their games
            self.np_random = np.random.default_rng([seed, *self.salt])
            seed = int(self.np_random.integers(2**62))
        observations, infos = super().reset(seed=seed)
        return self.observe(observations), infos

    def step(self, action: Any) -> Any:
        before = self.env.game.score
        observations, results, *rest = super().step({agent: self.offered[slot] for agent, slot in action.items()})
        gain = 0.3 * (self.env.game.score - before)  # a reward for each victory point, on top of the result
        rewards = {
            agent: results.get(agent, 0) + (gain if agent == "axis_0" else -gain) for agent in self.possible_agents
        }
        return self.observe(observations), rewards, *rest

    def observe(self, observations: Any) -> Any:
        legal = self.env.action_features()
        kept = self.np_random.permutation(len(legal.actions))[:SLOTS]
        self.offered, rows = legal.actions[kept], np.zeros((SLOTS, COLUMNS), np.float32)
        rows[: len(kept), : legal.features.shape[1]] = legal.features[kept]
        mask = np.arange(SLOTS) < len(kept)
        return {
            agent: np.concatenate([mask, seen["state_features"], seen["decision_kind"], rows.ravel()])
            for agent, seen in observations.items()
        }


class Scorer(TorchRLModule, ValueFunctionAPI):
    """One small network rates every slot, given the position and the kind of decision."""

    def setup(self) -> None:
        self.row, self.context, self.head = nn.Linear(COLUMNS, 32), nn.Linear(CONTEXT, 32), nn.Linear(32, 1)
        self.critic = nn.Sequential(nn.Linear(CONTEXT, 64), nn.Tanh(), nn.Linear(64, 1))

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        mask, context, rows = batch[Columns.OBS].split([SLOTS, CONTEXT, SLOTS * COLUMNS], dim=1)
        hidden = self.row(rows.reshape(-1, SLOTS, COLUMNS)) + self.context(context)[:, None]
        return {Columns.ACTION_DIST_INPUTS: self.head(hidden.relu()).squeeze(-1).masked_fill(mask == 0, -1e9)}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Any:
        return self.critic(batch[Columns.OBS][:, SLOTS : SLOTS + CONTEXT]).squeeze(-1)


def train(scenario: str, steps: int, seed: int, workers: int) -> dict[str, Any]:
    """The trained module of each agent."""
    agents = tkenv.aec_env(scenario).possible_agents
    config = (
        PPOConfig()
        .environment(Slots, env_config={"scenario": scenario, "seed": seed})
        .environment(disable_env_checking=True)  # it ignores masks
        .env_runners(num_env_runners=workers, num_envs_per_env_runner=8, batch_mode="complete_episodes")
        .multi_agent(policies=set(agents), policy_mapping_fn=lambda agent, *_, **__: agent)
        .rl_module(rl_module_spec=RLModuleSpec(Scorer))
        .training(
            train_batch_size_per_learner=1024,
            minibatch_size=256,
            num_epochs=2,
            lr=3e-3,
            lambda_=0.98,
            use_kl_loss=False,
        )
        .debugging(seed=seed)
    )
    # RLlib would make a folder in ~/ray_results, for which it has no setting.
    with (
        tempfile.TemporaryDirectory() as logs,
        mock.patch("ray.tune.trainable.trainable.DEFAULT_STORAGE_PATH", logs),
        local_ray(workers + 1),
    ):
        algorithm, played = config.build_algo(), 0
        while played < steps:
            sampled = algorithm.train()["env_runners"]
            played = sampled["num_env_steps_sampled_lifetime"]
            print(f"{played:.0f} decisions: axis_0 earns {sampled['agent_episode_returns_mean']['axis_0']:.2f} a game")
        modules = {agent: algorithm.get_module(agent) for agent in agents}
        algorithm.stop()
    return modules


def play(module: Any, agent: str, scenario: str, seed: int) -> float:
    """The result of one game against `random`: 1, 0 or -1."""
    slots, opponent = Slots({"scenario": scenario}), tkagents.load("random", seed=seed)
    slots.reset(seed=seed)
    env = slots.env
    while not env.game.is_over:
        if env.agent_selection == agent:
            seen = torch.from_numpy(slots.observe({agent: env.observe(agent)})[agent])
            logits = module.forward_inference({Columns.OBS: seen[None]})[Columns.ACTION_DIST_INPUTS]
            env.step(slots.offered[int(torch.distributions.Categorical(logits=logits).sample())])
        else:
            env.step(opponent.act(env.game.view()))
    return float(env.rewards[agent])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="case-white")
    parser.add_argument("--steps", type=int, default=30_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=50, help="games to evaluate each policy on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=0, help="Ray actors that play; 0 plays in this process")
    args = parser.parse_args()
    torch.set_num_threads(1)
    for agent, module in train(args.scenario, args.steps, args.seed, args.workers).items():
        results = [play(module, agent, args.scenario, 1_000_000 + game) for game in range(args.games)]
        print(f"{agent} won {results.count(1)} of {len(results)} games against random")


if __name__ == "__main__":
    main()
