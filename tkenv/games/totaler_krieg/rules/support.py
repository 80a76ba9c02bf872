"""The Support Segment and markers: Air Forces, Blitz and Failure (2.2, 4.3, 15.14).

Placements that the rules allow almost anywhere list the hexes near the enemy, and "elsewhere" for all the rest.
"""

from tkenv.core.actions import FIRST_COUNTER, FIRST_PLACE
from tkenv.core.agenda import Frame, push
from tkenv.core.events import note
from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.core.search import begin, reach, take, was_reached
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import has_enemy_unit, is_enemy, is_failure_hex, is_neutral, weather_at
from tkenv.games.totaler_krieg.rules.pieces import is_available, put, remove
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.steps import ask_about, finish, offer_counter, offer_option, offer_place
from tkenv.games.totaler_krieg.rules.supply import begin_series, trace
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    DELAY_BOX,
    NORTH,
    NOWHERE,
    NUM_FACTIONS,
    NUM_HEXES,
    NUM_MARKER_KINDS,
    POOL,
    SOVIET,
    TURN_TRACK,
    WESTERN,
    Cause,
    Kind,
    MarkerKind,
    Mode,
    Option,
    Step,
    Weather,
)

AIR_RANGE = 3


@kernel
def return_to_base(board: Board, state: State, work: Work) -> None:
    """Rule 2.2.1."""
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.kind == Kind.AIR and counter.faction == state.phasing and counter.place < POOL:
            put(board, state, work, unit, DELAY_BOX if board.prints[unit].stripe else POOL, 0, Cause.RETURN_TO_BASE)


@kernel
def _fly(board: Board, state: State, work: Work, nation: int) -> None:
    """Search out into `work.search` every hex with an Air Unit Path from an Air Base of the nation (2.2.3.1)."""
    begin(work.search)
    begin_series(work)
    for unit in range(board.num_counters):
        counter, land = state.counters[unit], board.hexes[state.counters[unit].place]
        if counter.nation != nation or counter.kind == Kind.AIR or not (land.city or land.on_route or land.port != 0):
            continue
        if not has_enemy_unit(state, counter.faction, counter.place) and trace(
            board, state, work, nation, counter.place, False
        ):
            reach(work.search, counter.place, 0, NONE)
    here = take(work.search)
    while here != NONE and work.search.nodes[here].cost < AIR_RANGE:
        for side in board.hexes[here].sides:
            passable = board.hexes[side.to].exists and not is_neutral(board, state, side.to)
            if passable and weather_at(board, state, side.to) != Weather.MUD:
                reach(work.search, side.to, work.search.nodes[here].cost + 1, here)
        here = take(work.search)


@kernel
def _may_fly_in(board: Board, state: State, faction: int, hex_: int) -> bool:
    """The weather and Failure limits on placing or contesting (2.2.3.3, 14.12)."""
    if board.hexes[hex_].closed_in_snow and board.turns[state.turn].weather[NORTH] == Weather.SNOW:
        return False
    return weather_at(board, state, hex_) != Weather.MUD and not is_failure_hex(board, state, faction, hex_)


@kernel
def _may_place_air(board: Board, state: State, faction: int, hex_: int) -> bool:
    for side in board.hexes[hex_].sides:
        if state.cells[side.to].air_faction != NONE:
            return False
    return state.cells[hex_].air_faction == NONE and _may_fly_in(board, state, faction, hex_)


@kernel
def _is_spare_air(board: Board, state: State, unit: int, faction: int) -> bool:
    return state.counters[unit].kind == Kind.AIR and is_available(board, state, unit, faction)


@kernel
def _next_air(board: Board, state: State, work: Work, after: int) -> int:
    """The next Air Force after this counter that the phasing faction could place somewhere, or NONE."""
    for unit in range(after + 1, board.num_counters):
        if _is_spare_air(board, state, unit, state.phasing):
            _fly(board, state, work, state.counters[unit].nation)
            for index in range(work.search.count):
                if _may_place_air(board, state, state.phasing, work.search.reached[index]):
                    return unit
    return NONE


@kernel
def _is_near_enemy(board: Board, state: State, faction: int, hex_: int) -> bool:
    found = is_enemy(state.cells[hex_].ground_faction, faction)
    for side in board.hexes[hex_].sides:
        found |= is_enemy(state.cells[side.to].ground_faction, faction)
    return found


@kernel
def offer_air(board: Board, state: State, work: Work, frame: Frame) -> None:
    if frame.mode == Mode.USUAL:
        frame.unit = _next_air(board, state, work, NONE)
        if frame.unit == NONE:
            return
        offer_option(work, Option.DONE)
        if _next_air(board, state, work, frame.unit) != NONE:
            offer_option(work, Option.ANOTHER_UNIT)
    _fly(board, state, work, state.counters[frame.unit].nation)
    for hex_ in range(NUM_HEXES):
        if was_reached(work.search, hex_) and _may_place_air(board, state, frame.faction, hex_):
            if frame.mode == Mode.ANYWHERE or _is_near_enemy(board, state, frame.faction, hex_):
                offer_place(work, hex_)
            else:
                offer_option(work, Option.ELSEWHERE)


@kernel
def do_air(board: Board, state: State, frame: Frame, action: int) -> None:
    unit = frame.unit
    if action == Option.DONE:
        finish(state)
    elif action == Option.ANOTHER_UNIT:
        ask_about(state, Step.CHOOSE_SUPPORT, state.phasing, unit, NOWHERE)
    elif action == Option.ELSEWHERE:
        frame.mode = Mode.ANYWHERE
    else:
        frame.mode = Mode.USUAL
        ask_about(state, Step.LAND_AIR, state.phasing, unit, action - FIRST_PLACE)
        for faction in range(NUM_FACTIONS - 1, -1, -1):
            if board.plays[faction] and faction != state.phasing:
                ask_about(state, Step.CONTEST, faction, unit, action - FIRST_PLACE)


