"""The decisions that games wait for, and the one at hand while a kernel plays one game after another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.actions import MAX_ACTIONS
from tkenv.engine.observation import Batch
from tkenv.jit.calls import BoundKernel
from tkenv.jit.records import F32, I32, I64, Record, RecordArray, array, record

Slots = NDArray[np.int64]
MAX_FACTIONS, MAX_KINDS = 8, 128


class Progress(NamedTuple):
    faction_turn: NDArray[np.int32]  # counted from the start of the game
    score: NDArray[np.float32]
    steps: NDArray[np.int32]  # [game, faction]: its material, such as the steps of its ground units in play
    phase: NDArray[np.int32]  # rises with each phase or segment
    rolls: NDArray[np.int32]  # how many dice have been rolled


@record
class Current(Record):
    slot: I64  # of the `VectorGame`
    place: I64  # of that game at its table
    answer: I64  # the action that the policy's `ask` gave, or NONE
    pick: I64  # the row that the policy chooses
    action: I64
    offsets: Annotated[list[int], array(I64, 2)]  # 0 and the number of legal actions
    to_move: I32
    kind: I32
    # Its `Progress`, if the policy reads that
    turn: I32
    score: F32
    steps: Annotated[list[int], array(I32, MAX_FACTIONS)]
    phase: I32
    rolls: I32
    actions: Annotated[list[int], array(I32, MAX_ACTIONS)]


class Decision:
    """The decision as a batch of one game, so that any kernel for batches can be bound to it."""

    def __init__(self, feature_names: tuple[str, ...], num_state_features: int) -> None:
        memory = RecordArray(Current, 1)
        fields, self.current = memory.array, memory[0]
        self.place, self.pick, self.action = fields["place"], fields["pick"], fields["action"]
        rows = np.zeros((MAX_ACTIONS, len(feature_names)), np.float32)
        state_row = np.zeros((1, num_state_features), np.float32)
        listed = fields["actions"][0], fields["offsets"][0], fields["to_move"], fields["kind"]
        self.batch = Batch(*listed, rows, state_row, feature_names)
        self.progress = Progress(*(fields[name] for name in ("turn", "score", "steps", "phase", "rolls")))


class GameKernels(NamedTuple):
    """A table's kernels, bound to a `Decision`."""

    observe: BoundKernel | None  # writes the features
    measure: BoundKernel  # writes the progress
    step: BoundKernel  # plays the action


@dataclass(frozen=True)
class Policy:
    """An agent as the compiled loop plays it."""

    choose: BoundKernel | None = None  # sets `pick`. Without it, the answer is played
    reads_features: bool = True
    reads_progress: bool = False
    asks: tuple[str, ...] = ()  # the kinds of decision that go to `ask` first
    ask: Callable[[Slots], NDArray[Any]] | None = None  # Python's action in each of some slots
    obeys: bool = True  # an answer is played; otherwise `choose` reads it as advice
