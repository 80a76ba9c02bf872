"""The counters as a faction's features last saw them, so that only what has changed is worked out again."""

import math
from typing import Annotated

import numpy as np

from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import I8, I16, I32, I64, NONE, Flag, Record, array, record

from ..rules.board import Board
from ..rules.geography import is_under_policy
from ..rules.numbering import MAX_COUNTERS, NUM_HEXES, POOL
from ..rules.state import BLOCK, State
from ..rules.terms import AXIS, SOVIET, WESTERN

NEARBY = 8  # hexes within which forces are compared


@record
class CounterSnapshot(Record):
    block_keys: Annotated[list[int], array(I64, MAX_COUNTERS // BLOCK)]
    postings: Annotated[list[int], array(I16, MAX_COUNTERS)]  # twice the place plus the face; NONE if not in play
    # Of each ground unit in a hex, in columns that vector instructions can sum.
    q: Annotated[list[int], array(I8, MAX_COUNTERS)]
    r: Annotated[list[int], array(I8, MAX_COUNTERS)]
    strengths: Annotated[list[int], array(I16, MAX_COUNTERS)]  # negative for a foe


@record
class Change(Record):
    unit: I16
    before: I16  # postings
    after: I16


@record
class Changes(Record):
    afresh: Flag  # everything was forgotten, since the political map has changed
    count: I32
    of: Annotated[list[Change], array(Change, MAX_COUNTERS)]


@kernel
def is_foe(owner: int, faction: int) -> bool:
    """The two Allied factions are enemies by the rules, but win together (0.3). `owner` may be NONE."""
    foes = 1 << WESTERN + 1 | 1 << SOVIET + 1 if faction == AXIS else 1 << AXIS + 1
    return foes >> owner + 1 & 1 == 1


@kernel
def forget_counters(snapshot: CounterSnapshot) -> None:
    wipe(snapshot)
    for unit in range(MAX_COUNTERS):
        snapshot.postings[unit] = NONE


@kernel
def is_in_hex(board: Board, unit: int, posting: int) -> bool:
    """Whether a posting is that of a ground unit in a hex."""
    return NONE < posting < 2 * NUM_HEXES and board.prints[unit].faces[posting & 1].steps > 0


@kernel
def find_changes(board: Board, state: State, snapshot: CounterSnapshot, changes: Changes, faction: int) -> None:
    changed = 0  # one bit for each block
    for block in range((board.num_counters + BLOCK - 1) // BLOCK):
        changed |= (snapshot.block_keys[block] != state.block_keys[block]) << block
    while changed:
        block = lowest_bit(changed)
        changed &= changed - 1
        snapshot.block_keys[block] = state.block_keys[block]
        for unit in range(BLOCK * block, min(BLOCK * block + BLOCK, board.num_counters)):
            counter, change = state.counters[unit], changes.of[changes.count]
            change.unit, change.before = unit, snapshot.postings[unit]
            change.after = snapshot.postings[unit] = 2 * counter.place + counter.face if counter.place < POOL else NONE
            changes.count += change.after != change.before
    for index in range(changes.count):
        unit = changes.of[index].unit
        counter = state.counters[unit]
        sign = int(not is_under_policy(state, counter.nation)) * -1 if is_foe(counter.faction, faction) else 1
        snapshot.q[unit], snapshot.r[unit] = board.hexes[counter.place].q, board.hexes[counter.place].r
        snapshot.strengths[unit] = (
            sign * (counter.attack + counter.defence) * is_in_hex(board, unit, snapshot.postings[unit])
        )


@kernel
def superiority(board: Board, snapshot: CounterSnapshot, hex_: int) -> float:
    """The logarithm of our side's factors over the foe's, near a hex."""
    q, r, ours, theirs = board.hexes[hex_].q, board.hexes[hex_].r, np.int16(4), np.int16(4)
    for unit in range((board.num_counters + 63) & -64):  # in narrow types, for the sake of vector instructions
        dq, dr = np.int16(snapshot.q[unit] - q + NEARBY), np.int16(snapshot.r[unit] - r + NEARBY)
        farthest = max(np.uint16(dq), np.uint16(dr), np.uint16(dq + dr - NEARBY))
        strength = np.int16(snapshot.strengths[unit] * (farthest <= np.uint16(2 * NEARBY)))
        ours, theirs = np.int16(ours + max(strength, np.int16(0))), np.int16(theirs - min(strength, np.int16(0)))
    return min(max(math.log2(ours / theirs), -2.0), 2.0)
