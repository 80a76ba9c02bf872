"""Expeditions overseas: their goals, and the ways to them through friendly harbours or over a hostile shore.

A Naval Zone has two places in a route: its Convoys Box leads to a harbour, and its On Station Box to an assault.
"""

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.v2.distances import FAR, Distances, Queue, lower, step_out, take
from tkagents.scripted.v2.landmarks import Landmarks, capital_of, fights_for_axis, france_stands
from tkagents.scripted.v2.plan import MAX_EXPEDITIONS, UNLIMITED, Duty, Orders, Plan, Route, Staff, add_task
from tkenv.games.totaler_krieg.features.goals import beachhead_of, is_harbour
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.features.theatres import Theatre
from tkenv.games.totaler_krieg.rules.board import Board, Field
from tkenv.games.totaler_krieg.rules.geography import controller, is_pac_hex
from tkenv.games.totaler_krieg.rules.numbering import (
    CONVOYS,
    MAX_BOXES,
    MAX_ZONES,
    NOWHERE,
    NUM_HEXES,
    NUM_PLACES,
    ON_STATION,
    POOL,
)
from tkenv.games.totaler_krieg.rules.ports import box_zones
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, WESTERN, Status, War
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite
from tkenv.jit.records import NONE

EMBARKING, CROSSING, ASSAULT = 2, 4, 16  # in movement points


@kernel
def _reach_zones(field: Field, queue: Queue, zones: int, first_box: int, cost: int) -> None:
    while zones:
        lower(field, queue, first_box + lowest_bit(zones), cost)
        zones &= zones - 1


@kernel
def _reach_harbours(board: Board, state: State, field: Field, queue: Queue, faction: int, box: int) -> None:
    zone, cost = (box - ON_STATION) % MAX_ZONES, field.at[box] + EMBARKING
    for index in range(board.seas[zone].ports.count):
        if is_harbour(board, state, faction, board.seas[zone].ports.hexes[index]):
            lower(field, queue, board.seas[zone].ports.hexes[index], cost)
    for index in range(MAX_BOXES if box >= CONVOYS else 0):  # an invasion is mounted from ports on the map
        if board.boxes[index].faction == faction and board.boxes[index].zones >> zone & 1:
            lower(field, queue, NUM_HEXES + index, cost)


@kernel
def _leave_land(board: Board, state: State, field: Field, queue: Queue, faction: int, here: int) -> None:
    """The ways into a place that do not come from a Land hex beside it."""
    cost, land, beachhead = field.at[here], board.hexes[here], beachhead_of(board, state, faction)
    seas = ~box_zones(board, WESTERN) if faction == AXIS else -1  # the oceans are the West's
    if here >= POOL:
        _reach_harbours(board, state, field, queue, faction, here)
    elif here >= NUM_HEXES:
        for index in range(MAX_BOXES):
            if board.boxes[here - NUM_HEXES].adjacent >> index & 1 and board.boxes[index].faction == faction:
                lower(field, queue, NUM_HEXES + index, cost + 2 * CROSSING)
        _reach_zones(field, queue, board.boxes[here - NUM_HEXES].zones, CONVOYS, cost + CROSSING)
    elif here == beachhead:
        for side in land.sides:
            if board.hexes[side.to].land:
                lower(field, queue, side.to, cost + 1)
        _reach_zones(field, queue, land.zones, CONVOYS, cost + CROSSING)
    else:
        if land.box < POOL and board.boxes[land.box - NUM_HEXES].faction == faction:
            lower(field, queue, land.box, cost + 1)
        if here == state.shores[faction].hex:
            lower(field, queue, beachhead, cost + 1)
        if land.port != 0 and is_harbour(board, state, faction, here):
            _reach_zones(field, queue, land.port & seas, CONVOYS, cost + CROSSING)
        elif land.port != 0 and is_foe(controller(board, state, here), faction) and not is_pac_hex(board, state, here):
            _reach_zones(
                field, queue, land.port & seas & ~_closed_seas(board, state, faction), ON_STATION, cost + ASSAULT
            )


@kernel
def _closed_seas(board: Board, state: State, faction: int) -> int:
    """The Naval Zones in which the faction has no harbour in its own land from which to mount an invasion."""
    open_ = 0
    for index in range(board.ports.count):
        port = board.ports.hexes[index]
        open_ |= board.hexes[port].port * (state.areas[board.hexes[port].area].faction == faction)
    return ~open_


