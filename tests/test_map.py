"""The shipped map against every fact that the rulebook gives about the printed one, and against itself."""

import json
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from tkenv.files import read_toml, validate
from tkenv.games import totaler_krieg
from tkenv.games.totaler_krieg.grid import GRID, hex_index, hex_name
from tkenv.games.totaler_krieg.pack.map_spec import MapSpec
from tkenv.hexmap.numbering import links

DATA = Path(totaler_krieg.__file__).parent / "data"
MAP = validate(MapSpec, read_toml(DATA / "europe.toml"), "europe.toml")
ART = json.loads((DATA / "europe-art.json").read_text())
HEXES = MAP.hexes
LAND = {number for number, entry in HEXES.items() if entry.terrain != "sea"}
AT = {entry.name: number for number, entry in HEXES.items() if entry.name}
SIDES = {kind: {frozenset(link) for chain in chains for link in links(chain)} for kind, chains in MAP.hexsides}
ROUGH = {"hills", "forest", "swamp"}
NORTH_SEA, ATLANTIC, BALTIC = "North Sea", "North Atlantic", "Baltic Sea"
WEST_MED, CENTRAL_MED, EAST_MED = (f"{part} Mediterranean" for part in ("Western", "Central", "Eastern"))


def words(text):
    return [word.strip() for word in text.split(",")]


def number(place):
    return AT.get(place, place)


def at(place):
    return HEXES[number(place)]


def distance(a, b):
    return GRID.distance(hex_index(number(a)), hex_index(number(b)))


def around(place):
    return {hex_name(n) for n in GRID.neighbours(hex_index(number(place))) if n is not None} & HEXES.keys()


def between(a, b):
    assert distance(a, b) == 1
    return {kind for kind, sides in SIDES.items() if frozenset((number(a), number(b))) in sides}


def on_foot(place):
    return {other for other in around(place) & LAND if "sea" not in between(place, other)}


def along(*kinds, straits=True):
    def step(place):
        joined = {other for other in around(place) if between(place, other) & set(kinds)}
        return {other for other in joined if straits or "strait" not in between(place, other)}

    return step


def reach(start, step):
    seen, edge = set(), {number(start)}
    while edge:
        seen |= edge
        edge = {other for place in edge for other in step(place)} - seen
    return seen


def free_trace(place):
    """Where the first two hexes of a supply line can end (10.2)."""
    return on_foot(place).union(*map(on_foot, on_foot(place)))


def home(place):
    """The Country or Dependent of a land hex in 1937."""
    area = MAP.areas[at(place).area]
    return area.of if area.kind == "region" else at(place).area


def hexes_of(name):
    return {place for place in LAND if name in (at(place).area, home(place))}


def borders(place, name):
    return bool(around(place) & hexes_of(name))


def drawn_as_land(place):
    x, y = GRID.centre(hex_index(place))
    crossings = 0
    for ring in ART["land"]:
        points = np.reshape(ring, (-1, 2))
        (x0, y0), (x1, y1) = points.T, np.roll(points, 1, axis=0).T
        spans = (y0 > y) != (y1 > y)
        crossings += np.sum(x < x0[spans] + (y - y0[spans]) * (x1 - x0)[spans] / (y1 - y0)[spans])
    return crossings % 2 == 1


PRINTED = """
    Amiens w3617, Amsterdam w3919, Ankara e2412, Antwerp w3718, Athens e2204, Baku e2825, Berlin w3825, Bern w3220,
    Breslau w3626, Brest w3612, Cagliari w2320, Calais w3717, Cernauti e3306, Cherbourg w3714, Copenhagen w4224,
    Damascus e1716, Dnepropetrovsk e3311, Gibraltar w2208, Haifa e1615, Istanbul e2508, Jerusalem e1515, Kiev e3609,
    Kirovograd e3310, Krakow e3501, Leipzig w3624, Leningrad e4608, Lille w3618, London w3916, Luga e4507,
    Madrid w2710, Malmo w4124, Malta w1824, Metz w3519, Minsk e3906, Moscow e4312, Nikolayev e3211, Odessa e3109,
    Oslo w4624, Palermo w2122, Paris w3516, Prague w3524, Pskov e4307, Reggio-di-Calabria w2125, Reims w3517,
    Rhodes e1908, Rostov e3315, Ruhr w3720, Sevastopol e2912, Sollum e1307, Southampton w3915, Strasbourg w3420,
    Tobruk e1406, Trondheim w5025, Venice w3023, Verdun w3518, Vichy w3217, Zurich w3221"""


