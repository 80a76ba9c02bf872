"""The editor, and the HTTP interface that `page/editor/protocol.d.ts` describes."""

import threading
import zlib
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import Field

import tkagents
from tkapp.server.bodies import Body
from tkapp.server.editor.balancing import Balancing
from tkapp.server.editor.file import EditedFile, draft_of
from tkapp.server.editor.picture import Picture
from tkapp.server.errors import NotFoundError, StaleError
from tkapp.server.library import Library
from tkenv import Game, TkError
from tkenv.editing import changes, openings
from tkenv.editing.forms import forms_of
from tkenv.editing.revision import Revision
from tkenv.engine.seeds import checked_seed
from tkenv.files import unknown
from tkenv.files.export import as_toml
from tkenv.files.layers import Layer
from tkenv.files.problems import Where
from tkenv.files.tidy import EXTENDS
from tkenv.files.toml import parse_located
from tkenv.ui import Json
from tktraining.seeds import MOST_GAMES

DRAFTS = "drafts"  # in the folder of saved games
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class Request(Body):
    version: int


class Edit(Request):
    change: changes.Change


class Saving(Request):
    name: str | None = None


class Playing(Request):
    faction: str


class Test(Request):
    agent: str
    games: int = Field(ge=2, le=MOST_GAMES)


class Editor:
    def __init__(self, source: str | Game, out: Path | None, saves: Path) -> None:
        drafts = saves / DRAFTS
        self.file = EditedFile(*openings.file_for(source, out, lambda path: draft_of(drafts, path).exists()), drafts)
        self.picture, self.lock = Picture(self.file.revision, None), threading.RLock()
        self.balancing: Balancing | None = None

    def state(self) -> Json:
        with self.lock:
            file = self.file
            if self.picture.subject.revision is not file.revision:
                self.picture = Picture(file.revision, self.picture)
            facts = {"version": self.version, "file": file.path.name, "saved": file.is_saved}
            return self.picture.as_json() | facts | {"can_undo": bool(file.undos), "can_redo": bool(file.redos)}

    @property
    def version(self) -> int:
        """It follows from the text, so it holds when the editor is started again."""
        return zlib.crc32(self.file.revision.text.encode())

    def check(self, request: Request) -> None:
        if request.version != self.version:
            raise StaleError("The scenario has changed in another tab.")

    def start_balancing(self, agent: str, games: int) -> None:
        """Against what the file extends."""
        if agent not in tkagents.names():
            raise TkError(unknown("agent", agent, tkagents.names()))
        if self.balancing and self.balancing.status["state"] == "running":
            raise TkError("A test is running already.")
        revision = self.file.revision
        top = Layer(parse_located(revision.text, revision.path, TkError), Where(""))
        if not (stated := top.stated(EXTENDS)):
            raise TkError("The file extends nothing, so there is nothing to compare it with.")
        original = Revision(revision.path, as_toml({EXTENDS: stated[0]})).rules()
        name = stated[0] if isinstance(stated[0], str) else "the original"
        self.balancing = Balancing(
            {name: original.as_data(), revision.path.name: revision.rules().as_data()}, agent, games
        )

    def close(self) -> None:
        if self.balancing:
            self.balancing.stop()
        self.file.close()


def add_editor_routes(app: FastAPI, editor: Editor, library: Library) -> None:
    def answer(request: Request, act: Callable[[], object]) -> Response:
        with editor.lock:
            editor.check(request)
            act()
            return JSONResponse(editor.state())

    @app.get("/api/editor")
    def state() -> Response:
        return JSONResponse(editor.state())

    @app.get("/api/editor/forms")
    def forms() -> Response:
        facts = {"agents": tkagents.names(), "recovered": editor.file.was_recovered}
        return JSONResponse(forms_of(editor.file.revision.spec) | facts | {"game": editor.picture.subject.rules.game})

    @app.get("/api/editor/ground")
    def ground() -> Response:
        return JSONResponse({"svg": editor.picture.ground})

    @app.post("/api/editor/change")
    def change(edit: Edit) -> Response:
        return answer(edit, lambda: editor.file.change(changes.after(edit.change, editor.picture.subject)))

    @app.post("/api/editor/undo")
    def undo(request: Request) -> Response:
        return answer(request, lambda: editor.file.step(back=True))

    @app.post("/api/editor/redo")
    def redo(request: Request) -> Response:
        return answer(request, lambda: editor.file.step(back=False))

    @app.post("/api/editor/save")
    def save(wish: Saving) -> Response:
        return answer(wish, lambda: editor.file.save() if wish.name is None else editor.file.save_as(wish.name))

    @app.post("/api/editor/reload")
    def reload(request: Request) -> Response:
        return answer(request, editor.file.reload)

    @app.post("/api/editor/play")
    def play(wish: Playing) -> Response:
        with editor.lock:
            editor.check(wish)
            rules = editor.file.revision.rules()
        return JSONResponse({"id": library.adopt(Game._start(rules, checked_seed(None)), wish.faction)})

    _add_balance_routes(app, editor)


def _add_balance_routes(app: FastAPI, editor: Editor) -> None:
    @app.get("/api/editor/balance")
    def status() -> Response:
        return JSONResponse(editor.balancing.status if editor.balancing else None)

    @app.post("/api/editor/balance")
    def start(test: Test) -> Response:
        with editor.lock:
            editor.check(test)
            editor.start_balancing(test.agent, test.games)
        return status()

    @app.delete("/api/editor/balance")
    def stop() -> Response:
        if editor.balancing:
            editor.balancing.stop()
        return status()

    @app.get("/api/editor/balance/report")
    def report() -> Response:
        if not editor.balancing or editor.balancing.status["state"] != "done":
            raise NotFoundError("No test has finished.")
        page = (editor.balancing.folder / "report.html").read_bytes()
        return HTMLResponse(page, headers={"Content-Security-Policy": REPORT_POLICY})
