"""What must hold of any game, as a check that its tests can call."""

from tkenv.testing.conformance import check_game

__all__ = ["check_game"]
