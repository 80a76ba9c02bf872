"""The file that is being edited, with its undo, and the draft that outlives a killed editor."""

import hashlib
import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from tkapp.server.errors import StaleError
from tkenv import ScenarioError, TkError
from tkenv.editing.revision import Revision
from tkenv.files import Spec, validate
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes
from tkenv.files.text import MAX_BYTES, read_text
from tkenv.storage.atomic import write_atomically
from tkenv.storage.locks import sole_use

DRAFT_FILE = "draft.json"
MOST_UNDOS = 500


class _Draft(Spec):
    format: Literal[1] = 1
    file: str
    on_disk: str | None  # the digest of the file that the edits began from, if there was one
    text: str


def draft_of(drafts: Path, path: Path) -> Path:
    return drafts / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16] / DRAFT_FILE


def _digest(path: Path) -> str | None:
    return hashlib.sha256(read_bytes(path, MAX_BYTES, ScenarioError)).hexdigest() if path.exists() else None


class EditedFile:
    """`text` is what it begins with if there is no such file yet."""

    def __init__(self, path: Path, text: str, drafts: Path) -> None:
        self._drafts, self._held = drafts, ExitStack()
        self.undos, self.redos = list[str](), list[str]()
        self._hold(path)
        try:
            self._open(path, text)
        except BaseException:
            self.close()
            raise

    def _open(self, path: Path, text: str) -> None:
        self._on_disk, self._saved = _digest(path), read_text(path) if path.exists() else text
        draft = self._read_draft()
        self.was_recovered = draft is not None and draft.text != self._saved
        if draft and not self.was_recovered:  # it was killed as it saved
            self._draft.unlink()
        elif draft:
            self._on_disk, self.undos = draft.on_disk, [self._saved]
        self.revision = Revision(path, draft.text if draft else self._saved)

    def _hold(self, path: Path) -> None:
        draft, held = draft_of(self._drafts, path), ExitStack()
        draft.parent.mkdir(parents=True, exist_ok=True)
        held.enter_context(sole_use(draft.parent, TkError(f"{path} is open in another tk edit")))
        self.close()
        self._draft, self._held = draft, held

    def _read_draft(self) -> _Draft | None:
        if not self._draft.exists():
            return None
        try:
            data = json.loads(read_bytes(self._draft, MAX_RECORD_BYTES, TkError))
        except ValueError:
            raise TkError(f"the unsaved edits in {self._draft} are damaged; move that file away to go on") from None
        if isinstance(data, dict) and isinstance(version := data.get("format"), int) and version > 1:
            raise TkError(f"the unsaved edits in {self._draft} have format {version}; upgrade tkenv")
        return validate(_Draft, data, str(self._draft))

    @property
    def path(self) -> Path:
        return self.revision.path

    @property
    def is_saved(self) -> bool:
        return self._on_disk is not None and self.revision.text == self._saved

    def change(self, revision: Revision) -> None:
        if (old := self.revision.text) != revision.text:
            self._show(revision)
            self.undos, self.redos = [*self.undos[-MOST_UNDOS:], old], []

    def step(self, back: bool) -> None:
        """Undo or redo."""
        source, target = (self.undos, self.redos) if back else (self.redos, self.undos)
        if not source:
            raise TkError(f"There is nothing to {'undo' if back else 'redo'}.")
        old = self.revision.text
        self._show(Revision(self.path, source[-1]))
        source.pop()
        target.append(old)

    def _show(self, revision: Revision) -> None:
        """The draft is on the disk before the page is told."""
        if revision.text == self._saved:
            self._draft.unlink(missing_ok=True)
        else:
            draft = _Draft(file=ascii(str(revision.path.resolve())), on_disk=self._on_disk, text=revision.text)
            write_atomically(self._draft, draft.model_dump_json().encode())
        self.revision = revision

    def save(self) -> None:
        if (now := _digest(self.path)) not in (self._on_disk, None):
            raise StaleError(
                f"{self.path.name} has changed on the disk since it was opened, so it is left as it is. "
                "Save your edits under another name, or load the file again."
            )
        if now is None or self.revision.text != self._saved:
            is_windows = now is not None and b"\r\n" in self.path.read_bytes()
            self._write(self.path, self.revision.text.replace("\n", "\r\n" if is_windows else "\n"))

    def save_as(self, name: str) -> None:
        """Beside the file, from where the same paths lead to what it extends."""
        name = name.strip().removesuffix(".toml")
        if not name or name.startswith(".") or not name.isprintable() or set(name) & set('/\\:*?"<>|'):
            raise TkError("Give a plain file name, without a folder.")
        if os.path.lexists(path := self.path.with_name(f"{name}.toml")) or draft_of(self._drafts, path).exists():
            raise TkError(f"{path.name} exists already, or has unsaved edits; choose another name.")
        revision = Revision(path, self.revision.text)
        self._write(path, revision.text)
        self.revision = revision
        self._hold(path)

    def _write(self, path: Path, text: str) -> None:
        write_atomically(path, data := text.encode())
        self._on_disk, self._saved = hashlib.sha256(data).hexdigest(), self.revision.text
        self._draft.unlink(missing_ok=True)

    def reload(self) -> None:
        """Take the file as it is on the disk. Undo brings the edits back."""
        digest, revision = _digest(self.path), Revision(self.path, read_text(self.path))
        self._on_disk, self._saved = digest, revision.text
        self.change(revision)

    def close(self) -> None:
        self._held.close()
