"""Rebuilding a position from the log, which records neither who controls each hex nor the face-down counters."""

from tkenv.engine.events import Event
from tkenv.ui.narrator import KnownStacks

from ..pack.ruleset import SupremeCommander
from ..rules import pieces
from ..rules.lands import NATIONS
from ..rules.nations import relate
from ..rules.numbering import NOWHERE, NUM_HEXES, UNUSED
from ..rules.state import State
from ..rules.terms import Cause, Kind, Status
from .face_down import KnownCounters


def recall(rules: SupremeCommander, state: State, event: Event) -> None:
    """Land units take what they pass, as in play. What politics hands over is caught up with in `lay_out`."""
    board, names = rules.board, rules.names
    unit, place = names.counters.find(event.unit or ""), names.places.find(event.place or "")
    if event.kind == "control":
        state.control[place] = names.country(str(event.details["country"]))
    elif event.unit and unit >= 0 and board.prints[unit].kind <= Kind.HQ:
        relate(board, state)
        nation = state.counters[unit].nation
        if place < NUM_HEXES and state.relations[nation].foes >> state.control[place] & 1:
            owner = state.areas[board.hexes[place].area].owner
            is_friend = state.relations[nation].friends >> owner & 1
            state.control[place] = owner if is_friend else state.nations[nation].patron
        rules.scratch.log.count = 0
        pieces.put(board, state, rules.scratch, unit, place, Cause.MOVE)
    elif event.kind == "cession":
        area = {name: number for number, name in rules.name_tables["land"].items()}[str(event.details["land"])]
        for hex_ in rules.hexes_by_area[area]:
            state.control[hex_] = names.country(str(event.details["country"]))


def lay_out(rules: SupremeCommander, state: State, known: KnownStacks) -> None:
    """A counter that the log does not name is stood in for by a veiled one of its nation."""
    assert isinstance(known, KnownCounters)
    names, spare = rules.names, []
    state.side = min(state.phasing, 1)
    for name, model, counter in zip(names.counters, rules.board.prints, state.counters, strict=False):
        place, counter.face = known.loose.get(name, (names.places[UNUSED], 0))
        counter.place, counter.aim = names.places.number(place), NOWHERE
        counter.shown = model.kind >= Kind.FIGHTER and counter.place < NOWHERE and name not in known.face_down
        spare += [(counter, NATIONS[model.nation])] * (model.kind >= Kind.FIGHTER and name not in known.loose)
    for place, stack in known.stacks.items():
        for each in stack:
            if found := next((entry for entry in spare if entry[1] == each.nation and not entry[0].veiled), None):
                found[0].place, found[0].veiled = names.places.number(place), True
    for hex_ in range(NUM_HEXES):
        if (holder := state.nations[state.control[hex_]]).status == Status.CONQUERED:
            state.control[hex_] = holder.conqueror
