"""The war with Japan (13.8.7, 14.26). Each task takes the Pacific War marker as `args.unit`."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.numbering import PACIFIC, REMOVED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, WESTERN, Option, Pile, Step, Token, War
from .europe import Europe
from .news import news

COMMONWEALTH_SUPPORT = "western 23"
YEARS_OF_PEACE = 3  # 1937 to 1939
US_ENTRY_SEASONS = {WESTERN: 2, SOVIET: 1}

PACIFIC_ROLL = news("pacific roll", "The Axis rolls {die} for Pacific {war} (14.26).")
PEACE_CONTINUES = news("pacific peace", "Peace continues in the Pacific (14.26.1).")
PACIFIC_WAR = news("pacific war", "{faction} is in a {war} with Japan (14.26).")
JAPAN_APPEASED = news("pacific peace", "The West gives up {card} to keep the peace with Japan (14.26.1).")


def _last_turn_of_peace(europe: Europe) -> int:
    """The Seasonal Turn of Winter 1939."""
    year = europe.pack.charts.turns
    return (YEARS_OF_PEACE - 1) * len(year) + max(index for index, turn in enumerate(year) if turn.seasonal)


def _fight_japan(europe: Europe, marker: int, faction: int, war: War) -> None:
    if europe.displays.hands[faction].pacific > war:
        europe.send(marker, REMOVED)
        return
    europe.send(marker, PACIFIC)
    europe.displays.hands[faction].pacific = war
    europe.tell(PACIFIC_WAR, faction=faction, war=war)


@STEPS.task
def pacific_limited_war(europe: Europe, args: TaskArgs) -> None:
    die, turns_left = europe.roll(), _last_turn_of_peace(europe) - europe.state.turn
    europe.tell(PACIFIC_ROLL, die=die, war=War.LIMITED_WAR)
    if die <= 2:
        europe.then(_japan_threatens_britain(WESTERN, unit=args.unit))
    elif die >= 5:
        _fight_japan(europe, args.unit, SOVIET, War.LIMITED_WAR)
    elif turns_left > 0:
        europe.tell(PEACE_CONTINUES)
        europe.schedule(args.unit, min(europe.turns_to_season(2), turns_left))
    else:
        europe.then(_choose_japanese_enemy(AXIS, unit=args.unit))


@STEPS.menu(Step.CHOOSE_COURSE)
def _choose_japanese_enemy(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("The peace in the Pacific cannot outlast 1939. Choose whom Japan turns on (14.26.1).")
    menu.option(Option.WESTERN, "Limited War with Britain", _japan_threatens_britain(WESTERN, unit=args.unit))
    menu.option(
        Option.SOVIET, "Limited War with Russia", partial(_fight_japan, europe, args.unit, SOVIET, War.LIMITED_WAR)
    )
    return menu


@STEPS.menu(Step.CHOOSE_COURSE)
def _japan_threatens_britain(europe: Europe, args: TaskArgs) -> Menu:
    cards = europe.names.cards
    card = cards.index(COMMONWEALTH_SUPPORT) if COMMONWEALTH_SUPPORT in cards else NONE

    def appease() -> None:
        europe.displays.cards[card].pile = Pile.REMOVED
        europe.send(args.unit, REMOVED)
        europe.tell(JAPAN_APPEASED, card=card)

    menu = Menu("Japan threatens Britain. Accept a Limited War in the Pacific, or give up a card (14.26.1).")
    fight = partial(_fight_japan, europe, args.unit, WESTERN, War.LIMITED_WAR)
    menu.option(Option.ACCEPT, "Accept Limited War with Japan", fight)
    if args.faction == WESTERN and card != NONE and europe.displays.cards[card].pile == Pile.HAND:
        menu.option(Option.REMOVE, f"Remove {europe.names.describe_card(card)} from the game", appease)
    return menu


@STEPS.task
def pacific_total_war(europe: Europe, args: TaskArgs) -> None:
    die = europe.roll()
    faction = WESTERN if die <= 3 else SOVIET
    europe.tell(PACIFIC_ROLL, die=die, war=War.TOTAL_WAR)
    _fight_japan(europe, args.unit, faction, War.TOTAL_WAR)
    for unit in europe.markers(Token.US_ENTRY):
        if europe.counters[unit].place != REMOVED:
            europe.schedule(unit, europe.turns_to_season(US_ENTRY_SEASONS[faction]))
