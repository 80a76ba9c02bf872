"""Games, views, batches and environments copy and pickle faithfully, and share nothing that can be changed."""

import contextlib
import copy
import dataclasses
import json
import pickle
import subprocess
import sys
from operator import methodcaller

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import tkagents
import tkenv
from skirmish import SKIRMISH
from test_envs import MUNICH, SAME_STEP, last_legal, make, make_vec
from test_secrecy import with_other_secrets
from tkagents.search import SearchAgent
from tkenv.jit.records import to_bytes


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


WAYS = pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])


def played(scenario, decisions, seed=0):
    game, bot = tkenv.Game(scenario, seed), tkagents.load("random")
    for _ in range(decisions):
        game.step(bot.act(game.view()))
    return game


def facts(view):
    arrays = *view.features()[:6], view.planes(), view.unit_features()
    return type(view), view.faction, view.info, view.prompt, view.units(), [each.tobytes() for each in arrays]


@WAYS
@pytest.mark.parametrize("scenario", ["campaign-1939", MUNICH, "skirmish-small", "use-main-event", "tsc-great-crusade"])
def test_a_game_and_its_views_are_copied_whole(duplicate, scenario):
    game = played(scenario, 20)
    game.set_dice(6, 1)
    for faction in game.factions:
        expected = facts(view := game.view(faction))
        assert facts(twin := duplicate(view)) == expected
        assert twin.sample_game(3).digest() == view.sample_game(3).digest()
    twin, before = duplicate(game), game.digest()
    assert (twin.digest(), twin.events()) == (before, game.events())
    twin.step(twin.legal_actions()[0])
    assert game.digest() == before != twin.digest()


def test_a_pickled_view_is_the_same_whatever_the_secrets_are():
    game = played("campaign-1939", 100)
    for faction in game.factions:
        twin = with_other_secrets(game, faction)
        (one := game.view(faction)).countries()
        assert twin.digest() != game.digest()
        assert pickle.dumps(one) == pickle.dumps(twin.view(faction))
    game = played(MUNICH, 150)
    for faction in game.factions:
        other = game.view().sample_game(1) if faction == game.to_move else game.clone()
        other.set_dice(3)
        assert other.digest() != game.digest()
        assert pickle.dumps(game.view(faction)) == pickle.dumps(other.view(faction))


def test_a_pickle_opens_in_another_process_without_the_scenarios_file(tmp_path):
    (path := tmp_path / "mine.toml").write_text('extends = "case-white"\nvictory.par = 99.5\n')
    games = tkenv.VectorGame(path, 2, seed=0)
    games.step(last_actions(games))
    path.unlink()
    program = "import pickle, sys; g, v = pickle.load(sys.stdin.buffer); print(g.game(1).digest(), v.score)"
    answer = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps((games, games.view(0))))
    assert answer.decode().split() == [games.game(1).digest(), str(games.view(0).score)]


@pytest.mark.parametrize("scenario", ["barbarossa", "campaign-1937", "munich-general-war", "skirmish-test-3"])
def test_pickled_rules_number_everything_as_the_original_does(scenario):
    rules = tkenv.Game(scenario, 0)._rules
    twin = pickled(rules)
    assert (to_bytes(twin.board), to_bytes(twin.opening(0))) == (to_bytes(rules.board), to_bytes(rules.opening(0)))
    assert (twin.name_tables, twin.info) == (rules.name_tables, rules.info)


def test_a_pickle_of_another_release_is_refused():
    unpickle, (game, scenario, (version, layout)) = tkenv.Game(SKIRMISH, 0)._rules.__reduce__()
    with pytest.raises(tkenv.SaveError, match="another release"):
        unpickle(game, scenario, (version, layout + 1))


def last_actions(games):
    batch = games.observe()
    return batch.actions[batch.offsets[1:] - 1]


def course(games, steps):
    bot, seen = tkagents.load("random", seed=1), []
    for _ in range(steps):
        live = np.flatnonzero(games.to_move >= 0)
        seen.append([*games.observe(features=True)[:6], *games.step(bot.act_batch(games, live), live), games.seeds])
    return seen


