"""The compiled form of what cards do in most turns: `politics/cards.py`, `seasons.py` and the simplest `effects.py`."""

from tkenv.engine.agenda import Frame
from tkenv.engine.dice import roll
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.numbering import ASIDE, MAX_CARDS, STRATEGIC_WARFARE
from ..rules.pieces import put
from ..rules.state import Scratch, State
from ..rules.steps import ask, finish
from ..rules.terms import AXIS, Cause, Group, Kind, Leaning, Pile, Posture, PostureBox, Segment, Status, Step, Token
from .almanac import SELECTED_COUNTRY, Almanac, Deed
from .card_needs import holds, named_country


@kernel
def ask_task(state: State, step: int, task: int, faction: int, amount: int) -> None:
    ask(state, step, faction)
    frame = state.agenda.frames[state.agenda.depth - 1]
    frame.task, frame.amount, frame.country, frame.land = task, amount, NONE, NONE


@kernel
def run_from(almanac: Almanac, state: State, line: int, faction: int, country: int, land: int) -> None:
    if line != NONE:
        ask_task(state, Step.TASK, almanac.tasks.perform_effect, faction, line)
        frame = state.agenda.frames[state.agenda.depth - 1]
        frame.country, frame.land = country, land


@kernel
def current_face(state: State, faction: int) -> int:
    """The Current Card's place in `Almanac.cards`."""
    card = state.displays.hands[faction].current
    return MAX_CARDS if card == NONE else card


@kernel
def play_card(almanac: Almanac, state: State, faction: int) -> None:
    """The Option Card Segment (1.1.1)."""
    hand, cards = state.displays.hands[faction], state.displays.cards
    if hand.current != NONE and cards[hand.current].pile == Pile.CURRENT:
        cards[hand.current].pile = Pile.HAND.value if almanac.cards[hand.current].recyclable else Pile.DISCARDED.value
    revealed = hand.pending != NONE and cards[hand.pending].pile == Pile.HAND
    hand.current, hand.pending, hand.has_pending = hand.pending if revealed else NONE, NONE, False
    if revealed:
        cards[hand.current].pile, cards[hand.current].played = Pile.CURRENT.value, True
    face = almanac.cards[current_face(state, faction)]
    if face.rearmament:
        hand.rearmed = almanac.years[state.turn]
    if face.offensive:
        hand.attacked = almanac.years[state.turn]
    run_from(almanac, state, face.reinforcements, faction, NONE, NONE)
    ask_task(state, Step.TASK, almanac.tasks.review_hand, faction, 0)
    run_from(almanac, state, face.option_card, faction, NONE, NONE)
    ask(state, Step.REPATRIATE, faction)


@kernel
def _is_active(state: State, country: int, faction: int) -> bool:
    area = state.areas[max(country, 0)]
    return country > 0 and area.country == country and area.status == Status.ACTIVE and area.faction == faction


@kernel
def _grant(state: State, faction: int, nation: int, infantry: int, armor: int, colonial: int) -> bool:
    if not _is_active(state, nation, faction):
        return False
    area = state.areas[nation]
    area.infantry, area.armor, area.colonial = area.infantry + infantry, area.armor + armor, area.colonial + colonial
    return True


@kernel
def _grant_listed(
    board: Board, almanac: Almanac, state: State, start: int, stop: int, faction: int, country: int
) -> bool:
    granted = False
    for index in range(start, stop):
        steps = almanac.steps[index]
        nation = country if steps.country == SELECTED_COUNTRY else named_country(board, state, steps.country)
        granted |= _grant(state, faction, nation, steps.infantry, steps.armor, steps.colonial)
    return granted


@kernel
def _grant_for_markers(board: Board, almanac: Almanac, state: State, faction: int) -> None:
    """Rules 1.3.2.1, 1.3.2.2, 1.3.2.5 and 1.3.2.6."""
    crusade = program = False
    for index in range(almanac.tokens[Token.NONE.value].stop, board.num_counters):
        marker, token = state.counters[almanac.markers[index]], board.prints[almanac.markers[index]].token
        if marker.place != STRATEGIC_WARFARE:
            continue
        crusade |= token == Token.ANTI_COMINTERN_CRUSADE
        program |= token == Token.US_VICTORY_PROGRAM
        if token == Token.MINOR_COUNTRY_PRODUCTION and marker.faction == faction:
            state.minor_steps += 1 + marker.face
        if token == Token.WAR_ECONOMY:
            _grant(state, faction, marker.nation, 0, 1 + marker.face, 0)
    if crusade and state.displays.postures[PostureBox.RUSSIA].posture == Posture.WAR:
        _grant(state, faction, board.powers.germany, 0, 0, 1)
    if program:
        _grant(state, faction, board.powers.united_states, 1, 1, 0)


