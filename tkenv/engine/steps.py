"""A game's steps. One block declares what a decision offers, what it does and how it reads.

A step's kernels take whichever of these parameters they need: `board`, `state`, `scratch` and the step's `frame`; that
frame's `faction` (or `side`), `unit`, `place` and `amount`; and when an action is applied, the `action` and the number
of the thing that it picks, as `picked` (or `hex_`). That kernel pops the step when it is over, unless it is `once`.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from tkenv.engine.actions import Action, ActionSpace
from tkenv.engine.agenda import top
from tkenv.engine.names import Names, NameTable
from tkenv.engine.tasks import Call, Menu, Task, TaskArgs
from tkenv.engine.words import word
from tkenv.jit.records import NONE
from tkenv.jit.templates import Hook

MAX_STEPS = 128  # a frame holds its step in one signed byte


class Words(NamedTuple):
    prompt: str
    labels: Mapping[str, str]  # by the kind of thing picked, or by an option's name with underscores


@dataclass(frozen=True)
class CompiledStep:
    offer: Hook | tuple[int, ...] | None  # a kernel, or options that are always open; None for a procedure
    apply: Hook
    once: bool  # it leaves the agenda before it is applied
    about_unit: bool  # this and the next two are what the step may rely on, which is checked in a loaded position
    places: range | None
    amounts: range | None
    least: int = 0  # the number of actions from which it asks


@dataclass(eq=False)
class Steps:
    """`kinds` is the game's enum of steps. Its decisions are numbered from 0, in the order of `decision_kinds`."""

    kinds: type[IntEnum]
    space: ActionSpace
    options: type[IntEnum]
    nowhere: int  # the place of a step that has none
    prompt_form: str = "{prompt}"
    blanks: Callable[[Names, Any, Action | None], Mapping[str, object]] = lambda names, state, picked: {}  # for `words`
    amounts: range = range(100)  # of a step that does not say

    def __post_init__(self) -> None:
        if (last := max(self.kinds)) >= MAX_STEPS:
            raise ValueError(f"the step {last.name} is {last.value}, and a step's number must be below {MAX_STEPS}")
        self.compiled: dict[int, CompiledStep] = {}
        self._words: dict[tuple[int, int], Words] = {}
        self.tasks: dict[str, Task] = {}
        self.option_names = NameTable("option", map(word, self.options))

    def decision(
        self,
        step: int,
        offer: Hook | tuple[int, ...],
        apply: Hook,
        *,
        once: bool = False,
        always_ask: bool = False,
        about_unit: bool = False,
        places: range | None = None,
        amounts: range | None = None,
    ) -> None:
        """With no action on offer it ends. With one it plays itself, unless that could give a secret away."""
        self._add(step, CompiledStep(offer, apply, once, about_unit, places, amounts, 1 if always_ask else 2))

    def words(self, step: int, prompt: str, mode: int = 0, /, **labels: str) -> None:
        """How a decision reads. Those of mode 0 serve every mode that has none of its own.

        The blanks are {picked}, the frame's {faction}, {unit}, {place} and {amount}, and where the unit is {at}.
        """
        known = {*self.space.firsts, *(name.replace(" ", "_") for name in self.option_names)}
        if strangers := labels.keys() - known:
            raise ValueError(f"{self.kinds(step).name} has a label for {min(strangers)!r}, which no action picks")
        self._words[step, mode] = Words(prompt, labels)

    def procedure(
        self,
        step: int,
        apply: Hook,
        *,
        once: bool = False,
        about_unit: bool = False,
        places: range | None = None,
        amounts: range | None = None,
    ) -> None:
        """A compiled step that asks nobody."""
        self._add(step, CompiledStep(None, apply, once, about_unit, places, amounts))

    def _add(self, step: int, declared: CompiledStep) -> None:
        if self.compiled.setdefault(int(step), declared) is not declared:
            raise ValueError(f"the step {self.kinds(step).name} is declared twice")

    def task(self, body: Callable[[Any, TaskArgs], None]) -> Task:
        """A step in Python that asks nobody. The enum needs a member TASK for these."""
        return self._add_task(self.kinds["TASK"], body, 0)

    def menu(self, kind: int, always_ask: bool = False) -> Callable[[Callable[[Any, TaskArgs], Menu]], Task]:
        """A step in Python that asks a question of this kind. A kernel starts a task by pushing a step of its name."""
        return lambda body: self._add_task(kind, body, 1 if always_ask else 2)

    def _add_task(self, step: int, body: Callable[[Any, TaskArgs], Menu | None], least: int) -> Task:
        task = Task(body.__name__.strip("_").replace("_", " "), int(step), body, least, self.nowhere)
        if self.tasks.setdefault(task.name, task) is not task:
            raise ValueError(f"two tasks are named {task.name!r}")
        return task

    def call(
        self, step: int, faction: int, *, unit: int = NONE, place: int | None = None, amount: int = 0, mode: int = 0
    ) -> Call:
        """A compiled step, for a task to push."""
        place = self.nowhere if place is None else place
        return Call(step, "", TaskArgs(faction, NONE, NONE, unit, place, amount), mode)

    def gather(self, *packages: str) -> "Steps":
        """Import every module of these packages, which declare their steps."""
        for package in packages:
            for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
                importlib.import_module(module.name)
        return self

    def close(self) -> None:
        """Check that no step has been forgotten, and number the tasks."""
        self.task_numbers = {"": 0} | {name: number for number, name in enumerate(sorted(self.tasks), 1)}
        self.task_names = {number: name for name, number in self.task_numbers.items()}
        self.by_number = {number: self.tasks[name] for number, name in self.task_names.items() if name}
        in_python = [step for step in self.kinds if step not in self.compiled]
        self.by_step = {int(step): self.tasks[word(step)] for step in in_python if word(step) in self.tasks}
        for step in set(in_python) - self.by_step.keys() - {task.step for task in self.tasks.values()}:
            raise ValueError(f"the step {step.name} is not declared: add STEPS.decision, STEPS.procedure or a task")
        for number in (step for step, each in self.compiled.items() if each.least and (step, 0) not in self._words):
            raise ValueError(f"the decision {self.kinds(number).name} has no prompt: add STEPS.words")
        declared = [(step, each.least) for step, each in self.compiled.items()]
        declared += [(task.step, task.least) for task in self.tasks.values()]
        decisions = sorted({step for step, least in declared if least})
        if decisions != list(range(len(decisions))):
            stray = next(self.kinds(step) for number, step in enumerate(decisions) if step != number)
            raise ValueError(f"decisions are numbered from 0 without a gap, so {stray.name} must follow the one before")
        self.decision_kinds = tuple(word(self.kinds(step)) for step in decisions)
        self.always_asked = {word(self.kinds(step)) for step, least in declared if least == 1}

    def say(self, names: Names, state: Any, picked: Action | None = None) -> str:
        """The prompt of the compiled decision in progress, or the label of one of its actions."""
        frame = top(state.agenda)
        words, has_unit = self._words.get((frame.step, frame.mode), self._words[frame.step, 0]), frame.unit != NONE
        blanks = {
            "faction": names.factions[frame.faction].title(),
            "unit": names.counters[frame.unit] if has_unit else "a unit",
            "at": names.describe_place(state.counters[frame.unit].place if has_unit else self.nowhere),
            "place": names.describe_place(frame.place),
            "amount": frame.amount,
            **self.blanks(names, state, picked),
        }
        if picked is None:
            return self.prompt_form.replace("{prompt}", words.prompt).format_map(blanks)
        key, usual = (
            (picked.option.replace(" ", "_"), picked.option.capitalize()) if picked.option else (picked.kind, "")
        )
        name = names.describe(picked.hex) if picked.hex else getattr(picked, picked.kind)
        return words.labels.get(key, usual or "{picked}").format(**blanks, picked=name)
