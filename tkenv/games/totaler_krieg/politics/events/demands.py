"""Demands for land, and what comes of them (15.3, 15.7, 15.12, 15.16, 15.17, 15.22, 15.24).

`args.country` is the country of which the demand is made, and `args.land` the land demanded, or NONE for all of it.
"""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.geography import has_enemy_piece
from ...rules.numbering import DELAY_BOX, NOWHERE, NUM_FACTIONS, POOL
from ...rules.steps import STEPS
from ...rules.terms import (
    AXIS,
    FIRST_POLICY,
    SOVIET,
    WESTERN,
    Cause,
    Group,
    Kind,
    Leaning,
    Option,
    Posture,
    Step,
    Token,
    War,
)
from ..activation import NO_MOBILIZATION_ROLL, activate, activate_as_allied, aligned
from ..casualties import lose_armor_or_infantry
from ..europe import Europe
from ..influence import influence_neutral, leaning_to, set_leaning, shielded_by_civil_war
from ..lands import cede_land
from ..news import news
from ..postures import end_policy, posture_of
from ..rolls import roll_on
from ..war import release_group
from .common import befalls_neutral, grant_blitz, major_of

SEEKS_PROTECTOR = news("roll", "{country} looks for a protector, and rolls {die}.")

CONCESSIONS = {
    "Baltic States": "Baltic States",
    "Finland": "Finnish Frontier",
    "Poland": "Eastern Poland",
    "Rumania": "Bessarabia",
    "Turkey": "Turkish Frontier",
}
ISTANBUL = "e2508"


def _demanded(args: TaskArgs) -> int:
    return args.country if args.land == NONE else args.land


def _holder(europe: Europe, args: TaskArgs) -> int:
    """The Minor Country that has the land demanded, or NONE if there is none to which an event can be applied."""
    country = europe.areas[_demanded(args)].country if _demanded(args) > 0 else NONE
    if country == NONE or europe.board.countries[country].major or europe.board.countries[country].off_limits:
        return NONE
    return NONE if shielded_by_civil_war(europe, country) else country


