"""Reactivation (16.3.1, 16.5.1), Liberation (16.3.2, 16.5.2) and the events on Western cards (16.4)."""

from functools import partial

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.conditions import is_rallying_point, next_to_reactivate, overrun_country
from ..rules.numbering import CONQUERED_BOX
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, WESTERN, Cause, Kind, Option, Status, Step
from .disbanding import disband, partings, press_claims, raise_exiles, realign
from .europe import Europe
from .france import turn_vichy
from .presence import has_supplied_unit

REACTIVATION = {WESTERN: "16.3.1", SOVIET: "16.5.1"}
LIBERATION = {WESTERN: "16.3.2", SOVIET: "16.5.2"}


def check_reactivation(europe: Europe, faction: int) -> Call | None:
    return None if next_to_reactivate(europe.board, europe.state, faction, 0) == NONE else _choose_reactivation(faction)


@STEPS.menu(Step.CHOOSE_FRIEND)
def _choose_reactivation(europe: Europe, args: TaskArgs) -> Menu:
    menu, country = Menu(f"You may reactivate a Conquered Country ({REACTIVATION[args.faction]})."), 0
    menu.option(Option.DONE, "Reactivate no more countries")
    while (country := next_to_reactivate(europe.board, europe.state, args.faction, country)) != NONE:
        revival = _reactivate(args.faction, country=country)
        menu.country(country, f"Reactivate {europe.name(country)}", revival, _choose_reactivation(args.faction))
    return menu


@STEPS.task
def _reactivate(europe: Europe, args: TaskArgs) -> None:
    europe.announce(REACTIVATION[args.faction], args.faction, args.country)
    realign(europe, args.country, Status.ACTIVE, args.faction)
    units = [unit for unit in europe.of_nation(args.country) if europe.counters[unit].place == CONQUERED_BOX]
    for unit in units:
        europe.stand_down(unit, Cause.MOBILIZATION)
    reserve = next((unit for unit in units if europe.board.prints[unit].reserve), NONE)
    if reserve != NONE:
        europe.then(_rally_reserve(args.faction, country=args.country, unit=reserve))


@STEPS.menu(Step.DEPLOY)
def _rally_reserve(europe: Europe, args: TaskArgs) -> Menu:
    name = europe.names.counters[args.unit]
    menu = Menu(f"Place {name} in the Capital or on a Partisan Base ({REACTIVATION[args.faction]}).")
    bases = europe.pieces(Kind.PARTISAN_BASE, faction=args.faction)
    for hex_ in (europe.board.countries[args.country].capital, *(europe.counters[base].place for base in bases)):
        if is_rallying_point(europe.board, europe.state, args.faction, args.country, hex_):
            placement = partial(europe.send, args.unit, hex_, Cause.MOBILIZATION)
            menu.place(hex_, f"Place {name} in {europe.names.describe_place(hex_)}", placement)
    return menu


def check_liberation(europe: Europe, faction: int) -> Call | None:
    country = overrun_country(europe.board, europe.state, faction)
    return None if country == NONE else _liberate(faction, country=country)


@STEPS.task
def _liberate(europe: Europe, args: TaskArgs) -> None:
    europe.announce(LIBERATION[args.faction], args.faction, args.country)
    europe.then(*partings(europe, args.country), _join_liberator(args.faction, country=args.country))


@STEPS.task
def _join_liberator(europe: Europe, args: TaskArgs) -> None:
    powers, western = europe.board.powers, args.faction == WESTERN
    europe.areas[args.country].liberated = True
    if args.country == powers.france and (europe.displays.vichy or not western):
        turn_vichy(europe, args.faction)
    else:
        disband(europe, args.country, Cause.POLITICS)
        realign(europe, args.country, Status.ACTIVE, args.faction)
        press_claims(
            europe, args.country, args.faction, powers.britain if western else powers.russia, dependents=western
        )
    raise_exiles(europe, args.country, Cause.POLITICS)


@STEPS.task
def french_liberation(europe: Europe, args: TaskArgs) -> None:
    """Rule 16.4.1."""
    france, past = europe.board.powers.france, europe.displays.past
    hostile = europe.displays.vichy and europe.is_active(france) and europe.areas[france].faction != WESTERN
    if hostile and not past.french_liberation:
        past.french_liberation = True
        europe.announce("16.4.1", WESTERN, france)
        europe.then(*partings(europe, france), _join_liberator(WESTERN, country=france))


@STEPS.menu(Step.CHOOSE_TARGET)
def operation_avalanche(europe: Europe, args: TaskArgs) -> Menu:
    """Naming a country that does not qualify saves the event, and is offered as "done"."""
    menu = Menu("Choose the enemy Minor Country that Operation Avalanche knocks out (16.4.2).")
    for country in [] if europe.displays.past.operation_avalanche else europe.minors(Status.ACTIVE):
        if europe.areas[country].faction == WESTERN:
            continue
        if any(has_supplied_unit(europe, europe.board.powers.united_states, city) for city in europe.cities(country)):
            collapse = (*partings(europe, country), _knock_out(WESTERN, country=country))
            menu.country(country, f"Disband the forces of {europe.name(country)}", *collapse)
        else:
            menu.option(Option.DONE, "Save Operation Avalanche for a later turn")
    return menu


@STEPS.task
def _knock_out(europe: Europe, args: TaskArgs) -> None:
    europe.displays.past.operation_avalanche = True
    europe.announce("16.4.2", WESTERN, args.country)
    disband(europe, args.country, Cause.POLITICS)
    raise_exiles(europe, args.country, Cause.POLITICS)
    europe.areas[args.country].no_occupation = europe.areas[args.country].faction == AXIS
