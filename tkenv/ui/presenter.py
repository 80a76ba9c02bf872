"""Makes any game playable from its actions, its scene and its events. A game overrides what it can show better."""

from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.engine.agenda import push
from tkenv.engine.events import Event
from tkenv.engine.ruleset import Ruleset
from tkenv.jit.records import NONE, copy_of
from tkenv.play.agents import Agent
from tkenv.play.game import Game, View
from tkenv.ui.drawing import Drawing
from tkenv.ui.narrator import KnownStacks, Narrator
from tkenv.ui.orders import Orders, try_pick
from tkenv.ui.protocol import (
    GONE,
    NOTHING,
    Gesture,
    Json,
    Milestone,
    Response,
    Selection,
    Tutorial,
    button,
    idle_controls,
    target,
)

_DETOURS = ("stay", "another unit", "elsewhere")


class ReplayPosition(Game):
    """A position that is only looked at, since the log that it was rebuilt from lacks the secrets."""

    def _play(self, action: int | None) -> None:
        self._legal = ()


class Presenter(Drawing):
    """Of one scenario. It keeps nothing about any game, and may be shared between threads."""

    tutorial: Tutorial | None = None
    orders: Callable[[View], Orders] | None = None  # of a game whose moves and attacks have the usual steps
    routine_decisions: Container[str | None] = ()  # a defender's chores, which a person may leave to the AI
    revealing_events: Container[str] = ()  # they give a secret away; like a die roll, that cannot be undone
    # By kind of decision, the option that Enter picks. It should be one that gives nothing up.
    harmless_options: Mapping[str | None, str] = {}
    stacked: Container[str] = ()  # the counters whose events give their levels

    def __init__(self, rules: Ruleset[Any]) -> None:
        super().__init__(rules)
        self.goals = [rules.info.description]
        self.has_secrets = rules.definition.conceal is not None  # whether one faction may know what another may not

    def controls(self, view: View, selection: Selection, playing: bool) -> Json:
        """`playing` is whether a person decides now for the view's faction; otherwise pieces can only be inspected."""
        found = idle_controls(view.to_move, selection) | {"info": self.inspect(view, selection)}
        return found | self.offer(view, selection) if playing and view.legal_actions() else found

    def inspect(self, view: View, selection: Selection) -> list[str]:
        """Lines about the selected pieces."""
        return []

    def prompt(self, view: View) -> str:
        return view.prompt

    def warnings(self, view: View) -> Mapping[int, Sequence[str]]:
        """For the actions that pick a hex, what speaks against each."""
        return {}

    def offer(self, view: View, selection: Selection) -> Json:
        """The parts of the `Controls` that a decision fills in."""
        orders = self.orders and self.orders(view)
        if orders and (orders.is_marching or orders.targets):
            return orders.offer_moves(selection) if orders.is_marching else orders.offer_attacks(selection)
        return self.offer_picks(view, selection)

    def offer_picks(self, view: View, selection: Selection) -> Json:
        found = self.picks(view) | {"prompt": self.prompt(view)}
        for each in self.counters(view):
            if each.name and each.name == view.subject and each.place in self.names.hexes:
                found |= {"focus": each.place, "selection": Selection(pieces=(each.name,)).model_dump()}
        return found

    def picks(self, view: View) -> Json:
        """Hexes and pieces are highlighted, and whatever else can be picked is a button."""
        found: Json = {"hexes": {}, "pieces": [], "buttons": []}
        units, warnings = {each.name: each for each in self.counters(view)}, self.warnings(view)
        for number in view.legal_actions():
            action, label, risks = view.action(number), view.describe(number), warnings.get(number, ())
            if action.hex in self.names.hexes:
                found["hexes"][action.hex] = target(f"{label}.", risks=risks)
            else:
                unit = units.get(action.unit) if action.unit else None
                primary = action.option is not None and action.option == self.harmless_options.get(view.decision_kind)
                piece = (action.unit, unit.face) if action.unit and unit else None
                found["buttons"].append(button(f"{action.kind}:{getattr(action, action.kind)}", label, piece, primary))
                found["pieces"] += [unit.name] if unit and unit.place in self.names.hexes else []
        return found

    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        """Act on a faction's gesture, which may play several actions of its own. Keep the game only if not refused."""
        if gesture.clear or gesture.button == "clear":
            return Response(NOTHING)
        view, hexes = game.view(faction), self.map_info()["hexes"]
        orders = self.orders and self.orders(view)
        if gesture.button is None and gesture.hex not in hexes:
            return Response(selection, "There is no such hex.")
        if orders and orders.place(gesture.piece or "") != gesture.hex:
            gesture = gesture.model_copy(update={"piece": None})
        if not (playing and view.legal_actions()):
            shown = orders.inspected(gesture) if orders else inspected(gesture)
            return Response(selection, "It is not your decision.") if gesture.button else Response(shown)
        if orders and (orders.is_marching or orders.targets):
            return (orders.move if orders.is_marching else orders.fight)(game, selection, gesture)
        if gesture.button is None:
            return self.click(game, view, selection, gesture)
        kind, _, name = (gesture.button or "").partition(":")
        return Response(NOTHING) if try_pick(game, kind, name) else Response(selection, GONE)

    def click(self, game: Game, view: View, selection: Selection, gesture: Gesture) -> Response:
        if try_pick(game, "unit", gesture.piece) or try_pick(game, "hex", gesture.hex):
            return Response(NOTHING)
        refusal = None if gesture.piece else f"That is not on offer. {view.prompt.rstrip('.')}."
        return Response(inspected(gesture), refusal)

    def hint(self, game: Game, agent: Agent) -> tuple[Json, Selection]:
        """The agent's choice in words, and a selection that shows it. The game is not changed.

        It looks past the units that the agent would leave where they are, and past its detours, but never past a die.
        """
        start = view = (trial := game.view().sample_game(0)).view()
        orders = self.orders and self.orders(start)
        while True:
            action = view.action(number := agent.act(view))
            if not orders or orders.under_way or not (view.decision_kind == "choose unit" or action.option in _DETOURS):
                return self.advice(view, number)
            said = "Leave the remaining units where they are" if orders.is_marching else view.describe(number)
            trial.step(number)
            view, kinds = trial.view(), (start.decision_kind, "choose unit", "choose support")
            if rolls(trial) or view.phase != start.phase or view.decision_kind not in kinds:
                return {"text": f"{said}.", "hex": None, "pieces": []}, NOTHING

    def advice(self, view: View, number: int) -> tuple[Json, Selection]:
        action = view.action(number)
        orders = self.orders and self.orders(view)
        pieces = [name for name in self.position(view) if name == (action.unit or view.subject)]
        hint = {"text": f"{view.describe(number)}.", "hex": action.hex, "pieces": pieces}
        if orders and action.hex and orders.targets:
            return hint, Selection(pieces=tuple(orders.attack(action.hex).chosen), hex=action.hex)
        return hint, Selection(pieces=tuple(pieces))

    def is_routine(self, view: View) -> bool:
        return view.decision_kind in self.routine_decisions and view.to_move != view.phasing

    def reveals(self, events: Sequence[Event]) -> bool:
        return any(event.kind in self.revealing_events for event in events)

    def phase(self, view: View) -> Hashable:
        """Equal for all decisions that "finish this phase" covers."""
        return view.is_over, view.phase

    def lesson(self, view: View, selection: Selection) -> Json | None:
        """The tutorial's advice for this moment."""
        return None

    def narrator(self) -> Narrator:
        return Narrator(self.rules, self.stacked)

    def milestones(self, events: Sequence[Event]) -> list[Milestone]:
        """The start of every faction's turn, from what the events record. The final position is not among them."""
        rules, narrator, found = self.rules, self.narrator(), list[Milestone]()
        course, types, segments = rules.opening(0), rules.definition.events.types, rules.name_tables["segment"]
        for index, event in enumerate(events):
            details = event.details
            if event.kind == "segment" and (details["turn"], details["faction"]) != (narrator.turn, narrator.phasing):
                course.turn = self.names.turns.number(str(details["turn"]))
                course.phasing = self.names.factions.number(str(details["faction"]))
                course.segment = {name: number for number, name in segments.items()}[str(details["segment"])]
                self.lay_out(state := copy_of(course), narrator.known)
                push(state.agenda, 0, state.phasing, NONE, rules.definition.steps.nowhere, 0, 0)  # any decision
                rules.reindex(state)
                game = ReplayPosition._resume(rules, state, events[:index])
                found.append(
                    Milestone(len(narrator.beats), f"{details['turn']}: {str(details['faction']).title()} turn", game)
                )
            elif event.kind == "record" and rules.ledger:
                rules.ledger.apply(course, event)
            elif event.kind in types and (replay := types[event.kind].replay):
                replay(rules, course, event)
            narrator.feed([event])
        return found

    def lay_out(self, state: Any, known: KnownStacks) -> None:
        """Put a position's counters where the events have left them."""
        for name, (place, face) in known.loose.items():
            counter = state.counters[self.names.counter(name)]
            counter.place, counter.face = self.names.places.number(place), face


def inspected(gesture: Gesture) -> Selection:
    return Selection(pieces=(gesture.piece,) if gesture.piece else ())


def rolls(game: Game) -> int:
    """How many dice have been rolled. Nothing before a roll may be undone."""
    return int(game._state.dice.rolls)


def view_for(game: Game, viewer: str | None) -> View:
    """With no viewer, it is from the side of the faction to move, but without its secrets or anyone else's."""
    view = game.view(viewer)
    if viewer is None:
        for faction in game.factions:
            game._rules.conceal(view._state, faction)
        view._legal = ()
    return view


def presenter_for(game: Game | View) -> Presenter:
    return _presenter(game._rules)


def presenter_of(scenario: Scenario) -> Presenter:
    """Without starting a game, which would compile its rules."""
    return _presenter(load_ruleset(scenario))


@lru_cache(maxsize=32)
def _presenter(rules: Ruleset[Any]) -> Presenter:
    presenter: Presenter = (rules.definition.presenter or Presenter)(rules)
    return presenter
