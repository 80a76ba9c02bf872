"""Where a unit can move: hex to hex, by overrun and in reserve (3.1, 3.2, 5). Costs are in half movement points."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import Search, arrive, begin, reach, take
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import forget_lines
from .board import EDGE, IMPASSABLE, Board, Side
from .geography import (
    FAILURE_RANGE,
    carries_zoc,
    has_beachhead,
    has_enemy_piece,
    has_enemy_unit,
    has_friend,
    in_enemy_zoc,
    is_active_enemy_country,
    is_beachhead_side,
    is_enemy,
    is_pac_unit,
    may_enter,
    near_marker,
    weather_at,
)
from .limits import breaks_policy, is_held_off, may_attack
from .numbering import MAX_BOXES, NOWHERE, NUM_HEXES
from .odds import assess_defence, could_defend, defender_shifts, in_support_range
from .pieces import find_kind, lay, lift
from .state import ENEMY_UNIT, ZOCS, Scratch, State
from .terms import FIRST_POLICY, Hexside, Kind, MarkerKind, Posture, Route, Segment, Weather

POINT = 2


@kernel
def is_pinned(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether an EZOC forbids leaving the hex (5, 11.3, 14.12)."""
    return in_enemy_zoc(state, faction, hex_) and (
        state.segment == Segment.RESERVE_MOVEMENT
        or weather_at(board, state, hex_) == Weather.MUD
        or near_marker(board, state, MarkerKind.COMMAND_FAILURE, faction, hex_, FAILURE_RANGE)
    )


