"""The few choices of a campaign that pay off turns later: which options are worth trying, and which of them wins."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tkagents.kernels import Floats
from tkagents.playouts import OVERHEAD, Course, Playouts
from tkenv import Batch, View

OPTIONS = 4  # the policy's own, and the next best
APART = 5 / 32  # hexes between two landings, as the features `grid_q` and `grid_r`
DECISIONS_A_TURN = 100  # of a faction, until the play-outs have shown how many it is
LEAST_SAMPLES = 6  # with fewer, no option could prove itself
CAUTION = 1.5  # standard errors by which another option must lead
LEAST_GAIN = 0.002  # in the chance of winning


class Stakes(NamedTuple):
    turns: int  # game turns to play on for
    share: float  # of what is left of the turn's budget for big choices


# A card is revealed in the next season, and has had its effect by the end of that.
CARD, DIPLOMACY, INVASION, THEATRE = Stakes(6, 0.8), Stakes(4, 0.5), Stakes(3, 0.5), Stakes(3, 0.6)
LANDINGS = ("place fleet", "place air")  # either can open a Beachhead
STAKES = {
    "choose card": CARD,
    **dict.fromkeys(("war and peace", "choose target", "choose friend", "choose course"), DIPLOMACY),
    **dict.fromkeys((*LANDINGS, "face beachhead", "keep beachhead"), INVASION),
}
REDEPLOYMENTS = ("place replacement", "move")


def options(kind: str, batch: Batch, logits: Floats) -> list[int]:
    """The actions to compare, the policy's own first. For a landing: the best that is none, and some far apart."""
    rows = np.argsort(-logits, kind="stable")[: np.isfinite(logits).sum()].tolist()
    if kind in LANDINGS:
        lands, q, r = (
            batch.features[:, batch.feature_names.index(name)] for name in ("hostile_shore", "grid_q", "grid_r")
        )
        distinct = [row for row in rows if not lands[row]][:1]
        for row in rows:
            steps = [(q[row] - q[other], r[row] - r[other]) for other in distinct if lands[other]]
            if lands[row] and all(max(abs(dq), abs(dr), abs(dq + dr)) >= APART for dq, dr in steps):
                distinct.append(row)
        rows = [row for row in rows if row in distinct[:OPTIONS]]
    return [int(batch.actions[row]) for row in rows[:OPTIONS]]


def theatres(view: View, side: int) -> list[int]:
    """For each theatre in which the enemy has troops, the feature column of a unit's progress toward it."""
    troops = dict(zip(view.state_feature_names, view.state_features(), strict=True))
    enemy = "allied_in_" if side > 0 else "axis_in_"
    return [
        column
        for column, name in enumerate(view.feature_names)
        if name.startswith("toward_") and troops[name.replace("toward_", enemy)] > 0
    ]


def best_course(
    playouts: Playouts, view: View, courses: Sequence[Course], stakes: Stakes, rng: np.random.Generator
) -> Course:
    """The first is the policy's own, which gives way only to a challenger that proves better.

    The challengers meet first, and the worse half drops out in each round. The last then meets the policy's own on
    fresh samples, so that the luck which brought it so far is no part of the evidence. Rivals play the same samples.
    """
    games, floor = playouts.games, int(playouts.left * (1 - stakes.share))
    side, length = games.sides[playouts.seat], stakes.turns * len(games.factions)
    cost = OVERHEAD + length * DECISIONS_A_TURN

    def chances(some: Sequence[Course], count: int) -> Floats:
        nonlocal cost
        samples, before = [view.sample_game(int(rng.integers(1 << 62))) for _ in range(count)], playouts.left
        found = playouts.chances([(course, game) for course in some for game in samples], view.faction_turn + length)
        cost = (before - playouts.left) // len(found)
        return side * found.reshape(len(some), count)

    def affordable() -> int:
        return (playouts.left - floor) // cost

    usual, *challengers = courses
    if not challengers or affordable() < 2 * LEAST_SAMPLES:
        return usual
    challengers = challengers[: max((affordable() - 2 * LEAST_SAMPLES) // 2, 1)]
    rounds, totals = math.ceil(math.log2(len(challengers))), np.zeros(len(challengers))
    each_round = min(affordable() // 2, affordable() - 2 * LEAST_SAMPLES) // max(rounds, 1)
    for _ in range(rounds):
        totals += chances(challengers, max(each_round // len(challengers), 1)).sum(1)
        kept = np.argsort(-totals, kind="stable")[: -(-len(challengers) // 2)]
        challengers, totals = [challengers[index] for index in kept], totals[kept]
    gains = np.diff(chances([usual, challengers[0]], LEAST_SAMPLES // 2), axis=0)[0]
    if (count := affordable() // 2) > 0 and gains.any():  # a course that changes nothing needs no more trials
        gains = np.append(gains, np.diff(chances([usual, challengers[0]], count), axis=0))
    proven = len(gains) >= LEAST_SAMPLES and gains.mean() - CAUTION * gains.std(ddof=1) / len(gains) ** 0.5 > LEAST_GAIN
    return challengers[0] if proven else usual
