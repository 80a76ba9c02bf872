"""The Sequence of Play (5.1). The two Allied factions take each phase in turn, the West first."""

from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board
from .dogfights import recall_planes
from .harbours import SOVIET_SEAS
from .lands import EASTERN_POLAND, FRANCE, GERMANY, ITALY, NUM_POWERS, POLAND, UK, USA, USSR
from .marching import END_OF_1939, POLISH_GARRISON, steps_in_eastern_poland
from .nations import faction_of, holds, is_armed, is_major, is_soviet_war, side_of_faction, speaker
from .numbering import FIRST_FRONT, FIRST_SEA, FIRST_TRANSFER, NOWHERE, NUM_FRONTS, NUM_HEXES, turn
from .pieces import eliminate, put, turn_over
from .reinforcements import EMERGENCY_CORPS, ship_factories
from .state import PENDING, SETTLED, Scratch, State
from .steps import STEPS, then, then_affair, then_with
from .terms import (
    ALLIES,
    AXIS,
    CLEAR,
    NUM_FACTIONS,
    SNOW,
    WATER,
    Affair,
    Cause,
    Kind,
    Mode,
    Segment,
    Status,
    Step,
)
from .victory import is_decided

FIRST_WINTER, FREE_FRENCH_JOIN, AMERICA_ENTERS = turn(12), turn(22), turn(23)


@kernel
def clock(state: State) -> tuple[int, int]:
    """Each side's player turn counts as a faction turn."""
    return 2 * state.turn + state.side, int(state.phase)


@kernel
def _for_each_faction(board: Board, state: State, step: int, amount: int) -> None:
    for faction in range(NUM_FACTIONS - 1, -1, -1):
        if side_of_faction(faction) == state.side and board.seats[faction] != NONE:
            then_with(state, step, faction, amount, 0)


@kernel
def _for_each_power(state: State, step: int, faction: int, mode: int) -> None:
    for power in range(NUM_POWERS - 1, 0, -1):
        nation = state.nations[power]
        asleep = power == USA and nation.status == Status.INACTIVE
        if nation.faction == faction and nation.has_purse and is_armed(state, power) and not asleep:
            then_with(state, step, faction, power, mode)


@kernel
def _open_organization(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.troops):  # 23.9
        if board.prints[unit].kind == Kind.FORT and state.counters[unit].face and faction_of(state, unit) == faction:
            fort = state.counters[unit]
            if state.cells[fort.place].units & ~state.relations[fort.nation].friends:  # one of them has changed sides
                eliminate(board, state, scratch, unit, Cause.LOSS)
            else:
                turn_over(board, state, scratch, unit, 0, Cause.FORMATION)
    then_with(state, Step.OVERSTACK, faction, 0, 0)
    then(state, Step.ARRANGE, faction)
    then(state, Step.COMBINE, faction)
    for step in (Step.DECLARE_WAR, Step.DIPLOMACY, Step.RESEARCH, Step.PURCHASE):
        _for_each_power(state, step, faction, 0)
    if state.nations[USSR].faction == faction:
        then(state, Step.SIBERIANS, faction)


