"""What the game's events and terms mean, in plain words."""

from functools import cache
from pathlib import Path
from typing import Any

from tkenv.files import read_toml

from .news import EVENTS

_NAMES = EVENTS | {"13.8.5": "Partnership"}


@cache
def _explanations() -> dict[str, Any]:
    return read_toml(Path(__file__).parents[1] / "data" / "explanations.toml")


def gist_of(rule: str) -> str:
    """A clause that says what the event with this rule does."""
    return str(_explanations()["events"][rule]["gist"])


def name_of(rule: str) -> str:
    return _NAMES[rule]


def terms() -> dict[str, str]:
    events = {_NAMES[rule]: f"{each['text']} ({rule})" for rule, each in _explanations()["events"].items()}
    return {**_explanations()["terms"], **events}
