"""How many processors this process may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))  # in Linux's two versions of control groups


def usable_cpus() -> int:
    """Whole processors, under both the affinity and the quota of a container or a service."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([allowed, *_quotas()]))


def _quotas() -> Iterator[int]:
    for folder in _own_groups():
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):  # no quota is "max" or -1
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    yield quota // period


def _own_groups() -> Iterator[Path]:
    """The control groups that limit this process: its own and those above it."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers == "" or "cpu" in controllers.split(","):
                own = Path(group.lstrip("/"))
                yield from (_GROUPS / controllers / each for each in (own, *own.parents))
