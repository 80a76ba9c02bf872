"""A competent wargamer's rules of thumb. Each action is rated in steps of ground units, and the best is played."""

from collections.abc import Sequence

from tkagents.scripted.v1.sea import NEVER, landing, option_of, patrol, rate_at_sea
from tkagents.scripted.v1.style import Posture, Style
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.rules.terms import Option, Step
from tkenv.jit.kernels import Int32s, Int64s, kernel


@kernel
def safety(posture: Posture, row: Row) -> float:
    """Stay in supply, in cover, and where the enemy can do least."""
    near = row.enemy_distance < 4 / 8
    return (
        posture.supply * row.supplied * (0.5 + 2 * row.steps)
        - 2 * posture.losses * row.added_losses * (1 + row.is_armor / 2 + row.is_hq)
        - posture.overrun_risk * row.overrun_risk
        + near * (2 * posture.cover * row.cover + posture.river * row.river_cover)
        + posture.exits * min(row.exits, 0.5)
        - 40 * row.overstacks
    )


@kernel
def _ground(posture: Posture, row: Row) -> float:
    """Take and garrison cities and objectives, and stand between the enemy and ours."""
    light = 1.5 - row.attack  # garrisons are a job for small units
    return (
        light * (posture.taking_cities * row.takes_city + posture.guarding_cities * row.guards_city)
        + posture.taking_points * (row.points_taken > 0) * (0.2 + row.points_taken + row.points_due)
        + posture.guarding_points * row.points_guarded * (1.5 - row.stack_defence)
        + posture.advancing * row.goal_approach
        + posture.goal_pull * row.goal_pull
        + posture.home_pull * row.home_pull
        + posture.shielding * min(row.shields, 2.0)
        + posture.falling_back * row.homeward
        - posture.overextension * max(row.beyond_front, 0.0)
        + posture.massing * row.threat
        - posture.spreading * row.stack_defence
        - posture.front * max(row.enemy_distance - 2 / 8, 0.0) * 2
    )


@kernel
def _pressure(posture: Posture, row: Row) -> float:
    """Mass for attacks, close the defenders' retreats, and get behind them."""
    return (
        posture.attack_gain * row.attack_gain
        + posture.attack_share * row.attack_share
        + posture.closing * row.exits_closed
        + posture.trapping * row.steps_trapped
        + posture.overrunning * row.overruns
        + posture.outflanking * row.behind_enemy * row.supplied
        + posture.blitzing * row.blitz_enabled * (row.is_armor + row.attack)
    )


@kernel
def position(posture: Posture, row: Row, fighting: bool) -> float:
    """What a hex is worth to a unit. `fighting` is whether there are attacks to come in this turn."""
    rating = safety(posture, row) + _ground(posture, row) + fighting * _pressure(posture, row)
    rating += posture.combining * row.can_combine * row.supplied * (1 - fighting / 2)
    if row.is_hq:
        exposed = row.in_enemy_zoc * (1 - min(row.stack_defence, 1.0) / 2)
        return rating + posture.hq_reach * row.front_in_range * (1 - row.hq_cover / 2) - posture.hq_safety * exposed
    at_front = row.enemy_distance <= 3 / 8
    return rating + at_front * (
        posture.line * row.gaps_covered + posture.hq_cover * row.hq_cover + posture.contact * row.in_enemy_zoc
    )


@kernel
def _transfer(posture: Posture, row: Row) -> float:
    """In a campaign, troops that are out of the line make for the front that needs them, and keep off allies' land."""
    idle = row.enemy_distance + row.approach / 2 > 5 / 8 or (row.recalled > 0 and row.superiority > 0.5)
    heading = -2 * row.goal_distance if row.in_pool else row.goal_approach * idle
    if row.in_pool:  # a replacement goes where it is needed, and not merely where the enemy is
        heading += 2 * posture.front * max(row.enemy_distance - 2 / 8, 0.0) / posture.transfer
    garrison = 10 * row.guards_city * (idle and row.enemy_distance > 5 / 8 and row.steps < 0.5)  # of a port that scores
    garrison += 8 * (idle and row.takes_city > 1) + 3 * (idle and row.takes_city > 0 and row.steps < 0.5)
    garrison += 6 * row.points_guarded * (row.stack_units == 0) * (row.enemy_distance < 6 / 8)
    garrison += 12 * row.border_duty * row.passes * (row.stack_units < 0.5)
    return posture.transfer * heading + garrison - 3 * row.crosses_ally - row.occupies_ally * (2 + 4 * idle)


