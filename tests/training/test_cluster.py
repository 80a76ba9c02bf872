import ipaddress
import os
import socket
import tempfile
from unittest import mock

import pytest
from joblib import cpu_count

from tktraining.bench.timing import one_core
from tktraining.cluster import ClusterError, joined_ray, local_ray, node_options


def test_the_process_that_asks_for_cloud_metadata_is_never_launched(monkeypatch):
    """Nothing real starts here: both `ray.init` and the launcher are mocks."""
    import ray
    from ray._private import node, services

    launcher = mock.Mock(return_value=(None, None))
    monkeypatch.setattr(services, "start_api_server", launcher)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    seen = {}

    def start_head():
        head = mock.MagicMock(**{"get_log_file_names.return_value": ("out", "err")})
        node.Node.start_api_server(head, include_dashboard=False, raise_on_failure=False)

    def init(**options):
        start_head()
        seen.update(options, statistics=os.environ["RAY_USAGE_STATS_ENABLED"])

    monkeypatch.setattr(ray, "init", init)
    with local_ray(1):
        launcher.assert_not_called()
    assert (seen["address"], seen["include_dashboard"], seen["statistics"]) == ("local", False, "0")
    assert seen["resources"] == {"TPU": 0}
    assert os.environ["RAY_USAGE_STATS_ENABLED"] == "1"
    start_head()  # left to itself, Ray does launch it
    launcher.assert_called_once()


def test_a_private_ray_uses_only_loopback_and_leaves_nothing_running(monkeypatch, tmp_path):
    """Its temporary folder is longer than a socket's path may be, and its token stays out of the home folder."""
    import ray
    from ray._private import services

    (temporary := tmp_path / ("long-" * 30)).mkdir()
    (home := tmp_path / "home").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("RAY_TMPDIR", raising=False)
    psutil = pytest.importorskip("psutil")  # Ray brings its own
    monkeypatch.setattr(services, "start_api_server", mock.Mock(side_effect=AssertionError("API server launched")))
    before = set(psutil.Process().children(recursive=True))
    with local_ray(1):
        assert ray.get(ray.remote(lambda: 7).remote(), timeout=120) == 7
        children = set(psutil.Process().children(recursive=True)) - before
        links = [link for each in (psutil.Process(), *children) if each.is_running() for link in each.net_connections()]
        addresses = {ipaddress.ip_address(end.ip) for link in links for end in (link.laddr, link.raddr) if end}
        with joined_ray("auto") as cpus:
            assert cpus <= 1
        assert ray.is_initialized()
    assert list(temporary.glob("ray/session_*/logs"))
    assert not (home / ".ray" / "auth_token").exists()
    assert addresses
    assert all((getattr(address, "ipv4_mapped", None) or address).is_loopback for address in addresses), addresses
    _, alive = psutil.wait_procs(children, timeout=20)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system pins no process")
def test_only_the_cpus_that_a_process_may_use_are_counted():
    with one_core():
        assert cpu_count() == 1


def test_a_cluster_that_does_not_answer_is_an_error():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held but not listening
        with pytest.raises(ClusterError, match="cannot reach"), joined_ray(f"127.0.0.1:{ours.getsockname()[1]}"):
            pass


@pytest.mark.parametrize("address", ["local", "127.0.0.1:port", ":6379", "127.0.0.1:99999"])
def test_a_malformed_address_is_an_error(address):
    with pytest.raises(ClusterError, match="HOST:PORT"), joined_ray(address):
        pass


def test_the_object_store_stays_within_what_ray_allows_on_macos():
    from ray._private.ray_constants import MAC_DEGRADED_PERF_MMAP_SIZE_LIMIT

    assert node_options(64)["object_store_memory"] <= MAC_DEGRADED_PERF_MMAP_SIZE_LIMIT
