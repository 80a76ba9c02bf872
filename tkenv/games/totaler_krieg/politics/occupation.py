"""Axis Minor Country Occupation (16.1.2)."""

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied_overland
from ..rules.conditions import next_occupied, occupied_by
from ..rules.geography import is_expeditionary
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Kind, Option, Step
from .casualties import break_up
from .disbanding import is_deployed, partings
from .europe import Europe
from .internment import axis_units_in, intern_whole


def check_occupation(europe: Europe, faction: int) -> Call | None:
    return None if next_occupied(europe.board, europe.state, 0) == NONE else _review_occupations(faction, country=0)


@STEPS.task
def _review_occupations(europe: Europe, args: TaskArgs) -> None:
    """Each country once, beginning after `args.country`: one whose units are removed is still under Occupation."""
    country = next_occupied(europe.board, europe.state, args.country)
    if country != NONE:
        europe.announce("16.1.2", AXIS, country)
        europe.then(_answer_occupation(AXIS, country=country), _review_occupations(AXIS, country=country))


def _occupiers(europe: Europe, country: int) -> list[int]:
    return [unit for unit in axis_units_in(europe, country) if occupied_by(europe.board, europe.state, unit) != NONE]


def _breaks_down_harmlessly(europe: Europe, unit: int) -> bool:
    counter = europe.counters[unit]
    harmless = counter.held == NONE or is_expeditionary(europe.board, europe.state, counter.held)
    return counter.nation == europe.board.powers.germany and harmless


@STEPS.menu(Step.CHOOSE_COURSE)
def _answer_occupation(europe: Europe, args: TaskArgs) -> Menu:
    name, occupiers, country = europe.name(args.country), _occupiers(europe, args.country), args.country
    menu = Menu(f"{name} is under Occupation. Choose what gives way (16.1.2).")
    if all(_breaks_down_harmlessly(europe, unit) for unit in occupiers):
        label = f"Break down the units that occupy {name}"
        menu.option(Option.BREAK_DOWN, label, _break_down_occupiers(AXIS, country=country))
    if all(is_supplied_overland(europe.board, europe.state, europe.scratch, unit) for unit in occupiers):
        menu.option(Option.INTERN, f"Intern the units that occupy {name}", _intern_occupiers(AXIS, country=country))
    removal = (*partings(europe, country), _disarm_host(AXIS, country=country))
    menu.option(Option.REMOVE, f"Remove all the units of {name} from the map", *removal)
    return menu


@STEPS.task
def _break_down_occupiers(europe: Europe, args: TaskArgs) -> None:
    armies = [unit for unit in _occupiers(europe, args.country) if europe.counters[unit].steps > 1]
    if armies:
        europe.then(break_up(AXIS, unit=armies[0]), _break_down_occupiers(AXIS, country=args.country))


@STEPS.task
def _intern_occupiers(europe: Europe, args: TaskArgs) -> None:
    europe.announce("16.7", AXIS)
    intern_whole(europe, args.country, _occupiers(europe, args.country))


@STEPS.task
def _disarm_host(europe: Europe, args: TaskArgs) -> None:
    for unit in europe.of_nation(args.country):
        support = Kind.AIR <= europe.board.prints[unit].faces[0].kind <= Kind.SUB_FLEET
        if is_deployed(europe, unit) and (support or europe.counters[unit].steps > 0):
            europe.stand_down(unit)
