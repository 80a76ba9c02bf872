"""`scripted-v2` in Munich War. Each action is rated in steps of land units, with the weights of munich_v2.json."""

from collections.abc import Sequence
from pathlib import Path

from tkagents.scripted.munich_v1 import NEVER, rate
from tkagents.scripted.weight_files import WeightFile
from tkenv import View
from tkenv.engine.agenda import top
from tkenv.games.munich_war.features.rows import Overview, Row
from tkenv.games.munich_war.rules.numbering import GRID
from tkenv.games.munich_war.rules.terms import FIRST_PLACE, Step
from tkenv.jit.kernels import Int32s, Int64s, kernel
from tkenv.jit.records import F32, Record, record

CAPITAL = 0.55  # the least `points_guarded` of a capital with the enemy close by


@record
class Weights(Record):
    taking: F32
    goal_pull: F32
    advancing: F32
    attack_share: F32
    attack_gain: F32
    best_column: F32
    guarding: F32
    reinforcing: F32
    shielding: F32
    home_pull: F32
    supply: F32
    cover: F32
    fort: F32
    danger: F32
    contact: F32
    closing: F32
    neighbours: F32
    massing: F32
    staying: F32
    own_losses: F32
    ground: F32
    prize: F32
    least_worth: F32
    trapping: F32


WEIGHTS = WeightFile(Path(__file__).with_suffix(".json"), Weights)  # the Axis, and the Allies


def deploy(view: View) -> int:
    """In a free deployment a unit goes as near as it may to its post in the war plans, the scenario's default."""
    post = view._rules.board.prints[top(view._state.agenda).unit].start
    return min(view.legal_actions(), key=lambda action: GRID.distance(action - FIRST_PLACE, post))


@kernel
def _position(weights: Weights, row: Row) -> float:
    near, empty = row.enemy_distance < 4 / 8, max(0.0, 1 - row.stack_defence)
    taking = (
        weights.taking * row.points_taken + weights.goal_pull * row.goal_pull + weights.advancing * row.goal_approach
    )
    pressure = weights.attack_share * row.attack_share + weights.attack_gain * row.attack_gain
    pressure += (
        weights.best_column * row.best_column + weights.closing * row.approach + weights.contact * row.in_enemy_zoc
    )
    keeping = row.points_guarded * (weights.guarding * empty + weights.reinforcing * row.danger)
    keeping += weights.shielding * row.points_shielded * empty + weights.home_pull * row.home_pull
    keeping += 8 * (row.points_guarded > CAPITAL and row.stack_defence == 0 and row.enemy_distance < 6 / 8)
    shelter = (
        weights.cover * row.cover + weights.fort * row.has_fort * empty + weights.neighbours * row.friends_adjacent
    )
    safety = weights.supply * row.supplied + near * (shelter + weights.massing * row.stack_defence)
    folly = 40 * row.overstacks + 12 * row.invades + 6 * row.retreat_losses + 20 * row.defender_strength
    return taking + pressure + keeping + safety - weights.danger * row.danger - folly + weights.staying * row.passes


@kernel
def _battle(weights: Weights, row: Row) -> float:
    ground = weights.ground + weights.prize * row.points_taken + weights.trapping * row.defender_hemmed
    exchange = row.defender_losses * (1 + row.points_taken) - weights.own_losses * row.attacker_losses
    return exchange + row.clear_chance * ground - 9 * row.invades


@kernel
def _rate(weights: Weights, overview: Overview, step: int, row: Row, boldness: float) -> float:
    if step == Step.ATTACK:
        return weights.least_worth if row.passes else _battle(weights, row)
    if step == Step.CHOOSE_TABLE:
        return _battle(weights, row)
    marches = step == Step.MOVE or step == Step.ADVANCE or step == Step.RETREAT or step == Step.PLACE_ARRIVAL
    if not (marches or Step.RAIL <= step <= Step.ASSAULT_FROM):
        return rate(overview, step, row, boldness)
    stranded = row.goal_distance >= 2 and row.points_guarded == 0
    idle = row.enemy_distance > 7 / 8 and row.goal_distance > 0.75
    carried = 3 * row.by_rail * idle + 4 * row.by_sea * stranded - (row.by_rail + row.by_sea + row.by_air)
    return _position(weights, row) + carried


@kernel
def choose(
    rows: Sequence[Row],
    overviews: Sequence[Overview],
    offsets: Int64s,
    steps: Int32s,
    seats: Int32s,
    picks: Int64s,
    weights: Sequence[Weights],
) -> None:
    """There is one pair of weights for all the games, or one for each."""
    for game in range(len(picks)):
        ours = weights[(2 * game + max(seats[game], 0)) % len(weights)]
        picks[game], best = offsets[game], 2 * NEVER
        for index in range(offsets[game], offsets[game + 1]):
            rating = (
                NEVER
                if rows[index].detours
                else _rate(ours, overviews[game], steps[game], rows[index], 0.5 - seats[game])
            )
            if rating > best:
                picks[game], best = index, rating
