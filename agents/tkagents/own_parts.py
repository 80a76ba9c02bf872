"""A class or function of a user's: importing it, calling it, and checking what it returns."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tkagents import bot_files
from tkagents.kernels import Floats
from tkenv import Batch
from tkenv.errors import AgentError
from tkenv.play.agents import blamed_on

LARGEST = 60_000.0  # samples are kept as float16


def _is_model(value: Any) -> bool:
    return inspect.isclass(value) and hasattr(value, "named_parameters")


def _is_function(value: Any) -> bool:
    return callable(value) and not inspect.isclass(value)


@dataclass(frozen=True)
class Part:
    """One class or function. Its attribute `planes` names those that it is to be given."""

    source: str
    member: Any

    @classmethod
    def load(cls, source: str, is_model: bool = False) -> "Part":
        kind = "subclass of torch.nn.Module" if is_model else "function"
        return cls(source, bot_files.import_member(source, kind, _is_model if is_model else _is_function)[0])

    @property
    def label(self) -> str:
        """As a checkpoint holds it, without its folder."""
        return Path(self.source).name

    @property
    def planes(self) -> list[str]:
        named = getattr(self.member, "planes", ())
        if isinstance(named, str | list | tuple):
            return [named] if isinstance(named, str) else list(named)
        raise self.fault(f"has planes = {named!r:.40}, which should be a list of names")

    def fault(self, what: str, method: str = "forward") -> AgentError:
        """For what has no traceback, the line is that of the `def`."""
        code = getattr(inspect.unwrap(getattr(self.member, method, self.member)), "__code__", None)
        return AgentError(
            f"{self.label} {what}" + (f" ({code.co_filename}, line {code.co_firstlineno})" if code else "")
        )

    def given(self, batch: Batch) -> Batch:
        """With its own planes alone, in its order."""
        if (planes := tuple(self.planes)) == batch.plane_names:
            return batch
        return batch._replace(planes=batch.planes[:, list(map(batch.plane_names.index, planes))], plane_names=planes)

    def call(self, batch: Batch) -> Any:
        """It may not change the batch, which others read too."""
        shown = self.given(batch)._asdict()
        for name, array in shown.items():
            if isinstance(array, np.ndarray):
                shown[name] = array.view()
                shown[name].flags.writeable = False
        with blamed_on(f"{self.label} failed"):
            return self.member(Batch(**shown))

    def numbers(self, values: Any, count: int, each: str, what: str = "returned") -> Floats:
        try:
            array = np.asarray(values, np.float32)
        except (TypeError, ValueError, RuntimeError):
            array = np.zeros((), np.float32)
        self.check_shape(array.shape if array.ndim else values, count, each, what)
        if not (np.abs(array) <= LARGEST).all():
            raise self.fault(f"{what} numbers that are not finite, or beyond {LARGEST:,.0f}")
        return array

    def check_shape(self, shape: Any, count: int, each: str, what: str = "returned") -> None:
        """`shape` is the value itself if that has none."""
        if not isinstance(shape, tuple) or shape != (count,):
            found = f"the shape {tuple(shape)}" if isinstance(shape, tuple) else f"a {type(shape).__name__}"
            raise self.fault(f"{what} {found}, and not the shape ({count},): one number for each {each}")
