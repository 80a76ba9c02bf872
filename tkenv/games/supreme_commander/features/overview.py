"""The features of a whole position and of its land units, and the board as planes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.default_features import GRID_SCALE
from tkenv.jit.bits import members
from tkenv.jit.columns import as_records, column_names
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import F32, NONE, Record, record

from ..rules.board import Board, is_port
from ..rules.control import msp_of
from ..rules.lands import FRANCE, ITALY, NUM_POWERS, POLAND, USA, USSR
from ..rules.nations import faction_of, is_armed, is_major, side_of, side_of_faction, side_of_nation, weather_at
from ..rules.numbering import FIRST_SEASON, NUM_HEXES, TURNS_A_YEAR, turn
from ..rules.pieces import is_armor, steps_of, strength_of
from ..rules.state import State
from ..rules.strength import terrain_defence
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
def write_pieces(board: Board, state: State, faction: int, pieces: Sequence[Piece]) -> int:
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
            count += 1
    return count


@record
class Presence(Record):
    """One side in a hex."""

    strength: F32  # / 12
    steps: F32  # / 6
    armor: F32
    hq: F32
    zone_of_control: F32
    control: F32
    ships: F32  # / 2


@record
class Square(Record):
    land: F32
    cover: F32  # / 2
    rail: F32
    port: F32
    msp: F32  # / 20
    victory: F32
    fort: F32
    bad_weather: F32
    ours: Presence
    theirs: Presence


NUM_PLANES, _USED = 48, column_names(Square)  # with room to spare, since a released environment keeps its spaces
PLANE_NAMES = (*_USED, *(f"spare_{number}" for number in range(len(_USED), NUM_PLANES)))


@kernel
def _write_squares(board: Board, state: State, side: int, squares: Sequence[Square]) -> None:
    friends = enemies = 0
    for nation in range(len(state.nations)):
        friends |= (side_of_nation(state, nation) == side) << nation
        enemies |= (side_of_nation(state, nation) == 1 - side) << nation
    for hex_ in range(NUM_HEXES):
        site, cell, square, holder = board.hexes[hex_], state.cells[hex_], squares[hex_], 1 << state.control[hex_]
        if site.area:
            square.land, square.cover, square.rail = 1, terrain_defence(board, state, hex_) / 2, site.rail
            square.port, square.msp, square.fort = is_port(board, hex_), msp_of(board, state, hex_) / 20, cell.fort
            square.victory, square.bad_weather = (
                site.city != NONE and board.cities[site.city].victory,
                weather_at(board, state, hex_) > 0,
            )
            square.ours.control, square.theirs.control = holder & friends != 0, holder & enemies != 0
            square.ours.zone_of_control, square.theirs.zone_of_control = (
                cell.zones & friends != 0,
                cell.zones & enemies != 0,
            )
    for roster in (state.troops, state.ships):
        for unit in members(roster):
            if state.counters[unit].place < NUM_HEXES and side_of(state, unit) != NONE:
                square, kind = squares[state.counters[unit].place], board.prints[unit].kind
                presence = square.ours if side_of(state, unit) == side else square.theirs
                presence.strength += strength_of(board, state, unit) / 20
                presence.steps += steps_of(board, state, unit) / 8
                presence.armor, presence.hq = (
                    max(presence.armor, is_armor(board, state, unit)),
                    max(presence.hq, kind == Kind.HQ),
                )
                presence.ships += (kind >= Kind.SURFACE_FLEET) / 2


def planes_of(rules: Any, state: State, faction: int) -> NDArray[np.float32]:
    """From one side: the two Allied factions count together."""
    squares = np.zeros((NUM_HEXES, len(_USED)), np.float32)
    _write_squares(rules.board, state, min(faction, 1), as_records(squares, Square))
    return np.pad(squares.T.clip(0, 1), ((0, NUM_PLANES - len(_USED)), (0, 0)))
