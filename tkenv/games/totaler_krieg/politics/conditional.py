"""The Conditional Events Segment (6.2).

A check is cheap, since it nearly always finds nothing. When it does find something, it returns the step to take.
"""

from collections.abc import Callable

from tkenv.games.totaler_krieg.politics.border_defence import check_border_defence
from tkenv.games.totaler_krieg.politics.cards import card_conditional_events
from tkenv.games.totaler_krieg.politics.conquest import check_conquest
from tkenv.games.totaler_krieg.politics.emergencies import (
    check_emergency_mobilization,
    check_finest_hour,
    check_paris_threatened,
    check_us_impact,
)
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.france import check_france_reunites, check_france_rises
from tkenv.games.totaler_krieg.politics.internment import check_internment
from tkenv.games.totaler_krieg.politics.lend_lease import check_lend_lease, check_lend_lease_marker
from tkenv.games.totaler_krieg.politics.liberation import check_liberation, check_reactivation
from tkenv.games.totaler_krieg.politics.occupation import check_occupation
from tkenv.games.totaler_krieg.politics.ostland import check_russia_reunites, check_russia_rises
from tkenv.games.totaler_krieg.politics.tasks import Call, On, procedure
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, WESTERN

Check = Callable[[Europe, int], Call | None]

PERMANENT: dict[int, tuple[Check, ...]] = {
    AXIS: (check_conquest, check_occupation, check_internment),
    WESTERN: (
        check_reactivation,
        check_liberation,
        check_finest_hour,
        check_paris_threatened,
        check_us_impact,
        check_france_rises,
        check_france_reunites,
        check_lend_lease_marker,
        check_lend_lease,
        check_internment,
    ),
    SOVIET: (
        check_reactivation,
        check_liberation,
        check_emergency_mobilization,
        check_border_defence,
        check_russia_rises,
        check_russia_reunites,
        check_lend_lease,
        check_internment,
    ),
}
REPEATED = (check_conquest, check_liberation, check_internment)  # these find one case at a time


@procedure
def conditional_events(europe: Europe, on: On) -> None:
    """The permanent events in order, from number `on.amount` on, and then those of the Current Card."""
    for index, check in enumerate(PERMANENT[on.faction][on.amount :], on.amount):
        if event := check(europe, on.faction):
            europe.then(event, conditional_events(on.faction, amount=index + (check not in REPEATED)))
            return
    europe.then(card_conditional_events(on.faction))
