"""Which decisions need no person, and playing them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tkapp.server.roster import HUMAN, adviser, has_adviser
from tkapp.server.store import Seat, Settings
from tkenv import Game, View
from tkenv.play.agents import Agent
from tkenv.ui import Presenter


class Errand(NamedTuple):
    """A phase that a person has asked the AI to finish."""

    faction: str
    phase: Hashable


@dataclass
class Autoplay:
    presenter: Presenter
    seats: Mapping[str, Seat]
    settings: Settings
    errand: Errand | None
    decided_for: set[str] = field(default_factory=set)  # the factions whose decisions `play` has taken

    def is_person(self, faction: str | None) -> bool:
        return faction is not None and self.seats[faction].agent == HUMAN

    def takes(self, view: View) -> bool:
        """Whether an agent takes this decision now. The view is that of the faction to move."""
        if view.is_over:
            return False
        if not self.is_person(view.faction):
            return not self.settings.paused
        if self.errand == (view.faction, self.presenter.phase(view)):
            return True
        return self.settings.auto_defence and has_adviser(view.info) and self.presenter.is_routine(view)

    def play(self, game: Game, bot: Callable[[str], Agent], wanted: Callable[[], bool]) -> None:
        """Play on until a person must decide, the faction turn ends, or the result is no longer wanted."""
        view = game.view()
        phase, turn = self.presenter.phase(view), self._faction_turn(view)
        while self.takes(view) and wanted():
            own = not self.is_person(view.faction)
            self.decided_for.add(view.faction)
            game.step((bot(view.faction) if own else adviser(view.info)).act(view))
            view = game.view()
            if view.is_over:
                return
            before, phase = phase, self.presenter.phase(view)
            if phase != before and self._faction_turn(view) != turn:
                self.errand = None
                return
            if self.errand and self.errand.faction == view.faction and self.errand.phase != phase:
                self.errand = None

    def _faction_turn(self, view: View) -> tuple[int, str]:
        status = self.presenter.status(view)
        return status["turn_number"], status["phasing"]
