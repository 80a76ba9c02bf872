"""The names of the things that the records number."""

from collections.abc import Sequence, Sized
from enum import IntEnum

from tkenv.engine.words import word
from tkenv.errors import Key, Problem, ScenarioError
from tkenv.files import Problems, unknown
from tkenv.files.names import as_name
from tkenv.files.places import named_hexes, unknown_place
from tkenv.files.problems import refusal
from tkenv.games.totaler_krieg.grid import hex_name
from tkenv.games.totaler_krieg.pack.card_spec import CardSpec
from tkenv.games.totaler_krieg.pack.counter_spec import CounterSpec
from tkenv.games.totaler_krieg.pack.files import Pack
from tkenv.games.totaler_krieg.pack.references import as_number
from tkenv.games.totaler_krieg.pack.scenario_spec import UnitSpec
from tkenv.games.totaler_krieg.rules.terms import (
    FACTION_NAMES,
    MAX_AREAS,
    MAX_BOXES,
    MAX_CARDS,
    MAX_COUNTERS,
    MAX_TURNS,
    MAX_ZONES,
    NUM_HEXES,
    POOL,
    Leaning,
    MarkerKind,
    Mode,
    Pile,
    Posture,
    PostureBox,
    Result,
    Role,
    Segment,
    Status,
    Step,
    War,
)

FIRST_YEAR = 1937
SEA = "(sea)"
OFF_MAP = (
    "pool", "delay", "turn track", "conquered", "interned", "aside", "removed", "naval delay", "strategic warfare",
    "holding box", "pacific", "vp track", "western events", "soviet events",
)  # fmt: skip
ZONE_BOXES = ("On Station", "Convoys", "Used")
_HEX_NAMES = [hex_name(index) for index in range(NUM_HEXES)]


def _words(members: type[IntEnum]) -> dict[int, str]:
    return {member.value: word(member) for member in members}


def turn_names(seasons: Sequence[str]) -> list[str]:
    return [f"{seasons[turn % len(seasons)]} {FIRST_YEAR + turn // len(seasons)}" for turn in range(MAX_TURNS)]


def check_limit(what: str, things: Sized, limit: int) -> None:
    if len(things) > limit:
        raise ScenarioError(f"{len(things)} {what} are more than the limit of {limit}")


