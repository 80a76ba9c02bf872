"""Features of convoys, patrols and landings."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import forget_lines, is_supplied
from ..rules.board import Board
from ..rules.geography import controller, hexside_between, is_pac_hex
from ..rules.numbering import CONVOYS, MAX_ZONES, NUM_FACTIONS, NUM_HEXES, ON_STATION, POOL
from ..rules.odds import defence_in
from ..rules.pieces import lay, lift
from ..rules.state import Scratch, State
from ..rules.terms import Kind
from .fronts import Forces, appeal
from .goals import beachhead_of
from .rows import Row
from .snapshot import is_foe
from .theatre_distances import ASSAULT, CROSSING
from .threats import QUARTERS, ThreatMap

QUEUE = 4  # units that may wait in a zone's ports before they are thought spare


@kernel
def _cargo(board: Board, state: State, threats: ThreatMap, forces: Forces, faction: int, box: int) -> int:
    """The one-step units in a zone's ports, clear of the enemy, that a crossing would bring nearer to a front.

    Those who queue for a front that cannot take them all count for a landing elsewhere.
    """
    fronts, zone, count, queueing = threats.fronts, (box - ON_STATION) % MAX_ZONES, 0, 0
    beyond = appeal(fronts, forces, faction, box, True)[0]
    for unit in members(state.armies[faction].fielded):
        counter = state.counters[unit]
        if counter.steps > 1 or counter.movement == 0:
            continue
        place = counter.place
        zones = board.hexes[place].port if place < NUM_HEXES else board.boxes[place - NUM_HEXES].zones
        if zones >> zone & 1 and threats.spots[place].enemy_distance > 2:
            call, overseas = appeal(fronts, forces, faction, place, True)
            count += beyond > call
            queueing += overseas and beyond > call - 2 * ASSAULT
    return max(count, (queueing - QUEUE) * (box < CONVOYS))


@kernel
def _is_last_leg(board: Board, threats: ThreatMap, forces: Forces, faction: int, zone: int) -> bool:
    """Whether no other Naval Zone is a crossing nearer to the front that calls loudest."""
    here = appeal(threats.fronts, forces, faction, CONVOYS + zone, True)[0]
    for other in range(board.num_zones):
        if appeal(threats.fronts, forces, faction, CONVOYS + other, True)[0] >= here + CROSSING:
            return False
    return True


@kernel
def _suppose(board: Board, state: State, scratch: Scratch, convoy: int, place: int, face: int) -> None:
    lift(board, state, convoy)
    state.counters[convoy].place, state.counters[convoy].face = place, face
    lay(board, state, convoy)
    forget_lines(scratch)


@kernel
def _supplies(board: Board, state: State, scratch: Scratch, forces: Forces, convoy: int, box: int) -> int:
    """The steps that a Supply Convoy in the box would put in supply."""
    counter = state.counters[convoy]
    if (
        board.prints[convoy].faces[1].kind != Kind.SUPPLY_CONVOY
        or board.convoys[counter.faction] >> (box - CONVOYS) & 1
    ):
        return 0
    place, face, steps = counter.place, counter.face, 0
    if forces.num_cut_off == NONE:
        _suppose(board, state, scratch, convoy, POOL, 0)
        forces.num_cut_off = 0
        for unit in members(state.armies[counter.faction].fielded):
            if not is_supplied(board, state, scratch, unit):
                forces.cut_off[forces.num_cut_off] = unit
                forces.num_cut_off += 1
    _suppose(board, state, scratch, convoy, box, 1)
    for index in range(forces.num_cut_off):
        steps += state.counters[forces.cut_off[index]].steps * is_supplied(board, state, scratch, forces.cut_off[index])
    _suppose(board, state, scratch, convoy, place, face)
    return steps


@kernel
def write_zone(
    board: Board,
    state: State,
    scratch: Scratch,
    threats: ThreatMap,
    forces: Forces,
    row: Row,
    unit: int,
    box: int,
    ships: bool,
) -> None:
    """A convoy or support unit in one of a Naval Zone's boxes."""
    faction, zone = state.counters[unit].faction, (box - ON_STATION) % MAX_ZONES
    row.on_station = box < CONVOYS
    waiting = _cargo(board, state, threats, forces, faction, CONVOYS + zone) if ships else 0
    troops = state.zones[zone].troops[faction]
    if waiting > 0 and not _is_last_leg(board, threats, forces, faction, zone):
        row.cargo = min((waiting - 2 * troops) / 8, 1 / (2 + troops))
    else:
        row.cargo = min((waiting - 1.5 * troops) / 4, 2.0)
    if box >= CONVOYS and board.political:
        row.supplies = min(_supplies(board, state, scratch, forces, unit, CONVOYS + zone) / 4, 2.0)
    patrolled = state.zones[zone].fleets[faction] + state.zones[zone].air[faction] > 0
    for other in range(0 if patrolled else NUM_FACTIONS):
        if is_foe(other, faction):
            beachhead = beachhead_of(board, state, other)
            row.interdicts += (state.zones[zone].supply[other] + state.zones[zone].troops[other] / 2) / 2
            row.interdicts += (board.convoys[other] >> zone & 1) / 8
            row.interdicts += NONE < beachhead < NUM_HEXES and board.hexes[beachhead].zones >> zone & 1 == 1


@kernel
def write_shore(board: Board, state: State, threats: ThreatMap, row: Row, faction: int, shore: int) -> None:
    """A Land hex as a place to come ashore."""
    hostile = is_foe(controller(board, state, shore), faction) and not is_pac_hex(board, state, shore)
    defence = defence_in(state, shore) * is_foe(state.cells[shore].ground_faction, faction)
    row.hostile_shore = hostile
    row.shore_port = board.hexes[shore].port != 0
    row.shore_defence = min(defence / 4, 2.0)
    row.threat = min(threats.spots[shore].threat / (24 * QUARTERS), 2.0)


@kernel
def _best_shore(board: Board, state: State, faction: int, hex_: int) -> int:
    """The hostile shore beside a sea hex that is most like an undefended Port, or NONE."""
    best, least = NONE, 99
    for side in board.hexes[hex_].sides:
        cost = defence_in(state, side.to) + 4 * (board.hexes[side.to].port == 0)
        if cost < least and is_foe(controller(board, state, side.to), faction):
            best, least = side.to, cost
    return best


@kernel
def write_landing(
    board: Board, state: State, threats: ThreatMap, forces: Forces, row: Row, faction: int, hex_: int, shore: int
) -> None:
    """A Beachhead in a sea hex that faces `shore`, or the best shore if that is NONE."""
    shore = _best_shore(board, state, faction, hex_) if shore == NONE else shore
    if shore == NONE:
        return
    write_shore(board, state, threats, row, faction, shore)
    row.goal_distance = min(-appeal(threats.fronts, forces, faction, shore, False)[0] / 16 + 1, 2.0)
    for zone in range(board.num_zones):
        if board.hexes[hex_].zones >> zone & 1:
            if forces.invaders[zone] == NONE:
                forces.invaders[zone] = _cargo(board, state, threats, forces, faction, ON_STATION + zone)
            row.cargo = max(row.cargo, min(forces.invaders[zone] / 4, 2.0))
    for side in board.hexes[hex_].sides:  # those who could walk on to it
        unit = state.cells[side.to].first if state.cells[side.to].ground_faction == faction else NONE
        while unit != NONE and hexside_between(board, side.to, shore) == NONE:
            row.cargo += state.counters[unit].steps / 8 * (threats.spots[side.to].enemy_distance > 3)
            unit = state.counters[unit].next
