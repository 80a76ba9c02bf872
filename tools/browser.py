"""A real `tk` server and a Chromium page to drive it, for the browser tests and for measurements."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Playwright

TK = Path(sys.executable).with_name("tk")
STARTUP_SECONDS = 600  # the first start may compile the rules


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright: Playwright) -> Browser:
    """Headless, and with no traffic of its own."""
    return playwright.chromium.launch(
        executable_path=find_chromium(),
        chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),  # Chromium refuses it to root
        args=["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
    )


class Server:
    """`tk ARGUMENTS` in a process of its own, on a free port that it keeps when started again."""

    def __init__(self, *arguments: str | Path, folder: Path) -> None:
        self._command = [str(part) for part in (TK, *arguments, "--no-browser")]
        self.folder, self._port = folder, 0
        self.start()

    def start(self) -> None:
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".log", delete=False) as log:
            self._process = subprocess.Popen(
                [*self._command, "--port", str(self._port)],
                cwd=self.folder,
                env=os.environ | {"PYTHONUNBUFFERED": "1", "COLUMNS": "500"},
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self._log = Path(log.name)
        deadline = time.monotonic() + STARTUP_SECONDS
        while not (found := re.search(r"(http://\S+?)[.,]?\s", self.output)):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.output}")
            time.sleep(0.05)
        self.url = found[1]
        self._port = urlsplit(self.url).port or 0

    @property
    def output(self) -> str:
        return self._log.read_text()

    def kill(self) -> None:
        """With no chance to tidy up."""
        self._process.kill()
        self._process.wait()
