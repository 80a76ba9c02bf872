"""Air combat over one hex, and what the survivors do there (11.2, 11.3, 12.5.1, 13.2.2)."""

from tkenv.engine.agenda import Frame, pop
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .attacks import attack_on
from .bases import TO_A_BASE, air_bonus, assign_base, front_of, has_field, is_base, range_of, uses
from .board import WIDEST_ALOFT, Board, distance, is_air, is_decoy, look_up
from .control import credit, msp_of
from .nations import faction_of, foes_of, purse_of, side_of, side_of_faction, weather_at
from .numbering import ALOFT, FIRST_FRONT, NOWHERE, NUM_FRONTS, NUM_HEXES
from .pieces import eliminate, enter, put, reveal
from .state import Scratch, State, stack
from .steps import STEPS, offer_hex, offer_if_new, offer_option, then, then_with
from .terms import ABORT, DIE, HIT, MUD, SNOW, Cause, Errand, Kind, Mode, Option, Rule, Status, Step

MOST_SUPPORT = 2


@kernel
def take_off(board: Board, state: State, scratch: Scratch, unit: int, target: int) -> None:
    counter = state.counters[unit]
    assign_base(board, state, scratch, unit, target)
    counter.front, counter.aim = front_of(state, unit), target
    put(board, state, scratch, unit, ALOFT, Cause.SORTIE)


@kernel
def reveal_flights(board: Board, state: State, scratch: Scratch) -> None:
    """Decoys go home."""
    for unit in members(state.planes):
        if state.counters[unit].place == ALOFT:
            reveal(board, state, scratch, unit)
            state.counters[unit].leaving |= is_decoy(board, unit)


@kernel
def is_over(board: Board, state: State, unit: int, side: int, hex_: int) -> bool:
    counter = state.counters[unit]
    return counter.aim == hex_ and is_air(board, unit) and not counter.leaving and side_of(state, unit) == side


@kernel
def count_over(board: Board, state: State, side: int, hex_: int) -> tuple[int, int, int, int]:
    """A side's revealed Fighters and Bombers there, their best technology, and the faction that decides for them."""
    fighters, bombers, bonus, faction = 0, 0, 0, NONE
    for unit in stack(state, ALOFT):
        if is_over(board, state, unit, side, hex_) and state.counters[unit].shown:
            fighters += board.prints[unit].kind == Kind.FIGHTER
            bombers += board.prints[unit].kind == Kind.BOMBER
            bonus = max(bonus, air_bonus(board, state, state.counters[unit].nation, hex_))
            faction = faction_of(state, unit) if faction == NONE else min(faction, faction_of(state, unit))
    return fighters, bombers, bonus, faction


@kernel
def air_column(board: Board, state: State, side: int, hex_: int) -> int:
    fighters, _, bonus, _ = count_over(board, state, side, hex_)
    rivals, _, their_bonus, _ = count_over(board, state, 1 - side, hex_)
    ours = (fighters * (1 + (rivals == 0)) if fighters else 1) + bonus
    theirs = (rivals * (1 + (fighters == 0)) if rivals else 1) + their_bonus
    return max(-WIDEST_ALOFT, min(WIDEST_ALOFT, ours - theirs))


@kernel
def is_contested(board: Board, state: State, hex_: int) -> bool:
    fighters, bombers, _, _ = count_over(board, state, state.side, hex_)
    rivals, their_bombers, _, _ = count_over(board, state, 1 - state.side, hex_)
    return fighters + bombers > 0 and rivals + their_bombers > 0 and fighters + rivals > 0


@kernel
def engage(state: State, faction: int) -> None:
    """Fight over the mission's goal."""
    then(state, Step.END_RAID, faction)
    then(state, Step.OVER_THE_TARGET, faction)
    then(state, Step.SECOND_AIR_ROUND, faction)
    then(state, Step.AIR_ROUND, faction)


@kernel
def air_round(board: Board, state: State, scratch: Scratch) -> None:
    hex_ = int(state.mission.goal)
    reveal_flights(board, state, scratch)
    for order in range(2 if is_contested(board, state, hex_) else 0):
        side = state.side ^ order
        column, die = air_column(board, state, side, hex_), roll(state.dice, DIE)
        result = look_up(board.charts.duels, column, die)
        note(scratch.log, Cause.FIRE, column, count_over(board, state, side, hex_)[3], hex_, die, result)
        if result:
            victim = count_over(board, state, 1 - side, hex_)[3]
            then_with(state, Step.AIR_LOSS, victim, 0, Mode.ABORTING if result == ABORT else Mode.SINKING)


