"""What users stored with a release opens in every later one.

`stored/1/` holds a sample of each format at version 1. Never rewrite it: a new version adds a folder, and a migration.
A new game adds its save, with `python tests/test_stored.py SCENARIO FILE`.
"""

import gzip
import json
import shutil
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import tkagents
import tkenv
from small_runs import small
from tkagents.checkpoint import Checkpoint
from tkapp.server import create_app
from tktraining import arena
from tktraining.arena.report import write_all
from tktraining.exploit import exploit
from tktraining.trainer import train


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("stored") / "1", tmp_path / "copy"))


def unpacked(path):
    return json.loads(gzip.decompress(Path(path).read_bytes()))


def holds(new, old):
    """Whether nothing was lost. Entries may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new == old


def play_on(game, agent, decisions=150):
    picks, bot = [], tkagents.load(agent)
    while not game.is_over and len(picks) < decisions:
        picks.append(game.describe(action := bot.act(game.view())))
        game.step(action)
    return picks


@pytest.mark.parametrize("name", ["campaign.tkgame", "munich.tkgame", "surrender.tkgame", "supreme.tkgame"])
def test_a_saved_game_opens_whole_and_plays_on(name):
    (game := tkenv.Game.load(name)).save("again.tkgame")
    old, new = unpacked(name), unpacked("again.tkgame")
    assert holds(new["position"], old["position"]) and new["events"] == old["events"] != []
    assert len(play_on(game, "scripted")) == 150


def test_a_save_and_a_checkpoint_outlive_a_new_card():
    """It comes first in its deck, and so renumbers every other."""
    save = unpacked("campaign.tkgame")
    cards = save["scenario"]["campaign"]["cards"]
    cards["axis"] = {"0": cards["axis"]["1"] | {"name": "A New Card"}} | cards["axis"]
    Path("newer.tkgame").write_bytes(gzip.compress(json.dumps(save).encode()))
    tkenv.Game.load("newer.tkgame").save("again.tkgame")
    assert holds(unpacked("again.tkgame")["position"], save["position"])
    assert len(play_on(tkenv.Game.load("newer.tkgame"), "trained", 40)) == 40


def test_a_run_plays_and_resumes():
    assert len(play_on(tkenv.Game("case-white", 0), "run/policy.safetensors", 20)) == 20
    before = Checkpoint.load("run/trainer.safetensors").notes
    assert train("case-white", "run", resume=True, decisions=1536).progress.decisions == 1536
    assert Checkpoint.load("run/trainer.safetensors").notes["updates"] == before["updates"] + 1


def test_a_tournament_is_reported_and_its_journal_resumes():
    stored = arena.Tournament.load("tournament")
    assert holds(json.loads(arena.storage.encode(stored)), {"agents": {"greedy": "", "random": ""}})
    write_all(stored, "report")
    assert tkenv.Game.load(Path("tournament", next(game.replay for game in stored.games if game.replay))).is_over
    Path("tournament/arena.json").unlink()
    resumed = arena.play("pack/small.toml", ["greedy", "random"], 2, out="tournament", resume=True, workers=0)
    assert resumed.games == stored.games
    assert "These results hold no blunders" in Path("report/report.html").read_text()


def test_a_tournament_of_format_2_holds_its_blunders_and_its_journal_resumes():
    shutil.copytree(Path(__file__).with_name("stored") / "2" / "tournament", "second")
    stored, data = arena.Tournament.load("second"), json.loads(Path("second/arena.json").read_text())
    counts = dict(zip(data["blunder_fields"], data["games"][0]["blunders"][0], strict=True))
    assert holds(stored.games[0].blunders[0]._asdict(), counts) and counts["steps"] > 0
    Path("second/arena.json").unlink()
    resumed = arena.play("pack/small.toml", ["greedy", "random"], 2, out="second", resume=True, workers=0)
    assert resumed.games == stored.games


def test_a_measurement_of_exploitability_opens():
    result = exploit("pack/small.toml", "greedy", decisions=256, games=2, faction="axis", out="exploit")
    assert holds(json.loads(result.to_json()), json.loads(Path("exploit/exploit.json").read_text()))


def test_a_game_of_the_server_opens_and_undoes():
    (folder,) = Path("saves").iterdir()
    record, client = (
        json.loads((folder / "session.json").read_text()),
        TestClient(create_app(Path("saves"), Path("runs")), base_url="http://127.0.0.1:8000"),
    )
    now = client.get(url := f"/api/games/{folder.name}").json()
    assert now["version"] == record["version"]
    assert client.post(f"{url}/undo", json={"version": now["version"]}).json()["position"] != now["position"]


def test_a_scenario_with_a_pack_and_its_sheets_opens():
    view = tkenv.Game("pack/mine.toml", seed=0).view()
    assert view.unit("Blue Division").place == view.unit("6th Army").place


def test_a_checkpoint_of_format_2_keeps_its_identities_and_heads():
    path = Path(__file__).with_name("stored") / "2" / "policy.safetensors"
    parts = Checkpoint.load(path).network.parts
    assert (parts["identities"], parts["chance_width"], parts["region_width"]) == (1024, 4, 4)
    assert len(play_on(tkenv.Game("case-white", 0), path, 3)) == 3


def test_a_save_of_format_2_replays_and_a_data_set_is_cloned():
    path = Path(__file__).with_name("stored") / "2" / "actions.tkgame"
    assert [action for _, action in tkenv.replay(path)] == tkenv.Game.load(path).history() != []
    assert train("data", "clone", **small()).progress.decisions == 512


def test_a_checkpoint_with_a_model_and_features_of_its_own_plays():
    folder = Path(__file__).with_name("stored") / "2" / "own"
    assert len(play_on(tkenv.Game("case-white", 0), f"{folder}+{folder}/parts.py:Net+{folder}/parts.py:extra", 9)) == 9


def test_a_session_of_format_2_keeps_its_marches_and_what_is_left_to_the_ai():
    (folder,) = shutil.copytree(Path(__file__).with_name("stored") / "2" / "saves", Path("second")).iterdir()
    record = json.loads((folder / "session.json").read_text())
    client = TestClient(create_app(Path("second"), Path("runs")), base_url="http://127.0.0.1:8000")
    now = client.get(f"/api/games/{folder.name}").json()
    assert now["marches"] == record["marches"]["soviet"] != {}
    assert {each["id"]: each["way"] for each in now["duties"] if each["way"] != "usual"} == record["duties"]["soviet"]


if __name__ == "__main__":
    sample = tkenv.Game(sys.argv[1], seed=1)
    play_on(sample, "scripted", 1500)
    sample.save(Path(__file__).with_name("stored") / "1" / sys.argv[2])
