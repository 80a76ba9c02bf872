"""The option cards, as a page shows them. Only `secret` and `choices` may depend on who is looking."""

from functools import lru_cache

from tkenv.engine.agenda import top
from tkenv.engine.words import listed
from tkenv.jit.records import NONE
from tkenv.ui import Json

from ..pack.card_spec import RequirementSpec
from ..pack.ruleset import TotalerKrieg
from ..politics.card_text import Wording, card_text, table_text
from ..politics.europe import Europe
from ..politics.requirements import WARS, back_to_back, holds, is_offensive, unmet, year_of
from ..politics.rolls import political_drm
from ..rules.terms import Pile, Step
from .records import ViewRecords

_COLOURS = {"pre war": "#d9d6cc", "limited war": "#e9c46a", "total war": "#a3352a"}
_MOST_TITLES = 4
_PILES = {"hand": "hand", "discarded": "discards", "removed": "cards out of the game"}


def card_faces(rules: TotalerKrieg) -> Json:
    names = rules.names
    return {
        name: {
            "number": name.partition(" ")[2],
            "title": spec.name,
            "colour": _COLOURS[spec.war],
            "kind": " · ".join(
                [spec.war.title().replace("Pre War", "Pre-War"), *[f"Blitz {spec.blitz}"] * (spec.blitz > 0)]
            ),
            "lines": card_text(names, card, rules.pack.cards.tables),
            "order": [card, list(_COLOURS).index(spec.war), spec.blitz],
        }
        for card, (name, spec) in enumerate(zip(names.cards, names.card_specs, strict=True))
    }


def panel(now: ViewRecords) -> Json:
    view = now.view
    sections: list[Json] = []
    for faction in view.factions:
        current = view.current_card(faction)
        heading = f"{faction.title()} Current Card{'' if current else ': none'}"
        sections.append({"heading": heading, "faction": faction, "cards": [current.name] if current else []})
    for faction in view.factions:
        deck = view.cards(faction)
        for pile, label in _PILES.items():
            if cards := [card.name for card in deck if card.pile == pile]:
                heading = f"{faction.title()} {label}"
                sections.append({"heading": heading, "faction": faction, "cards": cards, "folded": True})
    return {"id": "cards", "label": "Cards", "sections": sections + _tables(now.rules)}


@lru_cache(maxsize=8)
def _tables(rules: TotalerKrieg) -> list[Json]:
    """The tables that the cards and events roll on."""
    return [{"heading": name, "text": text, "folded": True} for name, text in table_terms(rules).items()]


def table_terms(rules: TotalerKrieg) -> dict[str, str]:
    cards = rules.pack.cards
    found = {f"{name.title()} Table": table_text(rules.names, table) for name, table in cards.tables.items()}
    for name, areas in cards.area_tables.items():
        found[f"{name.title()} Area Table"] = "\n".join(f"On {die}, {area}." for die, area in enumerate(areas, 1))
    return found


def secret(now: ViewRecords) -> Json | None:
    card = now.view.pending_card
    return {"label": f"{now.view.faction.title()} Pending Card", "card": card.name} if card else None


def choices(now: ViewRecords) -> list[Json]:
    """The cards on offer, then the rest of the hand."""
    offered = [action.card for action in now.offered if action.card]
    rest = [card.name for card in now.view.hand() if card.name not in offered] if offered else []
    europe, names = now.rules.europe(now.state), now.names
    drm = political_drm(europe, now.faction)
    return [
        {
            "card": name,
            "button": f"card:{name}" if name in offered else None,
            "lines": _text(now.rules, names.card(name), drm) if drm else None,
            "notes": _notes(europe, now.faction, names.card(name), name in offered),
        }
        for name in offered + rest
    ]


@lru_cache(maxsize=1024)
def _text(rules: TotalerKrieg, card: int, drm: int) -> list[tuple[str, str]]:
    lines = card_text(rules.names, card, rules.pack.cards.tables, drm)
    rolls = any("%" in text for _, text in lines)
    note = f"They count today's modifier of {drm:+d}. A marker in the country may change it by one."
    return lines + [("Chances", note)] * rolls


def _notes(europe: Europe, faction: int, card: int, is_offered: bool) -> list[str]:
    if top(europe.state.agenda).step != Step.CHOOSE_CARD:
        return [] if is_offered else ["It is not one of the cards in question."]
    return rules_out(europe, faction, card) if is_offered else obstacles(europe, faction, card)


def obstacles(europe: Europe, faction: int, card: int) -> list[str]:
    """Why a card in the hand cannot be selected (1.1.3)."""
    names, hand, spec = europe.names, europe.displays.hands[faction], europe.names.card_specs[card]
    year, found = year_of(europe, europe.state.turn + europe.turns_to_season(1)), []
    if WARS[spec.war] > europe.displays.war:
        found.append(f"It needs {spec.war.title()}, which has not begun.")
    if spec.requires and not holds(europe, spec.requires, faction):
        lacking = Wording(names, faction).requirement(unmet(europe, spec.requires, faction))
        found.append(f"It can be chosen only if {lacking}.")
    if hand.current != NONE and back_to_back(faction, names.card_specs[hand.current], spec):
        found.append(f"It may not directly follow {names.describe_card(hand.current)}, a card of the same sort.")
    if spec.rearmament and hand.rearmed == year:
        found.append(f"Only one rearmament card may be played in a year, and {year} has had its own.")
    if is_offensive(faction, spec) and hand.attacked == year:
        found.append(f"Only one Offensive may be played in a year, and {year} has had its own.")
    return found or ["You must choose one of the forced cards now."]


def rules_out(europe: Europe, faction: int, card: int) -> list[str]:
    """What selecting a card gives up."""
    names, deck, cards = europe.names, europe.script.decks[faction], europe.displays.cards
    spec, hand = (
        names.card_specs[card],
        [each for each in deck.values() if cards[each].pile == Pile.HAND and each != card],
    )
    gone = [deck[number] for effect in spec.option_card for number in effect.remove if deck.get(number) in hand]
    gone += [each for each in hand if _bars(names.card_specs[each].requires, names.cards[card].partition(" ")[2])]
    barred = [each for each in hand if each not in gone and back_to_back(faction, spec, names.card_specs[each])]
    barred = [each for each in barred if WARS[names.card_specs[each].war] <= europe.displays.war]

    def titles(these: list[int]) -> str:
        first = [*dict.fromkeys(names.card_specs[each].name for each in these)]
        return listed(first if len(first) <= _MOST_TITLES else [*first[: _MOST_TITLES - 1], "others like them"])

    found = [f"It rules out {titles(gone)} for good."] if gone else []
    found += [f"It cannot be followed directly by {titles(barred)}."] if barred else []
    found += ["No other rearmament card can be played in its year."] * spec.rearmament
    return found + ["No other Offensive can be played in its year."] * is_offensive(faction, spec)


def _bars(need: RequirementSpec | None, number: str) -> bool:
    """Whether a requirement fails once the card with this number has been played."""
    unless = need and need.unless
    return bool(unless and RequirementSpec(played=number) in (unless, *unless.any))
