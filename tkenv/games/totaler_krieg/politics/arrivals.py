"""What each marker does as it leaves the Turn Track (7.2, 14)."""

from collections.abc import Callable
from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules.numbering import (
    ASIDE,
    NUM_HEXES,
    POOL,
    REMOVED,
    SOVIET_EVENTS,
    STRATEGIC_WARFARE,
    VP_TRACK,
    WESTERN_EVENTS,
)
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, WESTERN, Cause, Option, Posture, PostureBox, Status, Step, Token, War
from ..rules.victory import AUTOMATIC_VICTORY
from .casualties import eliminate
from .europe import Europe
from .internment import intern_counters
from .lands import cede_land
from .news import news
from .pacific import pacific_limited_war, pacific_total_war
from .postures import end_policy, set_posture
from .rolls import roll_on

MAX_USCL = 4
PLUS_ONE, PLUS_TWO = range(2)

USCL_RISES = news("uscl", "The United States Commitment Level rises to {number} (14.37.2).")
US_ENTERS = news("us entry", "The United States enters the war (14.37.4).")
ON_VP_TRACK = news("vp track", "{unit} is placed in the {number} VP Box (14).")


def _move(europe: Europe, unit: int, place: int) -> None:
    europe.send(unit, place, Cause.ARRIVAL)


def _to_strategic_warfare(europe: Europe, unit: int) -> None:
    _move(europe, unit, STRATEGIC_WARFARE)


def _raise_production(europe: Europe, unit: int) -> None:
    """A marker that follows another of its country makes it +2 (14.21, 14.39)."""
    counter = europe.counters[unit]
    boxed = europe.markers(Token(europe.board.prints[unit].token), at=STRATEGIC_WARFARE)
    earlier = [other for other in boxed if europe.counters[other].nation == counter.nation]
    europe.send(unit, STRATEGIC_WARFARE, Cause.ARRIVAL, PLUS_TWO if earlier else counter.face)
    for other in set(earlier) - {unit}:
        europe.send(other, REMOVED)


def _cede_at_last(europe: Europe, unit: int) -> None:
    """Rule 14.7. From here on `Area` records where the marker is."""
    land, germany = europe.board.prints[unit].land, europe.board.powers.germany
    _move(europe, unit, ASIDE)
    if NONE in (land, germany) or europe.areas[land].country == germany:
        return
    if europe.displays.war != War.PRE_WAR:
        europe.areas[land].claims |= 1 << AXIS
    elif europe.areas[land].country != europe.board.powers.russia:
        cede_land(europe, land, germany)
        for part in europe.parts(land):
            europe.areas[part].expelling = True
        europe.then(intern_counters(AXIS))


def _join_axis_tide(europe: Europe, unit: int) -> int:
    box = min(europe.displays.vp_box, AUTOMATIC_VICTORY - 1) if europe.displays.axis_tide else 0
    _move(europe, unit, VP_TRACK)
    europe.tell(ON_VP_TRACK, unit=unit, number=box)
    return box


def _no_retreat(europe: Europe, unit: int) -> None:
    europe.displays.no_retreat = _join_axis_tide(europe, unit)


def _ss_europa(europe: Europe, unit: int) -> None:
    europe.displays.ss_europa = _join_axis_tide(europe, unit)
    for production in europe.markers(Token.MINOR_COUNTRY_PRODUCTION, faction=AXIS):
        if europe.counters[production].face == PLUS_ONE:
            europe.send(production, REMOVED)


def _increase_uscl(europe: Europe, unit: int) -> None:
    displays = europe.displays
    if displays.uscl < MAX_USCL:
        displays.uscl += 1
        europe.tell(USCL_RISES, number=displays.uscl)
    if displays.uscl < MAX_USCL:
        europe.schedule(unit, europe.turns_to_season(4))
    else:
        _move(europe, unit, REMOVED)


def _us_entry(europe: Europe, unit: int) -> None:
    _move(europe, unit, REMOVED)
    europe.tell(US_ENTERS)
    end_policy(europe, europe.displays.postures[PostureBox.UNITED_STATES].posture)
    set_posture(europe, PostureBox.UNITED_STATES, Posture.WAR)


