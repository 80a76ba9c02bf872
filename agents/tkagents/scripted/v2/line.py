"""The line to hold: a post before each group of the enemy, on the side toward the capital that it threatens."""

import math

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.v2.distances import FAR, Distances, city_near, way_between
from tkagents.scripted.v2.garrisons import MUST
from tkagents.scripted.v2.landmarks import capital_of, france_stands
from tkagents.scripted.v2.plan import Duty, Plan, Stack, Stance, Tasks, add_task
from tkenv.games.totaler_krieg.features.snapshot import is_foe
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.features.theatres import Theatre
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import distance, is_neutral
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, WESTERN, Hexside, Status
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

WEST_WALL = 10.0  # more urgency for the posts that cover Germany while her army is in Russia
DONE = 1000  # added to the depth of a stack that a post faces


@kernel
def home_of(board: Board, tables: FeatureTables, state: State, faction: int, hex_: int) -> int:
    """The capital that the faction defends at a hex, or NONE."""
    area = state.areas[board.hexes[hex_].area]
    if area.status == Status.ACTIVE and area.faction == faction and not area.dependent:
        return capital_of(board, area.country)
    if faction != WESTERN:
        return capital_of(board, board.powers.germany if faction == AXIS else board.powers.russia)
    france = board.powers.france
    if france != NONE and tables.theatres[board.hexes[hex_].area] != Theatre.AFRICA and not state.displays.vichy:
        return capital_of(board, france) if state.areas[france].faction == WESTERN else NONE
    return NONE


@kernel
def _depth(board: Board, tables: FeatureTables, distances: Distances, hex_: int, home: int) -> int:
    """How far forward a hex is. Russia's rear lies toward Moscow, and also away from Berlin."""
    depth = way_between(board, tables, distances, hex_, home)
    if depth == FAR or home != capital_of(board, board.powers.russia):
        return depth
    berlin = capital_of(board, board.powers.germany)
    return (
        depth if berlin == NONE else max(depth + distance(board, home, berlin) - distance(board, hex_, berlin), 0) // 2
    )


@kernel
def _step_toward(board: Board, tables: FeatureTables, state: State, distances: Distances, hex_: int, home: int) -> int:
    """The neighbour that is nearest to `home`; of two such, the one with the better cover."""
    best, least = hex_, 2 * _depth(board, tables, distances, hex_, home) + 1
    for side in board.hexes[hex_].sides:
        if side.kind != Hexside.SEA and not is_neutral(board, state, side.to):
            covered = board.hexes[side.to].shift + board.side_shift[side.kind] > 0
            cost = 2 * _depth(board, tables, distances, side.to, home) - covered
            if cost < least:
                best, least = side.to, cost
    return best


@kernel
def _post_before(
    board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan, stack: Stack
) -> int:
    home, post = home_of(board, tables, state, plan.faction, stack.hex), stack.hex
    if way_between(board, tables, distances, post, home) == FAR:
        return post
    stance = plan.fronts[tables.theatres[board.hexes[post].area]].stance
    for _ in range(3 if stance == Stance.FALL_BACK and stack.depth > 8 else 1):
        post = _step_toward(board, tables, state, distances, post, home)
    for _ in range(3):
        if is_foe(state.cells[post].ground_faction, plan.faction):
            post = _step_toward(board, tables, state, distances, post, home)
    return post


@kernel
def _danger(board: Board, plan: Plan, hex_: int, garrisons: int) -> float:
    """From 0 to 1, as the enemy nears one of the places that the plan garrisons."""
    nearest = 8
    for index in range(garrisons):
        nearest = min(nearest, distance(board, hex_, plan.tasks.of[index].hex))
    return 1 - nearest / 8


@kernel
def _foremost(plan: Plan) -> int:
    """The stack that has come farthest and that no post faces yet, or NONE."""
    best, least = NONE, DONE
    for index in range(plan.num_stacks):
        if plan.stacks[index].depth < least:
            best, least = index, plan.stacks[index].depth
    return best


@kernel
def _gather_group(board: Board, plan: Plan, leader: Stack) -> int:
    """The steps of a stack, of those beside it and of those close behind it, which one post will face."""
    steps, depth = 0, leader.depth
    for index in range(plan.num_stacks):
        stack = plan.stacks[index]
        if stack.depth < DONE and distance(board, stack.hex, leader.hex) <= 1 + (stack.depth >= depth + 2):
            steps += stack.steps
            stack.depth += DONE
    return steps


