"""A row for each action of a decision."""

from collections.abc import Sequence

from tkenv.engine.agenda import Frame
from tkenv.engine.parts import Features
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from ..rules.board import Board, has, is_naval
from ..rules.combat import draw_up
from ..rules.economy import paymaster
from ..rules.lands import FRANCE, GERMANY, NUM_COUNTRIES, UK, USA, USSR
from ..rules.marching import find_steps
from ..rules.numbering import NOWHERE
from ..rules.pieces import allowance
from ..rules.state import Scratch, State
from ..rules.terms import (
    ATTACKER,
    AXIS,
    FIRST_COUNTER,
    FIRST_COUNTRY,
    FIRST_PLACE,
    FIRST_WATER,
    GROUND,
    ON_LAND,
    SOVIET,
    SPENT,
    WESTERN,
    Errand,
    Fight,
    Option,
    Status,
    Step,
)
from ..rules.territory import foes_of, serves
from ..rules.waters import patrol_from, watched_waters
from . import planes, regions
from .camps import Camps, take_stock
from .fights import best_commitment, weigh, worth_with, write_attack, write_raid
from .overview import cup_worth, write_country, write_overview, write_pieces
from .places import compare, write_counter, write_place
from .rows import SHAPING, Overview, Piece, Row
from .seas import beach_worth, chart_mission, write_harbour, write_landing, write_voyage
from .survey import Survey, opponents_of, update_survey
from .tables import FeatureTables


def _bits(*options: Option) -> int:
    return sum(1 << option for option in options)


_PASSES = _bits(Option.DONE, Option.STAY, Option.HOLD, Option.ABORT, Option.FLY_DIRECT, Option.AT_SEA)
_DETOURS = _bits(Option.WITHHOLD_SUPPLY, Option.LEAVE_FORT, Option.OFF_MAP)
_COMMITS = _bits(Option.COMMIT, Option.PRESS_ON, Option.SAIL_ON, Option.ON_MAP, Option.DRAW, Option.MOBILE_ATTACK)


@kernel
def _main_capital(board: Board, state: State, faction: int) -> int:
    if faction != AXIS:
        return board.nations[GERMANY].capital
    if board.aim.take[0] != NOWHERE:
        return board.aim.take[0]
    for nation in range(NUM_COUNTRIES):
        if has(board.aim.conquer, nation) and board.aim.sign > 0 and state.countries[nation].status == Status.ACTIVE:
            return board.nations[nation].capital
    nation = FRANCE if serves(state, FRANCE, WESTERN) else USSR if serves(state, USSR, SOVIET) else UK
    return board.nations[nation].capital


@kernel
def _subject(state: State, frame: Frame) -> int:
    """A voyage is judged for the unit that it carries, and a Mobile attack's advance for the attacker."""
    mission = state.mission
    if frame.step == Step.ADVANCE and state.activation.unit != NONE:
        return state.activation.unit
    aboard = frame.step == Step.SAIL or frame.step == Step.PUT_IN or frame.step == Step.INVADE
    return mission.passenger if aboard and mission.errand != Errand.SUPPLY and mission.passenger != NONE else frame.unit


@kernel
def _is_posting(board: Board, frame: Frame, subject: int) -> bool:
    step = frame.step
    placing = (
        step == Step.MOVE or step == Step.ADVANCE or step == Step.RETREAT or step == Step.PLACE or step == Step.RAIL
    )
    return placing and subject != NONE and board.prints[subject].slot == GROUND


@kernel
def _describe(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, unit: int, place: int, row: Row
) -> None:
    """A unit in a place. The row has its `points_left`."""
    write_place(board, tables, state, survey, camps, unit, place, row)
    if row.is_port and (row.stranded or (unit != NONE and is_naval(board, unit)) or state.mission.ship != NONE):
        write_harbour(board, state, survey, camps, place, row)


