"""The position at the start of each faction's turn, rebuilt from a game's log."""

from collections import defaultdict
from collections.abc import Sequence

from tkenv.engine.agenda import pop, push
from tkenv.engine.events import Event
from tkenv.engine.words import word
from tkenv.jit.records import NONE, copy_of
from tkenv.play.game import Game
from tkenv.ui import Milestone
from tkenv.ui.presenter import ReplayPosition

from ..pack.ruleset import TotalerKrieg
from ..rules.numbering import NOWHERE, TURN_TRACK
from ..rules.pieces import rebuild_index
from ..rules.state import Marker, State
from ..rules.terms import FACTION_NAMES, MarkerKind, Segment, Step
from ..rules.victory import settle_objectives
from .story import Story

_MARKERS = {word(kind): int(kind) for kind in MarkerKind}
_SEGMENTS = {word(segment): int(segment) for segment in Segment}


def milestones(rules: TotalerKrieg, events: Sequence[Event]) -> list[Milestone]:
    """Except in a campaign, each game has played on from the start of the turn to its first decision."""
    state, story = rules.opening(0), Story(rules)
    places, units = rules.names.places.numbers, rules.names.counters.numbers
    for hand in state.displays.hands:
        hand.pending, hand.has_pending = NONE, False
    markers: list[tuple[int, int, int]] = []
    found: list[tuple[int, str, State, int]] = []
    delays = _Delays(state)
    for index, event in enumerate(events):
        if event.unit is not None:
            counter = state.counters[units[event.unit]]
            counter.place, counter.face = places[str(event.place)], int(event.details["face"])
            delays.note_place(units[event.unit], counter.place)
        elif event.kind == "marker":
            kind, faction = _MARKERS[str(event.details["marker"])], FACTION_NAMES.index(str(event.details["faction"]))
            marker = (kind, faction, places[str(event.place or event.origin)])
            if event.place:
                markers.append(marker)
            elif marker in markers:
                markers.remove(marker)
        elif event.kind == "record" and rules.ledger:
            rules.ledger.apply(state, event)
        elif event.kind == "segment":
            delays.note_turn(event.details["turn"])
            if not found or _SEGMENTS[str(event.details["segment"])] == Segment.OPTION_CARD:
                _begin_turn(rules, state, event, len(found))
                start = copy_of(state)
                _lay_markers(start, markers)
                delays.watch(start)
                label = f"{event.details['turn']}: {str(event.details['faction']).title()} turn"
                found.append((len(story.beats), label, start, index))
        story.feed([event])
    delays.close()
    made = ReplayPosition if rules.board.political else Game
    return [Milestone(beat, label, made._resume(rules, start, events[:index])) for beat, label, start, index in found]


def _begin_turn(rules: TotalerKrieg, state: State, event: Event, faction_turn: int) -> None:
    rebuild_index(rules.board, state)
    turn = rules.names.turn(str(event.details["turn"]))
    if turn != state.turn:
        settle_objectives(rules.board, state)
    state.turn, state.faction_turn = turn, faction_turn
    state.phasing = FACTION_NAMES.index(str(event.details["faction"]))
    state.segment = _SEGMENTS[str(event.details["segment"])]
    while state.agenda.depth:
        pop(state.agenda)
    step = Step.REDUCE if rules.board.political else Step.OPEN_SEGMENT  # a still position must be at a decision
    push(state.agenda, int(step), state.phasing, NONE, NOWHERE, 0, 0)


def _lay_markers(state: State, markers: Sequence[tuple[int, int, int]]) -> None:
    state.num_markers = len(markers)
    for index in range(len(state.markers)):
        state.markers[index] = Marker()
    for slot, marker in zip(state.markers, markers, strict=False):
        slot.kind, slot.faction, slot.hex = marker


class _Delays:
    """The log holds no Delay Results, so a counter on the Turn Track is due when it is next seen, or after the log."""

    def __init__(self, state: State) -> None:
        self._on_track = {unit for unit, counter in enumerate(state.counters) if counter.place == TURN_TRACK}
        self._waiting: dict[int, list[tuple[State, int]]] = defaultdict(list)  # positions, each with its turn's number
        self._turn: object = None
        self._turns = 0
        for counter in state.counters:
            counter.due = 0

    def note_turn(self, turn: object) -> None:
        self._turn, self._turns = turn, self._turns + (turn != self._turn)

    def note_place(self, unit: int, place: int) -> None:
        self._settle(unit)
        (self._on_track.add if place == TURN_TRACK else self._on_track.discard)(unit)

    def watch(self, position: State) -> None:
        for unit in self._on_track:
            self._waiting[unit].append((position, self._turns))

    def close(self) -> None:
        for unit in list(self._waiting):
            self._settle(unit)

    def _settle(self, unit: int) -> None:
        for position, turn in self._waiting.pop(unit, ()):
            position.counters[unit].due = self._turns - turn + 1
