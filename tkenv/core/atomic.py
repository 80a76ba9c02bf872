"""Writing a file so that neither a crash nor a full disk can spoil what it held."""

import os
import uuid
from pathlib import Path

DRAFTS = ".*.tmp"  # what a process that is killed while it writes may leave behind


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file with `data`, or leave it as it was. An OSError names the file itself."""
    draft = path.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, str(path)) from None
