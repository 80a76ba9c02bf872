"""Fitting leanings so that a network chooses as another bot does."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import torch

import tkenv
from tkagents.kernels import Floats
from tkagents.network import Network
from tkagents.neural import SHUNNED, NeuralAgent
from tkagents.trained_v2 import TrainedV2Agent
from tkenv.play.agents import act_in
from tktraining.tuning.knobs import GUARDS, LABELS
from tktraining.tuning.samples import Samples

RIVALS = 9  # the network's best other actions, against which the example's choice is held
LEAST_SAMPLES, MOST_SAMPLES = 300, 40_000  # of one faction and kind of decision
AGREED = 0.98  # a kind in which the two choose alike this often is left as it is
RIDGE, LEAST_EFFECT = 2e-4, 0.02  # for a feature of the usual size, in logits


class Imitator:
    """Every fit starts afresh from `start`, and uses the choices that have been watched so far."""

    def __init__(
        self, start: Network, example: Any, factions: Collection[str], kinds: Collection[str], rng: np.random.Generator
    ) -> None:
        self.network = self._start = start
        self._example, self._factions, self._kinds = example, factions, kinds
        # For each rival: how its features and its logit at the start differ from those of the example's choice.
        self._samples = Samples[Floats](MOST_SAMPLES, rng)

    def watch(self, games: tkenv.VectorGame, others: Mapping[str, Any]) -> int:
        """Play the games out, and give their decisions. The example plays the first time, and then the network."""
        start, pupil = (NeuralAgent(each, shuns=TrainedV2Agent.shuns) for each in (self._start, self.network))
        player, decisions = pupil if self._samples.kept else self._example, 0
        while len(live := np.flatnonzero(games.to_move >= 0)):
            faction = games.factions[np.bincount(games.to_move[live]).argmax()]
            which = live[games.to_move[live] == games.factions.index(faction)]
            if faction in self._factions:
                self._note(games, which, start, pupil)
            games.step(act_in(others.get(faction, player), games, which), which)
            decisions += len(which)
        return decisions

    def _note(self, games: tkenv.VectorGame, which: Any, start: NeuralAgent, pupil: NeuralAgent) -> None:
        picks, batch = act_in(self._example, games, which), games.observe(features=True, which=which)
        rows = np.column_stack([batch.features, start.logits(games, which, batch)])
        logits = pupil.logits(games, which, batch)
        for mover, kind, pick, first, end in zip(
            batch.to_move, batch.decision_kind, picks, batch.offsets, batch.offsets[1:], strict=False
        ):
            chosen = first + batch.actions[first:end].tolist().index(pick)
            best = first + np.argsort(-logits[first:end], kind="stable")[: RIVALS + 1]
            rivals = best[(best != chosen) & (logits[best] > -SHUNNED / 2)][:RIVALS]
            if games.decision_kinds[kind] in self._kinds and len(rivals) and logits[chosen] > -SHUNNED / 2:
                sample = np.zeros((RIVALS, rows.shape[1]), np.float32)
                sample[: len(rivals)] = rows[rivals] - rows[chosen]
                self._samples.add((games.factions[mover], games.decision_kinds[kind]), sample)

    def fit(self) -> None:
        layout, leanings = self._start.layout, self._start.leanings.copy()
        usable = [not name.startswith((*LABELS, *GUARDS)) for name in layout.features]
        for (faction, kind), samples in self._samples.kept.items():
            if len(samples) >= LEAST_SAMPLES:
                added = _fitted(np.array(samples, np.float32), usable)
                leanings[layout.factions.index(faction), layout.decision_kinds.index(kind)] += added
        self.network = self._start.with_leanings(leanings)


def _fitted(samples: Floats, usable: Sequence[bool]) -> Floats:
    """By a conditional logit. The start's logits get a weight too, since only their order counts in play."""
    if (samples[..., -1].max(1) <= 0).mean() >= AGREED:
        return np.zeros(len(usable), np.float32)
    rows, padding = torch.from_numpy(samples), torch.from_numpy(np.where(samples.any(2), 0, -np.inf).astype(np.float32))
    sizes = rows.square().mean((0, 1)).sqrt() + 0.01
    scaled = rows[..., :-1] * (torch.tensor(usable) / sizes[:-1])
    weights, log_trust = torch.zeros(len(usable), requires_grad=True), torch.zeros((), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights, log_trust], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        leads = scaled @ weights + log_trust.exp() * rows[..., -1] + padding
        total = torch.nn.functional.softplus(leads.logsumexp(1)).mean() + RIDGE * (weights @ weights + log_trust**2)
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    kept = weights * (weights.abs() >= LEAST_EFFECT) / sizes[:-1] / log_trust.exp()
    return kept.detach().numpy()
