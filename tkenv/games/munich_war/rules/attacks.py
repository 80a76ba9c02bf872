"""Declaring an attack: its target, its units, its table and its support (11.2 to 11.8, 16.9, 17, 18.1)."""

from tkenv.engine.actions import FIRST_COUNTER, offer
from tkenv.engine.agenda import pop
from tkenv.games.munich_war.rules.agenda import offer_hex, offer_unit, then
from tkenv.games.munich_war.rules.air import air_in, land_again
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.naval import is_afloat, may_bombard
from tkenv.games.munich_war.rules.odds import may_attack
from tkenv.games.munich_war.rules.pieces import attack_of, is_land, send, show
from tkenv.games.munich_war.rules.politics import intrude
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import AVAILABLE, NUM_HEXES, Cause, Kind, Option, Step
from tkenv.games.munich_war.rules.territory import is_barred, serves, side_of
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE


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
def do_target(board: Board, state: State, hex_: int) -> None:
    state.battle.hex = hex_
    then(state, Step.CHOOSE_ATTACKERS, state.phasing, NONE)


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
        unit, involved = int(state.cells[hex_].top), False
        while unit != NONE:
            involved, unit = involved or state.counters[unit].fighting, int(state.counters[unit].below)
        unit = int(state.cells[hex_].top) if involved else NONE
        while unit != NONE:
            state.counters[unit].examined = True
            if unit != state.cells[hex_].top:
                show(board, state, scratch, unit, Cause.EXAMINED)
            unit = int(state.counters[unit].below)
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
def do_support(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    battle, kind = state.battle, board.prints[unit].kind
    if kind == Kind.AIRSTRIKE:
        battle.air = unit
        return
    if kind == Kind.BOMBARDMENT:
        battle.fleet = unit
    else:
        battle.special = unit
    send(board, state, scratch, unit, battle.hex, Cause.MISSION)
