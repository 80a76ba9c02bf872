"""Local credit: a decision answers for what then happens near it, and hardly for battles on other fronts.

The value function has a head that foresees each region's gains. A region's advantage is worked out as a whole game's
is, from one picture of the map to the next, and a decision gets the sum over the regions near its hexes.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tkagents.encoder import GRID_SCALE
from tkagents.kernels import Floats, Ints, compiled
from tkagents.network import Network
from tkenv.regions import Pictures
from tktraining.config import RewardConfig
from tktraining.samples import RegionSamples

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
def _sum_nearby(advantages: Floats, pictures: Ints, places: Floats, q: Floats, r: Floats, radius: float) -> Floats:
    sums, scale, one = np.zeros(len(pictures), np.float32), np.float32(1 / radius**2), np.float32(1)
    for decision in range(len(pictures)):
        to_q, to_r, from_q, from_r = places[decision]
        if from_r == 0:
            from_q, from_r = to_q, to_r
        own, total = advantages[pictures[decision]], np.float32(0)
        for region in range(len(own)):
            a, b, c, d = q[region] - to_q, r[region] - to_r, q[region] - from_q, r[region] - from_r
            far = min(a * a + a * b + b * b, c * c + c * d + d * d) * scale
            total += own[region] / (one + far * far * far)
        sums[decision] = total
    return sums


class RegionalCredit:
    """The advantages of one rollout's regions. `matchups` is by [step, game], as on the tape."""

    def __init__(
        self, pictures: Pictures, centres: Floats, network: Network, matchups: Ints, reward: RewardConfig
    ) -> None:
        self._pictures, self._centres, self._radius = pictures, centres, float(reward.radius or 1)
        self._owners = pictures.cells // len(centres)
        self._matchups = matchups[pictures.decisions, pictures.slots][self._owners]
        self._values = np.zeros(pictures.gains.shape, np.float32)
        self._values.ravel()[pictures.cells] = network.region_values(pictures.rows, self._matchups)
        course = pictures.slots, pictures.turns, pictures.follows, reward.regional_discount, reward.regional_lambda
        self._advantages, self._judged = _estimate(pictures.gains, self._values, *course)
        latest = np.zeros(matchups.shape, np.int64)
        latest[pictures.decisions, pictures.slots] = np.arange(len(pictures.slots))
        self._latest = np.maximum.accumulate(latest).ravel()

    def near(
        self, decisions: Ints, rows: NDArray[np.float16], names: Sequence[str]
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """The first faction's advantage around the chosen `rows` of some decisions, and which of them have one."""
        places = np.ascontiguousarray(GRID_SCALE * rows[:, list(map(names.index, PLACES))].astype(np.float32))
        pictures, (q, r) = self._latest[decisions], np.ascontiguousarray(self._centres.T)
        sums = _sum_nearby(self._advantages, pictures, places, q, r, self._radius)
        return sums, (places[:, 1] != 0) & self._judged[pictures]

    def samples(self, count: int, rng: np.random.Generator) -> RegionSamples | None:
        """Regions at random, with the targets of their head."""
        usable = np.flatnonzero(self._judged[self._owners])
        if not len(usable):
            return None
        usable = usable[
            np.argsort(self._pictures.slots[self._owners[usable]], kind="stable")
        ]  # however play was ordered
        picked = rng.choice(usable, count)
        targets = (self._values + self._advantages).ravel()[self._pictures.cells[picked]]
        return RegionSamples(self._pictures.rows[picked].astype(np.float16), self._matchups[picked], targets)


def warm_up() -> None:
    """Compile this module's functions, on one picture of one region."""
    table, zero = np.zeros((1, 1), np.float32), np.zeros(1, np.int64)
    _estimate(table, table, zero, zero, zero, 1.0, 1.0)
    _sum_nearby(table, zero, np.zeros((1, len(PLACES)), np.float32), table[0], table[0], 1.0)
