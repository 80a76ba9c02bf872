"""What a saved position of The Supreme Commander may get away with, but play must never bring about."""

from collections.abc import Iterator

import tkenv
from tkenv.games.supreme_commander.rules.numbering import ALOFT, NUM_HEXES, TRACK, WAITING
from tkenv.games.supreme_commander.rules.pieces import SHIPS_TO_A_HEX, STACKING_LIMIT
from tkenv.games.supreme_commander.rules.terms import WATER, Kind, Segment, Status, Step

_AT_REST = {Step.CLOSE_PHASE, Step.TAKE_TURN, Step.STRATEGIC_MOVE}  # nothing is half done


def _faults_at_rest(game: tkenv.Game) -> Iterator[str]:
    board, state, names = game._rules.board, game._state, game._rules.names
    if state.num_attacks:
        yield "an attack has outlived its phase"
    for name, model, counter in zip(names.counters, board.prints, state.counters, strict=False):
        site, cell = board.hexes[counter.place], state.cells[counter.place]
        if counter.place in (ALOFT, WAITING):
            yield f"{name} was left {names.places[counter.place]}"
        if counter.place >= NUM_HEXES:
            continue
        if cell.units & state.relations[counter.nation].foes:
            yield f"{name} shares a hex with an enemy"
        if cell.load > STACKING_LIMIT or (cell.ships > SHIPS_TO_A_HEX and site.terrain != WATER):
            yield f"{name} is overstacked"
        if model.kind <= Kind.HQ and (site.terrain == WATER or counter.flight):
            yield f"{name} is still under way"


def supreme_faults(game: tkenv.Game) -> Iterator[str]:
    board, state, names = game._rules.board, game._state, game._rules.names
    steps = {frame.step for frame in state.agenda.frames[: state.agenda.depth]}
    for name, model, counter in zip(names.counters, board.prints, state.counters, strict=False):
        area = board.hexes[counter.place].area
        if counter.place == TRACK and counter.due < state.turn - 1 and model.kind != Kind.HQ:
            yield f"{name} was left on the Turn Record Track"
        if area and not board.in_play >> area & 1 and state.areas[area].owner != counter.nation:
            yield f"{name} is out of play"
        if area and model.kind <= Kind.HQ:
            holder = state.control[counter.place]
            if holder != counter.nation and state.nations[holder].status == Status.NEUTRAL and steps <= _AT_REST:
                yield f"{name} is in a neutral country"
    if state.segment == Segment.STRATEGIC_MOVEMENT and steps <= _AT_REST:
        yield from _faults_at_rest(game)
