"""A counter, and a land unit in a place."""

from tkenv.engine.default_features import GRID_SCALE
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from ..rules.board import Board, distance, has, is_corps, is_decoy, is_ground, is_large, is_port
from ..rules.nations import is_major, owner_of, purse_of
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.pieces import STACKING_LIMIT, is_armor, is_mobile, load_of, strength_of
from ..rules.stacking import is_legal_stack
from ..rules.state import State, stack
from ..rules.strength import can_attack, terrain_defence
from ..rules.supply import supply_range
from ..rules.terms import ATTACKER, DEFENDER, Kind
from .camps import Camps, attend_to, imbalance_at, is_in_supply, is_sole_guard, is_stranded, lacks_corps
from .fights import blows_of, stack_strength, write_contact, write_risk
from .rows import Row
from .survey import OUT_OF_REACH, Survey
from .tables import FeatureTables

CAPITAL_RANGE = 7


@kernel
def write_counter(board: Board, state: State, unit: int, row: Row) -> None:
    counter, kind = state.counters[unit], board.prints[unit].kind
    row.identity_kind, row.identity_power = (kind + 1) / IDENTITIES, purse_of(state, counter.nation) / IDENTITIES
    row.strength, row.movement = strength_of(board, state, unit) / 8, board.prints[unit].moves[counter.face] / 6
    row.is_corps, row.is_hq, row.is_armor = is_corps(board, unit), kind == Kind.HQ, is_armor(board, state, unit)
    row.is_army, row.reduced = is_large(board, unit) and kind != Kind.HQ, is_large(board, unit) and counter.face == 1
    row.is_fixed, row.is_minor = (
        is_ground(board, unit) and not is_mobile(board, state, unit),
        not is_major(state, counter.nation),
    )
    row.is_fighter, row.is_bomber, row.is_decoy = kind == Kind.FIGHTER, kind == Kind.BOMBER, is_decoy(board, unit)
    row.is_fleet, row.is_submarine = kind == Kind.SURFACE_FLEET, kind == Kind.SUBMARINE_FLEET


@kernel
def write_grid(board: Board, hex_: int, row: Row) -> None:
    if hex_ < NUM_HEXES:
        row.grid_q, row.grid_r = board.hexes[hex_].q / GRID_SCALE, board.hexes[hex_].r / GRID_SCALE


@kernel
def write_site(board: Board, state: State, survey: Survey, unit: int, hex_: int, row: Row) -> None:
    """The part that costs little."""
    spot, site = survey.spots[hex_], board.hexes[hex_]
    write_grid(board, hex_, row)
    row.goal_distance, row.enemy_distance, row.rail_distance = spot.goal / 80, spot.enemy / 20, spot.rail / 4
    row.stranded, row.is_port = is_stranded(survey, hex_), is_port(board, hex_)
    row.friends_here = (state.cells[hex_].load - load_of(board, unit) * (state.counters[unit].place == hex_)) / 6
    if site.city != NONE:
        ours = state.relations[state.counters[unit].nation]
        row.prize = survey.worths[site.city] / 4 * has(ours.foes, state.control[hex_])
        row.guarding = (
            survey.wards[site.city] / 4 * (is_sole_guard(state, unit, hex_) or board.prints[unit].kind == Kind.FORT)
        )
        great = board.cities[site.city].capital and is_major(state, owner_of(board, state, hex_))
        row.keeps_capital = (
            row.guarding > 0
            and is_sole_guard(state, unit, hex_)
            and great
            and spot.enemy <= CAPITAL_RANGE
            and has(ours.kindred, site.area)
        )


@kernel
def _write_company(board: Board, state: State, camps: Camps, unit: int, hex_: int, row: Row) -> None:
    fellows = 0
    for other in stack(state, hex_):
        if other != unit and is_ground(board, other):
            fellows += (
                is_corps(board, other)
                and is_mobile(board, state, other)
                and state.counters[other].nation == state.counters[unit].nation
            )
            row.completes = max(row.completes, is_corps(board, unit) and lacks_corps(board, state, other, unit))
    if camps.formable and fellows % 3 and row.completes == 0:
        row.completes = 0.3 * (fellows % 3)
    row.overstacks = 6 * row.friends_here + load_of(board, unit) > STACKING_LIMIT + 0.5 and hex_ < NUM_HEXES
    for other in stack(state, hex_):
        mixed = state.counters[other].nation != state.counters[unit].nation and is_ground(board, other)
        if mixed and not is_legal_stack(board, state, hex_, unit, True, hex_ == camps.origin):
            row.overstacks = 1


