"""Pictures of some games, region by region, from which a learner can tell where a war is won and lost.

A game that has regions takes a picture at each part of a faction turn. It holds a row of features for every region in
which anything could happen, and what the first faction has gained in each since the picture before.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkenv.jit.calls import BoundKernel
from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import F32, I64, Flag, Record, RecordArray, array, record

LEAST_GAP = 4  # decisions for each picture, on average, which bounds the memory that they take


@record
class Shelf(Record):
    pictures: I64
    rows: I64
    closing: Flag  # every game is due a last picture
    charges: Annotated[list[float], array(F32, 2)]  # in steps, for a turn that a step of either side begins unsupplied


@record
class Watch(Record):
    """One slot."""

    decisions: I64
    taken: I64  # pictures
    pictures: I64  # of the game that it holds now
    stage: I64  # of its latest picture


@record
class Picture(Record):
    slot: I64
    decision: I64  # of its slot, before which it was taken
    turn: I64  # the faction turn
    follows: I64  # 1 if the slot's picture before is of the same game


class Pictures(NamedTuple):
    """In the order in which they were taken."""

    slots: NDArray[np.int64]
    decisions: NDArray[np.int64]
    turns: NDArray[np.int64]
    follows: NDArray[np.int64]
    gains: NDArray[np.float32]  # [picture, region]
    rows: NDArray[np.float32]
    cells: NDArray[np.int32]  # of each row, as a flat index into `gains`


@kernel
def is_due(shelf: Shelf, watch: Watch, stage: int) -> bool:
    """Called once for each decision. `stage` numbers the parts of the game."""
    watch.decisions += 1
    due = (stage != watch.stage or watch.pictures == 0) and watch.taken <= watch.decisions // LEAST_GAP
    watch.stage = stage if due else watch.stage
    return due or shelf.closing


@kernel
def begin_picture(
    shelf: Shelf, watch: Watch, pictures: Sequence[Picture], gains: FloatTable, slot: int, turn: int
) -> int:
    picture = pictures[shelf.pictures]
    picture.slot, picture.decision, picture.turn, picture.follows = slot, watch.decisions - 1, turn, watch.pictures > 0
    for region in range(gains.shape[1]):
        gains[shelf.pictures, region] = 0
    watch.pictures += 1
    watch.taken += 1
    shelf.pictures += 1
    return shelf.pictures - 1


class RegionLog:
    """`watch(*games, which, *shelves)` is the game's kernel, and `centres` its regions' axial coordinates."""

    def __init__(
        self,
        watch: Callable[..., None],
        games: Sequence[Any],
        centres: NDArray[np.float32],
        columns: int,
        num_games: int,
    ) -> None:
        self._watch, self._games, self._columns = watch, games, columns
        self.centres = centres
        self._shelf, self._watches = Shelf(), RecordArray(Watch, num_games).array
        self._make_room(0)

    def _make_room(self, pictures: int) -> None:
        regions = len(self.centres)
        self._pictures = RecordArray(Picture, pictures + 1).array
        self._rows = np.empty((pictures * regions + 1, self._columns), np.float32)
        self._cells, self._gains = np.empty(len(self._rows), np.int32), np.empty((pictures, regions), np.float32)

    @property
    def _shelves(self) -> tuple[Any, ...]:
        return self._shelf, self._watches, self._pictures, self._rows, self._cells, self._gains

    def charge_for_supply(self, first_side: float, other_side: float) -> None:
        self._shelf.charges[:] = first_side, other_side

    def begin(self, decisions: int) -> None:
        """Start afresh, with room for so many decisions in every game."""
        if (pictures := len(self._watches) * (decisions // LEAST_GAP + 2)) > len(self._gains):
            self._make_room(pictures)
        self._shelf.pictures, self._shelf.rows, self._shelf.closing = 0, 0, False
        self._watches[:] = np.zeros(1, self._watches.dtype)

    def note(self, which: NDArray[np.int64]) -> None:
        """Call before each decision of these games."""
        self._watch(*self._games, which, *self._shelves)

    def bound(self, which: NDArray[np.int64]) -> BoundKernel:
        """`note`, for a kernel to call."""
        return BoundKernel(self._watch, *self._games, which, *self._shelves)

    def note_new_game(self, slot: int) -> None:
        self._watches["pictures"][slot] = 0

    def close(self) -> Pictures:
        """Take a last picture of every game. The arrays last until the next `begin`."""
        self._shelf.closing = True
        self.note(np.arange(len(self._watches)))
        taken, rows = self._pictures[: self._shelf.pictures], self._shelf.rows
        columns = (np.ascontiguousarray(taken[name]) for name in ("slot", "decision", "turn", "follows"))
        return Pictures._make([*columns, self._gains[: len(taken)], self._rows[:rows], self._cells[:rows]])
