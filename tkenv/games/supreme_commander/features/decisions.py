"""A row for each action of a decision."""

from collections.abc import Sequence

from tkenv.engine.agenda import Frame
from tkenv.engine.parts import Features
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from ..rules.attacks import attack_on
from ..rules.bases import front_of
from ..rules.board import WIDEST, Board, is_air, is_corps, is_ground, is_large, is_naval
from ..rules.control import msp_of
from ..rules.diplomacy import DECLARATION, MOST_POINTS
from ..rules.dogfights import air_column
from ..rules.economy import full_cost
from ..rules.forming import may_found
from ..rules.harbours import waters_at
from ..rules.losses import is_engaged
from ..rules.nations import side_of_faction
from ..rules.numbering import FIRST_FRONT, FIRST_SEA, NOWHERE, NUM_FRONTS, NUM_HEXES, POOL
from ..rules.pieces import is_armor, is_mobile, steps_of
from ..rules.retreats import retreat_leader
from ..rules.sea_war import sea_column
from ..rules.shipping import ALL, find_voyages
from ..rules.state import Scratch, State, stack
from ..rules.steps import PAIR
from ..rules.strength import draw_up
from ..rules.terms import (
    FIRST_AMOUNT,
    FIRST_COUNTER,
    FIRST_COUNTRY,
    FIRST_PLACE,
    FIRST_TECH,
    FIRST_ZONE,
    Kind,
    Mode,
    Option,
    Step,
)
from . import regions
from .budgets import (
    write_arrangement,
    write_country,
    write_muster,
    write_pressure,
    write_purchase,
    write_purse,
    write_research,
)
from .camps import Camps, is_in_supply, list_ours, want_of_garrisons
from .fights import EVERYONE, GROUND, rate_attack, rate_engagement, stake_of, write_best_attack
from .overview import write_overview, write_pieces
from .places import write_counter, write_grid, write_post, write_site, write_subject
from .planes import PLANES
from .rows import SHAPING, Overview, Piece, Row
from .seas import (
    beach_worth,
    best_beach,
    best_bridgehead,
    is_crowded_shore,
    rivals_on,
    write_berth,
    write_crossing,
    write_patrol,
)
from .skies import write_best_support, write_front, write_sky, write_support
from .survey import Survey, Surveys, update_survey
from .tables import FeatureTables


def _bits(*numbers: int) -> int:
    return sum(1 << number for number in numbers)


_PASSES = _bits(Option.DONE, Option.STAY, Option.HOLD, Option.WITHDRAW)
_DETOURS = _bits(Option.ANOTHER_UNIT, Option.STEP_BY_STEP, Option.DISBAND, Option.BY_HAND)
_COMMITS = _bits(Option.ALL, Option.FIGHT_ON, Option.INVADE, Option.BY_DEFAULT, Option.CREATE_VICHY, Option.EVACUATE)
_POSTING = _bits(
    Step.MOVE, Step.RETREAT, Step.ADVANCE, Step.DESTINATION, Step.PLACE, Step.EMBARK, Step.BEACH, Step.BUILD_FORT,
    Step.PARTISANS,
)  # fmt: skip
_SURVEYED = _POSTING | _bits(
    Step.STRATEGIC_MOVE, Step.PURCHASE, Step.COMBINE, Step.FORM, Step.DIG_IN, Step.ARRANGE, Step.MOBILIZE,
    Step.SHIPPING, Step.SAIL, Step.BERTH, Step.MOVE_FACTORY, Step.CONVOY, Step.OVERSTACK, Step.PATROL,
    Step.BREAK_DOWN,
)  # fmt: skip


@kernel
def _is_among(steps: int, step: int) -> bool:
    return step < 63 and steps >> step & 1 == 1


@kernel
def _touches_foe(board: Board, state: State, unit: int, hex_: int) -> bool:
    """A power that has not yet entered the war is none."""
    found = False
    for edge in board.hexes[hex_].sides:
        found |= edge.dry and state.cells[edge.to].units & state.relations[state.counters[unit].nation].foes != 0
    return found


@kernel
def _goes_back(state: State, unit: int, hex_: int) -> bool:
    """To where it stood earlier in this turn, or between the same two hexes for the third time."""
    counter = state.counters[unit]
    return hex_ == counter.left and (counter.left_in == state.turn or counter.left_before == counter.place)


