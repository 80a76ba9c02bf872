"""The position at the start of each faction's turn, rebuilt from a game's log."""

from collections.abc import Sequence

from tkenv.engine.agenda import push
from tkenv.engine.ruleset import Event
from tkenv.engine.words import word
from tkenv.games.munich_war.pack.names import TURN_NAMES
from tkenv.games.munich_war.rules.pieces import rebuild_index
from tkenv.games.munich_war.rules.politics import join
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import EDGE, FACTION_NAMES, UNUSED, Segment, Status, Step
from tkenv.games.munich_war.ruleset import MunichWar
from tkenv.games.munich_war.ui.story import KnownStacks, Story
from tkenv.jit.records import NONE, copy_of
from tkenv.ui.drawing import ReplayPosition
from tkenv.ui.presenter import Milestone


def _side(name: object) -> int:
    return FACTION_NAMES.index(str(name)) if name else NONE


def _follow(rules: MunichWar, state: State, event: Event) -> None:
    details, names = event.details, rules.names
    if event.kind == "control":
        cell = state.cells[names.hex(event.place or "")]
        cell.holder, cell.control = _side(details["holder"]), _side(details["control"])
    elif event.kind == "terrorized":
        state.cells[names.hex(event.place or "")].terror = True
    elif event.kind == "belligerent":
        join(
            rules.board, state, rules.scratch, names.country(str(details["country"])), _side(details["faction"]), False
        )
        rules.scratch.log.count = 0
    elif event.kind == "surrender roll" and details["surrenders"]:
        state.countries[names.country(str(details["country"]))].status = Status.SURRENDERED
    elif event.kind == "event" and details["event"] == "weather" and details["effect"]:
        state.storms = True


def _still(rules: MunichWar, course: State, tableau: KnownStacks) -> State:
    """A counter that the log does not name is stood in for by a veiled one of its nation."""
    state, names = copy_of(course), rules.names
    spare = dict(zip(names.counters, state.counters, strict=False))
    for counter in spare.values():
        counter.place, counter.level, counter.seen = UNUSED, 0, True
    lying = [(each, place, level) for place, stack in tableau.stacks.items() for level, each in enumerate(stack)]
    for name, (place, face) in tableau.loose.items():
        counter = spare[name]
        counter.place = counter.believed = names.place_numbers[place]
        counter.reduced = counter.seen_reduced = bool(face)
    for each, place, level in sorted(lying, key=lambda entry: entry[0].name is None):
        like = (
            [name for name in spare if names.nations[names.counter(name)] == each.nation] if each.name is None else []
        )
        counter = spare.pop(each.name or min(like, key=lambda name: name in tableau.loose))
        counter.place, counter.level, counter.veiled = names.hex(place), level, each.name is None
        counter.reduced = counter.seen_reduced = bool(each.face)
    push(state.agenda, Step.ATTACK, state.phasing, NONE, EDGE, 0, 0)  # a still position must be at some decision
    rebuild_index(rules.board, state)
    return state


def milestones(rules: MunichWar, events: Sequence[Event]) -> list[Milestone]:
    course, story, found = rules.opening(0), Story(rules.names), list[Milestone]()
    for index, event in enumerate(events):
        details = event.details
        label = f"{details['turn']}: {str(details['faction']).title()} turn" if event.kind == "segment" else None
        if label and (not found or found[-1].label != label):
            course.turn, course.phasing = TURN_NAMES.index(str(details["turn"])), _side(details["faction"])
            course.segment = [*map(word, Segment)].index(str(details["segment"]))
            game = ReplayPosition._resume(rules, _still(rules, course, story.tableau), events[:index])
            found.append(Milestone(len(story.beats), label, game))
        _follow(rules, course, event)
        story.feed([event])
    return found
