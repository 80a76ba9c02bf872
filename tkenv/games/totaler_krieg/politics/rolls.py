"""Rolling on the political tables (1.1.2, 2.1)."""

from tkenv.engine.tasks import Call
from tkenv.jit.records import NONE

from ..rules.numbering import STRATEGIC_WARFARE
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Leaning, Segment, Token
from .europe import Europe
from .news import news

LEND_LEASE = "lend-lease"
ABOUT_NO_COUNTRY = ("guarantee", "civil war", LEND_LEASE, "materiel shortages")  # so no Influence DRM applies
RULEBOOK_TABLES = ("diplomatic incident", "international crisis", *ABOUT_NO_COUNTRY)

TABLE_ROLLED = news("roll", "{faction} rolls {die} on the {table} table, with a modifier of {modifier:+d}.")
AREA_NAMED = news("area", "The {table} table names {land}.")


def political_drm(europe: Europe, faction: int, country: int = NONE) -> int:
    """Rule 1.1.2.1. With a country, its Influence or Neutrality marker counts too. Conditional events have none."""
    if europe.state.segment == Segment.CONDITIONAL_EVENTS:
        return 0
    displays = europe.displays
    drm = (displays.vp_box if displays.axis_tide else -displays.vp_box) - displays.uscl
    leaning = europe.areas[country].leaning if country > 0 else Leaning.NONE
    if leaning == Leaning.NEUTRALITY:
        return drm + (-1 if faction == AXIS else 1)
    if leaning != Leaning.NONE:
        return drm + (1 if leaning == Leaning.AXIS else -1)
    return drm


def modified(die: int, drm: int) -> int:
    """Rule 2.1."""
    return max(1, min(6, die + drm))


def _table_drm(europe: Europe, table: str, faction: int, country: int) -> int:
    if table == LEND_LEASE:
        return len(europe.markers(Token.US_VICTORY_PROGRAM, at=STRATEGIC_WARFARE))  # 14.37.5
    return political_drm(europe, faction, NONE if table in ABOUT_NO_COUNTRY else country)


def roll_for(europe: Europe, table: int, faction: int, country: int = NONE) -> int:
    """Roll now for the table with this index in `names.tables_to_roll`. Returns the modified die."""
    die, drm = europe.roll(), _table_drm(europe, europe.names.tables_to_roll[table], faction, country)
    europe.tell(TABLE_ROLLED, faction=faction, die=die, table=table, modifier=drm)
    return modified(die, drm)


def roll_on(europe: Europe, table: str, faction: int, country: int = NONE, land: int = NONE) -> Call:
    """A roll on a named table of the pack, and its result. On the Lend-Lease Table, `country` receives the steps."""
    index = europe.names.tables_to_roll.index(table) if table in europe.pack.cards.tables else NONE
    return STEPS.tasks["roll table"](faction, country=country, land=land, amount=index)


def roll_area(europe: Europe, faction: int, table: int) -> int:
    """Roll now on the Area Table with this index in `pack.cards.area_tables`. Returns the area, or NONE."""
    cards = europe.pack.cards
    if not 0 <= table < len(cards.area_tables):
        return NONE
    index = len(cards.tables) + table
    area = europe.find(cards.area_tables[europe.names.tables_to_roll[index]][roll_for(europe, index, faction) - 1])
    europe.tell(AREA_NAMED, table=index, land=area)
    return area
