"""Making the plan, and sharing out the army: again and again, the loudest call takes the unit that suits it best."""

import numpy as np

from tkagents.scripted.v2.distances import FAR, note_neutrals, way
from tkagents.scripted.v2.expeditions import mount
from tkagents.scripted.v2.garrisons import occupy_towns, plan_garrisons, plan_reserves
from tkagents.scripted.v2.landmarks import Landmarks, doctrine_of
from tkagents.scripted.v2.line import draw_line, fall_back, find_spearheads
from tkagents.scripted.v2.objectives import aim
from tkagents.scripted.v2.plan import MAX_TROOPS, OFF_MAP, Duty, Orders, Plan, Staff, Task, copy_tasks
from tkagents.scripted.v2.theatres import find_enemy, weigh_theatres
from tkenv.games.totaler_krieg.features.fronts import theatres_open_to
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import in_enemy_zoc, is_expeditionary
from tkenv.games.totaler_krieg.rules.numbering import NUM_FACTIONS, NUM_HEXES
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, Kind, Status
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

UNFIT = 200  # a cost at which a unit cannot take a task
BUSY = 32767  # a task's costs are MAX_TROOPS times the true ones, plus the unit's number
SILENT = -1000.0
MINORS_RANGE, DISENGAGING = 14, 4  # movement points


@kernel
def _plan_key(board: Board, state: State, faction: int, strategy: int) -> int:
    """Of all that a plan is worked out from. A faction's own moves change none of it."""
    displays, ours = state.displays, state.armies[faction]
    key = state.map_key
    for foe in range(NUM_FACTIONS):
        key += state.armies[foe].key * is_foe(foe, faction)
    hand = displays.hands[faction]
    for part in (128 * strategy + state.turn, ours.attack + 0, 512 * hand.current + hand.pending):
        key = (key * 1021 + part) % 1_000_000_000_000_037
    return 128 * key + 64 * (displays.no_retreat != NONE) + 16 * displays.war + 2 * displays.uscl + displays.vichy


@kernel
def make_plan(
    board: Board,
    tables: FeatureTables,
    state: State,
    marks: Landmarks,
    staff: Staff,
    faction: int,
    strategy: int,
) -> None:
    plan, key = staff.plan, _plan_key(board, state, faction, strategy)
    note_neutrals(board, tables, state, staff.distances)
    if plan.key == key:
        return
    plan.key, plan.faction, plan.strategy, plan.tasks.count = key, faction, strategy, 0
    find_enemy(board, tables, state, plan)
    weigh_theatres(board, state, marks, staff.doctrines.of[doctrine_of(board, state, faction)], plan)
    plan_garrisons(board, tables, state, staff.distances, plan)
    find_spearheads(board, tables, state, staff.distances, plan)
    draw_line(board, tables, state, staff.distances, plan)
    fall_back(board, tables, staff.distances, plan, plan.tasks, 0)
    plan_reserves(board, tables, state, staff.distances, plan)


@kernel
def misfit(board: Board, state: State, plan: Plan, unit: int, duty: int) -> int:
    """In movement points. Garrisons are for small units, the axis is for armor, and only corps can sail."""
    counter = state.counters[unit]
    armor, hq = counter.kind == Kind.ARMOR, counter.kind == Kind.HQ
    wasted = int(max(plan.priorities.spearhead, 0.0) * armor * min(counter.steps, 2) / 2)
    if duty == Duty.GARRISON:
        return min(counter.attack + 2 * counter.steps - 2 + wasted + 12 * hq, 25) * (counter.movement > 0)
    if counter.movement == 0:
        return UNFIT
    if duty == Duty.EXPEDITION:
        sails = board.countries[counter.nation].major and (counter.faction != AXIS or counter.steps == 1)
        return 0 if sails else UNFIT
    return wasted + hq if duty == Duty.LINE else 2 * (not armor)


@kernel
def muster(board: Board, tables: FeatureTables, state: State, orders: Orders, plan: Plan) -> None:
    count, faction = 0, plan.faction
    for unit in members(state.armies[faction].fielded):
        if count == MAX_TROOPS:
            break
        counter, land = state.counters[unit], board.hexes[state.counters[unit].place]
        orders.units[count], orders.places[count], orders.given[count] = unit, counter.place, NONE
        orders.q[count], orders.r[count] = land.q if counter.place < NUM_HEXES else OFF_MAP, land.r
        orders.theatres[count] = theatres_open_to(board, tables, state, unit)
        alone = counter.next == NONE and state.cells[counter.place].first == unit  # it would leave a hole
        orders.pinned[count] = DISENGAGING * in_enemy_zoc(state, faction, counter.place) * (1 + 2 * alone)
        orders.slow[count] = counter.steps > 1  # only a corps gets the good of roads (3.1.1)
        orders.nations[count] = counter.nation
        welcome = faction != AXIS or is_expeditionary(board, state, unit) or counter.movement == 0
        orders.hosts[count] = NONE if welcome else counter.partner
        far = board.countries[counter.nation].major or counter.nation == board.powers.france or faction == AXIS
        orders.ranges[count] = 0 if counter.movement == 0 else FAR - 1 if far else MINORS_RANGE
        for duty in range(len(orders.misfits)):
            orders.misfits[duty].of[count] = misfit(board, state, plan, unit, duty)
        count += 1
    orders.num_troops = count


