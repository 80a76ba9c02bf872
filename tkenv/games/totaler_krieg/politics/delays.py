"""Delay DRMs (7.1)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def review_delays(europe: Europe, on: On) -> None:
    """Write `displays.delays`."""
