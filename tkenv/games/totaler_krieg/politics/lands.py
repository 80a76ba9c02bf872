"""Ceded Lands (13.8.1, 14.7), and countries that come into being or cease to be (13.8.2)."""

from tkenv.engine.tasks import TaskArgs
from tkenv.jit.records import NONE

from ..rules.areas import cede
from ..rules.numbering import ASIDE, HOLDING_BOX, REMOVED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Leaning, Status
from .casualties import break_up
from .europe import Europe
from .news import news

# The Regions whose Ceded Land marker makes them a Dependent, and not a part of the Home Country (13.3.1).
DEPENDENT_REGIONS = (
    "Byelorussia", "Caucasus", "Crimea", "Cyrenaica", "Denmark", "Donbass", "Occupied France", "Turkish Straits",
    "Ukraine",
)  # fmt: skip

CEDED = news("land ceded", "{land} is ceded to {country} (13.8.1).")
MADE_DEPENDENT = news("land ceded", "{land} becomes a Dependent of {country} (13.8.1).")
RESTORED = news("land restored", "{land} returns to {country} (13.8.1).")
CREATED = news("country created", "{country} becomes a country of its own (13.8.2).")


def cede_land(europe: Europe, land: int, owner: int, *, annexed: bool = False) -> None:
    """Put a Major Country's Ceded Land marker in the Ceded Lands Box, with all that follows by 13.8.1 and 13.3.1.

    What the Reich Annex marker takes is never a mere Dependent (13.2.1).
    """
    if land <= 0 or owner <= 0:
        return
    to_russia = owner == europe.board.powers.russia
    if to_russia and (land := _with_its_country(europe, land)) == europe.find("Baltic States"):
        _settle_memelland(europe)
    if europe.exists(land):
        _dissolve(europe, land, ASIDE if to_russia else REMOVED)
    dependent = not annexed and (europe.names.areas[land] in DEPENDENT_REGIONS or _was_dependent(europe, land))
    _transfer(europe, land, owner, dependent)
    europe.areas[land].ceded = True
    europe.areas[land].claims &= ~(1 << max(europe.areas[owner].faction, AXIS))
    europe.refresh()
    europe.tell(MADE_DEPENDENT if dependent else CEDED, land=land, country=owner)


def restore_land(europe: Europe, land: int) -> None:
    """Take a Ceded Land marker out of the Box: the area goes back to its original Country.

    A Country that was ceded whole is neutral again.
    """
    if land <= 0:
        return
    if europe.areas[land].country == europe.areas[max(_with_its_country(europe, land), 0)].country:
        land = _with_its_country(europe, land)
    original = europe.board.countries[land].part_of
    if original == 0:
        create_country(europe, land)
        return
    if europe.exists(land):
        _dissolve(europe, land, ASIDE)
    parent = europe.areas[original]
    _transfer(europe, land, parent.country, parent.dependent or _was_dependent(europe, land))
    europe.refresh()
    europe.tell(RESTORED, land=land, country=parent.country)


def create_country(europe: Europe, area: int) -> None:
    """Make a Region, a Dependent or a Country ceded whole into a Neutral Minor Country (13.8.2)."""
    if area <= 0 or europe.exists(area):
        return
    _transfer(europe, area, area, False)
    europe.areas[area].status, europe.areas[area].faction = Status.NEUTRAL, NONE
    europe.refresh()
    europe.tell(CREATED, country=area)


def _was_dependent(europe: Europe, land: int) -> bool:
    return europe.pack.map.areas[europe.names.areas[land]].kind == "dependent"


def _with_its_country(europe: Europe, land: int) -> int:
    """The Northern Baltics marker stands for all that Germany leaves of the Baltic States (13.8.1.1)."""
    return europe.board.countries[land].part_of if land == europe.find("Northern Baltics") else land


def _settle_memelland(europe: Europe) -> None:
    memelland, eastern_poland = europe.find("Memelland"), europe.find("Eastern Poland")
    if memelland == NONE or europe.areas[memelland].ceded:
        return
    if eastern_poland == NONE or europe.areas[eastern_poland].country != europe.board.powers.russia:
        cede_land(europe, memelland, europe.board.powers.germany)


def _transfer(europe: Europe, land: int, owner: int, dependent: bool) -> None:
    """Regions that now share the land's fate need no marker of their own."""
    cede(europe.board, europe.state, land, owner, dependent)
    for part in europe.parts(land):
        europe.areas[part].ceded = False


def _dissolve(europe: Europe, country: int, place: int) -> None:
    area = europe.areas[country]
    area.leaning = Leaning.NONE
    area.free_passage = area.mobilizing = area.no_occupation = False
    area.infantry = area.armor = area.colonial = 0
    for unit in europe.of_nation(country):
        if europe.counters[unit].place != HOLDING_BOX:
            europe.send(unit, place)
            continue
        for army in europe.where(europe.table["held"] == unit):  # 13.8.3
            faction = europe.counters[army].faction
            europe.then(break_up(faction, unit=army), _withdraw_component(faction, unit=unit, place=place))


@STEPS.task
def _withdraw_component(europe: Europe, args: TaskArgs) -> None:
    if europe.counters[args.unit].place != HOLDING_BOX:
        europe.send(args.unit, args.place)
