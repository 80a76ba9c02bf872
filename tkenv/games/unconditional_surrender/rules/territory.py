"""Who is at war with whom, where each country's counters may go (10.3), and the weather there (11)."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .lands import (
    BELGIUM,
    BRITAIN,
    CYPRUS,
    DENMARK,
    EAST_PRUSSIA,
    EASTERN_USSR,
    ESTONIA,
    FRANCE,
    GERMANY,
    IRELAND,
    LATVIA,
    LITHUANIA,
    NETHERLANDS,
    NORWAY,
    NUM_AREAS,
    NUM_COUNTRIES,
    OCEANS,
    POLAND,
    SEA,
    TURKEY,
    UK,
    USSR,
    VICHY,
    WESTERN_USSR,
)
from .state import State
from .terms import AXIS, COLD, FAIR, MILD, POOR, SOVIET, WARM, WESTERN, Status, Timer

EAST_FRONT, WEST_FRONT = range(2)
_POLICY_EVALUATION = int(Timer.POLICY_EVALUATION)


@kernel
def faction_of(board: Board, state: State, unit: int) -> int:
    return state.countries[board.prints[unit].nation].faction


@kernel
def foes_of(faction: int) -> int:
    """As bits. Each faction is the enemy of both others (2.3)."""
    return 7 ^ 1 << faction


@kernel
def serves(state: State, nation: int, faction: int) -> bool:
    return state.countries[nation].faction == faction and state.countries[nation].status == Status.ACTIVE


@kernel
def is_restrained(state: State, faction: int) -> bool:
    """Whether an Allied faction's own policy is in effect."""
    return state.world.appeasement if faction == WESTERN else faction == SOVIET and state.world.pact


@kernel
def at_war(state: State, ours: int, theirs: int) -> bool:
    return ours != theirs and not (min(ours, theirs) == AXIS and is_restrained(state, max(ours, theirs)))


@kernel
def owner_of(board: Board, state: State, place: int) -> int:
    return state.areas[board.hexes[place].area].country


@kernel
def may_enter(board: Board, state: State, unit: int, place: int) -> bool:
    return has(state.countries[board.prints[unit].nation].enters, board.hexes[place].area)


@kernel
def may_end(board: Board, state: State, unit: int, place: int) -> bool:
    return has(state.countries[board.prints[unit].nation].ends, board.hexes[place].area)


@kernel
def is_occupied_ussr(state: State, area: int) -> bool:
    """Whether the area is in Occupied USSR, while there is one (13.2.1.1)."""
    return state.areas[area].country == USSR and (area == WESTERN_USSR or state.areas[area].ceded)


@kernel
def _may_cross(board: Board, state: State, nation: int, area: int) -> bool:
    ours, owner = state.countries[nation].faction, state.areas[area].country
    theirs = state.countries[owner].faction
    if state.world.treaty and nation == USSR:
        return owner == USSR and not is_occupied_ussr(state, area)
    if area == SEA or area == OCEANS:
        return area == SEA or ours == WESTERN
    if theirs == NONE or (area == EASTERN_USSR and nation != USSR):
        return False
    if state.world.treaty and owner == USSR and ours == (SOVIET if is_occupied_ussr(state, area) else AXIS):
        return False
    if board.cooperation_limits and ours == SOVIET and theirs == WESTERN and (owner == UK or owner == FRANCE):
        return False
    if board.cooperation_limits and ours == WESTERN and owner == USSR:
        return False
    return theirs == ours or (at_war(state, ours, theirs) and not is_restrained(state, ours))


@kernel
def _chart_country(board: Board, state: State, nation: int) -> None:
    country = state.countries[nation]
    keeps_out = board.cooperation_limits and nation != GERMANY and not UK <= nation <= USSR
    for area in range(NUM_AREAS):
        if _may_cross(board, state, nation, area):
            owner = state.areas[area].country
            country.crosses |= 1 << area
            if not (keeps_out and owner != nation and serves(state, owner, country.faction)):
                country.enters |= 1 << area
    stays_home = is_restrained(state, country.faction) and state.tracks[_POLICY_EVALUATION].due == 0
    country.ends = country.enters & (country.owned | 1 << OCEANS) if stays_home else country.enters


@kernel
def _chart_alarms(board: Board, state: State) -> None:
    """In the order of `Occasion` (13.8, 13.3, 13.4, 13.6, 13.7)."""
    countries = state.countries
    homelands, russia = countries[FRANCE].mainland | countries[UK].mainland, countries[USSR].owned
    colonies = (countries[FRANCE].owned | countries[UK].owned) & ~homelands
    baltic = countries[ESTONIA].owned | countries[LATVIA].owned | countries[LITHUANIA].owned
    beside = colonies | countries[TURKEY].owned * has(colonies, CYPRUS)
    for area in range(NUM_AREAS):
        if board.regions[area].borders & colonies:
            beside |= countries[state.areas[area].country].owned & ~homelands
    state.alarms[0] = homelands | countries[BELGIUM].owned | countries[NETHERLANDS].owned | countries[IRELAND].owned
    state.alarms[1] = russia | baltic | countries[POLAND].owned * serves(state, POLAND, AXIS)
    state.alarms[2], state.alarms[3], state.alarms[4] = beside, russia, russia


@kernel
def chart_borders(board: Board, state: State) -> None:
    """Work out every set of areas again, after a change of policy, status or border."""
    countries = state.countries
    for nation in range(NUM_COUNTRIES):
        country = countries[nation]
        country.owned = country.mainland = country.crosses = country.enters = country.ends = 0
    for area in range(NUM_AREAS):
        if state.areas[area].country:
            countries[state.areas[area].country].owned |= 1 << area
            countries[state.areas[area].country].mainland |= (0 if state.areas[area].overseas else 1) << area
    for nation in range(NUM_COUNTRIES):
        if countries[nation].status == Status.ACTIVE:
            _chart_country(board, state, nation)
    east = countries[LITHUANIA].owned | countries[POLAND].owned | countries[USSR].owned
    west = countries[BELGIUM].owned | countries[DENMARK].owned | countries[NETHERLANDS].owned | countries[NORWAY].owned
    state.fronts[EAST_FRONT] = east | 1 << EAST_PRUSSIA
    state.fronts[WEST_FRONT] = west | countries[FRANCE].mainland | countries[VICHY].mainland | 1 << BRITAIN
    _chart_alarms(board, state)


@kernel
def weather_of(state: State, climate: int) -> int:
    world = state.world
    return world.cold if climate == COLD else world.mild if climate == MILD else world.warm if climate == WARM else FAIR


@kernel
def weather_for(board: Board, state: State, faction: int, hex_: int) -> int:
    """In the Russian Winter the Soviets have their own weather at home (15.23)."""
    climate = board.hexes[hex_].climate
    if state.world.winter and faction == SOVIET and climate == COLD and owner_of(board, state, hex_) == USSR:
        return POOR
    return weather_of(state, climate)
