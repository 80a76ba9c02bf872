"""Starting and joining Ray. Everything in the project, tests included, starts Ray here."""

import logging
import os
import secrets
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from tkenv.errors import TkError

OBJECT_STORE_BYTES_PER_CPU = 256 << 20
MOST_OBJECT_STORE_BYTES = 2 << 30  # Ray refuses more on macOS
MOST_DEFAULT_WORKERS = 8
LONGEST_TEMPORARY_FOLDER = 32  # Ray adds up to 71 bytes for a socket, whose path may have 103
ONE_THREAD = dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")  # for a worker


class ClusterError(TkError):
    """Ray cannot be reached, or one of its workers failed."""


def node_options(cpus: int) -> dict[str, Any]:
    """For a node that is started within `loopback_only`."""
    return {
        "num_cpus": cpus,
        "num_gpus": 0,
        "resources": {"TPU": 0},  # describing a TPU is another metadata request
        "include_dashboard": False,
        "object_store_memory": min(max(cpus, 1) * OBJECT_STORE_BYTES_PER_CPU, MOST_OBJECT_STORE_BYTES),
    }


@contextmanager
def loopback_only() -> Iterator[None]:
    """Whatever Ray starts meanwhile talks to nothing but loopback."""
    with mock.patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0"):
        import ray
        from ray._private import node, ray_constants

        if ray.is_initialized():
            raise ClusterError("Ray is already running in this process; pass ray_address='auto' to use it")
        with (
            _short_temporary_folder(),
            # Ray reads the variable once, and the caller may have imported it before.
            mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
            # The API server asks the cloud metadata addresses who hosts it, even with usage statistics off.
            mock.patch.object(node.Node, "start_api_server", lambda *_, **__: None),
            # Under `uv run`, Ray would pack up the current folder and have uv install it again for every worker.
            mock.patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
        ):
            yield


@contextmanager
def _short_temporary_folder() -> Iterator[None]:
    """Ray keeps its sockets among its temporary files. If their paths would be too long, it is given a link instead."""
    folder = Path(os.environ.get("RAY_TMPDIR") or tempfile.gettempdir()).absolute()
    with ExitStack() as stack:
        if len(os.fsencode(folder)) > LONGEST_TEMPORARY_FOLDER and os.name == "posix":
            folder.mkdir(parents=True, exist_ok=True)
            link = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tkenv-", dir="/tmp")), "tmp")
            link.symlink_to(folder)
            folder = link
        stack.enter_context(mock.patch.dict(os.environ, RAY_TMPDIR=str(folder)))
        yield


@contextmanager
def _own_token() -> Iterator[None]:
    """A token that lives in memory. Ray would otherwise write one to ~/.ray, and offer it to every later cluster."""
    from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

    loader = AuthenticationTokenLoader.instance()
    with mock.patch.dict(os.environ, RAY_AUTH_TOKEN=secrets.token_hex(32)):
        loader.reset_cache()
        try:
            yield
        finally:
            loader.reset_cache()


@contextmanager
def local_ray(cpus: int) -> Iterator[None]:
    """Run a private Ray, whatever RAY_ADDRESS says, and stop it afterwards."""
    with loopback_only(), _own_token():
        import ray

        try:
            ray.init(address="local", logging_level=logging.ERROR, log_to_driver=False, **node_options(cpus))
            yield
        finally:
            ray.shutdown()


@contextmanager
def joined_ray(address: str) -> Iterator[int]:
    """Join a running cluster, give the number of its free CPUs, and leave it running afterwards."""
    import ray

    ours = not ray.is_initialized()
    try:
        if ours:
            _check_reachable(address)
            try:
                ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
            except Exception as problem:  # Ray has no common base for refused, unauthorised and mismatched
                raise ClusterError(f"cannot join the Ray cluster at {address}: {problem}") from None
        yield int(ray.available_resources().get("CPU", 0))
    finally:
        if ours:
            ray.shutdown()


def _check_reachable(address: str) -> None:
    """Fail at once where Ray would retry for minutes, or start a cluster of its own."""
    if address == "auto":
        return
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise ClusterError(f"a Ray address is HOST:PORT or 'auto', not {address!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except (OSError, UnicodeError) as problem:
        raise ClusterError(f"cannot reach a Ray cluster at {address}: {problem}") from None