def test_places_have_their_printed_numbers():
    printed = dict(entry.split() for entry in words(PRINTED))
    assert {name: AT[name] for name in printed} == printed


@pytest.mark.rule("13.2.1", "13.2.2", "13.3.1", "13.3.2")
def test_every_country_dependent_and_region_is_there():
    expected = {
        ("major", None): "Britain, Germany, Russia, United States",
        ("minor", None): """Austria, Baltic States, Belgium-Holland, Bulgaria, Czechoslovakia, Denmark-Norway, Finland,
            France, Greece, Hungary, Iraq, Ireland, Italy, Persia, Poland, Portugal, Rumania, Spain, Sweden,
            Switzerland, Turkey, Yugoslavia""",
        ("dependent", "Britain"): "Cyprus, Egypt, Gibraltar, Kuwait, Malta, Palestine, Trans-Jordan",
        ("dependent", "France"): "Algeria, Morocco, Syria, Tunisia",
        ("dependent", "Italy"): "Albania, Libya, Rhodes",
        ("region", "Baltic States"): "Memelland, Northern Baltics",
        ("region", "Belgium-Holland"): "Gau Moselland",
        ("region", "Denmark-Norway"): "Denmark",
        ("region", "Finland"): "Finnish Frontier",
        ("region", "France"): "Alsace-Lorraine, Occupied France, Vichy",
        ("region", "Libya"): "Cyrenaica",
        ("region", "Poland"): "Eastern Poland, Polish Corridor",
        ("region", "Rumania"): "Bessarabia",
        ("region", "Russia"): "Byelorussia, Caucasus, Crimea, Donbass, Ukraine",
        ("region", "Spain"): "Basque, Catalonia",
        ("region", "Turkey"): "Turkish Frontier, Turkish Straits",
    }
    playable = {name: (area.kind, area.of) for name, area in MAP.areas.items() if area.kind != "unplayable"}
    assert playable == {name: key for key, names in expected.items() for name in words(names)}
    assert [name for name in MAP.areas if not hexes_of(name)] == ["United States"]


@pytest.mark.rule("13.2.2", "13.8.2")
def test_whatever_can_be_a_country_has_its_capital():
    emerging = words("""Algeria, Basque, Byelorussia, Catalonia, Caucasus, Crimea, Denmark, Donbass, Egypt, Libya,
        Morocco, Palestine, Syria, Trans-Jordan, Tunisia, Ukraine, Vichy""")
    expected = {name: "capital" for name, area in MAP.areas.items() if area.kind in ("major", "minor")}
    del expected["United States"]
    expected |= dict.fromkeys(emerging, "provisional")
    seats = {name: area.capital for name, area in MAP.areas.items() if area.capital}
    assert {name: at(seat).city for name, seat in seats.items()} == expected
    assert [name for name, seat in seats.items() if seat not in hexes_of(name)] == []
    assert {place for place in LAND if at(place).city in ("capital", "provisional")} == set(seats.values())


@pytest.mark.rule("11.1")
def test_the_desert_weather_area():
    desert = words("Egypt, Iraq, Kuwait, Libya, Palestine, Syria, Trans-Jordan")
    found = {place for place in LAND if MAP.areas[at(place).area].weather == "desert"}
    assert found == set().union(*map(hexes_of, desert))


@pytest.mark.rule("0.1.1", "0.1.2", "0.3", "16.2.2")
def test_strategic_hexes():
    assert {at(place).strategic for place in words("Metz, Ruhr, Madrid, Stockholm, Ankara")} == {"axis"}
    ostland = {"Baku": "Caucasus", "Kiev": "Ukraine", "Minsk": "Byelorussia", "Rostov": "Donbass"}
    for place, region in (ostland | {"Sevastopol": "Crimea"}).items():
        assert (at(place).strategic, at(place).area) == ("soviet", region)
    western = {place for place in LAND if at(place).strategic == "western"}
    assert western & hexes_of("Britain")
    # In the autumn of 1940 the Axis holds just three Allied Strategic Hexes.
    overrun = set().union(*map(hexes_of, ["Poland", "Denmark-Norway", "Belgium-Holland", "Occupied France"]))
    assert {at(place).name for place in western & overrun} == {"Oslo", "Antwerp", "Paris"}