def _red_army(europe: Europe, unit: int) -> None:
    """It takes the hex that the scenario prints on it, and sweeps the Axis from there (14.29)."""
    printed = europe.board.prints[unit]
    if not printed.num_sites or printed.sites[0] >= NUM_HEXES:
        _move(europe, unit, REMOVED)
        return
    cell = europe.state.cells[printed.sites[0]]
    if cell.marker_faction == AXIS:
        europe.stand_down(cell.marker, Cause.ELIMINATION)
    for victim in list(europe.stack(printed.sites[0])) if cell.ground_faction == AXIS else []:
        eliminate(europe, victim)
    _move(europe, unit, printed.sites[0])


def _materiel_shortages(europe: Europe, unit: int) -> None:
    europe.then(roll_on(europe, "materiel shortages", AXIS), _shortages_set_in(AXIS, unit=unit))


@STEPS.task
def _shortages_set_in(europe: Europe, args: TaskArgs) -> None:
    _to_strategic_warfare(europe, args.unit)


@STEPS.menu(Step.CHOOSE_COURSE)
def _direct_lend_lease(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the Conditional Events Box that receives the Lend-Lease marker (14.17).")
    if europe.board.plays[WESTERN]:
        menu.option(Option.WESTERN, "Let the marker supply France", partial(_move, europe, args.unit, WESTERN_EVENTS))
    if europe.board.plays[SOVIET]:
        menu.option(Option.SOVIET, "Let the marker supply Russia", partial(_move, europe, args.unit, SOVIET_EVENTS))
    return menu


def _annexable(europe: Europe) -> list[int]:
    """Rule 14.30."""
    germany, exempt = europe.board.powers.germany, (europe.board.powers.france, europe.find("Italy"))
    near = europe.neighbours(europe.lands(germany)) if germany != NONE else []
    subjects = [*europe.minors(Status.ACTIVE, AXIS), *europe.minors(Status.CONQUERED)]
    return [country for country in subjects if country in near and country not in exempt]


def _reich_annex(europe: Europe, unit: int) -> None:
    if _annexable(europe):
        europe.then(_choose_annexation(AXIS, unit=unit))
    else:
        _move(europe, unit, REMOVED)


@STEPS.menu(Step.CHOOSE_TARGET)
def _choose_annexation(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose a country to make part of Germany. Its counters leave the game (14.30).")
    for country in _annexable(europe):
        capital = europe.board.countries[country].capital
        place = partial(_move, europe, args.unit, capital if 0 <= capital < NUM_HEXES else REMOVED)
        annex = partial(cede_land, europe, country, europe.board.powers.germany, annexed=True)
        menu.country(country, f"Annex {europe.name(country)}", place, annex)
    return menu


_ARRIVALS: dict[int, Callable[[Europe, int], None]] = {
    Token.AIRMOBILE_DOCTRINE: partial(_move, place=POOL),
    Token.SURFACE_RAIDERS: partial(_move, place=POOL),
    Token.ATOMIC_DEVASTATION: partial(_move, place=ASIDE),
    Token.CIVIL_WAR_CENTER: partial(_move, place=ASIDE),
    Token.CIVIL_WAR_STRONGHOLD: partial(_move, place=ASIDE),
    Token.ENFORCED_PEACE: partial(_move, place=REMOVED),
    Token.VE_DAY: partial(_move, place=REMOVED),
    Token.CEDED_LAND: _cede_at_last,
    Token.INCREASE_USCL: _increase_uscl,
    Token.LEND_LEASE: lambda europe, unit: europe.then(_direct_lend_lease(WESTERN, unit=unit)),
    Token.MATERIEL_SHORTAGES: _materiel_shortages,
    Token.MINOR_COUNTRY_PRODUCTION: _raise_production,
    Token.WAR_ECONOMY: _raise_production,
    Token.NO_RETREAT: _no_retreat,
    Token.SS_EUROPA: _ss_europa,
    Token.PACIFIC_LIMITED_WAR: lambda europe, unit: europe.then(pacific_limited_war(AXIS, unit=unit)),
    Token.PACIFIC_TOTAL_WAR: lambda europe, unit: europe.then(pacific_total_war(AXIS, unit=unit)),
    Token.RED_ARMY: _red_army,
    Token.REICH_ANNEX: _reich_annex,
    Token.US_ENTRY: _us_entry,
}


@STEPS.task
def marker_arrives(europe: Europe, args: TaskArgs) -> None:
    """The marker `args.unit` takes effect, whether it comes from the Turn Track or straight from a card."""
    if europe.counters[args.unit].place != REMOVED:
        _ARRIVALS.get(europe.board.prints[args.unit].token, _to_strategic_warfare)(europe, args.unit)
