"""The score of many games turn by turn, where their armies stood and bled, and their blunders."""

from typing import Any, NamedTuple

from tkenv.engine.blunders import Blunders
from tkenv.engine.log import Log
from tkenv.engine.parts import History
from tkenv.engine.ruleset import Ruleset
from tkenv.jit.records import NONE, RecordArray


class GameHistory(NamedTuple):
    """How one game has gone. All but the scores are by faction, and the maps give steps by hex."""

    scores: tuple[float, ...]  # after each game turn that is over
    presence: tuple[dict[str, int], ...]  # summed over the ends of those turns
    losses: tuple[dict[str, int], ...]
    blunders: tuple[Blunders, ...]


class HistoryRecorder:
    def __init__(self, rules: Ruleset[Any], states: RecordArray[Any]) -> None:
        game, count = rules.definition, len(states.raw)
        self._rules, self._states, self._spare = rules, states, game.scratch()
        self._histories = RecordArray(History, count, dense=False)
        self._watches = RecordArray(game.referee.watch, count)
        self.arguments = self._spare, self._histories.array, self._watches.array  # the last of `step_and_read`
        no_log = Log()
        for slot in range(count):
            self._histories[slot].first_turn = rules.turns.start
            game.referee.begin(rules, states[slot], self._watches[slot])
            self.read(slot, no_log, True)

    def read(self, slot: int, log: Log, at_decision: bool) -> None:
        """After steps that are written in Python."""
        own = self._histories[slot], self._watches[slot], NONE, at_decision
        self._rules.definition.read_game(self._rules.board, self._states[slot], log, self._spare, *own)

    def history(self, slot: int) -> GameHistory:
        rules, history, watch = self._rules, self._histories[slot], self._watches[slot]

        def named(steps: list[int]) -> dict[str, int]:
            counts = zip(rules.names.places, steps[: len(rules.hexmap.grid)], strict=False)
            return {number: count for number, count in counts if count > 0}

        return GameHistory(
            tuple(history.scores[: history.turns]),
            tuple(named(history.maps[faction].presence) for faction in rules.playing),
            tuple(named(history.maps[faction].losses) for faction in rules.playing),
            tuple(rules.definition.referee.blunders(rules, watch, faction) for faction in rules.playing),
        )