@kernel
def _write_option(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    survey: Survey,
    camps: Camps,
    frame: Frame,
    option: int,
    row: Row,
) -> None:
    step, side = frame.step, side_of_faction(frame.faction)
    row.identity_option = (1 + option) / IDENTITIES
    row.passes, row.detours, row.commits = _PASSES >> option & 1, _DETOURS >> option & 1, _COMMITS >> option & 1
    if option >= FIRST_TECH:
        write_research(board, state, frame.amount, option - FIRST_TECH, row)
    elif step == Step.CHOOSE_ATTACKERS:
        origin, extra = state.counters[frame.unit].place, EVERYONE if option == Option.ALL else NONE
        row.gain = rate_attack(board, tables, state, scratch, camps, origin, frame.place, extra, row)
    elif option == Option.INVADE:
        row.beach = best_beach(board, state, scratch, survey, frame.unit)
    elif step == Step.FIGHT_ON:
        write_sky(board, state, frame.faction, state.mission.goal, row)
        row.column = air_column(board, state, side, state.mission.goal) / WIDEST
    elif step == Step.BREAK_OFF:
        row.column = sea_column(board, state, side) / WIDEST
    elif step == Step.ARRANGE:
        write_arrangement(board, state, survey, camps, option, row)


@kernel
def _write_loss(board: Board, state: State, unit: int, row: Row) -> None:
    """The strength that goes with its next step, and what that step would cost."""
    model, face = board.prints[unit], state.counters[unit].face
    after = model.strengths[1] if is_large(board, unit) and face == 0 else int(model.steps > 1)
    row.self_harm = (
        (model.strengths[face] - after) / 2 + (model.kind == Kind.FORT) + (is_large(board, unit) and face == 1) / 2
    )
    row.cost = (
        board.charts.prices[Kind.TANK_CORPS.value if is_armor(board, state, unit) else Kind.INFANTRY_CORPS.value].base
        / 100
    )


@kernel
def _write_formation(board: Board, state: State, survey: Survey, camps: Camps, army: int, row: Row) -> None:
    """An army of the Force Pool, in the best hex where it could be formed."""
    best = NONE
    for index in range(camps.num_ours):
        corps = camps.ours[index]
        place = state.counters[corps].place
        if state.cells[place].count > 1 and is_corps(board, corps) and may_found(board, state, army, corps):
            best = (
                corps
                if best == NONE or survey.spots[place].goal < survey.spots[state.counters[best].place].goal
                else best
            )
    if best != NONE:
        write_site(board, state, survey, best, state.counters[best].place, row)


@kernel
def _write_errand(
    board: Board, state: State, scratch: Scratch, survey: Survey, camps: Camps, ship: int, row: Row
) -> None:
    """The most that a fleet could do by sailing alone."""
    find_voyages(board, state, scratch, ship, ALL)
    for index in range(scratch.spots.count):
        wipe(camps.start)
        write_berth(board, state, survey, camps, ship, scratch.spots.places[index], camps.start)
        row.supplying, row.gain = max(row.supplying, camps.start.supplying), max(row.gain, camps.start.cargo)


@kernel
def _write_pick(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    survey: Survey,
    camps: Camps,
    frame: Frame,
    unit: int,
    row: Row,
) -> None:
    step, counter = frame.step, state.counters[unit]
    place = int(counter.place)
    write_counter(board, state, unit, row)
    write_grid(board, place, row)
    row.picks_counter, row.detours = 1, step == Step.RETREAT
    if is_ground(board, unit) and place < NOWHERE and _is_among(_SURVEYED, step):
        write_site(board, state, survey, unit, place, row)
        row.supplied = is_in_supply(board, state, survey, camps, unit, place)
        row.undoes = row.keeps_capital if step == Step.STRATEGIC_MOVE or step == Step.SHIPPING else 0
        if row.stranded and row.is_port and row.is_corps and (step == Step.SHIPPING or step == Step.STRATEGIC_MOVE):
            row.bridgehead = best_bridgehead(board, state, survey, counter.nation, place)
            row.beach = best_beach(board, state, scratch, survey, unit) if step == Step.SHIPPING else 0
    elif is_naval(board, unit) and place < FIRST_SEA and _is_among(_SURVEYED, step):
        write_berth(board, state, survey, camps, unit, place, row)
    if step == Step.CHOOSE_ATTACKERS:
        row.gain = rate_attack(
            board, tables, state, scratch, camps, place, frame.place, EVERYONE if frame.unit == NONE else unit, row
        )
    elif step == Step.SUPPORT:
        draw_up(board, state, camps.engagement, state.battle.index)
        air, row.is_defending = state.attacks[state.battle.index].air, frame.amount
        before = rate_engagement(board, tables, state, scratch, camps.engagement, air, row)
        camps.engagement.forces[frame.amount].hq = unit
        row.gain = abs(rate_engagement(board, tables, state, scratch, camps.engagement, air, row) - before)
    elif step == Step.LOSE_STEP or step == Step.FORFEIT or step == Step.OVERSTACK:
        _write_loss(board, state, unit, row)
    elif step == Step.PURCHASE:
        write_purchase(board, state, survey, frame.amount, unit, row)
    elif step == Step.COMBINE and place == POOL:
        _write_formation(board, state, survey, camps, unit, row)
    elif step == Step.COMMIT_AIR:
        write_best_support(board, tables, state, scratch, camps, unit, row)
    elif step == Step.RAID or step == Step.INTERCEPT:
        write_sky(board, state, frame.faction, state.mission.goal, row)
    elif step == Step.PATROL and is_naval(board, unit):
        write_patrol(board, state, frame.faction, waters_at(board, state, unit), row)
    elif step == Step.CONVOY:
        row.rivals = rivals_on(board, state, frame.faction, state.mission.route, False) / 3
    elif step == Step.SHIPPING and row.is_fleet:
        _write_errand(board, state, scratch, survey, camps, unit, row)
    elif is_air(board, unit) and (step == Step.TRANSFER or step == Step.STRATEGIC_MOVE):
        for front in range(NUM_FRONTS):
            write_front(board, state, frame.faction, front, camps.start)
            own = front == front_of(state, unit) and place >= FIRST_FRONT
            row.engaged += camps.start.engaged * own
            row.gain = max(row.gain, camps.start.engaged * (not own))
        row.stranded = place < FIRST_FRONT


