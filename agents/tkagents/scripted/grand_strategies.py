"""The grand strategies, and how one is drawn from a seed."""

from enum import IntEnum, auto

from tkenv.jit.kernels import kernel

FACTION_NAMES = ("axis", "western", "soviet")  # as both games that have a campaign number them
AXIS, WESTERN, SOVIET = range(3)


class Strategy(IntEnum):
    WEST_FIRST = 0  # France, and then Russia
    EAST_FIRST = auto()  # Russia while the war is limited, with France unbeaten
    SEA_LION = auto()  # France, and then Britain
    MEDITERRANEAN = auto()  # France, the Balkans and Egypt, and Russia last
    CROSS_CHANNEL = auto()  # land in France
    SOUTHERN_FLANK = auto()  # land in Italy
    FORWARD_DEFENCE = auto()  # annex the borderlands, stand in them, and counterattack early
    DEFENCE_IN_DEPTH = auto()  # keep out of reach, build, and attack when the stronger


OWNERS = (AXIS,) * 4 + (WESTERN,) * 2 + (SOVIET,) * 2
_AXIS_DRAWS = (0,) * 13 + (1, 2, 3)  # the others are gambles


@kernel
def draw(seed: int, faction: int) -> int:
    if faction == AXIS:
        return _AXIS_DRAWS[seed % len(_AXIS_DRAWS)]
    return (Strategy.CROSS_CHANNEL.value if faction == WESTERN else Strategy.FORWARD_DEFENCE.value) + seed % 2
