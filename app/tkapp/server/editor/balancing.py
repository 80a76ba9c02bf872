"""`tk balance` on the change in hand. It runs in a process of its own, which ends with the editor."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from tkenv import TkError
from tkenv.ui import Json
from tktraining import runs

STOP_SECONDS = 10.0


class Balancing:
    """`status` is a `BalanceStatus` of `page/editor/protocol.d.ts`."""

    def __init__(self, scenarios: Mapping[str, Any], agent: str, games: int) -> None:
        self.folder = runs.make_folder(None, "balance").resolve()
        self.status: Json = {"state": "running", "done": 0, "total": games * len(scenarios), "lines": []}
        self._pipe, theirs = multiprocessing.Pipe()
        arguments = theirs, dict(scenarios), agent, games, self.folder
        self._process = multiprocessing.get_context("spawn").Process(target=_measure, args=arguments)
        self._process.start()
        theirs.close()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self.status = self.status | self._pipe.recv()
        if self.status["state"] == "running":
            self.status = self.status | {
                "state": "failed",
                "lines": ["The test ended early. The terminal may say why."],
            }
        self._process.join()

    def stop(self) -> None:
        if self.status["state"] == "running":
            self.status = self.status | {"state": "stopped"}
            with suppress(OSError):
                self._pipe.send("stop")
        self._listener.join(STOP_SECONDS)
        if self._listener.is_alive():
            self._process.kill()


def _measure(pipe: Connection, scenarios: Mapping[str, Any], agent: str, games: int, folder: Path) -> None:
    def stop_when_told() -> None:
        with suppress(EOFError, OSError):  # or when the editor has gone
            pipe.recv()
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=stop_when_told, daemon=True).start()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            from tktraining.balance import measure, report

            found = measure(scenarios, agent, games, out=folder, on_game=lambda done, total: pipe.send({"done": done}))
            report.write_all(found, folder)
            pipe.send({"state": "done", "lines": [*found.lines(), f"The report and its CSV files are in {folder}."]})
        except (TkError, OSError) as problem:
            pipe.send({"state": "failed", "lines": [str(problem)]})
        except ModuleNotFoundError as problem:
            pipe.send(
                {"state": "failed", "lines": [f"This needs {problem.name}; run `make install` or `pip install .`"]}
            )
