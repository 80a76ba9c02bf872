"""Self-play PPO in one file, to read from top to bottom and to change at will. It plays any game.

python examples/selfplay_ppo.py --scenario case-white --decisions 1000000

One network plays every faction. It rates each legal action from that action's row of features, so there is no mask and
no padding. Rewards and values are from the first faction's side, and an advantage changes sign for the other side.
`tk train` does the same faster, and adds Ray, a teacher, a league and resuming.
"""

import argparse
import time
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

import tkagents
import tkenv
from tkenv import Batch

EVALUATION_SEED = 1 << 40  # training's games start far below this, and restart far above it


@dataclass(frozen=True)
class Options:
    scenario: str = "case-white"
    decisions: int = 1_000_000  # the budget
    seed: int = 0
    games: int = 64  # played at once
    steps: int = 256  # decisions of each game between updates
    width: int = 64
    learning_rate: float = 3e-3  # it falls to zero
    minibatch: int = 512
    epochs: int = 1
    clip: float = 0.2
    entropy: float = 0.005
    value_weight: float = 0.5
    max_grad_norm: float = 1.0
    lambda_across_turns: float = 0.7  # within a faction's turn it is 1
    score_reward: float = 0.1  # for each victory point
    steps_reward: float = 0.04  # for each step of the lead in ground units
    result_reward: float = 0.5
    opponent: str = "greedy"  # of the final evaluation
    evaluation_games: int = 100  # on each side
    out: str = ""  # a file for the weights


# The network


class Network(nn.Module):
    def __init__(self, games: tkenv.VectorGame, width: int) -> None:
        super().__init__()
        self.factions, self.kinds = len(games.factions), len(games.decision_kinds)
        context = len(games.state_feature_names) + self.factions + self.kinds
        self.action_in = nn.Linear(len(games.feature_names), width)
        self.context_in = nn.Linear(context, width)
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.heads = nn.Embedding(self.factions * self.kinds, width)  # one for each faction and kind of decision
        self.critic = nn.Sequential(
            nn.Linear(context, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1)
        )
        nn.init.normal_(self.heads.weight, std=0.01)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The log-probability of each action within its game, and each game's value."""
        movers, kinds, owners = map(indexes, (batch.to_move, batch.decision_kind, batch.action_games))
        labels = nn.functional.one_hot(movers, self.factions), nn.functional.one_hot(kinds, self.kinds)
        context = torch.cat([torch.from_numpy(batch.state_features), *labels], 1)
        hidden = self.hidden(self.action_in(torch.from_numpy(batch.features)) + self.context_in(context)[owners])
        logits = (hidden * self.heads(movers * self.kinds + kinds)[owners]).sum(1)
        return log_softmax_by_game(logits, owners, len(movers)), self.critic(context)[:, 0]


def indexes(array: Any) -> Tensor:
    return torch.from_numpy(array).long()


def sum_by_game(values: Tensor, owners: Tensor, count: int) -> Tensor:
    return values.new_zeros(count).index_add(0, owners, values)


