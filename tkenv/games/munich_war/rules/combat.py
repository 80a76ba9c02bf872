"""Resolving an attack, and its losses and advance (11.16 to 11.18, 13, 17.1)."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import Frame, pop, push
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .air import land_again
from .board import EVERY, MATCHING, TOTAL, Board
from .marching import walk
from .naval import end_landing, is_afloat
from .numbering import EDGE, ELIMINATED, MAX_COLUMNS, NUM_HEXES
from .odds import committed_support, reckon, result_at
from .pieces import attack_of, find_in, has_flak, reduce, send
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_unit, then
from .terms import ALPINE, FIRST_PLACE, MECHANIZED, Cause, Kind, Option, Result, Step, Terrain
from .territory import is_barred, is_open_to, side_of

# The attacker's and the defender's loss, their retreats, whether the attacker may advance, and all that in words.
RESULTS = {
    Result.AA: (1, 0, 0, 0, False, "Attacker attrition: one attacker is reduced."),
    Result.AD: (EVERY, 0, 1, 0, False, "Attacker defeated: all attackers are reduced, and retreat one hex."),
    Result.AP: (0, 0, 2, 0, False, "Attacker panics, and retreats two hexes."),
    Result.AS: (0, 0, 0, 0, False, "The attack stalls."),
    Result.AW: (0, 0, 1, 0, False, "Attacker withdraws one hex."),
    Result.AZ: (TOTAL, 0, 0, 0, False, "Attacker disaster: all attackers are eliminated."),
    Result.BB: (MATCHING, EVERY, 0, 0, True, "Bloodbath: all defenders are reduced, and as many attackers."),
    Result.DA: (0, 1, 0, 0, True, "Defender attrition: one defender is reduced."),
    Result.DD: (0, EVERY, 0, 1, True, "Defender defeated: all defenders are reduced, and retreat one hex."),
    Result.DP: (0, 0, 0, 2, True, "Defender panics, and retreats two hexes."),
    Result.DW: (0, 0, 0, 1, True, "Defender withdraws one hex."),
    Result.DZ: (0, TOTAL, 0, 0, True, "Defender disaster: all defenders are eliminated."),
    Result.MA: (0, 1, 0, 1, True, "Mobile assault: one defender is reduced, and all retreat one hex."),
    Result.MD: (
        1,
        0,
        0,
        1,
        True,
        "Mobile defence: one mechanized attacker is reduced, and the defenders retreat one hex.",
    ),
    Result.OR: (0, EVERY, 0, 3, True, "Overrun: all defenders are reduced, and retreat three hexes."),
}


@kernel
def _fights_for(board: Board, state: State, unit: int, side: int) -> bool:
    return (
        state.counters[unit].fighting and state.counters[unit].place < NUM_HEXES and side_of(board, state, unit) == side
    )


@kernel
def _raid(board: Board, state: State, scratch: Scratch) -> int:
    """Returns the columns that special forces give."""
    unit, hex_ = int(state.battle.special), int(state.battle.hex)
    if unit == NONE:
        return 0
    die = roll(state.dice, 6)
    succeeds = die <= attack_of(board, state, unit)
    note(scratch.log, Cause.SPECIAL_FORCES, NONE, NONE, hex_, die, succeeds)
    fort = find_in(board, state, hex_, Kind.FORTIFICATION, NONE)
    if not succeeds:
        send(board, state, scratch, unit, ELIMINATED, Cause.LOSS)
    elif fort != NONE:
        reduce(board, state, scratch, fort)
    return int(succeeds)


@kernel
def _strike(board: Board, state: State, scratch: Scratch, side: int, loss: int, retreat: int) -> int:
    """Apply a side's share of a result, or push the steps that will. Returns how many units are hit."""
    count = 0
    for unit in range(board.num_counters):
        if _fights_for(board, state, unit, side):
            count += 1
            state.counters[unit].owes = 0 if is_afloat(board, state, unit) else retreat
            if loss == TOTAL:
                send(board, state, scratch, unit, ELIMINATED, Cause.LOSS)
            elif loss == EVERY:
                reduce(board, state, scratch, unit)
    if retreat:
        then(state, Step.RETREAT, side, NONE)
    if 0 < loss < EVERY:
        push(state.agenda, Step.LOSE_STEP, side, NONE, state.battle.hex, loss, 0)
    return count


