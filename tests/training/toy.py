"""A tiny game with known best play, behind the interface of `VectorGame`.

Red and blue take four turns. The owner of a turn picks two cards and the other side one. A card shows two
numbers; red scores the first and blue the second, but a pick in the other side's turn scores its negative.
"""

from itertools import repeat
from types import SimpleNamespace

import numpy as np
import torch

from tkenv.play.agents import act_in
from tktraining.config import make_config
from tktraining.learn.autograd import assess
from tktraining.learn.model import Model

FACTIONS = ("red", "blue")
LENGTH = 12


def mover(move):
    return (move // 3 + (move % 3 == 2)) % 2


def gains(cards, move):
    return cards[:, mover(move)] * (-1 if move % 3 == 2 else 1)


def deal(seed):
    rng = np.random.default_rng(seed)
    return np.split(rng.uniform(-1, 1, (LENGTH * 20, 2)).astype(np.float32), np.cumsum(rng.integers(2, 20, LENGTH)))


class ToyGames:
    factions = FACTIONS
    feature_names = ("first", "second")
    state_feature_names = ("progress", "score")
    decision_kinds = ("own turn", "reply")
    unit_feature_names = region_feature_names = political_kinds = strategic_kinds = ()
    sides = np.array([1, -1])
    num_turns = 2
    rules_version = 1

    def __init__(self, scenario="toy", num_games=1, seed=0, seeds=None, autoreset=True, games_per_map=1):
        self.shaping = {}
        self.num_games = num_games
        self.seeds = np.array(seeds if seeds is not None else range(seed, seed + num_games))
        self.cards = [deal(each) for each in self.seeds]
        self.moves, self.scores = np.zeros(num_games, int), np.zeros(num_games)

    @property
    def to_move(self):
        return mover(self.moves)

    def observe(self, features=False, which=None):
        which = np.arange(self.num_games) if which is None else np.asarray(which)
        offered = [self.cards[slot][self.moves[slot]] for slot in which]
        return SimpleNamespace(
            actions=np.concatenate([100 + np.arange(len(cards), dtype=np.int32) for cards in offered]),
            offsets=np.cumsum([0, *map(len, offered)]),
            features=np.concatenate(offered),
            to_move=self.to_move[which],
            decision_kind=(self.moves[which] % 3 == 2).astype(int),
            state_features=np.stack([self.moves / LENGTH, self.scores / 4], 1)[which].astype(np.float32),
        )

    def progress(self):
        return SimpleNamespace(faction_turn=self.moves // 3, score=self.scores.copy(), steps=self._steps())

    def step(self, chosen, which=None):
        which = np.arange(self.num_games) if which is None else which
        for slot, action, move in zip(which, chosen, self.moves[which], strict=True):
            assert action >= 100
            self.scores[slot] += self.sides[mover(move)] * gains(self.cards[slot][move], move)[action - 100]
        self.moves[which] += 1
        over = self.moves[which] == LENGTH
        final = np.where(over, self.scores[which], 0)
        for slot in which[over]:
            self.seeds[slot] += self.num_games
            self.cards[slot], self.moves[slot], self.scores[slot] = deal(self.seeds[slot]), 0, 0
        rewards, steps = np.sign(final)[:, None] * self.sides, self._steps()[which]
        return SimpleNamespace(
            rewards=rewards, terminated=over, truncated=over & False, final_score=final, final_steps=steps
        )

    def play(self, agents, decisions, which):
        """One decision, which is as good as several to a caller that goes on until the games end."""
        owners = [agents[FACTIONS[faction]] for faction in self.to_move[which]]
        return self.step([act_in(*each)[0] for each in zip(owners, repeat(self), which[:, None])], which)

    def view(self, slot):
        batch, move = self.observe(which=[slot]), self.moves[slot]
        return SimpleNamespace(
            faction=FACTIONS[mover(move)],
            features=lambda: batch,
            observe=lambda features: batch,
            legal_actions=lambda: batch.actions,
            gains=gains(batch.features, move),
            feature_names=self.feature_names,
            state_feature_names=self.state_feature_names,
            unit_feature_names=(),
            region_feature_names=(),
            decision_kinds=self.decision_kinds,
        )

    def games_snapshot(self):
        return [each.tolist() for each in (self.seeds, self.moves, self.scores)]

    def return_to(self, games_snapshot):
        self.seeds, self.moves, self.scores = map(np.array, games_snapshot)
        self.cards = [deal(each) for each in self.seeds]

    def _steps(self):
        return np.zeros((self.num_games, 2), int)


class Best:
    def act(self, view):
        return view.legal_actions()[view.gains.argmax()]


class First:
    def act(self, view):
        return view.legal_actions()[0]

    def act_batch(self, games, which):
        return np.full(len(which), 100)


def settings(**sections):
    return make_config({"scenarios": ["toy"]}, sections)


def assessed(network, decisions, boards=()):
    """All of the decisions, by the loss in PyTorch."""
    return assess(Model(network, torch.device("cpu")), decisions, np.arange(len(decisions.kinds)), boards)
