"""A shortcut for `marching.spread`: the hexes that a unit can reach, found cost by cost and 64 hexes at a time."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import count_bits, lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from ..rules.board import CLOSED, Board, Gait, gather_land
from ..rules.hex_sets import (
    FIRST_WORD,
    LAST_WORD,
    across,
    add,
    bit_of,
    first_hex,
    has,
    list_hexes,
    offer_hexes,
    word_of,
)
from ..rules.marching import gait_of, is_defended, step_cost
from ..rules.stacking import has_other_nation
from ..rules.state import Flood, Scratch, State
from ..rules.terms import MOST_POINTS, POINT
from ..rules.territory import (
    closed_countries,
    foreign_countries,
    in_enemy_zoc,
    is_barred,
    is_neutral,
    leaves_a_mark,
    neutral_countries,
    side_of,
)


@kernel
def can_flood(points: int) -> bool:
    return 0 <= points <= MOST_POINTS


@kernel
def _enter(state: State, sets: Flood, side: int, word: int, bits: int, cost: int) -> int:
    """Reach some hexes of a word for the first time. Returns those from which the move may go on (5.4, 10.3)."""
    barred, stopped, occupied, rest = 0, sets.neutral.words[word], 0, bits
    while count_bits(rest):
        hex_, bit = first_hex(word, rest), rest & -rest
        shut = is_barred(state, side, hex_)
        state.trail.ways[hex_].cost = cost * (not shut)
        barred |= bit * shut
        stopped |= bit * in_enemy_zoc(state, side, hex_)
        occupied |= bit * (state.cells[hex_].top != NONE)
        rest ^= bit
    sets.tried.words[word] |= bits
    sets.reached.words[word] |= bits & ~barred
    sets.stacks.words[word] |= occupied & ~barred
    return bits & ~(barred | stopped)


@kernel
def _step_into(gait: Gait, sets: Flood, word: int, entrenched: int, spent: int, points: int) -> None:
    """From the front into the hexes of a word, by every kind of hexside that the points allow."""
    below, here, above = sets.front.words[word - 1], sets.front.words[word], sets.front.words[word + 1]
    for index in range(gait.affordable[points - spent] if below | here | above else 0):
        crossing = gait.crossings[index]
        found, cost = across(crossing.links.words[word], below, here, above), spent + crossing.cost
        slowed = found & entrenched * (not crossing.by_rail)
        sets.arrivals[cost].words[word] |= found ^ slowed
        if slowed:
            sets.arrivals[cost + POINT].words[word] |= slowed


@kernel
def _is_pinned(state: State, side: int, start: int, to: int) -> bool:
    """No unit steps straight from one enemy zone of control to another (10.3)."""
    return in_enemy_zoc(state, side, start) and in_enemy_zoc(state, side, to)


@kernel
def _begin(board: Board, state: State, sets: Flood, nation: int, points: int) -> None:
    neutral = neutral_countries(board, state)
    gather_land(board, closed_countries(board, nation, neutral), sets.tried)
    gather_land(board, neutral, sets.neutral)
    gather_land(board, foreign_countries(board, state, state.countries[nation].side), sets.foreign)
    wipe(sets.front)
    wipe(sets.reached)
    wipe(sets.stacks)
    for cost in range(1, points + 1):
        wipe(sets.arrivals[cost])


@kernel
def _take_first_steps(board: Board, state: State, sets: Flood, unit: int, points: int) -> None:
    side, start, gait = side_of(board, state, unit), state.counters[unit].place, gait_of(board, state, unit)
    add(sets.tried, start)
    for direction in range(DIRECTIONS):
        edge = board.hexes[start].sides[direction]
        cost = step_cost(edge, gait, has(sets.foreign, edge.to) & has(board.entrenchments, edge.to))
        cost = sets.first_steps[direction] = CLOSED if _is_pinned(state, side, start, edge.to) else cost
        add(sets.arrivals[min(cost, points + 1)], edge.to)


@kernel
def _offer_reached(board: Board, state: State, scratch: Scratch, nation: int) -> None:
    """But for the hexes with another nation's units (8.2)."""
    for index in range(list_hexes(scratch.flood.stacks, scratch.listed)):
        hex_ = scratch.listed.hexes[index]
        scratch.flood.reached.words[word_of(hex_)] ^= bit_of(hex_) * has_other_nation(board, state, hex_, nation)
    offer_hexes(scratch.offers, scratch.flood.reached)


