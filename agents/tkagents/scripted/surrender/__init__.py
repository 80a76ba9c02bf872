"""The script for Unconditional Surrender!

`strategy` decides the war's course, and `budget` shares out production. `armies` finds each army its task: to attack
towards a city, to guard one, or to face an enemy that nobody faces. `air` and `navy` support them, and mount landings.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from tkagents.scripted.grand_strategies import Strategy, draw
from tkagents.scripted.seeds import Mixer, told_seed
from tkagents.scripted.surrender import air, armies, budget, navy, strategy
from tkagents.scripted.surrender.weights import NEVER, WEIGHTS, Weights, tempered
from tkenv.games.unconditional_surrender.features.rows import Overview, Row
from tkenv.games.unconditional_surrender.rules.terms import AXIS, NUM_FACTIONS, SOVIET, WESTERN, Step
from tkenv.jit.kernels import Int32s, Int64s, kernel
from tkenv.jit.memory import overwrite
from tkenv.jit.records import I64, NONE, Record, array, record

__all__ = ["WEIGHTS", "rater", "tempered"]

USUAL = (Strategy.WEST_FIRST, Strategy.CROSS_CHANNEL, Strategy.FORWARD_DEFENCE)
CAUTION = 0.3  # by which a defence in depth needs better odds around it before it attacks
_NO_SLOTS = np.zeros(1, np.int64)


@record
class Plan(Record):
    strategies: Annotated[list[int], array(I64, NUM_FACTIONS)]
    weights: Weights
    mixer: Mixer


def rater(
    weights: Any, strategies: Sequence[int] = USUAL, seeds: Int64s = _NO_SLOTS, which: Int64s = _NO_SLOTS
) -> tuple[Any, ...]:
    """`choose`, with the arguments that follow a batch's."""
    plan = Plan()
    plan.strategies[:] = strategies
    return choose, weights, plan, seeds, which


@kernel
def _priority(weights: Weights, overview: Overview, faction: int, row: Row) -> float:
    """The order of an Actions Sub-Phase: planes fly up, armies move, Assaults follow, and then the ships sail."""
    if row.passes:
        return 0.0
    if row.picks_place:
        return 9.0 if not row.commits else (7.9 if row.helpers == 1 else 4.5) * (row.assault_worth > -0.05) - 0.1
    if row.is_army:
        return armies.priority(weights, row)
    if row.is_fighter or row.is_bomber:
        return air.priority(row)
    return navy.priority(overview, faction, row)


@kernel
def rate(weights: Weights, overview: Overview, faction: int, course: int, step: int, first: Row, row: Row) -> float:
    """`first` is the decision's first row: that of staying put, if it has one."""
    if row.detours or row.undoes or (row.against_ally and not row.identity_country and not row.passes):
        return NEVER
    if row.provokes and strategy.is_phoney_war(overview):
        return NEVER
    if step == Step.ACTIVATE:
        return _priority(weights, overview, faction, row)
    if step == Step.DECLARE_WAR or step >= Step.DIPLOMACY:
        return strategy.rate(overview, faction, course, step, row)
    if step == Step.TRANSFER or step == Step.WITHHOLD or Step.DISBAND <= step <= Step.MOBILIZE:
        return budget.rate(overview, faction, step, row)
    if step == Step.PLACE_MARKER:
        return navy.rate_marker(weights, overview, faction, course, row)
    if Step.NAVAL_ACTION <= step <= Step.ANCHOR or Step.SUPPLY <= step <= Step.CONVOY_PORT:
        return armies.rate(weights, step, first, row) if step == Step.GO_INLAND else navy.rate(weights, step, row)
    if step == Step.PLEDGE or step == Step.COMMIT or step == Step.AIR_ACTION or row.is_fighter or row.is_bomber:
        return air.rate(weights, step, first, row)
    return navy.harbour(row) if row.is_convoy or row.is_warship else armies.rate(weights, step, first, row)


@kernel
def choose(
    rows: Sequence[Row],
    overviews: Sequence[Overview],
    offsets: Int64s,
    steps: Int32s,
    seats: Int32s,
    picks: Int64s,
    weights: Sequence[Weights],
    plan: Plan,
    seeds: Int64s,
    which: Int64s,
) -> None:
    """There are six sets of weights for all the games, or six for each.

    A faction for which the plan names no strategy draws one from the seed of the game's slot in `which`.
    """
    for game in range(len(picks)):
        overview, first = overviews[game], offsets[game]
        faction = AXIS if seats[game] <= 0 else SOVIET if seats[game] == SOVIET or not overview.has_west else WESTERN
        ours, course = plan.weights, int(plan.strategies[faction])
        overwrite(ours, weights[(NUM_FACTIONS * (2 * game + round(overview.is_long)) + faction) % len(weights)])
        if overview.politics:
            course = draw(told_seed(plan.mixer, seeds[which[game]], faction), faction) if course == NONE else course
            course = strategy.revised(course)
            ours.daring -= CAUTION * (course == Strategy.DEFENCE_IN_DEPTH)
        else:
            course = NONE
        picks[game], best = first, 2 * NEVER
        for index in range(first, offsets[game + 1]):
            rating = rate(ours, overview, faction, course, steps[game], rows[first], rows[index])
            if rating > best:
                picks[game], best = index, rating
