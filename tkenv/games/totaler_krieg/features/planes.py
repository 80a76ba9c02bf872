"""The board as planes, from one faction's side. The unnamed ones at the end are spare, and always zero."""

from enum import IntEnum, auto

from tkenv.engine.planes import Planes, Wanted, paint
from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.geography import controller, in_enemy_zoc, is_neutral, weather_at
from ..rules.numbering import NUM_FACTIONS, NUM_HEXES
from ..rules.state import Counter, State
from ..rules.terms import AXIS, FIRST_POLICY, Hexside, Kind, Leaning, MarkerKind, Posture, Weather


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


_TO_ENEMY = Plane.ENEMY_STEPS - Plane.OWN_STEPS


@kernel
def _terrain(board: Board, plane: int, hex_: int) -> float:
    site, rivers, barriers = board.hexes[hex_], 0, 0
    for side in site.sides:
        rivers += side.kind == Hexside.RIVER or side.kind == Hexside.CANAL
        barriers += side.kind >= Hexside.MOUNTAIN
    if plane == Plane.COVER:
        return site.shift / 4
    if plane == Plane.CITY:
        return site.city
    if plane == Plane.PORT:
        return site.port != 0
    if plane == Plane.ROUTE:
        return site.on_route
    return 1.0 if plane == Plane.LAND else (rivers if plane == Plane.RIVERS else barriers) / 6


@kernel
def _politics(board: Board, state: State, faction: int, plane: int, hex_: int) -> float:
    area, prize = state.areas[board.hexes[hex_].area], board.hexes[hex_].strategic
    if plane == Plane.STRATEGIC:
        return 0 if prize == NONE else 1 if prize == AXIS else -1
    if plane == Plane.POLICY:
        return ((area.posture != Posture.WAR) + (area.posture >= FIRST_POLICY)) / 2
    if plane == Plane.INFLUENCE:
        leaning = state.areas[max(area.country, 0)].leaning
        return (Leaning.NONE < leaning < Leaning.NEUTRALITY) * (2 * (leaning == faction + 1) - 1)
    holder = controller(board, state, hex_)
    return min(holder, faction) > AXIS and holder != faction


@kernel
def _in_hex(board: Board, state: State, faction: int, plane: int, hex_: int) -> float:
    land = board.hexes[hex_].land
    if plane == Plane.CONTROL:
        holder = controller(board, state, hex_)
        return land * (2 * (holder == faction) - (holder != NONE))
    if plane == Plane.ENEMY_ZOC:
        return land & in_enemy_zoc(state, faction, hex_)
    if plane == Plane.NEUTRAL:
        return is_neutral(board, state, hex_)
    if not land:
        return 0
    if plane < Plane.NEUTRAL:
        return _terrain(board, plane, hex_)
    if plane <= Plane.STORMS_OR_SNOW:
        weather = weather_at(board, state, hex_)
        return weather == Weather.MUD if plane == Plane.MUD else weather > Weather.MUD
    return _politics(board, state, faction, plane, hex_) if board.political else 0


@kernel
def _paint_seas(board: Board, state: State, faction: int, canvas: FloatTable, wanted: Wanted) -> None:
    for zone in range(board.num_zones):
        for other in range(NUM_FACTIONS):
            there, sign = state.zones[zone], 0.5 if other == faction else -0.5
            patrols, convoys = there.fleets[other] + there.air[other], there.supply[other] + there.troops[other]
            for hex_ in range(NUM_HEXES if patrols or convoys else 0):
                if board.hexes[hex_].zones >> zone & 1:
                    paint(canvas, wanted, Plane.PATROLS, hex_, sign * patrols)
                    paint(canvas, wanted, Plane.CONVOYS, hex_, sign * convoys)


@kernel
def _paint_counter(counter: Counter, faction: int, canvas: FloatTable, wanted: Wanted) -> None:
    place, kind, side = counter.place, counter.kind, 0 if counter.faction == faction else _TO_ENEMY
    paint(canvas, wanted, Plane.ACTED, place, counter.acted / 3)
    paint(canvas, wanted, Plane.OWN_STEPS + side, place, counter.steps / 6)
    paint(canvas, wanted, Plane.OWN_ATTACK + side, place, counter.attack / 20)
    paint(canvas, wanted, Plane.OWN_DEFENCE + side, place, counter.defence / 20)
    paint(canvas, wanted, Plane.OWN_ARMOR + side, place, kind == Kind.ARMOR)
    paint(canvas, wanted, Plane.OWN_HQ + side, place, kind == Kind.HQ)
    paint(canvas, wanted, Plane.OWN_AIR + side, place, Kind.AIR <= kind <= Kind.CV_STRIKE)
    paint(canvas, wanted, Plane.OWN_MARKER + side, place, kind == Kind.DETACHMENT or kind == Kind.LOGISTICS)
    paint(canvas, wanted, Plane.BEACHHEAD, place, (kind == Kind.BEACHHEAD) * (-1 if side else 1))
    paint(canvas, wanted, Plane.PARTISANS, place, (kind == Kind.PARTISAN_BASE) * (-1 if side else 1))


@kernel
def _paint_pieces(board: Board, state: State, faction: int, canvas: FloatTable, wanted: Wanted) -> None:
    if wanted.rows[Plane.PATROLS] != NONE or wanted.rows[Plane.CONVOYS] != NONE:
        _paint_seas(board, state, faction, canvas, wanted)
    for index in range(board.num_objectives):
        goal = board.objectives[index]
        paint(canvas, wanted, Plane.POINTS, goal.target, goal.points / 8 * (goal.turn >= state.turn))
    for unit in range(board.num_counters):
        if state.counters[unit].place < NUM_HEXES:
            _paint_counter(state.counters[unit], faction, canvas, wanted)
    for index in range(state.num_markers):
        marker = state.markers[index]
        plane = Plane.OWN_BLITZ if marker.kind == MarkerKind.BLITZ else Plane.OWN_FAILURE
        paint(canvas, wanted, plane + (0 if marker.faction == faction else _TO_ENEMY), marker.hex, 1)
    paint(canvas, wanted, Plane.TARGET, state.battle.target, 1)
    if not state.over:
        frame = state.agenda.frames[state.agenda.depth - 1]
        paint(canvas, wanted, Plane.SUBJECT, frame.place, 1)
        if frame.unit != NONE:
            paint(canvas, wanted, Plane.SUBJECT, state.counters[frame.unit].place, 1)


PLANES = Planes(
    Plane,
    _in_hex,
    _paint_pieces,
    fixed=(*range(Plane.NEUTRAL), Plane.STRATEGIC),
    changing=(*range(Plane.NEUTRAL, Plane.POINTS), Plane.POLICY, Plane.INFLUENCE, Plane.ALLY),
    spare="",
)
