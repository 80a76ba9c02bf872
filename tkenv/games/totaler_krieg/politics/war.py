"""The War State (12), and the War & Peace Segment (6.1)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.numbering import PACIFIC, REMOVED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, FIRST_POLICY, WESTERN, Option, Posture, PostureBox, Step, Token, War
from .activation import END_POLICY, activate, activate_as_allied
from .alignment import alignments
from .europe import Europe
from .news import BOX_TITLES, FACTION_TITLES, news
from .outbreak import enter_war_state, release_group
from .postures import BOXES, end_policy, is_truce, may_end_voluntarily, posture_of, set_posture, title

__all__ = ["may_declare_war_on", "release_group", "start_war", "war_or_peace"]

LASTING_POLICIES = (Posture.ISOLATIONISM, Posture.OSTLAND)
SEASONS_AHEAD = {Token.PACIFIC_TOTAL_WAR: 1, Token.INCREASE_USCL: 3, Token.VE_DAY: 16}  # when Total War begins (12.3)

WAR_DECLARED = news("declaration of war", "{faction} declares war on {country} (6.1.1).")
NO_OCCUPATION = news("no occupation", "{country} receives a No Occupation marker (14.24).")


@STEPS.task
def start_war(europe: Europe, args: TaskArgs) -> None:
    """Go to the War State `args.amount`, unless that or a later one is in effect."""
    if args.amount <= europe.displays.war:
        return
    enter_war_state(europe, War(args.amount))
    if args.amount != War.TOTAL_WAR:
        return
    for stance in europe.displays.postures:
        if stance.posture not in LASTING_POLICIES:
            end_policy(europe, stance.posture)
    for unit in europe.markers(Token.PACIFIC_LIMITED_WAR, at=PACIFIC):
        europe.send(unit, REMOVED)
    for hand in europe.displays.hands:
        if hand.pacific == War.LIMITED_WAR:
            hand.pacific = War.PRE_WAR
    for token, seasons in SEASONS_AHEAD.items():
        for unit in europe.markers(token):
            if europe.counters[unit].place != REMOVED:
                europe.schedule(unit, europe.turns_to_season(seasons))
    europe.then(_lift_truces(AXIS))


@STEPS.menu(Step.WAR_AND_PEACE)
def _lift_truces(europe: Europe, args: TaskArgs) -> Menu:
    powers = europe.board.powers
    countries = (powers.united_states, powers.britain, powers.france, NONE, powers.russia, NONE)  # by Posture Box
    minors = {PostureBox.WESTERN_MINORS: Option.WESTERN_MINORS, PostureBox.SOVIET_MINORS: Option.SOVIET_MINORS}
    menu = Menu("Total War has begun. You may remove any Truce markers (12.3).")
    menu.option(Option.DONE, "Keep the remaining Truces")
    for box in PostureBox:
        if is_truce(posture := europe.displays.postures[box].posture):
            label = f"Remove the {title(posture)} marker of {BOX_TITLES[box]}"
            lift = (partial(set_posture, europe, box, Posture.WAR), _lift_truces(AXIS))
            if box in minors:
                menu.option(minors[box], label, *lift)
            elif countries[box] != NONE:
                menu.country(countries[box], label, *lift)
    return menu


@STEPS.task
def war_or_peace(europe: Europe, args: TaskArgs) -> None:
    """The War & Peace Segment."""
    sides = [side for side in BOXES if args.faction in (AXIS, side) and europe.board.plays[side]]
    europe.then(*(_reduce_truces(args.faction, amount=side) for side in sides if _reducible(europe, side)))
    if europe.displays.war >= (War.LIMITED_WAR if args.faction == AXIS else War.TOTAL_WAR):
        europe.then(_consider_war(args.faction))


def _may_declare_any_war(europe: Europe, faction: int) -> bool:
    return faction != AXIS or may_end_voluntarily(europe, Posture.OSTLAND)


def may_declare_war_on(europe: Europe, faction: int, country: int) -> bool:
    """The Axis may not if that could end a Policy which it is bound to keep (13.6.1.2)."""
    if _may_declare_any_war(europe, faction):
        return True
    postures = [posture_of(europe, country, side) for side in alignments(europe, country)]
    return all(posture < FIRST_POLICY or may_end_voluntarily(europe, posture) for posture in postures)


@STEPS.menu(Step.WAR_AND_PEACE)
def _consider_war(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("You may declare war on a Neutral Minor Country (6.1.1).")
    menu.option(Option.DONE, "Declare no more wars this turn")
    if any(may_declare_war_on(europe, args.faction, country) for country in europe.neutrals()):
        menu.option(
            Option.DECLARE_WAR, "Declare war on a neutral", _choose_war(args.faction), _consider_war(args.faction)
        )
    return menu


@STEPS.menu(Step.CHOOSE_TARGET)
def _choose_war(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the country to declare war on (6.1.1).")
    countries, war = europe.neutrals(), partial(_go_to_war, args.faction)
    if not _may_declare_any_war(europe, args.faction):
        countries = [country for country in countries if may_declare_war_on(europe, args.faction, country)]
    menu.each("country", countries, lambda country: (f"Declare war on {europe.name(country)}", war(country=country)))
    return menu


@STEPS.task
def _go_to_war(europe: Europe, args: TaskArgs) -> None:
    europe.tell(WAR_DECLARED, faction=args.faction, country=args.country)
    if args.faction == AXIS:
        europe.then(activate_as_allied(AXIS, country=args.country, amount=END_POLICY))
    else:
        europe.areas[args.country].provoked = args.faction == WESTERN
        europe.then(activate(AXIS, country=args.country), _offer_no_occupation(AXIS, country=args.country))


@STEPS.menu(Step.CHOOSE_COURSE)
def _offer_no_occupation(europe: Europe, args: TaskArgs) -> Menu:
    def place() -> None:
        europe.areas[args.country].no_occupation = True
        europe.tell(NO_OCCUPATION, country=args.country)

    name = europe.name(args.country)
    menu = Menu(
        f"You may give {name} a No Occupation marker: its units stay at home, and it is never occupied (14.24)."
    )
    menu.option(Option.DONE, "Place no marker")
    menu.option(Option.ACCEPT, f"Place a No Occupation marker in {name}", place)
    return menu


def _reducible(europe: Europe, side: int) -> list[PostureBox]:
    """Outside Seasonal Turns, only Negotiation can be reduced (6.1.2)."""
    strongest = Posture.REASSESS_POLICY if europe.board.turns[europe.state.turn].seasonal else Posture.NEGOTIATION
    postures = europe.displays.postures
    return [box for box in BOXES[side] if Posture.WAR < postures[box].posture <= strongest]


@STEPS.menu(Step.WAR_AND_PEACE)
def _reduce_truces(europe: Europe, args: TaskArgs) -> Menu:
    """`args.amount` is the Allied faction whose markers they are."""
    now = {box: europe.displays.postures[box].posture for box in _reducible(europe, args.amount)}
    changes = ", ".join(f"{BOX_TITLES[box]} to {title(posture - 1)}" for box, posture in now.items())
    menu = Menu(f"You may reduce the Truces of {FACTION_TITLES[args.amount]} by one level, all together (6.1.2).")
    menu.option(Option.DONE, "Leave them as they are")
    reductions = (partial(set_posture, europe, box, posture - 1) for box, posture in now.items())
    menu.option(Option.REDUCE_TRUCE, f"Reduce them: {changes}", *reductions)
    return menu