@kernel
def _write_place(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    survey: Survey,
    camps: Camps,
    frame: Frame,
    place: int,
    row: Row,
) -> None:
    """For a decision that is not about where a land unit stands."""
    step, unit = frame.step, int(frame.unit)
    write_grid(board, place, row)
    if place >= FIRST_FRONT:
        write_front(board, state, frame.faction, (place - FIRST_FRONT) % NUM_FRONTS, row)
    elif step == Step.ATTACK:
        write_best_attack(board, tables, state, scratch, camps, place, row)
    elif step == Step.NEXT_BATTLE:
        draw_up(board, state, camps.engagement, attack_on(state, place))
        row.gain = rate_engagement(board, tables, state, scratch, camps.engagement, 0, row)
    elif step == Step.AIR_TARGET:
        write_support(board, tables, state, scratch, camps, attack_on(state, place), row)
    elif step == Step.BOMBING:
        write_front(board, state, frame.faction, board.hexes[place].front, row)
        row.prize, row.cover = msp_of(board, state, place) / 20, state.cells[place].flak
    elif unit != NONE and is_naval(board, unit):
        write_berth(board, state, survey, camps, unit, place, row)
    elif step == Step.MOBILIZE or step == Step.MOVE_FACTORY:
        spot, city = survey.spots[place], board.hexes[place].city
        row.enemy_distance, row.goal_distance, row.friends_here = (
            spot.enemy / 20,
            spot.goal / 80,
            state.cells[place].load / 6,
        )
        row.guarding, row.threat = (
            survey.wards[city] / 4 * (state.cells[place].units == 0),
            (spot.first + spot.second) / 16,
        )
    elif step == Step.OFFSHORE:
        row.friends_here = state.cells[place].load / 6
    elif step == Step.DROP_ZONE:
        row.prize, row.rivals = (stake_of(board, state, place) - GROUND) / 4, state.cells[place].count / 3


@kernel
def _write_number(board: Board, state: State, frame: Frame, action: int, row: Row) -> None:
    """A nation, an amount or a Sea Zone."""
    step, power = frame.step, frame.amount // PAIR
    if action < FIRST_AMOUNT:
        nation = action - FIRST_COUNTRY
        write_country(board, state, frame.faction, nation, row)
        if step == Step.DIPLOMACY:
            write_pressure(board, state, frame.amount, nation, MOST_POINTS, row)
        elif step == Step.DECLARE_WAR:
            write_muster(board, state, frame.faction, nation, row)
            row.cost = full_cost(state, frame.amount, DECLARATION) / 100 * (frame.mode == Mode.PLAIN)
    elif action >= FIRST_ZONE:
        write_patrol(board, state, frame.faction, 1 << action - FIRST_ZONE, row)
    else:
        row.amount = (action - FIRST_AMOUNT) / 10
    if step == Step.PRESSURE:
        write_purse(state, power, row)
        write_country(board, state, frame.faction, frame.amount % PAIR, row)
        write_pressure(board, state, power, frame.amount % PAIR, action - FIRST_AMOUNT, row)
    elif step == Step.GIVE_GROUND:
        target, steps, fixed = int(state.attacks[state.battle.index].target), 0, 0
        for unit in stack(state, target):
            if is_engaged(board, state, unit, False):
                steps, fixed = (
                    steps + steps_of(board, state, unit),
                    fixed + steps_of(board, state, unit) * (not is_mobile(board, state, unit)),
                )
        taken, goes = min(steps, state.battle.losses - action + FIRST_AMOUNT), action > FIRST_AMOUNT
        row.self_harm, row.clears = max(taken, fixed * goes), goes or taken == steps
        row.prize, row.is_defending = (stake_of(board, state, target) - GROUND) / 4, 1
        write_grid(board, target, row)


