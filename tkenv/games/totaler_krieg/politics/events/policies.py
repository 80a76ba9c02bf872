"""Events that change Postures, and the choices among Posture Boxes that they need (15.23, 15.37)."""

from functools import partial

from tkenv.engine.tasks import Consequence, Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.numbering import ASIDE, REMOVED, STRATEGIC_WARFARE, VP_TRACK
from ...rules.steps import STEPS
from ...rules.terms import AXIS, FIRST_POLICY, SOVIET, WESTERN, Option, Posture, PostureBox, Step, Token
from ..alignment import alignments
from ..europe import Europe
from ..news import BOX_TITLES
from ..postures import BOXES, end_policy, is_truce, may_end_voluntarily, posture_of, set_posture, title
from .common import first, grant_blitz
from .diplomacy import declare_war


def _country_of(europe: Europe, box: int) -> int:
    powers = europe.board.powers
    france = NONE if europe.displays.vichy else powers.france
    return (powers.united_states, powers.britain, france, NONE, powers.russia, NONE)[box]


def boxes_of(europe: Europe, faction: int) -> list[int]:
    """The Posture Boxes that are friendly to a faction (13.6), and in use."""
    minors = (PostureBox.WESTERN_MINORS, PostureBox.SOVIET_MINORS)
    boxes = BOXES.get(faction, ()) if europe.board.plays[faction] else ()
    return [box for box in boxes if box in minors or _country_of(europe, box) != NONE]


def posture_in(europe: Europe, box: int) -> Posture:
    return Posture(europe.displays.postures[box].posture)


def has_truce(europe: Europe, box: int) -> bool:
    return is_truce(posture_in(europe, box))


def has_policy(europe: Europe, box: int, *exceptions: Posture) -> bool:
    return posture_in(europe, box) >= FIRST_POLICY and posture_in(europe, box) not in exceptions


def offer_box(europe: Europe, menu: Menu, box: int, label: str, *consequences: Consequence) -> None:
    if _country_of(europe, box) != NONE:
        menu.country(_country_of(europe, box), label, *consequences)
    else:
        menu.option(Option[PostureBox(box).name], label, *consequences)


def name_policy(europe: Europe, box: int) -> str:
    return f"the {title(posture_in(europe, box))} Policy of {BOX_TITLES[box]}"


def _truce_changes(europe: Europe, prompt: str, box: int) -> Menu:
    """A Negotiation is not reduced: both events would put it straight back."""
    menu, truce = Menu(prompt), posture_in(europe, box)
    for option, verb, level in (
        (Option.RAISE_TRUCE, "Increase", truce + 1),
        (Option.REDUCE_TRUCE, "Reduce", truce - 1),
    ):
        if is_truce(level):
            label = f"{verb} it to {title(level)}"
            menu.option(option, label, partial(set_posture, europe, box, level))
    if truce == Posture.NEGOTIATION:
        menu.option(Option.DONE, "Leave it as it is")
    return menu


@STEPS.menu(Step.CHOOSE_COURSE)
def change_truce(europe: Europe, args: TaskArgs) -> Menu:
    """In the Posture Box `args.amount`."""
    return _truce_changes(europe, f"Change the Truce of {BOX_TITLES[args.amount]} by one level (15.31).", args.amount)


@STEPS.menu(Step.CHOOSE_COURSE)
def reconsider_truce(europe: Europe, args: TaskArgs) -> Menu:
    """The same, but optional."""
    menu = _truce_changes(europe, f"You may change the Truce of {BOX_TITLES[args.amount]} (15.23).", args.amount)
    menu.option(Option.DONE, "Leave it as it is")
    return menu


@STEPS.task
def open_negotiations(europe: Europe, args: TaskArgs) -> None:
    """In each of the faction's Posture Boxes that is empty."""
    for box in boxes_of(europe, args.faction):
        if posture_in(europe, box) == Posture.WAR:
            set_posture(europe, box, Posture.NEGOTIATION)


@STEPS.task
def military_takeover(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.23", args.faction)
    displays = europe.displays
    if displays.ss_europa != NONE:
        displays.no_retreat, displays.ss_europa = displays.ss_europa, NONE
        for token, place in ((Token.SS_EUROPA, REMOVED), (Token.NO_RETREAT, VP_TRACK)):
            for unit in europe.markers(token):
                europe.send(unit, place)
    if (marker := first(europe.markers(Token.MILITARY_TAKEOVER, at=ASIDE))) != NONE:
        europe.send(marker, STRATEGIC_WARFARE)
    truces = [box for box in boxes_of(europe, WESTERN) + boxes_of(europe, SOVIET) if has_truce(europe, box)]
    europe.then(
        *(reconsider_truce(AXIS, amount=box) for box in truces), open_negotiations(WESTERN), open_negotiations(SOVIET)
    )


def possible_enemies(europe: Europe, faction: int) -> list[int]:
    """The neutrals, but for the Axis none whose Policy it might end when it may not do so voluntarily (13.6.1.2)."""

    def is_protected(country: int) -> bool:
        postures = (posture_of(europe, country, ally) for ally in alignments(europe, country))
        return any(posture >= FIRST_POLICY and not may_end_voluntarily(europe, posture) for posture in postures)

    return [country for country in europe.neutrals() if faction != AXIS or not is_protected(country)]


@STEPS.menu(Step.CHOOSE_TARGET)
def choose_enemy(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose a neutral to declare war on (15.10).")
    for country in possible_enemies(europe, args.faction):
        menu.country(country, f"Declare war on {europe.name(country)}", declare_war(args.faction, country=country))
    return menu


@STEPS.task
def successful_challenge(europe: Europe, args: TaskArgs) -> None:
    """`args.amount` is the Posture Box of the country that the card names."""
    if args.faction != AXIS:
        europe.announce("15.37", args.faction)
        europe.then(follow_up_challenge(args.faction, amount=args.amount))


@STEPS.menu(Step.CHOOSE_COURSE)
def follow_up_challenge(europe: Europe, args: TaskArgs) -> Menu:
    menu, box = Menu("Choose what comes of your Successful Challenge (15.37)."), args.amount
    menu.option(Option.DONE, "Do nothing")
    menu.option(
        Option.ATTACK, "Take a Blitz marker for your next Support Segment", partial(grant_blitz, europe, args.faction)
    )
    if europe.neutrals():
        menu.option(Option.DECLARE_WAR, "Declare war on a neutral", choose_enemy(args.faction))
    if has_policy(europe, box, Posture.OSTLAND):
        ending = partial(end_policy, europe, posture_in(europe, box))
        menu.option(Option.END_POLICY, f"End {name_policy(europe, box)}", ending)
    return menu
