"""The action space. An action picks one thing, and the step in progress gives the pick its meaning.

0 .. 63        a numbered option
64 .. 191      a country
192 .. 511     a card
512 .. 1535    a counter
1536 .. 4095   a hex or an off-map box
"""

from typing import Annotated

from tkenv.hexmap.search import Search, was_reached
from tkenv.jit.bits import count_bits, lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, I64, Record, array, record

FIRST_COUNTRY = 64
FIRST_CARD = 192
FIRST_COUNTER = 512
FIRST_PLACE = 1536
NUM_ACTIONS = 4096


@record
class Choices(Record):
    """Legal actions in ascending order."""

    count: I16
    actions: Annotated[list[int], array(I16, NUM_ACTIONS)]


@record
class Offers(Record):
    """The actions that a step has offered so far, in any order: one bit each."""

    count: I64
    used: I64  # the words that may not be zero
    words: Annotated[list[int], array(I64, NUM_ACTIONS // 64)]


@kernel
def is_offered(offers: Offers, action: int) -> bool:
    return offers.words[action >> 6] >> (action & 63) & 1 == 1


@kernel
def offer(offers: Offers, action: int) -> None:
    """Add an action, unless it is there already."""
    offers.count += not is_offered(offers, action)
    offers.words[action >> 6] |= 1 << (action & 63)
    offers.used |= 1 << (action >> 6)


@kernel
def offer_bits(offers: Offers, first: int, bits: int) -> None:
    """Add the action `first + n` for each bit n of at most 16. None of them may be there already."""
    word, shift = first >> 6, first & 63
    offers.words[word] |= bits << shift
    offers.words[word + 1] |= bits >> 1 >> 63 - shift
    offers.used |= 3 << word
    offers.count += count_bits(bits)


@kernel
def offer_reached(offers: Offers, search: Search, but: int) -> None:
    """Add every place that a search reached but one, when no place is offered yet."""
    used = 0
    for index in range(search.count):
        action = FIRST_PLACE + search.reached[index]
        offers.words[action >> 6] |= int(search.reached[index] != but) << (action & 63)
        used |= 1 << (action >> 6)
    offers.used |= used
    offers.count += search.count - was_reached(search, but)


@kernel
def collect(offers: Offers, choices: Choices) -> None:
    """Move the offers into a list."""
    count = 0
    while offers.count > count:
        word = lowest_bit(offers.used)
        offers.used &= offers.used - 1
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
