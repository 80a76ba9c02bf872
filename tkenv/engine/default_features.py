"""The features of a game that declares none. They are few, but it can be trained as soon as random games run."""

from collections.abc import Sequence
from typing import Annotated

from tkenv.engine.actions import MAX_ACTIONS, ActionSpace
from tkenv.engine.agenda import Frame
from tkenv.engine.loops import Board, State
from tkenv.engine.parts import Features
from tkenv.hexmap.grid import Grid
from tkenv.jit.kernels import Int32s
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import F32, I16, Record, array, record
from tkenv.jit.templates import Hook, Specialiser

GRID_SCALE = 32


@record
class Row(Record):
    picks_option: F32
    picks_counter: F32
    picks_hex: F32
    option_number: F32  # / 16, from 1
    amount: F32  # / 16
    pick_number: F32  # within its range, as a share of it
    grid_q: F32  # axial coordinates / 32; `grid_r` is 0 only in a row that has no hex
    grid_r: F32
    subject_q: F32  # of the unit that the decision is about
    subject_r: F32


@record
class Overview(Record):
    score: F32  # / 10
    time_used: F32
    first_phasing: F32


@record
class Tables(Record):
    first_turn: I16
    turns: I16
    first_hex: I16
    rows: Annotated[list[Row], array(Row, MAX_ACTIONS)]  # by action


def make_tables(space: ActionSpace, grid: Grid, turns: range) -> Tables:
    tables = Tables()
    tables.first_turn, tables.turns, tables.first_hex = turns.start, len(turns), space.first("hex")
    for action, row in enumerate(tables.rows[: space.size]):
        kind, number = space.split(action)
        row.picks_option, row.picks_counter, row.picks_hex = (kind == each for each in ("option", "unit", "hex"))
        row.option_number, row.amount = (kind == "option") * (number + 1) / 16, (kind == "amount") * number / 16
        row.pick_number = (number + 1) / space.sizes[kind]
        if kind == "hex" and number < len(grid):
            q, r = grid.axial(number)
            row.grid_q, row.grid_r = q / GRID_SCALE, (r + 1) / GRID_SCALE
    return tables


def default_features(game: Specialiser, score: Hook) -> Features:
    @game.kernel
    def write_default_features(
        board: Board, tables: Tables, state: State, actions: Int32s, rows: Sequence[Row], overview: Overview
    ) -> None:
        wipe(overview)
        overview.score, overview.first_phasing = score(board, state) / 10, state.phasing == 0
        overview.time_used = (state.turn - tables.first_turn) / tables.turns
        for index in range(len(actions)):
            overwrite(rows[index], tables.rows[actions[index]])
            frame: Frame = state.agenda.frames[state.agenda.depth - 1]
            if frame.unit >= 0:
                at = tables.rows[tables.first_hex + state.counters[frame.unit].place]
                rows[index].subject_q, rows[index].subject_r = at.grid_q, at.grid_r

    return Features(Row, Overview, write_default_features, Tables)
