"""A position as the political steps see it."""

from collections.abc import Iterator

from tkenv.engine.context import Context
from tkenv.engine.tasks import TaskArgs
from tkenv.jit.bits import members

from ..rules import control, nations, pieces
from ..rules.board import Board
from ..rules.events import EVENTS
from ..rules.lands import FINLAND, KARELIA, NUM_NATIONS, UK, USA, USSR
from ..rules.numbering import NOWHERE, NUM_HEXES, POOL, TRACK
from ..rules.state import Nation, Scratch, State
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Cause, Kind, Posting, Status, Step

ALIGNED = EVENTS.news("alliance", "{country} is now an ally of {power}.")


def bits_of(bits: int) -> list[int]:
    return [number for number in range(bits.bit_length()) if bits >> number & 1]


class Europe(Context):
    board: Board
    state: State
    scratch: Scratch

    def in_play(self, faction: int) -> int:
        return self.board.first_ally

    def after_task(self) -> None:
        self.relate()

    def nation(self, number: int) -> Nation:
        return self.state.nations[number]

    def name(self, nation: int) -> str:
        return str(self.names.countries[nation])

    def side(self, nation: int) -> int:
        return min(self.nation(nation).faction, 1)

    def is_active(self, nation: int) -> bool:
        return self.nation(nation).status == Status.ACTIVE

    def are_foes(self, one: int, other: int) -> bool:
        return bool(self.state.relations[one].foes >> other & 1)

    def western_power(self) -> int:
        """The one that takes charge of the French and of Italy."""
        return USA if self.is_active(USA) else UK

    def clients(self, power: int) -> list[int]:
        """Its minor allies, active or not."""
        aligned = (Status.ALLY, Status.CONTROLLED, Status.CONQUERED)
        found = (number for number in range(1, NUM_NATIONS) if number != power)
        return [
            number for number in found if self.nation(number).patron == power and self.nation(number).status in aligned
        ]

    def lands(self, *nations: int) -> int:
        return sum(1 << number for number, area in enumerate(self.state.areas) if area.owner in nations and number)

    def hexes(self, areas: int) -> list[int]:
        return [hex_ for area in bits_of(areas) for hex_ in self.rules.hexes_by_area[area]]

    def cities(self, areas: int = -1) -> list[int]:
        """Their hexes."""
        every = (city.hex for city in self.board.cities[: self.board.num_cities])
        return [hex_ for hex_ in every if areas >> self.board.hexes[hex_].area & 1]

    def counters(self, nation: int) -> list[int]:
        return [unit for unit in range(self.board.num_counters) if self.state.counters[unit].nation == nation]

    def pool(self, nation: int, kind: int | None = None) -> list[int]:
        return [unit for unit in members(self.state.pools[nation]) if kind in (None, self.board.prints[unit].kind)]

    def troops(self, areas: int = -1) -> Iterator[int]:
        """The land units in these areas."""
        for unit in list(members(self.state.troops)):
            if areas >> self.board.hexes[self.state.counters[unit].place].area & 1:
                yield unit

    def put(self, unit: int, place: int) -> None:
        pieces.put(self.board, self.state, self.scratch, unit, place, Cause.DISPLAY)

    def call_up(self, unit: int, posting: int) -> None:
        pieces.call_up(self.board, self.state, self.scratch, unit, posting, Cause.DISPLAY)

    def displace(self, unit: int, posting: int) -> None:
        """A Fort or a partisan cannot go."""
        counter = self.state.counters[unit]
        if self.board.prints[unit].kind in (Kind.FORT, Kind.PARTISAN):
            self.eliminate(unit)
        else:
            counter.aim = counter.place
            self.call_up(unit, posting)

    def eliminate(self, unit: int) -> None:
        pieces.eliminate(self.board, self.state, self.scratch, unit, Cause.DISBANDING)

    def enlist(self, unit: int, nation: int) -> None:
        pieces.enlist(self.board, self.state, unit, nation)

    def disarm(self, nation: int) -> None:
        """All that it has in play or on the track goes to its Force Pool."""
        for unit in self.counters(nation):
            counter = self.state.counters[unit]
            if counter.place < POOL or (counter.place == TRACK and not counter.undrawn):
                self.put(unit, POOL)

    def capture(self, hex_: int, nation: int) -> None:
        control.capture(self.board, self.state, self.scratch, hex_, nation)

    def worth(self, hex_: int) -> int:
        return control.msp_of(self.board, self.state, hex_)

    def earner(self, hex_: int) -> int:
        return self.state.towns[self.board.hexes[hex_].city].earner

    def set_earner(self, hex_: int, power: int) -> None:
        control.set_earner(self.board, self.state, hex_, power)

    def hand_over(self, areas: int, nation: int) -> None:
        """Control of every hex, whoever is in it. Its cities earn nothing."""
        for hex_ in self.hexes(areas):
            self.state.control[hex_] = nation
        for hex_ in self.cities(areas):
            self.set_earner(hex_, 0)

    def held_by(self, nation: int) -> list[int]:
        return [hex_ for hex_, holder in enumerate(self.state.control[:NUM_HEXES]) if holder == nation]

    def align(self, nation: int, patron: int) -> None:
        """Make it an active minor ally, whose MSP go to its patron (9.1.9)."""
        record = self.nation(nation)
        record.status, record.patron, record.faction = Status.ALLY, patron, self.nation(patron).faction
        record.quarrel = record.conqueror = record.leaning = 0
        record.charted = record.entered = False
        for hex_ in (hex_ for hex_ in self.cities() if self.state.control[hex_] == nation):
            self.set_earner(hex_, nation if record.has_purse else patron)
        self.tell(ALIGNED, country=nation, power=patron)

    def pass_clients(self, power: int, heir: int) -> None:
        for client in self.clients(power):
            if self.nation(client).status == Status.ALLY:
                self.align(client, heir)
            else:
                self.nation(client).patron, self.nation(client).faction = heir, self.nation(heir).faction

    def relate(self) -> None:
        nations.relate(self.board, self.state)


