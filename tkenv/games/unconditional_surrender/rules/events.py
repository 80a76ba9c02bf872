"""The game's events, and the sentences in which they are told."""

from collections.abc import Sequence
from typing import Any

from tkenv.engine.events import Event, Events, Noted, read_field
from tkenv.engine.words import word

from .numbering import NUM_HEXES
from .terms import Cause, Fight, Result

_TABLES = {"cold": "weather", "mild": "weather", "warm": "weather", "rival": "faction", "other": "country"}


def title(words: str) -> str:
    return " ".join(
        {"ussr": "USSR", "uk": "UK", "usa": "USA", "to": "to"}.get(each, each.title()) for each in words.split()
    )


def _read(rules: Any, name: str, value: int) -> tuple[str | int, str | int]:
    """`rival` is a second faction, and `other` a second country."""
    stored, said = read_field(rules, _TABLES.get(name, name), value)
    if name in ("faction", "rival"):
        return stored, f"the {str(said).title()} faction"
    if name in ("country", "other") and said in ("United Kingdom", "USA", "USSR", "Netherlands"):
        return stored, f"the {said}"
    return stored, title(str(said)) if name in ("chit", "occasion", "timer") else said


def _moved(rules: Any, entry: Noted) -> Event:
    names = rules.names
    places = names.places[entry.origin], names.places[entry.place]
    return Event(word(Cause(entry.kind)), names.counters[entry.unit], *places, {"face": entry.value})


def _combat(rules: Any, entry: Noted) -> Event:
    details = {"fight": word(Fight(entry.unit)), "result": Result(entry.value).name}
    details |= {"zone": rules.names.zones[entry.origin]} if entry.origin else {}
    return Event("combat", place=rules.names.places[entry.place] if entry.place < NUM_HEXES else None, details=details)


def _supply(event: Event) -> str:
    state = {"full": "is in Full Supply again", "low": "has Low Supply", "no": "has No Supply"}
    return f"{{unit}} {state[str(event.details['supply'])]} in {{place}}."


def _airdrop(event: Event) -> str:
    fate = "take it" if int(event.details["die"]) <= 3 else "are held off"
    return f"Paratroops drop on {{place}}, need 3 or less, roll {{die}}, and {fate}."


def _attack(events: Sequence[Event]) -> tuple[list[str], str]:
    """The attacker's die is the last but one, and names the Primary Attacker, if any unit fights."""
    die = [event.details for event in events if event.kind == "die"][-2]
    others = [event.details["unit"] for event in events if event.kind == "attacker"]
    return [str(unit) for unit in (die["unit"], *others) if unit], str(die["faction"])


EVENTS = Events(Cause, _moved, _read, attack=_attack)
EVENTS.counter(Cause.MOVE, "{unit} moves to {place}.")
EVENTS.counter(Cause.STRATEGIC_MOVE, "{unit} makes a Strategic Move from {origin} to {place}.")
EVENTS.counter(Cause.REBASE, "{unit} goes from {origin} to {place}.")
EVENTS.counter(Cause.LANDING, "{unit} lands at {place}.")
EVENTS.counter(Cause.RETREAT, "{unit} retreats to {place}.")
EVENTS.counter(Cause.ADVANCE, "{unit} advances into {place}.")
EVENTS.counter(Cause.EVACUATION, "{unit} is evacuated to {place}.")
EVENTS.counter(Cause.DISPLACEMENT, "{unit} escapes from {origin} to {place}.")
EVENTS.counter(Cause.REDUCTION, "{unit} is reduced.", beat="loss")
EVENTS.counter(Cause.LOSS, "{unit} is eliminated.", beat="loss")
EVENTS.counter(Cause.SORTIES, lambda event: f"{{unit}} now has {{face}} Sortie{'s' * (event.details['face'] != 1)}.")
EVENTS.counter(Cause.ATTRITION, "{unit} is lost for want of supply.", beat="loss")
EVENTS.counter(Cause.DISBANDING, "{unit} is given up.", beat="loss")
EVENTS.counter(Cause.REPLACEMENT, "{unit} is refitted in {place}.")
EVENTS.counter(Cause.UPGRADE, "{unit} is formed in {place}.")
EVENTS.counter(Cause.ARRIVAL, "{unit} arrives in {place}.")
EVENTS.counter(Cause.REPATRIATION, "{unit} is sent to {place}.")
EVENTS.counter(Cause.MARKER, "{unit} is placed in {place}.")
EVENTS.counter(Cause.COMMITMENT, "{unit} is committed.")
EVENTS.counter(Cause.REMOVAL, "{unit} leaves the game.", beat="quiet")
EVENTS.counter(Cause.DISPLAY, "{unit} leaves the map.", beat="quiet")
EVENTS.add(Cause.SEGMENT, origin="turn", value="faction", detail="segment")
EVENTS.add(
    Cause.WEATHER,
    "The weather is {cold} in the Cold Zone, {mild} in the Mild Zone and {warm} in the Warm Zone.",
    unit="cold",
    origin="mild",
    value="warm",
)
EVENTS.add(
    Cause.CONTROL,
    lambda event: f"The {str(event.details['faction']).title()} faction takes {{place}}.",
    value="faction",
)
EVENTS.add(
    Cause.FORT,
    lambda event: f"{{unit}} {'occupies' if event.details['occupied'] else 'leaves'} the fort at {{place}}.",
    unit="unit",
    value="occupied",
)
EVENTS.add(Cause.ASSAULT, "{unit} prepares to assault {place}.", unit="unit")
EVENTS.add(Cause.PLEDGE, value="faction", detail="commits")
# A combat is logged as its Additional Attackers, each side's modifiers followed by its die, and then the result.
EVENTS.add(Cause.ATTACKER, unit="unit")
EVENTS.add(Cause.MODIFIER, value="reason", detail="value")
EVENTS.add(Cause.DIE, unit="unit", origin="faction", value="die", detail="final")
EVENTS.add(Cause.COMBAT, decode=_combat)
EVENTS.add(Cause.INVASION, "{unit} invades {place}.", unit="unit")
EVENTS.add(Cause.INTERDICTION, "{unit} is interdicted.", unit="unit", value="errand")
EVENTS.add(Cause.BOMBING, "{unit} bombs the factories of {place}.", unit="unit")
EVENTS.add(Cause.AIRDROP, _airdrop, value="die")
EVENTS.add(Cause.SUPPLY, _supply, unit="unit", value="supply")