@kernel
def list_tasks(
    board: Board, tables: FeatureTables, state: State, marks: Landmarks, staff: Staff, orders: Orders
) -> None:
    """After a `muster`: the plan's own, and those that depend on what we hold at this moment."""
    copy_tasks(orders.tasks, staff.plan.tasks)
    occupy_towns(board, tables, state, staff.distances, staff.plan, orders)
    fall_back(board, tables, staff.distances, staff.plan, orders.tasks, staff.plan.tasks.count)
    aim(board, tables, state, staff.distances, staff.plan, orders)
    mount(board, tables, state, marks, staff, orders)


@kernel
def way_to(board: Board, staff: Staff, task: Task, place: int) -> int:
    if task.duty == Duty.EXPEDITION:
        return staff.routes[task.city].field.at[place]
    return way(board, staff.distances, task.city, task.hex, place)


@kernel
def _price(board: Board, state: State, staff: Staff, orders: Orders, number: int) -> None:
    """What each unit would cost a task: its way as `way_to` has it, and its misfit. The casts keep it in vectors."""
    task, costs = orders.tasks.of[number], orders.costs[number]
    sails, guards = task.duty == Duty.EXPEDITION, task.duty == Duty.GARRISON
    field = staff.routes[task.city].field if sails else staff.distances.fields[task.city]
    land, area, misfits = board.hexes[task.hex], state.areas[board.hexes[task.hex].area], orders.misfits[task.duty]
    q, r, start, theatre = np.int16(land.q), np.int16(land.r), np.int16(field.at[task.hex]), np.int16(1 << task.theatre)
    host = np.int16(area.country if area.faction == AXIS and area.status == Status.ACTIVE else NONE)
    nation = np.int16(board.powers.germany if task.german else NONE)
    pinning = np.int16(0 if guards else 3)  # the way beyond which a unit must leave the line
    for index in range(orders.num_troops):
        costs.of[index] = field.at[orders.places[index]]
    for index in range(_lanes(orders)):
        dq, dr, measured = np.int16(orders.q[index] - q), np.int16(orders.r[index] - r), np.int16(costs.of[index])
        straight = max(max(np.abs(dq), np.abs(dr)), np.abs(np.int16(dq + dr)))
        away = max(np.int16(straight * (orders.q[index] != OFF_MAP)), np.int16(measured - start))
        barred = (measured == FAR) | (away > orders.ranges[index]) | (orders.theatres[index] & theatre == 0)
        barred |= (host != NONE) & (orders.hosts[index] != NONE) & (orders.hosts[index] != host)  # 3.1.4, 16.1.2
        barred |= (nation != NONE) & (orders.nations[index] != nation)
        cost = np.int16(measured >> 2 if sails else away * (1 + orders.slow[index] * guards))
        cost = np.int16(cost + misfits.of[index] + orders.pinned[index] * (away > pinning) + UNFIT * barred)
        costs.of[index] = int(min(cost, np.int16(UNFIT))) * MAX_TROOPS + index


@kernel
def _lanes(orders: Orders) -> int:
    """The number of troops, rounded up to whole vectors."""
    return orders.num_troops + 31 & -32


@kernel
def call_of(task: Task, filled: int) -> float:
    return SILENT if filled >= task.room else task.urgency - task.fade * filled


@kernel
def _review(orders: Orders, number: int) -> None:
    """Find the free unit that suits a task best, and how loudly the task calls it."""
    costs, cheapest = orders.costs[number], np.int16(BUSY)
    for index in range(_lanes(orders)):
        cheapest = min(cheapest, max(np.int16(costs.of[index]), np.int16(orders.busy.of[index])))
    call, cost = call_of(orders.tasks.of[number], orders.filled[number]), int(cheapest // MAX_TROOPS)
    silent = cost >= UNFIT or call == SILENT
    orders.cheapest[number] = NONE if silent else int(cheapest % MAX_TROOPS)
    orders.calls[number] = SILENT if silent else call - cost


@kernel
def share_out(board: Board, state: State, staff: Staff, orders: Orders, wanted: int) -> int:
    """Give out tasks until the unit `wanted` has one, and return that or NONE. With NONE for a unit, give out all."""
    for index in range(MAX_TROOPS):
        orders.busy.of[index] = BUSY * (index >= orders.num_troops)
    for number in range(orders.tasks.count):
        orders.filled[number] = 0
        _price(board, state, staff, orders, number)
        _review(orders, number)
    while True:
        loudest, call = NONE, SILENT
        for number in range(orders.tasks.count):
            if orders.calls[number] > call:
                loudest, call = number, orders.calls[number]
        if loudest == NONE:
            return NONE
        index = orders.cheapest[loudest]
        orders.given[index], orders.busy.of[index] = loudest, BUSY
        if orders.units[index] == wanted:
            return loudest
        orders.filled[loudest] += state.counters[orders.units[index]].steps
        for number in range(orders.tasks.count):
            if orders.cheapest[number] == index:
                _review(orders, number)
