"""Convoys, patrols and invasions, in the service of the plan's expeditions."""

from tkagents.scripted.v1.sea import NEVER
from tkagents.scripted.v2.distances import FAR, way_between
from tkagents.scripted.v2.expeditions import CROSSING
from tkagents.scripted.v2.plan import Duty, Orders, Staff
from tkenv.games.totaler_krieg.fast.supply import is_supplied
from tkenv.games.totaler_krieg.features.goals import beachhead_of
from tkenv.games.totaler_krieg.features.rows import Row
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import controller, distance, in_home_country, is_pac_hex, weather_at
from tkenv.games.totaler_krieg.rules.numbering import CONVOYS, MAX_ZONES, NUM_HEXES, ON_STATION, POOL
from tkenv.games.totaler_krieg.rules.odds import defence_in
from tkenv.games.totaler_krieg.rules.ports import port_zones
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.terms import AXIS, Hexside, Weather
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

LEAST_INVADERS = 3
INLAND = 16  # how far from its goal an expedition may land


@kernel
def cargo(board: Board, state: State, staff: Staff, orders: Orders, box: int) -> float:
    """The corps in a zone's ports that a crossing would bring on, less the one in each phase that a convoy takes."""
    zone, waiting = (box - ON_STATION) % MAX_ZONES, 0
    for index in range(orders.num_troops):
        number, place = orders.given[index], orders.places[index]
        if number != NONE and orders.tasks.of[number].duty == Duty.EXPEDITION:
            field = staff.routes[orders.tasks.of[number].city].field
            leads = field.at[CONVOYS + zone] - CROSSING < field.at[place]
            in_port = port_zones(board, state, place) >> zone & 1 == 1
            waiting += leads and in_port and state.counters[orders.units[index]].steps == 1
    return waiting - 1.8 * state.zones[zone].troops[staff.plan.faction]


@kernel
def _is_landing_in(board: Board, state: State, staff: Staff, zone: int) -> bool:
    beachhead = beachhead_of(board, state, staff.plan.faction)
    return NONE < beachhead < POOL and board.hexes[beachhead].zones >> zone & 1 == 1


@kernel
def _invaders(
    board: Board, tables: FeatureTables, state: State, staff: Staff, orders: Orders, number: int, zones: int
) -> tuple[int, int]:
    """An expedition's steps that have yet to cross, and its corps among them that are in ports of these zones."""
    army = embarked = 0
    for index in range(orders.num_troops):
        place, steps = orders.places[index], state.counters[orders.units[index]].steps
        if (
            orders.given[index] == number
            and way_between(board, tables, staff.distances, place, orders.tasks.of[number].hex) > INLAND
        ):
            army += steps
            embarked += steps == 1 and place < NUM_HEXES and board.hexes[place].port & zones != 0
    return army, embarked


@kernel
def _opposition(board: Board, staff: Staff, shore: int) -> int:
    """The enemy's attack factors that could strike at a landing in his next turn."""
    attack = 0
    for index in range(staff.plan.num_stacks):
        stack = staff.plan.stacks[index]
        attack += stack.attack * (distance(board, stack.hex, shore) <= 4)
    return attack


@kernel
def _rate_lifeline(board: Board, state: State, scratch: Scratch, shore: int) -> float:
    """A Beachhead supplies troops that have landed and have yet to take a Port (10.2)."""
    unit = state.cells[shore].first
    invader = board.countries[state.counters[unit].nation].major and state.counters[unit].movement > 0
    stranded = invader and board.hexes[shore].port == 0 and not is_supplied(board, state, scratch, unit)
    overseas = state.counters[unit].faction != AXIS or in_home_country(board, state, board.powers.britain, shore)
    return 9.0 if stranded and overseas else NEVER


@kernel
def rate_shore(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    staff: Staff,
    orders: Orders,
    hex_: int,
    shore: int,
) -> float:
    """Land in fair weather, at a Port that is weakly held, with enough troops to stay and near the goal."""
    faction, land = staff.plan.faction, board.hexes[shore]
    if state.cells[shore].ground_faction == faction:
        return _rate_lifeline(board, state, scratch, shore)
    near_port = land.port != 0
    for side in land.sides:
        weak_port = board.hexes[side.to].port != 0 and defence_in(state, side.to) <= 4
        near_port |= side.kind != Hexside.SEA and weak_port
    if not near_port or not is_foe(controller(board, state, shore), faction) or is_pac_hex(board, state, shore):
        return NEVER
    defence, opposition, best = defence_in(state, shore), _opposition(board, staff, shore), NEVER
    if (
        faction != AXIS and state.displays.vichy and state.displays.uscl == 0
    ):  # Britain cannot make good her losses alone
        return NEVER
    exposed = land.port == 0 and faction != AXIS and opposition > 6
    if defence > 2 or exposed or weather_at(board, state, shore) == Weather.MUD:
        return NEVER
    defenders = staff.plan.fronts[tables.theatres[land.area]].steps * staff.plan.priorities.odds_to_land
    needed = 4.0 if faction == AXIS else min(10 + max(defenders, opposition / 2), 24.0) - 3 * state.displays.uscl
    for number in range(orders.tasks.count):
        task = orders.tasks.of[number]
        away = way_between(board, tables, staff.distances, shore, task.hex) if task.duty == Duty.EXPEDITION else FAR
        if away <= INLAND:
            army, embarked = _invaders(board, tables, state, staff, orders, number, board.hexes[hex_].zones)
            if army >= min(needed, task.room - 4) and embarked >= LEAST_INVADERS - (faction == AXIS):
                best = max(
                    best, 2 + 6 * (land.port != 0) + land.city - 0.2 * away - 1.2 * defence - 0.15 * opposition, 1.0
                )
    return best


@kernel
def rate_landing(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, staff: Staff, orders: Orders, hex_: int
) -> float:
    """A Beachhead in a sea hex, facing its best shore."""
    best = NEVER
    if not board.hexes[hex_].land and beachhead_of(board, state, staff.plan.faction) == POOL:
        for side in board.hexes[hex_].sides:
            best = max(best, rate_shore(board, tables, state, scratch, staff, orders, hex_, side.to))
    return best


@kernel
def escorting(board: Board, state: State, staff: Staff, orders: Orders, box: int) -> float:
    """What a fleet or Air Force is worth as a Troop Convoy, beside the convoys that are still to be placed."""
    spare = cargo(board, state, staff, orders, box) - (1 if staff.plan.faction == AXIS else 2)
    return min(spare / 4 + 0.25, 1.5) * (spare > 0)


@kernel
def rate_convoy(board: Board, state: State, staff: Staff, orders: Orders, row: Row, box: int) -> float:
    """Supply comes first, and then the troops for a Beachhead."""
    assault = _is_landing_in(board, state, staff, box - CONVOYS)
    return max(3 * row.supplies, cargo(board, state, staff, orders, box) / 4 * (1 + 2 * assault))
