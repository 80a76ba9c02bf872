"""Runs the Python steps on top of the agenda."""

import importlib
import pkgutil
from collections.abc import Container

from tkenv.engine.words import word
from tkenv.games.totaler_krieg import politics
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.tasks import NUMBERS, TASKS, Call, Menu
from tkenv.games.totaler_krieg.rules.terms import FIRST_PROCEDURE, FIRST_PYTHON_STEP, Step
from tkenv.jit.records import NONE

for _module in pkgutil.walk_packages(politics.__path__, f"{politics.__name__}."):
    importlib.import_module(_module.name)  # which registers its tasks
NUMBERS.update({name: number for number, name in enumerate(sorted(TASKS), 1)})
TASK_NAMES = {number: name for name, number in NUMBERS.items()}
_BY_NUMBER = {number: TASKS[name] for name, number in NUMBERS.items() if name}
_BY_STEP = {int(step): TASKS[word(step)] for step in Step if FIRST_PYTHON_STEP <= step < Step.TASK}
_TASK = Step.TASK
ROUTINE = frozenset(NUMBERS[name] for name in ("review hand", "choose card", "consider war"))  # see `rules/routine.py`


def current_menu(europe: Europe) -> Menu:
    """The question that the top step asks, which must be a decision in Python."""
    _, number, args = europe.top()
    menu = _BY_NUMBER[number].body(europe, args)
    assert menu is not None
    return menu


def run_tasks(europe: Europe, action: int, menu: Menu | None = None, leave: Container[int] = ()) -> Menu | None:
    """Apply a legal action, unless it is NONE, and play on while the top step is in Python.

    Returns the menu of the decision at which it stopped, or None if the kernels take over. Passing that back with the
    answer saves building it again. Tasks whose numbers are in `leave` go to the kernels, unless they come first.
    """
    state, begun = europe.state, False
    while not state.over:
        step, number, args = europe.top()
        if (not number and step < FIRST_PYTHON_STEP) or (begun and number in leave):
            break
        task, begun = _BY_NUMBER[number] if number else _BY_STEP[step], True
        if step >= FIRST_PROCEDURE:
            europe.pop()
            if task.step is _TASK:
                task.body(europe, args)
            else:  # a compiled step has called for a decision
                europe.then(Call(task.step, task.name, args))
            continue
        menu = menu or task.body(europe, args)
        assert menu is not None
        if action == NONE:
            actions = menu.actions()
            if len(actions) > 1:
                return menu
            action = actions[0] if actions else NONE
        consequences = () if action == NONE else menu.entry(action).consequences
        europe.pop()
        europe.then(*[each for each in consequences if isinstance(each, Call)])
        for each in consequences:
            if not isinstance(each, Call):
                each()
        action, menu = NONE, None
    return None
