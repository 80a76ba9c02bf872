"""The action space. An action picks one thing, and the step in progress gives the pick its meaning.

0 .. 63        a numbered option
64 .. 191      a country
192 .. 511     a card
512 .. 1535    a counter
1536 .. 4095   a hex or an off-map box
"""

from typing import Annotated

import numpy as np

from tkenv.core.kernels import kernel
from tkenv.core.records import I16, Record, array, record
from tkenv.core.search import Search, was_reached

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


@kernel
def offer(choices: Choices, action: int) -> None:
    """Add an action, unless it is listed already."""
    slot = choices.count
    while slot > 0 and choices.actions[slot - 1] > action:
        slot -= 1
    if slot > 0 and choices.actions[slot - 1] == action:
        return
    for later in range(choices.count, slot, -1):
        choices.actions[later] = choices.actions[later - 1]
    choices.actions[slot] = action
    choices.count += 1


@kernel
def offer_reached(choices: Choices, search: Search, but: int) -> None:
    """Add every place that a search reached but one, when no place is listed yet."""
    skips = was_reached(search, but)
    for index in range(search.count):
        place, rank = search.reached[index], np.int16(0)
        for other in range(search.count):  # sorting by counting has no branch, and takes a vector instruction or two
            rank = np.int16(rank + (search.reached[other] < place))
        if place != but:
            choices.actions[choices.count + int(rank) - (skips & (but < place))] = FIRST_PLACE + place
    choices.count += search.count - skips


@kernel
def is_offered(choices: Choices, action: int) -> bool:
    for slot in range(choices.count):
        if choices.actions[slot] == action:
            return True
    return False
