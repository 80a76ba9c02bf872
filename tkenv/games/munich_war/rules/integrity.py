"""Checks a loaded position, since kernels trust every number in it."""

from collections import defaultdict
from typing import Any

from tkenv.engine.agenda import Frame
from tkenv.engine.integrity import require
from tkenv.jit.records import NONE

from ..pack.names import Names
from .board import Board
from .numbering import EAST, NUM_HEXES, UNUSED
from .state import State
from .steps import STEPS
from .terms import Kind, Mode, Segment, Status, Step, Terrain

_IN_BATTLE = (Step.RESOLVE, Step.END_BATTLE, *(step for step in Step if Step.CHOOSE_ATTACKERS <= step <= Step.ADVANCE))
_OWN_STEPS = {  # those of the phasing side, and the segment that each belongs to
    **dict.fromkeys((Step.LAUNCH, Step.AIR_TARGET, Step.AIRLIFT_MISSION), Segment.AIR_MISSIONS),
    **dict.fromkeys((Step.TERROR, Step.TERROR_VICTIM), Segment.TERROR_BOMBING),
    **dict.fromkeys((step for step in Step if Step.MOVE <= step <= Step.ASSAULT_FROM), Segment.MOVEMENT),
    **dict.fromkeys((Step.SEA_SUPPLY, Step.ATTACK, Step.CHOOSE_ATTACKERS, Step.CHOOSE_TABLE), Segment.COMBAT),
}
_DEEPEST = 12


def _check_counters(board: Board, names: Names, state: State) -> None:
    stacks: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for name, model, counter in zip(names.counters, board.prints, state.counters, strict=False):
        country = state.countries[model.nation]
        require(NONE not in (counter.aim, counter.believed), f"{name} is nowhere")
        require(counter.place == UNUSED or country.side != NONE, f"{name} belongs to nobody")
        require(not counter.veiled and counter.reduced < model.steps, f"{name} has no such face")
        require(0 <= counter.owes <= 3 and 0 <= counter.due < 32, f"{name} is impossibly late")
        if counter.place < NUM_HEXES:
            terrain = board.hexes[counter.place].terrain
            on_land = model.kind <= Kind.ANTI_AIRCRAFT
            require(terrain > (Terrain.SEA if on_land and not model.marines else Terrain.OFF_MAP), f"{name} is at sea")
            stacks[counter.place] += [(counter.level, country.side)] * on_land
    for hex_, stack in stacks.items():
        levels, sides = sorted(level for level, _ in stack), {side for _, side in stack}
        require(
            levels == list(range(len(stack))) and len(sides) < 2, f"the stack in {names.places[hex_]} is impossible"
        )


def _check_interceptors(board: Board, state: State) -> None:
    """The other side's air units are on the map only to intercept."""
    aloft: tuple[list[int], list[int]] = [], []
    for model, counter in zip(board.prints[: board.num_counters], state.counters, strict=False):
        if model.kind in (Kind.AIRSTRIKE, Kind.AIRLIFT) and counter.place < NUM_HEXES:
            aloft[state.countries[model.nation].side != state.phasing].append(counter.place)
    raiders, interceptors = aloft
    require(not interceptors or state.segment == Segment.INTERCEPTION, "an air unit flies out of turn")
    require(len(set(interceptors) & set(raiders)) == len(interceptors), "an interceptor has no quarry of its own")


def _check_frame(board: Board, state: State, frame: Frame) -> None:
    turn = frame.faction, _OWN_STEPS.get(Step(frame.step))
    require(turn[1] is None or turn == (state.phasing, state.segment), "a step is out of turn")
    intercepting = frame.step in (Step.INTERCEPT, Step.INTERCEPTION_TARGET)
    require(not intercepting or frame.faction != state.phasing, "a step is out of turn")
    about = STEPS.compiled[frame.step].about_unit or (frame.step == Step.MOVE and frame.mode != Mode.PLAIN)
    require(frame.unit != NONE or not about, "a step lacks its unit")
    if about and frame.step != Step.TERROR_VICTIM:
        model, place = board.prints[frame.unit], state.counters[frame.unit].place
        require(state.countries[model.nation].side == frame.faction, "a step is about the other side's unit")
        moves = Step.MOVE <= frame.step <= Step.ASSAULT_FROM
        require(not moves or (model.kind == Kind.MOBILE and place <= EAST), "a step moves a unit that cannot move")
    require(frame.step not in _IN_BATTLE or state.battle.hex < NUM_HEXES, "a step lacks its battle")


def check_position(rules: Any, state: State) -> None:
    """Beyond what the engine checks in every game."""
    board, names = rules.board, rules.names
    require(state.battle.hex != NONE, "the battle has no place")
    for name, country in zip(names.countries[1:], state.countries[1:], strict=False):
        require(0 <= country.status <= Status.SURRENDERED, f"{name} has an impossible status")
        require(country.side != NONE or country.status == Status.NEUTRAL, f"{name} fights for nobody")
    _check_counters(board, names, state)
    require(0 < state.agenda.depth <= _DEEPEST, "the sequence of play is impossible")
    frames = state.agenda.frames[: state.agenda.depth]
    for depth, frame in enumerate(frames):
        opens = frame.step in (Step.OPEN_SEGMENT, Step.CLOSE_SEGMENT)
        require(opens == (depth == 0), "the sequence of play is impossible")
        require(frame.step != Step.CHOOSE_UNIT or frames[depth - 1].step == Step.MOVE, "a unit is chosen for nothing")
        _check_frame(board, state, frame)
    _check_interceptors(board, state)
