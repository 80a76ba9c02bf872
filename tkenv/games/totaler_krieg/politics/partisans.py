"""Partisan Bases (1.2.2)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.geography import has_enemy_piece, has_friend, in_enemy_zoc
from ..rules.numbering import DELAY_BOX, NUM_FACTIONS, NUM_HEXES, POOL
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Cause, Kind, Option, Status, Step
from .europe import Europe


def _bases(europe: Europe, faction: int = NUM_FACTIONS) -> list[int]:
    return europe.pieces(Kind.PARTISAN_BASE, faction=faction)


def _hideouts(europe: Europe, faction: int) -> list[int]:
    """Rule 1.2.2.1. A base that has `acted` was placed in this segment, and closes its country to another."""
    state, hexes = europe.state, europe.board.hexes
    bases = [europe.counters[unit] for unit in _bases(europe) if europe.counters[unit].place < NUM_HEXES]
    closed = {europe.country_at(base.place) for base in bases if base.acted or base.faction != faction}
    taken = {base.place for base in bases}
    return [
        hex_
        for country in europe.minors(Status.CONQUERED)
        if country not in closed and europe.areas[country].faction != AXIS
        for hex_ in europe.hexes(country)
        if (hexes[hex_].rough or hexes[hex_].city) and hex_ not in taken and not has_enemy_piece(state, faction, hex_)
        if not in_enemy_zoc(state, faction, hex_) or has_friend(state, faction, hex_, NONE)
    ]


@STEPS.task
def place_partisans(europe: Europe, args: TaskArgs) -> None:
    """An Allied faction places and removes its markers."""
    if any(europe.counters[unit].place <= POOL for unit in _bases(europe, args.faction)):
        europe.then(_remove_partisan_base(args.faction), _raise_partisans(args.faction))


@STEPS.menu(Step.SACRIFICE)
def _remove_partisan_base(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("You may take Partisan Bases off the map, into the Delay Box (1.2.2.2).")
    menu.option(Option.DONE, "Leave the Partisan Bases where they are")
    for unit in _bases(europe, args.faction):
        if (hex_ := europe.counters[unit].place) < NUM_HEXES:
            label = f"Remove the Partisan Base in {europe.names.describe_place(hex_)}"
            remove = partial(europe.send, unit, DELAY_BOX, Cause.PARTISANS)
            menu.counter(unit, label, remove, _remove_partisan_base(args.faction))
    return menu


@STEPS.task
def _raise_partisans(europe: Europe, args: TaskArgs) -> None:
    if ready := [unit for unit in _bases(europe, args.faction) if europe.counters[unit].place == POOL]:
        europe.then(_place_partisan_base(args.faction, unit=ready[0]))


@STEPS.menu(Step.DEPLOY)
def _place_partisan_base(europe: Europe, args: TaskArgs) -> Menu:
    def place(hex_: int) -> None:
        europe.send(args.unit, hex_, Cause.PARTISANS)
        europe.counters[args.unit].acted = True

    menu = Menu("You may place a Partisan Base in a Rough or City hex of a conquered country (1.2.2.1).")
    menu.option(Option.DONE, "Place no more Partisan Bases")
    name, more, hexes = europe.names.describe_place, _raise_partisans(args.faction), _hideouts(europe, args.faction)
    menu.each("hex", hexes, lambda hex_: (f"Place a Partisan Base in {name(hex_)}", partial(place, hex_), more))
    return menu
