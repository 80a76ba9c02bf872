"""Allied Minor Country Conquest (16.1.1) and Case Yellow (16.2.1)."""

from tkenv.engine.log import note
from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.conditions import may_fall, overrun_country
from ..rules.conquest import CASE_YELLOW_CITIES
from ..rules.numbering import CONQUERED_BOX, NOWHERE
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Cause, Option, Status, Step
from .disbanding import disband, partings, press_claims, raise_exiles, realign
from .europe import Europe
from .france import fight_on, sign_armistice
from .influence import influence, open_to_influence
from .presence import has_supplied_unit, units_of

BY_CASE_YELLOW = 1


def check_conquest(europe: Europe, faction: int) -> Call | None:
    country = overrun_country(europe.board, europe.state, faction)
    return None if country == NONE else conquer(faction, country=country)


@STEPS.task
def conquer(europe: Europe, args: TaskArgs) -> None:
    """`args.amount` is whether it is through Case Yellow."""
    area = europe.areas[args.country]
    if area.fell == NONE:
        area.fell = europe.state.turn
    if args.amount:
        europe.state.case_yellow_used = True
    if europe.board.political:
        europe.announce("16.2.1" if args.amount else "16.1.1", AXIS, args.country)
    note(europe.scratch.log, Cause.COUNTRY_FALLS, NONE, NOWHERE, NOWHERE, args.country, args.amount)
    europe.then(*partings(europe, args.country), _lay_down_arms(AXIS, country=args.country, amount=args.amount))


@STEPS.task
def _lay_down_arms(europe: Europe, args: TaskArgs) -> None:
    powers = europe.board.powers
    if args.country != powers.france:
        disband(europe, args.country, Cause.CONQUEST, CONQUERED_BOX)
        realign(europe, args.country, Status.CONQUERED, europe.areas[args.country].faction)
        press_claims(europe, args.country, AXIS, powers.germany)
    elif args.amount:
        sign_armistice(europe)
    else:
        fight_on(europe)
    raise_exiles(europe, args.country, Cause.CONQUEST)


def _is_beaten(europe: Europe, country: int) -> bool:
    held = [city for city in europe.cities(country) if has_supplied_unit(europe, europe.board.powers.germany, city)]
    return len(held) >= CASE_YELLOW_CITIES or europe.board.countries[country].capital in held


@STEPS.menu(Step.CHOOSE_TARGET)
def case_yellow(europe: Europe, args: TaskArgs) -> Menu:
    """Naming a country that does not qualify saves the event, and is offered as "done"."""
    menu = Menu("Choose the Allied Minor Country that Case Yellow conquers (16.2.1).")
    for country in [] if europe.state.case_yellow_used else europe.minors(Status.ACTIVE):
        liberated_france = country == europe.board.powers.france and europe.areas[country].liberated
        if liberated_france or not may_fall(europe.board, europe.state, AXIS, country):
            continue
        if _is_beaten(europe, country):
            fall = conquer(AXIS, country=country, amount=BY_CASE_YELLOW)
            menu.country(country, f"Conquer {europe.name(country)}", fall, _sway_from_capital(AXIS, country=country))
        else:
            menu.option(Option.DONE, "Save Case Yellow for a later turn")
    return menu


def offer_influence(europe: Europe, countries: list[int], rule: str) -> Menu:
    """The Axis's Influence in one of these countries that is a neutral or friendly minor."""
    menu = Menu(f"You may apply Influence to a neighbouring Minor Country ({rule}).")
    menu.option(Option.DONE, "Leave every country as it is")
    for country in open_to_influence(europe, AXIS):
        if country in countries:
            menu.country(country, f"Apply Influence to {europe.name(country)}", influence(AXIS, country=country))
    return menu


@STEPS.menu(Step.CHOOSE_FRIEND)
def _sway_from_capital(europe: Europe, args: TaskArgs) -> Menu:
    """The last step of Case Yellow."""
    powers, lands = europe.board.powers, europe.lands(args.country) or europe.parts(args.country)
    near = set(europe.neighbours(lands))
    if args.country == powers.france and powers.occupied_france != NONE:
        near.update(europe.neighbours([powers.occupied_france]))
    in_capital = units_of(europe, powers.germany, europe.board.countries[args.country].capital)
    return offer_influence(europe, sorted(near) if in_capital else [], "16.2.1")
