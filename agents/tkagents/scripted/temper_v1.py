"""What `attacker-v1` and `defender-v1` add to the rules of thumb of `scripted-v1`. Frozen, as they are."""

from collections.abc import Sequence

from tkagents.scripted.v1.land import rate
from tkagents.scripted.v1.sea import NEVER
from tkagents.scripted.v1.style import Posture
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.rules.terms import Step
from tkenv.jit.kernels import Int32s, Int64s, kernel
from tkenv.jit.records import F32, Record, record


@record
class Temper(Record):
    least_column: F32  # on which to attack
    least_for_objective: F32
    first_line: F32  # what it is worth to stand next to the enemy
    second_line: F32  # to stand two or three hexes from it, behind a friend
    strongpoints: F32  # to stand in a City or behind a river, near the enemy


@record
class Doctrine(Record):
    posture: Posture
    temper: Temper


@kernel
def _tempered(temper: Temper, step: int, row: Row, rating: float) -> float:
    if step == Step.ATTACK and not row.passes:
        least = temper.least_for_objective if row.points_taken > 0 else temper.least_column
        return rating if row.column >= least else NEVER / 2 + rating / 4  # a Mandated Offensive still takes the best
    if (step == Step.MOVE or step == Step.ADVANCE or step == Step.PLACE_REPLACEMENT) and not row.is_hq:
        near = row.enemy_distance <= 3 / 8
        in_contact = row.enemy_distance <= 1 / 8
        backing = near and not in_contact and row.friends_adjacent > 0 and row.stack_units == 0
        rating += temper.first_line * in_contact + temper.second_line * backing * row.supplied
        return rating + temper.strongpoints * near * max(row.city, row.river_cover) * row.supplied
    return rating


@kernel
def choose(
    rows: Sequence[Row],
    overviews: Sequence[Overview],
    offsets: Int64s,
    steps: Int32s,
    seats: Int32s,
    picks: Int64s,
    doctrines: Sequence[Doctrine],
) -> None:
    """There is one pair of doctrines for all the games, or a pair for each."""
    for game in range(len(picks)):
        offence, defence = doctrines[2 * game % len(doctrines)], doctrines[(2 * game + 1) % len(doctrines)]
        axis, overview, step = seats[game] == 0, overviews[game], steps[game]
        nerve = offence.posture.nerve if axis else defence.posture.nerve
        picks[game], best = offsets[game], 2 * NEVER
        for index in range(offsets[game], offsets[game + 1]):
            row = rows[index]
            doctrine = offence if (row.superiority > nerve if overview.campaign else axis) else defence
            rating = _tempered(doctrine.temper, step, row, rate(doctrine.posture, overview, step, row, axis))
            if rating > best:
                picks[game], best = index, rating
