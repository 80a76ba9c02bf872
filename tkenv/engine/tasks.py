"""Steps written in Python, for rules that are rare and detailed. They cost no compile time.

Like compiled steps they live on the agenda and keep nothing outside the record, so a game can be cloned or saved in the
middle of one. A task is a function of `(context, args)`. Calling it with a faction and its other arguments does not run
it, but gives a `Call` for `context.then` or for a menu:

    @STEPS.task
    def coup(europe: Europe, args: TaskArgs) -> None:
        europe.then(choose_victim(args.faction), influence(AXIS, country=args.country))

    @STEPS.menu(Step.CHOOSE_TARGET)
    def choose_victim(europe: Europe, args: TaskArgs) -> Menu:
        menu = Menu("Choose a country to declare war on (6.1.1).")
        for country in europe.neutrals():
            menu.country(country, f"Declare war on {europe.name(country)}", activate(AXIS, country=country))
        return menu

A menu's function may change nothing, roll no die and read no other faction's secret: it is run again to describe its
actions, and to apply the one chosen. A menu of one entry plays itself, and an empty one is skipped.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, partialmethod
from typing import Any, NamedTuple

from tkenv.engine.actions import ActionSpace
from tkenv.jit.records import NONE


class TaskArgs(NamedTuple):
    """What a step is about. `faction` is the one that acts, and makes any decision."""

    faction: int
    country: int
    land: int  # a second country or area, such as the land that is demanded
    unit: int
    place: int
    amount: int  # 16 bits


class Call(NamedTuple):
    """A step that is ready to go on the agenda."""

    step: int
    task: str  # empty for a compiled step
    args: TaskArgs
    mode: int = 0


Consequence = Call | Callable[[], object]  # functions run at once; then the calls follow, in order
Answer = tuple[Any, ...]  # a label, and then its consequences


class Menu:
    """A question, and what each answer leads to. Labels are distinct, and read as orders: "Declare war on Greece"."""

    def __init__(self, prompt: str) -> None:
        self.prompt = prompt
        self.entries: list[tuple[str, int, Answer | Callable[[int], Answer]]] = []

    def add(self, kind: str, pick: int, label: str, *consequences: Consequence) -> None:
        self.entries.append((kind, pick, (label, *consequences)))

    option, country, card = partialmethod(add, "option"), partialmethod(add, "country"), partialmethod(add, "card")
    amount, zone = partialmethod(add, "amount"), partialmethod(add, "zone")
    counter, place = partialmethod(add, "unit"), partialmethod(add, "hex")

    def each(self, kind: str, picks: Iterable[int], answer: Callable[[int], Answer]) -> None:
        """A long list, such as `each("hex", hexes, ...)`. `answer` is called only for a pick that is looked at."""
        self.entries += [(kind, pick, answer) for pick in picks]


class Question:
    """A menu in the numbers of a game's actions."""

    def __init__(self, menu: Menu, space: ActionSpace) -> None:
        firsts = space.firsts
        self.prompt = menu.prompt
        self._entries = {firsts[kind] + pick: (pick, answer) for kind, pick, answer in menu.entries}
        self.actions = sorted(self._entries)

    def answer(self, action: int) -> Answer:
        pick, answer = self._entries[action]
        return answer if isinstance(answer, tuple) else answer(pick)


@dataclass(frozen=True)
class Task:
    name: str  # the function's, with spaces. Saves hold it, and bots see it as `view.question`
    step: int
    body: Callable[[Any, TaskArgs], Menu | None]
    least: int  # the number of entries from which its menu is asked; 0 if it has none
    nowhere: int

    def __call__(
        self,
        faction: int,
        *,
        country: int = NONE,
        land: int = NONE,
        unit: int = NONE,
        place: int | None = None,
        amount: int = 0,
    ) -> Call:
        args = new_args((faction, country, land, unit, self.nowhere if place is None else place, amount))
        return tuple.__new__(Call, (self.step, self.name, args, 0))


new_args = partial(tuple.__new__, TaskArgs)  # quicker than its constructor
