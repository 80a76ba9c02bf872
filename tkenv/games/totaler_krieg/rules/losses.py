"""Losing steps (4.2.6)."""

from tkenv.core.actions import FIRST_COUNTER
from tkenv.core.agenda import Frame, push
from tkenv.core.kernels import kernel
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import faces_internment
from tkenv.games.totaler_krieg.rules.pieces import is_available, put, remove
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.steps import finish, offer_counter
from tkenv.games.totaler_krieg.rules.terms import NOWHERE, POOL, Cause, Kind, Mode, Role, Step


@kernel
def is_spare_part(board: Board, state: State, parent: int, part: int, kind: int) -> bool:
    """Whether a one-step unit of this kind may be taken from the Force Pool for a step of the parent (2.3.4.2)."""
    whole, piece, counter = board.prints[parent], board.prints[part], state.counters[part]
    if counter.place != POOL or counter.steps != 1 or counter.kind != kind or piece.nation != whole.nation:
        return False
    if piece.garrison or (whole.colonial and not piece.colonial):
        return False
    return whole.ss if piece.ss else not piece.elite


@kernel
def _may_remain(board: Board, state: State, parent: int, part: int, armor_lost: bool) -> bool:
    """Whether the part could be what is left of a two-step unit that has no one-step face."""
    parts, kind = board.prints[parent].parts, state.counters[part].kind
    if state.counters[parent].kind == Kind.FORTRESS:
        fits = kind == Kind.INFANTRY or kind == Kind.ARMOR
    elif armor_lost and parts[0] != parts[1]:
        fits = kind == Kind.INFANTRY
    else:
        fits = kind == parts[0] or kind == parts[1]
    return fits and is_spare_part(board, state, parent, part, kind)


@kernel
def _cause(board: Board, state: State, unit: int) -> int:
    if state.counters[unit].role != Role.NONE:
        return Cause.LOSS
    return Cause.INTERNMENT if faces_internment(board, state, unit) else Cause.OVERSTACKING


@kernel
def lose_step(board: Board, state: State, work: Work, unit: int, armor_lost: bool) -> None:
    """Rule 4.2.6.2. A two-step unit that the Force Pool cannot replace is lost whole."""
    counter = state.counters[unit]
    if counter.steps > 1 and counter.face == 1:
        put(board, state, work, unit, counter.place, 0, _cause(board, state, unit))
        return
    for part in range(board.num_counters if counter.steps > 1 else 0):
        if _may_remain(board, state, unit, part, armor_lost):
            mode = Mode.ARMOR_LOST if armor_lost else Mode.USUAL
            push(state.agenda, Step.CHOOSE_REMNANT, counter.faction, unit, NOWHERE, 0, mode)
            return
    remove(board, state, work, unit, _cause(board, state, unit))


@kernel
def offer_remnants(board: Board, state: State, work: Work, frame: Frame) -> None:
    for part in range(board.num_counters):
        fits = _may_remain(board, state, frame.unit, part, frame.mode == Mode.ARMOR_LOST)
        if fits and is_available(board, state, part, frame.faction):
            offer_counter(work, part)


@kernel
def do_remnant(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    unit, part = frame.unit, action - FIRST_COUNTER
    parent, remnant, cause = state.counters[unit], state.counters[part], _cause(board, state, unit)
    finish(state)
    put(board, state, work, part, parent.place, 0, cause)
    remnant.role = parent.role
    remnant.ranged = parent.ranged
    remnant.acted = parent.acted
    remove(board, state, work, unit, cause)


@kernel
def _owes_armor(board: Board, state: State, role: int) -> bool:
    """Whether the next loss is the attacker's first, and so falls on its armor (4.2.6.1)."""
    for unit in range(board.num_counters if role == Role.ATTACKER and not state.battle.attacker_bled else 0):
        if state.counters[unit].role == role and state.counters[unit].kind == Kind.ARMOR:
            return True
    return False


@kernel
def role_of(state: State, faction: int) -> int:
    return Role.ATTACKER if faction == state.phasing else Role.DEFENDER


@kernel
def offer_losses(board: Board, state: State, work: Work, frame: Frame) -> None:
    """`frame.amount` steps are owed by the faction's side of the battle."""
    role = role_of(state, frame.faction)
    armor = _owes_armor(board, state, role)
    for unit in range(board.num_counters if frame.amount > 0 else 0):
        if state.counters[unit].role == role and (not armor or state.counters[unit].kind == Kind.ARMOR):
            offer_counter(work, unit)


@kernel
def do_loss(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    role = role_of(state, frame.faction)
    armor = _owes_armor(board, state, role)
    frame.amount -= 1
    if role == Role.ATTACKER:
        state.battle.attacker_bled = True
    else:
        state.battle.pursuit -= 1
    lose_step(board, state, work, action - FIRST_COUNTER, armor)
