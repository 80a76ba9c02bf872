"""The features of a whole position and of its land units."""

from collections.abc import Sequence

from tkenv.engine.default_features import GRID_SCALE
from tkenv.jit.bits import members
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import wipe

from ..rules.board import Board
from ..rules.lands import FRANCE, ITALY, NUM_POWERS, POLAND, USA, USSR
from ..rules.nations import faction_of, is_armed, is_major, side_of, side_of_faction, side_of_nation
from ..rules.numbering import FIRST_SEASON, NUM_HEXES, TURNS_A_YEAR, turn
from ..rules.pieces import is_armor, steps_of, strength_of
from ..rules.state import State
from ..rules.terms import AXIS, MUD, NUM_TECHS, SNOW, SOVIET, TANK, Kind, Status
from ..rules.victory import score, victory_points
from .rows import Might, Overview, Piece

_1944 = turn(40)


@kernel
def _write_might(state: State, side: int, might: Might) -> None:
    for power in range(1, NUM_POWERS):
        nation = state.nations[power]
        if nation.has_purse and side_of_nation(state, power) == side:
            might.treasury += min(nation.treasury, 600) / 300
            might.income += nation.income / 300 * (nation.status != Status.INACTIVE or power != USA)
            for tech in range(NUM_TECHS):
                might.land_technology += nation.techs[tech].level * (tech <= TANK) / 8
                might.other_technology += nation.techs[tech].level * (tech > TANK) / 8


@kernel
def write_overview(board: Board, state: State, overview: Overview) -> None:
    nations, weather = state.nations, board.days[state.turn].weather
    wipe(overview)
    overview.time_used = (state.turn - board.first_turn + state.side / 2) / (board.last_turn + 1 - board.first_turn)
    overview.turns_left, overview.date = min((board.last_turn - state.turn) / 18, 2.0), (state.turn + 1) / 52
    overview.season, overview.segment = (state.turn + FIRST_SEASON) % TURNS_A_YEAR / 9, state.segment / 10
    overview.axis_phasing, overview.soviet_phasing = state.phasing == AXIS, state.phasing == SOVIET
    overview.mud, overview.snow, overview.russian_winter = weather == MUD, weather == SNOW, state.world.winter
    overview.score, overview.victory_locations = score(board, state) / 10, victory_points(board, state) / 12
    overview.eastern_front, overview.is_late = not board.politics, board.first_turn >= _1944
    overview.poland_fighting, overview.france_fighting = is_armed(state, POLAND), is_major(state, FRANCE)
    overview.italy_active, overview.usa_active = (
        nations[ITALY].status == Status.ACTIVE,
        nations[USA].status == Status.ACTIVE,
    )
    overview.soviet_war, overview.soviet_collapse = nations[USSR].status == Status.ACTIVE, nations[USSR].collapsed > 0
    cities = axis = allied = planes = ships = 0
    for city in range(board.num_cities):
        cities += nations[state.control[board.cities[city].hex]].faction == AXIS
    for unit in members(state.troops):
        faction, strength = faction_of(state, unit), strength_of(board, state, unit)
        axis, allied = axis + strength * (faction == AXIS), allied + strength * (faction > AXIS)
    for unit in members(state.planes):
        planes += 1 if faction_of(state, unit) == AXIS else 256
    for unit in members(state.ships):
        ships += 1 if faction_of(state, unit) == AXIS else 256
    overview.axis_cities, overview.axis.strength, overview.allied.strength = cities / 60, axis / 150, allied / 150
    overview.axis.planes, overview.allied.planes = planes % 256 / 10, planes // 256 / 10
    overview.axis.ships, overview.allied.ships = ships % 256 / 10, ships // 256 / 10
    _write_might(state, AXIS, overview.axis)
    _write_might(state, 1, overview.allied)


@kernel
def write_pieces(board: Board, state: State, faction: int, pieces: Sequence[Piece], units: Int32s) -> int:
    """Returns how many."""
    count = 0
    for unit in members(state.troops):
        counter, piece = state.counters[unit], pieces[count]
        if counter.place < NUM_HEXES:
            piece.grid_q, piece.grid_r = (
                board.hexes[counter.place].q / GRID_SCALE,
                board.hexes[counter.place].r / GRID_SCALE,
            )
            piece.ours, piece.hostile = (
                faction_of(state, unit) == faction,
                side_of(state, unit) == 1 - side_of_faction(faction),
            )
            piece.strength, piece.steps = strength_of(board, state, unit) / 8, steps_of(board, state, unit) / 3
            piece.movement, piece.is_armor = board.prints[unit].moves[counter.face] / 6, is_armor(board, state, unit)
            piece.is_hq = board.prints[unit].kind == Kind.HQ
            units[count] = unit
            count += 1
    return count