@pytest.mark.rule("2.2.3.1")
def test_naval_zones_and_restricted_waterways():
    assert {NORTH_SEA, WEST_MED} == set(MAP.zones[ATLANTIC].adjacent)
    assert CENTRAL_MED in MAP.zones[WEST_MED].adjacent
    assert {"Arctic Sea", "Adriatic Sea", "Caspian Sea"} <= MAP.zones.keys()
    waterways = {
        (NORTH_SEA, BALTIC): {"w4224", "w3922", "w4023"},
        (ATLANTIC, WEST_MED): {"w2208"},
        (EAST_MED, "Black Sea"): {"e2508"},
        (EAST_MED, "Arabian Sea"): {"e1213", "e1312"},
    }
    found = {(a, b): set(ports) for a, zone in MAP.zones.items() for b, ports in zone.waterways.items()}
    assert found == waterways | {(b, a): ports for (a, b), ports in waterways.items()}
    for pair, ports in waterways.items():
        assert {zone for port in ports for zone in at(port).port} == set(pair)


def test_zones_are_adjacent_where_their_waters_meet_or_a_waterway_joins_them():
    sea = HEXES.keys() - LAND
    meet = {(a, b) for place in sea for other in around(place) & sea for a in at(place).zones for b in at(other).zones}
    for name, zone in MAP.zones.items():
        assert set(zone.adjacent) == {b for a, b in meet if a == name != b} | zone.waterways.keys(), name


@pytest.mark.rule("11.5")
def test_snow_closes_three_seas():
    assert {name for name, zone in MAP.zones.items() if zone.closed_in_snow} == {"Arctic Sea", NORTH_SEA, BALTIC}


@pytest.mark.rule("2.2.3.1", "2.2.3.3", "2.2.3.6", "3.1.2", "10.2")
@pytest.mark.parametrize(
    ("places", "zones"),
    [
        ("Gibraltar", {ATLANTIC, WEST_MED}),
        ("Brest", {ATLANTIC, NORTH_SEA}),
        ("Malta", {WEST_MED, CENTRAL_MED}),
        ("London, Antwerp, Cherbourg, Calais, w3922", {NORTH_SEA}),
        ("w4023, Leningrad", {BALTIC}),
        ("Cagliari, Palermo", {WEST_MED}),
        ("Tobruk, Taranto", {CENTRAL_MED}),
        ("Rhodes, Athens, e1312", {EAST_MED}),
        ("Suez", {"Arabian Sea"}),
        ("Venice", {"Adriatic Sea"}),
    ],
)
def test_ports(places, zones):
    for place in words(places):
        assert set(at(place).port) == zones, place


@pytest.mark.rule("2.2.3.1", "2.2.3.3", "3.1.1")
def test_sea_and_coastal_hexes():
    for place in words("London, Southampton, Antwerp, Trondheim, Cherbourg, Calais, w3815"):
        assert at(place).zones == [NORTH_SEA]
    assert set(at("w3913").zones) == {ATLANTIC, NORTH_SEA}
    assert not {"w3815", "w2022", "w2026"} & LAND
    assert at("w2026").zones == [CENTRAL_MED]
    assert at("Reggio-di-Calabria").zones == [WEST_MED]


@pytest.mark.rule("2.2.3.6")
def test_every_sea_has_a_key_port_and_the_rule_s_examples_need_theirs():
    def key_ports(zone):
        return {hex_.name for hex_ in MAP.hexes.values() if hex_.key_port and zone in hex_.port}

    assert all(map(key_ports, MAP.zones))
    assert key_ports("North Atlantic") == {"Gibraltar"}  # Occupied France opens it to no Axis convoy
    assert key_ports("Central Mediterranean") == {"Malta"}


@pytest.mark.rule("2.2.3.6", "9.2")
def test_key_ports_ice_and_islands():
    assert at("Malta").key_port and at("Gibraltar").key_port and at("Malta").limited_stacking
    assert at("Leningrad").ice
    assert not on_foot("Malta") and not on_foot("Rhodes")
    assert on_foot("Palermo") and on_foot("Cagliari")


@pytest.mark.rule("3.1.1", "3.1.2", "10.2", "13.2.1")
def test_off_map_boxes():
    america, africa, east, asia = map(MAP.boxes.get, words("Eastern US/Canada, Africa, Middle East, Central Asia"))
    assert [box.faction for box in (america, africa, east, asia)] == ["western"] * 3 + ["soviet"]
    assert (america.country, america.zones, america.adjacent) == ("United States", [ATLANTIC], ["Africa"])
    assert ATLANTIC in africa.zones and "Eastern US/Canada" in africa.adjacent
    assert "Arabian Sea" in east.zones
    assert asia.hexes == [f"e{row}{28 - row % 2}" for row in range(28, 52)]
    assert {asia.country} == set(map(home, asia.hexes)) == {"Russia"}


