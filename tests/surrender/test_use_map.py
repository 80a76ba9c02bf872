"""The shipped map against what the rulebook says of it, read straight from its file."""

import json
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from tkenv import games
from tkenv.hexmap.numbering import Numbering, links

rule = pytest.mark.surrender
DATA = Path(games.__file__).parent / "unconditional_surrender" / "data"
MAP = tomllib.loads((DATA / "europe-1939.toml").read_text())
NUMBERING = Numbering.by_row_and_column(57, 66)
HEXES, ZONES = MAP["hexes"], {int(number): zone for number, zone in MAP["zones"].items()}
SIDES = {kind: {frozenset(link) for each in chains for link in links(each)} for kind, chains in MAP["hexsides"].items()}
CITIES = {entry["name"]: number for number, entry in HEXES.items() if entry.get("city")}
LAND = {number for number, entry in HEXES.items() if entry.get("terrain") != "sea"}
ON_LINE = set().union(*SIDES["rail"])
PROHIBITED = ("Persia", "Saudi Arabia", "Switzerland")
OPEN = {number for number in LAND if not HEXES[number].get("faded") and HEXES[number]["area"] not in PROHIBITED}
ISLANDS = ("Malta", "Crete", "Cyprus", "Rhodes", "Sardinia", "Corsica", "Majorca")
PARTS = {
    "Finland": "Karelia",
    "France": "Northern France, Southern France, Alsace-Lorraine, Corsica, French North Africa, Syria",
    "Germany": "East Prussia",
    "Greece": "Crete",
    "Italy": "Albania, Libya, Rhodes, Sardinia",
    "Poland": "Eastern Poland, Polish Corridor",
    "Romania": "Bessarabia",
    "Spain": "Majorca, Spanish Morocco",
    "UK": "Great Britain, Northern Ireland, Cyprus, Egypt, Gibraltar, Kuwait, Malta, Palestine, Trans-Jordan",
    "USSR": "Western USSR",
}
COUNTRY = {area: name for name, areas in PARTS.items() for area in areas.split(", ")}


def at(place):
    return CITIES.get(place, place)


def read(place, key, default=False):
    return HEXES[at(place)].get(key, default)


def area(place):
    return read(place, "area", None)


def country(place):
    return COUNTRY.get(area(place), area(place))


def zones(place):
    return read(place, "zones", [])


def distance(a, b):
    return NUMBERING.grid.distance(NUMBERING.index(at(a)), NUMBERING.index(at(b)))


def neighbours(place):
    return {NUMBERING.name(each) for each in NUMBERING.grid.neighbours(NUMBERING.index(at(place))) if each is not None}


def features(a, b):
    return {kind for kind, sides in SIDES.items() if frozenset((at(a), at(b))) in sides}


def steps(place):
    """Where a ground unit can go next."""
    return {other for other in neighbours(place) & OPEN if "sea" not in features(place, other)}


def by_line(place):
    return {other for other in neighbours(place) if "rail" in features(place, other)}


def reach(start, onward, within=LAND):
    found, edge = {at(start)}, [at(start)]
    while edge:
        new = (onward(edge.pop()) & within) - found
        found |= new
        edge += new
    return found


def hexes_of(*areas):
    return {number for number in LAND if area(number) in areas}


def is_rough(place):
    return read(place, "terrain") in ("desert", "hills", "forest", "swamp")


def is_clear(place):
    return at(place) in OPEN and not is_rough(place) and not read(place, "city")


def is_coastal(place):
    return at(place) in LAND and bool(zones(place)) and not read(place, "inland")


def walks(path):
    return all(at(b) in steps(a) for a, b in links(path))


def straits_between(a, b):
    """The fewest straits on a voyage from one port to another."""
    reached, crossed = set(zones(a)), 0
    while True:
        for _ in ZONES:
            reached |= {other for zone in reached for other in ZONES[zone]["adjacent"]}
        if reached.intersection(zones(b)):
            return crossed
        reached |= {
            zone for strait in MAP["straits"] if reached.intersection(strait["zones"]) for zone in strait["zones"]
        }
        crossed += 1
        assert crossed < len(ZONES)


