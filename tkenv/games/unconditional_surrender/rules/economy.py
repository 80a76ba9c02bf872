"""Production (9.1)."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import pop
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .lands import GERMANY, NUM_COUNTRIES, UK, USA, USSR
from .state import Scratch, State
from .steps import STEPS, offer_option
from .terms import AXIS, FIRST_COUNTRY, MOST_PRODUCTION, WESTERN, Option, Step, Timer
from .territory import serves

_BENEFICIARIES = (GERMANY, UK, UK, USSR, USSR)  # of the first timers
_NUM_EXTRAS = int(Timer.URALS_FACTORIES) + 1


@kernel
def can_pay(state: State, nation: int, cost: int) -> bool:
    return nation == USA or state.countries[nation].production >= cost


@kernel
def pay(state: State, nation: int, cost: int) -> None:
    state.countries[nation].production -= 0 if nation == USA else cost


@kernel
def paymaster(state: State, faction: int) -> int:
    """The country that pays for the faction's diplomacy, and that can best spare production for others."""
    if faction == WESTERN:
        return USA if serves(state, USA, WESTERN) else UK
    return GERMANY if faction == AXIS else USSR


@kernel
def factory_count(board: Board, state: State, nation: int) -> int:
    """9.1.2"""
    country, count = state.countries[nation], 0
    for index in range(board.num_factories):
        factory = board.factories[index]
        count += has(country.owned, board.hexes[factory].area) and state.cells[factory].city == country.faction
    count = max(0, count - country.lost)
    for timer in range(_NUM_EXTRAS):
        count += state.tracks[timer].level * (_BENEFICIARIES[timer] == nation)
    return count


@kernel
def income(board: Board, state: State, nation: int) -> int:
    """9.1.1"""
    if board.nations[nation].budget != NONE:
        return board.nations[nation].budget
    multiplier = 1 if nation == USSR and state.world.treaty else board.nations[nation].multiplier
    return min(MOST_PRODUCTION, factory_count(board, state, nation) * multiplier)


@kernel
def produce(board: Board, state: State, faction: int) -> None:
    for nation in range(NUM_COUNTRIES):
        if serves(state, nation, faction):
            state.countries[nation].production, state.countries[nation].aided = income(board, state, nation), False


@kernel
def offer_transfers(state: State, scratch: Scratch, faction: int) -> None:
    """9.1.3"""
    donor = paymaster(state, faction)
    offer_option(scratch, Option.DONE)
    for nation in range(NUM_COUNTRIES if serves(state, donor, faction) and can_pay(state, donor, 1) else 0):
        country = state.countries[nation]
        if (
            serves(state, nation, faction)
            and nation != donor
            and nation != UK
            and not country.aided
            and country.production < MOST_PRODUCTION
        ):
            offer(scratch.offers, FIRST_COUNTRY + nation)


@kernel
def transfer(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        pay(state, paymaster(state, faction), 1)
        state.countries[picked].production += 1
        state.countries[picked].aided = True


STEPS.decision(Step.TRANSFER, offer_transfers, transfer)
STEPS.words(
    Step.TRANSFER,
    "Each friendly country may be given one production point for this turn (9.1.3).",
    done="Give no more",
    country="Give one to {picked}",
)
