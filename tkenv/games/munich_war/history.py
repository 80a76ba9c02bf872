"""The score of many games turn by turn, where their armies stood and bled, and their blunders."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from tkenv.engine.actions import Choices
from tkenv.engine.ruleset import GameHistory
from tkenv.games.munich_war import blunders
from tkenv.games.munich_war.blunders import Watch, read_log
from tkenv.games.munich_war.rules.batch import step_games
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.pieces import is_land, steps_of
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import ALLIED, AXIS, ELIMINATED, MAX_COUNTERS, MAX_TURNS, NUM_HEXES, Status
from tkenv.games.munich_war.rules.victory import score
from tkenv.jit.kernels import Int32Table, Int64s, kernel
from tkenv.jit.records import F64, I8, I16, I32, Record, RecordArray, array, record

if TYPE_CHECKING:
    from tkenv.games.munich_war.ruleset import MunichWar


@record
class _Maps(Record):
    presence: Annotated[list[int], array(I32, NUM_HEXES)]
    losses: Annotated[list[int], array(I32, NUM_HEXES)]


@record
class _Seen(Record):
    """A land unit at the last decision."""

    place: I16
    steps: I8


@record
class _History(Record):
    turns: I8  # that are over
    scores: Annotated[list[float], array(F64, MAX_TURNS)]
    maps: Annotated[list[_Maps], array(_Maps, 2)]
    seen: Annotated[list[_Seen], array(_Seen, MAX_COUNTERS)]
    watch: Watch


@kernel
def _read_position(board: Board, state: State, history: _History) -> None:
    """Kernels do not stop between turns, so a turn's end is read at the first decision after it."""
    ended = history.turns < state.turn + state.over
    for unit in range(board.num_counters):
        country, place, seen = (
            state.countries[board.prints[unit].nation],
            state.counters[unit].place,
            history.seen[unit],
        )
        if not is_land(board, unit) or country.side < 0:
            continue
        steps, maps = steps_of(board, state, unit) * (place != ELIMINATED), history.maps[country.side]
        if steps < seen.steps and seen.place < NUM_HEXES:
            maps.losses[seen.place] += seen.steps - steps
        seen.place, seen.steps = place, steps
        if ended and place < NUM_HEXES and country.status == Status.BELLIGERENT:
            maps.presence[place] += steps
    while history.turns < state.turn + state.over:
        history.scores[history.turns] = score(board, state)
        history.turns += 1


@kernel
def step_and_read(
    board: Board,
    states: Sequence[State],
    legal: Sequence[Choices],
    summary: Int32Table,
    scratch: Scratch,
    which: Int64s,
    actions: Int64s,
    histories: Sequence[_History],
    spare: Scratch,
) -> None:
    """As `step_games`, but a game at a time, since each game's log overwrites the last one's."""
    for index in range(len(which)):
        slot, end = which[index], index + 1
        step_games(board, states, legal, summary, scratch, which[index:end], actions[index:end])
        read_log(board, states[slot], scratch.log, spare, histories[slot].watch)
        _read_position(board, states[slot], histories[slot])


class HistoryRecorder:
    def __init__(self, rules: "MunichWar", states: RecordArray[State]) -> None:
        self._rules, self._histories = rules, RecordArray(_History, len(states.raw))
        self.arguments = self._histories.array, Scratch()  # the last of `step_and_read`
        capitals = [hex_ for hex_, tile in rules.art.tiles.items() if tile.city == "capital"]
        for slot in range(len(states.raw)):
            blunders.begin(states[slot], capitals, self._histories[slot].watch)

    def history(self, slot: int) -> GameHistory:
        places, history, sides = self._rules.names.places, self._histories[slot], (AXIS, ALLIED)

        def named(steps: list[int]) -> dict[str, int]:
            return {places[hex_]: count for hex_, count in enumerate(steps[:]) if count > 0}

        return GameHistory(
            tuple(history.scores[: history.turns]),
            tuple(named(history.maps[side].presence) for side in sides),
            tuple(named(history.maps[side].losses) for side in sides),
            tuple(blunders.counted(history.watch, side) for side in sides),
        )