@kernel
def second_air_round(board: Board, state: State, faction: int) -> None:
    if is_contested(board, state, state.mission.goal):
        then(state, Step.AIR_ROUND, faction)
        then(state, Step.FIGHT_ON, count_over(board, state, 1 - state.side, state.mission.goal)[3])
        then(state, Step.FIGHT_ON, count_over(board, state, state.side, state.mission.goal)[3])


STEPS.procedure(Step.AIR_ROUND, air_round, once=True)
STEPS.procedure(Step.SECOND_AIR_ROUND, second_air_round, once=True)


@kernel
def offer_air_losses(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in stack(state, ALOFT):
        if is_over(board, state, unit, side_of_faction(faction), state.mission.goal):
            offer_if_new(board, state, scratch, unit)


@kernel
def lose_plane(board: Board, state: State, scratch: Scratch, frame: Frame, picked: int) -> None:
    if frame.mode == Mode.ABORTING:
        state.counters[picked].leaving = True
    else:
        eliminate(board, state, scratch, picked, Cause.LOSS)
    pop(state.agenda)


STEPS.decision(Step.AIR_LOSS, offer_air_losses, lose_plane)
STEPS.words(Step.AIR_LOSS, "An air unit over {goal} is shot down (11.2).", unit="Lose {picked}")
STEPS.words(Step.AIR_LOSS, "An air unit over {goal} must abort (11.2).", Mode.ABORTING, unit="Send {picked} home")


@kernel
def offer_second_round(board: Board, state: State, scratch: Scratch) -> None:
    if is_contested(board, state, state.mission.goal):
        offer_option(scratch, Option.FIGHT_ON)
        offer_option(scratch, Option.WITHDRAW)


@kernel
def decide_second_round(board: Board, state: State, faction: int, action: int) -> None:
    for unit in stack(state, ALOFT):
        if action == Option.WITHDRAW and is_over(board, state, unit, side_of_faction(faction), state.mission.goal):
            state.counters[unit].leaving = True


STEPS.decision(Step.FIGHT_ON, offer_second_round, decide_second_round, once=True)
STEPS.words(Step.FIGHT_ON, "Fight a second round over {goal}? (11.2)", fight_on="Fight on", withdraw="Withdraw")


@kernel
def _fire_flak(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    die = roll(state.dice, DIE)
    result = look_up(board.charts.duels, 0, die)
    note(scratch.log, Cause.FLAK, unit, NONE, state.mission.goal, die, result)
    if result == HIT:
        eliminate(board, state, scratch, unit, Cause.LOSS)
    elif result == ABORT:
        state.counters[unit].leaving = True


@kernel
def over_the_target(board: Board, state: State, scratch: Scratch) -> None:
    mission, gunners = state.mission, NONE
    mission.barred = count_over(board, state, 1 - state.side, mission.goal)[0] > 0
    for unit in stack(state, ALOFT):
        escort = board.prints[unit].kind == Kind.FIGHTER and mission.errand != Errand.GROUND_SUPPORT
        state.counters[unit].leaving |= escort and state.counters[unit].aim == mission.goal
    for unit in stack(state, mission.goal):
        if board.prints[unit].kind == Kind.FLAK and side_of(state, unit) == 1 - state.side:
            gunners = faction_of(state, unit)
    if mission.errand != Errand.AIRDROP and gunners != NONE:
        then(state, Step.FLAK, gunners)
    elif mission.errand == Errand.AIRDROP and mission.barred:
        eliminate(board, state, scratch, mission.unit, Cause.LOSS)
    elif gunners != NONE:
        _fire_flak(board, state, scratch, mission.unit)


@kernel
def offer_flak(board: Board, state: State, scratch: Scratch) -> None:
    for unit in stack(state, ALOFT):
        if is_over(board, state, unit, state.side, state.mission.goal):
            offer_if_new(board, state, scratch, unit)


@kernel
def fire_flak(board: Board, state: State, scratch: Scratch, picked: int) -> None:
    _fire_flak(board, state, scratch, picked)


STEPS.procedure(Step.OVER_THE_TARGET, over_the_target, once=True)
STEPS.decision(Step.FLAK, offer_flak, fire_flak, once=True)
STEPS.words(Step.FLAK, "The Flak at {goal} fires at one air unit (11.2.1).", unit="Fire at {picked}")


@kernel
def in_weather(board: Board, state: State, hex_: int, planes: int) -> int:
    """How many of them count (8.0)."""
    weather = weather_at(board, state, hex_)
    return planes // 2 if weather == MUD else max(0, planes - (weather == SNOW))


@kernel
def _drop_bombs(board: Board, state: State, scratch: Scratch, hex_: int) -> None:
    _, bombers, bonus, _ = count_over(board, state, state.side, hex_)
    weather, victim = weather_at(board, state, hex_), purse_of(state, state.control[hex_])
    left = msp_of(board, state, hex_) * (state.nations[state.control[hex_]].status != Status.CONTROLLED)  # 16.1.6.1
    for _ in range(in_weather(board, state, hex_, bombers)):
        die = roll(state.dice, DIE)
        damage = min(left, (die + bonus - (weather == SNOW)) >> (weather == MUD))
        note(scratch.log, Cause.BOMBING, NONE, victim, hex_, die, damage)
        credit(state, victim, -damage)
        left -= damage


@kernel
def _end_drop(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    counter, mission = state.counters[unit], state.mission
    if counter.leaving:
        counter.leaving, counter.dropped, counter.aim = False, False, NOWHERE
        enter(board, state, scratch, unit, mission.origin, Cause.RETURN)
    elif counter.place == ALOFT and state.cells[mission.goal].units & foes_of(state, unit) == 0:
        counter.arrived, counter.aim = True, NOWHERE
        enter(board, state, scratch, unit, mission.goal, Cause.LANDING)


@kernel
def end_raid(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    mission, hex_ = state.mission, int(state.mission.goal)
    if mission.errand == Errand.GROUND_SUPPORT:
        ours, theirs = count_over(board, state, state.side, hex_), count_over(board, state, 1 - state.side, hex_)
        net = in_weather(board, state, hex_, ours[0] + ours[1]) - in_weather(board, state, hex_, theirs[0] + theirs[1])
        state.attacks[max(0, attack_on(state, hex_))].air = max(-MOST_SUPPORT, min(MOST_SUPPORT, net))
    else:
        if mission.errand == Errand.AIRDROP:
            _end_drop(board, state, scratch, mission.unit)
        elif not mission.barred:
            _drop_bombs(board, state, scratch, hex_)
        recall_planes(state)
    end_mission(state)
    then(state, Step.UPKEEP, faction)


@kernel
def recall_planes(state: State) -> None:
    """`Step.UPKEEP` lands them."""
    for unit in members(state.planes):
        state.counters[unit].leaving |= state.counters[unit].place == ALOFT


@kernel
def end_mission(state: State) -> None:
    wipe(state.mission)
    state.mission.unit = NONE
    state.mission.origin = state.mission.goal = state.mission.offshore = NOWHERE


STEPS.procedure(Step.END_RAID, end_raid, once=True)


@kernel
def _landing_in(board: Board, state: State, scratch: Scratch, unit: int, front: int) -> int:
    """A base of that front within its range, to which fewer than two others are returning; or NOWHERE."""
    counter = state.counters[unit]
    for base in board.near[counter.aim].hexes:
        if base == NOWHERE or distance(board, base, counter.aim) > range_of(board, state, unit, counter.aim):
            break
        if board.hexes[base].front == front and is_base(board, state, scratch, counter.nation, base):
            others = 0
            for other in members(state.planes):
                plane, ours = state.counters[other], other != unit and side_of(state, other) == side_of(state, unit)
                others += ours and (plane.base if plane.place == ALOFT else plane.landing) == base
            if others < TO_A_BASE:
                return base
    return NOWHERE


@kernel
def offer_landings(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    counter, on_map = state.counters[unit], uses(board, Rule.AIR_ON_THE_MAP)
    for hex_ in range(NUM_HEXES if on_map else 0):
        if board.hexes[hex_].city != NONE or state.cells[hex_].hq:
            near = distance(board, hex_, counter.aim) <= range_of(board, state, unit, counter.aim)
            if near and has_field(board, state, scratch, unit, hex_):
                offer_hex(scratch, hex_)
    for front in range(0 if on_map else NUM_FRONTS):
        if front != counter.front and _landing_in(board, state, scratch, unit, front) != NOWHERE:
            offer_hex(scratch, FIRST_FRONT + front)
    if not (on_map and scratch.offers.count):
        offer_hex(scratch, FIRST_FRONT + counter.front)


@kernel
def land(board: Board, state: State, scratch: Scratch, unit: int, picked: int) -> None:
    counter = state.counters[unit]
    front = board.hexes[picked].front if picked < NUM_HEXES else picked - FIRST_FRONT
    counter.landing = counter.base if front == counter.front else _landing_in(board, state, scratch, unit, front)
    counter.field = picked if picked < NUM_HEXES else NOWHERE
    counter.aim, counter.front, counter.leaving = NOWHERE, 0, False
    put(board, state, scratch, unit, FIRST_FRONT + front, Cause.RETURN)


STEPS.decision(Step.LAND_AIR, offer_landings, land, once=True, about_unit=True)
STEPS.words(Step.LAND_AIR, "{unit} returns to a base within its range (11.1).", hex="Return to {picked}")
