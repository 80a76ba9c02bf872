"""Taking step losses (3.4, 13.2.3.1, 13.2.3.2)."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel

from .board import Board, distance, is_large
from .nations import side_of
from .numbering import NOWHERE, NUM_HEXES
from .pieces import eliminate, is_armor, is_present, put, turn_over
from .recipes import find_parts
from .state import UNDER_WAY, Scratch, State
from .steps import STEPS, offer_if_new
from .terms import Cause, Kind, Mode, Segment, Step


@kernel
def is_engaged(board: Board, state: State, unit: int, attacking: bool) -> bool:
    """In the battle that is being resolved."""
    counter, target = state.counters[unit], state.attacks[state.battle.index].target
    there = counter.aim == target or (counter.place == target and not attacking)
    return there and (side_of(state, unit) == state.side) == attacking and is_present(board, state, unit)


@kernel
def _exposure(board: Board, state: State, unit: int) -> int:
    """The attacker's first loss falls on a unit with the most (13.2.3.1, 14.0)."""
    if state.segment == Segment.FOLLOW_UP_COMBAT and is_armor(board, state, unit):
        return 2
    return int(board.prints[unit].kind != Kind.HQ)


@kernel
def offer_losses(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    attacking = frame.mode == Mode.FIRST_LOSS or frame.mode == Mode.ATTACKING
    for least in range(2 * (frame.mode == Mode.FIRST_LOSS), -1, -1):
        if frame.amount > 0 and scratch.offers.count == 0:
            for unit in members(state.troops):
                if frame.mode == Mode.RETREATING:
                    if state.counters[unit].flight == UNDER_WAY:
                        offer_if_new(board, state, scratch, unit)
                elif is_engaged(board, state, unit, attacking) and _exposure(board, state, unit) >= least:
                    offer_if_new(board, state, scratch, unit)


@kernel
def take_step(board: Board, state: State, scratch: Scratch, faction: int, unit: int, in_combat: bool) -> int:
    """Returns how many steps that was: two, if the corps that should be left is not to be had."""
    counter, model = state.counters[unit], board.prints[unit]
    if is_large(board, unit) and counter.face == 0:
        turn_over(board, state, scratch, unit, 1, Cause.REDUCTION)
        return 1
    leaves_corps = model.steps == 3 or model.kind == Kind.FORT
    find_parts(board, state, scratch, unit, 0, in_combat)
    if leaves_corps and scratch.spots.count:
        push(state.agenda, Step.REMNANT, faction, unit, NOWHERE, 0, Mode.DEFENDING if in_combat else Mode.LAST_STEP)
        return 1
    eliminate(board, state, scratch, unit, Cause.LOSS)
    return 1 + leaves_corps


@kernel
def lose_step(board: Board, state: State, scratch: Scratch, frame: Frame, faction: int, picked: int) -> None:
    frame.amount = max(0, frame.amount - take_step(board, state, scratch, faction, picked, True))
    if frame.mode == Mode.FIRST_LOSS:
        frame.mode = Mode.ATTACKING


STEPS.decision(Step.LOSE_STEP, offer_losses, lose_step)
STEPS.words(Step.LOSE_STEP, "Lose {steps} in the battle for {target} (13.2.3.1).", unit="Take a step from {picked}")


@kernel
def offer_remnants(board: Board, state: State, scratch: Scratch, frame: Frame, unit: int, amount: int) -> None:
    find_parts(board, state, scratch, unit, amount, frame.mode == Mode.DEFENDING)
    for index in range(scratch.spots.count):
        offer_if_new(board, state, scratch, scratch.spots.places[index])


@kernel
def leave_remnant(board: Board, state: State, scratch: Scratch, frame: Frame, unit: int, picked: int) -> None:
    """In the mode PLAIN the army stays. In DEFENDING it is lost in combat, on either side."""
    army, corps, mode = state.counters[unit], state.counters[picked], int(frame.mode)
    corps.pinned, corps.landed, corps.flight = army.pinned, army.landed, army.flight
    distant = army.supports and army.place < NUM_HEXES and distance(board, army.place, army.aim) > 1
    corps.aim = NOWHERE if distant else army.aim
    corps.supports = army.supports and not distant
    put(board, state, scratch, picked, army.place, Cause.REMNANT)
    if mode != Mode.PLAIN:
        eliminate(board, state, scratch, unit, Cause.LOSS if mode == Mode.DEFENDING else Cause.DISPLAY)
    pop(state.agenda)


STEPS.decision(Step.REMNANT, offer_remnants, leave_remnant, about_unit=True, amounts=range(3))
STEPS.words(Step.REMNANT, "Choose the corps that comes out of {unit} (3.4).", unit="Place {picked}")
