"""What depends only on the borders and on who holds each city: land masses, the way to the enemy's cities, and supply.

Each part is kept with a hash of what it depends on, so a game's memory never changes a result.
"""

from typing import Annotated

from tkenv.hexmap.search import Search, arrive, begin, reach, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import I8, I16, I64, NONE, Flag, Record, array, record

from ..rules.board import Board, has
from ..rules.cities import will_at
from ..rules.lands import AREAS, BELGIUM, EASTERN_USSR, NETHERLANDS, NUM_AREAS, POLAND, USSR
from ..rules.numbering import MAX_CITIES, NUM_PLACES
from ..rules.state import State
from ..rules.terms import AXIS, GROUND, NUM_FACTIONS, SOVIET, WESTERN, Status
from ..rules.territory import at_war, foes_of, is_occupied_ussr, owner_of

OUT_OF_REACH = 120  # movement points
AT_PEACE = 30  # that a city counts as further while it may not be attacked
GIBRALTAR, SIDESHOW = AREAS.index("Gibraltar"), 55  # likewise, or it would draw the whole German army into Spain
THROUGH_ZONE, THROUGH_ARMY, THROUGH_FORT = 2, 4, 10
BY_PORT, BY_LAND = 1, 2
MAX_MASSES = 64


@record
class Layer(Record):
    at: Annotated[list[int], array(I8, NUM_PLACES)]


@record
class Ward(Record):
    """A city of ours that the enemy is near."""

    hex: I16
    worth: I8
    menace: I8  # the distance to that enemy
    exposed: Flag  # it could walk in


@record
class Outlook(Record):
    """One faction's."""

    key: I64
    nearness: Layer  # OUT_OF_REACH less the distance to a goal
    supply: Layer
    ways_key: I64
    ways: Layer  # the same, going round the enemy's armies
    slack_key: I64
    slack: Layer
    raids_key: I64
    barring: Layer  # the worth of the exposed cities whose raiders an army there would stop
    wards_key: I64
    num_wards: I16
    wards: Annotated[list[Ward], array(Ward, MAX_CITIES)]


@record
class Survey(Record):
    key: I64
    masses: Layer  # numbered from 1; 0 is neutral land, the sea, or one too many
    outlooks: Annotated[list[Outlook], array(Outlook, NUM_FACTIONS)]


@kernel
def mix(key: int, value: int) -> int:
    key = (key ^ value) * 0x2545F4914F6CDD1D + 1 & 0x7FFFFFFFFFFFFFFF
    return key ^ key >> 29


@kernel
def is_opponent(ours: int, theirs: int) -> bool:
    """The Allies win or lose together."""
    return theirs != NONE and (ours == AXIS) != (theirs == AXIS)


@kernel
def opponents_of(faction: int) -> int:
    """As bits."""
    return foes_of(AXIS) if faction == AXIS else 1 << AXIS


@kernel
def _open_areas(board: Board, state: State, faction: int) -> int:
    """Those that have joined a faction. For the Axis, the way east and the way west also lie through neutrals."""
    found = 0
    for area in range(NUM_AREAS):
        owner = state.areas[area].country
        corridor = board.politics and faction == AXIS and (owner == BELGIUM or owner == NETHERLANDS or owner == POLAND)
        barred = (area == EASTERN_USSR and faction != SOVIET) or (owner == USSR and faction == WESTERN)
        found |= ((state.countries[owner].faction != NONE or corridor) and not barred) << area
    return found


@kernel
def _find_masses(board: Board, state: State, search: Search, masses: Layer) -> None:
    allowed, count = _open_areas(board, state, SOVIET), 0
    wipe(masses)
    begin(search)
    for city in range(board.num_cities):
        here = int(board.sites[city].hex)
        if has(allowed, board.hexes[here].area) and not was_reached(search, here) and count + 1 < MAX_MASSES:
            count += 1
            reach(search, here, 0)
            here = take(search)
            while here != NONE:
                masses.at[here] = count
                for edge in board.hexes[here].sides:
                    if edge.open and has(allowed, board.hexes[edge.to].area):
                        reach(search, edge.to, 0)
                here = take(search)


@kernel
def worth_of(board: Board, state: State, hex_: int) -> int:
    """Of a city, to either side, from 1 to 6. One whose loss would bring its country down is worth most."""
    aim, owner = board.aim, owner_of(board, state, hex_)
    worth = will_at(board, state, hex_) if state.countries[owner].status == Status.ACTIVE else 1
    if 1 < worth >= state.countries[owner].will > 0 and state.cells[hex_].city == state.countries[owner].faction:
        return 6
    for index in range(len(aim.take)):
        if aim.take[index] == hex_ or aim.keep[index] == hex_:
            return 6
    if has(aim.clear, board.hexes[hex_].area):
        return max(worth, 3)
    return min(6, worth + (has(aim.conquer, owner) and worth > 1)) if worth else 1


