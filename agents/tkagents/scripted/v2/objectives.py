"""The axis of attack, and the lesser objectives. They draw the troops that the line and the garrisons leave over."""

from tkagents.scripted.v2.distances import FAR, Distances, city_near, way_between
from tkagents.scripted.v2.garrisons import Worth, nearest_troops
from tkagents.scripted.v2.landmarks import capital_of, france_stands
from tkagents.scripted.v2.plan import UNLIMITED, Duty, Orders, Plan, Stance, Town, add_task
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.features.theatres import Theatre
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import controller, is_pac_hex
from tkenv.games.totaler_krieg.rules.odds import defence_in
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, WESTERN
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

IN_SIGHT = 10  # hexes from our troops within which a lesser objective counts


@kernel
def _aim_at(
    board: Board,
    tables: FeatureTables,
    distances: Distances,
    orders: Orders,
    hex_: int,
    urgency: float,
    fade: float,
    room: int,
) -> None:
    city = NONE if hex_ == NONE else city_near(board, tables, distances, hex_)
    if city != NONE:
        add_task(orders.tasks, Duty.OBJECTIVE, hex_, city, tables.theatres[board.hexes[hex_].area], urgency, fade, room)


@kernel
def _is_prize(board: Board, tables: FeatureTables, state: State, plan: Plan, town: Town) -> bool:
    """Whether the enemy holds a town that scores or knocks out a country, in a theatre where we attack."""
    theatre = tables.theatres[board.hexes[town.hex].area]
    if not board.hexes[town.hex].city or plan.fronts[theatre].stance != Stance.ATTACK:
        return False
    if not is_foe(controller(board, state, town.hex), plan.faction):
        return False
    cell = state.cells[town.hex]
    if town.worth == Worth.HOME and not is_foe(max(cell.ground_faction, cell.marker_faction), plan.faction):
        return False  # Devastation has taken it for good (14.10)
    if plan.faction == AXIS and theatre != plan.main and is_pac_hex(board, state, town.hex):
        return False
    return town.needs_unit or town.worth >= Worth.POINTS or tables.bearings[town.hex].site != NONE


@kernel
def _base(board: Board, plan: Plan) -> int:
    """The capital from which the axis of attack is drawn."""
    if plan.faction == WESTERN:
        return capital_of(board, board.powers.france)
    return capital_of(board, board.powers.germany if plan.faction == AXIS else board.powers.russia)


@kernel
def aim(board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan, orders: Orders) -> None:
    """The axis leads to the nearest prize of the main theatre; a strong garrison counts as distance."""
    axis, least, base = NONE, float(FAR), _base(board, plan)
    for index in range(plan.num_towns):
        town = plan.towns[index]
        if not _is_prize(board, tables, state, plan, town):
            continue
        theatre, defence = tables.theatres[board.hexes[town.hex].area], defence_in(state, town.hex)
        if theatre == plan.main or (theatre == Theatre.CENTRE and plan.faction != AXIS):
            cost = way_between(board, tables, distances, town.hex, base) + defence / 2
            if cost < least:
                axis, least = town.hex, cost
        if town.needs_unit and plan.faction == AXIS and not (theatre == Theatre.WEST and france_stands(board, state)):
            _aim_at(
                board,
                tables,
                distances,
                orders,
                town.hex,
                plan.priorities.town + (6 if theatre == plan.main or plan.main != Theatre.WEST else -10),
                12 / (2 + defence),
                2 + defence,
            )
        elif nearest_troops(board, orders, town.hex) <= IN_SIGHT:
            room = 6 + 2 * defence if theatre == Theatre.AFRICA else UNLIMITED
            urgency = plan.priorities.objective - 10 * (plan.faction == AXIS and theatre != plan.main)
            _aim_at(board, tables, distances, orders, town.hex, urgency, 2 * plan.priorities.objective_fade, room)
    if plan.faction == AXIS and plan.main == Theatre.WEST and france_stands(board, state):
        axis = capital_of(board, board.powers.france)
    urgency = plan.priorities.axis
    _aim_at(
        board,
        tables,
        distances,
        orders,
        axis if plan.victim == NONE else plan.victim,
        urgency,
        plan.priorities.objective_fade,
        UNLIMITED,
    )
