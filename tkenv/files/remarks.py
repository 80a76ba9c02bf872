"""What a sheet holds for people only: notes, row numbers, captions and a legend."""

import re
from collections.abc import Callable
from itertools import zip_longest

from tkenv.files.cells import Row
from tkenv.files.names import plain

_NOTES = re.compile(
    r"\b(?:(?:foot)?notes?|comments?|remarks?|memos?|annotations?|descriptions?|explanations?|legend|to ?do"
    r"|notiz(?:en)?|(?:an|be)merkung(?:en)?|kommentare?|remarques?|commentaires?|notas?|uwagi|poznamk[ay])\d*\b"
)
_UNNAMED = re.compile(r"|unnamed: \d+|index|level 0|row|no|nr|#")  # headings of row numbers, in their plain form
_SENTENCE = re.compile(r"^[*#(]|[=:]|\b(?:is|are|means?|see)\b|(?:\S+\s+){4}\S|^notes?$", re.IGNORECASE)
_LEGEND = re.compile("(?:legend|key):?", re.IGNORECASE)


def without_captions(rows: list[Row]) -> list[Row]:
    """A header and its rows, without sentences that stand alone in a row, and the pairs that follow "Legend"."""
    kept, in_legend = rows[:1], False
    for line, cells in rows[1:]:
        first, *others = [*filter(None, cells)] or [""]
        in_legend = (in_legend and len(others) < 2) or (not others and bool(_LEGEND.fullmatch(first)))
        if not in_legend and (others or not _SENTENCE.search(first[:200])):
            kept.append((line, cells))
    return kept


def without_notes(rows: list[Row], is_known: Callable[[str], bool]) -> list[Row]:
    """A header and its rows, without columns of notes or of row numbers, and rows that hold nothing else."""
    kept: list[int] = []
    for number, (heading, *cells) in enumerate(zip_longest(*(cells for _, cells in rows), fillvalue="")):
        filled, is_unnamed = list(filter(None, cells)), _UNNAMED.fullmatch(plain(heading))
        numbers = not kept and len(set(filled)) == len(filled) and all(map(str.isdecimal, filled))
        if is_known(heading) or not (_NOTES.search(plain(heading)) or (is_unnamed and (numbers or not filled))):
            kept.append(number)
    narrowed = [(line, [cells[number] for number in kept if number < len(cells)]) for line, cells in rows]
    return [row for row in narrowed if any(row[1])]
