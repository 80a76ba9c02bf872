"""The first part of a plan: where the enemy is, where the main effort goes, and the stance in each theatre."""

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.v2.landmarks import (
    Landmarks,
    capital_of,
    france_stands,
    is_active_ally,
    is_committed,
    is_neutral_country,
)
from tkagents.scripted.v2.plan import MAX_STACKS, OFF_MAP, Plan, Stance
from tkagents.scripted.v2.weights import Doctrine
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.features.theatres import NUM_THEATRES, Theatre
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import is_pac_unit
from tkenv.games.totaler_krieg.rules.numbering import NUM_FACTIONS, NUM_HEXES
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, Posture, War
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

SOVIET_THEATRES = 1 << Theatre.EAST | 1 << Theatre.CENTRE | 1 << Theatre.BALKANS


@kernel
def _note_stack(board: Board, tables: FeatureTables, state: State, plan: Plan, hex_: int) -> None:
    stack, unit = plan.stacks[plan.num_stacks], state.cells[hex_].first
    plan.num_stacks += 1
    wipe(stack)
    stack.hex, stack.dormant = hex_, is_pac_unit(state, unit)
    while unit != NONE:
        counter = state.counters[unit]
        stack.steps += counter.steps * (counter.movement > 0)
        stack.attack += counter.attack * (counter.movement > 0)
        stack.defence += counter.defence
        stack.reach = max(stack.reach, counter.movement * (3 if counter.steps == 1 else 2))  # by road, and in reserve
        unit = counter.next
    plan.mobile_q[plan.num_stacks - 1] = board.hexes[hex_].q if stack.steps > 0 else OFF_MAP
    plan.mobile_r[plan.num_stacks - 1] = board.hexes[hex_].r
    front = plan.fronts[tables.theatres[board.hexes[hex_].area]]
    front.theirs += stack.attack * (not stack.dormant)
    front.dormant += stack.attack * stack.dormant
    front.steps += stack.steps


@kernel
def find_enemy(board: Board, tables: FeatureTables, state: State, plan: Plan) -> None:
    plan.num_stacks = 0
    for front in plan.fronts:
        wipe(front)
    for foe in range(NUM_FACTIONS):
        if is_foe(foe, plan.faction):
            for unit in members(state.armies[foe].fielded):
                place = state.counters[unit].place
                if place < NUM_HEXES and state.cells[place].first == unit and plan.num_stacks < MAX_STACKS:
                    _note_stack(board, tables, state, plan, place)


@kernel
def _key_city(board: Board, country: int) -> int:
    """Its Strategic Hex, or else its capital."""
    for index in range(board.strategic.count):
        if board.hexes[board.strategic.hexes[index]].area == country:
            return board.strategic.hexes[index]
    return capital_of(board, country)


@kernel
def _choose_axis_effort(board: Board, state: State, marks: Landmarks, plan: Plan) -> None:
    """One enemy at a time: Poland, and then as the strategy says."""
    russia, plan.main = board.powers.russia, Theatre.EAST
    russia_is_out = not is_active_ally(state, russia) or state.areas[russia].posture == Posture.OSTLAND
    eastward = plan.strategy == Strategy.EAST_FIRST and not (russia_is_out or is_committed(state, marks.case_red))
    invaded = plan.fronts[Theatre.CENTRE.value].theirs > 0 or state.turn >= marks.summer_of_1940
    biding = eastward and invaded and state.turn < marks.winter_of_1940 and not is_committed(state, marks.case_otto)
    if is_active_ally(state, marks.poland) and state.areas[marks.poland].fell == NONE:
        return
    if state.displays.war != War.PRE_WAR and france_stands(board, state) and biding:
        plan.main = Theatre.WEST  # with the French in Germany, Case Otto has to wait a year
    elif state.displays.war != War.PRE_WAR and france_stands(board, state) and not eastward:
        if state.displays.war == War.LIMITED_WAR or not state.displays.cards[max(marks.barbarossa, 0)].played:
            plan.main = Theatre.WEST
            plan.victim = _key_city(board, marks.belgium) if is_neutral_country(board, state, marks.belgium) else NONE
    elif plan.strategy == Strategy.MEDITERRANEAN and state.displays.war == War.LIMITED_WAR:
        plan.main = Theatre.BALKANS
    elif is_neutral_country(board, state, marks.poland):
        plan.victim = capital_of(board, marks.poland)


@kernel
def _stance(board: Board, state: State, doctrine: Doctrine, plan: Plan, theatre: int) -> int:
    """Attack where the army that the other theatres leave over is a match for the enemy's."""
    theirs, elsewhere = plan.fronts[theatre].theirs, 0
    for other in range(NUM_THEATRES):
        elsewhere += plan.fronts[other].theirs * (other != theatre)
    ours = state.armies[plan.faction].attack
    if plan.faction == AXIS:
        if theatre != plan.main:
            theirs += plan.fronts[Theatre.CENTRE.value].theirs * (theatre == Theatre.WEST)
            return Stance.ATTACK if ours > 4 * theirs else Stance.HOLD
        banked = state.displays.no_retreat != NONE  # there is little left to gain (14.25)
        boldness = doctrine.defence.priorities.boldness if banked else doctrine.offence.priorities.boldness
        return Stance.ATTACK if ours - elsewhere / 3 > boldness * theirs else Stance.HOLD
    if plan.faction == SOVIET:
        if SOVIET_THEATRES >> theatre & 1 == 0:
            return Stance.IGNORE
        deep = plan.strategy == Strategy.DEFENCE_IN_DEPTH
        theirs = plan.fronts[Theatre.EAST.value].theirs + plan.fronts[Theatre.CENTRE.value].theirs // 2
        if ours > (doctrine.offence.priorities.boldness + 0.2 * deep) * theirs:
            return Stance.ATTACK
        return Stance.FALL_BACK if deep and ours < 0.7 * theirs else Stance.HOLD
    if france_stands(board, state) and theatre != Theatre.AFRICA:
        theirs = plan.fronts[Theatre.WEST.value].theirs + plan.fronts[Theatre.CENTRE.value].theirs
        return Stance.ATTACK if ours > 1.5 * theirs and theatre != Theatre.EAST else Stance.HOLD
    return Stance.ATTACK


@kernel
def weigh_theatres(board: Board, state: State, marks: Landmarks, doctrine: Doctrine, plan: Plan) -> None:
    plan.victim = NONE
    if plan.faction == AXIS:
        _choose_axis_effort(board, state, marks, plan)
    elif plan.faction == SOVIET:
        plan.main = Theatre.EAST
    else:
        plan.main = Theatre.ITALY if plan.strategy == Strategy.SOUTHERN_FLANK else Theatre.WEST
    for theatre in range(NUM_THEATRES):
        plan.fronts[theatre].stance = _stance(board, state, doctrine, plan, theatre)
    manner = doctrine.offence if plan.fronts[plan.main].stance == Stance.ATTACK else doctrine.defence
    overwrite(plan.priorities, manner.priorities)
    for theatre in range(NUM_THEATRES):
        front = plan.fronts[theatre]
        front.share = max(plan.priorities.share, 0.1)
        if plan.faction == AXIS and theatre != plan.main:  # economy of force, and least against those at peace
            front.share *= max(plan.priorities.economy, 0.1) if front.theirs >= front.dormant else 0.0
