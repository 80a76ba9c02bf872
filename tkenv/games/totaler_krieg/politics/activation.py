"""Aligning and setting up a Minor Country (13.5, 13.7)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import Call, On, procedure

NO_MOBILIZATION_ROLL, FREE_PASSAGE, END_POLICY = 1, 2, 4  # bits of `on.amount`


@procedure
def activate(europe: Europe, on: On) -> None:
    """Activate the neutral `on.country` for `on.faction`, and set it up."""


@procedure
def activate_as_allied(europe: Europe, on: On) -> None:
    """The same for whichever Allied faction rule 13.5 gives. With END_POLICY, its Policy ends."""


def aligned(europe: Europe, then: Call) -> Call:
    """Find the Allied faction of the neutral `then.on.country` (13.5), and run `then` with it as `on.faction`."""
    raise NotImplementedError
