"""Committing event markers and air units to a combat (5.1, step 2).

A decision's amount is twice its battle plus its side.
"""

from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has, is_air, is_naval
from .flight import SUPPORT_RANGE, can_fly_to
from .lands import GERMANY
from .numbering import AT_HAND, COMMITTED, NOWHERE
from .pieces import may_act, note_face, put
from .retreat_paths import attacker_of
from .state import Battle, Force, Scratch, State
from .steps import STEPS, offer_option, offer_unit, then_with
from .terms import ATTACKER, DEFENDER, Cause, Fight, Kind, Option, Step
from .territory import faction_of

_SIDES = range(4)


@kernel
def involves(board: Board, force: Force, nation: int) -> bool:
    for number in range(3):
        unit = attacker_of(force, number)
        if unit != NONE and board.prints[unit].nation == nation:
            return True
    return False


@kernel
def tank_bearer(board: Board, force: Force, marker: int) -> int:
    """Which of a force's units gets a Tanks marker (14.18), or NONE. The Primary Attacker gains most by it."""
    for number in range(3):
        unit = attacker_of(force, number)
        if (
            unit != NONE
            and board.prints[unit].nation == board.prints[marker].nation
            and not has(force.tanks, number)
            and board.prints[unit].kind != Kind.TANK
            and not board.prints[unit].shock
        ):
            return number
    return NONE


@kernel
def _suits_ground_combat(board: Board, battle: Battle, side: int, marker: int) -> bool:
    force, kind = battle.forces[side], board.prints[marker].kind
    if kind == Kind.GROUND_SUPPORT:
        for number in range(3):
            unit = attacker_of(force, number)
            if unit != NONE and not board.nations[board.prints[unit].nation].modern:
                return True
    if kind == Kind.HEAVY_ARTY:
        return side == ATTACKER and battle.kind == Fight.ASSAULT and involves(board, force, board.prints[marker].nation)
    return kind == Kind.FREE_FORCES or (kind == Kind.ROCKETS and involves(board, force, GERMANY))


@kernel
def may_play(board: Board, battle: Battle, side: int, marker: int) -> bool:
    """Whether an event marker at hand suits the combat (14)."""
    force, kind, on_land = battle.forces[side], board.prints[marker].kind, battle.kind < Fight.STRATEGIC_COMBAT
    if kind == Kind.TANKS:
        return on_land and tank_bearer(board, force, marker) != NONE
    if has(force.markers, kind):
        return False
    if kind == Kind.SNAFU or kind == Kind.ULTRA:
        return True
    if on_land:
        return _suits_ground_combat(board, battle, side, marker)
    if battle.kind == Fight.STRATEGIC_COMBAT:
        return kind == Kind.PARTISANS or kind == Kind.ROCKETS or kind == Kind.SUBMARINES
    if kind == Kind.JETS:
        return is_air(board, force.unit) and board.prints[force.unit].nation == GERMANY
    return kind == Kind.SUBMARINES and is_naval(board, force.unit) and is_naval(board, battle.forces[1 - side].unit)


@kernel
def may_support(board: Board, state: State, scratch: Scratch, battle: Battle, side: int, unit: int) -> bool:
    """6.2.3"""
    if not (is_air(board, unit) and involves(board, battle.forces[side], board.prints[unit].nation)):
        return False
    return may_act(board, state, unit) and can_fly_to(board, state, scratch, unit, battle.hex, SUPPORT_RANGE)


@kernel
def _find(board: Board, state: State, scratch: Scratch, battle: Battle, side: int, offering: bool) -> bool:
    """Offer all that the side could commit; or else only say whether there is anything."""
    force = battle.forces[side]
    for index in range(board.num_markers):
        marker = board.markers[index]
        if (
            state.counters[marker].place == AT_HAND
            and faction_of(board, state, marker) == force.faction
            and may_play(board, battle, side, marker)
        ):
            if not offering:
                return True
            offer_unit(scratch, marker)
    for index in range(board.num_craft if battle.kind < Fight.STRATEGIC_COMBAT and force.air == NONE else 0):
        if may_support(board, state, scratch, battle, side, board.craft[index]):
            if not offering:
                return True
            offer_unit(scratch, board.craft[index])
    return False


