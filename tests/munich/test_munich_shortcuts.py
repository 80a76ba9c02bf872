"""What makes Munich War quick gives the same answers as the slow way."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

import tkagents
import tkenv
from munich_positions import CHARTS, TANKS, line, position, reach, row, unit
from tkenv.engine.actions import Offers
from tkenv.engine.agenda import top
from tkenv.engine.observer import Observer
from tkenv.engine.prizes.tables import FAR
from tkenv.engine.threads import ThreadPool
from tkenv.games.munich_war.fast.flooding import flood, trace_back
from tkenv.games.munich_war.fast.supply_lines import finds_line, has_line, trace_lines
from tkenv.games.munich_war.game import GAME
from tkenv.games.munich_war.rules.air import air_in, fly_out, is_launch_hex, may_bomb_city
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.hex_sets import FIRST_WORD, SHIFTS, HexSet, across, has
from tkenv.games.munich_war.rules.marching import offer_found, retrace, spread, walk
from tkenv.games.munich_war.rules.numbering import EDGE, GRID, NUM_HEXES
from tkenv.games.munich_war.rules.pieces import has_nation, is_known
from tkenv.games.munich_war.rules.politics import intrude
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import ALLIED, AXIS, FIRST_PLACE, Cause, Kind, Mode, Option, Status, Step
from tkenv.games.munich_war.rules.tracing import can_trace
from tkenv.games.munich_war.rules.victory import PAR, points_of
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE, RecordArray, copy_of
from tkenv.jit.shifts import Masks, shift_plainly

SCENARIOS = pytest.mark.parametrize("scenario", ["munich-little-entente", "munich-general-war"])


@cache
def sample(scenario):
    """The rules, and some positions with their features, between scripted bots that blunder often."""
    games, bot, rng = tkenv.VectorGame(scenario, 4, seed=3), tkagents.load("scripted"), np.random.default_rng(0)
    positions = []
    for step in range(1200):
        batch, slot = games.observe(features=True), step // 3 % 4
        if step % 3 == 0:
            span = slice(*batch.offsets[slot : slot + 2])
            features = batch.actions[span], batch.features[span], batch.state_features[slot]
            positions.append((copy_of(games._table.state(slot)), *(each.copy() for each in features)))
        blunders = batch.actions[rng.integers(batch.offsets[:-1], batch.offsets[1:])]
        games.step(np.where(rng.random(4) < [0.05, 0.1, 0.3, 1], blunders, bot.act_batch(games, np.arange(4))))
    return games._rules, positions


def moves(scenario):
    """Each position in which a unit moves, in fair weather and in storms."""
    rules, positions = sample(scenario)
    for number, (original, *_) in enumerate(positions):
        state, mover = copy_of(original), top(original.agenda).unit
        if top(state.agenda).step == Step.MOVE and state.counters[mover].place < NUM_HEXES:
            state.storms = number % 2
            yield rules.board, state, mover


def as_set(words, first):
    return set(np.flatnonzero(np.unpackbits(np.array(words[first:], "<i8").view(np.uint8), bitorder="little")).tolist())


@kernel
def search(board: Board, state: State, scratch: Scratch, mover: int, points: int, fresh: bool, quick: bool) -> None:
    wipe(state.trail)
    if quick:
        flood(board, state, scratch, mover, points, fresh)
    else:
        spread(board, state, scratch, mover, points, fresh, EDGE)
        offer_found(board, state, scratch, mover)


@kernel
def march(
    board: Board, state: State, after: State, scratch: Scratch, mover: int, goal: int, points: int, how: int
) -> bool:
    """By the way of a whole plain search (0), of one that ends at the goal (1), or of `trace_back` if it has one."""
    overwrite(after, state)
    scratch.log.count = 0
    if how < 2:
        spread(board, after, scratch, mover, points, True, goal if how else EDGE)
        retrace(board, after, scratch, after.counters[mover].place, goal)
    elif not trace_back(board, after, scratch, mover, goal, points):
        return False
    intrude(board, after, scratch, after.countries[board.prints[mover].nation].side, goal)
    walk(board, after, scratch, mover, goal, Cause.MOVE)
    return True


@kernel
def count_supplied(board: Board, state: State, scratch: Scratch, mover: int, wanted: HexSet) -> tuple[int, int]:
    """In how many of the hexes the unit has supply, and how often a shortcut differs from the plain search."""
    supplied, differing = 0, 0
    trace_lines(board, state, scratch, mover, wanted)
    for hex_ in range(NUM_HEXES):
        if has(wanted, hex_):
            plain = can_trace(board, state, scratch, mover, hex_)
            supplied, differing = supplied + plain, differing + (plain != has_line(board, state, scratch, mover, hex_))
    for hex_ in range(NUM_HEXES):
        if has(wanted, hex_):
            differing += can_trace(board, state, scratch, mover, hex_) != finds_line(board, state, scratch, mover, hex_)
    return supplied, differing


def test_shifts_in_vector_instructions_equal_those_of_whole_numbers():
    rng, masks = np.random.default_rng(0), Masks()
    for _ in range(200):
        sparse = np.bitwise_and.reduce(rng.integers(-(2**63), 2**63, (2, 11))).tolist()
        masks.rising[:], masks.falling[:], words = sparse[:4], sparse[4:8], sparse[8:]
        assert across(masks, *words) % 2**64 == shift_plainly(masks, SHIFTS, *words)


@SCENARIOS
def test_a_flood_finds_the_hexes_and_the_costs_of_the_plain_search(scenario):
    scratch, found = Scratch(), 0
    for board, state, mover in moves(scenario):
        for points, fresh in ((0, True), (1, False), (2, True), (7, False), (8, True), (14, True), (24, True)):
            results = []
            for quick in (False, True):
                scratch.offers = Offers()
                search(board, state, scratch, mover, points, fresh, quick)
                results.append(
                    (scratch.offers.count, scratch.offers.used, scratch.offers.words[:], bytes(state.trail)[1::2])
                )
            assert results[0] == results[1]
            found += scratch.offers.count
    assert found > 10_000


@SCENARIOS
def test_a_way_that_is_traced_back_has_the_effects_of_the_plain_one(scenario):
    scratch, after, traced = Scratch(), State(), Counter()
    for board, state, mover in moves(scenario):
        scratch.offers, points = Offers(), top(state.agenda).amount
        search(board, state, scratch, mover, points, True, True)
        for goal in as_set(scratch.offers.words, FIRST_PLACE // 64):
            results = []
            for how in range(3):
                if march(board, state, after, scratch, mover, goal, points, how):
                    results.append((bytes(after.cells), bytes(after.counters), scratch.log.count))
            assert all(each == results[0] for each in results)
            traced[len(results) == 3] += 1
    assert traced[True] > traced[False] > 20


@pytest.mark.parametrize(("movement", "last"), [(12, "0505"), (13, "0605")])
def test_units_on_either_side_of_the_floods_limit_move_as_the_chart_says(movement, last):
    """Four hexes at 3 points each, and then one of road at a half."""
    charts = CHARTS | {"terrain": CHARTS["terrain"] | {"clear": {"foot": 9, "mechanized": 3, "shift": 0}}}
    tanks = unit("G1", "0105", **TANKS | {"values": f"6+-4-{movement}"})
    game = position(tanks, unit("C0", "1209"), charts=charts, rail=[line(5, 5, 6)])
    assert max(reach(game, "G1") & set(row(5, 1, 12))) == last


@SCENARIOS
def test_lines_of_supply_are_those_of_the_plain_search(scenario):
    scratch, rng, supplied, asked = Scratch(), np.random.default_rng(0), 0, 0
    for board, state, mover in moves(scenario):
        anywhere = rng.integers(NUM_HEXES)
        for centre, count in ((state.counters[mover].place, 60), (anywhere, 30), (anywhere, 1)):
            wanted, near = (
                HexSet(),
                centre + rng.integers(-4, 5, count) + len(GRID.columns) * rng.integers(-4, 5, count),
            )
            for hex_ in set(near.clip(0, NUM_HEXES - 1).tolist()):
                wanted.words[FIRST_WORD + hex_ // 64] |= 1 << hex_ % 64
                asked += 1
            found, differing = count_supplied(board, state, scratch, mover, wanted)
            assert differing == 0
            supplied += found
    assert 0.1 < supplied / asked < 0.9


def in_range(board, state, plane, invading):
    """16.3 and 5.1, hex by hex."""
    model = board.prints[plane]
    reached = front = {
        hex_ for hex_ in board.sites[: board.num_sites] if is_launch_hex(board, state, model.nation, hex_)
    }

    def may_fly(here, to):
        below, ahead = board.hexes[here].country, board.hexes[to].country
        if state.countries[below].status == Status.NEUTRAL:
            return ahead == below
        victim = invading and board.lands[model.nation].invades >> ahead & 1
        return state.countries[ahead].status != Status.NEUTRAL or victim

    for _ in range(model.faces[state.counters[plane].reduced].movement):
        steps = ((here, edge.to) for here in front for edge in board.hexes[here].sides)
        front = {to for here, to in steps if to != EDGE and to not in reached and may_fly(here, to)}
        reached = reached | front
    return reached


@SCENARIOS
def test_air_units_reach_the_hexes_in_their_range(scenario):
    (rules, positions), scratch, found = sample(scenario), Scratch(), 0
    planes = [number for number, model in enumerate(rules.board.prints) if model.kind == Kind.AIRSTRIKE]
    for number, (state, *_) in enumerate(positions[::2]):
        plane, invading = planes[number % len(planes)], number % 3 > 0
        if state.countries[rules.board.prints[plane].nation].status == Status.BELLIGERENT:
            fly_out(rules.board, state, scratch, plane, NONE, invading)
            reached = as_set(scratch.flood.reached.words, FIRST_WORD)
            assert reached == in_range(rules.board, state, plane, invading)
            found += len(reached)
    assert found > 5000


@SCENARIOS
def test_air_targets_are_those_of_a_look_at_every_hex_in_range(scenario):
    (rules, positions), checked = sample(scenario), 0
    for state, actions, *_ in positions:
        board, frame = rules.board, top(state.agenda)
        if frame.step != Step.AIR_TARGET:
            continue
        side, model = frame.faction, board.prints[frame.unit]
        free = {hex_ for hex_ in in_range(board, state, frame.unit, True) if air_in(board, state, side, hex_) == NONE}
        if frame.mode == Mode.ANYWHERE:
            targets = free
        elif model.kind == Kind.AIRLIFT:
            targets = {hex_ for hex_ in free if has_nation(board, state, hex_, model.nation)}
        else:
            targets = {hex_ for hex_ in free if state.cells[hex_].side not in (NONE, side)}
            targets |= {hex_ for hex_ in free if may_bomb_city(board, state, side, hex_)}
        options = {Option.STAY, Option.ELSEWHERE} if free - targets and model.kind == Kind.AIRSTRIKE else {Option.STAY}
        assert set(actions.tolist()) == options | {FIRST_PLACE + hex_ for hex_ in targets}
        checked += 1
    assert checked > 5


@SCENARIOS
def test_the_score_is_the_difference_in_points(scenario):
    rules, positions = sample(scenario)
    leads = [points_of(rules.board, state, AXIS) - points_of(rules.board, state, ALLIED) for state, *_ in positions]
    assert [rules.score(state) + PAR for state, *_ in positions] == leads
    assert len(set(leads)) > 5


@SCENARIOS
def test_features_do_not_depend_on_what_was_observed_before(scenario):
    (rules, positions), states = sample(scenario), RecordArray(State, 1)
    for state, actions, rows, overview in positions:
        states[0], observer = state, Observer(rules, states, ThreadPool())
        fresh = observer._write_features(np.zeros(1, np.int64), actions, np.array([0, len(actions)]))
        assert np.array_equal(fresh[0], rows)
        assert np.array_equal(fresh[1][0], overview)


def stacks_of(board, state, side):
    """Each one's hex, its units from the top down, and its attack as the other side sees it."""
    for hex_ in {counter.place for counter in state.counters[: board.num_counters]}:
        units = [state.cells[hex_].top]
        while units[-1] != NONE and state.counters[units[-1]].below != NONE:
            units.append(state.counters[units[-1]].below)
        if state.cells[hex_].side == side:
            faces = [board.prints[each].faces[state.counters[each].reduced] for each in units]
            known = [is_known(board, state, each, 1 - side) for each in units]
            yield hex_, units, sum(face.attack if seen else 2 for face, seen in zip(faces, known, strict=True))


