"""Seasonal replacements (1.3.1, 1.3.2)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def seasonal_replacements(europe: Europe, on: On) -> None:
    """Put the steps in hand, for the kernel step that follows."""
