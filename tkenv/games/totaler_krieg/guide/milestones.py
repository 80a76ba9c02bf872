"""The position at the start of each faction's turn, rebuilt from a game's log."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tkenv.core.agenda import pop, push
from tkenv.core.records import NONE, copy_of
from tkenv.core.words import word
from tkenv.game import Game
from tkenv.games.totaler_krieg.guide.story import Story
from tkenv.games.totaler_krieg.rules.pieces import rebuild_index
from tkenv.games.totaler_krieg.rules.state import Marker, State
from tkenv.games.totaler_krieg.rules.terms import (
    FACTION_NAMES,
    NOWHERE,
    TURN_TRACK,
    MarkerKind,
    Segment,
    Step,
)
from tkenv.games.totaler_krieg.rules.victory import settle_objectives
from tkenv.guide import Milestone
from tkenv.guide_parts import Still
from tkenv.ruleset import Event

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg

_MARKERS = {word(kind): int(kind) for kind in MarkerKind}
_SEGMENTS = {word(segment): int(segment) for segment in Segment}


def milestones(rules: "TotalerKrieg", events: Sequence[Event]) -> list[Milestone]:
    """Except in a campaign, each game has played on from the start of the turn to its first decision."""
    state, story = rules.opening(0), Story(rules)
    places = {name: place for place, name in enumerate(rules.names.places)}
    units = {name: unit for unit, name in enumerate(rules.names.counters)}
    for hand in state.displays.hands:
        hand.pending, hand.has_pending = NONE, False
    markers: list[tuple[int, int, int]] = []
    found: list[Milestone] = []
    for index, event in enumerate(events):
        if event.unit is not None:
            counter = state.counters[units[event.unit]]
            counter.place, counter.face = places[str(event.place)], int(event.details["face"])
        elif event.kind == "marker":
            kind, faction = _MARKERS[str(event.details["marker"])], FACTION_NAMES.index(str(event.details["faction"]))
            marker = (kind, faction, places[str(event.place or event.origin)])
            if event.place:
                markers.append(marker)
            elif marker in markers:
                markers.remove(marker)
        elif event.kind == "record":
            rules.ledger.apply(state, event)
        elif event.kind == "segment" and (not found or _SEGMENTS[str(event.details["segment"])] == Segment.OPTION_CARD):
            _begin_turn(rules, state, event, len(found))
            start = copy_of(state)
            _lay_markers(start, markers)
            _set_delays(rules, start, events[index:])
            label = f"{event.details['turn']}: {str(event.details['faction']).title()} turn"
            game = (Still if rules.board.political else Game)._resume(rules, start, events[:index])
            found.append(Milestone(len(story.beats), label, game))
        story.feed([event])
    return found


def _begin_turn(rules: "TotalerKrieg", state: State, event: Event, faction_turn: int) -> None:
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


def _set_delays(rules: "TotalerKrieg", state: State, later: Sequence[Event]) -> None:
    """The log holds no Delay Results, so a counter on the Turn Track is due when it is next seen, or after the log."""
    waiting = {
        name: counter
        for name, counter in zip(rules.names.counters, state.counters, strict=False)
        if counter.place == TURN_TRACK
    }
    for counter in state.counters:
        counter.due = 0
    due, turn = 1, later[0].details["turn"]
    for event in later:
        if not waiting:
            break
        if event.kind == "segment" and event.details["turn"] != turn:
            due, turn = due + 1, event.details["turn"]
        elif event.unit in waiting:
            waiting.pop(event.unit).due = due
    for counter in waiting.values():
        counter.due = due
