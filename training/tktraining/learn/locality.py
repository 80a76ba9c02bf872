"""Local credit: a decision answers for what then happens near it, and hardly for battles on other fronts.

The value function has a head that foresees each region's gains. A region's advantage is worked out as a whole game's
is, from one picture of the map to the next, and an action gets the sum over the regions near its hexes.

That sum holds much that would have happened anyway, so a unit could earn credit by walking toward victories. The loss
therefore charges every action with its own sum, in proportion to its probability. What is left on average is the
difference that playing the action makes.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tkagents.encoder import GRID_SCALE
from tkagents.kernels import Floats, Ints, compiled
from tkagents.network import Network
from tkenv.engine.regions import Pictures
from tktraining.config import RewardConfig
from tktraining.learn.samples import RegionSamples

PLACES = ("grid_q", "grid_r", "origin_q", "origin_r")  # the columns that say where an action leads, and from where


@compiled
def _estimate(
    gains: Floats, values: Floats, slots: Ints, turns: Ints, follows: Ints, discount: float, lambda_: float
) -> tuple[Floats, NDArray[np.bool_]]:
    """GAE for every region. A game's last picture has no advantages, and is not `judged`."""
    advantages, judged = np.zeros(gains.shape, np.float32), np.zeros(len(gains), np.bool_)
    later = np.full(slots.max() + 1, -1)
    for picture in range(len(gains) - 1, -1, -1):
        following, later[slots[picture]] = later[slots[picture]], picture
        if following >= 0 and follows[following]:
            passed, judged[picture] = turns[following] - turns[picture], True
            gamma, decay = np.float32(discount**passed), np.float32(lambda_)
            for region in range(gains.shape[1]):
                future = values[following, region] + decay * advantages[following, region]
                advantages[picture, region] = gains[following, region] + gamma * future - values[picture, region]
    return advantages, judged


@compiled
def _sum_nearby(
    advantages: Floats, pictures: Ints, offsets: Ints, places: Floats, q: Floats, r: Floats, radius: float
) -> Floats:
    sums, scale, one = np.zeros(len(places), np.float32), np.float32(1 / radius**2), np.float32(1)
    near_q, near_r, near = np.empty_like(q), np.empty_like(q), np.empty_like(q)
    for decision in range(len(pictures)):
        own, rows = advantages[pictures[decision]], range(offsets[decision], offsets[decision + 1])
        west, east, south, north, count = np.inf, -np.inf, np.inf, -np.inf, 0
        for row in rows:
            for end in (0, 2):
                if places[row, end + 1] != 0:
                    west, east = min(west, places[row, end]), max(east, places[row, end])
                    south, north = min(south, places[row, end + 1]), max(north, places[row, end + 1])
        west, east, south, north = west - 2 * radius, east + 2 * radius, south - 2 * radius, north + 2 * radius
        for region in range(len(own)):  # those that could count for any row
            near_q[count], near_r[count], near[count] = q[region], r[region], own[region]
            count += (own[region] != 0) & (west < q[region] < east) & (south < r[region] < north)
        for row in rows:
            to, origin = 0 if places[row, 1] != 0 else 2, 2 if places[row, 3] != 0 else 0
            to_q, to_r = places[row, to], places[row, to + 1]
            from_q, from_r = places[row, origin], places[row, origin + 1]
            total = np.float32(0)
            for at in range(count if to_r != 0 else 0):
                a, b, c, d = near_q[at] - to_q, near_r[at] - to_r, near_q[at] - from_q, near_r[at] - from_r
                far = min(a * a + a * b + b * b, c * c + c * d + d * d) * scale
                total += near[at] / (one + far * far * far) * np.float32(far < 3)
            sums[row] = total
    return sums


class RegionalCredit:
    """The advantages of one rollout's regions. `matchups` is by [step, game], as on the buffer."""

    def __init__(
        self, pictures: Pictures, centres: Floats, network: Network, matchups: Ints, reward: RewardConfig
    ) -> None:
        self._pictures, self._centres, self._radius = pictures, centres, float(reward.radius or 1)
        self._owners = pictures.cells // len(centres)
        self._matchups = matchups[pictures.decisions, pictures.slots][self._owners]
        self._order = np.argsort(pictures.slots[self._owners], kind="stable")  # of the rows, however play was ordered
        self._values, order = np.zeros(pictures.gains.shape, np.float32), self._order
        self._values.ravel()[pictures.cells[order]] = network.region_values(pictures.rows[order], self._matchups[order])
        course = pictures.slots, pictures.turns, pictures.follows, reward.regional_discount, reward.regional_lambda
        self._advantages, self._judged = _estimate(pictures.gains, self._values, *course)
        latest = np.zeros(matchups.shape, np.int64)
        latest[pictures.decisions, pictures.slots] = np.arange(len(pictures.slots))
        self._latest = np.maximum.accumulate(latest).ravel()

    def near(self, decisions: Ints, offsets: Ints, rows: NDArray[np.float16], names: Sequence[str]) -> Floats:
        """The first faction's advantage around each row of some decisions. It is 0 for a row without a hex."""
        places = GRID_SCALE * np.take(rows, list(map(names.index, PLACES)), axis=1).astype(np.float32)
        q, r = np.ascontiguousarray(self._centres.T)
        return _sum_nearby(self._advantages, self._latest[decisions], offsets, places, q, r, self._radius)

    def samples(self, count: int, rng: np.random.Generator) -> RegionSamples | None:
        """Regions at random, with the targets of their head."""
        usable = self._order[self._judged[self._owners[self._order]]]
        if not len(usable):
            return None
        picked = rng.choice(usable, count)
        targets = (self._values + self._advantages).ravel()[self._pictures.cells[picked]]
        return RegionSamples(self._pictures.rows[picked].astype(np.float16), self._matchups[picked], targets)


def warm_up() -> None:
    """Compile this module's functions, on one picture of one region."""
    table, zero = np.zeros((1, 1), np.float32), np.zeros(1, np.int64)
    _estimate(table, table, zero, zero, zero, 1.0, 1.0)
    _sum_nearby(table, zero, np.arange(2), np.zeros((1, len(PLACES)), np.float32), table[0], table[0], 1.0)
