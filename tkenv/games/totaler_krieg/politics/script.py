"""A pack's effects, numbered so that the agenda can refer to them, and the names that they use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from tkenv.jit.records import NONE

from ..pack.card_spec import CardsSpec, EffectSpec
from ..pack.names import Names
from ..rules.numbering import NUM_FACTIONS


@dataclass
class Line:
    """An effect in its place. Other lines are given by number, or as NONE."""

    effect: EffectSpec
    card: int  # NONE in a table
    following: int = NONE  # the next in its list
    otherwise: int = NONE
    do: int = NONE
    choose: list[int] = field(default_factory=list)
    roll: dict[str, int] = field(default_factory=dict)


@dataclass
class Sections:
    """The first line of each part of a card."""

    option_card: int
    reinforcements: int
    political_events: int
    conditional_events: int


class Script:
    def __init__(self, cards: CardsSpec, names: Names) -> None:
        self.lines: list[Line] = []
        self.clauses: dict[int, list[tuple[Callable[..., bool], Any]]] = {}  # `holds` keeps each requirement's here
        self.cards = [
            Sections(
                self._chain([effect for effect in spec.option_card if not effect.add], card),
                self._chain([effect for effect in spec.option_card if effect.add], card),
                self._chain(spec.political_events, card),
                self._chain(spec.conditional_events, card),
            )
            for card, spec in enumerate(names.card_specs)
        ]
        self.tables = [[self._line(result, NONE) for result in table] for table in cards.tables.values()]
        self.decks: list[dict[str, int]] = [{} for _ in range(NUM_FACTIONS)]  # by the printed number
        for card, faction in enumerate(names.card_factions):
            self.decks[faction][names.cards[card].partition(" ")[2]] = card
        self.kinds: dict[str, list[int]] = {}
        for unit, stated in enumerate(names.units):
            self.kinds.setdefault(stated.counter, []).append(unit)
        self.turns = {name: turn for turn, name in enumerate(names.turns)}
        self.hexes = {
            name: names.place(name) for number, spec in names.hexes.items() for name in (number, spec.name) if name
        }

    def _line(self, effect: EffectSpec, card: int) -> int:
        number, line = len(self.lines), Line(effect, card)
        self.lines.append(line)
        line.otherwise = self._line(effect.otherwise, card) if effect.otherwise else NONE
        line.do = self._chain(effect.do, card)
        line.choose = [self._line(each, card) for each in effect.choose]
        line.roll = {span: self._line(effect.roll[span], card) for span in sorted(effect.roll)}
        return number

    def _chain(self, effects: list[EffectSpec], card: int) -> int:
        numbers = [*(self._line(effect, card) for effect in effects), NONE]
        for number, following in pairwise(numbers):
            self.lines[number].following = following
        return numbers[0]
