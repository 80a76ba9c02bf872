"""The Support Segment: returning to base, and placing support units and Convoy markers (2.2.1, 2.2.3).

One frame presents the models in the Force Pool in turn: Air Forces, then fleets and Bombers, then convoys. A model that
is held back is marked as having acted. A unit stays in the Force Pool until its placement has survived every contest.
"""

from tkenv.engine.agenda import Frame, push
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import zone_of
from .beachheads import may_open_beachhead
from .board import Board
from .geography import is_enemy
from .numbering import (
    CONVOYS,
    DELAY_BOX,
    MAX_ZONES,
    NOWHERE,
    NUM_FACTIONS,
    NUM_HEXES,
    ON_STATION,
    POOL,
    STRATEGIC_WARFARE,
    USED,
)
from .pieces import put, remove
from .placement import find_range, is_likely, is_placeable, may_place, may_strike
from .restrictions import threatened_policy
from .state import Scratch, State
from .steps import STEPS, ask, ask_about, finish, offer_counter, offer_option, offer_place
from .terms import AXIS, FIRST_COUNTER, FIRST_PLACE, Cause, Kind, Mode, Option, Step


@kernel
def return_to_base(board: Board, state: State, scratch: Scratch) -> None:
    """Rule 2.2.1."""
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        counter = state.counters[unit]
        placed = counter.place < POOL or counter.place == STRATEGIC_WARFARE or counter.place >= ON_STATION
        if placed and counter.faction == state.phasing and counter.kind != Kind.DEVASTATION:
            put(board, state, scratch, unit, DELAY_BOX if board.prints[unit].stripe else POOL, 0, Cause.RETURN_TO_BASE)


@kernel
def _placing_step(kind: int) -> int:
    if kind == Kind.AIR:
        return Step.PLACE_AIR
    return Step.PLACE_FLEET if kind < Kind.TROOP_CONVOY else Step.PLACE_CONVOY


@kernel
def _next_model(board: Board, state: State, scratch: Scratch, but: int, held: bool) -> int:
    """The first other model that can be placed, among those held back or those not; or NONE."""
    for step in (Step.PLACE_AIR, Step.PLACE_FLEET, Step.PLACE_CONVOY):
        for index in range(board.supports.count):
            unit = board.supports.units[index]
            counter = state.counters[unit]
            waits = counter.place == POOL and unit != but and counter.acted == held
            if waits and _placing_step(counter.kind) == step and is_placeable(board, state, scratch, unit):
                return unit
    return NONE