@STEPS.task
def ceded_land(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.3."""
    country, land, owner = _holder(europe, args), _demanded(args), major_of(europe, args.faction)
    if NONE not in (country, owner):
        europe.announce("15.3", args.faction, country)
        europe.then(garrison_ceded_land(args.faction, land=land), resent_cession(args.faction, country=country))
        cede_land(europe, land, owner)


@STEPS.task
def resent_cession(europe: Europe, args: TaskArgs) -> None:
    """A neutral that has lost land turns away from the side that took it."""
    if not europe.is_neutral(args.country):
        return
    leaning = europe.areas[args.country].leaning
    if leaning == Leaning.NONE:
        set_leaning(
            europe, args.country, leaning_to(_protector(europe, args.country) if args.faction == AXIS else AXIS)
        )
    elif leaning == Leaning.NEUTRALITY or (leaning == Leaning.AXIS) == (args.faction == AXIS):
        set_leaning(europe, args.country, Leaning.NONE)


def _protector(europe: Europe, country: int) -> int:
    if not any(europe.is_active(other, SOVIET) for other in europe.neighbours(europe.lands(country))):
        return europe.in_play(WESTERN)
    die = europe.roll()
    europe.tell(SEEKS_PROTECTOR, country=country, die=die)
    return europe.in_play(WESTERN if die <= 3 else SOVIET)


def _spare_detachments(europe: Europe, faction: int) -> list[int]:
    pool = europe.where((europe.table["faction"] == faction) & (europe.table["place"] == POOL))
    return europe.spare([unit for unit in pool if europe.board.prints[unit].faces[1].kind == Kind.DETACHMENT])


@STEPS.menu(Step.DEPLOY)
def garrison_ceded_land(europe: Europe, args: TaskArgs) -> Menu:
    """A Detachment in a City or Port of `args.land`; or in `args.place` only, if that is given."""
    menu = Menu(f"You may place a Detachment in a City or Port of {europe.name(args.land)} (15.3).")
    menu.option(Option.DONE, "Place no Detachment")
    lands = europe.parts(args.land) if _spare_detachments(europe, args.faction) else []
    for hex_ in (hex_ for land in lands for hex_ in europe.gazetteer.hexes[land] if args.place in (NOWHERE, hex_)):
        suitable = europe.board.hexes[hex_].city or europe.board.hexes[hex_].port
        free = europe.state.cells[hex_].marker == NONE and not has_enemy_piece(europe.state, args.faction, hex_)
        if suitable and free and europe.is_active(europe.country_at(hex_), args.faction):
            label = f"Place a Detachment in {europe.names.describe_place(hex_)}"
            menu.place(hex_, label, choose_garrison(args.faction, place=hex_))
    return menu


@STEPS.menu(Step.FAVOUR)
def choose_garrison(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"Choose the counter for the Detachment in {europe.names.describe_place(args.place)} (15.3).")
    for unit in _spare_detachments(europe, args.faction):
        label = f"Use the back of {europe.names.counters[unit]}"
        menu.counter(unit, label, partial(europe.send, unit, args.place, Cause.DETACHMENT, 1))
    return menu


@STEPS.task
def country_resists(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.7."""
    country, land, major = _holder(europe, args), _demanded(args), major_of(europe, args.faction)
    if NONE in (country, major):
        return
    if args.faction != AXIS and europe.areas[major].posture >= FIRST_POLICY:
        europe.announce("15.7", args.faction, country)
        europe.then(lose_armor_or_infantry(args.faction, country=major))
    elif europe.is_neutral(country):
        europe.announce("15.7", args.faction, country)
        if args.faction == AXIS:
            europe.then(aligned(europe, resist_axis(AXIS, country=country, land=land)))
        else:
            europe.then(activate(AXIS, country=country), press_claim(args.faction, land=land))
    elif args.faction == AXIS and europe.areas[country].posture >= FIRST_POLICY:
        europe.announce("15.7", args.faction, country)
        europe.then(resist_axis(europe.areas[country].faction, country=country, land=land))


@STEPS.task
def resist_axis(europe: Europe, args: TaskArgs) -> None:
    """`args.faction` is the Allied faction that the resisting country is aligned with."""
    posture = posture_of(europe, args.country, args.faction)
    if europe.displays.war == War.PRE_WAR and posture in (Posture.LOCARNO, Posture.CORDON):
        europe.then(roll_on(europe, "international crisis", AXIS, args.country, args.land))
        return
    europe.then(activate(args.faction, country=args.country), press_claim(AXIS, land=args.land))
    end_policy(europe, posture)


@STEPS.task
def press_claim(europe: Europe, args: TaskArgs) -> None:
    europe.areas[args.land].claims |= 1 << args.faction
    grant_blitz(europe, args.faction)


@STEPS.task
def diplomatic_settlement(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.12."""
    country = _holder(europe, args)
    if country == NONE:
        return
    europe.announce("15.12", args.faction, country)
    europe.then(ceded_land(AXIS, country=country, land=args.land))
    if europe.is_neutral(country):
        europe.then(aligned(europe, influence_neutral(AXIS, country=country, land=country)))
    elif europe.areas[country].faction != AXIS:
        europe.then(influence_neutral(europe.areas[country].faction, land=country))


@STEPS.task
def further_concessions(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.16."""
    name, russia = europe.name(args.country), europe.board.powers.russia
    land = europe.find(CONCESSIONS.get(name, ""))
    if NONE in (land, russia):
        return
    again = europe.areas[land].country == russia
    if again:
        land = europe.find("Turkish Straits") if name == "Turkey" else args.country
    if land == NONE or europe.areas[land].country != args.country or not befalls_neutral(europe, "15.16", args):
        return
    europe.then(resent_cession(SOVIET, country=args.country))
    if again:
        place = europe.names.places.index(ISTANBUL) if name == "Turkey" else NOWHERE
        europe.then(garrison_ceded_land(SOVIET, land=land, place=place))
    cede_land(europe, land, russia)


@STEPS.task
def gradual_decline(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.17."""
    country = _holder(europe, args)
    if country != NONE:
        europe.announce("15.17", args.faction, country)
        europe.then(influence_neutral(AXIS, land=country), defer_cession(AXIS, country=country, land=_demanded(args)))


@STEPS.task
def defer_cession(europe: Europe, args: TaskArgs) -> None:
    """Steps 2 and 3 of Gradual Decline. Land for which there is no marker is ceded at once."""
    markers = [unit for unit in europe.markers(Token.CEDED_LAND) if europe.board.prints[unit].land == args.land]
    if markers:
        europe.send(markers[0], DELAY_BOX)
    else:
        cede_land(europe, args.land, europe.board.powers.germany)
    if europe.is_neutral(args.country):
        europe.then(activate_as_allied(AXIS, country=args.country, amount=NO_MOBILIZATION_ROLL))


@STEPS.task
def military_defeat(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.22."""
    if not shielded_by_civil_war(europe, args.country):
        europe.announce("15.22", args.faction, args.country)
        europe.then(lose_armor_or_infantry(AXIS, country=major_of(europe, AXIS)), mobilize_for_war(AXIS))


@STEPS.task
def military_victory(europe: Europe, args: TaskArgs) -> None:
    """Rule 15.24."""
    if not shielded_by_civil_war(europe, args.country):
        europe.announce("15.24", args.faction, args.country)
        europe.then(
            lose_armor_or_infantry(AXIS, country=major_of(europe, AXIS)),
            ceded_land(AXIS, country=args.country, land=args.land),
            *(mobilize_for_war(faction) for faction in range(NUM_FACTIONS) if europe.board.plays[faction]),
        )


@STEPS.task
def mobilize_for_war(europe: Europe, args: TaskArgs) -> None:
    release_group(europe, Group.OUTBREAK_OF_WAR, args.faction)
