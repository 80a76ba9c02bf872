"""Strategic Bombing (11.0), airborne assaults (12.5.1), and moving air units between fronts (12.6)."""

from tkenv.engine.agenda import pop
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import FIGHTER_RANGE, air_bonus, find_base, front_of, has_base_within, has_field, is_available, uses
from .board import Board, distance, has
from .control import msp_of
from .dogfights import engage, is_over, take_off
from .marching import is_garrisoning
from .nations import faction_of, foes_of, side_of, side_of_faction, tech_bonus, weather_at
from .numbering import ALOFT, FIRST_TRANSFER, NOWHERE, NUM_FRONTS, NUM_HEXES
from .pieces import put
from .stacking import fits
from .state import Scratch, State, stack
from .steps import (
    STEPS,
    add_spot,
    is_new,
    offer_hex,
    offer_if_new,
    offer_option,
    offer_spots,
    offer_unit,
    then,
    then_for,
    then_with,
)
from .terms import AIRCRAFT, CLEAR, DESERT, NUM_FACTIONS, PLAIN, Cause, Errand, Kind, Mode, Option, Rule, Step

DROP_RANGE = 4


@kernel
def has_planes(state: State, faction: int) -> bool:
    """Face-down ones, of a nation at war. Anybody can see that."""
    for unit in members(state.planes):
        if faction_of(state, unit) == faction and is_available(state, unit) and foes_of(state, unit):
            return True
    return False


