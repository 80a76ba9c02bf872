"""The renderer, judged by parsing its SVG and by reading its pixels."""

from dataclasses import replace
from importlib.resources import files
from itertools import combinations, pairwise
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path

from tkenv.errors import TkError
from tkenv.files import read_toml
from tkenv.games.totaler_krieg.grid import GRID, hex_index
from tkenv.games.totaler_krieg.pack.art import FACTION_COLOURS, map_art
from tkenv.games.totaler_krieg.pack.counter_spec import NOT_GROUND_UNITS, Symbol
from tkenv.games.totaler_krieg.pack.map_spec import MapSpec, TerrainName
from tkenv.render import Piece, Scene, geometry, map_svg, to_rgb, to_svg
from tkenv.render.crop import crop

SVG = "{http://www.w3.org/2000/svg}"
HERE, EAST = hex_index("e3303"), hex_index("e3304")
PANZERS = Piece(HERE, "1st Panzer Army", "axis", "Germany", "armor", "8-6-4", 3)


def small_scene(hexes=None, hexsides=None, name="custom", **changes):
    spec = {
        "name": name,
        "areas": {"Plain": {"kind": "major"}},
        "blocks": [{"corners": ["e3001", "e3608"], "area": "Plain"}],
        "hexes": hexes or {},
        "hexsides": hexsides or {},
    }
    art = map_art(MapSpec.model_validate(spec))
    return replace(Scene(art, sides=dict.fromkeys(art.tiles, "axis")), **changes)


