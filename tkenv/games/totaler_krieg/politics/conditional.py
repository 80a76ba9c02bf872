"""The Conditional Events Segment (6.2).

A check that finds something returns the step to take. It is run only when its guard (`rules/guards.py`) is raised.
"""

from collections.abc import Callable

from tkenv.engine.tasks import Call, TaskArgs

from ..rules import guards
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, WESTERN
from .border_defence import check_border_defence
from .cards import card_conditional_events
from .conquest import check_conquest
from .emergencies import check_emergency_mobilization, check_finest_hour, check_paris_threatened, check_us_impact
from .europe import Europe
from .france import check_france_reunites, check_france_rises
from .internment import check_internment
from .lend_lease import check_lend_lease, check_lend_lease_marker
from .liberation import check_liberation, check_reactivation
from .occupation import check_occupation
from .ostland import check_russia_reunites, check_russia_rises

Check = Callable[[Europe, int], Call | None]

PERMANENT: dict[int, tuple[tuple[int, Check], ...]] = {  # each with its guard
    AXIS: (
        (guards.OVERRUN, check_conquest),
        (guards.OCCUPATION, check_occupation),
        (guards.INTERNMENT, check_internment),
    ),
    WESTERN: (
        (guards.REACTIVATION, check_reactivation),
        (guards.OVERRUN, check_liberation),
        (guards.ALARM, check_finest_hour),
        (guards.ALARM, check_paris_threatened),
        (guards.US_IMPACT, check_us_impact),
        (guards.RISING, check_france_rises),
        (guards.RISING, check_france_reunites),
        (guards.LEND_LEASE, check_lend_lease_marker),
        (guards.LEND_LEASE, check_lend_lease),
        (guards.INTERNMENT, check_internment),
    ),
    SOVIET: (
        (guards.REACTIVATION, check_reactivation),
        (guards.OVERRUN, check_liberation),
        (guards.ALARM, check_emergency_mobilization),
        (guards.BORDER, check_border_defence),
        (guards.RISING, check_russia_rises),
        (guards.RISING, check_russia_reunites),
        (guards.LEND_LEASE, check_lend_lease),
        (guards.INTERNMENT, check_internment),
    ),
}
REPEATED = (check_conquest, check_liberation, check_internment)  # these find one case at a time


@STEPS.task
def conditional_events(europe: Europe, args: TaskArgs) -> None:
    """The permanent events in order, from number `args.amount` on, and then those of the Current Card."""
    raised = guards.raised_guards(europe.board, europe.rules.shortcut_tables, europe.state, args.faction)
    for index, (guard, check) in enumerate(PERMANENT[args.faction][args.amount :] if raised else (), args.amount):
        if raised & guard and (event := check(europe, args.faction)):
            europe.then(event, conditional_events(args.faction, amount=index + (check not in REPEATED)))
            return
    europe.then(card_conditional_events(args.faction))
