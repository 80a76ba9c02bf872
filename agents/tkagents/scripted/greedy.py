"""A beginner's play: head for the nearest objective, attack at 2-1 or better, and take whatever is on offer."""

from collections.abc import Sequence

from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.rules.terms import Step
from tkenv.jit.kernels import Int32s, Int64s, kernel

TWO_TO_ONE = 4 / 8
NEVER = -1000.0


@kernel
def _rate(step: int, row: Row) -> float:
    if row.detours or row.overstacks or (row.crosses_ally and step == Step.ATTACK):
        return NEVER
    if step == Step.MOVE or step == Step.ADVANCE or step == Step.PLACE_REPLACEMENT:
        return 4 * (row.points_taken > 0) - row.goal_distance + row.home_pull / 4 + row.passes / 100
    if step == Step.ATTACK:
        return TWO_TO_ONE - 0.01 if row.passes else row.column
    if step == Step.PLACE_AIR or step == Step.PLACE_MARKER:
        return row.targets_covered - row.on_enemy / 2 - row.goal_distance + row.armor_nearby - row.passes
    if step == Step.CASE_YELLOW:
        return 1.0 if row.passes else row.points_taken
    if step == Step.TAKE_REPLACEMENT or step == Step.COMBINE or step == Step.ATTACK_SUPPORT:
        return row.picks_counter + row.attack
    if step == Step.CHOOSE_CARD:
        return row.card_blitz + row.card_steps + row.card_counters + row.card_escalates
    if step == Step.DETACH:
        return 0.5 if row.passes else row.takes_city - row.picks_counter
    return row.commits + row.passes / 2 - row.sacrifices - row.attack


@kernel
def choose(
    rows: Sequence[Row], overviews: Sequence[Overview], offsets: Int64s, steps: Int32s, seats: Int32s, picks: Int64s
) -> None:
    for game in range(len(picks)):
        picks[game], best = offsets[game], 2 * NEVER
        for index in range(offsets[game], offsets[game + 1]):
            rating = _rate(steps[game], rows[index])
            if rating > best:
                picks[game], best = index, rating