def words(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def view_box(scene):
    return [int(number) for number in ElementTree.fromstring(to_svg(scene)).get("viewBox").split()]


def changed_pixels(before, after):
    """Where two pictures differ, as (x, y) in hex widths east and north of the centre of HERE."""
    left, top, width, _ = view_box(before)
    rows, columns = np.nonzero(np.abs(to_rgb(before, width).astype(int) - to_rgb(after, width)).max(axis=2) > 24)
    x, y = GRID.centre(HERE)
    return np.column_stack([(columns + left) / 60 - x, -(rows + top) / 60 - y])


def test_neighbours_share_exactly_one_side():
    for neighbour in GRID.neighbours(HERE):
        shared = set(geometry.corners(GRID, HERE)) & set(geometry.corners(GRID, neighbour))
        assert set(geometry.hexside(GRID, (HERE, neighbour))) == shared
        assert len(shared) == 2


def test_a_ring_of_hexes_has_an_outer_and_an_inner_outline():
    lines = geometry.outline(GRID, GRID.neighbours(HERE))
    assert sorted(len(line) - 1 for line in lines) == [6, 18]
    assert all(line[0] == line[-1] for line in lines)


def test_trails_use_every_segment_once():
    segments = [side for hex_ in [HERE, *GRID.neighbours(HERE)] for _, side in geometry.sides(GRID, hex_)]
    drawn = [frozenset(pair) for line in geometry.trails(segments) for pair in pairwise(line)]
    assert len(drawn) == 30  # 7 hexes of 6 sides, 12 of them shared
    assert set(drawn) == set(map(frozenset, segments))


def test_the_background_has_names_and_hex_numbers():
    found = words(map_svg(small_scene({"e3303": {"name": "Lwów", "city": "city"}}).art))
    assert {"Lwów", "e3001", "e3608"} <= set(found)
    assert len(found) == 7 * 8 + 1


def test_names_stay_text():
    odd = '<b a="1">&'
    scene = small_scene({"e3304": {"name": odd}}, caption=odd + "\x00", objectives={EAST: odd})
    svg = to_svg(replace(scene, pieces=[replace(PANZERS, name=odd, nation=odd)]))
    assert words(svg).count(odd) == 4
    assert not list(ElementTree.fromstring(svg).iter(f"{SVG}b"))


def test_a_maps_name_is_not_a_path():
    assert not small_scene(name="../data/europe").art.land


def test_focus_crops_the_picture():
    whole, near = small_scene(), small_scene(focus=[HERE])
    assert view_box(near)[2] == 4 * 60  # the hex, and a hex and a half on each side
    assert "e3608" in words(to_svg(whole))
    assert "e3608" not in words(to_svg(near))
    assert view_box(small_scene(focus=list(whole.art.tiles))) == view_box(whole)


@pytest.mark.parametrize("corners", [("w3325", "e4004"), ("e2901", "e4818"), ("w3015", "w4023"), ("w1001", "w1203")])
def test_cropping_europe_keeps_land_and_sea_where_they_were(corners):
    def is_land(art, points):
        rings = [Path(np.reshape(ring, (-1, 2))) for ring in art.land if ring]
        return sum(ring.contains_points(points) for ring in rings) % 2

    europe = map_art(MapSpec.model_validate(read_toml(files("tkenv.games.totaler_krieg") / "data" / "europe.toml")))
    part = crop(europe, geometry.window(GRID, map(hex_index, corners)))
    points = np.array([GRID.centre(hex_) for hex_ in part.tiles]) + 0.0123  # off the coast's rounded coordinates
    assert is_land(europe, points).any()
    assert np.array_equal(is_land(part, points), is_land(europe, points))
    assert sum(map(len, part.land)) < sum(map(len, europe.land)) / 2


def test_rgb_has_the_width_asked_for_and_the_pictures_shape():
    scene = small_scene(caption="May-June 1941")
    *_, width, height = view_box(scene)
    picture = to_rgb(scene, 300)
    assert picture.dtype == np.uint8
    assert picture.shape[1:] == (300, 3)
    assert picture.shape[0] == pytest.approx(300 * height / width, abs=1)


@pytest.mark.parametrize("width", [0, -5, 100_000])
def test_an_impossible_width_is_refused(width):
    with pytest.raises(TkError, match="width"):
        to_rgb(small_scene(), width)


@pytest.mark.parametrize("height", [1, 2, 3])
def test_a_stack_is_drawn_in_its_hex_and_shows_every_units_factors(height):
    stack = [PANZERS] * height
    scene = small_scene(pieces=stack)
    assert np.abs(changed_pixels(small_scene(), scene)).max() < 0.6
    for level in range(height):
        weaker = [*stack[:level], replace(PANZERS, values="5-4-4"), *stack[level + 1 :]]
        assert len(changed_pixels(scene, replace(scene, pieces=weaker))) > 10


@pytest.mark.parametrize("kind", ["river", "canal", "mountain", "sea"])
def test_a_hexside_feature_lies_along_its_hexside(kind):
    x, y = changed_pixels(small_scene(), small_scene(hexsides={kind: ["e3303 e3304"]})).T
    assert np.abs(x - 0.5).max() < 0.15
    assert np.ptp(y) > 0.5


@pytest.mark.parametrize("kind", ["rail", "road", "strait"])
def test_a_route_crosses_its_hexside(kind):
    x, y = changed_pixels(small_scene(), small_scene(hexsides={kind: ["e3303 e3304"]})).T
    assert x.min() < 0.35 < 0.65 < x.max()
    assert np.abs(y).max() < 0.15


def test_a_border_runs_between_different_countries_only():
    one = small_scene(countries={HERE: "Poland", EAST: "Poland"})
    x, _ = changed_pixels(one, replace(one, countries={HERE: "Poland", EAST: "Russia"})).T
    assert np.abs(x - 0.5).max() < 0.1


def test_every_terrain_and_neutral_land_look_different():
    scenes = [small_scene({"e3303": {"terrain": terrain}}) for terrain in get_args(TerrainName)]
    scenes.append(small_scene(sides={}))
    assert len({to_rgb(scene, 120).tobytes() for scene in scenes}) == len(scenes)


def test_every_kind_of_counter_looks_different():
    markers = [*NOT_GROUND_UNITS, "blitz", "supply failure", "command failure"]
    pieces = [replace(PANZERS, symbol=symbol, values="") for symbol in markers]
    pieces += [replace(PANZERS, symbol=symbol) for symbol in get_args(Symbol) if symbol not in markers]
    pieces += [replace(PANZERS, **change) for change in ({"steps": 2}, {"elite": True}, {"colonial": True})]
    scene = small_scene(focus=[HERE])
    assert len({to_rgb(replace(scene, pieces=[piece]), 240).tobytes() for piece in pieces}) == len(pieces)


def test_factions_differ_in_lightness_alone():
    def luminance(colour):  # WCAG 2
        channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
        return ((channels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]

    for darker, lighter in combinations(sorted(map(luminance, FACTION_COLOURS.values())), 2):
        assert (lighter + 0.05) / (darker + 0.05) > 2
