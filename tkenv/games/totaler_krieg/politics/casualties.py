"""Losing steps to an event (2.1, 4.2.6.2)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def take_step(europe: Europe, on: On) -> None:
    """`on.unit` loses one step."""


@procedure
def break_up(europe: Europe, on: On) -> None:
    """An Emergency Breakdown of `on.unit`, all the way to one-step units (2.3.4)."""
