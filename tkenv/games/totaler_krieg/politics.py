"""Who owns which land, and what happens when a country falls (13.8.1, 16.1.1, 16.2.1).

These events are rare, so they are plain Python on the same record. They write their consequences into `state.areas`,
which the kernels read.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from tkenv.core.agenda import pop, push, top
from tkenv.core.events import note
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.pack.names import Names
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.pieces import put, rebuild_index
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import (
    ASIDE,
    AXIS,
    CONQUERED_BOX,
    DELAY_BOX,
    NOWHERE,
    POOL,
    REMOVED,
    Cause,
    Kind,
    Mode,
    Status,
    Step,
)

FRENCH_COLONIAL_GARRISONS = 3


def cede(board: Board, state: State, area: int, owner: int, *, dependent: bool) -> None:
    """Give an area to a country, with those of its Regions that still share its fate."""
    land = state.areas[area]
    before = (land.country, land.dependent)
    land.country, land.dependent = owner, dependent
    for index in range(1, board.num_areas):
        region = state.areas[index]
        if board.countries[index].part_of == area and (region.country, region.dependent) == before:
            cede(board, state, index, owner, dependent=dependent)


def refresh_areas(board: Board, state: State) -> None:
    """Give all land the status and faction of its country."""
    for area in state.areas[: board.num_areas]:
        if area.country != NONE:
            area.status, area.faction = state.areas[area.country].status, state.areas[area.country].faction


@dataclass(frozen=True)
class Conquest:
    """The fall of the country named by the step on top of the agenda."""

    board: Board
    state: State
    work: Work
    names: Names
    ceded_on_conquest: Mapping[str, str]

    def apply(self) -> None:
        board, state = self.board, self.state
        frame = top(state.agenda)
        country, case_yellow = frame.amount, frame.mode == Mode.CASE_YELLOW
        pop(state.agenda)
        state.areas[country].fell = state.turn
        note(self.work.log, Cause.COUNTRY_FALLS, NONE, NOWHERE, NOWHERE, country, case_yellow)
        counters = [unit for unit in range(board.num_counters) if board.prints[unit].nation == country]
        if self.names.areas[country] != "France":
            self._conquer(country, counters)
        elif case_yellow:
            self._sign_armistice(counters)
        else:
            self._fight_on_from_africa(country, counters)
        for unit in range(board.num_counters):
            printed = board.prints[unit]
            hosted = state.areas[printed.nation].status == Status.ACTIVE
            if printed.exile_of == country and state.counters[unit].place == ASIDE and hosted:
                self._send(unit, DELAY_BOX)
        refresh_areas(board, state)
        rebuild_index(board, state)

    def _send(self, unit: int, place: int) -> None:
        self.state.counters[unit].due = 0
        if self.state.counters[unit].place not in (place, REMOVED):
            put(self.board, self.state, self.work, unit, place, 0, Cause.CONQUEST)

    def _cede(self, area: str, owner: str, *, dependent: bool = False, expel: bool = False) -> None:
        if area in self.names.areas and owner in self.names.areas:
            cede(self.board, self.state, self.names.area(area), self.names.area(owner), dependent=dependent)
            self.state.areas[self.names.area(area)].expelling = expel

    def _conquer(self, country: int, counters: list[int]) -> None:
        self.state.areas[country].status = Status.CONQUERED
        for unit in counters:
            lost_for_good = self.board.prints[unit].faces[0].kind in (Kind.AIR, Kind.FORTRESS)
            self._send(unit, REMOVED if lost_for_good else CONQUERED_BOX)
        for area, owner in self.ceded_on_conquest.items():
            if self.state.areas[self.names.area(area)].country == country:
                self._cede(area, owner)

    def _fight_on_from_africa(self, france: int, counters: list[int]) -> None:
        """Rule 16.1.1 for France."""
        garrisons = 0
        for unit in counters:
            printed, front = self.board.prints[unit], self.board.prints[unit].faces[0]
            weakest = printed.colonial and (front.attack, front.defence, front.movement) == (0, 1, 2)
            if printed.vichy and weakest and garrisons < FRENCH_COLONIAL_GARRISONS:
                garrisons += 1
                self._send(unit, POOL)
                faction = self.state.areas[france].faction
                push(self.state.agenda, Step.PLACE_REPLACEMENT, faction, unit, NOWHERE, 0, Mode.COLONIES)
            else:
                self._send(unit, DELAY_BOX if printed.vichy else REMOVED)
        self._cede("Alsace-Lorraine", "Germany")

    def _sign_armistice(self, counters: list[int]) -> None:
        """Rule 16.2.1 for France. What is not ceded becomes neutral Vichy."""
        for unit in counters:
            self._send(unit, ASIDE if self.board.prints[unit].vichy else REMOVED)
        self._cede("Alsace-Lorraine", "Germany", expel=True)
        self._cede("Occupied France", "Germany", dependent=True, expel=True)
        self._cede("Syria", "Syria")
        for name in ("France", "Syria"):
            if name in self.names.areas:
                neutral = self.state.areas[self.names.area(name)]
                neutral.status, neutral.faction = Status.NEUTRAL, NONE
        push(self.state.agenda, Step.INTERN, AXIS, NONE, NOWHERE, 0, Mode.USUAL)
