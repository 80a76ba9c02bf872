"""Short scenarios and long ones, whose games take tens of times as many decisions."""

import tkenv
from tkenv.catalogue.games import GAMES

MOST_SHORT_TURNS = 12


def is_long(scenario: str) -> bool:
    """Whether a scenario is on the scale of a campaign."""
    return tkenv.scenario_info(scenario).turns > MOST_SHORT_TURNS


def short_scenarios() -> list[str]:
    """The shipped scenarios of the first game that are not, without the families."""
    return [name for name in GAMES[0].scenario_files() if not is_long(name)]
