"""Internment (16.7)."""

from functools import partial

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.conditions import Grounds, next_internee, trespassed_country
from ..rules.conquest import intern_one
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Option, Posture, Step
from .europe import Europe
from .postures import end_policy


@STEPS.task
def intern_counters(europe: Europe, args: TaskArgs) -> None:
    """Intern what cannot wait for a Conditional Events Segment, including Allied counters in areas marked `expelling`.

    `args.amount` may give other `Grounds`, and `args.country` the country that they concern.
    """
    unit = next_internee(europe.board, europe.state, args.amount, args.country)
    if unit != NONE:
        europe.announce("16.7", europe.counters[unit].faction)
    europe.then(_intern_next_counter(args.faction, country=args.country, amount=args.amount))


@STEPS.task
def _intern_next_counter(europe: Europe, args: TaskArgs) -> None:
    unit = next_internee(europe.board, europe.state, args.amount, args.country)
    if unit != NONE:
        europe.then(_intern_next_counter(args.faction, country=args.country, amount=args.amount))
        counter = europe.counters[unit]
        if args.amount == Grounds.ANY and counter.faction == AXIS and counter.held != NONE:
            intern_whole(europe, europe.country_at(counter.place), [unit])
        else:
            intern_one(europe.board, europe.state, europe.scratch, unit)
    elif args.amount in (Grounds.DISPLACED, Grounds.ANY):
        for area in europe.areas[: europe.board.num_areas]:
            area.expelling = False


def axis_units_in(europe: Europe, country: int) -> list[int]:
    """The Axis ground units in a country and its Dependents."""
    return [unit for unit in europe.ground_units(AXIS) if europe.country_at(europe.counters[unit].place) == country]


def intern_whole(europe: Europe, country: int, units: list[int]) -> None:
    """Intern Axis units in a country, with parts that on their own could stay. So it is the others that are marked."""
    for unit in axis_units_in(europe, country):
        europe.counters[unit].acted = unit not in units
    internment = _intern_next_counter(AXIS, country=country, amount=Grounds.OCCUPATION)
    europe.then(internment, _unmark_spared_units(AXIS, country=country))


@STEPS.task
def _unmark_spared_units(europe: Europe, args: TaskArgs) -> None:
    for unit in axis_units_in(europe, args.country):
        europe.counters[unit].acted = False


def check_internment(europe: Europe, faction: int) -> Call | None:
    """Rules 16.1.3, 16.3.8 and 16.5.7. The Axis chooses first, since the end of a Policy can spare Allied counters."""
    country = trespassed_country(europe.board, europe.state)
    if country != NONE:
        return _intern_or_end_policy(AXIS, country=country)
    if next_internee(europe.board, europe.state, Grounds.ANY.value, NONE) != NONE:
        return intern_counters(faction, amount=Grounds.ANY)
    return None


@STEPS.menu(Step.CHOOSE_COURSE)
def _intern_or_end_policy(europe: Europe, args: TaskArgs) -> Menu:
    name, policy = europe.name(args.country), Posture(europe.areas[args.country].posture)
    menu = Menu(f"Axis counters in {name} violate its Policy. Intern them, or end the Policy (16.7).")
    withdraw = intern_counters(AXIS, country=args.country, amount=Grounds.TRESPASS)
    menu.option(Option.INTERN, f"Intern the Axis counters in {name}", withdraw)
    menu.option(Option.END_POLICY, f"End the {policy.name.title()} Policy", partial(end_policy, europe, policy))
    return menu