@kernel
def _write_unit(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, unit: int, row: Row
) -> None:
    activation = state.activation
    write_counter(board, state, survey, camps, unit, row)
    row.points_left = (activation.points if activation.unit == unit else allowance(board, state, unit)) / 10
    row.begun = activation.unit == unit and activation.begun
    _describe(board, tables, state, survey, camps, unit, min(state.counters[unit].place, NOWHERE), row)


@kernel
def _write_option(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    camps: Camps,
    frame: Frame,
    option: int,
    row: Row,
) -> None:
    row.identity_option = (1 + option) / IDENTITIES
    row.passes, row.detours, row.commits = _PASSES >> option & 1, _DETOURS >> option & 1, _COMMITS >> option & 1
    row.embarks, row.invades, row.fortifies = (
        option == Option.EMBARK,
        option == Option.INVADE,
        option == Option.OCCUPY_FORT,
    )
    row.rebases, row.bombs = option == Option.REBASE, option == Option.BOMB
    if option == Option.COMMIT:
        best_commitment(board, tables, state, scratch, camps, frame.amount, row)
    elif frame.step == Step.ATTACK:
        write_attack(board, tables, state, scratch, camps, frame.unit, frame.place, row)
    elif option == Option.PRESS_ON:
        write_raid(board, tables, state, scratch, camps, frame.unit, state.mission.ship, row)
    elif frame.step == Step.DIPLOMACY:
        row.cup_worth = cup_worth(state, frame.faction)
        nation = paymaster(state, frame.faction)
        row.funds, row.cost = 2.0 if nation == USA else state.countries[nation].production / 20, not row.passes
    elif frame.step == Step.RETREAT:
        row.self_harm = 1 + state.counters[frame.unit].reduced / 2


@kernel
def _write_pick(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, camps: Camps, frame: Frame, unit: int, row: Row
) -> None:
    """What picking a counter does in a combat."""
    step, mission = frame.step, state.mission
    if step == Step.COMMIT:
        before = worth_with(board, tables, state, scratch, camps, frame.amount, NONE, row)
        row.gain = worth_with(board, tables, state, scratch, camps, frame.amount, unit, row) - before
    elif step == Step.AIR_ACTION or step == Step.NAVAL_ACTION:
        write_raid(board, tables, state, scratch, camps, frame.unit, unit, row)
    elif step == Step.INTERCEPT:
        screened = mission.escort != NONE and state.counters[mission.escort].sorties < SPENT
        write_raid(board, tables, state, scratch, camps, unit, mission.escort if screened else mission.ship, row)
        row.invades, row.bombs = mission.errand == Errand.INVASION, mission.errand == Errand.BOMBING
        row.embarks = mission.errand == Errand.REBASE and mission.passenger != NONE
    elif step == Step.SCREEN:
        write_raid(board, tables, state, scratch, camps, mission.raider, unit, row)
    elif step == Step.LEAD_ASSAULT and state.cells[frame.place].army:
        draw_up(board, state, camps.battle, Fight.ASSAULT, unit, state.cells[frame.place].units[GROUND], frame.place)
        row.assault_worth = weigh(board, tables, state, scratch, camps.battle, ATTACKER, row)
    elif step == Step.JOIN_ASSAULT:
        before = weigh(board, tables, state, scratch, state.battles[ON_LAND], ATTACKER, row)
        overwrite(camps.battle, state.battles[ON_LAND])
        force = camps.battle.forces[ATTACKER]
        force.second, force.third = unit, force.second
        row.gain = weigh(board, tables, state, scratch, camps.battle, ATTACKER, row) - before
    elif step == Step.ESCORT:
        row.invades, row.is_defending = mission.errand == Errand.INVASION, mission.errand == Errand.STRIKE
        row.exposure = (
            watched_waters(board, state, scratch.seas, frame.faction)
            & patrol_from(board, state.counters[frame.unit].place)
            != 0
        ) / 2


