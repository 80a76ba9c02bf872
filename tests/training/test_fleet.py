"""Training on a cluster that loses workers and nodes. Every node is ours, on loopback."""

import shutil
from contextlib import contextmanager

import pytest

import tkagents
from tkenv.games import TITLES
from tktraining import runs
from tktraining.cluster import ClusterError, local_ray, loopback_only, node_options
from tktraining.trainer import Watcher, train

UPDATE = 1024
SMALL = {
    "rollout": {"decisions": UPDATE, "games": 8},
    "evaluation": {"times": 0, "final_games": 4, "final_opponents": ["random"]},
}


class Saboteur(Watcher):
    def __init__(self, *deeds):
        self.deeds, self.notices, self.decisions = list(deeds), [], [0]

    def notice(self, text):
        self.notices.append(text)

    def updated(self, progress, spent):
        self.decisions.append(progress.decisions)
        if self.deeds:
            self.deeds.pop(0)()


@contextmanager
def two_nodes():
    with loopback_only():
        from ray.cluster_utils import Cluster

        cluster = Cluster(initialize_head=True, head_node_args=node_options(1), enable_token_auth=False)
        try:
            yield cluster, cluster.add_node(**node_options(1))
        finally:
            cluster.shutdown()


@pytest.mark.slow
def test_a_run_on_two_nodes_finishes_when_the_second_is_killed(tmp_path):
    scenario = shutil.copy(TITLES[0].scenario_files()["case-white"], tmp_path)
    with two_nodes() as (cluster, second):
        assert cluster.address.startswith("127.0.0.1:")
        watcher = Saboteur(lambda: None, lambda: cluster.remove_node(second, allow_graceful=False))
        options = {"ray_address": cluster.address, "decisions": 8 * UPDATE, **SMALL}
        summary = train(scenario, tmp_path / "run", watcher=watcher, **options)
        assert cluster.head_node.remaining_processes_alive()
    assert "on 2 Ray workers" in watcher.notices[0]
    assert sum("was lost" in notice for notice in watcher.notices) == 1
    assert not summary.interrupted and summary.progress.decisions >= 8 * UPDATE
    assert watcher.decisions[-1] - watcher.decisions[-2] == UPDATE  # the survivor plays both shares
    assert [each.result.games for each in summary.evaluations] == [4, 4]
    assert tkagents.load(tmp_path / "run").network.untrained == ()


BOT = """
import os, pathlib, time
class Bot:
    def act(self, view):
        for fate in pathlib.Path(__file__).parent.glob("*.fate"):
            if fate.stem != "always":
                fate.unlink()
            time.sleep(600) if fate.stem == "hang" else os._exit(1)
        return view.legal_actions()[0]
"""


@pytest.fixture
def against_a_bot(tmp_path):
    """A run's only worker dies or hangs once a file tells its opponent to."""
    (tmp_path / "bot.py").write_text(BOT)
    options = {"faction": "axis", "opponents": [f"{tmp_path}/bot.py:Bot"], "ray_address": "auto", **SMALL}
    with local_ray(1):
        yield lambda watcher, **more: train("case-white", tmp_path / "run", watcher=watcher, **options | more)


@pytest.mark.slow
def test_a_worker_that_dies_or_hangs_is_replaced(against_a_bot, tmp_path):
    watcher = Saboteur((tmp_path / "die.fate").touch, lambda: None, lambda: None, (tmp_path / "hang.fate").touch)
    summary = against_a_bot(watcher, decisions=8 * UPDATE, worker_timeout=60)
    assert [notice.split(".")[0] for notice in watcher.notices if "A worker" in notice] == [
        "A worker was lost (ActorDiedError)",
        "A worker gave no answer in 60 seconds (worker_timeout)",
    ]
    assert (summary.interrupted, summary.progress.decisions) == (False, 8 * UPDATE)


def test_a_run_whose_workers_all_keep_dying_saves_and_says_so(against_a_bot, tmp_path):
    with pytest.raises(ClusterError, match="3 Ray workers in a row"):
        against_a_bot(Saboteur((tmp_path / "always.fate").touch), decisions=8 * UPDATE)
    assert runs.load(tmp_path / "run").notes["progress"]["decisions"] >= UPDATE
