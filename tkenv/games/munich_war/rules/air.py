"""Air missions, interception and terror bombing (16)."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import Frame, pop, push
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from .board import Board, gather_land, home_of
from .hex_sets import FIRST_WORD, LAST_WORD, WORDS, add, beyond, bit_of, has, offer_hexes, word_of
from .numbering import AVAILABLE, EDGE, ELIMINATED, NUM_HEXES, UTILIZED
from .pieces import attack_of, has_flak, has_nation, is_air, is_mobile, movement_of, reduce, send
from .politics import intrude, is_enemy_land
from .state import Scratch, State, stack
from .steps import STEPS, offer_hex, offer_unit, then
from .terms import FIRST_PLACE, MECHANIZED, Cause, Dogfight, Kind, Mode, Option, Step, Terror
from .territory import (
    controller,
    in_enemy_zoc,
    is_barred,
    is_neutral,
    is_stormbound,
    neutral_countries,
    serves,
    side_of,
)


@kernel
def is_launch_hex(board: Board, state: State, nation: int, hex_: int) -> bool:
    """16.3."""
    side = state.countries[nation].side
    if not board.hexes[hex_].city or state.cells[hex_].terror or in_enemy_zoc(state, side, hex_):
        return False
    return (home_of(board, hex_) == nation and controller(state, hex_) == side) or has_nation(
        board, state, hex_, nation
    )


@kernel
def fly_out(board: Board, state: State, scratch: Scratch, unit: int, start: int, invading: bool) -> None:
    """Leave in `scratch.flood.reached` the hexes in range of one hex, or of every launch hex (NONE).

    An invader flies on only over its victim.
    """
    sets, nation, neutral = scratch.flood, board.prints[unit].nation, neutral_countries(board, state)
    front, over_neutrals, new = sets.front, sets.arrivals[0], sets.arrivals[1]
    gather_land(board, neutral, sets.neutral)
    gather_land(board, neutral & ~(board.lands[nation].invades * invading), sets.tried)
    wipe(new)
    for index in range(board.num_sites):
        hex_ = board.sites[index]
        if (start == NONE or start == hex_) and is_launch_hex(board, state, nation, hex_):
            add(new, hex_)
    overwrite(sets.reached, new)
    for _ in range(max(movement_of(board, state, unit), 1)):
        for word in range(WORDS):
            front.words[word] = new.words[word] & ~sets.neutral.words[word]
            over_neutrals.words[word] = new.words[word] & sets.neutral.words[word]
        for word in range(FIRST_WORD, LAST_WORD + 1):
            found = beyond(board.adjacent, front, word) & ~sets.tried.words[word]
            new.words[word] = (found | beyond(board.inland, over_neutrals, word)) & ~sets.reached.words[word]
            sets.reached.words[word] |= new.words[word]


@kernel
def air_in(board: Board, state: State, side: int, hex_: int) -> int:
    """A side's air unit in a hex, or NONE."""
    for unit in range(board.num_counters if state.cells[hex_].watched[side] else 0):
        counter = state.counters[unit]
        if counter.place == hex_ and is_air(board, unit) and not counter.veiled and side_of(board, state, unit) == side:
            return unit
    return NONE


@kernel
def _has_base(board: Board, state: State, nation: int) -> bool:
    for index in range(board.num_sites):
        if is_launch_hex(board, state, nation, board.sites[index]):
            return True
    return False


@kernel
def _is_ready(board: Board, state: State, unit: int, side: int) -> bool:
    """An Allied interceptor is available again within the game turn, but has had its one mission (4, 16.2)."""
    counter = state.counters[unit]
    rested = counter.place == AVAILABLE and not counter.acted and counter.due <= state.turn
    return rested and is_air(board, unit) and serves(board, state, unit, side)


@kernel
def offer_launches(board: Board, state: State, scratch: Scratch, side: int) -> None:
    for unit in range(board.num_counters):
        if _is_ready(board, state, unit, side) and _has_base(board, state, board.prints[unit].nation):
            offer_unit(scratch, unit)
    offer(scratch.offers, Option.DONE)


