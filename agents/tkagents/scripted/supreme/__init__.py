"""The script for The Supreme Commander.

`strategy` decides the war's course, and `budget` shares out each power's MSP between units and technology. `armies`
finds each land unit its task: to attack, to hold a line, to guard a city or to fill a reduced army. `services` flies
the air units, and ships the West's corps to the continent.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from tkagents.scripted.supreme import armies, budget, services, strategy
from tkagents.scripted.supreme.weights import NEVER, WEIGHTS, Weights
from tkenv.games.supreme_commander.features.rows import Overview, Row
from tkenv.games.supreme_commander.rules.terms import NUM_FACTIONS, SOVIET, Step
from tkenv.jit.kernels import Int32s, Int64s, kernel

__all__ = ["WEIGHTS", "choose", "tempered"]


@cache
def tempered(boldness: float) -> Any:
    """The weights of a script that attacks more readily, or less."""
    weights = WEIGHTS.pack()
    weights["daring"] += 0.5 * boldness
    weights["least_worth"] -= 0.3 * boldness
    return weights


@kernel
def _rate_placing(weights: Weights, step: int, row: Row) -> float:
    """Of any counter that comes on to the map, or makes a Strategic Move."""
    if row.is_corps or row.is_army or row.is_hq:
        return armies.rate_post(weights, step, row)
    return row.picks_place + row.engaged + row.cargo - row.friends_here / 4


@kernel
def rate(weights: Weights, overview: Overview, faction: int, step: int, row: Row) -> float:
    if row.detours or row.undoes:
        return NEVER
    if step == Step.MOVE or step == Step.ADVANCE or step == Step.RETREAT:
        return armies.rate_post(weights, step, row)
    if step == Step.PLACE or step == Step.DESTINATION:
        return _rate_placing(weights, step, row)
    if step == Step.STRATEGIC_MOVE:
        return (
            0.0
            if row.passes
            else 2.0
            if row.stranded and (row.is_fighter or row.is_bomber) and row.gain > 0
            else armies.rate_traveller(weights, row)
        )
    if step <= Step.OVERSTACK or step == Step.FORFEIT:
        return armies.rate_fight(weights, step, row)
    if step == Step.PURCHASE:
        return budget.rate_purchase(weights, overview, faction, row)
    if step == Step.RESEARCH:
        return budget.rate_research(overview, row)
    if step == Step.AID:
        return budget.rate_aid(overview, row)
    if step <= Step.MOVE_FACTORY:
        return row.commits if step == Step.SET_UP else budget.rate_organizing(weights, overview, step, row)
    if step < Step.BOMBING:
        return services.rate_at_sea(weights, overview, faction, step, row)
    return (
        services.rate_in_the_air(weights, step, row)
        if step < Step.DIPLOMACY
        else strategy.rate(overview, faction, step, row)
    )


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
    """There are nine sets of weights for all the games, or nine for each."""
    for game in range(len(picks)):
        overview, best, picks[game] = overviews[game], 2 * NEVER, offsets[game]
        faction = SOVIET if seats[game] > 0 and overview.eastern_front else max(int(seats[game]), 0)
        era = 2 if overview.is_late else round(overview.soviet_war)
        ours = weights[(NUM_FACTIONS * (3 * game + era) + faction) % len(weights)]
        for index in range(offsets[game], offsets[game + 1]):
            rating = rate(ours, overview, faction, steps[game], rows[index])
            picks[game], best = (index, rating) if rating > best else (picks[game], best)
        if steps[game] == Step.PURCHASE and budget.shortfall(ours, overview, faction, rows[picks[game]]) > 0:
            picks[game] = offsets[game]  # done
