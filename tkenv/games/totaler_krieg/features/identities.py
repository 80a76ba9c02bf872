"""A number for each card, country, box and question, by which a network can learn about that one thing.

A number follows from the thing's name, so it is the same in every scenario and variant. A name whose number is taken
within its own deck or map gets the next free one.
"""

import zlib
from collections.abc import Iterable

from tkenv.jit.columns import IDENTITIES

from ..pack.names import Names
from ..rules.numbering import NUM_FACTIONS, NUM_HEXES, NUM_PLACES
from ..rules.steps import STEPS
from ..rules.terms import FIRST_CARD, FIRST_COUNTRY, FIRST_PLACE
from .tables import FeatureTables

OPTIONS, BOXES, QUESTIONS = range(1, 65), range(65, 132), range(132, 260)
COUNTRIES, CARDS, CURRENT_CARDS = range(260, 516), range(516, 770), range(770, IDENTITIES)


def _number(name: str, among: range) -> int:
    return among[zlib.crc32(name.encode()) % len(among)]


def _distinct(names: Iterable[str], among: range) -> list[int]:
    numbers: list[int] = []
    for name in names:
        number = _number(name, among)
        while number in numbers and len(numbers) < len(among):
            number = among[(number + 1 - among.start) % len(among)]
        numbers.append(number)
    return numbers


def write_identities(tables: FeatureTables, names: Names) -> None:
    picks = dict(enumerate(OPTIONS))
    picks |= zip(range(FIRST_PLACE + NUM_HEXES, FIRST_PLACE + NUM_PLACES), BOXES, strict=True)
    picks |= enumerate(_distinct(names.areas[1:], COUNTRIES), FIRST_COUNTRY + 1)
    for faction in range(NUM_FACTIONS):
        deck = {card: name for card, name in enumerate(names.cards) if names.card_factions[card] == faction}
        for card, number in zip(deck, _distinct(deck.values(), CARDS), strict=True):
            picks[FIRST_CARD + card] = number
            tables.current_cards[card] = (number - CARDS.start + CURRENT_CARDS.start) / IDENTITIES
    for action, number in picks.items():
        tables.picks[action] = number / IDENTITIES
    for task, name in STEPS.task_names.items():
        tables.questions[task] = _number(name, QUESTIONS) / IDENTITIES if name else 0