@kernel
def do_launch(state: State, frame: Frame, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then(state, Step.AIR_TARGET if frame.step == Step.LAUNCH else Step.INTERCEPTION_TARGET, frame.faction, picked)


STEPS.decision(Step.LAUNCH, offer_launches, do_launch)
STEPS.words(Step.LAUNCH, "launch an air mission (16.2)", unit="Launch {picked}", done="Launch no more")


@kernel
def may_bomb_city(board: Board, state: State, side: int, hex_: int) -> bool:
    """16.8. A neutral city has become an enemy one by the time that bombs fall."""
    hostile = is_enemy_land(board, state, side, hex_) or is_neutral(board, state, hex_)
    return board.hexes[hex_].city and hostile and state.cells[hex_].side != side and not state.cells[hex_].terror


@kernel
def _consider(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    """A hex in range is out of the question if the side has an air unit there, and a target if there is work to do."""
    side = side_of(board, state, unit)
    if board.prints[unit].kind == Kind.AIRLIFT:
        useful = has_nation(board, state, hex_, board.prints[unit].nation)
    else:
        useful = is_barred(state, side, hex_) or may_bomb_city(board, state, side, hex_)
    if air_in(board, state, side, hex_) != NONE:
        scratch.flood.reached.words[word_of(hex_)] &= ~bit_of(hex_)
    elif useful:
        add(scratch.flood.targets, hex_)


@kernel
def offer_targets(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """The hexes where the unit could do something. An airstrike may go ELSEWHERE too, only to look.

    Only the hexes of counters and the sites need a look.
    """
    unit = int(frame.unit)
    fly_out(board, state, scratch, unit, NONE, True)
    reached, targets = scratch.flood.reached, scratch.flood.targets
    wipe(targets)
    for other in range(board.num_counters):
        place = int(state.counters[other].place)
        if place < NUM_HEXES and has(reached, place):
            _consider(board, state, scratch, unit, place)
    for index in range(board.num_sites):
        if has(reached, board.sites[index]):
            _consider(board, state, scratch, unit, board.sites[index])
    if frame.mode == Mode.ANYWHERE:
        overwrite(targets, reached)
    elsewhere = 0
    for word in range(WORDS):
        elsewhere |= reached.words[word] & ~targets.words[word]
    if elsewhere and board.prints[unit].kind == Kind.AIRSTRIKE:
        offer(scratch.offers, Option.ELSEWHERE)
    offer_hexes(scratch.offers, targets)
    offer(scratch.offers, Option.STAY)


@kernel
def is_portable(board: Board, unit: int) -> bool:
    """16.10.1."""
    return is_mobile(board, unit) and board.prints[unit].gait != MECHANIZED and not board.prints[unit].army


@kernel
def _could_carry(board: Board, state: State, unit: int, hex_: int) -> bool:
    if board.prints[unit].kind == Kind.AIRLIFT and is_launch_hex(board, state, board.prints[unit].nation, hex_):
        for other in stack(state, hex_):
            if is_portable(board, other):
                return True
    return False


@kernel
def do_mission(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    unit, side = int(frame.unit), int(frame.faction)
    if action == Option.ELSEWHERE:
        frame.mode = Mode.ANYWHERE
        return
    pop(state.agenda)
    state.counters[unit].acted = True
    if action != Option.STAY:
        hex_ = action - FIRST_PLACE
        intrude(board, state, scratch, side, hex_)
        state.counters[unit].grounded, state.counters[unit].due = False, state.turn + 1
        send(board, state, scratch, unit, hex_, Cause.MISSION)
        if _could_carry(board, state, unit, hex_):
            then(state, Step.AIRLIFT_MISSION, side, unit)


STEPS.decision(Step.AIR_TARGET, offer_targets, do_mission, about_unit=True)
STEPS.words(
    Step.AIR_TARGET,
    "choose the target of {unit} (16.3)",
    hex="Send {unit} to {picked}",
    stay="Stay on the ground",
    elsewhere="Show every hex in range",
)


@kernel
def do_airlift(state: State, unit: int, action: int) -> None:
    state.counters[unit].load = action == Option.TRANSPORT


STEPS.decision(Step.AIRLIFT_MISSION, (Option.SUPPLY, Option.TRANSPORT), do_airlift, once=True, about_unit=True)
STEPS.words(
    Step.AIRLIFT_MISSION,
    "will {unit} supply or transport units? (16.10)",
    supply="Fly in supplies",
    transport="Carry a unit",
)


@kernel
def offer_quarry(board: Board, state: State, scratch: Scratch, unit: int, listing: bool = True) -> bool:
    """Whether enemy air units that nobody intercepts yet are in range. `listing` offers their hexes."""
    side, searched, found = side_of(board, state, unit), False, False
    for other in range(board.num_counters):
        place = state.counters[other].place
        flying = place < NUM_HEXES and is_air(board, other) and not state.counters[other].veiled
        if flying and side_of(board, state, other) != side and air_in(board, state, side, place) == NONE:
            if not searched:
                fly_out(board, state, scratch, unit, NONE, False)
            searched = True
            found |= has(scratch.flood.reached, place)
            if listing and has(scratch.flood.reached, place):
                offer_hex(scratch, place)
    return found


@kernel
def offer_interceptors(board: Board, state: State, scratch: Scratch, side: int) -> None:
    for unit in range(board.num_counters):
        ready = board.prints[unit].kind == Kind.AIRSTRIKE and _is_ready(board, state, unit, side)
        if ready and offer_quarry(board, state, scratch, unit, False):
            offer_unit(scratch, unit)
    offer(scratch.offers, Option.DONE)


STEPS.decision(Step.INTERCEPT, offer_interceptors, do_launch)
STEPS.words(Step.INTERCEPT, "launch an interception (16.6)", unit="Intercept with {picked}", done="Intercept no more")
STEPS.decision(Step.INTERCEPTION_TARGET, offer_quarry, do_mission, about_unit=True)
STEPS.words(Step.INTERCEPTION_TARGET, "choose whom {unit} intercepts (16.6)", hex="Intercept over {picked}")


@kernel
def land_again(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Back to the Utilized Display, unless it is lost or there already (16.4)."""
    counter = state.counters[unit]
    counter.load, counter.aim = 0, EDGE
    if counter.place < NUM_HEXES:
        send(board, state, scratch, unit, UTILIZED, Cause.RETURN)


@kernel
def dogfight_column(board: Board, state: State, interceptor: int, quarry: int) -> int:
    return 1 + max(-1, min(1, attack_of(board, state, interceptor) - attack_of(board, state, quarry)))


@kernel
def _damage(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    reduce(board, state, scratch, unit)
    if state.counters[unit].place < NUM_HEXES and attack_of(board, state, unit) == 0:
        state.counters[unit].grounded = board.prints[unit].kind == Kind.AIRSTRIKE
        if state.counters[unit].grounded:
            land_again(board, state, scratch, unit)


@kernel
def fight_in_the_air(board: Board, state: State, scratch: Scratch) -> None:
    """The combats do not affect each other, so their order is no decision (16.6)."""
    for unit in range(board.num_counters):
        hex_ = int(state.counters[unit].place)
        if hex_ < NUM_HEXES and is_air(board, unit) and side_of(board, state, unit) != state.phasing:
            quarry = air_in(board, state, state.phasing, hex_)
            column, die = dogfight_column(board, state, unit, quarry), roll(state.dice, 6)
            result = board.dogfights[6 * column + die - 1]
            note(scratch.log, Cause.DOGFIGHT, NONE, column, hex_, die, result)
            if result == Dogfight.DL or result == Dogfight.ML:
                _damage(board, state, scratch, quarry)
            if result == Dogfight.AL or result == Dogfight.ML:
                _damage(board, state, scratch, unit)
            if result == Dogfight.AE or result == Dogfight.DE:
                send(board, state, scratch, unit if result == Dogfight.AE else quarry, ELIMINATED, Cause.LOSS)
            if result == Dogfight.DB:
                land_again(board, state, scratch, quarry)
            land_again(board, state, scratch, unit)


STEPS.procedure(Step.DOGFIGHTS, fight_in_the_air, once=True)


@kernel
def offer_terror(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    side, frame.unit = int(frame.faction), NONE
    for unit in range(board.num_counters):
        hex_ = state.counters[unit].place
        if hex_ < NUM_HEXES and board.prints[unit].kind == Kind.AIRSTRIKE and not state.counters[unit].acted:
            frame.unit = unit
            offer(scratch.offers, Option.STAY)
            if may_bomb_city(board, state, side, hex_):
                offer(scratch.offers, Option.CITY)
            if is_barred(state, side, hex_):
                offer(scratch.offers, Option.UNITS)
            return


@kernel
def do_terror(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    unit, hex_ = int(frame.unit), int(state.counters[frame.unit].place)
    state.counters[unit].acted = True
    if action == Option.STAY:
        return
    stormy = is_stormbound(board, state, board.prints[unit].nation, hex_)
    column, die = max(0, min(attack_of(board, state, unit), 2) - stormy), roll(state.dice, 6)
    result = board.bombings[6 * column + die - 1]
    note(scratch.log, Cause.BOMBING, NONE, column, hex_, die, result)
    if result == Terror.TERROR and action == Option.UNITS:  # it stays to see the stack
        push(state.agenda, Step.TERROR_VICTIM, frame.faction, unit, hex_, 0, 0)
        return
    if result == Terror.TERROR:
        state.cells[hex_].terror = True
        note(scratch.log, Cause.TERRORIZED, NONE, NONE, hex_, 0, 0)
    if result == Terror.DEFIANCE or (
        result == Terror.FLAK and is_barred(state, frame.faction, hex_) and has_flak(board, state, hex_)
    ):
        reduce(board, state, scratch, unit)
    land_again(board, state, scratch, unit)


STEPS.decision(Step.TERROR, offer_terror, do_terror)
STEPS.words(
    Step.TERROR,
    "will {unit} bomb {at}, or wait to support an attack? (16.8)",
    stay="Wait to support an attack",
    city="Bomb the city",
    units="Bomb the units",
)


@kernel
def offer_victims(state: State, scratch: Scratch, frame: Frame) -> None:
    for victim in stack(state, frame.place):
        offer_unit(scratch, victim)


@kernel
def do_victim(board: Board, state: State, scratch: Scratch, unit: int, picked: int) -> None:
    reduce(board, state, scratch, picked)
    land_again(board, state, scratch, unit)


STEPS.decision(Step.TERROR_VICTIM, offer_victims, do_victim, once=True, about_unit=True)
STEPS.words(Step.TERROR_VICTIM, "choose the unit that the bombs reduce (16.8.1)", unit="Reduce {picked}")
