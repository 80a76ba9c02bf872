"""Puts cards and tables into plain words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tkenv.engine.words import listed, word

from ..pack.card_spec import CARD_EVENTS, SELECTED, EffectSpec, RequirementSpec, StepsSpec, faces
from ..pack.names import Names
from ..rules.terms import FACTION_NAMES, PostureBox
from .explanations import gist_of, name_of
from .news import BOX_TITLES, FACTION_TITLES
from .rolls import LEND_LEASE, modified

_BOXES = {word(box): BOX_TITLES[box] for box in PostureBox}
_WARS = {"pre war": "Pre-War", "limited war": "Limited War", "total war": "Total War"}
_PLACES = {
    "pool": "the Force Pool",
    "delay": "the Delay Box",
    "strategic warfare": "the Strategic Warfare Box",
    "map": "a Home Country City",
}
_STANDINGS = {"neutral": "neutral", "axis": "Axis", "western": "Western", "soviet": "Soviet", "conquered": "conquered"}
_DENIALS = {"has not": "has", "has": "has not", "is": "is not", "reads": "does not read", "occupy": "do not occupy"}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _steps(granted: Mapping[str, StepsSpec], minor_steps: int) -> str:
    def amounts(steps: StepsSpec) -> str:
        return listed([f"{count} {kind}" for kind, count in steps if count] or ["nothing"])

    parts = [f"{amounts(steps)} for {'the country' if name == SELECTED else name}" for name, steps in granted.items()]
    return "; ".join([*parts, *[f"{minor_steps} for Minor Countries"] * bool(minor_steps)])


class Clause(NamedTuple):
    """Some words, and the alternatives or results that are listed under them."""

    text: str
    items: Sequence["Clause"] = ()

    def after(self, opening: str) -> "Clause":
        return Clause(opening + self.text, self.items)

    def in_one_line(self) -> str:
        return f"{self.text}: {'; '.join(item.in_one_line() for item in self.items)}" if self.items else self.text

    def lines(self, depth: int = 0) -> Iterator[str]:
        """An item's line starts with a tab for each level."""
        yield "\t" * depth + sentence(self.text) + (":" if self.items else ".")
        for item in self.items:
            yield from item.lines(depth + 1)


