"""Resolving an attack: the die, retreats and routs (steps 3 to 8 of 4.2.2, 4.2.4, 4.2.5)."""

from tkenv.core.actions import FIRST_PLACE
from tkenv.core.agenda import Frame, push
from tkenv.core.dice import roll
from tkenv.core.events import note
from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.attacks import gather_attackers, support_of
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import (
    distance,
    has_enemy_unit,
    has_friend,
    hexside_between,
    in_enemy_zoc,
    is_neutral,
    near_marker,
    weather_at,
)
from tkenv.games.totaler_krieg.rules.odds import assess, result_in
from tkenv.games.totaler_krieg.rules.pieces import enter, remove
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.steps import ask, finish, offer_option, offer_place
from tkenv.games.totaler_krieg.rules.terms import (
    NOWHERE,
    Cause,
    Hexside,
    Kind,
    MarkerKind,
    Mode,
    Option,
    Result,
    Role,
    Step,
)


@kernel
def _involve(state: State, hex_: int, role: int) -> None:
    """Make every ground unit in the hex part of one side's force."""
    unit = state.cells[hex_].first
    while unit != NONE:
        counter = state.counters[unit]
        counter.role = role
        counter.acted = True
        counter.ranged = False
        unit = counter.next


@kernel
def _owe(state: State, step: int, faction: int, amount: int, mode: int) -> None:
    push(state.agenda, step, faction, NONE, NOWHERE, amount, mode)


@kernel
def may_convert(board: Board, state: State, work: Work, target: int) -> bool:
    """Whether the defender may stand against `work.force`, losing steps in place of a retreat (4.2.5.3)."""
    if board.hexes[target].city and not near_marker(board, state, MarkerKind.BLITZ, state.phasing, target, 0):
        return True
    for index in range(work.force.count):
        hexside = hexside_between(board, state.counters[work.force.units[index]].place, target)
        if hexside != Hexside.STRAIT and hexside != Hexside.MOUNTAIN:
            return False
    return True


@kernel
def resolve(board: Board, state: State, work: Work) -> None:
    """Roll the die and put its consequences on the agenda, the last first."""
    battle, target = state.battle, state.battle.target
    finish(state)
    ask(state, Step.END_BATTLE, state.phasing)
    gather_attackers(board, state, work, NONE)
    for unit in range(board.num_counters):
        if state.counters[unit].role != Role.NONE:
            state.counters[unit].acted = True
    if state.cells[target].first == NONE:
        remove(board, state, work, state.cells[target].marker, Cause.DISPLACED)
        return
    for index in range(work.force.count):
        battle.had_armor |= state.counters[work.force.units[index]].kind == Kind.ARMOR
    attack_support, defence_support = support_of(board, state, Role.ATTACKER), support_of(board, state, Role.DEFENDER)
    assess(board, state, work, target, attack_support, defence_support)
    _involve(state, target, Role.DEFENDER)
    die = roll(state.dice)
    outcome = board.columns[work.odds.column].outcomes[die - 1]
    battle.result = result_in(weather_at(board, state, target), outcome.result)
    note(work.log, Cause.COMBAT, NONE, NOWHERE, target, die, work.odds.column)
    hexes = max(battle.result - Result.EX, 0)
    battle.pursuit = hexes + outcome.defender_losses
    _owe(state, Step.LOSE_STEP, battle.defender, outcome.defender_losses, Mode.USUAL)
    _owe(state, Step.LOSE_STEP, state.phasing, outcome.attacker_losses, Mode.USUAL)
    if hexes == 0:
        ask(state, Step.ATTACKER_RESULT, state.phasing)
    else:
        mode = Mode.MAY_CONVERT if may_convert(board, state, work, target) else Mode.USUAL
        _owe(state, Step.DEFENDER_RETREAT, battle.defender, hexes, mode)


@kernel
def retreat_sides(board: Board, state: State, faction: int, here: int, target: int) -> int:
    """The directions, one bit each, in which a stack may retreat from a combat in the target (4.2.5.1, 4.2.5.2)."""
    first_priority = second_priority = 0
    for direction in range(6):
        side = board.hexes[here].sides[direction]
        if side.kind == Hexside.SEA or is_neutral(board, state, side.to) or has_enemy_unit(state, faction, side.to):
            continue
        if distance(board, side.to, target) <= distance(board, here, target):
            continue
        if not in_enemy_zoc(state, faction, side.to):
            first_priority |= 1 << direction
        elif has_friend(state, faction, side.to, NONE):
            second_priority |= 1 << direction
    return first_priority if first_priority else second_priority


