"""Rolling on the political tables (1.1.2, 2.1)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import Call


def political_drm(europe: Europe, faction: int, country: int = -1) -> int:
    """Rule 1.1.2.1. With a country, its Influence or Neutrality marker counts too."""
    raise NotImplementedError


def roll_on(europe: Europe, table: str, faction: int, country: int = -1, land: int = -1) -> Call:
    """A roll on a named table of the pack, and its result."""
    raise NotImplementedError


def roll_area(europe: Europe, faction: int, table: int) -> int:
    """Roll now on the Area Table with this index in `pack.cards.area_tables`. Returns the area, or NONE."""
    raise NotImplementedError
