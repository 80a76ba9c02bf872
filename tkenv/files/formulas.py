"""Keeping a spreadsheet from running text as a formula, in every CSV file that we write."""

import re

_SIGN = r"'*[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20]"
_BREAK = r"(?<=[;\t\r\n])"  # by its country and settings, a spreadsheet starts a new cell here, quoted or not
_LEADING, _INNER = re.compile(_SIGN), re.compile(rf"{_BREAK}(?={_SIGN})")
_ESCAPES = re.compile(rf"^'|{_BREAK}'(?={_SIGN})")


def escape_formulas(text: str, as_text: bool = False) -> str:
    """With an apostrophe wherever a formula could start. `as_text` puts one first in any case."""
    return "'" * bool(as_text or _LEADING.match(text)) + _INNER.sub("'", text)


def unescape_formulas(text: str) -> str:
    """Without those apostrophes. Text that starts with one of its own must have been escaped `as_text`."""
    return _ESCAPES.sub("", text)
