"""A position as the renderer takes it."""

from collections import Counter as Tally
from typing import TYPE_CHECKING

from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.pack.names import word
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import (
    FACTION_NAMES,
    NORTH,
    NUM_HEXES,
    Kind,
    MarkerKind,
    Segment,
    Status,
    Weather,
)
from tkenv.render import Piece, Scene

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg


def _pieces(rules: "TotalerKrieg", state: State) -> list[Piece]:
    pieces = []
    counters = [
        (unit, each) for unit, each in enumerate(state.counters[: rules.board.num_counters]) if each.place < NUM_HEXES
    ]
    for unit, counter in sorted(counters, key=lambda pair: (pair[1].kind == Kind.AIR, pair[1].steps, pair[1].attack)):
        model = rules.names.models[unit]
        face, faction = model.faces[counter.face], FACTION_NAMES[counter.faction]
        name, values = rules.names.counters[unit], face.values or ""
        pieces.append(
            Piece(
                counter.place,
                name,
                faction,
                model.nation,
                face.symbol,
                values,
                counter.steps,
                model.elite,
                model.colonial,
            )
        )
    for marker in state.markers[: state.num_markers]:
        kind = word(MarkerKind(marker.kind))
        pieces.append(Piece(marker.hex, kind.title(), FACTION_NAMES[marker.faction], "", kind, "", 0))
    return pieces


def make_scene(rules: "TotalerKrieg", state: State) -> Scene:
    board, names = rules.board, rules.names
    areas = {hex_: state.areas[board.hexes[hex_].area] for hex_ in range(NUM_HEXES) if board.hexes[hex_].land}
    points: Tally[int] = Tally()
    for goal in board.objectives[: board.num_objectives]:
        points[goal.target] += goal.points * (goal.turn >= state.turn)
    weather = word(Weather(board.turns[state.turn].weather[NORTH]))
    doing = "game over" if state.over else f"{FACTION_NAMES[state.phasing].title()} {word(Segment(state.segment))}"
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
        objectives={hex_: str(total) for hex_, total in points.items() if total},
        caption=f"{names.turns[state.turn]}, {weather}: {doing}. Score {rules.score(state):+g}",
        focus={*points, *(piece.hex for piece in pieces), *(each.place for each in opening if each.place < NUM_HEXES)},
    )
