"""Turns that are named after one month or two, as people write them."""

import re

from tkenv.files.names import plain

_USUAL = ("Jan", "Feb", "Mar", "Apr", "May", "June", "July", "Aug", "Sept", "Oct", "Nov", "Dec")
_IN_FULL = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
)  # fmt: skip
_MONTHS = {full[:end]: usual for full, usual in zip(_IN_FULL, _USUAL, strict=True) for end in range(3, len(full) + 1)}


def usual_turn(text: str) -> str:
    """As in "Aug-Sept 1941", from "August/September '41" and the like. The year may be missing; other text is kept."""
    words = [word for word in re.findall(r"[0-9]+|[^\W\d]+", plain(text)) if word not in ("to", "and", "of")]
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    years = [word if len(word) == 4 else f"19{word}" for word in words if re.fullmatch("(19)?[0-9]{2}", word)]
    if len(months) != 2 or len(set(years)) > 1 or len(words) > len(months) + len(years):
        return text
    return " ".join(["-".join(months), *years[:1]])


def short_month(text: str) -> str:
    """As in "Sep", from "SEPT." or "September". Keeps other text."""
    return _MONTHS[plain(text)][:3] if plain(text) in _MONTHS else text


def usual_month(text: str) -> str:
    """As in "Sep 1939", from "September '39", "1939-09", "9/1939" or a date on the 1st. Keeps other text."""
    words = re.findall(r"[0-9]+|[^\W\d]+", plain(text))
    years = [word for word in words if re.fullmatch("(19|20)?[34][0-9]", word)]
    rest = [word for word in words if word not in years and word.strip("0")]  # a spreadsheet adds midnight
    months = [
        _MONTHS.get(word) or (_USUAL[int(word) - 1] if word.isdecimal() and int(word) <= 12 else "") for word in rest
    ]
    days = [at for at, word in enumerate(rest) if word in ("1", "01") and (at or words[0] not in years)]
    if len(rest) == 2 and days:  # after a year, the month comes before the day
        del months[days[0]]
    return f"{months[0][:3]} 19{years[0][-2:]}" if len(years) == len(months) == 1 and months[0] else text
