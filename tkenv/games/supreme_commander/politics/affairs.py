"""The one step through which the kernels hand an event over to Python."""

from collections.abc import Callable

from tkenv.engine.tasks import TaskArgs

from ..rules.steps import PAIR, STEPS
from ..rules.terms import AXIS, Affair
from . import collapse, conquest, france, war
from .europe import Europe, take_stock

# Each takes the nation that it is about, and another or 0.
HANDLERS: dict[int, Callable[[Europe, int, int], None]] = {
    Affair.WAR: war.declare,
    Affair.PERSUASION: lambda europe, nation, power: europe.then(war.sway(AXIS, country=nation, land=power)),
    Affair.SURRENDER: conquest.surrender,
    Affair.LIBERATION: conquest.liberate,
    Affair.COLLAPSE: collapse.collapse,
    Affair.FALL_OF_PARIS: france.fall_of_paris,
    Affair.CONQUEST_OF_FRANCE: france.conquer_france,
    Affair.LIBERATION_OF_FRANCE: france.liberate_france,
    Affair.ANNEXATION: conquest.annex,
    Affair.PARTITION: conquest.partition,
    Affair.END_OF_TRUCE: collapse.end_truce,
    Affair.AMERICAN_ENTRY: war.enter_america,
    Affair.FREE_FRENCH: france.rally_free_french,
    Affair.POLAND_SPARED: war.spare_poland,
}


def unpack(amount: int) -> tuple[int, int, int]:
    """The affair, its nation and the other."""
    return amount // PAIR**2, amount % PAIR, amount // PAIR % PAIR


@STEPS.task
def affair(europe: Europe, args: TaskArgs) -> None:
    kind, nation, other = unpack(args.amount)
    europe.then(take_stock(AXIS))
    HANDLERS[kind](europe, nation, other)
