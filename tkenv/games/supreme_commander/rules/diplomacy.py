"""Diplomacy and declarations of war (10.4, 10.5). `politics/` carries out what comes of them."""

from tkenv.engine.agenda import Frame, pop
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import uses
from .board import Board, has
from .economy import can_spend, pay
from .lands import (
    FINLAND,
    FRANCE,
    GERMANY,
    HUNGARY,
    IRAQ,
    KARELIA,
    NORWAY,
    NUM_AREAS,
    NUM_NATIONS,
    NUM_POWERS,
    POLAND,
    ROMANIA,
    SWEDEN,
    SWITZERLAND,
    UK,
    USA,
    USSR,
    VICHY,
)
from .marching import END_OF_1939
from .nations import is_asleep, is_major, side_of_nation
from .state import Scratch, State
from .steps import PAIR, POWERS, STEPS, offer_amounts, offer_done, offer_nation, then_affair, then_with
from .terms import AXIS, DIE, Affair, Cause, Mode, Option, Rule, Status, Step

ATTEMPT, A_POINT, MOST_POINTS, DECLARATION = 5, 10, 5, 50
SOVIET_SPHERE = 1 << FINLAND | 1 << HUNGARY | 1 << POLAND | 1 << ROMANIA  # 17.13


@kernel
def neighbours_of(board: Board, state: State, nations: int) -> int:
    """The nations that share a land border with any of these (17.4)."""
    areas = found = 0
    for area in range(1, NUM_AREAS):
        areas |= board.borders[area] * has(nations, state.areas[area].owner)
    for area in range(1, NUM_AREAS):
        found |= has(areas, area) << state.areas[area].owner
    return (
        found
        | has(nations, FINLAND) * (1 << NORWAY | 1 << SWEDEN)
        | (has(nations, NORWAY) | has(nations, SWEDEN)) << FINLAND
    )


@kernel
def within_reach(board: Board, state: State, power: int) -> int:
    """10.4.1, 17.5.1, 17.13, 23.3"""
    own, found = 1 << power | (power == GERMANY and state.world.vichy) << VICHY, 0
    for number in range(1, NUM_NATIONS):
        nation = state.nations[number]
        ally = nation.status == Status.ALLY and nation.patron == power
        own |= (ally or (nation.status == Status.CONQUERED and nation.conqueror == power)) << number
        answers = power == GERMANY and has(SOVIET_SPHERE, number) and has(nation.courted, USSR)
        found |= (uses(board, Rule.DISTANT_DIPLOMACY) or answers) << number
    return found | own | neighbours_of(board, state, own) | (power == UK or power == FRANCE or power == USA) << IRAQ


@kernel
def _is_open_to_soviets(state: State, nation: int) -> bool:
    """While the USSR is at peace (17.13)."""
    if nation == FINLAND:
        return state.areas[KARELIA].owner != USSR and has(state.nations[FINLAND].courted, GERMANY)
    return has(SOVIET_SPHERE, nation) and state.turn > END_OF_1939


@kernel
def _may_act(board: Board, state: State, power: int) -> bool:
    return board.politics and is_major(state, power) and not (is_asleep(state, power) or state.nations[power].truce)


