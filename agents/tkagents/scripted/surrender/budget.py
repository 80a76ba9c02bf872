"""Sharing out production."""

from tkenv.games.unconditional_surrender.features.rows import Overview, Row
from tkenv.games.unconditional_surrender.rules.terms import AXIS, WESTERN, Step
from tkenv.jit.kernels import kernel


@kernel
def _reserve(overview: Overview, faction: int, row: Row) -> float:
    """What a power keeps back from ships and planes: for new armies, and for diplomacy while there is any."""
    talks = overview.politics and (overview.appeasement or overview.pact) and faction == AXIS
    return 0.0 if row.is_minor else min(row.arrears, 0.1) + 0.25 * talks


@kernel
def rate(overview: Overview, faction: int, step: int, row: Row) -> float:
    if row.passes:
        return 0.0
    if step == Step.TRANSFER:
        return row.arrears - row.funds + 0.01 * (overview.usa_active and faction == WESTERN)
    if step == Step.DISBAND:
        return -1.0
    if step == Step.MERGE:
        return row.reduced + row.enemy_distance + row.short_of_supply - row.guarding
    if step == Step.UPGRADE_WHICH:
        return -row.reduced - row.enemy_distance - row.fortified
    if row.is_army:
        return 3 + row.quality - row.is_garrison - row.enemy_distance / 4
    left = row.funds - row.cost / 4 - _reserve(overview, faction, row) * (step == Step.REPLACE)
    if row.is_marker:
        return 0.1
    if step == Step.REPLACE and (left < -0.01 or (row.sorties < 0.25 and left < 0.25)):
        return -1.0
    return (
        1
        + row.sorties
        + row.is_fighter / 2
        + row.is_convoy * (0.3 + min(row.dependents, 1.0))
        + row.targets_in_range / 4
    )