@kernel
def _open_movement(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for step in (Step.TRANSFER, Step.AIRDROP, Step.SHIPPING, Step.NEXT_MOVER):
        then(state, step, faction)
    if state.nations[USSR].faction == faction:
        ship_factories(board, state, scratch)
        then(state, Step.ANNEX, faction)
        then(state, Step.MOVE_FACTORY, faction)


@kernel
def _open_politics(board: Board, state: State, faction: int) -> None:
    if state.nations[USSR].faction == faction != AXIS and state.world.mobilization == PENDING:
        state.world.mobilization = SETTLED
        then_with(state, Step.MOBILIZE, faction, EMERGENCY_CORPS, 0)
    for power in (GERMANY, UK, USSR):  # a declaration binds the whole side, so one power makes them for a faction
        if state.nations[power].faction == faction and (power != USSR or faction != AXIS):
            then_with(
                state, Step.DECLARE_WAR, faction, USA if power == UK and state.nations[UK].truce else power, Mode.FREE
            )


@kernel
def take_turn(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    """A faction's part of the phase. With an amount, it resolves the attacks that it has declared."""
    segment, fresh = state.segment, state.phasing != faction
    state.phasing = faction
    if fresh:
        note(scratch.log, Cause.SEGMENT, NONE, state.turn, NONE, faction, segment)
    if segment == Segment.ORGANIZATION:
        _open_organization(board, state, scratch, faction)
    elif segment == Segment.STRATEGIC_BOMBING:
        then(state, Step.BOMBING, faction)
    elif segment == Segment.MOVEMENT:
        _open_movement(board, state, scratch, faction)
    elif segment == Segment.STRATEGIC_MOVEMENT:
        then(state, Step.STRATEGIC_MOVE, faction)
    elif segment == Segment.POLITICS:
        _open_politics(board, state, faction)
    elif amount:
        then(state, Step.NEXT_BATTLE, faction)
    else:
        then(state, Step.ATTACK, faction)


STEPS.procedure(Step.TAKE_TURN, take_turn, once=True)


@kernel
def _open_combat(board: Board, state: State, leader: int) -> None:
    for faction in range(NUM_FACTIONS):
        if board.seats[faction] != NONE:
            then_with(state, Step.OVERSTACK, faction, 0, 0)
    then(state, Step.END_COMBAT, leader)
    _for_each_faction(board, state, Step.TAKE_TURN, 1)
    _for_each_faction(board, state, Step.NEXT_DOGFIGHT, 0)
    then(state, Step.TURN_UP_FLIGHTS, leader)
    then(state, Step.NEXT_FRONT, leader)
    _for_each_faction(board, state, Step.TAKE_TURN, 0)
    then(state, Step.UPKEEP, leader)
    then(state, Step.LANDINGS, leader)


@kernel
def _open_turn(board: Board, state: State) -> None:
    world, russia = state.world, state.nations[USSR]
    at_war = russia.status == Status.ACTIVE and russia.faction != AXIS and state.turn >= FIRST_WINTER
    world.winter = at_war and world.winters < 2 and board.days[state.turn].weather == SNOW
    world.winters += world.winter
    for step in (Step.REINFORCE, Step.OPEN_SEAS, Step.COLLECT):
        then(state, step, AXIS)
    if state.turn == board.first_turn and board.opening_war:
        then_with(state, Step.DECLARE_WAR, AXIS, GERMANY, Mode.OPENING)
    if state.turn >= AMERICA_ENTERS and state.nations[USA].status == Status.INACTIVE:
        then_affair(state, Affair.AMERICAN_ENTRY, USA, 0)
    if state.turn == FREE_FRENCH_JOIN and is_major(state, FRANCE):
        then_affair(state, Affair.FREE_FRENCH, FRANCE, 0)


@kernel
def _gather_planes(board: Board, state: State, scratch: Scratch) -> None:
    """From the Transfer Boxes and the Sea Zones, by box and nation. The counters' own order would tell them apart."""
    while True:
        first, least = NONE, 0
        for unit in members(state.planes):
            counter = state.counters[unit]
            rank = counter.place << 16 | counter.front << 8 | counter.nation
            away = FIRST_SEA <= counter.place < FIRST_FRONT or counter.place >= FIRST_TRANSFER
            if away and (first == NONE or rank < least):
                first, least = unit, rank
        if first == NONE:
            return
        counter = state.counters[first]
        box = counter.place - NUM_FRONTS if counter.place >= FIRST_TRANSFER else FIRST_FRONT + counter.front
        counter.front = 0
        put(board, state, scratch, first, box, Cause.DISPLAY)


@kernel
def _open_final_phase(board: Board, state: State, scratch: Scratch) -> None:
    """Counters turn face down before they go home, so that nobody can follow them (9.2.8, 11.1)."""
    for roster in (state.ships, state.planes):
        for unit in members(roster):
            counter = state.counters[unit]
            place, turns = int(counter.place), counter.shown
            counter.shown, counter.landing = False, NOWHERE
            if board.prints[unit].kind >= Kind.SURFACE_FLEET:
                soviet = counter.nation == USSR and board.hexes[place].waters & SOVIET_SEAS != 0
                counter.leaving = place >= FIRST_SEA or soviet
            if turns:
                put(board, state, scratch, unit, place, Cause.DISPLAY)
    _gather_planes(board, state, scratch)
    then(state, Step.END_OF_TURN, AXIS)
    then(state, Step.UPKEEP, AXIS)
    if state.turn == END_OF_1939 and state.world.pact == PENDING and not holds(state, AXIS, board.capitals[POLAND]):
        then_affair(state, Affair.PARTITION, POLAND, 0)
    if state.turn == END_OF_1939 and state.areas[EASTERN_POLAND].owner == USSR and not is_soviet_war(state):
        missing = max(0, POLISH_GARRISON - steps_in_eastern_poland(board, state))
        then_with(state, Step.FORFEIT, state.nations[USSR].faction, missing, 0)


@kernel
def end_turn(board: Board, state: State) -> None:
    wipe(state.notes)
    for power in range(1, NUM_POWERS):
        state.nations[power].researched = state.nations[power].strategic_moves = 0
    state.over = state.turn == board.last_turn or is_decided(board, state)


STEPS.procedure(Step.END_OF_TURN, end_turn, once=True)


@kernel
def _open_phase(board: Board, state: State, scratch: Scratch) -> None:
    segment, leader = state.segment, speaker(board, state.side)
    state.phase, state.phasing = state.phase + 1, leader
    note(scratch.log, Cause.SEGMENT, NONE, state.turn, NONE, leader, segment)
    if segment == Segment.STRATEGIC_PHASE:
        _open_turn(board, state)
    elif segment == Segment.FINAL_PHASE:
        _open_final_phase(board, state, scratch)
    elif segment == Segment.COMBAT or segment == Segment.FOLLOW_UP_COMBAT:
        _open_combat(board, state, leader)
    else:
        if segment == Segment.POLITICS:
            then(state, Step.UPKEEP, leader)
        elif segment == Segment.MOVEMENT:
            _for_each_faction(board, state, Step.OVERSTACK, 1)
        _for_each_faction(board, state, Step.TAKE_TURN, 0)
    if segment == Segment.ORGANIZATION:
        then(state, Step.CHECK_COLLAPSE, leader)
    elif segment == Segment.POLITICS:
        if state.side == AXIS and state.world.italy_stirred == PENDING:  # 17.7
            state.world.italy_stirred = SETTLED
            then_affair(state, Affair.PERSUASION, ITALY, 0)
        if state.side == ALLIES and not state.world.western_war:  # 16.2
            then_affair(state, Affair.WAR, GERMANY, UK)
        then(state, Step.REVIEW, leader)


@kernel
def _clear_marks(board: Board, state: State) -> bool:
    """At the end of a phase. Returns whether any counter has to go home before the next."""
    last, homeward = state.segment == Segment.POLITICS, False
    for roster in (state.troops, state.guns, state.planes):
        for unit in members(roster):
            counter = state.counters[unit]
            counter.asked = counter.moved = False
            homeward |= counter.leaving
            if last:
                counter.dropped, counter.base = False, NOWHERE
    for ship in members(state.ships):
        counter = state.counters[ship]
        counter.leaving |= last and counter.place < NUM_HEXES and board.hexes[counter.place].terrain == WATER
        homeward |= counter.leaving
    for city in range(board.num_cities):
        state.towns[city].bombed = False
    state.notes.ferried = False
    return homeward


@kernel
def close_phase(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """It lies at the bottom of the agenda, and opens the next phase."""
    recall_planes(state)
    if _clear_marks(board, state) or state.notes.alarm:
        then(state, Step.UPKEEP, faction)
        return
    opens_late = state.segment == Segment.SET_UP and board.first_side == ALLIES
    if opens_late or (state.segment == Segment.POLITICS and state.side == AXIS):
        state.segment, state.side = Segment.ORGANIZATION, ALLIES
    elif state.segment == Segment.FINAL_PHASE:
        state.segment, state.side, state.turn = Segment.STRATEGIC_PHASE, AXIS, state.turn + 1
    else:
        state.segment += 1 + (state.segment == Segment.COMBAT and board.days[state.turn].weather != CLEAR)
    _open_phase(board, state, scratch)


STEPS.procedure(Step.CLOSE_PHASE, close_phase)