FACTS = {
    "1.3.2": {
        "faded dots": lambda: all(read(each, "faded") for each in ("1805", "5640", "4153")),
        "Batum can invade Samsun": lambda: set(zones("Batum")) & set(zones("Samsun")) & set(zones("4153")),
    },
    "1.3.3": {
        "Estonian coast": lambda: all(map(is_coastal, ("1640", "1641", "1642"))) and not is_coastal("1742"),
        "rough hexes": lambda: all(map(is_rough, ("1739", "1840", "1940"))),
        "land and water hexes": lambda: {"1642", "1742", "1841"} <= LAND and "1542" not in LAND,
        "Lake Peipus": lambda: "sea" in features("1742", "1743") and walks("1642 1743"),
        "islands have no line": lambda: not hexes_of(*ISLANDS) & ON_LINE,
        "Sicily has a line": lambda: at("Palermo") in reach("Catania", by_line),
    },
    "1.3.4": {
        "land border": lambda: (country("2714"), country("2715")) == ("France", "Belgium") and walks("2714 2715"),
        "border at a strait": lambda: "strait" in features("2125", "2126") and area("2126") == "Sweden",
    },
    "1.3.5": {"Arabian Sea": lambda: MAP["boxes"]["Arabian Sea"]["zones"] == [31, 32]},
    "1.3.6": {
        "Danish straits": lambda: zones("2125") == zones("2126") == [12, 13] and 13 not in ZONES[12]["adjacent"],
        "Gulf of Finland": lambda: zones("1540") == zones("1639") == [14, 33] and 33 in ZONES[14]["adjacent"],
        "Antwerp": lambda: zones("Antwerp") == [10, 11],
        "Gibraltar and Tangier": lambda: zones("Gibraltar") == zones("Tangier") == [16, 17],
        "London": lambda: zones("London") == [10] and read("London", "inland"),
    },
    "1.3.9": {
        "zones from north to south": lambda: (
            [read(each, "weather", "mild") for each in ("Oslo", "Berlin", "Rome", "Tripoli")]
            == ["cold", "mild", "warm", "desert"]
        ),
    },
    "1.3.10": {
        "restricted hexes": lambda: (
            {number for number in HEXES if read(number, "restricted")}
            == {
                number
                for last in ("1458", "1558", "1657", "1757", "2159", "2258", "2359", "2459")
                for number in hexes_of("USSR")
                if number[:2] == last[:2] and number > last
            }
        ),
    },
    "1.4": {"range along a row": lambda: distance("3055", "3060") == 5},
    "2.2": {"Kishinev": lambda: area("Kishinev") == "Bessarabia" and read("Kishinev", "factory")},
    "3.3": {
        "beside Paris": lambda: {"2915", "3015"} <= steps("Paris") and not {"2916", "3116"} & steps("Paris"),
        "moves": lambda: walks("3016 3015 3116") and walks("3015 2916 2915"),
    },
    "4.1.4": {"line from Kharkov to Palermo": lambda: "2951" in steps("Kharkov") & reach("Palermo", by_line)},
    "4.2.3.1": {
        "zones of control": lambda: {"2915", "3014", "2814", "2813"} <= steps("2914") and "3015" in steps("3115"),
        "a way round": lambda: walks("2915 2815 2814") and not {"2815", "3015"} & steps("2914"),
    },
    "4.2.3.3": {
        "clear hex behind a river": lambda: is_clear("2914") and features("2915", "2914") == {"river"},
        "city behind a river": lambda: features("2914", "Calais") == {"river"} and not is_rough("Calais"),
    },
    "4.2.4": {
        "Rotterdam to Brest": lambda: (
            (zones("Rotterdam"), zones("Brest")) == ([11], [7])
            and {7, 11} <= set(ZONES[10]["adjacent"])
            and 7 not in ZONES[11]["adjacent"]
        ),
        "Amsterdam": lambda: zones("Amsterdam") == [11],
    },
    "4.2.4.4": {
        "Dardanelles": lambda: "strait" in features("4141", "4241"),
        "Istanbul to Samsun": lambda: straits_between("Istanbul", "Samsun") == 0,
        "Istanbul to Athens": lambda: straits_between("Istanbul", "Athens") == 1,
        "Athens to Sevastopol": lambda: straits_between("Athens", "Sevastopol") == 2,
    },
    "5.2.3": {
        "Benghazi": lambda: read("Benghazi", "weather") == "desert" and ZONES[24]["weather"] == "warm",
    },
    "5.3.4": {
        "Gulf of Taranto": lambda: walks("4329 4330") and features("4330", "Taranto") == {"sea"},
        "Normandy": lambda: is_coastal("3010") and not is_coastal("3111") and walks("Cherbourg 3010 3111"),
    },
    "5.3.5": {"retreat to 4529": lambda: walks("Catania 4528 4529") and features("4529", "Catania") == {"sea"}},
    "6.2.5.2": {
        "Hull to Hamburg": lambda: min(distance("Antwerp", f"24{column}") for column in range(11, 23)) <= 5,
    },
    "6.3.2.1": {
        "no invasion of 4330": lambda: (
            is_coastal("4330")
            and {each for each in {"4330", *neighbours("4330")} if read(each, "port")} == {at("Taranto")}
        ),
    },
    "6.3.2.6": {
        "Tunis to Sicily": lambda: zones("Tunis") == [19] and 22 in ZONES[19]["adjacent"],
        "interceptors": lambda: (
            {19, 22} <= set(zones("Palermo")) and 22 in zones("Catania") and zones("Taranto") == [24]
        ),
        "the beach": lambda: 22 in zones("4528") and not read("4528", "port") and walks("4528 Catania 4728"),
        "in range": lambda: max(distance("4528", each) for each in ("Taranto", "Palermo", "Catania")) <= 5,
    },
    "6.4.3.2": {
        "Malta": lambda: zones("Malta") == [22] and ZONES[22]["adjacent"] == [19, 24],
        "a strait to 21": lambda: [21, 22] in [strait["zones"] for strait in MAP["straits"]],
        "North Atlantic": lambda: 7 in MAP["boxes"]["North Atlantic"]["zones"],
    },
    "6.4.4": {
        "Cardiff to Plymouth": lambda: (
            (zones("Cardiff"), zones("Plymouth")) == ([9], [7]) and 7 in ZONES[9]["adjacent"]
        ),
        "Suez to Alexandria": lambda: (
            [zones(each) for each in ("Suez", "Port Said", "Alexandria")] == [[31], [26], [26]]
        ),
        "Suez Canal": lambda: f"{at('Port Said')} {at('Suez')}" in [canal["ports"] for canal in MAP["canals"]],
        "Gibraltar bars the way": lambda: straits_between("Plymouth", "Alexandria") == 1,
    },
    "7.4.2": {
        "to Konigsberg": lambda: walks("2434 2335 Konigsberg") and area("Konigsberg") == "East Prussia",
        "to the line": lambda: walks("2434 2535 2634") and at("Berlin") in reach("2634", by_line),
        "too far": lambda: walks("2535 2534 2633") and "2633" in ON_LINE and not {"2534", "2535"} & ON_LINE,
    },
    "7.4.3": {
        "Libyan ports": lambda: (zones("Tripoli"), zones("Benghazi")) == ([22], [24]) and read("Tripoli", "factory"),
        "desert road": lambda: walks("5436 5435 5434") and "5434" in reach("Tripoli", by_line, hexes_of("Libya")),
        "two hexes off the road": lambda: not {"5436", *neighbours("5436")} & ON_LINE,
        "Taranto to Munich": lambda: at("Munich") in reach("Taranto", by_line, hexes_of("Italy", "Germany")),
    },
    "9.2.2": {"Stavanger": lambda: zones("Stavanger") == [3] and read("Stavanger", "port")},
    "13.6": {
        "northern border": lambda: [country(each) for each in ("1545", "1146", "0646")] == ["Finland", "USSR", "USSR"],
        "playable": lambda: {"1545", "1146", "0646", at("Murmansk")} <= reach("Leningrad", steps),
    },
    "13.7": {"Caucasus": lambda: {"3761", "3862", "3961"} <= hexes_of("USSR") & OPEN},
    "14.17": {"Le Havre": lambda: 10 in zones("2912")},
    "15.23": {"Minsk": lambda: read("Minsk", "weather") == "cold"},
}


