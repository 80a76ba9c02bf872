"""The course of the war. The Axis takes Poland, turns west in the first fair spring, and east in the next."""

from tkagents.scripted.supreme.budget import identity
from tkagents.scripted.supreme.weights import NEVER
from tkenv.games.supreme_commander.features.rows import Overview, Row
from tkenv.games.supreme_commander.rules.lands import (
    BELGIUM,
    BULGARIA,
    FINLAND,
    GERMANY,
    HUNGARY,
    ITALY,
    POLAND,
    ROMANIA,
    USSR,
)
from tkenv.games.supreme_commander.rules.terms import AXIS, Mode, Option, Step
from tkenv.jit.kernels import kernel

YELLOW, BARBAROSSA, LAST_CHANCE, SOVIETS_STRIKE = 6, 15, 26, 34  # the rulebook's numbers of the turns


@kernel
def wants_war(overview: Overview, axis: bool, row: Row) -> bool:
    nation, turn, mode = identity(row.identity_country), round(52 * overview.date), identity(row.identity_question)
    fair = not (overview.mud or overview.snow) and overview.season < 0.6
    if not axis:
        return nation == GERMANY and identity(row.identity_power) == USSR and turn >= SOVIETS_STRIKE
    if mode == Mode.OPENING:
        return nation == POLAND
    if identity(row.identity_power) != GERMANY or mode != Mode.PLAIN or not fair:
        return False
    if nation == BELGIUM:
        return overview.france_fighting > 0 and turn >= YELLOW
    return nation == USSR and (
        (turn >= BARBAROSSA and not overview.france_fighting and row.armies_near > 0.5) or turn >= LAST_CHANCE
    )


@kernel
def _suit(overview: Overview, faction: int, row: Row) -> float:
    """Germany courts those that are nearly its own, and the Allies nobody."""
    nation = identity(row.identity_country)
    eastern = nation == HUNGARY or nation == ROMANIA or nation == FINLAND or nation == BULGARIA
    wanted = faction == AXIS and (nation == ITALY or eastern) and overview.date < 0.45
    waits = nation == ITALY and overview.france_fighting > 0 and row.leaning > 0.9  # the fall of Paris will bring it in
    return (
        row.chance + row.country_worth / 3
        if wanted and not waits and identity(row.identity_power) == GERMANY
        else NEVER
    )


@kernel
def rate(overview: Overview, faction: int, step: int, row: Row) -> float:
    if step == Step.PRESSURE:
        return row.chance - row.cost * (2 if overview.france_fighting or row.cost > 2 * row.funds else 0.5)
    if row.passes:
        return 0.0
    if step == Step.DECLARE_WAR:
        return 1.0 if wants_war(overview, faction == AXIS, row) else NEVER
    if step == Step.DIPLOMACY:
        return _suit(overview, faction, row)
    option = identity(row.identity_option) - 1
    return (
        1.0 + (option == Option.CREATE_VICHY) + (option == Option.EVACUATE) - row.is_armor / 2 - row.country_worth / 10
    )
