"""A scenario of Munich War, and how it is drawn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from tkenv.engine.definition import GameDef
from tkenv.engine.ruleset import Ruleset
from tkenv.files import read_toml
from tkenv.hexmap.map import HexMap
from tkenv.render import MapArt, Piece, Scene, Tile
from tkenv.render.outlines import outlines

from ..features.tables import FeatureTables, make_tables
from ..rules.board import Board
from ..rules.events import TERROR
from ..rules.numbering import NUMBERING
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, Status
from .build import build
from .map_spec import HexSpec
from .names import Names
from .scenario_spec import DATA, resolve

TERROR_MARKER = Piece(0, TERROR, "axis", "", "devastation", "", 0, caption="TERROR")
ART = read_toml(DATA / "art.toml")


def _tile(number: str, each: HexSpec) -> Tile:
    terrain, strategic = ART["terrain"].get(each.terrain, each.terrain), "axis" if each.objective else ""
    return Tile(number, terrain, each.name or "", each.city or "", each.port, strategic, each.entrenchment)


class MunichWar(Ruleset[State]):
    names: Names
    board: Board

    def __init__(self, definition: GameDef, data: Mapping[str, Any]) -> None:
        names = Names(spec := resolve(data))
        hexmap = HexMap(NUMBERING, spec.map.hexes, spec.map.hexsides)
        super().__init__(definition, spec, names, hexmap, *build(spec, names, hexmap), range(spec.turns))
        prints = enumerate(self.board.prints[: len(names.counters)])
        self.faces = [[self._face(unit, face) for face in range(model.steps)] for unit, model in prints]

    def _face(self, unit: int, face: int) -> Piece:
        model, nation = self.names.models[unit], self.names.nations[unit]
        values, symbol = (model.back if face else model.values) or "", ART["symbols"].get(model.type, model.type)
        side = self.unindexed.countries[self.names.country(nation)].side
        whose = self.names.counters[unit], FACTION_NAMES[side], nation
        if values.count("-") < 2:
            return Piece(0, *whose, symbol, "", 0, caption=f"SF 1-{values}" if symbol == "airdrop" else values)
        return Piece(0, *whose, symbol, values, self.board.prints[unit].steps - face, model.size == "army")

    @cached_property
    def tables(self) -> FeatureTables:
        return make_tables(self.board, self.unindexed)

    @cached_property
    def art(self) -> MapArt:
        coasts = outlines(DATA, self.spec.map.name)
        return MapArt.of(self.hexmap, ART["factions"], _tile, nation_colours=ART["nations"], **coasts)


def make_scene(rules: MunichWar, state: State, viewer: str | None) -> Scene:
    board, land = rules.board, {hex_: rules.board.hexes[hex_].country for hex_ in rules.art.land_hexes}
    at_war = {hex_: country for hex_, nation in land.items() if (country := state.countries[nation]).status}
    sites = [hex_ for hex_ in board.sites[: board.num_sites] if hex_ in at_war]
    terror = [replace(TERROR_MARKER, hex=hex_) for hex_ in land if state.cells[hex_].terror]
    return Scene(
        rules.art,
        rules.pieces(state, viewer) + terror,
        countries={hex_: rules.names.countries[nation] for hex_, nation in land.items()},
        sides={hex_: FACTION_NAMES[country.side] for hex_, country in at_war.items()},
        tint=0.16,
        hatched={hex_: "#000000" for hex_, country in at_war.items() if country.status == Status.SURRENDERED},
        objectives={hex_: str(board.hexes[hex_].points) for hex_ in sites if board.hexes[hex_].points},
        caption=rules.caption(state, "storms" if state.storms else ""),
    )
