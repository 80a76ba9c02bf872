"""The worker's side of isolation: a process for one agent, which can be timed and killed."""

import atexit
import json
import mmap
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from tkenv.catalogue.scenarios import scenarios_in_use
from tkenv.errors import TkError
from tktraining.arena.fork_server import COMPILED, COMPILING, FORK, NUMBER, kill_group
from tktraining.arena.host import Host
from tktraining.arena.results import ForfeitKind
from tktraining.cluster import ONE_THREAD

POSITIONS_BYTES = 64 << 20  # only the pages that are used take memory
LONGEST_ANSWER = 1 << 20
CAN_FORK = hasattr(os, "fork")
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from tktraining.arena.fork_server import serve; "
    "serve(int(sys.argv[1]), {!r})"
)


class FaultError(Exception):
    """An agent has done something that forfeits a game."""

    def __init__(self, kind: ForfeitKind, reason: str) -> None:
        super().__init__(reason)
        self.kind, self.reason = kind, reason


class _Keeper:
    """This process's line to its fork server, which is started when first needed and ends when the line closes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._children: set[int] = set()
        atexit.register(self.stop)

    def fork(self, descriptors: list[int]) -> int:
        with self._lock:
            for _ in range(2):  # the last fork server may have been killed
                self._running = self._running or self._start()
                if (child := self._ask(FORK, descriptors)) is not None:
                    self._children.add(child)
                    return child
        raise TkError("cannot start a process for an agent")

    def kill(self, child: int) -> int:
        """Returns the child's exit status, or minus the signal that ended it."""
        with self._lock:
            status = self._ask(child, []) if child in self._children else None
            self._children.discard(child)
        if status is None:
            kill_group(child)
        return -signal.SIGKILL if status is None else status

    def _start(self) -> tuple["subprocess.Popen[bytes]", socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-u",
                    "-c",
                    _START.format(" ".join(scenarios_in_use())),
                    str(theirs.fileno()),
                    *map(str, sys.path),
                ],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={**ONE_THREAD, **os.environ, "PYTHONHASHSEED": "0"},  # a set's order must not vary by worker
                start_new_session=True,  # Ctrl-C is for the tournament, and not a crash of the agent
            )
        return process, ours

    def _ask(self, request: int, descriptors: list[int]) -> int | None:
        assert self._running is not None
        control, answer = self._running[1], b""
        try:
            socket.send_fds(control, [NUMBER.pack(request)], descriptors)
            answer = control.recv(NUMBER.size, socket.MSG_WAITALL)
        except OSError:
            pass
        finally:
            if len(answer) < NUMBER.size:  # also after Ctrl-C, when the next answer would be this one's
                self.stop()
        return int(NUMBER.unpack(answer)[0]) if len(answer) == NUMBER.size else None

    def stop(self) -> None:
        if self._running:
            (process, control), self._running = self._running, None
            control.close()
            try:
                process.wait(2)
            except subprocess.TimeoutExpired:  # still compiling, and so with no children
                process.kill()
                process.wait()
        self._children.clear()


_KEEPER = _Keeper()


class Child:
    """A `Host` in a process of its own. `positions` is memory that both share, and the child can only read."""

    def __init__(self, patience: float) -> None:
        self._patience = patience  # for compiling
        self._socket, theirs = socket.socketpair()
        has_memfd = hasattr(os, "memfd_create")
        with theirs, os.fdopen(os.memfd_create("positions"), "r+b") if has_memfd else tempfile.TemporaryFile() as file:
            file.truncate(POSITIONS_BYTES)
            self.positions = mmap.mmap(file.fileno(), POSITIONS_BYTES)
            self._pid: int | None = _KEEPER.fork([theirs.fileno(), file.fileno(), 2])
        self._answers = self._socket.makefile("rb")
        self._socket.sendall(pickle.dumps((Path.cwd(), sys.path, dict(os.environ))))

    def ask(self, seconds: float, request: str, *arguments: Any) -> tuple[Any, float]:
        """The answer, and the seconds that it took apart from compiling. Raises FaultError after `seconds`."""
        what = "load" if request == "probe" else request
        try:
            self._wait_at_most(seconds)
            start, compiling = time.perf_counter(), 0.0
            self._socket.sendall(pickle.dumps((request, *arguments)))
            kind, value = self._answer()
            while kind in (COMPILING, COMPILED):
                paused = time.perf_counter()
                self._wait_at_most(self._patience - compiling if kind == COMPILING else start + seconds - paused)
                was_compiling, (kind, value) = kind == COMPILING, self._answer()
                if was_compiling:
                    pause = time.perf_counter() - paused
                    start, compiling = start + pause, compiling + pause
        except TimeoutError:
            raise FaultError("hang", f"{what} gave no answer in {seconds:g} seconds") from None
        except (OSError, ValueError, TypeError):
            raise FaultError("crash", f"its process {_ending(self.close())} in {what}") from None
        if kind != "done":
            raise FaultError("illegal" if kind == "illegal" else "crash", str(value))
        return value, time.perf_counter() - start

    def _wait_at_most(self, seconds: float) -> None:
        if seconds <= 0:
            raise TimeoutError
        if self._socket.gettimeout() != seconds:
            self._socket.settimeout(seconds)

    def _answer(self) -> Any:
        return json.loads(self._answers.readline(LONGEST_ANSWER).decode())

    def close(self) -> int:
        """Kill the process, and give its status."""
        pid, self._pid = self._pid, None
        status = 0 if pid is None else _KEEPER.kill(pid)
        self._answers.close()
        self._socket.close()
        return status


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


class Inline:
    """Stands in for `Child` where processes cannot fork. It cannot stop a hang or survive a fatal crash."""

    def __init__(self, patience: float) -> None:
        self.positions = mmap.mmap(-1, POSITIONS_BYTES)
        self._host = Host(self.positions)

    def ask(self, seconds: float, request: str, *arguments: Any) -> tuple[Any, float]:
        start = time.perf_counter()
        with redirect_stdout(sys.stderr):
            kind, value = self._host.answer(request, *arguments)
        if kind == "crash" and f"{request} raised KeyboardInterrupt" in value:
            raise KeyboardInterrupt
        if kind != "done":
            raise FaultError("illegal" if kind == "illegal" else "crash", value)
        return value, time.perf_counter() - start

    def close(self) -> int:
        return 0


def start_child(patience: float) -> Child | Inline:
    return Child(patience) if CAN_FORK else Inline(patience)
