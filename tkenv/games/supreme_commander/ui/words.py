"""Phrases that several parts of the page share."""

from ..pack.ruleset import ART
from ..rules.events import with_article
from ..view.nations import Price

# Each part of a strength, by its name in the rules' `Reason`.
PARTS = {
    "units": "Units",
    "technology": "Technology",
    "headquarters": "HQ support",
    "flanks": "Flank bonus",
    "supply": "Out of supply",
    "invasion": "Invading",
    "fort": "Fort",
    "terrain": "Terrain and city",
    "hexside": "River or strait",
    "russian winter": "Russian Winter",
}


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number} {thing if number == 1 else things or f'{thing}s'}"


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def short(nation: str) -> str:
    return nation.replace("United Kingdom", "UK")


def kind_words(kind: str) -> str:
    return "HQ" if kind == "hq" else capital(kind)


def face_down_words(nation: str) -> str:
    adjective = ART["adjectives"].get(nation)
    return f"A face-down {adjective} counter" if adjective else f"A face-down counter of {with_article(nation)}"


def price_words(price: Price) -> str:
    return f"{price.listed} MSP" + f" ({price.cost} overdrawn)" * (price.cost > price.listed)


def result_words(ours: int, theirs: int) -> str:
    """A result of the Combat Results Table."""
    losses = [f"attacker loses {ours}"] * bool(ours) + [f"defender loses {theirs}"] * bool(theirs)
    return capital(", ".join(losses) or "no losses") + f" ({theirs // 2} may be retreat)" * (theirs > 1)
