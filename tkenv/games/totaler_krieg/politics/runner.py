"""Runs the Python steps on top of the agenda."""

import importlib
import pkgutil

from tkenv.core.agenda import pop, top
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg import politics
from tkenv.games.totaler_krieg.pack.names import word
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import NUMBERS, TASKS, Call, Menu, On, Task
from tkenv.games.totaler_krieg.rules.terms import FIRST_PROCEDURE, FIRST_PYTHON_STEP, Step

for _module in pkgutil.walk_packages(politics.__path__, f"{politics.__name__}."):
    importlib.import_module(_module.name)  # which registers its tasks
NUMBERS.update({name: number for number, name in enumerate(sorted(TASKS), 1)})
TASK_NAMES = {number: name for name, number in NUMBERS.items()}


def _on_top(europe: Europe) -> tuple[Task, On]:
    frame = top(europe.state.agenda)
    task = TASKS[TASK_NAMES[frame.task] or word(Step(frame.step))]
    return task, On(frame.faction, frame.country or NONE, frame.land or NONE, frame.unit, frame.place, frame.amount)


def current_menu(europe: Europe) -> Menu:
    """The question that the top step asks, which must be a decision in Python."""
    task, on = _on_top(europe)
    menu = task.body(europe, on)
    assert menu is not None
    return menu


def run_tasks(europe: Europe, action: int) -> list[int]:
    """Apply a legal action, unless it is NONE, and play on while the top step is in Python.

    Returns the actions of the decision at which it stopped, or none if the kernels take over.
    """
    state, agenda = europe.state, europe.state.agenda
    while not state.over and ((frame := top(agenda)).task or frame.step >= FIRST_PYTHON_STEP):
        if frame.step >= FIRST_PROCEDURE:
            task, on = _on_top(europe)
            pop(agenda)
            if task.step == Step.TASK:
                task.body(europe, on)
            else:  # a compiled step has called for a decision
                europe.then(Call(task.step, task.name, on))
            continue
        entries = current_menu(europe).entries
        if action == NONE and len(entries) > 1:
            return sorted(entries)
        pop(agenda)
        consequences = entries[next(iter(entries)) if action == NONE else action].consequences if entries else ()
        europe.then(*(each for each in consequences if isinstance(each, Call)))
        for each in consequences:
            if not isinstance(each, Call):
                each()
        action = NONE
    return []
