"""Declaring an attack: its target, its units, its table and its support (11.2 to 11.8, 16.9, 17, 18.1)."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import pop
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .air import air_in, land_again
from .board import Board
from .naval import end_landing, is_afloat, may_bombard
from .numbering import AVAILABLE, NUM_HEXES
from .odds import may_attack, reckon
from .pieces import attack_of, is_land, send, show
from .politics import intrude
from .state import Scratch, State, stack
from .steps import STEPS, offer_hex, offer_unit, then
from .terms import FIRST_COUNTER, Cause, Kind, Option, Step
from .territory import is_barred, serves, side_of


@kernel
def offer_attacks(board: Board, state: State, scratch: Scratch) -> None:
    """Marines at sea must attack (18.2.2)."""
    side, obliged = int(state.phasing), False
    for unit in range(board.num_counters):
        place = state.counters[unit].place
        ready = (place < NUM_HEXES) & (not state.counters[unit].acted) & serves(board, state, unit, side)
        if ready and state.cells[place].side == side:
            for direction in range(DIRECTIONS):
                to = board.hexes[place].sides[direction].to
                if is_barred(state, side, to) and may_attack(board, state, unit, to):
                    offer_hex(scratch, to)
                    obliged |= is_afloat(board, state, unit)
    if not obliged:
        offer(scratch.offers, Option.DONE)


@kernel
def _enlist(board: Board, state: State, unit: int) -> None:
    state.counters[unit].fighting, state.battle.nation = True, board.prints[unit].nation


@kernel
def do_target(board: Board, state: State, scratch: Scratch, action: int, hex_: int) -> None:
    if action != Option.DONE:
        state.battle.hex = hex_
        then(state, Step.CHOOSE_ATTACKERS, state.phasing, NONE)
        return
    pop(state.agenda)
    for unit in range(board.num_counters):  # marines whose target others have cleared go ashore
        if is_afloat(board, state, unit):
            end_landing(board, state, scratch, unit, True)


STEPS.decision(Step.ATTACK, offer_attacks, do_target)
STEPS.words(Step.ATTACK, "choose a hex to attack (11)", hex="Attack {picked}", done="End combat")


@kernel
def strongest_nation(board: Board, state: State, hex_: int) -> int:
    """The nation that "everything" means: that of the units chosen so far, or else the one that has most to add."""
    if state.battle.nation != NONE:
        return state.battle.nation
    best, most = NONE, 0
    for direction in range(DIRECTIONS):
        unit = int(state.cells[board.hexes[hex_].sides[direction].to].top)
        if unit != NONE and side_of(board, state, unit) == state.phasing and board.prints[unit].nation != best:
            nation, total = int(board.prints[unit].nation), 0
            for other in range(board.lands[nation].first_counter, board.lands[nation].end_counter):
                if may_attack(board, state, other, hex_):
                    total += attack_of(board, state, other)
            if total > most:
                best, most = nation, total
    return best


@kernel
def _is_candidate(board: Board, state: State, unit: int) -> bool:
    same = state.battle.nation == NONE or state.battle.nation == board.prints[unit].nation  # 11.3
    return same and not state.counters[unit].fighting and may_attack(board, state, unit, state.battle.hex)


@kernel
def offer_attackers(board: Board, state: State, scratch: Scratch) -> None:
    count, last = 0, NONE
    for unit in range(board.num_counters):
        if _is_candidate(board, state, unit):
            count, last = count + 1, unit
    for unit in range(last + 1 if count > 1 else 0):
        if _is_candidate(board, state, unit):
            offer_unit(scratch, unit)
    if count:
        offer(scratch.offers, Option.EVERYTHING)
    if state.battle.nation != NONE:
        offer(scratch.offers, Option.DONE)


@kernel
def _declare(board: Board, state: State, scratch: Scratch) -> None:
    """Both sides examine the stacks, and there is no going back (15)."""
    battle, side = state.battle, int(state.phasing)
    intrude(board, state, scratch, side, battle.hex)
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        counter.acted |= counter.fighting
        counter.fighting |= counter.place == battle.hex and is_land(board, unit)
    battle.declared = True
    for direction in range(DIRECTIONS + 1):
        hex_ = battle.hex if direction == DIRECTIONS else board.hexes[battle.hex].sides[direction].to
        involved = False
        for unit in stack(state, hex_):
            involved = involved or state.counters[unit].fighting
        if involved:
            for unit in stack(state, hex_):
                state.counters[unit].examined = True
                if unit != state.cells[hex_].top:
                    show(board, state, scratch, unit, Cause.EXAMINED)
    air = air_in(board, state, side, battle.hex)
    if air != NONE and board.prints[air].kind == Kind.AIRSTRIKE and board.prints[air].nation != battle.nation:
        land_again(board, state, scratch, air)
    then(state, Step.END_BATTLE, side, NONE)
    then(state, Step.RESOLVE, side, NONE)
    then(state, Step.SUPPORT, side, NONE)
    then(state, Step.CHOOSE_TABLE, side, NONE)


@kernel
def do_attacker(board: Board, state: State, scratch: Scratch, action: int) -> None:
    if action >= FIRST_COUNTER:
        _enlist(board, state, action - FIRST_COUNTER)
        return
    if action == Option.EVERYTHING:
        state.battle.nation = strongest_nation(board, state, state.battle.hex)
        for unit in range(board.num_counters):
            if _is_candidate(board, state, unit):
                _enlist(board, state, unit)
    pop(state.agenda)
    _declare(board, state, scratch)


STEPS.decision(Step.CHOOSE_ATTACKERS, offer_attackers, do_attacker)
STEPS.words(
    Step.CHOOSE_ATTACKERS,
    "choose the units that attack {battle} (11.4)",
    unit="Attack with {picked}",
    everything="Attack with everything",
    done="Attack with those chosen",
)


@kernel
def offer_tables(board: Board, state: State, scratch: Scratch) -> None:
    reckon(board, state, scratch, state.battle.hex, NONE, 0)
    offer(scratch.offers, Option.ASSAULT)
    if scratch.odds.may_be_mobile:
        offer(scratch.offers, Option.MOBILE)


@kernel
def do_table(state: State, action: int) -> None:
    state.battle.mobile = action == Option.MOBILE


STEPS.decision(Step.CHOOSE_TABLE, offer_tables, do_table, once=True)
STEPS.words(
    Step.CHOOSE_TABLE,
    "choose the table for the attack on {battle} (11.7)",
    assault="Use the Assault table",
    mobile="Use the Mobile table",
)


@kernel
def offer_support(board: Board, state: State, scratch: Scratch) -> None:
    battle = state.battle
    for unit in range(board.num_counters):
        model, place = board.prints[unit], state.counters[unit].place
        if model.kind == Kind.AIRSTRIKE:
            fits = battle.air == NONE and place == battle.hex
        elif model.kind == Kind.BOMBARDMENT:
            fits = battle.fleet == NONE and place == AVAILABLE and model.nation == battle.nation
            fits = fits and may_bombard(board, state, unit, battle.hex)
        else:
            fits = model.kind == Kind.SPECIAL_FORCES and battle.special == NONE and place == AVAILABLE
        if fits and serves(board, state, unit, state.phasing):
            offer_unit(scratch, unit)
    offer(scratch.offers, Option.DONE)


@kernel
def do_support(board: Board, state: State, scratch: Scratch, action: int, picked: int) -> None:
    battle = state.battle
    if action == Option.DONE:
        pop(state.agenda)
    elif board.prints[picked].kind == Kind.AIRSTRIKE:
        battle.air = picked
    else:
        if board.prints[picked].kind == Kind.BOMBARDMENT:
            battle.fleet = picked
        else:
            battle.special = picked
        send(board, state, scratch, picked, battle.hex, Cause.MISSION)


STEPS.decision(Step.SUPPORT, offer_support, do_support)
STEPS.words(Step.SUPPORT, "commit support to the attack on {battle} (11.15)", unit="Commit {picked}", done="Roll")
