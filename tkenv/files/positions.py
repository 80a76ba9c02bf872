"""The key `position`, by which a scenario of any game starts in the middle of one. It holds what a save does."""

from typing import Any

from tkenv.files.tidy import REMOVE

POSITION = "position"
NULL = "(none)"  # TOML has no null


def as_stated(value: Any) -> Any:
    return _swapped(value, None, NULL)


def as_saved(value: Any) -> Any:
    return _swapped(value, NULL, None)


def _swapped(value: Any, old: Any, new: Any) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(each, old, new) for key, each in value.items()}
    return new if value == old else value


def laid_over(base: Any, change: Any) -> Any:
    """Its keys are the program's own, so they are taken exactly as they are spelt."""
    if not isinstance(change, dict):
        return change
    base = base if isinstance(base, dict) else {}
    merged = base | {key: laid_over(base.get(key), each) for key, each in change.items()}
    return {key: each for key, each in merged.items() if each != REMOVE}
