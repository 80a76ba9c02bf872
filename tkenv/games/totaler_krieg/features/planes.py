"""The board as planes, from one faction's side. The unnamed ones at the end are spare, and always zero."""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.geography import controller, in_enemy_zoc, is_neutral, weather_at
from ..rules.numbering import NUM_FACTIONS, NUM_HEXES
from ..rules.state import State
from ..rules.terms import AXIS, FIRST_POLICY, Hexside, Kind, Leaning, MarkerKind, Posture, Weather

NUM_PLANES = 48


class Plane(IntEnum):
    LAND = 0
    COVER = auto()
    CITY = auto()
    PORT = auto()
    ROUTE = auto()
    RIVERS = auto()
    BARRIERS = auto()
    NEUTRAL = auto()
    CONTROL = auto()  # 1 ours, -1 an enemy's
    ENEMY_ZOC = auto()
    MUD = auto()
    STORMS_OR_SNOW = auto()
    POINTS = auto()
    SUBJECT = auto()  # the unit or hex that the decision is about
    TARGET = auto()
    ACTED = auto()
    OWN_STEPS = auto()
    OWN_ATTACK = auto()
    OWN_DEFENCE = auto()
    OWN_ARMOR = auto()
    OWN_HQ = auto()
    OWN_AIR = auto()
    OWN_MARKER = auto()
    OWN_BLITZ = auto()
    OWN_FAILURE = auto()
    ENEMY_STEPS = auto()
    ENEMY_ATTACK = auto()
    ENEMY_DEFENCE = auto()
    ENEMY_ARMOR = auto()
    ENEMY_HQ = auto()
    ENEMY_AIR = auto()
    ENEMY_MARKER = auto()
    ENEMY_BLITZ = auto()
    ENEMY_FAILURE = auto()
    STRATEGIC = auto()  # 1 for an Axis Strategic Hex, -1 for an Allied one
    POLICY = auto()  # 1 under a Policy, a half under a Truce
    INFLUENCE = auto()  # 1 ours, -1 another faction's
    ALLY = auto()  # controlled by the other Allied faction
    PATROLS = auto()  # support units On Station in its Naval Zones: ours less the enemy's
    CONVOYS = auto()  # likewise
    BEACHHEAD = auto()  # 1 ours, -1 an enemy's
    PARTISANS = auto()


PLANE_NAMES = (*(plane.name.lower() for plane in Plane), *[""] * (NUM_PLANES - len(Plane)))
_TO_ENEMY = Plane.ENEMY_STEPS - Plane.OWN_STEPS


@kernel
def _add(planes: FloatTable, plane: int, place: int, amount: float) -> None:
    if place < NUM_HEXES:
        planes[plane, place] = max(min(planes[plane, place] + amount, 1.0), -1.0)


@kernel
def _write_politics(board: Board, state: State, faction: int, planes: FloatTable, hex_: int) -> None:
    area = state.areas[board.hexes[hex_].area]
    prize, holder = board.hexes[hex_].strategic, controller(board, state, hex_)
    leaning = state.areas[max(area.country, 0)].leaning
    _add(planes, Plane.STRATEGIC, hex_, 0 if prize == NONE else 1 if prize == AXIS else -1)
    _add(planes, Plane.POLICY, hex_, ((area.posture != Posture.WAR) + (area.posture >= FIRST_POLICY)) / 2)
    _add(
        planes,
        Plane.INFLUENCE,
        hex_,
        (Leaning.NONE < leaning < Leaning.NEUTRALITY) * (2 * (leaning == faction + 1) - 1),
    )
    _add(planes, Plane.ALLY, hex_, min(holder, faction) > AXIS and holder != faction)


