"""Trains the shipped networks again: python -m tools.recipe [--install] [STAGE...]

Runs the stages of experiments/recipe in order, into runs/recipe. A finished stage is skipped and a stopped one resumed.
It then draws the learning curves. `--install` also replaces the shipped weights and docs/curves.png.
"""

import io
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator  # type: ignore[import-untyped]

from tkagents.checkpoint import Checkpoint
from tkagents.trained import WEIGHTS
from tkapp.watcher import TrainingDisplay
from tkenv.core.atomic import write_atomically
from tkenv.files import read_toml
from tktraining.runs import EVALUATION_FILE, TRAINER_FILE
from tktraining.trainer import train

ROOT = Path(__file__).parents[1]
RECIPE, RUNS = ROOT / "experiments" / "recipe", ROOT / "runs" / "recipe"
DRAWN = "1-basics"  # it starts from random weights, and plays four scenarios


def _curves(run: Path) -> dict[str, dict[float, list[float]]]:
    """Each scenario's margins against the script, one for each seat, by millions of decisions."""
    curves: dict[str, dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))
    log, final = EventAccumulator(str(run)).Reload(), json.loads((run / EVALUATION_FILE).read_bytes())
    for tag in log.Tags()["scalars"]:
        for point in log.Scalars(tag) if tag.startswith("evaluation_margin/") and "_vs_scripted" in tag else ():
            curves[tag.split("/")[1]][point.step / 1e6].append(point.value)
    for result in (each for each in final["results"] if each["opponent"].startswith("scripted")):
        curves[result["scenario"]][final["decisions"] / 1e6].append(result["mean_margin"])
    return curves


def draw() -> bytes:
    figure, picture = Figure((8, 4), layout="constrained"), io.BytesIO()
    axes = figure.subplots()
    for scenario, points in _curves(RUNS / DRAWN).items():
        margins = [np.mean(points[at]) for at in sorted(points)]
        axes.plot(sorted(points), margins, marker="o", markersize=4, label=scenario)
    axes.axhline(0, color="0.3", linewidth=0.8)
    axes.set(title=DRAWN, xlabel="Million decisions", ylabel="Margin over scripted-v1, both seats", xlim=(0, None))
    axes.legend(frameon=False)
    figure.savefig(picture, format="png", dpi=90)
    return picture.getvalue()


def assemble(own: Checkpoint, borrowed: dict[str, Checkpoint]) -> Checkpoint:
    sources = {faction: (borrowed.get(faction, own).network, faction) for faction in own.network.layout.factions}
    return Checkpoint(own.network.with_policies(sources), own.notes)


def main(arguments: list[str]) -> None:
    wanted = [each for each in arguments if each != "--install"]
    for config in sorted(RECIPE.glob("*.toml")):
        run = RUNS / config.stem
        if config.stem in (wanted or [config.stem]) and not (run / EVALUATION_FILE).exists():
            with TrainingDisplay() as watcher:
                if train(config, run, (run / TRAINER_FILE).exists(), watcher).interrupted:
                    sys.exit("Stopped. Repeat the command to go on.")
    if not wanted:
        write_atomically((ROOT / "docs" if "--install" in arguments else RUNS) / "curves.png", draw())
    for name, bot in read_toml(WEIGHTS / "index.toml").items() if "--install" in arguments else ():
        if bot["stage"] in (wanted or [bot["stage"]]):
            borrowed = {faction: Checkpoint.load(RUNS / stage) for faction, stage in bot.get("borrowed", {}).items()}
            assemble(Checkpoint.load(RUNS / bot["stage"]), borrowed).save(WEIGHTS / f"{name}.safetensors")


if __name__ == "__main__":
    main(sys.argv[1:])
