"""The `tk` command. Each subcommand imports what it needs, so that `tk --help` is quick."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from tkapp.commands import arena, bench, design, exploit, own_data, puzzles, record, report, train, tune
from tkapp.commands.options import NoBrowser, Port, Saves

app = typer.Typer(
    help="Play hex wargames against bots, and train, measure and compare them.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
# The dependencies that `make play` leaves out.
NOT_FOR_PLAYING = {
    "cloudpickle",
    "jinja2",
    "matplotlib",
    "pettingzoo",
    "PIL",
    "pyarrow",
    "ray",
    "resvg_py",
    "tensorboard",
    "threadpoolctl",
    "torch",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("tkenv"))
        raise typer.Exit


@app.callback()
def _common_options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def play(
    source: Annotated[
        str | None, typer.Argument(metavar="[SCENARIO_OR_SAVE]", help="A name, a scenario file or a .tkgame file.")
    ] = None,
    faction: Annotated[str | None, typer.Option("--as", metavar="FACTION", help="The faction that you play.")] = None,
    opponent: Annotated[
        str | None,
        typer.Option("--vs", metavar="AGENT", help="A name, a run folder, a checkpoint, bot.py:Class or human."),
    ] = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    saves: Saves = None,
) -> None:
    """Play in the browser, against a bot or a friend."""
    from tkapp.server import launch

    launch.play(source, faction, opponent, saves, port, not no_browser)


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .tkgame file.")],
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Step through a saved game in the browser, with a graph of who is winning."""
    from tkapp.server import launch

    launch.replay(file, port, not no_browser)


@app.command()
def scenarios() -> None:
    """List the shipped scenarios."""
    import tkenv
    from tkapp import display

    display.show_scenarios([tkenv.scenario_info(name) for name in tkenv.scenarios()])


for command in (own_data.check, own_data.copy, own_data.schema, design.edit, design.balance):
    app.command()(command)


app.command()(train.train)
app.command()(tune.tune)
app.command()(train.compare)
app.command()(record.record)
app.command()(arena.arena)
app.command()(report.report)
app.command()(puzzles.puzzles)
app.command()(exploit.exploit)
app.command()(bench.bench)


def main() -> None:
    """Run the command line. Bad input exits with status 2 and a message."""
    # Our matrices are small, so extra threads would only spin on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # a code page may lack the letters of a name
    try:
        app(prog_name="tk")
    except Exception as problem:
        from tkenv.errors import TkError

        if isinstance(problem, OSError) and problem.filename is not None:
            print(f"error: cannot use {problem.filename}: {problem.strerror}", file=sys.stderr)
        elif isinstance(problem, TkError):
            print(f"error: {problem}", file=sys.stderr)
        elif (
            isinstance(problem, ModuleNotFoundError) and (needed := str(problem.name).split(".")[0]) in NOT_FOR_PLAYING
        ):
            print(f"error: this command needs {needed}; run `make install` or `pip install .`", file=sys.stderr)
        else:
            raise
        sys.exit(2)
