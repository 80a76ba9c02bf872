"""Puts cards and tables into plain words."""

from collections.abc import Iterable, Iterator, Mapping

from tkenv.engine.words import word

from ..pack.card_spec import CARD_EVENTS, SELECTED, EffectSpec, RequirementSpec, StepsSpec
from ..pack.names import Names
from ..rules.terms import FACTION_NAMES, PostureBox
from .news import BOX_TITLES, EVENTS, FACTION_TITLES

_BOXES = {word(box): BOX_TITLES[box] for box in PostureBox}
_WARS = {"pre war": "Pre-War", "limited war": "Limited War", "total war": "Total War"}
_PLACES = {
    "pool": "the Force Pool",
    "delay": "the Delay Box",
    "strategic warfare": "the Strategic Warfare Box",
    "map": "a Home Country City",
}
_STANDINGS = {"neutral": "neutral", "axis": "Axis", "western": "Western", "soviet": "Soviet", "conquered": "conquered"}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _listed(words: Iterable[str], conjunction: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def _steps(listed: Mapping[str, StepsSpec], minor_steps: int) -> str:
    def amounts(steps: StepsSpec) -> str:
        return _listed([f"{count} {kind}" for kind, count in steps if count] or ["nothing"])

    parts = [f"{amounts(steps)} for {'the country' if name == SELECTED else name}" for name, steps in listed.items()]
    return "; ".join([*parts, *[f"{minor_steps} for Minor Countries"] * bool(minor_steps)])


class Wording:
    """Phrases for the requirements and effects of one faction's deck."""

    def __init__(self, names: Names, faction: int) -> None:
        self.names, self.faction = names, faction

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
            yield f"{_listed((_WARS[war] for war in need.war), 'or')} is in effect"
        if need.since:
            yield f"it is {need.since} or later"
        if need.before:
            yield f"it is before {need.before}"
        if need.season:
            yield f"it is {_listed(need.season, 'or')}"
        if need.at_war:
            yield f"the Posture of {_BOXES[need.at_war]} is War"
        if need.has_policy:
            yield f"a Policy affects {_BOXES[need.has_policy]}"
        for box, policies in need.policy.items():
            yield f"the Posture of {_BOXES[box]} is {_listed([*map(str.title, policies)] or ['nothing'], 'or')}"
        for name, standings in need.status.items():
            yield f"{name} is {_listed([_STANDINGS[each] for each in standings] or ['nothing'], 'or')}"
        if need.selected:
            yield f"the country is {_listed(need.selected, 'or')}"
        if need.unceded:
            yield f"{need.unceded} has not been ceded"
        if need.civil_war:
            yield "a Civil War is in effect"
        for side, lowest in (("Axis Tide", need.tide), ("Allied Crusade", need.crusade)):
            if lowest is not None:
                yield f"the VP marker reads {side} {lowest} or higher"
        if need.occupies:
            yield f"the faction's ground units occupy {_listed(need.occupies)}"
        if held := need.supplied_in:
            some = f"{held.needed} of " * (held.needed < len(held.hexes))
            yield f"supplied ground units of {held.nation} occupy {some}{_listed(held.hexes)}"
        if need.any:
            yield f"either {', or '.join(map(self.requirement, need.any))}"
        if need.unless:
            yield f"it is not so that {self.requirement(need.unless)}"

    def effect(self, effect: EffectSpec) -> str:
        text = self.action(effect)
        if effect.select:
            among = f"one neutral of {_listed(effect.among)}" if effect.among else "a neutral country"
            text = f"select {among}, and {text}"
        if about := effect.land or effect.country:
            text = f"for {about}, {text}"
        if effect.by:
            text = f"{FACTION_TITLES[FACTION_NAMES.index(effect.by)]} is to {text}"
        if effect.when:
            text = f"if {self.requirement(effect.when)}, {text}"
        return f"{text}, and otherwise {self.effect(effect.otherwise)}" if effect.otherwise else text

    def action(self, effect: EffectSpec) -> str:
        text = self._compound(effect) or self._simple(effect)
        test = "roll a die: if it is at most the number of German Ceded Land markers in their box, "
        return test + text if effect.die_at_most else text

    def _compound(self, effect: EffectSpec) -> str | None:
        if effect.roll:
            results = "; ".join(f"{span}: {self.effect(effect.roll[span])}" for span in sorted(effect.roll))
            return f"roll {'an unmodified' if effect.unmodified else 'a'} die [{results}]"
        if effect.choose:
            return f"choose one [{'; or '.join(map(self.effect, effect.choose))}]"
        return ", then ".join(map(self.effect, effect.do)) or None

    def _simple(self, effect: EffectSpec) -> str:
        if effect.event:
            rule, detail = CARD_EVENTS[effect.event], effect.failure or effect.area or effect.box
            return f"apply {EVENTS.get(rule, effect.event.title())}{f': {detail.title()}' if detail else ''} ({rule})"
        if effect.table:
            return f"roll on the {effect.table.title()} Table"
        if effect.add:
            counters = _listed(f"{count} {self.counter(kind)}" for kind, count in effect.add.items())
            return f"place in {_PLACES[effect.to]} {counters}"
        if effect.flip:
            return f"flip the {self.counter(effect.flip)} to +2, if it is in the Strategic Warfare Box"
        if effect.replacements or effect.minor_replacements:
            return f"receive steps: {_steps(effect.replacements, effect.minor_replacements)}"
        if effect.remove:
            return f"remove {_listed(map(self.card, effect.remove))}"
        if effect.remove_one:
            return f"remove one {effect.remove_one} card from the hand"
        if effect.start:
            return f"start {_WARS[effect.start]} (12)"
        if effect.set_policy:
            changes = (f"{_BOXES[box]} to {policy.title()}" for box, policy in effect.set_policy.items())
            return f"change any Policy of {_listed(changes)}"
        if effect.end_policy:
            return f"end any Policy of {_BOXES[effect.end_policy]} (13.6.1.2)"
        return f"give the Axis {effect.axis_vp} VP (0.3)" if effect.axis_vp else "do nothing"

    def effects(self, effects: Iterable[EffectSpec]) -> str:
        return " ".join(f"{sentence(self.effect(effect))}." for effect in effects)


def card_text(names: Names, card: int) -> list[tuple[str, str]]:
    """What a card says, under each heading that it has."""
    spec, wording = names.card_specs[card], Wording(names, names.card_factions[card])
    steps = _steps(spec.replacements, spec.minor_replacements)
    sections = {
        "Selection Requirements": spec.requires and f"{sentence(wording.requirement(spec.requires))}.",
        "Forced Selection": spec.forced
        and f"If {wording.requirement(spec.forced)}, select this or another forced card.",
        "Option Card Segment": wording.effects(effect for effect in spec.option_card if not effect.add),
        "Reinforcements": wording.effects(effect for effect in spec.option_card if effect.add),
        "Produces": spec.produces and f"{', then '.join(map(wording.counter, spec.produces))}.",
        "Replacements Segment": steps and f"Steps: {steps}.",
        "Political Events Segment": wording.effects(spec.political_events),
        "Conditional Events Segment": wording.effects(spec.conditional_events),
    }
    return [(heading, str(text)) for heading, text in sections.items() if text]


def table_text(names: Names, results: list[EffectSpec]) -> list[str]:
    """What one of `pack.cards.tables` says for each face of the die."""
    return [Wording(names, 0).effects([result]) for result in results]
