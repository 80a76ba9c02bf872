"""Starting the server for `tk play`, `tk replay` and `tk edit`."""

import contextlib
import gc
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import uvicorn

import tkenv
from tkapp.server import exports
from tkapp.server.editor.routes import Editor
from tkapp.server.library import Library
from tkapp.server.roster import Roster, adviser, has_adviser
from tkapp.server.routes import app_for, map_json
from tkapp.server.store import default_saves
from tkenv import Game, SaveError, TkError
from tkenv.files.sizes import read_bytes
from tkenv.play.saves import MAX_BYTES
from tkenv.ui import Selection, presenter_for
from tktraining.runs import RUNS

HOST = "127.0.0.1"
USUAL_PORT = 8939  # the same each time, so that an open page finds a restarted server
REHEARSED_DECISIONS = 600


def play(
    source: str | None, faction: str | None, opponent: str | None, saves: Path | None, port: int | None, browser: bool
) -> None:
    """Serve until interrupted. `source` is a scenario's name, a scenario file or a saved game."""
    if source is None and faction is not None:
        raise TkError("--as needs a scenario or a saved game, as in: tk play SCENARIO --as FACTION")
    with _listen(port) as listener:
        if source is None or source in tkenv.scenarios():
            tkenv.warm_up(scenarios=[source or tkenv.scenarios()[0]])  # first, so that no core is idle
        roster = Roster(RUNS, opponent)
        library = Library(saves or default_saves(), roster)
        if source is None:
            address = "/"
            _warm(Game(tkenv.scenarios()[0], 0))
        elif source in tkenv.scenarios() and faction is None and opponent is None:
            address = f"/?scenario={source}"
            _warm(Game(source, 0))
        else:
            export = _read(Path(source)) if _is_save(source) else exports.Export(Game(source))
            if source not in tkenv.scenarios():  # only a file's contents say which game it is
                tkenv.warm_up()
            address = f"/#/game/{library.resume(export, faction, opponent and roster.default)}"
            _warm(export.game)
        for name in () if address.startswith("/#/game") else tkenv.scenarios():
            tkenv.scenario_info(name)  # the start screen lists them all
        _serve(library, listener, address, browser)


def replay(file: Path, port: int | None, browser: bool) -> None:
    """Serve one saved game until interrupted, from a folder that is then thrown away."""
    with _listen(port) as listener, tempfile.TemporaryDirectory(prefix="tk-replay-") as saves:
        with _no_collections():
            export, library = _read(file), Library(Path(saves), Roster(RUNS))
            session = library.session(library.adopt(export.game, export.faction()))
            session.replay()
            map_json(session.presenter)
        _serve(library, listener, f"/#/replay/{session.id}", browser)


def edit(source: str, out: Path | None, saves: Path | None, port: int | None, browser: bool) -> None:
    """Serve the editor until interrupted. `source` is as for `play`."""
    with _listen(port) as listener:
        library = Library(saves := saves or default_saves(), Roster(RUNS))
        with contextlib.closing(Editor(_read(Path(source)).game if _is_save(source) else source, out, saves)) as editor:
            tkenv.warm_up()
            print(f"Save writes your edits to {editor.file.path}.")
            _serve(library, listener, "/#/edit", browser, editor)


@contextlib.contextmanager
def _no_collections() -> Iterator[None]:
    """Loading a game makes many objects and little garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _read(file: Path) -> exports.Export:
    return exports.decode(read_bytes(file, MAX_BYTES, SaveError), str(file))


def _is_save(source: str) -> bool:
    path = Path(source)
    return source not in tkenv.scenarios() and (path.suffix == ".tkgame" or (path.is_file() and path.suffix != ".toml"))


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as problem:
        raise TkError(f"cannot listen on port {port}: {problem.strerror}; choose another with --port") from None


def _warm(game: Game) -> None:
    """Load the kernels and draw the map now, so that the first click is as quick as the rest."""
    presenter, view = presenter_for(game), game.view()
    map_json(presenter)
    presenter.scenery(view)
    if not game.is_over:
        presenter.controls(view, Selection(), True)
        if has_adviser(view.info):
            _rehearse(game.clone())


def _rehearse(game: Game) -> None:
    """Play on, and draw each kind of decision once, since the first of a kind may load kernels and tables."""
    presenter, agent, seen = presenter_for(game), adviser(game.view().info), set()
    for _ in range(REHEARSED_DECISIONS):
        if (view := game.view()).is_over:
            return
        if view.decision_kind not in seen:
            seen.add(view.decision_kind)
            presenter.controls(view, presenter.hint(view, agent.ranking)[1], True)
        game.step(agent.act(view))


class _Server(uvicorn.Server):
    library: Library

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.library.close()  # or else it would wait for every long poll
        await super().shutdown(sockets)


def _serve(
    library: Library, listener: socket.socket, address: str, browser: bool, editor: Editor | None = None
) -> None:
    server = _Server(uvicorn.Config(app_for(library, editor), log_level="warning", lifespan="off", ws="none"))
    server.library = library
    # Without this, a reply's second packet can wait 40 ms for the browser to acknowledge its first.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    gc.freeze()  # a full collection of all that the compiler has loaded would stall a click
    url = f"http://{HOST}:{listener.getsockname()[1]}{address}"
    print(f"Open {url}\nPress Ctrl-C to stop.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.run([listener])
