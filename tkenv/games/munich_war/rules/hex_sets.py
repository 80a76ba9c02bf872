"""Sets of hexes as bits, so that a search can take a step from 64 hexes at once.

Hexes are numbered row by row, so a step to a neighbour adds or takes away 1, COLUMNS - 1, COLUMNS or COLUMNS + 1: a
shift of the whole set. Which hexes may be entered by which shift is a mask.

A loop over a word's hexes tests `count_bits`, since in plain Python a negative number never runs out of bits.
"""

from typing import Annotated

from tkenv.engine.actions import Offers
from tkenv.jit.bits import count_bits, lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, I64, Record, array, record
from tkenv.jit.shifts import Masks, shift_all_ways

from .numbering import COLUMNS, NUM_PLACES
from .terms import FIRST_PLACE

FIRST_WORD, LAST_WORD = 1, (NUM_PLACES + 63) // 64  # the word on either side of these stays empty
WORDS = LAST_WORD + 2
SHIFTS = (1, COLUMNS - 1, COLUMNS, COLUMNS + 1)


@record
class HexSet(Record):
    words: Annotated[list[int], array(I64, WORDS)]


@record
class HexList(Record):
    hexes: Annotated[list[int], array(I16, NUM_PLACES)]


@record
class Links(Record):
    """A set of hexsides, each in one direction: by the shift that crosses it, and the hex that it leads to."""

    words: Annotated[list[Masks], array(Masks, WORDS)]


@kernel
def word_of(hex_: int) -> int:
    return FIRST_WORD + (hex_ >> 6)


@kernel
def bit_of(hex_: int) -> int:
    return 1 << (hex_ & 63)


@kernel
def first_hex(word: int, bits: int) -> int:
    return 64 * (word - FIRST_WORD) + lowest_bit(bits)


@kernel
def has(hexes: HexSet, hex_: int) -> bool:
    return hexes.words[word_of(hex_)] >> (hex_ & 63) & 1 == 1


@kernel
def add(hexes: HexSet, hex_: int) -> None:
    hexes.words[word_of(hex_)] |= bit_of(hex_)


@kernel
def across(masks: Masks, below: int, here: int, above: int) -> int:
    """The hexes of a word that are one step from those of the word below, of the word itself or of the one above."""
    return shift_all_ways(masks, SHIFTS, below, here, above)


@kernel
def beyond(links: Links, hexes: HexSet, word: int) -> int:
    """The hexes of a word that are one step from a set."""
    below, here, above = hexes.words[word - 1], hexes.words[word], hexes.words[word + 1]
    return across(links.words[word], below, here, above) if below | here | above else 0


@kernel
def list_hexes(hexes: HexSet, listed: HexList) -> int:
    """In ascending order. Returns how many."""
    count = 0
    for word in range(FIRST_WORD, LAST_WORD + 1):
        bits = hexes.words[word]
        while count_bits(bits):
            listed.hexes[count], count, bits = first_hex(word, bits), count + 1, bits & bits - 1
    return count


@kernel
def offer_hexes(offers: Offers, hexes: HexSet) -> None:
    """When no hex is offered yet."""
    count, used = 0, 0
    for word in range(FIRST_WORD, LAST_WORD + 1):
        bits, index = hexes.words[word], FIRST_PLACE // 64 + word - FIRST_WORD
        offers.words[index], count, used = bits, count + count_bits(bits), used | int(bits != 0) << (index >> 1)
    offers.count += count
    offers.used |= used
