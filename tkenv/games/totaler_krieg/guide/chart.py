"""The map and the pieces, as a page draws them."""

from tkenv.games.totaler_krieg.guide.moment import Moment
from tkenv.games.totaler_krieg.guide.story import marker_name
from tkenv.games.totaler_krieg.pack.names import word
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES, NUM_HEXES, POOL, MarkerKind
from tkenv.games.totaler_krieg.ruleset import TotalerKrieg
from tkenv.guide import Json
from tkenv.render import Piece, geometry, map_svg
from tkenv.render.counters import face_svg
from tkenv.render.markup import SANS, element

_AIR_RANK, _MARKER_RANK = 900, 1000
_INHERITED = {"font_family": SANS, "text_anchor": "middle", "fill_rule": "evenodd", "stroke_linecap": "round"}


def _hexes(rules: TotalerKrieg) -> Json:
    art, names = rules.art, rules.names
    hexes: Json = {}
    for index, tile in art.tiles.items():
        x, y = geometry.centre(art.grid, index)
        kinds = [tile.city.replace("provisional", "city") or tile.terrain, *["port"] * tile.port]
        hexes[tile.number] = {"x": x, "y": y, "label": f"{names.describe_place(index)}: {', '.join(kinds)}"}
    whole = geometry.window(art.grid, art.tiles)
    for number, (name, box) in enumerate(rules.pack.map.boxes.items()):
        beside = [hexes[edge] for edge in box.hexes]
        x = max(each["x"] for each in beside) + 90 if beside else whole.left + 90 + 150 * number
        y = sum(each["y"] for each in beside) / len(beside) if beside else whole.top + whole.height + 60
        hexes[name] = {"x": x, "y": y, "label": name, "box": True}
    return hexes


def map_info(rules: TotalerKrieg) -> Json:
    art, names, opening = rules.art, rules.names, rules.opening(0)
    drawn: list[str] = []
    pieces: Json = {}

    def face(piece: Piece, label: str, rank: int) -> Json:
        drawn.append(element("g", face_svg(art, piece), id=f"face-{len(drawn)}", **_INHERITED))
        return {"id": f"face-{len(drawn) - 1}", "label": label, "marker": not piece.values, "rank": rank}

    for unit, (name, model) in enumerate(zip(names.counters, names.models, strict=True)):
        faction = rules.pack.scenario.countries.get(model.nation, rules.info.factions[-1])
        faces = []
        for spec, printed in zip(model.faces, rules.board.prints[unit].faces, strict=False):
            piece = Piece(
                0,
                name,
                faction,
                model.nation,
                spec.symbol,
                spec.values or "",
                printed.steps,
                model.elite,
                model.colonial,
            )
            rank = _AIR_RANK if spec.symbol == "air" else 100 * printed.steps + printed.attack
            faces.append(
                face(piece, f"{name}: {' '.join(filter(None, [spec.values, spec.symbol]))} ({model.nation})", rank)
            )
        pieces[name] = {"faction": faction, "faces": faces}

    hexes = _hexes(rules)
    scheduled = {(MarkerKind(marker.kind), marker.faction) for marker in opening.markers[: opening.num_markers]}
    for turn in rules.board.turns:
        for index, orders in enumerate(turn.orders):
            scheduled |= {
                (MarkerKind(kind), index) for kind in (MarkerKind.BLITZ * (orders.blitz > 0), orders.failure) if kind
            }
    for kind, index in sorted(scheduled):  # a marker may go in any hex, and is named after it
        owner, label = FACTION_NAMES[index], f"{word(kind).title()} marker"
        info = {"faction": owner, "faces": [face(Piece(0, label, owner, "", word(kind), "", 0), label, _MARKER_RANK)]}
        pieces |= {marker_name(word(kind), owner, number): info for number in names.hexes}

    theatre = [hex_ for hex_ in rules.scene(opening).focus if hex_ < NUM_HEXES] or list(art.tiles)
    (x, y), first = geometry.centre(art.grid, theatre[0]), theatre[0]
    return {
        "svg": map_svg(art),
        "defs": "".join(drawn),
        "view": list(geometry.window(art.grid, theatre, geometry.HEX_WIDTH)),
        "corners": [[cx - x, cy - y] for cx, cy in geometry.corners(art.grid, first)],
        "hexes": hexes,
        "pieces": pieces,
        "factions": {name: {"label": name.title(), "colour": art.faction_colour(name)} for name in rules.info.factions},
    }


def position(now: Moment) -> Json:
    counters = zip(now.names.counters, now.state.counters, strict=False)
    pieces = {
        name: {"hex": now.names.places[each.place], "face": each.face} for name, each in counters if each.place < POOL
    }
    return pieces | {marker_name(*marker): {"hex": marker[2], "face": 0} for marker in now.view.markers()}
