"""The kernels' entries as events, and what a faction may know of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tkenv.engine.log import Entry
from tkenv.engine.ruleset import Event
from tkenv.engine.words import word
from tkenv.games.munich_war.pack.names import TURN_NAMES, Names
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.pieces import ALLIED_SIDE, LEVELS, REDUCED, SHOWN
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import (
    ALLIED,
    FACTION_NAMES,
    MAX_COLUMNS,
    UNUSED,
    Cause,
    Dogfight,
    Result,
    Segment,
    Terror,
)
from tkenv.jit.records import NONE, dtype_of

HIDDEN = "hidden unit"  # in place of the name of a counter that may not be examined
EVENT_NAMES = ("weather", "intervention", "intervention", "crisis elsewhere", "putsch", "blitzkrieg")
_SECRET_PLACES = ("available", "utilized", "reinforcements")


def column_name(board: Board, column: int) -> str:
    if column + 1 == board.num_columns:
        return f"{board.columns[column]}%+"
    return f"{board.columns[column]}-{board.columns[column + 1] - 1}%"


def _side(side: int) -> str:
    return "" if side == NONE else FACTION_NAMES[side]


def counter_event(names: Names, cause: int, unit: int, origin: int, place: int, value: int, levels: int) -> Event:
    details: dict[str, str | int] = {
        "faction": FACTION_NAMES[bool(value & ALLIED_SIDE)],
        "nation": names.nations[unit],
        "face": value & REDUCED,
        "shown": int(bool(value & SHOWN)),
        "from_level": levels // LEVELS,
        "level": levels % LEVELS,
    }
    return Event(word(Cause(cause)), names.counters[unit], names.places[origin], names.places[place], details)


def _details(board: Board, names: Names, kind: int, origin: int, value: int, detail: int) -> dict[str, str | int]:
    match kind:
        case Cause.SEGMENT:
            return {"turn": TURN_NAMES[origin], "faction": _side(value), "segment": word(Segment(detail))}
        case Cause.CONTROL:
            return {"holder": _side(value), "control": _side(detail)}
        case Cause.EVENT:
            return {"die": value, "event": EVENT_NAMES[value - 1], "effect": detail}
        case Cause.BELLIGERENT:
            return {"country": names.countries[origin], "faction": _side(value), "invaded": detail}
        case Cause.SURRENDER_ROLL:
            return {"country": names.countries[origin], "die": value, "surrenders": detail}
        case Cause.SURPRISE:
            return {"country": names.countries[origin], "die": value, "faction": _side(detail)}
        case Cause.COMBAT:
            table, column = divmod(origin, MAX_COLUMNS)
            column_ = column_name(board, column)
            return {
                "table": ("assault", "mobile")[table],
                "column": column_,
                "die": value,
                "result": Result(detail).name,
            }
        case Cause.DOGFIGHT:
            return {"column": f"{origin - 1:+}", "die": value, "result": Dogfight(detail).name}
        case Cause.BOMBING:
            return {"column": str(origin), "die": value, "result": word(Terror(detail))}
        case Cause.SPECIAL_FORCES:
            return {"die": value, "succeeds": detail}
    return {}


def unpack(board: Board, names: Names, packed: bytes) -> list[Event]:
    events = []
    for kind, unit, origin, place, value, detail in np.frombuffer(packed, dtype_of(Entry)).tolist():
        if kind < Cause.SEGMENT:
            events.append(counter_event(names, kind, unit, origin, place, value, detail))
        else:
            details = _details(board, names, kind, origin, value, detail)
            events.append(
                Event(word(Cause(kind)), place=None if place == NONE else names.places[place], details=details)
            )
    return events


def set_up_events(board: Board, names: Names, state: State) -> list[Event]:
    """By place and from the bottom up, an order that tells nothing."""
    counters = sorted(enumerate(state.counters[: board.num_counters]), key=lambda each: (each[1].place, each[1].level))
    events = []
    for unit, counter in counters:
        value = REDUCED * counter.reduced + SHOWN * counter.seen
        value += ALLIED_SIDE * (state.countries[board.prints[unit].nation].side == ALLIED)
        if counter.place != UNUSED:
            events.append(counter_event(names, Cause.SET_UP, unit, UNUSED, counter.place, value, counter.level))
    return events


def censor(events: Sequence[Event], faction: str) -> list[Event]:
    """A counter that is not shown keeps its nation and its places. What goes on inside the displays is dropped."""
    known = []
    for event in events:
        if event.unit is None or event.details["shown"] or event.details["faction"] == faction:
            known.append(event)
        elif event.origin not in _SECRET_PLACES:
            known.append(replace(event, unit=HIDDEN, details={**event.details, "face": 0}))
    return known
