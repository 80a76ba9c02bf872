"""Declaring an attack: the target, the attackers and each side's HQ (4.1.2, 4.2.1, steps 1 and 2 of 4.2.2)."""

from tkenv.engine.actions import is_offered
from tkenv.engine.agenda import Frame
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import lowest_bit, members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from .board import Board
from .geography import has_enemy_piece, is_beachhead_side, is_blitz_enabled, is_enemy, weather_at
from .limits import break_policies_of, may_attack
from .odds import could_defend, defence_in, in_support_range, includes_nation, raw_column
from .pieces import find_kind, minor_of
from .state import Force, Scratch, State, stack
from .steps import STEPS, ask, finish, offer_counter, offer_option, offer_place
from .terms import FIRST_COUNTER, FIRST_PLACE, Hexside, Kind, Mode, Option, Role, Segment, Step, Weather


@kernel
def _has_ss(board: Board, state: State, hex_: int) -> bool:
    for unit in stack(state, hex_):
        if board.prints[unit].ss:
            return True
    return False


@kernel
def blitzes_in(board: Board, state: State, unit: int, weather: int) -> bool:
    """Whether the weather in the defending hex lets the unit attack in the Blitz Combat Segment (4.1.2)."""
    counter = state.counters[unit]
    if weather != Weather.SNOW:
        return weather == Weather.CLEAR
    if board.countries[counter.nation].blitzes_in_snow or board.countries[counter.partner].blitzes_in_snow:
        return True
    found = _has_ss(board, state, counter.place)
    for side in board.hexes[counter.place].sides:
        found = found or (state.cells[side.to].ground_faction == counter.faction and _has_ss(board, state, side.to))
    return found and board.countries[counter.nation].major


@kernel
def _may_fight(board: Board, state: State, unit: int, target: int) -> bool:
    """Whether a unit could still take part in an attack on the target, wherever it stands."""
    counter = state.counters[unit]
    if counter.faction != state.phasing or counter.acted or counter.attack == 0:
        return False
    if board.political and not may_attack(board, state, unit, target):
        return False
    return state.segment != Segment.BLITZ_COMBAT or (
        is_blitz_enabled(board, state, counter.faction, counter.place)
        and blitzes_in(board, state, unit, weather_at(board, state, target))
    )


@kernel
def _may_assault(board: Board, state: State, scratch: Scratch, unit: int, hexside: int, target: int) -> bool:
    """Whether a unit could attack the target across this hexside (4.2.1.1, 4.2.1.3)."""
    if not _may_fight(board, state, unit, target):
        return False
    if hexside != Hexside.SEA or is_beachhead_side(board, state, state.counters[unit].place, target):
        return True
    return board.prints[unit].marine and is_supplied(board, state, scratch, unit)


@kernel
def _enlist(force: Force, unit: int) -> None:
    force.units[force.count] = unit
    force.count += 1


@kernel
def find_ready(board: Board, state: State, scratch: Scratch, target: int) -> None:
    """List in `scratch.ready` the adjacent units that could attack the target, those already chosen included."""
    scratch.ready.count = 0
    for side in board.hexes[target].sides:
        for unit in stack(state, side.to):
            if _may_assault(board, state, scratch, unit, side.kind, target):
                _enlist(scratch.ready, unit)


@kernel
def gather_attackers(board: Board, state: State, scratch: Scratch, extra: int) -> int:
    """List in `scratch.force` the adjacent units chosen so far and `extra`, unless NONE. Returns their attack total."""
    scratch.force.count = total = 0
    for side in board.hexes[state.battle.target].sides:
        for unit in stack(state, side.to):
            counter = state.counters[unit]
            if unit == extra or (counter.role == Role.ATTACKER and not counter.ranged):
                _enlist(scratch.force, unit)
                total += counter.attack
    return total


@kernel
def _may_join(board: Board, state: State, force: Force, unit: int) -> bool:
    """One HQ to a combat (4.2.1.2), and one Minor Country (4.2.1.1)."""
    minor = minor_of(board, state, unit)
    for index in range(force.count):
        other = force.units[index]
        if other == unit or (state.counters[other].kind == Kind.HQ and state.counters[unit].kind == Kind.HQ):
            return False
        if minor != NONE and minor_of(board, state, other) != NONE and minor_of(board, state, other) != minor:
            return False
    return True


@kernel
def may_support(board: Board, state: State, scratch: Scratch, hq: int, target: int) -> bool:
    """Whether the HQ may give Ranged Support to an attack by `scratch.force`."""
    if not in_support_range(board, state, hq, target) or not _may_fight(board, state, hq, target):
        return False
    force, counter = scratch.force, state.counters[hq]
    related = includes_nation(state, force, counter.nation) or includes_nation(state, force, counter.partner)
    return related and _may_join(board, state, force, hq) and is_supplied(board, state, scratch, hq)


