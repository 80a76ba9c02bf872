"""A scenario of The Supreme Commander, and how it is drawn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from tkenv.engine.definition import GameDef
from tkenv.engine.events import Event, Noted
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.words import word
from tkenv.files import read_toml
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE
from tkenv.render import MapArt, Piece, Tile
from tkenv.render.outlines import outlines

from ..features.tables import FeatureTables, make_tables
from ..rules.board import Board
from ..rules.events import EVENTS
from ..rules.lands import NATIONS, NUM_AREAS
from ..rules.numbering import NOWHERE, NUM_HEXES, NUMBERING, UNUSED
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, Cause, Kind
from .build import build, playing
from .map_spec import HexSpec
from .names import Names
from .scenario_spec import DATA, resolve

ART = read_toml(DATA / "art.toml")


def faction_name(state: State, nation: int) -> str:
    """That of a neutral is ""."""
    faction = state.nations[nation].faction
    return "" if faction == NONE else FACTION_NAMES[faction]


class SupremeCommander(Ruleset[State]):
    names: Names
    board: Board

    def __init__(self, definition: GameDef, data: Mapping[str, Any]) -> None:
        names = Names(spec := resolve(data))
        hexmap = HexMap(NUMBERING, spec.map.hexes, spec.map.hexsides)
        board, opening = build(spec, names, hexmap)
        placed = zip(board.prints[: board.num_counters], opening.counters, strict=False)
        troops = sum(model.kind <= Kind.HQ and counter.place < NUM_HEXES for model, counter in placed)
        turns, about = (
            range(board.first_turn, board.last_turn + 1),
            {"ground_units": troops, "is_campaign": board.politics},
        )
        super().__init__(definition, spec, names, hexmap, board, opening, turns, playing(spec), **about)
        self.faces = [self._faces(unit) for unit in range(board.num_counters)]

    def _faces(self, unit: int) -> list[Piece]:
        """An army has its faction's band, a corps a pale one, and an HQ a gilded badge."""
        entry, model = self.names.entries[unit], self.board.prints[unit]
        first, _, rest = entry.name.partition(" ")
        title = rest if first in ART["adjectives"].values() else entry.name
        whose = title, faction_name(self.unindexed, model.nation), NATIONS[model.nation]
        symbol, is_hq = ART["symbols"][word(Kind(model.kind))], model.kind == Kind.HQ
        if not entry.group.values:
            return [Piece(0, *whose, symbol, "", 0, caption=ART["captions"].get(entry.group.type, ""))] * 2
        front, back = ("HQ " * is_hq + each for each in (entry.group.values, entry.group.back or entry.group.values))
        piece = Piece(0, *whose, symbol, front, model.steps, elite=is_hq, light=model.kind <= Kind.PARTISAN)
        return [piece, replace(piece, values=back, steps=model.steps - (model.kind > Kind.FORT))]

    def _tile(self, number: str, each: HexSpec) -> Tile:
        city = "capital" if each.capital else "centre" if each.msp else "city" if each.city and not each.port else ""
        area = self.board.hexes[self.names.hex(number)].area
        idle, worth = bool(area) and not self.board.in_play >> area & 1, str(each.msp or "")
        terrain = "swamp" if each.terrain == "marsh" else each.terrain
        return Tile(number, terrain, each.name or "", city, each.port, faded=idle, worth=worth)

    @cached_property
    def hexes_by_area(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(NUM_AREAS)]
        for hex_, site in enumerate(self.board.hexes[:NUM_HEXES]):
            found[site.area].append(hex_)
        return found

    @cached_property
    def counters_by_kind(self) -> list[list[int]]:
        models = self.board.prints[: self.board.num_counters]
        return [[unit for unit, model in enumerate(models) if model.kind == kind] for kind in Kind]

    @cached_property
    def tables(self) -> FeatureTables:
        return make_tables(self.board)

    @cached_property
    def art(self) -> MapArt:
        coasts, hexes = outlines(DATA, self.spec.map.name), self.hexmap.hexes
        drawn = MapArt.of(self.hexmap, ART["factions"], self._tile, nation_colours=ART["nations"], **coasts)
        sides, land = dict(drawn.hexsides), {hex_ for hex_, each in hexes.items() if each.area}
        sides["river"] = [*sides.get("river", ()), *sides.pop("freezing_river", ())]
        sides["zone"] = [
            (hex_, other)
            for hex_ in sorted(land)
            for other in self.hexmap.grid.neighbours(hex_)
            if other is not None and other in land and hexes[hex_].front < hexes[other].front
        ]
        labels = [each for each in drawn.labels if each.text not in self.spec.map.boxes]  # a box has its own heading
        return replace(drawn, hexsides=sides, labels=labels)


def set_up_events(rules: SupremeCommander, state: State) -> list[Event]:
    found = []
    for unit, (model, counter) in enumerate(
        zip(rules.board.prints[: rules.board.num_counters], state.counters, strict=False)
    ):
        secrecy = (state.nations[counter.nation].faction > 0) + 2 * (
            model.kind >= Kind.FIGHTER and counter.place < NOWHERE
        )
        if counter.place != UNUSED:
            found.append(Noted(Cause.SET_UP, unit, NOWHERE, counter.place, counter.face, secrecy))
    found.sort(
        key=lambda entry: (entry.detail > 1, entry.place * (entry.detail > 1), rules.board.prints[entry.unit].nation)
    )
    return [EVENTS.moved(rules, entry) for entry in found]