@kernel
def resolve(board: Board, state: State, scratch: Scratch) -> None:
    battle, side = state.battle, int(state.phasing)
    pop(state.agenda)
    shift = _raid(board, state, scratch) + committed_support(board, state)
    if state.cells[battle.hex].top == NONE:  # special forces took a lone fortification's last step
        battle.advance = True
        then(state, Step.ADVANCE, side, NONE)
        return
    reckon(board, state, scratch, battle.hex, NONE, shift)
    die, flak = roll(state.dice, 6), has_flak(board, state, battle.hex)
    result = result_at(board, battle.mobile, scratch.odds.column, die)
    for unit in range(board.num_counters):
        if _fights_for(board, state, unit, side):
            note(scratch.log, Cause.ATTACKER, unit, NONE, NONE, 0, 0)
    note(scratch.log, Cause.COMBAT, NONE, scratch.odds.column + MAX_COLUMNS * battle.mobile, battle.hex, die, result)
    outcome = board.outcomes[result]
    if battle.air != NONE and die == 1 and flak:
        reduce(board, state, scratch, battle.air)
    battle.advance = outcome.advance
    if outcome.advance:
        then(state, Step.ADVANCE, side, NONE)
    hit = _strike(board, state, scratch, 1 - side, outcome.defender_loss, outcome.defender_retreat)
    loss = hit if outcome.attacker_loss == MATCHING else outcome.attacker_loss
    _strike(board, state, scratch, side, loss, outcome.attacker_retreat)


STEPS.procedure(Step.RESOLVE, resolve)


@kernel
def offer_losses(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`amount` more units, each once. On the Mobile table the attacker's mechanized units go first (11.16)."""
    first = state.battle.mobile and frame.faction == state.phasing
    for mechanized_only in (first, False):
        for unit in range(board.num_counters if frame.amount and scratch.offers.count == 0 else 0):
            fits = not mechanized_only or board.prints[unit].gait == MECHANIZED
            if fits and _fights_for(board, state, unit, frame.faction) and not state.counters[unit].hit:
                offer_unit(scratch, unit)


@kernel
def do_loss(board: Board, state: State, scratch: Scratch, frame: Frame, picked: int) -> None:
    frame.amount, state.counters[picked].hit = frame.amount - 1, True
    reduce(board, state, scratch, picked)


STEPS.decision(Step.LOSE_STEP, offer_losses, do_loss)
STEPS.words(Step.LOSE_STEP, "choose a unit to reduce in the battle for {battle} (11.16)", unit="Reduce {picked}")


@kernel
def _may_advance_into(board: Board, state: State, unit: int, hex_: int) -> bool:
    model = board.prints[unit]
    climbs = board.hexes[hex_].terrain != Terrain.MOUNTAIN or model.gait == ALPINE
    free = not is_barred(state, side_of(board, state, unit), hex_)
    return climbs and free and is_open_to(board, state, model.nation, hex_, False)


@kernel
def offer_advance(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """For each attacker in turn. Pursuit needs the Mobile table and fair weather (13.1, 20c)."""
    hex_, frame.unit = int(state.battle.hex), NONE
    for unit in range(board.num_counters):
        ashore = _fights_for(board, state, unit, frame.faction) and not is_afloat(board, state, unit)
        if ashore and _may_advance_into(board, state, unit, hex_):
            frame.unit = unit
            offer(scratch.offers, Option.STAY)
            offer_hex(scratch, hex_)
            pursues = board.prints[unit].pursuit and state.battle.mobile and not state.storms
            for direction in range(DIRECTIONS if pursues else 0):
                edge = board.hexes[hex_].sides[direction]
                if (
                    edge.dry
                    and edge.to != state.counters[unit].place
                    and _may_advance_into(board, state, unit, edge.to)
                ):
                    offer_hex(scratch, edge.to)
            return


@kernel
def do_advance(board: Board, state: State, scratch: Scratch, unit: int, action: int) -> None:
    if action != Option.STAY:
        scratch.came_from[action - FIRST_PLACE] = state.battle.hex
        scratch.came_from[state.battle.hex] = state.counters[unit].place
        walk(board, state, scratch, unit, action - FIRST_PLACE, Cause.ADVANCE)
    state.counters[unit].fighting = False


STEPS.decision(Step.ADVANCE, offer_advance, do_advance)
STEPS.words(Step.ADVANCE, "{unit} may advance (13)", hex="Advance {unit} to {picked}", stay="Do not advance")


@kernel
def clear_battle(state: State) -> None:
    battle = state.battle
    wipe(battle)
    battle.hex, battle.nation = EDGE, NONE
    battle.air = battle.fleet = battle.special = NONE


@kernel
def end_battle(board: Board, state: State, scratch: Scratch) -> None:
    battle = state.battle
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.fighting and is_afloat(board, state, unit):
            end_landing(board, state, scratch, unit, battle.advance)
        if unit == battle.air or unit == battle.fleet or unit == battle.special:
            land_again(board, state, scratch, unit)
        counter.fighting, counter.examined, counter.hit, counter.owes = False, False, False, 0
    clear_battle(state)
    pop(state.agenda)


STEPS.procedure(Step.END_BATTLE, end_battle)
