"""A map, its politics and a position on it, with the rules that everything else leans on: control, ZOC and weather."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

DATA = Path(__file__).parents[2] / "tkenv/games/totaler_krieg/data"
ARMOR = ("armor", "mechanized", "cav-mech", "helicopter")
FORTRESSES = ("fortress", "port-a-fort")
MARKERS = ("detachment", "logistics")


@cache
def data(name):
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def shipped_counters():
    files = sorted((DATA / "counters").glob("*.toml"))
    return {name: kind for file in files for name, kind in data(f"counters/{file.stem}")["counters"].items()}


def number(row, column):
    """A hex number. The east sheet starts at column 28 of the whole map."""
    return f"w{row:02}{column:02}" if column < 28 else f"e{row:02}{column - 27:02}"


@cache
def around(hex_):
    """The six neighbours. Odd rows sit half a hex to the east."""
    row, column = int(hex_[1:3]), int(hex_[3:]) + (27 if hex_[0] == "e" else 0)
    columns = (column, column + 1) if row % 2 else (column - 1, column)
    slanting = [number(other, c) for other in (row - 1, row + 1) for c in columns]
    return (number(row, column - 1), number(row, column + 1), *slanting)


@cache
def within(hex_, reach):
    if reach == 0:
        return frozenset([hex_])
    inner = within(hex_, reach - 1)
    return inner.union(*map(around, inner))


@dataclass(frozen=True)
class World:
    """What does not change while units move and fight."""

    scenario: dict

    @cached_property
    def map(self):
        stated = self.scenario.get("map", "europe")
        return data(stated) if isinstance(stated, str) else stated

    @cached_property
    def counters(self):
        return shipped_counters() | self.scenario.get("counters", {})

    @cached_property
    def land(self):
        return {hex_: spec for hex_, spec in self.map["hexes"].items() if spec.get("terrain") != "sea"}

    @cached_property
    def ports(self):
        """The Naval Zones of each Port."""
        return {hex_: set(spec["port"]) for hex_, spec in self.land.items() if spec.get("port")}

    @cached_property
    def boxes(self):
        return self.map.get("boxes", {})

    @cached_property
    def edge(self):
        """The box that each hex of the eastern edge adjoins."""
        return {hex_: name for name, box in self.boxes.items() for hex_ in box.get("hexes", [])}

    def _links(self, *features):
        """The feature on each hexside that has one of these, in both directions. A later one replaces an earlier."""
        return {
            link: feature
            for feature in features
            for chain in self.map["hexsides"].get(feature, [])
            for a, b in pairwise(chain.split())
            for link in ((a, b), (b, a))
        }

    @cached_property
    def _hexsides(self):
        return self._links("river", "canal", "mountain", "sea", "strait")

    @cached_property
    def _routes(self):
        return self._links("road", "rail")

    def hexside(self, a, b):
        return self._hexsides.get((a, b)) if a in self.land and b in self.land else "sea"

    def route(self, a, b):
        return self._routes.get((a, b))

    def effect(self, hex_):
        """The hex's line of the Terrain Effects Chart."""
        spec = self.land[hex_]
        return data("charts")["terrain"]["city" if spec.get("city") else spec.get("terrain", "clear")]

    def hexside_effect(self, a, b):
        return {"cost": 0, "shift": 0} | data("charts")["hexsides"].get(self.hexside(a, b), {})

    def _owner(self, area):
        """The country that an area belongs to, and whether it does so as a Dependent (13.3, 13.8.1)."""
        spec = self.map["areas"][area]
        if area in self.scenario.get("ceded", {}):
            return self.scenario["ceded"][area], False
        if area in self.scenario.get("dependents", {}):
            return self.scenario["dependents"][area], True
        if area in self.scenario["countries"] or "of" not in spec:
            return area, False
        country, dependent = self._owner(spec["of"])
        return country, dependent or spec["kind"] == "dependent"

    @cached_property
    def _owners(self):
        return {hex_: self._owner(spec["area"]) for hex_, spec in self.land.items()}

    def owner(self, hex_):
        """The country that the hex is in, or is a Dependent of."""
        return self._owners[hex_][0]

    def country(self, hex_):
        """The country that the hex is in. A Dependent is not a country (13.3)."""
        owner, dependent = self._owners[hex_]
        return None if dependent else owner

    def faction(self, country):
        """The faction of an active country."""
        return self.scenario["countries"].get(country)

    def is_conquered(self, country):
        return country in self.scenario.get("conquered", {})

    def is_neutral(self, hex_):
        return hex_ in self.land and not self.faction(self.owner(hex_)) and not self.is_conquered(self.owner(hex_))


@dataclass(frozen=True)
class Piece:
    name: str
    counter: str
    nation: str
    faction: str
    place: str
    symbol: str
    attack: int
    defence: int
    movement: int
    steps: int

    @property
    def is_ground(self):
        return self.symbol not in ("air", *MARKERS)

    @property
    def is_unit(self):
        return self.symbol not in MARKERS


@dataclass(frozen=True)
class Position:
    world: World = field(repr=False)
    pieces: tuple
    markers: tuple  # (kind, faction, hex)
    turn: str
    segment: str

    @cached_property
    def _stacks(self):
        stacks = defaultdict(list)
        for piece in self.pieces:
            stacks[piece.place].append(piece)
        return dict(stacks)

    def at(self, place):
        return self._stacks.get(place, ())

    def enemies(self, faction, place):
        return [piece for piece in self.at(place) if piece.faction != faction]

    def has_friendly_unit(self, faction, hex_):
        """Ground and air units negate EZOC, and markers do not (8.1)."""
        return any(piece.faction == faction and piece.is_unit for piece in self.at(hex_))

    @cached_property
    def _zones(self):
        zones = defaultdict(list)
        for piece in self.pieces:
            if piece.is_ground and piece.place in self.world.land:
                for hex_ in around(piece.place):
                    if self.world.hexside(piece.place, hex_) not in ("mountain", "sea", "strait"):
                        zones[hex_].append(piece)
        return dict(zones)

    def ezoc(self, faction, hex_):
        """The enemy units that project a ZOC into the hex (8)."""
        return [piece for piece in self._zones.get(hex_, ()) if piece.faction != faction]

    def weather(self, hex_):
        """11.1"""
        world = self.world
        if hex_ not in world.land:
            return "clear"
        area = world.map["areas"][world.land[hex_]["area"]].get("weather", "north")
        turn = next(turn for turn in data("charts")["turns"] if turn["name"] == self.turn.split()[0])
        stated = world.scenario.get("weather")
        return (stated.get(self.turn) if isinstance(stated, dict) else stated) or turn.get(area, "clear")

    def controller(self, hex_):
        """The Glossary's Control."""
        for piece in self.at(hex_):
            if piece.symbol != "air":
                return piece.faction
        owner = self.world.owner(hex_)
        return "axis" if self.world.is_conquered(owner) else self.world.faction(owner)

    def is_marked(self, kind, faction, hex_):
        """Whether the hex is in range of a faction's Blitz (14.6) or Failure (14.12) marker."""
        reach = 2 if kind == "blitz" else 5
        return any(hex_ in within(at, reach) for *marker, at in self.markers if marker == [kind, faction])
