"""`greedy`: head for the nearest enemy city, attack when that should pay, and buy what is cheapest."""

from collections.abc import Sequence

from tkagents.scripted.supreme.strategy import wants_war
from tkagents.scripted.supreme.weights import NEVER
from tkenv.games.supreme_commander.features.rows import Overview, Row
from tkenv.games.supreme_commander.rules.terms import Step
from tkenv.jit.kernels import Int32s, Int64s, kernel


@kernel
def _rate(overview: Overview, axis: bool, step: int, row: Row) -> float:
    """It follows the script's timetable, so that there is a war."""
    if row.detours or row.overstacks:
        return NEVER
    if step == Step.DECLARE_WAR:
        return row.passes + 2 * wants_war(overview, axis, row)
    if step == Step.MOVE or step == Step.ADVANCE:
        return 2 * row.prize + row.goal_approach + row.passes / 100
    if step == Step.PLACE or step == Step.RETREAT:
        return row.picks_place - row.goal_distance / 10
    if (
        step == Step.ATTACK
        or step == Step.CHOOSE_ATTACKERS
        or step == Step.SUPPORT
        or step == Step.COMMIT_AIR
        or step == Step.AIR_TARGET
    ):
        return row.gain + row.commits / 100 + row.passes / 50
    if step == Step.PURCHASE or step == Step.RESEARCH:
        return row.passes / 10 + (1 - row.passes) * (1 / (1 + row.cost) if row.cost <= 2 * row.funds else -1.0)
    if step == Step.COMBINE or step == Step.FORM or step == Step.MOBILIZE or step == Step.LEVY:
        return row.is_army + row.is_corps + row.strength + row.picks_place + row.passes / 2
    return row.commits + row.passes - row.amount


@kernel
def choose(
    rows: Sequence[Row], overviews: Sequence[Overview], offsets: Int64s, steps: Int32s, seats: Int32s, picks: Int64s
) -> None:
    for game in range(len(picks)):
        ratings, picks[game] = 2 * NEVER, offsets[game]
        for index in range(offsets[game], offsets[game + 1]):
            rating = _rate(overviews[game], seats[game] == 0, steps[game], rows[index])
            picks[game], ratings = (index, rating) if rating > ratings else (picks[game], ratings)