@kernel
def _is_screened(board: Board, plan: Plan, leader: Stack) -> bool:
    """Whether others of the enemy stand well in front of a stack."""
    screened = False
    for index in range(plan.num_stacks):
        stack = plan.stacks[index]
        ahead = leader.depth % DONE - stack.depth % DONE
        screened |= stack.steps > 0 and ahead >= 2 and distance(board, stack.hex, leader.hex) <= min(ahead + 1, 8)
    return screened


@kernel
def _turns_back_on_france(board: Board, state: State, plan: Plan) -> bool:
    return plan.strategy == Strategy.EAST_FIRST and plan.main == Theatre.EAST and france_stands(board, state)


@kernel
def _is_allys_concern(board: Board, state: State, faction: int, hex_: int) -> bool:
    area = state.areas[board.hexes[hex_].area]
    return faction == WESTERN and area.faction == SOVIET and area.status == Status.ACTIVE


@kernel
def _eastern_depth(board: Board, tables: FeatureTables, distances: Distances, faction: int, hex_: int) -> int:
    home = capital_of(board, board.powers.germany if faction == AXIS else board.powers.russia)
    return _depth(board, tables, distances, hex_, home)


@kernel
def find_spearheads(board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan) -> None:
    """Only the war between Germany and Russia has the room for an army to be outflanked in."""
    total = 0
    for index in range(plan.num_stacks):
        stack = plan.stacks[index]
        russian = state.cells[stack.hex].ground_faction == SOVIET
        counts = russian or (plan.faction == SOVIET and tables.theatres[board.hexes[stack.hex].area] == Theatre.EAST)
        stack.depth = _eastern_depth(board, tables, distances, plan.faction, stack.hex) if counts else FAR
        total += stack.attack * (stack.depth < FAR)
    plan.spearheads, ahead = NONE, 0
    while plan.spearheads < FAR and 4 * ahead <= total:
        plan.spearheads += 1
        for index in range(plan.num_stacks):
            ahead += plan.stacks[index].attack * (plan.stacks[index].depth == plan.spearheads < FAR)


@kernel
def fall_back(board: Board, tables: FeatureTables, distances: Distances, plan: Plan, tasks: Tasks, first: int) -> None:
    """Give up, more or less, those tasks from `first` on that the enemy's spearheads have passed. Not a capital."""
    for number in range(first, tasks.count if plan.spearheads < FAR else 0):
        task = tasks.of[number]
        if task.theatre == Theatre.EAST and task.urgency < MUST:
            depth = _eastern_depth(board, tables, distances, plan.faction, task.hex)
            task.urgency -= max(plan.priorities.exposure, 0.0) * min(max(depth - plan.spearheads - 2, 0), 12)


@kernel
def draw_line(board: Board, tables: FeatureTables, state: State, distances: Distances, plan: Plan) -> None:
    """The garrisons have been planned."""
    garrisons = plan.tasks.count
    for index in range(plan.num_stacks):
        stack = plan.stacks[index]
        stack.depth = _depth(
            board, tables, distances, stack.hex, home_of(board, tables, state, plan.faction, stack.hex)
        )
        stack.depth += DONE * (stack.steps == 0 or _is_allys_concern(board, state, plan.faction, stack.hex))
    index = _foremost(plan)
    while index != NONE:
        leader = plan.stacks[index]
        post = _post_before(board, tables, state, distances, plan, leader)
        for side in board.hexes[post].sides:  # the enemy is on a Beachhead
            post = side.to if not board.hexes[post].land and distances.nearest[side.to] != NONE else post
        theatre = tables.theatres[board.hexes[post].area]
        steps = _gather_group(board, plan, leader)
        share = plan.fronts[tables.theatres[board.hexes[leader.hex].area]].share * steps
        city = city_near(board, tables, distances, post) if share > 0 else NONE
        if city != NONE and plan.fronts[theatre].stance != Stance.IGNORE:
            urgency = plan.priorities.post + plan.priorities.danger * _danger(board, plan, leader.hex, garrisons)
            urgency += plan.priorities.mass * math.log2(steps / 4) - plan.priorities.rear * _is_screened(
                board, plan, leader
            )
            urgency += WEST_WALL * (theatre != Theatre.EAST and _turns_back_on_france(board, state, plan))
            room = int(share * (2.5 if plan.faction == WESTERN else 6) + 1)
            add_task(plan.tasks, Duty.LINE, post, city, theatre, urgency, plan.priorities.post_fade / share, room)
        index = _foremost(plan)
