"""Moving and fighting with armies."""

from tkagents.scripted.surrender.weights import Stance, Weights
from tkenv.games.unconditional_surrender.features.rows import Row
from tkenv.games.unconditional_surrender.rules.terms import Step
from tkenv.jit.kernels import kernel

NEAR = 7.5 / 20  # the distance within which an enemy matters
KEEPING = 4.0  # the worth of standing in a capital


@kernel
def priority(weights: Weights, row: Row) -> float:
    """The best attacks come first. An army that is stranded waits for the ships."""
    if row.stranded:
        return 2.0 + row.quality / 10 - row.capital_distance / 10
    urgency = (
        row.prospect
        + row.quality / 2
        + weights.leading * row.is_mobile
        - min(row.goal_distance, 2.0) / 2
        - row.guarding / 4
    )
    return 6.5 + max(-1.4, min(1.3, urgency))


@kernel
def worth(stance: Stance, row: Row) -> float:
    """Of the hex, to an army."""
    if row.stranded:
        return row.port_approach + row.is_port * (0.2 + row.has_convoy / 2) + row.capital_approach / 20
    near = row.enemy_distance < NEAR
    found = (
        stance.taking * row.prize + stance.guarding * row.guarding + stance.prospect * row.prospect + row.overruns / 4
    )
    found += (
        stance.barring * row.barring
        + stance.warding * row.ward_approach
        + stance.supply * row.supplied
        + row.has_fort * near / 3
    )
    found += stance.ways_back * row.ways_back + near * (
        stance.cover * row.cover + stance.neighbours * row.friends_adjacent
    )
    found -= stance.threat * row.threat + stance.contact * row.in_ezoc + stance.crowding * row.friends_near
    found += KEEPING * row.keeps_capital
    if row.is_garrison:
        return found + row.port_approach / 2
    return found + stance.advancing * row.goal_approach + stance.filling * row.gap_approach


@kernel
def _post(row: Row) -> float:
    """The worth of a hex to an army that can be put anywhere."""
    if row.is_garrison:
        return row.is_port + row.guarding + row.keeps_capital - row.friends_near - row.threat / 2 + row.supplied
    if row.goal_distance > 5:
        return row.is_port / 2 + row.has_convoy - row.capital_distance - 4 + row.guarding
    need = (
        max(-0.5, min(row.imbalance, 1.0))
        + 0.8 * row.guarding
        + 0.8 * row.barring
        + KEEPING * row.keeps_capital
        - row.ward_distance
        - row.gap_distance / 2
    )
    safety = row.cover / 8 + row.has_fort / 4 + row.supplied - row.threat / 2 - row.in_ezoc / 4 - row.friends_near / 3
    return need + safety - row.goal_distance / 2


@kernel
def _attacks(weights: Weights, first: Row) -> bool:
    return not first.is_garrison and first.imbalance < weights.daring + weights.pride * first.quality


@kernel
def _move(weights: Weights, stance: Stance, first: Row, row: Row) -> float:
    here = worth(stance, first)
    if row.passes:
        short = not row.begun and row.funds - row.cost / 4 < min(row.arrears, weights.reserve)
        return here + 0.01 + short * weights.thrift * 5 * row.cost + row.fortified * (row.enemy_distance < NEAR)
    if row.commits:
        best = max(row.mobile_worth, row.assault_worth)
        return here + stance.fighting * (best + stance.pushing * row.win_chance - stance.least_worth)
    if row.fortifies:
        return here + 0.3 * (row.enemy_distance < NEAR) - 0.05
    if row.embarks:
        leaves = row.stranded and not row.is_garrison and (row.bridgeheads > 0 or row.grid_r == 0)
        return here + (3.0 if leaves else -9.0)
    return here + 5.0 - 9 * row.is_garrison if row.invades else worth(stance, row)


@kernel
def _on_rails(weights: Weights, step: int, row: Row) -> float:
    """An army far from the enemy goes where it is needed most."""
    if step == Step.RAIL:
        return _post(row) + 0.3 * row.passes
    idle = row.enemy_distance > NEAR and not (row.stranded or row.is_garrison or row.fortified)
    return 0.0 if row.passes else row.goal_distance + row.quality / 4 - weights.rail if idle else -1.0


@kernel
def rate(weights: Weights, step: int, first: Row, row: Row) -> float:
    stance = weights.attack if _attacks(weights, first) else weights.defence
    if step == Step.MOVE or step == Step.GO_INLAND:
        return _move(weights, stance, first, row) - 0.3 * (step == Step.GO_INLAND and row.passes and row.is_port)
    if step == Step.ATTACK:
        return row.mobile_worth * (1 + min(row.points_left, 0.5)) + 0.02 if row.commits else row.assault_worth
    if step == Step.LEAD_ASSAULT and row.win_chance:
        return row.assault_worth + row.quality / 100
    if step == Step.JOIN_ASSAULT:
        return row.gain + 0.01 * row.picks_counter
    if step == Step.ADVANCE or step == Step.LEAD_ASSAULT:
        bold = weights.attack if _attacks(weights, row) else weights.defence
        gain = bold.taking * row.prize + bold.advancing * row.goal_approach + bold.barring * row.gain + row.overruns / 4
        return 0.0 if row.passes else gain + bold.ways_back * (row.ways_back - 0.8) + row.quality / 20
    if step == Step.STRATEGIC_MOVE or step == Step.RAIL:
        return _on_rails(weights, step, row)
    if step == Step.RECALL:
        return row.enemy_distance + row.goal_distance / 4 - row.quality
    if step == Step.RETREAT:
        return -0.5 * row.self_harm + row.guarding if row.passes else worth(weights.defence, row) - 2 * row.is_marker
    if step == Step.EVACUEE:
        return 0.0 if row.passes else row.short_of_supply - 0.6
    return row.fortifies if step == Step.OCCUPY else _post(row)
