"""The Conditional Events Segment (6.2)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def conditional_events(europe: Europe, on: On) -> None:
    """The permanent events in order, and then those of the Current Card."""
