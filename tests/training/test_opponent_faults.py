"""Agents that fail during a training run, and checkpoints that lack a seat."""

from dataclasses import replace

import pytest

import tkenv
from tkagents.checkpoint import Checkpoint
from tkagents.shipped import checkpoint_for
from tktraining import runs
from tktraining.trainer import Watcher, train

UPDATE = 64
SMALL = {
    "workers": 0,
    "decisions": 8 * UPDATE,
    "rollout": {"decisions": UPDATE, "games": 2},
    "teacher": {"agent": "none"},
    "evaluation": {"times": 0, "final_games": 1, "final_opponents": []},
}
BOT = """
import pathlib
def broken():
    return pathlib.Path(__file__).with_name("broken").exists()
class Bot:
    def act(self, view):
        return {0} if broken() else view.legal_actions()[0]
class Batched(Bot):
    def act_batch(self, games, which):
        return {0} if broken() else [games.view(slot).legal_actions()[0] for slot in which]
"""


class Breaker(Watcher):
    """Breaks the bot after the first update."""

    def __init__(self, folder):
        self.folder, self.notices = folder, []

    def notice(self, text):
        self.notices.append(text)

    def updated(self, progress, spent):
        (self.folder / "broken").touch()


def in_role(role, bot):
    return {
        "opponent": {"faction": "axis", "opponents": [bot]},
        "teacher": {"teacher": {"agent": bot}},
        "judge": {"evaluation": {"times": 8, "min_seconds": 0, "games": 1, "opponents": [bot], "final_opponents": []}},
        "final judge": {"evaluation": SMALL["evaluation"] | {"final_opponents": [bot]}},
        "stagger": {"rollout": SMALL["rollout"] | {"stagger_with": bot}},
    }[role]


@pytest.mark.parametrize(
    ("role", "member", "answer", "cause"),
    [
        ("opponent", "Bot", "1 // 0", r"ZeroDivisionError.*bot.py, line 7"),
        ("opponent", "Bot", "__import__('sys').exit(3)", "SystemExit"),
        ("opponent", "Batched", "[40000] * len(which)", "40000, which is not legal"),
        ("opponent", "Batched", "None", "not an action for each"),
        ("teacher", "Bot", "40000", "40000, which is not legal"),
        ("teacher", "Batched", "[0.5] * len(which)", "0.5, which is not an action"),
        ("judge", "Bot", "None", "None, which is not an action"),
        ("final judge", "Batched", "1 // 0", "ZeroDivisionError"),
    ],
)
@pytest.mark.slow
def test_a_failing_agent_is_named_and_the_run_is_saved_and_resumes(tmp_path, role, member, answer, cause):
    (tmp_path / "bot.py").write_text(BOT.format(answer))
    settings, watcher = SMALL | in_role(role, f"{tmp_path}/bot.py:{member}"), Breaker(tmp_path)
    with pytest.raises(tkenv.AgentError, match=f"bot.py:{member} .*{cause}"):
        train("case-white", tmp_path / "run", watcher=watcher, **settings)
    assert runs.load(tmp_path / "run").notes["progress"]["decisions"] >= UPDATE
    assert "--resume" in watcher.notices[-1]
    (tmp_path / "broken").unlink()
    assert train("case-white", tmp_path / "run", resume=True, **settings).progress.decisions == 8 * UPDATE


def test_an_agent_that_fails_in_staggering_is_named(tmp_path):
    (tmp_path / "bot.py").write_text(BOT.format("40000"))
    (tmp_path / "broken").touch()
    with pytest.raises(tkenv.AgentError, match=r"bot\.py:Bot returned 40000"):
        train("case-white", tmp_path / "run", faction="axis", **SMALL | in_role("stagger", f"{tmp_path}/bot.py:Bot"))


@pytest.mark.slow
def test_an_agent_that_fails_on_a_ray_worker_is_named_and_the_run_is_saved(tmp_path):
    (tmp_path / "bot.py").write_text(BOT.format("1 // 0"))
    settings = SMALL | in_role("opponent", f"{tmp_path}/bot.py:Bot") | {"workers": 1}
    with pytest.raises(tkenv.AgentError, match=r"bot\.py:Bot failed: ZeroDivisionError"):
        train("case-white", tmp_path / "run", watcher=Breaker(tmp_path), **settings)
    assert runs.load(tmp_path / "run").notes["progress"]["decisions"] >= UPDATE


@pytest.fixture
def western(tmp_path):
    network = checkpoint_for(tkenv.scenario_info("case-white")).network
    others = tuple(faction for faction in network.layout.factions if faction != "western")
    Checkpoint(replace(network, untrained=others)).save(path := tmp_path / "western.safetensors")
    return str(path)


@pytest.mark.parametrize("role", ["opponent", "teacher"])
def test_a_checkpoint_of_one_faction_is_asked_only_about_that_faction(tmp_path, western, role):
    assert train("case-white", tmp_path / "run", **SMALL | in_role(role, western)).progress.decisions == 8 * UPDATE


@pytest.mark.parametrize(
    ("role", "faction"), [("opponent", "western"), ("teacher", "axis"), ("final judge", None), ("stagger", None)]
)
def test_a_checkpoint_that_lacks_a_seat_is_refused_before_the_run_begins(tmp_path, western, role, faction):
    with pytest.raises(tkenv.AgentError, match=r"western\.safetensors was trained only for western"):
        train("case-white", tmp_path / "run", **SMALL | in_role(role, western) | {"faction": faction})
    assert not (tmp_path / "run").exists()
