"""Collapse and conquest (13.2)."""

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules import cities, pieces
from ..rules.events import EVENTS
from ..rules.lands import (
    ALSACE,
    BALTIC_STATES,
    CORRIDOR,
    EASTERN_POLAND,
    FRANCE,
    GERMANY,
    ITALY,
    NUM_AREAS,
    POLAND,
    SOVIET_CLAIMS,
    UK,
    USA,
    USSR,
    VICHY_AREAS,
    VICHY_LANDS,
)
from ..rules.numbering import NOWHERE, NUM_HEXES, REMOVED, turn_of, year_of
from ..rules.steps import STEPS
from ..rules.terms import AXIS, GROUND, SOVIET, WESTERN, Cause, Kind, Mode, Occasion, Option, Status, Step, Timer
from ..rules.territory import is_occupied_ussr
from .diplomacy import ANYWHERE, add_sway, political_success, release_unit
from .europe import Europe

FOR_A_MINOR, FOR_A_POWER, FOR_A_COLLAPSE = 2, 8, 16  # the National Will that Germany gains

COLLAPSES = EVENTS.news("collapse", "{country} collapses.")
CONQUERED = EVENTS.news("conquest", "{country} is conquered by {faction}.")
TREATY = EVENTS.news("policy", "The Moscow Treaty takes effect, until {turn} at the earliest.")
VICHY_FORMED = EVENTS.news("activation", "Vichy, French North Africa and Syria become neutral countries.")


@STEPS.task
def collapse(europe: Europe, args: TaskArgs) -> None:
    """The amount is the country."""
    board, state, nation = europe.board, europe.state, args.amount
    if not cities.must_collapse(board, state, nation):
        return
    country = state.countries[nation]
    armies = (unit for unit in europe.units_in(country.mainland) if board.prints[unit].slot == GROUND)
    invaded = any(europe.faction_of(unit) != country.faction for unit in armies)
    if invaded and cities.mainland_cities(board, state, nation)[1] and nation not in (UK, USA, USSR):
        _conquer(europe, nation)
        return
    europe.tell(COLLAPSES, country=nation)
    first, country.collapsed = not country.collapsed, True
    for unit in europe.units_of(nation):
        pieces.lose_step(board, state, europe.scratch, unit, Cause.LOSS)
    if nation not in (UK, USA, USSR):
        country.will = (board.nations[nation].will + 1) // 2
        return
    country.will = 0
    europe.gain_will(GERMANY, FOR_A_COLLAPSE * first)
    withdrawals = _sign_treaty(europe) if nation == USSR else []
    europe.then(*withdrawals, release_unit(AXIS, country=GERMANY), *_triumph(europe))


def _triumph(europe: Europe) -> list[Call]:
    if not europe.board.politics:
        return []
    europe.add_friend_to_cup(AXIS)
    return [political_success(AXIS, amount=ANYWHERE)]


def _sign_treaty(europe: Europe) -> list[Call]:
    """13.2.1.1. Returns the repatriations."""
    board, state, ussr = europe.board, europe.state, europe.state.countries[USSR]
    for counter in europe.counters_of(USSR):
        if board.prints[counter].kind == Kind.FORT and state.counters[counter].place < NUM_HEXES:
            europe.take_out(counter, REMOVED)
        state.counters[counter].fortified = False
    europe.redraw()
    occupied = sum(is_occupied_ussr(state, area) << area for area in range(NUM_AREAS))
    active, invaders = ussr.owned & ~occupied, europe.units_in(ussr.owned & ~occupied, AXIS)
    germans = [unit for unit in invaders if board.prints[unit].nation == GERMANY]
    abroad = [unit for unit in europe.units_in(~active, SOVIET) if board.prints[unit].nation == USSR]
    calls = europe.bring(germans, Mode.OCCUPYING)
    leaving = {*invaders, *abroad, *europe.units_in(occupied, SOVIET)} - {*germans}
    calls += europe.bring(sorted(leaving), Mode.REPATRIATED)
    for unit in europe.units_in(ussr.owned, AXIS, SOVIET):
        state.counters[unit].recalled, state.counters[unit].aim = True, NOWHERE
    europe.lift_markers(active)
    pieces.end_activation(state)
    europe.set_control(occupied, AXIS)
    europe.set_control(active, SOVIET)
    year, short = year_of(state.turn), board.last_turn == turn_of(1944, "Jul")
    due = turn_of(1943, "Jun") if year == 1942 and short else turn_of(year + 1, "Dec")
    ussr.lost, state.world.treaty, state.tracks[Timer.MOSCOW_TREATY].due = 0, True, due
    europe.tell(TREATY, turn=due)
    europe.redraw()
    return calls


