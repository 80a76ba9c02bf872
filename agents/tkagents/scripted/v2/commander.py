"""A campaign's decisions on land, at sea and in the air: each action is rated, and the best is played."""

from collections.abc import Sequence
from typing import Annotated

from tkagents.scripted.grand_strategies import draw
from tkagents.scripted.seeds import told_seed
from tkagents.scripted.v1.land import rate
from tkagents.scripted.v1.sea import LEAST_WORTH, NEVER
from tkagents.scripted.v1.style import Posture
from tkagents.scripted.v2.air import covers_battle, has_battle, rate_airdrop, rate_bombing, rate_drop_zone
from tkagents.scripted.v2.expeditions import has_expeditions
from tkagents.scripted.v2.garrisons import VITAL
from tkagents.scripted.v2.landmarks import Landmarks, doctrine_of
from tkagents.scripted.v2.marching import rate_arrival, rate_march
from tkagents.scripted.v2.navy import cargo, escorting, rate_convoy, rate_landing, rate_shore
from tkagents.scripted.v2.orders import list_tasks, make_plan, muster, share_out
from tkagents.scripted.v2.organization import (
    building_site,
    has_army_to_break_down,
    has_room_for,
    lacks_hq,
    may_combine_in,
    rate_detachment,
    rate_recall,
    should_break_down,
)
from tkagents.scripted.v2.plan import Orders, Staff
from tkagents.scripted.v2.strategies import revise
from tkagents.scripted.v2.weights import Discipline
from tkenv.engine.agenda import Frame
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import weather_at
from tkenv.games.totaler_krieg.rules.numbering import NUM_FACTIONS, NUM_HEXES, ON_STATION, POOL
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    FIRST_COUNTER,
    FIRST_PLACE,
    NUM_MARKER_KINDS,
    WESTERN,
    Kind,
    MarkerKind,
    Option,
    Step,
    Weather,
)
from tkenv.jit.kernels import Int32s, Int64s, kernel
from tkenv.jit.records import I8, NONE, Record, array, record


@record
class Headquarters(Record):
    """What all the games of a batch share."""

    strategies: Annotated[list[int], array(I8, NUM_FACTIONS)]  # NONE where each game's seed is to draw one
    marks: Landmarks
    orders: Orders
    scratch: Scratch


@kernel
def _rate_support(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    staff: Staff,
    orders: Orders,
    frame: Frame,
    row: Row,
    place: int,
    usual: float,
) -> float:
    """A place for an Air Force, a fleet, a Bomber or a carrier's strike."""
    kind = state.counters[frame.unit].kind
    if row.on_station:
        escorts = kind == Kind.SURFACE_FLEET or kind == Kind.AIR
        patrol = row.interdicts - 0.5 * (
            kind == Kind.AIR or (escorts and frame.faction == AXIS)
        )  # they have better uses
        return max(patrol, escorting(board, state, staff, orders, place) if escorts else 0.0)
    if place >= NUM_HEXES:
        return usual
    if kind == Kind.BOMBER:
        return rate_bombing(board, state, frame.faction, place)
    landing = NEVER
    if kind == Kind.SURFACE_FLEET or kind == Kind.AIR:
        landing = rate_landing(board, tables, state, scratch, staff, orders, place)
        landing = landing / 2 if kind == Kind.AIR and frame.faction != AXIS else landing  # a fleet does it better
    fights = kind != Kind.SURFACE_FLEET and has_battle(row, False) and not row.hostile_shore
    fights = fights and covers_battle(board, tables, state, staff.distances, frame.faction, place, False)
    foul = weather_at(board, state, place) != Weather.CLEAR  # it would be in the Delay Box when the skies clear
    return max(landing, usual - 0.3 * foul if fights else NEVER)


@kernel
def _rate_at_sea(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    staff: Staff,
    orders: Orders,
    frame: Frame,
    row: Row,
    action: int,
    usual: float,
) -> float:
    step, place = frame.step, action - FIRST_PLACE
    if step == Step.CONVOY_MODE:
        return (
            3 * row.supplies
            if action == Option.SUPPLY
            else max(cargo(board, state, staff, orders, frame.place) / 4, 0.01)
        )
    if step == Step.ESCORT:
        return row.interdicts + 0.01 if row.passes else escorting(board, state, staff, orders, frame.place)
    if step == Step.FACE_BEACHHEAD:
        return (
            LEAST_WORTH if row.passes else rate_shore(board, tables, state, scratch, staff, orders, frame.place, place)
        )
    if action < FIRST_PLACE or row.breaks_policy:
        return usual
    if step == Step.PLACE_CONVOY:
        return rate_convoy(board, state, staff, orders, row, place) if place >= ON_STATION else usual
    return _rate_support(board, tables, state, scratch, staff, orders, frame, row, place, usual)


