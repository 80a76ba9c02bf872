"""Short scenarios and long ones, whose games take tens of times as many decisions."""

import tkenv
from tkenv.catalogue import is_family

MOST_SHORT_TURNS = 12


def is_long(scenario: str) -> bool:
    """Whether a scenario is on the scale of a campaign."""
    return tkenv.scenario_info(scenario).turns > MOST_SHORT_TURNS


def short_scenarios() -> list[str]:
    """The shipped scenarios that are not, without the families."""
    return [name for name in tkenv.scenarios() if not is_family(name) and not is_long(name)]
