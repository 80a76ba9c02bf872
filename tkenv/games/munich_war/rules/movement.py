"""The Movement Phase: whose turn it is to move, and by what means (8)."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import Frame
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from ..fast.flooding import can_flood, flood, trace_back
from .air import air_in, fly_out, is_portable, land_again
from .board import Board
from .hex_sets import list_hexes
from .marching import allowance, may_entrain, offer_found, retrace, ride, spread, walk
from .naval import offer_voyages
from .numbering import EAST, EDGE, NUM_HEXES
from .pieces import LEVELS, is_mobile, send
from .politics import intrude
from .stacking import has_other_nation
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_unit, then
from .supply import is_supplied
from .terms import ALPINE, FIRST_PLACE, Cause, Mode, Option, Status, Step, Terrain
from .territory import in_enemy_zoc, is_barred, is_clear_for, is_neutral, is_open_to, serves, side_of, tread

_LAST = 1 << 40  # after the rank of any unit


@kernel
def _is_ready(board: Board, state: State, unit: int) -> bool:
    counter = state.counters[unit]
    return ((counter.place < NUM_HEXES) | (counter.place == EAST)) & (not counter.acted) & is_mobile(board, unit)


@kernel
def can_move(board: Board, state: State, unit: int, side: int) -> bool:
    return _is_ready(board, state, unit) & serves(board, state, unit, side)


@kernel
def _next_mover(board: Board, state: State, side: int) -> tuple[int, int]:
    """By hex and from the bottom of a stack up, an order that tells the opponent nothing. Also how many are left."""
    first, count = _LAST, 0
    for nation in range(board.num_countries):
        country, unit = state.countries[nation], int(board.lands[nation].first_counter)
        end = board.lands[nation].end_counter
        while unit < end and (country.side == side) & (country.status == Status.BELLIGERENT):
            counter, ready = state.counters[unit], _is_ready(board, state, unit)
            rank = (counter.place * LEVELS + counter.level) << 8 | unit | _LAST * (not ready)
            first, count, unit = min(first, rank), count + ready, unit + 1
    return first & 255 if count else NONE, count


@kernel
def _airlift_for(board: Board, state: State, unit: int) -> int:
    side, place = side_of(board, state, unit), state.counters[unit].place
    carrier = air_in(board, state, side, place) if is_portable(board, unit) else NONE
    return (
        carrier if carrier != NONE and state.counters[carrier].load and not in_enemy_zoc(state, side, place) else NONE
    )


@kernel
def offer_flights(board: Board, state: State, scratch: Scratch, unit: int, listing: bool = True) -> bool:
    """Whether the unit can be flown anywhere (16.10.1). `listing` offers the hexes."""
    carrier, side, nation = _airlift_for(board, state, unit), side_of(board, state, unit), board.prints[unit].nation
    if carrier == NONE:
        return False
    fly_out(board, state, scratch, carrier, state.counters[unit].place, False)
    found = False
    for index in range(list_hexes(scratch.flood.reached, scratch.listed)):
        hex_ = scratch.listed.hexes[index]
        safe = board.hexes[hex_].city and hex_ != state.counters[unit].place
        safe = safe and not state.cells[hex_].terror and is_clear_for(state, side, hex_)
        if safe and is_open_to(board, state, nation, hex_, False) and not has_other_nation(board, state, hex_, nation):
            found = True
            if listing:
                offer_hex(scratch, hex_)
    return found


@kernel
def _is_fresh(frame: Frame) -> bool:
    return frame.mode == Mode.PLAIN or frame.mode == Mode.CHOSEN


@kernel
def offer_moves(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`amount` is the unit's remaining points."""
    side, fresh, movers = int(frame.faction), _is_fresh(frame), 0
    if frame.mode == Mode.PLAIN:
        frame.unit, movers = _next_mover(board, state, side)
    unit = int(frame.unit)
    if unit == NONE:
        return
    supplied = fresh and is_supplied(board, state, scratch, unit)
    if fresh:
        frame.amount = allowance(board, state, unit, supplied)
    if state.counters[unit].place != EAST and can_flood(frame.amount):
        flood(board, state, scratch, unit, frame.amount, fresh)
    elif state.counters[unit].place != EAST:
        spread(board, state, scratch, unit, frame.amount, fresh, EDGE)
        offer_found(board, state, scratch, unit)
    if scratch.offers.count > 1 and frame.mode != Mode.WAYPOINT:
        offer(scratch.offers, Option.WAYPOINT)
    offer(scratch.offers, Option.STAY)
    if not fresh:
        return
    if (
        supplied
        and may_entrain(board, state, unit)
        and (ride(board, state, scratch, unit, 1) or scratch.search.count > 1)
    ):
        offer(scratch.offers, Option.RAIL)
    if offer_voyages(board, state, scratch, unit, False):
        offer(scratch.offers, Option.SEA)
    if offer_flights(board, state, scratch, unit, False):
        offer(scratch.offers, Option.AIR)
    if movers > 1:
        offer(scratch.offers, Option.ANOTHER_UNIT)


