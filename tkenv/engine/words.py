"""Enums as the words that views, logs and saves use."""

from collections.abc import Iterable
from enum import Enum


def word(member: Enum) -> str:
    return member.name.lower().replace("_", " ")


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last
