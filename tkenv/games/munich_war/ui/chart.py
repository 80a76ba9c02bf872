"""The map and the pieces, as a page draws them."""

from tkenv.games.munich_war.grid import GRID, hex_index, hex_name
from tkenv.games.munich_war.pack.map_spec import HexSpec
from tkenv.games.munich_war.rules.terms import FACTION_NAMES, UNUSED, Kind
from tkenv.games.munich_war.ruleset import MunichWar
from tkenv.games.munich_war.scene import piece_of, terror_marker
from tkenv.games.munich_war.view import MunichWarView, Unit, units_of
from tkenv.jit.records import NONE
from tkenv.render import geometry
from tkenv.ui.drawing import Chart
from tkenv.ui.presenter import Json

TERROR = "Terror"
_CITIES = {"city": "city", "centre": "mobilization center", "capital": "capital"}


def unknown_piece(nation: str, place: str, level: int) -> str:
    return f"Unknown ({nation})@{place}/{level}"


def _hex(rules: MunichWar, number: str, spec: HexSpec) -> Json:
    marks = {"port": spec.port, "entrenchment": spec.entrenchment, "fortification site": spec.fort}
    marks |= {"Reich Strategic Objective": spec.objective, "railway to the east": spec.rail_exit}
    kinds = [spec.terrain, _CITIES.get(spec.city or "", ""), *(mark for mark in marks if marks[mark]), *spec.seas]
    x, y = geometry.centre(GRID, hex_index(number))
    label = f"{rules.names.describe(number)}: {', '.join(filter(None, kinds))}"
    return {"x": x, "y": y, "label": label} | ({"area": spec.country} if spec.country else {})


def map_info(rules: MunichWar) -> Json:
    names, chart, opening = rules.names, Chart(rules.art), rules.opening(0)
    pieces: Json = {TERROR: {"faction": "axis", "faces": [chart.face(terror_marker(), "Terror marker (16.8.2)", 1000)]}}
    for unit, (name, model, nation) in enumerate(zip(names.counters, names.models, names.nations, strict=True)):
        number, kind = names.country(nation), rules.board.prints[unit].kind
        if opening.counters[unit].place == UNUSED:
            continue
        faction, faces = FACTION_NAMES[opening.countries[number].side], []
        for reduced, values in enumerate([model.values, *filter(None, [model.back])]):
            size = f" {model.size}" * (kind == Kind.MOBILE)
            rank = 900 if kind > Kind.ANTI_AIRCRAFT else 1 + 100 * (kind == Kind.MOBILE) + model.factors(values)[0]
            piece = piece_of(names, name, nation, faction, bool(reduced))
            faces.append(chart.face(piece, f"{name}: {values} {model.type}{size} ({nation})", rank, number))
        pieces[name] = {"faction": faction, "faces": faces}
        if (unknown := unknown_piece(nation, "", 0).partition("@")[0]) not in pieces:
            label = f"A unit of {nation}, which lies under another and may not be examined (15)"
            face = chart.face(piece_of(names, None, nation, faction, False), label, 0, number)
            pieces[unknown] = {"faction": faction, "faces": [face]}
    theatre = [
        hex_ for hex_ in rules.art.land_hexes if opening.cells[hex_].top != NONE and opening.cells[hex_].side < 2
    ]
    frame = chart.map_info(theatre or list(rules.art.tiles), 1, FACTION_NAMES)
    hexes = {number: _hex(rules, number, spec) for number, spec in names.hexes.items()}
    return frame | {"hexes": hexes, "pieces": pieces, "cards": {}}


def visible_units(view: MunichWarView, public: bool) -> list[Unit]:
    """On the map and off it. An onlooker is of neither side, and so may examine only what both may (15)."""
    return units_of(view._rules, view._state, "onlooker" if public else view.faction)


def position(view: MunichWarView, public: bool) -> Json:
    pieces = {
        unit.name or unknown_piece(unit.nation, unit.place, unit.level): {
            "hex": unit.place,
            "face": int(bool(unit.reduced)),
        }
        for unit in visible_units(view, public)
        if unit.place in view._rules.names.hexes
    }
    board, cells = view._rules.board, view._state.cells
    ruins = [hex_name(hex_) for hex_ in board.sites[: board.num_sites] if cells[hex_].terror]
    return pieces | {f"{TERROR}@{number}": {"hex": number, "face": 0} for number in ruins}
