"""What the rules log: each event's fields, its sentence, and what a faction may know of it (15)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tkenv.engine.events import HIDDEN, Combat, Event, Events, Noted, Roll, read_field
from tkenv.engine.words import word

from .board import Board
from .combat import RESULTS
from .numbering import MAX_COLUMNS, UNUSED
from .pieces import ALLIED_SIDE, LEVELS, REDUCED, SHOWN
from .politics import take_side
from .state import State
from .terms import ALLIED, FACTION_NAMES, SIDES, Cause, Dogfight, Result, Status, Terror

TERROR = "Terror"  # the marker
_SECRET_PLACES = ("available", "utilized", "reinforcements")
_BY_DIE = ("weather", "intervention", "intervention", "crisis elsewhere", "putsch", "blitzkrieg")
_EVENTS = {
    "weather": ("The weather holds.", "The weather turns. Storms set in (20)."),
    "intervention": ("Nobody is left to intervene.", "The neutrals intervene (5.3)."),
    "crisis elsewhere": tuple(f"A crisis elsewhere gives {side} 2 Replacement Points." for side in SIDES.values()),
    "putsch": ("Success stifles a putsch.", "A putsch in Berlin: the Axis gets no Replacement Points in this turn."),
    "blitzkrieg": ("There is no blitzkrieg.", "Blitzkrieg: the Allies get no Replacement Points in this turn."),
}
_DOGFIGHTS = {
    "AE": "The interceptor is destroyed.",
    "AL": "The interceptor is reduced.",
    "DB": "The mission is aborted.",
    "DE": "The intercepted unit is destroyed.",
    "DL": "The intercepted unit is reduced.",
    "ML": "Both air units are reduced.",
}
_BOMBINGS = {
    "none": "No effect.",
    "defiance": "The air unit is reduced.",
    "flak": "Anti-aircraft guns or a fortification would reduce the air unit.",
    "terror": "The city is terrorized, or a unit reduced.",
}


def column_name(board: Board, column: int) -> str:
    if column + 1 == board.num_columns:
        return f"{board.columns[column]}%+"
    return f"{board.columns[column]}-{board.columns[column + 1] - 1}%"


def _moved(rules: Any, entry: Noted) -> Event:
    names, (cause, unit, origin, place, value, levels) = rules.names, entry
    details = {
        "faction": FACTION_NAMES[bool(value & ALLIED_SIDE)],
        "nation": names.nations[unit],
        "face": value & REDUCED,
    }
    details |= {"shown": int(bool(value & SHOWN)), "from_level": levels // LEVELS, "level": levels % LEVELS}
    return Event(word(Cause(cause)), names.counters[unit], names.places[origin], names.places[place], details)


def _read(rules: Any, name: str, value: int) -> tuple[str | int, str | int]:
    return read_field(rules, "faction" if name in ("holder", "control") else name, value)


EVENTS = Events(Cause, _moved, _read)
EVENTS.counter(Cause.SET_UP, lambda e: "{unit} is taken up." if e.place == "aside" else "{unit} deploys in {place}.")
EVENTS.counter(
    Cause.LOSS, lambda e: "{unit} is eliminated." if e.place == "eliminated" else "{unit} is reduced.", "loss"
)
EVENTS.counter(Cause.MOVE, "{unit} moves from {origin} to {place}.")
EVENTS.counter(Cause.RAIL, "{unit} goes by rail from {origin} to {place}.")
EVENTS.counter(Cause.FLIGHT, "{unit} is flown from {origin} to {place}.")
EVENTS.counter(Cause.VOYAGE, "{unit} sails to {place}.")
EVENTS.counter(Cause.RETREAT, "{unit} retreats to {place}.")
EVENTS.counter(Cause.ADVANCE, "{unit} advances to {place}.")
EVENTS.counter(Cause.OVERSTACKING, "{unit} is eliminated in {origin} for overstacking (9.1).", "loss")
EVENTS.counter(Cause.SURRENDER, "{unit} lays down its arms.", "quiet")
EVENTS.counter(Cause.MOBILIZATION, "{unit} is mobilized.")
EVENTS.counter(Cause.ARRIVAL, "{unit} arrives in {place}.")
EVENTS.counter(Cause.REFIT, "{unit} is brought to full strength.")
EVENTS.counter(Cause.MISSION, "{unit} is committed to {place}.")
EVENTS.counter(Cause.RETURN, "{unit} returns.", "quiet")
EVENTS.counter(Cause.UNCOVERED, "{unit} is now on top in {place}.", "quiet")
EVENTS.counter(Cause.EXAMINED, "{unit} is seen in {place}.", "quiet")
EVENTS.add(Cause.ATTACKER, unit="unit")
EVENTS.add(Cause.SEGMENT, origin="turn", value="faction", detail="segment")
EVENTS.add(
    Cause.SPECIAL_FORCES,
    lambda e: f"Special forces roll {{die}} and {'succeed' if e.details['succeeds'] else 'fail'} (17.1).",
    value="die",
    detail="succeeds",
)


def _add_roll(
    kind: Cause, deed: str, meanings: Mapping[str, str], read: Callable[[Board, Noted], Mapping[str, Any]]
) -> None:
    """A roll on a table."""

    def decode(rules: Any, entry: Noted) -> Event:
        return Event(word(kind), place=rules.names.places[entry.place], details=read(rules.board, entry))

    def combat(event: Event) -> Combat:
        die, column, result = (event.details[key] for key in ("die", "column", "result"))
        return Combat([Roll(int(die))], str(result), meanings[str(result)], str(column))

    def sentence(event: Event) -> str:
        return deed + " {place} at {column}: a roll of {die} gives {result}. " + meanings[str(event.details["result"])]

    EVENTS.add(kind, sentence, decode=decode, combat=combat)


def _attack(board: Board, entry: Noted) -> dict[str, Any]:
    mobile, column = divmod(entry.origin, MAX_COLUMNS)
    where = {"table": "mobile" if mobile else "assault", "column": column_name(board, column)}
    return where | {"die": entry.value, "result": Result(entry.detail).name}


_add_roll(Cause.COMBAT, "{table} attack on", {result.name: row[-1] for result, row in RESULTS.items()}, _attack)
_add_roll(
    Cause.DOGFIGHT,
    "Interception over",
    _DOGFIGHTS,
    lambda _, e: {"column": f"{e.origin - 1:+}", "die": e.value, "result": Dogfight(e.detail).name},
)
_add_roll(
    Cause.BOMBING,
    "Terror bombing of",
    _BOMBINGS,
    lambda _, e: {"column": str(e.origin), "die": e.value, "result": word(Terror(e.detail))},
)


def _terrorize(rules: Any, state: State, event: Event) -> None:
    state.cells[rules.names.hex(event.place)].terror = True


EVENTS.add(Cause.TERRORIZED, "{place} is terrorized (16.8.2).", marker=TERROR, replay=_terrorize)


def _control(rules: Any, state: State, event: Event) -> None:
    cell = state.cells[rules.names.hex(event.place)]
    cell.holder, cell.control = (rules.names.factions.find(event.details[each]) for each in ("holder", "control"))


EVENTS.add(Cause.CONTROL, value="holder", detail="control", replay=_control)


def _weather(rules: Any, state: State, event: Event) -> None:
    state.storms |= event.details["event"] == "weather" and bool(event.details["effect"])


EVENTS.add(
    Cause.EVENT,
    lambda e: "The roll for this turn's event is {die}. " + _EVENTS[str(e.details["event"])][int(e.details["effect"])],
    decode=lambda _, e: Event("event", details={"die": e.value, "event": _BY_DIE[e.value - 1], "effect": e.detail}),
    replay=_weather,
)


def _join(rules: Any, state: State, event: Event) -> None:
    country, side = rules.names.country(event.details["country"]), rules.names.factions.find(event.details["faction"])
    take_side(rules.board, state, country, side)


def _joining(event: Event) -> str:
    invaded = " is invaded, and" if event.details["invaded"] else ""
    return f"{{country}}{invaded} joins {SIDES[str(event.details['faction'])]}."


EVENTS.add(Cause.BELLIGERENT, _joining, origin="country", value="faction", detail="invaded", replay=_join)


def _surrender(rules: Any, state: State, event: Event) -> None:
    if event.details["surrenders"]:
        state.countries[rules.names.country(event.details["country"])].status = Status.SURRENDERED


EVENTS.add(
    Cause.SURRENDER_ROLL,
    lambda e: (
        f"{{country}} rolls {{die}} for surrender, and {'surrenders' if e.details['surrenders'] else 'fights on'} (21)."
    ),
    origin="country",
    value="die",
    detail="surrenders",
    replay=_surrender,
)


def _surprise(event: Event) -> str:
    die, effect = int(event.details["die"]), "to no effect"
    if die <= 3 or (die == 6 and event.details["faction"] == "allied"):
        effect = "and its air units are caught on the ground" if die <= 3 else "and it is on the alert"
    return f"Surprise attack: {{country}} rolls {{die}}, {effect} (23.2)."


EVENTS.add(Cause.SURPRISE, _surprise, origin="country", value="die", detail="faction")


def set_up_events(rules: Any, state: State) -> list[Event]:
    """By place and from the bottom up, an order that tells nothing."""
    board = rules.board
    counters = sorted(enumerate(state.counters[: board.num_counters]), key=lambda each: (each[1].place, each[1].level))
    events = []
    for unit, counter in counters:
        value = REDUCED * counter.reduced + SHOWN * counter.seen
        value += ALLIED_SIDE * (state.countries[board.prints[unit].nation].side == ALLIED)
        if counter.place != UNUSED:
            events.append(_moved(rules, Noted(Cause.SET_UP, unit, UNUSED, counter.place, value, counter.level)))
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
