"""Delay DRMs (7.1). The size of those that the rulebook leaves to the map is reconstructed."""

from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure
from tkenv.games.totaler_krieg.rules.geography import distance, is_enemy
from tkenv.games.totaler_krieg.rules.supply import is_supplied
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


def _bases_us_bombers(europe: Europe, unit: int, targets: list[int]) -> bool:
    """Whether the counter makes its hex an Air Base within range of one of these cities."""
    counter, board = europe.counters[unit], europe.board
    hex_ = board.hexes[counter.place]
    return (
        counter.kind < Kind.AIR
        and bool(hex_.land and (hex_.city or hex_.port or hex_.on_route))
        and not is_enemy(europe.state.cells[counter.place].air_faction, counter.faction)
        and any(distance(board, counter.place, city) <= INTENSIVE_BOMBING_RANGE for city in targets)
        and is_supplied(board, europe.state, europe.work, unit)
    )


def _bombers_reach_germany(europe: Europe) -> bool:
    """Rule 14.15."""
    powers, table = europe.board.powers, europe.table
    at_war = europe.displays.postures[PostureBox.UNITED_STATES].posture == Posture.WAR
    if not at_war or NONE in (powers.united_states, powers.germany):
        return False
    american = (table["nation"] == powers.united_states) | (table["partner"] == powers.united_states)
    targets = europe.cities(powers.germany)
    return any(
        _bases_us_bombers(europe, unit, targets) for unit in europe.where(american & (table["place"] < NUM_HEXES))
    )


@procedure
def review_delays(europe: Europe, on: On) -> None:
    """Write `displays.delays`."""
    displays, prints = europe.displays, europe.board.prints
    boxed = europe.where(europe.table["place"] == STRATEGIC_WARFARE)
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
