"""The games, and the one place outside each that knows its name."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Title:
    name: str  # as a scenario's `game` gives it
    package: str  # its `ruleset` module has `load(data, origin)`, and its scenarios are in data/scenarios
    env_id: str
    default_scenario: str

    def scenario_files(self) -> dict[str, Path]:
        folder = Path(__file__).parent / self.package / "data" / "scenarios"
        return {path.stem: path for path in sorted(folder.glob("*.toml"))}


TITLES = (Title("totaler-krieg", "totaler_krieg", "tkenv/TotalerKrieg-v0", "barbarossa"),)
