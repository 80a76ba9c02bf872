"""TOML, with the line on which each value stands."""

import re
import tomllib
from pathlib import Path
from typing import Any

from tkenv.errors import Key, TkError
from tkenv.files.problems import Items, Table, Where
from tkenv.files.text import read_text

MAX_DEPTH = 48
_STRING = r'''"""(?:[^\\"]|\\.|"(?!""))*+"{3,5}|\'\'\'(?:[^']|'(?!''))*+'{3,5}|"(?:[^\\"\n]|\\.)*+"|'[^'\n]*+\''''
_TOKEN = re.compile(rf"""[ \t]*+(?:#[^\n]*+)?({_STRING}|[^\s\[\]{{}},.="'#]++|.|$)""", re.DOTALL)


def read_toml(path: Path, error: type[TkError] = TkError) -> dict[str, Any]:
    """A file of the project's own."""
    return _parsed(read_text(path, error), path, error)


def read_located(path: Path, error: type[TkError]) -> Table:
    """A user's file, within the limits."""
    return parse_located(read_text(path, error), path, error)


def parse_located(text: str, path: Path, error: type[TkError]) -> Table:
    try:
        lines = _Lines(text).found
    except RecursionError:
        raise error(f"{path} is nested deeper than the limit of {MAX_DEPTH}") from None
    table: Table = _located(_parsed(text, path, error), Where(str(path)), lines)
    if not table:
        raise error(f"{path} is empty")
    return table


def _parsed(text: str, path: Path, error: type[TkError]) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as problem:
        found = re.search(r"\(at line (\d+),", str(problem))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        hint = '; use straight quotes, as in "this"' if re.search("[\u2018-\u201e]", line) else ""
        raise error(f"{path} is not valid TOML: {problem}" + (f" in {line[:120]!r}" if line else "") + hint) from None


def _located(value: Any, where: Where, lines: dict[Key, int]) -> Any:
    if not isinstance(value, dict | list):
        return value
    found = []
    for step, each in value.items() if isinstance(value, dict) else enumerate(value):
        inner = Where(where.file, lines.get(key := (*where.key, step), where.line), key)
        found.append((step, _located(each, inner, lines), inner))
    return Table(found) if isinstance(value, dict) else Items(found)


class _Lines:
    """Skims TOML for the first line of each key, which `tomllib` does not keep. It leaves the syntax to `tomllib`."""

    def __init__(self, text: str) -> None:
        self.found: dict[Key, int] = {}
        self._tokens, self._token, self._line = (match[1] for match in _TOKEN.finditer(text)), "", 1
        self._latest: dict[Key, int] = {}  # the index that each array of tables has reached
        self._advance()
        table: Key = ()
        while self._token:
            if self._token == "[":
                table = self._header()
            elif self._token != "\n":
                self._pair(table)
            while self._advance() not in ("\n", ""):
                pass

    def _advance(self) -> str:
        """Returns the token that it leaves."""
        left, self._token = self._token, next(self._tokens, "")
        self._line += left.count("\n")
        return left

    def _note(self, key: Key) -> Key:
        if len(key) > MAX_DEPTH:
            raise RecursionError
        self.found.setdefault(key, self._line)
        return key

    def _key(self, key: Key) -> Key:
        while True:
            key = self._note((*key, self._advance().strip("\"'")))
            if self._token != ".":
                return key
            self._advance()
            key = (*key, self._latest[key]) if key in self._latest else key

    def _header(self) -> Key:
        self._advance()
        if self._token != "[":
            return self._key(())
        self._advance()
        key = self._key(())
        self._latest[key] = self._latest.get(key, -1) + 1
        return self._note((*key, self._latest[key]))

    def _pair(self, table: Key) -> None:
        key = self._key(table)
        if self._token == "=":
            self._advance()
            self._value(key)

    def _value(self, key: Key) -> None:
        if self._token not in ("[", "{"):
            while self._token not in (",", "]", "}", "\n", ""):
                self._advance()
            return
        is_list, index = self._advance() == "[", 0
        while self._token not in ("]", "}", ""):
            if self._token in (",", "\n"):
                self._advance()
            elif is_list:
                self._value(self._note((*key, index)))
                index += 1
            else:
                self._pair(key)
        self._advance()
