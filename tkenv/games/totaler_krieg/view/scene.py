"""A position as the renderer takes it."""

from collections import Counter as Tally

from tkenv.engine.words import word
from tkenv.jit.records import NONE
from tkenv.render import Piece, Scene

from ..pack.ruleset import TotalerKrieg
from ..rules.numbering import NUM_HEXES
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, FIRST_POLICY, NATIONALIST, NORTH, Kind, MarkerKind, Status, Weather
from .politics import faction_name

POLICY_STRIPES, CONQUEST_STRIPES = "#7a3fa0", "#000000"
FIXED_COLOURS = ("civil war center", "civil war stronghold", "red army")  # markers that are red, or Nationalist black
_CAPTIONS = {
    "beachhead": ("BEACH 1", "BEACH 2"),
    "minor country production": ("+1", "+2"),
    "war economy": ("+1", "+2"),
    "civil war center": ("Rep.", "Nat."),
    "civil war stronghold": ("Rep.", "Nat."),
}


def piece_of(rules: TotalerKrieg, unit: int, face: int, faction: int, hex_: int = 0) -> Piece:
    """One face of a counter."""
    model, name = rules.names.models[unit], rules.names.counters[unit]
    shown, owner = model.faces[face], faction_name(faction) or ""
    caption = _CAPTIONS.get(model.marker or shown.symbol, ("", ""))[face]
    if model.marker:
        name = f"{model.land} Ceded" if model.land else model.label
    if model.marker in FIXED_COLOURS:
        owner = "axis" if face == NATIONALIST and model.marker != "red army" else "soviet"
    nation = "" if shown.symbol in ("beachhead", "partisan base", "marker") else model.nation
    steps = rules.board.prints[unit].faces[face].steps
    return Piece(
        hex_, name, owner, nation, shown.symbol, shown.values or "", steps, model.elite, model.colonial, caption
    )


def _pieces(rules: TotalerKrieg, state: State) -> list[Piece]:
    pieces = []
    counters = [
        (unit, each) for unit, each in enumerate(state.counters[: rules.board.num_counters]) if each.place < NUM_HEXES
    ]
    for unit, counter in sorted(counters, key=lambda pair: (pair[1].kind == Kind.AIR, pair[1].steps, pair[1].attack)):
        pieces.append(piece_of(rules, unit, counter.face, counter.faction, counter.place))
    for marker in state.markers[: state.num_markers]:
        kind = word(MarkerKind(marker.kind))
        pieces.append(Piece(marker.hex, kind.title(), FACTION_NAMES[marker.faction], "", kind, "", 0))
    return pieces


def make_scene(rules: TotalerKrieg, state: State, viewer: str | None) -> Scene:
    board, names = rules.board, rules.names
    areas = {hex_: state.areas[board.hexes[hex_].area] for hex_ in range(NUM_HEXES) if board.hexes[hex_].land}
    points: Tally[int] = Tally()
    for goal in board.objectives[: board.num_objectives]:
        points[goal.target] += goal.points * (goal.turn >= state.turn)
    weather = word(Weather(board.turns[state.turn].weather[NORTH]))
    opening = rules.opening(0).counters[: board.num_counters]
    pieces = _pieces(rules, state)
    return Scene(
        rules.art,
        pieces,
        countries={hex_: names.areas[area.country] for hex_, area in areas.items() if area.country != NONE},
        sides={
            hex_: "axis" if area.status == Status.CONQUERED else FACTION_NAMES[area.faction]
            for hex_, area in areas.items()
            if area.status != Status.NEUTRAL
        },
        tint=0.2 if board.political else Scene.tint,
        hatched={
            hex_: CONQUEST_STRIPES if area.status == Status.CONQUERED else POLICY_STRIPES
            for hex_, area in areas.items()
            if board.political and (area.status == Status.CONQUERED or area.posture >= FIRST_POLICY)
        },
        objectives={hex_: str(total) for hex_, total in points.items() if total},
        caption=rules.caption(state, weather),
        focus={*points, *(piece.hex for piece in pieces), *(each.place for each in opening if each.place < NUM_HEXES)},
    )