@kernel
def _write_counter_row(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, frame: Frame, unit: int, row: Row
) -> None:
    """A unit that advances is described in its new hex, and compared with its old one."""
    wipe(row)
    if frame.step == Step.WITHHOLD or frame.step == Step.DISBAND:  # where it stands does not make either wise
        write_counter(board, state, survey, camps, unit, row)
    else:
        _write_unit(board, tables, state, survey, camps, unit, row)
    if frame.step == Step.ADVANCE or (frame.step == Step.LEAD_ASSAULT and not state.cells[frame.place].army):
        overwrite(camps.trial, row)
        _clear_place(board, state, survey, camps, unit, row)
        row.points_left, row.begun = camps.trial.points_left * camps.trial.begun, camps.trial.begun
        _describe(board, tables, state, survey, camps, unit, frame.place, row)
        compare(row, camps.trial)
        row.gain = row.barring - camps.trial.barring - camps.trial.guarding / 3
        row.undoes = frame.step == Step.ADVANCE and camps.trial.keeps_capital == 1
    elif frame.step == Step.STRATEGIC_MOVE or frame.step == Step.RECALL:
        row.undoes = row.keeps_capital == 1
    elif frame.step == Step.REPLACE or frame.step == Step.MOBILIZE:
        row.cost = board.prints[unit].cost / 5
    row.picks_counter, row.detours = 1, frame.step == Step.WITHHOLD


@kernel
def _clear_place(board: Board, state: State, survey: Survey, camps: Camps, unit: int, row: Row) -> None:
    wipe(row)
    if unit != NONE:
        write_counter(board, state, survey, camps, unit, row)


@kernel
def _is_in_the_open(state: State, faction: int, hex_: int) -> bool:
    """Whether the hex has an opponent's army that is not in a fort."""
    cell = state.cells[hex_]
    return cell.army & opponents_of(faction) != 0 and not state.counters[cell.units[GROUND]].fortified


@kernel
def _goes_back(state: State, unit: int, hex_: int) -> bool:
    """To where this activation began, with no fight since, or between the same two hexes for the third time."""
    counter, activation = state.counters[unit], state.activation
    if activation.unit == unit and activation.begun:
        shuttles = hex_ == counter.left_before and counter.left == counter.left_earlier
        return (hex_ == counter.left or shuttles) and not activation.sallied
    return hex_ == counter.left and counter.place == counter.left_before


@kernel
def _write_hex(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    survey: Survey,
    camps: Camps,
    frame: Frame,
    hex_: int,
    row: Row,
) -> None:
    step, unit, cell = frame.step, int(camps.subject), state.cells[hex_]
    overwrite(row, camps.blank)
    row.picks_place, row.detours = 1, step == Step.FLY
    if step == Step.MOVE and not cell.army:
        row.points_left = (state.activation.points - scratch.search.nodes[hex_].cost) / 10
    _describe(board, tables, state, survey, camps, unit, hex_, row)
    if unit != NONE and state.counters[unit].place < NOWHERE:
        compare(row, camps.start)
        row.origin_q, row.origin_r = camps.start.grid_q, camps.start.grid_r
    if (step == Step.MOVE or step == Step.RAIL) and row.is_army and not cell.army:
        pointless = _goes_back(state, unit, hex_) and row.prize == 0 and row.keeps_capital < 1
        row.undoes = pointless or camps.start.keeps_capital == 1
    if step == Step.INVADE:
        row.beach = beach_worth(board, state, camps, hex_)
    elif step == Step.ACTIVATE:
        for edge in board.hexes[hex_].sides:
            other = state.cells[edge.to].units[GROUND]
            unit = other if other != NONE and state.counters[other].aim == hex_ else unit
    attacks = step == Step.MOVE or step == Step.ACTIVATE or step == Step.GO_INLAND
    if attacks and cell.army & foes_of(frame.faction):
        write_attack(board, tables, state, scratch, camps, unit, hex_, row)
        row.commits = 1
    elif step == Step.PLACE_MARKER and row.friends_near:
        row.harm, row.helpers = _is_in_the_open(state, frame.faction, hex_), row.friends_adjacent
        for edge in board.hexes[hex_].sides:
            row.gain += _is_in_the_open(state, frame.faction, edge.to) / 3