def _release_garrisons(europe: Europe) -> None:
    """17.1, 17.4, 17.12"""
    for unit in europe.troops():
        counter = europe.state.counters[unit]
        karelian = europe.board.hexes[counter.place].area == KARELIA
        counter.pinned &= europe.nation(FINLAND).status == Status.NEUTRAL if karelian else not europe.is_active(USSR)


def _is_trespassing(europe: Europe, unit: int) -> bool:
    """In a land that is closed to it, or with the units of a nation that was there first and is no friend."""
    counter, state = europe.state.counters[unit], europe.state
    ours, area = state.relations[counter.nation], europe.board.hexes[counter.place].area
    welcome = (ours.passes | ours.lands | 1 | ~europe.board.in_play) >> area & 1
    outnumbered = (
        state.cells[counter.place].units & ~ours.friends and not ours.friends >> state.control[counter.place] & 1
    )
    return counter.place < NUM_HEXES and bool(outnumbered or not welcome)


@STEPS.task
def take_stock(europe: Europe, args: TaskArgs) -> None:
    """After any change of status: bring the wars, the control of hexes and the units' places into line with it."""
    state = europe.state
    europe.relate()
    for number, nation in enumerate(state.nations):
        if nation.status == Status.CONTROLLED and europe.are_foes(nation.patron, nation.quarrel):  # 16.1.6.1
            europe.align(number, nation.patron)
    europe.relate()
    _release_garrisons(europe)
    for unit in europe.troops():
        if _is_trespassing(europe, unit):
            europe.displace(unit, Posting.NEAREST)
    for unit in europe.troops(~1):
        hex_, own = state.counters[unit].place, state.counters[unit].nation
        if europe.are_foes(own, state.control[hex_]) and state.cells[hex_].units >> own & 1:
            europe.capture(hex_, own)
        pieces.settle_around(europe.board, state, europe.scratch, hex_)
    for unit in [*members(state.ships), *members(state.guns)]:
        counter = state.counters[unit]
        friends = state.relations[counter.nation].friends
        if counter.place < NUM_HEXES and europe.board.hexes[counter.place].area:
            closed = not state.relations[counter.nation].passes >> europe.board.hexes[counter.place].area & 1
            if (state.cells[counter.place].units & ~friends or closed) and europe.board.prints[unit].kind == Kind.FLAK:
                europe.displace(unit, Posting.NEAREST)
            elif state.cells[counter.place].units & ~friends or closed:
                counter.leaving = True
    state.notes.alarm = True
    europe.then(STEPS.call(Step.UPKEEP, AXIS, place=NOWHERE), forget_escape(AXIS))


@STEPS.task
def forget_escape(europe: Europe, args: TaskArgs) -> None:
    europe.state.notes.escape = europe.state.notes.fallen = 0
