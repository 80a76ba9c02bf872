"""`attacker-v1`, the all-out attacker. Frozen, and held out from the training and selection of shipped bots."""

from collections.abc import Iterator

from tkagents.scripted.doctrine_v1 import ONE_TO_TWO, DoctrineAgent, pack_doctrines
from tkagents.scripted.v1.plans import PLANS, Outlook, Plans

# On the offence, and on the defence.
WEIGHTS = {
    "least_column": (ONE_TO_TWO, ONE_TO_TWO),
    "least_for_objective": (ONE_TO_TWO, ONE_TO_TWO),
    "least_worth": (-2.0, -2.0),
    "own_losses": (0.3, 0.2),
    "first_line": (2.0, 1.6),
    "second_line": (-0.3, 0.0),
    "strongpoints": (0.0, 0.0),
    "losses": (0.05, 0.5),
    "attack_gain": (3.51, 2.0),
    "attack_share": (0.96, 0.5),
    "closing": (0.65, 0.3),
    "blitzing": (2.65, 1.5),
    "nerve": (-1.0, -0.4),
}


def _axis(now: Outlook) -> Iterator[str]:
    """Every offensive as soon as the weather allows, and no digging in."""
    if now.view.war_state == "total war":
        yield from ("33", "34", "50", "27a", "35", "51", "60") * now.fair
    yield from PLANS["axis"](now)
    yield from ("54", "35", "51", "60") * (now.view.war_state == "total war")


def _western(now: Outlook) -> Iterator[str]:
    """Tanks before forts, and an offensive in every fair season of the war."""
    yield from ("28b",)
    if now.view.war_state != "pre war" and now.fair:
        yield from ("35", "36", "39", "40", "32", "33", "43", "24", "25", "22")
    yield from (card for card in PLANS["western"](now) if card != "28a")


def _soviet(now: Outlook) -> Iterator[str]:
    """Strike back from the first winter on."""
    if now.view.war_state == "total war":
        yield from ("25", "26b")
        yield from ("35", "36", "34", "33", "37", "32", "52", "50", "51", "44", "45", "28") * (now.season != "spring")
        yield "40"
    yield from PLANS["soviet"](now)


_PLANS: Plans = {"axis": _axis, "western": _western, "soviet": _soviet}


class AttackerAgent(DoctrineAgent):
    """Closes with the enemy everywhere and attacks at poor odds, whichever side has the objectives to take."""

    boldness = 1.0
    doctrines = pack_doctrines(WEIGHTS)
    plans = _PLANS
