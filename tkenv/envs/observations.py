"""What the environments observe. The spaces are larger than today's contents, so that they never have to change."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tkenv.engine.ruleset import Ruleset
from tkenv.play.game import View

DECISION_COLUMNS = 128
STATE_COLUMNS = 128
ACTION_COLUMNS = 192
FEATURE_LIMIT = 64.0

Observation = dict[str, NDArray[Any]]


def observation_space(rules: Ruleset[Any], features: bool) -> spaces.Dict:
    size, planes = rules.space.size, len(rules.definition.own_features.plane_names)
    parts: dict[str, spaces.Space[Any]] = {
        "observation": spaces.Box(-1, 1, (planes, *rules.plane_shape), np.float32),
        "action_mask": spaces.Box(0, 1, (size,), np.int8),
        "decision_kind": spaces.Box(0, 1, (DECISION_COLUMNS,), np.float32),
        "state_features": spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (STATE_COLUMNS,), np.float32),
    }
    if features:
        parts["action_features"] = spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (size, ACTION_COLUMNS), np.float32)
    return spaces.Dict(parts)


def observe_all(space: spaces.Dict, views: Sequence[View], *, never_empty: bool) -> Observation:
    """New arrays with a row for each view. See `mask_of` for `never_empty`."""
    arrays = {key: np.zeros((len(views), *(part.shape or ())), part.dtype) for key, part in space.items()}
    for row, view in enumerate(views):
        arrays["observation"][row] = view.planes()
        arrays["action_mask"][row] = mask_of(view, never_empty=never_empty)
        if (kind := view.decision_kind) is not None:
            arrays["decision_kind"][row, view.decision_kinds.index(kind)] = 1
        if "action_features" in arrays:
            batch = view.features()
            arrays["action_features"][row, batch.actions, : len(view.feature_names)] = _clipped(batch.features)
            overview = batch.state_features[0]
        else:
            overview = view.state_features()
        arrays["state_features"][row, : len(overview)] = _clipped(overview)
    return arrays


def observe(space: spaces.Dict, view: View, *, never_empty: bool) -> Observation:
    return {key: array[0] for key, array in observe_all(space, [view], never_empty=never_empty).items()}


def mask_of(view: View, *, never_empty: bool) -> NDArray[np.int8]:
    """With `never_empty` a finished game allows action 0, because a softmax over no action is NaN."""
    mask = np.zeros(view.num_actions, np.int8)
    mask[view.legal_actions() or ([0] if never_empty else [])] = 1
    return mask


def _clipped(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return values.clip(-FEATURE_LIMIT, FEATURE_LIMIT)
