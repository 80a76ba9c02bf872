"""The picture of a position."""

from collections import defaultdict
from dataclasses import replace

from tkenv.render import Box, Piece, Scene

from ..pack.ruleset import ART, SupremeCommander, faction_name
from ..rules.lands import NATIONS, NUM_NATIONS
from ..rules.state import State
from ..rules.terms import WEATHER_NAMES, Status
from .units import FACE_DOWN, units_of

_SIZES = {"USA and Canada": 2.4, "South Air Box": 2.4, "East Air Box": 2.1, "West Air Box": 1.9}
_INITIALS = {"United Kingdom": "UK", "Vichy Possessions": "Vichy"}


def face_down(nation: str, faction: str) -> Piece:
    return Piece(0, "Face down", faction, nation, FACE_DOWN, "", 0, caption=_INITIALS.get(nation, nation).upper())


def box_size(box: str) -> float:
    """In hexes. Each must leave the coasts around it clear."""
    return _SIZES.get(box, 1.5)


def make_scene(rules: SupremeCommander, state: State, viewer: str | None) -> Scene:
    board, names, areas = rules.board, rules.names, rules.hexes_by_area
    land, control = [hex_ for hexes in areas[1:] for hex_ in hexes], state.control[:]
    sides = [faction_name(state, n) * (state.nations[n].status != Status.NEUTRAL) for n in range(NUM_NATIONS)]
    lying: dict[str, list[Piece]] = defaultdict(list)
    for each in sorted(units_of(rules, state, viewer), key=lambda each: each.strength):
        face = rules.faces[names.counter(each.name)][each.face] if each.name else face_down(each.nation, "")
        if each.at in names.hexes or each.at in rules.spec.map.boxes:
            lying[each.at].append(replace(face, hex=names.hex(each.at), faction=each.faction, nation=each.nation))
    return Scene(
        rules.art,
        [piece for place, stack in lying.items() if place in names.hexes for piece in stack],
        countries={hex_: NATIONS[state.areas[area].owner] for area in range(1, len(areas)) for hex_ in areas[area]},
        sides={hex_: sides[control[hex_]] for hex_ in land if sides[control[hex_]]},
        tint=0.2,
        washes=ART["washes"],
        objectives=dict.fromkeys(board.aim.goals[: board.aim.num_goals] or board.stars[: board.num_stars], "★"),
        caption=rules.caption(state, WEATHER_NAMES[board.days[state.turn].weather]),
        focus=[hex_ for hex_ in land if board.in_play >> board.hexes[hex_].area & 1] * (not board.politics),
        boxes=[Box(names.hex(at), box, box_size(box), lying[box]) for box, at in rules.spec.map.boxes.items()],
    )
