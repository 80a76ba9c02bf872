"""What a file must state to turn the data that it extends into other data: the inverse of `files.layers.Merger`."""

from typing import Any

from tkenv.editing.forms import inner_hint
from tkenv.files.layers import is_like
from tkenv.files.spec import Refers, Rows, shape_of
from tkenv.files.tidy import EXTENDS, REMOVE

ABSENT: Any = object()
_DIRECTIONS = ("add", "remove", EXTENDS)


def difference(base: Any, new: Any, hint: Any) -> Any:
    if new is ABSENT:
        return REMOVE
    if isinstance(base, dict) and isinstance(new, dict):
        keys = [key for key in base | new if base.get(key, ABSENT) != new.get(key, ABSENT)]
        return {key: difference(base.get(key, ABSENT), new.get(key, ABSENT), inner_hint(hint, key)) for key in keys}
    if isinstance(base, list) and isinstance(new, list) and base and _has_no_order(hint):
        return _edits(base, new, inner_hint(hint, 0))
    return new


def _has_no_order(hint: Any) -> bool:
    """Rows, such as units, and chains of hexes. A changed one may then go to the end of its list."""
    refers = shape_of(inner_hint(hint, 0)).note(Refers)
    return bool(shape_of(hint).note(Rows) or (refers and refers.several))


def _named(items: list[Any]) -> dict[str, Any]:
    names = [item.get("name") if isinstance(item, dict) else None for item in items]
    usable = (isinstance(name, str) and names.count(name) == 1 and name.lower() not in _DIRECTIONS for name in names)
    return {str(name): item for name, item, is_usable in zip(names, items, usable, strict=True) if is_usable}


def _edits(base: list[Any], new: list[Any], hint: Any) -> Any:
    """Changes by name, patterns to `remove` and items to `add`; or the whole list, if no pattern is safe."""
    named, now = _named(base), _named(new)
    edits = {
        name: difference(item, now.get(name, ABSENT), hint) for name, item in named.items() if item != now.get(name)
    }
    kept = [now[name] for name in named if name in now]
    old, others = (
        [item for item in items if item not in known] for items, known in ((base, named.values()), (new, kept))
    )
    patterns: list[Any] = []
    for item in old:
        if old.count(item) > others.count(item) and not any(is_like(item, each) for each in patterns):
            patterns.append(_pattern(item, base))
    if any(is_like(item, pattern) for pattern in patterns for item in (*named.values(), *kept)):
        return new
    for item in (item for item in old if not any(is_like(item, pattern) for pattern in patterns)):
        others.remove(item)
    return edits | {key: items for key, items in (("remove", patterns), ("add", others)) if items}


def _pattern(item: Any, items: list[Any]) -> Any:
    """The fewest of its first keys that tell it from the others."""
    for count in range(1, len(item)) if isinstance(item, dict) else ():
        pattern = dict(list(item.items())[:count])
        if all(other == item for other in items if is_like(other, pattern)):
            return pattern
    return item
