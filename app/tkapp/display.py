"""Tables and progress bars. Results go to standard output, progress to standard error."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table

if TYPE_CHECKING:
    from tktraining.trainer import Summary

RATE = "Won (95% interval)"
NUMERIC = {"Games", "Margin", "Turns", "Units", "Legal actions", "With observations", RATE}


def console(error: bool = False) -> Console:
    """A console that prints text as it is given, since names and paths come from users."""
    made = Console(stderr=error, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = 160
    return made


def say(text: str, error: bool = False) -> None:
    """Print one line, unbroken."""
    console(error).print(text, soft_wrap=True)


def quote(word: str) -> str:
    """As one argument of a command that the user may paste."""
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)


def show_table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for header in headers:
        table.add_column(header, justify="right" if header in NUMERIC else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    console().print(table)


@contextmanager
def counting(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar, on a terminal, that is told how many of how many are done."""
    errors = console(error=True)
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show_scenarios(infos: Sequence[Any]) -> None:
    """One row per `tkenv.scenario_info`."""
    show_table(
        ("Name", "Title", "Factions", "Dates", "Turns", "Units"),
        [
            (i.name, i.title, ", ".join(i.factions), f"{i.first_turn} to {i.last_turn}", i.turns, i.ground_units)
            for i in infos
        ],
    )


def show_run(summary: "Summary", arguments: Sequence[str]) -> None:
    """How a training run ended, and what to do with it. `arguments` are those that resuming it must repeat."""
    from tktraining.seeds import MOST_GAMES

    progress, folder = summary.progress, quote(str(summary.folder))
    say(
        f"{'Stopped after' if summary.interrupted else 'Trained on'} {progress.decisions:,} decisions "
        f"({progress.games:,} games) in {progress.seconds / 60:.1f} minutes. The bot is in {summary.folder}."
    )
    if summary.interrupted:
        say(f"Continue with: tk train {' '.join(map(quote, arguments))} --out {folder} --resume")
    elif summary.evaluations:
        show_table(
            ("Scenario", "Bot plays", "Against", "Games", RATE, "Margin"),
            [
                (each.scenario, each.seat, each.opponent, each.result.games, each.result, f"{each.mean_margin:+.1f}")
                for each in summary.evaluations
            ],
        )
        last = summary.evaluations[-1]
        words = (last.scenario, "+".join([_as_agent(summary.folder), *summary.code]), last.opponent)
        match = " ".join(quote(f"./{word}" if word.startswith("-") else word) for word in words)
        say(f"Measure it with: tk arena {match} --games {min(8 * last.result.games, MOST_GAMES)}")


def _as_agent(folder: Path) -> str:
    """A folder that is called `trained`, say, must not be taken for the agent of that name."""
    import tkagents

    return f"./{folder}" if str(folder) in tkagents.names() else str(folder)
