"""Actions in saves, replays, data sets, and cloning."""

import gzip
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient

import tkagents
import tkenv
from skirmish import SKIRMISH_TEXT
from small_runs import EXAMPLES, small, tk
from tkagents.checkpoint import Checkpoint
from tkapp.server import create_app
from tktraining.data.recording import record
from tktraining.data.sets import DataError, DataSet
from tktraining.seeds import FIRST_TRAINING_SEED
from tktraining.trainer import train

STORED = Path(__file__).parents[1] / "stored"
SCENARIOS = ["case-white", "munich-little-entente", "use-poland", "tsc-great-crusade"]


def play(game, decisions, agent="scripted"):
    bot, seen = tkagents.load(agent), []
    while not game.is_over and len(seen) < decisions:
        seen.append(((view := game.view()).key(), bot.act(view)))
        game.step(seen[-1][1])
    return seen


def edited(path, change):
    change(data := json.loads(gzip.decompress(Path(path).read_bytes())))
    Path(path).write_bytes(gzip.compress(json.dumps(data).encode()))


@pytest.mark.parametrize("scenario", [*SCENARIOS, "campaign-1939", "skirmish-small"])
def test_a_save_replays_what_was_played_across_a_load_and_fixed_dice(scenario):
    seen = play(game := tkenv.Game(scenario, 4), 30)
    game.set_dice(6, 6, 1)
    seen += play(game := pickle.loads(pickle.dumps(game)), 60)
    play(game.clone(), 5)
    game.save("game.tkgame")
    assert tkenv.Game.load("game.tkgame").history() == game.history() == [action for _, action in seen]
    assert [(view.key(), action) for view, action in tkenv.replay("game.tkgame")] == seen


def test_a_game_that_begins_in_the_middle_replays_from_there():
    play(whole := tkenv.Game("munich-little-entente", 0), 80)
    game = whole.view().sample_game(1)
    assert game.history() == []
    seen = play(game, 40)
    game.save("game.tkgame")
    assert [(view.key(), action) for view, action in tkenv.replay("game.tkgame")] == seen


def test_an_older_save_says_that_it_holds_no_actions_and_keeps_those_that_follow():
    game = tkenv.Game.load(old := STORED / "1" / "campaign.tkgame")
    for attempt in (game.history, lambda: tkenv.replay(old)):
        with pytest.raises(tkenv.SaveError, match="holds no actions"):
            attempt()
    seen = play(game, 20)
    game.save("game.tkgame")
    assert [(view.key(), action) for view, action in tkenv.replay("game.tkgame")] == seen


def test_actions_outlive_new_numbers():
    """A new first card renumbers every other."""
    play(game := tkenv.Game("campaign-1939", 0), 400)
    game.save("game.tkgame")

    def add_a_card(save):
        cards = save["scenario"]["campaign"]["cards"]
        cards["axis"] = {"0": cards["axis"]["1"] | {"name": "A New Card"}} | cards["axis"]

    edited("game.tkgame", add_a_card)
    later = tkenv.Game.load("game.tkgame")
    assert later.history() != game.history()
    assert [later._rules.action(each) for each in later.history()] == [game._rules.action(a) for a in game.history()]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 5}, "is damaged: its action"),
        ({"seed": 5, "rules_version": 1}, "began under rules version 1"),
        ({"actions": ""}, "another position"),
        ({"actions": "!"}, "is damaged"),
        ({"actions": "AA=="}, "is damaged"),
        ({"picks": {}}, "does not say what action"),
        ({"seed": None}, "either a seed or a position"),
        ({"dice": [[0, [9]]]}, "impossible dice"),
    ],
)
def test_actions_that_do_not_fit_are_refused(change, message):
    play(game := tkenv.Game("case-white", 0), 150)
    game.save("game.tkgame")
    edited("game.tkgame", lambda save: save["history"].update(change))
    with pytest.raises(tkenv.SaveError, match=message):
        list(tkenv.replay("game.tkgame"))


def test_a_data_set_holds_each_decision_as_the_game_had_it():
    tk("record", "case-white", "scripted", "greedy", "--games", 3, "--out", "data")
    games, decisions = pd.read_parquet("data/games.parquet"), pd.read_parquet("data/decisions")
    assert [list(each) for each in games.players[:2]] == [["scripted-v2", "greedy"], ["greedy", "scripted-v2"]]
    seed = json.loads(games.history[1])["seed"]
    assert seed >= FIRST_TRAINING_SEED
    game, bots = tkenv.Game("case-white", seed), {"axis": "greedy", "western": "scripted-v2"}
    for row in decisions[decisions.game == 1].itertuples():
        batch = (view := game.view()).features()
        assert (row.faction, row.player, row.kind) == (view.faction, bots[view.faction], view.decision_kind)
        assert row.actions.tolist() == view.legal_actions() and row.actions[row.choice] == row.action
        assert np.array_equal(np.stack(row.features), batch.features) and row.score == view.score
        assert row.action == tkagents.load(row.player).act(view)
        game.step(row.action)
    assert (games.result[1], games.score[1]) == (game.returns["axis"], game.score) and game.is_over
    with pytest.raises(DataError, match="not an empty folder"):
        record("case-white", ["greedy"], 1, "data")


