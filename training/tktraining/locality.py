"""Local credit: a decision answers for what then happens near it, and hardly for battles on other fronts.

Whatever weighs the outcomes of a decision is worked out from all its actions, never from the one that was played.
Otherwise a unit would earn credit by walking toward victories, and escape blame by walking away from defeats.
"""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkagents.encoder import COORDINATES, GRID_SCALE
from tkagents.kernels import Floats, Ints, compiled

NEGLIGIBLE = 0.02  # the weight in time at which the sum stops
RIDGE = 10.0
NOWHERE = np.float32(np.nan)


@compiled
def _on_plane(q: float, r: float) -> tuple[float, float]:
    """In hexes."""
    return GRID_SCALE * (q + r / 2), GRID_SCALE * r * 0.75**0.5


@compiled
def _locate(
    features: Floats,
    offsets: Ints,
    chances: Floats,
    chosen: Ints,
    q: int,
    r: int,
    circles: Floats,
    spots: Floats,
    expected: Floats,
) -> None:
    for game in range(len(chosen)):
        count, east, north, squares = 0, 0.0, 0.0, 0.0
        mean = expected[game]
        mean[:] = 0
        for row in range(offsets[game], offsets[game + 1]):
            if features[row, r] != 0:
                x, y = _on_plane(features[row, q], features[row, r])
                count, east, north, squares = count + 1, east + x, north + y, squares + x * x + y * y
            chance = chances[row]
            if chance > 1e-4:
                for column in range(len(mean)):
                    mean[column] += chance * features[row, column]
        circles[game], spots[game] = NOWHERE, NOWHERE
        if count:
            east, north = east / count, north / count
            circles[game, 0] = spots[game, 0] = east
            circles[game, 1] = spots[game, 1] = north
            circles[game, 2] = max(squares / count - east * east - north * north, 0.0) ** 0.5
        if features[chosen[game], r] != 0:
            spots[game, 0], spots[game, 1] = _on_plane(features[chosen[game], q], features[chosen[game], r])


@compiled
def _sum_nearby(rewards: Floats, decays: Floats, circles: Floats, spots: Floats, radius: float) -> Floats:
    steps, games = rewards.shape
    returns = np.zeros((steps, games), np.float32)
    east, north, weights = np.empty(steps, np.float32), np.empty(steps, np.float32), np.empty(steps, np.float32)
    for game in range(games):
        reward, decay, x, y = rewards[:, game].copy(), decays[:, game].copy(), NOWHERE, NOWHERE
        for step in range(steps):
            if not np.isnan(spots[step, game, 0]):
                x, y = spots[step, game, 0], spots[step, game, 1]
            east[step], north[step] = x, y
        stop = steps
        for step in range(steps - 1, -1, -1):
            for later in range(step + 1, stop if decay[step] != 1 else 0):
                weights[later] *= decay[step]
            weights[step] = 1
            while weights[stop - 1] < NEGLIGIBLE:
                stop -= 1
            x, y, total = circles[step, game, 0], circles[step, game, 1], np.float32(0)
            scale = np.float32(1 / (radius + circles[step, game, 2]) ** 2)
            xs, ys, shares, outcomes = east[step:stop], north[step:stop], weights[step:stop], reward[step:stop]
            for ahead in range(len(xs)):
                dx, dy = xs[ahead] - x, ys[ahead] - y
                far = (dx * dx + dy * dy) * scale
                far = far if far > 0 else np.float32(0)  # what is nowhere is near everything
                total += shares[ahead] * outcomes[ahead] / (np.float32(1) + far * far)
            returns[step, game] = total
    return returns


def warm_up() -> None:
    """Compile this module's functions, on one decision with one action."""
    batch = SimpleNamespace(features=np.zeros((1, len(COORDINATES)), np.float32), offsets=np.array([0, 1], np.int64))
    whereabouts, one = Whereabouts(COORDINATES, 1, 1), np.ones((1, 1), np.float32)
    whereabouts.note(0, batch, one[0], np.zeros(1, np.int64))
    whereabouts.returns(one, one, 1.0)


class Whereabouts:
    """Where the decisions of a rollout took place, by [step, game]."""

    def __init__(self, feature_names: Sequence[str], steps: int, games: int) -> None:
        self._q, self._r = map(feature_names.index, COORDINATES)
        self._circles = np.empty((steps, games, 3), np.float32)  # the centre and spread of its hexes
        self._spots = np.empty((steps, games, 2), np.float32)  # the hex that was played
        self._expected = np.empty((steps, games, len(feature_names)), np.float32)  # its mean row under the policy

    def note(self, step: int, batch: Any, chances: Floats, chosen: Ints) -> None:
        found = self._circles[step], self._spots[step], self._expected[step]
        _locate(batch.features, batch.offsets, chances, chosen, self._q, self._r, *found)

    def returns(self, rewards: Floats, decays: NDArray[Any], radius: float) -> Floats:
        """Each decision's later rewards, of which one counts half at `radius` hexes beyond the decision's spread.

        A reward belongs to the last hex that was played. No value function enters, since it knows no places.
        """
        return _sum_nearby(rewards.astype(np.float32), decays.astype(np.float32), self._circles, self._spots, radius)

    def baseline(self, decisions: Ints, kinds: Ints, returns: Floats) -> Floats:
        """What the place promises whatever is played there: a ridge regression on the kind and the mean row."""
        expected = self._expected.reshape(-1, self._expected.shape[-1])[decisions]
        inputs = np.hstack([expected, kinds[:, None] == np.unique(kinds)], dtype=np.float32)
        squares = (inputs.T @ inputs).astype(np.float64) + RIDGE * np.eye(inputs.shape[1])
        return np.asarray(inputs @ np.linalg.solve(squares, returns @ inputs).astype(np.float32))