@kernel
def _battle(posture: Posture, row: Row, points: float) -> float:
    """What an attack is worth to the attacker."""
    ground = posture.ground * (1 + row.city / 2) + posture.objective_ground * (points + row.points_due * (points > 0))
    bleeding = 2 * row.retreat_chance * row.defender_may_stand * (points > 0)
    setback = (1 - row.retreat_chance) * posture.ground / 2
    exchange = 2 * row.defender_losses - 2 * posture.own_losses * row.attacker_losses * (1 + row.force_has_armor / 2)
    return exchange + row.retreat_chance * ground + bleeding / 2 - setback


@kernel
def _combat(posture: Posture, step: int, row: Row) -> float:
    if step == Step.ATTACK:
        return posture.least_worth if row.passes else _battle(posture, row, row.points_taken)
    if step == Step.CHOOSE_ATTACKERS:  # the best column with the fewest units, sparing those with other targets
        if row.passes:
            return 10.0 if row.column_shortfall == 0 else NEVER
        if row.commits:
            return 20.0 if row.other_targets == 0 else NEVER / 2
        return row.attack - row.other_targets - 5 * row.is_hq - row.column_shortfall / 4
    if step == Step.ATTACK_SUPPORT:
        return _battle(posture, row, row.points_taken) + row.passes / 20
    if step == Step.DEFENCE_SUPPORT:
        held = posture.ground + posture.standing * row.points_guarded / 2
        return 2 * (row.attacker_losses - row.defender_losses) - row.retreat_chance * held + row.passes / 10
    if step == Step.ATTACKER_RESULT:  # press an exchange that costs the defender a step or an objective
        gain = (row.owed > 0) * (
            1.1 * row.defender_stuck + posture.objective_ground * row.points_taken + posture.ground / 4
        )
        return row.sacrifices * (gain + posture.ground / 4 - posture.own_losses * (1 + row.force_has_armor / 2))
    if row.sacrifices:  # stand on an objective, if the stack can pay for it
        stands = posture.standing * row.points_guarded * (row.steps > row.owed)
        return stands - 1 + posture.supply * (0.5 + 2 * row.steps)
    return (
        safety(posture, row)
        + posture.line * row.gaps_covered
        + posture.shielding * min(row.shields, 2.0)
        + row.homeward / 4
    )


@kernel
def _support(posture: Posture, step: int, row: Row) -> float:
    if step == Step.CONTEST:
        if option_of(row) == Option.FIRST:  # a carrier risks its aircraft, and not itself
            return 1.0
        return row.picks_counter * (row.friends_covered - 0.1 + row.at_sea + row.on_station / 4)
    if row.passes:
        return posture.least_air_worth + option_of(row) / 100 if step == Step.PLACE_AIR else 0.0
    if row.on_station:
        return patrol(row)
    rating = row.shift_worth + row.targets_covered / 4 + row.goal_pull / 8
    if step == Step.PLACE_MARKER:  # a Blitz marker on a city keeps the defender from standing there
        return (
            rating
            + row.armor_nearby * min(1.0, 3 * row.targets_covered)
            + row.on_enemy * row.city * (0.2 + row.points_taken)
        )
    return (
        rating + row.armor_nearby / 4 + posture.air_cover * row.friends_covered - row.on_enemy
    )  # it would bar the advance