@kernel
def _insist_on_capital(rows: Sequence[Row], count: int) -> None:
    """If the army can go to an empty capital that needs one, anything else leaves that capital to the enemy."""
    wanted = False
    for index in range(count):
        wanted |= rows[index].keeps_capital == 1 and rows[index].picks_place > rows[index].commits + rows[index].undoes
    for index in range(count if wanted else 0):
        rows[index].undoes = rows[index].keeps_capital < 1


@kernel
def write_rows(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    survey: Survey,
    camps: Camps,
    actions: Int32s,
    rows: Sequence[Row],
) -> None:
    frame, subject, watched = state.agenda.frames[state.agenda.depth - 1], int(camps.subject), 0
    sails = frame.step == Step.SAIL or frame.step == Step.PUT_IN
    wipe(camps.start)
    _clear_place(board, state, survey, camps, subject, camps.blank)
    if subject != NONE:
        _write_unit(board, tables, state, survey, camps, subject, camps.start)
        camps.blank.begun = camps.start.begun
    if frame.step == Step.MOVE:
        find_steps(board, state, scratch, state.activation, False)
        camps.blank.points_left = camps.start.points_left
    elif sails:
        watched = chart_mission(board, state, scratch, frame.faction)
    for index in range(len(actions)):
        action, row = int(actions[index]), rows[index]
        if action >= FIRST_PLACE:
            _write_hex(board, tables, state, scratch, survey, camps, frame, action - FIRST_PLACE, row)
            if sails:
                write_voyage(board, state, scratch, watched, action - FIRST_PLACE, row)
        elif action >= FIRST_COUNTER:
            _write_counter_row(board, tables, state, survey, camps, frame, action - FIRST_COUNTER, row)
            _write_pick(board, tables, state, scratch, camps, frame, action - FIRST_COUNTER, row)
        else:
            overwrite(row, camps.start)
            if action < FIRST_COUNTRY:
                _write_option(board, tables, state, scratch, camps, frame, action, row)
            elif action < FIRST_WATER:
                write_country(board, state, camps, action - FIRST_COUNTRY, row)
            elif frame.step == Step.PLACE_MARKER:
                write_landing(board, state, scratch, survey, camps, action - FIRST_WATER, row)
            row.detours += sails and action >= FIRST_WATER
        row.identity_question, row.pick_number = (frame.task + 16 * frame.mode) / IDENTITIES, action / 4096
    if board.politics and camps.posting and frame.step != Step.ADVANCE and frame.step != Step.RETREAT:
        _insist_on_capital(rows, len(actions))


@kernel
def write_features(
    board: Board,
    tables: FeatureTables,
    state: State,
    memory: Survey,
    scratch: Scratch,
    context: Camps,
    actions: Int32s,
    rows: Sequence[Row],
    overview: Overview,
) -> None:
    frame = state.agenda.frames[state.agenda.depth - 1]
    context.faction, context.subject = frame.faction, _subject(state, frame)
    context.posting = _is_posting(board, frame, context.subject)
    context.capital = _main_capital(board, state, frame.faction)
    wipe(overview)
    write_overview(board, state, overview)
    update_survey(board, state, scratch.flight, memory, frame.faction)
    take_stock(board, state, scratch, memory, context, overview)
    if len(actions):
        write_rows(board, tables, state, scratch, memory, context, actions, rows)


FEATURES = Features(
    Row,
    Overview,
    write_features,
    FeatureTables,
    Camps,
    Survey,
    shaping=SHAPING,
    piece=Piece,
    write_pieces=write_pieces,
    planes=planes.PLANES,
    region_names=regions.NAMES,
    region_log=regions.region_log,
)
