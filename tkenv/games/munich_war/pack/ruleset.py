"""A scenario of Munich War, and how it is drawn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from tkenv.engine.definition import GameDef
from tkenv.engine.ruleset import Ruleset
from tkenv.games.munich_war.features.tables import FeatureTables, make_tables
from tkenv.games.munich_war.pack.build import build
from tkenv.games.munich_war.pack.map_spec import HexSpec
from tkenv.games.munich_war.pack.names import Names
from tkenv.games.munich_war.pack.scenario_spec import DATA, resolve
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.events import TERROR
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import FACTION_NAMES, NUMBERING, Status
from tkenv.hexmap.map import HexMap
from tkenv.render import MapArt, Piece, Scene, Tile
from tkenv.render.outlines import outlines

TERROR_MARKER = Piece(0, TERROR, "axis", "", "devastation", "", 0, caption="TERROR")
FACTION_COLOURS = {"axis": "#23262b", "allied": "#7cc4f0"}
NATION_COLOURS = {
    "Germany": "#7b8580", "Italy": "#a9b57a", "Hungary": "#5f8f6b", "Romania": "#d8c24f", "Finland": "#e6edf2",
    "Czechoslovakia": "#8fa3d6", "France": "#3f72b8", "Britain": "#cdb583", "Poland": "#e9c3c8",
    "Soviet Union": "#d9694a", "Yugoslavia": "#8a6fb0", "Belgium": "#9ac7a8", "Netherlands": "#e6a92e",
    "Denmark": "#d9777c", "Lithuania": "#b58a9b", "Latvia": "#a8704f", "Estonia": "#8fc0c8",
}  # fmt: skip
_TERRAIN = {"rough": "hills", "marsh": "swamp"}
_SYMBOLS = {
    "armored cavalry": "cav-mech", "alpine": "mountain", "marines": "marine", "second line": "garrison",
    "security": "garrison", "fortification": "fortress", "motorized anti-aircraft": "anti-aircraft", "airstrike": "air",
    "airlift": "bomber", "bombardment": "surface fleet", "transport": "convoy", "special forces": "airdrop",
}  # fmt: skip


def _tile(number: str, each: HexSpec) -> Tile:
    terrain, strategic = _TERRAIN.get(each.terrain, each.terrain), "axis" if each.objective else ""
    return Tile(number, terrain, each.name or "", each.city or "", each.port, strategic, each.entrenchment)


class MunichWar(Ruleset[State]):
    names: Names
    board: Board

    def __init__(self, definition: GameDef, data: Mapping[str, Any]) -> None:
        names = Names(spec := resolve(data))
        hexmap = HexMap(NUMBERING, spec.map.hexes, spec.map.hexsides)
        super().__init__(definition, spec, names, hexmap, *build(spec, names, hexmap), range(spec.turns))
        self.faces = [
            [self._face(unit, face) for face in range(self.board.prints[unit].steps)]
            for unit in range(len(names.counters))
        ]

    def _face(self, unit: int, face: int) -> Piece:
        model, nation = self.names.models[unit], self.names.nations[unit]
        values, symbol = (model.back if face else model.values) or "", _SYMBOLS.get(model.type, model.type)
        whose = (
            self.names.counters[unit],
            FACTION_NAMES[self.unindexed.countries[self.names.country(nation)].side],
            nation,
        )
        if values.count("-") < 2:
            return Piece(0, *whose, symbol, "", 0, caption=f"SF 1-{values}" if symbol == "airdrop" else values)
        return Piece(0, *whose, symbol, values, self.board.prints[unit].steps - face, model.size == "army")

    @cached_property
    def tables(self) -> FeatureTables:
        return make_tables(self.board, self.unindexed)

    @cached_property
    def art(self) -> MapArt:
        coasts = outlines(DATA, self.spec.map.name)
        return MapArt.of(self.hexmap, FACTION_COLOURS, _tile, nation_colours=NATION_COLOURS, **coasts)


def make_scene(rules: MunichWar, state: State, viewer: str | None) -> Scene:
    board, land = rules.board, {hex_: rules.board.hexes[hex_].country for hex_ in rules.art.land_hexes}
    at_war = {hex_: country for hex_, nation in land.items() if (country := state.countries[nation]).status}
    sites = [hex_ for hex_ in board.sites[: board.num_sites] if hex_ in at_war]
    return Scene(
        rules.art,
        [
            *rules.pieces(state, viewer),
            *(replace(TERROR_MARKER, hex=hex_) for hex_ in land if state.cells[hex_].terror),
        ],
        countries={hex_: rules.names.countries[nation] for hex_, nation in land.items()},
        sides={hex_: FACTION_NAMES[country.side] for hex_, country in at_war.items()},
        tint=0.16,
        hatched={hex_: "#000000" for hex_, country in at_war.items() if country.status == Status.SURRENDERED},
        objectives={hex_: str(board.hexes[hex_].points) for hex_ in sites if board.hexes[hex_].points},
        caption=rules.caption(state, "storms" if state.storms else ""),
    )
