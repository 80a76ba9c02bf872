"""Parts from which a game builds its guide."""

from collections.abc import Iterable

from tkenv.play.game import Game
from tkenv.render import MapArt, Piece, geometry, map_svg
from tkenv.render.counters import Paint, face_svg
from tkenv.render.markup import SANS, element, ink_on
from tkenv.ui.presenter import Json

_INHERITED = {"font_family": SANS, "text_anchor": "middle", "fill_rule": "evenodd", "stroke_linecap": "round"}


class ReplayPosition(Game):
    """A position that is only looked at, since the log that it was rebuilt from lacks the secrets."""

    def _play(self, action: int | None) -> None:
        self._legal = ()


class Chart:
    """Collects the pieces' faces, for a `MapInfo`."""

    def __init__(self, art: MapArt) -> None:
        self._art, self._drawn = art, list[str]()

    def face(self, piece: Piece, label: str, rank: int, nation: int | None = None) -> Json:
        """With a nation, it takes the colours that `nation_colours` gives that."""
        paint = None if nation is None else Paint(f"var(--nation-{nation})", f"var(--on-nation-{nation})")
        self._drawn.append(element("g", face_svg(self._art, piece, paint), id=f"face-{len(self._drawn)}", **_INHERITED))
        return {"id": f"face-{len(self._drawn) - 1}", "label": label, "marker": not piece.values, "rank": rank}

    def map_info(self, theatre: list[int], margin: int, factions: Iterable[str]) -> Json:
        """All but its hexes, pieces and cards. `margin` is in hexes."""
        art, (x, y) = self._art, geometry.centre(self._art.grid, theatre[0])
        return {
            "svg": map_svg(art),
            "defs": "".join(self._drawn),
            "view": list(geometry.window(art.grid, theatre, geometry.HEX_WIDTH * margin)),
            "corners": [[cx - x, cy - y] for cx, cy in geometry.corners(art.grid, theatre[0])],
            "factions": {name: {"label": name.title(), "colour": art.faction_colour(name)} for name in factions},
        }


def nation_colours(nation: int, colour: str) -> dict[str, str]:
    """Entries of a palette."""
    return {f"--nation-{nation}": colour, f"--on-nation-{nation}": ink_on(colour)}


def overlay(id_: str, label: str, legend: dict[str, str], hexes: dict[str, str]) -> Json:
    entries = [{"colour": colour, "label": meaning} for colour, meaning in legend.items()]
    return {"id": id_, "label": label, "legend": entries, "hexes": hexes}
