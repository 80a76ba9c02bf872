"""The public interface of Game, View and VectorGame, saved games and scenario files."""

import copy
import gzip
import json
import pickle
import subprocess
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

import tkagents
import tkenv
from skirmish import SKIRMISH, SKIRMISH_TEXT, examples


def play_on(game, decisions=10**6, agent="scripted"):
    bot = tkagents.load(agent)
    for _ in range(decisions):
        if game.is_over:
            break
        game.step(bot.act(game.view()))
    return game


def dice_of(game):
    return tuple(event.details["die"] for event in game.events() if event.kind == "combat")


def test_the_public_interface(tmp_path):
    assert {"barbarossa", "case-white", "fall-of-france"} <= set(tkenv.scenarios())
    game = tkenv.Game("barbarossa", seed=7)
    assert game.factions == ("axis", "soviet")
    bot = tkagents.load("scripted", seed=0)
    view = game.view()
    for action in view.legal_actions():
        picked = view.action(action)
        assert view.find_action(**{picked.kind: getattr(picked, picked.kind)}) == action
        assert view.describe(action) == game.describe(action)
    while not game.is_over:
        assert game.to_move in game.factions and game.prompt
        game.step(bot.act(game.view()))
    assert game.returns == {"axis": np.sign(game.score), "soviet": -np.sign(game.score)}
    game.save(tmp_path / "a.tkgame")
    assert tkenv.Game.load(tmp_path / "a.tkgame").digest() == game.clone().digest() == game.digest()

    games = tkenv.VectorGame("barbarossa", num_games=4, seed=0)
    batch = games.observe(features=True)
    assert batch.features.shape == (batch.offsets[-1], len(set(batch.feature_names)))
    assert len(batch.to_move) == len(batch.decision_kind) == len(batch.state_features) == 4
    result = games.step(batch.actions[batch.offsets[:-1]])
    assert result.rewards.shape == (4, 2)
    assert not (result.terminated.any() or result.truncated.any() or result.final_score.any())


def test_the_readmes_example_runs():
    names = {}
    exec(examples("../README.md", "python")[0], names)
    assert names["game"].is_over


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples("environments.md", "python"):
        exec(example, names)
    assert names["game"].is_over and names["env"].game.is_over
    assert names["rewards"].shape == (8,)


