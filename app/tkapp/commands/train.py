"""`tk train` and `tk compare`."""

from pathlib import Path
from typing import Annotated

import typer

from tkapp.commands.options import INTERRUPTED, whole_number


def train(
    source: Annotated[
        str, typer.Argument(metavar="SCENARIO_OR_CONFIG", help="A scenario, a TOML config, or a data set to clone.")
    ],
    minutes: Annotated[float | None, typer.Option(help="Budget in time (3 if no budget is given).")] = None,
    decisions: Annotated[
        int | None, typer.Option(parser=whole_number, metavar="N", help="Budget in decisions played.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The run's folder (a new one under runs/ by default).")] = None,
    faction: Annotated[str | None, typer.Option(help="Train only this faction, against fixed opponents.")] = None,
    teacher: Annotated[
        str | None, typer.Option(help="An agent to learn from at first, or none. From fresh weights, scripted.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Seed of the weights and the games.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in --out, or the latest.")] = False,
    workers: Annotated[int | None, typer.Option(help="Ray workers (one per CPU, up to 8); 0 needs no Ray.")] = None,
    ray_address: Annotated[str | None, typer.Option(help="Join this Ray cluster: HOST:PORT or auto.")] = None,
    device: Annotated[str | None, typer.Option(help="The PyTorch device on which the workers take gradients.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Any setting, as in ppo.epochs=2. With 1,2, a run for each."),
    ] = None,
    seeds: Annotated[int | None, typer.Option(help="Train each combination of values on so many seeds.")] = None,
) -> None:
    """Train a bot by PPO self-play, and report its results against the baselines."""
    from tkapp import display
    from tkapp.watcher import TrainingDisplay
    from tktraining import settings, sweeps, trainer
    from tktraining.config import ConfigError

    flags = {
        "minutes": minutes,
        "decisions": decisions,
        "faction": faction,
        "teacher.agent": teacher,
        "seed": seed,
        "workers": workers,
        "ray_address": ray_address,
        "device": device,
    }
    values = settings.read_assignments(assignments or ())
    for key in (key for key, value in flags.items() if value is not None and key in values):
        raise ConfigError(f"{key} is given twice, by its own option and by --set")
    vary = {key: listed for key, listed in values.items() if len(listed) > 1}
    fixed = {key: value for key, value in flags.items() if value is not None}
    overrides = settings.nested(fixed | {key: listed[0] for key, listed in values.items() if key not in vary})
    if vary or seeds is not None:
        try:
            count = 1 if seeds is None else seeds
            folder = sweeps.sweep(source, out, resume, vary=vary, seeds=count, on_notice=_tell, **overrides)
        except KeyboardInterrupt:
            _tell("Interrupted. Repeat the command with --resume to go on.")
            raise typer.Exit(INTERRUPTED) from None
        code = [each for key in ("model", "features") for each in values.get(key, ()) if each]
        display.say(f"Compare the runs with: tk compare {display.quote('+'.join([str(folder), *code]))}")
        return
    with TrainingDisplay() as watcher:
        summary = trainer.train(source, out, resume, watcher, **overrides)
    options = [f"--set={each}" for each in assignments or ()] + ([f"--teacher={teacher}"] if teacher else [])
    display.show_run(summary, [source, *options])
    if summary.interrupted:
        raise typer.Exit(INTERRUPTED)


def compare(
    folders: Annotated[
        list[str], typer.Argument(metavar="RUN...", help="Runs, or folders of runs, as in runs/sweep+net.py:Net.")
    ],
    metric: Annotated[str, typer.Option(help="A column of metrics.csv, or a group of them to average.")] = "evaluation",
    games: Annotated[int, typer.Option(help="Paired games for each pair of final bots; 0 plays none.")] = 100,
    out: Annotated[Path | None, typer.Option(help="A new folder for the plot and tables (under runs/).")] = None,
) -> None:
    """Plot runs' curves with intervals over seeds, and play their final bots against each other."""
    from tkapp import display
    from tktraining import runs
    from tktraining.compare import compare

    if out is not None:
        runs.check_unused(out)
    comparison = compare(folders, metric, games, _tell)
    display.say(str(comparison))
    display.say(f"Brackets hold 95% intervals. The plot is {comparison.save(out) / 'curves.png'}.")


def _tell(text: str) -> None:
    from tkapp import display

    display.say(text, error=True)
