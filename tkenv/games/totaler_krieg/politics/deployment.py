"""Where the counters of a newly activated Minor Country go (13.7)."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..grid import GRID
from ..rules.board import Print
from ..rules.geography import has_enemy_piece
from ..rules.listings import list_vacant
from ..rules.numbering import ASIDE, CONVOYS, DELAY_BOX, NUM_HEXES, POOL, REMOVED
from ..rules.steps import STEPS
from ..rules.terms import Cause, Group, Kind, Option, Step, Token
from .europe import Europe
from .gazetteer import Gazetteer
from .news import news

VICHY_COLONIALS = 3
ITALIAN_COLONIES = ("Albania", "Libya")
ITALIAN_WATERS = ("Western Mediterranean", "Central Mediterranean", "Adriatic Sea")
TROOP_SIDE, SUPPLY_SIDE = range(2)

MOBILIZATION_ROLL = news("mobilization roll", "{country} makes a Mobilization Roll of {die} (13.7.1).")


def is_vichy(europe: Europe, country: int) -> bool:
    return country == europe.board.powers.france and bool(europe.displays.vichy)


def _is_weakest(printed: Print) -> bool:
    front = printed.faces[0]
    return (front.attack, front.defence, front.movement) == (0, 1, 2)


def _has_site(printed: Print) -> bool:
    return bool(printed.garrison) or printed.faces[0].kind == Kind.FORTRESS


def waiting_counters(europe: Europe, country: int) -> list[int]:
    """The counters that are yet to be set up."""
    prints, vichy = europe.board.prints, is_vichy(europe, country)
    return [
        unit
        for unit in europe.of_nation(country)
        if europe.counters[unit].place == ASIDE and prints[unit].arrives_turn == NONE
        if (prints[unit].vichy if vichy else prints[unit].group == Group.START and not prints[unit].token)
    ]


def _box_for(europe: Europe, country: int, printed: Print) -> int:
    """Where a counter starts, or ASIDE if its owner sets it up on the map."""
    front, italian = printed.faces[0], country == europe.find("Italy")
    if printed.reserve:
        return POOL
    if is_vichy(europe, country):
        return ASIDE if printed.colonial and _is_weakest(printed) else DELAY_BOX
    if italian and (front.kind == Kind.TROOP_CONVOY or printed.garrison):
        return ASIDE
    if front.kind == Kind.FORTRESS and country == europe.find("Finland"):
        frontier = europe.find("Finnish Frontier")
        if frontier != NONE and europe.areas[frontier].country != country:
            return REMOVED
    late = italian and (printed.colonial or printed.expeditionary or front.kind == Kind.SURFACE_FLEET)
    if late or (printed.stripe and front.kind != Kind.FORTRESS):
        return DELAY_BOX
    return ASIDE if front.steps == 1 or _has_site(printed) else POOL


@lru_cache(maxsize=256)
def _around_towns(gazetteer: Gazetteer, lands: tuple[int, ...]) -> NDArray[np.int32]:
    """The hexes of these areas that hold or adjoin one of their Cities or Ports."""
    hexes = [hex_ for land in lands for hex_ in gazetteer.hexes[land]]
    towns = gazetteer.towns.intersection(hexes)
    near = towns.union(*map(GRID.neighbours, towns))
    return np.array([hex_ for hex_ in hexes if hex_ in near], np.int32)


def _lands_of(europe: Europe, country: int, names: tuple[str, ...]) -> list[int]:
    """These areas and their Regions, as far as they belong to the country."""
    areas = [area for area in map(europe.find, names) if area != NONE and europe.areas[area].country == country]
    return [part for area in areas for part in europe.parts(area)]


def _sites(europe: Europe, country: int, printed: Print) -> list[int]:
    """Rule 2.3.2.4."""
    if printed.num_sites:
        sites = printed.sites[: printed.num_sites]
        return [hex_ for hex_ in sites if hex_ < NUM_HEXES and europe.country_at(hex_) == country]
    rivals = printed.bordering[: printed.num_bordering]
    return [
        hex_
        for hex_ in europe.hexes(country)
        if not rivals or any(europe.country_at(side.to) in rivals for side in europe.board.hexes[hex_].sides)
    ]


def _swiss_hexes(europe: Europe, country: int, printed: Print) -> list[int]:
    """Any hex will do, and a fortress may share one with another unit."""
    return [
        hex_
        for hex_ in (_sites(europe, country, printed) if _has_site(printed) else europe.hexes(country))
        if all(_has_site(europe.board.prints[other]) != _has_site(printed) for other in europe.stack(hex_))
        if not has_enemy_piece(europe.state, europe.areas[country].faction, hex_)
    ]


def _free_hexes(europe: Europe, country: int, unit: int) -> list[int]:
    printed = europe.board.prints[unit]
    if country == europe.find("Switzerland"):
        return _swiss_hexes(europe, country, printed)
    if _has_site(printed):
        hexes = np.array(_sites(europe, country, printed), np.int32)
    else:
        if is_vichy(europe, country):
            occupied = europe.board.powers.occupied_france
            lands = [land for land in europe.lands(country, dependents=True) if land != occupied]
        elif country == europe.find("Italy") and _is_weakest(printed):
            lands = _lands_of(europe, country, ITALIAN_COLONIES)
        else:
            lands = europe.lands(country)
        hexes = _around_towns(europe.gazetteer, tuple(lands))
    return europe.listed(list_vacant, europe.state, europe.areas[country].faction, hexes)


@STEPS.task
def set_up_country(europe: Europe, args: TaskArgs) -> None:
    """Steps 1 to 5 of rule 13.7.1, and the exceptions of 13.7.2."""
    prints = europe.board.prints
    for unit in waiting_counters(europe, args.country):
        europe.send(unit, _box_for(europe, args.country, prints[unit]), Cause.MOBILIZATION)
    if is_vichy(europe, args.country):
        for unit in waiting_counters(europe, args.country)[VICHY_COLONIALS:]:
            europe.send(unit, POOL, Cause.MOBILIZATION)
    elif args.country in (europe.find("Italy"), europe.board.powers.france):
        for unit in europe.markers(Token.WAR_ECONOMY, at=ASIDE):
            if prints[unit].nation == args.country:
                europe.send(unit, DELAY_BOX, Cause.MOBILIZATION)
    europe.then(_set_up_the_rest(args.faction, country=args.country))


@STEPS.task
def _set_up_the_rest(europe: Europe, args: TaskArgs) -> None:
    """Place counters until one leaves its owner a choice."""
    prints = europe.board.prints
    waiting = sorted(waiting_counters(europe, args.country), key=lambda unit: not _has_site(prints[unit]))
    models = [prints[unit].model for unit in waiting]
    for index, unit in enumerate(waiting):
        convoy = prints[unit].faces[0].kind == Kind.TROOP_CONVOY
        places = _convoy_boxes(europe) if convoy else _free_hexes(europe, args.country, unit)
        if len(places) > models[index:].count(models[index]) or (convoy and places):
            choose = _set_up_convoy if convoy else _set_up_unit
            europe.then(
                choose(args.faction, country=args.country, unit=unit),
                _set_up_the_rest(args.faction, country=args.country),
            )
            return
        europe.send(unit, places[0] if places else POOL, Cause.MOBILIZATION)


@STEPS.menu(Step.DEPLOY)
def _set_up_unit(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"{europe.name(args.country)} mobilizes. Choose a hex for {europe.names.counters[args.unit]} (13.7).")
    name, send = europe.names.describe_place, partial(europe.send, args.unit, cause=Cause.MOBILIZATION)
    hexes = _free_hexes(europe, args.country, args.unit)
    menu.each("hex", hexes, lambda hex_: (f"Set up in {name(hex_)}", partial(send, hex_)))
    return menu


def _convoy_boxes(europe: Europe) -> list[int]:
    return [CONVOYS + index for index, zone in enumerate(europe.names.zones) if zone in ITALIAN_WATERS]


@STEPS.menu(Step.DEPLOY)
def _set_up_convoy(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose a Convoys Box for the Italian Convoy marker (13.7.2).")
    for box in _convoy_boxes(europe):
        label = f"Set up in the {europe.names.places[box]} Box"
        menu.place(box, label, _set_up_convoy_mode(args.faction, unit=args.unit, place=box))
    return menu


@STEPS.menu(Step.CHOOSE_COURSE)
def _set_up_convoy_mode(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose what the Italian Convoy marker carries (13.7.2).")
    place = partial(europe.send, args.unit, args.place, Cause.MOBILIZATION)
    menu.option(Option.TROOPS, "Make it a Troop Convoy", partial(place, TROOP_SIDE))
    menu.option(Option.SUPPLY, "Make it a Supply Convoy", partial(place, SUPPLY_SIDE))
    return menu


def _understrength(europe: Europe, country: int) -> list[int]:
    return [
        unit
        for unit in europe.of_nation(country)
        if europe.counters[unit].place < NUM_HEXES and europe.counters[unit].steps == 1
        if europe.board.prints[unit].faces[1].steps == 2
    ]


@STEPS.task
def mobilization_roll(europe: Europe, args: TaskArgs) -> None:
    if _understrength(europe, args.country):
        die = europe.roll()
        europe.tell(MOBILIZATION_ROLL, country=args.country, die=die)
        europe.then(_use_mobilization(args.faction, country=args.country, amount=die))


@STEPS.menu(Step.FAVOUR)
def _use_mobilization(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"{europe.name(args.country)} may flip {args.amount} more of its units to two steps (13.7.1).")
    menu.option(Option.DONE, "Flip no more units")
    more = [_use_mobilization(args.faction, country=args.country, amount=args.amount - 1)] if args.amount > 1 else []

    def flip(unit: int) -> tuple[Any, ...]:
        hex_ = europe.counters[unit].place
        label = f"Flip {europe.names.counters[unit]} in {europe.names.describe_place(hex_)}"
        return label, partial(europe.send, unit, hex_, Cause.MOBILIZATION, 1), *more

    menu.each("unit", _understrength(europe, args.country), flip)
    return menu
