"""The nations, and the areas that the map is divided into. Sets of either are bits. Only append to these lists."""

from typing import NamedTuple

NATIONS = (
    "none", "Germany", "Italy", "United Kingdom", "France", "USA", "USSR", "Baltic States", "Belgium", "Bulgaria",
    "Denmark", "Finland", "Greece", "Hungary", "Iraq-Iran", "Ireland", "Luxembourg", "Netherlands", "Norway", "Poland",
    "Portugal", "Romania", "Spain", "Sweden", "Turkey", "Yugoslavia", "Vichy", "Vichy Possessions", "Switzerland",
)  # fmt: skip
(
    NOBODY, GERMANY, ITALY, UK, FRANCE, USA, USSR, BALTIC_STATES, BELGIUM, BULGARIA, DENMARK, FINLAND, GREECE, HUNGARY,
    IRAQ, IRELAND, LUXEMBOURG, NETHERLANDS, NORWAY, POLAND, PORTUGAL, ROMANIA, SPAIN, SWEDEN, TURKEY, YUGOSLAVIA, VICHY,
    COLONIES, SWITZERLAND,
) = range(len(NATIONS))  # fmt: skip
NUM_NATIONS, NUM_POWERS = len(NATIONS), USSR + 1  # the Major Powers are numbered from 1


class Land(NamedTuple):
    """Whose an area is in 1939."""

    nation: int
    home: bool = True  # otherwise a Possession (17.16)


LANDS = {
    "sea": Land(NOBODY, False),  # and prohibited land
    **{name: Land(nation) for nation, name in enumerate(NATIONS) if nation not in (NOBODY, USA, VICHY, COLONIES)},
    "East Prussia": Land(GERMANY),
    "Southern France": Land(FRANCE),  # within the Vichy line
    "Corsica": Land(FRANCE),
    "Eastern Poland": Land(POLAND),
    "Danzig Corridor": Land(POLAND),
    "Karelia": Land(FINLAND),  # the marked hexes of 17.4
    "Bessarabia": Land(ROMANIA),
    **dict.fromkeys(("Albania", "Libya", "Rhodes", "Sardinia"), Land(ITALY, False)),
    **dict.fromkeys(("Cyprus", "Egypt", "Gibraltar", "Malta", "Palestine"), Land(UK, False)),
    **dict.fromkeys(("Algeria", "Morocco", "Tunisia", "Syria"), Land(FRANCE, False)),
}
AREAS = tuple(LANDS)
NUM_AREAS, SEA = len(AREAS), 0


def areas(*names: str) -> int:
    return sum(1 << AREAS.index(name) for name in names)


def nations(*numbers: int) -> int:
    return sum(1 << number for number in numbers)


RUSSIA, BRITAIN, ITALIAN_HOME, BALTIC_LANDS = map(AREAS.index, ("USSR", "United Kingdom", "Italy", "Baltic States"))
EASTERN_POLAND, CORRIDOR = AREAS.index("Eastern Poland"), AREAS.index("Danzig Corridor")
KARELIA, BESSARABIA = AREAS.index("Karelia"), AREAS.index("Bessarabia")
SOUTHERN_FRANCE, SYRIA = AREAS.index("Southern France"), AREAS.index("Syria")
MAINLAND_FRANCE, NORTH_AFRICA = areas("France", "Southern France"), areas("Algeria", "Morocco", "Tunisia")
FRENCH_POSSESSIONS = NORTH_AFRICA | 1 << SYRIA
VICHY_AREAS = FRENCH_POSSESSIONS | areas("Southern France", "Corsica")
FRENCH_AREAS = VICHY_AREAS | MAINLAND_FRANCE
