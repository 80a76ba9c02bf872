"""A position, with the questions and changes that the political steps share."""

from collections.abc import Iterable

from tkenv.engine.context import Context
from tkenv.engine.tasks import Call
from tkenv.jit.records import NONE

from ..rules import cities, markers, pieces
from ..rules.board import Board
from ..rules.events import EVENTS
from ..rules.lands import COUNTRIES, NUM_AREAS, NUM_COUNTRIES, USSR
from ..rules.numbering import ARRIVING, CONDITIONAL, NOWHERE, NUM_HEXES, REMOVED
from ..rules.state import UNTRIGGERED, Scratch, State
from ..rules.steps import STEPS
from ..rules.terms import AXIS, GROUND, NUM_FACTIONS, Cause, Chit, Kind, Mode, Occasion, Status, Step

MOST_FRIENDS = 8  # Pro-[Faction] markers of one faction (15.19)
CLAIM_WILL = 2  # that the USSR gains with a Disputed Area
CEDED = EVENTS.news("cession", "{land} is ceded to {country}.")


class Europe(Context):
    board: Board
    state: State
    scratch: Scratch

    def in_play(self, faction: int) -> int:
        return AXIS

    def name(self, nation: int) -> str:
        return f"the {COUNTRIES[nation]}" if COUNTRIES[nation] == "Netherlands" else COUNTRIES[nation]

    def redraw(self) -> None:
        """After any change of policy, status or border."""
        pieces.reindex(self.board, self.state)

    def has_occurred(self, occasion: Occasion) -> bool:
        return self.state.occasions[occasion] != UNTRIGGERED

    def is_active(self, nation: int) -> bool:
        return self.state.countries[nation].status == Status.ACTIVE

    # Countries

    def neutrals(self) -> list[int]:
        return [nation for nation in range(NUM_COUNTRIES) if self.state.countries[nation].status == Status.NEUTRAL]

    def areas_in(self, bits: int) -> list[int]:
        return [area for area in range(NUM_AREAS) if bits >> area & 1]

    def held_by(self, faction: int) -> int:
        """The areas of its active countries, as bits."""
        return sum(
            each.owned for each in self.state.countries if (each.status, each.faction) == (Status.ACTIVE, faction)
        )

    def borders(self, areas: int) -> int:
        """The areas that have a land border with any of these."""
        found = 0
        for area in self.areas_in(areas):
            found |= self.board.regions[area].borders
        return found

    def shores(self, areas: int) -> int:
        """The waters that any of these lie on."""
        found = 0
        for area in self.areas_in(areas):
            found |= self.board.regions[area].waters
        return found

    def has_friend_left(self, faction: int) -> bool:
        on_map = sum(each.leaning == faction for each in self.state.countries)
        return on_map + self.state.cup.counts[Chit.PRO_AXIS + faction] < MOST_FRIENDS

    def add_friend_to_cup(self, faction: int) -> None:
        self.state.cup.counts[Chit.PRO_AXIS + faction] += self.has_friend_left(faction)

    def set_control(self, areas: int, faction: int) -> None:
        for area in self.areas_in(areas):
            span = self.board.regions[area].cities
            for city in self.state.cities[span.start : span.stop]:
                city.control, city.bombed = faction, False

    def gain_will(self, nation: int, points: int) -> None:
        cities.change_will(self.board, self.state, nation, points)

    def cede(self, area: int, nation: int) -> None:
        """2.2. A city with an enemy unit in it stays the enemy's, at its new country's cost."""
        record, faction = self.state.areas[area], self.state.countries[nation].faction
        record.country, record.overseas, record.ceded = nation, False, True
        self.tell(CEDED, land=area, country=nation)
        self.set_control(1 << area, faction)
        self.redraw()
        if nation == USSR:
            self.gain_will(USSR, CLAIM_WILL)
        for unit in self.units_in(1 << area):
            place = self.state.counters[unit].place
            cities.capture(self.board, self.state, self.scratch, place, self.faction_of(unit))

    # Counters

    def faction_of(self, unit: int) -> int:
        return self.state.countries[self.board.prints[unit].nation].faction

    def counters_of(self, nation: int) -> range:
        span = self.board.nations[nation].counters
        return range(span.start, span.stop)

    def waiting(self, nation: int, *kinds: Kind) -> list[int]:
        """Its counters in the Conditional box: those of some kinds, or else its ground units."""
        found = (unit for unit in self.counters_of(nation) if self.state.counters[unit].place == CONDITIONAL)
        prints = self.board.prints
        return [unit for unit in found if (prints[unit].kind in kinds if kinds else prints[unit].slot == GROUND)]

    def units_of(self, nation: int) -> list[int]:
        """In hexes and Map Boxes."""
        counters, prints = self.state.counters, self.board.prints
        return [
            unit for unit in self.counters_of(nation) if counters[unit].place < NOWHERE and prints[unit].slot != NONE
        ]

    def units_in(self, areas: int, *factions: int) -> list[int]:
        board, counters = self.board, self.state.counters
        on_map = (unit for unit in range(board.num_counters) if counters[unit].place < NUM_HEXES)
        return [
            unit
            for unit in on_map
            if areas >> board.hexes[counters[unit].place].area & 1 and board.prints[unit].slot != NONE
            if not factions or self.faction_of(unit) in factions
        ]

    def put(self, unit: int, hex_: int) -> None:
        pieces.put(self.board, self.state, self.scratch, unit, hex_, Cause.MARKER)

    def take_out(self, unit: int, display: int) -> None:
        cause = Cause.REMOVAL if display == REMOVED else Cause.DISPLAY
        pieces.take_out(self.board, self.state, self.scratch, unit, display, cause)

    def delay(self, units: Iterable[int], turns: int) -> None:
        for unit in units:
            pieces.delay(self.board, self.state, self.scratch, unit, turns)

    def remove_counters(self, nation: int) -> None:
        for unit in self.counters_of(nation):
            if self.state.counters[unit].place != REMOVED:
                self.take_out(unit, REMOVED)

    def lift_markers(self, areas: int) -> None:
        """Repatriate the Airdrop, Partisans and Surprise Attack markers that are in hexes of these areas (10.4)."""
        for marker in self.board.markers[: self.board.num_markers]:
            counter = self.state.counters[marker]
            if counter.place < NUM_HEXES and areas >> self.board.hexes[counter.place].area & 1 and not counter.water:
                markers.lift_marker(self.board, self.state, self.scratch, marker)

    def bring(self, units: Iterable[int], mode: Mode) -> list[Call]:
        """Lift some units, and return the steps in which their factions place them, in the order of play."""
        factions = set()
        for unit in units:
            if self.state.activation.unit == unit:
                pieces.end_activation(self.state)
            pieces.put(self.board, self.state, self.scratch, unit, ARRIVING, Cause.DISPLAY)
            self.state.counters[unit].arrival = mode
            factions.add(self.faction_of(unit))
        return [
            STEPS.call(Step.ARRIVALS, faction, amount=mode) for faction in range(NUM_FACTIONS) if faction in factions
        ]