def log_softmax_by_game(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """The actions of all the games lie end to end, and `owners` gives the game of each."""
    peaks = logits.new_zeros(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - peaks[owners]
    return shifted - sum_by_game(shifted.exp(), owners, count).log()[owners]


def best_rows(ratings: Any, batch: Batch) -> Any:
    """The row of each game's highest rating."""
    return np.lexsort((-ratings, batch.action_games))[batch.offsets[:-1]]


# Playing


class Rollout(NamedTuple):
    """Its decisions are in the order [step, game], flattened."""

    batch: Batch
    choices: Any  # among each decision's own rows
    log_probs: Tensor
    advantages: Tensor  # from the mover's side
    returns: Tensor  # from the first faction's
    results: list[float]  # of the games that ended


def potential(options: Options, games: tkenv.VectorGame, score: Any, steps: Any) -> Any:
    """What a position is worth to the first faction. Its change is the reward of a decision."""
    return options.score_reward * score + options.steps_reward * (steps @ np.array(games.sides))


@torch.no_grad()
def collect(options: Options, games: tkenv.VectorGame, network: Network, rng: np.random.Generator) -> Rollout:
    shape = (options.steps, games.num_games)
    batches, results = [], []
    choices, values = np.zeros(shape, np.int64), np.zeros((options.steps + 1, games.num_games), np.float32)
    log_probs, rewards, ended, lambdas = np.zeros((4, *shape), np.float32)

    before = games.progress()
    for step in range(options.steps):
        batches.append(batch := games.observe(features=True))
        logs, values[step] = (each.numpy() for each in network(batch))
        rows = best_rows(logs + rng.gumbel(size=len(logs)), batch)  # which samples each game's softmax
        choices[step], log_probs[step] = rows - batch.offsets[:-1], logs[rows]

        result = games.step(batch.actions[rows])
        after = games.progress()  # in a slot whose game has just ended, this is of the next game
        final = potential(options, games, result.final_score, result.final_steps)
        worth = np.where(result.terminated, final, potential(options, games, after.score, after.steps))
        rewards[step] = worth - potential(options, games, before.score, before.steps)
        rewards[step] += options.result_reward * result.rewards[:, 0]
        ended[step] = result.terminated
        lambdas[step] = np.where(after.faction_turn == before.faction_turn, 1.0, options.lambda_across_turns)
        results += result.rewards[result.terminated, 0].tolist()
        before = after
    values[-1] = network(games.observe(features=True))[1].numpy()

    advantages = estimate_advantages(rewards, values, ended, lambdas).ravel()
    whole = Batch.join(batches)
    sides = np.array(games.sides, np.float32)[whole.to_move]
    tensors = (log_probs.ravel(), sides * advantages, values[:-1].ravel() + advantages)
    return Rollout(whole, choices.ravel(), *map(torch.from_numpy, tensors), results)


def estimate_advantages(rewards: Any, values: Any, ended: Any, lambdas: Any) -> Any:
    """Generalized advantage estimation, without a discount. It runs along the whole game, whoever moves."""
    advantages = np.zeros_like(values)
    for step in reversed(range(len(rewards))):
        future = values[step + 1] + lambdas[step] * advantages[step + 1]
        advantages[step] = rewards[step] + (1 - ended[step]) * future - values[step]
    return advantages[:-1]


def stagger(games: tkenv.VectorGame, rng: np.random.Generator) -> None:
    """Play each game at random up to a different turn, so that every rollout sees all stages of a game."""
    targets = rng.integers(games.num_turns * len(games.factions), size=games.num_games)
    while len(behind := np.flatnonzero(games.progress().faction_turn < targets)):
        batch = games.observe(which=behind)
        result = games.step(batch.actions[rng.integers(batch.offsets[:-1], batch.offsets[1:])], behind)
        targets[behind[result.terminated]] = 0


# Learning


def update(
    options: Options, network: Network, optimizer: torch.optim.Optimizer, rollout: Rollout, rng: np.random.Generator
) -> dict[str, float]:
    """Returns the means of some diagnostics."""
    count, figures = len(rollout.choices), []
    advantages = (rollout.advantages - rollout.advantages.mean()) / (rollout.advantages.std() + 1e-6)
    for _ in range(options.epochs):
        for picked in np.array_split(rng.permutation(count), max(count // options.minibatch, 1)):
            batch = rollout.batch.take(picked)
            logs, values = network(batch)
            log_ratio = logs[batch.offsets[:-1] + rollout.choices[picked]] - rollout.log_probs[picked]
            ratio = log_ratio.exp()
            clipped = ratio.clamp(1 - options.clip, 1 + options.clip)

            policy_loss = -torch.minimum(advantages[picked] * ratio, advantages[picked] * clipped).mean()
            value_loss = (values - rollout.returns[picked]).square().mean() / 2
            entropy = -(logs.exp() * logs).sum() / len(picked)
            loss = policy_loss + options.value_weight * value_loss - options.entropy * entropy

            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), options.max_grad_norm)
            optimizer.step()
            approx_kl, clip_fraction = (ratio - 1 - log_ratio).mean(), (ratio != clipped).float().mean()
            figures.append([each.item() for each in (value_loss, entropy, approx_kl, clip_fraction)])
    return dict(zip(("value loss", "entropy", "KL", "clipped"), np.mean(figures, axis=0).tolist(), strict=True))


def train(options: Options) -> Network:
    torch.manual_seed(options.seed)
    rng = np.random.default_rng(options.seed)
    games = tkenv.VectorGame(options.scenario, options.games, seed=options.seed * options.games)
    network = Network(games, options.width)
    optimizer = torch.optim.Adam(network.parameters(), options.learning_rate, eps=1e-5)
    stagger(games, rng)

    began, size = time.monotonic(), options.games * options.steps
    updates = max(options.decisions // size, 1)
    for number in range(updates):
        optimizer.param_groups[0]["lr"] = options.learning_rate * (1 - number / updates)
        rollout = collect(options, games, network, rng)
        figures = update(options, network, optimizer, rollout, rng)
        if rollout.results:
            figures[f"{games.factions[0]} wins"] = (np.mean(rollout.results) + 1) / 2
        played, seconds = (number + 1) * size, time.monotonic() - began
        print(f"{played:>11,} decisions {seconds:5.0f} s ", *(f" {name} {x:.3f}" for name, x in figures.items()))
    return network


# Measuring


class Agent:
    """The network as a bot, which the arena and the page take too. It plays its best action."""

    def __init__(self, network: Network) -> None:
        self.network = network

    @torch.no_grad()
    def choose(self, batch: Batch) -> Any:
        return batch.actions[best_rows(self.network(batch)[0].numpy(), batch)]

    def act(self, view: tkenv.View) -> int:
        return int(self.choose(view.features())[0])

    def act_batch(self, games: tkenv.VectorGame, which: Any) -> Any:
        return self.choose(games.observe(features=True, which=which))


def evaluate(options: Options, agent: Agent) -> float:
    """Its share of the points over both sides of the same games, a draw counting half."""
    opponent, points = tkagents.load(options.opponent), []
    for side in (1, -1):
        games = tkenv.VectorGame(options.scenario, options.evaluation_games, seed=EVALUATION_SEED)
        seats = {
            name: agent if own == side else opponent for name, own in zip(games.factions, games.sides, strict=True)
        }
        points.append((side * games.play(seats).rewards[:, 0] + 1) / 2)
    pairs = np.mean(points, axis=0)
    margin = 1.96 * pairs.std() / len(pairs) ** 0.5
    print(f"It scores {pairs.mean():.1%} ± {margin:.1%} against {options.opponent}, in {2 * len(pairs)} games.")
    return float(pairs.mean())


def main(arguments: list[str] | None = None) -> float:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for each in fields(Options):
        parser.add_argument(f"--{each.name.replace('_', '-')}", type=type(each.default), default=each.default)
    options = Options(**vars(parser.parse_args(arguments)))
    torch.set_num_threads(1)  # the matrices are small
    network = train(options)
    if options.out:
        torch.save(network.state_dict(), options.out)
    return evaluate(options, Agent(network))


if __name__ == "__main__":
    main()