@kernel
def _march(board: Board, state: State, scratch: Scratch, frame: Frame, hex_: int) -> bool:
    """Returns whether the unit may go on."""
    unit, side = int(frame.unit), int(frame.faction)
    if not (can_flood(frame.amount) and trace_back(board, state, scratch, unit, hex_, frame.amount)):
        spread(board, state, scratch, unit, frame.amount, _is_fresh(frame), hex_)
        retrace(board, state, scratch, state.counters[unit].place, hex_)
    frame.amount -= state.trail.ways[hex_].cost
    invaded = intrude(board, state, scratch, side, hex_)
    walk(board, state, scratch, unit, hex_, Cause.MOVE)
    return (invaded or frame.mode == Mode.WAYPOINT) and frame.amount > 0 and not in_enemy_zoc(state, side, hex_)


@kernel
def do_move(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    unit, side = int(frame.unit), int(frame.faction)
    if action == Option.ANOTHER_UNIT:
        then(state, Step.CHOOSE_UNIT, side, unit)
    elif action == Option.WAYPOINT:
        frame.mode = Mode.WAYPOINT
    elif action >= FIRST_PLACE and _march(board, state, scratch, frame, action - FIRST_PLACE):
        frame.mode = Mode.ONWARD
    else:
        state.counters[unit].acted = True
        frame.unit, frame.amount, frame.mode = NONE, 0, Mode.PLAIN
        if action == Option.RAIL or action == Option.SEA or action == Option.AIR:
            then(
                state,
                Step.RAIL if action == Option.RAIL else Step.SAIL if action == Option.SEA else Step.FLY,
                side,
                unit,
            )
    wipe(state.trail)


STEPS.decision(Step.MOVE, offer_moves, do_move)
STEPS.words(
    Step.MOVE,
    "move {unit}{from_at} (8)",
    hex="Move {unit} to {picked}",
    another_unit="Move another unit first",
    waypoint="Move in stages",
    rail="Go by rail",
    sea="Go by sea",
    air="Go by air",
)


@kernel
def offer_other_units(board: Board, state: State, scratch: Scratch, side: int, unit: int) -> None:
    for other in range(board.num_counters):
        if other != unit and can_move(board, state, other, side):
            offer_unit(scratch, other)


@kernel
def do_choose_unit(state: State, picked: int) -> None:
    frame = state.agenda.frames[state.agenda.depth - 1]
    frame.unit, frame.mode = picked, Mode.CHOSEN


STEPS.decision(Step.CHOOSE_UNIT, offer_other_units, do_choose_unit, once=True)
STEPS.words(Step.CHOOSE_UNIT, "choose a unit to move (8)", unit="Move {picked} next")


@kernel
def offer_stations(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    if ride(board, state, scratch, unit, NUM_HEXES):
        offer(scratch.offers, Option.LEAVE_MAP)
    offer_found(board, state, scratch, unit)


@kernel
def do_rail(board: Board, state: State, scratch: Scratch, unit: int, action: int) -> None:
    state.countries[board.prints[unit].nation].railed += 1
    if action == Option.LEAVE_MAP:
        tread(board, state, scratch, side_of(board, state, unit), state.counters[unit].place)
        send(board, state, scratch, unit, EAST, Cause.RAIL)
    else:
        ride(board, state, scratch, unit, NUM_HEXES)
        walk(board, state, scratch, unit, action - FIRST_PLACE, Cause.RAIL)


STEPS.decision(Step.RAIL, offer_stations, do_rail, once=True, about_unit=True)
STEPS.words(
    Step.RAIL, "move {unit} by rail (8.6)", hex="Send {unit} by rail to {picked}", leave_map="Leave the map to the east"
)


@kernel
def do_flight(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    land_again(board, state, scratch, _airlift_for(board, state, unit))
    scratch.came_from[hex_] = state.counters[unit].place
    walk(board, state, scratch, unit, hex_, Cause.FLIGHT)


STEPS.decision(Step.FLY, offer_flights, do_flight, once=True, about_unit=True)
STEPS.words(Step.FLY, "fly {unit} to a city (16.10.1)", hex="Fly {unit} to {picked}")


def why_closed(board: Board, state: State, unit: int, to: int) -> str | None:
    """The rule that keeps a unit out of a hex however near it is, in words."""
    site, model = board.hexes[to], board.prints[unit]
    closed = not is_open_to(board, state, model.nation, to, True)
    steep = site.terrain == Terrain.MOUNTAIN and model.gait != ALPINE and not site.rail
    reasons = {
        "Land units cross the sea only by naval transport (18.2).": site.terrain == Terrain.SEA,
        "That country is neutral, and this unit may not invade it (5.5).": closed and is_neutral(board, state, to),
        "Poland's allies and its army keep out of each other's land (23.5).": closed,
        "Enemy units are there; attack them in the Combat Phase (8.2).": is_barred(state, state.phasing, to),
        "Units of two nations may not end a move together (8.2).": has_other_nation(board, state, to, model.nation),
        "Only alpine units enter mountains, except along a railway (19).": steep,
    }
    return next(filter(reasons.get, reasons), None)