def test_importing_and_playing_need_neither_torch_nor_ray():
    code = (
        "import sys, tkenv; assert not {'pettingzoo', 'matplotlib', 'tkagents'} & set(sys.modules); "
        "tkenv.Game('case-white'); tkenv.aec_env('case-white'); print(sorted({'torch', 'ray'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.parametrize("action", [4095, 192, -1, 4096, 2**70, 0.0, "0", None, [0]])
def test_an_illegal_action_raises_and_changes_nothing(action):
    game = tkenv.Game(SKIRMISH, seed=0)
    before = game.digest(), game.legal_actions(), game.events()
    for attempt in (game.step, game.describe):
        with pytest.raises(tkenv.IllegalActionError):
            attempt(action)
    assert (game.digest(), game.legal_actions(), game.events()) == before


def test_a_finished_game_takes_no_action():
    game = play_on(tkenv.Game(SKIRMISH, seed=0))
    with pytest.raises(tkenv.IllegalActionError):
        game.step(0)
    assert (game.view().legal_actions(), game.view().decision_kind) == ([], None)


@pytest.mark.parametrize("picked", [{}, {"hex": "Atlantis"}, {"option": "dne"}, {"hex": "e3604", "unit": "6th Army"}])
def test_finding_an_action_that_does_not_exist(picked):
    with pytest.raises(tkenv.IllegalActionError):
        tkenv.Game(SKIRMISH).view().find_action(**picked)


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, "7"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(tkenv.TkError, match="a seed is an integer"):
        tkenv.Game(SKIRMISH, seed)


def test_a_seed_fixes_the_dice_and_no_seed_does_not():
    first, again, other = (dice_of(play_on(tkenv.Game("case-white", seed))) for seed in (0, 0, 1))
    assert first == again != other
    assert tkenv.Game(SKIRMISH).digest() != tkenv.Game(SKIRMISH).digest()


@pytest.mark.parametrize(
    "duplicate", [tkenv.Game.clone, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_goes_its_own_way(duplicate):
    game = play_on(tkenv.Game(SKIRMISH, seed=0), 5)
    before = game.digest(), game.events()
    twin = play_on(duplicate(game))
    assert (game.digest(), game.events()) == before
    assert play_on(game).events() == twin.events()


def test_a_view_is_a_snapshot():
    game = tkenv.Game(SKIRMISH, seed=0)
    view = game.view()

    def known():
        return (
            view.prompt,
            view.legal_actions(),
            view.units(),
            view.planes().tobytes(),
            view.features().features.tobytes(),
        )

    before = known()
    play_on(game)
    play_on(view.sample_game(1))
    assert known() == before
    assert game.view().units() != view.units()


def test_only_the_faction_to_move_has_actions():
    game = tkenv.Game(SKIRMISH, seed=0)
    assert (game.view().faction, game.view("soviet").legal_actions()) == ("axis", [])
    with pytest.raises(tkenv.TkError, match="unknown faction 'western'"):
        game.view("western")


def test_a_view_hides_the_dice():
    plain, loaded = tkenv.Game(SKIRMISH, seed=1), tkenv.Game(SKIRMISH, seed=2)
    loaded.set_dice(6, 6, 6)
    assert bytes(plain.view()._state) == bytes(loaded.view()._state)
    assert plain.view().sample_game(5).digest() == loaded.view().sample_game(5).digest()


def test_a_sampled_game_fits_the_view_and_rolls_its_own_dice():
    game = play_on(tkenv.Game("case-white", seed=0), 10)
    view = game.view()
    for viewer in game.factions:
        sample = game.view(viewer).sample_game(1)
        assert (sample.legal_actions(), sample.view().units()) == (game.legal_actions(), view.units())
    futures = [dice_of(play_on(view.sample_game(seed))) for seed in (1, 1, 2, 3)]
    assert futures[0] == futures[1]
    assert len(set(futures)) == 3


def test_a_vector_game_pays_the_finished_games_reward_and_restarts_on_an_unused_seed():
    games, bot, finished = tkenv.VectorGame(SKIRMISH, 3, seed=10), tkagents.load("scripted"), {}
    while len(finished) < 9:
        seeds = games.seeds
        result = games.step(bot.act_batch(games, np.arange(3)))
        assert not result.rewards[~result.terminated].any()
        for slot in np.flatnonzero(result.terminated):
            assert seeds[slot] not in finished
            finished[seeds[slot]] = result.rewards[slot].tolist(), result.final_score[slot]
            assert games.game(slot).digest() == tkenv.Game(SKIRMISH, games.seeds[slot]).digest()
    for seed, outcome in finished.items():
        game = play_on(tkenv.Game(SKIRMISH, seed))
        assert outcome == (list(game.returns.values()), game.score)


@pytest.mark.parametrize(("scenario", "per_map"), [(SKIRMISH, 1), ("munich-little-entente", 1), ("skirmish-small", 8)])
def test_batches_that_began_on_different_seeds_never_restart_on_the_same(scenario, per_map):
    later = []
    for first in ({"seed": 0}, {"seed": 1}, {"seed": 2}, {"seed": 2**63 - 1}, {"seeds": [0, 0]}, {"seeds": [1, 0]}):
        games = tkenv.VectorGame(scenario, 2, games_per_map=per_map, **first)
        for slot in (0, 1, 1, 0):
            games.restart([slot])
            later.append(int(games.seeds[slot]))
    assert len(set(later)) == len(later) == 24
    assert min(later) >= 2**62  # beyond the seeds of the arena and of evaluation


def test_a_slots_later_seeds_do_not_depend_on_when_the_others_finish():
    one, other = (tkenv.VectorGame(SKIRMISH, 2, seed=7) for _ in range(2))
    one.restart([0, 0, 1])
    other.restart([1, 0, 0])
    assert one.seeds.tolist() == other.seeds.tolist()


@pytest.mark.parametrize(
    "scenario", ["case-white", "munich-little-entente", "skirmish-small", "use-ussr-1941", "tsc-barbarossa"]
)
def test_too_many_games_are_refused(scenario, monkeypatch):
    for options in ({"num_games": 10**8}, {"seeds": range(10**8)}, {"seeds": range(10**30)}, {"threads": 10**8}):
        with pytest.raises(tkenv.TkError):
            tkenv.VectorGame(scenario, **options)
    with pytest.raises(tkenv.TkError, match="num_envs must be"):
        gymnasium.make_vec("tkenv/TotalerKrieg-v0", 10**8, scenario=scenario)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=10**9))
    with pytest.raises(tkenv.TkError, match=r"1,000,000 games need at least .* this machine has 1\.0"):
        tkenv.VectorGame(scenario, 10**6)
    with pytest.raises(tkenv.TkError, match="10,000 games need at least"):
        gymnasium.make_vec("tkenv/TotalerKrieg-v0", 10**4, scenario=scenario)


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente"])
def test_a_save_of_older_rules_opens_and_one_of_newer_rules_does_not(scenario, tmp_path):
    (game := tkenv.Game(scenario, 0)).save(path := tmp_path / "a.tkgame")
    rewrite(path, lambda data: data.update(rules_version=game.rules_version - 1))
    assert tkenv.Game.load(path).digest() == game.digest()
    rewrite(path, lambda data: data.update(rules_version=game.rules_version + 1))
    with pytest.raises(tkenv.SaveError, match=f"rules version {game.rules_version + 1} and this tkenv has"):
        tkenv.Game.load(path)


def test_one_illegal_action_stops_the_whole_batch():
    games = tkenv.VectorGame(SKIRMISH, 3, seed=0)
    legal, before = games.observe().actions[0], [games.game(slot).digest() for slot in range(3)]
    for actions in ([legal, legal, 4095], [legal, legal, -1], [legal, legal], [0.0, 0.0, 0.0]):
        with pytest.raises(tkenv.IllegalActionError):
            games.step(actions)
    for which in ([0, 0], [0, 3], [-1, 0]):
        with pytest.raises(tkenv.TkError, match="slot"):
            games.step([legal, legal], which)
    assert [games.game(slot).digest() for slot in range(3)] == before


def test_a_batch_is_not_overwritten_and_only_chosen_slots_move():
    games = tkenv.VectorGame(SKIRMISH, 2, seed=0, autoreset=False)
    batch, bot = games.observe(features=True), tkagents.load("random")
    kept = copy.deepcopy(batch)
    while games.to_move[1] >= 0:
        games.observe(features=True)
        games.step(bot.act_batch(games, np.array([1])), [1])
    assert all(np.array_equal(now, then) for now, then in zip(batch, kept, strict=True))
    assert games.game(0).digest() == tkenv.Game(SKIRMISH, 0).digest()
    with pytest.raises(tkenv.IllegalActionError):
        games.step([0], [1])


@pytest.fixture
def saved(tmp_path):
    game = play_on(tkenv.Game(SKIRMISH, seed=0), 8)
    game.save(tmp_path / "a.tkgame")
    return game, tmp_path / "a.tkgame"


def rewrite(path, edit):
    data = json.loads(gzip.decompress(path.read_bytes()))
    edit(data)
    path.write_bytes(gzip.compress(json.dumps(data).encode()))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-4],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
        lambda data: SKIRMISH_TEXT.encode(),
        lambda data: gzip.compress(b"[]"),
        lambda data: gzip.compress(b'{"kind": "shopping list", "format": 1}'),
    ],
    ids=["empty", "cut short", "one bit", "a scenario", "not a table", "another kind"],
)
def test_a_file_that_is_no_save_is_refused(saved, damage):
    path = saved[1]
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(tkenv.SaveError, match="not a saved game, or is damaged"):
        tkenv.Game.load(path)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda data: data.update(format=3), "upgrade tkenv"),
        (lambda data: data.update(rules_version=999, weather={}), "rules version 999 .* upgrade tkenv"),
        (lambda data: data["scenario"].update(game="chess"), "not of a game that this tkenv has"),
        (lambda data: data.pop("position"), "position"),
        (lambda data: data["scenario"].update(first_turn="Never"), "unknown turn"),
        (lambda data: data["position"].update(turn="Jan-Feb 1937"), "outside the scenario"),
        (lambda data: data["position"]["agenda"].update(depth=99), "too deep"),
        (lambda data: data["position"]["counters"]["6th Army"].update(face=5), "no such face"),
        (lambda data: data["position"]["counters"]["6th Army"].update(place="Atlantis"), "unknown place"),
        (lambda data: data["position"]["counters"]["6th Army"].update(place="e3604"), "enemies share a hex"),
    ],
)
def test_an_impossible_or_newer_save_is_refused(tmp_path, edit, message):
    tkenv.Game(SKIRMISH, seed=0).save(tmp_path / "a.tkgame")
    rewrite(tmp_path / "a.tkgame", edit)
    with pytest.raises(tkenv.SaveError, match=message):
        tkenv.Game.load(tmp_path / "a.tkgame")


