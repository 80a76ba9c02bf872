"""Demands for land, and what comes of them (15.3, 15.7, 15.12, 15.16, 15.17, 15.22, 15.24).

`on.country` is the country of which the demand is made, and `on.land` the land demanded, or NONE for all of it.
"""

from functools import partial

from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.politics.activation import NO_MOBILIZATION_ROLL, activate, activate_as_allied, aligned
from tkenv.games.totaler_krieg.politics.casualties import lose_armor_or_infantry
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.events.common import befalls_neutral, grant_blitz, major_of
from tkenv.games.totaler_krieg.politics.influence import (
    influence_neutral,
    leaning_to,
    set_leaning,
    shielded_by_civil_war,
)
from tkenv.games.totaler_krieg.politics.lands import cede_land
from tkenv.games.totaler_krieg.politics.news import news
from tkenv.games.totaler_krieg.politics.postures import end_policy, posture_of
from tkenv.games.totaler_krieg.politics.rolls import roll_on
from tkenv.games.totaler_krieg.politics.tasks import Menu, On, decision, procedure
from tkenv.games.totaler_krieg.politics.war import release_group
from tkenv.games.totaler_krieg.rules.geography import has_enemy_piece
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    DELAY_BOX,
    FIRST_POLICY,
    NOWHERE,
    NUM_FACTIONS,
    POOL,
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

SEEKS_PROTECTOR = news("roll", "{country} looks for a protector, and rolls {die}.")

CONCESSIONS = {
    "Baltic States": "Baltic States",
    "Finland": "Finnish Frontier",
    "Poland": "Eastern Poland",
    "Rumania": "Bessarabia",
    "Turkey": "Turkish Frontier",
}
ISTANBUL = "e2508"


def _demanded(on: On) -> int:
    return on.country if on.land == NONE else on.land


def _holder(europe: Europe, on: On) -> int:
    """The Minor Country that has the land demanded, or NONE if there is none to which an event can be applied."""
    country = europe.areas[_demanded(on)].country if _demanded(on) > 0 else NONE
    if country == NONE or europe.board.countries[country].major or europe.board.countries[country].off_limits:
        return NONE
    return NONE if shielded_by_civil_war(europe, country) else country


@procedure
def ceded_land(europe: Europe, on: On) -> None:
    """Rule 15.3."""
    country, land, owner = _holder(europe, on), _demanded(on), major_of(europe, on.faction)
    if NONE not in (country, owner):
        europe.announce("15.3", on.faction, country)
        europe.then(garrison_ceded_land(on.faction, land=land), resent_cession(on.faction, country=country))
        cede_land(europe, land, owner)


@procedure
def resent_cession(europe: Europe, on: On) -> None:
    """A neutral that has lost land turns away from the side that took it."""
    if not europe.is_neutral(on.country):
        return
    leaning = europe.areas[on.country].leaning
    if leaning == Leaning.NONE:
        set_leaning(europe, on.country, leaning_to(_protector(europe, on.country) if on.faction == AXIS else AXIS))
    elif leaning == Leaning.NEUTRALITY or (leaning == Leaning.AXIS) == (on.faction == AXIS):
        set_leaning(europe, on.country, Leaning.NONE)


def _protector(europe: Europe, country: int) -> int:
    if not any(europe.is_active(other, SOVIET) for other in europe.neighbours(europe.lands(country))):
        return europe.in_play(WESTERN)
    die = europe.roll()
    europe.tell(SEEKS_PROTECTOR, country=country, die=die)
    return europe.in_play(WESTERN if die <= 3 else SOVIET)


def _spare_detachments(europe: Europe, faction: int) -> list[int]:
    pool = europe.where((europe.table["faction"] == faction) & (europe.table["place"] == POOL))
    return europe.spare([unit for unit in pool if europe.board.prints[unit].faces[1].kind == Kind.DETACHMENT])


@decision(Step.DEPLOY)
def garrison_ceded_land(europe: Europe, on: On) -> Menu:
    """A Detachment in a City or Port of `on.land`; or in `on.place` only, if that is given."""
    menu = Menu(f"You may place a Detachment in a City or Port of {europe.name(on.land)} (15.3).")
    menu.option(Option.DONE, "Place no Detachment")
    lands = europe.parts(on.land) if _spare_detachments(europe, on.faction) else []
    for hex_ in (hex_ for land in lands for hex_ in europe.gazetteer.hexes[land] if on.place in (NOWHERE, hex_)):
        suitable = europe.board.hexes[hex_].city or europe.board.hexes[hex_].port
        free = europe.state.cells[hex_].marker == NONE and not has_enemy_piece(europe.state, on.faction, hex_)
        if suitable and free and europe.is_active(europe.country_at(hex_), on.faction):
            label = f"Place a Detachment in {europe.names.describe_place(hex_)}"
            menu.place(hex_, label, choose_garrison(on.faction, place=hex_))
    return menu