@kernel
def offer_other_air(board: Board, state: State, work: Work, frame: Frame) -> None:
    unit = _next_air(board, state, work, frame.unit)
    while unit != NONE:
        offer_counter(work, unit)
        unit = _next_air(board, state, work, unit)


@kernel
def do_choose_air(state: State, action: int) -> None:
    finish(state)
    placing = state.agenda.frames[state.agenda.depth - 1]
    placing.unit = action - FIRST_COUNTER
    placing.mode = Mode.CHOSEN


@kernel
def offer_contest(board: Board, state: State, work: Work, frame: Frame) -> None:
    """An Air Force that could be placed in the same hex may contest (2.2.3.2)."""
    if state.counters[frame.unit].place != POOL or not _may_fly_in(board, state, frame.faction, frame.place):
        return
    offer_option(work, Option.DONE)
    for unit in range(board.num_counters):
        if _is_spare_air(board, state, unit, frame.faction):
            _fly(board, state, work, state.counters[unit].nation)
            if was_reached(work.search, frame.place):
                offer_counter(work, unit)


@kernel
def do_contest(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    if action != Option.DONE:
        remove(board, state, work, frame.unit, Cause.CONTEST)
        remove(board, state, work, action - FIRST_COUNTER, Cause.CONTEST)
    finish(state)


@kernel
def land_air(board: Board, state: State, work: Work, frame: Frame) -> None:
    if state.counters[frame.unit].place == POOL:
        put(board, state, work, frame.unit, frame.place, 0, Cause.AIR)
    finish(state)


@kernel
def ask_for_marker(state: State, kind: int, owner: int, chooser: int) -> None:
    """Have a faction place a Blitz marker of its own, or another's Failure marker."""
    if kind != MarkerKind.BLITZ:
        push(state.agenda, Step.DELAY_SUPPORT, chooser, NONE, NOWHERE, owner, Mode.USUAL)
    push(state.agenda, Step.PLACE_MARKER, chooser, NONE, NOWHERE, kind + NUM_MARKER_KINDS * owner, Mode.USUAL)


@kernel
def offer_factions(board: Board, work: Work) -> None:
    """The Axis chooses which ally places its Failure marker (15.14)."""
    if board.plays[WESTERN]:
        offer_option(work, Option.WESTERN)
    if board.plays[SOVIET]:
        offer_option(work, Option.SOVIET)


@kernel
def do_faction(board: Board, state: State, action: int) -> None:
    finish(state)
    ask_for_marker(
        state, board.turns[state.turn].orders[AXIS].failure, AXIS, WESTERN if action == Option.WESTERN else SOVIET
    )


@kernel
def offer_marker(board: Board, state: State, work: Work, frame: Frame) -> None:
    """`frame.amount` gives the kind of marker and its owner. A Blitz marker may go unused (2.2.4)."""
    if frame.mode == Mode.USUAL:
        offer_option(work, Option.ELSEWHERE)
        if frame.amount % NUM_MARKER_KINDS == MarkerKind.BLITZ:
            offer_option(work, Option.DONE)
    for hex_ in range(NUM_HEXES):
        land = board.hexes[hex_]
        if frame.mode == Mode.ANYWHERE:
            listed = land.exists
        else:
            listed = (
                land.land and not is_neutral(board, state, hex_) and _is_near_enemy(board, state, frame.faction, hex_)
            )
        if listed:
            offer_place(work, hex_)


@kernel
def do_marker(state: State, work: Work, frame: Frame, action: int) -> None:
    if action == Option.ELSEWHERE:
        frame.mode = Mode.ANYWHERE
        return
    if action != Option.DONE:
        marker = state.markers[state.num_markers]
        marker.kind = frame.amount % NUM_MARKER_KINDS
        marker.faction = frame.amount // NUM_MARKER_KINDS
        marker.hex = action - FIRST_PLACE
        state.num_markers += 1
        note(work.log, Cause.MARKER, NONE, NOWHERE, marker.hex, marker.kind, marker.faction)
    finish(state)


@kernel
def offer_grounding(board: Board, state: State, work: Work, frame: Frame) -> None:
    """Whoever placed a Failure marker may send one of the victim's support units to the Delay Box (15.14)."""
    offer_option(work, Option.DONE)
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        within_reach = counter.place < POOL or counter.place == TURN_TRACK
        theirs = counter.kind == Kind.AIR and counter.faction == frame.amount
        if theirs and (within_reach or is_available(board, state, unit, frame.amount)):
            offer_counter(work, unit)


@kernel
def do_grounding(board: Board, state: State, work: Work, action: int) -> None:
    finish(state)
    if action != Option.DONE:
        state.counters[action - FIRST_COUNTER].due = 0
        remove(board, state, work, action - FIRST_COUNTER, Cause.FAILURE)


@kernel
def clear_markers(state: State, work: Work) -> None:
    """Remove the phasing faction's Blitz and Failure markers (4.3)."""
    count, state.num_markers = state.num_markers, 0
    for index in range(count):
        marker = state.markers[index]
        kind, faction, hex_ = marker.kind, marker.faction, marker.hex
        marker.kind = marker.faction = marker.hex = 0
        if faction == state.phasing:
            note(work.log, Cause.MARKER, NONE, hex_, NOWHERE, kind, faction)
            continue
        kept = state.markers[state.num_markers]
        kept.kind = kind
        kept.faction = faction
        kept.hex = hex_
        state.num_markers += 1
