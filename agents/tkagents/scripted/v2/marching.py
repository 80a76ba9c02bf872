"""Where a unit goes: toward its task, and near the enemy to the hex that the tactics of `scripted-v1` like best."""

from tkagents.scripted.v1.land import position, safety
from tkagents.scripted.v1.style import Posture
from tkagents.scripted.v2.distances import FAR, way_between
from tkagents.scripted.v2.garrisons import VITAL
from tkagents.scripted.v2.line import home_of
from tkagents.scripted.v2.orders import SILENT, UNFIT, call_of, misfit, way_to
from tkagents.scripted.v2.plan import Duty, Orders, Staff
from tkagents.scripted.v2.weights import Discipline
from tkenv.games.totaler_krieg.features.fronts import theatres_open_to
from tkenv.games.totaler_krieg.features.goals import beachhead_of
from tkenv.games.totaler_krieg.features.rows import Row
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.numbering import NUM_HEXES
from tkenv.games.totaler_krieg.rules.state import State, stack
from tkenv.games.totaler_krieg.rules.terms import Segment
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

AT_REST = 0.8  # what a move behind the lines must gain: less than one hex nearer to its task
ENGAGED = 5  # movement points from its post within which a unit takes part in the fighting


@kernel
def keeping(board: Board, discipline: Discipline, orders: Orders, row: Row, place: int) -> float:
    """What it is worth to be the only unit in a hex that needs a garrison."""
    if row.stack_units > 0 or not (board.hexes[place].city or board.hexes[place].port != 0):
        return 0.0
    keep = 0.0
    for number in range(orders.tasks.count):
        task = orders.tasks.of[number]
        keep = max(keep, task.keep * (task.hex == place))
    return keep if keep > 1 else keep * discipline.holding


@kernel
def _units_in(state: State, faction: int, hex_: int) -> int:
    units, unit = 0, state.cells[hex_].first if state.cells[hex_].ground_faction == faction else NONE
    while unit != NONE:
        units, unit = units + 1, state.counters[unit].next
    return units


@kernel
def _would_stay(state: State, row: Row) -> bool:
    """Whether to rate a hex as the turn's last. Behind the lines a unit would otherwise go and return."""
    return state.segment >= Segment.REGULAR_COMBAT or row.enemy_distance + row.approach / 2 > 4 / 8


@kernel
def _manners(board: Board, state: State, row: Row, place: int) -> float:
    """Keep off an ally's land, and man the border that Russia has annexed (16.1.2, 16.5.4)."""
    duty = 12 * row.border_duty * row.passes * (row.stack_units < 0.5) * (row.enemy_distance < 3 / 8)
    stranded = 0.0
    if place == beachhead_of(board, state, state.phasing):  # those on a Beachhead must find room ashore (2.2.2)
        stranded = 6.0 * (_units_in(state, state.phasing, state.shores[state.phasing].hex) + 3 * row.stack_units > 2.5)
    return duty - stranded - 3 * row.crosses_ally - row.occupies_ally * (8 if _would_stay(state, row) else 2)


@kernel
def _pursuit_of_task(
    board: Board,
    state: State,
    posture: Posture,
    discipline: Discipline,
    staff: Staff,
    orders: Orders,
    number: int,
    row: Row,
    origin: int,
    place: int,
) -> float:
    fighting = state.segment == Segment.OPERATIONAL_MOVEMENT or state.segment == Segment.BLITZ_COMBAT
    if number == NONE:
        return position(posture, row, fighting) if row.enemy_distance <= 3 / 8 else safety(posture, row)
    task = orders.tasks.of[number]
    start, away = way_to(board, staff, task, origin), way_to(board, staff, task, place)
    if task.duty == Duty.GARRISON:
        return safety(posture, row) + (VITAL / 2 + task.keep) * (away == 0) - 1.2 * away
    if task.duty == Duty.EXPEDITION:
        return safety(posture, row) + 2 * row.takes_city - 0.9 * away
    if task.duty == Duty.OBJECTIVE:
        engaged, pull = row.enemy_distance + row.approach / 2 <= 4 / 8 and start < 20, discipline.to_objective * away
    else:
        engaged, pull = start <= ENGAGED, discipline.to_line * max(away - 1, 0)
    if engaged:
        return position(posture, row, fighting) - pull
    return safety(posture, row) + posture.combining * row.can_combine + fighting * row.attack_gain - 0.9 * away


@kernel
def rate_march(
    board: Board,
    tables: FeatureTables,
    state: State,
    posture: Posture,
    discipline: Discipline,
    staff: Staff,
    orders: Orders,
    number: int,
    row: Row,
    origin: int,
    place: int,
) -> float:
    """`number` is the unit's task, or NONE."""
    rating = _pursuit_of_task(board, state, posture, discipline, staff, orders, number, row, origin, place)
    supply = discipline.in_supply + discipline.overreach * _would_stay(state, row)
    rating += (
        supply * row.supplied * (0.5 + 2 * row.steps)
        + (discipline.staying if row.enemy_distance <= 2 / 8 else AT_REST) * row.passes
    )
    if row.starts_unsupplied and not row.supplied and place < NUM_HEXES:  # it is cut off, and makes for home
        home = home_of(board, tables, state, staff.plan.faction, origin)
        back = way_between(board, tables, staff.distances, place, home)
        holds = number != NONE and orders.tasks.of[number].duty == Duty.GARRISON
        rating -= back * (way_between(board, tables, staff.distances, origin, home) < FAR and not holds)
    return rating + keeping(board, discipline, orders, row, place) + _manners(board, state, row, place)


@kernel
def _has_partner(state: State, unit: int, place: int) -> bool:
    """Whether a place has an odd number of the nation's corps, so that one more could make an army with one of them."""
    corps = 0
    for other in stack(state, place):
        corps += state.counters[other].steps == 1 and state.counters[other].nation == state.counters[unit].nation
    return corps % 2 == 1


@kernel
def rate_arrival(
    board: Board,
    tables: FeatureTables,
    state: State,
    posture: Posture,
    discipline: Discipline,
    staff: Staff,
    orders: Orders,
    unit: int,
    row: Row,
    place: int,
) -> float:
    """A new unit goes where it is nearest to the loudest call that the army has left unanswered."""
    loudest, theatres = -60.0, theatres_open_to(board, tables, state, unit)
    for number in range(orders.tasks.count):
        task = orders.tasks.of[number]
        away, call = way_to(board, staff, task, place), call_of(task, orders.filled[number])
        unfit = misfit(board, state, staff.plan, unit, task.duty)
        if away < FAR and call > SILENT and unfit < UNFIT and theatres >> task.theatre & 1:
            loudest = max(loudest, call - unfit - (away / 4 if task.duty == Duty.EXPEDITION else away))
    rating = loudest / 2 + safety(posture, row) + (1 + discipline.in_supply) * row.supplied
    rating += (
        discipline.pairing * max(row.can_combine, _has_partner(state, unit, place))
        + posture.guarding_cities * row.guards_city
    )
    return rating + keeping(board, discipline, orders, row, place) - 8 * row.occupies_ally
