"""The part of a view that answers for the units: where they are, where they can go and whether they are supplied."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.agenda import top
from tkenv.errors import TkError
from tkenv.jit.records import NONE, copy_of

from ..fast.supply import is_supplied
from ..rules.geography import distance
from ..rules.marching import can_march, find_destinations, is_pursuit
from ..rules.movement import POINT
from ..rules.numbering import NUM_HEXES, NUM_PLACES, POOL
from ..rules.pieces import lay, lift
from ..rules.state import State
from ..rules.terms import AXIS, FACTION_NAMES, Segment, Step
from ..rules.transport import VOYAGE
from .map import MapView
from .politics import faction_name
from .routes import measure_ways_to


@dataclass(frozen=True)
class Unit:
    """A counter, as its face shows it. Only ground units have steps."""

    name: str
    counter: str  # its kind in the data pack
    nation: str
    faction: str | None
    place: str  # or a box or track, as `units` takes it
    symbol: str
    attack: int
    defence: int
    movement: int
    steps: int
    due: int  # turns until it returns from the Turn Track
    face: int  # 0 for its front and 1 for its back


def _drop_lapsed_markers(state: State, then: tuple[int, int, int]) -> None:
    """Remove the Blitz and Failure markers whose owner has a Marker Segment (4.3) by a turn, faction and segment."""
    now, turns = (state.turn, state.phasing, state.segment), (state.turn, state.turn + 1)
    kept = [
        copy_of(marker)
        for marker in state.markers[: state.num_markers]
        if not any(now < (turn, marker.faction, Segment.MARKERS) < then for turn in turns)
    ]
    state.num_markers, state.markers[: len(kept)] = len(kept), kept


class UnitView(MapView):
    def unit(self, name: str) -> Unit:
        return self._unit(self._rules.names.counter(name))

    def units(self, place: str | None = None) -> list[Unit]:
        """The counters in one place; by default all that are in a hex or an Off-Map Box.

        The other places are: pool, delay, naval delay, turn track, strategic warfare, vp track, holding box, pacific,
        western events, soviet events, conquered, interned, aside, removed, and the like of "North Sea On Station".
        """
        if place is None:
            return [self._unit(index) for index, at in enumerate(self._places) if at < POOL]
        return [self._unit(index) for index in self._stacks.get(self._rules.names.anywhere(place), ())]

    @cached_property
    def _places(self) -> list[int]:
        return [counter.place for counter in self._state.counters[: self._rules.board.num_counters]]

    @cached_property
    def _stacks(self) -> dict[int, list[int]]:
        stacks: dict[int, list[int]] = {}
        for index, place in enumerate(self._places):
            stacks.setdefault(place, []).append(index)
        return stacks

    def _unit(self, index: int) -> Unit:
        names, counter = self._rules.names, self._state.counters[index]
        return Unit(
            names.counters[index],
            names.units[index].counter,
            names.models[index].nation,
            faction_name(counter.faction),
            names.places[counter.place],
            names.models[index].faces[counter.face].symbol,
            counter.attack,
            counter.defence,
            counter.movement,
            counter.steps,
            counter.due,
            counter.face,
        )

    def own_units(self, near: str | None = None, within: int = 1) -> list[Unit]:
        """The viewing faction's ground units in play: all, or those within some hexes of a place."""
        return self._ground_units({FACTION_NAMES.index(self.faction)}, near, within)

    def enemy_units(self, near: str | None = None, within: int = 1) -> list[Unit]:
        """The other side's, likewise: both Allied factions' for the Axis, and the Axis's for either of them."""
        allies = set(range(len(FACTION_NAMES))) - {AXIS}
        return self._ground_units(allies if self.faction == FACTION_NAMES[AXIS] else {AXIS}, near, within)

    def _ground_units(self, factions: set[int], near: str | None, within: int) -> list[Unit]:
        places = [place for place in self._stacks if place < (POOL if near is None else NUM_HEXES)]
        if not isinstance(within, int | float | np.number):
            raise TkError(f"within is a number of hexes, not {within!r}")
        if near is not None:
            board, centre = self._rules.board, self._rules.names.hex(near)
            places = [place for place in places if distance(board, centre, place) <= within]
        found, counters = sorted(index for place in places for index in self._stacks[place]), self._state.counters
        return [self._unit(index) for index in found if counters[index].faction in factions and counters[index].steps]

    def _ground_unit(self, name: str) -> int:
        index = self._rules.names.counter(name)
        if self._state.counters[index].steps == 0 or self._state.counters[index].faction == NONE:
            raise TkError(f"{name} is not a ground unit of any faction")
        return index

    def is_supplied(self, unit: str, at: str | None = None) -> bool:
        """Whether a counter is in supply, or a ground unit would be if it stood `at` a place, cleared of enemies."""
        rules, state = self._rules, self._state
        if at is None:
            index = rules.names.counter(unit)
            return state.counters[index].place < POOL and is_supplied(rules.board, state, rules.scratch, index)
        state, index, place = copy_of(state), self._ground_unit(unit), rules.names.place(at)
        cell, faction = state.cells[place], state.counters[index].faction
        if {cell.ground_faction, cell.marker_faction, cell.air_faction, cell.airdrop_faction} - {NONE, faction}:
            for other in self._stacks[place]:
                if state.counters[other].faction != faction:
                    self._suppose(state, other, POOL)
        self._suppose(state, index, place)
        return is_supplied(rules.board, state, rules.scratch, index)

    def _suppose(self, state: State, unit: int, place: int) -> None:
        lift(self._rules.board, state, unit)
        state.counters[unit].place = place
        lay(self._rules.board, state, unit)

    def destinations(self, unit: str) -> dict[str, float]:
        """Where a unit could go in the Movement Phase in progress, with the movement points that each leaves spent."""
        rules, state, index = self._rules, self._state, self._rules.names.counter(unit)
        frame = top(state.agenda)
        if self.is_over or is_pursuit(state) or frame.step not in (Step.MOVE, Step.CHOOSE_UNIT):
            return {}
        under_way = frame.unit == index and frame.amount > 0
        if not under_way and not can_march(rules.board, state, rules.scratch, index):
            return {}
        return self._destinations(state, index, frame.amount if under_way else 0)

    def reach(self, unit: str) -> dict[str, float]:
        """As `destinations`, for any faction's unit in its next Operational Movement, if no piece moves meanwhile.

        The weather is that of the turn in which it will move. A unit that is out of supply has no reach, and nor has
        one whose last move of the game is behind it.
        """
        rules, state, index = self._rules, copy_of(self._state), self._ground_unit(unit)
        counter, moving = state.counters[index], Segment.OPERATIONAL_MOVEMENT
        too_late = (state.phasing, state.segment, counter.acted) > (counter.faction, moving, False)
        _drop_lapsed_markers(state, (state.turn + too_late, counter.faction, moving))
        state.turn += too_late
        state.phasing, state.segment, state.battle.mandated, counter.acted = counter.faction, moving, False, False
        if state.over or state.turn > rules.board.last_turn or not can_march(rules.board, state, rules.scratch, index):
            return {}
        return self._destinations(state, index, 0)

    def _destinations(self, state: State, unit: int, spent: int) -> dict[str, float]:
        rules, search = self._rules, self._rules.scratch.search
        find_destinations(rules.board, state, rules.scratch, unit, spent)
        costs = {place: search.nodes[place].cost for place in sorted(search.reached[1 : search.count])}
        allowance = float(state.counters[unit].movement)  # a voyage takes all of it
        return {
            rules.names.places[place]: allowance if cost == VOYAGE else cost / POINT for place, cost in costs.items()
        }

    def movement_points(self, unit: str, to: str, start: str | None = None) -> float:
        """What a ground unit would pay to march to a hex, from where it is or from `start`, over any number of turns.

        Terrain, roads and closed borders count, and enemy units do not. It is infinite if there is no way by land.
        """
        rules, index, target = self._rules, self._ground_unit(unit), self._rules.names.hex(to)
        origin = self._state.counters[index].place if start is None else rules.names.place(start)
        if (costs := self._ways.get((index, target))) is None:
            state, costs = copy_of(self._state), np.full(NUM_PLACES, NONE, np.int32)
            state.segment = Segment.OPERATIONAL_MOVEMENT
            measure_ways_to(rules.board, state, rules.scratch, index, target, costs)
            self._ways[index, target] = costs
        return math.inf if costs[origin] == NONE else int(costs[origin]) / POINT

    @cached_property
    def _ways(self) -> dict[tuple[int, int], NDArray[np.int32]]:
        return {}
