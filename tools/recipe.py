"""Trains a game's network and leanings of `trained-v2` from nothing: python -m tools.recipe GAME

It runs the numbered stages of experiments/recipe/GAME in order, then the jobs of its tuning.toml, and then any
value.toml. Whatever is finished is skipped, and whatever was stopped goes on.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import tomli_w

from tkagents.checkpoint import Checkpoint
from tkagents.leanings import Leanings, gained, leaning
from tkagents.network import Network
from tkagents.shipped import WEIGHTS, leanings_file, specialist_file
from tkapp.watcher import TrainingDisplay
from tkenv.files import read_toml
from tkenv.storage.atomic import write_atomically
from tktraining.runs import EVALUATION_FILE, TRAINER_FILE
from tktraining.trainer import Watcher, train
from tktraining.tuning import tune
from tktraining.tuning.run import TUNER_FILE

RECIPE = Path(__file__).parents[1] / "experiments" / "recipe"
HEADING = (
    "# The leanings of `trained-v2`, by scenario, faction, kind of decision and feature. tools/recipe.py writes them.\n"
)
TRIAL_GAMES = 2
TRIAL = {
    "decisions": 1440,
    "rollout": {"decisions": 720, "games": 18, "stagger": False},
    "ppo": {"minibatch": 256},
    "league": {"trial_pairs": 1},
    "evaluation": {"times": 0, "final_opponents": []},
}
Job = Mapping[str, Any]  # the settings of `tk tune`, or with a `config` those of `tk train`


def _finish(source: str | Path, run: Path, watcher: Watcher, settings: Mapping[str, Any]) -> None:
    resume = (run / TRAINER_FILE).exists()
    if not (run / EVALUATION_FILE).exists() and train(source, run, resume, watcher, **settings).interrupted:
        raise KeyboardInterrupt


def train_stages(game: str, out: Path, watcher: Watcher, **overrides: Any) -> Path:
    """Each config is copied beside its run, which is where it looks for the earlier ones.

    Gives the last policies, with any leanings of guards.toml. The value function is that of the last stage for all
    factions, which is unbiased.
    """
    whole = out
    for source in sorted((RECIPE / game).glob("[0-9]*.toml")):
        write_atomically(config := out / source.name, source.read_bytes())
        _finish(config, run := out / source.stem, watcher, overrides)
        whole = whole if "faction" in read_toml(source) else run
    guards = read_toml(path) if (path := RECIPE / game / "guards.toml").exists() else {}
    _joined(leaning(Checkpoint.load(run).network, guards), whole).save(file := out / "network.safetensors")
    return file


def _joined(policies: Network, valuer: Path) -> Checkpoint:
    """With the value function of a run, whose notes say what it predicts."""
    kept, sources = Checkpoint.load(valuer), {faction: (policies, faction) for faction in policies.layout.factions}
    return Checkpoint(kept.network.with_policies(sources), kept.notes)


def tune_chain(name: str, jobs: Sequence[Job], start: Path, out: Path, trial: bool) -> dict[str, Leanings | Path]:
    """A job starts from the one before it, or the one numbered `after`.

    Gives each scenario's last leanings, or the run of its specialist.
    """
    found, runs = dict[str, Leanings | Path](), [start]
    for job in jobs:
        settings, run = dict(job), out / f"tuning-{name}-{len(runs)}"
        before = str(runs[settings.pop("after", -1)])
        print(f"Tuning {run}.", flush=True)
        if "config" in settings:
            _specialize(settings, before, run, trial)
            found[job["scenario"]] = run
        else:
            settings |= {"start": before, **({"games": TRIAL_GAMES} if trial else {})}
            tune(out=run, resume=(run / TUNER_FILE).exists(), **settings)
            found[job["scenario"]] = gained(Checkpoint.load(run).network, Checkpoint.load(start).network)
        runs.append(run)
    return found


def _specialize(job: dict[str, Any], start: str, run: Path, trial: bool) -> None:
    """Train on one scenario alone. Unless the job names opponents, that is the network that it starts from."""
    scenario, settings = job.pop("scenario"), read_toml(RECIPE.parent / job.pop("config"))
    settings |= {"start_from": start, "opponents": [start], "workers": 0, "evaluation": TRIAL["evaluation"]} | job
    _finish(scenario, run, Watcher(), settings | (TRIAL if trial else {}))


def refit_value(
    config: Path, file: Path, tuned: Mapping[str, Leanings | Path], watcher: Watcher, **overrides: Any
) -> Path:
    """Tuning changes who wins, so the value function learns again, from games with the first scenario's leanings."""
    plain, own = Checkpoint.load(file), tuned[read_toml(config)["scenarios"][0]]
    assert not isinstance(own, Path)
    replace(plain, network=leaning(plain.network, own)).save(start := file.with_stem("tuned"))
    _finish(config, run := file.with_name("value"), watcher, overrides | {"start_from": str(start)})
    _joined(plain.network, run).save(file := file.with_stem("refitted"))
    return file


def save(game: str, network: Path, tuned: Mapping[str, Leanings | Path], folder: Path) -> None:
    """Under the names that the shipped files have."""
    Checkpoint.load(network).save(folder / f"{game}-v2.safetensors")
    leanings = {scenario: own for scenario, own in tuned.items() if not isinstance(own, Path)}
    for scenario, run in ((scenario, own) for scenario, own in tuned.items() if isinstance(own, Path)):
        Checkpoint.load(run).save(folder / specialist_file(game, scenario).name)
    write_atomically(folder / leanings_file(game).name, (HEADING + tomli_w.dumps(leanings)).encode())


def follow(game: str, out: Path, watcher: Watcher, workers: int, trial: bool = False, install: bool = False) -> None:
    (out := out.resolve() / game).mkdir(parents=True, exist_ok=True)
    overrides = {"workers": workers} | (TRIAL if trial else {})
    network = train_stages(game, out, watcher, **overrides)
    chain = joblib.delayed(partial(tune_chain, start=network, out=out, trial=trial))
    chains = read_toml(RECIPE / game / "tuning.toml").items()
    parts = joblib.Parallel(max(workers, 1))(chain(name, jobs) for name, jobs in chains)
    tuned = {name: own for part in parts for name, own in part.items()}
    if (config := RECIPE / game / "value.toml").exists():
        network = refit_value(config, network, tuned, watcher, **overrides)
    for folder in (out, WEIGHTS) if install else (out,):
        save(game, network, tuned, folder)
        watcher.notice(f"The network and its leanings are in {folder}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=sorted(folder.name for folder in RECIPE.iterdir()))
    parser.add_argument("--out", type=Path, help="by default runs/recipe, or runs/recipe-trial")
    parser.add_argument("--workers", type=int, default=min(joblib.cpu_count(), 8), help="0 needs no Ray")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--trial", action="store_true", help="go through everything at a tiny scale")
    either.add_argument("--install", action="store_true", help="also replace the shipped files")
    options = parser.parse_args()
    out = options.out or Path("runs", "recipe-trial" if options.trial else "recipe")
    try:
        with TrainingDisplay() as watcher:
            follow(options.game, out, watcher, options.workers, options.trial, options.install)
    except KeyboardInterrupt:
        sys.exit("Stopped. Repeat the command to go on.")


if __name__ == "__main__":
    main()
