"""Help for a faction's own forces (15.11, 15.21, 15.38, 15.40)."""

from collections.abc import Iterable, Iterator
from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.listings import list_affordable, list_delayed
from ...rules.numbering import ASIDE, DELAY_BOX, POOL, STRATEGIC_WARFARE
from ...rules.replacements import find_locations
from ...rules.steps import STEPS
from ...rules.terms import AXIS, Group, Option, Status, Step, Token
from ..europe import Europe
from ..news import news

HASTENED = news("delay reduction", "{unit} will arrive a turn sooner.")

MINOR, COLONIAL = 1, 2  # bits: the kinds of step that an event gives
VOLKSSTURM = "german-volkssturm"


@STEPS.task
def delay_reduction(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.11", args.faction)
    europe.then(hasten_unit(args.faction))


def _delayed_units(europe: Europe, faction: int) -> list[int]:
    return europe.listed(list_delayed, europe.board, europe.state, faction)


def _hasten(europe: Europe, unit: int) -> None:
    europe.counters[unit].due -= 1
    europe.tell(HASTENED, unit=unit)


@STEPS.menu(Step.FAVOUR)
def hasten_unit(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("You may move one unit on the Turn Track so that it arrives a turn sooner (15.11).")
    menu.option(Option.DONE, "Hasten no unit")
    for unit in _delayed_units(europe, args.faction):
        label = f"Hasten {europe.names.counters[unit]}, due in {europe.counters[unit].due} turns"
        menu.counter(unit, label, partial(_hasten, europe, unit))
    return menu


def _has_location(europe: Europe, unit: int) -> bool:
    return find_locations(europe.board, europe.state, europe.scratch, unit, False)


def replacements(europe: Europe, faction: int, kinds: int) -> Iterator[int]:
    """The units in a Force Pool that one step of these kinds buys, and that have somewhere to go (1.3.3, 1.3.4)."""
    wanted = bool(kinds & MINOR), bool(kinds & COLONIAL)
    units = europe.listed(list_affordable, europe.board, europe.state, faction, *wanted)
    return (unit for unit in europe.spare(units) if _has_location(europe, unit))


def has_replacement(europe: Europe, faction: int, kinds: int) -> bool:
    return next(replacements(europe, faction, kinds), NONE) != NONE


def _offer_replacements(europe: Europe, menu: Menu, faction: int, units: Iterable[int]) -> Menu:
    for unit in units:
        menu.counter(
            unit, f"Receive {europe.names.counters[unit]}", STEPS.call(Step.PLACE_REPLACEMENT, faction, unit=unit)
        )
    return menu


@STEPS.menu(Step.FAVOUR)
def receive_step(europe: Europe, args: TaskArgs) -> Menu:
    """Of the kinds `args.amount`."""
    menu = Menu("Choose the unit to place as a replacement (1.3.4).")
    return _offer_replacements(europe, menu, args.faction, replacements(europe, args.faction, args.amount))


@STEPS.task
def military_aid(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.21", args.faction)
    europe.then(choose_aid(args.faction))


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_aid(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose your Military Aid (15.21).")
    menu.option(Option.DONE, "Take nothing")
    if has_replacement(europe, args.faction, MINOR):
        menu.option(Option.MINOR_STEP, "Receive a Minor Country step", receive_step(args.faction, amount=MINOR))
    if has_replacement(europe, args.faction, COLONIAL):
        menu.option(Option.COLONIAL_STEP, "Receive a colonial step", receive_step(args.faction, amount=COLONIAL))
    if _delayed_units(europe, args.faction):
        menu.option(Option.HASTEN, "Make a delayed unit arrive a turn sooner", delay_reduction(args.faction))
    return menu


@STEPS.task
def successful_improvements(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.38", args.faction)
    europe.then(improve_partner(args.faction))


@STEPS.menu(Step.FAVOUR)
def improve_partner(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("You may bring in a counter of your Partnership Country (15.38).")
    menu.option(Option.DONE, "Bring in nothing")
    expandable = (europe.find("France"), europe.find("Italy"))
    partners = [country for country in europe.minors(Status.ACTIVE, args.faction) if europe.areas[country].partner]
    for unit in europe.spare([unit for country in partners for unit in europe.of_nation(country)]):
        printed, counter, name = europe.board.prints[unit], europe.counters[unit], europe.names.counters[unit]
        economy = printed.token == Token.WAR_ECONOMY
        if counter.place == ASIDE and (economy or printed.group == Group.PARTNERSHIP):
            menu.counter(unit, f"Place {name} in the Delay Box", partial(europe.send, unit, DELAY_BOX))
        elif economy and (counter.place, counter.face) == (STRATEGIC_WARFARE, 0) and printed.nation in expandable:
            menu.counter(unit, f"Flip {name} to +2", partial(europe.send, unit, STRATEGIC_WARFARE, face=1))
    return menu


@STEPS.task
def volkssturm(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.40", args.faction)
    europe.then(raise_volkssturm(AXIS))


@STEPS.menu(Step.FAVOUR)
def raise_volkssturm(europe: Europe, args: TaskArgs) -> Menu:
    """A unit that has yet to enter play comes before one that is back in the Force Pool."""
    menu = Menu("You may place a Volkssturm unit as a replacement (15.40).")
    menu.option(Option.DONE, "Raise no unit")
    germany = europe.board.powers.germany
    units = [unit for unit in europe.script.kinds.get(VOLKSSTURM, ()) if europe.board.prints[unit].nation == germany]
    unit = next((unit for place in (ASIDE, POOL) for unit in units if europe.counters[unit].place == place), NONE)
    return _offer_replacements(europe, menu, AXIS, [unit] if unit != NONE and _has_location(europe, unit) else [])
