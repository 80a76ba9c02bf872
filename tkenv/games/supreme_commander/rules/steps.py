"""The game's steps, and shorthand for writing them. `tkenv.engine.steps` says how one is declared."""

from tkenv.engine.actions import Action, offer
from tkenv.engine.agenda import push, top
from tkenv.engine.names import Names
from tkenv.engine.steps import Steps
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .lands import NUM_NATIONS, NUM_POWERS
from .numbering import NOWHERE, NUM_HEXES, NUM_ZONES, ZONES
from .state import Scratch, State
from .terms import ACTIONS, FIRST_AMOUNT, FIRST_COUNTER, FIRST_COUNTRY, FIRST_PLACE, FIRST_ZONE, Option, Step

ON_MAP, POWERS, ANY_NATION, SIDES = range(NUM_HEXES), range(1, NUM_POWERS), range(1, NUM_NATIONS), range(2)
PAIR = 32  # two nations go into one amount as `PAIR * one + other`


def _blanks(names: Names, state: State, picked: Action | None) -> dict[str, object]:
    amount = top(state.agenda).amount
    nation, other = amount % PAIR % NUM_NATIONS, amount // PAIR % NUM_NATIONS
    return {
        "nation": names.countries[nation],
        "other": names.countries[other],
        "treasury": state.nations[nation].treasury,
        "target": names.describe_place(state.attacks[state.battle.index].target),
        "goal": names.describe_place(state.mission.goal),
        "sea": ZONES[state.notes.sea % NUM_ZONES],
        "steps": f"{amount} step{'s' * (amount != 1)}",
    }


STEPS = Steps(Step, ACTIONS, Option, NOWHERE, blanks=_blanks)


@kernel
def then(state: State, step: int, faction: int) -> None:
    """Push a step. Those pushed later are played first."""
    push(state.agenda, step, faction, NONE, NOWHERE, 0, 0)


@kernel
def then_for(state: State, step: int, faction: int, unit: int) -> None:
    push(state.agenda, step, faction, unit, NOWHERE, 0, 0)


@kernel
def then_with(state: State, step: int, faction: int, amount: int, mode: int) -> None:
    push(state.agenda, step, faction, NONE, NOWHERE, amount, mode)


@kernel
def then_affair(state: State, affair: int, nation: int, other: int) -> None:
    """Hand something over to `politics/`."""
    then_with(state, Step.AFFAIR, state.phasing, PAIR * (PAIR * affair + other) + nation, 0)


@kernel
def offer_option(scratch: Scratch, option: int) -> None:
    offer(scratch.offers, option)


@kernel
def offer_done(scratch: Scratch) -> None:
    """Unless there is nothing else to do."""
    if scratch.offers.count:
        offer(scratch.offers, Option.DONE)


@kernel
def offer_nation(scratch: Scratch, nation: int) -> None:
    offer(scratch.offers, FIRST_COUNTRY + nation)


@kernel
def offer_amounts(scratch: Scratch, most: int) -> None:
    for amount in range(most + 1):
        offer(scratch.offers, FIRST_AMOUNT + amount)


@kernel
def offer_zone(scratch: Scratch, zone: int) -> None:
    offer(scratch.offers, FIRST_ZONE + zone)


@kernel
def offer_unit(scratch: Scratch, unit: int) -> None:
    offer(scratch.offers, FIRST_COUNTER + unit)


@kernel
def offer_hex(scratch: Scratch, place: int) -> None:
    offer(scratch.offers, FIRST_PLACE + place)


@kernel
def offer_spots(scratch: Scratch) -> None:
    for index in range(scratch.spots.count):
        offer_hex(scratch, scratch.spots.places[index])


@kernel
def add_spot(scratch: Scratch, place: int) -> None:
    scratch.spots.places[scratch.spots.count] = place
    scratch.spots.count += 1


@kernel
def forget_alike(scratch: Scratch) -> None:
    """Before each offer."""
    scratch.num_seen = 0


@kernel
def is_new(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Whether this offer has not yet met a counter just like it. Of those that are alike, it offers only one."""
    counter = state.counters[unit]
    flags = counter.face + 2 * counter.pinned + 4 * counter.landed + 8 * counter.shown + 16 * counter.moved
    key = board.prints[unit].model + (counter.nation << 10) + (flags << 16) + (counter.front << 22)
    key += (counter.place << 24) + (counter.aim << 36) + (counter.field << 48)
    for index in range(scratch.num_seen):
        if scratch.seen[index] == key:
            return False
    scratch.seen[scratch.num_seen] = key
    scratch.num_seen += 1
    return True


@kernel
def offer_if_new(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    if is_new(board, state, scratch, unit):
        offer_unit(scratch, unit)
