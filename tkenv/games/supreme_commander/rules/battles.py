"""Resolving a declared attack (13.2.3), and the advance that follows (13.2.3.4)."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from .board import Board, distance, has, is_land, look_up
from .losses import is_engaged
from .nations import faction_of, foes_of, weather_at
from .numbering import ALOFT, NOWHERE, NUM_HEXES
from .pieces import eliminate, enter, is_armor, is_mobile, send_ahead, steps_of, turn_over
from .retreats import may_give_ground
from .stacking import fits
from .state import BEHIND, RESOLVED, Scratch, State, stack
from .steps import ON_MAP, SIDES, STEPS, offer_amounts, offer_done, offer_hex, offer_option, offer_unit, then, then_with
from .strength import draw_up, may_support, weather_modifier, weigh
from .terms import (
    ATTACKER,
    CLEAR,
    DEFENDER,
    DIE,
    NUM_REASONS,
    WATER,
    Cause,
    Kind,
    Mode,
    Option,
    Segment,
    Step,
)


@kernel
def defending_faction(state: State, hex_: int) -> int:
    """That of its first land unit, which decides for all of them (3.4.1). NONE if it has none."""
    for unit in stack(state, hex_):
        if has(state.cells[hex_].units, state.counters[unit].nation):
            return faction_of(state, unit)
    return NONE


@kernel
def offer_battles(state: State, scratch: Scratch, faction: int) -> None:
    for index in range(state.num_attacks):
        if state.attacks[index].faction == faction and state.attacks[index].stage != RESOLVED:
            offer_hex(scratch, state.attacks[index].target)


@kernel
def open_battle(board: Board, state: State, scratch: Scratch, faction: int, hex_: int) -> None:
    """An armistice since its declaration may have left nobody to fight."""
    for index in range(state.num_attacks):
        if state.attacks[index].target == hex_:
            state.battle.index, state.attacks[index].stage = index, RESOLVED
    state.battle.losses = state.battle.retreat = 0
    draw_up(board, state, scratch.engagement, state.battle.index)
    attack = scratch.engagement.forces[ATTACKER]
    then(state, Step.UPKEEP, faction)
    then(state, Step.TAKE_GROUND, faction)
    if attack.count and state.cells[hex_].units & foes_of(state, attack.units[0]):
        then(state, Step.ROLL_COMBAT, faction)
        then_with(state, Step.SUPPORT, defending_faction(state, hex_), DEFENDER, 0)
        then_with(state, Step.SUPPORT, faction, ATTACKER, 0)


STEPS.decision(Step.NEXT_BATTLE, offer_battles, open_battle)
STEPS.words(Step.NEXT_BATTLE, "Choose the attack to resolve next (13.2.3).", hex="Resolve the attack on {picked}")


@kernel
def offer_support(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    engagement = scratch.engagement
    draw_up(board, state, engagement, state.battle.index)
    for unit in members(state.troops):
        if board.prints[unit].kind == Kind.HQ and may_support(
            board, state, engagement.forces[amount], engagement.target, unit
        ):
            offer_unit(scratch, unit)
    offer_done(scratch)


@kernel
def lend_support(state: State, action: int, picked: int) -> None:
    if action != Option.DONE:
        state.counters[picked].aim, state.counters[picked].supports = state.attacks[state.battle.index].target, True


STEPS.decision(Step.SUPPORT, offer_support, lend_support, once=True, amounts=SIDES)
STEPS.words(
    Step.SUPPORT,
    "An HQ may add its strength to the battle for {target}, and share in its result (13.1.1).",
    unit="Support with {picked}",
    done="Use no HQ",
)


@kernel
def roll_combat(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    engagement, attack, charts = scratch.engagement, state.attacks[state.battle.index], board.charts
    draw_up(board, state, engagement, state.battle.index)
    column, weather = weigh(board, state, scratch, engagement), weather_modifier(board, state, attack.target)
    for index in range(engagement.forces[0].count):
        note(scratch.log, Cause.ATTACKER, engagement.forces[0].units[index], NONE, NONE, 0, 0)
    for role in range(2):
        for reason in range(NUM_REASONS):
            if engagement.forces[role].parts[reason]:
                note(scratch.log, Cause.STRENGTH, role, NONE, NONE, reason, engagement.forces[role].parts[reason])
    die = roll(state.dice, DIE)
    ours = look_up(charts.attacker_losses, column, die + weather + attack.air)
    state.battle.losses = look_up(charts.defender_losses, column, die + weather + attack.air)
    modifiers = 10 * (weather + 2) + attack.air + 2
    note(
        scratch.log,
        Cause.COMBAT,
        column,
        attack.origin,
        attack.target,
        100 * die + modifiers,
        10 * ours + state.battle.losses,
    )
    then(state, Step.FALL_BACK, defending_faction(state, attack.target))
    then(state, Step.GIVE_GROUND, defending_faction(state, attack.target))
    then_with(state, Step.LOSE_STEP, faction, ours, Mode.FIRST_LOSS)


STEPS.procedure(Step.ROLL_COMBAT, roll_combat, once=True)


@kernel
def offer_ground(board: Board, state: State, scratch: Scratch) -> None:
    """Defenders that would be wiped out anyway are not asked."""
    most, steps = state.battle.losses // 2, 0
    if most:
        for unit in members(state.troops):
            if is_engaged(board, state, unit, False):
                steps += steps_of(board, state, unit)
    helps = most > 0 and steps > state.battle.losses - most
    offer_amounts(scratch, most if helps and may_give_ground(board, state, scratch) else 0)


@kernel
def give_ground(state: State, faction: int, picked: int) -> None:
    state.battle.retreat = picked
    then_with(state, Step.LOSE_STEP, faction, state.battle.losses - picked, Mode.DEFENDING)


STEPS.decision(Step.GIVE_GROUND, offer_ground, give_ground, once=True)
STEPS.words(
    Step.GIVE_GROUND,
    "Up to half of the losses at {target} can be taken as hexes of retreat (13.2.3.1).",
    amount="Take {picked} as retreat",
)


@kernel
def is_offshore(board: Board, place: int) -> bool:
    return place == ALOFT or (place < NUM_HEXES and board.hexes[place].terrain == WATER)


@kernel
def take_ground(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """Those that came by sea or air are lost unless the hex is cleared. The Airborne corps lands first."""
    target, fled = int(state.attacks[state.battle.index].target), 0
    for unit in members(state.troops):
        counter = state.counters[unit]
        if is_engaged(board, state, unit, False) and not counter.supports:
            fled = max(fled, 1, distance(board, target, counter.place))
        if is_engaged(board, state, unit, True) and not counter.supports:
            ours = state.relations[counter.nation]
            cleared = state.cells[target].units & ~ours.friends == 0 and has(ours.enters, board.hexes[target].area)
            if is_offshore(board, counter.place) and not cleared:
                eliminate(board, state, scratch, unit, Cause.LOSS)
            elif counter.place == ALOFT:
                enter(board, state, scratch, unit, target, Cause.LANDING)
            elif cleared and is_mobile(board, state, unit):
                counter.flight = BEHIND * (state.segment == Segment.COMBAT or is_armor(board, state, unit))
    far = fled if fled else 2
    then_with(state, Step.NEXT_ADVANCE, faction, far if weather_at(board, state, target) == CLEAR else 1, 0)


@kernel
def next_advance(board: Board, state: State, faction: int, amount: int) -> None:
    for unit in members(state.troops):
        counter = state.counters[unit]
        if counter.flight:
            counter.flight = 0
            far = amount if is_armor(board, state, unit) and not is_offshore(board, counter.place) else 1
            push(state.agenda, Step.ADVANCE, faction, unit, counter.aim, far, 0)
            return
    pop(state.agenda)


STEPS.procedure(Step.TAKE_GROUND, take_ground, once=True)
STEPS.procedure(Step.NEXT_ADVANCE, next_advance)


@kernel
def offer_advances(board: Board, state: State, scratch: Scratch, frame: Frame, unit: int, place: int) -> None:
    """The first hex is the defender's. In the mode STEPWISE the unit has entered it."""
    here, ours = int(state.counters[unit].place), state.relations[state.counters[unit].nation]
    if frame.mode == Mode.PLAIN and (fits(board, state, unit, place) or is_offshore(board, here)):
        offer_hex(scratch, place)
    for edge in board.hexes[here].sides:
        if (
            frame.mode == Mode.STEPWISE
            and is_land(edge)
            and has(ours.enters, board.hexes[edge.to].area)
            and fits(board, state, unit, edge.to)
            and not state.cells[edge.to].zones & ours.shuns
        ):
            offer_hex(scratch, edge.to)
    if not is_offshore(board, here):
        offer_option(scratch, Option.STAY)


