"""Keeping a folder to one writer. The system frees a lock when its process ends, however it ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tkenv.errors import TkError
from tkenv.storage.atomic import DRAFTS

LOCK_FILE = ".lock"


@contextmanager
def sole_use(folder: Path, refusal: TkError) -> Iterator[None]:
    """Raises `refusal` if the folder is in use. Otherwise clears away what a killed writer left half done."""
    lock = FileLock(folder / LOCK_FILE, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise refusal from None
    try:
        for draft in folder.glob(DRAFTS):
            draft.unlink(missing_ok=True)
        yield
    finally:
        lock.release()


def is_unused(folder: Path) -> bool:
    """Whether a folder is missing, or holds nothing that was ever saved."""
    if not folder.is_dir():
        return not folder.exists()
    return all(each.name == LOCK_FILE or each.match(DRAFTS) for each in folder.iterdir())