def agreement(bot, data):
    decisions, (row,) = pd.read_parquet(f"{data}/decisions"), pd.read_parquet(f"{data}/games.parquet")[:1].itertuples()
    game, agent, same = tkenv.Game(row.scenario, json.loads(row.history)["seed"]), tkagents.load(bot), []
    for action in decisions[decisions.game == 0].action[:300]:
        same.append(agent.act(game.view()) == action)
        game.step(action)
    return np.mean(same)


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.slow
def test_a_clone_learns_the_recorded_actions(scenario):
    record(scenario, ["greedy"], 2, "data")
    train("data", "run", **small(decisions=12_000, rollout__decisions=1000, rollout__stagger=True))
    assert agreement("run", "data") > 0.6


def test_only_the_rows_that_are_left_and_the_named_players_are_cloned():
    record("case-white", ["scripted", "random"], 2, "data")
    rows = pd.read_parquet("data/decisions")
    shutil.rmtree("data/decisions")
    rows[rows.kind == "move"].to_parquet("data/decisions")
    (first, _), own = DataSet(Path("data")).lessons("case-white", ["scripted-v2"], None), rows[rows.game == 0]
    assert first.learned.tolist() == ((own.kind == "move") & (own.faction == "axis")).tolist()
    with pytest.raises(DataError, match="did you mean 'scripted-v2'"):
        train("data", "run", **small(clone__players=["scripted"]))
    with pytest.raises(DataError, match="no game of barbarossa"):
        train("barbarossa", "run", **small(clone__data="data"))


@pytest.mark.parametrize("scenario", ["mine.toml", "skirmish-small"])
@pytest.mark.slow
def test_a_data_set_needs_no_other_file_and_a_clone_resumes_exactly(scenario):
    Path("mine.toml").write_text(SKIRMISH_TEXT)
    record(scenario, ["greedy"], 3, "data")
    Path("mine.toml").unlink()
    settings = small(model=f"{EXAMPLES}/hex_convolution.py:HexConvolution", ppo__final_learning_rate=3e-3)
    train("data", "whole", **settings)
    train("data", "halves", **settings | {"decisions": 256})
    train("data", "halves", resume=True, **settings)
    whole, halves = (Checkpoint.load(each).network.arrays for each in ("whole", "halves"))
    assert all(np.array_equal(whole[name], halves[name]) for name in whole)


def test_a_persons_game_on_the_page_is_data_but_its_export_gives_no_dice_away(capsys):
    client = TestClient(create_app(Path("saves"), Path("runs")), base_url="http://127.0.0.1:8000")
    wish = {"scenario": "case-white", "seats": {"axis": "human", "western": "greedy"}, "seed": 0}
    url = f"/api/games/{client.post('/api/games', json=wish).json()['id']}"

    def ready():
        while (now := client.get(url).json())["thinking"]:
            pass
        return now

    button = next(each["id"] for each in ready()["controls"]["buttons"] if ":" in each["id"])
    client.post(f"{url}/gesture", json={"version": ready()["version"], "gesture": {"button": button}})
    client.post(f"{url}/finish", json={"version": ready()["version"]})
    ready()
    Path("export.tkgame").write_bytes(client.get(f"{url}/export").content)
    tk("record", "saves", "export.tkgame", "--out", "data")
    assert "export.tkgame holds no actions" in capsys.readouterr().err
    players = pd.read_parquet("data/decisions").player.value_counts()
    assert players["human"] == 1 and players["assistant"] >= 1
    assert pd.read_parquet("data/games.parquet").result.isna().all()
    assert train("data", "run", **small(clone__players="human")).progress.decisions == 512


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("dataset.json", "{", "is damaged"),
        ("dataset.json", '{"format_version": 9}', "upgrade tkenv"),
        ("games.parquet", "no table", "cannot read"),
    ],
)
def test_a_damaged_data_set_is_named(file, text, message):
    Path(shutil.copytree(STORED / "1" / "data", "data"), file).write_text(text)
    with pytest.raises(DataError, match=message):
        train("data", "run", **small())
