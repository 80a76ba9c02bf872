"""The steps that conquest, liberation and the like have in common: what becomes of a country's counters (16)."""

from tkenv.engine.tasks import Call
from tkenv.jit.records import NONE

from ..rules.areas import cede
from ..rules.numbering import ASIDE, DELAY_BOX, ON_STATION, POOL, REMOVED
from ..rules.terms import Cause, Group, Kind, Status, Token
from .casualties import break_up, retire
from .europe import Europe
from .lands import cede_land


def is_deployed(europe: Europe, unit: int) -> bool:
    """Whether a counter is in a hex, an Off-Map Box or a Naval Zone."""
    return not POOL <= europe.counters[unit].place < ON_STATION


def partings(europe: Europe, country: int) -> list[Call]:
    """The Emergency Breakdown of each multi-national unit that has a step of this nationality (13.8.3)."""
    table = europe.table
    mixed = (table["nation"] != table["partner"]) & (table["place"] < POOL)
    units = europe.where(mixed & ((table["nation"] == country) | (table["partner"] == country)))
    return [break_up(europe.counters[unit].faction, unit=unit) for unit in units]


def forces(europe: Europe, country: int) -> list[int]:
    """A Minor Country's counters that are still in the game. Those of a Civil War are not its own."""
    prints = europe.board.prints
    own = (unit for unit in europe.of_nation(country) if prints[unit].token in (Token.NONE, Token.WAR_ECONOMY))
    return [unit for unit in own if europe.counters[unit].place != REMOVED]


def _is_lost_for_good(europe: Europe, unit: int) -> bool:
    printed = europe.board.prints[unit]
    kind = printed.faces[0].kind
    support = Kind.AIR <= kind <= Kind.SUPPLY_CONVOY
    return support or kind == Kind.FORTRESS or printed.group == Group.PARTNERSHIP or printed.token == Token.WAR_ECONOMY


def disband(europe: Europe, country: int, cause: Cause, place: int | None = None) -> None:
    """Steps 1 and 2. What is not lost goes to `place`, or else by its Delay Stripe; what has yet to enter stays out."""
    for unit in forces(europe, country):
        if _is_lost_for_good(europe, unit):
            europe.send(unit, REMOVED, cause)
        elif europe.counters[unit].place == ASIDE and europe.board.political:
            continue
        elif place is None:
            retire(europe, unit, cause)
        else:
            europe.send(unit, place, cause)
    europe.areas[country].partner = False


def realign(europe: Europe, country: int, status: Status, faction: int) -> None:
    """Give a country a new standing, without the markers of its old one."""
    area = europe.areas[country]
    area.status, area.faction = status, faction
    area.free_passage = area.mobilizing = area.no_occupation = False
    europe.refresh()


def raise_exiles(europe: Europe, country: int, cause: Cause) -> None:
    """Put the country's British colonial unit in the Delay Box, unless it has entered play."""
    for unit in europe.gazetteer.exiles.get(country, ()):
        if europe.counters[unit].place == ASIDE and europe.is_active(europe.board.prints[unit].nation):
            europe.send(unit, DELAY_BOX, cause)


def annex(europe: Europe, land: int, owner: int, *, dependent: bool = False) -> None:
    """Cede land to a Major Country. A scenario without politics has no Ceded Lands Box, and only moves the border."""
    if NONE in (land, owner):
        return
    if europe.board.political:
        cede_land(europe, land, owner)
    else:
        cede(europe.board, europe.state, land, owner, dependent)
        europe.refresh()


def press_claims(europe: Europe, country: int, faction: int, owner: int, *, dependents: bool = False) -> None:
    """Move a faction's Ceded Land markers for the country's lands from its Force Pool to the Ceded Lands Box."""
    for land in sorted(europe.lands(country, dependents=dependents), key=lambda land: land == country):
        if europe.areas[land].claims >> faction & 1 and europe.areas[land].country == country:
            annex(europe, land, owner)
