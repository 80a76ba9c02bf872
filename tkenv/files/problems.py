"""Problems in a file, and the containers that remember where each of its values was written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from tkenv.errors import Key, Problem, ScenarioError, TkError

MAX_PROBLEMS = 100


class Where(NamedTuple):
    file: str
    line: int | None = None
    key: Key = ()

    def within(self, *steps: str | int) -> "Where":
        return Where(self.file, self.line, (*self.key, *steps))

    def problem(self, text: str) -> Problem:
        return Problem(self.key, text, self.file, self.line)


class Table(dict[str, Any]):
    def __init__(self, entries: Iterable["Entry"] = ()) -> None:
        super().__init__()
        self.wheres: dict[str, Where] = {}
        self.pruned = False  # something faulty was taken out, so what it now lacks is no further problem
        for key, value, where in entries:
            self[str(key)], self.wheres[str(key)] = value, where


class Items(list[Any]):
    def __init__(self, entries: Iterable["Entry"] = ()) -> None:
        super().__init__()
        self.wheres: list[Where] = []
        self.pruned = False
        for _, value, where in entries:
            self.append(value)
            self.wheres.append(where)


Entry = tuple[str | int, Any, Where]


def entries(container: dict[str, Any] | list[Any], where: Where) -> list[Entry]:
    """Each key or index, with its value and where that was written. `where` is the container's own."""
    if isinstance(container, Table):
        return [(key, value, container.wheres[key]) for key, value in container.items()]
    if isinstance(container, Items):
        return list(zip(range(len(container)), container, container.wheres, strict=True))
    pairs = container.items() if isinstance(container, dict) else enumerate(container)
    return [(key, value, where.within(key)) for key, value in pairs]


def trace(data: Table, where: Where, key: Key) -> tuple[Where, list[tuple[Table | Items, Any]], Any]:
    """Where a key was written, each container and step on the way, and the value at which the way ends."""
    value: Any = data
    path: list[tuple[Table | Items, Any]] = []
    for step in key:
        if step not in (value if isinstance(value, Table) else range(len(value)) if isinstance(value, Items) else ()):
            return where.within(*key[len(path) :]), path, value
        path.append((value, step))
        value, where = value[step], value.wheres[step]
    return where, path, value


def _described(problem: Problem, origin: str) -> str:
    key = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step[:60]}" for step in problem.key).lstrip(".")
    place = (problem.file or origin) + (f", line {problem.line}" if problem.line else "")
    return ": ".join(filter(None, (place, key, problem.text)))


def refusal(problems: Iterable[Problem], origin: str = "", error: type[TkError] = ScenarioError) -> TkError:
    """One error for all the problems, a line each. List items are counted from 1."""
    listed = tuple(dict.fromkeys(problems))[:MAX_PROBLEMS]
    more = [f"The list stops at {MAX_PROBLEMS} problems."] * (len(listed) == MAX_PROBLEMS)
    made = error("\n".join([*(_described(problem, origin) for problem in listed), *more]))
    made.problems = listed
    return made


def problems_of(error: TkError, *key: str | int) -> tuple[Problem, ...]:
    """An error that names no key gets this one."""
    return error.problems or (Problem(key, str(error)),)


@contextmanager
def at(*key: str | int) -> Iterator[None]:
    """Blame a key for any error within that names none."""
    try:
        yield
    except ScenarioError as error:
        raise refusal(problems_of(error, *key)) from None


class Problems(list[Problem]):
    """Collects errors, to raise them together on leaving a `with`."""

    def add(self, problem: Problem) -> None:
        self.append(problem)
        if len(self) >= MAX_PROBLEMS:
            raise refusal(self)

    @contextmanager
    def at(self, *key: str | int) -> Iterator[None]:
        try:
            yield
        except ScenarioError as error:
            for problem in problems_of(error, *key):
                self.add(problem)

    def refuse(self) -> None:
        """Raise what has been collected, if anything."""
        if self:
            raise refusal(self)

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.refuse()