@kernel
def is_left_over(board: Board, state: State, hex_: int) -> bool:
    """Whether it is a conquered country's city that the conqueror has no more need of, in a short scenario."""
    owner = state.countries[owner_of(board, state, hex_)]
    return not board.politics and owner.status == Status.CONQUERED and state.cells[hex_].city == owner.faction


@kernel
def find_goals(board: Board, state: State, search: Search, faction: int, nearness: Layer, foes: int) -> None:
    """The armies of `foes`, which are factions as bits, lengthen the ways that they bar."""
    allowed = _open_areas(board, state, faction)
    wipe(nearness)
    begin(search)
    for city in range(board.num_cities):
        hex_, holder = board.sites[city].hex, state.cities[city].control
        area = board.hexes[hex_].area
        if is_opponent(faction, holder) and has(allowed, area) and not is_left_over(board, state, hex_):
            truce = state.world.treaty and (
                faction == SOVIET or (holder == SOVIET and not is_occupied_ussr(state, area))
            )
            worth = worth_of(board, state, hex_)
            delay = 2 * (6 - worth) // 3 + 4 * (worth == 1) + SIDESHOW * (area == GIBRALTAR)
            reach(search, hex_, delay + AT_PEACE * (truce or not at_war(state, faction, holder)))
    here = take(search)
    while here != NONE:
        cost, site = search.nodes[here].cost, board.hexes[here]
        nearness.at[here] = OUT_OF_REACH - min(cost, OUT_OF_REACH - 1)
        cell = state.cells[here]
        if cell.army & foes:
            cost += THROUGH_FORT if state.counters[cell.units[GROUND]].fortified else THROUGH_ARMY
        elif cell.zones & foes and not cell.works & foes:
            cost += THROUGH_ZONE
        for edge in site.sides:
            if edge.open and has(allowed, board.hexes[edge.to].area):
                reach(search, edge.to, cost + (1 if edge.rail else 1 + site.rough + edge.extra))
        here = take(search)


@kernel
def _find_supply(board: Board, state: State, search: Search, faction: int, outlook: Outlook, grade: int) -> None:
    """Along Transport Lines from the home cities or from the ports, past no enemy city, and two hexes beyond."""
    allowed = _open_areas(board, state, faction)
    begin(search)
    for city in range(board.num_cities):
        site = board.sites[city]
        area = state.areas[board.hexes[site.hex].area]
        owner = state.countries[area.country]
        home = not area.overseas and owner.faction == faction and owner.status == Status.ACTIVE
        fresh = home if grade == BY_LAND else site.port and not outlook.supply.at[site.hex]
        if fresh and state.cities[city].control == faction:
            reach(search, site.hex, 0)
    here = take(search)
    while here != NONE:
        cost, outlook.supply.at[here] = search.nodes[here].cost, max(grade, outlook.supply.at[here])
        holder = state.cells[here].city
        for edge in board.hexes[here].sides:
            step = cost + (not (edge.rail and cost == 0 and (holder == NONE or holder == faction)))
            if edge.open and step <= 2 and has(allowed, board.hexes[edge.to].area):
                outlook.supply.at[edge.to] = max(grade, outlook.supply.at[edge.to])
                arrive(search, edge.to, step, step < 2)
        here = take(search)


@kernel
def update_survey(board: Board, state: State, search: Search, survey: Survey, faction: int) -> None:
    world, outlook = state.world, survey.outlooks[faction]
    key = mix(1, world.appeasement + 2 * world.pact + 4 * world.treaty)
    wills = 0
    for country in state.countries:
        key = mix(key, country.owned + (4 * country.status + country.faction << 58))
        wills = 7 * wills + min(country.will, board.charts.capital_will + 1) & 0xFFFFFFFFFFFFFF
    if survey.key != key:
        survey.key = key
        _find_masses(board, state, search, survey.masses)
    key = mix(key, wills)
    for first in range(0, board.num_cities, 16):
        packed = 0
        for city in range(first, first + 16):
            packed = 4 * packed + state.cities[city].control + 1
        key = mix(key, packed)
    if outlook.key != key:
        outlook.key = key
        find_goals(board, state, search, faction, outlook.nearness, 0)
        wipe(outlook.supply)
        _find_supply(board, state, search, faction, outlook, BY_LAND)
        _find_supply(board, state, search, faction, outlook, BY_PORT)
