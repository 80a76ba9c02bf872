"""Which decisions need no person, and playing them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tkapp.server.engine import step_for_a_person
from tkapp.server.roster import HUMAN, adviser, has_adviser
from tkapp.server.store import Record
from tkenv import Game, View
from tkenv.play.agents import Agent
from tkenv.ui import Presenter, rolls
from tkenv.ui.duties import best_of, pass_of
from tkenv.ui.standing_orders import standing_order


class Wishes(NamedTuple):
    """What people have asked for that lasts no longer than a turn. It is not stored."""

    errand: tuple[str, Hashable] | None = None  # a faction's phase that the AI is to finish
    ending: tuple[str, int] | None = None  # a faction turn in which all that is left is declined
    held: tuple[str, int] | None = None  # a phase in which standing orders wait, since their moves were undone
    opened: frozenset[tuple[str, int, str]] = frozenset()  # routine duties that are asked in a faction turn


class Plan(NamedTuple):
    """Why a decision needs no person. Those from "skip" on are quick, and are played within a person's click."""

    reason: Literal["bot", "errand", "order", "skip", "chore"]
    action: int | None = None  # with None, an agent is still to be asked


@dataclass
class Autoplay:
    presenter: Presenter
    record: Record
    wishes: Wishes
    decided_for: set[str] = field(default_factory=set)  # the factions whose decisions `play` has taken
    has_ordered: bool = False  # whether any of them followed a standing order
    skipped: dict[str, Game] = field(default_factory=dict)  # the game at each routine duty that was passed over

    def plan(self, game: Game) -> Plan | None:
        view, presenter, wishes = game.view(), self.presenter, self.wishes
        if view.is_over:
            return None
        if self.record.seats[view.faction].agent != HUMAN:
            return None if self.record.settings.paused else Plan("bot")
        if wishes.errand == (view.faction, presenter.phase(view)):
            return Plan("errand")
        if has_adviser(view.info):
            if self.record.settings.auto_defence and presenter.is_routine(view):
                return Plan("errand")
            if wishes.held != (view.faction, view.phase) and (order := self.order(view)) is not None:
                return Plan("order", order)
        passing = pass_of(view)
        if passing is not None and wishes.ending == (view.faction, view.faction_turn) and presenter.may_pass(view):
            return Plan("chore", passing)
        if passing is not None and self._skips(game, view, passing):
            return Plan("skip", passing)
        return Plan("chore", view.legal_actions()[0]) if presenter.cannot_matter(view) else None

    def order(self, view: View) -> int | None:
        handed = {name for name, way in self.record.duties.get(view.faction, {}).items() if way == "ai"}
        marches = self.record.marches.get(view.faction, {})
        if not (handed or marches):
            return None
        return standing_order(self.presenter, view, handed, marches, adviser(view.info).ranking)

    def _skips(self, game: Game, view: View, passing: int) -> bool:
        """A question that could not be opened again afterwards is passed over only if the AI would decline it too."""
        duty = self.presenter.duty_of(view)
        if duty is None or not (routine := self.presenter.duties[duty].routine) or not has_adviser(view.info):
            return False
        if (
            duty in self.record.duties.get(view.faction, {})
            or (view.faction, view.faction_turn, duty) in self.wishes.opened
            or self.presenter.is_pressing(view)
        ):
            return False
        (trial := game.clone()).step(passing)
        reversible = (rolls(trial), trial.to_move) == (rolls(game), game.to_move)
        return (routine == "always" and reversible) or best_of(view, adviser(view.info).ranking) == passing

    def play(self, game: Game, bot: Callable[[str], Agent] | None, wanted: Callable[[], bool] = lambda: True) -> None:
        """Play on until a person must decide, the faction turn ends, or the result is no longer wanted.

        Without `bot` it stops before any agent's choice.
        """
        turn = game.view().faction_turn
        while wanted():
            view, plan = game.view(), self.plan(game)
            if plan is None and self.wishes.ending and self.wishes.ending[0] == view.faction:
                self.wishes = self.wishes._replace(ending=None)
            if plan is None or (bot is None and plan.reason not in ("skip", "chore")):
                return
            if plan.reason == "skip":
                self.skipped.setdefault(self.presenter.duty_of(view) or "", game.clone())
            elif plan.reason == "bot":
                self.skipped.clear()
            self.decided_for.add(view.faction)
            self.has_ordered |= plan.reason == "order"
            agent = bot(view.faction) if bot and plan.reason == "bot" else None
            if agent is not None:
                game.step(agent.act(view))
            else:
                step_for_a_person(game, adviser(view.info).act(view) if plan.action is None else plan.action)
            view, errand = game.view(), self.wishes.errand
            is_new_turn = view.is_over or view.faction_turn != turn
            if errand and (is_new_turn or (errand[0] == view.faction and errand[1] != self.presenter.phase(view))):
                self.wishes = self.wishes._replace(errand=None)
            if is_new_turn and bot:
                return
