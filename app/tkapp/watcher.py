"""Showing a training run as it goes."""

from collections.abc import Sequence
from typing import Self

from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bar

from tkapp.display import console
from tktraining.evaluate.evaluation import Evaluation
from tktraining.trainer import Progress, Watcher

SECONDS_PER_LINE = 10.0


class TrainingDisplay(Watcher):
    """A progress bar on a terminal, and a plain line every few seconds anywhere else."""

    def __init__(self) -> None:
        self._console = console(error=True)
        self._bar = Bar(
            BarColumn(bar_width=16),
            TaskProgressColumn(),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            refresh_per_second=2,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("starting", total=None)
        self._next_line = 0.0

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def notice(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def updated(self, progress: Progress, spent: float) -> None:
        minutes, seconds = divmod(int(progress.seconds), 60)
        speed = progress.decisions / max(progress.seconds, 1e-3)
        status = f"{minutes}:{seconds:02}  {progress.decisions:,} decisions  {speed:,.0f}/s  {progress.games:,} games"
        self._bar.update(self._task, total=1, completed=spent, description=status)
        if not self._console.is_terminal and progress.seconds >= self._next_line:
            self._next_line = progress.seconds + SECONDS_PER_LINE
            self.notice(f"{spent:4.0%}  {status}")

    def saved(self, progress: Progress) -> None:
        if not self._console.is_terminal:
            self.notice(f"      saved at {progress.decisions:,} decisions")

    def evaluated(self, evaluations: Sequence[Evaluation]) -> None:
        for scenario, opponent in dict.fromkeys((each.scenario, each.opponent) for each in evaluations):
            seats = [each for each in evaluations if (each.scenario, each.opponent) == (scenario, opponent)]
            results = ", ".join(
                f"{each.seat} {each.result.share:.0%} (margin {each.mean_margin:+.1f})" for each in seats
            )
            self.notice(f"      {scenario} against {opponent}, {seats[0].result.games} games a seat: {results}")
