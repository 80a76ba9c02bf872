"""The names of the things that the records number."""

from collections.abc import Sequence, Sized

from tkenv.engine.names import Names as BaseNames
from tkenv.engine.names import NameTable
from tkenv.errors import Key, Problem, ScenarioError
from tkenv.files import Problems
from tkenv.files.problems import refusal

from ..grid import hex_name
from ..rules.numbering import MAX_AREAS, MAX_BOXES, MAX_CARDS, MAX_COUNTERS, MAX_TURNS, MAX_ZONES, NUM_HEXES, POOL
from ..rules.terms import FACTION_NAMES, Leaning, MarkerKind, Mode, Pile, Posture, PostureBox, Result, Role, Status, War
from .card_spec import CardSpec
from .counter_spec import CounterSpec
from .files import Pack
from .map_spec import HexSpec
from .references import as_number
from .scenario_spec import UnitSpec

FIRST_YEAR = 1937
SEA = "(sea)"
OFF_MAP = (
    "pool", "delay", "turn track", "conquered", "interned", "aside", "removed", "naval delay", "strategic warfare",
    "holding box", "pacific", "vp track", "western events", "soviet events",
)  # fmt: skip
ZONE_BOXES = ("On Station", "Convoys", "Used")
_HEX_NAMES = [hex_name(index) for index in range(NUM_HEXES)]
_ENUMS = {
    "mode": Mode, "role": Role, "status": Status, "marker": MarkerKind, "result": Result, "war": War,
    "posture": Posture, "posture box": PostureBox, "leaning": Leaning, "pile": Pile,
}  # fmt: skip


def turn_names(seasons: Sequence[str]) -> list[str]:
    return [f"{seasons[turn % len(seasons)]} {FIRST_YEAR + turn // len(seasons)}" for turn in range(MAX_TURNS)]


def check_limit(what: str, things: Sized, limit: int) -> None:
    if len(things) > limit:
        raise ScenarioError(f"{len(things)} {what} are more than the limit of {limit}")


class Names(BaseNames):
    hexes: dict[str, HexSpec]

    def __init__(self, pack: Pack) -> None:
        self.areas = NameTable("country or area", [SEA, *pack.map.areas], first=1)
        zones = list(pack.map.zones)
        self.boxes = list(pack.map.boxes)
        check_limit("areas", pack.map.areas, MAX_AREAS - 1)
        check_limit("Naval Zones", zones, MAX_ZONES)
        check_limit("Off-Map Boxes", self.boxes, MAX_BOXES)
        for key, listed in (("areas", self.areas[1:]), ("zones", zones), ("boxes", self.boxes)):
            for name in listed:
                if name[:1] in ("", "(") or (key == "boxes" and name in (*OFF_MAP, *_HEX_NAMES, "nowhere")):
                    raise refusal([Problem(("map", key, name), f"the name {name!r} is reserved; choose another")])
        spare_boxes = [f"(box {index})" for index in range(len(self.boxes), MAX_BOXES)]
        all_zones = [*zones, *(f"(zone {index})" for index in range(len(zones), MAX_ZONES))]
        zone_boxes = [f"{zone} {box}" for box in ZONE_BOXES for zone in all_zones]
        places = [*_HEX_NAMES, *self.boxes, *spare_boxes, *OFF_MAP, *zone_boxes, "nowhere"]
        self.area_numbers = self.areas.numbers

        decks = [(index, name, getattr(pack.cards, name)) for index, name in enumerate(FACTION_NAMES)]
        cards = [f"{name} {number}" for _, name, deck in decks for number in deck]
        self.card_specs: list[CardSpec] = [card for _, _, deck in decks for card in deck.values()]
        self.card_factions = [index for index, _, deck in decks for _ in deck]
        self.tables_to_roll = [*pack.cards.tables, *pack.cards.area_tables]
        check_limit("cards", cards, MAX_CARDS)
        turns = turn_names([turn.name for turn in pack.charts.turns])

        if len(set(turns)) < MAX_TURNS:
            raise refusal([Problem(("charts", "turns"), "two turns of the year have the same name")])

        in_order = sorted(pack.units, key=lambda entry: _marching_order(pack.counters[entry[0].counter]))
        self.units: list[UnitSpec] = [unit for unit, _ in in_order for _ in range(unit.count)]
        self.origins = [key for unit, key in in_order for _ in range(unit.count)]  # where each counter is stated
        check_limit("counters", self.units, MAX_COUNTERS)
        self.models: list[CounterSpec] = [pack.counters[unit.counter] for unit in self.units]
        counters = _name_counters(self.units, self.models, self.origins)
        super().__init__(FACTION_NAMES, turns, counters, places, pack.map.all_hexes(), (), cards, zones, _ENUMS)
        self.countries, self.counters.kind, self.zones.kind = self.areas, "counter", "Naval Zone"
        numbers = {**self.pickable.numbers, **{name: self.places.numbers[name] for name in self.boxes}}
        tracks = {name: index for index, name in enumerate(places[:-1]) if index >= POOL and name[0] != "("}
        self._in_play = NameTable("place", numbers=numbers, is_hex_number=as_number)
        self.pickable = NameTable("place", places[:-1], numbers=numbers | tracks, is_hex_number=as_number)

    def place(self, name: str) -> int:
        """A hex of the map, by number or name, or an Off-Map Box."""
        return self._in_play.number(name)

    def anywhere(self, name: str) -> int:
        """A place, or any of the boxes and tracks: "pool", "strategic warfare", "North Sea Convoys"."""
        return self.pickable.number(name)

    def hex(self, name: str) -> int:
        if self.place(name) >= NUM_HEXES:
            raise ScenarioError(f"{name!r} is an Off-Map Box, not a hex")
        return self.place(name)

    def area(self, name: str) -> int:
        return self.areas.number(name)

    def zone_bits(self, zones: Sequence[str]) -> int:
        return sum({1 << self.zones.number(zone) for zone in zones})

    def turn(self, name: str) -> int:
        return self.turns.number(name)

    def card(self, name: str) -> int:
        """A card by its faction and number: "axis 22a"."""
        return self.cards.number(name)

    def describe_card(self, card: int) -> str:
        """ "Case Yellow (card 22a)"."""
        return f"{self.card_specs[card].name} (card {self.cards[card].partition(' ')[2]})"


def _marching_order(model: CounterSpec) -> tuple[bool, int]:
    """Units come up for movement in the order of their numbers: the strongest first, and HQs last."""
    return model.faces[0].symbol == "hq", -max(int((face.values or "0").split("-")[0]) for face in model.faces)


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
