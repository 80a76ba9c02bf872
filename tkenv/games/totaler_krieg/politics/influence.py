"""Influence (15.19), and the markers in a Minor Country that events place and remove (14.9, 14.13, 14.14, 14.23)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.numbering import NUM_HEXES, REMOVED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, REPUBLICAN, Leaning, Option, Posture, Status, Step, Token, War
from .activation import activate
from .europe import Europe
from .news import EVENT_RULES, news
from .postures import posture_of

MAY_INFLUENCE = news("event", "{faction} may apply {event} to {country}.")
UNUSED = news("no effect", "{faction} places and removes no marker in {country}.")
LEANS = news("influence", "{country} receives a marker: {leaning}.")
LEANS_NO_MORE = news("influence", "{country} loses its marker: {leaning}.")
STRONGHOLD_LOST = news("influence", "The Stronghold marker in {country} is removed.")
FULLY_INVOLVED = news("influence", "{country} loses its Free Passage marker.")
OPEN_TO_OCCUPATION = news("influence", "{country} loses its No Occupation marker.")
UNMOVED = news("no result", "No Result: the event does not apply to {country}, which is in Civil War (13.8.4).")


def leaning_to(faction: int) -> Leaning:
    return Leaning(faction + 1)


def leans_away(europe: Europe, country: int, faction: int) -> bool:
    """Whether the country has a Neutrality marker, or an enemy's Influence marker."""
    return europe.areas[country].leaning not in (Leaning.NONE, leaning_to(faction))


def name_leaning(europe: Europe, country: int) -> str:
    leaning = Leaning(europe.areas[country].leaning)
    return "Neutrality marker" if leaning == Leaning.NEUTRALITY else f"{leaning.name.title()} Influence marker"


def set_leaning(europe: Europe, country: int, leaning: int) -> None:
    """Place an Influence or Neutrality marker, or with Leaning.NONE remove the one that is there."""
    before, europe.areas[country].leaning = europe.areas[country].leaning, leaning
    europe.tell(LEANS if leaning else LEANS_NO_MORE, country=country, leaning=leaning or before)


def stronghold_in(europe: Europe, country: int) -> int:
    """The Stronghold marker in a country, or NONE."""
    for unit in europe.markers(Token.CIVIL_WAR_STRONGHOLD):
        place = europe.counters[unit].place
        if place < NUM_HEXES and europe.country_at(place) == country:
            return unit
    return NONE


def has_enemy_stronghold(europe: Europe, country: int, faction: int) -> bool:
    unit = stronghold_in(europe, country)
    if unit == NONE:
        return False
    return faction != (europe.displays.republican_support if europe.counters[unit].face == REPUBLICAN else AXIS)


def may_remove_stronghold(europe: Europe, country: int) -> bool:
    return europe.displays.civil_war == NONE and stronghold_in(europe, country) != NONE


def remove_stronghold(europe: Europe, country: int) -> None:
    """The Republican Support marker goes with it."""
    europe.send(stronghold_in(europe, country), REMOVED)
    europe.displays.republican_support = NONE
    europe.tell(STRONGHOLD_LOST, country=country)


def end_free_passage(europe: Europe, country: int) -> None:
    europe.areas[country].free_passage = False
    europe.tell(FULLY_INVOLVED, country=country)


def _end_no_occupation(europe: Europe, country: int) -> None:
    europe.areas[country].no_occupation = False
    europe.tell(OPEN_TO_OCCUPATION, country=country)


def is_in_civil_war(europe: Europe, country: int) -> bool:
    return country != NONE and country == europe.displays.civil_war


def shielded_by_civil_war(europe: Europe, country: int) -> bool:
    """Whether an event is No Result by rule 13.8.4, which is then logged."""
    if is_in_civil_war(europe, country):
        europe.tell(UNMOVED, country=country)
    return is_in_civil_war(europe, country)


def open_to_events(europe: Europe) -> list[int]:
    """The neutrals that an event may be applied to (13.8.4)."""
    return [country for country in europe.neutrals() if not is_in_civil_war(europe, country)]


