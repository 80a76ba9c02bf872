"""`defender-v1`, the defender in depth. Frozen, and held out from the training and selection of shipped bots."""

from collections.abc import Iterator

from tkagents.scripted.doctrine_v1 import THREE_TO_ONE, THREE_TO_TWO, TWO_TO_ONE, DoctrineAgent, pack_doctrines
from tkagents.scripted.v1.plans import PLANS, Outlook, Plans

# On the offence, and on the defence.
WEIGHTS = {
    "least_column": (THREE_TO_ONE, THREE_TO_ONE),
    "least_for_objective": (THREE_TO_TWO, TWO_TO_ONE),
    "own_losses": (0.7, 1.0),
    "first_line": (-0.9, -0.4),
    "second_line": (0.7, 1.3),
    "strongpoints": (0.0, 0.4),
    "line": (1.44, 2.0),
    "losses": (0.25, 1.0),
    "exits": (0.0, 0.6),
    "guarding_points": (0.14, 5.0),
    "standing": (1.0, 6.0),
    "nerve": (-0.3, 0.5),
}


def _axis(now: Outlook) -> Iterator[str]:
    """The usual conquests, and then a fortress: nothing new is begun after 1942."""
    if now.view.war_state == "total war" and now.since("autumn", 1942):
        yield from ("32a", "52", "53", "37", "38", "39", "55", "40")
    yield from PLANS["axis"](now)


def _western(now: Outlook) -> Iterator[str]:
    """Forts and home defence first, and a build-up before any landing."""
    yield from ("7a",) * now.since("summer", 1939)
    yield from ("12", "28a", "20a", "18", "19")
    yield from ("31", "44") * (now.year < 1944)
    yield from PLANS["western"](now)


def _soviet(now: Outlook) -> Iterator[str]:
    """Fortified lines and reserves, and no offensive before the summer of 1943."""
    yield from ("11", "8", "20", "25", "26b", "27")
    yield from ("30", "42", "29", "43", "38", "39") * (not now.since("summer", 1943))
    yield from PLANS["soviet"](now)


_PLANS: Plans = {"axis": _axis, "western": _western, "soviet": _soviet}


class DefenderAgent(DoctrineAgent):
    """Keeps a second line, stands in cities and behind rivers, gives ground, and attacks only at good odds."""

    boldness = -1.0
    doctrines = pack_doctrines(WEIGHTS)
    plans = _PLANS
