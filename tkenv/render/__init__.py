"""Pictures of a position on a hex map, as SVG or as pixels. Knows no game."""

from tkenv.render.scene import Label, MapArt, Piece, Scene, Tile

__all__ = ["Label", "MapArt", "Piece", "Scene", "Tile"]
