"""Pairs each step with its kernels, and plays on from one decision to the next."""

from tkenv.core.actions import FIRST_COUNTER, FIRST_PLACE, collect, offer
from tkenv.core.agenda import Frame, pop
from tkenv.core.batch import DECISION, GAME_OVER, LOG_FULL
from tkenv.core.events import HIGH_WATER
from tkenv.core.hexes import DIRECTIONS
from tkenv.core.kernels import kernel, large_kernel
from tkenv.core.records import NONE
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
from tkenv.games.munich_war.rules.state import State, Work
from tkenv.games.munich_war.rules.terms import ELIMINATED, UTILIZED, Cause, Option, Step


@kernel
def _offer_before_movement(board: Board, state: State, work: Work, frame: Frame) -> None:
    step, side, unit = frame.step, int(frame.faction), int(frame.unit)
    if step == Step.SET_UP:
        offer(work.offers, Option.DEFAULT_DEPLOYMENT)
        offer(work.offers, Option.FREE_DEPLOYMENT)
    elif step == Step.DEPLOY:
        offer_deployment(board, state, work, frame)
    elif step == Step.GROUND_AIR:
        offer_grounding(board, state, work, frame)
    elif step == Step.CHOOSE_ARRIVAL:
        offer_arrivals(board, state, work, side)
    elif step == Step.PLACE_ARRIVAL:
        offer_entries(board, state, work, unit)
        if work.offers.count == 0:
            state.counters[unit].due = state.turn + 1
    elif step == Step.MOBILIZE:
        offer_purchases(board, state, work, side)
    elif step == Step.LAUNCH:
        offer_launches(board, state, work, side)
    elif step == Step.AIR_TARGET:
        offer_targets(board, state, work, frame)
    elif step == Step.AIRLIFT_MISSION:
        offer(work.offers, Option.SUPPLY)
        offer(work.offers, Option.TRANSPORT)
    elif step == Step.INTERCEPT:
        offer_interceptors(board, state, work, side)
    elif step == Step.INTERCEPTION_TARGET:
        offer_quarry(board, state, work, unit, True)
    elif step == Step.TERROR:
        offer_terror(board, state, work, frame)
    else:
        victim = int(state.cells[frame.place].top)
        while victim != NONE:
            offer_unit(work, victim)
            victim = int(state.counters[victim].below)


@kernel
def _offer(board: Board, state: State, work: Work, frame: Frame) -> None:
    step, side, unit = frame.step, int(frame.faction), int(frame.unit)
    if step == Step.MOVE:
        offer_moves(board, state, work, frame)
    elif step < Step.MOVE:
        _offer_before_movement(board, state, work, frame)
    elif step == Step.CHOOSE_UNIT:
        for other in range(board.num_counters):
            if other != unit and can_move(board, state, other, side):
                offer_unit(work, other)
    elif step == Step.RAIL:
        offer_stations(board, state, work, unit)
    elif step == Step.FLY:
        offer_flights(board, state, work, unit, True)
    elif step == Step.SAIL:
        offer_voyages(board, state, work, unit, True)
    elif step == Step.ASSAULT_FROM:
        for direction in range(DIRECTIONS):
            if is_beach(board, state, side, frame.place, direction):
                offer_hex(work, board.hexes[frame.place].sides[direction].to)
    elif step == Step.OVERSTACK:
        offer_overstack(board, state, work, frame)
    elif step == Step.SEA_SUPPLY:
        offer_sea_supply(board, state, work, frame)
    elif step == Step.ATTACK:
        offer_attacks(board, state, work)
    elif step == Step.CHOOSE_ATTACKERS:
        offer_attackers(board, state, work)
    elif step == Step.CHOOSE_TABLE:
        reckon(board, state, work, state.battle.hex, NONE, 0)
        offer(work.offers, Option.ASSAULT)
        offer(work.offers, Option.MOBILE if work.odds.may_be_mobile else Option.ASSAULT)
    elif step == Step.SUPPORT:
        offer_support(board, state, work)
    elif step == Step.LOSE_STEP:
        offer_losses(board, state, work, frame)
    elif step == Step.RETREAT:
        offer_retreat(board, state, work, frame)
    else:
        offer_advance(board, state, work, frame)