@pytest.mark.parametrize(
    "holds",
    [
        pytest.param(holds, id=f"{number} {name}", marks=rule(number))
        for number, facts in FACTS.items()
        for name, holds in facts.items()
    ],
)
def test_a_fact_of_the_rulebook(holds):
    assert holds()


@rule("1.3.2", "1.3.6", "4.2.3.1", "6.2.5.2", "13.0", "13.1.2.1", "13.6")
def test_cities_lie_where_they_are_known_to():
    words = """
        London 2611 Hull 2411 Hamburg 2422 Calais 2813 Paris 3014 Leningrad 1546 Volkhov 1548 Batum 4058 Samsun 4052
        Tobruk 5339 Catania 4628 Taranto 4230 Cherbourg 2910 Copenhagen 2125 Helsinki 1540 Tallinn 1639 Moscow 2154
        Sevastopol 3649 Plymouth 2807 Amsterdam 2517 Antwerp 2716 Frankfurt 2921 Metz 3018 Vichy 3415 Bordeaux 3610
        Marseille 3817 Turin 3520 Tunis 4622 Gabes 5022 Algiers 4715 Oran 4810 Casablanca 5103
    """
    assert [CITIES[name] for name in words.split()[::2]] == words.split()[1::2]


@rule("16.0")
def test_each_country_has_its_factories_and_one_capital():
    factories = [number for number in LAND if read(number, "factory")]
    ones = "Belgium Bulgaria Denmark Estonia Greece Hungary Iraq Ireland Latvia Lithuania Netherlands Norway Portugal"
    expected = dict.fromkeys(ones.split(), 1) | dict.fromkeys(("Finland", "Romania", "Sweden", "Yugoslavia"), 2)
    expected |= {"Poland": 3, "Turkey": 3, "Spain": 4, "Italy": 6, "France": 8, "UK": 9, "USSR": 9, "Germany": 13}
    assert Counter(map(country, factories)) == expected
    by_area = Counter(map(area, factories))
    assert [by_area[name] for name in ("French North Africa", "Syria", "Southern France")] == [2, 1, 2]
    capitals = {name for name in CITIES if read(name, "capital")}
    assert {"Vichy", "Tunis", "Damascus"} < capitals
    assert sorted(map(country, capitals - {"Vichy", "Tunis", "Damascus"})) == sorted(expected)


