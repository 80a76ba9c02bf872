"""What an option card offers, in a few numbers."""

from collections.abc import Iterator

from ..pack.card_spec import EVENTS_IN_A_COUNTRY, CardSpec, EffectSpec
from ..rules.terms import War
from .tables import CardSummary


def _within(effects: list[EffectSpec]) -> Iterator[EffectSpec]:
    for effect in effects:
        yield effect
        yield from _within([*effect.do, *effect.choose, *effect.roll.values(), *filter(None, [effect.otherwise])])


def write_gist(summary: CardSummary, card: CardSpec) -> None:
    effects = list(_within([*card.option_card, *card.political_events, *card.conditional_events]))
    givers: list[CardSpec | EffectSpec] = [card, *effects]
    grants = [steps for giver in givers for steps in giver.replacements.values()]
    summary.steps = sum(steps.infantry + steps.armor + steps.colonial for steps in grants) + card.minor_replacements
    summary.counters = sum(card.reinforcements().values())
    summary.blitz, summary.recyclable = card.blitz, card.recyclable
    summary.escalates = max((War[each.start.upper().replace(" ", "_")] for each in effects if each.start), default=0)
    summary.diplomacy = any(each.select or each.area or each.event in EVENTS_IN_A_COUNTRY for each in effects)
