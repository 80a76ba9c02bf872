"""The board encoder: attention over units, run once in each phase, whose embeddings join the action features.

Each unit attends to its nearest neighbours, and an action's hex then sums the units nearest to it, the nearer the more.
`encode` and `pool` use only what NumPy and PyTorch have in common, so that playing and learning share them.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tkagents.kernels import Floats, Ints
from tkenv.jit.kernels import FloatTable, Int64s, Int64Table, kernel

NEAREST = 8
COORDINATES, GRID_SCALE = ("grid_q", "grid_r"), 32  # the features that say where a row or a unit is
WEIGHTS = ("unit_in", "query", "key", "message")


def nearest(places: Floats, units: Floats, starts: Ints, stops: Ints) -> tuple[Ints, Floats]:
    """For each place, the nearest of `units[start:stop]`, and 1 / (1 + distance). What is missing has 0 for both."""
    found, closeness = np.zeros((len(places), NEAREST), np.int64), np.zeros((len(places), NEAREST), np.float32)
    places, units = np.array(places, np.float32, order="C"), np.array(units, np.float32, order="C")
    _find_nearest(places, units, np.array(starts, np.int64), np.array(stops, np.int64), found, closeness)
    return found, closeness


@kernel
def _find_nearest(
    places: FloatTable, units: FloatTable, starts: Int64s, stops: Int64s, found: Int64Table, closeness: FloatTable
) -> None:
    for row in range(len(places)):
        for unit in range(starts[row], stops[row] if places[row, 1] != 0 else 0):
            dq, dr = places[row, 0] - units[unit, 0], places[row, 1] - units[unit, 1]
            close, at = np.float32(1 / (1 + GRID_SCALE * max(abs(dq), abs(dr), abs(dq + dr)))), NEAREST - 1
            if close > closeness[row, at]:
                while at > 0 and close > closeness[row, at - 1]:
                    found[row, at], closeness[row, at] = found[row, at - 1], closeness[row, at - 1]
                    at -= 1
                found[row, at], closeness[row, at] = unit, close


def encode(weights: Sequence[Any], units: Any, neighbours: Any, closeness: Any) -> Any:
    unit_in, query, key, message = weights
    own = (units @ unit_in).clip(min=0)
    scores = ((own @ query)[:, None] * (own @ key)[neighbours]).sum(-1) / len(query) ** 0.5
    attention = 2.0 ** scores.clip(-20, 20) * closeness
    return (own + pool(own @ message, neighbours, attention / (attention.sum(-1)[:, None] + 1e-9))).clip(min=0)


def pool(embeddings: Any, found: Any, closeness: Any) -> Any:
    return (closeness[:, None] @ embeddings[found])[:, 0]


def coordinates(rows: Any, names: Sequence[str]) -> Floats:
    return np.ascontiguousarray(rows[:, [names.index(name) for name in COORDINATES]], np.float32)


@dataclass(frozen=True, eq=False)
class Board:
    """The units as one policy saw them at its first decision of a phase."""

    phase: Hashable
    units: Floats
    places: Floats
    embeddings: Floats


class Sight:
    """The boards of some games, which it encodes again only when their phase has changed."""

    def __init__(self, feature_names: Sequence[str], unit_feature_names: Sequence[str]) -> None:
        self._features, self._unit_features = feature_names, unit_feature_names
        self._boards: dict[Hashable, Board] = {}

    def board(self, seat: Hashable, phase: Hashable, weights: Sequence[Floats], units: Callable[[], Floats]) -> Board:
        board = self._boards.get(seat)
        if board is None or board.phase != phase:
            rows = units()
            rows = rows if len(rows) else np.zeros((1, rows.shape[1]), np.float32)
            places, starts = coordinates(rows, self._unit_features), np.zeros(len(rows), np.int64)
            embeddings = encode(weights, rows, *nearest(places, places, starts, starts + len(rows)))
            board = self._boards[seat] = Board(phase, rows, places, embeddings.astype(np.float32))
        return board

    def embed(self, boards: Sequence[Board], features: Floats, offsets: Ints) -> Floats:
        """A row for each action, given the board of each decision."""
        ends, counts = np.cumsum([0, *(len(board.units) for board in boards)]), np.diff(offsets)
        units = np.concatenate([board.places for board in boards])
        found = nearest(coordinates(features, self._features), units, ends[:-1].repeat(counts), ends[1:].repeat(counts))
        embedded: Floats = pool(np.concatenate([board.embeddings for board in boards]), *found)
        return embedded

    def forget(self) -> None:
        self._boards.clear()
