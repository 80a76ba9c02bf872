"""How a game stands before any player has decided anything (3, 23.1, 23.5). This runs in plain Python."""

from collections.abc import Iterable

from tkenv.jit.records import NONE

from ..fast.build_sets import find_ways_home
from .board import Board
from .numbering import AVAILABLE, EDGE, ELIMINATED, UNUSED
from .state import State
from .terms import Kind, Status, Step


def keep_apart(board: Board, poland: int, ally: int) -> None:
    """Poland and a German or Soviet ally stay out of each other's land (23.5)."""
    board.lands[poland].shuns |= 1 << ally
    board.lands[ally].shuns |= sum(1 << each for each, land in enumerate(board.lands) if land.part_of == poland)


def set_out(board: Board, state: State, unit: int, is_used: bool, is_lost: bool, is_reduced: bool) -> None:
    """Optional armor is used, and costs the units that it replaces, only under 23.1."""
    model, counter = board.prints[unit], state.counters[unit]
    in_play = is_used and state.countries[model.nation].side != NONE
    counter.place, counter.reduced = UNUSED if not in_play else ELIMINATED if is_lost else model.start, is_reduced
    counter.aim, counter.believed = EDGE, AVAILABLE if counter.place == AVAILABLE else EDGE
    counter.seen = counter.place in (AVAILABLE, ELIMINATED)  # from the order of battle
    counter.seen_reduced = counter.seen and counter.reduced


def open_game(board: Board, state: State, stacks: Iterable[list[int]]) -> None:
    """Mobile units lie on top, where they can be seen (15), and each belligerent controls its own land."""
    for units in stacks:
        units.sort(key=lambda unit: board.prints[unit].kind == Kind.MOBILE)
        for level, unit in enumerate(units):
            state.counters[unit].level = level
        top = state.counters[units[-1]]
        top.seen, top.seen_reduced = True, top.reduced
    sides = [country.side if country.status == Status.BELLIGERENT else NONE for country in state.countries]
    for site, cell in zip(board.hexes, state.cells, strict=True):
        cell.holder = cell.control = sides[site.country]
    for nation in range(1, board.num_countries):
        passable = {nation} | {each for each, side in enumerate(sides) if side != NONE}
        find_ways_home(board, nation, set() if state.countries[nation].side == NONE else passable)
    battle, frame = state.battle, state.agenda.frames[0]
    battle.hex, battle.nation, battle.air, battle.fleet, battle.special = EDGE, NONE, NONE, NONE, NONE
    state.agenda.depth, frame.step, frame.unit, frame.place = 1, Step.OPEN_SEGMENT, NONE, EDGE
