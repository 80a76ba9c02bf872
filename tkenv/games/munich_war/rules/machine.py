"""Pairs each step with its kernels, and plays on from one decision to the next."""

from tkenv.engine.actions import FIRST_COUNTER, FIRST_PLACE, collect, offer
from tkenv.engine.agenda import Frame, pop
from tkenv.engine.log import HIGH_WATER
from tkenv.engine.summary import DECISION, GAME_OVER, LOG_FULL
from tkenv.games.munich_war.rules.agenda import offer_hex, offer_unit, then
from tkenv.games.munich_war.rules.air import (
    do_mission,
    do_terror,
    fight_in_the_air,
    land_again,
    offer_interceptors,
    offer_launches,
    offer_quarry,
    offer_targets,
    offer_terror,
)
from tkenv.games.munich_war.rules.attacks import (
    do_attacker,
    do_support,
    do_target,
    offer_attackers,
    offer_attacks,
    offer_support,
)
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.combat import do_advance, end_battle, offer_advance, offer_losses, resolve
from tkenv.games.munich_war.rules.deployment import lift_units, offer_deployment, surprise
from tkenv.games.munich_war.rules.mobilization import (
    do_entry,
    do_purchase,
    grant_points,
    offer_arrivals,
    offer_entries,
    offer_grounding,
    offer_purchases,
)
from tkenv.games.munich_war.rules.movement import (
    can_move,
    do_choose_unit,
    do_flight,
    do_move,
    do_rail,
    offer_flights,
    offer_moves,
    offer_stations,
)
from tkenv.games.munich_war.rules.naval import is_beach, offer_sea_supply, offer_voyages, sail
from tkenv.games.munich_war.rules.odds import reckon
from tkenv.games.munich_war.rules.pieces import reduce, send
from tkenv.games.munich_war.rules.retreat import do_retreat, offer_retreat
from tkenv.games.munich_war.rules.sequence import close_segment, end_attacks, open_segment
from tkenv.games.munich_war.rules.stacking import offer_overstack
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import ELIMINATED, UTILIZED, Cause, Option, Step
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE


@kernel
def _offer_before_movement(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    step, side, unit = frame.step, int(frame.faction), int(frame.unit)
    if step == Step.SET_UP:
        offer(scratch.offers, Option.DEFAULT_DEPLOYMENT)
        offer(scratch.offers, Option.FREE_DEPLOYMENT)
    elif step == Step.DEPLOY:
        offer_deployment(board, state, scratch, frame)
    elif step == Step.GROUND_AIR:
        offer_grounding(board, state, scratch, frame)
    elif step == Step.CHOOSE_ARRIVAL:
        offer_arrivals(board, state, scratch, side)
    elif step == Step.PLACE_ARRIVAL:
        offer_entries(board, state, scratch, unit)
        if scratch.offers.count == 0:
            state.counters[unit].due = state.turn + 1
    elif step == Step.MOBILIZE:
        offer_purchases(board, state, scratch, side)
    elif step == Step.LAUNCH:
        offer_launches(board, state, scratch, side)
    elif step == Step.AIR_TARGET:
        offer_targets(board, state, scratch, frame)
    elif step == Step.AIRLIFT_MISSION:
        offer(scratch.offers, Option.SUPPLY)
        offer(scratch.offers, Option.TRANSPORT)
    elif step == Step.INTERCEPT:
        offer_interceptors(board, state, scratch, side)
    elif step == Step.INTERCEPTION_TARGET:
        offer_quarry(board, state, scratch, unit, True)
    elif step == Step.TERROR:
        offer_terror(board, state, scratch, frame)
    else:
        victim = int(state.cells[frame.place].top)
        while victim != NONE:
            offer_unit(scratch, victim)
            victim = int(state.counters[victim].below)


@kernel
def _offer(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    step, side, unit = frame.step, int(frame.faction), int(frame.unit)
    if step == Step.MOVE:
        offer_moves(board, state, scratch, frame)
    elif step < Step.MOVE:
        _offer_before_movement(board, state, scratch, frame)
    elif step == Step.CHOOSE_UNIT:
        for other in range(board.num_counters):
            if other != unit and can_move(board, state, other, side):
                offer_unit(scratch, other)
    elif step == Step.RAIL:
        offer_stations(board, state, scratch, unit)
    elif step == Step.FLY:
        offer_flights(board, state, scratch, unit, True)
    elif step == Step.SAIL:
        offer_voyages(board, state, scratch, unit, True)
    elif step == Step.ASSAULT_FROM:
        for direction in range(DIRECTIONS):
            if is_beach(board, state, side, frame.place, direction):
                offer_hex(scratch, board.hexes[frame.place].sides[direction].to)
    elif step == Step.OVERSTACK:
        offer_overstack(board, state, scratch, frame)
    elif step == Step.SEA_SUPPLY:
        offer_sea_supply(board, state, scratch, frame)
    elif step == Step.ATTACK:
        offer_attacks(board, state, scratch)
    elif step == Step.CHOOSE_ATTACKERS:
        offer_attackers(board, state, scratch)
    elif step == Step.CHOOSE_TABLE:
        reckon(board, state, scratch, state.battle.hex, NONE, 0)
        offer(scratch.offers, Option.ASSAULT)
        offer(scratch.offers, Option.MOBILE if scratch.odds.may_be_mobile else Option.ASSAULT)
    elif step == Step.SUPPORT:
        offer_support(board, state, scratch)
    elif step == Step.LOSE_STEP:
        offer_losses(board, state, scratch, frame)
    elif step == Step.RETREAT:
        offer_retreat(board, state, scratch, frame)
    else:
        offer_advance(board, state, scratch, frame)


@kernel
def _do_and_finish(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    """The steps that are asked once."""
    step, side, unit, hex_ = frame.step, int(frame.faction), int(frame.unit), action - FIRST_PLACE
    pop(state.agenda)
    if step == Step.SET_UP:
        state.armies[side].deploys_freely = action == Option.FREE_DEPLOYMENT
    elif step == Step.PLACE_ARRIVAL:
        do_entry(board, state, scratch, unit, hex_)
    elif step == Step.AIRLIFT_MISSION:
        state.counters[unit].load = action == Option.TRANSPORT
    elif step == Step.TERROR_VICTIM:
        reduce(board, state, scratch, action - FIRST_COUNTER)
        land_again(board, state, scratch, unit)
    elif step == Step.RAIL:
        do_rail(board, state, scratch, unit, action)
    elif step == Step.FLY:
        do_flight(board, state, scratch, unit, hex_)
    elif step == Step.SAIL:
        sail(board, state, scratch, unit, hex_)
    elif step == Step.ASSAULT_FROM:
        send(board, state, scratch, unit, hex_, Cause.VOYAGE)
    elif step == Step.CHOOSE_TABLE:
        state.battle.mobile = action == Option.MOBILE


@kernel
def _do(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    step, side, unit, picked = frame.step, int(frame.faction), int(frame.unit), action - FIRST_COUNTER
    if step == Step.MOVE:
        do_move(board, state, scratch, frame, action)
    elif step == Step.CHOOSE_UNIT:
        do_choose_unit(state, picked)
    elif step == Step.DEPLOY:
        send(board, state, scratch, unit, action - FIRST_PLACE, Cause.SET_UP)
    elif step == Step.GROUND_AIR:
        frame.amount -= 1
        send(board, state, scratch, picked, UTILIZED, Cause.RETURN)
    elif step == Step.CHOOSE_ARRIVAL:
        then(state, Step.PLACE_ARRIVAL, side, picked)
    elif step == Step.MOBILIZE:
        do_purchase(board, state, scratch, side, action)
    elif (step == Step.LAUNCH or step == Step.INTERCEPT) and action != Option.DONE:
        then(state, Step.AIR_TARGET if step == Step.LAUNCH else Step.INTERCEPTION_TARGET, side, picked)
    elif step == Step.AIR_TARGET or step == Step.INTERCEPTION_TARGET:
        do_mission(board, state, scratch, frame, action)
    elif step == Step.TERROR:
        do_terror(board, state, scratch, frame, action)
    elif step == Step.OVERSTACK:
        send(board, state, scratch, picked, ELIMINATED, Cause.OVERSTACKING)
    elif step == Step.SEA_SUPPLY:
        state.counters[unit].acted = True
        if action != Option.DONE:
            send(board, state, scratch, unit, action - FIRST_PLACE, Cause.MISSION)
    elif step == Step.ATTACK and action == Option.DONE:
        end_attacks(board, state, scratch)
    elif step == Step.ATTACK:
        do_target(board, state, action - FIRST_PLACE)
    elif step == Step.CHOOSE_ATTACKERS:
        do_attacker(board, state, scratch, action)
    elif step == Step.SUPPORT and action != Option.DONE:
        do_support(board, state, scratch, picked)
    elif step == Step.LOSE_STEP:
        frame.amount, state.counters[picked].hit = frame.amount - 1, True
        reduce(board, state, scratch, picked)
    elif step == Step.RETREAT:
        do_retreat(board, state, scratch, unit, action)
    elif step == Step.ADVANCE:
        do_advance(board, state, scratch, unit, action)
    else:
        _do_and_finish(board, state, scratch, frame, action)


@kernel
def _proceed(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    step, side = frame.step, int(frame.faction)
    if step == Step.OPEN_SEGMENT:
        open_segment(board, state, scratch, frame)
    elif step == Step.CLOSE_SEGMENT:
        close_segment(board, state, scratch, frame)
    elif step == Step.SURPRISE:
        surprise(board, state, scratch, frame)
    elif step == Step.RESOLVE:
        resolve(board, state, scratch)
    elif step == Step.END_BATTLE:
        end_battle(board, state, scratch)
    else:
        pop(state.agenda)
        if step == Step.LIFT_UNITS:
            lift_units(board, state, scratch)
        elif step == Step.GRANT_POINTS:
            grant_points(board, state, side)
        else:
            fight_in_the_air(board, state, scratch)


@large_kernel
def run(board: Board, state: State, scratch: Scratch, action: int) -> int:
    """Apply a legal action, unless it is NONE, and play on. Returns why it stopped.

    At a DECISION its two or more actions are in `scratch.choices`. A step with one plays itself; with none it ends.
    """
    while not state.over:
        frame = state.agenda.frames[state.agenda.depth - 1]
        if action != NONE:
            _do(board, state, scratch, frame, action)
            action = NONE
        elif scratch.log.count > HIGH_WATER:
            return LOG_FULL
        elif frame.step >= Step.OPEN_SEGMENT:
            _proceed(board, state, scratch, frame)
        else:
            _offer(board, state, scratch, frame)
            collect(scratch.offers, scratch.choices)
            if scratch.choices.count > 1:
                return DECISION
            if scratch.choices.count == 1:
                action = scratch.choices.actions[0]
            else:
                pop(state.agenda)
    scratch.choices.count = 0
    return GAME_OVER
