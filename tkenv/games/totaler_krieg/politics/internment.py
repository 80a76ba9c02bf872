"""Internment (16.7)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def intern_counters(europe: Europe, on: On) -> None:
    """Intern whatever has to be, including Allied counters in areas marked `expelling`."""
