"""Train the Axis against `random` with sb3-contrib's MaskablePPO. Needs the `sb3` extra; see docs/environments.md."""

import argparse
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.env_util import make_vec_env
from torch import Tensor, nn

import tkenv  # noqa: F401 (registers the environment)

SLOTS, COLUMNS, CONTEXT = 48, 192, 256
ENVS = 8


class Slots(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Action `i` plays the `i`th legal action, whose features are observed. A longer list than SLOTS is sampled."""

    def __init__(self, scenario: str, shaping: float) -> None:
        super().__init__(gymnasium.make("tkenv/TotalerKrieg-v0", scenario=scenario, opponent="random"))
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (CONTEXT + SLOTS * COLUMNS,))
        self.action_space = gymnasium.spaces.Discrete(SLOTS)
        self.shaping = shaping

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**options)
        self.score = info["score"]
        return self.observe(observation), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, result, terminated, truncated, info = self.env.step(self.offered[action])
        gain, self.score = info["score"] - self.score, info["score"]
        return self.observe(observation), float(result) + self.shaping * gain, terminated, truncated, info

    def action_masks(self) -> Any:
        return np.arange(SLOTS) < len(self.offered)

    def observe(self, observation: Any) -> Any:
        legal = self.get_wrapper_attr("action_features")()
        kept = self.np_random.permutation(len(legal.actions))[:SLOTS]
        self.offered, rows = legal.actions[kept], np.zeros((SLOTS, COLUMNS), np.float32)
        rows[: len(kept), : legal.features.shape[1]] = legal.features[kept]
        return np.concatenate([observation["state_features"], observation["decision_kind"], rows.ravel()])


class Scorer(nn.Module):
    """One small network rates every slot, given the position and the kind of decision."""

    latent_dim_pi, latent_dim_vf = SLOTS, 64

    def __init__(self) -> None:
        super().__init__()
        self.row, self.context, self.head = nn.Linear(COLUMNS, 32), nn.Linear(CONTEXT, 32), nn.Linear(32, 1)
        self.critic = nn.Sequential(nn.Linear(CONTEXT, self.latent_dim_vf), nn.Tanh())

    def forward(self, seen: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(seen), self.forward_critic(seen)

    def forward_actor(self, seen: Tensor) -> Any:
        hidden = self.row(seen[:, CONTEXT:].reshape(-1, SLOTS, COLUMNS)) + self.context(seen[:, None, :CONTEXT])
        return self.head(hidden.relu()).squeeze(-1)

    def forward_critic(self, seen: Tensor) -> Any:
        return self.critic(seen[:, :CONTEXT])


class Policy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = Scorer()  # type: ignore[assignment]

    def _get_action_dist_from_latent(self, latent_pi: Tensor) -> Any:
        return self.action_dist.proba_distribution(latent_pi)  # the ratings are the logits


def train(scenario: str, steps: int, seed: int) -> MaskablePPO:
    seed *= ENVS  # environment i is given `seed + i`, so runs on neighbouring seeds would share most of their games
    envs = make_vec_env(lambda: Slots(scenario, shaping=0.3), n_envs=ENVS, seed=seed)
    settings: dict[str, Any] = {
        "n_steps": 128,
        "batch_size": 256,
        "n_epochs": 2,
        "learning_rate": 3e-3,
        "gae_lambda": 0.98,
    }
    return MaskablePPO(Policy, envs, policy_kwargs={"ortho_init": False}, seed=seed, **settings).learn(steps)


def evaluate(model: MaskablePPO, scenario: str, games: int) -> Any:
    """The result of each game: 1, 0 or -1."""
    env = make_vec_env(lambda: Slots(scenario, shaping=0), seed=2**31)
    return evaluate_policy(model, env, games, deterministic=False, return_episode_rewards=True)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="case-white")
    parser.add_argument("--steps", type=int, default=160_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=50, help="games to evaluate on")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    results = evaluate(train(args.scenario, args.steps, args.seed), args.scenario, args.games)
    print(f"axis won {results.count(1)} of {len(results)} games against random")


if __name__ == "__main__":
    main()