@pytest.mark.parametrize(
    ("countries", "numbers"),
    [
        ("Germany", "2619 2719 2720 2818 2819 2820 2919 2920 2921 3020 3121 3329 2235 2236 2337 2436"),
        ("France", "3017 3018 3019 3120 2714 2814 2815 2916 2917 3014 3116 3117"),
        ("Belgium", "2717"),
        ("Netherlands", "2617"),
        ("Bulgaria", "3837 4037 4038"),
        ("Hungary", "3138 3333 3432"),
        ("Italy", "3527 4134 4233"),
        ("Yugoslavia", "3429 3532 3629 3634 3832 3835"),
        ("Greece", "4138 4234 4236"),
        ("Romania", "3240 3241 3442 3536 3544"),
        ("Poland", "2537 2634 2637 2738 2837 2937 3037"),
    ],
)
def test_set_up_hexes_lie_in_their_countries(countries, numbers):
    assert set(numbers.split()) <= OPEN
    assert {country(number) for number in numbers.split()} == {countries}


def test_the_front_of_june_1941_follows_the_ceded_areas():
    soviet = hexes_of("USSR", "Western USSR", "Lithuania", "Eastern Poland", "Bessarabia") & OPEN
    east = "1546 2136 2237 2338 2437 2439 2442 2638 2739 2838 2942 3038 3139 3141 3343 3444 3649"
    west = "2337 2537 2637 2738 2837 2937 3037 3240 3241 3442 3544"
    assert soviet.issuperset(east.split())
    assert soviet.isdisjoint(west.split())


