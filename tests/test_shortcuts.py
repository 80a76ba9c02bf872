"""What makes the engine quick gives the same answers as the slow way."""

import ctypes
import threading
from functools import partial

import numpy as np
import pytest

import tkagents
import tkenv
from campaigns import landmarks
from tkenv.engine.actions import Offers
from tkenv.engine.agenda import top
from tkenv.engine.observer import Observer
from tkenv.engine.threads import ThreadPool
from tkenv.games.totaler_krieg.fast import supply
from tkenv.games.totaler_krieg.fast.open_country import offer_open_country
from tkenv.games.totaler_krieg.pack.card_spec import RequirementSpec
from tkenv.games.totaler_krieg.politics import requirements
from tkenv.games.totaler_krieg.rules import marching
from tkenv.games.totaler_krieg.rules.numbering import NUM_HEXES
from tkenv.games.totaler_krieg.rules.ports import SURVEYED
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.supply import OVERLAND, has_supply_line
from tkenv.jit.bits import Roster, members, toggle
from tkenv.jit.linking import separate_records
from tkenv.jit.records import copy_of
from tkenv.play.slots import are_slots

CASES = [("barbarossa", 1500), ("fall-of-france", 400), ("campaign-1939", 5000), ("great-crusade", 2500)]


def mixed_play(scenario, steps):
    """Two games between scripted bots that blunder now and then."""
    games, bot, rng = tkenv.VectorGame(scenario, 2, seed=3), tkagents.load("scripted"), np.random.default_rng(0)
    for _ in range(steps):
        batch = games.observe(features=True)
        yield games, batch
        blunders = batch.actions[rng.integers(batch.offsets[:-1], batch.offsets[1:])]
        games.step(np.where(rng.random(2) < 0.15, blunders, bot.act_batch(games, np.arange(2))))


@pytest.mark.parametrize(("scenario", "steps"), CASES)
def test_open_country_offers_what_the_rules_of_movement_find(scenario, steps):
    scratch, taken = Scratch(), []
    for games, _ in mixed_play(scenario, steps):
        board, state = games._rules.board, games._table.state(0)
        frame = top(state.agenda)
        if games.decision_kinds[frame.step] != "move" or frame.amount:
            continue
        scratch.offers = Offers()
        taken.append(offer_open_country(board, state, scratch, frame.unit))
        if taken[-1]:
            marching.find_moves(board, state, scratch, frame.unit, 0, False)
            expected = sum(1 << 1536 + place for place in scratch.search.reached[1 : scratch.search.count])
            assert int.from_bytes(bytes(scratch.offers.words), "little") == expected
            assert scratch.offers.count == expected.bit_count()
    assert 0.3 < np.mean(taken) < 1


@pytest.mark.rule("10.2")
def test_the_engines_supply_is_that_of_the_plain_rule():
    """For every counter on the map and some empty hexes, in positions from all through four campaigns."""
    rng, answers = np.random.default_rng(0), []
    for game in landmarks():
        board, state, fast, plain = game._rules.board, game._state, Scratch(), Scratch()
        counters = [(n, each) for n, each in enumerate(state.counters[: board.num_counters]) if each.place < NUM_HEXES]
        counters = [(unit, each) for unit, each in counters if each.steps and each.faction >= 0]
        land = [hex_ for hex_ in range(NUM_HEXES) if board.hexes[hex_].land]
        supply.survey_bases(board, state, plain.tracer)
        supply.begin_supply_cache(fast)
        for unit, counter in sorted(counters, key=lambda each: each[1].nation):
            line = partial(has_supply_line, board, state, plain.search, plain.tracer, counter.nation)
            assert supply.is_supplied_overland(board, state, Scratch(), unit) == line(counter.place, OVERLAND)
            for hex_ in (counter.place, int(rng.choice(land))):
                answers.append(line(hex_, SURVEYED))
                assert supply.trace(board, state, fast, counter.nation, hex_) == answers[-1], (game, unit, hex_)
    assert len(answers) > 2000 and 0.3 < np.mean(answers) < 0.9


@pytest.mark.parametrize(("scenario", "steps"), CASES)
def test_features_that_are_kept_up_to_date_equal_those_worked_out_afresh(scenario, steps):
    for step, (games, batch) in enumerate(mixed_play(scenario, steps)):
        if step % 11 == 0:
            fresh = Observer(games._rules, games._table.states, ThreadPool())
            rows, overviews = fresh._write_features(np.arange(2), batch.actions, batch.offsets)
            assert np.array_equal(rows, batch.features), step
            assert np.array_equal(overviews, batch.state_features), step


@pytest.mark.parametrize("scenario", ["case-white", "campaign-1939", "skirmish-small"])
def test_threads_change_nothing(scenario):
    batches = [tkenv.VectorGame(scenario, 50, seed=0, threads=threads, games_per_map=100) for threads in (1, 3)]
    rng = np.random.default_rng(0)
    for _ in range(300):
        one, three = (games.observe(features=True) for games in batches)
        assert all(map(np.array_equal, one, three))
        actions = one.actions[rng.integers(one.offsets[:-1], one.offsets[1:])]
        assert all(map(np.array_equal, *(games.step(actions) for games in batches)))
    assert len({tuple(games.game(slot).digest() for slot in range(50)) for games in batches}) == 1


def test_a_pool_uses_its_threads_and_passes_on_their_errors():
    pool = ThreadPool(3)
    together = threading.Barrier(3, timeout=60)

    def job(thread, start, stop):
        together.wait()
        return thread, (start, stop)

    threads, parts = zip(*pool.share(job, 50), strict=True)
    assert (sorted(threads), parts) == ([0, 1, 2], ((0, 16), (16, 33), (33, 50)))
    assert pool.share(lambda *part: part, 20) == [(0, 0, 20)]
    with pytest.raises(ZeroDivisionError):
        pool.share(lambda *part: 1 / (2 - job(*part)[0]), 50)
    with pytest.raises(tkenv.TkError, match="threads must be a positive integer"):
        tkenv.VectorGame("case-white", threads=0)


def test_a_state_fits_in_64_kib():
    assert ctypes.sizeof(State) <= 64 * 1024


def test_a_roster_lists_its_members_in_order():
    roster, numbers = Roster(), [0, 5, 63, 64, 700, 1023]
    for number in (*numbers, 9, 9):
        toggle(roster, number)
    twin = copy_of(roster)
    assert list(members(twin)) == numbers
    assert [list(members(roster, start)) for start in (6, 64, 1024)] == [numbers[2:], numbers[3:], []]


def test_only_records_that_cannot_overlap_are_declared_separate():
    step = marching.offer_march  # of (board, state, scratch, frame), and a frame lies within a state
    assert separate_records(step.py_func, step.declared.args) == ["board", "scratch"]


def test_a_kernel_still_refuses_arguments_that_do_not_fit_once_it_has_been_called():
    slots = np.arange(8)
    assert are_slots(slots, 8) and are_slots(slots, 8)
    for misfit in (slots[::2], slots.astype(float), slots.reshape(2, 4), Roster()):
        with pytest.raises(TypeError):
            are_slots(misfit, 8)


def test_every_key_of_a_requirement_has_its_test():
    assert requirements._TESTS.keys() == RequirementSpec.model_fields.keys()
