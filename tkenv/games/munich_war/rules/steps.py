"""The game's steps, and shorthand for writing them. `tkenv.engine.steps` says how one is declared."""

from tkenv.engine.actions import Action, offer
from tkenv.engine.agenda import push, top
from tkenv.engine.names import Names
from tkenv.engine.steps import Steps
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import CLOSED
from .numbering import EDGE, REINFORCEMENTS
from .state import Scratch, State
from .terms import ACTIONS, FIRST_COUNTER, FIRST_PLACE, Option, Step


def _blanks(names: Names, state: State, picked: Action | None) -> dict[str, str]:
    unit = top(state.agenda).unit
    bought = state.counters[names.counter(picked.unit)] if picked and picked.unit else None
    return {
        "battle": names.describe_place(state.battle.hex),
        "from_at": "" if unit == NONE else f" from {names.describe_place(state.counters[unit].place)}",
        "purchase": "Mobilize" if bought and bought.place == REINFORCEMENTS else "Refit",
    }


STEPS = Steps(Step, ACTIONS, Option, EDGE, "{faction}: {prompt}", _blanks, amounts=range(-CLOSED, CLOSED + 1))


@kernel
def then(state: State, step: int, side: int, unit: int) -> None:
    """Push a step. Those pushed later are played first."""
    push(state.agenda, step, side, unit, EDGE, 0, 0)


@kernel
def offer_unit(scratch: Scratch, unit: int) -> None:
    offer(scratch.offers, FIRST_COUNTER + unit)


@kernel
def offer_hex(scratch: Scratch, hex_: int) -> None:
    offer(scratch.offers, FIRST_PLACE + hex_)
