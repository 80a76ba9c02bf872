"""Steps written in Python. Like the compiled ones they live on the agenda, and keep nothing outside the record.

A task is a function of `(europe, on)`. Calling it with a faction and its other arguments does not run it, but gives a
`Call` for `europe.then` or for a menu:

    @procedure
    def coup(europe: Europe, on: On) -> None:
        europe.then(choose_victim(on.faction), influence(AXIS, country=on.country))

    @decision(Step.CHOOSE_TARGET)
    def choose_victim(europe: Europe, on: On) -> Menu:
        menu = Menu("Choose a country to declare war on (6.1.1).")
        for country in europe.neutrals():
            menu.country(country, f"Declare war on {europe.name(country)}", activate(AXIS, country=country))
        return menu

A decision's function may change nothing, roll no die and read no other faction's Pending Card: it is run again to
describe its actions, and to apply the one chosen. A menu of one entry plays itself, and an empty one is skipped.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from tkenv.engine.actions import FIRST_CARD, FIRST_COUNTER, FIRST_COUNTRY, FIRST_PLACE
from tkenv.games.totaler_krieg.rules.terms import NOWHERE, Mode, Option, Step
from tkenv.jit.records import NONE

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.politics.europe import Europe


class TaskArgs(NamedTuple):
    """What a step is about. `faction` is the one that acts, and makes any decision."""

    faction: int
    country: int = NONE
    land: int = NONE  # a second area, such as the land that is demanded
    unit: int = NONE
    place: int = NOWHERE
    amount: int = 0  # 16 bits


class Call(NamedTuple):
    """A step that is ready to go on the agenda."""

    step: Step
    task: str  # empty for a compiled step
    args: TaskArgs
    mode: Mode = Mode.USUAL


def compiled(
    step: Step, faction: int, *, unit: int = NONE, place: int = NOWHERE, amount: int = 0, mode: Mode = Mode.USUAL
) -> Call:
    """One of the kernels' steps."""
    return Call(step, "", TaskArgs(faction, NONE, NONE, unit, place, amount), mode)


Consequence = Call | Callable[[], object]


class Entry(NamedTuple):
    label: str
    consequences: tuple[Consequence, ...]  # functions run at once; then the calls follow, in order


class Menu:
    """A question, and what each answer leads to. Labels are distinct, and read as orders: "Declare war on Greece"."""

    def __init__(self, prompt: str) -> None:
        self.prompt = prompt
        self._entries: dict[int, Entry | Callable[[int], Entry]] = {}

    def actions(self) -> list[int]:
        return sorted(self._entries)

    def entry(self, action: int) -> Entry:
        entry = self._entries[action]
        return entry if isinstance(entry, Entry) else entry(action)

    def each(self, first: int, picks: Iterable[int], answer: Callable[[int], tuple[Any, ...]]) -> None:
        """A long list, such as `each(FIRST_PLACE, hexes, ...)`. `answer` gives a pick's label and consequences.

        It is called only for a pick that is described or chosen, and may read the position as the menu's function may.
        """

        def entry(action: int) -> Entry:
            label, *consequences = answer(action - first)
            return Entry(label, tuple(consequences))

        self._entries.update({first + pick: entry for pick in picks})

    def option(self, option: Option, label: str, *consequences: Consequence) -> None:
        self._entries[int(option)] = Entry(label, consequences)

    def country(self, area: int, label: str, *consequences: Consequence) -> None:
        self._entries[FIRST_COUNTRY + area] = Entry(label, consequences)

    def card(self, card: int, label: str, *consequences: Consequence) -> None:
        self._entries[FIRST_CARD + card] = Entry(label, consequences)

    def counter(self, unit: int, label: str, *consequences: Consequence) -> None:
        self._entries[FIRST_COUNTER + unit] = Entry(label, consequences)

    def place(self, place: int, label: str, *consequences: Consequence) -> None:
        self._entries[FIRST_PLACE + place] = Entry(label, consequences)


Body = Callable[["Europe", TaskArgs], Menu | None]


@dataclass(frozen=True)
class Task:
    name: str  # the function's, with spaces. Saves hold it, and bots see it as `view.question`
    step: Step
    body: Body

    def __call__(
        self,
        faction: int,
        *,
        country: int = NONE,
        land: int = NONE,
        unit: int = NONE,
        place: int = NOWHERE,
        amount: int = 0,
    ) -> Call:
        args = tuple.__new__(TaskArgs, (faction, country, land, unit, place, amount))  # quicker than their constructors
        return tuple.__new__(Call, (self.step, self.name, args, 0))


TASKS: dict[str, Task] = {}
NUMBERS: dict[str, int] = {"": 0}  # as frames hold them; `runner` fills it in once every task is known


def _register(step: Step, body: Body) -> Task:
    task = Task(body.__name__.strip("_").replace("_", " "), step, body)
    if TASKS.setdefault(task.name, task) is not task:
        raise ValueError(f"two tasks are named {task.name!r}")
    return task


def procedure(body: Callable[["Europe", TaskArgs], None]) -> Task:
    """A task that asks nobody."""
    return _register(Step.TASK, body)


def decision(kind: Step) -> Callable[[Callable[["Europe", TaskArgs], Menu]], Task]:
    """A task that asks `args.faction` a question of this kind."""
    return lambda body: _register(kind, body)
