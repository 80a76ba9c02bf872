"""Activating a Neutral Minor Country (13.4, 13.7), and making one a partner (13.8.5)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.numbering import ASIDE, DELAY_BOX, REMOVED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Cause, Group, Kind, Leaning, Posture, Status, Step, Token, War
from .alignment import aligned
from .deployment import is_vichy, mobilization_roll, set_up_country
from .europe import Europe
from .news import news
from .outbreak import enter_war_state
from .postures import end_policy, posture_of

__all__ = [
    "END_POLICY", "FREE_PASSAGE", "NO_MOBILIZATION_ROLL", "activate", "activate_as_allied", "aligned", "partnership",
]  # fmt: skip

NO_MOBILIZATION_ROLL, FREE_PASSAGE, END_POLICY = 1, 2, 4  # bits of `args.amount`
POSSIBLE_PARTNERS = ("France", "Italy", "Poland", "Spain", "Turkey")

ACTIVATED = news("activation", "{country} joins {faction} (13.7).")
PARTNERSHIP = news("partnership", "{country} becomes the Partnership Country of {faction} (13.8.5).")


@STEPS.task
def activate(europe: Europe, args: TaskArgs) -> None:
    """Activate the neutral `args.country` for `args.faction`, and set it up."""
    country, area = args.country, europe.areas[args.country]
    if not europe.is_neutral(country):
        return
    vichy, divided = is_vichy(europe, country), europe.displays.civil_war == country
    europe.tell(ACTIVATED, country=country, faction=args.faction)
    _clear_civil_war(europe, country)
    if vichy:
        _settle_vichy_navy(europe, args.faction)
    area.status, area.faction, area.leaning = Status.ACTIVE, args.faction, Leaning.NONE
    area.free_passage = bool(args.amount & FREE_PASSAGE)
    area.mobilizing = not area.free_passage
    europe.refresh()
    if args.faction != AXIS and args.amount & END_POLICY:
        end_policy(europe, posture_of(europe, country, args.faction))
    if args.faction != AXIS and area.posture == Posture.WAR:
        enter_war_state(europe, War.LIMITED_WAR)
    if not (vichy or divided or args.amount & (NO_MOBILIZATION_ROLL | FREE_PASSAGE)):
        europe.then(mobilization_roll(args.faction, country=country))
    europe.then(set_up_country(args.faction, country=country))


@STEPS.task
def activate_as_allied(europe: Europe, args: TaskArgs) -> None:
    """The same for whichever Allied faction rule 13.5 gives. With END_POLICY, its Policy ends."""
    if europe.is_neutral(args.country):
        europe.then(aligned(europe, activate(args.faction, country=args.country, amount=args.amount)))


def _clear_civil_war(europe: Europe, country: int) -> None:
    """Activation ends a Civil War (13.8.4)."""
    ends = europe.displays.civil_war == country
    for unit in (*europe.markers(Token.CIVIL_WAR_CENTER), *europe.markers(Token.CIVIL_WAR_STRONGHOLD)):
        if ends or europe.country_at(europe.counters[unit].place) == country:
            europe.send(unit, REMOVED)
    if ends:
        europe.displays.civil_war = europe.displays.republican_support = NONE


def _settle_vichy_navy(europe: Europe, faction: int) -> None:
    """It is scuttled unless Vichy joins the Axis (13.8.6.2)."""
    for unit in europe.of_nation(europe.board.powers.france):
        if faction != AXIS and europe.board.prints[unit].faces[0].kind in (Kind.SURFACE_FLEET, Kind.TROOP_CONVOY):
            europe.send(unit, REMOVED)
        europe.counters[unit].seized = False


@STEPS.menu(Step.CHOOSE_FRIEND)
def partnership(europe: Europe, args: TaskArgs) -> Menu:
    """Select the faction's Partnership Country, if any is eligible."""
    menu = Menu("Choose your Partnership Country (13.8.5).")
    for country in map(europe.find, POSSIBLE_PARTNERS):
        area = europe.areas[country]
        spent = area.partner or area.fell != NONE or area.liberated or is_vichy(europe, country)
        if europe.is_active(country, args.faction) and not spent:
            menu.country(country, f"Make {europe.name(country)} your partner", partial(_make_partner, europe, country))
    return menu


def _make_partner(europe: Europe, country: int) -> None:
    europe.areas[country].partner = True
    europe.tell(PARTNERSHIP, country=country, faction=europe.areas[country].faction)
    for unit in europe.of_nation(country):
        printed = europe.board.prints[unit]
        if printed.group == Group.PARTNERSHIP and printed.faces[0].steps and europe.counters[unit].place == ASIDE:
            europe.send(unit, DELAY_BOX, Cause.MOBILIZATION)
