"""Combining corps into armies, HQs and Forts (10.6)."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel

from .bases import uses
from .board import Board, is_corps, is_large
from .lands import ITALIAN_HOME, ITALY, NUM_NATIONS, USSR
from .nations import faction_of, is_armed
from .numbering import NOWHERE, POOL
from .pieces import STACKING_LIMIT, put, turn_over
from .recipes import admits
from .stacking import has_no_limit, has_quarters
from .state import Scratch, State, stack
from .steps import STEPS, add_spot, is_new, offer_if_new, offer_option, offer_unit
from .supply import is_supplied
from .terms import FIRST_COUNTER, Band, Cause, Kind, Option, Rule, Status, Step


@kernel
def has_fort(board: Board, state: State, hex_: int) -> bool:
    """Finished or not."""
    for unit in stack(state, hex_):
        if board.prints[unit].kind == Kind.FORT:
            return True
    return False


@kernel
def _is_guest(board: Board, army: int, corps: int) -> bool:
    return board.prints[army].band == Band.CANADIAN and board.prints[corps].band != Band.CANADIAN


@kernel
def may_fill(board: Board, state: State, army: int, corps: int) -> bool:
    """Whether the corps can bring a reduced army in its hex to full strength (17.7, 17.13)."""
    counter, model = state.counters[army], board.prints[army]
    at_peace = state.nations[counter.nation].status == Status.INACTIVE and model.kind != Kind.HQ
    abroad = counter.nation == ITALY and board.hexes[counter.place].area != ITALIAN_HOME
    barred = at_peace and (counter.nation == USSR or abroad)
    return not barred and admits(board, state, army, model.steps - 1, corps, counter.guest)


@kernel
def _has_third(board: Board, state: State, army: int, first: int, second: int) -> bool:
    guest = _is_guest(board, army, first) or _is_guest(board, army, second)
    at_peace = (
        state.nations[state.counters[army].nation].status == Status.INACTIVE and board.prints[army].kind != Kind.HQ
    )
    for third in stack(state, state.counters[first].place):
        if third != first and third != second and admits(board, state, army, 2, third, guest):
            return board.prints[army].steps == 3 and not at_peace
    return False


@kernel
def may_found(board: Board, state: State, army: int, corps: int) -> bool:
    """Whether the corps can be its first step, with another in the hex for its second."""
    place, fort = int(state.counters[corps].place), board.prints[army].kind == Kind.FORT
    if not admits(board, state, army, 0, corps, False):
        return False
    if fort and (board.hexes[place].area == 0 or has_fort(board, state, place)):
        return False
    for second in stack(state, place):
        if second != corps and admits(board, state, army, 1, second, _is_guest(board, army, corps)):
            load = state.cells[place].load + (-1 if fort else 1)
            return (
                load <= STACKING_LIMIT or has_no_limit(place) or _has_third(board, state, army, corps, second)
            ) and (has_quarters(board, state, army, place))
    return False


@kernel
def _find_recruits(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """Its supplied corps that are stacked with anything."""
    scratch.spots.count = 0
    for unit in members(state.troops):
        if (
            is_corps(board, unit)
            and state.cells[state.counters[unit].place].count > 1
            and faction_of(state, unit) == faction
            and is_supplied(board, state, scratch, unit)
        ):
            add_spot(scratch, unit)


@kernel
def _may_begin(board: Board, state: State, scratch: Scratch, army: int, corps: int) -> bool:
    """As `may_found`, with the second corps among the recruits too (7.3)."""
    for index in range(scratch.spots.count if may_found(board, state, army, corps) else 0):
        second = scratch.spots.places[index]
        beside = second != corps and state.counters[second].place == state.counters[corps].place
        if beside and admits(board, state, army, 1, second, _is_guest(board, army, corps)):
            return True
    return False


@kernel
def offer_formations(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    recruits = scratch.spots
    _find_recruits(board, state, scratch, faction)
    for index in range(recruits.count):
        for army in stack(state, state.counters[recruits.places[index]].place):
            reduced = is_large(board, army) and state.counters[army].face == 1
            if reduced and may_fill(board, state, army, recruits.places[index]):
                offer_unit(scratch, army)
    for nation in range(1, NUM_NATIONS if recruits.count > 1 else 0):
        if state.nations[nation].faction == faction and is_armed(state, nation):
            for army in members(state.pools[nation]):
                if (is_large(board, army) or board.prints[army].kind == Kind.FORT) and is_new(
                    board, state, scratch, army
                ):
                    for index in range(recruits.count):
                        if _may_begin(board, state, scratch, army, recruits.places[index]):
                            offer_unit(scratch, army)
                            break
    if scratch.offers.count:
        offer_option(scratch, Option.DONE)


@kernel
def choose_formation(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        push(state.agenda, Step.FORM, faction, picked, NOWHERE, 0 if state.counters[picked].place == POOL else 3, 0)


STEPS.decision(Step.COMBINE, offer_formations, choose_formation)
STEPS.words(
    Step.COMBINE,
    "Corps that are stacked together may combine (10.6).",
    unit="Build up {picked}",
    done="Combine no more",
)


@kernel
def offer_parts(board: Board, state: State, scratch: Scratch, faction: int, unit: int, amount: int) -> None:
    """The amount is how many corps have gone in, or 3 for an army that was on the map."""
    army = state.counters[unit]
    _find_recruits(board, state, scratch, faction)
    for index in range(0 if amount else scratch.spots.count):
        if _may_begin(board, state, scratch, unit, scratch.spots.places[index]):
            offer_if_new(board, state, scratch, scratch.spots.places[index])
    for corps in stack(state, army.place if amount else NOWHERE):
        suits = admits(board, state, unit, 1, corps, army.guest) if amount == 1 else may_fill(board, state, unit, corps)
        if suits and is_supplied(board, state, scratch, corps):
            offer_if_new(board, state, scratch, corps)
    if (
        amount == 2
        and scratch.offers.count
        and (state.cells[army.place].load <= STACKING_LIMIT or has_no_limit(army.place))
    ):
        offer_option(scratch, Option.DONE)


@kernel
def add_part(board: Board, state: State, scratch: Scratch, frame: Frame, unit: int, action: int, picked: int) -> None:
    """The army stands on the map from its first corps on, so that the hex is never left empty."""
    army, corps, model = state.counters[unit], state.counters[picked], board.prints[unit]
    frame.amount += 1
    if action >= FIRST_COUNTER:
        if frame.amount == 1:
            army.face = model.kind != Kind.FORT or uses(board, Rule.FORT_CONSTRUCTION)
            put(board, state, scratch, unit, corps.place, Cause.FORMATION)
        army.guest |= frame.amount <= 2 and _is_guest(board, unit, picked)
        army.pinned, army.landed = army.pinned or corps.pinned, army.landed or corps.landed
        put(board, state, scratch, picked, POOL, Cause.DISPLAY)
        if is_large(board, unit) and frame.amount >= model.steps:
            turn_over(board, state, scratch, unit, 0, Cause.FORMATION)
    if frame.amount >= model.steps:
        pop(state.agenda)


STEPS.decision(Step.FORM, offer_parts, add_part, about_unit=True, amounts=range(4))
STEPS.words(Step.FORM, "Choose a corps for {unit} (10.6).", unit="Add {picked}", done="Leave it reduced")