def prizes_of(rules, state):
    """Each one's hex, its points and its country, and the distances to it."""
    for prize, hex_ in enumerate(rules.tables.prizes.hexes[: rules.tables.prizes.count]):
        site = rules.board.hexes[hex_]
        country = state.countries[site.country]
        wanted = site.objective and (country.side == ALLIED or country.status == Status.NEUTRAL)
        points = site.centre + (2 if wanted else site.points + 2 * (hex_ == rules.board.mannerheim))
        if country.status != Status.NEUTRAL:
            yield hex_, points, country, lambda start, prize=prize: rules.tables.prizes.distances[start].to[prize]


@SCENARIOS
def test_a_hexs_bearings_are_those_of_a_plain_look_at_every_stack_and_prize(scenario):
    (rules, positions), checked = sample(scenario), 0
    for state, actions, rows, _ in positions[::3]:
        frame = top(state.agenda)
        if frame.step != Step.MOVE or state.counters[frame.unit].place >= NUM_HEXES:
            continue
        side, start = frame.faction, state.counters[frame.unit].place
        enemies, goals, wards = list(stacks_of(rules.board, state, 1 - side)), [], []
        for hex_, points, country, away in prizes_of(rules, state):
            cell, objective = state.cells[hex_], rules.board.hexes[hex_].objective
            if cell.holder != side or (objective and side == AXIS != cell.side and country.side == ALLIED):
                goals.append((points, away))
            else:
                nearest = min([away(place) for place, _, attack in enemies if attack], default=FAR)
                wards.append((points / 5 * np.clip((12 - nearest) / 8, 0, 1), away))
        for hex_, values in zip((actions - FIRST_PLACE).tolist(), rows, strict=True):
            if hex_ < 0:
                continue
            options = [(points / (1 + away(hex_)) / (3 + away(hex_)), away(hex_)) for points, away in goals]
            best = max([(0, FAR)] + [each for each in options if each[1] < FAR], key=lambda each: each[0])
            gaps = [(GRID.distance(hex_, place), attack) for place, _, attack in enemies]
            expected = {
                "enemy_distance": min([12] + [gap for gap, _ in gaps]) / 8,
                "threat": min(sum(attack for gap, attack in gaps if gap <= 3) / 16, 3),
                "goal_distance": min(best[1] / 12, 2),
                "goal_pull": sum(points / (1 + away(hex_)) - points / (1 + away(start)) for points, away in goals) / 5,
                "home_pull": sum(points / (1 + away(hex_)) - points / (1 + away(start)) for points, away in wards),
                "points_guarded": sum(points for points, away in wards if away(hex_) == 0),
                "points_shielded": sum(points for points, away in wards if away(hex_) == 1),
            }
            assert {name: values[GAME.feature_names.index(name)] for name in expected} == pytest.approx(
                expected, abs=1e-5
            )
            checked += 1
    assert checked > 1000


@SCENARIOS
def test_the_sums_that_are_kept_are_those_of_the_position(scenario):
    rules, positions = sample(scenario)
    for state, _, _, overview in positions[::5]:
        for side, name in enumerate(("axis", "allied")):
            stacks = [
                (hex_, len(units))
                for hex_, units, _ in stacks_of(rules.board, state, side)
                if rules.board.prints[units[0]].kind == Kind.MOBILE
            ]
            pull = mass = 0
            for prize, points, country, away in prizes_of(rules, state):
                if country.side == 1 - side:
                    gaps = [(1 if state.cells[prize].holder == side else max(away(at), 1), size) for at, size in stacks]
                    pull += points / (1 + min([FAR] + [gap for gap, _ in gaps])) / 10
                    mass += sum(points * size / (3 + gap) for gap, size in gaps) / 100
            found = [overview[GAME.state_feature_names.index(f"{name}_{each}")] for each in ("pull", "mass")]
            assert found == pytest.approx([pull, mass], rel=1e-4)
