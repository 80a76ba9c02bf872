"""Checks on a position that came from a file, so that no value in it can send a kernel outside its arrays."""

from collections import Counter as Tally

from tkenv.core.agenda import MAX_DEPTH, Frame
from tkenv.core.dice import MAX_LOADED
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.pieces import rebuild_index
from tkenv.games.totaler_krieg.rules.stacking import MAX_UNITS
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import (
    MAX_MARKERS,
    NOWHERE,
    NUM_FACTIONS,
    NUM_HEXES,
    POOL,
    Kind,
    MarkerKind,
    Mode,
    Segment,
    Step,
)

_ABOUT_A_UNIT = {
    Step.PLACE_REPLACEMENT, Step.CONTEST, Step.LAND_AIR, Step.COMBINE_PART, Step.CONVERT_FROM,
    Step.TAKE_PART, Step.CHOOSE_REMNANT, Step.CHOOSE_UNIT, Step.CHOOSE_SUPPORT,
}  # fmt: skip
_LARGEST_AMOUNT = {
    Step.COMBINE_PART: 2,
    Step.TAKE_PART: 2,
    Step.PLACE_MARKER: len(MarkerKind) * NUM_FACTIONS - 1,
    Step.DELAY_SUPPORT: NUM_FACTIONS - 1,
}
_LAST_STEPS = (Step.CLOSE_SEGMENT, Step.OPEN_SEGMENT, Step.END_TURN)
_MARKERS_PLACED_IN_A_TURN = 5


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _check_frame(board: Board, frame: Frame) -> None:
    _require(
        0 <= frame.step <= max(Step) and frame.task != NONE and frame.place != NONE,
        "a step on the agenda is incomplete",
    )
    _require(frame.faction != NONE and bool(board.plays[frame.faction]), "a step belongs to no faction in play")
    if frame.task:
        return
    needs_unit = frame.step in _ABOUT_A_UNIT or frame.mode == Mode.CHOSEN
    _require(frame.unit != NONE or not needs_unit, "a step on the agenda names no unit")
    _require(0 <= frame.amount <= _LARGEST_AMOUNT.get(Step(frame.step), 99), "a step's amount is out of range")


def check_position(board: Board, state: State) -> None:
    """Raise ValueError if the position is impossible; otherwise rebuild its derived fields."""
    dice, agenda, battle = state.dice, state.agenda, state.battle
    _require(board.first_turn <= state.turn <= board.last_turn, "the turn is outside the scenario")
    _require(NONE not in (state.phasing, state.segment, battle.defender, battle.result), "the sequence of play is lost")
    _require(NONE not in (battle.target, battle.defenders_at), "the battle has no place")
    _require(0 <= dice.num_loaded <= MAX_LOADED, "too many dice are fixed")
    _require(all(1 <= die <= 6 for die in dice.loaded[: dice.num_loaded]), "a fixed die is not from 1 to 6")
    _require(0 <= agenda.depth <= MAX_DEPTH - 4, "the agenda is too deep")
    frames = agenda.frames[: agenda.depth]
    _require(state.over or (bool(frames) and frames[0].step in _LAST_STEPS), "the agenda has no end")
    for frame in frames:
        _check_frame(board, frame)
    _require(0 <= state.num_markers < MAX_MARKERS, "there are too many markers")
    markers = state.markers[: state.num_markers]
    _require(all(m.kind != NONE and m.faction != NONE and 0 <= m.hex < NUM_HEXES for m in markers), "a marker is lost")
    others = sum(marker.faction != state.phasing for marker in markers)
    to_come = sum(frame.step == Step.PLACE_MARKER for frame in frames)
    _require(
        max(others + _MARKERS_PLACED_IN_A_TURN, len(markers) + to_come) <= MAX_MARKERS, "there are too many markers"
    )

    fresh: Tally[int] = Tally()
    holders: dict[int, int] = {}
    for printed, counter in zip(board.prints[: board.num_counters], state.counters, strict=False):
        _require(counter.face in (0, 1) and printed.faces[counter.face].kind != Kind.NONE, "a counter has no such face")
        _require(0 <= counter.place < NOWHERE, "a counter has no place")
        face, faction = printed.faces[counter.face], state.areas[printed.nation].faction
        if counter.place < POOL and face.steps:
            _require(faction != NONE and holders.setdefault(counter.place, faction) == faction, "enemies share a hex")
            fresh[counter.place] += counter.place < NUM_HEXES and not counter.acted
    fighting = state.segment in (Segment.BLITZ_COMBAT, Segment.REGULAR_COMBAT)
    _require(not fighting or max(fresh.values(), default=0) <= MAX_UNITS, "a hex is overstacked during combat")
    rebuild_index(board, state)
