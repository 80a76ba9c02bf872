"""The games, and the one place outside each that knows its name."""

from dataclasses import dataclass
from pathlib import Path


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
    package: str  # it has `ruleset.load(data)` and `pack.format.FORMAT`, and its scenarios are in data/scenarios
    env_id: str
    default_scenario: str
    families: tuple[Family, ...] = ()
    benchmarks: tuple[str, ...] = ()  # the scenarios that `tk bench` measures

    def scenario_files(self) -> dict[str, Path]:
        folder = Path(__file__).parents[1] / "games" / self.package / "data" / "scenarios"
        return {path.stem: path for path in sorted(folder.glob("*.toml"))}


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
        "totaler_krieg",
        "tkenv/TotalerKrieg-v0",
        "barbarossa",
        _SKIRMISHES,
        ("barbarossa", "campaign-1939"),
    ),
    GameEntry(
        "munich-war", "munich_war", "tkenv/MunichWar-v0", "munich-western-guarantee", (), ("munich-little-entente",)
    ),
)
