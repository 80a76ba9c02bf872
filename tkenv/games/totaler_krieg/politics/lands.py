"""Ceded Lands (13.8.1, 14.7)."""

from tkenv.games.totaler_krieg.politics.europe import Europe


def cede_land(europe: Europe, land: int, owner: int) -> None:
    """Put a Major Country's Ceded Land marker in the Ceded Lands Box, with all that follows by 13.8.1 and 13.3.1."""
    raise NotImplementedError


def restore_land(europe: Europe, land: int) -> None:
    """Take a Ceded Land marker out of the Box: the area goes back to its original Country."""
    raise NotImplementedError


def create_country(europe: Europe, area: int) -> None:
    """Make a Region, a Dependent or a Country ceded whole into a Neutral Minor Country (13.8.2)."""
    raise NotImplementedError
