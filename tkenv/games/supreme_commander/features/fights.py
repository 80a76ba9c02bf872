"""What battles are worth: those that a move would make possible, and those that have been declared."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.attacks import may_join
from ..rules.board import WIDEST, Board, distance, is_land
from ..rules.numbering import NOWHERE
from ..rules.pieces import STACKING_LIMIT, is_armor, is_present, load_of, steps_of, strength_of
from ..rules.state import Engagement, Force, Scratch, State, stack
from ..rules.strength import (
    NO_SUPPLY,
    add_defenders,
    add_paratroops,
    can_attack,
    hexside_defence,
    join,
    may_support,
    open_engagement,
    terrain_defence,
    weather_modifier,
    weigh,
    weigh_units,
)
from ..rules.terms import ATTACKER, CLEAR, DEFENDER, NUM_REASONS, Kind
from .camps import Camps, is_settled, mark_of
from .rows import Row
from .survey import Survey, worth_of
from .tables import MOST_STEPS, FeatureTables, odds_index

GROUND = 0.25  # the worth of clearing any hex
EVERYONE, FOLLOW_UP = -2, 1.6


@kernel
def stake_of(board: Board, state: State, hex_: int) -> float:
    city = board.hexes[hex_].city
    return GROUND + (0.0 if city == NONE else worth_of(board, state, city))


@kernel
def worth_at(tables: FeatureTables, column: int, modifier: int, steps: int, stake: float) -> float:
    """To the attacker."""
    odds, steps = tables.odds[odds_index(column, modifier)], min(steps, MOST_STEPS)
    return odds.harms[steps] - odds.self_harm + stake * odds.clears[steps]


@kernel
def stack_strength(board: Board, state: State, force: Force, hex_: int, unit: int, role: int, but: int) -> int:
    """Of the unit, if any, with those that will stay in the hex; without terrain. `force` is left as they are."""
    force.count, force.hq, total = 0, NONE, 0
    if unit != NONE:
        join(force, unit)
    for other in stack(state, hex_):
        able = can_attack(board, state, other) if role == ATTACKER else is_present(board, state, other)
        if other != unit and other != but and able and is_settled(board, state, other):
            join(force, other)
    if force.count:
        weigh_units(board, state, force, role, NOWHERE, True)
        for reason in range(NUM_REASONS):
            total += force.parts[reason]
    return total


@kernel
def blows_of(board: Board, state: State, force: Force) -> float:
    """How many attacks it is good for: in clear weather, armor can follow up (14.0)."""
    for index in range(force.count * (board.days[state.turn].weather == CLEAR)):
        if is_armor(board, state, force.units[index]):
            return FOLLOW_UP
    return 1.0


@kernel
def _rate_target(board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, target: int) -> None:
    """What our other units can do to an enemy stack as they stand."""
    mark, spot, flanks, hq, best, blows = camps.marks[target], survey.spots[target], 0, 0, -99, 1.0
    for edge in board.hexes[target].sides:
        if is_land(edge) and state.cells[edge.to].units & ~survey.opponents:
            strength = stack_strength(
                board, state, camps.engagement.forces[ATTACKER], edge.to, NONE, ATTACKER, camps.subject
            )
            flanks += strength > 0 and survey.spots[edge.to].contacts == 1
            if strength and strength - hexside_defence(board, state, edge.to, target, False) > best:
                best = strength - hexside_defence(board, state, edge.to, target, False)
                blows = blows_of(board, state, camps.engagement.forces[ATTACKER])
    for index in range(camps.num_hqs):
        unit = camps.hqs[index]
        strength = strength_of(board, state, unit)
        if unit != camps.subject and state.counters[unit].nation == state.counters[camps.subject].nation:
            away = distance(board, state.counters[unit].place, target) - 2 * (not is_settled(board, state, unit))
            hq = max(hq, (strength + 1) // 2 * (away <= strength))
    mark.rated, mark.edge, mark.best = True, flanks + hq, 0.0
    if best > -99:
        column, stake = best + max(0, flanks - 1) + hq - spot.defence, stake_of(board, state, target)
        mark.best = max(
            0.0, blows * worth_at(tables, column, weather_modifier(board, state, target), spot.steps, stake)
        )


@kernel
def _partner(board: Board, state: State, camps: Camps, hex_: int, room: int) -> int:
    """The strength of the best unit that has not moved and could probably get there."""
    best = 0
    for index in range(camps.num_near):
        other = camps.near[index]
        counter, strength = state.counters[other], strength_of(board, state, other)
        if (
            strength > best
            and not counter.asked
            and load_of(board, other) <= room
            and board.prints[other].kind != Kind.HQ
        ):
            tied = state.cells[counter.place].zones & state.relations[counter.nation].foes != 0
            most = board.prints[other].moves[counter.face] - 1 - tied
            best = strength if distance(board, counter.place, hex_) <= max(most, most >= 0) else best
    return best


@kernel
def write_contact(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, hex_: int, row: Row
) -> None:
    """For the subject in a hex beside the enemy. The row says whether it is supplied."""
    unit, force, load = camps.subject, camps.engagement.forces[ATTACKER], 0
    foes, alone = state.relations[state.counters[unit].nation].foes, state.cells[hex_].count == (camps.origin == hex_)
    strength = camps.attack if alone else stack_strength(board, state, force, hex_, unit, ATTACKER, NONE)
    blows = camps.blows if alone else blows_of(board, state, force)
    for index in range(0 if alone else force.count):
        load += load_of(board, force.units[index])
    strength += (NO_SUPPLY - 1) * (row.supplied == 0)
    partner = _partner(board, state, camps, hex_, STACKING_LIMIT - (load_of(board, unit) if alone else load))
    for edge in board.hexes[hex_].sides:
        if is_land(edge) and state.cells[edge.to].units & foes:
            mark, spot = camps.marks[mark_of(camps, edge.to)], survey.spots[edge.to]
            if not mark.rated:
                _rate_target(board, tables, state, survey, camps, edge.to)
            column = strength + mark.edge - spot.defence - hexside_defence(board, state, hex_, edge.to, False)
            modifier, stake = weather_modifier(board, state, edge.to), stake_of(board, state, edge.to)
            row.prospect = max(row.prospect, blows * worth_at(tables, column, modifier, spot.steps, stake) - mark.best)
            row.promise = max(
                row.promise, blows * worth_at(tables, column + partner, modifier, spot.steps, stake) - mark.best
            )
            row.flanking = alone and survey.spots[hex_].contacts == 1 and mark.best > 0


@kernel
def _losses(tables: FeatureTables, threat: int, defence: int, steps: int, modifier: int) -> float:
    """Less the attacker's, if it is worth attacking at all."""
    return max(0.0, worth_at(tables, threat - defence, modifier, steps, GROUND)) if steps else 0.0


