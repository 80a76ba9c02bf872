"""Run folders: choosing one, and what it holds."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from tkagents.checkpoint import Checkpoint
from tkenv.files import Spec, validate
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes
from tkenv.storage.atomic import write_atomically
from tkenv.storage.locks import is_unused, sole_use
from tktraining.config import ConfigError, Share, TrainConfig

FORMAT_VERSION = 1
RUNS = Path("runs")
TRAINER_FILE = "trainer.safetensors"
EVALUATION_FILE = "evaluation.json"
Tally = Annotated[int, Field(ge=0, lt=1 << 62)]


class StoredProgress(Spec):
    decisions: Tally
    games: Tally
    seconds: float = Field(ge=0)


class _League(Spec):
    fixed: dict[str, dict[str, Share]]
    snapshots: dict[str, dict[str, Share]]
    champion: str | None
    trials: Tally
    exploiter_failures: Tally


class _Notes(Spec):
    """What resuming needs of a trainer's checkpoint."""

    model_config = ConfigDict(extra="ignore")

    config: dict[str, Any]
    source: dict[str, Any]
    progress: StoredProgress
    league: _League | None = None
    updates: Tally
    adam_steps: dict[str, Tally]


def sole_use_of(folder: Path) -> AbstractContextManager[None]:
    return sole_use(
        folder, ConfigError(f"another command is writing to {folder}; wait for it, or choose another --out")
    )


@contextmanager
def new_folder(out: Path | None, name: str, mark: str = TRAINER_FILE) -> Iterator[Path]:
    """Hold the folder of a new run: `out` if it is empty, or else the first free `runs/NAME-1`, `-2` and so on."""
    if out is not None:
        check_unused(out, mark)
    folder = make_folder(out, name)
    with sole_use_of(folder):
        check_unused(folder)
        yield folder


def make_folder(out: Path | None, name: str) -> Path:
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


def check_unused(out: Path, mark: str = TRAINER_FILE) -> None:
    """A new run never overwrites anything. `mark` is the file by which one that can be resumed is known."""
    if (out / mark).exists():
        raise ConfigError(f"{out} already holds a run; continue it with --resume, or choose another --out")
    if not is_unused(out):
        raise ConfigError(f"{out} is not an empty folder; choose another --out")


def to_resume(out: Path | None, name: str, mark: str = TRAINER_FILE) -> Path:
    """The run to resume: `out`, or else the latest of this name."""
    if out is None:
        saved = {number: folder for number, folder in _numbered(name).items() if (folder / mark).is_file()}
        if not saved:
            raise ConfigError(f"there is no run {RUNS / name}-N to resume; name its folder with --out")
        out = saved[max(saved)]
    if not (out / mark).is_file():
        raise ConfigError(f"there is no run to resume in {out}: it has no {mark}")
    return out


def load(out: Path) -> Checkpoint:
    checkpoint = Checkpoint.load(out / TRAINER_FILE)
    if "current" not in checkpoint.extras or not checkpoint.notes.keys() >= {"config", "source", "progress"}:
        raise ConfigError(f"{out / TRAINER_FILE} holds a policy without its training state; use it as start_from")
    notes = validate(_Notes, checkpoint.notes, f"{out / TRAINER_FILE} is damaged", ConfigError)
    validate(TrainConfig, notes.config, f"{out / TRAINER_FILE} is damaged", ConfigError)
    if not checkpoint.extras.keys() >= {"exp_avg", "exp_avg_sq"}:
        raise ConfigError(f"{out / TRAINER_FILE} is damaged: it lacks the optimizer's state")
    return checkpoint


def evaluated_at(folder: Path) -> object:
    """The decisions that the run had played at its final evaluation, or None if it has had none."""
    try:
        return json.loads(read_bytes(folder / EVALUATION_FILE, MAX_RECORD_BYTES, ConfigError))["decisions"]
    except (ValueError, LookupError, TypeError):
        return None


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    """Store a readable record of the run."""
    write_atomically(path, json.dumps({"format_version": FORMAT_VERSION, **data}, indent=2).encode() + b"\n")


def _numbered(name: str) -> dict[int, Path]:
    matches = (re.fullmatch(re.escape(name) + r"-(\d+)", folder.name) for folder in RUNS.glob("*"))
    return {int(match[1]): RUNS / match[0] for match in matches if match}
