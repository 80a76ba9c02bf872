"""The outline of a skirmish: its size, the kind of battle, who attacks, and the weather."""

from dataclasses import dataclass

from .chance import Chance

Range = tuple[int, int]  # both ends included
COUNTRIES = {"axis": "Germany", "soviet": "Russia"}
ENEMY = {"axis": "soviet", "soviet": "axis"}
TURN_NAMES = ("Jan-Feb", "Mar-Apr", "Apr-May", "May-June", "June-July", "July-Aug", "Aug-Sept", "Sept-Oct", "Nov-Dec")
SEASONAL = ("Mar-Apr", "May-June", "Aug-Sept", "Nov-Dec")


@dataclass(frozen=True)
class Size:
    name: str
    scale: int  # 1 to 3: how many rivers, HQs, Blitz markers and so on
    turns: int
    depth: Range  # in hexes, along the line of advance
    width: Range
    line: Range  # the defender's units at the front
    objectives: int


@dataclass(frozen=True)
class Battle:
    name: str
    title: str
    story: str
    superiority: Range  # a German attacker's attack factors, in percent of the defender's defence factors
    river: bool = False  # the front runs along one
    salient: bool = False  # the defender holds one
    meeting: bool = False  # the armies start apart, and both have cities to take


SIZES = {
    size.name: size
    for size in (
        Size("medium", 2, turns=4, depth=(12, 13), width=(8, 10), line=(6, 7), objectives=7),
        Size("small", 1, turns=3, depth=(8, 9), width=(6, 7), line=(3, 4), objectives=5),
        Size("large", 3, turns=5, depth=(16, 18), width=(13, 15), line=(10, 12), objectives=11),
    )
}
BATTLES = (
    Battle("breakthrough", "Breakthrough at {}", "{} must break the front and drive on {}.", (115, 135)),
    Battle("river line", "The river before {}", "{} must force a river and reach {}.", (120, 140), river=True),
    Battle(
        "meeting engagement",
        "Encounter at {}",
        "Both armies are on the march, and each wants the other's cities. {} moves first, toward {}.",
        (85, 100),
        meeting=True,
    ),
    Battle(
        "counteroffensive",
        "The {} salient",
        "{} strikes back at a salient, and must take {} before the enemy's armor recovers.",
        (100, 125),
        salient=True,
    ),
)


@dataclass(frozen=True)
class Plan:
    size: Size
    battle: Battle
    attacker: str
    turns: tuple[str, ...]
    weather: tuple[str, ...]  # in each turn

    @property
    def defender(self) -> str:
        return ENEMY[self.attacker]


def draw_plan(size: Size, chance: Chance) -> Plan:
    battle, attacker = chance.pick(BATTLES), chance.pick(list(COUNTRIES))
    clear = ["clear"] * size.turns
    seasons = [
        *[(TURN_NAMES.index("May-June"), clear)] * 5,
        (TURN_NAMES.index("Apr-May"), ["mud", *clear[1:]]),
        (TURN_NAMES.index("Sept-Oct") + 1 - size.turns, [*clear[1:], "mud"]),
        (TURN_NAMES.index("Nov-Dec"), ["snow", "snow", "storms", "mud", "clear"][: size.turns])
        if attacker == "soviet"  # only the Russians can blitz in snow (4.1.2)
        else (TURN_NAMES.index("Nov-Dec") + 1 - size.turns, [*clear[2:], "mud", "snow"]),
    ]
    first, weather = chance.pick(seasons)
    year = chance.between(1941, 1943)
    turns = [f"{TURN_NAMES[turn % 9]} {year + turn // 9}" for turn in range(first, first + size.turns)]
    return Plan(size, battle, attacker, tuple(turns), tuple(weather))
