"""Surrender, liberation, and the land that changes hands (16.1.2, 16.1.3, 17.1, 17.4, 17.11, 17.12)."""

from ..rules import lands
from ..rules.events import EVENTS
from ..rules.lands import BALTIC_STATES, CORRIDOR, EASTERN_POLAND, FINLAND, GERMANY, POLAND, USSR
from ..rules.state import PENDING, SETTLED
from ..rules.terms import ALLIES, AXIS, Posting, Status
from .europe import Europe
from .war import ANNEXED, FURTHEST, sway

SURRENDERED = EVENTS.news("conquest", "{country} surrenders to {power}.")
LIBERATED = EVENTS.news("liberation", "{country} is liberated.")
CEDED = EVENTS.news("cession", "{land} becomes part of {country}.")
TURNCOATS = (lands.BULGARIA, FINLAND, lands.HUNGARY, lands.ROMANIA)  # 16.1.3.1


def conquer(europe: Europe, number: int, conqueror: int) -> None:
    """What it held goes to the conqueror, but for the hexes that its allies stand in."""
    nation = europe.nation(number)
    europe.disarm(number)
    for hex_ in europe.held_by(number):
        allies = europe.state.cells[hex_].units & europe.state.relations[number].friends
        europe.state.control[hex_] = europe.nation(allies.bit_length() - 1).patron if allies else conqueror
    nation.status, nation.conqueror, nation.quarrel = Status.CONQUERED, conqueror, 0
    nation.charted = nation.entered = False


def surrender(europe: Europe, number: int, conqueror: int) -> None:
    nation = europe.nation(number)
    europe.tell(SURRENDERED, country=number, power=conqueror)
    conquer(europe, number, conqueror)
    if number in TURNCOATS and europe.side(conqueror) == ALLIES:
        nation.charted, nation.leaning = True, -FURTHEST
    if number == POLAND and europe.state.world.pact and europe.side(conqueror) == AXIS:
        _divide_poland(europe, Posting.WEST_OF_THE_LINE)
        if europe.state.areas[CORRIDOR].owner == POLAND:
            _cede(europe, CORRIDOR, GERMANY)


def liberate(europe: Europe, number: int, nobody: int) -> None:
    """Its income is not restored (9.1.3.2), and the enemy keeps the hexes that it holds."""
    nation = europe.nation(number)
    nation.status, nation.conqueror, nation.entered = Status.ALLY, 0, False
    europe.tell(LIBERATED, country=number)


def _cede(europe: Europe, area: int, nation: int) -> None:
    europe.state.areas[area].owner, europe.state.areas[area].annexed = nation, True
    europe.tell(CEDED, land=area, country=nation)
    if not (nation == USSR and europe.is_active(USSR) and area == EASTERN_POLAND):
        europe.hand_over(1 << area, nation)


def _divide_poland(europe: Europe, posting: int) -> None:
    if europe.state.world.pact == PENDING:
        europe.state.world.pact = SETTLED
        for unit in europe.troops(1 << EASTERN_POLAND) if not europe.is_active(USSR) else ():
            if europe.state.counters[unit].nation == GERMANY:
                europe.displace(unit, posting)
        _cede(europe, EASTERN_POLAND, USSR)


def partition(europe: Europe, poland: int, nobody: int) -> None:
    """Warsaw has held out (17.11.1)."""
    _divide_poland(europe, Posting.GERMANY)


def annex(europe: Europe, number: int, soviets: int) -> None:
    area, europe.state.notes.annexing = europe.state.notes.annexing, 0
    europe.nation(USSR).income += ANNEXED
    if number == BALTIC_STATES:
        nation = europe.nation(number)
        nation.patron, nation.faction = GERMANY, AXIS
        europe.tell(SURRENDERED, country=number, power=USSR)
        conquer(europe, number, USSR)
        for hex_ in europe.cities(1 << area):
            europe.set_earner(hex_, USSR)
    else:
        _cede(europe, area, USSR)
        europe.then(sway(AXIS, country=number))
