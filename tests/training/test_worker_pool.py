"""Training on a cluster that loses workers and nodes. Every node is ours, on loopback."""

import copy
import ipaddress
import shutil
import signal
import time
from contextlib import contextmanager

import numpy as np
import psutil
import pytest

import tkagents
from tkagents.network import Layout, Network
from tkenv import VectorGame
from tkenv.catalogue.games import GAMES
from tktraining import runs
from tktraining.cluster import ClusterError, local_ray, loopback_only, node_options
from tktraining.config import make_config
from tktraining.distributed.files import WorkerFiles
from tktraining.distributed.pool import RayFleet, shares_by_pace
from tktraining.distributed.workers import Brief, Worker
from tktraining.learn.ppo import Learner
from tktraining.selfplay.lineups import Rivals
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
    scenario = shutil.copy(GAMES[0].scenario_files()["case-white"], tmp_path)
    with two_nodes() as (cluster, second):
        assert cluster.address.startswith("127.0.0.1:")
        watcher = Saboteur(lambda: None, lambda: cluster.remove_node(second, allow_graceful=False))
        options = {"ray_address": cluster.address, "decisions": 8 * UPDATE, **SMALL}
        summary = train(scenario, tmp_path / "run", watcher=watcher, **options)
        assert cluster.head_node.remaining_processes_alive()
    assert "on 2 Ray workers" in watcher.notices[0]
    assert sum("was lost" in notice for notice in watcher.notices) == 1
    assert not summary.interrupted and summary.progress.decisions >= 8 * UPDATE
    assert watcher.decisions[-2] - watcher.decisions[-3] == UPDATE  # the survivor plays both shares, up to the budget
    assert [each.result.games for each in summary.evaluations] == [4, 4]
    assert tkagents.load(tmp_path / "run").network.untrained == ()


def test_faster_workers_get_larger_shares_within_limits():
    assert shares_by_pace([1, 1, 1], 3) == [1, 1, 1]
    assert shares_by_pace([1, 1], 3) == [1.5, 1.5]
    assert shares_by_pace([2, 3], 2) == pytest.approx([1.2, 0.8])
    assert shares_by_pace([1, 1, 1000], 5) == pytest.approx([2, 2, 1])


class Trio:
    """Three Ray workers, and twins of them in this process that pool their samples for one learner."""

    def __init__(self):
        config = make_config({"scenarios": ["case-white"], "decisions": 1, "ppo": {"minibatch": 64}}, SMALL)
        games = VectorGame("case-white", num_games=1, seed=0)
        network = Network.fresh(Layout.of(games, tuple(games.factions)), 32, 8, 0)
        brief, self.notices = Brief(config, network.layout.factions, 0, WorkerFiles.of(config)), []
        self.learner, self.twins = Learner(network, config), [Worker(brief) for _ in range(3)]
        for number, twin in enumerate(self.twins):
            twin.prepare(number, 3)
        self.pool = RayFleet(brief, 3, self.notices.append)
        self.pool.launch()
        self.processes = [psutil.Process(pid) for pid in self.on_each(lambda _: psutil.Process().pid)]

    def on_each(self, function):
        import ray

        return ray.get([actor.__ray_call__.remote(function) for actor in self.pool._ready])

    def check_an_update(self, survivors):
        alone = copy.deepcopy(self.learner)
        pooled = [each for n in survivors for each in self.twins[n].collect(alone.current(), 0.5)]
        expected, update = alone.update(pooled, 0.5), self.pool.update(self.learner, 0.5, Rivals())
        assert update.steps > 3 and len(update.digests) == len(survivors)
        assert update.diagnostics == pytest.approx(expected, rel=0.01, abs=1e-4)
        assert self.learner.adam.steps == alone.adam.steps
        np.testing.assert_allclose(self.learner.adam.weights, alone.adam.weights, atol=2e-4)

    def befall_while_learning(self, number, fate):
        """The worker sends itself a signal just before its third exchange of gradients."""

        def arm(_):
            from tktraining.distributed.allreduce import Group

            all_reduce, calls = Group.all_reduce, iter(range(1000))

            def doomed(group, array):
                if next(calls) == 2:
                    psutil.Process().send_signal(fate)
                all_reduce(group, array)

            Group.all_reduce = doomed

        self.pool._ready[number].__ray_call__.remote(arm)


