"""Makes any game playable from its actions, its scene and its events. A game overrides what it can show better."""

from collections.abc import Container, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.engine.agenda import push
from tkenv.engine.events import Event
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import IllegalActionError
from tkenv.jit.records import NONE, copy_of
from tkenv.play.agents import Agent
from tkenv.play.game import Game, View
from tkenv.ui.drawing import Drawing
from tkenv.ui.narrator import KnownStacks, Narrator
from tkenv.ui.protocol import Gesture, Json, Milestone, Response, Selection, Tutorial, button, idle_controls

NOTHING = Selection()


class ReplayPosition(Game):
    """A position that is only looked at, since the log that it was rebuilt from lacks the secrets."""

    def _play(self, action: int | None) -> None:
        self._legal = ()


class Presenter(Drawing):
    """Of one scenario. It keeps nothing about any game, and may be shared between threads."""

    tutorial: Tutorial | None = None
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
        found = self.picks(view) | {"prompt": self.prompt(view)}
        for each in self.counters(view):
            if each.name and each.name == view.subject and each.place in self.names.hexes:
                found |= {"focus": each.place, "selection": Selection(pieces=(each.name,)).model_dump()}
        return found

    def picks(self, view: View, but: Container[str | None] = ()) -> Json:
        """Hexes and pieces are highlighted, and whatever else can be picked is a button. `but` are options."""
        found: Json = {"hexes": {}, "pieces": [], "buttons": []}
        units, warnings = {each.name: each for each in self.counters(view)}, self.warnings(view)
        for number in view.legal_actions():
            action, label, risks = view.action(number), view.describe(number), warnings.get(number, ())
            if action.hex in self.names.hexes:
                tip = " ".join([f"{label}.", *risks])
                found["hexes"][action.hex] = {"label": "", "tone": "risky" if risks else "go", "tip": tip}
            elif action.option not in but:
                unit = units.get(action.unit) if action.unit else None
                primary = action.option is not None and action.option == self.harmless_options.get(view.decision_kind)
                found["buttons"].append(button(f"{action.kind}:{getattr(action, action.kind)}", label, unit, primary))
                found["pieces"] += [unit.name] if unit and unit.place in self.names.hexes else []
        return found

    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        """Act on a faction's gesture, which may play several actions of its own. Keep the game only if not refused."""
        if gesture.clear or gesture.button == "clear":
            return Response(NOTHING)
        return self.obey(game, game.view(faction), selection, gesture) if playing else Response(inspected(gesture))

    def obey(self, game: Game, view: View, selection: Selection, gesture: Gesture) -> Response:
        kind, _, name = (gesture.button or "").partition(":")
        picks = [(kind, name)] if gesture.button else [("unit", gesture.piece or ""), ("hex", gesture.hex or "")]
        if any(try_pick(game, *pick) for pick in picks):
            return Response(NOTHING)
        return Response(
            inspected(gesture), None if gesture.piece else f"That is not on offer. {view.prompt.rstrip('.')}."
        )

    def hint(self, game: Game, agent: Agent) -> tuple[Json, Selection]:
        """The agent's choice in words, and a selection that shows it. The game is not changed."""
        view = game.view()
        return self.advice(view, agent.act(view))

    def advice(self, view: View, number: int) -> tuple[Json, Selection]:
        action = view.action(number)
        about = f"{view.subject}: " if action.option and view.subject else ""
        pieces = [name for name in self.position(view) if name == (action.unit or view.subject)]
        hint = {"text": f"{about}{view.describe(number)}.", "hex": action.hex, "pieces": pieces}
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


def try_pick(game: Game, kind: str, name: str | None) -> bool:
    """Play a pick, if it is legal."""
    picked: dict[str, Any] = {kind: int(name[:9]) if kind == "amount" and name and name.isdecimal() else name}
    try:
        game.step(game.view().find_action(None, **picked))
    except IllegalActionError:
        return False
    return True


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


def presenter_for(game: Game) -> Presenter:
    return _presenter(game._rules)


def presenter_of(scenario: Scenario) -> Presenter:
    """Without starting a game, which would compile its rules."""
    return _presenter(load_ruleset(scenario))


@lru_cache(maxsize=32)
def _presenter(rules: Ruleset[Any]) -> Presenter:
    presenter: Presenter = (rules.definition.presenter or Presenter)(rules)
    return presenter
