"""Compiling all of a game's kernels before they are needed."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType
from typing import Any, cast

import numpy as np

from tkenv.catalogue.games import GAMES
from tkenv.catalogue.scenarios import Scenario, game_of, scenarios_in_use
from tkenv.jit.entries import entries_in, modules_in
from tkenv.jit.filling import PACKAGES, fill
from tkenv.jit.kernels import Kernel

_AGENTS = "tkagents"


def warm_up(features: bool = True, scenarios: Iterable[Scenario] | None = None) -> None:
    """Compile, on all cores, whatever the cache lacks, so that neither this process nor a later one stops to compile.

    That is all that the scenarios' games need; by default, the games that this process has loaded, or else the first.
    Without `features`, those and the agents are left out.
    """
    if scenarios is not None and (isinstance(scenarios, str | os.PathLike | Mapping) or not np.iterable(scenarios)):
        scenarios = [cast(Scenario, scenarios)]
    games = {game_of(scenario) for scenario in (scenarios_in_use() if scenarios is None else scenarios)}
    fill(kernels_of(games, features))


def kernels_of(games: set[str], features: bool = True) -> list[Kernel]:
    """Those that Python may call in these games. Training's are among them once it has been imported."""
    others = tuple(f"tkenv.games.{title.package}." for title in GAMES if title.name not in games)
    packages = [f"tkenv.games.{title.package}" for title in GAMES if title.name in games]
    packages += [_AGENTS] if features else []
    modules = {name: code for package in packages for name, code in modules_in(package)}
    foreign = {name for name, code in modules.items() if any(each.startswith(others) for each in code.co_names)}
    found = (each for name, code in (*modules.items(), *_shared_modules()) for each in entries_in(name, code))
    own = [each for each in dict.fromkeys(found) if each.__module__ not in foreign]  # not another game's scripts
    return [each for each in own if features or ".features." not in each.symbol]


def _shared_modules() -> Iterator[tuple[str, CodeType]]:
    """Those that belong to no game or agent. A game imports all that it needs, and some others need extra libraries."""
    for name, module in sys.modules.copy().items():
        if name.partition(".")[0] in PACKAGES and not name.startswith(("tkenv.games.", _AGENTS)):
            loader: Any = module.__loader__
            yield name, loader.get_code(name)
