"""Where a unit can move: hex to hex, by overrun and in reserve (3.1, 3.2, 5). Costs are in half movement points."""

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.core.search import begin, lowest_bit, reach, take
from tkenv.games.totaler_krieg.rules.board import Board, Side
from tkenv.games.totaler_krieg.rules.geography import (
    FAILURE_RANGE,
    carries_zoc,
    has_beachhead,
    has_enemy_piece,
    has_enemy_unit,
    has_friend,
    in_active_enemy_country,
    in_enemy_zoc,
    is_beachhead_side,
    is_enemy,
    is_pac_unit,
    may_enter,
    near_marker,
    weather_at,
)
from tkenv.games.totaler_krieg.rules.limits import breaks_policy, is_held_off, may_attack
from tkenv.games.totaler_krieg.rules.odds import assess_defence, could_defend, defender_shifts, in_support_range
from tkenv.games.totaler_krieg.rules.pieces import find_kind, lay, lift
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import (
    MAX_BOXES,
    NOWHERE,
    NUM_HEXES,
    Hexside,
    Kind,
    MarkerKind,
    Route,
    Segment,
    Weather,
)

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
def _suppose_in(board: Board, state: State, unit: int, place: int) -> None:
    lift(board, state, unit)
    state.counters[unit].place = place
    lay(board, state, unit)


@kernel
def _would_be_supported(board: Board, state: State, work: Work, unit: int, here: int, target: int) -> bool:
    """Whether an HQ could support the target once the unit stands here, where its ZOC may cut the HQ's supply."""
    origin, present = state.counters[unit].place, find_kind(state, target, Kind.HQ)
    for index in range(board.num_hqs):
        hq = board.hqs[index]
        if present != NONE and hq != present:  # one HQ to a combat (4.2.1.2)
            continue
        if state.counters[hq].faction != state.counters[unit].faction and in_support_range(board, state, hq, target):
            _suppose_in(board, state, unit, here)
            supports = could_defend(board, state, work, hq, target)
            _suppose_in(board, state, unit, origin)
            if supports:
                return True
    return False


@kernel
def can_overrun(board: Board, state: State, work: Work, unit: int, here: int, side: Side) -> bool:
    """Whether the unit, on reaching this hex, may overrun the enemy across the hexside (3.2)."""
    counter, cell = state.counters[unit], state.cells[side.to]
    if counter.kind != Kind.ARMOR or counter.steps == 1 or state.segment == Segment.RESERVE_MOVEMENT:
        return False
    if is_enemy(cell.air_faction, counter.faction) or board.side_shift[side.kind] > 0:
        return False
    if state.counters[cell.first].steps > 1 or state.counters[cell.first].next != NONE:
        return False
    if board.political and not may_attack(board, state, unit, side.to):
        return False
    assess_defence(board, state, work, side.to, NONE)
    if defender_shifts(work.odds) > work.odds.defender_hq:
        return False
    return not _would_be_supported(board, state, work, unit, here, side.to)


@kernel
def entry_cost(board: Board, state: State, unit: int, side: Side) -> int:
    counter = state.counters[unit]
    wary = state.segment == Segment.RESERVE_MOVEMENT and in_active_enemy_country(board, state, counter.faction, side.to)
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
def _cross_water(board: Board, state: State, work: Work, unit: int) -> None:
    """Reach what takes a whole move: a Beachhead, its shore, or for a marine any Land hex over the water (3.1.1)."""
    counter = state.counters[unit]
    for side in board.hexes[counter.place].sides:
        if board.hexes[counter.place].land:
            able = has_beachhead(board, state, counter.faction, side.to)
            able = able or (board.prints[unit].marine and board.hexes[side.to].land and side.kind == Hexside.SEA)
        else:
            able = is_beachhead_side(board, state, counter.place, side.to)
        if able and not has_enemy_unit(state, counter.faction, side.to) and may_move_into(board, state, unit, side.to):
            reach(work.search, side.to, POINT * counter.movement, counter.place)


