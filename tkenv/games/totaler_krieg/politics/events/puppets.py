"""Minor Country Created (15.25)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.geography import controller
from ...rules.numbering import ASIDE, CONQUERED_BOX, DELAY_BOX, POOL, REMOVED, TURN_TRACK
from ...rules.steps import STEPS
from ...rules.terms import AXIS, Cause, Group, Kind, Option, Status, Step
from ..europe import IN_HEXES, Europe
from ..lands import create_country
from ..news import news

NONE_CREATED = news("no effect", "The Axis creates no country.")

# The Dependents and Regions that may become Minor Countries (13.8.2)
ELIGIBLE = (
    "Algeria", "Baltic States", "Basque", "Byelorussia", "Catalonia", "Caucasus", "Crimea", "Denmark", "Donbass",
    "Egypt", "Finland", "Libya", "Morocco", "Palestine", "Poland", "Rumania", "Syria", "Trans-Jordan", "Tunisia",
    "Ukraine",
)  # fmt: skip


def _lands(europe: Europe, area: int) -> list[int]:
    return europe.lands(area) or europe.parts(area)


def _partisans_in(europe: Europe, lands: list[int]) -> list[int]:
    bases = europe.pieces(Kind.PARTISAN_BASE, at=IN_HEXES)
    return [unit for unit in bases if europe.gazetteer.area_of[europe.counters[unit].place] in lands]


def _is_subdued(europe: Europe, area: int) -> bool:
    lands = _lands(europe, area)
    hexes = [hex_ for land in lands for hex_ in europe.gazetteer.cities[land]]
    hexes += [europe.counters[unit].place for unit in _partisans_in(europe, lands)]
    return bool(hexes) and all(controller(europe.board, europe.state, hex_) == AXIS for hex_ in hexes)


def possible_puppets(europe: Europe) -> list[int]:
    """A country with the Reich Annex marker is part of Germany, and no Region (13.2.1, 14.30)."""
    reich = europe.lands(europe.board.powers.germany)
    eligible = (area for area in map(europe.find, ELIGIBLE) if area != NONE and area not in reich)
    stateless = [area for area in eligible if not europe.exists(area)]
    return [area for area in europe.minors(Status.CONQUERED) + stateless if _is_subdued(europe, area)]


@STEPS.task
def minor_country_created(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.25", args.faction)
    europe.then(choose_puppet(AXIS))


@STEPS.menu(Step.CHOOSE_FRIEND)
def choose_puppet(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("You may make one of these an Axis Minor Country (15.25).")
    menu.option(Option.DONE, "Create no country", partial(europe.tell, NONE_CREATED))
    for area in possible_puppets(europe):
        menu.country(area, f"Make {europe.name(area)} an Axis Minor Country", install_puppet(AXIS, country=area))
    return menu


@STEPS.task
def install_puppet(europe: Europe, args: TaskArgs) -> None:
    if not europe.exists(args.country):
        create_country(europe, args.country)
    area = europe.areas[args.country]
    area.status, area.faction, area.ceded = Status.ACTIVE, AXIS, False
    area.claims &= ~(1 << AXIS)
    europe.refresh()
    europe.announce("15.25", AXIS, args.country)
    for unit in europe.of_nation(args.country):
        printed, counter = europe.board.prints[unit], europe.counters[unit]
        waiting = counter.place == ASIDE and printed.group in (Group.START, Group.EVENT)
        if counter.kind < Kind.AIRDROP and (waiting or counter.place == CONQUERED_BOX):
            europe.send(unit, POOL, Cause.MOBILIZATION)
    for unit in _partisans_in(europe, europe.lands(args.country)):
        europe.send(unit, DELAY_BOX, Cause.INTERNMENT)
    for unit in europe.of_nation(europe.board.powers.germany):
        printed = europe.board.prints[unit]
        if printed.colonial and printed.land == args.country and europe.counters[unit].place <= TURN_TRACK:
            europe.send(unit, REMOVED)