@kernel
def write_risk(
    board: Board, tables: FeatureTables, state: State, survey: Survey, camps: Camps, hex_: int, row: Row
) -> None:
    unit, spot, force = camps.subject, survey.spots[hex_], camps.engagement.forces[DEFENDER]
    threat, modifier = spot.first + spot.second + spot.bonus + 1, weather_modifier(board, state, hex_)
    ground, steps = terrain_defence(board, state, hex_) + NO_SUPPLY * (row.supplied == 0), steps_of(board, state, unit)
    row.threat = threat / 16
    if state.cells[hex_].count == (camps.origin == hex_):
        row.risk = _losses(tables, threat, camps.defence + ground, steps, modifier)
        return
    without, others = stack_strength(board, state, force, hex_, NONE, DEFENDER, unit), 0
    for index in range(force.count):
        others += steps_of(board, state, force.units[index])
    together = stack_strength(board, state, force, hex_, unit, DEFENDER, NONE)
    before = _losses(tables, threat, without + ground, others, modifier)
    row.risk = _losses(tables, threat, together + ground, others + steps, modifier) - before


@kernel
def rate_engagement(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, engagement: Engagement, air: int, row: Row
) -> float:
    """Write its odds, and return its worth to the attacker."""
    column, defence, steps = weigh(board, state, scratch, engagement), engagement.forces[DEFENDER], 0
    for index in range(defence.count):
        steps += steps_of(board, state, defence.units[index])
    modifier, stake = weather_modifier(board, state, engagement.target) + air, stake_of(board, state, engagement.target)
    odds = tables.odds[odds_index(column, modifier)]
    row.column, row.prize, row.self_harm = column / WIDEST, (stake - GROUND) / 4, odds.self_harm
    row.harm, row.clears = odds.harms[min(steps, MOST_STEPS)], odds.clears[min(steps, MOST_STEPS)]
    return worth_at(tables, column, modifier, steps, stake)


@kernel
def _best_hq(board: Board, state: State, force: Force, target: int) -> int:
    best = NONE
    for unit in members(state.troops):
        if board.prints[unit].kind == Kind.HQ and may_support(board, state, force, target, unit):
            best = unit if best == NONE or strength_of(board, state, unit) > strength_of(board, state, best) else best
    return best


@kernel
def add_headquarters(board: Board, state: State, engagement: Engagement) -> None:
    """Each side's best, where it has not chosen."""
    for force in engagement.forces:
        if force.hq == NONE:
            force.hq = _best_hq(board, state, force, engagement.target)


@kernel
def rate_attack(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    camps: Camps,
    origin: int,
    target: int,
    extra: int,
    row: Row,
) -> float:
    """From one hex, with those that have joined; and with the unit `extra`, or with EVERYONE that could."""
    engagement = camps.engagement
    open_engagement(engagement, origin, target)
    for unit in stack(state, origin):
        joins = (extra == EVERYONE and may_join(board, state, camps.faction, unit, target)) or unit == extra
        if joins or state.counters[unit].aim == target:
            join(engagement.forces[ATTACKER], unit)
    if engagement.forces[ATTACKER].count == 0:
        return -9.0
    add_paratroops(board, state, engagement)
    add_defenders(board, state, engagement, False)
    add_headquarters(board, state, engagement)
    return rate_engagement(board, tables, state, scratch, engagement, 0, row)


@kernel
def write_best_attack(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, camps: Camps, target: int, row: Row
) -> None:
    best, source = -9.0, NOWHERE
    for edge in board.hexes[target].sides:
        if is_land(edge) and state.cells[edge.to].units & ~state.cells[target].units:
            worth = rate_attack(board, tables, state, scratch, camps, edge.to, target, EVERYONE, row)
            best, source = (worth, int(edge.to)) if worth > best else (best, source)
    row.gain = rate_attack(board, tables, state, scratch, camps, source, target, EVERYONE, row)
