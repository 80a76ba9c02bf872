"""The fall of a country (16.1.1, 16.2.1)."""

from tkenv.core.events import note
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, compiled, procedure
from tkenv.games.totaler_krieg.rules.areas import cede
from tkenv.games.totaler_krieg.rules.terms import (
    ASIDE,
    AXIS,
    CONQUERED_BOX,
    DELAY_BOX,
    NOWHERE,
    POOL,
    REMOVED,
    Cause,
    Kind,
    Mode,
    Status,
    Step,
)

FRENCH_COLONIAL_GARRISONS = 3


@procedure
def conquer(europe: Europe, on: On) -> None:
    """`on.amount` is whether it is through Case Yellow."""
    board, country = europe.board, on.country
    europe.areas[country].fell = europe.state.turn
    note(europe.work.log, Cause.COUNTRY_FALLS, NONE, NOWHERE, NOWHERE, country, on.amount)
    if country != board.powers.france:
        _surrender(europe, country)
    elif on.amount:
        _sign_armistice(europe, country)
    else:
        _fight_on_from_africa(europe, country)
    for unit in range(board.num_counters):
        printed = board.prints[unit]
        if printed.exile_of == country and europe.counters[unit].place == ASIDE and europe.is_active(printed.nation):
            europe.send(unit, DELAY_BOX, Cause.CONQUEST)
    europe.refresh()


def _cede(europe: Europe, area: str, owner: str, *, dependent: bool = False, expel: bool = False) -> None:
    if NONE not in (europe.find(area), europe.find(owner)):
        cede(europe.board, europe.state, europe.find(area), europe.find(owner), dependent)
        europe.areas[europe.find(area)].expelling = expel


def _surrender(europe: Europe, country: int) -> None:
    europe.areas[country].status = Status.CONQUERED
    for unit in europe.of_nation(country):
        lost_for_good = europe.board.prints[unit].faces[0].kind in (Kind.AIR, Kind.FORTRESS)
        europe.send(unit, REMOVED if lost_for_good else CONQUERED_BOX, Cause.CONQUEST)
    for land in europe.lands(country):
        if europe.areas[land].claims >> AXIS & 1:
            _cede(europe, europe.name(land), "Germany")


def _fight_on_from_africa(europe: Europe, france: int) -> None:
    garrisons = 0
    for unit in europe.of_nation(france):
        printed, front = europe.board.prints[unit], europe.board.prints[unit].faces[0]
        weakest = printed.colonial and (front.attack, front.defence, front.movement) == (0, 1, 2)
        if printed.vichy and weakest and garrisons < FRENCH_COLONIAL_GARRISONS:
            garrisons += 1
            europe.send(unit, POOL, Cause.CONQUEST)
            europe.then(compiled(Step.PLACE_REPLACEMENT, europe.areas[france].faction, unit=unit, mode=Mode.COLONIES))
        else:
            europe.send(unit, DELAY_BOX if printed.vichy else REMOVED, Cause.CONQUEST)
    _cede(europe, "Alsace-Lorraine", "Germany")


def _sign_armistice(europe: Europe, france: int) -> None:
    """What is not ceded becomes neutral Vichy."""
    for unit in europe.of_nation(france):
        europe.send(unit, ASIDE if europe.board.prints[unit].vichy else REMOVED, Cause.CONQUEST)
    _cede(europe, "Alsace-Lorraine", "Germany", expel=True)
    _cede(europe, "Occupied France", "Germany", dependent=True, expel=True)
    _cede(europe, "Syria", "Syria")
    for neutral in {france, europe.find("Syria")} - {NONE}:
        europe.areas[neutral].status, europe.areas[neutral].faction = Status.NEUTRAL, NONE
    europe.then(compiled(Step.INTERN, AXIS))
