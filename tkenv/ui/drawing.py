"""The half of a presenter that draws: the map, the pieces, and all else about a position."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tkenv.engine.ruleset import Counter, Ruleset
from tkenv.engine.words import word
from tkenv.play.game import View
from tkenv.render import MapArt, Piece, geometry, map_svg
from tkenv.render.counters import Paint, face_svg
from tkenv.render.markup import SANS, element
from tkenv.render.svg import territory_svg
from tkenv.ui.protocol import Json, unknown_piece

MARKER_RANK = 1000  # a higher rank lies higher in a stack
BOX_SIZE = 1.5  # in hexes
_INHERITED = {"font_family": SANS, "text_anchor": "middle", "fill_rule": "evenodd", "stroke_linecap": "round"}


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


class Drawing:
    """With `public`, a method gives only what every faction may know. The view is then `view_for` no viewer."""

    markers: Mapping[str, Piece] = {}  # pieces that are no counters, by their labels
    hides_counters = ""  # if one may be seen and not known, why: "may not be examined (15)"
    stacked: Container[str] = ()  # the counters whose events give their levels
    minor_segments: Sequence[int] = ()  # listed only while they last
    map_boxes: Mapping[str, str] = {}  # places that are no hexes, each with the hex over which it is drawn

    def __init__(self, rules: Ruleset[Any]) -> None:
        self.rules, self.names = rules, rules.names
        self._territory: tuple[object, str] = None, ""

    def map_info(self) -> Json:
        return self._map_info

    @cached_property
    def _map_info(self) -> Json:
        found = self.draw_map()
        for number, spec in self.names.hexes.items():
            found["hexes"][number] |= {"name": spec.name} if spec.name else {}
        return found | {"terms": self.terms(), "theatres": self.theatres}

    def terms(self) -> Mapping[str, str]:
        """The game's own words, which the page explains wherever they occur."""
        return {}

    @cached_property
    def theatres(self) -> Mapping[str, str]:
        """Each hex's theatre. By default there are three, across the line along which the counters start."""
        rules, grid = self.rules, self.rules.hexmap.grid
        places = [each.place for each in rules.unindexed.counters[: len(self.names.counters)] if each.place < len(grid)]
        starts = np.array([geometry.centre(grid, place) for place in places or rules.hexmap.hexes])
        limits = np.quantile(starts[:, axis := int(starts.std(axis=0).argmax())], [1 / 3, 2 / 3])
        names = ("The north", "The centre", "The south") if axis else ("The west", "The centre", "The east")
        return {
            self.names.places[at]: names[limits.searchsorted(geometry.centre(grid, at)[axis])]
            for at in rules.hexmap.hexes
        }

    def draw_map(self) -> Json:
        rules, names, chart = self.rules, self.names, Chart(self.rules.art)
        pieces: Json = {
            piece.name: {"faction": piece.faction, "faces": [chart.face(piece, label, MARKER_RANK)]}
            for label, piece in self.markers.items()
        }
        for each in sorted(rules.counters(rules.unindexed, None), key=lambda each: names.counter(each.name or "")):
            unit, nation = names.counter(each.name or ""), names.countries.numbers.get(each.nation)
            faces = [chart.face(piece, *self.describe_face(unit, piece), nation) for piece in rules.faces[unit]]
            pieces[each.name or ""] = {"faction": each.faction, "faces": faces}
            if self.hides_counters and (unknown := unknown_piece(each.nation, "", 0).partition("@")[0]) not in pieces:
                label = f"A unit of {each.nation}, which {self.hides_counters}"
                faces = [chart.face(self.unknown_face(each), label, 0, nation)]
                pieces[unknown] = {"faction": each.faction, "faces": faces}
        hexes: Json = {}
        for index, spec in rules.hexmap.hexes.items():
            (x, y), label = geometry.centre(rules.art.grid, index), ", ".join(self.describe_hex(spec))
            area = {"area": spec.country} if getattr(spec, "country", None) else {}
            hexes[names.places[index]] = {"x": x, "y": y, "label": f"{names.describe_place(index)}: {label}", **area}
        for box, number in self.map_boxes.items():
            centre = {axis: hexes[number][axis] for axis in "xy"}
            hexes[box] = centre | {"label": f"The {box} Box", "size": BOX_SIZE, "box": "Box", "heading": box}
        frame = chart.map_info(self.theatre() or list(rules.art.tiles), 1, rules.info.factions)
        return frame | {"hexes": hexes, "pieces": pieces, "cards": {}}

    def unknown_face(self, counter: Counter) -> Piece:
        """How the counters of its nation look while they may not be examined."""
        return Piece.unknown(counter.nation, counter.faction)

    def is_drawn(self, place: str | None) -> bool:
        return place in self.names.hexes or place in self.map_boxes

    def describe_face(self, unit: int, piece: Piece) -> tuple[str, int]:
        """Its label, and its rank."""
        return f"{piece.name}: {piece.values} {piece.symbol}", piece.steps

    def describe_hex(self, spec: Any) -> Iterable[str]:
        return [spec.terrain]

    def theatre(self) -> list[int]:
        """The hexes to show first; by default all."""
        return []

    def counters(self, view: View, public: bool = False) -> Sequence[Counter]:
        """An onlooker is of no faction, and so may examine only what all may."""
        return self.rules.counters(view._state, "onlooker" if public else view.faction)

    def position(self, view: View, public: bool = False) -> Json:
        return {
            each.name or unknown_piece(each.nation, each.place, each.level): {"hex": each.place, "face": each.face}
            | ({"level": each.level} if self.hides_counters and (not each.name or each.name in self.stacked) else {})
            for each in self.counters(view, public)
            if self.is_drawn(each.place)
        }

    def status(self, view: View) -> Json:
        state, score, info = view._state, view.score, view.info
        shown = [
            each for each in self.rules.definition.segments if each == state.segment or each not in self.minor_segments
        ]
        winners = [name.title() for name, side in zip(info.factions, self.rules.sides, strict=True) if side * score > 0]
        result = f"{' and '.join(winners)} victory, by {abs(score):g}." if winners else "A draw."
        return {
            "turn": view.turn,
            "turn_number": state.turn - self.rules.turns.start + 1,
            "turns": info.turns,
            "weather": "",
            "weather_note": "",
            "phasing": view.phasing,
            "sequence": [{"label": word(each).capitalize(), "current": each == state.segment} for each in shown],
            "score": score,
            "score_note": f"{info.factions[0].title()} {score:+g}",
            "facts": [],
            "result": result if view.is_over else None,
        }

    def standing(self, view: View) -> list[Json]:
        """`Section`s that say how the score adds up."""
        return []

    def holder(self, view: View, hex_: str) -> str | None:
        """The faction that controls a named hex."""
        return next((each.faction for each in self.counters(view, True) if each.place == hex_), None)

    def race(self, view: View) -> Json:
        """The parts of a `Scenery` that say who is winning."""
        info, sides = view.info, zip(view.info.factions, self.rules.sides, strict=True)
        cities = {number: self.holder(view, number) for number, spec in self.names.hexes.items() if spec.name}
        leaders = [name for name, side in sides if side * view.score > 0]
        return {"standing": self.standing(view), "leaders": leaders, "last_turn": info.last_turn, "cities": cities}

    def scenery(self, view: View, public: bool = False) -> Json:
        scene = self.rules.scene(view._state)
        if (last := self._territory)[0] != (key := (scene.sides, scene.hatched, scene.countries)):
            last = self._territory = key, territory_svg(scene)
        empty: Json = {part: [] for part in ("objectives", "overlays", "tokens", "arrows", "panels")}
        empty |= {part: {} for part in ("flags", "palette", "notes")}
        return (
            empty
            | self.race(view)
            | {"status": self.status(view), "territory": last[1], "trays": self._trays(view, public)}
        )

    def displays(self) -> Sequence[str]:
        """The places off the map that are shown, in order."""
        return [place for place in self.names.places[len(self.rules.hexmap.grid) :] if place not in self.map_boxes]

    def note_in_tray(self, view: View, counter: Counter) -> str:
        return counter.nation

    def _trays(self, view: View, public: bool) -> list[Json]:
        trays: dict[tuple[str, str], list[Json]] = {(f, place): [] for f in view.factions for place in self.displays()}
        for each in self.counters(view, public):
            if each.name and (pieces := trays.get((each.faction, each.place))) is not None:
                pieces.append({"name": each.name, "face": each.face, "note": self.note_in_tray(view, each)})
        return [
            {"label": f"{faction.title()}: {place}", "faction": faction, "count": len(pieces), "pieces": pieces}
            for (faction, place), pieces in trays.items()
            if pieces
        ]
