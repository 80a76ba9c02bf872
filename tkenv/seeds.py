"""What counts as a seed."""

import operator
import secrets

import numpy as np

from tkenv.errors import TkError

SEED_LIMIT = 2**63


def checked_seed(seed: int | None) -> int:
    """The seed as a plain integer; a random one for None."""
    if seed is None:
        return secrets.randbits(62)
    try:
        number = operator.index(seed)
    except TypeError:
        number = -1
    if not 0 <= number < SEED_LIMIT:
        raise TkError(f"a seed is an integer from 0 to 2**63 - 1, not {seed!r}")
    return number


def drawn_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**62))
