"""How a game draws its board as planes, of which only those that are asked for take any time."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import I16, NONE, Record, array, record
from tkenv.jit.templates import Hook

NUM_PLANES = 48  # with room to spare, since a released environment keeps its spaces


@record
class Wanted(Record):
    rows: Annotated[list[int], array(I16, NUM_PLANES)]  # by plane: its row of the canvas, or NONE


@kernel
def paint(canvas: FloatTable, wanted: Wanted, plane: int, place: int, amount: float) -> None:
    """Add to a hex of a plane, within -1 and 1. A place that is no hex is passed over."""
    row = wanted.rows[plane]
    if row != NONE and place < canvas.shape[1]:
        canvas[row, place] = max(min(canvas[row, place] + amount, 1.0), -1.0)


@dataclass(frozen=True)
class Planes:
    """`of_hex` gives the value in one hex of a plane that is `fixed` or `changing`, and `of_pieces` paints the others.

    `board_loops.py` lists the parameters that they may take. They see the bare position, and must not read a secret.
    """

    kinds: type[IntEnum]
    of_hex: Hook
    of_pieces: Hook
    fixed: tuple[int, ...]  # no move changes these, so they are worked out once
    changing: tuple[int, ...]
    spare: str = "spare_{}"  # the name of a plane beyond the `kinds`

    @property
    def names(self) -> tuple[str, ...]:
        used = [kind.name.lower() for kind in self.kinds]
        return (*used, *map(self.spare.format, range(len(used), NUM_PLANES)))
