"""`tk bench`: speed and memory, as medians of measurements that take turns in one run."""

import platform
from collections.abc import Callable, Sequence

import tkenv
from tkenv.catalogue.games import GAMES
from tkenv.catalogue.scenarios import is_family
from tkenv.files import unknown
from tktraining.bench import engine, profile, research
from tktraining.bench.timing import Json
from tktraining.config import ConfigError

FORMAT_VERSION = 1
PARTS = ("play", "trained", "scaling", "research", "training")
TRAINING_REPEATS = 3


def measure(
    scenarios: Sequence[str] = (),
    parts: Sequence[str] = PARTS,
    seconds: float = 1.0,
    repeats: int = 5,
    training_seconds: float = 20.0,
    on_stage: Callable[[int, int], None] = lambda done, total: None,
) -> Json:
    """Scaling and training are measured in the first scenario, and the rest in all of them."""
    if not (0 < seconds < float("inf") and 0 < training_seconds < float("inf")) or repeats < 1:
        raise ConfigError("the seconds and the repeats must be more than zero")
    for part in set(parts) - set(PARTS):
        raise ConfigError(unknown("part", part, PARTS))
    scenarios = scenarios or [scenario for game in GAMES for scenario in game.benchmarks]
    for scenario in scenarios:
        if is_family(scenario):
            raise ConfigError(f"{scenario} is a family; measure one of its members, such as {scenario}-train-0")
        tkenv.scenario_info(scenario)
    tkenv.warm_up(scenarios=scenarios)
    report: Json = {
        "format_version": FORMAT_VERSION,
        "rules_version": tkenv.Game(scenarios[0], seed=0).rules_version,
        "platform": platform.platform(),
    }
    for done, part in enumerate(wanted := [part for part in PARTS if part in parts]):
        on_stage(done, len(wanted))
        if part == "play":
            report["play"] = [row for each in scenarios for row in engine.measure_play(each, seconds, repeats)]
        elif part == "trained":
            report["trained"] = [profile.measure_trained(each, repeats) for each in scenarios]
        elif part == "scaling":
            report["scaling"] = engine.measure_scaling(scenarios[0], seconds, repeats)
            report["cloning"] = [engine.measure_cloning(each, seconds, repeats) for each in scenarios]
        elif part == "research":
            report["research"] = [research.measure_research(each, seconds, repeats) for each in scenarios]
        else:
            from tktraining.bench.learning import measure_training

            report["training"] = measure_training(scenarios[0], training_seconds, min(repeats, TRAINING_REPEATS))
    return report