@kernel
def offer_cities(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    if not has_planes(state, faction):
        return
    offer_option(scratch, Option.DONE)
    for unit in members(state.planes):
        if faction_of(state, unit) == faction and is_available(state, unit) and is_new(board, state, scratch, unit):
            for index in range(board.num_cities):
                hex_ = board.cities[index].hex
                if (
                    board.cities[index].msp
                    and has(foes_of(state, unit), state.control[hex_])
                    and not state.towns[index].bombed
                    and msp_of(board, state, hex_)
                    and find_base(board, state, scratch, unit, hex_) != NONE
                ):
                    offer_hex(scratch, hex_)


@kernel
def _open_raid(state: State, faction: int, errand: int, unit: int, goal: int) -> None:
    mission = state.mission
    mission.errand, mission.faction, mission.unit, mission.goal = errand, faction, unit, goal
    engage(state, faction)
    for rival in range(NUM_FACTIONS - 1, -1, -1):
        if side_of_faction(rival) != state.side and has_planes(state, rival):
            then(state, Step.INTERCEPT, rival)
    for ally in range(NUM_FACTIONS if errand == Errand.BOMBING else 0):
        if ally != faction and side_of_faction(ally) == state.side and has_planes(state, ally):
            then_with(state, Step.INTERCEPT, ally, 0, Mode.ATTACKING)
    then(state, Step.RAID, faction)


@kernel
def bomb(board: Board, state: State, faction: int, action: int, hex_: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        state.towns[board.hexes[hex_].city].bombed = True
        _open_raid(state, faction, Errand.BOMBING, NONE, hex_)


STEPS.decision(Step.BOMBING, offer_cities, bomb, always_ask=True)
STEPS.words(Step.BOMBING, "You may bomb a city that has MSP (11.0).", hex="Bomb {picked}", done="Bomb no more")


@kernel
def offer_raiders(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """Only Fighters of its own nation escort a drop."""
    mission, begun = state.mission, state.mission.errand == Errand.AIRDROP
    for unit in members(state.planes):
        begun |= state.counters[unit].place == ALOFT and is_over(board, state, unit, state.side, mission.goal)
        if faction_of(state, unit) == faction and is_available(state, unit):
            suits = has(foes_of(state, unit), state.control[mission.goal])
            if mission.errand == Errand.AIRDROP:
                own = state.counters[unit].nation == state.counters[mission.unit].nation
                suits = own and board.prints[unit].kind == Kind.FIGHTER
            if suits and find_base(board, state, scratch, unit, mission.goal) != NONE:
                offer_if_new(board, state, scratch, unit)
    if begun:
        offer_option(scratch, Option.DONE)


@kernel
def send_plane(board: Board, state: State, scratch: Scratch, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        take_off(board, state, scratch, picked, state.mission.goal)


STEPS.decision(Step.RAID, offer_raiders, send_plane, always_ask=True)
STEPS.words(Step.RAID, "Send air units to {goal}, face down (11.2).", unit="Send {picked}", done="Send no more")


@kernel
def _may_intercept(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """If it were a Fighter. One of the raider's side goes as an escort."""
    goal, nation = int(state.mission.goal), int(state.counters[unit].nation)
    rivals = (side_of(state, unit) == state.side) << state.control[goal]
    for other in stack(state, ALOFT):
        rivals |= (state.counters[other].aim == goal) << state.counters[other].nation
    defenders = state.cells[goal].units & ~state.relations[state.counters[max(state.mission.unit, 0)].nation].friends
    if state.mission.errand == Errand.AIRDROP and defenders and not has(defenders, nation):
        return False
    most = FIGHTER_RANGE + air_bonus(board, state, nation, goal)
    return foes_of(state, unit) & rivals != 0 and has_base_within(board, state, scratch, unit, goal, most)


@kernel
def offer_interceptors(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.planes):
        if (
            faction_of(state, unit) == faction
            and is_available(state, unit)
            and _may_intercept(board, state, scratch, unit)
        ):
            offer_option(scratch, Option.DONE)
            if (
                board.prints[unit].kind == Kind.FIGHTER
                and find_base(board, state, scratch, unit, state.mission.goal) != NONE
            ):
                offer_if_new(board, state, scratch, unit)


STEPS.decision(Step.INTERCEPT, offer_interceptors, send_plane, always_ask=True)
_SEND = {"unit": "Send {picked}", "done": "Send no more"}
STEPS.words(Step.INTERCEPT, "Fighters may intercept over {goal} (11.2).", Mode.PLAIN, **_SEND)
STEPS.words(Step.INTERCEPT, "Fighters may escort your ally's raid on {goal} (11.2).", Mode.ATTACKING, **_SEND)


@kernel
def may_drop_on(board: Board, state: State, unit: int, hex_: int) -> bool:
    counter, site, cell = state.counters[unit], board.hexes[hex_], state.cells[hex_]
    ours, most = state.relations[counter.nation], DROP_RANGE + tech_bonus(board, state, counter.nation, AIRCRAFT)
    if not (has(ours.enters, site.area) and 0 < distance(board, counter.place, hex_) <= most):
        return False
    level = site.terrain == PLAIN or site.terrain == DESERT or site.city != NONE or cell.fort
    room = cell.units & ours.foes != 0 or fits(board, state, unit, hex_)
    for other in stack(state, ALOFT):  # a hex has one attacker
        room &= state.counters[other].aim != hex_ or faction_of(state, other) == faction_of(state, unit)
    return level and room and weather_at(board, state, hex_) == CLEAR and not cell.zones & ours.shuns


@kernel
def offer_paratroops(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.troops):
        counter = state.counters[unit]
        if board.prints[unit].kind == Kind.AIRBORNE_CORPS and faction_of(state, unit) == faction:
            ready = not (counter.face or counter.moved or is_garrisoning(board, state, unit))
            for hex_ in range(NUM_HEXES if ready and board.hexes[counter.place].area else 0):
                if may_drop_on(board, state, unit, hex_):
                    offer_unit(scratch, unit)
                    offer_option(scratch, Option.DONE)
                    break


@kernel
def choose_paratroops(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then_for(state, Step.DROP_ZONE, faction, picked)


@kernel
def offer_drop_zones(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    for hex_ in range(NUM_HEXES):
        if may_drop_on(board, state, unit, hex_):
            offer_hex(scratch, hex_)


@kernel
def drop(board: Board, state: State, scratch: Scratch, faction: int, unit: int, hex_: int) -> None:
    counter = state.counters[unit]
    state.mission.origin, counter.aim, counter.moved, counter.dropped = counter.place, hex_, True, True
    put(board, state, scratch, unit, ALOFT, Cause.DROP)
    _open_raid(state, faction, Errand.AIRDROP, unit, hex_)


STEPS.decision(Step.AIRDROP, offer_paratroops, choose_paratroops)
STEPS.words(Step.AIRDROP, "An Airborne corps may make an assault (12.5.1).", unit="Drop {picked}", done="Drop none")
STEPS.decision(Step.DROP_ZONE, offer_drop_zones, drop, once=True, about_unit=True)
STEPS.words(Step.DROP_ZONE, "Choose where {unit} drops (12.5.1).", hex="Drop on {picked}")


@kernel
def offer_transfers(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.planes):
        if faction_of(state, unit) == faction and is_available(state, unit):
            offer_if_new(board, state, scratch, unit)
            offer_option(scratch, Option.DONE)


@kernel
def choose_transfer(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then_for(state, Step.TRANSFER_TO, faction, picked)


@kernel
def find_fields(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """23.8: the other bases of its front."""
    scratch.spots.count = 0
    for hex_ in range(NUM_HEXES if uses(board, Rule.AIR_ON_THE_MAP) else 0):
        if (
            (board.hexes[hex_].city != NONE or state.cells[hex_].hq)
            and hex_ != state.counters[unit].field
            and board.hexes[hex_].front == front_of(state, unit)
            and has_field(board, state, scratch, unit, hex_)
        ):
            add_spot(scratch, hex_)


@kernel
def offer_fronts(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    find_fields(board, state, scratch, unit)
    offer_spots(scratch)
    for front in range(NUM_FRONTS):
        if front != front_of(state, unit):
            offer_hex(scratch, FIRST_TRANSFER + front)


@kernel
def transfer(board: Board, state: State, scratch: Scratch, unit: int, picked: int) -> None:
    counter = state.counters[unit]
    counter.shown, counter.field = picked < NUM_HEXES, picked if picked < NUM_HEXES else NOWHERE
    put(board, state, scratch, unit, counter.place if counter.shown else picked, Cause.VOYAGE)


STEPS.decision(Step.TRANSFER, offer_transfers, choose_transfer)
STEPS.words(Step.TRANSFER, "Air units may go to another front (12.6).", unit="Move {picked}", done="Move no more")
STEPS.decision(Step.TRANSFER_TO, offer_fronts, transfer, once=True, about_unit=True)
STEPS.words(Step.TRANSFER_TO, "Choose where {unit} goes (12.6).", hex="Fly to {picked}")
