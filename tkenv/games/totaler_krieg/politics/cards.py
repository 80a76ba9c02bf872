"""The Option Card Segment (1.1), and what the Current Card does in later segments."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.steps import STEPS
from ..rules.terms import Pile, Step
from .effects import run_from
from .europe import Europe
from .news import news
from .requirements import is_offensive, selectable, year_of
from .script import Sections

REVEALED = news("card", "{faction} plays {card}.")
NOTHING_REVEALED = news("no card", "{faction} has no Current Card this season.")
NOTHING_SELECTABLE = news("no selection", "{faction} cannot select a Pending Card (1.1.3).")

_BLANK = Sections(NONE, NONE, NONE, NONE)


def current_card(europe: Europe, faction: int) -> str | None:
    """The number of its Current Card, such as "22a"."""
    card = europe.displays.hands[faction].current
    return None if card == NONE else europe.names.cards[card].partition(" ")[2]


def _sections(europe: Europe, faction: int) -> Sections:
    card = europe.displays.hands[faction].current
    return _BLANK if card == NONE else europe.script.cards[card]


@STEPS.task
def play_card(europe: Europe, args: TaskArgs) -> None:
    """The Option Card Segment (1.1.1). Reinforcements come last (1.1.2.2)."""
    _discard(europe, args.faction)
    _reveal(europe, args.faction)
    sections = _sections(europe, args.faction)
    europe.then(
        STEPS.call(Step.REPATRIATE, args.faction),
        *run_from(sections.option_card, args),
        review_hand(args.faction),
        *run_from(sections.reinforcements, args),
    )


def _discard(europe: Europe, faction: int) -> None:
    hand = europe.displays.hands[faction]
    if hand.current != NONE and (card := europe.displays.cards[hand.current]).pile == Pile.CURRENT:
        card.pile = Pile.HAND if europe.names.card_specs[hand.current].recyclable else Pile.DISCARDED
    hand.current = NONE


def _reveal(europe: Europe, faction: int) -> None:
    hand, cards = europe.displays.hands[faction], europe.displays.cards
    card, hand.pending, hand.has_pending = hand.pending, NONE, False
    if card == NONE or cards[card].pile != Pile.HAND:
        europe.tell(NOTHING_REVEALED, faction=faction)
        return
    hand.current, cards[card].pile, cards[card].played = card, Pile.CURRENT, True
    spec, year = europe.names.card_specs[card], year_of(europe, europe.state.turn)
    if spec.rearmament:
        hand.rearmed = year
    if is_offensive(faction, spec):
        hand.attacked = year
    europe.tell(REVEALED, faction=faction, card=card)


@STEPS.task
def review_hand(europe: Europe, args: TaskArgs) -> None:
    """Mark the cards that the faction may select, and ask for one (1.1.3)."""
    legal, cards = set(selectable(europe, args.faction)), europe.displays.cards
    for card in europe.script.decks[args.faction].values():
        cards[card].eligible = card in legal
    if legal:
        europe.then(choose_card(args.faction))
    else:
        europe.tell(NOTHING_SELECTABLE, faction=args.faction)


@STEPS.menu(Step.CHOOSE_CARD)
def choose_card(europe: Europe, args: TaskArgs) -> Menu:
    season = europe.state.turn + europe.turns_to_season(1)
    when = f"in {europe.names.turns[season]}" if season < len(europe.names.turns) else "next season"
    menu = Menu(f"Select your Pending Card, to be revealed {when} (1.1.3).")
    cards, name = europe.displays.cards, europe.names.describe_card
    eligible = [card for card in europe.script.decks[args.faction].values() if cards[card].eligible]
    menu.each("card", eligible, lambda card: (f"Select {name(card)}", partial(_select, europe, args.faction, card)))
    return menu


def _select(europe: Europe, faction: int, card: int) -> None:
    hand = europe.displays.hands[faction]
    hand.pending, hand.has_pending = card, True


@STEPS.task
def political_events(europe: Europe, args: TaskArgs) -> None:
    """Rule 2.1. A Blitz card yields its markers in every turn of its season (2.2.4)."""
    hand = europe.displays.hands[args.faction]
    if hand.current != NONE:
        hand.blitz += europe.names.card_specs[hand.current].blitz
        europe.then(*run_from(_sections(europe, args.faction).political_events, args))


@STEPS.task
def card_conditional_events(europe: Europe, args: TaskArgs) -> None:
    """Step 2 of 6.2."""
    europe.then(*run_from(_sections(europe, args.faction).conditional_events, args))
