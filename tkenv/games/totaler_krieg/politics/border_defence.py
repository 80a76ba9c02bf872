"""The Border Defense Check (16.5.4)."""

from collections.abc import Iterable
from functools import lru_cache, partial

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..grid import GRID
from ..rules.border import Border, Garrisons, inspect_border, list_guards, list_posts_for, may_break_down_for
from ..rules.numbering import NOWHERE
from ..rules.organization import start_breakdown
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, Option, Posture, PostureBox, Step
from .casualties import describe
from .europe import Europe
from .gazetteer import Gazetteer

STEPS_PER_HEX, STEPS_PER_REGION = 2, 4
WATCHED = {  # the countries whose Border is manned hex by hex; with none, the Region is manned as a whole
    "Baltic States": ("Germany",),
    "Northern Baltics": ("Germany",),
    "Eastern Poland": ("Germany", "Poland"),
    "Bessarabia": (),
    "Finnish Frontier": (),
    "Turkish Frontier": (),
}
BALTIC_STATES = ("Baltic States", "Northern Baltics", "Memelland")


@lru_cache(maxsize=64)
def _frontier(gazetteer: Gazetteer, land: int) -> dict[int, list[int]]:
    """An area's hexes, by the other area that they adjoin."""
    beside: dict[int, list[int]] = {}
    for hex_ in gazetteer.hexes[land]:
        for other in {gazetteer.area_of[near] for near in GRID.neighbours(hex_) if near is not None} - {0, land}:
            beside.setdefault(other, []).append(hex_)
    return beside


def _lands(europe: Europe, region: int) -> list[int]:
    """The areas that a Russian Ceded Land marker covers."""
    if europe.names.areas[region] != "Baltic States":
        return [region]
    lands = (land for land in map(europe.find, BALTIC_STATES) if land != NONE)
    return [land for land in lands if europe.areas[land].country == europe.board.powers.russia]


def _border(europe: Europe, region: int, countries: tuple[str, ...]) -> set[int]:
    watched, areas = [country for country in map(europe.find, countries) if country != NONE], europe.areas
    return {
        hex_
        for land in _lands(europe, region)
        for other, hexes in _frontier(europe.gazetteer, land).items()
        if areas[other].country in watched and not areas[other].dependent
        for hex_ in hexes
    }


def _chart_border(europe: Europe, regions: Iterable[int]) -> Border:
    border, used = Border(), 0
    for number, region in enumerate(regions):
        for land in _lands(europe, region):
            border.regions[land] |= 1 << number
        countries = WATCHED[europe.names.areas[region]]
        groups = [[hex_] for hex_ in sorted(_border(europe, region, countries))]
        for hexes in groups if countries else [europe.gazetteer.hexes[region]]:
            post = border.posts[border.count]
            post.region, post.need, post.bit = region, STEPS_PER_HEX if countries else STEPS_PER_REGION, 1 << number
            post.start, post.stop = used, used + len(hexes)
            border.hexes[post.start : post.stop] = hexes
            border.count, used = border.count + 1, post.stop
    return border


class Inspection:
    """The Border Defense as it stands."""

    def __init__(self, europe: Europe) -> None:
        areas, russia = europe.areas, europe.board.powers.russia
        lands = (land for land in map(europe.find, WATCHED) if land != NONE)
        regions = [land for land in lands if areas[land].ceded and areas[land].country == russia]
        key = europe.state.map_key, *regions
        if europe.border is None or europe.border[0] != key:
            europe.border = key, _chart_border(europe, regions)
        self._europe, self._about = europe, (europe.border[1], Garrisons())
        self._regions = sorted(regions)
        self.is_short = inspect_border(europe.board, europe.state, *self._about)

    def destinations(self, unit: int, region: int) -> list[int]:
        return self._europe.listed(list_posts_for, self._europe.board, self._europe.state, *self._about, unit, region)

    def may_break_down(self, unit: int, region: int) -> bool:
        return may_break_down_for(self._europe.board, self._europe.state, *self._about, unit, region)

    def sources(self, region: int, place: int = NOWHERE) -> list[int]:
        europe = self._europe
        return europe.listed(list_guards, europe.board, europe.state, europe.scratch, *self._about, region, place)

    def regions_to_fill(self) -> list[int]:
        return [region for region in self._regions if self.sources(region)]


def check_border_defence(europe: Europe, faction: int) -> Call | None:
    bound = europe.displays.postures[PostureBox.RUSSIA].posture in (Posture.ENTENTE, Posture.RAPALLO, Posture.PACT)
    return _choose_border(faction) if bound and Inspection(europe).is_short else None


@STEPS.menu(Step.CHOOSE_COURSE)
def _choose_border(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the next Region whose Border Defense the Axis will complete (16.5.4).")
    for region in Inspection(europe).regions_to_fill():
        notice = partial(europe.announce, "16.5.4", SOVIET, region)
        onward = (_man_border(AXIS, land=region), _choose_border(SOVIET))
        menu.country(region, f"Check {europe.name(region)}", notice, *onward)
    return menu


@STEPS.task
def _man_border(europe: Europe, args: TaskArgs) -> None:
    if Inspection(europe).sources(args.land):
        europe.then(_pick_border_guard(AXIS, land=args.land), _man_border(AXIS, land=args.land))


@STEPS.menu(Step.STRIKE)
def _pick_border_guard(europe: Europe, args: TaskArgs) -> Menu:
    """After a breakdown, the unit must come from that hex, `args.place`."""
    menu = Menu(f"Choose a Russian unit to redeploy to {europe.name(args.land)}, whole or in part (16.5.4).")
    units, post = Inspection(europe).sources(args.land, args.place), partial(_post_border_guard, AXIS, land=args.land)
    menu.each("unit", units, lambda unit: (f"Draw on {describe(europe, unit)}", post(unit=unit)))
    return menu


@STEPS.menu(Step.STRIKE)
def _post_border_guard(europe: Europe, args: TaskArgs) -> Menu:
    garrisons, name, counter = Inspection(europe), europe.names.counters[args.unit], europe.counters[args.unit]
    menu = Menu(f"Redeploy {name} to {europe.name(args.land)} (16.5.4).")
    where, send = europe.names.describe_place, partial(europe.send, args.unit, face=counter.face)
    hexes = garrisons.destinations(args.unit, args.land)
    menu.each("hex", hexes, lambda hex_: (f"Redeploy {name} to {where(hex_)}", partial(send, hex_)))
    if garrisons.may_break_down(args.unit, args.land):
        split, again = partial(start_breakdown, europe.state, args.unit), _pick_border_guard
        menu.option(
            Option.BREAK_DOWN, f"Make {name} break down", split, again(AXIS, land=args.land, place=counter.place)
        )
    return menu
