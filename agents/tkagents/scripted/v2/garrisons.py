"""Garrisons and reserves: our own Cities, sized to what can reach them, and the towns that must be held abroad."""

from enum import IntEnum, auto

import numpy as np

from tkagents.scripted.v2.distances import FAR, Distances, city_near, way_between
from tkagents.scripted.v2.landmarks import capital_of, france_stands
from tkagents.scripted.v2.plan import MAX_TOWNS, Duty, Orders, Plan, Stance, Town, add_task
from tkenv.games.totaler_krieg.features.goals import awaits_occupation, needs_garrison
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.features.theatres import Theatre
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import distance, in_home_country, is_pac_hex, is_under_policy
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, WESTERN, Status, War
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

MUST = 60.0  # the urgency of a garrison without which a country rises or a capital falls
SURRENDER = 32.0  # that of one of the Strategic Hexes whose loss ends a Limited War (0.2)
MARGIN = 3  # movement points, for what the enemy may gain by combat
VITAL = 12.0  # in steps, what it costs to leave such a hex empty


class Worth(IntEnum):
    """Why a town is held."""

    NOTHING = 0
    HOME = auto()  # it is ours unless the enemy is in it
    HARBOUR = auto()  # a Port in our own Dependent, which is open only while it is held
    SUPPLY = auto()  # it is the enemy's unless we are in it
    POINTS = auto()  # likewise, and it scores
    RISING = auto()  # a country rises if it is left


@kernel
def scores(tables: FeatureTables, state: State, hex_: int) -> bool:
    site = tables.bearings[hex_].site
    return site != NONE and tables.stakes[state.turn].points[site] > 0


@kernel
def _is_beyond_all_prizes(board: Board, tables: FeatureTables, state: State, hex_: int) -> bool:
    """Whether no German supply line to a hex that scores would lead through here."""
    berlin = capital_of(board, board.powers.germany)
    for index in range(tables.num_sites * (berlin != NONE)):
        site = tables.sites[index].hex
        if distance(board, site, hex_) <= 7 and distance(board, berlin, hex_) <= distance(board, berlin, site) + 1:
            return False
    return berlin != NONE


@kernel
def worth_of(board: Board, tables: FeatureTables, state: State, faction: int, hex_: int) -> int:
    land, area = board.hexes[hex_], state.areas[board.hexes[hex_].area]
    if not (land.city or land.port != 0) or area.status == Status.NEUTRAL:
        return Worth.NOTHING
    if needs_garrison(board, state, faction, hex_):
        return Worth.RISING
    owner = AXIS if area.status == Status.CONQUERED else area.faction
    if not is_foe(owner, faction):
        if owner == faction and area.dependent and land.port != 0 and (land.key_port or faction == AXIS):
            return Worth.HARBOUR if tables.theatres[land.area] == Theatre.AFRICA or faction == WESTERN else Worth.HOME
        return Worth.HOME if owner == faction and land.city else Worth.NOTHING
    if scores(tables, state, hex_):
        return Worth.POINTS
    if faction == AXIS and area.country == board.powers.russia and _is_beyond_all_prizes(board, tables, state, hex_):
        return Worth.NOTHING
    blocks = area.status == Status.ACTIVE and not area.dependent and (land.city or land.on_route)
    frees = area.status == Status.CONQUERED and board.countries[area.country].capital == hex_
    return Worth.SUPPLY if blocks or frees or (land.port != 0 and faction != SOVIET) else Worth.NOTHING


@kernel
def _threat(board: Board, tables: FeatureTables, distances: Distances, plan: Plan, hex_: int) -> tuple[int, int]:
    """By how many movement points the enemy falls short of a City in one turn, and the factors that could attack it."""
    short, attack = FAR, 0
    for index in range(plan.num_stacks):
        stack = plan.stacks[index]
        if stack.steps > 0 and not stack.dormant and distance(board, stack.hex, hex_) <= stack.reach + MARGIN:
            away = way_between(board, tables, distances, stack.hex, hex_)
            short = min(short, away - stack.reach)
            attack += stack.attack * (away <= 3)
    return short, attack


@kernel
def _faces_landing(board: Board, tables: FeatureTables, state: State, faction: int, hex_: int) -> bool:
    theatre = tables.theatres[board.hexes[hex_].area]
    if board.hexes[hex_].port == 0 or state.displays.war == War.PRE_WAR or not board.plays[WESTERN]:
        return False
    if faction == AXIS:
        return theatre != Theatre.EAST and not is_under_policy(state, max(board.powers.britain, 0))
    return faction == WESTERN and theatre == Theatre.BRITAIN


