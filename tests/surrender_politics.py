"""Positions and questions that the tests of Unconditional Surrender!'s politics and events share."""

from surrender_positions import (
    OCCASIONS,
    country,
    happened,
    play,
    position,
)

PANZER, ARMY, AIR, FRENCH, BEF = "German 2 Panzer", "German 1 Army", "German 1 Air", "French 1 Army", "British BEF"
APPEASEMENT, PACT, TREATY, HOME = "appeasement", "nazi-soviet pact", "moscow treaty", "home defense"
SPARE = {"German 9 Army": "conditional"}
RESERVES = [f"Soviet {digit} Army" for digit in (*range(3, 15), 16, *range(18, 24))]
BORDER_ARMIES = dict.fromkeys(RESERVES[:2], "conditional")
FRONTS = {
    "German 2 Army": "2529",
    "German 3 Army": "2731",
    "German 4 Army": "2832",
    "German 2 Air": "2529",
    "German 3 Air": "2731",
}  # just enough for the East Front


def but(*occasions):
    """Every other Conditional Event has occurred."""
    return {"occurred": [each for each in OCCASIONS if each not in occasions]}


def events(game):
    return [each["occasion"] for each in happened(game, "event") if "occasion" in each]


def will(game, name):
    return country(game, name).will


def drawing(marker, phasing="axis", units=None, policies=(PACT,), **more):
    return play(position(units, "diplomacy", phasing, policies=policies, cup={marker: 1}, **more), "draw")


def cup(game):
    """How many No Event, Success, Failure, Area Seized, Pro-Axis, Pro-Western and Pro-Soviet markers it holds."""
    return list(game._state.cup.counts[:7])


def new_turn(turn, **more):
    """The game as a turn ends and the next begins."""
    return position(at="victory check", turn=turn, **more)