class Wording:
    """Phrases for the requirements and effects of one faction's deck. An event is explained where it first occurs.

    Chances are those with the political modifier `drm`. With `tables`, a table's results are listed under its roll.
    """

    def __init__(
        self, names: Names, faction: int, drm: int = 0, tables: Mapping[str, list[EffectSpec]] | None = None
    ) -> None:
        self.names, self.faction, self.drm, self._tables = names, faction, drm, tables or {}
        self._explained: set[str] = set()

    def card(self, number: str) -> str:
        name = f"{FACTION_NAMES[self.faction]} {number}"
        return self.names.describe_card(self.names.card(name)) if name in self.names.cards else f"card {number}"

    def counter(self, kind: str) -> str:
        models = (
            model for unit, model in zip(self.names.units, self.names.models, strict=True) if unit.counter == kind
        )
        model = next(models, None)
        if model is None:
            return kind.replace("-", " ")
        return f"{model.label} marker" if model.marker else f"{model.label} ({model.nation})"

    def requirement(self, need: RequirementSpec) -> str:
        return " and ".join(self._conditions(need)) or "always"

    def _conditions(self, need: RequirementSpec) -> Iterator[str]:
        if need.played:
            yield f"{self.card(need.played)} has been played"
        if need.war:
            yield f"{listed((_WARS[war] for war in need.war), 'or')} is in effect"
        if need.since:
            yield f"it is {need.since} or later"
        if need.before:
            yield f"it is before {need.before}"
        if need.season:
            yield f"it is {listed(need.season, 'or')}"
        if need.at_war:
            yield f"the Posture of {_BOXES[need.at_war]} is War"
        if need.has_policy:
            yield f"a Policy affects {_BOXES[need.has_policy]}"
        for box, policies in need.policy.items():
            yield f"the Posture of {_BOXES[box]} is {listed([*map(str.title, policies)] or ['nothing'], 'or')}"
        for name, standings in need.status.items():
            yield f"{name} is {listed([_STANDINGS[each] for each in standings] or ['nothing'], 'or')}"
        if need.selected:
            yield f"the country is {listed(need.selected, 'or')}"
        if need.unceded:
            yield f"{need.unceded} has not been ceded"
        if need.civil_war:
            yield "a Civil War is in effect"
        for side, lowest in (("Axis Tide", need.tide), ("Allied Crusade", need.crusade)):
            if lowest is not None:
                yield f"the VP marker reads {side} {lowest} or higher"
        if need.occupies:
            yield f"the faction's ground units occupy {listed(need.occupies)}"
        if held := need.supplied_in:
            some = f"{held.needed} of " * (held.needed < len(held.hexes))
            yield f"supplied ground units of {held.nation} occupy {some}{listed(held.hexes)}"
        if need.any:
            yield f"either {', or '.join(map(self.requirement, need.any))}"
        if need.unless:
            yield self.denial(need.unless)

    def denial(self, need: RequirementSpec) -> str:
        first, *others = [*self._conditions(need)] or ["always"]
        if others:
            return f"at least one of these fails: {listed([first, *others])}"
        if need.any:
            return " and ".join(map(self.denial, need.any))
        if need.has_policy:
            return f"no Policy affects {_BOXES[need.has_policy]}"
        if need.unless:
            return self.requirement(need.unless)
        return re.sub(rf"\b({'|'.join(_DENIALS)})\b", lambda verb: _DENIALS[verb[0]], first, count=1)

    def effect(self, effect: EffectSpec) -> Clause:
        clause = self.action(effect)
        if effect.select:
            among = f"one neutral of {listed(effect.among)}" if effect.among else "a neutral country"
            clause = clause.after(f"pick {among}. Then ")
        if about := effect.land or effect.country:
            clause = clause.after(f"for {about}, ")
        if effect.by:
            clause = clause.after(f"{FACTION_TITLES[FACTION_NAMES.index(effect.by)]} is to ")
        if effect.when:
            clause = clause.after(f"if {self.requirement(effect.when)}, ")
        if effect.otherwise:
            return Clause("one of these follows", [clause, self.effect(effect.otherwise).after("otherwise ")])
        return clause

    def action(self, effect: EffectSpec) -> Clause:
        clause = self._compound(effect) or Clause(self._simple(effect))
        test = "roll a die, and if it is at most the number of lands ceded to Germany, "
        return clause.after(test) if effect.die_at_most else clause

    def results(self, by_face: Sequence[EffectSpec], drm: int) -> list[Clause]:
        """Runs of faces with the same result, each with its chance."""
        found, rolled = [], [modified(die, drm) for die in range(1, 7)]
        for effect, group in groupby(range(1, 7), lambda face: by_face[face - 1]):
            run = list(group)
            span, chance = f"{run[0]}-{run[-1]}" if run[1:] else run[0], sum(each in run for each in rolled) / 6
            found.append(self.effect(effect).after(f"on {span} ({chance:.0%}), "))
        return found

    def _compound(self, effect: EffectSpec) -> Clause | None:
        if effect.roll:
            results = {face: result for span, result in effect.roll.items() for face in faces(span)}
            by_face = [results.get(face, EffectSpec()) for face in range(1, 7)]
            drm, die = (0, "an unmodified die") if effect.unmodified else (self.drm, "a die")
            return Clause(f"roll {die}", self.results(by_face, drm))
        if effect.table and effect.table in self._tables:
            tables, self._tables = self._tables, {}  # a table within a table is only named
            results_ = self.results(tables[effect.table], 0 if effect.table == LEND_LEASE else self.drm)
            self._tables = tables
            return Clause(self._simple(effect), results_)
        if effect.choose:
            return Clause("choose one of these", [*map(self.effect, effect.choose)])
        return Clause("do these in turn", [*map(self.effect, effect.do)]) if effect.do else None

    def _event(self, effect: EffectSpec, rule: str) -> str:
        detail = effect.failure or effect.area or effect.box
        text = f"apply {name_of(rule)}{f' ({detail.title()})' if detail else ''}"
        is_new = rule not in self._explained
        self._explained.add(rule)
        return f"{text}: {gist_of(rule)}" if is_new else text

    def _simple(self, effect: EffectSpec) -> str:
        if effect.event:
            return self._event(effect, CARD_EVENTS[effect.event])
        if effect.table:
            return f"roll on the {effect.table.title()} Table"
        if effect.add:
            alike = Counter(self.counter(kind) for kind, count in effect.add.items() for _ in range(count))
            counters = listed(f"{count} {label}" for label, count in alike.items())
            return f"add {counters} to {_PLACES[effect.to]}"
        if effect.flip:
            return f"flip the {self.counter(effect.flip)} to +2, if it is in the Strategic Warfare Box"
        if effect.replacements or effect.minor_replacements:
            return f"receive steps: {_steps(effect.replacements, effect.minor_replacements)}"
        if effect.remove:
            return f"remove {listed(map(self.card, effect.remove))} from the game"
        if effect.remove_one:
            return f"remove one {effect.remove_one} card from the hand"
        if effect.start:
            return f"start {_WARS[effect.start]}"
        if effect.set_policy:
            changes = (f"{_BOXES[box]} to {policy.title()}" for box, policy in effect.set_policy.items())
            return f"change any Policy of {listed(changes)}"
        if effect.end_policy:
            return f"end any Policy of {_BOXES[effect.end_policy]}"
        return f"give the Axis {effect.axis_vp} VP" if effect.axis_vp else "nothing happens"

    def effects(self, effects: Iterable[EffectSpec]) -> str:
        return "\n".join(line for effect in effects for line in self.effect(effect).lines())


def card_text(
    names: Names, card: int, tables: Mapping[str, list[EffectSpec]] | None = None, drm: int = 0
) -> list[tuple[str, str]]:
    """What a card says, under each heading that it has."""
    spec, wording = names.card_specs[card], Wording(names, names.card_factions[card], drm, tables)
    steps, markers = _steps(spec.replacements, spec.minor_replacements), f"Blitz marker{'s' * (spec.blitz > 1)}"
    sections = {
        "Can be chosen if": spec.requires and f"{sentence(wording.requirement(spec.requires))}.",
        "Forced": spec.forced
        and f"If {wording.requirement(spec.forced)}, you must choose this or another forced card.",
        "When it is revealed": wording.effects(effect for effect in spec.option_card if not effect.add),
        "New units": wording.effects(effect for effect in spec.option_card if effect.add),
        "Produces": spec.produces and f"{', then '.join(map(wording.counter, spec.produces))}.",
        "Replacement steps": steps and f"{steps}.",
        "Blitz": spec.blitz and f"{spec.blitz} {markers} in each turn of its season, for an extra round of attacks.",
        "At the start of each turn": wording.effects(spec.political_events),
    }
    wording.drm = 0
    sections["At the end of each turn"] = wording.effects(spec.conditional_events)
    sections["Afterwards"] = "It returns to your hand." * spec.recyclable
    return [(heading, str(text)) for heading, text in sections.items() if text]


def table_text(names: Names, results: list[EffectSpec]) -> str:
    """What one of `pack.cards.tables` says, with the chances of an unmodified die."""
    return "\n".join(line for clause in Wording(names, 0).results(results, 0) for line in clause.lines())
