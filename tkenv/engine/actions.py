"""Actions. One picks one thing, and the step in progress gives the pick its meaning."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated

from tkenv.hexmap.search import Search, was_reached
from tkenv.jit.bits import count_bits, lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, I64, Record, array, record

MAX_ACTIONS = 8192
PICKS = ("option", "country", "card", "amount", "zone", "unit", "hex")  # in the order of their numbers


@dataclass(frozen=True)
class Action:
    """The one thing that an action picks. `kind` names the field that is set."""

    kind: str
    unit: str | None = None
    hex: str | None = None
    card: str | None = None
    country: str | None = None
    option: str | None = None
    amount: int | None = None
    zone: str | None = None


class ActionSpace:
    """How many actions pick each kind of thing, as in `ActionSpace(option=64, unit=1024, hex=2560)`."""

    def __init__(self, **sizes: int) -> None:
        if strangers := sizes.keys() - set(PICKS):
            raise ValueError(f"an action picks one of {', '.join(PICKS)}, not {min(strangers)!r}")
        self.sizes, self.size = {kind: sizes[kind] for kind in PICKS if kind in sizes}, sum(sizes.values())
        self.firsts = dict(zip(self.sizes, accumulate(self.sizes.values(), initial=0), strict=False))
        if self.size > MAX_ACTIONS:
            raise ValueError(f"a game may have {MAX_ACTIONS:,} actions, not {self.size:,}")

    def first(self, kind: str) -> int:
        return self.firsts[kind]

    def split(self, action: int) -> tuple[str, int]:
        """The kind of thing that an action picks, and its number."""
        return next((kind, action - first) for kind, first in reversed(self.firsts.items()) if first <= action)


@record
class Choices(Record):
    """Legal actions in ascending order."""

    count: I16
    actions: Annotated[list[int], array(I16, MAX_ACTIONS)]


@record
class Offers(Record):
    """The actions that a step has offered so far, in any order: one bit each."""

    count: I64
    used: I64  # a bit for each pair of words that may not be zero
    words: Annotated[list[int], array(I64, MAX_ACTIONS // 64)]


@kernel
def is_offered(offers: Offers, action: int) -> bool:
    return offers.words[action >> 6] >> (action & 63) & 1 == 1


@kernel
def offer(offers: Offers, action: int) -> None:
    """Add an action, unless it is there already."""
    offers.count += not is_offered(offers, action)
    offers.words[action >> 6] |= 1 << (action & 63)
    offers.used |= 1 << (action >> 7)


@kernel
def offer_bits(offers: Offers, first: int, bits: int) -> None:
    """Add the action `first + n` for each bit n of at most 16. None of them may be there already."""
    word, shift = first >> 6, first & 63
    offers.words[word] |= bits << shift
    offers.words[word + 1] |= bits >> 1 >> 63 - shift
    offers.used |= 1 << (word >> 1) | 1 << (word + 1 >> 1)
    offers.count += count_bits(bits)


@kernel
def offer_reached(offers: Offers, first: int, search: Search, but: int) -> None:
    """Add every place that a search reached but one, when no place is offered yet. `first` picks place 0."""
    used = 0
    for index in range(search.count):
        action = first + search.reached[index]
        offers.words[action >> 6] |= int(search.reached[index] != but) << (action & 63)
        used |= 1 << (action >> 7)
    offers.used |= used
    offers.count += search.count - was_reached(search, but)


@kernel
def collect(offers: Offers, choices: Choices) -> None:
    """Move the offers into a list."""
    count = 0
    while offers.count > count:
        first = 2 * lowest_bit(offers.used)
        offers.used &= offers.used - 1
        for word in (first, first + 1):
            bits, offers.words[word] = offers.words[word], 0
            for _ in range(count_bits(bits)):
                choices.actions[count] = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                count += 1
    choices.count, offers.count, offers.used = count, 0, 0


@kernel
def is_listed(choices: Choices, action: int) -> bool:
    found = False
    for slot in range(choices.count):
        found |= choices.actions[slot] == action
    return found
