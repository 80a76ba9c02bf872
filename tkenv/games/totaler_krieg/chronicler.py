"""The score of many games turn by turn, and where their armies stood and bled."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from tkenv.core.events import Entry
from tkenv.core.records import NONE, RecordArray
from tkenv.games.totaler_krieg.rules import batch
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import NUM_HEXES, POOL, Cause
from tkenv.ruleset import Chronicle, Slots

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg

_LOSSES = frozenset(map(int, (Cause.LOSS, Cause.OVERRUN, Cause.OVERSTACKING, Cause.STRANDED)))


class Chronicler:
    """Kernels do not stop between turns, so a turn's end is read at the first decision after it."""

    def __init__(self, rules: "TotalerKrieg", states: RecordArray[State], maps: bool) -> None:
        self.maps, self._rules = maps, rules
        slots = range(len(states.raw))
        self._states = [states[slot] for slot in slots]
        self._counters = states.array["counters"][:, : rules.board.num_counters]
        self._factions = self._counters["faction"].copy()  # as last known: a conquered country's counters have none
        self._turns = [rules.board.first_turn for _ in slots]
        self._scores: list[list[float]] = [[] for _ in slots]
        self._presence: list[Counter[tuple[int, int]]] = [Counter() for _ in slots]  # by faction and hex
        self._losses: list[Counter[tuple[int, int]]] = [Counter() for _ in slots]
        self.note_turns(np.arange(len(slots)))

    def step_games(self, games: tuple[Any, Any, Any, Any, Any], work: Work, which: Slots, actions: Slots) -> int:
        """As the kernel, but a game at a time, since each game's log overwrites the last one's."""
        waiting, log = 0, work.log
        for index, slot in enumerate(which.tolist()):
            one = slice(index, index + 1)
            waiting += batch.step_games(*games, work, which[one], actions[one])
            for entry in log.entries[: log.count]:
                if entry.kind in _LOSSES:
                    self._note_loss(slot, entry)
        return waiting

    def _note_loss(self, slot: int, entry: Entry) -> None:
        """A unit that has no reduced face gives way to a smaller one, whose entry counts against the loss."""
        faces, faction = self._rules.board.prints[entry.unit].faces, self._states[slot].counters[entry.unit].faction
        lost = faces[entry.detail].steps * (entry.origin < POOL) - faces[entry.value].steps * (entry.place < POOL)
        place = entry.origin if entry.origin < POOL else entry.place
        self._losses[slot][int(self._factions[slot, entry.unit]) if faction == NONE else faction, place] += lost

    def note_turns(self, which: Slots) -> None:
        for slot in which.tolist():
            state = self._states[slot]
            while self._turns[slot] < state.turn + state.over:
                self._turns[slot] += 1
                self._scores[slot].append(float(self._rules.score(state)))
                if self.maps:
                    self._note_presence(slot)

    def _note_presence(self, slot: int) -> None:
        counters, presence = self._counters[slot], self._presence[slot]
        factions, places, steps = counters["faction"], counters["place"], counters["steps"]
        np.copyto(self._factions[slot], factions, where=factions != NONE)
        on_map = (places < NUM_HEXES) & (steps > 0)
        for faction, place, count in zip(*(each[on_map].tolist() for each in (factions, places, steps)), strict=True):
            presence[faction, place] += count

    def chronicle(self, slot: int) -> Chronicle:
        return Chronicle(tuple(self._scores[slot]), self._named(self._presence[slot]), self._named(self._losses[slot]))

    def _named(self, counts: Counter[tuple[int, int]]) -> tuple[dict[str, int], ...]:
        board, places = self._rules.board, self._rules.names.places
        maps: tuple[dict[str, int], ...] = tuple({} for _ in self._rules.sides)
        for (faction, place), steps in counts.items():
            if steps > 0 and place < NUM_HEXES and faction != NONE and board.plays[faction]:
                maps[board.seats[faction]][places[place]] = steps
        return maps
