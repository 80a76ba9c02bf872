"""Trains the networks of `trained-v2` again: python -m tools.recipe [--install] [STAGE...]

Runs the stages of experiments/recipe in order, into runs/recipe. A finished stage is skipped and a stopped one resumed.
`--install` also replaces the shipped weights.
"""

import sys
from pathlib import Path

from tkagents.checkpoint import Checkpoint
from tkagents.shipped import WEIGHTS
from tkapp.watcher import TrainingDisplay
from tktraining.runs import EVALUATION_FILE, TRAINER_FILE
from tktraining.trainer import train

ROOT = Path(__file__).parents[1]
RECIPE, RUNS = ROOT / "experiments" / "recipe", ROOT / "runs" / "recipe"
LAST_STAGES = {
    "8-specialists": "totaler-krieg",
    "9-munich": "munich-war",
    "surrender-4-west": "unconditional-surrender",
    "supreme-3-landings": "supreme-commander",
}


def main(arguments: list[str]) -> None:
    wanted = [each for each in arguments if each != "--install"]
    for config in sorted(RECIPE.glob("*.toml")):
        run = RUNS / config.stem
        if wanted and config.stem not in wanted:
            continue
        if not (run / EVALUATION_FILE).exists():
            with TrainingDisplay() as watcher:
                if train(config, run, (run / TRAINER_FILE).exists(), watcher).interrupted:
                    sys.exit("Stopped. Repeat the command to go on.")
        if "--install" in arguments and config.stem in LAST_STAGES:
            Checkpoint.load(run).save(WEIGHTS / f"{LAST_STAGES[config.stem]}-v2.safetensors")


if __name__ == "__main__":
    main(sys.argv[1:])
