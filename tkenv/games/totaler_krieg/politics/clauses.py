"""Translates a card's requirements into the chains of clauses that `rules/card_needs.py` follows."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from tkenv.jit.records import NONE

from ..fast.almanac import FAILS, FRANCE, HOLDS, VICHY, Clause, Question
from ..pack.card_spec import HeldSpec, RequirementSpec
from ..rules.terms import FACTION_NAMES, FIRST_POLICY, Posture
from .europe import Europe
from .requirements import BOXES, POSTURES, WARS

STANDINGS = (*FACTION_NAMES, "neutral", "conquered")
Condition = Callable[[int, int], int]  # given the clauses that follow if it holds and if not, it returns its own first


def country_named(europe: Europe, name: str) -> int:
    return {"France": FRANCE, "Vichy": VICHY}.get(name, europe.find(name))


def cards_numbered(europe: Europe, number: str) -> list[int]:
    """Each faction's card with this number, or NONE."""
    return [deck.get(number, NONE) for deck in europe.script.decks]


def _bits(numbers: Iterable[int]) -> int:
    return sum({1 << number for number in numbers})


def _never(yes: int, no: int) -> int:
    return no


def _not(condition: Condition) -> Condition:
    return lambda yes, no: condition(no, yes)


def _at_least(needed: int, conditions: list[Condition], yes: int, no: int) -> int:
    """From the last condition back. `firsts[count]` is where to go on when `count` more must hold."""
    firsts = [yes, *[no] * needed]
    for index in reversed(range(len(conditions))):
        for count in range(min(needed, len(conditions) - index), max(needed - index, 1) - 1, -1):
            firsts[count] = conditions[index](firsts[count - 1], firsts[count])
    return firsts[needed]


def _any(conditions: Iterable[Condition]) -> Condition:
    return partial(_at_least, 1, list(conditions))


class ClauseWriter:
    def __init__(self, europe: Europe) -> None:
        self._europe = europe
        self.clauses: list[tuple[Question, int, int, list[int], int, int]] = []  # as the fields of `Clause`

    def first_clause(self, need: RequirementSpec | None) -> int:
        return HOLDS if need is None else self._requirement(need)(HOLDS, FAILS)

    def copy_to(self, clauses: list[Clause]) -> None:
        for clause, fields in zip(clauses, self.clauses, strict=False):
            clause.question, clause.subject, clause.value, clause.cards[:], clause.yes, clause.no = fields

    def _asks(self, question: Question, subject: int = 0, value: int = 0, card: str = "") -> Condition:
        def write(yes: int, no: int) -> int:
            self.clauses.append((question, subject, value, cards_numbered(self._europe, card), yes, no))
            return len(self.clauses) - 1

        return write

    def _requirement(self, need: RequirementSpec) -> Condition:
        conditions = [*self._of_displays(need), *self._of_map(need)]
        if need.any:
            conditions.append(_any(map(self._requirement, need.any)))
        if need.unless is not None:
            conditions.append(_not(self._requirement(need.unless)))
        return partial(_at_least, len(conditions), conditions)

    def _of_displays(self, need: RequirementSpec) -> Iterator[Condition]:
        asks, turns, year = self._asks, self._europe.script.turns, self._europe.pack.charts.turns
        if need.since is not None:
            yield asks(Question.SINCE, value=turns[need.since])
        if need.before is not None:
            yield _not(asks(Question.SINCE, value=turns[need.before]))
        if need.played is not None:
            yield asks(Question.PLAYED, card=need.played)
        if need.war:
            yield asks(Question.WAR, value=_bits(WARS[war] for war in need.war))
        if need.season:
            wanted = (index for index, turn in enumerate(year) if turn.name in need.season)
            yield _any(asks(Question.TURN_OF_YEAR, len(year), index) for index in wanted)
        if need.at_war:
            yield asks(Question.POSTURE, BOXES[need.at_war], _bits([Posture.WAR]))
        if need.has_policy:
            yield asks(Question.POSTURE, BOXES[need.has_policy], _bits(range(FIRST_POLICY, len(Posture))))
        for box, policies in need.policy.items():
            yield asks(Question.POSTURE, BOXES[box], _bits(POSTURES[policy] for policy in policies))
        if need.civil_war:
            yield asks(Question.CIVIL_WAR)
        for axis_tide, lowest in ((True, need.tide), (False, need.crusade)):
            if lowest is not None:
                yield asks(Question.VP_BOX, axis_tide, lowest)

    def _of_map(self, need: RequirementSpec) -> Iterator[Condition]:
        asks, europe, hexes = self._asks, self._europe, self._europe.script.hexes
        for name, standings in need.status.items():
            yield asks(Question.STANDING, country_named(europe, name), _bits(map(STANDINGS.index, standings)))
        if need.selected:
            yield _any(asks(Question.SELECTED, country_named(europe, name)) for name in need.selected)
        if need.unceded is not None:
            yield _never if (land := europe.find(need.unceded)) == NONE else asks(Question.UNCEDED, land)
        for name in need.occupies:
            yield asks(Question.OCCUPIES, value=hexes[name]) if name in hexes else _never
        if need.supplied_in is not None:
            yield self._supplied_in(need.supplied_in)

    def _supplied_in(self, held: HeldSpec) -> Condition:
        nation, known = country_named(self._europe, held.nation), self._europe.script.hexes
        hexes = sorted({known[name] for name in held.hexes if name in known})
        return partial(_at_least, held.needed, [self._asks(Question.SUPPLIED, nation, hex_) for hex_ in hexes])
