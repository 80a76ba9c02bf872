"""Committing air units to the declared attacks, face down and in turn (13.2.2)."""

from tkenv.engine.agenda import pop
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import BOMBER_RANGE, air_bonus, find_base, has_base_within, is_available
from .board import Board, has
from .dogfights import count_over, engage, is_contested, reveal_flights, take_off
from .nations import faction_of, side_of, side_of_faction
from .numbering import ALOFT, FIRST_FRONT, NUM_FRONTS
from .state import ALOFT_DONE, DECLARED, Scratch, State, stack
from .steps import STEPS, offer_hex, offer_if_new, offer_option, then_for, then_with
from .terms import NUM_FACTIONS, Errand, Kind, Option, Step

FRONT_NUMBERS = range(NUM_FRONTS)


@kernel
def takes_part(board: Board, state: State, nation: int, index: int) -> bool:
    """18.6"""
    attack, found = state.attacks[index], False
    for where in range(3):
        for unit in stack(state, attack.origin if where == 0 else attack.target if where == 1 else ALOFT):
            counter = state.counters[unit]
            found |= counter.aim == attack.target and counter.nation == nation and board.prints[unit].kind <= Kind.HQ
    return found


@kernel
def _could_fly(board: Board, state: State, scratch: Scratch, faction: int, front: int) -> bool:
    """Whether one of its face-down counters there could, if it were a Bomber. The enemy knows as much."""
    for unit in stack(state, FIRST_FRONT + front):
        if faction_of(state, unit) == faction and is_available(state, unit):
            nation = state.counters[unit].nation
            for index in range(state.num_attacks):
                target = state.attacks[index].target
                if takes_part(board, state, nation, index):
                    most = BOMBER_RANGE + air_bonus(board, state, nation, target)
                    if has_base_within(board, state, scratch, unit, target, most):
                        return True
    return False


@kernel
def offer_air_fronts(board: Board, state: State, scratch: Scratch) -> None:
    for front in range(NUM_FRONTS if state.num_attacks else 0):
        for faction in range(0 if has(state.notes.fronts, front) else NUM_FACTIONS):
            if _could_fly(board, state, scratch, faction, front):
                offer_hex(scratch, FIRST_FRONT + front)
                break


@kernel
def open_front(state: State, faction: int, picked: int) -> None:
    state.notes.fronts |= 1 << picked - FIRST_FRONT
    then_with(state, Step.NEXT_COMMITMENT, faction, picked - FIRST_FRONT, 0)


STEPS.decision(Step.NEXT_FRONT, offer_air_fronts, open_front)
STEPS.words(Step.NEXT_FRONT, "Choose the front whose air units are placed next (13.2.2).", hex="Take the {picked}")


@kernel
def next_commitment(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    """The side with more counters left places one, and the attacker if they have as many."""
    lead, attacker, defender = 0, NONE, NONE
    for unit in stack(state, FIRST_FRONT + amount):
        if is_available(state, unit) and state.relations[state.counters[unit].nation].foes:
            lead += 1 if side_of(state, unit) == state.side else -1
    for faction in range(NUM_FACTIONS - 1, -1, -1):
        if _could_fly(board, state, scratch, faction, amount):
            attacking = side_of_faction(faction) == state.side
            attacker, defender = (faction, defender) if attacking else (attacker, faction)
    if attacker == NONE and defender == NONE:
        pop(state.agenda)
    else:
        ours = defender == NONE or (attacker != NONE and lead >= 0)
        then_with(state, Step.COMMIT_AIR, attacker if ours else defender, amount, 0)


STEPS.procedure(Step.NEXT_COMMITMENT, next_commitment, amounts=FRONT_NUMBERS)


@kernel
def offer_commitments(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    offer_option(scratch, Option.DONE)
    for unit in stack(state, FIRST_FRONT + amount):
        if faction_of(state, unit) == faction and is_available(state, unit):
            offer_if_new(board, state, scratch, unit)


@kernel
def commit(state: State, faction: int, amount: int, action: int, picked: int) -> None:
    if action != Option.DONE:
        then_for(state, Step.AIR_TARGET, faction, picked)
    for unit in stack(state, FIRST_FRONT + amount):
        state.counters[unit].asked |= action == Option.DONE and faction_of(state, unit) == faction


STEPS.decision(Step.COMMIT_AIR, offer_commitments, commit, once=True, always_ask=True, amounts=FRONT_NUMBERS)
STEPS.words(
    Step.COMMIT_AIR,
    "Commit an air unit to a battle, face down, or set it aside (13.2.2).",
    unit="Place {picked}",
    done="Set all the rest aside",
)


@kernel
def may_join_battle(board: Board, state: State, scratch: Scratch, unit: int, index: int) -> bool:
    ours = takes_part(board, state, state.counters[unit].nation, index)
    return ours and find_base(board, state, scratch, unit, state.attacks[index].target) != NONE


@kernel
def offer_air_targets(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    offer_option(scratch, Option.HOLD)
    for index in range(state.num_attacks):
        if may_join_battle(board, state, scratch, unit, index):
            offer_hex(scratch, state.attacks[index].target)


@kernel
def fly(board: Board, state: State, scratch: Scratch, unit: int, action: int, hex_: int) -> None:
    if action == Option.HOLD:
        state.counters[unit].asked = True
    else:
        take_off(board, state, scratch, unit, hex_)


STEPS.decision(Step.AIR_TARGET, offer_air_targets, fly, once=True, about_unit=True, always_ask=True)
STEPS.words(Step.AIR_TARGET, "Choose a battle for {unit} (13.2.2).", hex="Fly to {picked}", hold="Set it aside")


@kernel
def turn_up_flights(board: Board, state: State, scratch: Scratch) -> None:
    reveal_flights(board, state, scratch)
    for index in range(state.num_attacks):
        attack = state.attacks[index]
        empty = count_over(board, state, 0, attack.target)[3] == count_over(board, state, 1, attack.target)[3]
        attack.stage = ALOFT_DONE if empty else DECLARED


@kernel
def offer_dogfights(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """Where nobody fights, the order makes no difference."""
    for index in range(state.num_attacks):
        attack = state.attacks[index]
        if attack.faction == faction and attack.stage == DECLARED and not is_contested(board, state, attack.target):
            offer_hex(scratch, attack.target)
            return
    for index in range(state.num_attacks):
        if state.attacks[index].faction == faction and state.attacks[index].stage == DECLARED:
            offer_hex(scratch, state.attacks[index].target)


@kernel
def open_dogfight(state: State, faction: int, hex_: int) -> None:
    for index in range(state.num_attacks):
        if state.attacks[index].target == hex_:
            state.attacks[index].stage = ALOFT_DONE
    state.mission.errand, state.mission.faction, state.mission.goal = Errand.GROUND_SUPPORT, faction, hex_
    engage(state, faction)


STEPS.procedure(Step.TURN_UP_FLIGHTS, turn_up_flights, once=True)
STEPS.decision(Step.NEXT_DOGFIGHT, offer_dogfights, open_dogfight)
STEPS.words(Step.NEXT_DOGFIGHT, "Choose the air combat to resolve next (13.2.2).", hex="Fight over {picked}")
