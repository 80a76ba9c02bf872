"""Retreat after combat (12)."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import Frame
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import arrive, begin, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, distance
from .marching import walk
from .numbering import ELIMINATED, NUM_HEXES
from .pieces import find_in, is_mobile, reduce, send, steps_of
from .stacking import is_in_excess
from .state import Scratch, State
from .steps import STEPS, offer_hex
from .terms import ALPINE, FIRST_PLACE, Cause, Kind, Option, Step, Terrain
from .territory import in_enemy_zoc, is_barred, is_open_to, side_of

LONGEST = 8  # hexes that a unit goes in search of room


@kernel
def _has_friendly_fort(board: Board, state: State, hex_: int) -> bool:
    return find_in(board, state, hex_, Kind.FORTIFICATION, NONE) != NONE


@kernel
def _fall_back(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Search the ways that the unit would survive. A hex's cost is the steps lost on the way to it."""
    search, model, side = scratch.search, board.prints[unit], side_of(board, state, unit)
    start, owes = int(state.counters[unit].place), state.counters[unit].owes
    begin(search)
    arrive(search, start, 0, True)
    while search.head != search.tail:
        here = take(search)
        away = distance(board, start, here) + 1
        for direction in range(DIRECTIONS):
            edge = board.hexes[here].sides[direction]
            to = int(edge.to)
            if not edge.dry or distance(board, start, to) != away or is_barred(state, side, to):
                continue
            climbs = board.hexes[to].terrain != Terrain.MOUNTAIN or model.gait == ALPINE
            cost = search.nodes[here].cost + in_enemy_zoc(state, side, to)
            better = not was_reached(search, to) or cost < search.nodes[to].cost
            survives = cost < steps_of(board, state, unit)
            if climbs and better and survives and is_open_to(board, state, model.nation, to, False):
                scratch.came_from[to] = here
                arrive(search, to, cost, away < owes or (away < LONGEST and is_in_excess(board, state, unit, to)))


@kernel
def _offer_refuges(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """The nearest hexes with room at the distance owed or beyond, and any friendly fortification on the way."""
    search, start, owes = scratch.search, state.counters[unit].place, int(state.counters[unit].owes)
    nearest = LONGEST
    for index in range(1, search.count):
        hex_ = search.reached[index]
        if distance(board, start, hex_) >= owes and not is_in_excess(board, state, unit, hex_):
            nearest = min(nearest, distance(board, start, hex_))
    for index in range(1, search.count):
        hex_ = search.reached[index]
        away = distance(board, start, hex_)
        stops = away == nearest or (away < owes and _has_friendly_fort(board, state, hex_))
        if stops and not is_in_excess(board, state, unit, hex_):
            offer_hex(scratch, hex_)


@kernel
def offer_retreat(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """For each unit in turn. One that has nowhere to go is eliminated here."""
    frame.unit = NONE
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.owes == 0 or counter.place >= NUM_HEXES or side_of(board, state, unit) != frame.faction:
            continue
        if is_mobile(board, unit):
            _fall_back(board, state, scratch, unit)
            _offer_refuges(board, state, scratch, unit)
        if _has_friendly_fort(board, state, counter.place):
            offer(scratch.offers, Option.STAY)
        if scratch.offers.count:
            frame.unit = unit
            return
        counter.owes = 0
        send(board, state, scratch, unit, ELIMINATED, Cause.LOSS)


@kernel
def retreat_cost(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> int:
    """Steps lost on the way to a hex that is on offer."""
    _fall_back(board, state, scratch, unit)
    return scratch.search.nodes[hex_].cost


@kernel
def do_retreat(board: Board, state: State, scratch: Scratch, unit: int, action: int) -> None:
    if action != Option.STAY:
        losses = retreat_cost(board, state, scratch, unit, action - FIRST_PLACE)
        walk(board, state, scratch, unit, action - FIRST_PLACE, Cause.RETREAT)
        if losses:
            reduce(board, state, scratch, unit)
    state.counters[unit].owes = 0


STEPS.decision(Step.RETREAT, offer_retreat, do_retreat)
STEPS.words(
    Step.RETREAT, "retreat {unit}{from_at} (12)", hex="Retreat {unit} to {picked}", stay="Hold the fortification"
)