def test_hexes_are_well_formed():
    assert sorted(HEXES) == sorted(NUMBERING.numbers)
    assert {number for number in HEXES if area(number)} == LAND
    marked = {number for number in HEXES if any(read(number, key) for key in ("name", "capital", "factory", "port"))}
    assert marked == set(CITIES.values()) <= OPEN
    assert all(zones(name) for name in CITIES if read(name, "port"))
    assert all(len(zones(number)) <= 1 for number in HEXES.keys() - LAND)


def test_hexsides_lie_between_adjacent_land_hexes():
    for sides in SIDES.values():
        assert all(side <= LAND and distance(*side) == 1 for side in sides)
    barriers = Counter(side for kind, sides in SIDES.items() if kind != "rail" for side in sides)
    assert max(barriers.values()) == 1
    assert not SIDES["rail"] & SIDES["sea"]
    assert ON_LINE <= OPEN


def test_sea_zones_are_well_formed():
    assert list(ZONES) == list(range(1, 34))
    for number, zone in ZONES.items():
        assert zone["label"] not in LAND
        assert zones(zone["label"]) == [number]
        assert all(number in ZONES[other]["adjacent"] for other in zone["adjacent"])
    for strait in MAP["straits"]:
        assert "strait" in features(*strait["hexes"].split())
        assert all(set(strait["zones"]) <= set(zones(end)) for end in strait["hexes"].split())
        assert strait["zones"][0] not in ZONES[strait["zones"][1]]["adjacent"]
    for canal in MAP["canals"]:
        assert [zones(port) for port in canal["ports"].split()] == [[zone] for zone in canal["zones"]]
    assert not {box["label"] for box in MAP["boxes"].values()} & OPEN


def test_no_open_land_is_cut_off():
    joined = reach("Berlin", steps) | reach("London", steps) | reach("Dublin", steps)
    for island in ISLANDS:
        (port,) = (name for name in CITIES if area(name) == island and read(name, "port"))
        assert reach(port, steps) == hexes_of(island)
    assert OPEN - joined == hexes_of(*ISLANDS)


def test_every_mainland_city_is_on_a_line():
    joined = reach("Berlin", by_line) | reach("London", by_line) | reach("Dublin", by_line)
    assert joined == ON_LINE
    assert {name for name in CITIES if at(name) not in joined and area(name) not in ISLANDS} == set()
    africa = hexes_of("French North Africa", "Libya", "Egypt")
    assert at("Suez") in reach("Casablanca", by_line, africa)
    assert hexes_of("East Prussia") & ON_LINE == reach("Konigsberg", by_line, hexes_of("East Prussia"))


def test_a_country_reaches_its_cities_by_its_own_lines():
    apart = {}
    for capital in CITIES.keys() - {"Vichy", "Tunis", "Damascus"}:
        if read(capital, "capital"):
            own = {number for number in LAND if country(number) == country(capital)}
            stranded = reach(capital, steps, own) - reach(capital, by_line, own)
            apart[country(capital)] = {name for name in CITIES if at(name) in stranded}
    assert {name: cities for name, cities in apart.items() if cities} == {}


def test_supply_reaches_all_of_the_main_theatres():
    supplied = set(ON_LINE)
    for _ in range(2):
        supplied |= {other for number in supplied for other in steps(number)}
    theatres = hexes_of("Germany", "Poland", "Eastern Poland", "Northern France", "Western USSR", "Italy")
    assert (theatres & OPEN) - supplied == set()


def test_the_art_has_coasts_and_names():
    art = json.loads((DATA / "europe-1939-art.json").read_text())
    assert art["land"]
    assert {zone["name"] for zone in ZONES.values()} <= {label["text"] for label in art["labels"]}