@kernel
def _rate_organization(
    board: Board,
    tables: FeatureTables,
    state: State,
    hq: Headquarters,
    staff: Staff,
    discipline: Discipline,
    frame: Frame,
    row: Row,
    action: int,
) -> float:
    step, unit, orders = frame.step, action - FIRST_COUNTER, hq.orders
    if row.passes:
        return 0.0
    if step == Step.REDUCE:
        wanted = action == Option.BREAK_DOWN and has_army_to_break_down(board, tables, state, staff, orders)
        return 1.0 if wanted else NEVER
    if step == Step.BREAK_DOWN:
        return 9 * should_break_down(board, tables, state, staff, orders, unit) - row.attack
    if step == Step.COMBINE:
        site = building_site(board, tables, state, hq.scratch, staff, orders, unit)
        if site == NONE:
            return NEVER
        staffs = row.is_hq * row.in_pool * (discipline.staffing if lacks_hq(board, state, orders, site) else -0.2)
        return max(1 + row.attack_change + row.is_armor + staffs, 0.1)
    place = state.counters[unit].place
    able = may_combine_in(board, tables, state, staff, orders, place)
    staffs = state.counters[frame.unit].kind == Kind.HQ and lacks_hq(board, state, orders, place)
    cheap = row.is_detachment / 4 - row.attack - row.defence - row.has_stronger_face / 8 - row.is_armor
    return 9 * able + 2 * staffs + cheap + row.points_guarded - row.enemy_distance / 16


@kernel
def _rate_in_battle(
    board: Board, state: State, discipline: Discipline, frame: Frame, row: Row, place: int, usual: float
) -> float:
    """As `scripted-v1` does, but storm the Cities that decide a country's fate, and stand in a capital."""
    if frame.step == Step.ATTACK and not row.passes:
        foul = weather_at(board, state, place) != Weather.CLEAR
        usual += VITAL * (place == state.shores[frame.faction].hex)  # a Beachhead that waits blocks every other landing
        usual += 2 * row.retreat_chance * (board.hexes[place].port != 0 and frame.faction == WESTERN)
        return usual + discipline.storming * row.retreat_chance * row.takes_city - discipline.patience * foul
    if frame.step == Step.CONTEST and row.picks_counter and usual > NEVER:
        return usual + (state.counters[frame.unit].kind == Kind.BOMBER and frame.place < NUM_HEXES)
    if frame.step == Step.DEFENDER_RETREAT and row.sacrifices:
        country = state.areas[board.hexes[frame.place].area].country
        is_capital = country != NONE and board.countries[country].capital == frame.place
        return usual + VITAL / 4 * (is_capital and row.steps > row.owed)
    return usual


@kernel
def _rate_other(
    board: Board,
    tables: FeatureTables,
    state: State,
    hq: Headquarters,
    staff: Staff,
    posture: Posture,
    discipline: Discipline,
    overview: Overview,
    frame: Frame,
    row: Row,
    action: int,
) -> float:
    """Any action but a place for a ground unit."""
    step, faction, place, unit = frame.step, frame.faction, action - FIRST_PLACE, action - FIRST_COUNTER
    if row.crowds:
        return NEVER
    if step == Step.COMBINE or step == Step.COMBINE_PART or step == Step.REDUCE or step == Step.BREAK_DOWN:
        return _rate_organization(board, tables, state, hq, staff, discipline, frame, row, action)
    if step == Step.DETACH and not row.passes:
        if row.picks_counter:
            return rate_recall(board, tables, state, staff, unit)
        return rate_detachment(board, tables, state, staff, place)
    if step == Step.TAKE_REPLACEMENT and row.picks_counter and not has_room_for(board, state, hq.scratch, unit):
        return NEVER
    if step == Step.AIRDROP:
        return 0.0 if row.passes else rate_airdrop(board, state, faction, unit)
    if step == Step.DROP_ZONE:
        return max(rate_drop_zone(board, state, faction, frame.unit, place), -9 + row.supplied - row.on_enemy)
    usual = rate(posture, overview, step, row, faction == AXIS)
    if row.detours:
        return usual
    if step == Step.PLACE_AIR or Step.PLACE_FLEET <= step <= Step.PLACE_STRIKE:
        return _rate_at_sea(board, tables, state, hq.scratch, staff, hq.orders, frame, row, action, usual)
    if step == Step.PLACE_MARKER and frame.amount % NUM_MARKER_KINDS == MarkerKind.BLITZ and place >= 0:
        fights = has_battle(row, True) and covers_battle(board, tables, state, staff.distances, faction, place, True)
        return usual if fights else NEVER
    return _rate_in_battle(board, state, discipline, frame, row, place, usual)


