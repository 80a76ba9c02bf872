"""The options of an environment's `reset`."""

from collections.abc import Mapping
from typing import Any

from tkenv.errors import TkError
from tkenv.files import unknown


def check_options(options: Mapping[str, Any] | None, known: tuple[str, ...] = (), ignored: str | None = None) -> None:
    if options is not None and not isinstance(options, Mapping):
        raise TkError(f"the options of reset are a dictionary, not {options!r}")
    for name in options or ():
        if name not in (*known, ignored):
            fixed = "the scenario and the seats are set when an environment is made"
            raise TkError(f"{unknown('reset option', name, known)} ({fixed})")
