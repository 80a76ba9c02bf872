"""Writes the rows of one decision, by what its actions pick."""

from collections.abc import Sequence

from tkenv.engine.agenda import Frame
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import CACHE_LINE, overwrite, prefetch, wipe
from tkenv.jit.records import NONE

from ..fast.supply import forget_lines, is_supplied, trace
from ..rules.board import Board
from ..rules.geography import in_enemy_zoc, is_expeditionary
from ..rules.losses import role_of
from ..rules.numbering import CONVOYS, MAX_COUNTERS, NOWHERE, NUM_HEXES, ON_STATION, POOL, STRATEGIC_WARFARE, USED
from ..rules.pieces import lay, lift
from ..rules.restrictions import threatened_policy
from ..rules.state import Scratch, State, stack
from ..rules.terms import (
    AXIS,
    FIRST_CARD,
    FIRST_COUNTER,
    FIRST_COUNTRY,
    FIRST_PLACE,
    NUM_MARKER_KINDS,
    SOVIET,
    Kind,
    MarkerKind,
    Option,
    Step,
)
from .affairs import sees_border, write_card, write_country, write_offence, write_plan, write_question
from .battles import write_attack, write_defenders
from .blunders import is_worth_standing_in
from .capitals import empty_capitals, write_capitals
from .context import DecisionContext, carry, focus
from .fronts import EVERYWHERE, follow_changes, is_recalled, theatres_open_to, update_fronts, weigh_forces
from .goals import beachhead_of
from .organizing import write_crowding, write_organization
from .places import NEAR, is_worth_holding, write_ground, write_pressure, write_redeployment, write_stand, write_support
from .pockets import write_escape, write_relief
from .reach import REACH, write_reach
from .rows import Row
from .seas import write_landing, write_zone
from .sites import points_open
from .snapshot import is_foe, superiority
from .tables import FeatureTables
from .threats import ThreatMap, update_threats


@kernel
def _write_option(row: Row, action: int) -> None:
    row.passes = action == Option.DONE or action == Option.STAY
    row.detours = action == Option.ANOTHER_UNIT or action == Option.ELSEWHERE or action == Option.BREAK_DOWN
    row.commits = action == Option.EVERYTHING or action == Option.RETREAT or FIRST_COUNTRY <= action < FIRST_CARD
    row.sacrifices = action == Option.LOSE_STEP or action == Option.ELIMINATE
    row.picks_counter = FIRST_COUNTER <= action < FIRST_PLACE
    row.counter_number = row.picks_counter * (action + 1 - FIRST_COUNTER) / MAX_COUNTERS
    row.box_number = max(action + 1 - FIRST_PLACE - NUM_HEXES, 0) / 64
    if action < FIRST_COUNTRY:
        bits = row.option
        bits.bit1, bits.bit2, bits.bit4 = action & 1, action >> 1 & 1, action >> 2 & 1
        bits.bit8, bits.bit16, bits.bit32 = action >> 3 & 1, action >> 4 & 1, action >> 5 & 1


@kernel
def _write_counter(board: Board, state: State, row: Row, unit: int) -> None:
    counter, printed = state.counters[unit], board.prints[unit]
    row.attack = counter.attack / 8
    row.defence = counter.defence / 8
    row.movement = counter.movement / 4
    row.steps = counter.steps / 3
    row.is_armor = counter.kind == Kind.ARMOR
    row.is_hq = counter.kind == Kind.HQ
    row.is_minor = not board.countries[counter.nation].major
    row.is_fleet = Kind.CV_FLEET <= counter.kind <= Kind.SUB_FLEET
    row.in_pool = counter.place == POOL
    row.has_stronger_face = printed.faces[1].steps > counter.steps
    row.is_detachment = printed.faces[1].kind == Kind.DETACHMENT
    row.starts_in_zoc = in_enemy_zoc(state, counter.faction, counter.place)


@kernel
def _write_change(board: Board, state: State, row: Row, step: int, unit: int) -> None:
    """What building up, converting or losing a step does to a counter's factors."""
    counter, attack, defence = state.counters[unit], 0, 0
    other = board.prints[unit].faces[1 - counter.face]
    if step == Step.COMBINE or step == Step.CONVERT:
        attack = counter.attack if counter.place == POOL else other.attack - counter.attack
        defence = counter.defence if counter.place == POOL else other.defence - counter.defence
    elif step == Step.LOSE_STEP or step == Step.OVERSTACK or step == Step.BREAK_DOWN:
        flips, remnant = counter.steps > 1 and counter.face == 1, int(counter.steps > 1)
        attack = (other.attack if flips else remnant) - counter.attack
        defence = (other.defence if flips else remnant) - counter.defence
    row.attack_change = attack / 4
    row.defence_change = defence / 4


