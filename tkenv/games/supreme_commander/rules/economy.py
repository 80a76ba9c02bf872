"""Collecting MSP, spending them, and giving them away (9.1.1, 10.2.2, 17.7.2, 17.10, 17.13.5, 17.15.1)."""

from tkenv.engine.agenda import Frame, pop
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import uses
from .board import Board, has, look_up
from .control import credit, raise_income
from .convoys import count_at_sea
from .lands import GERMANY, ITALY, NORWAY, NUM_POWERS, SWEDEN, UK, USA, USSR
from .nations import holds, is_asleep, is_major, side_of, side_of_nation
from .numbering import FIRST_SEA, NORTH_SEA, POOL, UNUSED, turn
from .pieces import put, reveal
from .state import Scratch, State, stack
from .steps import PAIR, STEPS, offer_amounts, offer_option, then, then_with
from .terms import ALLIES, AXIS, DIE, SNOW, Band, Cause, Kind, Mode, Option, Rule, Status, Step

ORE, MILITARISM, AID_TO_ITALY, LEND_LEASE, BRITISH_CONVOY, AMERICAN_CONVOY = 10, 50, 5, 10, 10, 20
LEND_LEASE_BEGINS, CONVOYS_BEGIN = turn(14), turn(20)


@kernel
def can_spend(state: State, power: int) -> bool:
    return state.nations[power].treasury >= 0 and not is_asleep(state, power)


@kernel
def full_cost(state: State, power: int, price: int) -> int:
    """What goes beyond the treasury is doubled."""
    return price + max(0, price - state.nations[power].treasury)


@kernel
def pay(state: State, power: int, price: int) -> None:
    credit(state, power, -full_cost(state, power, price))


@kernel
def is_ore_cut(board: Board, state: State) -> bool:
    for nation in (NORWAY, SWEDEN):
        status, side = state.nations[nation].status, side_of_nation(state, nation)
        thawed = nation == NORWAY and uses(board, Rule.SUMMER_ORE) and board.days[state.turn].weather != SNOW
        if (status == Status.ALLY and side == ALLIES) or (status == Status.CONQUERED and side == AXIS and not thawed):
            return True
    return False


@kernel
def takings(board: Board, state: State, power: int) -> int:
    """What it would collect now."""
    if not state.nations[power].has_purse or is_asleep(state, power):
        return 0
    return max(0, state.nations[power].income - ORE * (power == GERMANY and is_ore_cut(board, state)))


@kernel
def collect(board: Board, state: State, scratch: Scratch) -> None:
    """The scenario's income includes the rises up to its first turn."""
    first = state.turn == board.first_turn
    for power in range(1, NUM_POWERS):
        if not first and is_major(state, power):
            raise_income(state, power, board.days[state.turn].rises[power])
        amount = 0 if first and has(board.unpaid, power) else takings(board, state, power)
        credit(state, power, amount)
        if amount:
            note(scratch.log, Cause.INCOME, NONE, power, NONE, amount, state.nations[power].treasury)


STEPS.procedure(Step.COLLECT, collect, once=True)


@kernel
def _ask_for_aid(state: State, giver: int, receiver: int, mode: int) -> None:
    then_with(state, Step.AID, state.nations[giver].faction, PAIR * giver + receiver, mode)


@kernel
def open_aid(board: Board, state: State) -> None:
    nations = state.nations
    american, allied = nations[USA].status == Status.ACTIVE, side_of_nation(state, USSR) == ALLIES
    at_war = nations[USSR].status == Status.ACTIVE and allied and not nations[USSR].truce
    if at_war and (board.convoy_by_die or state.turn >= CONVOYS_BEGIN):
        then(state, Step.MURMANSK_CONVOY, nations[USSR].faction)
        if american and not board.convoy_by_die:
            _ask_for_aid(state, USA, USSR, Mode.MURMANSK)
        if nations[UK].status == Status.ACTIVE and not (board.convoy_by_die or nations[UK].truce):
            _ask_for_aid(state, UK, USSR, Mode.MURMANSK)
    if state.turn >= LEND_LEASE_BEGINS and is_major(state, USA) and is_major(state, UK):
        _ask_for_aid(state, USA, UK, Mode.LEND_LEASE)
    if is_major(state, ITALY) and (nations[ITALY].faction == AXIS or american):
        _ask_for_aid(state, GERMANY if nations[ITALY].faction == AXIS else USA, ITALY, Mode.AID_TO_ITALY)


