"""Reading a file no larger than its kind can be, so that a wrong one is refused before it fills the memory."""

from pathlib import Path

from tkenv.errors import TkError

MB, GB = 1 << 20, 1 << 30
MAX_RECORD_BYTES = 64 * MB  # of a session, a measurement or a bot's source


def check_size(path: Path, limit: int, error: type[TkError]) -> None:
    """Raise `error` unless the path is an ordinary file of at most `limit` bytes."""
    try:
        if path.exists() and not path.is_file():
            raise error(f"cannot read {path}: it is {'a folder' if path.is_dir() else 'not an ordinary file'}")
        size = path.stat().st_size
    except TkError:
        raise
    except (OSError, ValueError) as problem:
        raise error(f"cannot read {str(path)[:300]}: {getattr(problem, 'strerror', problem)}") from None
    if size > limit:
        shown = f"{limit // GB} GB" if limit >= GB else f"{limit // MB} MB"
        raise error(f"{path} is larger than the limit of {shown} for its kind of file")


def read_bytes(path: Path, limit: int, error: type[TkError]) -> bytes:
    check_size(path, limit, error)
    try:
        return path.read_bytes()
    except OSError as problem:
        raise error(f"cannot read {path}: {problem.strerror}") from None