@kernel
def _places_troops(state: State, frame: Frame, actions: Int32s) -> bool:
    if frame.step != Step.DEPLOY:
        return frame.step == Step.PLACE_REPLACEMENT
    in_play = actions[0] >= FIRST_PLACE and actions[len(actions) - 1] < FIRST_PLACE + POOL
    return in_play and frame.unit != NONE and state.counters[frame.unit].steps > 0


@kernel
def _decide(
    board: Board,
    tables: FeatureTables,
    state: State,
    hq: Headquarters,
    staff: Staff,
    strategy: int,
    overview: Overview,
    actions: Int32s,
    rows: Sequence[Row],
) -> int:
    frame = state.agenda.frames[state.agenda.depth - 1]
    step, faction, orders, task = frame.step, frame.faction, hq.orders, NONE
    doctrine = staff.doctrines.of[doctrine_of(board, state, faction)]
    marches, arrives = step == Step.MOVE or step == Step.ADVANCE, _places_troops(state, frame, actions)
    supports = step == Step.PLACE_AIR or Step.PLACE_FLEET <= step <= Step.PLACE_STRIKE
    organizes = step == Step.COMBINE or step == Step.COMBINE_PART or step == Step.REDUCE or step == Step.BREAK_DOWN
    if marches or arrives or supports or organizes or step == Step.DETACH or step == Step.PLACE_MARKER:
        strategy = revise(board, state, hq.marks, strategy)
        make_plan(board, tables, state, hq.marks, staff, faction, strategy)
    if marches or arrives or supports or organizes:
        muster(board, tables, state, orders, staff.plan)
        orders.tasks.count = 0
    if marches or arrives or ((supports or organizes) and has_expeditions(staff.plan)):
        list_tasks(board, tables, state, hq.marks, staff, orders)
        if not (organizes and faction == WESTERN):
            task = share_out(board, state, staff, orders, frame.unit if marches else NONE)
    nerve = doctrine.offence.posture.nerve if faction == AXIS else doctrine.defence.posture.nerve
    pick, best = 0, 9 * NEVER
    for index in range(len(actions)):
        row, action = rows[index], actions[index]
        manner = doctrine.offence if row.superiority > nerve else doctrine.defence
        posture, discipline = manner.posture, manner.discipline
        if not (marches or arrives):
            rating = _rate_other(board, tables, state, hq, staff, posture, discipline, overview, frame, row, action)
        elif row.detours or row.breaks_policy or row.undoes:
            rating = NEVER
        elif marches:
            origin = state.counters[frame.unit].place
            place = origin if row.passes else action - FIRST_PLACE
            rating = rate_march(board, tables, state, posture, discipline, staff, orders, task, row, origin, place)
        else:
            rating = rate_arrival(
                board, tables, state, posture, discipline, staff, orders, frame.unit, row, action - FIRST_PLACE
            )
        if rating > best:
            pick, best = index, rating
    return pick


@kernel
def choose(
    board: Board,
    tables: FeatureTables,
    hq: Headquarters,
    states: Sequence[State],
    staffs: Sequence[Staff],
    seeds: Int64s,
    which: Int64s,
    rows: Sequence[Row],
    overviews: Sequence[Overview],
    actions: Int32s,
    offsets: Int64s,
    picks: Int64s,
) -> None:
    for game in range(len(which)):
        slot, start, stop = which[game], offsets[game], offsets[game + 1]
        state, staff = states[slot], staffs[slot]
        picks[game] = start
        if stop > start:
            faction = state.agenda.frames[state.agenda.depth - 1].faction
            strategy = hq.strategies[faction]
            if strategy == NONE:
                strategy = draw(told_seed(staff.mixer, seeds[slot], faction), faction)
            picks[game] += _decide(
                board,
                tables,
                state,
                hq,
                staff,
                strategy,
                overviews[game],
                actions[start:stop],
                rows[start:stop],
            )