@kernel
def advance(board: Board, state: State, scratch: Scratch, frame: Frame, unit: int, action: int, hex_: int) -> None:
    frame.amount, frame.mode = frame.amount - 1, Mode.STEPWISE
    if action != Option.STAY:
        afloat = is_offshore(board, state.counters[unit].place)
        enter(board, state, scratch, unit, hex_, Cause.LANDING if afloat else Cause.ADVANCE)
    if action == Option.STAY or frame.amount <= 0 or state.cells[hex_].zones & foes_of(state, unit):
        pop(state.agenda)


STEPS.decision(Step.ADVANCE, offer_advances, advance, about_unit=True, places=ON_MAP)
STEPS.words(Step.ADVANCE, "{unit} may advance (13.2.3.4).", hex="Advance to {picked}", stay="Stay")


@kernel
def end_combat(board: Board, state: State, scratch: Scratch) -> None:
    for unit in members(state.troops):
        counter = state.counters[unit]
        counter.aim, counter.supports, counter.arrived = NOWHERE, False, False
        if counter.dropped and counter.face == 0:
            turn_over(board, state, scratch, unit, 1, Cause.DISPLAY)
            push(state.agenda, Step.RECALL, faction_of(state, unit), unit, NOWHERE, 0, 0)
    for index in range(state.num_attacks):
        wipe(state.attacks[index])
    wipe(state.battle)
    state.num_attacks = state.notes.fronts = 0


@kernel
def withdraw_paratroops(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """12.5.3"""
    send_ahead(board, state, scratch, unit, max(1, board.charts.prices[board.prints[unit].kind].delay), Cause.DISPLAY)
    state.counters[unit].returning = True


@kernel
def recall(board: Board, state: State, scratch: Scratch, unit: int, action: int) -> None:
    if action == Option.WITHDRAW:
        withdraw_paratroops(board, state, scratch, unit)


STEPS.procedure(Step.END_COMBAT, end_combat, once=True)
STEPS.decision(Step.RECALL, (Option.STAY, Option.WITHDRAW), recall, once=True, about_unit=True)
STEPS.words(
    Step.RECALL,
    "{unit} can leave {at} now, and come back free and ready to drop again (12.5.3).",
    stay="Keep it on the map",
    withdraw="Withdraw it",
)
