"""The text that names an agent: "axis=trained,soviet=runs/mine+net.py:Net" has two seats, and three sources."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from tkenv.errors import AgentError
from tkenv.files.names import plain

_SEAT = re.compile(r"(?:^|,)\s*([^\W\d][\w -]*?)\s*=")
_CODE = re.compile(r".+\.py:\w+", re.DOTALL)
_AFTER_CODE = re.compile(r"(.+?\.py:\w+)(?:\+|$)", re.DOTALL)


def is_code(source: str) -> bool:
    """Whether it is a class or a function in a file, as "net.py:Net" is."""
    return _CODE.fullmatch(source) is not None


def _exists(source: str, folder: Path) -> bool:
    path = os.path.expanduser(source.rpartition(":")[0] if is_code(source) else source)  # noqa: PTH111
    return os.path.exists(folder / path)  # noqa: PTH110 (which, unlike Path's, accepts any text)


def seats_in(text: str, folder: Path = Path()) -> dict[str, str]:
    """Each faction's agent, or nothing if the text names no seats. A path that exists is never taken apart."""
    if not _SEAT.match(text) or _exists(with_code(text, folder)[0], folder):
        return {}
    _, *parts = _SEAT.split(text.strip().removesuffix(","))
    seats: dict[str, str] = {}
    for faction, agent in zip(map(plain, parts[::2]), map(str.strip, parts[1::2]), strict=True):
        if faction in seats or not agent:
            raise AgentError(f"{text!r:.200} must name one agent for {faction}, and names {'two' if agent else 'none'}")
        seats[faction] = agent
    return seats


def with_code(text: str, folder: Path = Path()) -> list[str]:
    """An agent's own source, and then the code that is named after it."""
    joins = [at for at, char in enumerate(text) if char == "+" and at and is_code(text[at + 1 :])]
    if not joins or _exists(text, folder):
        return [text]
    at = next((at for at in joins if _exists(text[:at], folder)), joins[0])
    return [text[:at], *_AFTER_CODE.findall(text[at + 1 :])]


def changed(text: str, change: Callable[[str], str], folder: Path = Path()) -> str:
    """The text with each of its sources replaced."""
    if seats := seats_in(text, folder):
        return ",".join(f"{faction}={changed(agent, change, folder)}" for faction, agent in seats.items())
    return "+".join(map(change, with_code(text, folder)))


def sources_in(text: str) -> list[str]:
    return [source for agent in seats_in(text).values() or [text] for source in with_code(agent)]


def short(text: str) -> str:
    """Without folders, for a label."""
    return changed(text, lambda source: Path(source).resolve().name)
