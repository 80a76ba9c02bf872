"""A scenario of Unconditional Surrender!, and how it is drawn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from tkenv.engine.definition import GameDef
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.words import word
from tkenv.files import read_toml
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE
from tkenv.render import MapArt, Piece, Scene, Tile
from tkenv.render.outlines import outlines

from ..features.tables import FeatureTables, make_tables
from ..rules.board import Board
from ..rules.lands import COUNTRIES
from ..rules.numbering import NUM_HEXES, NUMBERING
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, GROUND, SPENT, WEATHER_NAMES, Kind, Status
from .build import build, playing
from .map_spec import HexSpec
from .names import Names
from .scenario_spec import DATA, resolve

ART = read_toml(DATA / "art.toml")
_ABOVE = 0.65  # hexes, by which a sea's name clears the hex that stands for its Sea Zone


def _tile(number: str, each: HexSpec) -> Tile:
    city = "capital" if each.capital else "centre" if each.factory else "city" if each.city and not each.port else ""
    closed = each.faded or each.area in ("Persia", "Saudi Arabia", "Switzerland")
    return Tile(number, each.terrain, each.name or "", city, each.port, faded=closed and each.terrain != "sea")


def _designation(name: str) -> str:
    """What an army's counter says: its colour tells the country."""
    _, *rest = name.split()
    return " ".join(rest) if len(rest) > 1 else name


def control_marker(faction: str) -> Piece:
    return Piece(0, f"{faction.title()} control", faction, "", "detachment", "", 0)


def captured_cities(board: Board, state: State) -> dict[int, str]:
    """The hexes of those that are held by another faction than their land's, each with that faction."""
    found = {}
    for site, city in zip(board.sites[: board.num_cities], state.cities, strict=False):
        owner = state.countries[state.areas[board.hexes[site.hex].area].country]
        if city.control not in (NONE, owner.conqueror if owner.status == Status.CONQUERED else owner.faction):
            found[site.hex] = FACTION_NAMES[city.control]
    return found


class UnconditionalSurrender(Ruleset[State]):
    names: Names
    board: Board

    def __init__(self, definition: GameDef, data: Mapping[str, Any]) -> None:
        names = Names(spec := resolve(data))
        hexmap = HexMap(NUMBERING, spec.map.hexes, spec.map.hexsides)
        board, opening = build(spec, names, hexmap)
        placed = zip(board.prints[: board.num_counters], opening.counters, strict=False)
        armies = sum(model.slot == GROUND and counter.place < NUM_HEXES for model, counter in placed)
        turns, about = (
            range(board.first_turn, board.last_turn + 1),
            {"ground_units": armies, "is_campaign": spec.politics},
        )
        super().__init__(definition, spec, names, hexmap, board, opening, turns, playing(spec), **about)
        self.faces = [self._faces(unit) for unit in range(board.num_counters)]

    def _faces(self, unit: int) -> list[Piece]:
        """An army's are its two strengths, and an air or naval unit's its Sorties."""
        entry, model = self.names.entries[unit], self.board.prints[unit]
        faction, kind = self.unindexed.countries[model.nation].faction, word(Kind(model.kind))
        whose = (
            _designation(entry.name) if model.slot == GROUND else entry.name,
            FACTION_NAMES[faction] if faction != NONE else "",
            COUNTRIES[model.nation],
        )
        symbol = ART["symbols"].get(kind, "marker" if model.slot == NONE else kind)
        if model.slot == NONE:
            return [Piece(0, *whose, symbol, "", 0, caption=ART["captions"].get(kind, ""))]
        if model.slot != GROUND:
            return [Piece(0, *whose, symbol, "", 0, caption=f"{sorties} / {SPENT}") for sorties in range(SPENT + 1)]
        charts, bonus = self.spec.charts.modifiers, self.board.nations[model.nation].on_land
        bonus += charts["elite"] * model.elite + charts["tank"] * (model.kind == Kind.TANK)
        points = 8 if model.kind <= Kind.GARRISON else 10
        values = [f"{bonus + charts['reduced'] * reduced:+d} · {points}" for reduced in (False, True)]
        return [Piece(0, *whose, symbol, values[face], 2 - face, model.elite) for face in range(2)]

    @cached_property
    def tables(self) -> FeatureTables:
        return make_tables(self.board)

    @cached_property
    def art(self) -> MapArt:
        coasts = outlines(DATA, self.spec.map.name)
        labels = [replace(each, y=each.y + _ABOVE * (each.kind == "sea")) for each in coasts["labels"]]
        return MapArt.of(
            self.hexmap, ART["factions"], _tile, nation_colours=ART["nations"], **coasts | {"labels": labels}
        )


def _boxed(rules: UnconditionalSurrender, state: State) -> list[Piece]:
    """The counters in the Map Boxes, each in the hex that stands for its box."""
    names, found = rules.names, []
    labels = {names.hex(name): names.hex(box.label) for name, box in rules.spec.map.boxes.items()}
    for faces, model, each in zip(rules.faces, rules.board.prints, state.counters, strict=False):
        if each.place in labels:
            faction = FACTION_NAMES[state.countries[model.nation].faction]
            found.append(replace(faces[each.face], hex=labels[each.place], faction=faction))
    return found


def make_scene(rules: UnconditionalSurrender, state: State, viewer: str | None) -> Scene:
    board, world = rules.board, state.world
    owners = {hex_: state.areas[board.hexes[hex_].area].country for hex_ in rules.art.land_hexes}
    joined = {hex_: country for hex_, nation in owners.items() if (country := state.countries[nation]).faction != NONE}
    fallen = {hex_: country.conqueror for hex_, country in joined.items() if country.status == Status.CONQUERED}
    weather = " / ".join(WEATHER_NAMES[each] for each in (world.cold, world.mild, world.warm))
    flags = [replace(control_marker(faction), hex=hex_) for hex_, faction in captured_cities(board, state).items()]
    return Scene(
        rules.art,
        rules.pieces(state, viewer) + flags + _boxed(rules, state),
        countries={hex_: COUNTRIES[nation] for hex_, nation in owners.items()},
        sides={hex_: FACTION_NAMES[fallen.get(hex_, country.faction)] for hex_, country in joined.items()},
        tint=0.2,
        hatched={hex_: rules.art.faction_colour(FACTION_NAMES[joined[hex_].faction]) for hex_ in fallen},
        caption=rules.caption(state, weather),
        focus=[hex_ for hex_, country in joined.items() if country.status == Status.ACTIVE] * (not board.politics),
    )
