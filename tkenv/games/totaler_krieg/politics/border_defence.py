"""The Border Defense Check (16.5.4)."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.politics.casualties import describe
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.gazetteer import Gazetteer
from tkenv.games.totaler_krieg.politics.ostland import has_room
from tkenv.games.totaler_krieg.politics.tasks import Call, Menu, On, decision, procedure
from tkenv.games.totaler_krieg.rules.organization import can_break_down, start_breakdown
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    NOWHERE,
    NUM_HEXES,
    SOVIET,
    Kind,
    Option,
    Posture,
    PostureBox,
    Step,
)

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


class Post(NamedTuple):
    """Hexes that together need a number of Russian steps."""

    region: int
    hexes: tuple[int, ...]
    spare: int  # the steps there beyond the need; negative if it is not met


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


def _russian_steps(europe: Europe, hexes: tuple[int, ...]) -> int:
    counters, cells, russia = europe.counters, europe.state.cells, europe.board.powers.russia
    units = (unit for hex_ in hexes if cells[hex_].first != NONE for unit in europe.stack(hex_))
    return sum(counters[unit].steps for unit in units if counters[unit].nation == russia)


def _posts(europe: Europe) -> Iterator[Post]:
    """The requirements of every ceded Region, invaded or not."""
    for name, countries in WATCHED.items():
        region = europe.find(name)
        if region == NONE or not europe.areas[region].ceded:
            continue
        if europe.areas[region].country != europe.board.powers.russia:
            continue
        for hex_ in sorted(_border(europe, region, countries)) if countries else ():
            yield Post(region, (hex_,), _russian_steps(europe, (hex_,)) - STEPS_PER_HEX)
        if not countries:
            hexes = tuple(europe.gazetteer.hexes[region])
            yield Post(region, hexes, _russian_steps(europe, hexes) - STEPS_PER_REGION)


def _is_invaded(europe: Europe, region: int) -> bool:
    cells = (europe.state.cells[hex_] for land in _lands(europe, region) for hex_ in europe.gazetteer.hexes[land])
    return any(AXIS in (cell.ground_faction, cell.air_faction) for cell in cells)


class Garrisons:
    """The Border Defense as it stands, and what the Axis may do to complete it."""

    def __init__(self, europe: Europe) -> None:
        self.europe, posts = europe, list(_posts(europe))
        invaded = {region for region in {post.region for post in posts} if _is_invaded(europe, region)}
        self.posts = [post for post in posts if post.region not in invaded]
        self.spare = {hex_: post.spare for post in self.posts for hex_ in post.hexes}

    def gaps(self, region: int) -> list[Post]:
        return [post for post in self.posts if post.region == region and post.spare < 0]

    def destinations(self, unit: int, region: int) -> Iterator[int]:
        """No more steps may arrive than are needed, and none may leave that are needed where they are."""
        steps, origin = self.europe.counters[unit].steps, self.europe.counters[unit].place
        gaps = self.gaps(region) if self.spare.get(origin, steps) >= steps else []
        wanting = (hex_ for post in gaps if steps <= -post.spare for hex_ in post.hexes)
        return (hex_ for hex_ in wanting if has_room(self.europe, unit, hex_))

    def may_break_down(self, unit: int, region: int) -> bool:
        europe = self.europe
        free = self.spare.get(europe.counters[unit].place, 1) > 0
        cells = (europe.state.cells[hex_] for post in self.gaps(region) for hex_ in post.hexes)
        useful = free and any(cell.ground_faction in (NONE, SOVIET) for cell in cells)
        return useful and can_break_down(europe.board, europe.state, unit)

    def sources(self, region: int, place: int = NOWHERE) -> Iterator[int]:
        """The units, in one hex or in any, that could give the Region a step."""
        table = self.europe.table
        there = table["place"] < NUM_HEXES if place == NOWHERE else table["place"] == place
        mobile = (table["steps"] > 0) & (table["kind"] != Kind.FORTRESS)
        fits: dict[tuple[int, int, bool], bool] = {}  # units that are alike in these ways have the same destinations
        for unit in self.europe.where(there & mobile & (table["nation"] == self.europe.board.powers.russia)):
            counter = self.europe.counters[unit]
            like = counter.steps, counter.kind + 32 * counter.partner, self.spare.get(counter.place, 9) >= counter.steps
            if like not in fits:
                fits[like] = next(self.destinations(unit, region), NONE) != NONE
            if fits[like] or (counter.steps > 1 and self.may_break_down(unit, region)):
                yield unit

    def regions_to_fill(self) -> list[int]:
        short = {post.region for post in self.posts if post.spare < 0}
        return [region for region in sorted(short) if next(self.sources(region), NONE) != NONE]


def check_border_defence(europe: Europe, faction: int) -> Call | None:
    bound = europe.displays.postures[PostureBox.RUSSIA].posture in (Posture.ENTENTE, Posture.RAPALLO, Posture.PACT)
    return _choose_border(faction) if bound and any(post.spare < 0 for post in _posts(europe)) else None


@decision(Step.CHOOSE_COURSE)
def _choose_border(europe: Europe, on: On) -> Menu:
    menu = Menu("Choose the next Region whose Border Defense the Axis will complete (16.5.4).")
    for region in Garrisons(europe).regions_to_fill():
        notice = partial(europe.announce, "16.5.4", SOVIET, region)
        onward = (_man_border(AXIS, land=region), _choose_border(SOVIET))
        menu.country(region, f"Check {europe.name(region)}", notice, *onward)
    return menu


@procedure
def _man_border(europe: Europe, on: On) -> None:
    garrisons = Garrisons(europe)
    if garrisons.gaps(on.land) and next(garrisons.sources(on.land), NONE) != NONE:
        europe.then(_pick_border_guard(AXIS, land=on.land), _man_border(AXIS, land=on.land))


@decision(Step.STRIKE)
def _pick_border_guard(europe: Europe, on: On) -> Menu:
    """After a breakdown, the unit must come from that hex, `on.place`."""
    menu = Menu(f"Choose a Russian unit to redeploy to {europe.name(on.land)}, whole or in part (16.5.4).")
    for unit in Garrisons(europe).sources(on.land, on.place):
        menu.counter(unit, f"Draw on {describe(europe, unit)}", _post_border_guard(AXIS, land=on.land, unit=unit))
    return menu


@decision(Step.STRIKE)
def _post_border_guard(europe: Europe, on: On) -> Menu:
    garrisons, name, counter = Garrisons(europe), europe.names.counters[on.unit], europe.counters[on.unit]
    menu = Menu(f"Redeploy {name} to {europe.name(on.land)} (16.5.4).")
    for hex_ in garrisons.destinations(on.unit, on.land):
        label = f"Redeploy {name} to {europe.names.describe_place(hex_)}"
        menu.place(hex_, label, partial(europe.send, on.unit, hex_, face=counter.face))
    if garrisons.may_break_down(on.unit, on.land):
        split, again = partial(start_breakdown, europe.state, on.unit), _pick_border_guard
        menu.option(Option.BREAK_DOWN, f"Make {name} break down", split, again(AXIS, land=on.land, place=counter.place))
    return menu