@kernel
def _administration(step: int, row: Row) -> float:
    strength = row.attack + row.defence
    if step == Step.TAKE_REPLACEMENT:  # counters that can be Detachments are kept for that
        return row.picks_counter * (2 + strength + row.is_armor + row.has_stronger_face / 2 - row.is_detachment)
    if step == Step.COMBINE:
        return row.picks_counter * (1 + row.attack_change + row.is_armor - 9 * row.overseas)  # armies cannot sail
    if step == Step.COMBINE_PART or step == Step.CONVERT_FROM:
        return (
            -strength
            - row.has_stronger_face / 8
            - row.is_armor
            + row.is_detachment / 8
            + row.points_guarded
            - 9 * row.overseas
        )
    if step == Step.CONVERT:
        return row.in_pool + (row.movement > 0) * row.points_guarded - row.picks_counter / 4
    if step == Step.DETACH:
        return (row.takes_city + row.points_guarded * row.city / 8 - 0.2) * (1 - row.passes) - 2 * row.picks_counter
    if step == Step.LOGISTICS:
        useful = 0.6 - abs(row.enemy_distance - 3 / 8) + row.takes_city / 2 - row.goal_distance / 4
        return row.enemy_distance - 1 if row.picks_counter else useful * (1 - row.passes)
    if step == Step.SACRIFICE:
        return row.passes - strength - row.is_hq - row.is_armor + row.is_minor + row.enemy_distance / 4
    if step == Step.STRIKE or step == Step.DEPLOY:
        return 1 - row.passes + strength + row.points_taken + row.takes_city + row.stack_defence + row.cover / 4
    if step == Step.KEEP_BEACHHEAD or step == Step.AIRDROP:
        return row.passes
    if step == Step.GO_ASHORE or step == Step.RAID:
        return 2 * row.commits - row.passes
    if step == Step.BREAK_DOWN:
        return row.overseas - 2 * row.overstacks
    if step == Step.LOSE_STEP or step == Step.OVERSTACK:
        return row.attack_change + row.defence_change - row.is_hq - row.is_armor / 2 + row.is_minor / 4
    if step == Step.CASE_YELLOW:  # kept for the country that is worth most
        return 1.0 if row.passes else row.points_taken
    if step == Step.REDUCE:
        return row.passes
    return row.picks_counter + strength + row.has_stronger_face / 4


@kernel
def rate(posture: Posture, overview: Overview, step: int, row: Row, axis: bool) -> float:
    if row.detours:
        return 2.0 if row.overseas and option_of(row) == Option.BREAK_DOWN else NEVER
    if row.breaks_policy or (row.crosses_ally and (step == Step.ATTACK or step == Step.STRIKE or step == Step.CONTEST)):
        return NEVER
    if (
        step == Step.MOVE
        or step == Step.ADVANCE
        or step == Step.PLACE_REPLACEMENT
        or (step == Step.DEPLOY and row.steps)
    ):
        fighting = overview.operational_movement > 0 or overview.blitz_combat > 0
        return position(posture, row, fighting) + overview.campaign * _transfer(posture, row) + row.passes / 50
    if Step.PLACE_FLEET <= step <= Step.PLACE_STRIKE:
        return rate_at_sea(overview, step, row, axis)
    if step == Step.PLACE_AIR and row.hostile_shore:
        return max(_support(posture, step, row), landing(overview, row, axis) - 0.5)  # a fleet does it better
    if Step.ATTACK <= step <= Step.DEFENDER_RETREAT:
        return _combat(posture, step, row)
    if step == Step.PLACE_AIR or step == Step.PLACE_MARKER or step == Step.CONTEST:
        return _support(posture, step, row)
    return _administration(step, row)


@kernel
def choose(
    rows: Sequence[Row],
    overviews: Sequence[Overview],
    offsets: Int64s,
    steps: Int32s,
    seats: Int32s,
    picks: Int64s,
    styles: Sequence[Style],
) -> None:
    """There is one style for all the games, or one for each."""
    for game in range(len(picks)):
        style = styles[game % len(styles)]
        axis, overview = seats[game] == 0, overviews[game]
        nerve = style.offence.nerve if axis else style.defence.nerve
        picks[game], best = offsets[game], 2 * NEVER
        for index in range(offsets[game], offsets[game + 1]):
            bold = rows[index].superiority > nerve if overview.campaign else axis
            rating = rate(style.offence if bold else style.defence, overview, steps[game], rows[index], axis)
            if rating > best:
                picks[game], best = index, rating
