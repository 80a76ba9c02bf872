"""The start of a Game Turn."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def begin_turn(europe: Europe, on: On) -> None:
    """Markers leave the Turn Track (7.2), and a Seasonal Turn has its Victory Point Check (0)."""
