"""The air forces and the navies. The West's fleets carry its corps to wherever they can fight."""

from tkagents.scripted.supreme.budget import identity
from tkagents.scripted.supreme.weights import NEVER, Weights
from tkenv.games.supreme_commander.features.rows import Overview, Row
from tkenv.games.supreme_commander.rules.numbering import ATLANTIC
from tkenv.games.supreme_commander.rules.terms import AXIS, WESTERN, Option, Step
from tkenv.jit.kernels import kernel


@kernel
def _is_time_to_land(overview: Overview) -> bool:
    return overview.usa_active > 0 and overview.date > 0.5 and overview.turns_left > 0


@kernel
def _voyage(weights: Weights, overview: Overview, faction: int, row: Row) -> float:
    """The worth of shipping a corps."""
    if faction != WESTERN or not row.stranded or row.guarding > 0.05 or row.is_fixed:
        return NEVER
    landing = row.beach - weights.landing + 0.5 if row.beach > weights.landing and _is_time_to_land(overview) else -1.0
    return max(landing, 1.0 - row.bridgehead) + row.is_armor / 10


@kernel
def rate_at_sea(weights: Weights, overview: Overview, faction: int, step: int, row: Row) -> float:
    if step == Step.SHIPPING:
        if row.is_corps:
            return _voyage(weights, overview, faction, row)
        if row.is_submarine:
            return (
                1.0
                if row.amount * 32 < 1 << ATLANTIC
                and not overview.eastern_front
                and not overview.france_fighting
                and overview.date < 0.3
                else NEVER
            )
        errand = 0.05 + row.supplying if row.supplying else 0.04 if row.gain > 0 and row.cargo <= 0 else NEVER
        return 0.0 if row.passes else errand if row.is_fleet and faction == WESTERN else NEVER
    if step == Step.EMBARK:
        if row.commits:
            return (
                row.beach - weights.landing + 0.5
                if row.beach > weights.landing and _is_time_to_land(overview)
                else -9.0
            )
        return (
            1.0
            - row.goal_distance
            + row.guarding
            + row.completes / 3
            - row.rivals / 2
            - row.risk / 4
            - 9 * row.overstacks
        )
    if step == Step.BEACH:
        return row.beach
    if step == Step.SAIL or step == Step.BERTH:
        ocean = round(32 * row.amount) >> ATLANTIC & 1
        return (
            9 * row.supplying
            + row.cargo * row.is_fleet * (faction == WESTERN)
            + ocean * (0.2 + row.is_submarine)
            + min(row.enemy_distance, 0.3) / 3
        )
    if step == Step.CONVOY:
        return 0.0 if row.passes else 1.0 if row.is_corps else row.rivals - row.cargo - 0.5
    if step == Step.PATROL:
        ocean = round(32 * row.amount) >> ATLANTIC & 1
        free = (
            faction == WESTERN and not overview.usa_active and not overview.france_fighting and row.rivals > 0 and ocean
        )
        return 0.0 if row.passes else 1.0 if (row.is_submarine and ocean) or (row.is_fleet and free) else NEVER
    if step == Step.PATROL_ZONE:
        return round(32 * row.amount) >> ATLANTIC & 1
    if step == Step.BREAK_OFF:
        return row.commits * (row.column + 0.01)
    if step == Step.INITIATIVE:
        return identity(row.identity_option) - 1 == Option.THEY_FIRST
    return row.friends_here - row.rivals - row.is_armor + (faction == AXIS) * row.country_worth


@kernel
def rate_in_the_air(weights: Weights, step: int, row: Row) -> float:
    """It neither bombs nor drops."""
    if step == Step.COMMIT_AIR or step == Step.AIR_TARGET:
        outmatched = row.is_bomber * row.rivals * (row.friends_here == 0)
        return (
            0.0
            if row.passes
            else NEVER
            if row.is_decoy
            else row.gain - weights.sortie - outmatched + row.is_fighter / 100
        )
    if step == Step.BOMBING or step == Step.AIRDROP:
        return row.passes
    if step == Step.INTERCEPT:
        return row.is_fighter * (row.friends_here < 0.3) + row.passes / 2
    if step == Step.FIGHT_ON:
        return row.commits * (row.column + 0.01)
    if step == Step.TRANSFER:
        return 0.0 if row.passes else row.gain - 0.15 - 3 * row.engaged - row.is_minor - 9 * row.is_decoy
    if step == Step.TRANSFER_TO or step == Step.LAND_AIR:
        return row.engaged - row.friends_here / 4
    return row.is_bomber + row.picks_counter + row.picks_place + row.passes / 2