@kernel
def _leave_box(board: Board, state: State, work: Work, unit: int) -> None:
    """Reach the hexes along the unit's Off-Map Box (3.1.1), and the boxes beside it (3.1.3)."""
    counter = state.counters[unit]
    for index in range(board.edge.count):
        edge = board.edge.hexes[index]
        open_ = board.hexes[edge].box == counter.place and not has_enemy_unit(state, counter.faction, edge)
        if open_ and may_move_into(board, state, unit, edge):
            reach(work.search, edge, POINT, counter.place)
    for index in range(MAX_BOXES):
        adjacent = board.boxes[counter.place - NUM_HEXES].adjacent >> index & 1
        if adjacent and may_enter(board, state, unit, NUM_HEXES + index):
            reach(work.search, NUM_HEXES + index, POINT * counter.movement, counter.place)


@kernel
def interrupts(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether entering the hex changes the board, so that a path has to pause there."""
    return has_enemy_piece(state, faction, hex_) or breaks_policy(board, state, faction, hex_)


@kernel
def _is_only_zoc(state: State, faction: int, here: int, side: Side) -> bool:
    """Whether the unit across the hexside, and no other, projects an EZOC here."""
    victim = state.cells[side.to].first
    projects = victim != NONE and carries_zoc(side.kind) and not is_pac_unit(state, victim)
    return projects and state.cells[here].enemy_zoc[faction] == 1


@kernel
def _leave(board: Board, state: State, work: Work, unit: int, here: int, spent: int) -> None:
    """Reach every place that the unit could enter next, having spent this much to get here."""
    faction, allowance = state.counters[unit].faction, POINT * state.counters[unit].movement
    first = spent == 0
    stopped = not first and must_stop(board, state, unit, here)
    bogged = in_enemy_zoc(state, faction, here) and weather_at(board, state, here) != Weather.CLEAR
    box = board.hexes[here].box
    if first and box != NOWHERE and may_enter(board, state, unit, box):
        reach(work.search, box, allowance, here)
    promising = 0  # one bit for each direction, found without a branch
    for direction in range(6):
        side = board.hexes[here].sides[direction]
        cost, known = spent + entry_cost(board, state, unit, side), work.search.nodes[side.to]
        better = (known.search != work.search.number) | (known.cost > cost)
        promising |= (better & (side.kind != Hexside.SEA) & ((cost <= allowance) | first)) << direction
    while promising:
        side = board.hexes[here].sides[lowest_bit(promising)]
        promising &= promising - 1
        cost = spent + entry_cost(board, state, unit, side)
        overrun = has_enemy_unit(state, faction, side.to)
        only_zoc_is_overrun = overrun and _is_only_zoc(state, faction, here, side)
        if stopped and not only_zoc_is_overrun:
            continue
        if not may_move_into(board, state, unit, side.to):
            continue
        if not overrun or can_overrun(board, state, work, unit, here, side):
            reach(work.search, side.to, max(cost, allowance) if bogged and not only_zoc_is_overrun else cost, here)


@kernel
def find_moves(board: Board, state: State, work: Work, unit: int, spent: int, only_first: bool) -> bool:
    """Search out the unit's destinations into `work.search`, which lists its own place first; False if there is none.

    A path ends where it changes the board, on an overrun unit, an enemy marker or a Policy, and goes on from there as a
    new move with `spent` already paid. With `only_first`, the search ends after one hex.
    """
    search, counter = work.search, state.counters[unit]
    origin, faction = counter.place, counter.faction
    begin(search)
    reach(search, origin, spent, NONE)
    amphibious = board.prints[unit].marine or state.shores[faction].hex != NOWHERE
    if origin >= NUM_HEXES:
        _leave_box(board, state, work, unit)
    elif amphibious and spent == 0 and not is_pinned(board, state, faction, origin):
        _cross_water(board, state, work, unit)
    here = take(search)
    while here != NONE:
        cost = search.nodes[here].cost
        halted = cost >= POINT * counter.movement or (here != origin and interrupts(board, state, faction, here))
        if not halted and not is_pinned(board, state, faction, here):
            _leave(board, state, work, unit, here, cost)
        here = NONE if only_first else take(search)
    return search.count > 1