@pytest.mark.rule("3.2")
def test_the_ground_of_the_overrun_example():
    path = words("Antwerp, Calais, Amiens, Reims, Verdun")
    for a, b in pairwise(path):
        assert at(b).terrain == "clear" and between(a, b) <= {"rail", "road"}
    assert not at("Amiens").city and not at("Verdun").city
    for place in words("Calais, Amiens, Reims"):
        assert not between("Lille", place) & {"mountain", "sea", "strait"}
    assert "river" in between("w3619", "Verdun")
    assert at("w3619").terrain in ROUGH


@pytest.mark.rule("3.1.1")
def test_the_ground_of_the_movement_example():
    assert [at(place).terrain for place in ("e3608", "e3707", "e3708")] == ["clear", "swamp", "swamp"]
    assert between("Kiev", "e3608") == between("e3608", "e3707") == set()
    assert between("Kiev", "e3708") == {"river"}
    assert at("Kiev").city


@pytest.mark.rule("4.2.5.1", "4.2.5.2", "4.2.5.3")
def test_the_ground_of_the_retreat_examples():
    for place in around("Leipzig") & around("Prague"):
        assert "mountain" in between("Prague", place)
    assert "e3210" in on_foot("Odessa") & on_foot("Nikolayev")
    assert {"e3310", "e3111", "e3212", "e3311"} <= on_foot("Nikolayev")
    assert not on_foot("Odessa") & on_foot("e3111")
    assert "strait" in between("Copenhagen", "Malmo")
    assert between("Copenhagen", "w4225") == {"sea"}
    assert {"w3725", "w3625", "w3525", "w3726"} <= on_foot("Breslau")


@pytest.mark.rule("8.2")
def test_the_ground_of_the_zone_of_control_example():
    assert {place for place in around("Cernauti") if "mountain" in between("Cernauti", place)} == {"e3206"}
    # A 3 MP infantry unit walks this way: two open hexes, and at most one river.
    assert at("e3207").terrain == at("e3307").terrain == "clear"
    crossed = [*between("e3107", "e3207"), *between("e3207", "e3307")]
    assert [kind for kind in crossed if kind not in ("rail", "road")] in ([], ["river"])


@pytest.mark.rule("10.2")
def test_supply_through_turkey():
    railway = reach("Berlin", along("rail"))
    assert "e2119" in free_trace("e1919") & railway
    asia = reach("e2119", along("rail", straits=False))
    assert AT["Ankara"] in asia and AT["Berlin"] not in asia
    assert AT["Istanbul"] in reach("Berlin", along("rail", straits=False))
    assert any(between("Istanbul", place) == {"strait", "rail"} for place in around("Istanbul") & asia)
    assert not any(along("rail")(place) for place in free_trace("e1819"))
    assert "e2019" in free_trace("e1819") & reach("e2119", along("road"))


@pytest.mark.rule("10.2")
def test_supply_through_the_levant_and_egypt():
    desert_road, levant_road = reach("Sollum", along("road")), reach("Haifa", along("road"))
    delta = reach("Suez", along("rail"))
    assert AT["Tobruk"] in desert_road and AT["Jerusalem"] in levant_road
    assert desert_road & delta and levant_road & delta and not desert_road & levant_road
    assert not free_trace("Damascus") & delta
    assert not along("rail")("Sollum")
    assert "e1306" in on_foot("Tobruk") & on_foot("e1206")
    assert "e1207" in on_foot("e1206") & on_foot("Sollum")
    assert not along("road", "rail")("e1206") and not along("road", "rail")("e1207")


@pytest.mark.rule("10.2")
def test_railways_to_germany():
    assert {AT["Taranto"], "e4207"} <= reach("Berlin", along("rail", straits=False))
    assert along("rail")("e4209")
    assert "e4208" in on_foot("e4209") & on_foot("e4207")


