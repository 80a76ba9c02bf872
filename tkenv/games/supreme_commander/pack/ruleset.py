"""A scenario of The Supreme Commander, and how it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from tkenv.engine.definition import GameDef
from tkenv.engine.events import Event, Noted
from tkenv.engine.ruleset import Counter, Ruleset
from tkenv.engine.words import word
from tkenv.files import read_toml
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE
from tkenv.render import MapArt, Piece, Scene, Tile
from tkenv.render.outlines import outlines

from ..rules.board import Board
from ..rules.events import EVENTS
from ..rules.lands import NATIONS, NUM_AREAS
from ..rules.numbering import NOWHERE, NUM_HEXES, NUMBERING, UNUSED
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, WEATHER_NAMES, Cause, Kind, Status
from .build import build, playing
from .map_spec import HexSpec
from .names import Names
from .scenario_spec import DATA, resolve

ART = read_toml(DATA / "art.toml")


def _tile(number: str, each: HexSpec) -> Tile:
    city = "capital" if each.capital else "centre" if each.msp else "city" if each.city and not each.port else ""
    terrain = {"marsh": "swamp", "prohibited": "desert"}.get(each.terrain, each.terrain)
    return Tile(number, terrain, each.name or "", city, each.port, faded=each.terrain == "prohibited")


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
        entry, model = self.names.entries[unit], self.board.prints[unit]
        whose = entry.name, faction_name(self.unindexed, model.nation), NATIONS[model.nation]
        symbol = ART["symbols"][word(Kind(model.kind))]
        if not entry.group.values:
            return [Piece(0, *whose, symbol, "", 0, caption=ART["captions"].get(entry.group.type, ""))] * 2
        values = [entry.group.values, entry.group.back or entry.group.values]
        return [
            Piece(0, *whose, symbol, values[face], model.steps - face * (model.kind > Kind.FORT)) for face in range(2)
        ]

    @cached_property
    def hexes_by_area(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(NUM_AREAS)]
        for hex_, site in enumerate(self.board.hexes[:NUM_HEXES]):
            found[site.area].append(hex_)
        return found

    @cached_property
    def art(self) -> MapArt:
        drawn = MapArt.of(
            self.hexmap, ART["factions"], _tile, nation_colours=ART["nations"], **outlines(DATA, self.spec.map.name)
        )
        sides = dict(drawn.hexsides)
        return replace(drawn, hexsides=sides | {"river": [*sides["river"], *sides.pop("freezing_river")]})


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


def counters_of(rules: SupremeCommander, state: State, viewer: str | None) -> Sequence[Counter]:
    """A face-down counter of the other side has no name, and comes after those that have."""
    side, names, found = None if viewer is None else min(FACTION_NAMES.index(viewer), 1), rules.names, []
    for name, model, counter in zip(names.counters, rules.board.prints, state.counters, strict=False):
        face_down = model.kind >= Kind.FIGHTER and counter.place < NOWHERE and not counter.shown
        hidden = counter.veiled or (face_down and side not in (None, min(state.nations[counter.nation].faction, 1)))
        whose = faction_name(state, counter.nation), NATIONS[counter.nation]
        if counter.place != UNUSED:
            found.append(Counter(None if hidden else name, *whose, names.places[counter.place], 0, face=counter.face))
    return sorted(found, key=lambda each: (each.place, each.nation) if each.name is None else ("", ""))


def make_scene(rules: SupremeCommander, state: State, viewer: str | None) -> Scene:
    board, land = rules.board, [hex_ for hexes in rules.hexes_by_area[1:] for hex_ in hexes]
    holders = {
        hex_: state.control[hex_] for hex_ in land if state.nations[state.control[hex_]].status != Status.NEUTRAL
    }
    return Scene(
        rules.art,
        rules.pieces(state, viewer),
        countries={hex_: NATIONS[state.areas[board.hexes[hex_].area].owner] for hex_ in land},
        sides={hex_: side for hex_, nation in holders.items() if (side := faction_name(state, nation))},
        tint=0.22,
        objectives=dict.fromkeys(board.aim.goals[: board.aim.num_goals] or board.stars[: board.num_stars], "1"),
        caption=rules.caption(state, WEATHER_NAMES[board.days[state.turn].weather]),
        focus=[hex_ for hex_ in land if board.in_play >> board.hexes[hex_].area & 1] * (not board.politics),
    )
