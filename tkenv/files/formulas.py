"""Keeping a spreadsheet from running text as a formula, in every CSV file that we write."""

import re

# Where a spreadsheet may see a cell start: by its country and settings it splits at these, quoted or not.
_START, _SIGN = r"(^|[;\t\r\n])", r"[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20]"
_FORMULA = re.compile(rf"{_START}(?='*{_SIGN})")
_ESCAPED = re.compile(rf"{_START}'(?='*{_SIGN})")


def escape_formulas(text: str) -> str:
    """With an apostrophe wherever a formula could start, even if the text has one there already."""
    return _FORMULA.sub(r"\1'", text)


def unescape_formulas(text: str) -> str:
    """The text that `escape_formulas` was given."""
    return _ESCAPED.sub(r"\1", text)