@kernel
def _chart(
    board: Board, tables: FeatureTables, state: State, distances: Distances, route: Route, faction: int, goal: int
) -> None:
    key = 8191 * distances.neutrals + 4099 * (goal + NUM_PLACES * state.shores[faction].hex) + state.map_key
    for index in range(board.ports.count):
        port = board.ports.hexes[index]
        standing = (
            2 if is_harbour(board, state, faction, port) else int(is_foe(controller(board, state, port), faction))
        )
        key += standing * tables.salt[port]
    if key == route.key:
        return
    field, queue, route.key = route.field, distances.queue, key
    overwrite(field, distances.blank)
    for place in range(NUM_HEXES if faction == WESTERN else 0):
        area = state.areas[board.areas.at[place]]
        field.at[place] = NONE if area.faction == SOVIET and area.status == Status.ACTIVE else field.at[place]
    lower(field, queue, goal, 0)
    while queue.head < queue.tail:
        here = take(queue)
        step_out(tables, field, queue, here, 0)
        if tables.strides[here].leaves_land | tables.strides[here].port | (here == state.shores[faction].hex):
            _leave_land(board, state, field, queue, faction, here)
    for place in range(NUM_PLACES):
        field.at[place] = min(field.at[place] & 127, FAR)


@kernel
def _send(
    board: Board,
    tables: FeatureTables,
    state: State,
    staff: Staff,
    orders: Orders,
    number: int,
    goal: int,
    urgency: float,
    room: int,
) -> None:
    faction = staff.plan.faction
    if goal != NONE and room > 0:
        number += MAX_EXPEDITIONS * faction
        _chart(board, tables, state, staff.distances, staff.routes[number], faction, goal)
        add_task(
            orders.tasks, Duty.EXPEDITION, goal, number, tables.theatres[board.hexes[goal].area], urgency, 0.0, room
        )


@kernel
def _western_goal(board: Board, state: State, plan: Plan) -> int:
    london, paris = capital_of(board, board.powers.britain), capital_of(board, board.powers.france)
    if plan.fronts[Theatre.BRITAIN.value].steps > 0 or state.shores[AXIS].hex != NOWHERE:
        return london
    if france_stands(board, state):
        return paris
    if state.displays.war != War.TOTAL_WAR:
        return london
    if paris != NONE and controller(board, state, paris) == AXIS:
        return paris
    return capital_of(board, board.powers.germany)


@kernel
def _steps_in(board: Board, tables: FeatureTables, state: State, orders: Orders, theatre: int) -> int:
    steps = 0
    for index in range(orders.num_troops):
        place = orders.places[index]
        there = place < NUM_HEXES and tables.theatres[board.hexes[place].area] == theatre
        steps += state.counters[orders.units[index]].steps * there
    return steps


@kernel
def has_expeditions(plan: Plan) -> bool:
    return plan.faction == WESTERN or plan.strategy == Strategy.SEA_LION or plan.strategy == Strategy.MEDITERRANEAN


@kernel
def mount(board: Board, tables: FeatureTables, state: State, marks: Landmarks, staff: Staff, orders: Orders) -> None:
    """The Soviet faction has no shipping to speak of."""
    plan, cairo = staff.plan, capital_of(board, marks.egypt)
    africa = plan.fronts[Theatre.AFRICA.value].steps
    if plan.faction == WESTERN:
        _send(board, tables, state, staff, orders, 0, _western_goal(board, state, plan), 0.0, UNLIMITED)
        short = africa - _steps_in(board, tables, state, orders, Theatre.AFRICA)
        rome = capital_of(board, marks.italy) if fights_for_axis(state, marks.italy) else NONE
        if short > 0 or rome == NONE or state.displays.uscl == 0 or controller(board, state, rome) != AXIS:
            _send(board, tables, state, staff, orders, 1, cairo, 6.0, short)
        else:  # those who are nearer to Italy go there, and with a southern strategy it comes first
            south = plan.strategy == Strategy.SOUTHERN_FLANK
            _send(board, tables, state, staff, orders, 1, rome, 5.0 if south else -0.5, 22 if south else 14)
    elif plan.faction == AXIS and not france_stands(board, state):
        if plan.strategy == Strategy.SEA_LION:
            britain = plan.fronts[Theatre.BRITAIN.value].steps
            ashore = _steps_in(board, tables, state, orders, Theatre.BRITAIN)
            hopeful = state.displays.war != War.TOTAL_WAR or state.displays.hands[AXIS].current == marks.sealion
            room = min(6 + britain - ashore, 6) * (hopeful or ashore > 0 or state.shores[AXIS].hex != NOWHERE)
            _send(board, tables, state, staff, orders, 0, capital_of(board, board.powers.britain), 40.0, room)
        elif plan.strategy == Strategy.MEDITERRANEAN and fights_for_axis(state, marks.italy):
            short = min(3 + africa, 8) - _steps_in(board, tables, state, orders, Theatre.AFRICA)
            _send(board, tables, state, staff, orders, 0, cairo, 36.0, short)
