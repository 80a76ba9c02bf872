"""The file from which a tournament resumes: a line that says what is being played, and one for each finished task."""

import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import TypeAdapter

from tkenv.files.sizes import check_size
from tkenv.storage.locks import is_unused, sole_use
from tktraining.arena.plan import Chunk, Plan
from tktraining.arena.referee import Played
from tktraining.arena.storage import FORMAT_VERSION, JOURNAL_FILE, MAX_BYTES, READABLE, RESULTS_FILE, ResultsError

KIND = "tkenv tournament journal"


class Journal:
    """A line counts only if its checksum fits, so a torn or damaged one costs just its own task."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file, self._path = file, path
        self.finished: dict[int, Played] = {}

    def add(self, task: int, played: Played) -> None:
        self.append({"task": task, "played": asdict(played)})

    def append(self, record: dict[str, Any]) -> None:
        line = json.dumps({"check": _check(record), "record": record}).encode() + b"\n"
        try:
            while line:
                line = line[self._file.write(line) :]
            os.fsync(self._file.fileno())
        except OSError as problem:
            raise ResultsError(f"cannot write {self._path}: {problem.strerror}; --resume will continue") from None


def _check(record: object) -> int:
    return zlib.crc32(json.dumps(record).encode())


def _record(line: bytes) -> Any:
    try:
        data = json.loads(line)
        return data["record"] if data["check"] == _check(data["record"]) else None
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def check_folder(folder: Path, resume: bool, kind: str = "tournament") -> None:
    """A new tournament never overwrites anything, and only one that was begun can be resumed."""
    begun = (folder / JOURNAL_FILE).is_file()
    if resume and not begun:
        raise ResultsError(f"there is no {kind} to resume in {folder}")
    if resume:
        check_size(folder / JOURNAL_FILE, MAX_BYTES, ResultsError)
    if not resume and (begun or (folder / RESULTS_FILE).exists()):
        raise ResultsError(f"{folder} already holds a {kind}; continue it with --resume, or choose another --out")
    if not resume and not is_unused(folder):
        raise ResultsError(f"{folder} is not an empty folder; choose another --out")


@contextmanager
def open_journal(folder: Path, plan: Plan, resume: bool, kind: str = "tournament") -> Iterator[Journal]:
    check_folder(folder, resume, kind)
    path = folder / JOURNAL_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = path.open("r+b" if resume else "x+b", buffering=0)
    except OSError as problem:
        raise ResultsError(f"cannot write to {folder}: {problem.strerror}") from None
    with file, sole_use(folder, ResultsError(f"the {kind} in {folder} is still being played by another process")):
        journal, data = Journal(file, path), file.read()
        *lines, torn = data.split(b"\n")
        if lines:
            _compare(folder, _record(lines[0]), plan)
        file.seek(file.truncate(len(data) - len(torn)))
        if not lines:
            journal.append(_header(plan))
        adapter = TypeAdapter(Played)
        for record in filter(None, map(_record, lines[1:])):
            journal.finished[record["task"]] = adapter.validate_python(record["played"])
        yield journal


def _header(plan: Plan) -> dict[str, Any]:
    """In the order in which a difference is best explained."""
    settings = plan.command | {f"--{name}-seconds": value for name, value in asdict(plan.limits).items()}
    for name, field in plan.fields.items():
        settings[f"the rules version of {name}"] = field.conditions.rules_version
        settings[f"the pack digest of {name}"] = field.conditions.digest
    settings |= {f"the digest of the agent {name}": entrant.digest for name, entrant in plan.entrants.items()}
    settings["the division of the work"] = hashlib.sha256(ascii(plan.tasks).encode()).hexdigest()[:16]
    return {"kind": KIND, "format_version": FORMAT_VERSION, "settings": settings}


def _as_begun(plan: Plan, settings: dict[str, Any]) -> Plan:
    """The plan under the journal's rules versions, where they play its scenarios the same."""
    fields = dict(plan.fields)
    for name, field in plan.fields.items():
        if (then := settings.get(f"the rules version of {name}")) in field.like_versions:
            fields[name] = replace(field, conditions=replace(field.conditions, rules_version=then))
    tasks = [
        replace(task, conditions=fields[task.conditions.scenario].conditions) if isinstance(task, Chunk) else task
        for task in plan.tasks
    ]
    return replace(plan, fields=fields, tasks=tasks)


def _compare(folder: Path, old: Any, plan: Plan) -> None:
    if not isinstance(old, dict) or old.get("kind") != KIND:
        raise ResultsError(f"cannot resume {folder}: the first line of {JOURNAL_FILE} is damaged")
    if (version := old.get("format_version")) not in READABLE:
        raise ResultsError(f"cannot resume {folder}: its journal has format {version!r}; upgrade tkenv")
    new = json.loads(json.dumps(_header(_as_begun(plan, old["settings"]))))
    for name, now in new["settings"].items():
        if (then := old["settings"].get(name)) != now:
            raise ResultsError(f"cannot resume {folder}: {name} was {_shown(then)}, and is now {_shown(now)}")


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return " ".join(value) if isinstance(value, list) else "none" if value in (None, "") else str(value)
