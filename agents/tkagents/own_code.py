"""A user's model, features and potential, and which of them a checkpoint needs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tkagents.kernels import Floats
from tkagents.network import Own
from tkagents.own_parts import Part
from tkagents.sources import is_code
from tkenv import Batch
from tkenv.engine.observer import plane_numbers
from tkenv.errors import AgentError, TkError


class OwnCode:
    """Any of the three may be None."""

    def __init__(self, model: str | None = None, features: str | None = None, potential: str | None = None) -> None:
        self.features, self.potential = (Part.load(each) if each else None for each in (features, potential))
        self.model: Any = None  # an `OwnModel`. Playing needs no PyTorch without one
        self._parts = [each for each in (self.features, self.potential) if each]
        if model:
            from tkagents.own_model import OwnModel

            self.model = OwnModel(Part.load(model, is_model=True))
            self._parts.append(self.model.part)

    def observe(self, source: Any, **which: Any) -> Batch:
        """All that the parts need of a `VectorGame` or a `View`."""
        for part in self._parts:
            try:
                plane_numbers(part.planes, source.plane_names)
            except AgentError:
                raise
            except TkError as problem:
                raise part.fault(f"cannot have its planes: {problem}") from None
        planes = list(dict.fromkeys(name for part in self._parts for name in part.planes))
        batch: Batch = source.observe(True, planes=planes, units=True, **which)
        return batch

    def extended(self, batch: Batch, expected: Sequence[str] | None = None) -> Batch:
        """With the user's features after the game's. `expected` are the names that they must have."""
        if (part := self.features) is None:
            return batch
        if not isinstance(columns := part.call(batch), Mapping) or not all(isinstance(name, str) for name in columns):
            raise part.fault(f"returned a {type(columns).__name__}, and not a dictionary of columns by name")
        for name in (each for each in columns if each in batch.feature_names or each.startswith("identity_")):
            raise part.fault(f"returned the feature {name!r}, whose name is the game's own; choose another")
        if expected is not None and set(columns) != set(expected):
            raise part.fault(f"returned the features {list(columns)}, and the network was made for {list(expected)}")
        names, count = tuple(columns if expected is None else expected), len(batch.actions)
        added = [part.numbers(columns[name], count, "action", f"returned for {name!r}") for name in names]
        features = np.column_stack([batch.features, *added])
        return batch._replace(features=features, feature_names=batch.feature_names + names)

    def potentials(self, batch: Batch) -> Floats | float:
        part = self.potential
        return part.numbers(part.call(batch), len(batch.to_move), "game") if part else 0.0

    def describe(self, batch: Batch) -> Own | None:
        """What a checkpoint must know of the code. `batch` is any that `observe` gave."""
        if not (self.model or self.features):
            return None
        seen, features = self.extended(batch), self.features.label if self.features else None
        own = Own(features=features, added=seen.feature_names[len(batch.feature_names) :])
        inputs = {name: getattr(seen, name) for name in Own.INPUTS}
        return own.model_copy(update={"model": self.model.part.label, "inputs": inputs}) if self.model else own


def code_for(own: Own | None, named: Sequence[str], origin: str) -> list[str | None]:
    """A checkpoint's model and features, among the code that the user has named. Nothing is imported yet."""
    needed = [own.model, own.features] if own else [None, None]
    picked = [label and _namesake(label, named) for label in needed]
    if [each is None for each in picked] != [each is None for each in needed]:
        labels = list(filter(None, needed))
        raise AgentError(
            f"{origin} plays with code of its trainer's, {' and '.join(labels)}, which a checkpoint never runs by "
            f"itself. If you trust that code, name it where it lies: {'+'.join([origin, *labels])}"
        )
    return picked


def _namesake(label: str, named: Sequence[str]) -> str | None:
    """Its file may have been moved or renamed."""
    alike = [each for each in named if is_code(each) and each.rpartition(":")[2] == label.rpartition(":")[2]]
    return min(alike, key=lambda each: Path(each).name != label, default=None)
