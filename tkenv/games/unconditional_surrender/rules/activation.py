"""The Actions Sub-Phase (6.0), and a ground unit's activation, in which it moves and fights (4.2.3, 6.3)."""

from tkenv.engine.agenda import pop
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .air import embark, may_embark
from .assaults import may_assault
from .board import Board, direction_to, is_air, is_leg
from .cities import enter
from .combat import prepare_attack
from .economy import can_pay, pay
from .home_defense import duties_of, is_frozen
from .invasions import may_invade
from .lands import NUM_COUNTRIES
from .marching import attack_cost, find_steps, may_attack, may_attack_at_once, may_halt
from .markers import lift_marker
from .numbering import AT_HAND, NOWHERE, NUM_HEXES
from .pieces import allowance, end_activation, has_own_fort, may_act, set_fortified
from .state import Activation, Scratch, State, note_departure
from .steps import ON_MAP, STEPS, offer_hex, offer_option, offer_unit, then, then_at
from .terms import FIRST_COUNTER, FIRST_PLACE, GROUND, Cause, Errand, Fight, Kind, Option, Step
from .territory import foes_of, serves


@kernel
def activation_cost(board: Board, unit: int) -> int:
    return 1 if is_leg(board, unit) else 2


@kernel
def may_activate(board: Board, state: State, unit: int) -> bool:
    """A unit, or a marker for the Special Marker Action or a Naval Evacuation."""
    model, counter = board.prints[unit], state.counters[unit]
    if counter.acted:
        return False
    if model.slot == NONE:
        return counter.place == AT_HAND and Kind.AIRDROP <= model.kind <= Kind.PARTISANS
    if model.slot == GROUND and not can_pay(state, model.nation, activation_cost(board, unit)):
        return False
    strikes = is_air(board, unit) or model.kind == Kind.CARRIER  # and so has Actions in which it does not move
    return may_act(board, state, unit) and (strikes or not is_frozen(board, state, unit))


