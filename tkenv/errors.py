"""The errors that input can cause."""

from typing import NamedTuple

Key = tuple[str | int, ...]


class Problem(NamedTuple):
    """One fault in a file."""

    key: Key
    text: str
    file: str = ""
    line: int | None = None


class TkError(Exception):
    """Base of every error caused by input; its message names the cause."""

    problems: tuple[Problem, ...] = ()  # of a file, where they could be told apart


class IllegalActionError(TkError, ValueError):
    """The action is not legal now. The game is unchanged."""


class ScenarioError(TkError, ValueError):
    """A scenario or data pack is missing or invalid."""


class SaveError(TkError, ValueError):
    """A saved game cannot be written or read."""


class AgentError(TkError, ValueError):
    """An agent cannot be found or loaded."""
