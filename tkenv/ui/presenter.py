"""Makes any game playable from its actions, its scene and its events. A game overrides what it can show better."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.engine.agenda import push, top
from tkenv.engine.events import Event
from tkenv.engine.ruleset import Ruleset
from tkenv.jit.records import NONE, copy_of
from tkenv.play.game import Game, View
from tkenv.ui.drawing import Drawing
from tkenv.ui.duties import Duty, Ranking
from tkenv.ui.hints import Reasons, best_choices, decision_to_advise, reasons_for
from tkenv.ui.lookahead import cannot_matter, retreats
from tkenv.ui.narrator import KnownStacks, Narrator, locate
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

_LAST_STRAWS = 8  # a decision with more actions than this is taken to matter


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
    duties: Mapping[str, Duty] = {}  # by an id that is stored
    reasons: Reasons = MappingProxyType({})
    retreat_kinds: Container[str | None] = ()  # decisions that go hex by hex, and are offered as whole paths
    interchangeable_kinds: Container[str | None] = ()  # not asked if every answer leaves like counters in like places

    def __init__(self, rules: Ruleset[Any]) -> None:
        super().__init__(rules)
        if not self.orders:
            self.theatres = {}  # only its moves could be handed over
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
        found = self.offer_picks(view, selection)
        if view.decision_kind in self.retreat_kinds:
            for hex_, (_, losses) in retreats(view).items():
                risks = [f"It costs {losses} step{'s' * (losses > 1)} on the way."] * bool(losses)
                found["hexes"][hex_] = target(f"Retreat all the way to {locate(self.rules, hex_)}.", "go", "end", risks)
        if view.decision_kind == "advance":
            found["buttons"][:0] = [button("advance all", "Advance all"), button("advance none", "Advance none")]
        return found

    def offer_picks(self, view: View, selection: Selection) -> Json:
        found = self.picks(view) | {"prompt": self.prompt(view)}
        for each in self.counters(view):
            if each.name and each.name == view.subject and self.is_drawn(each.place):
                found |= {"focus": each.place, "selection": Selection(pieces=(each.name,)).model_dump()}
        return found

    def picks(self, view: View) -> Json:
        """Hexes and pieces are highlighted, and whatever else can be picked is a button."""
        found: Json = {"hexes": {}, "pieces": [], "buttons": []}
        units, warnings = {each.name: each for each in self.counters(view)}, self.warnings(view)
        for number in view.legal_actions():
            action, label, risks = view.action(number), view.describe(number), warnings.get(number, ())
            if self.is_drawn(action.hex):
                found["hexes"][action.hex] = target(f"{label}.", risks=risks)
            else:
                unit = units.get(action.unit) if action.unit else None
                primary = action.option is not None and action.option == self.harmless_options.get(view.decision_kind)
                piece = (action.unit, unit.face) if action.unit and unit else None
                found["buttons"].append(button(f"{action.kind}:{getattr(action, action.kind)}", label, piece, primary))
                found["pieces"] += [unit.name] if unit and self.is_drawn(unit.place) else []
        return found

    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        """Act on a faction's gesture, which may play several actions of its own. Keep the game only if not refused."""
        if gesture.clear or gesture.button == "clear":
            return Response(NOTHING)
        selection = NOTHING if gesture.afresh else selection
        view, hexes = game.view(faction), self.map_info()["hexes"]
        orders = self.orders and self.orders(view)
        if gesture.button is None and gesture.hex not in hexes:
            return Response(selection, "There is no such hex.")
        if orders and orders.place(gesture.piece or "") != gesture.hex:
            gesture = gesture.model_copy(update={"piece": None})
        if not (playing and view.legal_actions()):
            shown = orders.inspected(gesture) if orders else inspected(gesture)
            return Response(selection, "It is not your decision.") if gesture.button else Response(shown)
        if view.decision_kind == "advance" and gesture.button in ("advance all", "advance none"):
            return self._advance(game, view, gesture.button == "advance all")
        if view.decision_kind in self.retreat_kinds and (way := retreats(view).get(gesture.hex or "")):
            for number in way[0]:
                game.step(number)
            return Response(NOTHING)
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

    def _advance(self, game: Game, start: View, forward: bool) -> Response:
        """Into the hex that was attacked, for as long as it has room."""
        hex_ = self.battle_hex(start)
        while ((view := game.view()).decision_kind, view.phase) == (start.decision_kind, start.phase):
            if not (forward and hex_ and self.has_room(view, hex_) and try_pick(game, "hex", hex_)):
                try_pick(game, "option", "stay")
        return Response(NOTHING)

    def has_room(self, view: View, hex_: str) -> bool:
        """For the decision's unit."""
        return True

    def battle_hex(self, view: View) -> str | None:
        return None

    def place_in_question(self, view: View) -> str | None:
        """The hex that a decision is about."""
        frame, places = top(view._state.agenda), self.names.places
        unit = None if frame.unit == NONE else places[view._state.counters[frame.unit].place]
        return next((at for at in (self.battle_hex(view), places[frame.place], unit) if at in self.names.hexes), None)

    def duty_of(self, view: View) -> str | None:
        return next((name for name, duty in self.duties.items() if view.decision_kind in duty.kinds), None)

    def is_pressing(self, view: View) -> bool:
        """Whether a routine decision is asked all the same, since something that the player has begun depends on it."""
        return False

    def may_pass(self, view: View) -> bool:
        """Whether "End turn" declines this decision."""
        if view.decision_kind == "move":
            return bool(self.orders and not self.orders(view).crowded())
        duty = self.duties.get(self.duty_of(view) or "")
        return view.decision_kind == "attack" or bool(duty and duty.routine)

    def likeness(self, name: str) -> Hashable:
        """Equal for counters that differ only in their names."""
        return name

    def cannot_matter(self, view: View) -> bool:
        def outcome(after: View) -> Hashable:
            pieces = self.position(after).items()
            return frozenset(Counter((self.likeness(name), *at.values()) for name, at in pieces).items())

        few = view.decision_kind in self.interchangeable_kinds and len(view.legal_actions()) <= _LAST_STRAWS
        return few and cannot_matter(view, outcome)

    def hint(self, view: View, ranking: Ranking, selection: Selection = NOTHING) -> tuple[Json, Selection]:
        """The best choices in words, and a selection that shows the first."""
        now = decision_to_advise(view, self.orders and self.orders(view), selection, ranking)
        if now is None:
            return {
                "text": "Leave the remaining units where they are.",
                "hex": None,
                "pieces": [],
                "choices": [],
            }, NOTHING
        numbers = best_choices(now, ranking)
        choices = [
            self.advice(now, number)[0] | {"reasons": [*self.remarks(now, number), *reasons]}
            for number, reasons in zip(numbers, reasons_for(now, numbers, self.reasons), strict=True)
        ]
        hint, shown = self.advice(now, numbers[0])
        return hint | {"choices": choices}, shown

    def remarks(self, view: View, number: int) -> list[str]:
        """What a hint says of an action before its `reasons`."""
        hex_ = view.action(number).hex
        odds = self.orders(view).attack(hex_).odds if self.orders and hex_ and view.decision_kind == "attack" else None
        return [f"The odds are {odds['column']}."] if odds and odds["column"] else []

    def advice(self, view: View, number: int) -> tuple[Json, Selection]:
        action = view.action(number)
        orders = self.orders and self.orders(view)
        pieces = [name for name in self.position(view) if name == (action.unit or view.subject)]
        text = view.describe(number)
        if action.hex and text.endswith(action.hex):
            text = text.removesuffix(action.hex) + locate(self.rules, action.hex)
        hint = {"text": f"{text}.", "hex": action.hex, "pieces": pieces}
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
        return Narrator(self.rules, self.stacked, self.map_boxes)

    def milestones(self, events: Sequence[Event]) -> list[Milestone]:
        """The start of every faction's turn, from what the events record. The final position is not among them."""
        rules, narrator, found = self.rules, self.narrator(), list[Milestone]()
        course, segments = rules.opening(0), rules.name_tables["segment"]
        for index, event in enumerate(events):
            details = event.details
            if event.kind == "segment" and (heading := narrator.turn_heading(event)):
                course.turn = self.names.turns.number(str(details["turn"]))
                course.phasing = self.names.factions.number(str(details["faction"]))
                course.segment = {name: number for number, name in segments.items()}[str(details["segment"])]
                self.lay_out(state := copy_of(course), narrator.known)
                push(state.agenda, 0, state.phasing, NONE, rules.definition.steps.nowhere, 0, 0)  # any decision
                rules.reindex(state)
                game = ReplayPosition._resume(rules, state, events[:index])
                found.append(Milestone(len(narrator.beats), heading, game))
            elif event.kind == "record" and rules.ledger:
                rules.ledger.apply(course, event)
            else:
                self.recall(course, event)
            narrator.feed([event])
        return found

    def recall(self, state: Any, event: Event) -> None:
        """Write into a replay's position what an event says, besides where the counters are."""
        if (declared := self.rules.definition.events.types.get(event.kind)) and declared.replay:
            declared.replay(self.rules, state, event)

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
