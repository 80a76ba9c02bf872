"""Counters, as a faction sees them."""

from dataclasses import dataclass

from tkenv.engine.ruleset import Counter
from tkenv.engine.words import word

from ..pack.ruleset import SupremeCommander, faction_name
from ..rules.lands import NATIONS, NUM_NATIONS
from ..rules.numbering import ALOFT, NOWHERE, NUM_HEXES, NUM_TURNS, TRACK, TURN_NAMES
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, Kind

FACE_DOWN = "face down"
_KINDS = [word(kind) for kind in Kind]
_LAND_KINDS = frozenset(_KINDS[: Kind.HQ + 1])


@dataclass(frozen=True)
class Unit(Counter):
    """An air or naval counter that lies face down to the viewer has no name, and its kind is "face down".

    Its `place` is a hex, a box, "aloft", "waiting", "pool", "turn track", "Siberian Reserves" or "unused".
    """

    kind: str  # such as "infantry corps", "tank army", "hq" or "fighter"
    at: str  # its place, but for one that flies over a hex, or stands in one under 23.8
    strength: int = 0
    movement: int = 0  # as printed
    steps: int = 0
    is_used: bool = False  # an air or naval unit that is face up, or a land unit that has had its move
    battle: str | None = None  # the hex that it attacks, defends, invades or flies over
    due: str | None = None  # the turn in which it leaves the Turn Record Track

    @property
    def is_land(self) -> bool:
        return self.kind in _LAND_KINDS


def units_of(rules: SupremeCommander, state: State, viewer: str | None) -> list[Unit]:
    """Those without names come last, in an order that tells nothing. A viewer who is no faction is of neither side."""
    places, known, unknown = rules.names.places, list[Unit](), list[Unit]()
    factions = [faction_name(state, nation) for nation in range(NUM_NATIONS)]
    allies = FACTION_NAMES[1:] if viewer in FACTION_NAMES[1:] else (viewer,)
    for name, model, counter, faces in zip(
        rules.names.counters, rules.board.prints, state.counters, rules.faces, strict=False
    ):
        place, face, faction = counter.place, counter.face, factions[counter.nation]
        aim = places[counter.aim] if place < NOWHERE and counter.aim < NUM_HEXES else None
        stands = NUM_HEXES <= place < ALOFT and counter.field < NUM_HEXES
        at = aim if aim and place == ALOFT else places[counter.field if stands else place]
        whose = faction, NATIONS[counter.nation], places[place], 0
        face_down = model.kind >= Kind.FIGHTER and place < NOWHERE and not counter.shown
        if counter.veiled or (face_down and viewer is not None and faction not in allies):
            unknown.append(Unit(None, *whose, FACE_DOWN, at, battle=aim))
            continue
        due = TURN_NAMES[counter.due] if place == TRACK and state.turn < counter.due < NUM_TURNS else None
        used = bool(counter.moved if model.kind <= Kind.HQ else counter.shown)
        figures = model.strengths[face], model.moves[face], faces[face].steps
        known.append(Unit(name, *whose, _KINDS[model.kind], at, *figures, used, aim, due, face=face))
    return known + sorted(unknown, key=lambda each: (each.at, each.nation, each.place))
