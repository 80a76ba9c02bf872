"""The review of Delay DRMs (7.1)."""

from tkenv.engine.tasks import TaskArgs

from ..rules.delay_review import write_delays
from ..rules.steps import STEPS
from .europe import Europe


@STEPS.task
def review_delays(europe: Europe, args: TaskArgs) -> None:
    write_delays(europe.board, europe.state, europe.scratch)