@kernel
def _do_and_finish(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    """The steps that are asked once."""
    step, side, unit, hex_ = frame.step, int(frame.faction), int(frame.unit), action - FIRST_PLACE
    pop(state.agenda)
    if step == Step.SET_UP:
        state.armies[side].deploys_freely = action == Option.FREE_DEPLOYMENT
    elif step == Step.PLACE_ARRIVAL:
        do_entry(board, state, work, unit, hex_)
    elif step == Step.AIRLIFT_MISSION:
        state.counters[unit].load = action == Option.TRANSPORT
    elif step == Step.TERROR_VICTIM:
        reduce(board, state, work, action - FIRST_COUNTER)
        land_again(board, state, work, unit)
    elif step == Step.RAIL:
        do_rail(board, state, work, unit, action)
    elif step == Step.FLY:
        do_flight(board, state, work, unit, hex_)
    elif step == Step.SAIL:
        sail(board, state, work, unit, hex_)
    elif step == Step.ASSAULT_FROM:
        send(board, state, work, unit, hex_, Cause.VOYAGE)
    elif step == Step.CHOOSE_TABLE:
        state.battle.mobile = action == Option.MOBILE


@kernel
def _do(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    step, side, unit, picked = frame.step, int(frame.faction), int(frame.unit), action - FIRST_COUNTER
    if step == Step.MOVE:
        do_move(board, state, work, frame, action)
    elif step == Step.CHOOSE_UNIT:
        do_choose_unit(state, picked)
    elif step == Step.DEPLOY:
        send(board, state, work, unit, action - FIRST_PLACE, Cause.SET_UP)
    elif step == Step.GROUND_AIR:
        frame.amount -= 1
        send(board, state, work, picked, UTILIZED, Cause.RETURN)
    elif step == Step.CHOOSE_ARRIVAL:
        then(state, Step.PLACE_ARRIVAL, side, picked)
    elif step == Step.MOBILIZE:
        do_purchase(board, state, work, side, action)
    elif (step == Step.LAUNCH or step == Step.INTERCEPT) and action != Option.DONE:
        then(state, Step.AIR_TARGET if step == Step.LAUNCH else Step.INTERCEPTION_TARGET, side, picked)
    elif step == Step.AIR_TARGET or step == Step.INTERCEPTION_TARGET:
        do_mission(board, state, work, frame, action)
    elif step == Step.TERROR:
        do_terror(board, state, work, frame, action)
    elif step == Step.OVERSTACK:
        send(board, state, work, picked, ELIMINATED, Cause.OVERSTACKING)
    elif step == Step.SEA_SUPPLY:
        state.counters[unit].acted = True
        if action != Option.DONE:
            send(board, state, work, unit, action - FIRST_PLACE, Cause.MISSION)
    elif step == Step.ATTACK and action == Option.DONE:
        end_attacks(board, state, work)
    elif step == Step.ATTACK:
        do_target(board, state, action - FIRST_PLACE)
    elif step == Step.CHOOSE_ATTACKERS:
        do_attacker(board, state, work, action)
    elif step == Step.SUPPORT and action != Option.DONE:
        do_support(board, state, work, picked)
    elif step == Step.LOSE_STEP:
        frame.amount, state.counters[picked].hit = frame.amount - 1, True
        reduce(board, state, work, picked)
    elif step == Step.RETREAT:
        do_retreat(board, state, work, unit, action)
    elif step == Step.ADVANCE:
        do_advance(board, state, work, unit, action)
    else:
        _do_and_finish(board, state, work, frame, action)


@kernel
def _proceed(board: Board, state: State, work: Work, frame: Frame) -> None:
    step, side = frame.step, int(frame.faction)
    if step == Step.OPEN_SEGMENT:
        open_segment(board, state, work, frame)
    elif step == Step.CLOSE_SEGMENT:
        close_segment(board, state, work, frame)
    elif step == Step.SURPRISE:
        surprise(board, state, work, frame)
    elif step == Step.RESOLVE:
        resolve(board, state, work)
    elif step == Step.END_BATTLE:
        end_battle(board, state, work)
    else:
        pop(state.agenda)
        if step == Step.LIFT_UNITS:
            lift_units(board, state, work)
        elif step == Step.GRANT_POINTS:
            grant_points(board, state, side)
        else:
            fight_in_the_air(board, state, work)


@large_kernel
def run(board: Board, state: State, work: Work, action: int) -> int:
    """Apply a legal action, unless it is NONE, and play on. Returns why it stopped.

    At a DECISION its two or more actions are in `work.choices`. A step with one plays itself; with none it ends.
    """
    while not state.over:
        frame = state.agenda.frames[state.agenda.depth - 1]
        if action != NONE:
            _do(board, state, work, frame, action)
            action = NONE
        elif work.log.count > HIGH_WATER:
            return LOG_FULL
        elif frame.step >= Step.OPEN_SEGMENT:
            _proceed(board, state, work, frame)
        else:
            _offer(board, state, work, frame)
            collect(work.offers, work.choices)
            if work.choices.count > 1:
                return DECISION
            if work.choices.count == 1:
                action = work.choices.actions[0]
            else:
                pop(state.agenda)
    work.choices.count = 0
    return GAME_OVER
