"""What a tournament produces: one record for each game, and the conditions under which they were played."""

from dataclasses import dataclass, field
from typing import Literal

from tkenv.engine.blunders import Blunders

ANCHOR = "scripted-v1"
ForfeitKind = Literal["crash", "hang", "time", "illegal"]


@dataclass(frozen=True)
class Conditions:
    """One scenario, or family of them. Games are pooled only if all of this agrees."""

    scenario: str
    rules_version: int
    digest: str  # of the resolved data pack
    factions: tuple[str, ...]
    sides: tuple[int, ...]  # 1 for each faction on the first side, and -1 for the others
    # Each game numbers its own rules versions. It is empty in results that do not say.
    game: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Limits:
    """The seconds that an agent may take."""

    decision: float = 10.0
    game: float = 1800.0  # for each faction that it holds
    load: float = 300.0  # to load, or to compile something; neither counts as thinking


@dataclass(frozen=True)
class Forfeit:
    faction: str
    kind: ForfeitKind
    reason: str


@dataclass(frozen=True)
class GameResult:
    """Games with the same scenario and seed share their dice, so statistics resample them together."""

    scenario: str  # as in `Conditions`
    seed: int
    seats: tuple[str, ...]  # the agent of each faction
    points: float  # of the first side: 1, 0.5 or 0
    score: float  # the first side's margin when the game ended or was forfeited
    decisions: int = 0
    scores: tuple[float, ...] = ()  # that margin after each game turn
    forfeit: Forfeit | None = None  # that faction's side has lost, whatever the score
    replay: str | None = None  # a saved game, relative to the tournament's folder
    blunders: tuple[Blunders, ...] = ()  # of each faction; none in results of format 1


@dataclass(frozen=True)
class Heat:
    """Where one agent stood and bled as one faction, summed over its games of a scenario with a fixed map."""

    scenario: str
    agent: str
    faction: str
    games: int
    presence: dict[str, float]  # by hex: steps at the end of each game turn
    losses: dict[str, float]  # by hex: steps lost


@dataclass(frozen=True)
class Verdict:
    """The answer of a sequential test to "is `agent` better than `opponent`?"."""

    agent: str
    opponent: str
    finding: Literal["better", "worse", "even", "undecided"]  # "even": any difference is within the margin
    pairs: int
    share: float
    low: float  # an interval that holds however early the test stopped
    high: float
    error_rate: float
