"""Losing steps (4.2.6)."""

from tkenv.engine.agenda import Frame, push
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .combat import do_mobile_defence, offer_mobile_defence
from .geography import faces_internment
from .numbering import NOWHERE, POOL
from .pieces import held_step, is_available, put, remove
from .state import Scratch, State
from .steps import STEPS, finish, offer_counter
from .terms import FIRST_COUNTER, Cause, Kind, Mode, Option, Role, Step


@kernel
def _is_spare_part(board: Board, state: State, parent: int, step: int, part: int) -> bool:
    """Whether a unit of the right nation may be taken from the Force Pool for a step of the parent (2.3.4.2)."""
    whole, piece, counter = board.prints[parent], board.prints[part], state.counters[part]
    if counter.place != POOL or counter.steps != 1:
        return False
    if step == 0 and whole.needs_model != NONE:
        return piece.model == whole.needs_model
    any_kind = state.counters[parent].kind == Kind.FORTRESS and counter.kind == Kind.ARMOR
    if (
        (counter.kind != whole.parts[step] and not any_kind)
        or piece.garrison
        or (whole.colonial and not piece.colonial)
    ):
        return False
    return whole.ss if piece.ss else not piece.elite


@kernel
def next_part(board: Board, state: State, parent: int, step: int, after: int) -> int:
    """The next unit that could come onto the map for the step with this index, or NONE. Start `after` NONE."""
    whole = board.prints[parent]
    if step == held_step(board, parent):
        return state.counters[parent].held if after == NONE else NONE
    nation = whole.partner if step == 1 and whole.partner >= 0 else whole.nation
    part = board.countries[nation].first_counter if after == NONE else board.prints[after].next_of_nation
    while part != NONE and not _is_spare_part(board, state, parent, step, part):
        part = board.prints[part].next_of_nation
    return part


@kernel
def offer_parts(board: Board, state: State, scratch: Scratch, parent: int, step: int) -> None:
    part = next_part(board, state, parent, step, NONE)
    while part != NONE:
        if state.counters[part].place != POOL or is_available(board, state, part, state.counters[part].faction):
            offer_counter(scratch, part)
        part = next_part(board, state, parent, step, part)


@kernel
def _may_remain(board: Board, parent: int, step: int, armor_lost: bool) -> bool:
    """Whether this step could be what is left of a two-step unit that has no one-step face."""
    parts = board.prints[parent].parts
    return not armor_lost or parts[0] == parts[1] or parts[step] == Kind.INFANTRY


@kernel
def _cause(board: Board, state: State, unit: int) -> int:
    if state.counters[unit].role != Role.NONE:
        return Cause.LOSS
    if state.agenda.frames[state.agenda.depth - 1].step == Step.CHECK_STACKING:
        return Cause.OVERSTACKING
    return Cause.INTERNMENT if faces_internment(board, state, unit) else Cause.POLITICS


@kernel
def lose_step(board: Board, state: State, scratch: Scratch, unit: int, armor_lost: bool) -> None:
    """Rule 4.2.6.2. A two-step unit that the Force Pool cannot replace is lost whole."""
    counter = state.counters[unit]
    if counter.steps > 1 and counter.face == 1:
        put(board, state, scratch, unit, counter.place, 0, _cause(board, state, unit))
        return
    for step in range(2 if counter.steps > 1 else 0):
        if _may_remain(board, unit, step, armor_lost) and next_part(board, state, unit, step, NONE) != NONE:
            mode = Mode.ARMOR_LOST if armor_lost else Mode.USUAL
            push(state.agenda, Step.CHOOSE_REMNANT, counter.faction, unit, NOWHERE, 0, mode)
            return
    remove(board, state, scratch, unit, _cause(board, state, unit))


@kernel
def offer_remnants(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for step in range(2):
        if _may_remain(board, frame.unit, step, frame.mode == Mode.ARMOR_LOST):
            offer_parts(board, state, scratch, frame.unit, step)


@kernel
def do_remnant(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    unit, part = frame.unit, action - FIRST_COUNTER
    finish(state)
    parent, remnant, cause = state.counters[unit], state.counters[part], _cause(board, state, unit)
    put(board, state, scratch, part, parent.place, 0, cause)
    remnant.role = parent.role
    remnant.ranged = parent.ranged
    remnant.acted = parent.acted
    remove(board, state, scratch, unit, cause)


STEPS.decision(Step.CHOOSE_REMNANT, offer_remnants, do_remnant, about_unit=True)
STEPS.words(Step.CHOOSE_REMNANT, "Choose what is left of {unit} (4.2.6.2).", unit="Replace {unit} with {picked}")


@kernel
def _leads_attack(board: Board, state: State, unit: int) -> bool:
    return state.counters[unit].kind == Kind.ARMOR or (state.battle.amphibious and board.prints[unit].marine)


@kernel
def _owes_leader(board: Board, state: State, role: int) -> bool:
    """Whether the next loss is the attacker's first, and so falls on its armor or marines (4.2.6.1)."""
    if role != Role.ATTACKER or state.battle.attacker_bled:
        return False
    for unit in members(state.armies[state.phasing].fielded):
        if state.counters[unit].role == role and _leads_attack(board, state, unit):
            return True
    return False


@kernel
def role_of(state: State, faction: int) -> int:
    return Role.ATTACKER if faction == state.phasing else Role.DEFENDER


@kernel
def offer_losses(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`frame.amount` steps are owed by the faction's side of the battle."""
    if frame.amount <= 0:
        return
    role = role_of(state, frame.faction)
    leader = _owes_leader(board, state, role)
    attrition = state.agenda.frames[state.agenda.depth - 2].step == Step.END_BATTLE
    if role == Role.DEFENDER and attrition:
        offer_mobile_defence(board, state, scratch)
    for unit in members(state.in_play):
        if state.counters[unit].role == role and (not leader or _leads_attack(board, state, unit)):
            offer_counter(scratch, unit)


@kernel
def do_loss(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    role = role_of(state, frame.faction)
    frame.amount -= 1
    if action == Option.MOBILE_DEFENCE:
        do_mobile_defence(board, state, scratch)
        return
    armor = _owes_leader(board, state, role) and state.counters[action - FIRST_COUNTER].kind == Kind.ARMOR
    if role == Role.ATTACKER:
        state.battle.attacker_bled = True
    else:
        state.battle.pursuit -= 1
    lose_step(board, state, scratch, action - FIRST_COUNTER, armor)


STEPS.decision(Step.LOSE_STEP, offer_losses, do_loss)
STEPS.words(
    Step.LOSE_STEP,
    "Choose a unit to lose a step (4.2.6).",
    unit="Take a step from {picked}",
    mobile_defence="Use Airmobile Doctrine for a Mobile Defense (14.2)",
)