@pytest.fixture
def trio(monkeypatch):
    monkeypatch.setattr("tktraining.distributed.pool.GRACE", 600)
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or on a busy machine they would all seem frozen
    with local_ray(3):
        yield (made := Trio())
        made.pool.close()


@pytest.mark.slow
def test_workers_make_the_update_of_one_process_on_loopback_and_again_when_one_dies_in_the_middle(trio):
    def links():
        return {link for each in (psutil.Process(), *trio.processes) for link in each.net_connections()}

    before = links()
    trio.check_an_update([0, 1, 2])
    assert sum(link.status == psutil.CONN_LISTEN for link in links() - before) == 3  # Gloo's, and no store's
    addresses = {ipaddress.ip_address(end.ip) for link in links() for end in (link.laddr, link.raddr) if end}
    assert all((getattr(address, "ipv4_mapped", None) or address).is_loopback for address in addresses), addresses

    trio.befall_while_learning(0, signal.SIGKILL)
    trio.check_an_update([1, 2])
    assert [notice.split(".")[0] for notice in trio.notices] == ["A worker was lost (ActorDiedError)"]
    deadline = time.monotonic() + 300
    while len(trio.pool.update(trio.learner, 0.5, Rivals()).digests) < 3:  # until a new one has joined
        assert time.monotonic() < deadline
        time.sleep(0.5)


@pytest.mark.slow
def test_workers_cut_off_from_each_other_are_an_error_and_one_that_freezes_is_the_only_one_replaced(trio):
    def cut_off_for_three_tries(_):
        from tktraining.distributed.allreduce import BrokenGroupError, Group

        connect, tries = Group.__init__, iter(range(1000))

        def refused(group, membership):
            if next(tries) < 3:
                raise BrokenGroupError("connection refused")
            connect(group, membership)

        Group.__init__ = refused

    trio.on_each(cut_off_for_three_tries)
    with pytest.raises(ClusterError, match=r"cannot exchange gradients.*connection refused"):
        trio.pool.update(trio.learner, 0.5, Rivals())
    assert trio.learner.updates == 0
    for twin in trio.twins:
        twin.collect(trio.learner.current(), 0.5)
    trio.check_an_update([0, 1, 2])
    trio.pool._timeout, trio.pool._members = 20, []  # a group keeps the timeout that it was formed with
    trio.befall_while_learning(1, signal.SIGSTOP)
    trio.check_an_update([0, 2])
    assert [notice.split(".")[0] for notice in trio.notices] == [
        "A worker gave no answer in 20 seconds (worker_timeout)"
    ]
    assert psutil.wait_procs([trio.processes[1]], timeout=60)[0]


@pytest.mark.slow
def test_two_workers_train_a_league_with_an_encoder_to_the_same_weights_each_time(tmp_path):
    league = {"rival_share": 0.25, "exploiter_share": 0.25, "trials": 1, "trial_pairs": 2, "exploiter_trials": 1}
    options = {"league": league, "network": {"encoder_width": 8}, "ray_address": "auto", "workers": 2, **SMALL}
    weights = []
    for name in ("first", "second"):
        with local_ray(2):
            train("case-white", tmp_path / name, decisions=3 * UPDATE, **options)
        weights.append(runs.load(tmp_path / name).extras)
    np.testing.assert_equal(*weights)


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


@pytest.mark.slow
def test_a_run_whose_workers_all_keep_dying_saves_and_says_so(against_a_bot, tmp_path):
    with pytest.raises(ClusterError, match="3 Ray workers in a row"):
        against_a_bot(Saboteur((tmp_path / "always.fate").touch), decisions=8 * UPDATE)
    assert runs.load(tmp_path / "run").notes["progress"]["decisions"] >= UPDATE
