"""Bombing Runs (6.2.6). The path is traced hex by hex, since each hex is a chance to intercept."""

from tkenv.engine.log import note
from tkenv.hexmap.search import was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import FAR, Board, distance, has
from .flight import BOMBING_RANGE, SUPPORT_RANGE, fly_from
from .lands import GERMANY
from .missions import open_mission
from .numbering import NOWHERE
from .pieces import may_act
from .raids import invite_interception
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_option, then
from .terms import AXIS, FIGHTER, Cause, Errand, Kind, Option, Step
from .territory import at_war, faction_of, may_enter, owner_of

MOST_BOMBED = 8  # 15.4


@kernel
def _is_worth_bombing(board: Board, state: State, unit: int, factory: int) -> bool:
    city = state.cities[board.hexes[factory].city]
    if owner_of(board, state, factory) != GERMANY or city.bombed or not may_enter(board, state, unit, factory):
        return False
    near = distance(board, state.counters[unit].place, factory) <= BOMBING_RANGE
    return near and at_war(state, faction_of(board, state, unit), city.control)


@kernel
def may_bomb(board: Board, state: State, unit: int) -> bool:
    found, bombed = False, 0
    for index in range(board.num_factories if board.prints[unit].kind == Kind.BOMBER else 0):
        found |= _is_worth_bombing(board, state, unit, board.factories[index])
        bombed += state.cities[board.hexes[board.factories[index]].city].bombed
    return found and bombed < MOST_BOMBED


@kernel
def offer_factories(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    offer_option(scratch, Option.STAY)
    fly_from(board, state, scratch.flight, board.prints[unit].nation, state.counters[unit].place, BOMBING_RANGE)
    for index in range(board.num_factories):
        factory = board.factories[index]
        if _is_worth_bombing(board, state, unit, factory) and was_reached(scratch.flight, factory):
            offer_hex(scratch, factory)


@kernel
def bomb(state: State, faction: int, unit: int, action: int, hex_: int) -> None:
    if action == Option.STAY:
        state.counters[unit].acted = True
    else:
        open_mission(state, Errand.BOMBING, unit, NONE)
        state.mission.hex, state.mission.goal = state.counters[unit].place, hex_
        then(state, Step.FLY, faction, unit)


STEPS.decision(Step.BOMB, offer_factories, bomb, once=True, about_unit=True)
STEPS.words(
    Step.BOMB,
    "Choose a German factory for {unit} to bomb (6.2.6).",
    stay="Stand down for this phase",
    hex="Bomb {picked}",
)


@kernel
def fighters_near(board: Board, state: State, faction: int, hex_: int, reach: int) -> int:
    """How many of the enemy's that could be activated are within so many hexes."""
    count = 0
    for index in range(board.num_craft):
        unit = board.craft[index]
        if board.prints[unit].slot == FIGHTER and distance(board, state.counters[unit].place, hex_) <= reach:
            count += may_act(board, state, unit) and at_war(state, faction, faction_of(board, state, unit))
    return count


@kernel
def _left_from(scratch: Scratch, hex_: int) -> int:
    return scratch.flight.nodes[hex_].cost if hex_ != NOWHERE and was_reached(scratch.flight, hex_) else FAR


@kernel
def _measure(board: Board, state: State, scratch: Scratch, unit: int) -> int:
    """Find the way to the target from every hex. Returns how many hexes the bomber may still fly."""
    left = BOMBING_RANGE - state.mission.points
    fly_from(board, state, scratch.flight, board.prints[unit].nation, state.mission.goal, left)
    return left


@kernel
def offer_flight(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> None:
    """Its course matters only while a fighter could come into range."""
    mission = state.mission
    if not mission.stopped:
        offer_option(scratch, Option.FLY_DIRECT)
        left = _measure(board, state, scratch, unit)
        if mission.hex != mission.goal and fighters_near(board, state, faction, mission.hex, left + SUPPORT_RANGE):
            for edge in board.hexes[mission.hex].sides:
                if _left_from(scratch, edge.to) < left:
                    offer_hex(scratch, edge.to)


@kernel
def _direct_step(board: Board, state: State, scratch: Scratch, faction: int) -> int:
    """The next hex of a shortest path, with as few fighters in range as may be."""
    here, best, fewest = state.mission.hex, NOWHERE, FAR
    for edge in board.hexes[here].sides:
        if _left_from(scratch, edge.to) < _left_from(scratch, here):
            count = fighters_near(board, state, faction, edge.to, SUPPORT_RANGE)
            if count < fewest:
                best, fewest = edge.to, count
    return best


@kernel
def fly(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, hex_: int) -> None:
    """With FLY_DIRECT it goes on until it can be intercepted."""
    mission = state.mission
    if mission.hex == mission.goal:
        state.cities[board.hexes[mission.goal].city].bombed = True
        note(scratch.log, Cause.BOMBING, unit, NONE, mission.goal, 0, 0)
        return
    then(state, Step.FLY, faction, unit)
    _measure(board, state, scratch, unit)
    while True:
        mission.hex = _direct_step(board, state, scratch, faction) if action == Option.FLY_DIRECT else hex_
        mission.points += 1
        mission.stopped = mission.hex == NOWHERE
        if mission.stopped or mission.hex == mission.goal or action != Option.FLY_DIRECT:
            break
        if not has(mission.ignored, AXIS) and fighters_near(board, state, faction, mission.hex, SUPPORT_RANGE):
            break
    invite_interception(board, state, scratch)


STEPS.decision(Step.FLY, offer_flight, fly, once=True, about_unit=True)
STEPS.words(
    Step.FLY,
    "{unit} is over {position}, on its way to {goal}. Fighters within five hexes of its path can intercept (6.2.5.2).",
    fly_direct="Fly straight on",
    hex="Turn to {picked}",
)