@kernel
def _way_back(board: Board, state: State, unit: int) -> int:
    """The hex that a unit has left in this turn or the last, unless it has a purpose in either hex; or NONE."""
    counter = state.counters[unit]
    if counter.came_from == counter.place or counter.came_from >= NUM_HEXES or state.turn > counter.came_in + 1:
        return NONE
    useful = is_worth_standing_in(board, state, counter.faction, counter.place)
    return (
        NONE if useful or is_worth_standing_in(board, state, counter.faction, counter.came_from) else counter.came_from
    )


@kernel
def _write_arrivals(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    threats: ThreatMap,
    context: DecisionContext,
    frame: Frame,
    actions: Int32s,
    rows: Sequence[Row],
) -> None:
    """Rows for a unit or a retreating stack that goes to a hex, or stays."""
    unit, retreating = frame.unit, frame.unit == NONE
    origin = frame.place if retreating else state.counters[unit].place
    if not retreating and origin < POOL:
        lift(board, state, unit)
    focus(board, tables, state, threats, context, frame.faction, origin if origin < POOL else NOWHERE, unit)
    if retreating:
        for member in stack(state, origin):
            if state.counters[member].role == role_of(state, frame.faction):
                carry(state, context, member)
    if not retreating:
        carry(state, context, unit)
    nation = state.counters[context.unit].nation
    forget_lines(scratch)
    stranger = context.steps > 1 or not (board.countries[nation].major or is_expeditionary(board, state, context.unit))
    odds = superiority(board, threats.snapshot, origin) if board.political and origin < NUM_HEXES else 0.0
    recalled = context.sees_fronts and origin < NUM_HEXES and is_recalled(threats.fronts, context.forces, origin)
    for action in actions:
        prefetch(tables.bearings[max(action - FIRST_PLACE, 0)], CACHE_LINE // 2)
    shared = rows[len(actions) - 1]  # the last row is the pattern of the others
    wipe(shared)
    _write_counter(board, state, shared, context.unit)
    shared.starts_unsupplied = origin < POOL and not trace(board, state, scratch, nation, origin)
    shared.strands = shared.starts_unsupplied * context.steps / 3
    shared.owed = frame.amount / 3 * retreating
    if origin < NUM_HEXES:
        shared.origin_q, shared.origin_r = board.hexes[origin].q / 32, board.hexes[origin].r / 32
    behind_lines = context.sees_fronts and (origin >= NUM_HEXES or threats.spots[origin].enemy_distance > NEAR + 2)
    if behind_lines:
        write_plan(tables, state, shared, frame.faction)
    back = _way_back(board, state, unit) if frame.step == Step.MOVE else NONE
    capitals = empty_capitals(board, tables, state, frame.faction)
    guards = board.political and frame.faction == SOVIET and not retreating and sees_border(board, state, context)
    for index in range(len(actions)):
        row, action = rows[index], actions[index]
        if index < len(actions) - 1:
            overwrite(row, shared)
        if not FIRST_PLACE <= action < FIRST_PLACE + NUM_HEXES:
            _write_option(row, action)
        if action == Option.ANOTHER_UNIT:
            continue
        hex_ = action - FIRST_PLACE if action >= FIRST_PLACE else origin
        row.supplied = trace(board, state, scratch, nation, hex_)
        write_ground(board, tables, state, threats, context, row, hex_)
        if hex_ != origin or not retreating:
            write_stand(board, tables, state, threats, context, row, hex_)
        row.steps = context.steps / 3
        row.strands = row.steps * (1 - row.supplied)
        if threats.spots[hex_].enemy_distance <= REACH and hex_ < NUM_HEXES:
            write_reach(board, tables, state, row, frame.faction, hex_)
        if capitals:
            write_capitals(board, tables, threats, row, capitals, origin, hex_)
        if guards:
            row.mans_border = min(max(-context.garrisons.spare.at[hex_], 0), context.steps) / 2
        if hex_ == back:  # a turn later, it may be that the hex needs a garrison after all
            row.undoes = state.counters[unit].came_in == state.turn or row.takes_city + row.keeps_capital == 0
        if behind_lines:
            write_redeployment(threats, context, row, hex_)
        if board.political:
            row.superiority, row.recalled = odds, recalled
            write_offence(board, state, row, frame.faction, hex_, nation if stranger else NONE)
    if board.political and frame.step == Step.MOVE and origin < NUM_HEXES:
        write_relief(board, state, scratch, unit, origin, actions, rows)
        if shared.starts_unsupplied:
            write_escape(board, state, scratch, unit, origin, actions, rows)
    for index in range(0 if retreating else len(actions)):  # apart, because these trace the enemy's supply
        hex_ = actions[index] - FIRST_PLACE if actions[index] >= FIRST_PLACE else origin
        if actions[index] != Option.ANOTHER_UNIT and threats.spots[hex_].enemy_distance <= 2 + context.anchored:
            write_pressure(board, tables, state, scratch, context, rows[index], hex_)
    if not retreating and origin < POOL:
        lay(board, state, unit)


@kernel
def _write_at_sea(
    board: Board,
    state: State,
    scratch: Scratch,
    threats: ThreatMap,
    context: DecisionContext,
    frame: Frame,
    row: Row,
    place: int,
) -> None:
    """The row of an action that picks a place for a support unit or convoy, or an option about one."""
    step, subject = frame.step, frame.unit
    _write_counter(board, state, row, subject)
    if step == Step.FACE_BEACHHEAD and context.sees_fronts and context.may_sail:
        write_landing(
            board, state, threats, context.forces, row, frame.faction, frame.place, NONE if place == NOWHERE else place
        )
        return
    if step == Step.CONVOY_MODE or step == Step.ESCORT or step == Step.CONTEST:
        place = frame.place
    row.strategic_warfare = place == STRATEGIC_WARFARE
    if ON_STATION <= place < USED:
        write_zone(
            board,
            state,
            scratch,
            threats,
            context.forces,
            row,
            subject,
            place,
            context.sees_fronts and context.may_sail,
        )
    elif place < NUM_HEXES and not board.hexes[place].land and step != Step.PLACE_STRIKE:
        row.at_sea = 1
        kind, owner = state.counters[subject].kind, state.counters[subject].faction
        lands = context.sees_fronts and context.may_sail and (kind == Kind.AIR or kind == Kind.SURFACE_FLEET)
        if lands and beachhead_of(board, state, owner) == POOL:
            write_landing(board, state, threats, context.forces, row, frame.faction, place, NONE)


@kernel
def _write_pick(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    threats: ThreatMap,
    context: DecisionContext,
    frame: Frame,
    row: Row,
    action: int,
) -> None:
    """The row of any other action."""
    step, hex_ = frame.step, action - FIRST_PLACE if action >= FIRST_PLACE else NOWHERE
    declaring = Step.ATTACK <= step <= Step.DEFENCE_SUPPORT
    if FIRST_COUNTER <= action < FIRST_PLACE:
        unit = action - FIRST_COUNTER
        hex_ = state.counters[unit].place
        _write_counter(board, state, row, unit)
        _write_change(board, state, row, step, unit)
        row.supplied = hex_ < POOL and is_supplied(board, state, scratch, unit)
    elif FIRST_CARD <= action < FIRST_COUNTER:
        write_card(tables, state, row, action - FIRST_CARD)
    elif FIRST_COUNTRY <= action < FIRST_CARD and board.political:
        write_country(board, tables, state, row, frame.faction, action - FIRST_COUNTRY)
    elif FIRST_COUNTRY <= action < FIRST_CARD:
        for index in range(tables.num_sites):
            row.points_taken += points_open(board, tables, state, index) * (
                tables.sites[index].country == action - FIRST_COUNTRY
            )
    placing = step == Step.PLACE_AIR or Step.PLACE_FLEET <= step <= Step.PLACE_STRIKE
    covers = step == Step.PLACE_AIR or step == Step.PLACE_FLEET or step == Step.PLACE_STRIKE or step == Step.DROP_ZONE
    if step == Step.CONTEST:
        hex_ = frame.place
    elif (declaring and step != Step.ATTACK) or step == Step.ATTACKER_RESULT:
        hex_ = state.battle.target
    if hex_ < NUM_HEXES:
        write_ground(board, tables, state, threats, context, row, hex_)
        if board.political:
            write_offence(board, state, row, frame.faction, hex_, NONE)
        if board.political and (declaring or step == Step.ATTACKER_RESULT):
            row.superiority = superiority(board, threats.snapshot, hex_)
        if covers or step == Step.PLACE_MARKER or step == Step.CONTEST:
            near = threats.spots[hex_].enemy_distance <= NEAR
            if near:
                write_support(board, tables, state, scratch, context, row, hex_, step != Step.PLACE_MARKER)
            blitz = step == Step.PLACE_MARKER and frame.amount % NUM_MARKER_KINDS == MarkerKind.BLITZ
            supports = blitz or (step == Step.PLACE_AIR and state.counters[frame.unit].kind == Kind.AIR)
            row.wasted = (row.wasted or not near) if supports else step == Step.PLACE_MARKER and not near
            row.wasted *= board.hexes[hex_].land
        elif not declaring:
            write_stand(board, tables, state, threats, context, row, hex_)
        else:
            write_attack(board, tables, state, scratch, row, step, action)
        if step == Step.DETACH or step == Step.LOGISTICS:  # what the marker holds once the units have left
            abroad = board.political and board.hexes[hex_].port != 0 and state.areas[board.hexes[hex_].area].dependent
            row.takes_city = 1.0 if is_worth_holding(board, state, frame.faction, hex_) else 0.5 * abroad
        if step == Step.DETACH:  # only a unit in its hex can have placed a Detachment
            row.undoes = row.picks_counter and state.cells[hex_].first != NONE
            threatened = board.hexes[hex_].city and threats.spots[hex_].enemy_distance <= REACH
            row.wasted = not (row.picks_counter or row.takes_city or threatened)
    if (placing or step == Step.CONTEST) and frame.unit != NONE:
        _write_at_sea(board, state, scratch, threats, context, frame, row, hex_)
    if placing and board.political and frame.faction == AXIS and action >= FIRST_PLACE and hex_ < CONVOYS:
        row.breaks_policy = threatened_policy(board, state, hex_) != NONE
    if step == Step.CONTEST:
        row.crosses_ally = action != Option.DONE and not is_foe(state.phasing, frame.faction)
        row.breaks_policy = 0
    if Step.COMBINE <= step <= Step.BREAK_DOWN:
        write_organization(board, state, threats, context, step, row, action)
    if board.political and FIRST_COUNTER <= action < FIRST_PLACE and step <= Step.CONVERT_FROM:
        write_crowding(board, state, scratch, frame, row, action - FIRST_COUNTER)
    if step == Step.ATTACKER_RESULT:
        write_defenders(board, state, scratch, row, hex_, hex_)
        row.force_has_armor = state.battle.had_armor
        row.owed = state.battle.result / 3
    elif step == Step.LOSE_STEP:
        row.owed = frame.amount / 3


@kernel
def _write_picks(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    threats: ThreatMap,
    context: DecisionContext,
    frame: Frame,
    actions: Int32s,
    rows: Sequence[Row],
) -> None:
    focus(board, tables, state, threats, context, frame.faction, NOWHERE, NONE)
    best = 0.0
    for index in range(len(actions)):
        wipe(rows[index])
        _write_option(rows[index], actions[index])
        _write_pick(board, tables, state, scratch, threats, context, frame, rows[index], actions[index])
        best = max(best, rows[index].column)
    for index in range(len(actions) if Step.CHOOSE_ATTACKERS <= frame.step <= Step.DEFENCE_SUPPORT else 0):
        rows[index].column_shortfall = 2 * (best - rows[index].column)


@kernel
def _is_free_to_sail(state: State, threats: ThreatMap, unit: int) -> bool:
    return state.counters[unit].steps == 1 and threats.spots[state.counters[unit].place].enemy_distance > 2


@kernel
def write_decision(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    threats: ThreatMap,
    context: DecisionContext,
    actions: Int32s,
    rows: Sequence[Row],
) -> None:
    """The state is changed on the way, and put back."""
    frame = state.agenda.frames[state.agenda.depth - 1]
    step = frame.step
    update_threats(board, tables, state, threats, context.changes, context.flood, frame.faction)
    marches = step == Step.MOVE or step == Step.ADVANCE or step == Step.PLACE_REPLACEMENT
    if step == Step.DEPLOY and frame.unit != NONE and actions[0] >= FIRST_PLACE:
        marches = state.counters[frame.unit].steps > 0 and actions[len(actions) - 1] < FIRST_PLACE + POOL
    ships = (
        step == Step.PLACE_AIR
        or Step.PLACE_FLEET <= step <= Step.FACE_BEACHHEAD
        or Step.COMBINE <= step <= Step.BREAK_DOWN
    )
    context.sees_fronts = board.political and (marches or ships or step == Step.LOGISTICS)
    context.may_sail = frame.faction != SOVIET and (ships or (marches and _is_free_to_sail(state, threats, frame.unit)))
    if board.political:
        follow_changes(board, tables, state, threats.fronts, context.changes, frame.faction)
        context.forces.num_cut_off = NONE
    if context.sees_fronts:
        update_fronts(board, tables, state, threats.fronts, context.flood, frame.faction, context.may_sail)
        weigh_forces(state, threats.fronts, context.forces, frame.faction)
        context.forces.open_ = theatres_open_to(board, tables, state, frame.unit) if marches else EVERYWHERE
    if marches or step == Step.ATTACKER_RETREAT or step == Step.DEFENDER_RETREAT:
        _write_arrivals(board, tables, state, scratch, threats, context, frame, actions, rows)
    else:
        _write_picks(board, tables, state, scratch, threats, context, frame, actions, rows)
    for index in range(len(actions) if board.political and step != Step.MOVE else 0):
        rows[index].identity.pick = tables.picks[actions[index]]
        if frame.task:
            write_question(tables, state, rows[index], frame, actions[index])
        if frame.task or ships:
            write_plan(tables, state, rows[index], frame.faction)