@kernel
def _guard(board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan, hex_: int) -> None:
    """One of our own Cities, which is a capital or scores."""
    area, priorities = state.areas[board.hexes[hex_].area], plan.priorities
    is_capital = board.countries[area.country].capital == hex_ and area.status == Status.ACTIVE
    short, attack = _threat(board, tables, distances, plan, hex_)
    coastal = _faces_landing(board, tables, state, plan.faction, hex_)
    exposed = short <= MARGIN or board.countries[area.country].major if is_capital else attack > 0 or short <= -3
    fatal = plan.faction == AXIS and state.displays.war == War.LIMITED_WAR and area.country == board.powers.germany
    fatal &= short <= 0 and (plan.main != Theatre.WEST or attack > 0)
    city = city_near(board, tables, distances, hex_) if exposed or coastal or fatal else NONE
    if city == NONE:
        return
    steps = min(1 + int(attack * max(priorities.guard_size, 0.0) * (1 + is_capital) / 10), 6 if is_capital else 3)
    urgency = (
        MUST if is_capital and (short <= MARGIN or coastal) else priorities.guard - 6 * (attack == 0 and not coastal)
    )
    urgency = max(urgency, SURRENDER * fatal)
    theatre = tables.theatres[board.hexes[hex_].area]
    add_task(plan.tasks, Duty.GARRISON, hex_, city, theatre, urgency, 0.0, 1)
    plan.tasks.of[plan.tasks.count - 1].keep = VITAL if is_capital else VITAL / 4 if attack > 0 else 1.0
    if steps > 1:
        add_task(
            plan.tasks, Duty.GARRISON, hex_, city, theatre, priorities.guard + 6 * is_capital, 8 / steps, steps - 1
        )


@kernel
def _man_strongpoint(board: Board, tables: FeatureTables, distances: Distances, plan: Plan, hex_: int) -> None:
    """Any of our Cities that the front runs through."""
    city, theatre = city_near(board, tables, distances, hex_), tables.theatres[board.hexes[hex_].area]
    if city != NONE and plan.fronts[theatre].stance != Stance.FALL_BACK:
        add_task(plan.tasks, Duty.GARRISON, hex_, city, theatre, plan.priorities.strongpoint, 0.0, 1)
        plan.tasks.of[plan.tasks.count - 1].keep = 1.0


@kernel
def _hold_reserve(
    board: Board, tables: FeatureTables, distances: Distances, plan: Plan, hex_: int, steps: int, urgency: float
) -> None:
    city = NONE if hex_ == NONE or steps < 1 else city_near(board, tables, distances, hex_)
    if city != NONE:
        theatre = tables.theatres[board.hexes[hex_].area]
        add_task(plan.tasks, Duty.LINE, hex_, city, theatre, urgency, 8 / steps, steps)


