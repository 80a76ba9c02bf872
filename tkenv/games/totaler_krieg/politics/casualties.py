"""Losing steps to an event (2.1, 4.2.6.2).

A step is named by a counter: a ground unit for its own next step, or the unit in a multi-national unit's Holding Box.
"""

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.losses import lose_step
from ..rules.numbering import DELAY_BOX, HOLDING_BOX, POOL, REMOVED
from ..rules.organization import can_break_down, start_breakdown
from ..rules.steps import STEPS
from ..rules.terms import Cause, Kind, Step
from .europe import Europe

ARMOR_STEP, OWN_STEP = 1, 2  # bits of `take_step`'s amount. OWN_STEP spares the unit in the Holding Box


def steps_on_map(europe: Europe, faction: int, nation: int = NONE) -> list[int]:
    """The steps that a faction has in hexes, of one nationality or of any."""
    units = europe.ground_units(faction)
    held = [europe.counters[unit].held for unit in units if europe.counters[unit].held != NONE]
    return [unit for unit in units + held if nation in (NONE, europe.counters[unit].nation)]


def carrier(europe: Europe, unit: int) -> int:
    """The multi-national unit whose Holding Box this unit is in, or else the unit itself."""
    if europe.counters[unit].place != HOLDING_BOX:
        return unit
    return next(iter(europe.where(europe.table["held"] == unit)), unit)


def place_of(europe: Europe, unit: int) -> int:
    return europe.counters[carrier(europe, unit)].place


def is_armor_step(europe: Europe, unit: int) -> bool:
    counter = europe.counters[unit]
    borrowed = counter.steps == 2 and counter.held != NONE and europe.counters[counter.held].kind == Kind.ARMOR
    return counter.kind == Kind.ARMOR and not borrowed


def describe(europe: Europe, unit: int) -> str:
    """ "1st Army in Minsk (e3906)", or "1st Army (pool)"."""
    name, place = europe.names.counters[unit], place_of(europe, unit)
    return (
        f"{name} in {europe.names.describe_place(place)}" if place < POOL else f"{name} ({europe.names.places[place]})"
    )


def offer_steps(europe: Europe, menu: Menu, steps: list[int], *then: Call, armor: bool = False) -> Menu:
    """Add the loss of each of these steps to a menu."""
    for unit in steps:
        loss = take_step(europe.counters[unit].faction, unit=unit, amount=OWN_STEP | ARMOR_STEP * armor)
        menu.counter(unit, f"Eliminate a step of {describe(europe, unit)}", loss, *then)
    return menu


def retire(europe: Europe, unit: int, cause: Cause = Cause.POLITICS) -> None:
    """Send a counter off by the Delay Stripe of the side that it shows. A Detachment has one on that side (2.3.5)."""
    if europe.counters[unit].kind == Kind.DETACHMENT:
        europe.send(unit, DELAY_BOX, cause)
    else:
        europe.stand_down(unit, cause)


def eliminate(europe: Europe, unit: int) -> None:
    """Eliminate a counter whole, with any unit in its Holding Box."""
    held, europe.counters[unit].held = europe.counters[unit].held, NONE
    if europe.board.prints[unit].irreplaceable:
        europe.send(unit, REMOVED)
    else:
        retire(europe, unit)
    if held != NONE:
        eliminate(europe, held)


def _leave_held_unit(europe: Europe, unit: int) -> None:
    counter = europe.counters[unit]
    held, place, counter.held = counter.held, counter.place, NONE
    eliminate(europe, unit)
    europe.send(held, place, Cause.BREAKDOWN)


@STEPS.task
def take_step(europe: Europe, args: TaskArgs) -> None:
    """`args.unit` loses one step."""
    counter, whole = europe.counters[args.unit], carrier(europe, args.unit)
    if whole != args.unit:
        europe.then(break_up(args.faction, unit=whole), take_step(args.faction, unit=args.unit))
    elif counter.place >= POOL:
        return
    elif counter.steps <= 1:
        eliminate(europe, args.unit)
    elif counter.face == 1 and counter.held == NONE:
        europe.send(args.unit, counter.place)
    elif counter.steps == 2 and counter.face == 0 and counter.held != NONE and args.amount & OWN_STEP:
        _leave_held_unit(europe, args.unit)
    else:
        lose_step(europe.board, europe.state, europe.scratch, args.unit, bool(args.amount & ARMOR_STEP))


@STEPS.task
def break_up(europe: Europe, args: TaskArgs) -> None:
    """An Emergency Breakdown of `args.unit`, all the way to one-step units (2.3.4).

    A step that the Force Pool has no unit for is lost.
    """
    counter = europe.counters[args.unit]
    if counter.place >= POOL or counter.steps < 2:
        return
    again = break_up(args.faction, unit=args.unit)
    if counter.kind == Kind.FORTRESS:
        eliminate(europe, args.unit)
    elif can_break_down(europe.board, europe.state, args.unit):
        europe.then(again)
        start_breakdown(europe.state, args.unit)
    else:
        europe.then(take_step(args.faction, unit=args.unit, amount=OWN_STEP), again)


@STEPS.menu(Step.SACRIFICE)
def lose_steps(europe: Europe, args: TaskArgs) -> Menu:
    """The faction gives up `args.amount` steps of the nationality `args.country`, or of any."""
    steps = steps_on_map(europe, args.faction, args.country) if args.amount > 0 else []
    whose = "your own" if args.country == NONE else europe.name(args.country)
    menu = Menu(f"Choose a step of {whose} to eliminate: {args.amount} to go (2.1).")
    return offer_steps(europe, menu, steps, lose_steps(args.faction, country=args.country, amount=args.amount - 1))


@STEPS.menu(Step.SACRIFICE)
def lose_armor_or_infantry(europe: Europe, args: TaskArgs) -> Menu:
    """One armor step or two infantry steps of the nationality `args.country` (15.7, 15.22, 15.24)."""
    menu = Menu(f"{europe.name(args.country)} must eliminate one armor step or two infantry steps (2.1).")
    steps = steps_on_map(europe, args.faction, args.country)
    armor = [unit for unit in steps if is_armor_step(europe, unit)]
    infantry = [unit for unit in steps if unit not in armor]
    offer_steps(europe, menu, armor, armor=True)
    own_steps = sum(europe.counters[unit].steps - (europe.counters[unit].held != NONE) for unit in infantry)
    if own_steps >= 2 or not armor:
        offer_steps(europe, menu, infantry, lose_infantry_step(args.faction, country=args.country))
    return menu


@STEPS.menu(Step.SACRIFICE)
def lose_infantry_step(europe: Europe, args: TaskArgs) -> Menu:
    steps = [unit for unit in steps_on_map(europe, args.faction, args.country) if not is_armor_step(europe, unit)]
    return offer_steps(europe, Menu(f"{europe.name(args.country)} must eliminate a second infantry step (2.1)."), steps)
