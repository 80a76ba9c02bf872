"""How a map of this game is drawn."""

from collections.abc import Mapping
from pathlib import Path

from tkenv.hexmap.map import HexMap
from tkenv.render import MapArt, Tile
from tkenv.render.outlines import outlines

from .map_spec import HexSpec, MapSpec
from .references import NUMBERING

_DATA = Path(__file__).parents[1] / "data"

# Dark, middling and light, so that the factions differ without their hues too.
FACTION_COLOURS = {"axis": "#23262b", "soviet": "#cf4a0c", "western": "#7cc4f0"}
NATION_COLOURS = {
    "Germany": "#7b8580",
    "Italy": "#a9b57a",
    "Rumania": "#d8c24f",
    "Hungary": "#5f8f6b",
    "Finland": "#e6edf2",
    "Russia": "#e39a55",
    "Britain": "#cdb583",
    "France": "#3f72b8",
    "Poland": "#e9c3c8",
    "Belgium-Holland": "#9ac7a8",
    "United States": "#6f8a45",
    "Algeria": "#6fb09a",
    "Austria": "#e8dcdc",
    "Baltic States": "#b58a9b",
    "Basque": "#79b06a",
    "Bulgaria": "#8c6f4e",
    "Byelorussia": "#d9a5a0",
    "Catalonia": "#e8b64a",
    "Caucasus": "#a8704f",
    "Crimea": "#8fc0c8",
    "Czechoslovakia": "#8fa3d6",
    "Denmark": "#d9777c",
    "Denmark-Norway": "#b8434c",
    "Donbass": "#8a7f9e",
    "Egypt": "#e0cf8f",
    "Greece": "#a7d3e8",
    "Iraq": "#a39457",
    "Ireland": "#4fa866",
    "Libya": "#c9a56b",
    "Morocco": "#c4674f",
    "Palestine": "#c7cfa8",
    "Persia": "#5fa8a0",
    "Portugal": "#3f7d5a",
    "Spain": "#e6a92e",
    "Sweden": "#4f93c4",
    "Switzerland": "#d9534a",
    "Syria": "#b09ac4",
    "Trans-Jordan": "#d1b79a",
    "Tunisia": "#dd9484",
    "Turkey": "#9c4a3c",
    "Ukraine": "#e8dc6a",
    "Yugoslavia": "#8a6fb0",
}


def hex_map(spec: MapSpec, hexes: Mapping[str, HexSpec] | None = None) -> HexMap:
    return HexMap(NUMBERING, hexes or spec.all_hexes(), spec.hexsides)


def map_art(spec: MapSpec) -> MapArt:
    """What the renderer needs to draw a map. Keep the result: the drawing is cached for each one."""
    return MapArt.of(hex_map(spec), FACTION_COLOURS, _tile, nation_colours=NATION_COLOURS, **outlines(_DATA, spec.name))


def _tile(number: str, spec: HexSpec) -> Tile:
    return Tile(number, spec.terrain, spec.name or "", spec.city or "", bool(spec.port), spec.strategic or "")
