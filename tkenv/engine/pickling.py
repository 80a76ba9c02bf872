"""A ruleset within a pickle. It carries its scenario whole, so it needs no file where it is opened.

Views and batches are pickled with their records as they lie in memory, so their ruleset vouches for the layout.
"""

import json
import zlib
from functools import cache, lru_cache
from typing import Any

from tkenv.catalogue.scenarios import load_stored
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import SaveError
from tkenv.jit.records import dtype_of

Edition = tuple[int, int]


def edition_of(rules: Ruleset[Any]) -> Edition:
    """What must be the same for the bytes of a position to mean the same."""
    kind: Any = type(rules.opening(0))
    return rules.rules_version, _layout(kind)


@cache
def _layout(state: Any) -> int:
    return zlib.crc32(str(dtype_of(state)).encode())


@lru_cache(maxsize=8)
def pack_rules(rules: Ruleset[Any]) -> tuple[bytes, Edition]:
    return zlib.compress(json.dumps(rules.as_data()).encode(), 1), edition_of(rules)


@lru_cache(maxsize=8)
def unpack_rules(scenario: bytes, edition: Edition) -> Ruleset[Any]:
    rules = load_stored(json.loads(zlib.decompress(scenario)), "the pickled scenario")
    if edition != edition_of(rules):
        raise SaveError("this was pickled by another release of tkenv; between releases, keep games with Game.save")
    return rules
