"""A view that answers in the game's own words. A place is a hex number, a name on the map or an Off-Map Box."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tkenv.engine.agenda import top
from tkenv.engine.words import word
from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.jit.records import NONE
from tkenv.play.checks import names_in

from ..pack.names import ZONE_BOXES
from ..rules.attacks import best_support, find_ready, gather_attackers, may_defend, muster, support_of
from ..rules.geography import hexside_between, weather_at
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.odds import assess, in_support_range, result_in
from ..rules.terms import FACTION_NAMES, FIRST_COUNTER, FIRST_PLACE, Kind, MarkerKind, Mode, Option, Result, Role, Step
from .units import Unit, UnitView

_ATTACKER_SHIFTS = ("attacker_air", "attacker_armor", "attacker_hq", "attacker_airdrop", "attacker_marines")
_DEFENDER_SHIFTS = ("defender_air", "defender_hq", "fortress", "mud", "terrain", "hexside")


@dataclass(frozen=True)
class Outcome:
    """A result of the combat table, after the weather's effect (4.2.4, 11.2)."""

    chance: float
    result: str  # Ad, Ex, Dr1, Dr2 or Dr3
    retreat: int  # hexes that the defender owes
    attacker_losses: int  # the Attrition Result, without any steps lost in place of a retreat
    defender_losses: int


@dataclass(frozen=True)
class Odds:
    attack: int
    defence: int
    shifts: dict[str, int]  # by reason; the defender's are negative
    column: str  # after the shifts
    ratio: float  # the column as a number: 1.5 for "3-2"
    outcomes: tuple[Outcome, ...]  # each different one, in the order of the die
    attackers: tuple[str, ...]
    support: str | None  # the attacker's Ranged Support

    @property
    def retreat_chance(self) -> float:
        """The chance of a Dr result."""
        return sum(outcome.chance for outcome in self.outcomes if outcome.retreat)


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


class TotalerKriegView(UnitView):
    def markers(self) -> list[tuple[str, str, str]]:
        """The kind, faction and hex of each Blitz and Failure marker."""
        return [
            (word(MarkerKind(marker.kind)), FACTION_NAMES[marker.faction], self._rules.names.places[marker.hex])
            for marker in self._state.markers[: self._state.num_markers]
        ]

    def naval_zones(self) -> list[str]:
        return list(self._rules.names.zones)

    def naval_zone(self, name: str) -> NavalZone:
        if not isinstance(name, str) or name not in self._rules.names.zones:
            raise TkError(unknown("Naval Zone", name, self._rules.names.zones))
        return NavalZone(name, *(self.units(f"{name} {box}") for box in ZONE_BOXES))

    def beachheads(self) -> list[Beachhead]:
        """Those on the map (14.5)."""
        places, state, found = self._rules.names.places, self._state, []
        for name, unit, shore in zip(FACTION_NAMES, self._rules.board.beachheads, state.shores, strict=True):
            if unit != NONE and (marker := state.counters[unit]).place < NUM_HEXES and shore.hex != NOWHERE:
                found.append(Beachhead(name, places[marker.place], places[shore.hex], marker.face + 1))
        return found

    def odds(
        self, target: str, attackers: Sequence[str], support: str | None = None, defence_support: str | None = None
    ) -> Odds:
        """The odds of an attack in this segment by adjacent units, with each side's Ranged Support if any."""
        rules, state, names = self._rules, self._state, self._rules.names
        hex_, force = names.hex(target), rules.scratch.force
        units = sorted({names.counter(name) for name in names_in(attackers)})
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
        return self._odds(hex_, *hqs)

    def odds_of(self, action: int) -> Odds | None:
        """The odds that a legal action leads to; None unless it declares, joins or supports an attack on ground units.

        A target is attacked with everything, and picking an attacker adds it to those chosen. Until the attacker has
        decided on Ranged Support its best is counted, and until the defender has, none.
        """
        self.action(action)
        board, state, scratch, frame = self._rules.board, self._state, self._rules.scratch, top(self._state.agenda)
        declares = frame.step == Step.ATTACK and action >= FIRST_PLACE
        if not declares and not Step.CHOOSE_ATTACKERS <= frame.step <= Step.DEFENCE_SUPPORT:
            return None
        target = int(action) - FIRST_PLACE if declares else state.battle.target
        picked = int(action) - FIRST_COUNTER if FIRST_COUNTER <= action < FIRST_PLACE else NONE
        if state.cells[target].first == NONE:
            return None
        if declares or action == Option.EVERYTHING:
            find_ready(board, state, scratch, target)
            ready = scratch.ready.units[: scratch.ready.count] if declares and frame.mode == Mode.MANDATED else []
            armor = [unit for unit in ready if state.counters[unit].kind == Kind.ARMOR]  # one must lead (15.20)
            leader = max(armor, key=lambda unit: muster(board, state, scratch, target, unit), default=NONE)
            muster(board, state, scratch, target, leader)
        else:
            gather_attackers(board, state, scratch, picked if frame.step == Step.CHOOSE_ATTACKERS else NONE)
        if frame.step == Step.DEFENCE_SUPPORT:
            return self._odds(target, support_of(board, state, Role.ATTACKER.value), picked)
        ours = picked if frame.step == Step.ATTACK_SUPPORT else best_support(board, state, scratch, target)
        return self._odds(target, ours, NONE)

    def defence_supports(self, target: str) -> list[str]:
        """The HQs that could give Ranged Support to the defence of a hex now (4.2.1.2)."""
        rules, hex_ = self._rules, self._rules.names.hex(target)
        hqs = rules.board.hqs[: rules.board.num_hqs]
        return [rules.names.counters[hq] for hq in hqs if may_defend(rules.board, self._state, rules.scratch, hq, hex_)]

    def _odds(self, target: int, support: int, defence_support: int) -> Odds:
        """Of an attack by `scratch.force`."""
        rules, names, odds, force = self._rules, self._rules.names, self._rules.scratch.odds, self._rules.scratch.force
        assess(rules.board, self._state, rules.scratch, target, support, defence_support)
        shifts = {
            reason.replace("_", " "): sign * getattr(odds, reason)
            for sign, reasons in ((1, _ATTACKER_SHIFTS), (-1, _DEFENDER_SHIFTS))
            for reason in reasons
            if getattr(odds, reason)
        }
        column, weather = rules.board.columns[odds.column], weather_at(rules.board, self._state, target)
        rolls = Counter(
            (result_in(weather, roll.result), roll.attacker_losses, roll.defender_losses) for roll in column.outcomes
        )
        outcomes = tuple(
            Outcome(count / rolls.total(), Result(result).name.title(), max(result - Result.EX, 0), ours, theirs)
            for (result, ours, theirs), count in rolls.items()
        )
        return Odds(
            odds.attack,
            odds.defence,
            shifts,
            rules.pack.charts.combat.columns[odds.column],
            column.attack / column.defence,
            outcomes,
            tuple(names.counters[unit] for unit in sorted(force.units[: force.count])),
            None if support == NONE else names.counters[support],
        )
