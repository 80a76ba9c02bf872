"""Run folders: choosing one, and what it holds."""

import itertools
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tkagents.checkpoint import Checkpoint
from tkenv.core.atomic import write_atomically
from tktraining.config import ConfigError

FORMAT_VERSION = 1
RUNS = Path("runs")
TRAINER_FILE = "trainer.safetensors"


def new_folder(out: Path | None, name: str) -> Path:
    """Make the folder of a new run: `out` if it is empty, or else the first free `runs/NAME-1`, `-2` and so on."""
    try:
        if out is not None:
            check_unused(out)
            out.mkdir(parents=True, exist_ok=True)
            return out
        RUNS.mkdir(exist_ok=True)
        for number in itertools.count(max(_numbered(name), default=0) + 1):
            try:
                (folder := RUNS / f"{name}-{number}").mkdir()
            except FileExistsError:
                continue
            break
    except OSError as problem:
        raise ConfigError(f"cannot create the run folder {out or RUNS}: {problem.strerror}") from None
    return folder


def check_unused(out: Path) -> None:
    """A new run never overwrites anything."""
    if (out / TRAINER_FILE).exists():
        raise ConfigError(f"{out} already holds a run; continue it with --resume, or choose another --out")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ConfigError(f"{out} is not an empty folder; choose another --out")


def saved_run(out: Path | None, name: str) -> tuple[Path, Checkpoint]:
    """The run to resume: `out`, or else the latest of this name."""
    if out is None:
        saved = {number: folder for number, folder in _numbered(name).items() if (folder / TRAINER_FILE).is_file()}
        if not saved:
            raise ConfigError(f"there is no run {RUNS / name}-N to resume; name its folder with --out")
        out = saved[max(saved)]
    if not (out / TRAINER_FILE).is_file():
        raise ConfigError(f"there is no run to resume in {out}: it has no {TRAINER_FILE}")
    checkpoint = Checkpoint.load(out / TRAINER_FILE)
    if "current" not in checkpoint.extras or not checkpoint.notes.keys() >= {"config", "source", "progress"}:
        raise ConfigError(f"{out / TRAINER_FILE} holds a policy without its training state; use it as start_from")
    return out, checkpoint


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    """Store a readable record of the run."""
    write_atomically(path, json.dumps({"format_version": FORMAT_VERSION, **data}, indent=2).encode() + b"\n")


def _numbered(name: str) -> dict[int, Path]:
    matches = (re.fullmatch(re.escape(name) + r"-(\d+)", folder.name) for folder in RUNS.glob("*"))
    return {int(match[1]): RUNS / match[0] for match in matches if match}