@pytest.mark.rule("2.3.2.4", "13.5", "13.7.2", "16.5.4", "16.7")
def test_borders():
    for name, other in [("Albania", "Greece"), ("Poland", "Russia"), ("Rhodes", "Turkey")]:
        assert any(borders(place, other) for place in hexes_of(name))
    for place in ("Luga", "Pskov"):
        assert home(place) == "Russia" and borders(place, "Baltic States")
    for place in ("Metz", "Strasbourg", "w3319"):
        assert home(place) == "France" and borders(place, "Germany")
    assert home("Krakow") == "Poland"
    assert hexes_of("Switzerland") == {AT["Bern"], AT["Zurich"]}
    frontier = hexes_of("Finnish Frontier")
    assert {"e4607", "e4707"} <= frontier
    assert len({frozenset(reach(start, lambda place: around(place) & frontier)) for start in frontier}) == 2


def test_east_prussia_is_cut_off_by_the_corridor_alone():
    germany = hexes_of("Germany")
    assert AT["Konigsberg"] not in reach("Berlin", lambda place: around(place) & germany)
    germany |= hexes_of("Polish Corridor")
    assert reach("Berlin", lambda place: around(place) & germany) == germany


@pytest.mark.parametrize(
    ("port", "areas"),
    [("London", "Britain"), ("Dublin", "Britain, Ireland"), ("Cagliari", "Italy"), ("Ajaccio", "France")],
)
def test_islands_are_islands(port, areas):
    island = reach(port, on_foot)
    assert set(map(home, island)) == set(words(areas))
    assert AT["Paris"] not in island
    assert (AT["London"] in island) == (port == "London")


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Finland", "Baltic States"),
        ("Denmark", "Sweden"),
        ("Italy", "Albania"),
        ("Spain", "Morocco"),
        ("Cyprus", "Turkey"),
    ],
)
def test_water_parts_neighbouring_shores(name, other):
    steps = [(a, b) for a in hexes_of(name) for b in on_foot(a) & hexes_of(other)]
    assert [step for step in steps if "strait" not in between(*step)] == []


def test_the_atlantic_is_open_water():
    assert not {f"w{row}{column:02}" for row in range(33, 52) for column in range(1, 10)} & LAND


def test_the_grid_is_whole_and_its_entries_agree():
    assert len(HEXES) == 42 * 55 - 21 and not any(f"e{row}28" in HEXES for row in range(11, 52, 2))
    assert len(MAP.areas) <= 96 and len(MAP.zones) <= 16
    for place, entry in HEXES.items():
        assert (entry.area in MAP.areas) == (place in LAND), place
        assert set(entry.port) <= set(entry.zones) <= MAP.zones.keys(), place
        assert entry.name or not (entry.city or entry.port or entry.strategic), place
        if place in LAND and not entry.port:
            assert {zone for other in around(place) - LAND for zone in at(other).zones} <= set(entry.zones), place
    assert [place for place in HEXES.keys() - LAND if not at(place).zones] == ["e4708"]  # Lake Ladoga
    names = Counter(entry.name for entry in HEXES.values() if entry.name)
    assert max(names.values()) == 1 and all(name.isascii() for name in names)


def test_hexsides_lie_between_land_hexes_and_do_not_clash():
    assert all(side <= LAND for sides in SIDES.values() for side in sides)
    barriers = Counter(side for kind in ("river", "canal", "mountain", "sea", "strait") for side in SIDES[kind])
    assert max(barriers.values()) == 1
    assert not SIDES["sea"] & (SIDES["rail"] | SIDES["road"])


def test_every_city_is_on_a_line_and_most_land_is_not():
    served = set().union(*SIDES["rail"], *SIDES["road"])
    assert [at(place).name for place in LAND - served if at(place).city] == []
    assert len(served & hexes_of("Russia")) < len(hexes_of("Russia")) / 2


def test_the_drawn_coast_agrees_with_the_hexes():
    assert ART["format"] == 1
    assert [place for place in LAND if not drawn_as_land(place)] == []
    assert not any(drawn_as_land(place) for place in ("w3814", "w3815", "w3816", "w3817", "w2022", "w2026", "e3110"))
    assert {label["text"] for label in ART["labels"] if label["kind"] == "sea"} == MAP.zones.keys()


def test_the_builder_names_the_geography_that_it_lacks(tmp_path):
    pytest.importorskip("shapely")
    pytest.importorskip("pyproj")
    command = [sys.executable, "-m", "tools.mapbuilder", str(tmp_path), "--out", str(tmp_path)]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "lacks land.geojson" in result.stderr and "Traceback" not in result.stderr
    assert not any(tmp_path.iterdir())
