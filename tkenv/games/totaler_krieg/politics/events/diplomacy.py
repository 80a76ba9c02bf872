"""Minor Countries that take sides (15.2, 15.6, 15.9, 15.10, 15.13, 15.15, 15.26, 15.27)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.steps import STEPS
from ...rules.terms import AXIS, WESTERN, Leaning, Option, Status, Step, War
from ..activation import END_POLICY, FREE_PASSAGE, NO_MOBILIZATION_ROLL, activate
from ..casualties import lose_steps, offer_steps, place_of, steps_on_map
from ..europe import Europe
from ..influence import (
    has_enemy_stronghold,
    influence,
    leans_away,
    name_leaning,
    open_to_events,
    remove_stronghold,
    set_leaning,
    shielded_by_civil_war,
)
from ..news import news
from ..rolls import roll_area, roll_on
from .common import befalls_neutral, make_enemy, offer_area_tables

STAYS_NEUTRAL = news("no effect", "{country} stays neutral, because of a marker in it.")


@STEPS.task
def border_war(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.2."""
    if befalls_neutral(europe, "15.2", args):
        europe.then(activate(args.faction, country=args.country), attack_neighbour(args.faction, country=args.country))


@STEPS.menu(Step.CHOOSE_TARGET)
def attack_neighbour(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"Choose the neighbour that {europe.name(args.country)} goes to war with (15.2, 15.26).")
    near = europe.neighbours(europe.lands(args.country, dependents=True))
    for country in open_to_events(europe):
        if country in near:
            menu.country(country, f"Activate {europe.name(country)} as an enemy", make_enemy(args.faction, country))
    return menu


@STEPS.task
def country_joins_axis(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.6."""
    if not befalls_neutral(europe, "15.6", args):
        return
    held_back = leans_away(europe, args.country, AXIS) or has_enemy_stronghold(europe, args.country, AXIS)
    if held_back:
        europe.tell(STAYS_NEUTRAL, country=args.country)
    europe.then((remove_obstacle if held_back else activate)(AXIS, country=args.country))


@STEPS.menu(Step.CHOOSE_COURSE)
def remove_obstacle(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"{europe.name(args.country)} does not join the Axis yet. Choose a marker to remove from it (15.6).")
    if leans_away(europe, args.country, AXIS):
        label = f"Remove the {name_leaning(europe, args.country)}"
        menu.option(Option.REMOVE_MARKER, label, partial(set_leaning, europe, args.country, Leaning.NONE))
    if has_enemy_stronghold(europe, args.country, AXIS):
        label = "Remove the Republican Stronghold marker"
        menu.option(Option.REMOVE_STRONGHOLD, label, partial(remove_stronghold, europe, args.country))
    return menu


@STEPS.task
def coup_detat(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.9."""
    if befalls_neutral(europe, "15.9", args):
        europe.then(make_enemy(args.faction, args.country, NO_MOBILIZATION_ROLL))


@STEPS.task
def declare_war(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.10. It applies to a Civil War Country too."""
    if europe.is_neutral(args.country):
        europe.announce("15.10", args.faction, args.country)
        europe.then(make_enemy(args.faction, args.country, END_POLICY if args.faction == AXIS else 0))


@STEPS.task
def diplomatic_success(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.13."""
    europe.announce("15.13", args.faction)
    europe.then(roll_for_influence(args.faction, amount=args.amount))


@STEPS.task
def roll_for_influence(europe: Europe, args: TaskArgs) -> None:
    """On the Area Table `args.amount`."""
    country = roll_area(europe, args.faction, args.amount)
    if europe.is_neutral(country):
        europe.then(influence(args.faction, country=country))


@STEPS.task
def free_passage(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.15."""
    if not befalls_neutral(europe, "15.15", args):
        return
    if leans_away(europe, args.country, args.faction):
        europe.tell(STAYS_NEUTRAL, country=args.country)
        set_leaning(europe, args.country, Leaning.NONE)
    else:
        europe.then(activate(args.faction, country=args.country, amount=FREE_PASSAGE | NO_MOBILIZATION_ROLL))


@STEPS.task
def neutrality(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.27."""
    if befalls_neutral(europe, "15.27", args) and europe.areas[args.country].leaning != Leaning.NEUTRALITY:
        set_leaning(europe, args.country, Leaning.NONE if europe.areas[args.country].leaning else Leaning.NEUTRALITY)


@STEPS.task
def minor_country_politics(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.26."""
    europe.announce("15.26", args.faction)
    europe.then(choose_area_to_stir(args.faction))


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_area_to_stir(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose an Area Table for Minor Country Politics (15.26).")
    return offer_area_tables(europe, menu, lambda table: stir_area(args.faction, amount=table))


@STEPS.task
def stir_area(europe: Europe, args: TaskArgs) -> None:
    rolled = roll_area(europe, args.faction, args.amount)
    if rolled == NONE or europe.board.countries[rolled].major:
        return
    area, total_war = europe.areas[rolled], europe.displays.war == War.TOTAL_WAR
    if area.dependent or (europe.exists(rolled) and area.status == Status.CONQUERED):
        europe.then(suffer_uprising(AXIS, land=rolled))
    elif europe.is_active(rolled) and total_war:
        europe.then(lose_steps(area.faction, country=rolled, amount=2))
    elif europe.is_active(rolled) and area.faction != WESTERN:
        europe.then(attack_neighbour(area.faction, country=rolled))
    elif europe.is_neutral(rolled) and not total_war and not shielded_by_civil_war(europe, rolled):
        europe.then(risk_incident(AXIS, country=rolled))


@STEPS.menu(Step.SACRIFICE)
def suffer_uprising(europe: Europe, args: TaskArgs) -> Menu:
    lands = europe.lands(args.land) or europe.parts(args.land)
    steps = [unit for unit in steps_on_map(europe, AXIS) if europe.gazetteer.area_of[place_of(europe, unit)] in lands]
    return offer_steps(europe, Menu(f"An uprising in {europe.name(args.land)} costs you a step there (15.26)."), steps)


@STEPS.menu(Step.CHOOSE_COURSE)
def risk_incident(europe: Europe, args: TaskArgs) -> Menu:
    name = europe.name(args.country)
    menu = Menu(f"You may roll on the Diplomatic Incident Table for {name} (15.26).")
    menu.option(Option.DONE, f"Leave {name} alone")
    menu.option(Option.INCIDENT, f"Roll for {name}", roll_on(europe, "diplomatic incident", AXIS, args.country))
    return menu
