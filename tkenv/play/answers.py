"""Reading an action from an answer in words, such as a language model gives."""

import re
from collections.abc import Iterable
from typing import Any

from tkenv.errors import IllegalActionError
from tkenv.files.names import closest, plain

MOST_CHARACTERS = 100_000
_LISTED = 12
_CONCLUSION = re.compile(r"\b(?:answer|action|choice|decision)\W{0,3}(?::|is\b)", re.IGNORECASE)


def name_of(view: Any, action: int) -> str:
    """What an answer calls a legal action."""
    picked = view.action(action)
    return str(getattr(picked, picked.kind))


def parse_action(view: Any, text: str) -> int:
    """A conclusion such as "Answer: ..." counts first, then the last line, and then the whole text."""
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        raise IllegalActionError(f"an answer is text of at most {MOST_CHARACTERS:,} characters, not {text!r:.60}")
    if not (legal := view.legal_actions()):
        raise IllegalActionError("the game is over" if view.is_over else f"{view.to_move} decides now")
    names: dict[str, set[int]] = {}
    for action in legal:
        spec = view._rules.names.hexes.get(view.action(action).hex)
        for name in filter(None, (name_of(view, action), view.describe(action), spec and spec.name)):
            names.setdefault(_words(name), set()).add(action)
    conclusion = _CONCLUSION.split(text)[-1].strip().partition("\n")[0] if _CONCLUSION.search(text) else ""
    for part in [conclusion] if _words(conclusion) else [text.strip().rpartition("\n")[2], text]:
        if found := names.get(_words(part.partition(":")[0])) or _mentioned(_words(part), names):
            break
    if len(found) == 1:
        return min(found)
    if found:
        raise IllegalActionError(f"the answer names {_listed(view, sorted(found))}; name only one")
    raise IllegalActionError(f"{_fault(view, part, names)}; choose from {_listed(view, legal)}")


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", plain(text)))


def _mentioned(words: str, names: dict[str, set[int]]) -> set[int]:
    """A name within a longer one does not count: "2nd Army" within "Reserve 2nd Army"."""
    found, rest = set[int](), f" {words} "
    for name in sorted(names, key=len, reverse=True):
        if name and f" {name} " in rest:
            found |= names[name]
            rest = rest.replace(f" {name} ", " | ")
    return found


def _fault(view: Any, part: str, names: Iterable[str]) -> str:
    if not (words := _words(part)):
        return "the answer is empty"
    known = view._rules.names
    things = (*known.pickable.numbers, *known.counters, *known.countries.numbers, *known.cards, *known.zones)
    if named := [each for each in things if each and f" {_words(each)} " in f" {words} "]:
        return f"{max(named, key=len)} is not on offer"
    close = closest(words, names)
    return f"{part.strip()!r:.60} names no action" + (f" (did you mean {close!r}?)" if close else "")


def _listed(view: Any, actions: list[int]) -> str:
    more = f" and {len(actions) - _LISTED} more" if len(actions) > _LISTED else ""
    return ", ".join(name_of(view, action) for action in actions[:_LISTED]) + more
