"""Which leanings are worth varying, and how far."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

import tkenv
from tkagents.kernels import Floats
from tkagents.neural import SHUNNED, NeuralAgent

MOST_KNOBS = 250  # every knob adds noise to the estimates of all the others
CHANGED = 0.35  # the share of a kind's choices that a trial changes; much less, and the dice drown its effect
SCALES = np.geomspace(0.01, 3, 40)  # of a trial, in logits for a feature's usual difference
CANDIDATES, SAMPLES, TRIALS = 6, 1500, 16
LEAST_SHARE = 0.01  # of a kind's decisions, in which a feature must differ between the best actions
LABELS = ("identity_", "option_bit", "origin_", "counter_number", "box_number", "pick_number")  # these measure nothing
# What keeps a bot from blunders that seldom cost a game, and that a player would see.
GUARDS = (
    "undoes", "detours", "wasted", "overstacks", "crowds", "keeps_capital", "capital_approach", "breaks_policy",
    "against_ally", "mans_border", "garrisons_capital",
)  # fmt: skip


class Knob(NamedTuple):
    faction: str
    kind: str
    feature: str
    step: float  # by which a trial raises or lowers its leaning


class _Choice(NamedTuple):
    """How the runners-up of one decision differ from the best action."""

    gaps: Floats
    features: Floats


def find_knobs(
    agent: NeuralAgent, games: tkenv.VectorGame, factions: Collection[str], kinds: Sequence[str], seed: int
) -> list[Knob]:
    """Play the games out, and take the features that most often tell the best actions apart.

    Unless `kinds` are named, it leaves out the strategic ones, in which one odd choice can ruin a game.
    """
    rng, found = np.random.default_rng(seed), []
    kinds = kinds or [kind for kind in games.decision_kinds if kind not in games.strategic_kinds]
    usable = np.array([not name.startswith((*LABELS, *GUARDS)) for name in games.feature_names])
    choices, counts = _watch(agent, games, factions, kinds, rng)
    for (faction, kind), own in sorted(choices.items()):
        closest = np.concatenate([choice.features[:2] for choice in own])
        shares = (closest != 0).mean(0)
        if len(columns := np.flatnonzero(usable & (shares > LEAST_SHARE))):
            sizes = np.sqrt(np.square(closest[:, columns]).mean(0) / shares[columns]) * shares[columns] ** 0.25
            steps = _scale(own, columns, sizes, rng) / sizes
            for column, step in zip(columns, steps.tolist(), strict=True):
                knob = Knob(faction, kind, games.feature_names[column], step)
                found.append((counts[faction, kind] * shares[column], knob))
    return [knob for _, knob in sorted(found, reverse=True)[:MOST_KNOBS]]


def _watch(
    agent: NeuralAgent,
    games: tkenv.VectorGame,
    factions: Collection[str],
    kinds: Sequence[str],
    rng: np.random.Generator,
) -> tuple[dict[tuple[str, str], list[_Choice]], Counter[tuple[str, str]]]:
    """An even sample of each faction's choices of each kind, and how many there were."""
    choices, counts = defaultdict[tuple[str, str], list[_Choice]](list), Counter[tuple[str, str]]()
    while len(live := np.flatnonzero(games.to_move >= 0)):
        batch = games.observe(features=True, which=live)
        logits, actions = agent.logits(games, live, batch), []
        for mover, kind, start, end in zip(
            batch.to_move, batch.decision_kind, batch.offsets, batch.offsets[1:], strict=False
        ):
            best = start + np.argsort(-logits[start:end], kind="stable")[:CANDIDATES]
            actions.append(batch.actions[best[0]])
            key, others = (games.factions[mover], games.decision_kinds[kind]), best[1:][logits[best[1:]] > -SHUNNED / 2]
            if key[0] in factions and key[1] in kinds and len(others):
                counts[key] += 1
                if (at := counts[key] - 1 if counts[key] <= SAMPLES else rng.integers(counts[key])) < SAMPLES:
                    differences = batch.features[others] - batch.features[best[0]]
                    choices[key][at : at + 1] = [_Choice(logits[best[0]] - logits[others], differences)]
        games.step(np.array(actions), live)
    return choices, counts


def _scale(choices: Sequence[_Choice], columns: np.ndarray, sizes: Floats, rng: np.random.Generator) -> float:
    """The least at which random trials change enough of these choices."""
    trials = rng.choice([-1.0, 1.0], (len(columns), TRIALS)) / sizes[:, None]
    pulls = np.array([(each.features[:, columns] @ trials / (each.gaps[:, None] + 1e-6)).max(0) for each in choices])
    return float(next((scale for scale in SCALES if (scale * pulls > 1).mean() >= CHANGED), SCALES[-1]))
