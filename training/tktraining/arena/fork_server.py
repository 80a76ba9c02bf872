"""The process that forks a child for each isolated agent, and kills them all when its worker goes.

It is started afresh and runs no agent's code, so a child inherits no game, starts in milliseconds, and cannot keep the
fork server from killing it.
"""

import ctypes
import gc
import importlib
import json
import mmap
import os
import pickle
import signal
import socket
import struct
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from numba.core import event

import tkenv
from tktraining.arena.host import Host

NUMBER = struct.Struct("q")  # a request: FORK, or a child to kill. Its answer: the child, or how it ended
FORK = 0
COMPILING, COMPILED = "compiling", "compiled"
_PR_SET_PDEATHSIG = 1


def serve(descriptor: int, scenarios: str) -> NoReturn:
    control, children = socket.socket(fileno=descriptor), set()
    try:
        _load_kernels(scenarios.split())
        gc.freeze()  # or each child's first collection would copy every page
        while True:
            request, descriptors, *_ = socket.recv_fds(control, NUMBER.size, 3)
            if len(request) < NUMBER.size:
                break
            if (child := NUMBER.unpack(request)[0]) != FORK:
                kill_group(child)
                children.discard(child)
                control.sendall(NUMBER.pack(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])))
            elif child := os.fork():
                children.add(child)
                for each in descriptors:
                    os.close(each)
                control.sendall(NUMBER.pack(child))
            else:
                control.close()
                _serve(*descriptors)
    except ConnectionError:
        pass
    finally:
        for child in children:
            kill_group(child)
            os.waitpid(child, 0)
    os._exit(0)


def kill_group(child: int) -> None:
    """The child, and whatever it has started."""
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError, PermissionError):
            kill(child, signal.SIGKILL)


def _load_kernels(scenarios: list[str]) -> None:
    """The largest are loaded once, for all the children."""
    tkenv.warm_up(scenarios=scenarios)
    for scenario in scenarios:
        games = tkenv.VectorGame(scenario, seed=0)
        games.step(games.observe(features=True).actions[:1])
        games.game(0).view()


class _Compiling(event.Listener):  # type: ignore[misc]
    """Stops the worker's clock while Numba compiles, or reads its cache."""

    def __init__(self, worker: socket.socket) -> None:
        self._worker, self._depth = worker, 0

    def on_start(self, _: object) -> None:
        self._tell(1, COMPILING)

    def on_end(self, _: object) -> None:
        self._tell(-1, COMPILED)

    def _tell(self, change: int, news: str) -> None:
        if threading.current_thread() is threading.main_thread() and self._worker.fileno() >= 0:
            before, self._depth = self._depth, self._depth + change
            if 0 in (before, self._depth):
                _send(self._worker, (news, None))


def _send(worker: socket.socket, message: object) -> None:
    """As JSON, because the worker will not unpickle what an agent could have written."""
    worker.sendall(json.dumps(message).encode() + b"\n")


def _serve(*descriptors: int) -> NoReturn:
    """Be the child: answer the worker's requests until it hangs up."""
    try:
        import resource

        channel, positions, errors = descriptors
        os.setpgid(0, 0)
        if sys.platform == "linux":  # in case the fork server itself is killed
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for stream in (1, 2):  # what an agent prints goes to the worker's standard error
            os.dup2(errors, stream)
        os.close(errors)
        worker = socket.socket(fileno=channel)
        worker.set_inheritable(False)
        os.register_at_fork(after_in_child=lambda: os.close(worker.detach()) if worker.fileno() >= 0 else None)
        requests, host = worker.makefile("rb"), Host(mmap.mmap(positions, 0, access=mmap.ACCESS_READ))
        folder, sys.path[:], environment = pickle.load(requests)
        os.chdir(folder)
        os.environ.update(environment)
        importlib.invalidate_caches()
        event.register("numba:compiler_lock", _Compiling(worker))
        while True:
            _send(worker, host.answer(*pickle.load(requests)))
    finally:
        os._exit(0)