@kernel
def is_barred(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether an EZOC forbids entering the hex (5, 14.12)."""
    return in_enemy_zoc(state, faction, hex_) and (
        state.segment == Segment.RESERVE_MOVEMENT
        or near_marker(board, state, MarkerKind.SUPPLY_FAILURE, faction, hex_, FAILURE_RANGE)
    )


@kernel
def must_stop(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether entering the hex ends the unit's move (3.1, 3.1.4)."""
    faction = state.counters[unit].faction
    if not in_enemy_zoc(state, faction, hex_):
        return False
    return weather_at(board, state, hex_) != Weather.CLEAR or not has_friend(state, faction, hex_, unit)


@kernel
def _suppose_in(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> None:
    lift(board, state, unit)
    state.counters[unit].place = place
    lay(board, state, unit)
    forget_lines(scratch)


@kernel
def _would_be_supported(board: Board, state: State, scratch: Scratch, unit: int, here: int, target: int) -> bool:
    """Whether an HQ could support the target once the unit stands here, where its ZOC may cut the HQ's supply."""
    origin, present = state.counters[unit].place, find_kind(state, target, Kind.HQ)
    for index in range(board.num_hqs):
        hq = board.hqs[index]
        if present != NONE and hq != present:  # one HQ to a combat (4.2.1.2)
            continue
        if state.counters[hq].faction != state.counters[unit].faction and in_support_range(board, state, hq, target):
            _suppose_in(board, state, scratch, unit, here)
            supports = could_defend(board, state, scratch, hq, target)
            _suppose_in(board, state, scratch, unit, origin)
            if supports:
                return True
    return False


@kernel
def overruns(state: State, unit: int) -> bool:
    """Whether the unit is of a kind to overrun, in a phase that allows it (3.2)."""
    counter = state.counters[unit]
    return (counter.kind == Kind.ARMOR) & (counter.steps > 1) & (state.segment != Segment.RESERVE_MOVEMENT)


@kernel
def can_overrun(board: Board, state: State, scratch: Scratch, unit: int, here: int, side: Side) -> bool:
    """Whether the unit, on reaching this hex, may overrun the enemy across the hexside (3.2)."""
    counter, cell = state.counters[unit], state.cells[side.to]
    if not overruns(state, unit):
        return False
    if is_enemy(cell.air_faction, counter.faction) or board.side_shift[side.kind] > 0:
        return False
    if state.counters[cell.first].steps > 1 or state.counters[cell.first].next != NONE:
        return False
    if board.political and not may_attack(board, state, unit, side.to):
        return False
    assess_defence(board, state, scratch, side.to, NONE)
    if defender_shifts(scratch.odds) > scratch.odds.defender_hq:
        return False
    return not _would_be_supported(board, state, scratch, unit, here, side.to)


@kernel
def entry_cost(board: Board, state: State, unit: int, side: Side) -> int:
    counter = state.counters[unit]
    wary = (state.segment == Segment.RESERVE_MOVEMENT) & is_active_enemy_country(state, counter.faction, side.area)
    on_route = POINT if (counter.steps > 1) | wary else POINT // 2
    off_route = POINT * counter.movement if side.kind == Hexside.STRAIT else side.cost
    return off_route if side.route == Route.NONE else on_route


@kernel
def may_move_into(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether politics and zones of control let the unit move into a place, whatever units are there (3.1.4)."""
    if not may_enter(board, state, unit, hex_) or is_barred(board, state, state.counters[unit].faction, hex_):
        return False
    return not is_held_off(board, state, unit, hex_)


@kernel
def _cross_water(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Reach what takes a whole move: a Beachhead, its shore, or for a marine any Land hex over the water (3.1.1)."""
    counter = state.counters[unit]
    for side in board.hexes[counter.place].sides:
        if board.hexes[counter.place].land:
            able = has_beachhead(board, state, counter.faction, side.to)
            able = able or (board.prints[unit].marine and board.hexes[side.to].land and side.kind == Hexside.SEA)
        else:
            able = is_beachhead_side(board, state, counter.place, side.to)
        if able and not has_enemy_unit(state, counter.faction, side.to) and may_move_into(board, state, unit, side.to):
            reach(scratch.search, side.to, POINT * counter.movement)


@kernel
def _leave_box(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Reach the hexes along the unit's Off-Map Box (3.1.1), and the boxes beside it (3.1.3)."""
    counter = state.counters[unit]
    for index in range(board.edge.count):
        edge = board.edge.hexes[index]
        open_ = board.hexes[edge].box == counter.place and not has_enemy_unit(state, counter.faction, edge)
        if open_ and may_move_into(board, state, unit, edge):
            reach(scratch.search, edge, POINT)
    for index in range(MAX_BOXES):
        adjacent = board.boxes[counter.place - NUM_HEXES].adjacent >> index & 1
        if adjacent and may_enter(board, state, unit, NUM_HEXES + index):
            reach(scratch.search, NUM_HEXES + index, POINT * counter.movement)


@kernel
def interrupts(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether entering the hex changes the board, so that a path has to pause there."""
    return has_enemy_piece(state, faction, hex_) or breaks_policy(board, state, faction, hex_)


@kernel
def _is_only_zoc(state: State, faction: int, here: int, side: Side) -> bool:
    """Whether the unit across the hexside, and no other, projects an EZOC here."""
    victim = state.cells[side.to].first
    projects = victim != NONE and carries_zoc(side.kind) and not is_pac_unit(state, victim)
    return projects and state.hazards[faction].at[here] & ZOCS == 1


@kernel
def bars_single_hexes(state: State, faction: int) -> bool:
    """Whether a Supply Failure or a Truce could keep a unit from some hexes of an area, and not from others."""
    found = False
    for index in range(state.num_markers):
        found |= (state.markers[index].kind == MarkerKind.SUPPLY_FAILURE) & (state.markers[index].faction == faction)
    for box in state.displays.postures:
        found |= (box.posture > Posture.WAR) & (box.posture < FIRST_POLICY)
    return found


@kernel
def _may_cross(board: Board, state: State, scratch: Scratch, unit: int, side: Side, by_area: bool) -> bool:
    """`may_move_into`, for a hex that `_promising_sides` gave. With `by_area`, one hex answers for its area."""
    by_area &= (side.beyond != EDGE) & (state.cells[side.to].rarities == 0)
    if by_area and abs(scratch.admitted[side.area]) == scratch.search.number:
        return scratch.admitted[side.area] > 0
    admitted = may_move_into(board, state, unit, side.to)
    if by_area:
        scratch.admitted[side.area] = scratch.search.number if admitted else -scratch.search.number
    return admitted


@kernel
def _promising_sides(board: Board, state: State, search: Search, unit: int, here: int, spent: int) -> int:
    """The directions, one bit each, that could be a cheaper way to somewhere. They are found without a branch."""
    counter, promising = state.counters[unit], 0
    left = IMPASSABLE - 1 if spent == 0 else POINT * counter.movement - spent
    least = POINT if counter.steps > 1 else POINT // 2
    barring = ENEMY_UNIT * (not overruns(state, unit)) + ZOCS * (state.segment == Segment.RESERVE_MOVEMENT)
    for direction in range(DIRECTIONS):
        side = board.hexes[here].sides[direction]
        cost, known = max(side.least, least), search.nodes[side.to]
        room = min(known.cost - spent - 1, left) if known.search == search.number else left
        promising |= ((cost <= room) & (state.hazards[counter.faction].at[side.to] & barring == 0)) << direction
    return promising


@kernel
def _leave(board: Board, state: State, scratch: Scratch, unit: int, here: int, spent: int, by_area: bool) -> None:
    """Reach every place that the unit could enter next, having spent this much to get here."""
    faction, allowance = state.counters[unit].faction, POINT * state.counters[unit].movement
    first, box = spent == 0, board.hexes[here].box
    stopped = bogged = False
    if in_enemy_zoc(state, faction, here):
        stopped = not first and must_stop(board, state, unit, here)
        if (stopped and not overruns(state, unit)) or is_pinned(board, state, faction, here):
            return
        bogged = weather_at(board, state, here) != Weather.CLEAR
    if first and box != NOWHERE and may_enter(board, state, unit, box):
        reach(scratch.search, box, allowance)
    promising = _promising_sides(board, state, scratch.search, unit, here, spent)
    while promising:
        side = board.hexes[here].sides[lowest_bit(promising)]
        promising &= promising - 1
        cost = spent + entry_cost(board, state, unit, side)
        overrun = has_enemy_unit(state, faction, side.to)
        only_zoc_is_overrun = overrun and _is_only_zoc(state, faction, here, side)
        if ((cost > allowance) & (not first)) | (stopped & (not only_zoc_is_overrun)):
            continue
        if not _may_cross(board, state, scratch, unit, side, by_area):
            continue
        if not overrun or can_overrun(board, state, scratch, unit, here, side):
            cost = max(cost, allowance) if bogged and not only_zoc_is_overrun else cost
            arrive(scratch.search, side.to, cost, cost < allowance)


@kernel
def has_plain_move(board: Board, state: State, unit: int) -> bool:
    """Whether a unit outside any EZOC has a hex beside it that is free of the enemy. It may have a move if not."""
    counter = state.counters[unit]
    if in_enemy_zoc(state, counter.faction, counter.place):
        return False
    for side in board.hexes[counter.place].sides:
        free = (side.kind != Hexside.SEA) & (state.hazards[counter.faction].at[side.to] & (ZOCS | ENEMY_UNIT) == 0)
        if free and may_enter(board, state, unit, side.to):
            return True
    return False


@kernel
def find_moves(board: Board, state: State, scratch: Scratch, unit: int, spent: int, only_first: bool) -> bool:
    """Put the unit's destinations in `scratch.search`, which lists its own place first; False if there is none.

    A path ends where it changes the board, on an overrun unit, an enemy marker or a Policy, and goes on from there as a
    new move with `spent` already paid. With `only_first`, the search ends after one hex.
    """
    search, counter = scratch.search, state.counters[unit]
    origin, faction = counter.place, counter.faction
    begin(search)
    reach(search, origin, spent)
    amphibious = board.prints[unit].marine or state.shores[faction].hex != NOWHERE
    if origin >= NUM_HEXES:
        _leave_box(board, state, scratch, unit)
    elif amphibious and spent == 0 and not is_pinned(board, state, faction, origin):
        _cross_water(board, state, scratch, unit)
    here, by_area = take(search), not bars_single_hexes(state, faction)
    while here != NONE:
        cost = search.nodes[here].cost
        if cost < POINT * counter.movement and (here == origin or not interrupts(board, state, faction, here)):
            _leave(board, state, scratch, unit, here, cost, by_area)
        here = NONE if only_first else take(search)
    return search.count > 1
