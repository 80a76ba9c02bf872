"""`greedy`: head for the nearest enemy city, attack when that should pay, and take whatever is on offer."""

from collections.abc import Sequence

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.surrender import strategy
from tkagents.scripted.surrender.weights import NEVER
from tkenv.games.unconditional_surrender.features.rows import Overview, Row
from tkenv.games.unconditional_surrender.rules.terms import AXIS, Step
from tkenv.jit.kernels import Int32s, Int64s, kernel


@kernel
def _rate(overview: Overview, seat: int, step: int, row: Row) -> float:
    """It follows the script's timetable, so that there is a war."""
    if row.detours or (row.against_ally and not row.passes) or (step == Step.DISBAND and not row.passes):
        return NEVER
    if step == Step.DECLARE_WAR:
        return strategy.rate(overview, min(seat, AXIS + 1), Strategy.WEST_FIRST.value, step, row)
    if step == Step.ACTIVATE:
        return 2 * row.is_army + row.picks_place + row.passes / 2
    if step == Step.MOVE or step == Step.GO_INLAND:
        attack = max(row.mobile_worth, row.assault_worth) - 0.1
        return attack if row.commits else 2 * row.prize + row.goal_approach + row.passes / 100
    if step == Step.STRATEGIC_MOVE or step == Step.TRANSFER or step == Step.SAIL:
        return row.passes + row.full_supply - row.voyage
    if step == Step.PLACE or step == Step.RETREAT or step == Step.DISPLACE:
        return row.picks_place - row.goal_distance / 10
    return row.commits + row.picks_counter + row.picks_place + row.fortifies + row.quality / 10 + row.passes / 2


@kernel
def choose(
    rows: Sequence[Row], overviews: Sequence[Overview], offsets: Int64s, steps: Int32s, seats: Int32s, picks: Int64s
) -> None:
    for game in range(len(picks)):
        picks[game], best = offsets[game], 2 * NEVER
        for index in range(offsets[game], offsets[game + 1]):
            rating = _rate(overviews[game], seats[game], steps[game], rows[index])
            if rating > best:
                picks[game], best = index, rating
