"""The order in which the scripted bot wants the shipped option cards."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from tkenv.games.totaler_krieg.view.battles import TotalerKriegView

SEASONS = {"Mar-Apr": "summer", "May-June": "autumn", "Aug-Sept": "winter", "Nov-Dec": "spring"}  # a turn: the next
ALLIES_WANTED = ("Italy", "Rumania", "Hungary", "Finland", "Bulgaria")
# Cards that cost more than they give, and are played only when nothing else is allowed.
SHUNNED = {
    "axis": {
        "4b", "6b", "11", "16", "21", "22a", "22b", "23a", "23b", "24", "25", "26", "27b", "32a", "32b", "36", "42",
        "43", "57",
    },
    "western": {"14", "15", "21", "22", "29", "37"},
    "soviet": {"4a", "6", "14", "15", "18", "21", "22", "4c", "4d"},
}  # fmt: skip


@dataclass(frozen=True)
class Outlook:
    """The situation, and the season in which the card that is now selected will be revealed."""

    view: TotalerKriegView
    season: str
    year: int

    @classmethod
    def of(cls, view: TotalerKriegView) -> "Outlook":
        turn, year = view.turn.split()
        season = SEASONS.get(turn, "spring")
        return cls(view, season, int(year) + (season == "spring"))

    def is_enemy(self, country: str) -> bool:
        nation = self.view.nation(country)
        return nation.status == "active" and nation.faction != self.view.faction and nation.posture == "war"

    def since(self, season: str, year: int) -> bool:
        order = ("spring", "summer", "autumn", "winter")
        return (self.year, order.index(self.season)) >= (year, order.index(season))

    @property
    def fair(self) -> bool:
        """Whether the season opens with weather for Blitz combat."""
        return self.season in ("summer", "autumn")


def _axis(now: Outlook) -> Iterator[str]:
    """West first: Poland, France in the next summer, allies over the winter, and Russia in the summer after."""
    view = now.view
    if view.war_state == "pre war":
        yield from ("4a",) * now.since("summer", 1939)
        yield from ("15", "6a") * now.since("autumn", 1939)
        yield from ("1", "2", "10", "3", "12", "8", "17", "9", "7")
    if view.status("France") == "active" and view.controller("Paris") == "western" and now.year >= 1940:
        yield from ("22a", "22c") * now.fair
    if now.season == "summer" and now.year >= 1941 + (view.controller("Paris") == "western"):
        yield "23a"
    if view.war_state == "total war":
        yield from ("33", "34", "50", "35") * (now.season == "summer")
        yield from ("27a", "51") * (now.season == "autumn" and now.year <= 1942)
        yield from ("32a",) * (now.since("winter", 1942) or view.strategic_value >= 9)
    yield from ("6a", "1", "2", "3")
    if any(view.status(country) == "neutral" and not view.is_off_limits(country) for country in ALLIES_WANTED[:3]):
        yield from ("28a", "29a", "30")
    yield from ("37", "31", "55", "38", "54")


def _western(now: Outlook) -> Iterator[str]:
    """Rearm, stand by Poland, bring in America, and go over to the attack once her armies are there."""
    view = now.view
    yield from ("7a",) * now.since("summer", 1939)
    yield from ("20a", "18", "28a", "17", "4", "1", "2", "3", "20", "31")
    if view.uscl > 0:
        yield from ("35", "36", "39", "40") * (now.fair and now.year >= 1943)
        yield from ("38", "32", "33", "34", "47")


def _soviet(now: Outlook) -> Iterator[str]:
    """Take what the Pact allows, build, and strike in fair weather or in the snow."""
    yield from ("11", "12", "1", "2", "3", "25", "26b", "27")
    if now.view.war_state == "total war" and now.season != "spring" and now.since("winter", 1942):
        yield from ("35", "36", "34", "33", "37", "32", "52", "50", "51")
    yield from ("29", "40", "41", "19")


Plans = Mapping[str, Callable[[Outlook], Iterator[str]]]
PLANS: Plans = {"axis": _axis, "western": _western, "soviet": _soviet}
