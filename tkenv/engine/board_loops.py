"""The kernels that write a batch's planes and units, compiled for each game as those of `loops.py` are."""

from collections.abc import Sequence

from tkenv.engine.actions import ActionSpace
from tkenv.engine.loops import Board, Piece, State, Tables
from tkenv.engine.parts import Features
from tkenv.engine.planes import Planes, Wanted
from tkenv.jit.kernels import FloatTable, Int32s, Int64s
from tkenv.jit.records import NONE
from tkenv.jit.templates import Hook, Specialiser


def plane_kernel(game: Specialiser, planes: Planes | None) -> Hook:
    @game.hook(planes.of_hex if planes else None)
    def plane_in_hex(board: Board, state: State, faction: int, plane: int, hex_: int) -> float:
        return 0.0

    @game.hook(planes.of_pieces if planes else None)
    def paint_pieces(board: Board, state: State, faction: int, canvas: FloatTable, wanted: Wanted) -> None:
        """With `planes.paint`."""

    @game.kernel
    def write_planes(
        board: Board,
        states: Sequence[State],
        which: Int64s,
        viewers: Int32s,
        wanted: Wanted,
        by_hex: Int32s,
        backdrop: FloatTable,
        canvases: FloatTable,
    ) -> None:
        """`by_hex` has, for each row of a canvas, the plane to work out, or NONE to start from the `backdrop`."""
        for index in range(len(which)):
            state, faction = states[which[index]], int(viewers[index])
            canvas = canvases[index * len(by_hex) : (index + 1) * len(by_hex)]
            for row in range(len(by_hex)):
                plane, line, start = int(by_hex[row]), canvas[row], backdrop[row]
                if plane == NONE:
                    for hex_ in range(len(line)):
                        line[hex_] = start[hex_]
                else:
                    for hex_ in range(len(line)):
                        line[hex_] = plane_in_hex(board, state, faction, plane, hex_)
            paint_pieces(board, state, faction, canvas, wanted)

    return write_planes


def unit_kernels(game: Specialiser, features: Features, space: ActionSpace) -> tuple[Hook, Hook]:
    first_unit, num_units = space.firsts.get("unit", 0), space.sizes.get("unit", 0)
    first_hex = space.firsts.get("hex", space.size)

    @game.hook(features.write_pieces)
    def write_pieces(
        board: Board, tables: Tables, state: State, faction: int, pieces: Sequence[Piece], units: Int32s
    ) -> int:
        """Fill in some pieces, and in `units` the counter of each. Returns how many."""
        return 0

    @game.kernel
    def write_units(
        board: Board,
        tables: Tables,
        states: Sequence[State],
        which: Int64s,
        viewers: Int32s,
        pieces: Sequence[Piece],
        units: Int32s,
        cells: Int32s,
        offsets: Int64s,
    ) -> None:
        for index in range(len(which)):
            state, start = states[which[index]], offsets[index]
            count = write_pieces(board, tables, state, int(viewers[index]), pieces[start:], units[start:])
            offsets[index + 1] = start + count
            for row in range(start, start + count):
                cells[row] = state.counters[units[row]].place

    @game.kernel
    def locate_actions(
        states: Sequence[State],
        which: Int64s,
        actions: Int32s,
        offsets: Int64s,
        units: Int32s,
        unit_offsets: Int64s,
        num_cells: int,
        action_units: Int32s,
        action_cells: Int32s,
    ) -> None:
        for index in range(len(which)):
            state, known, row = states[which[index]], NONE, NONE
            for at in range(offsets[index], offsets[index + 1]):
                unit, cell = int(state.agenda.frames[state.agenda.depth - 1].unit), num_cells
                if actions[at] >= first_hex:
                    cell = actions[at] - first_hex
                elif first_unit <= actions[at] < first_unit + num_units:
                    unit = actions[at] - first_unit
                    cell = state.counters[unit].place
                if unit != known:
                    known, row = unit, NONE
                    for other in range(unit_offsets[index], unit_offsets[index + 1]):
                        row = other if units[other] == unit else row
                action_units[at], action_cells[at] = row, cell if cell < num_cells else NONE

    return write_units, locate_actions