@kernel
def _ask(state: State, step: int, which: int, side: int) -> None:
    then_with(state, step, state.battles[which].forces[side].faction, 2 * which + side)


@kernel
def open_battle(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    """There is a secret only if both sides have something that they could commit."""
    battle = state.battles[amount]
    attacker_can = _find(board, state, scratch, battle, ATTACKER, False)
    defender_can = _find(board, state, scratch, battle, DEFENDER, False)
    if attacker_can and defender_can:
        then_with(state, Step.REVEAL, faction, amount)
        _ask(state, Step.PLEDGE, amount, DEFENDER)
        _ask(state, Step.PLEDGE, amount, ATTACKER)
    elif attacker_can or defender_can:
        battle.forces[int(defender_can)].commits = True
        _ask(state, Step.COMMIT, amount, int(defender_can))


STEPS.procedure(Step.OPEN_BATTLE, open_battle, once=True, amounts=range(2))


@kernel
def pledge(state: State, amount: int, action: int) -> None:
    force = state.battles[amount // 2].forces[amount % 2]
    force.sealed, force.commits = True, action == Option.COMMIT


STEPS.decision(Step.PLEDGE, (Option.DONE, Option.COMMIT), pledge, once=True, amounts=_SIDES)
STEPS.words(
    Step.PLEDGE,
    "Decide in secret whether to commit an air unit or event markers to {battle} (5.1).",
    done="Will not commit",
    commit="Will commit",
)


@kernel
def reveal(state: State, scratch: Scratch, amount: int) -> None:
    forces = state.battles[amount].forces
    for force in forces:
        force.sealed, force.owes = False, force.commits
        note(scratch.log, Cause.PLEDGE, NONE, NONE, NOWHERE, force.faction, force.commits)
    if forces[ATTACKER].commits or forces[DEFENDER].commits:
        _ask(state, Step.COMMIT, amount, ATTACKER if forces[ATTACKER].commits else DEFENDER)


STEPS.procedure(Step.REVEAL, reveal, once=True, amounts=range(2))


@kernel
def offer_commitments(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    battle = state.battles[amount // 2]
    _find(board, state, scratch, battle, amount % 2, True)
    if not battle.forces[amount % 2].owes or scratch.offers.count == 0:
        offer_option(scratch, Option.DONE)


@kernel
def add_to(board: Board, force: Force, counter: int) -> None:
    if is_air(board, counter):
        force.air = counter
    elif board.prints[counter].kind == Kind.TANKS:
        force.tanks |= 1 << tank_bearer(board, force, counter)
    if not is_air(board, counter):
        force.markers |= 1 << board.prints[counter].kind


@kernel
def commit(board: Board, state: State, scratch: Scratch, amount: int, action: int, picked: int) -> None:
    which, side = amount // 2, amount % 2
    ours, theirs = state.battles[which].forces[side], state.battles[which].forces[1 - side]
    ours.owes, ours.passed = False, action == Option.DONE
    if not ours.passed:
        add_to(board, ours, picked)
        if is_air(board, picked):
            note_face(state, scratch, picked, Cause.COMMITMENT)
        else:
            put(board, state, scratch, picked, COMMITTED, Cause.COMMITMENT)
            state.counters[picked].battle = which
    if not (ours.passed and (theirs.passed or not theirs.commits)):
        _ask(state, Step.COMMIT, which, 1 - side if theirs.commits else side)


STEPS.decision(Step.COMMIT, offer_commitments, commit, once=True, amounts=_SIDES)
STEPS.words(
    Step.COMMIT,
    "Commit an air unit or an event marker to {battle} (5.1).",
    done="Commit no more",
    unit="Commit {picked}",
)
