"""Influence (15.19)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def influence(europe: Europe, on: On) -> None:
    """Apply Influence to `on.country`."""


@procedure
def influence_neighbour(europe: Europe, on: On) -> None:
    """Select a neutral or friendly minor that borders the area `on.land`, or any if that is NONE, for Influence."""
