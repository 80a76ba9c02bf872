"""The Civil War (13.8.4, 14.9, 14.31, 15.4, 15.5, 15.29, 15.34, 15.35, 15.39)."""

from functools import partial

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.numbering import NUM_HEXES, REMOVED
from ...rules.steps import STEPS
from ...rules.terms import AXIS, NATIONALIST, REPUBLICAN, SOVIET, WESTERN, Option, Step, Token
from ..casualties import lose_steps, steps_on_map
from ..europe import Europe
from ..lands import create_country
from ..news import news
from .common import offer_area_tables
from .diplomacy import roll_for_influence

REPUBLIC_WINS = news("civil war", "The Republicans win the Civil War in {country}.")
NATIONALISTS_WIN = news("civil war", "The Nationalists win the Civil War in {country}.")
NEW_SPONSOR = news("civil war", "Republican Support passes to {faction}.")


def is_raging(europe: Europe) -> bool:
    return europe.displays.civil_war != NONE


def _begins(europe: Europe, rule: str, args: TaskArgs) -> bool:
    """Whether there is a Civil War for the event to take place in. If so, it is announced."""
    if is_raging(europe):
        europe.announce(rule, args.faction, europe.displays.civil_war)
    return is_raging(europe)


def _placed(europe: Europe, token: Token, side: int | None = None) -> list[int]:
    placed = (unit for unit in europe.markers(token) if europe.counters[unit].place < NUM_HEXES)
    return [unit for unit in placed if side in (None, europe.counters[unit].face)]


def _exposed(europe: Europe, side: int) -> list[int]:
    """The markers of a side that may be flipped: its Stronghold comes last."""
    return _placed(europe, Token.CIVIL_WAR_CENTER, side) or _placed(europe, Token.CIVIL_WAR_STRONGHOLD, side)


def _advance(europe: Europe, side: int) -> list[Call]:
    sponsor = AXIS if side == NATIONALIST else max(europe.displays.republican_support, WESTERN)
    return [take_civil_war_city(sponsor, amount=side), settle_civil_war(sponsor, amount=side)]


@STEPS.task
def civil_war_defeat(europe: Europe, args: TaskArgs) -> None:
    if _begins(europe, "15.4", args):
        europe.then(*_advance(europe, REPUBLICAN if args.faction == AXIS else NATIONALIST))


@STEPS.task
def civil_war_victory(europe: Europe, args: TaskArgs) -> None:
    if _begins(europe, "15.5", args):
        europe.then(*_advance(europe, NATIONALIST if args.faction == AXIS else REPUBLICAN))


@STEPS.menu(Step.STRIKE)
def take_civil_war_city(europe: Europe, args: TaskArgs) -> Menu:
    """`args.amount` is the side that gains it."""
    winners = "Nationalists" if args.amount == NATIONALIST else "Republicans"
    menu = Menu(f"Choose the marker that goes over to the {winners} (15.4, 15.5).")
    for unit in _exposed(europe, 1 - args.amount):
        hex_ = europe.counters[unit].place
        label = f"Flip the marker in {europe.names.describe_place(hex_)}"
        menu.place(hex_, label, partial(europe.send, unit, hex_, face=args.amount))
    return menu


@STEPS.task
def settle_civil_war(europe: Europe, args: TaskArgs) -> None:
    """End the Civil War, if the side `args.amount` holds every marker."""
    if _exposed(europe, 1 - args.amount):
        return
    displays, strongholds = europe.displays, _placed(europe, Token.CIVIL_WAR_STRONGHOLD)
    europe.tell(REPUBLIC_WINS if args.amount == REPUBLICAN else NATIONALISTS_WIN, country=displays.civil_war)
    if args.amount == REPUBLICAN:  # one Stronghold stays: that in the Capital, if there are two
        capital = europe.board.countries[displays.civil_war].capital
        strongholds = sorted(strongholds, key=lambda unit: europe.counters[unit].place != capital)[1:]
    else:
        displays.republican_support = NONE
    for unit in _placed(europe, Token.CIVIL_WAR_CENTER) + strongholds:
        europe.send(unit, REMOVED)
    europe.then(reap_civil_war(args.faction), end_civil_war(args.faction))


