"""A view that answers in the game's own words. A place is a hex number, a name on the map or an Off-Map Box."""

from collections.abc import Sequence
from dataclasses import dataclass

from tkenv.core.agenda import top
from tkenv.core.records import NONE
from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.games.totaler_krieg.pack.names import ZONE_BOXES, word
from tkenv.games.totaler_krieg.political_view import PoliticalView, faction_name
from tkenv.games.totaler_krieg.rules.geography import controller, hexside_between, in_enemy_zoc, weather_at
from tkenv.games.totaler_krieg.rules.marching import can_march, find_destinations, is_pursuit
from tkenv.games.totaler_krieg.rules.movement import POINT
from tkenv.games.totaler_krieg.rules.odds import assess, in_support_range
from tkenv.games.totaler_krieg.rules.supply import is_supplied
from tkenv.games.totaler_krieg.rules.terms import (
    FACTION_NAMES,
    NOWHERE,
    NUM_HEXES,
    POOL,
    MarkerKind,
    Segment,
    Step,
    Weather,
)

_ATTACKER_SHIFTS = ("attacker_air", "attacker_armor", "attacker_hq", "attacker_airdrop", "attacker_marines")
_DEFENDER_SHIFTS = ("defender_air", "defender_hq", "fortress", "mud", "terrain", "hexside")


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


@dataclass(frozen=True)
class Odds:
    attack: int
    defence: int
    shifts: dict[str, int]  # by reason; the defender's are negative
    column: str  # after the shifts


@dataclass(frozen=True)
class NavalZone:
    """A Naval Zone's three boxes (2.2.3)."""

    name: str
    on_station: list[Unit]
    convoys: list[Unit]
    used: list[Unit]


@dataclass(frozen=True)
class Beachhead:
    faction: str
    hex: str  # at sea
    shore: str  # the Land hex that it points to
    level: int  # 1 or 2


class TotalerKriegView(PoliticalView):
    @property
    def turn(self) -> str:
        return self._rules.names.turns[self._state.turn]

    @property
    def phasing(self) -> str:
        """The faction whose turn it is."""
        return FACTION_NAMES[self._state.phasing]

    @property
    def segment(self) -> str:
        return word(Segment(self._state.segment))

    @property
    def subject(self) -> str | None:
        """The counter that the decision is about, such as the unit being moved."""
        unit = NONE if self.is_over else top(self._state.agenda).unit
        return None if unit == NONE else self._rules.names.counters[unit]

    def unit(self, name: str) -> Unit:
        return self._unit(self._rules.names.counter(name))

    def units(self, place: str | None = None) -> list[Unit]:
        """The counters in one place; by default all that are in a hex or an Off-Map Box.

        The other places are: pool, delay, naval delay, turn track, strategic warfare, vp track, holding box, pacific,
        western events, soviet events, conquered, interned, aside, removed, and the like of "North Sea On Station".
        """
        names, counters = self._rules.names, self._state.counters[: self._rules.board.num_counters]
        if place is None:
            return [self._unit(index) for index, counter in enumerate(counters) if counter.place < POOL]
        wanted = names.anywhere(place)
        return [self._unit(index) for index, counter in enumerate(counters) if counter.place == wanted]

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

    def markers(self) -> list[tuple[str, str, str]]:
        """The kind, faction and hex of each Blitz and Failure marker."""
        return [
            (word(MarkerKind(marker.kind)), FACTION_NAMES[marker.faction], self._rules.names.places[marker.hex])
            for marker in self._state.markers[: self._state.num_markers]
        ]

    def naval_zones(self) -> list[str]:
        return list(self._rules.names.zones)

    def naval_zone(self, name: str) -> NavalZone:
        if name not in self._rules.names.zones:
            raise TkError(unknown("Naval Zone", name, self._rules.names.zones))
        return NavalZone(name, *(self.units(f"{name} {box}") for box in ZONE_BOXES))

    def beachheads(self) -> list[Beachhead]:
        """Those on the map (14.5)."""
        places, state, found = self._rules.names.places, self._state, []
        for name, unit, shore in zip(FACTION_NAMES, self._rules.board.beachheads, state.shores, strict=True):
            if unit != NONE and (marker := state.counters[unit]).place < NUM_HEXES and shore.hex != NOWHERE:
                found.append(Beachhead(name, places[marker.place], places[shore.hex], marker.face + 1))
        return found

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

    def is_supplied(self, unit: str) -> bool:
        rules, index = self._rules, self._rules.names.counter(unit)
        return self._state.counters[index].place < POOL and is_supplied(rules.board, self._state, rules.work, index)

    def destinations(self, unit: str) -> dict[str, float]:
        """Where a unit could go in the Movement Phase in progress, with the movement points that each leaves spent."""
        rules, state, index = self._rules, self._state, self._rules.names.counter(unit)
        frame, search = top(state.agenda), rules.work.search
        if self.is_over or is_pursuit(state) or frame.step not in (Step.MOVE, Step.CHOOSE_UNIT):
            return {}
        under_way = frame.unit == index and frame.amount > 0
        if not under_way and not can_march(rules.board, state, rules.work, index):
            return {}
        find_destinations(rules.board, state, rules.work, index, frame.amount if under_way else 0)
        places = sorted(search.reached[1 : search.count])
        return {rules.names.places[place]: search.nodes[place].cost / POINT for place in places}

    def odds(
        self, target: str, attackers: Sequence[str], support: str | None = None, defence_support: str | None = None
    ) -> Odds:
        """The odds of an attack in this segment by adjacent units, with each side's Ranged Support if any."""
        rules, state, names = self._rules, self._state, self._rules.names
        hex_, force = names.hex(target), rules.work.force
        units = sorted({names.counter(name) for name in attackers})
        if not 0 < len(units) <= len(force.units) or state.cells[hex_].first == NONE:
            raise TkError(f"odds need ground units in {target}, and from 1 to {len(force.units)} attackers")
        for unit in units:
            if hexside_between(rules.board, state.counters[unit].place, hex_) == NONE:
                raise TkError(f"{names.counters[unit]} is not adjacent to {target}")
        force.count, force.units[: len(units)] = len(units), units
        hqs = [NONE if name is None else names.counter(name) for name in (support, defence_support)]
        for hq in set(hqs) - {NONE}:
            if not (in_support_range(rules.board, state, hq, hex_) and self.is_supplied(names.counters[hq])):
                raise TkError(f"{names.counters[hq]} is not a supplied HQ within range of {target} (4.2.1.2)")
        assess(rules.board, state, rules.work, hex_, *hqs)
        odds = rules.work.odds
        shifts = {
            reason.replace("_", " "): sign * getattr(odds, reason)
            for sign, reasons in ((1, _ATTACKER_SHIFTS), (-1, _DEFENDER_SHIFTS))
            for reason in reasons
            if getattr(odds, reason)
        }
        return Odds(odds.attack, odds.defence, shifts, rules.pack.charts.combat.columns[odds.column])