@kernel
def offer_placement(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    if frame.mode == Mode.USUAL:
        frame.unit = _next_model(board, state, scratch, NONE, False)
        if frame.unit == NONE:
            return
        offer_option(scratch, Option.DONE)
        waiting = _next_model(board, state, scratch, frame.unit, False) != NONE
        if waiting:
            offer_option(scratch, Option.STAY)
        if waiting or _next_model(board, state, scratch, frame.unit, True) != NONE:
            offer_option(scratch, Option.ANOTHER_UNIT)
    frame.step = _placing_step(state.counters[frame.unit].kind)
    find_range(board, state, scratch, frame.unit)
    for index in range(scratch.search.count):
        place = scratch.search.reached[index]
        if may_place(board, state, frame.unit, place):
            if frame.mode == Mode.ANYWHERE or is_likely(board, state, frame.unit, place):
                offer_place(scratch, place)
            else:
                offer_option(scratch, Option.ELSEWHERE)


@kernel
def _attempt(board: Board, state: State, unit: int, place: int, face: int) -> None:
    """End any Policy that is in the way, let the enemies contest, and then land. `amount` is the unit's face."""
    push(state.agenda, Step.LAND_AIR, state.phasing, unit, place, face, Mode.USUAL)
    for faction in range(NUM_FACTIONS - 1, -1, -1):
        if board.plays[faction] and faction != state.phasing:
            push(state.agenda, Step.CONTEST, faction, unit, place, face, Mode.USUAL)
    if state.phasing == AXIS and threatened_policy(board, state, place) != NONE:
        ask_about(state, Step.BREAK_POLICY, AXIS, NONE, place)


@kernel
def do_placement(board: Board, state: State, frame: Frame, action: int) -> None:
    unit = frame.unit
    if action == Option.DONE:
        finish(state)
    elif action == Option.STAY:
        state.counters[unit].acted = True
    elif action == Option.ANOTHER_UNIT:
        ask_about(state, Step.CHOOSE_SUPPORT, state.phasing, unit, NOWHERE)
    elif action == Option.ELSEWHERE:
        frame.mode = Mode.ANYWHERE
    else:
        frame.mode = Mode.USUAL
        if frame.step == Step.PLACE_CONVOY:
            ask_about(state, Step.CONVOY_MODE, state.phasing, unit, action - FIRST_PLACE)
            return
        if state.phasing == AXIS:  # the Surface Raiders may sail between any two placements (14.33)
            ask(state, Step.RAID, AXIS)
        _attempt(board, state, unit, action - FIRST_PLACE, 0)


def _placing(step: Step, prompt: str, label: str) -> None:
    STEPS.decision(step, offer_placement, do_placement)
    STEPS.words(
        step,
        prompt,
        hex=label,
        elsewhere="Place {unit} away from the enemy",
        stay="Hold {unit} back, and go on to the next",
        another_unit="Place another unit first",
        done="Keep the remaining support units and convoys",
    )


_placing(
    Step.PLACE_AIR,
    "Place {unit} within three hexes of an Air Base, or On Station near a Naval Base (2.2.3.1).",
    "Fly {unit} to {picked}",
)
_placing(Step.PLACE_FLEET, "Place {unit} within reach of its bases (2.2.3.1).", "Send {unit} to {picked}")
_placing(Step.PLACE_CONVOY, "Place {unit} in a Convoys Box (2.2.3.6).", "Place {unit} in {picked}")


@kernel
def offer_other_support(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        if unit != frame.unit and is_placeable(board, state, scratch, unit):
            offer_counter(scratch, unit)


@kernel
def do_choose_support(state: State, action: int) -> None:
    finish(state)
    placing = state.agenda.frames[state.agenda.depth - 1]
    placing.unit = action - FIRST_COUNTER
    placing.mode = Mode.CHOSEN


STEPS.decision(Step.CHOOSE_SUPPORT, offer_other_support, do_choose_support, about_unit=True)
STEPS.words(Step.CHOOSE_SUPPORT, "Choose the support unit or convoy to place.", unit="Place {picked}")


@kernel
def land_support(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """What follows a successful placement. No fleet or Bomber remains in a hex as such."""
    faction, unit, place, face = frame.faction, frame.unit, frame.place, frame.amount
    kind, in_hex = board.prints[unit].faces[face].kind, place < NUM_HEXES
    finish(state)
    if state.counters[unit].place != POOL:
        return
    if in_hex and kind == Kind.CV_FLEET:
        ask_about(state, Step.PLACE_STRIKE, faction, unit, place)
    elif in_hex and kind == Kind.BOMBER:
        put(board, state, scratch, unit, place, 1, Cause.BOMBING)
        ask_about(state, Step.BOMB_MARKER, faction, unit, place)
    elif in_hex and kind == Kind.SURFACE_FLEET:
        ask_about(state, Step.FACE_BEACHHEAD, faction, unit, place)
    else:
        put(board, state, scratch, unit, place, face, Cause.AIR)
        if kind == Kind.AIR and in_hex and may_open_beachhead(board, state, faction, place):
            ask_about(state, Step.FACE_BEACHHEAD, faction, unit, place)
        elif not in_hex and board.prints[unit].faces[1].kind == Kind.TROOP_CONVOY:
            ask_about(state, Step.ESCORT, faction, unit, place)


STEPS.procedure(Step.LAND_AIR, land_support, about_unit=True, places=range(NOWHERE), amounts=range(2))


@kernel
def offer_strikes(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    if may_strike(board, state, frame.unit, frame.place):
        offer_place(scratch, frame.place)
    for side in board.hexes[frame.place].sides:
        if may_strike(board, state, frame.unit, side.to):
            offer_place(scratch, side.to)


@kernel
def do_strike(board: Board, state: State, frame: Frame, action: int) -> None:
    unit = frame.unit
    finish(state)
    _attempt(board, state, unit, action - FIRST_PLACE, 1)


STEPS.decision(Step.PLACE_STRIKE, offer_strikes, do_strike, about_unit=True, places=range(NUM_HEXES))
STEPS.words(
    Step.PLACE_STRIKE,
    "Place the CV Strike of {unit} within one hex of {place} (2.2.3.1).",
    hex="Fly the CV Strike to {picked}",
)


@kernel
def return_strikes(board: Board, state: State, scratch: Scratch) -> None:
    """Rule 4.1.5."""
    finish(state)
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        strike = state.counters[unit]
        if strike.kind == Kind.CV_STRIKE and strike.place < NUM_HEXES:
            put(board, state, scratch, unit, USED + zone_of(board, strike.place), strike.face, Cause.RETURN_TO_BASE)


STEPS.procedure(Step.RETURN_STRIKES, return_strikes)


@kernel
def offer_bombing(state: State, scratch: Scratch, frame: Frame) -> None:
    """Rule 2.2.3.5."""
    offer_option(scratch, Option.DONE)
    if is_enemy(state.cells[frame.place].marker_faction, frame.faction):
        offer_counter(scratch, state.cells[frame.place].marker)


@kernel
def do_bombing(board: Board, state: State, scratch: Scratch, action: int) -> None:
    finish(state)
    if action != Option.DONE:
        remove(board, state, scratch, action - FIRST_COUNTER, Cause.BOMBING)


STEPS.decision(Step.BOMB_MARKER, offer_bombing, do_bombing, about_unit=True, places=range(NUM_HEXES))
STEPS.words(
    Step.BOMB_MARKER,
    "{unit} may send the enemy marker in {place} to the Delay Box (2.2.3.5).",
    unit="Send {picked} to the Delay Box",
    done="Leave the marker there",
)


@kernel
def offer_convoy_roles(scratch: Scratch, frame: Frame) -> None:
    """Whether a unit On Station becomes an escort, or which side a Convoy marker shows (2.2.3.6)."""
    offer_option(scratch, Option.STAY if frame.step == Step.ESCORT else Option.TROOPS)
    offer_option(scratch, Option.ESCORT if frame.step == Step.ESCORT else Option.SUPPLY)


@kernel
def do_convoy_role(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    if action != Option.STAY:
        box = CONVOYS + (frame.place - ON_STATION) % MAX_ZONES
        put(board, state, scratch, frame.unit, box, 0 if action == Option.TROOPS else 1, Cause.CONVOY)
    finish(state)


STEPS.decision(Step.CONVOY_MODE, offer_convoy_roles, do_convoy_role, about_unit=True, places=range(ON_STATION, USED))
STEPS.words(
    Step.CONVOY_MODE, "Choose what {unit} carries in {place} (2.2.3.6).", troops="Carry troops", supply="Carry supply"
)
STEPS.decision(Step.ESCORT, offer_convoy_roles, do_convoy_role, about_unit=True, places=range(ON_STATION, USED))
STEPS.words(
    Step.ESCORT,
    "{unit} may stay in {place}, closing enemy ports, or carry troops as an escort (2.2.3.6).",
    stay="Keep {unit} On Station",
    escort="Make {unit} an Escort Troop Convoy",
)
