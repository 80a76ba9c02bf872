"""The HTTP interface that `page/protocol.d.ts` describes."""

import asyncio
import mimetypes
import re
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from fastapi import BackgroundTasks, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from tkapp.server import exports
from tkapp.server.bodies import Body, Turn
from tkapp.server.editor.routes import Editor, add_editor_routes
from tkapp.server.errors import STATUS
from tkapp.server.guard import Guard
from tkapp.server.library import Library, preview
from tkapp.server.roster import Roster
from tkapp.server.session import Session
from tkenv import TkError
from tkenv.editing import openings
from tkenv.ui import Gesture, Json, Presenter

PAGE = Path(__file__).parent.parent / "page"
POLL_SECONDS = 10.0
GLANCE_SECONDS = 0.02


class NewGame(Body):
    scenario: str
    seats: dict[str, str] | None = None
    seed: int | None = None
    tutorial: bool = False


class Move(Turn):
    gesture: Gesture


class NewSettings(Turn):
    settings: dict[str, bool] = Field(default={})
    duties: dict[str, Literal["usual", "ask", "ai"]] = Field(default={})


def create_app(saves: Path, runs: Path) -> FastAPI:
    """The server for the games in `saves`, offering the bots in the run folders under `runs`."""
    return app_for(Library(saves, Roster(runs)))


def app_for(library: Library, editor: Editor | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    for error in (TkError, OSError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(error, _report)
    _add_library_routes(app, library)
    _add_play_routes(app, library)
    if editor:
        add_editor_routes(app, editor, library)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and a browser then refuses the modules
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app


@lru_cache(maxsize=8)
def map_json(presenter: Presenter) -> bytes:
    return bytes(JSONResponse(presenter.map_info()).body)


def _add_library_routes(app: FastAPI, library: Library) -> None:
    @app.get("/api/catalogue")
    def catalogue() -> Response:
        return JSONResponse(library.catalogue())

    @app.get("/api/scenarios/{name}/preview")
    def scenario_preview(name: str) -> Response:
        return Response(preview(name), media_type="image/svg+xml")

    @app.post("/api/games")
    def new_game(wish: NewGame) -> Response:
        if wish.tutorial:
            return JSONResponse({"id": library.new_tutorial(wish.scenario)})
        return JSONResponse({"id": library.new_game(wish.scenario, wish.seats or {}, wish.seed)})

    @app.post("/api/import")
    async def import_game(request: Request) -> Response:
        export = await run_in_threadpool(exports.decode, await request.body(), "That file")
        return JSONResponse({"id": await run_in_threadpool(library.resume, export)})

    @app.delete("/api/games/{game_id}")
    def delete(game_id: str) -> Response:
        library.delete(game_id)
        return JSONResponse({})

    @app.get("/api/games/{game_id}/export")
    def export(game_id: str) -> Response:
        session = library.session(game_id)
        game, viewer = session.as_seen()
        name = re.sub(r"[^A-Za-z0-9_-]", "_", game.scenario)
        headers = {"Content-Disposition": f'attachment; filename="{name}-{game_id}.tkgame"'}
        data = exports.encode(game, session.seats, viewer)
        return Response(data, media_type="application/octet-stream", headers=headers)

    @app.get("/api/games/{game_id}/scenario")
    def as_scenario(game_id: str) -> Response:
        game, _ = library.session(game_id).as_seen()
        headers = {"Content-Disposition": f'attachment; filename="{openings.file_name(game)}"'}
        return Response(openings.scenario_at(game), media_type="application/toml", headers=headers)

    @app.get("/api/games/{game_id}/map")
    def map_info(game_id: str) -> Response:
        return Response(map_json(library.session(game_id).presenter), media_type="application/json")

    @app.get("/api/games/{game_id}/replay")
    def replay(game_id: str) -> Response:
        return JSONResponse(library.session(game_id).replay().outline)

    @app.get("/api/games/{game_id}/replay/{mark}")
    def replay_scenery(game_id: str, mark: int, version: int) -> Response:
        return JSONResponse(library.session(game_id).replay(version).scenery(mark))


def _add_play_routes(app: FastAPI, library: Library) -> None:
    def answer(game_id: str, request: Callable[[Session], Json]) -> Response:
        """The bots start only once the answer is sent, since their thread would hold it up."""
        session = library.session(game_id)
        (afterwards := BackgroundTasks()).add_task(session.wake, None)
        return JSONResponse(request(session), background=afterwards)

    @app.get("/api/games/{game_id}")
    async def snapshot(
        request: Request, game_id: str, since: Annotated[int, Query(ge=0)] = 0, after: int | None = None
    ) -> Response:
        session = await run_in_threadpool(library.session, game_id)
        state, deadline = session.state, time.monotonic() + POLL_SECONDS
        await run_in_threadpool(session.wake, after)
        # Waiting holds no thread, so open tabs cannot starve the one that plays.
        while state[0] == after and session.state == state and not session.closed and time.monotonic() < deadline:
            await asyncio.sleep(GLANCE_SECONDS)
            if await request.is_disconnected():  # every click abandons a poll, whose answer would hold up the click's
                return Response(status_code=204)
        return await run_in_threadpool(lambda: JSONResponse(session.snapshot(since, after)))

    @app.post("/api/games/{game_id}/gesture")
    def gesture(game_id: str, move: Move) -> Response:
        return answer(game_id, lambda session: session.gesture(move, move.gesture))

    @app.post("/api/games/{game_id}/undo")
    def undo(game_id: str, turn: Turn) -> Response:
        return answer(game_id, lambda session: session.undo(turn))

    @app.post("/api/games/{game_id}/hint")
    def hint(game_id: str, turn: Turn) -> Response:
        return answer(game_id, lambda session: session.hint(turn))

    @app.post("/api/games/{game_id}/finish")
    def finish(game_id: str, turn: Turn) -> Response:
        return answer(game_id, lambda session: session.finish(turn))

    @app.post("/api/games/{game_id}/settings")
    def settings(game_id: str, wish: NewSettings) -> Response:
        return answer(game_id, lambda session: session.configure(wish, wish.settings, wish.duties))


def _report(_: Request, problem: Exception) -> Response:
    if isinstance(problem, TkError):
        status, text = STATUS.get(type(problem), 400), str(problem)
    elif isinstance(problem, RequestValidationError):
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in problem.errors())
        status, text = 400, "; ".join(faults)
    elif isinstance(problem, HTTPException):
        status, text = problem.status_code, problem.detail
    elif isinstance(problem, OSError):
        status, text = 400, f"cannot use {problem.filename}: {problem.strerror}"
    else:
        status, text = 500, f"The server failed: {problem!r}"
    return JSONResponse({"error": text.encode(errors="replace").decode()}, status)
