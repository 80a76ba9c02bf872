"""The War State (12), and the War & Peace Segment (6.1)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def start_war(europe: Europe, on: On) -> None:
    """Go to the War State `on.amount`, unless that or a later one is in effect."""


def release_group(europe: Europe, group: int, faction: int) -> None:
    """Put a faction's counters of a Group that are still aside in the Delay Box, if their country is active for it."""
    raise NotImplementedError


@procedure
def war_or_peace(europe: Europe, on: On) -> None:
    """The War & Peace Segment."""
