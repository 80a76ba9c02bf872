"""Whether a nation has ground units in a hex, as conquests and cards ask."""

from ..fast.supply import is_supplied
from .europe import Europe


def units_of(europe: Europe, nation: int, hex_: int) -> list[int]:
    """The ground units in a hex that have this nationality, alone or with another (13.8.3)."""
    counters = europe.counters
    return [unit for unit in europe.stack(hex_) if nation in (counters[unit].nation, counters[unit].partner)]


def has_supplied_unit(europe: Europe, nation: int, hex_: int) -> bool:
    return any(is_supplied(europe.board, europe.state, europe.scratch, unit) for unit in units_of(europe, nation, hex_))
