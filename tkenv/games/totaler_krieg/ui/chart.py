"""The map and the pieces, as a page draws them."""

from itertools import product

from tkenv.engine.words import word
from tkenv.render import Piece, geometry
from tkenv.ui import Json
from tkenv.ui.drawing import Chart
from tkenv.ui.protocol import nation_colours

from ..pack.ruleset import TotalerKrieg
from ..rules.numbering import NUM_HEXES
from ..rules.terms import FACTION_NAMES, MarkerKind
from ..view.politics import faction_name
from ..view.scene import FIXED_COLOURS, piece_of
from . import deck, diplomacy, layout
from .layout import is_drawn
from .records import ViewRecords
from .story import marker_name

_AIR_RANK, _MARKER_RANK = 900, 1000


def _hexes(rules: TotalerKrieg) -> Json:
    art, names = rules.art, rules.names
    hexes: Json = {}
    for index, tile in art.tiles.items():
        x, y = geometry.centre(art.grid, index)
        kinds = [tile.city.replace("provisional", "city") or tile.terrain, *["port"] * tile.port]
        kinds += [f"{tile.strategic.title()} Strategic Hex"] if tile.strategic and rules.board.political else []
        kinds += names.hexes[tile.number].port or (names.hexes[tile.number].zones if tile.terrain == "sea" else [])
        hexes[tile.number] = {"x": x, "y": y, "label": f"{names.describe_place(index)}: {', '.join(kinds)}"}
        if area := names.hexes[tile.number].area:
            hexes[tile.number]["area"] = area
    return hexes | layout.boxes(rules)


def map_info(rules: TotalerKrieg) -> Json:
    art, names, opening = rules.art, rules.names, rules.opening(0)
    chart = Chart(art)
    pieces: Json = {}

    for unit, (name, model) in enumerate(zip(names.counters, names.models, strict=True)):
        nation, faces = rules.board.prints[unit].nation, []
        for side, spec in enumerate(model.faces):
            piece = piece_of(rules, unit, side, opening.counters[unit].faction)
            fixed = model.marker in FIXED_COLOURS
            rank = 100 * piece.steps + rules.board.prints[unit].faces[side].attack if spec.values else _AIR_RANK
            what = " ".join(filter(None, [spec.values, spec.symbol, piece.caption * (spec.symbol == "marker")]))
            faces.append(chart.face(piece, f"{name}: {what} ({model.nation})", rank, None if fixed else nation))
        faction = faction_name(opening.counters[unit].faction) or ""
        pieces[name] = {"faction": faction, "faces": faces}

    for name, owner in diplomacy.TOKENS.items():
        piece = Piece(0, name, owner, "", "marker", "", 0)
        pieces[f"{name} marker"] = {"faction": owner, "faces": [chart.face(piece, f"{name} marker", _MARKER_RANK)]}

    hexes = _hexes(rules)
    for kind, index in product(list(MarkerKind)[1:], range(len(FACTION_NAMES))):
        owner, label = FACTION_NAMES[index], f"{word(kind).title()} marker"
        info = {
            "faction": owner,
            "faces": [chart.face(Piece(0, label, owner, "", word(kind), "", 0), label, _MARKER_RANK)],
        }
        pieces[marker_name(word(kind), owner, "").removesuffix("@")] = info

    theatre = [hex_ for hex_ in rules.scene(opening).focus if hex_ < NUM_HEXES] or list(art.tiles)
    if rules.board.political:
        theatre = list(art.tiles)
    frame = chart.map_info(theatre, 4 if rules.board.political else 1, rules.info.factions)
    return frame | {"hexes": hexes, "pieces": pieces, "cards": deck.card_faces(rules)}


def palette(now: ViewRecords) -> dict[str, str]:
    """The colours of each nation's counters that depend on its alignment."""
    colours: dict[str, str] = {}
    for nation, units in enumerate(now.rules.gazetteer.counters):
        if units:
            colour = now.rules.art.faction_colour(faction_name(now.state.areas[nation].faction) or "")
            colours |= nation_colours(nation, colour)
    return colours


def position(now: ViewRecords) -> Json:
    counters = zip(now.names.counters, now.state.counters, strict=False)
    pieces = {
        name: {"hex": now.names.places[each.place], "face": each.face}
        for name, each in counters
        if is_drawn(each.place)
    }
    return pieces | {marker_name(*marker): {"hex": marker[2], "face": 0} for marker in now.view.markers()}