@kernel
def flood(board: Board, state: State, scratch: Scratch, unit: int, points: int, fresh: bool) -> None:
    """Offer what `spread` and `offer_found` would, and leave the same costs in the trail, but not the sides."""
    sets, nation, start = scratch.flood, int(board.prints[unit].nation), int(state.counters[unit].place)
    side, gait = state.countries[nation].side, board.gaits[gait_of(board, state, unit)]
    _begin(board, state, sets, nation, points)
    _take_first_steps(board, state, sets, unit, points)
    low, high = max(word_of(start) - 1, FIRST_WORD), min(word_of(start) + 1, LAST_WORD)
    for spent in range(1, points + 1):
        for word in range(low, high + 1):
            new = sets.arrivals[spent].words[word] & ~sets.tried.words[word]
            sets.front.words[word] = _enter(state, sets, side, word, new, spent) if new else 0
        low -= (sets.front.words[low] != 0) & (low > FIRST_WORD)
        high += (sets.front.words[high] != 0) & (high < LAST_WORD)
        for word in range(low, high + 1 if spent < points else low):
            _step_into(gait, sets, word, sets.foreign.words[word] & board.entrenchments.words[word], spent, points)
    for direction in range(DIRECTIONS if fresh else 0):  # 8.3
        to, cost = board.hexes[start].sides[direction].to, sets.first_steps[direction]
        if (cost < CLOSED) & (not has(sets.tried, to)):
            _enter(state, sets, side, word_of(to), bit_of(to), cost)
    _offer_reached(board, state, scratch, nation)


@kernel
def _take_dearest(state: State, scratch: Scratch, count: int) -> int:
    """Remove the hex that costs most to reach from the first `count` of `scratch.path`."""
    best = 0
    for index in range(1, count):
        if state.trail.ways[scratch.path[index]].cost > state.trail.ways[scratch.path[best]].cost:
            best = index
    hex_, scratch.path[best] = scratch.path[best], scratch.path[count - 1]
    return hex_


@kernel
def _keep_once(scratch: Scratch, count: int, hex_: int) -> int:
    """Add a hex to the first `count` of `scratch.path`, and return their new count."""
    new = True
    for index in range(count):
        new &= scratch.path[index] != hex_
    scratch.path[count] = hex_
    return count + new


@kernel
def _cheapest_sides(board: Board, state: State, unit: int, hex_: int) -> int:
    """A bit for each direction in which lies a hex of the flood whose cost, with that of the step, is this one's."""
    gait, defended = gait_of(board, state, unit), is_defended(board, state, side_of(board, state, unit), hex_)
    found = 0
    for direction in range(DIRECTIONS):
        before, back = board.hexes[hex_].sides[direction].to, (direction + DIRECTIONS // 2) % DIRECTIONS
        spent = state.trail.ways[before].cost
        fits = spent + step_cost(board.hexes[before].sides[back], gait, defended) == state.trail.ways[hex_].cost
        found |= int(fits & ((spent > 0) | (before == state.counters[unit].place))) << direction
    return found


@kernel
def trace_back(board: Board, state: State, scratch: Scratch, unit: int, goal: int, points: int) -> bool:
    """Turn the costs of a flood into a way to `walk`. Returns whether every cheapest way would have the same effect.

    Where they differ in the hexes that they take (2.3), the way is the one that `spread` finds first.
    """
    side, start = side_of(board, state, unit), int(state.counters[unit].place)
    scratch.path[0], waiting, invades = goal, 1, is_neutral(board, state, goal)
    while waiting:
        here, waiting = _take_dearest(state, scratch, waiting), waiting - 1
        if here == start:
            return True
        if waiting and (invades or leaves_a_mark(board, state, side, here)):
            return False
        directions = _cheapest_sides(board, state, unit, here)
        while directions:
            before, directions = board.hexes[here].sides[lowest_bit(directions)].to, directions & directions - 1
            if before == start:
                leads = not _is_pinned(state, side, start, here)
            else:
                stops = in_enemy_zoc(state, side, before) | is_neutral(board, state, before)
                leads = (state.trail.ways[here].cost <= points) & (not stops)
            if leads:
                scratch.came_from[here], waiting = before, _keep_once(scratch, waiting, before)
    return False
