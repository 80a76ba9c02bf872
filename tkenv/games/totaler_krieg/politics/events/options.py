"""The two events that offer a long list of courses (15.28, 15.31)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.numbering import DELAY_BOX, NUM_FACTIONS, REMOVED, SOVIET_EVENTS, WESTERN_EVENTS
from ...rules.steps import STEPS
from ...rules.terms import (
    AXIS,
    SOVIET,
    WESTERN,
    Kind,
    Leaning,
    MarkerKind,
    Option,
    Posture,
    PostureBox,
    Status,
    Step,
    Token,
    War,
)
from ..europe import Europe
from ..influence import (
    end_free_passage,
    influence_neutral,
    leaning_to,
    leans_away,
    may_remove_stronghold,
    name_leaning,
    open_to_events,
    remove_stronghold,
    set_leaning,
)
from ..news import BOX_TITLES, FACTION_TITLES
from ..postures import end_policy
from .civil_war import civil_war_defeat, civil_war_victory, is_raging
from .common import FACTION_OPTIONS, first
from .diplomacy import minor_country_politics
from .military import failure
from .policies import (
    boxes_of,
    change_truce,
    choose_enemy,
    has_policy,
    has_truce,
    name_policy,
    offer_box,
    open_negotiations,
    possible_enemies,
    posture_in,
)


def _granting_passage(europe: Europe, faction: int) -> list[int]:
    return [country for country in europe.minors(Status.ACTIVE, faction) if europe.areas[country].free_passage]


def _offer_wider_involvement(europe: Europe, menu: Menu, faction: int) -> None:
    if _granting_passage(europe, faction):
        menu.option(Option.WIDER_INVOLVEMENT, "Remove a Free Passage marker", involve_minor(faction))


@STEPS.menu(Step.CHOOSE_FRIEND)
def involve_minor(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the country that loses its Free Passage marker (14.13).")
    for country in _granting_passage(europe, args.faction):
        menu.country(country, f"Involve {europe.name(country)} fully", partial(end_free_passage, europe, country))
    return menu


def _endable(europe: Europe, boxes: list[int]) -> list[int]:
    """Those whose Policy these events may end. They do so voluntarily, and so not in Pre-War (13.6.1.2)."""
    lasting = (Posture.ISOLATIONISM, Posture.OSTLAND)
    return [box for box in boxes if europe.displays.war != War.PRE_WAR and has_policy(europe, box, *lasting)]


def _offer_policies(europe: Europe, menu: Menu, boxes: list[int], truce: Posture = Posture.WAR) -> Menu:
    for box in boxes:
        ending = partial(end_policy, europe, posture_in(europe, box), truce)
        offer_box(europe, menu, box, f"End {name_policy(europe, box)}", ending)
    return menu


# Neutrals Pressured


@STEPS.task
def neutrals_pressured(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.28", args.faction)
    europe.then(apply_pressure(args.faction))


def _open_to_discussion(europe: Europe, faction: int) -> list[int]:
    return [country for country in open_to_events(europe) if europe.areas[country].leaning != leaning_to(faction)]


def _vichy_fleet(europe: Europe) -> int:
    """Neutral Vichy's Surface Fleet, if it has been neither seized nor sunk (13.8.6.1)."""
    france = europe.board.powers.france
    units = europe.of_nation(france) if europe.displays.vichy and europe.is_neutral(france) else []
    fleets = [unit for unit in units if europe.counters[unit].kind == Kind.SURFACE_FLEET]
    return first(
        [unit for unit in fleets if europe.counters[unit].place != REMOVED and not europe.counters[unit].seized]
    )


def _seize(europe: Europe, fleet: int) -> None:
    europe.counters[fleet].seized = True
    europe.send(fleet, DELAY_BOX)


@STEPS.menu(Step.CHOOSE_COURSE)
def apply_pressure(europe: Europe, args: TaskArgs) -> Menu:
    menu, faction = Menu("Choose what comes of Neutrals Pressured (15.28)."), args.faction
    menu.option(Option.MINOR_COUNTRY_POLITICS, "Turn it into Minor Country Politics", minor_country_politics(faction))
    if _open_to_discussion(europe, faction):
        menu.option(Option.INFLUENCE, "Place or remove a marker in a neutral", discuss_neutrality(faction))
    for unit in europe.markers(Token.LEND_LEASE) if has_policy(europe, PostureBox.UNITED_STATES) else ():
        if europe.counters[unit].place in (WESTERN_EVENTS, SOVIET_EVENTS):
            label = "Pressure the US: send Lend-Lease to the Delay Box"
            menu.option(Option.DELAY, label, partial(europe.send, unit, DELAY_BOX))
    if europe.displays.axis_tide and _endable(europe, boxes_of(europe, faction)):
        menu.option(Option.END_POLICY, "Replace a Policy with Reassess Policy", reassess_policies(faction))
    for country in europe.neutrals():
        if may_remove_stronghold(europe, country):
            label = f"Remove the Stronghold marker from {europe.name(country)}"
            menu.option(Option.REMOVE_STRONGHOLD, label, partial(remove_stronghold, europe, country))
    fleet = _vichy_fleet(europe)
    if fleet != NONE and faction == AXIS:
        menu.option(Option.VICHY_FLEET, "Seize the Vichy fleet", partial(_seize, europe, fleet))
    elif fleet != NONE and faction == WESTERN:
        menu.option(Option.VICHY_FLEET, "Sink the Vichy fleet", partial(europe.send, fleet, REMOVED))
    _offer_wider_involvement(europe, menu, faction)
    return menu


