"""The option cards, as a page shows them. Only `secret` and `choices` may depend on who is looking."""

from functools import lru_cache

from tkenv.ui import Json

from ..pack.ruleset import TotalerKrieg
from ..politics.card_text import card_text, table_text
from .records import ViewRecords

_COLOURS = {"pre war": "#d9d6cc", "limited war": "#e9c46a", "total war": "#a3352a"}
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
            "lines": card_text(names, card),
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
        for pile, label in _PILES.items():
            if cards := [card.name for card in view.cards(faction, pile)]:
                heading = f"{faction.title()} {label}"
                sections.append({"heading": heading, "faction": faction, "cards": cards, "folded": True})
    return {"id": "cards", "label": "Cards", "sections": sections + _tables(now.rules)}


@lru_cache(maxsize=8)
def _tables(rules: TotalerKrieg) -> list[Json]:
    """The tables that the cards and events roll on."""
    cards = rules.pack.cards
    results = {f"{name.title()} Table": table_text(rules.names, table) for name, table in cards.tables.items()}
    results |= {f"{name.title()} Area Table": areas for name, areas in cards.area_tables.items()}
    return [
        {
            "heading": heading,
            "lines": [{"label": str(die), "note": text, "hex": None} for die, text in enumerate(texts, 1)],
            "folded": True,
        }
        for heading, texts in results.items()
    ]


def secret(now: ViewRecords) -> Json | None:
    card = now.view.pending_card
    return {"label": f"{now.view.faction.title()} Pending Card", "card": card.name} if card else None


def choices(now: ViewRecords) -> list[Json]:
    """The cards on offer, then the rest of the hand."""
    offered = [action.card for action in now.offered if action.card]
    rest = [card.name for card in now.view.hand() if card.name not in offered] if offered else []
    return [{"card": name, "button": f"card:{name}" if name in offered else None} for name in offered + rest]
