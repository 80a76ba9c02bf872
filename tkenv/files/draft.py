"""A scenario as its files state it, and the search for everything that is wrong with it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from tkenv.errors import Problem, ScenarioError, TkError
from tkenv.files.layers import SHIPPED, Format, Layer, Merger, layers_of
from tkenv.files.names import plain
from tkenv.files.positions import POSITION, laid_over
from tkenv.files.problems import MAX_PROBLEMS, Items, Table, entries, problems_of, refusal, trace
from tkenv.files.spec import REQUIRED
from tkenv.files.tidy import EXTENDS, REMOVE, Tidier

FORMAT = 1
PASSES = 30  # each leaves out the faults that the one before found, to see those behind them
Built = TypeVar("Built")


class Draft:
    """`formats` gives the format of the game that a file names, or of the default one for None."""

    def __init__(
        self, top: Layer, shipped: Mapping[str, Path], formats: Callable[[Any], Format], name: str | None = None
    ) -> None:
        self._where, self._tidier = top.where, Tidier()
        tidier, layers = self._tidier, list(layers_of(top, shipped, self._tidier))
        self.format = format_ = _format_of(layers, shipped, formats)
        merger, data = Merger(format_, tidier), Table()
        for layer in layers:
            self.below = data  # all but the top file, merged, with its names as they were written
            own = Table(each for each in entries(*layer) if plain(str(each[0])) not in (EXTENDS, POSITION))
            own = tidier.tidy(own, format_.spec, layer.where, editing=True)
            alone = len(layers) == 1 or (layer.stated(EXTENDS) is None and own.keys() >= format_.required)
            data.pop("name", None)
            data = merger.merged(data, own, (), layer.where, overlay=not alone)
            if stated := layer.stated(POSITION):
                data[POSITION], data.wheres[POSITION] = laid_over(data.get(POSITION), stated[0]), stated[1]
        self.unread = list(tidier.problems)  # what has been left out of `merged`
        self.merged, tidier.vocabularies = data, format_.vocabularies(data)
        self.vocabularies = tidier.vocabularies
        usual = Table(each for each in entries(data, top.where) if each[0] != POSITION)
        usual.pruned = data.pruned
        self.data = tidier.tidy(usual, format_.spec, top.where)
        if data.get(POSITION, REMOVE) != REMOVE:
            self.data[POSITION], self.data.wheres[POSITION] = data[POSITION], data.wheres[POSITION]
        if name is not None and "name" not in self.data:
            self.data["name"], self.data.wheres["name"] = name, top.where
        self.problems = list(dict.fromkeys(tidier.problems))
        self.reads_files = tidier.files > 0

    def build(self, load: Callable[[dict[str, Any]], Built]) -> Built:
        if self.problems:
            raise refusal(self.problems)
        try:
            return load(self.data)
        except ScenarioError as error:
            raise refusal(self._trace(each)[0] for each in problems_of(error)) from None

    def examine(self, load: Callable[[dict[str, Any]], Built]) -> tuple[list[Problem], Built | None]:
        """Every problem that can be found, and what is built without the faulty entries, if anything."""
        found, dropped = self.problems, self._tidier.dropped
        for _ in range(PASSES):
            try:
                return found, load(self.data)
            except ScenarioError as error:
                traced = list(map(self._trace, problems_of(error)))
            for problem, _, follows in traced:
                if not (follows or problem in found or any(_names(problem, name) for name in dropped)):
                    found.append(problem)
            paths = [path for _, path, _ in traced if path]
            if not paths or len(found) >= MAX_PROBLEMS:
                break
            faulty = {(id(container), step): (container, step) for *_, (container, step) in paths}
            for container, step in sorted(faulty.values(), key=_last_first):
                container.pruned = True
                gone = container.pop(step)
                if isinstance(container, Items):
                    del container.wheres[step]
                elif isinstance(gone, dict):
                    dropped.add(step)
        return found, None

    def _trace(self, problem: Problem) -> tuple[Problem, list[tuple[Any, Any]], bool]:
        """The problem where it was written, the way to it, and whether it only follows from an earlier one."""
        where, path, value = trace(self.data, self._where, problem.key)
        text = problem.text
        if text == REQUIRED and len(problem.key) > 1 and SHIPPED in self.format.shipped(problem.key[:-1]):
            text += f'; to keep the shipped values that it leaves out, add {EXTENDS} = "{SHIPPED}" to its table'
        return where.problem(text), path, bool(problem.key) and getattr(value, "pruned", False)


def _names(problem: Problem, name: str) -> bool:
    return repr(name) in problem.text or problem.text.endswith(f"has no hex {name}")


def _last_first(pair: tuple[Any, Any]) -> int:
    return -pair[1] if isinstance(pair[1], int) else 0


def check_version(layer: Layer, error: type[TkError] = ScenarioError) -> None:
    version, where = layer.stated("format") or (FORMAT, layer.where)
    if type(version) is int and version > FORMAT:
        text = f"the file has format {version} and this tkenv reads {FORMAT}; upgrade tkenv"
        raise refusal([where.problem(text)], error=error)


def _format_of(layers: list[Layer], shipped: Mapping[str, Path], formats: Callable[[Any], Format]) -> Format:
    found: list[Format] = []
    for layer in layers:
        check_version(layer)
        game, where = layer.stated("game") or (None, layer.where)
        if game is not None or Path(layer.where.file) in shipped.values():
            try:
                found.append(formats(game))
                if found[-1] is not found[0]:
                    raise ScenarioError("it is for another game than a file before it")
            except ScenarioError as error:
                raise refusal([where.problem(str(error))]) from None
    return found[0] if found else formats(None)
