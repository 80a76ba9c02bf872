"""The game's events, and the sentences in which they are told."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tkenv.engine.events import HIDDEN, Combat, Event, Events, Noted, Roll, read_field
from tkenv.engine.words import word

from .numbering import NOWHERE
from .terms import DIE, FACTION_NAMES, Cause, Factory

SIDE_NAMES = ("axis", "allies")
_TABLES = {"power": "country", "other": "country", "victim": "country", "winner": "faction", "origin": "place"}
_RESULTS = ("no effect", "an abort", "a hit")
_WITH_ARTICLE = ("United Kingdom", "USA", "USSR", "Netherlands", "Baltic States", "Vichy Possessions")


def with_article(name: str) -> str:
    return f"the {name}" if name in _WITH_ARTICLE else name


def _read(rules: Any, name: str, value: int) -> tuple[str | int, str | int]:
    stored, said = read_field(rules, _TABLES.get(name, name), value)
    return stored, with_article(said) if isinstance(said, str) else said


def _moved(rules: Any, entry: Noted) -> Event:
    """`side` is whose it is, and `hidden` whether it is face down afterwards."""
    names, nation = rules.names, rules.board.prints[entry.unit].nation
    details: dict[str, str | int] = {
        "face": entry.value,
        "side": SIDE_NAMES[entry.detail & 1],
        "hidden": entry.detail >> 1,
    }
    places = names.places[entry.origin], names.places[entry.place]
    return Event(
        word(Cause(entry.kind)), names.counters[entry.unit], *places, details | {"country": names.countries[nation]}
    )


def censor(events: Sequence[Event], faction: str) -> list[Event]:
    """A face-down counter of the other side keeps its nation and its places."""
    side = SIDE_NAMES[min(FACTION_NAMES.index(faction), 1)]
    return [
        replace(event, unit=HIDDEN) if event.details.get("hidden") and event.details["side"] != side else event
        for event in events
    ]


def _combat(rules: Any, entry: Noted) -> Event:
    (die, modifiers), places = divmod(entry.value, 100), rules.names.places
    details = {"column": entry.unit, "die": die, "weather": modifiers // 10 - 2, "air": modifiers % 10 - 2}
    details |= {"attacker_losses": entry.detail // 10, "defender_losses": entry.detail % 10}
    return Event(
        "combat", None, None if entry.origin == NOWHERE else places[entry.origin], places[entry.place], details
    )


def show_combat(event: Event) -> Combat:
    fields = "column", "die", "weather", "air", "attacker_losses", "defender_losses"
    column, die, weather, air, ours, theirs = (int(event.details[field]) for field in fields)
    modifiers = [(reason, value) for reason, value in (("weather", weather), ("air support", air)) if value]
    retreat = f", of which {theirs // 2} may be taken as retreat" * (theirs > 1)
    meaning = f"The attacker loses {ours} and the defender {theirs}{retreat}."
    return Combat([Roll(die, DIE, "", modifiers)], f"{ours}/{theirs}", meaning, f"{column:+d}")


def _fire(event: Event) -> str:
    who, result = str(event.details["faction"]).title(), _RESULTS[int(event.details["result"])]
    where = "air units fire over" if (event.place or "").isdecimal() else "ships fire in"
    return f"{who} {where} {{place}}, on column {int(event.details['column']):+d}, rolls {{die}}: {result}."


def _show_fire(event: Event) -> Combat:
    """Of one side in the air or at sea, or of Flak."""
    details, result = event.details, int(event.details["result"])
    roll = Roll(int(details["die"]), DIE, str(details.get("faction", "flak")).title())
    meaning = ("Nothing comes of it.", "An enemy unit must go home.", "An enemy unit is hit.")[result]
    column = f"{int(details['column']):+d}" if "column" in details else ""
    return Combat([roll], ("Miss", "Abort", "Hit")[result], meaning, column)


def _display(event: Event) -> str:
    if event.origin == event.place:
        return "The air and naval units are turned face down." if event.details["hidden"] else "{unit} is turned over."
    ends = {"pool": "goes to the Force Pool", "turn track": "is away for a time", "unused": "leaves the game"}
    return f"{{unit}} {(ends | {'waiting': 'is to be placed'}).get(event.place or '', 'goes to {place}')}."


def _return(event: Event) -> str:
    return "{unit} returns to its base." if event.origin == event.place else "{unit} returns to {place}."


def _diplomacy(event: Event) -> str:
    fate = "succeeds" if int(event.details["die"]) <= int(event.details["needed"]) else "fails"
    return f"{{power}} courts {{country}}, needs {{needed}} or less, rolls {{die}}, and {fate}."


def _control(event: Event) -> str:
    return "{country} takes {place}" + (", and plunders {plunder} MSP." if event.details["plunder"] else ".")


def _factory(event: Event) -> str:
    doing = {Factory.PACKED: "is packed up", Factory.TRAVELLING: "leaves", Factory.IN_SIBERIA: "starts work in Siberia"}
    return f"The factory of {{place}} {doing[Factory[str(event.details['factory']).upper().replace(' ', '_')]]}."


def _initiative(event: Event) -> str:
    winner = {"": "They roll again.", "axis": "The Axis has it."}.get(
        str(event.details["winner"]), "The Allies have it."
    )
    return f"For the Initiative at sea, the Axis rolls {{axis}} and the Allies {{allies}}. {winner}"


EVENTS = Events(Cause, _moved, _read)
EVENTS.counter(Cause.MOVE, "{unit} moves to {place}.")
EVENTS.counter(Cause.STRATEGIC_MOVE, "{unit} makes a Strategic Move from {origin} to {place}.")
EVENTS.counter(Cause.VOYAGE, "{unit} goes from {origin} to {place}.")
EVENTS.counter(Cause.LANDING, "{unit} lands at {place}.")
EVENTS.counter(Cause.DROP, "{unit} takes off from {origin}.")
EVENTS.counter(Cause.RETREAT, "{unit} retreats to {place}.")
EVENTS.counter(Cause.ADVANCE, "{unit} advances into {place}.")
EVENTS.counter(Cause.DISPLACEMENT, "{unit} is moved to {place}.")
EVENTS.counter(Cause.REDUCTION, "{unit} is reduced.", beat="loss")
EVENTS.counter(Cause.LOSS, "{unit} is eliminated.", beat="loss")
EVENTS.counter(Cause.REMNANT, "{unit} is left in {place}.")
EVENTS.counter(Cause.DISBANDING, "{unit} is given up.", beat="loss")
EVENTS.counter(Cause.PURCHASE, "{unit} is raised.")
EVENTS.counter(Cause.ARRIVAL, "{unit} arrives in {place}.")
EVENTS.counter(Cause.FORMATION, "{unit} is built up in {place}.")
EVENTS.counter(Cause.DIGGING_IN, "{unit} becomes static in {place}.")
EVENTS.counter(Cause.PATROL, "{unit} puts out into {place}.")
EVENTS.counter(Cause.SORTIE, "{unit} takes off from {origin}.")
EVENTS.counter(Cause.RETURN, _return, beat="quiet")
EVENTS.counter(Cause.REVEAL, "{unit} is turned face up.", beat="quiet")
EVENTS.counter(Cause.DISPLAY, _display, beat="quiet")
EVENTS.add(Cause.SEGMENT, origin="turn", value="faction", detail="segment")
EVENTS.add(Cause.CONTROL, _control, value="country", detail="plunder")
EVENTS.add(
    Cause.INCOME, "{power} collects {amount} MSP, and has {total}.", origin="power", value="amount", detail="total"
)
EVENTS.add(Cause.AID, "{power} sends {amount} MSP to {other}.", unit="power", origin="other", value="amount")
EVENTS.add(Cause.MURMANSK, "Of {sent} MSP for Murmansk, {arrived} arrive.", unit="sent", origin="arrived", value="die")
EVENTS.add(
    Cause.RESEARCH,
    "{power} reaches level {level} in {tech} technology.",
    unit="tech",
    origin="power",
    value="level",
    detail="cost",
)
EVENTS.add(Cause.DIPLOMACY, _diplomacy, unit="power", origin="country", value="die", detail="needed")
EVENTS.add(Cause.DECLARATION, "An attack on {place} is declared.", origin="origin", value="faction")
# A combat is logged as its attackers, the parts of each side's strength, and the die. The attacker's role is 0.
EVENTS.add(Cause.ATTACKER, unit="unit")
EVENTS.add(Cause.STRENGTH, unit="role", value="reason", detail="value")
EVENTS.add(
    Cause.COMBAT,
    lambda event: (
        f"The attack on {{place}}, on column {int(event.details['column']):+d}, rolls {{die}}: "
        "{attacker_losses}/{defender_losses}."
    ),
    decode=_combat,
    combat=show_combat,
)
EVENTS.add(Cause.INITIATIVE, _initiative, unit="axis", origin="allies", value="edge", detail="winner")
EVENTS.add(
    Cause.TORPEDOES,
    "Submarines in the {zone} need {needed} or less for their first shot, and roll {die}.",
    unit="needed",
    origin="zone",
    value="die",
)
EVENTS.add(Cause.FIRE, _fire, combat=_show_fire, unit="column", origin="faction", value="die", detail="result")
EVENTS.add(
    Cause.FLAK,
    lambda event: (
        f"The Flak at {{place}} fires at {{unit}}, and rolls {{die}}: {_RESULTS[int(event.details['result'])]}."
    ),
    combat=_show_fire,
    unit="unit",
    value="die",
    detail="result",
)
EVENTS.add(
    Cause.CONVOY,
    lambda event: (
        "Enemy fleets meet the convoy in the {zone}, on column {fleets}, and roll {die}: "
        f"{event.details['hits'] or 'no'} hit{'s' * (event.details['hits'] != 1)}."
    ),
    unit="fleets",
    origin="zone",
    value="die",
    detail="hits",
)
_DAMAGE: dict[str, Any] = {"origin": "victim", "value": "die", "detail": "damage"}
EVENTS.add(Cause.SUBMARINE_WARFARE, "A Submarine fleet rolls {die}, and costs {victim} {damage} MSP.", **_DAMAGE)
EVENTS.add(Cause.BOMBING, "A Bomber over {place} rolls {die}, and costs {victim} {damage} MSP.", **_DAMAGE)
EVENTS.add(
    Cause.PARTISANS,
    lambda event: f"Partisans at {{place}} roll {{die}}, and {'rise' if event.details['success'] else 'stay hidden'}.",
    unit="column",
    origin="power",
    value="die",
    detail="success",
)
EVENTS.add(Cause.FACTORY, _factory, value="factory")
EVENTS.add(
    Cause.COLLAPSE_ROLL,
    "{power} holds {held} Victory Locations, and rolls {die} for collapse.",
    origin="power",
    value="die",
    detail="held",
)
EVENTS.add(
    Cause.ANNEXATION_ROLL,
    "The USSR marches into {country}, and rolls {die}. Corps lost: {losses}.",
    origin="country",
    value="die",
    detail="losses",
)
EVENTS.add(Cause.SIBERIANS, "The USSR rolls {die}. Siberian corps released: {count}.", value="die", detail="count")
