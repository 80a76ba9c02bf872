"""Ships, supply by sea, landings, and the markers that are placed on the map."""

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.surrender.air import FRESH, TIRED, base
from tkagents.scripted.surrender.strategy import is_time_to_land
from tkagents.scripted.surrender.weights import Weights
from tkenv.games.unconditional_surrender.features.rows import Overview, Row
from tkenv.games.unconditional_surrender.rules.terms import WESTERN, Kind, Step
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import kernel


@kernel
def _is(row: Row, kind: int) -> bool:
    return round(row.identity_kind * IDENTITIES) == 1 + kind


@kernel
def _has_errand(row: Row) -> bool:
    """A convoy leaves to fetch an army, or to make room for one that is about to sail. A warship leaves a Map Box."""
    if not row.is_convoy:
        return row.grid_r == 0 and row.sorties < FRESH
    fetches = row.waiting > 0 and row.dependents < 0.6
    makes_room = row.embarking > 0 and row.bridgeheads == 0 and row.dependents > 0 and not row.stranded
    return row.cargo == 0 and row.sorties < FRESH and (fetches or makes_room)


@kernel
def priority(overview: Overview, faction: int, row: Row) -> float:
    """Of a ship or a marker, in the Actions Sub-Phase."""
    if not row.is_marker:
        return 3.0 if _has_errand(row) else -1.0
    if _is(row, Kind.SURPRISE_ATTACK) and faction == WESTERN:
        return 2.5 if is_time_to_land(overview) else -1.0
    if _is(row, Kind.SURPRISE_ATTACK) and overview.axis.strength < 0.25:
        return 2.5
    return 8.0 if overview.mild_weather == 0 and not _is(row, Kind.NAVAL_EVACUATION) else -1.0


@kernel
def rate_marker(weights: Weights, overview: Overview, faction: int, course: int, row: Row) -> float:
    if row.passes:
        return 0.0
    if not row.picks_place:
        flank = row.is_southern * (course == Strategy.SOUTHERN_FLANK and overview.italian_will > 0 and row.beach > 0)
        return 3 * (row.beach + 0.4 * flank - weights.landing) + row.landing_force / 4 if row.landing_force else -1.0
    if _is(row, Kind.SURPRISE_ATTACK):
        offensive = faction != WESTERN and (overview.poland_conquered or not overview.politics) and row.threat > 0.5
        return (
            row.gain + row.harm / 3 + min(row.friends_near, 0.5) + row.threat / 4 - 1.2
            if offensive and not row.bad_weather
            else -1.0
        )
    return (
        row.harm * (row.helpers + row.prize / 2)
        + (row.enemy_distance > 0)
        * (row.goal_distance < 1)
        * row.prize
        * (row.friends_near > 0)
        * _is(row, Kind.AIRDROP)
        / 2
        - 0.3
    )


@kernel
def harbour(row: Row) -> float:
    """The worth of a port to a ship that carries nothing."""
    usual = row.supplied / 4 - row.capital_distance / 2 - row.threat / 4 - row.exposure / 4
    return usual + (max(min(2.4 * row.cargo, 1.8), 2 * row.dependents) if row.is_convoy else row.has_convoy / 2)


@kernel
def _destination(row: Row) -> float:
    """Of a voyage."""
    if row.is_army:
        front = 4 - 2 * row.goal_distance if row.goal_distance < 1.5 else -2 * row.capital_distance + row.supplied
        return front - row.exposure / 2 - row.threat / 4
    return base(row) - row.exposure if row.is_fighter or row.is_bomber else harbour(row) + 0.3 * row.passes


@kernel
def rate(weights: Weights, step: int, row: Row) -> float:
    if step == Step.NAVAL_ACTION:
        return 0.0 if row.passes else row.gain - 0.3 if row.picks_counter else _has_errand(row) - 0.5
    if step == Step.SAIL or step == Step.PUT_IN:
        return 9 * row.full_supply - row.exposure - row.voyage / 10 if row.traces else _destination(row)
    if step == Step.ESCORT:
        wanted = row.invades or row.is_defending or (row.exposure > 0 and row.sorties < FRESH)
        return 0.0 if row.passes else wanted * (1 - row.sorties) - 0.2 - 0.3 * row.is_fighter
    if step == Step.INTERCEPT:
        stakes = row.invades + row.embarks / 2 - 2 * weights.sortie - row.sorties / 2
        return 0.01 * row.identity_option if row.identity_option else row.gain + stakes
    if step == Step.SCREEN or step == Step.PRESS_ON:
        return row.gain + row.commits / 4
    if step == Step.INVADE:
        return row.beach + row.picks_place
    if step == Step.MULBERRY or step == Step.ANCHOR:
        return row.picks_place
    if step == Step.SUPPLY:
        return (
            0.0 if row.passes else 1 + 2 * row.is_army + row.short_of_supply + row.quality / 4 - row.enemy_distance / 4
        )
    if step == Step.SUPPLY_LINE:
        return 0.3 if row.picks_place else 1 - row.sorties * (1 if row.sorties > TIRED else 0.5) - row.is_marker / 4
    return row.commits - row.sorties - row.is_marker / 2