@kernel
def is_anchored(board: Board, state: State, role: int) -> bool:
    """Whether an HQ or an immobile unit keeps the force from retreating (4.2.5.2)."""
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.role == role and (counter.kind == Kind.HQ or counter.movement == 0):
            return True
    return False


@kernel
def _has_role(state: State, hex_: int, role: int) -> bool:
    unit = state.cells[hex_].first
    while unit != NONE and state.counters[unit].role != role:
        unit = state.counters[unit].next
    return unit != NONE


@kernel
def _offer_retreats(board: Board, state: State, work: Work, faction: int, here: int) -> None:
    sides = retreat_sides(board, state, faction, here, state.battle.target)
    for direction in range(6):
        if sides >> direction & 1:
            offer_place(work, board.hexes[here].sides[direction].to)


@kernel
def _retreat(board: Board, state: State, work: Work, role: int, here: int, there: int) -> None:
    """Move a side's stack one hex. Units already there are caught up in the rout (4.2.5)."""
    unit = state.cells[here].first
    while unit != NONE:
        following = state.counters[unit].next
        if state.counters[unit].role == role:
            enter(board, state, work, unit, there, Cause.RETREAT)
        unit = following
    _involve(state, there, role)


@kernel
def offer_attacker_result(board: Board, state: State, work: Work) -> None:
    """After Ad or Ex the attacker may retreat only if every attacking stack can."""
    offer_option(work, Option.LOSE_STEP)
    target = state.battle.target
    for side in board.hexes[target].sides:
        if _has_role(state, side.to, Role.ATTACKER) and not retreat_sides(board, state, state.phasing, side.to, target):
            return
    if not is_anchored(board, state, Role.ATTACKER):
        offer_option(work, Option.RETREAT)


@kernel
def do_attacker_result(state: State, action: int) -> None:
    finish(state)
    if action == Option.RETREAT:
        ask(state, Step.ATTACKER_RETREAT, state.phasing)
        return
    if state.battle.result == Result.EX:
        state.battle.pursuit += 1
        _owe(state, Step.DEFENDER_RETREAT, state.battle.defender, 1, Mode.MAY_CONVERT)
    _owe(state, Step.LOSE_STEP, state.phasing, 1, Mode.USUAL)


@kernel
def offer_attacker_retreat(board: Board, state: State, work: Work, frame: Frame) -> None:
    """Stacks retreat one after another; `frame.place` is the one whose turn it is."""
    for side in board.hexes[state.battle.target].sides:
        if _has_role(state, side.to, Role.ATTACKER):
            frame.place = side.to
            _offer_retreats(board, state, work, frame.faction, side.to)
            return


@kernel
def do_attacker_retreat(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    _retreat(board, state, work, Role.ATTACKER, frame.place, action - FIRST_PLACE)


@kernel
def offer_defender_retreat(board: Board, state: State, work: Work, frame: Frame) -> None:
    """`frame.amount` hexes are still owed. What cannot be retreated is paid in steps (4.2.5.3)."""
    frame.place = state.battle.defenders_at
    if frame.amount == 0:
        return
    standing, anchored = state.cells[frame.place].first != NONE, is_anchored(board, state, Role.DEFENDER)
    if standing and not anchored:
        _offer_retreats(board, state, work, frame.faction, frame.place)
    if anchored or (standing and (work.choices.count == 0 or frame.mode == Mode.MAY_CONVERT)):
        offer_option(work, Option.LOSE_STEP)


@kernel
def do_defender_retreat(board: Board, state: State, work: Work, frame: Frame, action: int) -> None:
    frame.amount -= 1
    if action == Option.LOSE_STEP:
        _owe(state, Step.LOSE_STEP, frame.faction, 1, Mode.USUAL)
        return
    frame.mode = Mode.USUAL
    state.battle.defenders_at = action - FIRST_PLACE
    _retreat(board, state, work, Role.DEFENDER, frame.place, action - FIRST_PLACE)


@kernel
def end_battle(board: Board, state: State, frame: Frame) -> None:
    """Runs twice: to offer the advance (4.2.7), and after it to forget the battle."""
    advancing = frame.amount == 0
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        counter.may_advance = counter.role == Role.ATTACKER and counter.kind != Kind.HQ and counter.movement > 0
        counter.role = Role.NONE
        counter.ranged = False
    if advancing:
        frame.amount = 1
        ask(state, Step.ADVANCE, state.phasing)
        return
    finish(state)
    battle = state.battle
    battle.target = battle.defenders_at = NOWHERE
    battle.defender = battle.result = battle.pursuit = 0
    battle.had_armor = battle.attacker_bled = False
