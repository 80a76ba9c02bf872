"""What a learner sees of some games, and picking games out of that."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.jit.records import NONE

_EMPTY: NDArray[Any] = np.zeros(0, np.int32)
_OF_GAMES = ("to_move", "decision_kind", "state_features", "planes")
_OF_ACTIONS = ("actions", "features", "action_units", "action_cells")
_OF_UNITS = ("units", "unit_cells")


class Batch(NamedTuple):
    """The decisions that some games wait for. Game i may play `actions[offsets[i]:offsets[i + 1]]`.

    What was not asked for is empty. A cell is a place in a flattened plane, and -1 stands for no cell or unit.
    """

    actions: NDArray[np.int32]
    offsets: NDArray[np.int64]
    to_move: NDArray[np.int32]  # an index into `factions`; -1 in a finished game
    decision_kind: NDArray[np.int32]  # an index into `decision_kinds`
    features: NDArray[np.float32]  # a row for each action
    state_features: NDArray[np.float32]  # a row for each game
    feature_names: tuple[str, ...]
    state_feature_names: tuple[str, ...] = ()
    decision_kinds: tuple[str, ...] = ()
    planes: NDArray[np.float32] = _EMPTY  # [game, plane, row, column]
    plane_names: tuple[str, ...] = ()
    neighbours: NDArray[np.int32] = _EMPTY  # [cell, direction]
    units: NDArray[np.float32] = _EMPTY  # game i has the rows `unit_offsets[i]:unit_offsets[i + 1]`
    unit_offsets: NDArray[np.int64] = _EMPTY
    unit_cells: NDArray[np.int32] = _EMPTY
    unit_feature_names: tuple[str, ...] = ()
    action_units: NDArray[np.int32] = _EMPTY  # the row of `units` that an action picks, or else the decision is about
    action_cells: NDArray[np.int32] = _EMPTY  # the hex that it picks, or that of the counter that it picks

    @property
    def action_games(self) -> Any:
        """The game of each action."""
        return self._owners(self.offsets)

    @property
    def unit_games(self) -> Any:
        return self._owners(self.unit_offsets)

    def _owners(self, offsets: Any) -> Any:
        return np.arange(len(offsets) - 1).repeat(np.diff(offsets))

    def feature(self, name: str) -> Any:
        """One column, by its name; as are the next three."""
        return self.features[:, _index("feature", name, self.feature_names)]

    def state_feature(self, name: str) -> Any:
        return self.state_features[:, _index("state feature", name, self.state_feature_names)]

    def unit_feature(self, name: str) -> Any:
        index = _index("unit feature", name, self.unit_feature_names)
        return self.units[:, index]

    def plane(self, name: str) -> Any:
        index = _index("plane", name, self.plane_names)
        return self.planes[:, index]

    def take(self, games: Any) -> Self:
        """Some of its games, in this order."""
        games = np.asarray(games, np.int64)
        rows, offsets = rows_of(self.offsets, games)
        picks = dict.fromkeys(_OF_GAMES, games) | dict.fromkeys(_OF_ACTIONS, rows)
        taken: dict[str, Any] = {"offsets": offsets}
        if len(self.unit_offsets):
            units, taken["unit_offsets"] = rows_of(self.unit_offsets, games)
            picks |= dict.fromkeys(_OF_UNITS, units)
        taken |= {name: array.take(own, 0) for name, own in picks.items() if len(array := getattr(self, name))}
        if len(self.unit_offsets) and len(rows):
            shifts = (taken["unit_offsets"][:-1] - self.unit_offsets[games]).repeat(np.diff(offsets))
            taken["action_units"] = _shifted(taken["action_units"], shifts)
        return self._replace(**taken)

    @staticmethod
    def join(batches: Sequence["Batch"]) -> "Batch":
        """The games of several batches that were observed alike."""
        first, arrays = batches[0], (*_OF_GAMES, *_OF_ACTIONS, *_OF_UNITS)
        whole: dict[str, Any] = {name: np.concatenate([getattr(each, name) for each in batches]) for name in arrays}
        whole["offsets"] = _offsets(np.concatenate([np.diff(each.offsets) for each in batches]))
        if len(first.unit_offsets):
            whole["unit_offsets"] = _offsets(np.concatenate([np.diff(each.unit_offsets) for each in batches]))
            shifts = _offsets([len(each.units) for each in batches])[:-1].repeat(
                [len(each.actions) for each in batches]
            )
            whole["action_units"] = _shifted(whole["action_units"], shifts)
        return first._replace(**whole)


def rows_of(offsets: Any, picked: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows of the picked games, in order, and the offsets that they have among themselves."""
    return rows_from(offsets[picked], offsets[picked + 1] - offsets[picked])


def rows_from(starts: Any, counts: Any) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    offsets = _offsets(counts)
    return np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1]), offsets


def _offsets(counts: Any) -> NDArray[np.int64]:
    return np.concatenate(([0], np.cumsum(counts)), dtype=np.int64)


def _shifted(units: NDArray[np.int32], shifts: NDArray[np.int64]) -> NDArray[np.int32]:
    return np.where(units == NONE, NONE, units + shifts).astype(np.int32)


def _index(kind: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise TkError(unknown(kind, name, names) if names else f"this batch has no {kind}s, since none were asked for")
    return names.index(name)