@kernel
def _subject_of(board: Board, state: State, frame: Frame) -> int:
    """The land unit whose place is being chosen, or NONE."""
    unit = retreat_leader(state) if frame.step == Step.RETREAT else int(frame.unit)
    return unit if _is_among(_POSTING, frame.step) and unit != NONE and is_ground(board, unit) else NONE


@kernel
def _insist_on_capital(rows: Sequence[Row], count: int) -> None:
    """If the unit can be in an empty capital that needs one, anything else leaves that capital to the enemy."""
    wanted = False
    for index in range(count):
        wanted |= rows[index].keeps_capital > 0 and rows[index].detours + rows[index].undoes == 0
    for index in range(count if wanted else 0):
        rows[index].undoes = rows[index].keeps_capital == 0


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
    frame = state.agenda.frames[state.agenda.depth - 1]
    step, subject = frame.step, _subject_of(board, state, frame)
    if subject != NONE:
        write_subject(board, tables, state, survey, camps, subject, step == Step.MOVE)
    else:
        wipe(camps.blank)
        if frame.unit != NONE:
            write_counter(board, state, frame.unit, camps.blank)
        if step == Step.PURCHASE or step == Step.RESEARCH or step == Step.DIPLOMACY or step == Step.DECLARE_WAR:
            write_purse(state, frame.amount, camps.blank)
        elif step == Step.AID:
            write_purse(state, frame.amount // PAIR, camps.blank)
        elif step == Step.COMBINE or step == Step.STRATEGIC_MOVE or step == Step.ARRANGE:
            lacking, camps.blank.ward_approach = want_of_garrisons(board, state, survey, camps)
            camps.blank.wanted = lacking / 5
    for index in range(len(actions)):
        action, row = int(actions[index]), rows[index]
        overwrite(row, camps.start if subject != NONE and action < FIRST_COUNTRY else camps.blank)
        if action >= FIRST_PLACE and subject != NONE:
            hex_ = action - FIRST_PLACE
            write_post(board, tables, state, survey, camps, hex_, row)
            row.undoes = (
                step != Step.RETREAT
                and step != Step.ADVANCE
                and _goes_back(state, subject, hex_)
                and (row.enemy_distance > 0.06 or not _touches_foe(board, state, subject, hex_))
                and row.prize == 0
            )
            if step == Step.BEACH or (step == Step.EMBARK and hex_ < NUM_HEXES):
                row.overstacks = is_crowded_shore(board, state, subject, hex_)
            if step == Step.BEACH:
                worth = beach_worth(board, state, survey, state.counters[subject].nation, hex_)
                row.beach = -1.0 if row.overstacks else worth
            elif step == Step.EMBARK or (step == Step.DESTINATION and camps.start.stranded):
                write_crossing(board, state, frame.faction, state.counters[subject].nation, camps.origin, hex_, row)
        elif action >= FIRST_PLACE:
            _write_place(board, tables, state, scratch, survey, camps, frame, action - FIRST_PLACE, row)
        elif action >= FIRST_COUNTER:
            _write_pick(board, tables, state, scratch, survey, camps, frame, action - FIRST_COUNTER, row)
        elif action >= FIRST_COUNTRY:
            _write_number(board, state, frame, action, row)
        else:
            _write_option(board, tables, state, scratch, survey, camps, frame, action, row)
        row.picks_place, row.pick_number = action >= FIRST_PLACE, action / 4096
        row.identity_question = (frame.mode + 32 * (frame.task & 31)) / IDENTITIES
    if subject != NONE and step != Step.RETREAT and step != Step.BUILD_FORT:
        _insist_on_capital(rows, len(actions))


@kernel
def write_features(
    board: Board,
    tables: FeatureTables,
    state: State,
    memory: Surveys,
    scratch: Scratch,
    context: Camps,
    actions: Int32s,
    rows: Sequence[Row],
    overview: Overview,
) -> None:
    write_overview(board, state, overview)
    if len(actions):
        frame = state.agenda.frames[state.agenda.depth - 1]
        survey, context.faction = memory.of[frame.faction], frame.faction
        if _is_among(_SURVEYED, frame.step):
            update_survey(board, tables, state, scratch, context.flood, survey, frame.faction)
            list_ours(board, state, survey, context)
        write_rows(board, tables, state, scratch, survey, context, actions, rows)


FEATURES = Features(
    Row,
    Overview,
    write_features,
    FeatureTables,
    Camps,
    Surveys,
    shaping=SHAPING,
    piece=Piece,
    write_pieces=write_pieces,
    planes=PLANES,
    region_names=regions.NAMES,
    region_log=regions.region_log,
)
