"""Reactivation (16.3.1, 16.5.1), Liberation (16.3.2, 16.5.2) and the events on Western cards (16.4)."""

from functools import partial

from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.politics.disbanding import disband, partings, press_claims, raise_exiles, realign
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.france import turn_vichy
from tkenv.games.totaler_krieg.politics.presence import has_supplied_unit
from tkenv.games.totaler_krieg.politics.tasks import Call, Menu, On, decision, procedure
from tkenv.games.totaler_krieg.rules.conditions import is_rallying_point, next_to_reactivate, overrun_country
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    CONQUERED_BOX,
    SOVIET,
    WESTERN,
    Cause,
    Kind,
    Option,
    Status,
    Step,
)

REACTIVATION = {WESTERN: "16.3.1", SOVIET: "16.5.1"}
LIBERATION = {WESTERN: "16.3.2", SOVIET: "16.5.2"}


def check_reactivation(europe: Europe, faction: int) -> Call | None:
    return None if next_to_reactivate(europe.board, europe.state, faction, 0) == NONE else _choose_reactivation(faction)


@decision(Step.CHOOSE_FRIEND)
def _choose_reactivation(europe: Europe, on: On) -> Menu:
    menu, country = Menu(f"You may reactivate a Conquered Country ({REACTIVATION[on.faction]})."), 0
    menu.option(Option.DONE, "Reactivate no more countries")
    while (country := next_to_reactivate(europe.board, europe.state, on.faction, country)) != NONE:
        revival = _reactivate(on.faction, country=country)
        menu.country(country, f"Reactivate {europe.name(country)}", revival, _choose_reactivation(on.faction))
    return menu


@procedure
def _reactivate(europe: Europe, on: On) -> None:
    europe.announce(REACTIVATION[on.faction], on.faction, on.country)
    realign(europe, on.country, Status.ACTIVE, on.faction)
    units = [unit for unit in europe.of_nation(on.country) if europe.counters[unit].place == CONQUERED_BOX]
    for unit in units:
        europe.stand_down(unit, Cause.MOBILIZATION)
    reserve = next((unit for unit in units if europe.board.prints[unit].reserve), NONE)
    if reserve != NONE:
        europe.then(_rally_reserve(on.faction, country=on.country, unit=reserve))


@decision(Step.DEPLOY)
def _rally_reserve(europe: Europe, on: On) -> Menu:
    name = europe.names.counters[on.unit]
    menu = Menu(f"Place {name} in the Capital or on a Partisan Base ({REACTIVATION[on.faction]}).")
    bases = europe.pieces(Kind.PARTISAN_BASE, faction=on.faction)
    for hex_ in (europe.board.countries[on.country].capital, *(europe.counters[base].place for base in bases)):
        if is_rallying_point(europe.board, europe.state, on.faction, on.country, hex_):
            placement = partial(europe.send, on.unit, hex_, Cause.MOBILIZATION)
            menu.place(hex_, f"Place {name} in {europe.names.describe_place(hex_)}", placement)
    return menu


def check_liberation(europe: Europe, faction: int) -> Call | None:
    country = overrun_country(europe.board, europe.state, faction)
    return None if country == NONE else _liberate(faction, country=country)


@procedure
def _liberate(europe: Europe, on: On) -> None:
    europe.announce(LIBERATION[on.faction], on.faction, on.country)
    europe.then(*partings(europe, on.country), _join_liberator(on.faction, country=on.country))


@procedure
def _join_liberator(europe: Europe, on: On) -> None:
    powers, western = europe.board.powers, on.faction == WESTERN
    europe.areas[on.country].liberated = True
    if on.country == powers.france and (europe.displays.vichy or not western):
        turn_vichy(europe, on.faction)
    else:
        disband(europe, on.country, Cause.POLITICS)
        realign(europe, on.country, Status.ACTIVE, on.faction)
        press_claims(europe, on.country, on.faction, powers.britain if western else powers.russia, dependents=western)
    raise_exiles(europe, on.country, Cause.POLITICS)


@procedure
def french_liberation(europe: Europe, on: On) -> None:
    """Rule 16.4.1."""
    france, past = europe.board.powers.france, europe.displays.past
    hostile = europe.displays.vichy and europe.is_active(france) and europe.areas[france].faction != WESTERN
    if hostile and not past.french_liberation:
        past.french_liberation = True
        europe.announce("16.4.1", WESTERN, france)
        europe.then(*partings(europe, france), _join_liberator(WESTERN, country=france))


@decision(Step.CHOOSE_TARGET)
def operation_avalanche(europe: Europe, on: On) -> Menu:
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


@procedure
def _knock_out(europe: Europe, on: On) -> None:
    europe.displays.past.operation_avalanche = True
    europe.announce("16.4.2", WESTERN, on.country)
    disband(europe, on.country, Cause.POLITICS)
    raise_exiles(europe, on.country, Cause.POLITICS)
    europe.areas[on.country].no_occupation = europe.areas[on.country].faction == AXIS
