"""Air units over battles and cities. Of the enemy's face-down counters, only how many there are is read."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.air_support import may_join_battle
from ..rules.board import Board, is_air, is_decoy
from ..rules.dogfights import MOST_SUPPORT, in_weather
from ..rules.nations import faction_of, side_of, side_of_faction
from ..rules.numbering import ALOFT, FIRST_FRONT, NUM_FRONTS, NUM_HEXES
from ..rules.state import Scratch, State, stack
from ..rules.strength import draw_up
from .camps import Camps
from .fights import add_headquarters, rate_engagement
from .rows import Row
from .tables import FeatureTables


@kernel
def write_sky(board: Board, state: State, faction: int, hex_: int, row: Row) -> None:
    """Our real air units over a hex, and the enemy's counters."""
    row.friends_here = row.rivals = 0
    for unit in stack(state, ALOFT):
        counter = state.counters[unit]
        if is_air(board, unit) and counter.aim == hex_ and not counter.leaving:
            if side_of(state, unit) != side_of_faction(faction):
                row.rivals += 1 / 3
            elif not is_decoy(board, unit):
                row.friends_here += 1 / 6


@kernel
def write_front(board: Board, state: State, faction: int, front: int, row: Row) -> None:
    """How much air units are needed in an Air Zone."""
    row.friends_here = row.rivals = row.engaged = 0
    for unit in members(state.planes):
        counter = state.counters[unit]
        if counter.place == FIRST_FRONT + front or counter.place == FIRST_FRONT + NUM_FRONTS + front:
            row.friends_here += (faction_of(state, unit) == faction) / 6
            row.rivals += (side_of(state, unit) != side_of_faction(faction) and not counter.shown) / 3
    for unit in members(state.troops):
        counter = state.counters[unit]
        if (
            faction_of(state, unit) == faction
            and counter.place < NUM_HEXES
            and board.hexes[counter.place].front == front
        ):
            row.engaged += (state.cells[counter.place].zones & state.relations[counter.nation].foes != 0) / 10


@kernel
def write_support(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, camps: Camps, index: int, row: Row
) -> None:
    """What one more air unit could do for a declared attack. In bad weather it may take two."""
    target, engagement = int(state.attacks[index].target), camps.engagement
    write_sky(board, state, camps.faction, target, row)
    row.is_defending = side_of_faction(camps.faction) != state.side
    ours, theirs, sign = (
        round(6 * row.friends_here),
        in_weather(board, state, target, round(3 * row.rivals)),
        -1 if row.is_defending else 1,
    )
    now = max(-MOST_SUPPORT, min(MOST_SUPPORT, in_weather(board, state, target, ours) - theirs))
    later = max(-MOST_SUPPORT, min(MOST_SUPPORT, in_weather(board, state, target, ours + 2) - theirs))
    draw_up(board, state, engagement, index)
    add_headquarters(board, state, engagement)
    after = rate_engagement(board, tables, state, scratch, engagement, sign * later, row)
    row.gain = sign * (after - rate_engagement(board, tables, state, scratch, engagement, sign * now, row)) / 2


@kernel
def write_best_support(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, camps: Camps, unit: int, row: Row
) -> None:
    best, chosen = -9.0, NONE
    for index in range(state.num_attacks):
        if may_join_battle(board, state, scratch, unit, index):
            write_support(board, tables, state, scratch, camps, index, row)
            best, chosen = (float(row.gain), index) if row.gain > best else (best, chosen)
    if chosen != NONE:
        write_support(board, tables, state, scratch, camps, chosen, row)