def _conquer(europe: Europe, nation: int) -> None:
    """13.2.2"""
    country, victor = europe.state.countries[nation], europe.state.phasing
    country.status, country.conqueror, country.will, country.production = Status.CONQUERED, victor, 0, 0
    europe.tell(CONQUERED, country=nation, faction=victor)
    europe.remove_counters(nation)
    europe.redraw()
    if nation == FRANCE:
        country.conqueror = AXIS
        europe.then(*_triumph(europe), fall_of_france(AXIS))
        return
    # The Axis gains as well when one Ally conquers the other's country.
    gainers = [victor, *[AXIS] * (AXIS not in (victor, country.faction))] if europe.board.politics else []
    spoils = [call for faction in gainers for call in (befriend(faction), after_conquest(faction, country=nation))]
    spoils += [soviet_spoils(SOVIET, country=nation)] * (victor == SOVIET)  # last, since it may move a border
    europe.then(*spoils, *[axis_spoils(AXIS, country=nation)] * (country.faction != AXIS))


@STEPS.task
def befriend(europe: Europe, args: TaskArgs) -> None:
    europe.add_friend_to_cup(args.faction)


@STEPS.menu(Step.CHOOSE_COUNTRY)
def after_conquest(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"The conquest of {europe.name(args.country)} may sway one neutral country (13.2.2).")
    beside = europe.borders(europe.state.countries[args.country].owned)
    menu.option(Option.DONE, "Sway none")
    for nation in europe.neutrals():
        add_sway(europe, menu, args.faction, nation, bool(beside & europe.state.countries[nation].owned), False)
    return menu


def _annex(europe: Europe, area: int) -> list[Call]:
    """Germany takes an area, and its allies' units leave."""
    allies = [unit for unit in europe.units_in(1 << area, AXIS) if europe.board.prints[unit].nation != GERMANY]
    leaving = europe.bring(allies, Mode.REPATRIATED)
    if europe.is_active(GERMANY):
        europe.cede(area, GERMANY)
    return leaving + _expel(europe, area)


def _expel(europe: Europe, area: int) -> list[Call]:
    """Units leave an area that its new owner's borders have closed to them."""
    prints, countries = europe.board.prints, europe.state.countries
    barred = [unit for unit in europe.units_in(1 << area) if not countries[prints[unit].nation].crosses >> area & 1]
    return europe.bring(barred, Mode.REPATRIATED)


@STEPS.task
def axis_spoils(europe: Europe, args: TaskArgs) -> None:
    state, nation, calls = europe.state, args.country, [release_unit(AXIS, country=GERMANY)]
    europe.gain_will(GERMANY, FOR_A_POWER if nation == ITALY else FOR_A_MINOR)
    if nation == ITALY:
        europe.add_friend_to_cup(AXIS)
    if nation == POLAND and state.countries[POLAND].conqueror == AXIS:
        calls += _annex(europe, CORRIDOR)
        if state.world.pact and europe.is_active(USSR) and not state.areas[EASTERN_POLAND].ceded:
            calls += europe.bring(europe.units_in(1 << EASTERN_POLAND, AXIS, WESTERN), Mode.REPATRIATED)
            europe.lift_markers(1 << EASTERN_POLAND)
            europe.cede(EASTERN_POLAND, USSR)
            calls.append(release_unit(SOVIET, country=USSR))
    europe.then(*calls)


@STEPS.task
def soviet_spoils(europe: Europe, args: TaskArgs) -> None:
    area, country = SOVIET_CLAIMS.get(args.country), europe.state.countries[args.country]
    if not europe.has_occurred(Occasion.EAST_INVADED):
        europe.then(release_unit(SOVIET, country=USSR))
    if area and not europe.state.areas[area].ceded:
        country.status = Status.ABSENT if args.country in BALTIC_STATES else country.status
        europe.cede(area, USSR)
        europe.then(*_expel(europe, area))


@STEPS.task
def fall_of_france(europe: Europe, args: TaskArgs) -> None:
    """13.2.2.1, from step 3."""
    state = europe.state
    europe.delay(europe.waiting(UK, Kind.FREE_FORCES), 6)
    europe.delay(europe.waiting(UK, Kind.PARTISANS), 6 if europe.has_occurred(Occasion.EAST_INVADED) else 18)
    europe.gain_will(GERMANY, FOR_A_POWER)
    calls = [*_annex(europe, ALSACE), release_unit(AXIS, country=GERMANY)]
    if state.world.pact:
        areas = sum(1 << area for area in VICHY_AREAS)
        calls += europe.bring(europe.units_in(areas), Mode.REPATRIATED)
        europe.lift_markers(areas)
        for area, (nation, overseas) in VICHY_AREAS.items():
            state.areas[area].country, state.areas[area].overseas = nation, overseas
        for nation in VICHY_LANDS:
            state.countries[nation].status = Status.NEUTRAL
        europe.set_control(areas, NONE)
        europe.tell(VICHY_FORMED)
        europe.redraw()
    europe.then(*calls)