def _may_enlist(europe: Europe, country: int, faction: int) -> bool:
    if europe.areas[country].leaning != leaning_to(faction) or has_enemy_stronghold(europe, country, faction):
        return False
    if faction == AXIS or europe.displays.war != War.PRE_WAR:
        return True
    return posture_of(europe, country, faction) not in (Posture.LOCARNO, Posture.CORDON)


@STEPS.task
def influence(europe: Europe, args: TaskArgs) -> None:
    """Apply Influence to `args.country`."""
    applies = europe.is_neutral(args.country) or europe.is_active(args.country, args.faction)
    if applies and not shielded_by_civil_war(europe, args.country):
        europe.tell(MAY_INFLUENCE, faction=args.faction, event=EVENT_RULES.index("15.19"), country=args.country)
        europe.then(use_influence(args.faction, country=args.country))


@STEPS.menu(Step.CHOOSE_COURSE)
def use_influence(europe: Europe, args: TaskArgs) -> Menu:
    faction, country, area, name = args.faction, args.country, europe.areas[args.country], europe.name(args.country)
    menu = Menu(f"Choose how to use Influence in {name} (15.19).")
    menu.option(Option.DONE, "Do nothing", partial(europe.tell, UNUSED, faction=faction, country=country))
    if area.status == Status.ACTIVE:
        if area.free_passage:
            label = f"Remove the Free Passage marker from {name}"
            menu.option(Option.WIDER_INVOLVEMENT, label, partial(end_free_passage, europe, country))
        if area.no_occupation:
            label = f"Remove the No Occupation marker from {name}"
            menu.option(Option.REMOVE, label, partial(_end_no_occupation, europe, country))
        return menu
    if may_remove_stronghold(europe, country):
        label = f"Remove the Stronghold marker from {name}"
        menu.option(Option.REMOVE_STRONGHOLD, label, partial(remove_stronghold, europe, country))
    if leans_away(europe, country, faction):
        label = f"Remove the {name_leaning(europe, country)} from {name}"
        menu.option(Option.REMOVE_MARKER, label, partial(set_leaning, europe, country, Leaning.NONE))
    elif area.leaning == Leaning.NONE and not has_enemy_stronghold(europe, country, faction):
        label = f"Place your Influence marker in {name}"
        menu.option(Option.INFLUENCE, label, partial(set_leaning, europe, country, leaning_to(faction)))
    elif _may_enlist(europe, country, faction):
        menu.option(Option.ACTIVATE, f"Activate {name} on your side", activate(faction, country=country))
    return menu


def _offer_influence(europe: Europe, prompt: str, args: TaskArgs, countries: list[int]) -> Menu:
    near = countries if args.land == NONE else europe.neighbours(europe.lands(args.land) or europe.parts(args.land))
    menu = Menu(prompt)
    for country in countries:
        if country in near:
            menu.country(
                country, f"Apply Influence to {europe.name(country)}", influence(args.faction, country=country)
            )
    return menu


def open_to_influence(europe: Europe, faction: int) -> list[int]:
    """The neutral and friendly minors in which Influence could do anything."""
    areas, friends = europe.areas, europe.minors(Status.ACTIVE, faction)
    return open_to_events(europe) + [each for each in friends if areas[each].free_passage or areas[each].no_occupation]


@STEPS.menu(Step.CHOOSE_FRIEND)
def influence_neighbour(europe: Europe, args: TaskArgs) -> Menu:
    """Select a neutral or friendly minor that borders the area `args.land`, or any if that is NONE, for Influence."""
    countries = open_to_influence(europe, args.faction)
    return _offer_influence(europe, "Choose a country for Influence (15.19).", args, countries)


@STEPS.menu(Step.CHOOSE_FRIEND)
def influence_neutral(europe: Europe, args: TaskArgs) -> Menu:
    """The same among neutrals only."""
    return _offer_influence(europe, "Choose a neutral for Influence (15.19).", args, open_to_events(europe))
