"""Writing a file so that neither a crash nor a full disk can spoil what it held."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

DRAFTS = ".*.tmp"  # what a process that is killed while it writes may leave behind


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file's contents with `data`, or leave them as they were. An OSError names the file itself.

    As with an ordinary write, a symbolic link is followed, the file keeps its mode, and a read-only file is refused.
    """
    try:
        if path.exists() and not path.is_file():  # a pipe or a device holds nothing to spoil
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, str(path)) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                target.open("r+b").close()  # raises if the file may not be written
                _copy_permissions(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(source: Path, draft: Path) -> None:
    held = source.stat()
    if hasattr(os, "chown"):
        for owner, group in ((-1, held.st_gid), (held.st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(draft, owner, group)
    with suppress(PermissionError):  # some file systems have no modes
        shutil.copymode(source, draft)