@STEPS.menu(Step.CHOOSE_FRIEND)
def discuss_neutrality(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose a neutral in which to place or remove a marker (15.28).")
    for country in _open_to_discussion(europe, args.faction):
        name = europe.name(country)
        if leans_away(europe, country, args.faction):
            label, leaning = f"Remove the {name_leaning(europe, country)} from {name}", Leaning.NONE
        else:
            label, leaning = f"Place your Influence marker in {name}", leaning_to(args.faction)
        menu.country(country, label, partial(set_leaning, europe, country, leaning))
    return menu


@STEPS.menu(Step.CHOOSE_COURSE)
def reassess_policies(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the Policy that gives way to a Reassess Policy Truce (15.28).")
    return _offer_policies(europe, menu, _endable(europe, boxes_of(europe, args.faction)), Posture.REASSESS_POLICY)


# Political Option


@STEPS.task
def political_option(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.31", args.faction)
    europe.then(choose_political_option(args.faction))


def _allies_concerned(faction: int) -> tuple[int, ...]:
    """Neither Allied faction may make war or peace for the other."""
    return (WESTERN, SOVIET) if faction == AXIS else (faction,)


def _may_go_to_war(europe: Europe, faction: int) -> list[int]:
    boxes = [box for ally in _allies_concerned(faction) for box in boxes_of(europe, ally)]
    return _endable(europe, [box for box in boxes if box in (PostureBox.BRITAIN, PostureBox.FRANCE, PostureBox.RUSSIA)])


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_political_option(europe: Europe, args: TaskArgs) -> Menu:
    menu, faction = Menu("Choose a Political Option (15.31)."), args.faction
    menu.option(Option.DONE, "Do nothing")
    if is_raging(europe):
        menu.option(Option.CIVIL_WAR_VICTORY, "Win a city in the Civil War", civil_war_victory(faction))
        menu.option(Option.CIVIL_WAR_DEFEAT, "Lose a city in the Civil War", civil_war_defeat(faction))
    if possible_enemies(europe, faction):
        menu.option(Option.DECLARE_WAR, "Declare war on a neutral", choose_enemy(faction))
    for ally in _allies_concerned(faction):
        if not all(has_policy(europe, box) for box in boxes_of(europe, ally)):
            label = f"Hold {'Western' if ally == WESTERN else 'Eastern'} Peace Talks"
            menu.option(FACTION_OPTIONS[ally], label, hold_peace_talks(faction, amount=ally), open_negotiations(ally))
    for option, kind, name in (
        (Option.COMMAND_FAILURE, MarkerKind.COMMAND_FAILURE, "Command"),
        (Option.SUPPLY_FAILURE, MarkerKind.SUPPLY_FAILURE, "Supply"),
    ):
        menu.option(option, f"Cause a {name} Failure", choose_who_fails(faction, amount=kind))
    if open_to_events(europe):
        menu.option(Option.INFLUENCE, "Apply Influence to a neutral", influence_neutral(faction))
    if _may_go_to_war(europe, faction):
        menu.option(Option.END_POLICY, "End a Policy", choose_policy_to_end(faction))
    _offer_wider_involvement(europe, menu, faction)
    return menu


@STEPS.menu(Step.CHOOSE_COURSE)
def hold_peace_talks(europe: Europe, args: TaskArgs) -> Menu:
    """With the Allied faction `args.amount`."""
    menu = Menu("Choose the Truce to increase or reduce (15.31).")
    for box in boxes_of(europe, args.amount):
        if has_truce(europe, box):
            offer_box(
                europe, menu, box, f"Change the Truce of {BOX_TITLES[box]}", change_truce(args.faction, amount=box)
            )
    return menu


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_who_fails(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the faction that suffers the Failure (15.31).")
    for victim in range(NUM_FACTIONS):
        if victim != args.faction and europe.board.plays[victim]:
            label = f"Make {FACTION_TITLES[victim]} suffer it"
            menu.option(FACTION_OPTIONS[victim], label, failure(victim, amount=args.amount))
    return menu


@STEPS.menu(Step.CHOOSE_TARGET)
def choose_policy_to_end(europe: Europe, args: TaskArgs) -> Menu:
    return _offer_policies(europe, Menu("Choose the Policy to end (15.31)."), _may_go_to_war(europe, args.faction))