@STEPS.menu(Step.CHOOSE_COURSE)
def reap_civil_war(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Your side has won the Civil War. You may roll on an Area Table for Influence (15.4, 15.5).")
    menu.option(Option.DONE, "Do not roll")
    return offer_area_tables(europe, menu, lambda table: roll_for_influence(args.faction, amount=table))


@STEPS.task
def end_civil_war(europe: Europe, args: TaskArgs) -> None:
    europe.displays.civil_war = NONE


@STEPS.task
def no_pasaran(europe: Europe, args: TaskArgs) -> None:
    if _begins(europe, "15.29", args):
        europe.then(hold_the_line(args.faction))


@STEPS.menu(Step.CHOOSE_COURSE)
def hold_the_line(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("No Pasaran! Give up a step, or suffer a Civil War Defeat (15.29).")
    if steps_on_map(europe, args.faction):
        menu.option(Option.LOSE_STEP, "Eliminate one of your steps", lose_steps(args.faction, amount=1))
    menu.option(Option.CIVIL_WAR_DEFEAT, "Lose a city in the Civil War", civil_war_defeat(args.faction))
    return menu


@STEPS.task
def provincial_independence(europe: Europe, args: TaskArgs) -> None:
    if _begins(europe, "15.34", args):
        europe.then(choose_breakaway(WESTERN))


@STEPS.menu(Step.CHOOSE_FRIEND)
def choose_breakaway(europe: Europe, args: TaskArgs) -> Menu:
    menu, country = Menu("Choose the Breakaway Region that becomes independent (15.34)."), europe.displays.civil_war
    for unit in _placed(europe, Token.CIVIL_WAR_CENTER, REPUBLICAN):
        hex_ = europe.counters[unit].place
        region = europe.gazetteer.area_of[hex_]
        breakaway = region in europe.parts(country)[1:] and europe.pack.map.areas[europe.names.areas[region]].capital
        if breakaway and europe.board.hexes[hex_].city:
            menu.country(region, f"Make {europe.name(region)} independent", break_away(args.faction, land=region))
    return menu


@STEPS.task
def break_away(europe: Europe, args: TaskArgs) -> None:
    for unit in _placed(europe, Token.CIVIL_WAR_CENTER):
        if europe.gazetteer.area_of[europe.counters[unit].place] == args.land:
            europe.send(unit, REMOVED)
    create_country(europe, args.land)


@STEPS.task
def republican_infighting(europe: Europe, args: TaskArgs) -> None:
    if _begins(europe, "15.35", args):
        europe.then(exploit_infighting(args.faction))


def _flip_support(europe: Europe, sponsor: int) -> None:
    europe.displays.republican_support = sponsor
    europe.tell(NEW_SPONSOR, faction=sponsor)


@STEPS.menu(Step.CHOOSE_COURSE)
def exploit_infighting(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose what comes of Republican Infighting (15.35).")
    if args.faction == AXIS:
        menu.option(Option.CIVIL_WAR_VICTORY, "Win a city in the Civil War", civil_war_victory(AXIS))
    else:
        menu.option(Option.CIVIL_WAR_DEFEAT, "Lose a city in the Civil War", civil_war_defeat(args.faction))
    other = europe.in_play(SOVIET if europe.displays.republican_support == WESTERN else WESTERN)
    menu.option(Option.FLIP_SUPPORT, "Flip the Republican Support marker", partial(_flip_support, europe, other))
    return menu


@STEPS.task
def the_bell_tolls_for_thee(europe: Europe, args: TaskArgs) -> None:
    if _begins(europe, "15.39", args):
        europe.then(send_volunteers(args.faction))


@STEPS.menu(Step.CHOOSE_COURSE)
def send_volunteers(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("You may give up a step for a Civil War Victory (15.39).")
    menu.option(Option.DONE, "Treat it as No Result")
    if steps_on_map(europe, args.faction):
        label = "Eliminate one of your steps, and win a Civil War Victory"
        menu.option(
            Option.CIVIL_WAR_VICTORY, label, lose_steps(args.faction, amount=1), civil_war_victory(args.faction)
        )
    return menu
