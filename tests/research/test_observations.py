"""Planes and units in batches, and copies of slots."""

import gymnasium
import numpy as np
import pytest

import tkagents
import tkenv
from tkenv import Batch, TkError

SCENARIOS = ["case-white", "munich-little-entente", "use-poland", "tsc-barbarossa", "skirmish-small", "bridgehead"]


def under_way(scenario, count=6, decisions=23):
    games = tkenv.VectorGame(scenario, count, seed=3)
    for slot in range(count):
        games.play(tkagents.load("random", slot), decisions * slot, [slot])
    return games


def same(one, other):
    return all(np.array_equal(ours, theirs) for ours, theirs in zip(one, other, strict=True))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_batch_holds_what_each_view_shows(scenario):
    games = under_way(scenario)
    names, order = [name for name in games.plane_names if name][::-3], [4, 0, 5, 2]
    batch = games.observe(True, order, planes=names, units=True)
    views = [games.view(slot) for slot in order]
    assert same(batch, Batch.join([view.observe(True, planes=names, units=True) for view in views]))
    assert same(batch.take([2, 0]), games.observe(True, [5, 4], planes=names, units=True))
    for planes, view in zip(batch.planes, views, strict=True):
        assert np.array_equal(planes, view.planes()[[view.plane_names.index(name) for name in names]])


@pytest.mark.parametrize("scenario", SCENARIOS[:4])
def test_each_action_names_its_unit_and_its_cell(scenario):
    game, bot, seen = tkenv.Game(scenario, 0), tkagents.load("scripted"), set()
    for _ in range(150):
        view = game.view()
        batch, cell_of = view.observe(units=True), game._rules.names.places.index
        places = {name: game._state.counters[n].place for n, name in enumerate(game._rules.names.counters)}
        for action, unit, cell in zip(batch.actions, batch.action_units, batch.action_cells, strict=True):
            picked = view.action(action)
            place = cell_of(picked.hex) if picked.hex else places[picked.unit] if picked.unit else -1
            assert cell == (place if place < np.prod(game._rules.plane_shape) else -1)
            if unit >= 0:
                assert batch.unit_cells[unit] == places[picked.unit or view.subject]
                seen.add(picked.kind)
        game.step(bot.act(view))
        if game.is_over:
            break
    assert seen >= {"unit", "hex"}


def test_cells_lie_where_the_map_has_them():
    view = tkenv.Game("case-white", 0).view()
    batch, places = view.observe(planes="own_steps", units=True), view._rules.names.places
    ours = {unit.place for unit in view.own_units()}
    assert {places[cell] for cell in np.flatnonzero(batch.plane("own_steps"))} == ours
    assert {places[cell] for cell in batch.unit_cells[batch.unit_feature("ours") > 0]} == ours
    warsaw = places.index(view.hex("Warsaw").number)
    assert {places[cell] for cell in batch.neighbours[warsaw]} == set(view.neighbours("Warsaw"))
    assert (batch.neighbours[0] == -1).sum() >= 3


@pytest.mark.parametrize(
    ("planes", "message"), [(["contol"], "did you mean 'control'"), (["land", "land"], "twice"), (8, "list of names")]
)
def test_a_wrong_choice_of_planes_is_named(planes, message):
    with pytest.raises(TkError, match=message):
        tkenv.VectorGame("case-white").observe(planes=planes)


def test_the_environments_take_the_same_choice():
    choice = {"planes": ["control", "land"], "units": True}
    single = gymnasium.make("tkenv/TotalerKrieg-v0", scenario="case-white", **choice)
    many = gymnasium.make_vec("tkenv/TotalerKrieg-v0", 2, scenario="case-white", **choice)
    aec = tkenv.aec_env("case-white", **choice)
    seen, both, _ = single.reset(seed=1)[0], many.reset(seed=0)[0], aec.reset(seed=1)
    batch = single.game.view().observe(**choice)
    for each in (seen, {key: array[1] for key, array in both.items()}, aec.last()[0]):
        assert single.observation_space.contains(each) and np.array_equal(each["observation"], batch.planes[0])
        assert np.array_equal(each["units"][each["unit_cells"] >= 0, : batch.units.shape[1]], batch.units)
        assert np.array_equal(each["action_units"][batch.actions], batch.action_units)
        assert np.array_equal(each["action_cells"][batch.actions], batch.action_cells)
    assert "observation" not in tkenv.aec_env("case-white", planes=()).observation_space("axis_0").spaces


@pytest.mark.parametrize("scenario", [*SCENARIOS, "campaign-1939"])
def test_a_copy_plays_on_as_its_source_does_unless_it_has_new_dice(scenario):
    games = under_way(scenario, 4, 2)
    original = games.game(1)
    games.copy(1, 0, reseed=False)
    games.copy([1, 1], [2, 3])
    assert games.game(0).digest() == original.digest() == games.game(1).digest()
    assert len({games.view(slot).key() for slot in range(4)}) == 1
    assert len({games.game(slot).digest() for slot in range(4)}) == 3
    for _ in range(40):
        games.step([action := original.legal_actions()[-1]] * 2, [0, 1])
        original.step(action)
        if original.is_over:
            return
    assert games.game(0).digest() == original.digest()


def test_new_dice_are_fair_and_follow_from_the_seed():
    def results():
        games = tkenv.VectorGame("case-white", 601, seed=5)
        game, bot = games.game(0), tkagents.load("scripted")
        while len(outcomes := game.outcomes(action := bot.act(game.view()))) < 3:
            game.step(action)
        games.place(0, game)
        games.copy(0, targets := np.arange(1, 601))
        games.step([action] * 600, targets)
        return [games.view(slot).key() for slot in targets], outcomes

    keys, outcomes = results()
    assert keys == results()[0]
    for each in outcomes:
        assert keys.count(each.game.view().key()) / 600 == pytest.approx(each.chance, abs=0.07)


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [([0, 1], [1, 2], "no source"), (0, [1, 1], "only once"), ([0, 1], [2], "one for each"), (0, 9, "from 0 to 3")],
)
def test_a_copy_that_makes_no_sense_changes_nothing(source, target, message):
    games = under_way("case-white", 4)
    before = [games.game(slot).digest() for slot in range(4)]
    with pytest.raises(TkError, match=message):
        games.copy(source, target)
    assert [games.game(slot).digest() for slot in range(4)] == before
