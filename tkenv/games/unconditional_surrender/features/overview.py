"""The features of a whole position, of its armies, and of a country."""

from collections.abc import Sequence

from tkenv.engine.default_features import GRID_SCALE
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.records import NONE

from ..rules.board import Board, is_leg
from ..rules.lands import FRANCE, GERMANY, ITALY, NUM_COUNTRIES, POLAND, UK, USA, USSR
from ..rules.numbering import FIRST_MONTH, NUM_HEXES
from ..rules.state import State
from ..rules.terms import AXIS, GROUND, SOVIET, WESTERN, Chit, Status
from ..rules.territory import faction_of, serves
from ..rules.victory import score
from .camps import Camps, quality_here
from .rows import Overview, Piece, Row
from .survey import is_opponent

_SUCCESS, _FAILURE, _AREA_SEIZED, _PRO_AXIS = map(
    int, (Chit.POLITICAL_SUCCESS, Chit.POLITICAL_FAILURE, Chit.AREA_SEIZED, Chit.PRO_AXIS)
)
_NUM_CHITS = len(Chit)


@kernel
def write_overview(board: Board, state: State, overview: Overview) -> None:
    """All but its arrays."""
    world, countries, turns = state.world, state.countries, board.last_turn + 1 - board.first_turn
    overview.time_used = (state.turn - board.first_turn + state.segment / 13) / turns
    overview.turns_left, overview.date = min((board.last_turn - state.turn) / 24, 2.0), state.turn / 72
    overview.month, overview.segment = (state.turn + FIRST_MONTH) % 12 / 12, state.segment / 12
    overview.axis_phasing, overview.soviet_phasing = state.phasing == AXIS, state.phasing == SOVIET
    overview.cold_weather, overview.mild_weather, overview.warm_weather = world.cold / 2, world.mild / 2, world.warm / 2
    overview.score, overview.axis_has_the_aim, overview.politics = (
        score(board, state) / 20,
        board.aim.sign > 0,
        board.politics,
    )
    overview.appeasement, overview.pact, overview.treaty = world.appeasement, world.pact, world.treaty
    overview.is_long, overview.has_west = turns > 36, board.seats[WESTERN] != NONE
    overview.usa_active = countries[USA].status == Status.ACTIVE
    overview.poland_conquered = countries[POLAND].status == Status.CONQUERED
    overview.france_conquered = countries[FRANCE].status == Status.CONQUERED
    overview.german_will, overview.soviet_will = countries[GERMANY].will / 50, countries[USSR].will / 50
    overview.french_will, overview.british_will = countries[FRANCE].will / 50, countries[UK].will / 50
    allies = cities = 0
    for nation in range(NUM_COUNTRIES):
        allies += serves(state, nation, AXIS)
    for city in range(board.num_cities):
        cities += state.cities[city].control == AXIS
    overview.italian_will, overview.axis_allies, overview.axis_cities = (
        countries[ITALY].will / 50,
        allies / 6,
        cities / 50,
    )


@kernel
def write_country(board: Board, state: State, camps: Camps, nation: int, row: Row) -> None:
    """For a transfer of production, `arrears` includes the activation of its armies."""
    country = state.countries[nation]
    row.identity_country, row.country_size = nation / IDENTITIES, min(board.nations[nation].will / 12, 2.0)
    row.leans_to_us = country.leaning == camps.faction
    row.leans_away = country.strict or is_opponent(camps.faction, country.leaning)
    row.against_ally = country.leaning != NONE and not (row.leans_to_us or row.leans_away)
    row.funds, row.arrears = country.production / 20, camps.arrears.of[nation] / 20
    for index in range(camps.friends.count):
        row.armies_near += (board.hexes[camps.friends.hex[index]].near & country.mainland != 0) / 4
    for unit in range(board.nations[nation].counters.start, board.nations[nation].counters.stop):
        row.arrears += (
            board.prints[unit].slot == GROUND
            and state.cells[state.counters[unit].place].zones & ~(1 << camps.faction) != 0
        ) / 20


@kernel
def cup_worth(state: State, faction: int) -> float:
    counts, total = state.cup.counts, 0
    for chit in range(_NUM_CHITS):
        total += counts[chit]
    seizures = counts[_AREA_SEIZED] * state.world.pact * (faction == SOVIET)
    return (counts[_SUCCESS] + counts[_PRO_AXIS + faction] + seizures - counts[_FAILURE]) / max(total, 1)


@kernel
def write_pieces(board: Board, state: State, faction: int, pieces: Sequence[Piece], units: Int32s) -> int:
    """Returns how many."""
    count = 0
    for unit in range(board.num_counters):
        counter, piece = state.counters[unit], pieces[count]
        if counter.place < NUM_HEXES and board.prints[unit].slot == GROUND:
            site, owner = board.hexes[counter.place], faction_of(board, state, unit)
            piece.grid_q, piece.grid_r = site.q / GRID_SCALE, (site.r + 1) / GRID_SCALE
            piece.ours, piece.hostile = owner == faction, is_opponent(faction, owner)
            piece.quality, piece.steps = quality_here(board, state, unit) / 4, 1 - counter.reduced / 2
            piece.is_mobile, piece.short_of_supply = not is_leg(board, unit), counter.supply / 2
            units[count] = unit
            count += 1
    return count
