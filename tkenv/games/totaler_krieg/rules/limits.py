"""What Pre-War, Policies and Truces forbid between opposing units (12.1, 13.6). `geography` has the limits on land."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .geography import (
    carries_zoc,
    has_friend,
    in_enemy_zoc,
    is_beachhead_side,
    is_kept_home,
    is_pac_hex,
    is_pac_unit,
    is_under_policy,
    may_break_policy,
    truce_between,
)
from .state import State
from .steps import ask_about
from .terms import AXIS, FIRST_POLICY, Posture, Segment, Step, War


@kernel
def _first_defender(state: State, hex_: int) -> int:
    """The first ground unit in a hex; failing that its Detachment or Logistics marker; or NONE."""
    return state.cells[hex_].marker if state.cells[hex_].first == NONE else state.cells[hex_].first


@kernel
def _is_shielded(board: Board, state: State, attacker: int, nation: int) -> bool:
    """Whether a nation has a Policy that the attacker may not end (13.6.1.1, 13.6.1.2)."""
    may_break = state.counters[attacker].faction == AXIS and may_break_policy(board, state, nation)
    return is_under_policy(state, nation) and not may_break


@kernel
def may_attack(board: Board, state: State, unit: int, target: int) -> bool:
    """Whether politics let the unit attack, or overrun, what is in the target (4.2.1.1)."""
    if state.displays.war == War.PRE_WAR or is_pac_unit(state, unit):
        return False
    other = _first_defender(state, target)
    while other != NONE:
        defender = state.counters[other]
        if _is_shielded(board, state, unit, defender.nation) or _is_shielded(board, state, unit, defender.partner):
            return False
        if defender.steps > 0 and truce_between(state, unit, other) >= Posture.ARMISTICE:
            return False
        other = defender.next
    return not is_kept_home(board, state, unit, target, False)


@kernel
def is_held_off(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether a Truce keeps the unit from moving into the other side's zone of control (13.6.2.1, 13.6.2.2)."""
    faction = state.counters[unit].faction
    if not board.political or state.segment != Segment.OPERATIONAL_MOVEMENT or not in_enemy_zoc(state, faction, hex_):
        return False
    for side in board.hexes[hex_].sides:
        other = state.cells[side.to].first
        while other != NONE and truce_between(state, unit, other) == Posture.WAR:
            other = state.counters[other].next
        if other != NONE and (carries_zoc(side.kind) or is_beachhead_side(board, state, hex_, side.to)):
            return not has_friend(state, faction, hex_, unit)
    return False


@kernel
def breaks_policy(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether entering the hex would end a Policy (13.6.1.2)."""
    return board.political and faction == AXIS and is_pac_hex(board, state, hex_)


@kernel
def break_policies_of(state: State, hex_: int) -> None:
    """Put on the agenda the end of each Policy that covers a defender of the hex (13.6.1.2)."""
    other, ended = _first_defender(state, hex_), 0
    while other != NONE:
        for nation in (state.counters[other].nation, state.counters[other].partner):
            posture = state.areas[nation].posture
            if posture >= FIRST_POLICY and not ended >> posture & 1:
                ended |= 1 << posture
                ask_about(state, Step.BREAK_POLICY, AXIS, other, hex_)
        other = state.counters[other].next
