"""The errors that input can cause."""


class TkError(Exception):
    """Base of every error caused by input; its message names the cause."""


class IllegalActionError(TkError, ValueError):
    """The action is not legal now. The game is unchanged."""


class ScenarioError(TkError, ValueError):
    """A scenario or data pack is missing or invalid."""


class SaveError(TkError, ValueError):
    """A saved game cannot be written or read."""


class AgentError(TkError, ValueError):
    """An agent cannot be found or loaded."""
