"""The Soviet annexations (17.1, 17.4, 17.12), and the garrison that Eastern Poland needs (17.13)."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, is_corps, look_up
from .lands import BALTIC_LANDS, BALTIC_STATES, BESSARABIA, FINLAND, KARELIA, ROMANIA, USSR
from .losses import take_step
from .marching import allowance, find_moves, is_garrisoning
from .numbering import NOWHERE, turn
from .pieces import is_mobile
from .state import Scratch, State
from .steps import ANY_NATION, STEPS, offer_done, offer_if_new, offer_nation, then_affair, then_with
from .terms import DIE, Affair, Cause, Mode, Option, Status, Step

NEEDED = 2  # corps
CLAIMS = ((BALTIC_STATES, BALTIC_LANDS, turn(6)), (FINLAND, KARELIA, turn(3)), (ROMANIA, BESSARABIA, turn(10)))


@kernel
def _can_march_in(board: Board, state: State, scratch: Scratch, unit: int, area: int) -> bool:
    counter = state.counters[unit]
    if counter.nation != USSR or counter.asked or not (is_corps(board, unit) and is_mobile(board, state, unit)):
        return False
    if is_garrisoning(board, state, unit) or board.hexes[counter.place].area == 0:
        return False
    find_moves(board, state, scratch, unit, allowance(board, state, scratch, unit), True, 1 << area)
    for index in range(scratch.search.count):
        if board.hexes[scratch.search.reached[index]].area == area:
            return True
    return False


@kernel
def offer_claims(board: Board, state: State, scratch: Scratch) -> None:
    for nation, area, earliest in CLAIMS:
        due = board.politics and state.turn >= earliest and state.nations[nation].status == Status.NEUTRAL
        if due and state.areas[area].owner == nation:
            able = 0
            for unit in members(state.troops):
                able += able < NEEDED and _can_march_in(board, state, scratch, unit, area)
            if able == NEEDED:
                offer_nation(scratch, nation)
    offer_done(scratch)


@kernel
def claim(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
        return
    for nation, area, _ in CLAIMS:
        state.notes.annexing = area if nation == picked else state.notes.annexing
    then_with(state, Step.ROLL_ANNEXATION, faction, picked, 0)
    for _ in range(NEEDED):
        then_with(state, Step.ANNEX_WITH, faction, picked, 0)


STEPS.decision(Step.ANNEX, offer_claims, claim)
STEPS.words(
    Step.ANNEX,
    "The USSR may annex land with two corps, for 5 MSP a turn (17.13.7).",
    country="March into {picked}",
    done="Annex nothing more",
)


@kernel
def offer_annexers(board: Board, state: State, scratch: Scratch) -> None:
    for unit in members(state.troops):
        if _can_march_in(board, state, scratch, unit, state.notes.annexing):
            offer_if_new(board, state, scratch, unit)


@kernel
def send_annexer(state: State, faction: int, picked: int) -> None:
    push(state.agenda, Step.MOVE, faction, picked, NOWHERE, 0, Mode.ANNEXING)


@kernel
def roll_annexation(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    die = roll(state.dice, DIE)
    losses = look_up(board.charts.annexation, (amount == FINLAND) + 2 * (amount == ROMANIA), die)
    note(scratch.log, Cause.ANNEXATION_ROLL, NONE, amount, NONE, die, losses)
    then_affair(state, Affair.ANNEXATION, amount, USSR)
    then_with(state, Step.FORFEIT, faction, losses, Mode.ANNEXING)


STEPS.decision(Step.ANNEX_WITH, offer_annexers, send_annexer, once=True, amounts=ANY_NATION)
STEPS.words(
    Step.ANNEX_WITH, "Choose a corps to march into {nation}. It must then stay (17.13.7).", unit="Send {picked}"
)
STEPS.procedure(Step.ROLL_ANNEXATION, roll_annexation, once=True, amounts=ANY_NATION)


@kernel
def offer_forfeits(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for unit in members(state.troops):
        counter = state.counters[unit]
        there = frame.mode != Mode.ANNEXING or board.hexes[counter.place].area == state.notes.annexing
        if frame.amount > 0 and counter.nation == USSR and there:
            offer_if_new(board, state, scratch, unit)


@kernel
def forfeit(board: Board, state: State, scratch: Scratch, frame: Frame, faction: int, picked: int) -> None:
    frame.amount = max(0, frame.amount - take_step(board, state, scratch, faction, picked, False))


STEPS.decision(Step.FORFEIT, offer_forfeits, forfeit)
STEPS.words(Step.FORFEIT, "Eastern Poland lacks its garrison: lose {steps} (17.13).", unit="Take a step from {picked}")
STEPS.words(Step.FORFEIT, "The annexation costs {steps} (17.13.7).", Mode.ANNEXING, unit="Lose {picked}")
