"""A user's model, features and potential in the trainer, and in the bots that come of it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import tkagents
import tkenv
from small_runs import EXAMPLES, small
from tkagents.checkpoint import Checkpoint
from tkagents.own_code import OwnCode
from tkagents.own_model import TensorBatch
from tkagents.search_v2 import SearchAgent
from tkapp.server.roster import Roster
from tkenv import AgentError
from tktraining import arena
from tktraining.config import ConfigError, make_config
from tktraining.config_file import read_settings
from tktraining.distributed.files import WorkerFiles
from tktraining.learn.autograd import assess
from tktraining.learn.model import Model
from tktraining.metrics import read_metrics
from tktraining.selfplay.rollout import Collector
from tktraining.trainer import Watcher, train

TRANSFORMER, CONVOLUTION = "unit_transformer.py:UnitTransformer", "hex_convolution.py:HexConvolution"
ALL = {"model": TRANSFORMER, "features": "own_parts.py:extra", "reward__function": "own_parts.py:potential"}
NET = """import torch

class Net(torch.nn.Module):
    def __init__(self, batch):
        super().__init__()
        self.layer = torch.nn.Linear(len(batch.feature_names), 1)

    def forward(self, batch):
        return {}
"""
SOUND = "self.layer(batch.features)[:, 0]"


@pytest.fixture(autouse=True)
def examples(an_empty_folder):
    for name in ("unit_transformer", "hex_convolution", "own_parts"):
        shutil.copy(EXAMPLES / f"{name}.py", ".")
    Path("net.py").write_text(NET.format(SOUND))


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente", "use-poland", "tsc-great-crusade"])
def test_all_three_parts_train_and_play_in_every_game(scenario):
    summary = train(scenario, "run", **small(**ALL, rollout__stagger=True))
    bot, games = tkagents.load("+".join(["run", *summary.code])), tkenv.VectorGame(scenario, 3, seed=0)
    assert bot.network.layout.features[-1] == "own_units_there"
    for _ in range(5):
        actions = bot.act_batch(games, np.arange(3))
        assert actions.tolist() == [bot.act(games.view(slot)) for slot in range(3)]
        games.step(actions)
    assert bot.evaluate(games.view(0)).probabilities.sum() == pytest.approx(1)


@pytest.mark.parametrize("model", [TRANSFORMER, CONVOLUTION])
def test_the_update_sees_the_probabilities_with_which_the_model_played(model):
    """With a teacher the stored rows are in another order than those that the model is shown."""
    train("case-white", "run", **(settings := small(**ALL | {"model": model}, teacher__agent="scripted")))
    config, network = make_config({"scenarios": ["case-white"]}, settings), Checkpoint.load("run").network
    code = OwnCode(*config.own_code)
    collector = Collector(config, 0, 4, network.layout.factions, np.random.default_rng(0), None, 0, code)
    for decisions in collector.collect(network, 60, 0).decisions:
        found = assess(Model(network, torch.device("cpu"), code.model), decisions, np.arange(len(decisions.kinds)))
        assert found.log_probs.tolist() == pytest.approx(decisions.log_probs.tolist(), abs=0.01)
        assert np.ptp(decisions.log_probs) > 1 and decisions.seen.places[:, 1].any()


def test_the_example_convolution_is_that_of_the_whole_board():
    kind = OwnCode(CONVOLUTION).model.part.member
    games = tkenv.VectorGame("barbarossa", 1, seed=0)
    while not (games.observe(units=True).action_cells >= 0).any():
        games.play(tkagents.load("scripted"), 1)
    batch = TensorBatch.of(games.observe(True, planes=kind.planes, units=True))
    net, layer = kind(batch), batch.planes[0].flatten(1).T
    for linear in (net.first, net.second):
        padded = torch.cat([layer, torch.zeros(1, layer.shape[1])])
        layer = linear(torch.cat([layer, *(padded[batch.neighbours[:, way]] for way in range(6))], 1)).relu()
    on_map = batch.action_cells >= 0
    assert torch.allclose(net.around(batch)[on_map], layer[batch.action_cells[on_map]], atol=1e-5)


def test_a_policy_learns_from_a_feature_and_a_potential_of_the_users_alone():
    """Only the potential rewards units for standing in the north, and only the feature says how far north a hex is."""
    Path("north.py").write_text(
        "import numpy as np\n"
        "def extra(batch):\n"
        "    cells = np.where(batch.action_cells < 0, batch.unit_cells[batch.action_units], batch.action_cells)\n"
        "    return {'north': (cells // 55 - 24) / 2}\n"
        "def potential(batch):\n"
        "    axis = (batch.unit_feature('ours') > 0) == (batch.to_move[batch.unit_games] == 0)\n"
        "    return np.bincount(batch.unit_games, axis * (batch.unit_cells // 55 - 24))\n"
    )
    source = NET.replace(
        "layer = torch.nn.Linear(len(batch.feature_names), 1)", "pull = torch.nn.Parameter(torch.zeros(()))"
    )
    Path("net.py").write_text(source.format("self.pull * batch.feature('north')"))
    unrewarded = {"score": 0, "steps": 0, "result": 0, "state_features": {}, "lambda_within_turn": 0}
    settings = small(model="net.py:Net", features="north.py:extra", faction="axis", opponents="random", decisions=6000)
    settings |= {"reward": unrewarded | {"function": "north.py:potential", "lambda_across_turns": 0}}
    train("case-white", "run", **settings | {"ppo": {"minibatch": 64, "learning_rate": 0.05}})
    assert Checkpoint.load("run").network.own_weights(0)["pull"] > 0.5


def test_a_checkpoint_runs_no_code_that_is_not_named():
    train("case-white", "run", **small(model="net.py:Net"))
    Path("net.py").write_text(f"open('ran', 'w').close()\n{NET.format(SOUND)}")
    attempts = [
        lambda: tkagents.load("run"),
        lambda: tkagents.load("run+own_parts.py:extra"),
        lambda: tkagents.load("axis=run,western=greedy"),
        lambda: arena.play("case-white", ["run", "greedy"], 2),
        lambda: Roster(Path(), "run"),
        lambda: train("case-white", "run", resume=True, decisions=1024),
        lambda: train("case-white", "next", **small(start_from="run")),
    ]
    for attempt in attempts:
        with pytest.raises(tkenv.TkError, match=r"net\.py:Net"):
            attempt()
    with pytest.raises(AgentError):
        SearchAgent("run")
    assert not Path("ran").exists()
    Path("elsewhere").mkdir()
    assert tkagents.load(f"run+{Path('net.py').rename('elsewhere/moved.py')}:Net").factions and Path("ran").exists()


def test_a_resumed_run_runs_no_opponent_that_is_not_named():
    Path("bot.py").write_text("class Bot:\n    def act(self, view):\n        return view.legal_actions()[0]\n")
    train("case-white", "run", **small(teacher__agent="bot.py:Bot"))
    with pytest.raises(ConfigError, match=r"uses the code bot\.py:Bot"):
        train("case-white", "run", resume=True, decisions=768)
    assert (
        train("case-white", "run", resume=True, decisions=768, teacher={"agent": "bot.py:Bot"}).progress.decisions
        == 768
    )


@pytest.mark.slow
def test_a_league_keeps_snapshots_of_the_model_and_resumes_exactly():
    league = {"rival_share": 0.4, "exploiter_share": 0.3, "trials": 2, "trial_pairs": 8}
    settings = small(**ALL | {"model": "net.py:Net"}, league=league, opponents="random", decisions=6144)
    settings |= {"rollout": {"decisions": 1024, "games": 16}, "ppo": {"minibatch": 32, "learning_rate": 0.03}}
    settings |= {"teacher": {"agent": "scripted", "weight": 5}}
    train("case-white", "whole", **settings)
    assert Checkpoint.load(next(Path("whole/league").iterdir())).network.has_own_model

    class Stop(Exception):
        pass

    class Stopper(Watcher):
        def saved(self, progress):
            if progress.decisions >= 4096:
                raise Stop

    with pytest.raises(Stop):
        train("case-white", "halves", watcher=Stopper(), checkpoint_seconds=0, **settings)
    train("case-white", "halves", resume=True, **settings)
    whole, halves = (Checkpoint.load(each).network.arrays for each in ("whole", "halves"))
    assert all(np.array_equal(whole[name], halves[name]) for name in whole)
    assert [row["decisions"] for row in read_metrics(Path("halves"))] == list(range(1024, 6145, 1024))


def test_the_bot_plays_in_the_arena_and_its_digest_covers_its_code():
    train("case-white", "run", **small(features="own_parts.py:extra"))
    first = arena.play("case-white", [bot := "run+own_parts.py:extra", "random"], 2, pairs_only=True, workers=0)
    Path("own_parts.py").write_text(Path("own_parts.py").read_text() + "# changed\n")
    assert not any(game.forfeit for game in first.games)
    assert arena.entrants.enter([bot])[0].digest != first.agents[bot]


def test_workers_get_the_code_and_its_neighbours_without_the_disk():
    Path("net.py").write_text(f"import helper\n{NET.format(SOUND)}")
    Path("helper.py").write_text("")
    files = WorkerFiles.of(config := make_config({"scenarios": ["case-white"], "model": "net.py:Net"}))
    for name in ("net.py", "helper.py"):
        Path(name).unlink()
    assert files.code(config).model.part.label == "net.py:Net"


def test_a_model_outlives_a_new_feature():
    train("case-white", "run", **small(model="net.py:Net"))
    bot, batch = tkagents.load("run+net.py:Net"), tkenv.VectorGame("case-white", 2, seed=0).observe(True, units=True)
    wider = batch._replace(features=np.pad(batch.features, ((0, 0), (1, 0)), constant_values=9))
    wider = wider._replace(feature_names=("new", *batch.feature_names))
    logits = (bot.code.model.rate(bot.network, each, batch.to_move)[0] for each in (batch, wider))
    np.testing.assert_allclose(*logits, atol=1e-6)  # a wider product rounds otherwise


@pytest.mark.parametrize(
    ("setting", "source", "message"),
    [
        ("model", NET.format("self.layer(batch.features)"), r"shape \(\d+, 1\), and not the shape \(\d+,\).*line 8"),
        ("model", NET.format("self.layer(batch.units)"), r"failed: RuntimeError.*line 9"),
        ("model", NET.format("batch.feature('suplied')"), r"did you mean 'supplied'.*line 9"),
        ("model", NET.format("batch.features[:, 0]"), r"has no gradient.*line 8"),
        ("model", NET.format(f"{SOUND} / 0"), r"not finite.*line 8"),
        ("model", NET.format("None"), r"a NoneType, and not a tensor.*line 8"),
        ("model", NET.format(SOUND).replace("self, batch):\n        super", "self):\n        super"), "built.*line 4"),
        ("model", NET.format(SOUND) + "    planes = ['contol']\n", r"did you mean 'control'.*line 8"),
        ("model", NET.format(SOUND).replace("Net", "Nett"), "did you mean 'Nett'"),
        ("model", "def Net(:", "line 1"),
        ("features", "def Net(batch):\n    return batch.actions", r"not a dictionary.*line 1"),
        ("features", "def Net(batch):\n    return {'x': batch.to_move}", r"for 'x' the shape \(4,\).*line 1"),
        ("features", "def Net(batch):\n    return {'supplied': batch.actions}", r"the game's own.*line 1"),
        ("features", "def Net(batch):\n    batch.features[:] = 0", r"read-only.*line 2"),
        ("reward__function", "\ndef Net(batch):\n    return 1", r"returned a.* int.*each game.*line 2"),
    ],
    ids=range(15),
)
def test_a_fault_in_the_code_is_named_with_its_file_and_line_before_the_run_begins(setting, source, message):
    Path("net.py").write_text(source)
    with pytest.raises(AgentError, match=message) as caught:
        train("case-white", "run", **small(**{setting: "net.py:Net"}))
    assert "net.py" in str(caught.value) and not Path("run").exists()


@pytest.mark.parametrize("workers", [0, pytest.param(2, marks=pytest.mark.slow)])
def test_code_that_fails_later_leaves_a_run_that_resumes(workers):
    late = f"{SOUND} + 0 * int(1 / (int(batch.state_feature('time_used').max() > 0.5) - 1))"
    Path("net.py").write_text(NET.format(late))
    settings = small(model="net.py:Net", decisions=2048, workers=workers, rollout__decisions=64)
    with pytest.raises(AgentError, match=r"ZeroDivisionError.*net\.py, line 9"):
        train("case-white", "run", **settings)
    assert Checkpoint.load("run").notes["progress"]["decisions"] > 0
    Path("net.py").write_text(NET.replace(", 1)", ", 2)").format(SOUND))
    with pytest.raises(AgentError, match=r"does not fit the checkpoint: its layer\.bias"):
        train("case-white", "run", resume=True, **settings)
    Path("net.py").write_text(NET.format(SOUND))
    assert 0 <= train("case-white", "run", resume=True, **settings).progress.decisions - 2048 < 4


def test_a_config_names_code_beside_itself_and_a_class_is_told_to_be_in_a_file():
    Path("configs").mkdir()
    Path("configs/run.toml").write_text('scenario = "case-white"\nModel = "net.py:Net"\nreward.function = "r.py:worth"')
    assert make_config(read_settings("configs/run.toml")).own_code == ("configs/net.py:Net", None, "configs/r.py:worth")
    for model, message in ((torch.nn.Linear, "put Linear in a file"), ("net.py", r"as in net\.py:Net")):
        with pytest.raises(ConfigError, match=message):
            train("case-white", model=model)
