"""The kernels' log entries as events, by name."""

import numpy as np

from tkenv.engine.log import Entry
from tkenv.engine.ruleset import Event
from tkenv.engine.words import word
from tkenv.games.totaler_krieg.ledger import RECORD, Ledger
from tkenv.games.totaler_krieg.pack.counter_spec import ChartsSpec
from tkenv.games.totaler_krieg.pack.names import Names
from tkenv.games.totaler_krieg.politics.news import unpack_news
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import ASIDE, FACTION_NAMES, NOWHERE, POOL, Cause, MarkerKind, Segment
from tkenv.jit.records import dtype_of


def _change(board: Board, names: Names, cause: Cause, unit: int, origin: int, place: int, face: int, was: int) -> Event:
    """`steps` is the change in the steps that the counter has in play."""
    faces = board.prints[unit].faces
    steps = faces[face].steps * (place < POOL) - faces[was].steps * (origin < POOL)
    return Event(
        word(cause), names.counters[unit], names.places[origin], names.places[place], {"face": face, "steps": steps}
    )


def _marker(names: Names, origin: int, place: int, kind: int, faction: int) -> Event:
    start, end = (None if hex_ == NOWHERE else names.places[hex_] for hex_ in (origin, place))
    return Event("marker", None, start, end, {"marker": word(MarkerKind(kind)), "faction": FACTION_NAMES[faction]})


def set_up_events(board: Board, names: Names, state: State) -> tuple[Event, ...]:
    counters = enumerate(state.counters[: board.num_counters])
    return (
        *(
            _change(board, names, Cause.SET_UP, unit, ASIDE, counter.place, counter.face, 0)
            for unit, counter in counters
        ),
        *(_marker(names, NOWHERE, each.hex, each.kind, each.faction) for each in state.markers[: state.num_markers]),
    )


def unpack(board: Board, names: Names, charts: ChartsSpec, ledger: Ledger, packed: bytes) -> list[Event]:
    events = []
    for kind, unit, origin, place, value, detail in np.frombuffer(packed, dtype_of(Entry)).tolist():
        if kind < Cause.SEGMENT:
            event = _change(board, names, Cause(kind), unit, origin, place, value, detail)
        elif kind == Cause.SEGMENT:
            when = {"turn": names.turns[unit], "faction": FACTION_NAMES[detail], "segment": word(Segment(value))}
            event = Event("segment", details=when)
        elif kind == Cause.MARKER:
            event = _marker(names, origin, place, value, detail)
        elif kind == Cause.COMBAT:
            roll = {
                "column": charts.combat.columns[detail],
                "die": value,
                "result": charts.combat.rows[value - 1][detail],
            }
            event = Event("combat", place=names.places[place], details=roll)
        elif kind == Cause.NEWS:
            event = unpack_news(names, unit, (origin, place, value, detail))
        elif kind == RECORD:
            event = ledger.event(unit, value)
        else:
            event = Event(
                "country falls", details={"country": names.areas[value], "rule": "16.2.1" if detail else "16.1.1"}
            )
        events.append(event)
    return events
