"""Finding a scenario by name, path or data, and loading its ruleset once."""

import dataclasses
import hashlib
import importlib
import json
import os
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tkenv.catalogue.games import GAMES, all_games
from tkenv.engine.definition import GameDef
from tkenv.engine.ruleset import LOADED_GAMES, Ruleset, ScenarioInfo, build_rules, rules_from_json
from tkenv.engine.seeds import SEED_LIMIT
from tkenv.errors import ScenarioError
from tkenv.files import read_toml, unknown
from tkenv.files.draft import Draft
from tkenv.files.layers import Format, Layer
from tkenv.files.names import plain
from tkenv.files.problems import Where, problems_of, refusal
from tkenv.files.toml import read_located

Scenario = str | os.PathLike[str] | Mapping[str, Any]
AnyScenario = TypeVar("AnyScenario", bound=Scenario)

_SERIES = re.compile(r"(?P<family>.+?)(?:-(?P<series>train|test)(?:-(?P<index>0|[1-9][0-9]{0,18}))?)?", re.DOTALL)
_FAMILIES = {family.name: (game, family) for game in GAMES for family in game.families}
_MEMBERS_IN_DIGEST = 6  # of each series


class _Generated(NamedTuple):
    """A name taken apart: a family, one of its two series, or a member of that."""

    family: str
    series: str | None
    number: int | None


def _generated(scenario: Scenario) -> _Generated | None:
    match = _SERIES.fullmatch(scenario) if isinstance(scenario, str) else None
    if match is None or match["family"] not in _FAMILIES:
        return None
    return _Generated(match["family"], match["series"], None if match["index"] is None else int(match["index"]))


def shipped_files() -> dict[str, Path]:
    """Of two with one name, that of the earlier game counts."""
    return {name: path for game in reversed(all_games()) for name, path in game.scenario_files().items()}


def scenarios() -> list[str]:
    """The names of the shipped scenarios, and then of the families of generated ones."""
    return [*dict.fromkeys(name for game in all_games() if game.listed for name in game.scenario_files()), *_FAMILIES]


def scenarios_in_use() -> list[str]:
    """One of each game that this process has loaded, or else of the first."""
    games = [game for game in all_games() if game.name in LOADED_GAMES] or all_games()[:1]
    return [name for game in games for name in [game.default_scenario or next(iter(game.scenario_files()), "")] if name]


def game_of(scenario: Scenario) -> str:
    """A shipped scenario is not loaded for this, since loading one may compile kernels."""
    shipped = (game.name for game in all_games() if isinstance(scenario, str) and scenario in game.scenario_files())
    return next(shipped, None) or load_ruleset(scenario).game


def is_family(scenario: Scenario) -> bool:
    """Whether a name stands for many generated scenarios."""
    parts = _generated(scenario)
    return parts is not None and parts.number is None


def is_for_testing(scenario: Scenario) -> bool:
    """Whether a name is that of a family's test series, or of a member of it."""
    parts = _generated(scenario)
    return parts is not None and parts.series == "test"


def draw_scenario(scenario: AnyScenario, index: int, *, test: bool) -> AnyScenario | str:
    """The name of a family's training or test member, such as "skirmish-test-17"; any other scenario as it is."""
    parts, series = _generated(scenario), "test" if test else "train"
    if parts is None or parts.number is not None:
        return scenario
    if isinstance(index, bool) or not isinstance(index, int | np.integer) or not 0 <= index < SEED_LIMIT:
        raise ScenarioError(f"the members of {scenario} are numbered from 0 to {SEED_LIMIT - 1}, not {index!r}")
    if parts.series not in (None, series):
        raise ScenarioError(f"{scenario} has no {series} members; {parts.family} has both kinds")
    return f"{parts.family}-{series}-{index}"


def scenario_for_seed(scenario: Scenario, seed: int) -> Scenario:
    """What a game on this seed plays: of a family, that member of the series named, by default the training one."""
    return draw_scenario(scenario, seed, test=is_for_testing(scenario))


def scenario_info(scenario: Scenario) -> ScenarioInfo:
    """What a scenario is about; for a family, with the figures of its first member. Raises ScenarioError if invalid."""
    info, parts = load_ruleset(scenario).info, _generated(scenario)
    if parts is None or parts.number is not None:
        return info
    _, family = _FAMILIES[parts.family]
    return dataclasses.replace(info, name=str(scenario), title=family.title, description=family.description)


def scenario_digest(scenario: Scenario) -> str:
    """A hash of a scenario with all that it refers to; for a family, of its generator's version and first members."""
    parts = _generated(scenario)
    if parts is not None and parts.number is None:
        return _family_digest(parts.family)
    return digest_of(load_ruleset(scenario).as_data())


