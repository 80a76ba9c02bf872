"""The map and a position as the renderer takes them."""

from typing import TYPE_CHECKING

from tkenv.engine.words import word
from tkenv.games.munich_war.grid import GRID, NUMBERING, hex_index
from tkenv.games.munich_war.pack.map_spec import HexSpec, MapSpec
from tkenv.games.munich_war.pack.names import TURN_NAMES, Names
from tkenv.games.munich_war.pack.scenario_spec import DATA
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import FACTION_NAMES, Segment, Status
from tkenv.games.munich_war.view import units_of
from tkenv.render import MapArt, Piece, Scene, Tile
from tkenv.render.outlines import outlines

if TYPE_CHECKING:
    from tkenv.games.munich_war.ruleset import MunichWar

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


def map_art(spec: MapSpec) -> MapArt:
    def tile(number: str, each: HexSpec) -> Tile:
        terrain, strategic = _TERRAIN.get(each.terrain, each.terrain), "axis" * each.objective
        return Tile(number, terrain, each.name or "", each.city or "", each.port, strategic, each.entrenchment)

    return MapArt(
        grid=GRID,
        tiles={hex_index(number): tile(number, each) for number, each in spec.hexes.items()},
        hexsides={"river": NUMBERING.links(spec.hexsides.river), "sea": NUMBERING.links(spec.hexsides.sea)},
        routes={"rail": NUMBERING.links(spec.hexsides.rail)},
        faction_colours=FACTION_COLOURS,
        nation_colours=NATION_COLOURS,
        **outlines(DATA, spec.name),
    )


def piece_of(names: Names, name: str | None, nation: str, faction: str, reduced: bool, hex_: int = 0) -> Piece:
    """Without a name, a counter that may not be examined."""
    if name is None:
        return Piece(hex_, "Unknown", faction, nation, "unknown", "?", 0)
    model = names.models[names.counter(name)]
    values, symbol = (model.back if reduced else model.values) or "", _SYMBOLS.get(model.type, model.type)
    if values.count("-") < 2:
        return Piece(
            hex_, name, faction, nation, symbol, "", 0, caption=f"SF 1-{values}" if symbol == "airdrop" else values
        )
    return Piece(
        hex_, name, faction, nation, symbol, values, 1 + (model.back is not None) - reduced, model.size == "army"
    )


def terror_marker(hex_: int = 0) -> Piece:
    return Piece(hex_, "Terror", "axis", "", "devastation", "", 0, caption="TERROR")


def make_scene(rules: "MunichWar", state: State, faction: str | None) -> Scene:
    board, names = rules.board, rules.names
    units = [each for each in units_of(rules, state, faction) if each.place in names.hexes]
    pieces = [
        piece_of(names, each.name, each.nation, each.faction, bool(each.reduced), hex_index(each.place))
        for each in units
    ]
    land = {hex_: board.hexes[hex_].country for hex_ in rules.art.land_hexes}
    at_war = {hex_: country for hex_, nation in land.items() if (country := state.countries[nation]).status}
    sites = [hex_ for hex_ in board.sites[: board.num_sites] if hex_ in at_war]
    doing = "game over" if state.over else f"{FACTION_NAMES[state.phasing].title()} {word(Segment(state.segment))}"
    return Scene(
        rules.art,
        [*pieces, *(terror_marker(hex_) for hex_ in land if state.cells[hex_].terror)],
        countries={hex_: names.countries[nation] for hex_, nation in land.items()},
        sides={hex_: FACTION_NAMES[country.side] for hex_, country in at_war.items()},
        tint=0.16,
        hatched={hex_: "#000000" for hex_, country in at_war.items() if country.status == Status.SURRENDERED},
        objectives={hex_: str(board.hexes[hex_].points) for hex_ in sites if board.hexes[hex_].points},
        caption=f"{TURN_NAMES[state.turn]}{', storms' * state.storms}: {doing}. Score {rules.score(state):+g}",
    )