@kernel
def offer_activations(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    offer_option(scratch, Option.DONE)
    for nation in range(NUM_COUNTRIES):
        counters = board.nations[nation].counters
        for unit in range(counters.start, counters.stop if serves(state, nation, faction) else 0):
            if may_activate(board, state, unit):
                offer_unit(scratch, unit)
            elif (
                state.counters[unit].aim != NOWHERE
                and board.prints[unit].slot == GROUND
                and may_assault(board, state, unit, state.counters[unit].aim)
            ):
                offer_hex(scratch, state.counters[unit].aim)
    if not state.withholding:
        offer_option(scratch, Option.WITHHOLD_SUPPLY)


@kernel
def begin_activation(board: Board, state: State, activation: Activation, unit: int) -> None:
    activation.unit, activation.points = unit, allowance(board, state, unit)
    activation.duties = duties_of(board, state, unit)
    activation.begun = activation.attacked = activation.sallied = activation.left_fort = False


@kernel
def activate(board: Board, state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    elif action < FIRST_COUNTER:
        state.withholding = True
    elif action >= FIRST_PLACE:
        then_at(state, Step.LEAD_ASSAULT, faction, NONE, picked)
    elif board.prints[picked].slot == GROUND:
        state.counters[picked].acted = True
        begin_activation(board, state, state.activation, picked)
        then(state, Step.MOVE, faction, picked)
    elif board.prints[picked].slot != NONE:
        then(state, Step.AIR_ACTION if is_air(board, picked) else Step.NAVAL_ACTION, faction, picked)
    else:
        evacuates = board.prints[picked].kind == Kind.NAVAL_EVACUATION
        then(state, Step.EVACUEE if evacuates else Step.PLACE_MARKER, faction, picked)


STEPS.decision(Step.ACTIVATE, offer_activations, activate, always_ask=True)
STEPS.words(
    Step.ACTIVATE,
    "Activate a unit, play a marker or resolve an Assault (6.0).",
    done="End the Actions Sub-Phase",
    withhold_supply="Ask me which units to leave unsupplied",
    unit="{activate} {picked}",
    hex="Resolve the Assault on {picked}",
)


@kernel
def offer_moves(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    activation, counter, search = state.activation, state.counters[unit], scratch.search
    if activation.unit != unit:
        return
    offer_option(scratch, Option.DONE)
    find_steps(board, state, scratch, activation, False)
    for index in range(1, search.count):
        if may_halt(board, state, unit, activation.duties, search.reached[index]):
            offer_hex(scratch, search.reached[index])
    for edge in board.hexes[counter.place].sides:
        if state.cells[edge.to].army and may_attack(board, state, activation, edge):
            offer_hex(scratch, edge.to)
    if counter.fortified:
        offer_option(scratch, Option.LEAVE_FORT)
    elif has_own_fort(board, state, unit) and not activation.left_fort:
        offer_option(scratch, Option.OCCUPY_FORT)
    if not activation.begun and may_embark(board, state, scratch, unit, activation.duties):
        offer_option(scratch, Option.EMBARK)
    if not (activation.begun or counter.fortified) and state.placed and may_invade(board, state, scratch, unit):
        offer_option(scratch, Option.INVADE)


@kernel
def move(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, hex_: int) -> None:
    """A unit that does nothing at all was not activated, and costs nothing."""
    activation, counter = state.activation, state.counters[unit]
    if action != Option.DONE and not activation.begun:
        pay(state, board.prints[unit].nation, activation_cost(board, unit))
        note_departure(counter)
    if action < FIRST_PLACE:
        end_activation(state)
        if action != Option.DONE:
            set_fortified(board, state, scratch, unit, action == Option.OCCUPY_FORT)
        if action == Option.EMBARK or action == Option.INVADE:
            embark(state, Errand.REBASE if action == Option.EMBARK else Errand.INVASION, unit)
        return
    activation.left_fort |= counter.fortified
    set_fortified(board, state, scratch, unit, False)
    if state.cells[hex_].army & foes_of(faction):
        edge = board.hexes[counter.place].sides[direction_to(board, counter.place, hex_)]
        activation.points, activation.begun = activation.points - attack_cost(board, state, faction, edge), True
        then_at(state, Step.ATTACK, faction, unit, hex_)
    else:
        find_steps(board, state, scratch, activation, False)
        activation.points, activation.begun = activation.points - scratch.search.nodes[hex_].cost, True
        enter(board, state, scratch, unit, hex_, Cause.MOVE)


STEPS.decision(Step.MOVE, offer_moves, move, about_unit=True)
STEPS.words(
    Step.MOVE,
    "{unit} is at {at}, with {points} movement points to move and attack with (4.2.3).",
    done="End its activation",
    hex="{go} {picked}",
    occupy_fort="Occupy the fort",
    leave_fort="Leave the fort, and stay in the hex",
    embark="Go by sea",
    invade="Invade a coast",
)


@kernel
def offer_attacks(board: Board, state: State, scratch: Scratch, faction: int, place: int) -> None:
    """5.3.1"""
    if may_attack_at_once(board, state, faction, place):
        offer_option(scratch, Option.MOBILE_ATTACK)
    if not state.activation.attacked:
        offer_option(scratch, Option.ASSAULT)


@kernel
def attack(board: Board, state: State, scratch: Scratch, unit: int, place: int, action: int) -> None:
    if action == Option.MOBILE_ATTACK:
        state.activation.attacked = True
        state.activation.sallied |= state.counters[unit].place != state.counters[unit].left
        prepare_attack(board, state, Fight.MOBILE_ATTACK, unit, place)
    else:
        state.counters[unit].aim = place
        note(scratch.log, Cause.ASSAULT, unit, NONE, place, 0, 0)
        end_activation(state)


STEPS.decision(Step.ATTACK, offer_attacks, attack, once=True, about_unit=True, places=ON_MAP)
STEPS.words(
    Step.ATTACK,
    "{unit} can fight for {place} now and move on, or mark an Assault that others may join (5.3).",
    mobile_attack="Make a Mobile attack",
    assault="Mark an Assault",
)


@kernel
def end_actions(board: Board, state: State, scratch: Scratch) -> None:
    """1.2.1"""
    for index in range(board.num_markers if state.placed else 0):
        if state.counters[board.markers[index]].place < NUM_HEXES:
            lift_marker(board, state, scratch, board.markers[index])
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        counter.aim, counter.acted, counter.invaded = NOWHERE, False, False


STEPS.procedure(Step.END_ACTIONS, end_actions, once=True)
