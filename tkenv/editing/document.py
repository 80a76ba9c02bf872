"""Writing a change into a file's text. Whatever the change does not touch stays as it was typed."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import AoT, Table

from tkenv.editing.differences import ABSENT, difference
from tkenv.editing.forms import inner_hint
from tkenv.files.names import plain
from tkenv.files.tidy import EXTENDS
from tkenv.hexmap.numbering import as_number

Json = dict[str, Any]


def rewritten(text: str, base: Json, old: Json, new: Json, hint: Any) -> str:
    """`text` makes `old` of `base`, and what is returned makes `new` of it."""
    document = tomlkit.parse(text)
    _change_table(document, base, old, new, hint)
    return tomlkit.dumps(document)


def _spelled(table: Mapping[str, Any], key: str, old: Json) -> str:
    """The key as the file spells it: in any case, or as the name of its hex or card."""
    name = old[key].get("name") if isinstance(old.get(key), dict) else None
    spellings = {plain(key), plain(name if isinstance(name, str) else key)}
    others = (each for each in table if each not in old and (plain(each) in spellings or as_number(each) == key))
    return key if key in table else next(others, key)


def _change_table(table: Any, base: Json, old: Json, new: Json, hint: Any) -> None:
    for key in old | new:
        below, before, after = (each.get(key, ABSENT) for each in (base, old, new))
        if before == after:
            continue
        written, inner = _spelled(table, key, old), inner_hint(hint, key)
        stated = table.get(written)
        if isinstance(stated, list) and _are(list, before, after) and len(stated) == len(before):
            _change_list(stated, before, after, inner_hint(inner, 0))
        elif isinstance(stated, Mapping) and _change_within(stated, below, before, after, inner):
            if not stated and below is not ABSENT and not _has_comment(stated):
                del table[written]
        elif after == below and (after is ABSENT or not _has_comment(stated)):
            table.pop(written, None)
        else:
            table[written] = _item(difference(below, after, inner), _takes_headers(table))


def _change_within(stated: Any, below: Any, before: Any, after: Any, hint: Any) -> bool:
    """Returns whether this table of the file could take the change."""
    if _are(dict, before, after):
        if EXTENDS in stated:  # it has a base of its own
            below = {key: each for key, each in before.items() if _spelled(stated, key, before) not in stated}
        _change_table(stated, below if isinstance(below, dict) else {}, before, after, hint)
        return True
    if not _are(list, before, after):
        return False
    if not _are(dict, *(edits := [difference(below, each, hint) for each in (before, after)])):
        return False
    _change_table(stated, {}, edits[0], edits[1], object)
    keys = list(stated)
    if "add" in keys and "remove" in keys[keys.index("add") :]:  # a pattern would match what was added
        stated["add"] = stated.pop("add")
    return True


def _change_list(stated: Any, old: list[Any], new: list[Any], hint: Any) -> None:
    blocks = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False).get_opcodes()
    for _, start, stop, first, last in reversed([block for block in blocks if block[0] != "equal"]):
        if stop - start == last - first == 1 and _are(dict, old[start], new[first]):
            _change_table(stated[start], {}, old[start], new[first], hint)
            continue
        for at, value in enumerate(new[first:last], start):
            item = value if isinstance(stated, AoT) else _item(value, False)
            stated.__setitem__(at, item) if at < stop else stated.insert(at, item)
        for at in reversed(range(start + last - first, stop)):
            del stated[at]


def _are(kind: type, *values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _has_comment(item: Any) -> bool:
    return hasattr(item, "trivia") and "#" in item.trivia.comment + item.as_string() * isinstance(item, Mapping)


def _takes_headers(table: Any) -> bool:
    """A table that dotted keys or braces have made cannot hold one with a [header]."""
    if isinstance(table, Table):
        return all(isinstance(item, Table) and not key.is_dotted() for key, item in table.value.body if key) and (
            "[" in table.as_string() and table.is_super_table()
        )
    return isinstance(table, tomlkit.TOMLDocument)


def _item(value: Any, with_header: bool, is_top: bool = True) -> Any:
    """Tables have headers down to those that hold entries, and each entry takes one line."""
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(_item(each, False, False) for each in value)
        return items.multiline(is_top and any(isinstance(each, dict | list) or len(str(each)) > 20 for each in value))
    if not isinstance(value, dict):
        return value
    table = tomlkit.table() if with_header else tomlkit.inline_table()
    for key, each in value.items():
        holds_entries = isinstance(each, dict) and any(isinstance(inner, dict | list) for inner in each.values())
        table[key] = _item(each, with_header and holds_entries, with_header)
    return table