@kernel
def best_support(board: Board, state: State, scratch: Scratch, target: int) -> int:
    """The strongest HQ that may support an attack by `scratch.force`, or NONE."""
    best = NONE
    for index in range(board.num_hqs):
        hq = board.hqs[index]
        stronger = best == NONE or state.counters[hq].attack > state.counters[best].attack
        if stronger and may_support(board, state, scratch, hq, target):
            best = hq
    return best


@kernel
def _muster_around(board: Board, state: State, scratch: Scratch, target: int, extra: int, leader: int) -> int:
    """Build `scratch.force` from the chosen units, `extra`, `leader` and all who may join them. Returns the total."""
    force, ready = scratch.force, scratch.ready
    force.count = total = 0
    for rank in range(4):
        for index in range(ready.count):
            unit = ready.units[index]
            counter = state.counters[unit]
            wanted = counter.role == Role.ATTACKER or unit == extra if rank == 0 else rank > 1 or unit == leader
            if wanted and (rank != 2 or counter.kind != Kind.HQ) and _may_join(board, state, force, unit):
                _enlist(force, unit)
                total += counter.attack
        if rank == 2:
            hq = best_support(board, state, scratch, target)
            if hq != NONE:
                return total + state.counters[hq].attack
    return total


@kernel
def muster(board: Board, state: State, scratch: Scratch, target: int, extra: int) -> int:
    """Build in `scratch.force` the strongest attack by `scratch.ready` that includes the chosen units and `extra`.

    Returns its total, with the best Ranged Support. An HQ is in the force only if it is better used there.
    """
    best, best_total = NONE, _muster_around(board, state, scratch, target, extra, NONE)
    rivals = False
    for index in range(scratch.ready.count):
        leader = scratch.ready.units[index]
        if minor_of(board, state, leader) != NONE or state.counters[leader].kind == Kind.HQ:
            rivals = True
            total = _muster_around(board, state, scratch, target, extra, leader)
            if total > best_total:
                best, best_total = leader, total
    return _muster_around(board, state, scratch, target, extra, best) if rivals else best_total


@kernel
def _is_enough(board: Board, state: State, attack: int, target: int) -> bool:
    """The least odds at which an attack may be made (4.2.1.1)."""
    return attack > 0 and raw_column(board, attack, defence_in(state, target)) != NONE


@kernel
def defender_of(state: State, hex_: int) -> int:
    cell = state.cells[hex_]
    return cell.marker_faction if cell.ground_faction == NONE else cell.ground_faction


@kernel
def _find_targets(board: Board, state: State, scratch: Scratch, mandated: bool, listing: bool) -> bool:
    """Offer the hexes that can be attacked, with armor if `mandated`. Without `listing`, say whether there is one."""
    for unit in members(state.armies[state.phasing].fielded):
        counter, sides = state.counters[unit], 0  # one bit for each direction, found without a branch
        for direction in range(DIRECTIONS):
            sides |= has_enemy_piece(state, state.phasing, board.hexes[counter.place].sides[direction].to) << direction
        sides *= not (counter.acted | (mandated & (counter.kind != Kind.ARMOR)))
        while sides:
            side = board.hexes[counter.place].sides[lowest_bit(sides)]
            sides &= sides - 1
            target = side.to
            if not is_enemy(defender_of(state, target), state.phasing) or state.attacked[target]:
                continue
            if listing and is_offered(scratch.offers, FIRST_PLACE + target):
                continue
            if not _may_assault(board, state, scratch, unit, side.kind, target):
                continue
            if not _is_enough(board, state, counter.attack, target):
                find_ready(board, state, scratch, target)
                if not _is_enough(
                    board, state, muster(board, state, scratch, target, unit if mandated else NONE), target
                ):
                    continue
            if not listing:
                return True
            offer_place(scratch, target)
    return False


@kernel
def can_attack_with_armor(board: Board, state: State, scratch: Scratch) -> bool:
    """Whether the phasing faction could carry out a Mandated Offensive (15.20)."""
    return _find_targets(board, state, scratch, True, False)


@kernel
def offer_targets(board: Board, state: State, scratch: Scratch) -> None:
    mandated = state.agenda.frames[state.agenda.depth - 1].mode == Mode.MANDATED
    if not mandated:
        offer_option(scratch, Option.DONE)
    _find_targets(board, state, scratch, mandated, True)


@kernel
def do_target(state: State, action: int) -> None:
    if action == Option.DONE:
        finish(state)
        return
    battle, target = state.battle, action - FIRST_PLACE
    battle.mandated = state.agenda.frames[state.agenda.depth - 1].mode == Mode.MANDATED
    if battle.mandated:
        finish(state)
    battle.target = battle.defenders_at = target
    battle.defender = defender_of(state, target)
    state.attacked[target] = True
    ask(state, Step.RESOLVE, state.phasing)
    if state.cells[target].first != NONE:
        ask(state, Step.DEFENCE_SUPPORT, battle.defender)
    break_policies_of(state, target)
    if state.cells[target].first != NONE:
        ask(state, Step.ATTACK_SUPPORT, state.phasing)
    ask(state, Step.CHOOSE_ATTACKERS, state.phasing)


