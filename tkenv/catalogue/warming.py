"""Compiling all of a game's kernels before they are needed."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType
from typing import Any, cast

import numpy as np

from tkenv.catalogue.games import all_games
from tkenv.catalogue.scenarios import Scenario, game_of
from tkenv.engine.ruleset import LOADED_GAMES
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
    games = set(LOADED_GAMES or [all_games()[0].name]) if scenarios is None else set(map(game_of, scenarios))
    fill(kernels_of(games, features))


def kernels_of(games: set[str], features: bool = True) -> list[Kernel]:
    """Those that Python may call in these games. Training's are among them once it has been imported."""
    ours = [game for game in all_games() if game.name in games]
    others = tuple(f"{game.package}." for game in all_games() if game not in ours)
    found = [kernel for game in ours for kernel in game.definition.kernels(features) if isinstance(kernel, Kernel)]
    linked = frozenset().union(*(game.definition.linked_kernels for game in ours))
    packages = [game.package for game in ours] + ([_AGENTS] if features else [])
    modules = {name: code for package in packages for name, code in modules_in(package)}
    modules = {name: code for name, code in modules.items() if "torch" not in code.co_names}  # playing may lack it
    foreign = {name for name, code in modules.items() if any(each.startswith(others) for each in code.co_names)}
    for name, code in (*modules.items(), *_shared_modules()):
        found += entries_in(name, code, linked)
    own = [each for each in dict.fromkeys(found) if each.__module__ not in foreign]  # not another game's scripts
    return [each for each in own if features or ".features." not in each.symbol]


def _shared_modules() -> Iterator[tuple[str, CodeType]]:
    """Those that belong to no game or agent. A game imports all that it needs, and some others need extra libraries."""
    for name, module in sys.modules.copy().items():
        if name.partition(".")[0] in PACKAGES and not name.startswith(("tkenv.games.", _AGENTS)):
            loader: Any = module.__loader__
            yield name, loader.get_code(name)
