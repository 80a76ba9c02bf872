"""Policies and Truces (13.6)."""

from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import On, procedure


def set_posture(europe: Europe, box: int, posture: int) -> None:
    """Change one Posture Box. A Posture of War in Pre-War starts Limited War (12)."""
    raise NotImplementedError


def end_policy(europe: Europe, policy: int, truce: int = 0) -> None:
    """Remove every marker of a Policy, or replace each with a Truce (13.6.1.2)."""
    raise NotImplementedError


def posture_of(europe: Europe, country: int, faction: int) -> int:
    """The Posture that a country has, or would have, when aligned with this faction."""
    raise NotImplementedError


@procedure
def break_policy(europe: Europe, on: On) -> None:
    """The Axis has entered, attacked or tried a placement in `on.place`, a hex or an On Station Box (13.6.1.2)."""