@kernel
def offer_courtships(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    if not (_may_act(board, state, amount) and can_spend(state, amount)) or has(state.notes.diplomacy, state.side):
        return
    near, shy = within_reach(board, state, amount), amount == USSR and state.nations[USSR].status == Status.INACTIVE
    for number in range(1, NUM_NATIONS):
        nation = state.nations[number]
        theirs = nation.status == Status.CONTROLLED or (
            nation.status == Status.CONQUERED and nation.conqueror != amount
        )
        if (
            nation.charted
            and has(near, number)
            and number != amount
            and not theirs
            and state.relations[number].lands & board.in_play
            and (not shy or _is_open_to_soviets(state, number))
        ):
            offer_nation(scratch, number)
    offer_done(scratch)


@kernel
def court(state: State, faction: int, amount: int, action: int, picked: int) -> None:
    if action != Option.DONE:
        then_with(state, Step.PRESSURE, faction, PAIR * amount + picked, 0)


STEPS.decision(Step.DIPLOMACY, offer_courtships, court, once=True, amounts=POWERS)
STEPS.words(
    Step.DIPLOMACY,
    "{nation} has {treasury} MSP, and may make its side's one attempt at diplomacy (10.4).",
    country="Court {picked}",
    done="Make no attempt",
)


@kernel
def target_number(board: Board, state: State, power: int, nation: int) -> int:
    """10.4.3, 23.2"""
    suitor, leaning = state.nations[power], state.nations[nation].leaning
    again = suitor.rebuffed == nation and suitor.rebuffed_in == state.turn - 1 and suitor.status == Status.ACTIVE
    return (leaning if suitor.faction == AXIS else -leaning) + (again and uses(board, Rule.PERSISTENT_DIPLOMACY))


@kernel
def offer_pressure(scratch: Scratch) -> None:
    offer_amounts(scratch, MOST_POINTS)


@kernel
def apply_pressure(board: Board, state: State, scratch: Scratch, amount: int, picked: int) -> None:
    power, nation, die = amount // PAIR, amount % PAIR, roll(state.dice, DIE)
    needed = max(1, target_number(board, state, power, nation) + picked)
    pay(state, power, ATTEMPT + A_POINT * picked)
    state.notes.diplomacy |= 1 << state.side
    state.nations[nation].courted |= 1 << power
    state.nations[power].rebuffed, state.nations[power].rebuffed_in = nation * (die > needed), state.turn
    note(scratch.log, Cause.DIPLOMACY, power, nation, NONE, die, needed)
    if die <= needed:
        then_affair(state, Affair.PERSUASION, nation, power)


STEPS.decision(Step.PRESSURE, offer_pressure, apply_pressure, once=True, amounts=range(PAIR, PAIR * NUM_POWERS))
STEPS.words(
    Step.PRESSURE,
    "{other} pays 5 MSP to court {nation}, and 10 more for each point off the die (10.4.2).",
    amount="Take {picked} off the die",
)


@kernel
def _is_fallen_friend(state: State, power: int, number: int) -> bool:
    """16.1.2. One that is back on the Diplomacy Chart has left its side (16.1.3.1)."""
    nation = state.nations[number]
    ours = nation.status == Status.CONQUERED and side_of_nation(state, number) == side_of_nation(state, power)
    return (
        ours
        and not (nation.entered or nation.charted or number == FRANCE)
        and has(state.relations[power].foes, nation.conqueror)
    )


@kernel
def may_declare_on(board: Board, state: State, power: int, number: int) -> bool:
    status, own = state.nations[number].status, state.nations[power].status
    if number == GERMANY:
        waiting = (power == UK or power == FRANCE) and not state.world.western_war
        return waiting or (power == USSR and own == Status.INACTIVE)
    if number == SWITZERLAND or number == USA or number == power or not state.relations[number].lands & board.in_play:
        return False
    if own == Status.INACTIVE:
        return power == USSR and status == Status.NEUTRAL and _is_open_to_soviets(state, number)
    return status == Status.NEUTRAL or status == Status.INACTIVE or _is_fallen_friend(state, power, number)


@kernel
def offer_wars(board: Board, state: State, scratch: Scratch, frame: Frame, amount: int) -> None:
    if frame.mode == Mode.OPENING:
        offer_nation(scratch, POLAND)
    for number in range(1, NUM_NATIONS if _may_act(board, state, amount) and frame.mode != Mode.OPENING else 0):
        affordable = frame.mode == Mode.FREE or can_spend(state, amount) or _is_fallen_friend(state, amount, number)
        if affordable and may_declare_on(board, state, amount, number):
            offer_nation(scratch, number)
    offer_done(scratch)


@kernel
def declare_war(state: State, frame: Frame, amount: int, action: int, picked: int) -> None:
    mode = int(frame.mode)
    if action == Option.DONE or mode == Mode.OPENING:
        pop(state.agenda)
    if action != Option.DONE:
        if mode == Mode.PLAIN and not _is_fallen_friend(state, amount, picked):
            pay(state, amount, DECLARATION)
        then_affair(state, Affair.WAR, picked, amount)
    elif mode == Mode.OPENING:
        then_affair(state, Affair.POLAND_SPARED, POLAND, amount)


STEPS.decision(Step.DECLARE_WAR, offer_wars, declare_war, amounts=POWERS)
_WAR = {"country": "Declare war on {picked}", "done": "Make no declaration"}
STEPS.words(Step.DECLARE_WAR, "{nation} has {treasury} MSP. A declaration of war now costs 50 (10.5).", **_WAR)
STEPS.words(
    Step.DECLARE_WAR, "{nation} may declare war at no cost, and the enemy moves first (10.5).", Mode.FREE, **_WAR
)
STEPS.words(Step.DECLARE_WAR, "Germany may attack Poland at no cost (17.11).", Mode.OPENING, **_WAR)