def digest_of(data: object) -> str:
    return hashlib.blake2b(json.dumps(data).encode(), digest_size=16).hexdigest()


@cache
def _family_digest(family: str) -> str:
    names = [draw_scenario(family, index, test=test) for test in (False, True) for index in range(_MEMBERS_IN_DIGEST)]
    return digest_of([_generator(family).VERSION, *map(scenario_digest, names)])


def _generator(family: str) -> ModuleType:
    game, spec = _FAMILIES[family]
    return importlib.import_module(f"{game.package}.{spec.module}")


def load_ruleset(scenario: Scenario) -> Ruleset[Any]:
    """`scenario` is a name, the path of a file, or its contents as a mapping. A family gives its first member."""
    if isinstance(scenario, Mapping):
        text = _as_json(scenario, "scenario")
        return _from_mapping(text) or _build(draft_of(scenario))
    if not isinstance(scenario, str | os.PathLike):
        raise ScenarioError(f"a scenario is a name, a path or a mapping, not {scenario!r}")
    if parts := _generated(scenario):
        return _member(parts.family, parts.series or "train", parts.number or 0)
    return _from_name(os.fspath(scenario)) or _build(draft_of(Path(scenario)))


class Source:
    """A scenario that is read once, for many games. Of a family, each game has the member of its seed."""

    def __init__(self, scenario: Scenario) -> None:
        self.rules = load_ruleset(scenario)
        self.family = str(scenario) if is_family(scenario) else None

    def rules_for(self, seed: int) -> Ruleset[Any]:
        return self.rules if self.family is None else load_ruleset(scenario_for_seed(self.family, seed))


def rules_version_of(game: object) -> int:
    return _definition(game).rules_version


def load_stored(data: Mapping[str, Any], origin: str) -> Ruleset[Any]:
    """A scenario as `Ruleset.as_data` gave it. It is taken exactly as it stands, and can name no other file."""
    try:
        return rules_from_json(_definition(data.get("game")), _as_json(data, origin))
    except ScenarioError as error:
        raise refusal(problems_of(error), origin) from None


def draft_of(scenario: Path | Mapping[str, Any]) -> Draft:
    """A user's file or mapping, with all that it extends. A file that states no name is called by its own."""
    if isinstance(scenario, Mapping):
        return Draft(Layer(json.loads(_as_json(scenario, "scenario")), Where("scenario")), shipped_files(), format_of)
    if not scenario.suffix and not os.path.lexists(scenario):
        raise ScenarioError(unknown("scenario", str(scenario), scenarios()))
    top = Layer(read_located(scenario, ScenarioError), Where(str(scenario)))
    return Draft(top, shipped_files(), format_of, name=scenario.stem)


def load_data(data: Mapping[str, Any]) -> Ruleset[Any]:
    """The last step for a draft. Its errors name keys, and no file."""
    return rules_from_json(_definition(data.get("game")), json.dumps(data))


def format_of(game: object) -> Format:
    """How a game's files are read; the first game's for None."""
    return _definition(game).format


def _definition(name: object) -> GameDef:
    for game in all_games():
        if name is None or (isinstance(name, str) and plain(name) == plain(game.name)):
            return game.definition
    raise ScenarioError(unknown("game", name, (game.name for game in all_games())))


def _build(draft: Draft) -> Ruleset[Any]:
    return draft.build(load_data)


@lru_cache(maxsize=16)  # a cache of their own, so that a run through many members evicts nothing else
def _member(family: str, series: str, index: int) -> Ruleset[Any]:
    name = f"{family}-{series}-{index}"
    if index >= SEED_LIMIT:
        raise ScenarioError(f"{name}: the members of {family} are numbered from 0 to {SEED_LIMIT - 1}")
    data = _generator(family).generate(family, index, series == "test") | {"name": name}
    return build_rules(_definition(data.get("game")), data)


@lru_cache(maxsize=64)
def _from_name(name: str) -> Ruleset[Any] | None:
    path = shipped_files().get(name)
    return load_stored({"name": name} | read_toml(path, ScenarioError), str(path)) if path else None


@lru_cache(maxsize=16)
def _from_mapping(text: str) -> Ruleset[Any] | None:
    """None if it draws on files, which may have changed by the next time."""
    draft = draft_of(json.loads(text))
    return None if draft.reads_files else _build(draft)


def _as_json(data: Mapping[str, Any], origin: str) -> str:
    try:
        return json.dumps(dict(data))
    except (TypeError, ValueError, RecursionError) as problem:
        raise ScenarioError(f"{origin}: values must be text, numbers, lists or tables ({problem})") from None
