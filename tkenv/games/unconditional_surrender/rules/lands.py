"""The countries (16.0) and the areas that they are made of. The rules name most of them, so the lists are fixed."""

from typing import NamedTuple

COUNTRIES = (
    "none", "Germany", "Italy", "United Kingdom", "France", "USA", "USSR", "Belgium", "Bulgaria", "Denmark", "Estonia",
    "Finland", "French North Africa", "Greece", "Hungary", "Iraq", "Ireland", "Latvia", "Lithuania", "Netherlands",
    "Norway", "Poland", "Portugal", "Romania", "Spain", "Sweden", "Syria", "Turkey", "Vichy", "Yugoslavia",
)  # fmt: skip
NUM_COUNTRIES = len(COUNTRIES)
NOBODY, GERMANY, ITALY, UK, FRANCE, USA, USSR = range(7)
BELGIUM, NETHERLANDS, IRELAND, DENMARK, NORWAY, POLAND, FINLAND, ROMANIA, TURKEY = map(
    COUNTRIES.index,
    ("Belgium", "Netherlands", "Ireland", "Denmark", "Norway", "Poland", "Finland", "Romania", "Turkey"),
)
ESTONIA, LATVIA, LITHUANIA = BALTIC_STATES = tuple(map(COUNTRIES.index, ("Estonia", "Latvia", "Lithuania")))
NORTH_AFRICA, SYRIA, VICHY = VICHY_LANDS = tuple(map(COUNTRIES.index, ("French North Africa", "Syria", "Vichy")))


class Land(NamedTuple):
    """An area in 1939."""

    country: str
    overseas: bool = False


def _lands() -> dict[str, Land]:
    mainlands = {
        "none": ("Persia", "Saudi Arabia", "Switzerland"),  # 1.3.8
        "Germany": ("Germany", "East Prussia"),
        "United Kingdom": ("Great Britain", "Northern Ireland"),
        "France": ("Northern France", "Southern France", "Alsace-Lorraine"),
        "USSR": ("USSR", "Western USSR", "Eastern USSR"),
        "Finland": ("Finland", "Karelia"),
        "Poland": ("Poland", "Eastern Poland", "Polish Corridor"),
        "Romania": ("Romania", "Bessarabia"),
    }
    overseas = {
        "Italy": ("Albania", "Libya", "Rhodes", "Sardinia"),
        "United Kingdom": ("Cyprus", "Egypt", "Gibraltar", "Kuwait", "Malta", "Palestine", "Trans-Jordan"),
        "France": ("Corsica", "French North Africa", "Syria"),
        "Greece": ("Crete",),
        "Spain": ("Majorca", "Spanish Morocco"),
    }
    countries = (name for number, name in enumerate(COUNTRIES) if number not in (USA, *VICHY_LANDS))
    found = {"sea": Land("none"), "oceans": Land("none")}
    found |= {area: Land(name) for name in countries for area in mainlands.get(name, (name,))}
    return found | {area: Land(name, True) for name, areas in overseas.items() for area in areas}


# "sea" has the water hexes, "oceans" the Western Map Boxes, and "Eastern USSR" the hexes of 1.3.10 and Central Russia.
LANDS = _lands()
AREAS = tuple(LANDS)
NUM_AREAS = len(AREAS)  # at most 63, so that a set of them is one number
SEA, OCEANS = 0, 1
EAST_PRUSSIA, BRITAIN, WESTERN_USSR, EASTERN_USSR, EGYPT, GIBRALTAR, CYPRUS = map(
    AREAS.index, ("East Prussia", "Great Britain", "Western USSR", "Eastern USSR", "Egypt", "Gibraltar", "Cyprus")
)
NORTHERN_FRANCE, SOUTHERN_FRANCE, ALSACE, CORRIDOR, EASTERN_POLAND = map(
    AREAS.index, ("Northern France", "Southern France", "Alsace-Lorraine", "Polish Corridor", "Eastern Poland")
)

# The Disputed Area that each country may cede to the USSR (17.0).
SOVIET_CLAIMS = {
    **{country: AREAS.index(COUNTRIES[country]) for country in BALTIC_STATES},
    FINLAND: AREAS.index("Karelia"),
    POLAND: EASTERN_POLAND,
    ROMANIA: AREAS.index("Bessarabia"),
}
# What becomes of France's other areas under the Pact (13.2.2.1), and whether each is then overseas.
VICHY_AREAS = {
    SOUTHERN_FRANCE: (VICHY, False),
    AREAS.index("Corsica"): (VICHY, True),
    AREAS.index("French North Africa"): (NORTH_AFRICA, False),
    AREAS.index("Syria"): (SYRIA, False),
}