class Names:
    def __init__(self, pack: Pack) -> None:
        self.hexes = pack.map.all_hexes()
        self.areas = [SEA, *pack.map.areas]
        self.zones = list(pack.map.zones)
        self.boxes = list(pack.map.boxes)
        check_limit("areas", pack.map.areas, MAX_AREAS - 1)
        check_limit("Naval Zones", self.zones, MAX_ZONES)
        check_limit("Off-Map Boxes", self.boxes, MAX_BOXES)
        for key, listed in (("areas", self.areas[1:]), ("zones", self.zones), ("boxes", self.boxes)):
            for name in listed:
                if name[:1] in ("", "(") or (key == "boxes" and name in (*OFF_MAP, *_HEX_NAMES, "nowhere")):
                    raise refusal([Problem(("map", key, name), f"the name {name!r} is reserved; choose another")])
        spare_boxes = [f"(box {index})" for index in range(len(self.boxes), MAX_BOXES)]
        all_zones = [*self.zones, *(f"(zone {index})" for index in range(len(self.zones), MAX_ZONES))]
        zone_boxes = [f"{zone} {box}" for box in ZONE_BOXES for zone in all_zones]
        self.places = [*_HEX_NAMES, *self.boxes, *spare_boxes, *OFF_MAP, *zone_boxes, "nowhere"]
        self.area_numbers = {name: index for index, name in enumerate(self.areas) if index}

        decks = [(index, name, getattr(pack.cards, name)) for index, name in enumerate(FACTION_NAMES)]
        self.cards = [f"{name} {number}" for _, name, deck in decks for number in deck]
        self.card_specs: list[CardSpec] = [card for _, _, deck in decks for card in deck.values()]
        self.card_factions = [index for index, _, deck in decks for _ in deck]
        self.tables_to_roll = [*pack.cards.tables, *pack.cards.area_tables]
        check_limit("cards", self.cards, MAX_CARDS)
        self.turns = turn_names([turn.name for turn in pack.charts.turns])

        if len(set(self.turns)) < MAX_TURNS:
            raise refusal([Problem(("charts", "turns"), "two turns of the year have the same name")])

        in_order = sorted(pack.units, key=lambda entry: _marching_order(pack.counters[entry[0].counter]))
        self.units: list[UnitSpec] = [unit for unit, _ in in_order for _ in range(unit.count)]
        self.origins = [key for unit, key in in_order for _ in range(unit.count)]  # where each counter is stated
        check_limit("counters", self.units, MAX_COUNTERS)
        self.models: list[CounterSpec] = [pack.counters[unit.counter] for unit in self.units]
        self.counters = _name_counters(self.units, self.models, self.origins)

        numbers = {name: index for index, name in enumerate(self.places) if name in self.hexes or name in self.boxes}
        named = named_hexes({number: spec.name for number, spec in self.hexes.items()}, {*self.places})
        self._places = {name: numbers[number] for name, number in named.items()} | numbers
        self._boxes = {name: index for index, name in enumerate(self.places[:-1]) if index >= POOL and name[0] != "("}

    def place(self, name: str) -> int:
        """A hex of the map, by number or name, or an Off-Map Box."""
        if as_name("place", name) not in self._places:
            raise ScenarioError(unknown_place("place", name, self._places, bool(as_number(name))))
        return self._places[name]

    def anywhere(self, name: str) -> int:
        """A place, or any of the boxes and tracks: "pool", "strategic warfare", "North Sea Convoys"."""
        if as_name("place", name) not in self._places and name not in self._boxes:
            raise ScenarioError(unknown_place("place", name, self._places | self._boxes, bool(as_number(name))))
        return self._boxes.get(name) or self._places[name]

    def hex(self, name: str) -> int:
        if self.place(name) >= NUM_HEXES:
            raise ScenarioError(f"{name!r} is an Off-Map Box, not a hex")
        return self.place(name)

    def area(self, name: str) -> int:
        return _find("country or area", name, self.areas[1:]) + 1

    def zone_bits(self, zones: Sequence[str]) -> int:
        return sum({1 << _find("Naval Zone", zone, self.zones) for zone in zones})

    def turn(self, name: str) -> int:
        return _find("turn", name, self.turns)

    def counter(self, name: str) -> int:
        return _find("counter", name, self.counters)

    def card(self, name: str) -> int:
        """A card by its faction and number: "axis 22a"."""
        return _find("card", name, self.cards)

    def describe_card(self, card: int) -> str:
        """ "Case Yellow (card 22a)"."""
        return f"{self.card_specs[card].name} (card {self.cards[card].partition(' ')[2]})"

    def describe_place(self, place: int) -> str:
        """ "Minsk (e3906)"."""
        number = self.places[place]
        name = self.hexes[number].name if number in self.hexes else None
        return f"{name} ({number})" if name else number

    def tables(self) -> dict[str, dict[int, str]]:
        """What the `Named` and `Keyed` fields of the state refer to."""
        lists = {"place": self.places, "area": self.areas, "turn": self.turns, "counter": self.counters}
        lists["card"] = self.cards
        enums = {
            "step": Step, "mode": Mode, "role": Role, "status": Status,
            "marker": MarkerKind, "result": Result, "segment": Segment,
            "war": War, "posture": Posture, "posture box": PostureBox, "leaning": Leaning, "pile": Pile,
        }  # fmt: skip
        return (
            {table: dict(enumerate(names)) for table, names in lists.items()}
            | {table: _words(members) for table, members in enums.items()}
            | {"faction": dict(enumerate(FACTION_NAMES))}
        )


def _marching_order(model: CounterSpec) -> tuple[bool, int]:
    """Units come up for movement in the order of their numbers: the strongest first, and HQs last."""
    return model.faces[0].symbol == "hq", -max(int((face.values or "0").split("-")[0]) for face in model.faces)


def _find(kind: str, name: str, names: Sequence[str]) -> int:
    if as_name(kind, name) not in names:
        raise ScenarioError(unknown(kind, name, names))
    return names.index(name)


def _name_counters(units: list[UnitSpec], models: list[CounterSpec], origins: list[Key]) -> list[str]:
    taken: set[str] = set()
    with Problems() as problems:
        for unit, key in zip(units, origins, strict=True):
            if unit.name and unit.count == 1:
                if unit.name in taken:
                    problems.add(Problem((*key, "name"), f"two units are named {unit.name!r}"))
                taken.add(unit.name)
    names = []
    for unit, model in zip(units, models, strict=True):
        name = unit.name
        if not name or unit.count > 1:
            stem = name or f"{model.label} ({model.nation})"
            name = next(f"{stem} {number}" for number in range(1, MAX_COUNTERS + 1) if f"{stem} {number}" not in taken)
            taken.add(name)
        names.append(name)
    return names