@kernel
def offer_aid(board: Board, state: State, scratch: Scratch, frame: Frame, amount: int) -> None:
    """Until it joins the war, the USA gives on credit."""
    giver, most = amount // PAIR, LEND_LEASE
    if frame.mode == Mode.AID_TO_ITALY:
        most = AID_TO_ITALY
        if state.nations[ITALY].status == Status.ACTIVE and not state.world.militarism and can_spend(state, giver):
            offer_option(scratch, Option.MILITARISM)
    elif frame.mode == Mode.MURMANSK:
        most = AMERICAN_CONVOY if giver == USA and not holds(state, AXIS, board.at.basra) else BRITISH_CONVOY
    offer_amounts(scratch, most if is_asleep(state, giver) else max(0, min(most, state.nations[giver].treasury)))


@kernel
def give_aid(board: Board, state: State, scratch: Scratch, frame: Frame, amount: int, action: int, picked: int) -> None:
    giver, receiver = amount // PAIR, amount % PAIR
    if action == Option.MILITARISM:
        pay(state, giver, MILITARISM)
        state.world.militarism = True
        for unit in range(board.num_counters):
            if board.prints[unit].band == Band.MILITARISM and state.counters[unit].place == UNUSED:
                put(board, state, scratch, unit, POOL, Cause.DISPLAY)
        return
    credit(state, giver, -picked)
    if frame.mode == Mode.MURMANSK:
        state.notes.murmansk += picked
    elif picked:
        credit(state, receiver, picked)
        note(scratch.log, Cause.AID, giver, receiver, NONE, picked, 0)
    pop(state.agenda)


_GIFTS = range(PAIR, PAIR * NUM_POWERS)
STEPS.decision(Step.AID, offer_aid, give_aid, amounts=_GIFTS)
STEPS.words(
    Step.AID,
    "{other} may send MSP to {nation} (17.7.2).",
    amount="Send {picked} MSP",
    militarism="Pay 50 MSP for Expanded Italian Militarism",
)
STEPS.words(Step.AID, "The USA may send MSP as Lend-Lease (17.15.1).", Mode.LEND_LEASE, amount="Send {picked} MSP")
STEPS.words(Step.AID, "{other} may send MSP to Murmansk (17.13.5).", Mode.MURMANSK, amount="Send {picked} MSP")


@kernel
def sail_to_murmansk(board: Board, state: State, scratch: Scratch) -> None:
    sent, lost, die = roll(state.dice, DIE) if board.convoy_by_die else int(state.notes.murmansk), 0, 0
    for side in range(2 if state.notes.murmansk else 0):
        hunted = count_at_sea(board, state, NORTH_SEA, AXIS, Kind.SUBMARINE_FLEET) > 0
        for ship in stack(state, FIRST_SEA + NORTH_SEA):
            if side_of(state, ship) == side and (side == AXIS or hunted):
                reveal(board, state, scratch, ship)
    submarines = count_at_sea(board, state, NORTH_SEA, AXIS, Kind.SUBMARINE_FLEET)
    if submarines and state.notes.murmansk:
        column, die = (
            submarines - count_at_sea(board, state, NORTH_SEA, ALLIES, Kind.SURFACE_FLEET),
            roll(state.dice, DIE),
        )
        lost = min(sent, look_up(board.charts.murmansk, column, die))
    if sent:
        note(scratch.log, Cause.MURMANSK, sent, sent - lost, NONE, die, 0)
    credit(state, USSR, sent - lost)
    state.notes.murmansk = 0


STEPS.procedure(Step.MURMANSK_CONVOY, sail_to_murmansk, once=True)