def test_a_save_from_before_a_field_was_added_loads(saved):
    def make_older(data):
        data["rules_version"] -= 1
        del data["position"]["case_yellow_used"]
        for area in data["position"]["areas"].values():
            del area["expelling"]

    game, path = saved
    rewrite(path, make_older)
    assert play_on(tkenv.Game.load(path)).events() == play_on(game).events()


def test_a_save_needs_no_scenario_file(tmp_path):
    (scenario := tmp_path / "crossing.toml").write_text(SKIRMISH_TEXT)
    game = tkenv.Game(scenario, seed=0)
    game.save(tmp_path / "a.tkgame")
    scenario.unlink()
    loaded = tkenv.Game.load(tmp_path / "a.tkgame")
    assert (loaded.scenario, loaded.digest()) == ("crossing", game.digest())


def test_a_path_that_cannot_be_used_is_named_and_leaves_nothing_behind(saved, tmp_path):
    game, path = saved
    (tmp_path / "folder").mkdir()
    for target in (tmp_path / "missing" / "a.tkgame", tmp_path / "folder"):
        with pytest.raises(tkenv.SaveError, match="cannot write"):
            game.save(target)
        with pytest.raises(tkenv.SaveError, match="cannot read"):
            tkenv.Game.load(target)
    assert set(tmp_path.iterdir()) == {path, tmp_path / "folder"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("last_turn", "last_trun", "last_trun: unknown key"),
        ("blitz = 1", "blizt = 1", r"schedule\[1\].blizt: unknown key"),
        ('terrain = "forest"', 'terain = "forest"', "terain: unknown key"),
        ("format = 1", "format = 2", "format"),
        ("format = 1", 'format = "one"', "format"),
        ("par = 0.5", "par = 0,5", "not valid TOML.* in 'par = 0,5'"),
        ('nation = "Russia"', 'nation = "Rusia"', "did you mean 'Russia'"),
        ("format = 1", 'game = "chess"', "unknown game 'chess'"),
        ('"german-armor"', '"german-armour"', "did you mean 'german-armor'"),
        ('at = "Bridgetown"', 'at = "Bridgeton"', "did you mean 'Bridgetown'"),
        ('at = "Bridgetown"', 'at = "e3603"', "two factions"),
        ('last_turn = "June-July 1941"', 'last_turn = "June-July 1940"', "before the first"),
        ('"26th Army"', '"5th Army"', "two units are named '5th Army'"),
        ("e3601 e3602 e3603", "e3601 e3603", "not adjacent"),
        ('Russia = "soviet"', 'Russia = "axis"', "an Allied one"),
    ],
)
def test_a_mistake_in_a_scenario_is_named(tmp_path, old, new, message):
    (path := tmp_path / "mine.toml").write_text(SKIRMISH_TEXT.replace(old, new))
    with pytest.raises(tkenv.ScenarioError, match=message) as caught:
        tkenv.Game(path)
    assert "mine.toml" in str(caught.value)


@pytest.mark.parametrize(
    ("scenario", "message"),
    [("barbarosa", "did you mean 'barbarossa'"), ("missing.toml", "cannot read"), (7, "a name, a path or a mapping")],
)
def test_a_scenario_that_cannot_be_found_is_named(scenario, message):
    with pytest.raises(tkenv.ScenarioError, match=message):
        tkenv.Game(scenario)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_scenario_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "mine.toml"
    path.write_text(SKIRMISH_TEXT.replace("Bridgetown", "Brückstadt"), encoding, newline=newline)
    assert [unit.name for unit in tkenv.Game(path).view().units("Brückstadt")] == ["5th Army"]


def test_an_edited_scenario_file_is_read_again(tmp_path):
    path, scores = tmp_path / "mine.toml", []
    for par in ("0.5", "2.5"):
        path.write_text(SKIRMISH_TEXT.replace("par = 0.5", f"par = {par}"))
        scores.append(tkenv.Game(path).score)
    assert scores == [-0.5, -2.5]