@WAYS
@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        (SKIRMISH, {"threads": 2}),
        (SKIRMISH, {"autoreset": False}),
        ("campaign-1937", {}),
        (MUNICH, {}),
        ("skirmish-small", {"games_per_map": 2}),
    ],
)
def test_a_copy_of_a_batch_plays_on_as_the_original_does_and_apart_from_it(duplicate, scenario, options):
    games = tkenv.VectorGame(scenario, 3, seed=0, **options)
    for steps in (1, 60, 60):
        twin, before = duplicate(games), [games.game(slot).digest() for slot in range(3)]
        theirs = course(twin, steps)
        assert [games.game(slot).digest() for slot in range(3)] == before
        assert data_equivalence(course(games, steps), theirs, exact=True)
    assert [twin.game(slot).digest() for slot in range(3)] == [games.game(slot).digest() for slot in range(3)]


@WAYS
@pytest.mark.parametrize(
    ("scenario", "opponent"), [(SKIRMISH, "random"), (SKIRMISH, "search"), (MUNICH, "trained"), (MUNICH, "scripted")]
)
@pytest.mark.parametrize("build", [make, lambda *given: make_vec(2, *given, autoreset_mode=SAME_STEP)])
def test_a_copy_of_a_gymnasium_environment_plays_on_as_the_original_does(duplicate, scenario, opponent, build):
    def run(env):
        steps = []
        for _ in range(15):
            steps.append(env.step(last_legal(env.action_masks()))[:4])
            steps += [env.reset()] if steps[-1][2] is True else []
        return [*steps, env.reset()]

    env = build(scenario, SearchAgent(rollouts=32) if opponent == "search" else opponent)
    env.reset(seed=0)
    run(env)
    env.step(last_legal(env.action_masks()))
    assert data_equivalence(run(duplicate(env)), run(env), exact=True)


@WAYS
def test_a_copy_of_the_pettingzoo_environment_plays_on_as_the_original_does(duplicate):
    def run(env):
        for _ in range(5):
            env.step(last_legal(env.action_masks()))
        last = env.game.digest(), env.agent_selection
        env.reset()
        return last, env.game.digest()

    env = tkenv.aec_env(MUNICH)
    env.reset(seed=0)
    assert run(duplicate(env)) == run(env)


@pytest.mark.parametrize("scenario", ["case-white", MUNICH])
def test_no_game_can_change_the_events_of_another(scenario):
    game = played(scenario, 10)
    for event in (game.events()[0], game.events()[-1], pickled(game.events()[0]), game.events(game.factions[1])[0]):
        for change in (methodcaller("update", face=9), methodcaller("__setitem__", "face", 9), methodcaller("clear")):
            with pytest.raises(TypeError):
                change(event.details)
        assert json.loads(json.dumps(dataclasses.asdict(event)))["details"] == event.details


def spoil(value):
    """Overwrite whatever can be changed in an answer."""
    if isinstance(value, np.ndarray):
        value[...] = 1
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ():
        spoil(part)
    for part in vars(value).values() if dataclasses.is_dataclass(value) else ():
        spoil(part)
    if type(value) in (list, dict, set):
        value.clear()


def answers(thing):
    """Of every public property, and of every method that needs no argument and changes nothing."""
    found = {}
    for name in sorted(set(dir(thing)) - {"reset", "set_dice", "sample_game", "clone", "view", "to_rgb", "to_svg"}):
        if not name.startswith("_"):
            with contextlib.suppress(TypeError, tkenv.TkError):
                found[name] = value() if callable(value := getattr(thing, name)) else value
    return found


@pytest.mark.parametrize("scenario", ["campaign-1939", "case-white", MUNICH])
def test_spoiling_every_answer_of_one_game_changes_no_answer_of_another(scenario):
    def things():
        game = tkenv.Game(scenario, 0)
        return game, game.view(), tkenv.VectorGame(scenario, 2, seed=0)

    expected = copy.deepcopy(list(map(answers, things())))
    assert {"events", "planes", "observe"} <= {name for each in expected for name in each}
    spoil(list(map(answers, things())))
    assert data_equivalence(list(map(answers, things())), expected, exact=True)


@pytest.mark.parametrize("build", [make, make_vec, lambda: tkenv.aec_env(SKIRMISH)])
def test_environments_share_no_metadata(build):
    spoil(build().metadata)
    assert "ansi" in build().metadata["render_modes"]
