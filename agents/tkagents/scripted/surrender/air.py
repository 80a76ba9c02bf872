"""Air units, and what is committed to a combat."""

from tkagents.scripted.surrender.weights import Weights
from tkenv.games.unconditional_surrender.features.rows import Row
from tkenv.games.unconditional_surrender.rules.terms import Step
from tkenv.jit.kernels import kernel

FRESH, TIRED = 2.5 / 6, 4.5 / 6  # Sorties


@kernel
def priority(row: Row) -> float:
    """One that is out of range flies up before the armies attack."""
    if row.sorties > TIRED:
        return -1.0
    return 8.5 if row.targets_in_range == 0 and row.sorties < FRESH else 1.0


@kernel
def base(row: Row) -> float:
    """The worth of a hex as an airfield."""
    if row.grid_r == 0:
        return -9.0
    safety = row.supplied - 0.5 * row.in_ezoc - 0.3 * (row.enemy_distance < 3.5 / 20) - row.planes_near / 6
    if row.is_bomber:
        return safety + row.supplied - 3 * max(row.capital_distance, 0.42)
    front = row.capital_distance * 2 + 1 if row.goal_distance > 5 else max(row.goal_distance, 0.3)
    return safety + 1.2 * min(row.targets_in_range, 1.0) + 0.4 * (row.targets_in_range > 0) - front


@kernel
def _price(weights: Weights, row: Row) -> float:
    """Of committing a marker or an air unit. The last Sorties are the dearest."""
    if row.is_fighter or row.is_bomber:
        return weights.sortie * (1 + 2 * row.sorties * row.sorties)
    return weights.marker


@kernel
def rate(weights: Weights, step: int, first: Row, row: Row) -> float:
    if step == Step.PLEDGE:
        return 0.0 if row.passes else row.gain - (weights.marker if row.is_marker else _price(weights, row))
    if step == Step.COMMIT:
        return 0.0 if row.passes else row.gain - _price(weights, row) - row.sorties / 100
    if step == Step.AIR_ACTION and not row.passes:
        if row.picks_counter:
            return row.gain - 0.3 - 2 * first.sorties - row.sorties / 2
        if row.embarks:
            return 2.0 if row.grid_r == 0 else -1.0
        return (1.0 if row.sorties < 3.5 / 6 else -1.0) if row.bombs else 0.05 - (row.targets_in_range > 0.3)
    if step == Step.STRATEGIC_MOVE:
        return row.goal_distance - 1.0 if row.targets_in_range == 0 and not row.stranded else -1.0
    if step == Step.RECALL:
        return row.sorties - row.targets_in_range
    if step == Step.BOMB or step == Step.FLY:
        return row.picks_place * (1 + row.capital_distance)
    return 0.0 if step == Step.AIR_ACTION else base(row) + row.passes * (0.3 + row.sorties / 2)
