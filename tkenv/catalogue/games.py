"""The list of games. It imports none of them, so listing scenarios compiles nothing."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from tkenv.engine.definition import GameDef, definition_in
from tkenv.errors import ScenarioError

ENTRY_POINT_GROUP = "tkenv.games"


@dataclass(frozen=True)
class Family:
    """Scenarios that are generated, in two endless series: one for training and one for testing."""

    name: str
    module: str  # in the game's package, with a `VERSION`; its `generate(family, index, test)` returns a scenario
    title: str
    description: str


@dataclass(frozen=True)
class GameEntry:
    name: str  # as a scenario's `game` gives it
    package: str  # it has `game.GAME`, and its scenarios are in data/scenarios
    env_id: str | None = None
    default_scenario: str | None = None  # of that environment
    families: tuple[Family, ...] = ()
    benchmarks: tuple[str, ...] = ()  # the scenarios that `tk bench` measures
    benchmark_planes: tuple[str, ...] = ()  # eight that a learner might choose; by default the first
    listed: bool = True  # otherwise its scenarios are found by name, but `tkenv.scenarios` leaves them out

    @property
    def definition(self) -> GameDef:
        return definition_in(f"{self.package}.game")

    @property
    def data(self) -> Path:
        spec = find_spec(self.package)
        if spec is None or not spec.submodule_search_locations:
            raise ScenarioError(f"the game {self.name!r} is registered as {self.package!r}, which is no package")
        return Path(next(iter(spec.submodule_search_locations)), "data")

    def scenario_files(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self.data.glob("scenarios/*.toml"))}


_SKIRMISHES = tuple(
    Family(name, "skirmish", title, f"A new map and new armies for every seed: {scale}.")
    for name, title, scale in (
        ("skirmish", "Skirmish", "a small, medium or large battle"),
        ("skirmish-small", "Small skirmish", "a few units, for three turns"),
        ("skirmish-medium", "Medium skirmish", "an army group on each side, for four turns"),
        ("skirmish-large", "Large skirmish", "a whole front, for five turns"),
    )
)

GAMES = (
    GameEntry(
        "totaler-krieg",
        "tkenv.games.totaler_krieg",
        "tkenv/TotalerKrieg-v0",
        "barbarossa",
        _SKIRMISHES,
        benchmarks=("barbarossa", "campaign-1939"),
        benchmark_planes=("land", "cover", "city", "points", "control", "own_steps", "enemy_steps", "subject"),
    ),
    GameEntry(
        "munich-war",
        "tkenv.games.munich_war",
        "tkenv/MunichWar-v0",
        "munich-western-guarantee",
        benchmarks=("munich-little-entente",),
        benchmark_planes=("land", "shift", "city", "points", "control", "ours_attack", "theirs_defence", "subject"),
    ),
    GameEntry(
        "unconditional-surrender",
        "tkenv.games.unconditional_surrender",
        "tkenv/UnconditionalSurrender-v0",
        "use-ussr-1941",
        benchmarks=("use-ussr-1941", "use-main-event"),
        benchmark_planes=("land", "rough", "rail", "will", "neutral", "ours_steps", "theirs_steps", "subject"),
    ),
    GameEntry(
        "supreme-commander",
        "tkenv.games.supreme_commander",
        "tkenv/SupremeCommander-v0",
        "tsc-barbarossa",
        benchmarks=("tsc-barbarossa", "tsc-europe-at-war"),
        benchmark_planes=("land", "rail", "port", "victory", "ours_control", "ours_steps", "theirs_steps", "fort"),
    ),
    GameEntry("bridgehead", "tkenv.games.bridgehead", listed=False),
)


@cache
def all_games() -> tuple[GameEntry, ...]:
    """These, and those of installed packages. An entry point's name is a game's, and its value the package."""
    found = {game.name: game for game in GAMES}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        if found.setdefault(entry.name, GameEntry(entry.name, entry.module)).package != entry.module:
            raise ScenarioError(f"both {found[entry.name].package} and {entry.module} claim the game {entry.name!r}")
    return tuple(found.values())
