"""The sequence of play as a stack of steps. The top one is in progress; an interruption pushes another."""

from typing import Annotated

from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, Named, Record, array, record

MAX_DEPTH = 64
DEEPEST = MAX_DEPTH - 12  # that Python may fill it; the kernels need the rest


@record
class Frame(Record):
    """A step, the faction that decides it, and what the step has to remember."""

    step: Annotated[I8, Named("step")]
    faction: Annotated[I8, Named("faction")]
    unit: Annotated[I16, Named("counter")]
    place: Annotated[I16, Named("place")]
    amount: I16
    mode: Annotated[I8, Named("mode")]
    # For a step that is written in Python; otherwise 0.
    country: Annotated[I8, Named("area")]
    land: Annotated[I8, Named("area")]
    task: Annotated[I16, Named("task")]


@record
class Agenda(Record):
    depth: I8
    frames: Annotated[list[Frame], array(Frame, MAX_DEPTH)]


@kernel
def push(agenda: Agenda, step: int, faction: int, unit: int, place: int, amount: int, mode: int) -> None:
    frame = agenda.frames[agenda.depth]
    frame.step = step
    frame.faction = faction
    frame.unit = unit
    frame.place = place
    frame.amount = amount
    frame.mode = mode
    frame.country = frame.land = frame.task = 0
    agenda.depth += 1


@kernel
def pop(agenda: Agenda) -> None:
    """Finish the top step. Its frame is zeroed, so that equal positions have equal bytes."""
    agenda.depth -= 1
    push(agenda, 0, 0, 0, 0, 0, 0)
    agenda.depth -= 1


def top(agenda: Agenda) -> Frame:
    return agenda.frames[agenda.depth - 1]
