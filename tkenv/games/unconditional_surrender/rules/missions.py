"""What every mission shares: its beginning and end, its convoy and its escorts (6.2.4, 6.4.2, 14.3, 14.16)."""

from tkenv.engine.agenda import pop
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board, is_naval
from .home_defense import is_frozen
from .numbering import AT_HAND, NOWHERE, NUM_HEXES
from .pieces import add_sorties, delay, may_act, put
from .state import Mission, Scratch, State
from .steps import STEPS, offer_option, offer_unit, then
from .terms import CONVOY, FIGHTER, WARSHIP, Cause, Errand, Option, Step
from .territory import faction_of
from .waters import home_waters, is_at_hand, may_call_at, watched_waters, water_at


@kernel
def clear_mission(mission: Mission) -> None:
    wipe(mission)
    mission.ship = mission.escort = mission.cover = mission.passenger = mission.raider = NONE
    mission.hex = mission.goal = NOWHERE


@kernel
def open_mission(state: State, errand: int, ship: int, passenger: int) -> None:
    """Its end is pushed first, so that it comes however the mission goes."""
    state.mission.errand, state.mission.ship, state.mission.passenger = errand, ship, passenger
    then(state, Step.END_MISSION, state.phasing, NONE)


@kernel
def release(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """End the activation of an air or naval unit. It adds a Sortie unless it has fought."""
    if unit != NONE and state.counters[unit].place < NOWHERE:
        counter = state.counters[unit]
        add_sorties(state, scratch, unit, not counter.fought)
        counter.fought = False
        if board.prints[unit].fleeting:
            delay(board, state, scratch, unit, counter.sorties + 1)


@kernel
def forget_tries(board: Board, state: State) -> None:
    for index in range(board.num_craft):
        state.counters[board.craft[index]].tried = False


@kernel
def end_mission(board: Board, state: State, scratch: Scratch) -> None:
    """A warship traces its own supply line for nothing (7.4.3)."""
    mission = state.mission
    if mission.ship != NONE and mission.ship == mission.passenger:
        state.counters[mission.ship].fought = True
    for unit in (mission.ship, mission.escort, mission.cover):
        release(board, state, scratch, unit)
    forget_tries(board, state)
    clear_mission(mission)


STEPS.procedure(Step.END_MISSION, end_mission, once=True)


@kernel
def may_join(board: Board, state: State, scratch: Scratch, unit: int, place: int, invading: bool) -> bool:
    """Whether a unit of the right faction is stacked in a place and may be activated, or is a marker that could be."""
    counter = state.counters[unit]
    if counter.place == AT_HAND and state.cells[place].port:
        return may_call_at(board, state, unit, home_waters(board, state, scratch.seas, unit), place)
    return counter.place == place and may_act(board, state, unit) and not (invading and counter.invaded)


@kernel
def find_convoys(board: Board, state: State, scratch: Scratch, passenger: int, invading: bool, offering: bool) -> bool:
    """Offer those that could carry a unit; or else only say whether there is one."""
    place, faction = state.counters[passenger].place, faction_of(board, state, passenger)
    for index in range(board.num_ships if place >= NUM_HEXES or state.cells[place].port else 0):
        ship = board.ships[index]
        if (
            board.prints[ship].slot == CONVOY
            and faction_of(board, state, ship) == faction
            and may_join(board, state, scratch, ship, place, invading)
            and not is_frozen(board, state, ship)
        ):
            if not offering:
                return True
            offer_unit(scratch, ship)
    return False


@kernel
def muster(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> None:
    """A ship joins the mission. A marker is first put in its port."""
    if state.counters[unit].place == AT_HAND:
        put(board, state, scratch, unit, place, Cause.MARKER)
    state.counters[unit].invaded |= state.mission.errand == Errand.INVASION and is_naval(board, unit)


@kernel
def sail_with(board: Board, state: State, scratch: Scratch, ship: int, place: int) -> None:
    """The phasing faction's ship is about to leave a place, once it has chosen any escorts."""
    state.mission.ship, state.mission.water = ship, water_at(place)
    muster(board, state, scratch, ship, place)
    then(state, Step.INVADE if state.mission.errand == Errand.INVASION else Step.SAIL, state.phasing, ship)
    then(state, Step.ESCORT, state.phasing, ship)


@kernel
def offer_convoys(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    find_convoys(board, state, scratch, unit, state.mission.errand == Errand.INVASION, True)


@kernel
def choose_convoy(board: Board, state: State, scratch: Scratch, unit: int, picked: int) -> None:
    sail_with(board, state, scratch, picked, state.counters[unit].place)


STEPS.decision(Step.CHOOSE_CONVOY, offer_convoys, choose_convoy, once=True, about_unit=True)
STEPS.words(Step.CHOOSE_CONVOY, "Choose the convoy that carries {unit} (6.4.4).", unit="Embark on {picked}")


@kernel
def offer_escorts(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> None:
    """Where nobody can intercept, only a warship that goes along is of any use."""
    mission, place = state.mission, state.counters[unit].place
    attacked = mission.errand == Errand.STRIKE or watched_waters(board, state, scratch.seas, faction) != 0
    offer_option(scratch, Option.DONE)
    for index in range(board.num_craft if is_naval(board, unit) else 0):
        other = board.craft[index]
        slot = board.prints[other].slot
        if slot == FIGHTER:
            wanted = attacked and mission.cover == NONE and place < NUM_HEXES and other != mission.passenger
        else:
            useful = attacked or (mission.errand != Errand.SUPPLY and not is_at_hand(board, state, other, faction))
            useful |= mission.errand == Errand.INVASION
            moves = mission.errand == Errand.REBASE or mission.errand == Errand.INVASION
            useful &= not (moves and is_frozen(board, state, other))
            wanted = useful and slot == WARSHIP and mission.escort == NONE and board.prints[unit].slot == CONVOY
        if (
            wanted
            and faction_of(board, state, other) == faction
            and may_join(board, state, scratch, other, place, mission.errand == Errand.INVASION)
        ):
            offer_unit(scratch, other)


@kernel
def escort(board: Board, state: State, scratch: Scratch, unit: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    elif board.prints[picked].slot == FIGHTER:
        state.mission.cover, state.mission.covered = picked, True
    else:
        state.mission.escort = picked
        muster(board, state, scratch, picked, state.counters[unit].place)


STEPS.decision(Step.ESCORT, offer_escorts, escort, about_unit=True)
STEPS.words(
    Step.ESCORT,
    "A fighter, and with a convoy a warship, may escort {unit} at {at} (6.2.4, 6.4.2).",
    done="No more escorts",
    unit="Escort it with {picked}",
)
