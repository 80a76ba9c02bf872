"""A shortcut through the routine of politics: the steps of every turn, as long as no event comes of them.

A batch of games takes it, and so stays in the kernels. `Game` runs the tasks in `politics`, which are the plain version
and also write the news.
"""

from tkenv.engine.agenda import MAX_DEPTH
from tkenv.engine.summary import DECISION, PLAYED, PYTHON_STEP
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.areas import forget_provocations
from ..rules.board import Board
from ..rules.delay_review import write_delays
from ..rules.guards import is_marked, raised_guards
from ..rules.numbering import POOL, TURN_TRACK
from ..rules.state import Scratch, State
from ..rules.steps import finish
from ..rules.terms import AXIS, FIRST_CARD, SOVIET, WESTERN, Kind, Option, Posture, PostureBox, Status, Step, Token, War
from ..rules.victory import automatic_victory, place_vp_marker
from .almanac import Almanac
from .card_needs import mark_selectable
from .card_routine import ask_task, current_face, perform_effect, play_card, run_from, seasonal_replacements

ROUTINE_MENUS = ("review hand", "choose card", "consider war")
_DEEPEST = MAX_DEPTH // 2  # on a fuller agenda Python plays, which checks that there is room


@kernel
def _is_marker_due(board: Board, state: State) -> bool:
    """Rule 7.2."""
    due = False
    for unit in range(board.num_counters):
        due |= (state.counters[unit].place == TURN_TRACK) & (state.counters[unit].due <= 0)
    return due


@kernel
def _has_partisans(board: Board, state: State, faction: int) -> bool:
    """Rule 1.2.2."""
    for index in range(board.rarities.count):
        base = state.counters[board.rarities.units[index]]
        if base.kind == Kind.PARTISAN_BASE and base.faction == faction and base.place <= POOL:
            return True
    return False


@kernel
def _may_reduce_truce(board: Board, state: State, faction: int) -> bool:
    """Rule 6.1.2."""
    strongest = Posture.REASSESS_POLICY if board.turns[state.turn].seasonal else Posture.NEGOTIATION
    for box in range(len(state.displays.postures)):
        concerned = faction == AXIS or faction == (WESTERN if box < PostureBox.RUSSIA else SOVIET)
        if concerned and Posture.WAR < state.displays.postures[box].posture <= strongest:
            return True
    return False


@kernel
def _has_neutrals(board: Board, state: State) -> bool:
    for index in range(board.num_areas):
        area, country = state.areas[index], board.countries[index]
        if area.country == index and area.status == Status.NEUTRAL and not (country.major or country.off_limits):
            return True
    return False


@kernel
def _may_declare_any_war(almanac: Almanac, state: State, faction: int) -> bool:
    """Whether there can be no Policy that the faction is bound to keep (13.6.1.2)."""
    bound = state.displays.war == War.PRE_WAR or is_marked(almanac, state, Token.ENFORCED_PEACE, TURN_TRACK)
    return faction != AXIS or not bound


@kernel
def _begin_turn(board: Board, almanac: Almanac, state: State, scratch: Scratch) -> None:
    """Without markers that arrive, there are the Victory Point Check (0) and the review of Delay DRMs."""
    forget_provocations(state)
    if board.turns[state.turn].seasonal:
        place_vp_marker(board, state)
        if board.uses_vp_track and automatic_victory(board, state) != 0:
            state.displays.verdict = automatic_victory(board, state)
        state.over = state.displays.verdict != 0
    if state.over:
        ask_task(state, Step.TASK, almanac.tasks.review_delays, AXIS, 0)  # as Python leaves the agenda
    else:
        write_delays(board, state, scratch)


@kernel
def _is_routine(board: Board, almanac: Almanac, state: State, step: int, faction: int) -> bool:
    if step == Step.BEGIN_TURN:
        return not _is_marker_due(board, state)
    if step == Step.PLACE_PARTISANS:
        return not _has_partisans(board, state, faction)
    if step == Step.WAR_OR_PEACE:
        return not _may_reduce_truce(board, state, faction)
    if step == Step.CONDITIONAL_EVENTS:
        return raised_guards(board, almanac, state, faction) == 0
    of_card = step == Step.PLAY_CARD or step == Step.SEASONAL_REPLACEMENTS or step == Step.POLITICAL_EVENTS
    return of_card or step == Step.REVIEW_DELAYS


