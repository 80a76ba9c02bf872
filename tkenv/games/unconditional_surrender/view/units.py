"""Counters and countries, as plain data."""

from dataclasses import dataclass

from tkenv.engine.ruleset import Counter
from tkenv.engine.words import word
from tkenv.jit.records import NONE

from ..pack.ruleset import UnconditionalSurrender
from ..rules.cities import tracks_will
from ..rules.economy import factory_count, income
from ..rules.lands import COUNTRIES, USA
from ..rules.numbering import NOWHERE, TRACK, TURN_NAMES
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, GROUND, SUPPLY_NAMES, Kind, Status

_KINDS = [word(kind) for kind in Kind]


@dataclass(frozen=True)
class Unit(Counter):
    """Any counter. Its `faction` is "" while its country is neutral."""

    type: str = ""  # "infantry", "tank", "fighter", "convoy", "surprise attack"...
    is_army: bool = False
    reduced: bool = False
    sorties: int = 0  # of an air or naval unit, which is spent at 6
    supply: str = "full"  # "full", "low" or "no"
    fortified: bool = False
    acted: bool = False  # it has had its activation in this phase
    assaults: str | None = None  # the hex at which its Assault marker points
    due: str | None = None  # the turn in which it leaves the Turn Track


@dataclass(frozen=True)
class Country:
    name: str
    status: str  # "absent", "neutral", "active" or "conquered"
    faction: str | None
    conqueror: str | None
    leaning: str | None  # the faction that a neutral favours
    strictly_neutral: bool
    will: int | None  # its National Will, while that is counted
    production: int | None  # what it has left to spend in this turn; None for the USA, which has no limit
    income: int | None  # what it would get for a turn
    factories: int  # that count towards its income


def faction_name(faction: int) -> str | None:
    return None if faction == NONE else FACTION_NAMES[faction]


def turn_name(turn: int) -> str:
    return TURN_NAMES[turn] if turn < len(TURN_NAMES) else "after the war"


def units_of(rules: UnconditionalSurrender, state: State, faction: str | None = None) -> list[Unit]:
    """In the order of their numbers. No counter is hidden from anyone."""
    names, sides = rules.names, [faction_name(country.faction) or "" for country in state.countries]
    return [
        Unit(
            name,
            sides[model.nation],
            COUNTRIES[model.nation],
            names.places[each.place],
            0,
            _KINDS[model.kind],
            model.slot == GROUND,
            each.reduced,
            each.sorties,
            SUPPLY_NAMES[each.supply],
            each.fortified,
            each.acted,
            names.places[each.aim] if model.slot == GROUND and each.aim != NOWHERE else None,
            turn_name(each.due) if each.place == TRACK else None,
            face=each.face,
        )
        for name, model, each in zip(names.counters, rules.board.prints, state.counters, strict=False)
    ]


def country_of(rules: UnconditionalSurrender, state: State, nation: int) -> Country:
    country = state.countries[nation]
    active = country.status == Status.ACTIVE
    return Country(
        name=COUNTRIES[nation],
        status=word(Status(country.status)),
        faction=faction_name(country.faction),
        conqueror=faction_name(country.conqueror),
        leaning=faction_name(country.leaning),
        strictly_neutral=country.strict,
        will=country.will if tracks_will(state, nation) else None,
        production=None if nation == USA else country.production * active,
        income=None if nation == USA else income(rules.board, state, nation) * active,
        factories=factory_count(rules.board, state, nation) * active,
    )
