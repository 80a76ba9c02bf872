"""The part of a view that answers for the map and the objectives. A place is a hex number or a name on the map."""

import math
from dataclasses import dataclass
from functools import cached_property

from tkenv.engine.words import word
from tkenv.errors import TkError
from tkenv.jit.records import NONE

from ..rules import terms
from ..rules.geography import controller, distance, in_enemy_zoc, in_home_country, weather_at
from ..rules.movement import POINT
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.terms import AXIS, FACTION_NAMES, Route, Weather
from .politics import PoliticalView, faction_name


@dataclass(frozen=True)
class Hex:
    """What is printed in a hex."""

    number: str
    name: str | None
    terrain: str  # clear, desert, hills, forest, swamp or sea
    city: bool
    port: bool
    cost: float  # movement points to enter it off a road or railway
    shift: int  # columns for a defender


@dataclass(frozen=True)
class Hexside:
    kind: str  # open, river, canal, mountain, strait or sea
    route: str | None  # the road or rail that crosses it
    shift: int  # columns for a defender, if no attacker has an easier one to cross


@dataclass(frozen=True)
class Objective:
    """Points that the Axis wants and the Allies deny it, or a Strategic Hex (0.1.1)."""

    kind: str  # "hex", "conquest", or "axis strategic hex" and the like
    hex: str | None  # for a conquest, the country's capital if it has one
    hexes: tuple[str, ...]  # all that there is to take: that hex, or for a conquest the country's Cities
    country: str | None  # the one to conquer, or the one that the hex is part of
    points: int
    deadline: str  # the turn at whose end it is judged
    holder: str | None  # who controls the hex, or the country, now
    won: bool | None  # whether the Axis got the points; None while that is open, and always for a Strategic Hex


class MapView(PoliticalView):
    def hex(self, place: str) -> Hex:
        names, index = self._rules.names, self._rules.names.hex(place)
        number, land = names.places[index], self._rules.board.hexes[index]
        spec = names.hexes[number]
        return Hex(number, spec.name, spec.terrain, bool(land.city), land.port != 0, land.cost / POINT, land.shift)

    def neighbours(self, place: str) -> list[str]:
        """The adjacent hexes of the map, land or sea, anticlockwise from the east."""
        names = self._rules.names
        return [names.places[side.to] for side in self._rules.board.hexes[names.hex(place)].sides if side.to != NOWHERE]

    def hexside(self, place: str, neighbour: str) -> Hexside:
        board, origin, target = self._rules.board, self._rules.names.hex(place), self._rules.names.hex(neighbour)
        for side in board.hexes[origin].sides:
            if side.to == target:
                route = word(Route(side.route)) if side.route else None
                return Hexside(word(terms.Hexside(side.kind)), route, board.side_shift[side.kind])
        raise TkError(f"{neighbour} is not adjacent to {place}")

    def distance(self, place: str, other: str) -> float:
        """A whole number of hexes, as the crow flies. An Off-Map Box is infinitely far from any other place."""
        a, b = self._rules.names.place(place), self._rules.names.place(other)
        return math.inf if max(a, b) >= NUM_HEXES and a != b else distance(self._rules.board, a, b)

    def cities(self, country: str | None = None) -> list[str]:
        """The Cities of the map, or of one Home Country as it stands now."""
        board, names = self._rules.board, self._rules.names
        cities = board.cities.hexes[: board.cities.count]
        if country is not None:
            nation = names.area(country)
            cities = [city for city in cities if in_home_country(board, self._state, nation, city)]
        return [names.places[city] for city in cities]

    def controller(self, place: str) -> str | None:
        return faction_name(controller(self._rules.board, self._state, self._rules.names.hex(place)))

    def country(self, place: str) -> str | None:
        """The country that a hex is now part of, or a Dependent of."""
        country = self._state.areas[self._rules.board.hexes[self._rules.names.hex(place)].area].country
        return None if country == NONE else self._rules.names.areas[country]

    def weather(self, place: str) -> str:
        return word(Weather(weather_at(self._rules.board, self._state, self._rules.names.hex(place))))

    def in_enemy_zoc(self, place: str) -> bool:
        """Whether an enemy of the viewing faction projects a ZOC into the hex."""
        return in_enemy_zoc(self._state, FACTION_NAMES.index(self.faction), self._rules.names.hex(place))

    @property
    def turns_left(self) -> int:
        """Game Turns after this one, if the game goes the distance."""
        return self._rules.board.last_turn - self._state.turn

    def objectives(self) -> list[Objective]:
        """What the scenario is won by. A hex is listed once for each deadline that it has."""
        return list(self._objectives)

    @cached_property
    def _objectives(self) -> list[Objective]:
        board, state, names = self._rules.board, self._state, self._rules.names

        def for_hex(kind: str, hex_: int, points: int, turn: int, won: bool | None) -> Objective:
            place = names.places[hex_]
            holder = self.controller(place)
            return Objective(kind, place, (place,), self.country(place), points, names.turns[turn], holder, won)

        if board.uses_vp_track:
            return [
                for_hex(f"{FACTION_NAMES[board.hexes[hex_].strategic]} strategic hex", hex_, 1, board.last_turn, None)
                for hex_ in board.strategic.hexes[: board.strategic.count]
            ]
        found, won = [], None
        for index, goal in enumerate(board.objectives[: board.num_objectives]):
            if goal.turn < state.turn:
                won = bool(state.objectives_won[index])
            else:
                won = controller(board, state, goal.target) == AXIS if state.over else None
            found.append(for_hex("hex", goal.target, goal.points, goal.turn, won))
        for goal in board.conquests[: board.num_conquests]:
            area, capital = state.areas[goal.target], board.countries[goal.target].capital
            in_time = NONE < area.fell <= goal.turn
            won = in_time if in_time or state.over or goal.turn < state.turn else None
            holder = faction_name(AXIS if area.status == terms.Status.CONQUERED else area.faction)
            seat, country = None if capital == NOWHERE else names.places[capital], names.areas[goal.target]
            cities = tuple(self.cities(country))
            found.append(Objective("conquest", seat, cities, country, goal.points, names.turns[goal.turn], holder, won))
        return found
