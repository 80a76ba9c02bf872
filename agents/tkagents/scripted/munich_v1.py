"""The scripts of Munich War. Each action is rated in steps of land units, and the best is played."""

from collections.abc import Sequence

from tkenv.games.munich_war.features.rows import Overview, Row
from tkenv.games.munich_war.rules.terms import Step
from tkenv.jit.kernels import Floats, Int32s, Int64s, kernel

NEVER = -1000.0
GREEDY = -9.0  # in place of a boldness


@kernel
def _position(row: Row, boldness: float) -> float:
    """Take what scores and garrison it, mass for attacks, and keep in cover and in supply."""
    near, empty = row.enemy_distance < 4 / 8, max(0.0, 1 - row.stack_defence)
    taking = 7 * row.points_taken + 4 * row.goal_pull + 0.8 * row.goal_approach + 4 * row.attack_share + row.attack_gain
    keeping = 4 * row.points_guarded * empty + 0.5 * row.points_shielded * empty + 0.5 * row.home_pull
    safety = 0.8 * row.supplied + near * (0.5 * row.cover + 0.6 * row.has_fort * empty) - row.danger
    folly = 40 * row.overstacks + 12 * row.invades + 6 * row.retreat_losses + 20 * row.defender_strength
    return (1 + boldness / 2) * taking + (1 - boldness / 2) * (keeping + safety) - folly + row.passes / 20


@kernel
def _battle(row: Row, boldness: float) -> float:
    ground = row.clear_chance * (0.5 + 3 * row.points_taken)
    return (
        row.defender_losses * (1 + row.points_taken)
        - (0.9 - boldness / 3) * row.attacker_losses
        + ground
        - 9 * row.invades
    )


@kernel
def _in_the_air(step: int, row: Row) -> float:
    if step == Step.LAUNCH:
        return row.is_airstrike * (1 + row.attack) + row.passes / 2
    if step == Step.INTERCEPT:  # only with an edge, since a lost air unit costs two points
        return row.attack * row.steps + row.passes / 4
    if step == Step.INTERCEPTION_TARGET:
        return row.air_differential
    if step == Step.TERROR:
        return 4 * row.air_worth * row.passes + (1 - row.passes) * (row.steps - 0.75) * (1 + row.commits - row.flak)
    return 0.02 if row.passes else 4 * row.air_worth + row.column / 4 + row.is_centre / 20 - 9 * row.invades


@kernel
def rate(overview: Overview, step: int, row: Row, boldness: float) -> float:
    strength = row.attack + row.defence
    if step == Step.SET_UP or step == Step.SEA_SUPPLY or step == Step.AIRLIFT_MISSION:
        return row.passes
    if step == Step.MOBILIZE:  # a reinforcement takes two turns, on average, and has then to reach the front
        return row.refit_gain + row.in_reserve * (0.1 + strength) * min(1.0, 2 * overview.turns_left) / 2
    if Step.LAUNCH <= step <= Step.TERROR:
        return _in_the_air(step, row)
    if step == Step.ATTACK:
        return 0.2 if row.passes else _battle(row, boldness)
    if step == Step.CHOOSE_ATTACKERS:
        return row.commits
    if step == Step.CHOOSE_TABLE or step == Step.SUPPORT:  # special forces are kept for what matters
        return _battle(row, boldness) + row.passes / 100 - row.is_special * (row.points_taken == 0) / 2
    if step == Step.TERROR_VICTIM or step == Step.CHOOSE_ARRIVAL:
        return strength
    if step == Step.LOSE_STEP or step == Step.OVERSTACK or step == Step.GROUND_AIR:
        return row.steps * (step == Step.LOSE_STEP) - strength / 2 - row.is_mechanized / 2 - row.is_static
    stranded = row.goal_distance >= 2 and row.points_guarded == 0
    idle = row.enemy_distance > 7 / 8 and row.goal_distance > 0.75
    carried = 3 * row.by_rail * idle + 4 * row.by_sea * stranded - (row.by_rail + row.by_sea + row.by_air)
    return _position(row, boldness) + carried


@kernel
def _rate_greedily(step: int, row: Row) -> float:
    if step == Step.ATTACK:
        return 3.5 / 8 if row.passes else row.column - row.invades
    if step == Step.SET_UP or Step.LAUNCH <= step <= Step.TERROR:
        return row.passes
    ahead = row.goal_approach + 3 * row.points_taken + row.commits + row.column + row.picks_counter / 8
    return ahead - 9 * (row.overstacks + row.invades + row.by_rail + row.by_sea + row.by_air)


@kernel
def choose(
    rows: Sequence[Row],
    overviews: Sequence[Overview],
    offsets: Int64s,
    steps: Int32s,
    seats: Int32s,
    picks: Int64s,
    temper: Floats,
) -> None:
    """`temper` holds the boldness. The Axis has to conquer, and so is the bolder side."""
    boldness = float(temper[0])
    for game in range(len(picks)):
        picks[game], best = offsets[game], 2 * NEVER
        for index in range(offsets[game], offsets[game + 1]):
            if rows[index].detours:
                rating = NEVER
            elif boldness == GREEDY:
                rating = _rate_greedily(steps[game], rows[index])
            else:
                rating = rate(overviews[game], steps[game], rows[index], boldness + 0.5 - seats[game])
            if rating > best:
                picks[game], best = index, rating
