"""What the environments observe. The spaces are larger than today's contents, so that they never have to change."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tkenv.engine.observation import Batch
from tkenv.engine.observer import PlaneNames, plane_numbers
from tkenv.engine.ruleset import Ruleset
from tkenv.jit.records import NONE
from tkenv.play.game import View
from tkenv.play.vector import VectorGame

DECISION_COLUMNS = 128
STATE_COLUMNS = 128
ACTION_COLUMNS = 192
UNIT_COLUMNS = 32
FEATURE_LIMIT = 64.0

Observation = dict[str, NDArray[Any]]


class Observing:
    """An environment's choice of what to observe. With `never_empty` a finished game allows action 0, because a softmax
    over no action is NaN.
    """

    def __init__(self, rules: Ruleset[Any], features: bool, planes: PlaneNames, units: bool, never_empty: bool) -> None:
        self._features, self._units, self._never_empty = features, units, never_empty
        names, size, cells = rules.definition.plane_names, rules.space.size, len(rules.hexmap.grid)
        numbers = plane_numbers(planes, names)
        self._planes = planes if isinstance(planes, bool) else [names[number] for number in numbers]
        parts: dict[str, spaces.Space[Any]] = {
            "action_mask": spaces.Box(0, 1, (size,), np.int8),
            "decision_kind": spaces.Box(0, 1, (DECISION_COLUMNS,), np.float32),
            "state_features": _numbers(STATE_COLUMNS),
        }
        if numbers:
            parts["observation"] = spaces.Box(-1, 1, (len(numbers), *rules.plane_shape), np.float32)
        if features:
            parts["action_features"] = _numbers(size, ACTION_COLUMNS)
        if units:
            most = rules.space.sizes.get("unit", len(rules.names.counters))
            parts |= {"units": _numbers(most, UNIT_COLUMNS), "unit_cells": _indexes(most, cells)}
            parts |= {"action_units": _indexes(size, most), "action_cells": _indexes(size, cells)}
        self.space = spaces.Dict(parts)

    def of_view(self, view: View) -> Observation:
        """New arrays."""
        batch = view.observe(self._features, planes=self._planes, units=self._units)
        states = batch.state_features if self._features else view.state_features()[None]
        return {key: array[0] for key, array in self._padded(batch._replace(state_features=states)).items()}

    def of_games(self, games: VectorGame, faction: str) -> Observation:
        """Each game is over, or waits for the faction."""
        arrays = self._padded(games.observe(True, planes=self._planes, units=self._units))
        for slot in np.flatnonzero(games.to_move < 0).tolist():
            for key, array in self.of_view(games.view(slot, faction)).items():
                arrays[key][slot] = array
        return arrays

    def mask_of(self, view: View) -> NDArray[np.int8]:
        mask = np.zeros(view.num_actions, np.int8)
        mask[view.legal_actions() or [0] * self._never_empty] = 1
        return mask

    def _padded(self, batch: Batch) -> Observation:
        count, legal = len(batch.to_move), (batch.action_games, batch.actions)
        arrays = {key: np.zeros((count, *(part.shape or ())), part.dtype) for key, part in self.space.items()}
        arrays["action_mask"][legal] = 1
        arrays["action_mask"][np.diff(batch.offsets) == 0, 0] = self._never_empty
        arrays["decision_kind"][np.arange(count), batch.decision_kind] = batch.decision_kind != NONE
        arrays["state_features"][:, : batch.state_features.shape[1]] = _clipped(batch.state_features)
        if batch.plane_names:
            arrays["observation"] = batch.planes
        if self._features:
            arrays["action_features"][*legal, : batch.features.shape[1]] = _clipped(batch.features)
        if self._units:
            for key in ("unit_cells", "action_units", "action_cells"):
                arrays[key][:] = NONE
            units = batch.unit_games, np.arange(len(batch.units)) - batch.unit_offsets[batch.unit_games]
            arrays["units"][*units, : batch.units.shape[1]] = _clipped(batch.units)
            arrays["unit_cells"][units], arrays["action_cells"][legal] = batch.unit_cells, batch.action_cells
            arrays["action_units"][legal] = np.maximum(batch.action_units - batch.unit_offsets[legal[0]], NONE)
        return arrays


def _numbers(*shape: int) -> spaces.Box:
    return spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, shape, np.float32)


def _indexes(length: int, limit: int) -> spaces.Box:
    return spaces.Box(NONE, limit - 1, (length,), np.int16)


def _clipped(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return values.clip(-FEATURE_LIMIT, FEATURE_LIMIT)
