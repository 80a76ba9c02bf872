"""Setting up (3.4), with the rolls of 23.2 and 23.6."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.engine.dice import random_bits, roll
from tkenv.engine.log import note
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import CLOSED, Board
from .hex_sets import list_hexes
from .numbering import ASIDE, AVAILABLE, EDGE, ELIMINATED, NUM_HEXES, UTILIZED
from .pieces import is_air, put, send
from .stacking import is_in_excess
from .state import Scratch, State
from .steps import STEPS, offer_hex, then
from .terms import ALLIED, ALPINE, AXIS, Cause, Kind, Mode, Option, Status, Step, Terrain, Zone
from .territory import side_of


@kernel
def is_legal_start(board: Board, unit: int, hex_: int) -> bool:
    """Apart from stacking. Danzig is a country of its own for this (5.6)."""
    model, site = board.prints[unit], board.hexes[hex_]
    if site.country != model.nation or site.terrain <= Terrain.SEA:
        return False
    if model.kind == Kind.FORTIFICATION:
        return site.fort and site.terrain != Terrain.MOUNTAIN
    if site.terrain == Terrain.MOUNTAIN and not (model.gait == ALPINE or (site.rail and model.kind == Kind.MOBILE)):
        return False
    if model.zone == Zone.BORDER:
        for direction in range(DIRECTIONS):
            if site.sides[direction].dry and board.hexes[site.sides[direction].to].country == model.border:
                return True
        return False
    return hex_ == model.start if model.zone == Zone.FIXED else site.city or model.zone == Zone.HOME


@kernel
def prepare_russia(board: Board, state: State, scratch: Scratch) -> None:
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if board.prints[unit].nation == board.russia and counter.reduced and roll(state.dice, 6) >= 5:
            put(board, state, scratch, unit, counter.place, False, Cause.REFIT)


@kernel
def do_set_up(state: State, side: int, action: int) -> None:
    state.armies[side].deploys_freely = action == Option.FREE_DEPLOYMENT


STEPS.decision(Step.SET_UP, (Option.DEFAULT_DEPLOYMENT, Option.FREE_DEPLOYMENT), do_set_up, once=True)
STEPS.words(
    Step.SET_UP,
    "keep the default deployment, or deploy every unit yourself (3.4)",
    default_deployment="Keep the default deployment",
    free_deployment="Deploy freely",
)


@kernel
def lift_units(board: Board, state: State, scratch: Scratch) -> None:
    """Those of a side that deploys freely. They return in the order of 3.4.1."""
    for tops in range(2):  # last, so that nothing is uncovered
        for unit in range(board.num_counters):
            counter = state.counters[unit]
            on_map = counter.place < NUM_HEXES and state.armies[side_of(board, state, unit)].deploys_freely
            if on_map and (tops == 1 or state.cells[counter.place].top != unit):
                send(board, state, scratch, unit, ASIDE, Cause.SET_UP)
                counter.seen = counter.seen_reduced = False
    for side, mode in ((AXIS, 0), (ALLIED, 0), (AXIS, 1), (ALLIED, 1)):
        push(state.agenda, Step.DEPLOY, side, NONE, EDGE, 0, Mode.MINORS if mode else Mode.PLAIN)


STEPS.procedure(Step.LIFT_UNITS, lift_units, once=True)


@kernel
def _next_to_deploy(board: Board, state: State, frame: Frame) -> int:
    """Units that have fewer places come first, so that the others cannot crowd them out.

    Among equals the order is drawn, or it would tell the opponent which unit went where. A unit that is up stays up.
    """
    found, urgency = NONE, -1
    for unit in range(board.num_counters):
        model = board.prints[unit]
        ours = side_of(board, state, unit) == frame.faction and state.counters[unit].place == ASIDE
        if ours and board.lands[model.nation].minor == (frame.mode == Mode.MINORS):
            rank = 3 if model.zone == Zone.FIXED else 2 if model.kind == Kind.FORTIFICATION else int(model.zone > 0)
            rank = (4 if unit == frame.unit else rank) << 32 | random_bits(state.dice.seed, -1 - unit)
            if rank > urgency:
                found, urgency = unit, rank
    return found


@kernel
def offer_deployment(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    unit = frame.unit = _next_to_deploy(board, state, frame)
    for index in range(0 if unit == NONE else list_hexes(board.lands[board.prints[unit].nation].hexes, scratch.listed)):
        hex_ = scratch.listed.hexes[index]
        if is_legal_start(board, unit, hex_) and not is_in_excess(board, state, unit, hex_):
            offer_hex(scratch, hex_)


@kernel
def do_deployment(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    send(board, state, scratch, unit, hex_, Cause.SET_UP)


STEPS.decision(Step.DEPLOY, offer_deployment, do_deployment)
STEPS.words(Step.DEPLOY, "choose where {unit} starts the war (3.4.2)", hex="Deploy {unit} in {picked}")


@kernel
def surprise(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Rolls for one country, and comes up again for the next."""
    nation = int(frame.amount)
    frame.amount += 1
    if nation >= board.num_countries:
        pop(state.agenda)
        return
    country, fielded = state.countries[nation], False
    for unit in range(board.num_counters):
        fielded |= board.prints[unit].nation == nation and state.counters[unit].place < ELIMINATED
    if not fielded or (country.side == AXIS and country.status == Status.BELLIGERENT):
        return
    die = roll(state.dice, 6)
    note(scratch.log, Cause.SURPRISE, NONE, nation, NONE, die, country.side)
    for unit in range(board.num_counters if die <= 3 else 0):
        if board.prints[unit].nation == nation and is_air(board, unit) and state.counters[unit].place == AVAILABLE:
            send(board, state, scratch, unit, UTILIZED, Cause.RETURN)
            state.counters[unit].believed = UTILIZED
    if die == 6 and country.side == ALLIED:
        country.points = 1
        then(state, Step.MOBILIZE, ALLIED, NONE)


STEPS.procedure(Step.SURPRISE, surprise, amounts=range(CLOSED))
