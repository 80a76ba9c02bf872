"""A position as the steps written in Python see it, and the loop that runs them."""

import struct
from collections.abc import Container
from typing import Any

from tkenv.engine.agenda import DEEPEST, Frame
from tkenv.engine.dice import roll
from tkenv.engine.events import MAX_FIELDS, NEWS, News
from tkenv.engine.log import Entry
from tkenv.engine.steps import Steps
from tkenv.engine.tasks import Call, Question, TaskArgs, new_args
from tkenv.jit.records import NONE, fields_of

# These are quicker than field by field.
_FRAME, _ENTRY = (struct.Struct("".join(ctype._type_ for ctype, *_ in fields_of(of).values())) for of in (Frame, Entry))
_NO_FRAME = bytes(_FRAME.size)


class Context:
    """A game may subclass it with the questions that its tasks share. Everything is a number, as in the kernels."""

    def __init__(self, rules: Any, state: Any, scratch: Any) -> None:
        self.rules, self.names, self.board, self.state, self.scratch = rules, rules.names, rules.board, state, scratch
        self.log, self._agenda, self._frames = scratch.log, state.agenda, memoryview(state.agenda.frames).cast("B")
        self._steps: Steps = rules.definition.steps
        self._playing: Container[int] = rules.playing

    def then(self, *calls: Call) -> None:
        """Run these next, in order: before anything that is on the agenda already, an earlier `then` included."""
        depth, frames, numbers = self._agenda.depth, self._frames, self._steps.task_numbers
        if depth + len(calls) > DEEPEST:
            raise RuntimeError("the agenda is full")
        for step, task, (faction, country, land, unit, place, amount), mode in calls[::-1]:
            if not task:
                country = land = 0
            faction = faction if faction in self._playing else self.in_play(faction)
            at = depth * _FRAME.size
            _FRAME.pack_into(frames, at, step, faction, unit, place, amount, mode, country, land, numbers[task])
            depth += 1
        self._agenda.depth = depth

    def in_play(self, faction: int) -> int:
        """The faction that acts for one, which a scenario may have left out."""
        return faction

    def after_task(self) -> None:
        """For bringing up to date whatever the state derives from things that tasks change."""

    def roll(self) -> int:
        return roll(self.state.dice, self.rules.definition.die_sides)

    def tell(self, news: News, **fields: int) -> None:
        log, values = self.log, (*map(fields.__getitem__, news.fields), *[0] * MAX_FIELDS)
        _ENTRY.pack_into(log.entries, log.count * _ENTRY.size, NEWS, news.number, *values[:MAX_FIELDS])
        log.count += 1

    def top(self) -> tuple[int, int, TaskArgs]:
        """The step in progress, the number of its task, and what it is about."""
        frame = _FRAME.unpack_from(self._frames, (self._agenda.depth - 1) * _FRAME.size)
        step, faction, unit, place, amount, _, country, land, task = frame
        return step, task, new_args((faction, country or NONE, land or NONE, unit, place, amount))

    def _pop(self) -> None:
        depth = self._agenda.depth = self._agenda.depth - 1
        self._frames[depth * _FRAME.size : (depth + 1) * _FRAME.size] = _NO_FRAME

    def question(self) -> Question:
        """What the top step asks, which must be a menu."""
        _, number, args = self.top()
        menu = self._steps.by_number[number].body(self, args)
        assert menu is not None
        return Question(menu, self._steps.space)

    def run(self, action: int, asked: Question | None = None, leave: Container[int] = ()) -> Question | None:
        """Apply a legal action, unless it is NONE, and play on while the top step is in Python.

        Returns the question at which it stopped, or None if the kernels take over. Passing that back with the answer
        saves building it again. Tasks whose numbers are in `leave` go to the kernels, unless they come first.
        """
        steps, begun = self._steps, False
        while not self.state.over:
            step, number, args = self.top()
            if (not number and step in steps.compiled) or (begun and number in leave):
                break
            task, begun = steps.by_number[number] if number else steps.by_step[step], True
            if not (number and task.least):
                self._pop()
                if task.least:  # a kernel has called for a menu
                    self.then(Call(task.step, task.name, args))
                else:
                    task.body(self, args)
                    self.after_task()
                continue
            asked = asked or self.question()
            if action == NONE and len(asked.actions) >= task.least:
                return asked
            chosen = asked.actions if action == NONE else [action]
            consequences = asked.answer(chosen[0])[1:] if chosen else ()
            self._pop()
            self.then(*[each for each in consequences if isinstance(each, Call)])
            for each in consequences:
                if not isinstance(each, Call):
                    each()
            action, asked = NONE, None
        return None
