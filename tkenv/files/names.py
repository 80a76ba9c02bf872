"""Matching names as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from tkenv.errors import ScenarioError

_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\N{LATIN SMALL LETTER DOTLESS I}": "i", "æ": "ae"})
_APOSTROPHES, _GAPS = re.compile("['\N{RIGHT SINGLE QUOTATION MARK}]"), re.compile(r"[\s_.\u2010-\u2015-]+")
_LONGEST = 60  # characters of a name that a message repeats


def plain(text: str) -> str:
    """Without case, accents or apostrophes, and with one space for any run of spaces, dashes, dots and underscores."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return _GAPS.sub(" ", _APOSTROPHES.sub("", bare.casefold().translate(_LETTERS))).strip()


def dashed(text: str) -> str:
    """Values such as 4-4-2, with plain hyphens and no spaces."""
    return re.sub(r"[\u2010-\u2015\u2212]", "-", "".join(text.split()))


def closest(name: str, known: Iterable[str]) -> str | None:
    choices = {plain(choice): choice for choice in known}
    close = difflib.get_close_matches(plain(name[:_LONGEST]), choices, n=1)
    return choices[close[0]] if close else None


def as_name(kind: str, name: object) -> str:
    if not isinstance(name, str):
        raise ScenarioError(f"a {kind} is given by its name, as text, not as {name!r}")
    return name


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones, with a suggestion."""
    choices, shown = list(known), name[:_LONGEST] if isinstance(name, str) else name
    if close := closest(str(name), choices):
        return f"unknown {kind} {shown!r}; did you mean {close!r}?"
    return f"unknown {kind} {shown!r}" + (f"; choose from {', '.join(choices)}" if 0 < len(choices) <= 12 else "")


class Vocabulary:
    """The names of one kind of thing. A mapping gives what each stands for; `number` reads those that have a form."""

    def __init__(
        self, kind: str, names: Iterable[str] | Mapping[str, str], number: Callable[[str], str | None] | None = None
    ) -> None:
        self.kind, self._number, self.has_numbers = kind, number, number is not None
        self.names = dict(names) if isinstance(names, Mapping) else {name: name for name in names}
        self._others: list[tuple[str, str]] = []

    def add(self, name: str, meaning: str) -> None:
        """Before any search. A name that is added twice is ambiguous."""
        self._others.append((name, meaning))

    @cached_property
    def _by_plain(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name, meaning in (*self.names.items(), *self._others):
            found.setdefault(plain(name), set()).add(meaning)
        return found

    def matches(self, text: str) -> list[str]:
        """Several, if names differ only in case or accents and the text is none of them exactly."""
        if text in self.names:
            return [self.names[text]]
        number = self._number and self._number(text)
        return [number] if number else sorted(self._by_plain.get(plain(text), ()))
