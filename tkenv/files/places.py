"""The names that a map gives to its hexes."""

from collections.abc import Collection, Mapping

from tkenv.errors import Problem
from tkenv.files.problems import Problems


def named_hexes(names: Mapping[str, str | None], reserved: Collection[str]) -> dict[str, str]:
    """Each name's hex, from each hex's name. A name that could mean two places is refused."""
    found: dict[str, str] = {}
    with Problems() as problems:
        for number, name in names.items():
            if name and (name in reserved or found.setdefault(name, number) != number):
                other = f"hex {found[name]}" if name in found else "another place"
                problems.add(Problem(("map", "hexes", number, "name"), f"{name!r} is also the name of {other}"))
    return found
