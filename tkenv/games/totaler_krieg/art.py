"""How a map of this game is drawn."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

from tkenv.errors import ScenarioError
from tkenv.files import Spec, validate
from tkenv.games.totaler_krieg.grid import GRID, hex_index
from tkenv.games.totaler_krieg.pack.map_spec import HexSpec, MapSpec, links
from tkenv.render import Label, MapArt, Tile
from tkenv.render.scene import Link

_DATA = Path(__file__).parent / "data"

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


class _LabelSpec(Spec):
    text: str
    x: float
    y: float
    kind: Literal["country", "sea"]


class _ScenerySpec(Spec):
    """A shipped map's coasts and lettering, in the plane of `Grid.centre`. They have no effect on play."""

    format: Literal[1] = 1
    land: tuple[list[float], ...] = ()
    lakes: tuple[list[float], ...] = ()
    labels: tuple[_LabelSpec, ...] = ()


def map_art(spec: MapSpec) -> MapArt:
    """What the renderer needs to draw a map. Keep the result: the drawing is cached for each one."""
    scenery, sides = _scenery(spec.name.lower()), spec.hexsides
    along = {"river": sides.river, "canal": sides.canal, "mountain": sides.mountain, "sea": sides.sea}
    return MapArt(
        grid=GRID,
        tiles={hex_index(number): _tile(number, hex_) for number, hex_ in spec.all_hexes().items()},
        hexsides={kind: _links(chains) for kind, chains in (along | {"strait": sides.strait}).items()},
        routes={"rail": _links(sides.rail), "road": _links(sides.road)},
        land=scenery.land,
        lakes=scenery.lakes,
        labels=[Label(label.text, label.x, label.y, label.kind) for label in scenery.labels],
        faction_colours=FACTION_COLOURS,
        nation_colours=NATION_COLOURS,
    )


def _tile(number: str, spec: HexSpec) -> Tile:
    return Tile(number, spec.terrain, spec.name or "", spec.city or "", bool(spec.port), spec.strategic or "")


def _links(chains: list[str]) -> list[Link]:
    return [(hex_index(a), hex_index(b)) for chain in chains for a, b in links(chain)]


@cache
def _scenery(name: str) -> _ScenerySpec:
    # A scenario chooses the name, so it is compared with the shipped files and never made into a path.
    for path in _DATA.glob("*-art.json"):
        if path.name == f"{name}-art.json":
            return validate(_ScenerySpec, json.loads(path.read_bytes()), path.name, ScenarioError)
    return _ScenerySpec()
