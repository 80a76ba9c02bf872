"""Whose secrets the page may show. People who share it take it over in turn."""

from collections.abc import Sequence

from tkenv import Game
from tkenv.ui import Json, Selection
from tkenv.ui.protocol import button, idle_controls

TAKE_OVER = "take over"  # the id of the button


class Screen:
    """It is not stored, so a game that is opened again begins with a hand-over."""

    def __init__(self, factions: Sequence[str], people: Sequence[str], has_secrets: bool) -> None:
        self._guarded = has_secrets and len(people) > 1
        self._fallback = (people or factions)[0]
        self._faction_turn = -1  # at the last call of `follow`
        self.viewer: str | None = None if self._guarded else self._fallback  # with None, it shows nobody's secrets
        self.awaited: str | None = None  # the faction that must take over before play goes on

    def follow(self, game: Game, deciding: str | None) -> None:
        """Call after every change. `deciding` is the faction whose person must decide now, if any.

        While agents play, a person keeps the screen until the faction turn ends.
        """
        before, self._faction_turn = self._faction_turn, game.view().faction_turn
        self.awaited = None
        if game.is_over or not self._guarded:
            self.viewer = deciding or self.viewer or self._fallback
        elif deciding is None:
            self.viewer = self.viewer if self._faction_turn == before else None
        elif deciding != self.viewer:
            self.viewer, self.awaited = None, deciding

    def take_over(self) -> None:
        self.viewer, self.awaited = self.awaited, None


def onlookers_controls(to_move: str | None, awaited: str | None) -> Json:
    """The `Controls` of a screen that nobody holds."""
    found, side = idle_controls(to_move, Selection()), (to_move or "").title()
    if awaited:
        found |= {
            "prompt": f"Pass the screen to the {side} player.",
            "buttons": [button(TAKE_OVER, f"Take over as {side}")],
        }
    return found
