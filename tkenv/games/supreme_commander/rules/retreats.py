"""Retreats (13.2.3.3). A stack goes together, unless its owner splits it before it starts."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, distance, has, is_land
from .lands import USSR
from .losses import is_engaged
from .nations import is_friendly
from .numbering import NOWHERE
from .pieces import STACKING_LIMIT, eliminate, enter, is_mobile, load_of
from .state import BEHIND, UNDER_WAY, Scratch, State, stack
from .steps import ON_MAP, STEPS, add_spot, offer_hex, offer_option, offer_unit, then, then_with
from .supply import is_source
from .terms import FIRST_COUNTER, FIRST_PLACE, Cause, Mode, Option, Step

# The ranks of a hex, from the best. A hex from which the retreat could not be finished comes after all of them.
CLEAR_WAY, NEGATED, CROWDED, AWAY, EXPOSED, DEAD_END, CLOSED = 0, 1, 2, 3, 4, 5, 10


@kernel
def _list_sources(board: Board, state: State, scratch: Scratch, nation: int, hex_: int) -> None:
    """Those on this land mass that no enemy occupies; or if there are none, its friendly ports."""
    foes, mass, scratch.spots.count = state.relations[nation].foes, board.hexes[hex_].landmass, 0
    for overseas in range(2):
        for index in range(0 if scratch.spots.count else board.num_cities):
            city = board.cities[index]
            if board.hexes[city.hex].landmass == mass and state.cells[city.hex].units & foes == 0:
                port = city.port and is_friendly(state, nation, city.hex)
                if port if overseas else is_source(board, state, nation, city.hex):
                    add_spot(scratch, city.hex)
    for index in range(board.num_exits if nation == USSR else 0):
        if board.hexes[board.exits[index]].landmass == mass and state.cells[board.exits[index]].units & foes == 0:
            add_spot(scratch, board.exits[index])


@kernel
def _is_homeward(board: Board, scratch: Scratch, origin: int, to: int) -> bool:
    for index in range(scratch.spots.count):
        if distance(board, to, scratch.spots.places[index]) < distance(board, origin, scratch.spots.places[index]):
            return True
    return False


@kernel
def _is_passable(board: Board, state: State, nation: int, hex_: int) -> bool:
    ours, cell = state.relations[nation], state.cells[hex_]
    return has(ours.passes & board.in_play, board.hexes[hex_].area) and cell.units & ~ours.friends == 0


@kernel
def _rank_hex(
    board: Board, state: State, scratch: Scratch, start: int, nation: int, load: int, here: int, to: int
) -> int:
    cell, gone = state.cells[to], distance(board, start, here) + 1
    if not _is_passable(board, state, nation, to) or distance(board, start, to) != gone:
        return CLOSED
    in_zone, rank = cell.zones & state.relations[nation].foes != 0, CLEAR_WAY
    if in_zone and cell.units == 0:
        rank = EXPOSED
    elif not _is_homeward(board, scratch, here, to):
        rank = AWAY
    elif gone >= state.battle.retreat and cell.load + load > STACKING_LIMIT:
        rank = CROWDED
    elif in_zone:
        rank = NEGATED
    return rank


@kernel
def _rank(
    board: Board, state: State, scratch: Scratch, frame: Frame, nation: int, load: int, here: int, to: int
) -> int:
    """A path ranks as the worse of its next two hexes. The frame has where it began, and how far it has come."""
    rank, beyond = _rank_hex(board, state, scratch, frame.place, nation, load, here, to), CLOSED
    if rank == CLOSED or frame.amount + 1 >= state.battle.retreat:
        return rank
    for edge in board.hexes[to].sides:
        if is_land(edge):
            beyond = min(beyond, _rank_hex(board, state, scratch, frame.place, nation, load, to, edge.to))
    return rank + DEAD_END if beyond == CLOSED else max(rank, beyond)


@kernel
def may_give_ground(board: Board, state: State, scratch: Scratch) -> bool:
    """Whether any defender has a hex to go to."""
    target = state.attacks[state.battle.index].target
    for unit in stack(state, target):
        if is_engaged(board, state, unit, False) and is_mobile(board, state, unit):
            for edge in board.hexes[target].sides:
                if is_land(edge) and _is_passable(board, state, state.counters[unit].nation, edge.to):
                    return True
    return False


@kernel
def fall_back(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """What cannot move is lost (18.1, 18.3, 18.4)."""
    for unit in members(state.troops):
        if state.battle.retreat and is_engaged(board, state, unit, False):
            counter = state.counters[unit]
            counter.aim, counter.flight = state.attacks[state.battle.index].target, BEHIND
            if not is_mobile(board, state, unit):
                eliminate(board, state, scratch, unit, Cause.LOSS)
    then(state, Step.NEXT_RETREAT, faction)


@kernel
def next_retreat(state: State, faction: int) -> None:
    start = NOWHERE
    for unit in members(state.troops):
        counter = state.counters[unit]
        if counter.flight == BEHIND and (start == NOWHERE or start == counter.place):
            counter.flight, start = UNDER_WAY, counter.place
        elif counter.flight == UNDER_WAY:
            counter.flight = 0
    if start == NOWHERE:
        pop(state.agenda)
    else:
        push(state.agenda, Step.RETREAT, faction, NONE, start, 0, 0)


STEPS.procedure(Step.FALL_BACK, fall_back, once=True)
STEPS.procedure(Step.NEXT_RETREAT, next_retreat)


@kernel
def retreat_leader(state: State) -> int:
    for unit in members(state.troops):
        if state.counters[unit].flight == UNDER_WAY:
            return unit
    return NONE


@kernel
def offer_retreats(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    leader, load, count, best = retreat_leader(state), 0, 0, CLOSED
    if leader == NONE:
        return
    here, nation = int(state.counters[leader].place), int(state.counters[leader].nation)
    if frame.amount >= state.battle.retreat and state.cells[here].load <= STACKING_LIMIT:
        return
    for unit in stack(state, here):
        if state.counters[unit].flight == UNDER_WAY:
            load, count = load + load_of(board, unit), count + 1
    _list_sources(board, state, scratch, nation, here)
    for edge in board.hexes[here].sides:
        if is_land(edge):
            best = min(best, _rank(board, state, scratch, frame, nation, load, here, edge.to))
    for edge in board.hexes[here].sides:
        if is_land(edge) and _rank(board, state, scratch, frame, nation, load, here, edge.to) == best < CLOSED:
            offer_hex(scratch, edge.to)
    if best == CLOSED:
        offer_option(scratch, Option.STAY)
    for unit in stack(state, here):
        if best < CLOSED and frame.amount == 0 and count > 1 and state.counters[unit].flight == UNDER_WAY:
            offer_unit(scratch, unit)


@kernel
def retreat(board: Board, state: State, scratch: Scratch, frame: Frame, faction: int, action: int, picked: int) -> None:
    leader = state.counters[retreat_leader(state)]
    if action >= FIRST_PLACE:
        frame.amount += 1
        for unit in stack(state, leader.place):
            if state.counters[unit].flight == UNDER_WAY:
                enter(board, state, scratch, unit, picked, Cause.RETREAT)
        if state.cells[picked].zones & state.relations[leader.nation].foes:
            then_with(state, Step.LOSE_STEP, faction, 1, Mode.RETREATING)
    elif action >= FIRST_COUNTER:
        state.counters[picked].flight = BEHIND
    else:
        short = max(0, state.battle.retreat - frame.amount)
        pop(state.agenda)
        then_with(state, Step.LOSE_STEP, faction, short, Mode.RETREATING)


STEPS.decision(Step.RETREAT, offer_retreats, retreat, places=ON_MAP)
STEPS.words(
    Step.RETREAT,
    "Retreat from {place} (13.2.3.3).",
    hex="Retreat to {picked}",
    unit="Send {picked} separately",
    stay="Take the rest as losses",
)
