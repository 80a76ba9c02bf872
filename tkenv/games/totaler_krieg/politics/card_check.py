"""Checks the names that a scenario's cards and tables use."""

from collections.abc import Collection, Iterable
from typing import get_args

from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, unknown
from tkenv.jit.records import NONE

from ..pack.card_spec import SELECTED, EffectSpec, RequirementSpec
from ..pack.files import Pack, shipped_kinds, shipped_map
from ..pack.map_spec import FactionName
from ..pack.names import Names, check_limit
from .card_logic import impossible_requirements, why_never
from .rolls import RULEBOOK_TABLES
from .script import Script

MAX_LINES = 2**15 - 1  # a frame's `amount`
MAX_NESTING = 12  # these two keep within the agenda
MAX_PLACED = 8
MAX_TABLES = 120


def _expect(kind: str, used: Iterable[str | None], known: Collection[str]) -> None:
    for name in used:
        if name is not None and name not in known:
            raise ScenarioError(unknown(kind, name, known))


class _Checker:
    """What Europe has is no misspelling, even where this scenario lacks it: the card then has no effect."""

    def __init__(self, pack: Pack, names: Names) -> None:
        europe = shipped_map("europe")
        self.pack, self.names, self.script = pack, names, Script(pack.cards, names)
        self.areas = {*pack.map.areas, *europe.areas}
        self.hexes = {*self.script.hexes, *europe.hexes, *(spec.name for spec in europe.hexes.values() if spec.name)}
        self.kinds = {*pack.scenario.counters, *shipped_kinds()}
        self.depths: dict[str, int] = {}  # the greatest at which each table has been found sound

    def card(self, card: int) -> None:
        spec, deck = self.names.card_specs[card], self.script.decks[self.names.card_factions[card]]
        self.requirement(spec.requires, deck)
        self.requirement(spec.forced, deck)
        _expect("country or area", spec.replacements, self.areas)
        _expect("counter", spec.produces, self.kinds)
        for effect in (*spec.option_card, *spec.political_events, *spec.conditional_events):
            self.effect(effect, card, 0)

    def requirement(self, need: RequirementSpec | None, deck: Collection[str]) -> None:
        if need is None:
            return
        _expect("card", [need.played], deck)
        _expect("turn", [need.since, need.before], self.script.turns)
        _expect("season", need.season, [turn.name for turn in self.pack.charts.turns])
        _expect("country or area", [*need.status, *need.selected, need.unceded], self.areas)
        _expect("hex", need.occupies, self.hexes)
        if need.supplied_in:
            _expect("country or area", [need.supplied_in.nation], self.areas)
            _expect("hex", need.supplied_in.hexes, self.hexes)
        for each in (*need.any, need.unless):
            self.requirement(each, deck)

    def effect(self, effect: EffectSpec, card: int, depth: int) -> None:
        if depth > MAX_NESTING:
            raise ScenarioError(f"effects and tables lead to one another in a circle, or more than {MAX_NESTING} deep")
        cards, specs = self.pack.cards, self.names.card_specs
        deck = {} if card == NONE else self.script.decks[self.names.card_factions[card]]
        self.requirement(effect.when, deck)
        if effect.when and (why := why_never(effect.when, self.script.turns)):
            raise ScenarioError(f"the `when` of an effect can never hold: {why}")
        nations = [name for name in effect.replacements if name != SELECTED]
        _expect("country or area", [effect.country, effect.land, *effect.among, *nations], self.areas)
        _expect("counter", [*effect.add, effect.flip], self.kinds)
        if effect.to == "map" and sum(effect.add.values()) > MAX_PLACED:
            raise ScenarioError(f"one effect places at most {MAX_PLACED} counters on the map")
        _expect("card", effect.remove, deck)
        if effect.remove_one:
            _expect("card name", [effect.remove_one], {specs[each].name for each in deck.values()})
        _expect("table", [effect.table], {*cards.tables, *RULEBOOK_TABLES})
        _expect("Area Table", [effect.area], cards.area_tables)
        if effect.event == "production success" and (card == NONE or not specs[card].produces):
            raise ScenarioError("only a card that `produces` something can have a production success (15.32)")
        for each in filter(None, (effect.otherwise, *effect.do, *effect.choose, *effect.roll.values())):
            self.effect(each, card, depth + 1)
        if effect.table in cards.tables and self.depths.get(effect.table, -1) < depth:
            for each in cards.tables[effect.table]:
                self.effect(each, NONE, depth + 1)
            self.depths[effect.table] = depth


def check_cards(pack: Pack, names: Names) -> None:
    """Raise a ScenarioError for each card or table that names something unknown, or that can never come about."""
    if not (names.cards or names.tables_to_roll):
        return
    checker, key = _Checker(pack, names), ("campaign", "cards")
    check_limit("effects", checker.script.lines, MAX_LINES)
    check_limit("tables", names.tables_to_roll, MAX_TABLES)
    with Problems() as problems:
        for name, areas in pack.cards.area_tables.items():
            with problems.at(*key, "area_tables", name):
                if name in pack.cards.tables:
                    raise ScenarioError("another table has the same name")
                _expect("country or area", areas, checker.areas)
        for name, results in pack.cards.tables.items():
            with problems.at(*key, "tables", name):
                for result in results:
                    checker.effect(result, NONE, 0)
        for card, name in enumerate(names.cards):
            with problems.at(*key, *name.split(" ", 1)):
                checker.card(card)
    with Problems() as problems:
        for faction in get_args(FactionName):
            for number, part, why in impossible_requirements(pack, faction, checker.script.turns):
                problems.add(Problem((*key, faction, number, part), f"it can never hold: {why}"))