@kernel
def _write_headquarters(
    board: Board, state: State, survey: Survey, camps: Camps, unit: int, hex_: int, row: Row
) -> None:
    most = supply_range(board, state, state.counters[unit].nation, hex_)
    for index in range(camps.num_near):
        other = camps.near[index]
        at = state.counters[other].place
        away, spot = distance(board, at, hex_), survey.spots[at]
        own = state.counters[other].nation == state.counters[unit].nation
        row.supporting += (
            own and spot.contacts > 0 and is_large(board, other) and away < strength_of(board, state, unit)
        ) / 3
        row.supplying += (spot.rail > 1 and away <= most and row.supplied > 0) / 3


@kernel
def write_post(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, hex_: int, row: Row
) -> None:
    """The subject in a place, compared with where it is."""
    unit, origin, spot, cell = camps.subject, camps.origin, survey.spots[hex_], state.cells[hex_]
    write_site(board, state, survey, unit, hex_, row)
    row.supplied = is_in_supply(board, state, survey, camps, unit, hex_) or (row.is_port > 0 and row.prize > 0)
    if cell.count > (hex_ == origin):
        _write_company(board, state, camps, unit, hex_, row)
    if origin < NUM_HEXES and hex_ < NUM_HEXES and hex_ != origin:
        start = survey.spots[origin]
        row.goal_approach = max(-3.0, min(3.0, (start.goal - spot.goal) / 8))
        row.enemy_approach = max(-3.0, min(3.0, (start.enemy - spot.enemy) / 4))
        row.rear_approach = max(-3.0, min(3.0, (start.rear - spot.rear) / 8))
        if camps.ward != NOWHERE:
            row.ward_approach = (
                camps.ward_worth * (distance(board, origin, camps.ward) - distance(board, hex_, camps.ward)) / 4
            )
        if camps.raider != NOWHERE:
            row.raider_approach = (distance(board, origin, camps.raider) - distance(board, hex_, camps.raider)) / 4
        if camps.mate != NOWHERE:
            row.mate_approach = (distance(board, origin, camps.mate) - distance(board, hex_, camps.mate)) / 4
        if camps.port != NOWHERE:
            row.port_approach = (distance(board, origin, camps.port) - distance(board, hex_, camps.port)) / 4
    if camps.lead < 2 * OUT_OF_REACH:
        row.outflanked = max(0.0, min(3.0, (spot.rear - camps.lead) / 8))
    if spot.first:
        row.cover, friends = (
            terrain_defence(board, state, hex_) / 2,
            state.relations[state.counters[unit].nation].friends,
        )
        row.in_ezoc = cell.zones & survey.opponents != 0
        write_risk(board, tables, state, survey, camps, hex_, row)
        for edge in board.hexes[hex_].sides:
            mark, beyond = camps.marks[edge.to], state.cells[edge.to]
            row.friends_adjacent += (beyond.units & friends != 0 and beyond.count > (edge.to == origin)) / 3
            bare = (mark.stamp != camps.stamp or mark.covers == 0) and edge.dry and beyond.units & ~friends == 0
            row.screening += (bare and survey.spots[edge.to].first > 1) / 6
    if spot.contacts and can_attack(board, state, unit):
        write_contact(board, tables, state, survey, camps, hex_, row)
    if row.is_hq:
        _write_headquarters(board, state, survey, camps, unit, hex_, row)


@kernel
def _has_relief(board: Board, state: State, survey: Survey, camps: Camps, hex_: int) -> bool:
    for index in range(camps.num_near):
        other = camps.near[index]
        counter, city = state.counters[other], board.hexes[state.counters[other].place].city
        free = city == NONE or survey.wards[city] == 0 or state.cells[counter.place].count > 1
        if (
            is_corps(board, other)
            and free
            and not counter.asked
            and distance(board, counter.place, hex_) < board.prints[other].moves[counter.face]
        ):
            return True
    return False


@kernel
def write_subject(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, unit: int, errands: bool
) -> None:
    """Fill in `camps.blank` and `camps.start` for a land unit."""
    attend_to(board, state, survey, camps, unit, errands)
    force, origin = camps.engagement.forces[ATTACKER], camps.origin
    camps.attack = stack_strength(board, state, force, NOWHERE, unit, ATTACKER, NONE)
    camps.blows = blows_of(board, state, force)
    camps.defence = stack_strength(board, state, force, NOWHERE, unit, DEFENDER, NONE)
    wipe(camps.blank)
    write_counter(board, state, unit, camps.blank)
    if origin < NUM_HEXES:
        camps.blank.imbalance = imbalance_at(board, state, survey, camps, origin)
        camps.blank.origin_q, camps.blank.origin_r = (
            board.hexes[origin].q / GRID_SCALE,
            board.hexes[origin].r / GRID_SCALE,
        )
    overwrite(camps.start, camps.blank)
    if origin < NOWHERE:
        write_post(board, tables, state, survey, camps, origin, camps.start)
        camps.start.relief = camps.start.guarding > 0 and errands and _has_relief(board, state, survey, camps, origin)
