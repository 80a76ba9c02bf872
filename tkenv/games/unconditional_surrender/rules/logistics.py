"""Replacements (8.1), upgrades (8.2) and mobilization (8.3)."""

from tkenv.engine.agenda import pop, push
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, is_field
from .economy import can_pay, pay
from .lands import NUM_COUNTRIES, USSR
from .numbering import HOLDING, MOBILIZATION, NOWHERE, NUM_HEXES, REMOVED, UPGRADES
from .pieces import delay, note_face, put, set_fortified, take_out
from .placement import find_places
from .state import Scratch, State
from .steps import STEPS, offer_option, offer_unit, then
from .terms import FULL, GROUND, Cause, Kind, Mode, Option, Step
from .territory import faction_of, serves

REFIT, FRESH_SORTIES, SURPRISE_DELAY = 2, 4, 4


@kernel
def _is_at_rest(state: State, unit: int) -> bool:
    """8.1.1, 8.2.1"""
    counter = state.counters[unit]
    return counter.place < NOWHERE and counter.supply == FULL and not counter.railed


@kernel
def offer_replacements(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    offer_option(scratch, Option.DONE)
    for unit in range(board.num_counters):
        counter, model = state.counters[unit], board.prints[unit]
        if (
            (counter.sorties or (counter.reduced and is_field(board, unit)))
            and not counter.acted
            and serves(state, model.nation, faction)
            and _is_at_rest(state, unit)
            and can_pay(state, model.nation, model.cost)
        ):
            offer_unit(scratch, unit)


@kernel
def replace(board: Board, state: State, scratch: Scratch, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
        for unit in range(board.num_counters):
            state.counters[unit].acted = False
    else:
        counter = state.counters[picked]
        counter.reduced, counter.sorties, counter.acted = False, max(0, counter.sorties - REFIT), True
        pay(state, board.prints[picked].nation, board.prints[picked].cost)
        note_face(state, scratch, picked, Cause.REPLACEMENT)


STEPS.decision(Step.REPLACE, offer_replacements, replace)
STEPS.words(
    Step.REPLACE,
    "Pay to bring an army to full strength, or to take two Sorties off an air or naval unit (8.1).",
    done="Refit no more",
    unit="Refit {picked}",
)


@kernel
def is_plain_infantry(board: Board, unit: int) -> bool:
    return board.prints[unit].kind == Kind.INFANTRY and not (board.prints[unit].elite or board.prints[unit].upgrade)


@kernel
def _find_upgradable(board: Board, state: State, scratch: Scratch, upgrade: int, offering: bool) -> bool:
    counters = board.nations[board.prints[upgrade].nation].counters
    for unit in range(counters.start, counters.stop):
        if is_plain_infantry(board, unit) and _is_at_rest(state, unit):
            if not offering:
                return True
            offer_unit(scratch, unit)
    return False


@kernel
def offer_upgrades(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    offer_option(scratch, Option.DONE)
    for unit in range(board.num_counters):
        if (
            state.counters[unit].place == UPGRADES
            and faction_of(board, state, unit) == faction
            and _find_upgradable(board, state, scratch, unit, False)
        ):
            offer_unit(scratch, unit)


@kernel
def choose_upgrade(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then(state, Step.UPGRADE_WHICH, faction, picked)


STEPS.decision(Step.UPGRADE, offer_upgrades, choose_upgrade)
STEPS.words(
    Step.UPGRADE,
    "A better army may take the place of an infantry army (8.2).",
    done="Upgrade no more",
    unit="Bring in {picked}",
)


@kernel
def offer_upgradable(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    _find_upgradable(board, state, scratch, unit, True)


@kernel
def upgrade(board: Board, state: State, scratch: Scratch, faction: int, unit: int, picked: int) -> None:
    old = state.counters[picked]
    place, fortified, state.counters[unit].reduced = int(old.place), bool(old.fortified), old.reduced
    take_out(board, state, scratch, picked, REMOVED, Cause.REMOVAL)
    put(board, state, scratch, unit, place, Cause.UPGRADE)
    set_fortified(board, state, scratch, unit, fortified)
    if board.prints[unit].nation == USSR and board.prints[unit].kind == Kind.MOTORIZED:
        then(state, Step.MERGE, faction, unit)


STEPS.decision(Step.UPGRADE_WHICH, offer_upgradable, upgrade, once=True, about_unit=True)
STEPS.words(Step.UPGRADE_WHICH, "Choose the army whose place {unit} takes (8.2).", unit="Upgrade {picked}")


@kernel
def offer_mergers(board: Board, state: State, scratch: Scratch) -> None:
    for unit in range(board.nations[USSR].counters.start, board.nations[USSR].counters.stop):
        if is_plain_infantry(board, unit) and state.counters[unit].place < NUM_HEXES:
            offer_unit(scratch, unit)


@kernel
def merge(board: Board, state: State, scratch: Scratch, picked: int) -> None:
    take_out(board, state, scratch, picked, REMOVED, Cause.REMOVAL)


STEPS.decision(Step.MERGE, offer_mergers, merge, once=True, about_unit=True)
STEPS.words(Step.MERGE, "{unit} takes a second infantry army out of the game (8.2).", unit="Give up {picked}")


@kernel
def turn_for_mobilizing(board: Board, state: State, unit: int) -> None:
    counter, model = state.counters[unit], board.prints[unit]
    if model.slot == GROUND:
        counter.reduced = not (model.nation == USSR and model.kind == Kind.INFANTRY and not model.shock)
    else:
        counter.sorties = FRESH_SORTIES


@kernel
def offer_mobilization(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    offer_option(scratch, Option.DONE)
    for unit in range(board.num_counters):
        place, model = state.counters[unit].place, board.prints[unit]
        if (
            (place == MOBILIZATION or place == HOLDING)
            and serves(state, model.nation, faction)
            and can_pay(state, model.nation, model.cost)
            and (place == HOLDING or find_places(board, state, scratch, unit, Mode.MOBILIZED, 0, False))
        ):
            offer_unit(scratch, unit)


@kernel
def mobilize(board: Board, state: State, scratch: Scratch, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
        return
    pay(state, board.prints[picked].nation, board.prints[picked].cost)
    if board.prints[picked].slot == NONE:
        delay(board, state, scratch, picked, SURPRISE_DELAY)
    else:
        turn_for_mobilizing(board, state, picked)
        push(state.agenda, Step.PLACE, faction, picked, NOWHERE, 0, Mode.MOBILIZED)


STEPS.decision(Step.MOBILIZE, offer_mobilization, mobilize)
STEPS.words(
    Step.MOBILIZE,
    "Pay to bring a unit into play, or to buy back a Surprise Attack marker (8.3).",
    done="Mobilize no more",
    unit="{purchase} {picked}",
)


@kernel
def open_boxes(state: State) -> None:
    """The Map Boxes' limits count afresh (8.3.1)."""
    for nation in range(NUM_COUNTRIES):
        state.countries[nation].boxed = 0