@decision(Step.FAVOUR)
def choose_garrison(europe: Europe, on: On) -> Menu:
    menu = Menu(f"Choose the counter for the Detachment in {europe.names.describe_place(on.place)} (15.3).")
    for unit in _spare_detachments(europe, on.faction):
        label = f"Use the back of {europe.names.counters[unit]}"
        menu.counter(unit, label, partial(europe.send, unit, on.place, Cause.DETACHMENT, 1))
    return menu


@procedure
def country_resists(europe: Europe, on: On) -> None:
    """Rule 15.7."""
    country, land, major = _holder(europe, on), _demanded(on), major_of(europe, on.faction)
    if NONE in (country, major):
        return
    if on.faction != AXIS and europe.areas[major].posture >= FIRST_POLICY:
        europe.announce("15.7", on.faction, country)
        europe.then(lose_armor_or_infantry(on.faction, country=major))
    elif europe.is_neutral(country):
        europe.announce("15.7", on.faction, country)
        if on.faction == AXIS:
            europe.then(aligned(europe, resist_axis(AXIS, country=country, land=land)))
        else:
            europe.then(activate(AXIS, country=country), press_claim(on.faction, land=land))
    elif on.faction == AXIS and europe.areas[country].posture >= FIRST_POLICY:
        europe.announce("15.7", on.faction, country)
        europe.then(resist_axis(europe.areas[country].faction, country=country, land=land))


@procedure
def resist_axis(europe: Europe, on: On) -> None:
    """`on.faction` is the Allied faction that the resisting country is aligned with."""
    posture = posture_of(europe, on.country, on.faction)
    if europe.displays.war == War.PRE_WAR and posture in (Posture.LOCARNO, Posture.CORDON):
        europe.then(roll_on(europe, "international crisis", AXIS, on.country, on.land))
        return
    europe.then(activate(on.faction, country=on.country), press_claim(AXIS, land=on.land))
    end_policy(europe, posture)


@procedure
def press_claim(europe: Europe, on: On) -> None:
    europe.areas[on.land].claims |= 1 << on.faction
    grant_blitz(europe, on.faction)


@procedure
def diplomatic_settlement(europe: Europe, on: On) -> None:
    """Rule 15.12."""
    country = _holder(europe, on)
    if country == NONE:
        return
    europe.announce("15.12", on.faction, country)
    europe.then(ceded_land(AXIS, country=country, land=on.land))
    if europe.is_neutral(country):
        europe.then(aligned(europe, influence_neutral(AXIS, country=country, land=country)))
    elif europe.areas[country].faction != AXIS:
        europe.then(influence_neutral(europe.areas[country].faction, land=country))


@procedure
def further_concessions(europe: Europe, on: On) -> None:
    """Rule 15.16."""
    name, russia = europe.name(on.country), europe.board.powers.russia
    land = europe.find(CONCESSIONS.get(name, ""))
    if NONE in (land, russia):
        return
    again = europe.areas[land].country == russia
    if again:
        land = europe.find("Turkish Straits") if name == "Turkey" else on.country
    if land == NONE or europe.areas[land].country != on.country or not befalls_neutral(europe, "15.16", on):
        return
    europe.then(resent_cession(SOVIET, country=on.country))
    if again:
        place = europe.names.places.index(ISTANBUL) if name == "Turkey" else NOWHERE
        europe.then(garrison_ceded_land(SOVIET, land=land, place=place))
    cede_land(europe, land, russia)


@procedure
def gradual_decline(europe: Europe, on: On) -> None:
    """Rule 15.17."""
    country = _holder(europe, on)
    if country != NONE:
        europe.announce("15.17", on.faction, country)
        europe.then(influence_neutral(AXIS, land=country), defer_cession(AXIS, country=country, land=_demanded(on)))


@procedure
def defer_cession(europe: Europe, on: On) -> None:
    """Steps 2 and 3 of Gradual Decline. Land for which there is no marker is ceded at once."""
    markers = [unit for unit in europe.markers(Token.CEDED_LAND) if europe.board.prints[unit].land == on.land]
    if markers:
        europe.send(markers[0], DELAY_BOX)
    else:
        cede_land(europe, on.land, europe.board.powers.germany)
    if europe.is_neutral(on.country):
        europe.then(activate_as_allied(AXIS, country=on.country, amount=NO_MOBILIZATION_ROLL))


@procedure
def military_defeat(europe: Europe, on: On) -> None:
    """Rule 15.22."""
    if not shielded_by_civil_war(europe, on.country):
        europe.announce("15.22", on.faction, on.country)
        europe.then(lose_armor_or_infantry(AXIS, country=major_of(europe, AXIS)), mobilize_for_war(AXIS))


@procedure
def military_victory(europe: Europe, on: On) -> None:
    """Rule 15.24."""
    if not shielded_by_civil_war(europe, on.country):
        europe.announce("15.24", on.faction, on.country)
        europe.then(
            lose_armor_or_infantry(AXIS, country=major_of(europe, AXIS)),
            ceded_land(AXIS, country=on.country, land=on.land),
            *(mobilize_for_war(faction) for faction in range(NUM_FACTIONS) if europe.board.plays[faction]),
        )


@procedure
def mobilize_for_war(europe: Europe, on: On) -> None:
    release_group(europe, Group.OUTBREAK_OF_WAR, on.faction)