@kernel
def _write_planes(board: Board, state: State, faction: int, planes: FloatTable) -> None:
    for hex_ in range(NUM_HEXES):
        if not board.hexes[hex_].land:
            continue
        holder, weather = controller(board, state, hex_), weather_at(board, state, hex_)
        _add(planes, Plane.NEUTRAL, hex_, is_neutral(board, state, hex_))
        _add(planes, Plane.CONTROL, hex_, 0 if holder == NONE else 1 if holder == faction else -1)
        _add(planes, Plane.ENEMY_ZOC, hex_, in_enemy_zoc(state, faction, hex_))
        _add(planes, Plane.MUD, hex_, weather == Weather.MUD)
        _add(planes, Plane.STORMS_OR_SNOW, hex_, weather > Weather.MUD)
        if board.political:
            _write_politics(board, state, faction, planes, hex_)
    for hex_ in range(NUM_HEXES):
        for zone in range(board.num_zones):
            for other in range(NUM_FACTIONS * (board.hexes[hex_].zones >> zone & 1)):
                there, sign = state.zones[zone], 0.5 if other == faction else -0.5
                _add(planes, Plane.PATROLS, hex_, sign * (there.fleets[other] + there.air[other]))
                _add(planes, Plane.CONVOYS, hex_, sign * (there.supply[other] + there.troops[other]))
    for index in range(board.num_objectives):
        goal = board.objectives[index]
        _add(planes, Plane.POINTS, goal.target, goal.points / 8 * (goal.turn >= state.turn))
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        place, side = counter.place, 0 if counter.faction == faction else _TO_ENEMY
        _add(planes, Plane.ACTED, place, counter.acted / 3)
        _add(planes, Plane.OWN_STEPS + side, place, counter.steps / 6)
        _add(planes, Plane.OWN_ATTACK + side, place, counter.attack / 20)
        _add(planes, Plane.OWN_DEFENCE + side, place, counter.defence / 20)
        _add(planes, Plane.OWN_ARMOR + side, place, counter.kind == Kind.ARMOR)
        _add(planes, Plane.OWN_HQ + side, place, counter.kind == Kind.HQ)
        _add(planes, Plane.OWN_AIR + side, place, Kind.AIR <= counter.kind <= Kind.CV_STRIKE)
        _add(planes, Plane.OWN_MARKER + side, place, counter.kind == Kind.DETACHMENT or counter.kind == Kind.LOGISTICS)
        _add(planes, Plane.BEACHHEAD, place, (counter.kind == Kind.BEACHHEAD) * (-1 if side else 1))
        _add(planes, Plane.PARTISANS, place, (counter.kind == Kind.PARTISAN_BASE) * (-1 if side else 1))
    for index in range(state.num_markers):
        marker = state.markers[index]
        plane = Plane.OWN_BLITZ if marker.kind == MarkerKind.BLITZ else Plane.OWN_FAILURE
        _add(planes, plane + (0 if marker.faction == faction else _TO_ENEMY), marker.hex, 1)
    _add(planes, Plane.TARGET, state.battle.target, 1)
    if not state.over:
        frame = state.agenda.frames[state.agenda.depth - 1]
        _add(planes, Plane.SUBJECT, frame.place, 1)
        if frame.unit != NONE:
            _add(planes, Plane.SUBJECT, state.counters[frame.unit].place, 1)


class PlaneWriter:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._terrain = np.zeros((NUM_PLANES, NUM_HEXES), np.float32)
        for index, hex_ in enumerate(board.hexes[:NUM_HEXES]):
            if hex_.land:
                rivers = sum(side.kind in (Hexside.RIVER, Hexside.CANAL) for side in hex_.sides)
                barriers = sum(side.kind >= Hexside.MOUNTAIN for side in hex_.sides)
                terrain = (1, hex_.shift / 4, hex_.city, hex_.port != 0, hex_.on_route, rivers / 6, barriers / 6)
                self._terrain[: Plane.NEUTRAL, index] = terrain

    def write(self, state: State, faction: int) -> NDArray[np.float32]:
        planes = self._terrain.copy()
        _write_planes(self._board, state, faction, planes)
        return planes
