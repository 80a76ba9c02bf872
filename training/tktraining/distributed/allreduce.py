"""Summing an array over a run's Ray workers, with PyTorch's Gloo.

The workers find each other through Ray's key-value store, and each listens only on the address that Ray uses for its
node. On a private Ray that is loopback.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from tkagents.kernels import Floats

NAMESPACE = b"tkenv-groups"
MOST_SECONDS_TO_CONNECT = 60.0


class BrokenGroupError(Exception):
    """Another member is lost, silent or out of reach."""


@dataclass(frozen=True)
class Membership:
    """A worker's place in a group. A name is never used for a second group."""

    name: str
    rank: int
    size: int
    timeout: float  # seconds to wait for the others


class Group:
    """Connections to all the other members, which close when it is deleted."""

    def __init__(self, membership: Membership) -> None:
        import ray
        import torch
        from torch import distributed

        self.membership, self._torch = membership, torch
        gloo: Any = distributed.ProcessGroupGloo
        options, seconds = gloo._Options(), min(membership.timeout, MOST_SECONDS_TO_CONNECT)
        options._threads, options._timeout = 1, timedelta(seconds=seconds / 5)  # Gloo waits five of them to connect
        self._summing = distributed.AllreduceOptions()
        self._summing.timeout = timedelta(seconds=membership.timeout)
        self._store = _store(membership.name, time.monotonic() + seconds)
        address = ray.util.get_node_ip_address()  # type: ignore[no-untyped-call]
        try:
            options._devices = [gloo.create_device(hostname=address, lazy_init=False)]
            self._gloo = gloo(self._store, membership.rank, membership.size, options)
        except (RuntimeError, TimeoutError) as problem:
            raise BrokenGroupError(_first_line(problem)) from None

    def all_reduce(self, array: Floats) -> None:
        """Replace the array with its sum, which has the same bits for every member."""
        try:
            self._gloo.allreduce([self._torch.from_numpy(array)], self._summing).wait()
        except RuntimeError as problem:
            raise BrokenGroupError(_first_line(problem)) from None


def forget(name: str) -> None:
    """Remove a group's addresses from Ray, which may outlive the run."""
    from ray.experimental import internal_kv

    internal_kv._internal_kv_del(f"{name}/", del_by_prefix=True, namespace=NAMESPACE)


def _first_line(problem: Exception) -> str:
    return str(problem).partition("\n")[0][:300]


def _store(name: str, deadline: float) -> Any:
    """PyTorch's own store would open another port, and look up the names of those who call it."""
    from ray.experimental import internal_kv
    from torch._C._distributed_c10d import Store

    class RayStore(Store):
        def set(self, key: str, value: Any) -> None:
            internal_kv._internal_kv_put(f"{name}/{key}", bytes(value), namespace=NAMESPACE)

        def get(self, key: str) -> bytes:
            while (value := internal_kv._internal_kv_get(f"{name}/{key}", namespace=NAMESPACE)) is None:
                if time.monotonic() > deadline:
                    raise TimeoutError("a worker did not join the group in time")
                time.sleep(0.005)
            return bytes(value)

        def wait(self, keys: Iterable[str], timeout: timedelta | None = None) -> None:
            for key in keys:
                self.get(key)

    return RayStore()
