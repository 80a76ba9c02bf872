"""Delay DRMs (7.1). The size of those that the rulebook leaves to the map is reconstructed."""

from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure
from tkenv.games.totaler_krieg.rules.bases import is_air_base
from tkenv.games.totaler_krieg.rules.geography import distance
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    NUM_HEXES,
    SOVIET,
    STRATEGIC_WARFARE,
    WESTERN,
    Kind,
    Posture,
    PostureBox,
    Token,
    War,
)

INTENSIVE_BOMBING_RANGE = 9


def _bombers_reach_germany(europe: Europe) -> bool:
    """Rule 14.15."""
    powers, table = europe.board.powers, europe.table
    at_war = europe.displays.postures[PostureBox.UNITED_STATES].posture == Posture.WAR
    if not at_war or NONE in (powers.united_states, powers.germany):
        return False
    american = (table["nation"] == powers.united_states) | (table["partner"] == powers.united_states)
    board, targets = europe.board, europe.cities(powers.germany)
    return any(
        is_air_base(board, europe.state, europe.work, powers.united_states, hex_)
        for hex_ in {europe.counters[unit].place for unit in europe.where(american & (table["place"] < NUM_HEXES))}
        if any(distance(board, hex_, city) <= INTENSIVE_BOMBING_RANGE for city in targets)
    )


@procedure
def review_delays(europe: Europe, on: On) -> None:
    """Write `displays.delays`."""
    displays, prints = europe.displays, europe.board.prints
    boxed = europe.counters_at(STRATEGIC_WARFARE)
    tokens = {prints[unit].token for unit in boxed}
    axis, western, soviet = (displays.delays[faction] for faction in (AXIS, WESTERN, SOVIET))

    tide = displays.vp_box if displays.axis_tide and displays.war == War.TOTAL_WAR else 0
    reduced = Token.REDUCED_US_IMPACT in tokens
    bombed = Token.INTENSIVE_BOMBING in tokens and not reduced and _bombers_reach_germany(europe)
    axis.always = displays.uscl - tide + bombed + (Token.MATERIEL_SHORTAGES in tokens) - (reduced and displays.uscl > 0)
    western.always, soviet.always = (Token.US_VICTORY_PROGRAM in tokens) - displays.uscl, 0
    axis.at_war, western.at_war, soviet.at_war = 0, int(Token.TYPE_XXI in tokens), int(Token.URAL_BOMBER in tokens)
    western.air = soviet.air = int(Token.JET_FIGHTERS in tokens)

    for unit in boxed:
        counter = europe.counters[unit]
        if prints[unit].token == Token.WAR_PRODUCTION and counter.faction != NONE:
            displays.delays[counter.faction].always -= 1
        elif counter.kind in (Kind.BOMBER, Kind.SUB_FLEET):  # each harms the faction that could have contested it
            victim = axis if counter.faction != AXIS else soviet if counter.kind == Kind.BOMBER else western
            victim.at_war += 1
