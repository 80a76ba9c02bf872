"""The review of Delay DRMs (7.1)."""

from tkenv.engine.tasks import TaskArgs
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.rules.delay_review import write_delays
from tkenv.games.totaler_krieg.rules.steps import STEPS


@STEPS.task
def review_delays(europe: Europe, args: TaskArgs) -> None:
    write_delays(europe.board, europe.state, europe.scratch)
