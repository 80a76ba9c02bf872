"""Partisan Bases (1.2.2)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def place_partisans(europe: Europe, on: On) -> None:
    """An Allied faction places and removes its markers."""
