"""The Option Card Segment (1.1), and what the Current Card does in later segments."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


@procedure
def play_card(europe: Europe, on: On) -> None:
    """The Option Card Segment."""


@procedure
def political_events(europe: Europe, on: On) -> None:
    """Rule 2.1."""


@procedure
def card_conditional_events(europe: Europe, on: On) -> None:
    """Step 2 of 6.2."""


def current_card(europe: Europe, faction: int) -> str | None:
    """The number of its Current Card, such as "22a"."""
    raise NotImplementedError