@kernel
def _play_step(board: Board, almanac: Almanac, state: State, scratch: Scratch, step: int, faction: int) -> None:
    finish(state)
    card = almanac.cards[current_face(state, faction)]
    if step == Step.BEGIN_TURN:
        _begin_turn(board, almanac, state, scratch)
    elif step == Step.PLAY_CARD:
        play_card(almanac, state, faction)
    elif step == Step.SEASONAL_REPLACEMENTS:
        seasonal_replacements(board, almanac, state, faction)
    elif step == Step.POLITICAL_EVENTS:
        state.displays.hands[faction].blitz += card.blitz
        run_from(almanac, state, card.political_events, faction, NONE, NONE)
    elif step == Step.WAR_OR_PEACE:
        begun = state.displays.war >= (War.LIMITED_WAR if faction == AXIS else War.TOTAL_WAR)
        if begun and _has_neutrals(board, state):
            ask_task(state, Step.WAR_AND_PEACE, almanac.tasks.consider_war, faction, 0)
    elif step == Step.CONDITIONAL_EVENTS:
        run_from(almanac, state, card.conditional_events, faction, NONE, NONE)
    elif step == Step.REVIEW_DELAYS:
        write_delays(board, state, scratch)


@kernel
def _choose_card(almanac: Almanac, state: State, scratch: Scratch, faction: int, action: int) -> int:
    """Rule 1.1.3."""
    choices, hand = scratch.choices, state.displays.hands[faction]
    for card in range(almanac.decks[faction].start, almanac.decks[faction].stop if action == NONE else 0):
        choices.actions[choices.count] = FIRST_CARD + card
        choices.count += state.displays.cards[card].eligible
    if choices.count > 1:
        return DECISION
    if choices.count == 1 or action != NONE:
        hand.pending, hand.has_pending = (choices.actions[0] if action == NONE else action) - FIRST_CARD, True
    finish(state)
    return PLAYED


@kernel
def _consider_war(board: Board, almanac: Almanac, state: State, scratch: Scratch, faction: int, action: int) -> int:
    """Rule 6.1.1. A declaration is left to Python."""
    if action == Option.DONE:
        finish(state)
        return PLAYED
    if action == NONE and _may_declare_any_war(almanac, state, faction) and _has_neutrals(board, state):
        scratch.choices.count = 2
        scratch.choices.actions[0], scratch.choices.actions[1] = Option.DONE, Option.DECLARE_WAR
        return DECISION
    return PYTHON_STEP


@kernel
def play_routine(board: Board, almanac: Almanac, state: State, scratch: Scratch) -> int:
    """The step on top is in Python. Returns PLAYED, DECISION, or PYTHON_STEP if it has changed nothing."""
    frame, tasks = state.agenda.frames[state.agenda.depth - 1], almanac.tasks
    step, faction = frame.step, frame.faction
    if not almanac.has_script or state.agenda.depth > _DEEPEST:
        return PYTHON_STEP
    if frame.task == tasks.perform_effect:
        return PLAYED if perform_effect(board, almanac, state, scratch, frame) else PYTHON_STEP
    if frame.task == tasks.choose_card:
        return _choose_card(almanac, state, scratch, faction, scratch.pending)
    if frame.task == tasks.consider_war:
        return _consider_war(board, almanac, state, scratch, faction, scratch.pending)
    if frame.task == tasks.review_hand:
        mark_selectable(board, almanac, state, scratch, faction)
        frame.step, frame.task = Step.CHOOSE_CARD.value, tasks.choose_card
        return PLAYED
    if not _is_routine(board, almanac, state, step, faction):
        return PYTHON_STEP
    _play_step(board, almanac, state, scratch, step, faction)
    return PLAYED
