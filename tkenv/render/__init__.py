"""Pictures of a position on a hex map, as SVG or as pixels. Knows no game."""

from tkenv.render.raster import to_png, to_rgb
from tkenv.render.scene import Box, Label, MapArt, Piece, Scene, Tile
from tkenv.render.svg import map_svg, to_svg

__all__ = ["Box", "Label", "MapArt", "Piece", "Scene", "Tile", "map_svg", "to_png", "to_rgb", "to_svg"]
