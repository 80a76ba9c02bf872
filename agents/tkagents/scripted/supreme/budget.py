"""What each power buys. Units are bought before technology, so it has to leave the money for that."""

from tkagents.scripted.supreme.weights import NEVER, Weights
from tkenv.games.supreme_commander.features.rows import Overview, Row
from tkenv.games.supreme_commander.rules.lands import FRANCE, GERMANY, ITALY, UK, USA, USSR
from tkenv.games.supreme_commander.rules.terms import AXIS, Kind, Mode, Option, Step
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import kernel


@kernel
def identity(value: float) -> int:
    return round(value * IDENTITIES)


@kernel
def _wants_technology(weights: Weights, overview: Overview, faction: int, power: int, row: Row) -> bool:
    """Once it has an army that could use it, and time to."""
    if power == FRANCE or power == ITALY or (power == USSR and not overview.soviet_war) or row.level >= 1:
        return False
    strength = overview.axis.strength if faction == AXIS else overview.allied.strength * (0.7 if power == USSR else 1)
    return strength > weights.saving * (1 + row.level) and overview.turns_left > 0.1


@kernel
def _worth(weights: Weights, overview: Overview, power: int, row: Row) -> float:
    kind, planes = identity(row.identity_kind) - 1, 10 * row.fielded
    if kind == Kind.INFANTRY_CORPS:
        return (0.4 + min(row.wanted, 1.0) * 0.6) * (1 - row.is_minor / 2)
    if kind == Kind.TANK_CORPS:
        return weights.tanks * (0.6 + min(row.wanted, 1.0))
    if kind == Kind.FIGHTER or kind == Kind.BOMBER:
        return weights.planes * (1.2 if kind == Kind.FIGHTER else 0.8) / (1 + planes / 2) * (1 - row.is_minor)
    if kind == Kind.SURFACE_FLEET:
        return 1.1 / (1 + planes / 2) if power == USA or (power == UK and overview.usa_active > 0) else -1.0
    if kind == Kind.CAVALRY_CORPS:
        return 0.3
    return 0.15 if kind == Kind.AIRBORNE_CORPS else -1.0


@kernel
def shortfall(weights: Weights, overview: Overview, faction: int, row: Row) -> float:
    """The MSP that it lacks for a unit, beside what it keeps for other things."""
    power, kept = identity(row.identity_power), weights.reserve * min(200 * row.income, 200) - 10
    if power == GERMANY and not (overview.eastern_front or overview.soviet_war or overview.france_fighting):
        kept += 55  # for diplomacy
    kept += 130 * _wants_technology(weights, overview, faction, power, row)
    return 0.0 if row.passes or overview.turns_left == 0 else kept + 100 * row.cost - 200 * row.funds


@kernel
def rate_purchase(weights: Weights, overview: Overview, faction: int, row: Row) -> float:
    """It may choose what it can afford only in the next turn, and then saves for it."""
    if row.passes:
        return 0.0
    lacking, worth = (
        shortfall(weights, overview, faction, row),
        _worth(weights, overview, identity(row.identity_power), row),
    )
    return NEVER if lacking > 300 * row.income else worth - 0.15 * (lacking > 0)


@kernel
def rate_research(overview: Overview, row: Row) -> float:
    option, power = identity(row.identity_option) - 1, identity(row.identity_power)
    if row.passes:
        return 0.0
    if identity(row.identity_question) == Mode.FREE:
        return (option == Option.INFANTRY) + 0.5 * (option == Option.TANK)
    spare = 200 * row.funds - 100 * row.cost
    if spare < -20 or overview.turns_left < 0.05 or power == FRANCE:
        return NEVER
    if option == Option.INFANTRY or option == Option.TANK:
        return (0.25 + row.fielded * (1.3 if option == Option.TANK else 1)) / (row.cost + 0.3)
    return (0.1 + row.fielded / 3 + row.lag) / 4 if option == Option.AIRCRAFT and spare > 30 else NEVER


@kernel
def rate_aid(overview: Overview, row: Row) -> float:
    """The USA gives all that it may, and the UK what it cannot spend. Germany gives nothing."""
    power = identity(row.identity_power)
    if identity(row.identity_option):
        return NEVER
    return row.amount if power == USA or (power == UK and row.funds > 0.8) else -row.amount


@kernel
def _is_worth_arranging(weights: Weights, overview: Overview, option: int, row: Row) -> bool:
    """An army with no enemy in reach is broken into corps, which can go by sea."""
    if option == Option.DIG_IN:
        return row.guarding > weights.digging and (overview.date > 0.3 or overview.soviet_phasing > 0)
    if option == Option.BUILD_FORT:
        return row.guarding > weights.fortifying and row.funds >= 0
    if option == Option.BREAK_DOWN:
        return row.stranded > 0 and not (overview.axis_phasing or overview.soviet_phasing)
    return option == Option.PARTISANS and row.prize > 0


@kernel
def rate_organizing(weights: Weights, overview: Overview, step: int, row: Row) -> float:
    kind, option = identity(row.identity_kind) - 1, identity(row.identity_option) - 1
    if step == Step.COMBINE and not row.passes:
        if not row.reduced and 5 * row.wanted > -weights.spare:
            return NEVER
        return (
            NEVER
            if kind == Kind.FORT or row.stranded
            else 1 + row.strength + row.reduced + row.is_armor / 2 + row.is_hq / 5
        )
    if step == Step.FORM and not row.passes:
        return 2 - min(row.goal_distance, 1.5) - row.is_fixed - row.is_armor / 2
    if step == Step.ARRANGE:
        return 0.0 if row.passes else 1.0 if _is_worth_arranging(weights, overview, option, row) else NEVER
    if step == Step.BREAK_DOWN or step == Step.SPLIT:
        return row.stranded - row.guarding + row.commits
    if step == Step.BUILD_FORT or step == Step.PARTISANS:
        return row.prize + (row.friends_here > 0) * (step == Step.BUILD_FORT) * row.guarding - row.in_ezoc / 8
    if step == Step.DIG_IN:
        return row.guarding - min(row.enemy_distance, 1.0) / 10
    if step == Step.MOBILIZE or step == Step.MOVE_FACTORY:
        near = (row.enemy_distance < 0.35 and row.enemy_distance > 0.06) or step == Step.MOBILIZE
        return 0.0 if row.passes else (2 + row.guarding - row.enemy_distance) * near - 0.01
    return row.picks_counter + row.reduced
