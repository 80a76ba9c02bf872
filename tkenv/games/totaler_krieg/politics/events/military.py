"""Setbacks for a faction's forces (15.8, 15.14, 15.20, 15.30.1)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs

from ...rules.attacks import can_attack_with_armor
from ...rules.markers import ask_for_marker
from ...rules.numbering import DELAY_BOX, NUM_HEXES, ON_STATION, PACIFIC, POOL
from ...rules.steps import STEPS
from ...rules.terms import AXIS, SOVIET, WESTERN, Kind, Mode, Option, Step, War
from ..casualties import describe, eliminate, is_armor_step, offer_steps, steps_on_map
from ..europe import Europe
from ..news import FACTION_TITLES, news
from .common import FACTION_OPTIONS, support_units

PACIFIC_ROLLED = news("roll", "The roll for the Pacific is {die}.")

SUPPORT, TROOPS, HQ = 1, 2, 4  # bits: the costs of a Coup Attempt that have been paid


@STEPS.task
def coup_attempt(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.8", args.faction)
    europe.then(pay_for_coup(args.faction))


def _pooled_support(europe: Europe, faction: int) -> list[int]:
    return support_units(europe, faction, lambda place: place == POOL)


def _hqs(europe: Europe, faction: int) -> list[int]:
    return [unit for unit in steps_on_map(europe, faction) if europe.counters[unit].kind == Kind.HQ]


def _armor(europe: Europe, faction: int) -> list[int]:
    return [unit for unit in steps_on_map(europe, faction) if is_armor_step(europe, unit)]


@STEPS.menu(Step.CHOOSE_COURSE)
def pay_for_coup(europe: Europe, args: TaskArgs) -> Menu:
    faction, paid = args.faction, args.amount
    menu = Menu(f"Choose the {'second' if paid else 'first'} of two costs of the Coup Attempt (15.8).")
    for cost, possible, option, label, pay in (
        (SUPPORT, _pooled_support, Option.DELAY, "Delay a support unit in your Force Pool", purge_support(faction)),
        (TROOPS, steps_on_map, Option.LOSE_STEP, "Eliminate two steps, armor first", purge_steps(faction, amount=2)),
        (HQ, _hqs, Option.HQ, "Send an HQ to the Delay Box", purge_hq(faction)),
    ):
        if cost != paid and possible(europe, faction):
            menu.option(option, label, pay, *([] if paid else [pay_for_coup(faction, amount=cost)]))
    return menu


@STEPS.menu(Step.SACRIFICE)
def purge_support(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose a support unit for the Delay Box (15.8).")
    for unit in _pooled_support(europe, args.faction):
        menu.counter(unit, f"Delay {europe.names.counters[unit]}", partial(europe.send, unit, DELAY_BOX))
    return menu


@STEPS.menu(Step.SACRIFICE)
def purge_steps(europe: Europe, args: TaskArgs) -> Menu:
    menu, armor = Menu(f"Choose a step to eliminate: {args.amount} to go (15.8)."), _armor(europe, args.faction)
    rest = [purge_steps(args.faction, amount=args.amount - 1)] if args.amount > 1 else []
    return offer_steps(europe, menu, armor or steps_on_map(europe, args.faction), *rest, armor=bool(armor))


@STEPS.menu(Step.SACRIFICE)
def purge_hq(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose an HQ for the Delay Box. Its steps are lost (15.8).")
    for unit in _hqs(europe, args.faction):
        label = f"Give up {describe(europe, unit)}"
        menu.counter(unit, label, partial(eliminate, europe, unit), partial(europe.send, unit, DELAY_BOX))
    return menu


@STEPS.task
def failure(europe: Europe, args: TaskArgs) -> None:
    """`args.amount` is the kind of marker."""
    europe.announce("15.14", args.faction)
    if args.faction == AXIS:
        europe.then(choose_who_places_failure(AXIS, amount=args.amount))
    else:
        ask_for_marker(europe.state, args.amount, args.faction, AXIS)


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_who_places_failure(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the Allied faction that places your Failure marker (15.14).")
    for faction in (WESTERN, SOVIET):
        if europe.board.plays[faction]:
            placement = partial(ask_for_marker, europe.state, args.amount, AXIS, faction)
            menu.option(FACTION_OPTIONS[faction], f"Let {FACTION_TITLES[faction]} place it", placement)
    return menu


@STEPS.task
def mandated_offensive(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.20", europe.state.phasing)
    europe.then(obey_or_purge(europe.state.phasing))


@STEPS.menu(Step.CHOOSE_COURSE)
def obey_or_purge(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Attack with armor now, or eliminate an armor step (15.20).")
    if can_attack_with_armor(europe.board, europe.state, europe.scratch):
        menu.option(Option.ATTACK, "Make the attack", STEPS.call(Step.ATTACK, args.faction, mode=Mode.MANDATED))
    if _armor(europe, args.faction):
        menu.option(Option.LOSE_STEP, "Eliminate an armor step", purge_armor(args.faction))
    return menu


@STEPS.menu(Step.SACRIFICE)
def purge_armor(europe: Europe, args: TaskArgs) -> Menu:
    return offer_steps(
        europe, Menu("Choose an armor step to eliminate (15.20)."), _armor(europe, args.faction), armor=True
    )


@STEPS.task
def pacific_commitment(europe: Europe, args: TaskArgs) -> None:
    if args.faction == AXIS:
        return
    europe.announce("15.30", args.faction)
    called_away = False
    if europe.displays.hands[args.faction].pacific != War.PRE_WAR:
        die = europe.roll()
        europe.tell(PACIFIC_ROLLED, die=die)
        called_away = die <= 3
    europe.then((send_to_pacific if called_away else recall_from_pacific)(args.faction))


@STEPS.menu(Step.SACRIFICE)
def send_to_pacific(europe: Europe, args: TaskArgs) -> Menu:
    menu, table = Menu("Choose a support unit to send to the Pacific (15.30.1)."), europe.table
    there = europe.where(
        (table["faction"] == args.faction) & (table["place"] == PACIFIC) & (table["kind"] != Kind.MARKER)
    )
    if len(there) >= (2 if europe.displays.hands[args.faction].pacific == War.TOTAL_WAR else 1):
        menu.option(Option.DONE, "Send no more")
    for unit in support_units(
        europe, args.faction, lambda at: at < NUM_HEXES or at >= ON_STATION or at in (POOL, DELAY_BOX)
    ):
        menu.counter(unit, f"Send {describe(europe, unit)}", partial(europe.send, unit, PACIFIC))
    return menu


@STEPS.menu(Step.FAVOUR)
def recall_from_pacific(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("You may recall a unit from the Pacific to the Delay Box (15.30.1).")
    menu.option(Option.DONE, "Recall no unit")
    for unit in support_units(europe, args.faction, lambda place: place == PACIFIC):
        menu.counter(unit, f"Recall {europe.names.counters[unit]}", partial(europe.send, unit, DELAY_BOX))
    return menu