@kernel
def seasonal_replacements(board: Board, almanac: Almanac, state: State, faction: int) -> None:
    """Rules 1.3.1 and 1.3.2."""
    face, displays = almanac.cards[current_face(state, faction)], state.displays
    state.minor_steps += face.minor_steps
    _grant_listed(board, almanac, state, face.steps.start, face.steps.stop, faction, NONE)
    _grant_for_markers(board, almanac, state, faction)
    tide = displays.vp_box if displays.axis_tide else 0
    if faction == AXIS and displays.ss_europa != NONE and tide + displays.ss_europa != 0:
        ask_task(state, Step.CHOOSE_COURSE, almanac.tasks.exchange_steps, AXIS, tide + displays.ss_europa)
    if faction == AXIS and displays.no_retreat != NONE and tide != 0:
        ask_task(state, Step.CHOOSE_COURSE, almanac.tasks.exchange_steps, AXIS, tide)


@kernel
def _political_drm(state: State, faction: int, country: int) -> int:
    """Rule 1.1.2.1."""
    if state.segment == Segment.CONDITIONAL_EVENTS:
        return 0
    displays = state.displays
    drm = (displays.vp_box if displays.axis_tide else -displays.vp_box) - displays.uscl
    if country <= 0 or state.areas[country].leaning == Leaning.NONE:
        return drm
    if state.areas[country].leaning == Leaning.NEUTRALITY:
        return drm + (-1 if faction == AXIS else 1)
    return drm + (1 if state.areas[country].leaning == Leaning.AXIS else -1)


@kernel
def _enter(board: Board, almanac: Almanac, state: State, scratch: Scratch, item: int, faction: int, place: int) -> None:
    """Rule 1.1.2.2."""
    entrants = almanac.entrants[item]
    left = int(entrants.count)
    for index in range(entrants.kind.start, entrants.kind.stop):
        unit = almanac.by_kind[index]
        counter = state.counters[unit]
        waits = counter.place == ASIDE and (board.prints[unit].group == Group.CARD or counter.kind == Kind.MARKER)
        if left > 0 and waits and (board.countries[counter.nation].major or _is_active(state, counter.nation, faction)):
            counter.due, left = 0, left - 1
            put(board, state, scratch, unit, place, 0, Cause.ARRIVAL)


@kernel
def perform_effect(board: Board, almanac: Almanac, state: State, scratch: Scratch, frame: Frame) -> bool:
    """Play the step on top, unless its effect is one that only Python can perform. Returns whether it has."""
    line, faction, country, land = almanac.lines[frame.amount], frame.faction, frame.country, frame.land
    country, land = country if country != 0 else NONE, land if land != 0 else NONE
    applies = holds(board, almanac, state, scratch, line.when, faction, country)
    if applies and line.deed == Deed.OTHER:
        return False
    finish(state)
    run_from(almanac, state, line.following, faction, country, land)
    if not applies:
        run_from(almanac, state, line.otherwise, faction, country, land)
    elif line.deed == Deed.DO:
        run_from(almanac, state, line.results[0], faction, country, land)
    elif line.deed == Deed.ROLL:
        drm = _political_drm(state, faction, country if line.influenced else NONE) if line.modified else 0
        run_from(almanac, state, line.results[max(1, min(6, roll(state.dice, 6) + drm)) - 1], faction, country, land)
    elif line.deed == Deed.GRANT:
        state.minor_steps += line.minor_steps
        granted = _grant_listed(board, almanac, state, line.items.start, line.items.stop, faction, country)
        if granted or line.minor_steps > 0:
            ask(state, Step.TAKE_REPLACEMENT, faction)
    elif line.deed == Deed.ADD:
        for item in range(line.items.start, line.items.stop):
            _enter(board, almanac, state, scratch, item, faction, line.place)
    else:
        for item in range(line.items.start, line.items.stop):
            card = almanac.removals[item].cards[faction]
            if card != NONE and state.displays.cards[card].pile == Pile.HAND:
                state.displays.cards[card].pile = Pile.REMOVED.value
    return True
