"""Where land units go, and how they fight."""

from tkagents.scripted.supreme.weights import NEVER, Stance, Weights
from tkenv.games.supreme_commander.features.rows import Row
from tkenv.games.supreme_commander.rules.terms import Step
from tkenv.jit.kernels import kernel


@kernel
def _standing(weights: Weights, stance: Stance, row: Row) -> float:
    """The part of a hex's worth that does not depend on where the unit comes from."""
    return (
        stance.taking * 4 * row.prize
        + stance.guarding * 4 * row.guarding * (1 - 0.8 * row.relief * (1 - row.is_corps))
        + stance.completing * row.completes * (1 - row.stranded)
        + stance.prospect * row.prospect
        + stance.promise * row.promise
        + stance.flanking * row.flanking
        + stance.screening * row.screening
        - stance.risk * row.risk
        + stance.contact * row.in_ezoc
        + stance.cover * row.cover
        + stance.supply * row.supplied
        - stance.rail * row.rail_distance
        + stance.neighbours * min(row.friends_adjacent, 0.7)
        + stance.stacking * min(row.friends_here, 0.5) * row.threat
        + weights.supporting * min(row.supporting, 0.7)
        + weights.supplying * min(row.supplying, 1.0)
        - 20 * row.overstacks
    )


@kernel
def _worth(weights: Weights, stance: Stance, step: int, row: Row) -> float:
    if step == Step.PLACE or step == Step.DESTINATION:
        way = -min(row.goal_distance, 1.5) * 3 - min(row.enemy_distance, 1.0)
        way = way / 4 if row.is_corps and row.guarding > 0.11 else way - 0.5 * row.rivals
        return _standing(weights, stance, row) + way
    threatened = row.threat > 0
    return (
        _standing(weights, stance, row)
        + stance.advancing * row.goal_approach
        + stance.closing * row.enemy_approach * (row.goal_distance > 0.15 or threatened) * (1 - row.stranded)
        + stance.falling_back * row.rear_approach * (row.imbalance > 0)
        + stance.hunting * row.raider_approach
        - stance.outflanked * row.outflanked
        + stance.warding * row.ward_approach
        + stance.mating * row.mate_approach * (1 - row.stranded)
        + 2 * row.port_approach * (1 - row.is_minor)
        + 0.01 * row.passes
    )


@kernel
def rate_post(weights: Weights, step: int, row: Row) -> float:
    if row.is_hq:
        return _worth(weights, weights.hq, step, row)
    if row.is_army:
        return _worth(weights, weights.attack if row.imbalance < weights.daring else weights.defence, step, row)
    return _worth(weights, weights.corps, step, row) + 0.3 * row.passes * (step == Step.DESTINATION)


@kernel
def rate_traveller(weights: Weights, row: Row) -> float:
    """For a Strategic Move: strong units that are far from any use."""
    if row.guarding > 0.05 or row.is_fixed or not (row.is_corps or row.is_army or row.is_hq):
        return NEVER
    if row.stranded:
        return (0.5 + row.is_armor / 4) * (row.bridgehead < 1.0) - 0.1
    if row.is_corps and not row.is_armor and row.ward_approach > 0.45 and row.enemy_distance > 0.08:
        return row.ward_approach + min(row.enemy_distance, 1.0) / 4 - row.is_minor / 2
    idle = min(row.goal_distance, 2 * row.enemy_distance) - weights.railing * (0.5 + row.movement)
    return min(idle, 0.5) * (1 + 3 * row.strength + row.is_armor) * (1 - row.is_minor / 2) + 0.3 * row.is_minor * (
        idle > -0.1
    )


@kernel
def rate_fight(weights: Weights, step: int, row: Row) -> float:
    if step == Step.ATTACK:
        return 0.0 if row.passes else row.gain + weights.attrition * row.harm - weights.least_worth
    if step == Step.GIVE_GROUND:
        return -row.self_harm - row.clears * (0.2 + weights.holding * 4 * row.prize)
    if step == Step.LOSE_STEP or step == Step.FORFEIT or step == Step.OVERSTACK:
        return -row.self_harm - row.cost - row.is_hq + row.is_minor / 4
    if step == Step.SUPPORT:
        return 0.0 if row.passes else row.gain - 0.1 - 0.2 * row.is_defending
    return row.gain + row.commits / 100 + row.picks_counter / 1000