@kernel
def plan_reserves(board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan) -> None:
    """Against a landing, in proportion to the troops across the water."""
    if plan.faction == AXIS and state.displays.vichy and not france_stands(board, state):
        steps = int(
            plan.fronts[Theatre.BRITAIN.value].steps * plan.priorities.reserve * (1 + min(state.displays.uscl, 2)) / 2
        )
        _hold_reserve(
            board, tables, distances, plan, capital_of(board, board.powers.france), steps, plan.priorities.guard
        )
    elif plan.faction == WESTERN and state.displays.vichy:
        steps = min(plan.fronts[Theatre.WEST.value].steps // 3, 4) * (state.displays.uscl == 0)
        _hold_reserve(
            board, tables, distances, plan, capital_of(board, board.powers.britain), steps, plan.priorities.guard
        )


@kernel
def _list_town(board: Board, state: State, plan: Plan, hex_: int, worth: int) -> None:
    town = plan.towns[plan.num_towns]
    town.hex, town.worth, town.needs_unit = hex_, worth, awaits_occupation(board, state, plan.faction, hex_)
    if plan.faction == AXIS and france_stands(
        board, state
    ):  # Case Yellow counts the Cities with units in them (16.2.1)
        town.needs_unit |= board.hexes[hex_].city and in_home_country(board, state, board.powers.france, hex_)
    q, r, nearest = board.hexes[hex_].q, board.hexes[hex_].r, np.int16(99)
    for index in range(plan.num_stacks):
        dq, dr = np.int16(plan.mobile_q[index] - q), np.int16(plan.mobile_r[index] - r)
        nearest = min(nearest, max(max(np.abs(dq), np.abs(dr)), np.abs(np.int16(dq + dr))))
    town.enemy_distance = 0 if is_foe(state.cells[hex_].ground_faction, plan.faction) else int(nearest)
    plan.num_towns += 1


@kernel
def plan_garrisons(board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan) -> None:
    plan.num_towns = 0
    for index in range(board.cities.count + board.ports.count):
        is_city = index < board.cities.count
        hex_ = board.cities.hexes[index] if is_city else board.ports.hexes[index - board.cities.count]
        worth, area = worth_of(board, tables, state, plan.faction, hex_), board.hexes[hex_].area
        if worth == Worth.NOTHING or is_city != board.hexes[hex_].city or plan.num_towns == MAX_TOWNS:
            continue
        if plan.fronts[tables.theatres[area]].stance == Stance.IGNORE:
            continue
        _list_town(board, state, plan, hex_, worth)
        ours = is_city and (worth == Worth.HOME or worth == Worth.RISING)
        is_capital = worth == Worth.HOME and board.countries[state.areas[area].country].capital == hex_
        if (
            ours
            and (is_capital or scores(tables, state, hex_))
            and not is_foe(state.cells[hex_].ground_faction, plan.faction)
        ):
            _guard(board, tables, state, distances, plan, hex_)
        elif worth == Worth.HOME and is_city and 0 < plan.towns[plan.num_towns - 1].enemy_distance <= 2:
            _man_strongpoint(board, tables, distances, plan, hex_)


@kernel
def nearest_troops(board: Board, orders: Orders, hex_: int) -> int:
    """In hexes, as the crow flies."""
    q, r, nearest = board.hexes[hex_].q, board.hexes[hex_].r, np.int16(99)
    for index in range(orders.num_troops):
        dq, dr = np.int16(orders.q[index] - q), np.int16(orders.r[index] - r)
        nearest = min(nearest, max(max(np.abs(dq), np.abs(dr)), np.abs(np.int16(dq + dr))))
    return int(nearest)


@kernel
def _wants_unit(board: Board, state: State, orders: Orders, town: Town, faction: int) -> bool:
    """Whether a town is free of the enemy's units, on our side of the front, and not ours without a unit in it."""
    cell = state.cells[town.hex]
    if town.enemy_distance == 0 or (cell.marker_faction == faction and not town.needs_unit):
        return False
    if town.worth == Worth.RISING:
        return True
    if town.worth <= Worth.HARBOUR and not is_foe(cell.marker_faction, faction):
        return False
    if is_pac_hex(board, state, town.hex) or (cell.first != NONE and cell.ground_faction != faction):
        return False
    if cell.marker != NONE and cell.marker_faction != faction and not is_foe(cell.marker_faction, faction):
        return False
    away = nearest_troops(board, orders, town.hex)
    return away <= max(min(town.enemy_distance + 1, 4), 2) or away <= min(town.enemy_distance - 2, 12)


@kernel
def occupy_towns(
    board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan, orders: Orders
) -> None:
    for index in range(plan.num_towns):
        town = plan.towns[index]
        wanted = _wants_unit(board, state, orders, town, plan.faction)
        city = city_near(board, tables, distances, town.hex) if wanted else NONE
        if city != NONE:
            urgency = plan.priorities.town + plan.priorities.prize * (town.worth == Worth.POINTS or town.needs_unit)
            urgency -= 10 * (not board.hexes[town.hex].city and plan.faction != WESTERN)
            theatre = tables.theatres[board.hexes[town.hex].area]
            decisive = town.needs_unit and theatre == Theatre.WEST and plan.faction == AXIS  # for Case Yellow
            urgency += 12 * decisive
            must = town.worth == Worth.RISING
            add_task(orders.tasks, Duty.GARRISON, town.hex, city, theatre, MUST if must else urgency, 0.0, 1)
            keep = VITAL / 2 if decisive else VITAL / 3 if town.worth == Worth.POINTS or town.needs_unit else 1.0
            task = orders.tasks.of[orders.tasks.count - 1]
            task.keep, task.german = VITAL if must else keep, must or decisive
