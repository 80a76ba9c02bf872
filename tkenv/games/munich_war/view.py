"""What a faction may ask about a position of Munich War."""

from collections.abc import Sequence
from dataclasses import dataclass

from tkenv.engine.ruleset import Counter
from tkenv.engine.words import word
from tkenv.errors import TkError
from tkenv.jit.records import NONE, copy_of
from tkenv.play.checks import names_in
from tkenv.play.game import View

from .pack.ruleset import MunichWar
from .rules.attacks import strongest_nation
from .rules.events import column_name
from .rules.numbering import DISPLAYS, EAST, NUM_HEXES, UNUSED
from .rules.odds import SHIFTS, committed_support, may_attack, reckon, result_at
from .rules.pieces import is_shown
from .rules.state import State
from .rules.supply import is_supplied
from .rules.terms import FACTION_NAMES, Result, Status
from .rules.territory import controller, in_enemy_zoc, is_barred
from .rules.victory import PAR, points_of, victory_level


@dataclass(frozen=True)
class Unit(Counter):
    """Of one that may not be examined (15), only the nation, the place and the level are known."""

    type: str | None = None
    values: str | None = None
    steps: int | None = None
    reduced: bool | None = None


@dataclass(frozen=True)
class Prospect:
    """An attack as the attacker sees it. Until it is declared, a covered defender counts as 3."""

    attack: int
    defence: int
    base_column: str
    shifts: dict[str, int]  # to the right, by reason
    column: str
    results: dict[str, tuple[str, ...]]  # for each table that may be used, by roll


def units_of(rules: MunichWar, state: State, faction: str | None) -> list[Unit]:
    """In order of place and level. Without a faction, nothing is hidden but what the position itself veils."""
    board, names, found = rules.board, rules.names, []
    for unit, counter in enumerate(state.counters[: board.num_counters]):
        if counter.place == UNUSED:
            continue
        model, keeper = names.models[unit], FACTION_NAMES[state.countries[board.prints[unit].nation].side]
        where = keeper, names.nations[unit], names.places[counter.place], counter.level
        if not counter.veiled and (faction in (None, keeper) or is_shown(board, state, unit)):
            values, steps = model.back if counter.reduced else model.values, board.prints[unit].steps - counter.reduced
            shown = model.type, values, steps, counter.reduced
            found.append(Unit(names.counters[unit], *where, *shown, face=int(counter.reduced)))
        elif counter.place <= EAST:
            found.append(Unit(None, *where))
    return sorted(found, key=lambda each: (each.place, each.level, each.nation))


class MunichWarView(View):
    _rules: MunichWar
    _state: State

    @property
    def storms(self) -> bool:
        return self._state.storms

    @property
    def victory_points(self) -> dict[str, int]:
        return {name: points_of(self._rules.board, self._state, side) for side, name in enumerate(FACTION_NAMES)}

    @property
    def victory_level(self) -> str:
        """If the game ended now (22.1)."""
        return victory_level(round(self.score + PAR))

    def units(self, place: str | None = None) -> list[Unit]:
        """Those in a hex or a display, such as "available"; by default all on the map. Enemy displays are closed."""
        names = self._rules.names
        wanted = names.hexes if place is None else [place if place in DISPLAYS else names.places[names.hex(place)]]
        return [unit for unit in units_of(self._rules, self._state, self.faction) if unit.place in wanted]

    def unit(self, name: str) -> Unit | None:
        """None if it is hidden, or not in the scenario."""
        self._rules.names.counter(name)
        return next((unit for unit in units_of(self._rules, self._state, self.faction) if unit.name == name), None)

    def status(self, country: str) -> str:
        """ "neutral", "surrendered", or the faction that it fights for."""
        state = self._state.countries[self._rules.names.country(country)]
        return FACTION_NAMES[state.side] if state.status == Status.BELLIGERENT else word(Status(state.status))

    def replacement_points(self) -> dict[str, int]:
        """What the faction's countries have left to spend. Those of a crisis, which any may spend, are under ""."""
        countries = zip(self._rules.names.countries, self._state.countries, strict=False)
        shared = self._state.armies[FACTION_NAMES.index(self.faction)].points
        return {name: each.points for name, each in countries if each.points} | ({"": shared} if shared else {})

    def controller(self, hex_: str) -> str | None:
        side = controller(self._state, self._rules.names.hex(hex_))
        return None if side == NONE else FACTION_NAMES[side]

    def in_enemy_zoc(self, hex_: str) -> bool:
        return in_enemy_zoc(self._state, FACTION_NAMES.index(self.faction), self._rules.names.hex(hex_))

    def is_terrorized(self, hex_: str) -> bool:
        return self._state.cells[self._rules.names.hex(hex_)].terror

    def is_supplied(self, name: str) -> bool:
        """Of one of the faction's own units on the map."""
        unit, rules = self.unit(name), self._rules
        if unit is None or unit.faction != self.faction or unit.place not in rules.names.hexes:
            raise TkError(f"{name} is not a unit of the {self.faction} side on the map")
        return is_supplied(rules.board, self._state, rules.scratch, rules.names.counter(name))

    def prospect(self, hex_: str | None = None, attackers: Sequence[str] = ()) -> Prospect:
        """The attack under way, with the support committed so far; or one on a hex, by default with everything."""
        rules, state, attackers = self._rules, copy_of(self._state), names_in(attackers)
        board, names, battle, odds = rules.board, rules.names, state.battle, rules.scratch.odds
        target = battle.hex if hex_ is None else names.hex(hex_)
        if self.faction != self.phasing or target >= NUM_HEXES or not is_barred(state, state.phasing, target):
            raise TkError(f"the {self.faction} side has nothing to attack there")
        for unit in map(names.counter, attackers):
            if not may_attack(board, state, unit, target):
                raise TkError(f"{names.counters[unit]} cannot attack {hex_}")
            state.counters[unit].fighting = True
        nation = NONE if attackers or battle.declared else strongest_nation(board, state, target)
        reckon(board, state, rules.scratch, target, nation, committed_support(board, state))
        tables = ("assault", "mobile")[: 1 + odds.may_be_mobile]
        shifts = {reason: getattr(odds, reason) for reason in SHIFTS if getattr(odds, reason)}
        results = {
            table: tuple(Result(result_at(board, index, odds.column, die)).name for die in range(1, 7))
            for index, table in enumerate(tables)
        }
        return Prospect(
            odds.attack, odds.defence, column_name(board, odds.base), shifts, column_name(board, odds.column), results
        )
