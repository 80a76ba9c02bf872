"""A position as the political steps see it: the questions that they all ask, and their means of changing it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.context import Context
from tkenv.jit.records import NONE, dtype_of

from ..pack.files import Pack
from ..pack.names import Names
from ..rules.areas import refresh_areas
from ..rules.board import Board, HexList
from ..rules.border import Border
from ..rules.listings import list_counters_at, list_ground_units, list_lands, list_minors, list_pieces
from ..rules.numbering import DELAY_BOX, NUM_FACTIONS, NUM_HEXES, NUM_PLACES, POOL, REMOVED, TURN_TRACK
from ..rules.pieces import put
from ..rules.state import Counter, Scratch, State, stack
from ..rules.terms import SOVIET, WESTERN, Cause, Kind, Status, Token
from .gazetteer import Gazetteer
from .news import EVENT_RULES, OCCURS, OCCURS_IN
from .script import Script

ANYWHERE, IN_HEXES = range(NUM_PLACES), range(NUM_HEXES)

_COUNTER = dtype_of(Counter)


class Europe(Context):
    """Countries, counters, hexes and factions are numbers throughout, as in the kernels."""

    names: Names
    board: Board
    state: State
    scratch: Scratch

    def __init__(self, rules: Any, state: State, scratch: Scratch) -> None:
        super().__init__(rules, state, scratch)
        self.pack: Pack = rules.pack
        self.gazetteer: Gazetteer = rules.gazetteer
        self.areas, self.counters, self.displays = state.areas, state.counters, state.displays

    def listed(self, lister: Callable[..., None], *arguments: Any) -> list[int]:
        """What a kernel puts in the list that is its last parameter."""
        found = self._found
        lister(*arguments, found)
        return found.hexes[: found.count]

    @cached_property
    def _found(self) -> HexList:
        return HexList()

    @cached_property
    def border(self) -> Border:
        """Room for `chart_border`."""
        return Border()

    @cached_property
    def script(self) -> Script:
        script: Script = self.rules.script
        return script

    def in_play(self, faction: int) -> int:
        """The faction itself, or the other Allied one in a scenario that leaves it out."""
        return faction if self.gazetteer.plays[faction] else WESTERN + SOVIET - faction

    def announce(self, rule: str, faction: int, country: int = NONE) -> None:
        """Log that a political or conditional event, named by its rule, takes place."""
        self.tell(OCCURS_IN if country > 0 else OCCURS, event=EVENT_RULES.index(rule), faction=faction, country=country)

    def refresh(self) -> None:
        """Call after changing an area's country, status or faction, or a Posture Box, before touching any counter."""
        refresh_areas(self.board, self.state)

    # Countries

    def find(self, name: str) -> int:
        """An area by name, or NONE on a map without it."""
        return self.names.area_numbers.get(name, NONE)

    def name(self, area: int) -> str:
        return "Vichy" if area == self.board.powers.france and self.displays.vichy else self.names.areas[area]

    def exists(self, area: int) -> bool:
        """Whether the area is a Country at this moment (13.2)."""
        return area > 0 and self.areas[area].country == area

    def is_active(self, area: int, faction: int | None = None) -> bool:
        land = self.areas[area]
        return self.exists(area) and land.status == Status.ACTIVE and faction in (None, land.faction)

    def is_neutral(self, area: int) -> bool:
        """Whether it is a Neutral Minor Country that the scenario lets a faction select."""
        neutral = self.exists(area) and self.areas[area].status == Status.NEUTRAL
        return neutral and not (self.board.countries[area].off_limits or self.board.countries[area].major)

    def minors(self, status: Status | None = None, faction: int | None = None) -> list[int]:
        """The Minor Countries that exist and are in the scenario."""
        wanted = NONE if status is None else status, NUM_FACTIONS if faction is None else faction
        return self.listed(list_minors, self.board, self.state, *wanted)

    def neutrals(self) -> list[int]:
        return self.minors(Status.NEUTRAL)

    def lands(self, country: int, *, dependents: bool = False) -> list[int]:
        """The areas that make up a Home Country now, and if asked its Dependents."""
        return self.listed(list_lands, self.board, self.state, country, dependents)

    def hexes(self, country: int, *, dependents: bool = False) -> list[int]:
        return [hex_ for land in self.lands(country, dependents=dependents) for hex_ in self.gazetteer.hexes[land]]

    def cities(self, country: int, *, dependents: bool = False) -> list[int]:
        return [hex_ for land in self.lands(country, dependents=dependents) for hex_ in self.gazetteer.cities[land]]

    def parts(self, area: int) -> list[int]:
        """An area and the Regions within it that share its owner, such as Libya with Cyrenaica."""
        kinds, land = self.pack.map.areas, self.areas[area]
        within = (
            index
            for index in self.gazetteer.parts.get(area, ())
            if kinds[self.names.areas[index]].kind == "region"
            if (self.areas[index].country, self.areas[index].dependent) == (land.country, land.dependent)
        )
        return [area, *(part for index in within for part in self.parts(index))]

    def neighbours(self, lands: list[int], *, dependents: bool = False) -> list[int]:
        """The other Countries that share a Border with these areas; if asked, through a Dependent of theirs too."""
        near = {self.areas[other].country for land in lands for other in self.gazetteer.touches[land]
                if dependents or not self.areas[other].dependent}  # fmt: skip
        return sorted(near - {NONE} - {self.areas[land].country for land in lands})

    def country_at(self, hex_: int) -> int:
        """The Country that a hex is part of or a Dependent of, or NONE."""
        return self.areas[self.gazetteer.area_of[hex_]].country

    # Counters

    @cached_property
    def table(self) -> NDArray[Any]:
        """The counters as a live array with a column for each field, for searching them quickly."""
        buffer: Any = self.counters
        return np.frombuffer(buffer, _COUNTER, self.board.num_counters)

    def where(self, chosen: NDArray[np.bool_]) -> list[int]:
        """The counters that a condition on `table` picks out."""
        units: list[int] = chosen.nonzero()[0].tolist()
        return units

    def counters_at(self, place: int) -> list[int]:
        return self.listed(list_counters_at, self.board, self.state, place)

    def pieces(self, *kinds: Kind, faction: int = NUM_FACTIONS, at: range = ANYWHERE) -> list[int]:
        """The counters of these kinds: one faction's or anybody's."""
        bits = sum([1 << kind for kind in kinds])
        return self.listed(list_pieces, self.board, self.state, faction, bits, at.start, at.stop - 1)

    def ground_units(self, faction: int) -> list[int]:
        """Those in hexes."""
        return self.listed(list_ground_units, self.board, self.state, faction)

    def of_nation(self, nation: int) -> list[int]:
        """All its counters, wherever they are."""
        return self.gazetteer.counters[nation] if nation > 0 else []

    def stack(self, place: int) -> Iterator[int]:
        """The ground units in a hex or Off-Map Box."""
        return stack(self.state, place)

    def markers(self, token: Token, *, at: int | None = None, faction: int | None = None) -> list[int]:
        units, counters = self.gazetteer.markers.get(token, []), self.counters
        units = units[:] if at is None else [unit for unit in units if counters[unit].place == at]
        return units if faction is None else [unit for unit in units if counters[unit].faction == faction]

    def send(self, unit: int, place: int, cause: Cause = Cause.POLITICS, face: int = 0) -> None:
        """Put a counter somewhere. One that has been removed from the game stays so."""
        counter = self.counters[unit]
        if counter.place != REMOVED and (counter.place, counter.face) != (place, face):
            counter.due = 0
            put(self.board, self.state, self.scratch, unit, place, face, cause)

    def stand_down(self, unit: int, cause: Cause = Cause.POLITICS) -> None:
        """To the Delay Box with a Delay Stripe, and to the Force Pool without."""
        self.send(unit, DELAY_BOX if self.board.prints[unit].stripe else POOL, cause)

    def schedule(self, unit: int, turns: int) -> None:
        """Put a counter on the Turn Track, this many turns ahead."""
        self.send(unit, TURN_TRACK)
        self.counters[unit].due = turns

    def turns_to_season(self, seasons: int, turn: int | None = None) -> int:
        """How many turns after this one, or `turn`, lies the Seasonal Turn that is this many Seasonal Turns ahead."""
        year, now, ahead = self.pack.charts.turns, self.state.turn if turn is None else turn, 0
        while seasons:
            ahead += 1
            seasons -= year[(now + ahead) % len(year)].seasonal
        return ahead

    def spare(self, units: list[int]) -> list[int]:
        """These counters, with one standing for all those of its model in the same place."""
        first: dict[tuple[int, int, int], int] = {}
        for unit in units:
            counter = self.counters[unit]
            first.setdefault((self.board.prints[unit].model, counter.place, counter.face), unit)
        return list(first.values())
