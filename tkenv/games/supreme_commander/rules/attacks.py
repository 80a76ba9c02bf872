"""Declaring attacks (13.2.1, 14.0)."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, is_land
from .nations import faction_of, foes_of, side_of
from .numbering import ALOFT, NOWHERE, NUM_HEXES
from .pieces import enter, is_armor, is_present
from .state import MAX_ATTACKS, Scratch, State, stack
from .steps import ON_MAP, STEPS, offer_done, offer_hex, offer_if_new, offer_option
from .strength import can_attack
from .terms import FIRST_COUNTER, WATER, Cause, Option, Segment, Step


@kernel
def attack_on(state: State, hex_: int) -> int:
    """The number of the attack that has been declared on it, or NONE."""
    for index in range(state.num_attacks):
        if state.attacks[index].target == hex_:
            return index
    return NONE


@kernel
def declare(board: Board, state: State, scratch: Scratch, faction: int, origin: int, target: int) -> None:
    index = attack_on(state, target)
    if index == NONE:
        index, state.num_attacks = state.num_attacks, state.num_attacks + 1
    attack = state.attacks[index]
    attack.origin, attack.target, attack.faction = origin, target, faction
    for unit in stack(state, target):
        if is_present(board, state, unit):
            state.counters[unit].aim = target
    note(scratch.log, Cause.DECLARATION, NONE, origin, target, faction, 0)


@kernel
def _has_armor(board: Board, state: State, hex_: int) -> bool:
    for unit in stack(state, hex_):
        if is_armor(board, state, unit):
            return True
    return False


@kernel
def is_ready(board: Board, state: State, faction: int, unit: int) -> bool:
    """Whether it could still attack something in this phase."""
    counter = state.counters[unit]
    if counter.aim != NOWHERE or counter.arrived or faction_of(state, unit) != faction:
        return False
    following = state.segment == Segment.FOLLOW_UP_COMBAT
    return can_attack(board, state, unit) and (not following or _has_armor(board, state, counter.place))


@kernel
def is_target(state: State, unit: int, hex_: int) -> bool:
    """A hex is attacked once in a phase. An Airborne corps over it may still be joined."""
    if state.cells[hex_].units & foes_of(state, unit) == 0:
        return False
    index = attack_on(state, hex_)
    if index == NONE:
        return state.num_attacks < MAX_ATTACKS
    return state.attacks[index].origin == NOWHERE and state.attacks[index].faction == faction_of(state, unit)


@kernel
def offer_targets(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.troops):
        if faction_of(state, unit) == faction:
            for edge in board.hexes[state.counters[unit].place].sides:
                hostile = state.cells[edge.to].units & foes_of(state, unit) != 0
                if (
                    hostile
                    and is_land(edge)
                    and is_ready(board, state, faction, unit)
                    and is_target(state, unit, edge.to)
                ):
                    offer_hex(scratch, edge.to)
    offer_done(scratch)


@kernel
def choose_target(state: State, faction: int, action: int, hex_: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        push(state.agenda, Step.CHOOSE_ATTACKERS, faction, NONE, hex_, 0, 0)


STEPS.decision(Step.ATTACK, offer_targets, choose_target)
STEPS.words(Step.ATTACK, "Declare your attacks (13.2.1).", hex="Attack {picked}", done="Declare no more attacks")


@kernel
def may_join(board: Board, state: State, faction: int, unit: int, target: int) -> bool:
    return is_ready(board, state, faction, unit) and state.cells[target].units & foes_of(state, unit) != 0


@kernel
def offer_attackers(board: Board, state: State, scratch: Scratch, faction: int, unit: int, place: int) -> None:
    """The first that is chosen is the frame's unit, and the others must be stacked with it."""
    for edge in board.hexes[place].sides:
        if is_land(edge) and (unit == NONE or edge.to == state.counters[unit].place):
            for other in stack(state, edge.to):
                if may_join(board, state, faction, other, place):
                    offer_if_new(board, state, scratch, other)
    if unit != NONE and scratch.offers.count:
        offer_option(scratch, Option.ALL)
        offer_option(scratch, Option.DONE)


@kernel
def add_attacker(board: Board, state: State, scratch: Scratch, frame: Frame, action: int, picked: int) -> None:
    faction, target = int(frame.faction), int(frame.place)
    if action >= FIRST_COUNTER:
        if frame.unit == NONE:
            frame.unit = picked
            declare(board, state, scratch, faction, state.counters[picked].place, target)
        state.counters[picked].aim = target
        return
    for other in stack(state, state.counters[frame.unit].place):
        if action == Option.ALL and may_join(board, state, faction, other, target):
            state.counters[other].aim = target
    pop(state.agenda)


STEPS.decision(Step.CHOOSE_ATTACKERS, offer_attackers, add_attacker, places=ON_MAP)
STEPS.words(
    Step.CHOOSE_ATTACKERS,
    "Choose the units that attack {place}, all from one hex (13.0).",
    unit="Attack with {picked}",
    all="Attack with the whole stack",
    done="Attack with those chosen",
)


@kernel
def make_landings(board: Board, state: State, scratch: Scratch) -> None:
    """Corps at sea land on an empty coast, and otherwise must attack, as must those in the air (12.4, 12.5.1)."""
    for unit in members(state.troops):
        counter = state.counters[unit]
        origin, target = int(counter.place), int(counter.aim)
        afloat = origin < NUM_HEXES and board.hexes[origin].terrain == WATER
        if (afloat or origin == ALOFT) and target != NOWHERE and side_of(state, unit) == state.side:
            if state.cells[target].units & foes_of(state, unit) == 0:
                counter.aim, counter.arrived = NOWHERE, True
                enter(board, state, scratch, unit, target, Cause.LANDING)
            elif attack_on(state, target) == NONE or (
                afloat and state.attacks[attack_on(state, target)].origin != origin
            ):
                declare(board, state, scratch, faction_of(state, unit), origin if afloat else NOWHERE, target)


STEPS.procedure(Step.LANDINGS, make_landings, once=True)