STEPS.decision(Step.ATTACK, offer_targets, do_target)
STEPS.words(Step.ATTACK, "Choose a hex to attack ({occasion}).", hex="Attack {picked}", done="Make no more attacks")


@kernel
def offer_attackers(board: Board, state: State, scratch: Scratch) -> None:
    """A unit is offered only if the attack can still reach the least odds with it."""
    target = state.battle.target
    find_ready(board, state, scratch, target)
    chosen = gather_attackers(board, state, scratch, NONE)
    hq = best_support(board, state, scratch, target)
    if chosen > 0 and _is_enough(board, state, chosen + (0 if hq == NONE else state.counters[hq].attack), target):
        offer_option(scratch, Option.DONE)
    candidates, armor_first = 0, state.battle.mandated and chosen == 0
    for index in range(scratch.ready.count):
        unit = scratch.ready.units[index]
        gather_attackers(board, state, scratch, NONE)
        if not _may_join(board, state, scratch.force, unit) or (
            armor_first and state.counters[unit].kind != Kind.ARMOR
        ):
            continue
        enough = _is_enough(board, state, chosen + state.counters[unit].attack, target)
        if enough or _is_enough(board, state, muster(board, state, scratch, target, unit), target):
            offer_counter(scratch, unit)
            candidates += 1
    if candidates > 1 and not armor_first:
        offer_option(scratch, Option.EVERYTHING)


@kernel
def do_attacker(board: Board, state: State, scratch: Scratch, action: int) -> None:
    if action >= FIRST_COUNTER:
        state.counters[action - FIRST_COUNTER].role = Role.ATTACKER
        return
    finish(state)
    if action == Option.EVERYTHING:
        find_ready(board, state, scratch, state.battle.target)
        muster(board, state, scratch, state.battle.target, NONE)
        for index in range(scratch.force.count):
            state.counters[scratch.force.units[index]].role = Role.ATTACKER


STEPS.decision(Step.CHOOSE_ATTACKERS, offer_attackers, do_attacker)
STEPS.words(
    Step.CHOOSE_ATTACKERS,
    "Choose the units that attack {target} (4.2.1).",
    unit="Add {picked} to the attack",
    everything="Attack with everything",
    done="Attack with those chosen",
)


@kernel
def offer_attack_support(board: Board, state: State, scratch: Scratch) -> None:
    target = state.battle.target
    total = gather_attackers(board, state, scratch, NONE)
    if _is_enough(board, state, total, target):
        offer_option(scratch, Option.DONE)
    for index in range(board.num_hqs):
        hq = board.hqs[index]
        if may_support(board, state, scratch, hq, target) and _is_enough(
            board, state, total + state.counters[hq].attack, target
        ):
            offer_counter(scratch, hq)


@kernel
def may_defend(board: Board, state: State, scratch: Scratch, hq: int, target: int) -> bool:
    """Whether the HQ may give Ranged Support to the defence of the target now."""
    return (
        not state.counters[hq].acted
        and could_defend(board, state, scratch, hq, target)
        and find_kind(state, target, Kind.HQ) == NONE
    )


@kernel
def offer_defence_support(board: Board, state: State, scratch: Scratch) -> None:
    offer_option(scratch, Option.DONE)
    for index in range(board.num_hqs):
        if may_defend(board, state, scratch, board.hqs[index], state.battle.target):
            offer_counter(scratch, board.hqs[index])


@kernel
def do_support(state: State, frame: Frame, action: int) -> None:
    if action != Option.DONE:
        hq = state.counters[action - FIRST_COUNTER]
        hq.role = Role.ATTACKER if frame.step == Step.ATTACK_SUPPORT else Role.DEFENDER
        hq.ranged = True
    finish(state)


STEPS.decision(Step.ATTACK_SUPPORT, offer_attack_support, do_support)
STEPS.words(
    Step.ATTACK_SUPPORT,
    "You may support the attack on {target} with an HQ (4.2.1.2).",
    unit="Support the attack with {picked}",
    done="Attack without support",
)
STEPS.decision(Step.DEFENCE_SUPPORT, offer_defence_support, do_support)
STEPS.words(
    Step.DEFENCE_SUPPORT,
    "{target} is attacked. You may support it with an HQ, but then it cannot retreat (4.2.1.2).",
    unit="Support the defence with {picked}",
    done="Defend without support",
)


@kernel
def support_of(board: Board, state: State, role: int) -> int:
    """The HQ that gives Ranged Support to one side of the battle, or NONE."""
    for index in range(board.num_hqs):
        hq = state.counters[board.hqs[index]]
        if hq.role == role and hq.ranged:
            return board.hqs[index]
    return NONE
