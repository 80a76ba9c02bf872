"""The shipped map against what the rulebook says of it, read straight from its file."""

from collections import Counter
from pathlib import Path

import pytest

from tkenv import games
from tkenv.files import read_toml, validate
from tkenv.games.supreme_commander.pack.map_spec import MapSpec
from tkenv.games.supreme_commander.rules.lands import AREAS, LANDS, NATIONS
from tkenv.games.supreme_commander.rules.numbering import BOXES, GRID, NUMBERING, ZONES
from tkenv.hexmap.numbering import links
from tkenv.render.outlines import outlines

rule = pytest.mark.supreme
DATA = Path(games.__file__).parent / "supreme_commander" / "data"
MAP = validate(MapSpec, read_toml(DATA / "supreme-europe.toml"), "supreme-europe.toml")
HEXES = MAP.hexes
SIDES = {kind: {frozenset(link) for each in chains for link in links(each)} for kind, chains in MAP.hexsides}
NAMED = {entry.name: number for number, entry in HEXES.items() if entry.name}
CITIES = {number for number, entry in HEXES.items() if entry.city}
AREA = {number: entry.area for number, entry in HEXES.items() if entry.area}
NATION = {number: NATIONS[LANDS[area].nation] for number, area in AREA.items()}
ON_RAIL: set[str] = set().union(*SIDES["rail"])
BALTIC, NORTH_SEA, ATLANTIC, WESTERN, EASTERN, BLACK_SEA, GULF = ZONES


def at(place: str) -> str:
    return NAMED.get(place, place)


def places(text: str) -> set[str]:
    """Read "Paris 2240 Le_Havre"."""
    return {at(word.replace("_", " ")) for word in text.split()}


def beside(place: str) -> set[str]:
    return {NUMBERING.name(each) for each in GRID.neighbours(NUMBERING.index(at(place))) if each is not None}


def distance(a: str, b: str) -> int:
    return GRID.distance(NUMBERING.index(at(a)), NUMBERING.index(at(b)))


def has(kind: str, a: str, b: str) -> bool:
    return frozenset((at(a), at(b))) in SIDES[kind]


def overland(place: str) -> set[str]:
    """The land hexes next to it with no sea between."""
    return {
        each for each in beside(place) & set(AREA) if not has("sea", place, each) and not has("strait", place, each)
    }


def reach(start: str, *, by_rail: bool = False, barred: frozenset[str] = frozenset()) -> set[str]:
    """Where one can get to without crossing the sea or a strait."""
    found, frontier = {at(start)}, [at(start)]
    while frontier:
        here = frontier.pop()
        onward = {each for each in overland(here) - found - barred if not by_rail or has("rail", here, each)}
        found |= onward
        frontier += onward
    return found


def hexes_of(*areas: str) -> set[str]:
    return {number for number, area in AREA.items() if area in areas}


def home(nation: str) -> set[str]:
    return {number for number, area in AREA.items() if NATION[number] == nation and LANDS[area].home}


def msp(hexes: set[str]) -> dict[str | None, int]:
    return {HEXES[number].name: HEXES[number].msp for number in hexes if HEXES[number].msp}


def test_every_hex_is_whole() -> None:
    assert (MAP.name, len(HEXES)) == ("supreme-europe", len(GRID))
    for number, entry in HEXES.items():
        assert (entry.area is None) == (entry.terrain in ("sea", "prohibited")), number
        assert entry.city or not (entry.port or entry.capital or entry.victory or entry.msp), number
        assert not entry.city or (entry.name and entry.area), number
        assert entry.terrain == "sea" or bool(entry.zones) == entry.port, number
    assert set(AREA.values()) == set(AREAS[1:])
    assert len(NAMED) == sum(entry.name is not None for entry in HEXES.values())
    assert len(CITIES) <= 180


def test_hexsides_join_land_and_have_one_kind_of_water() -> None:
    assert all(between <= set(AREA) for sides in SIDES.values() for between in sides)
    waters = Counter(between for kind, sides in SIDES.items() if kind != "rail" for between in sides)
    assert max(waters.values()) == 1


def test_the_art_has_coasts_and_names() -> None:
    art = outlines(DATA, MAP.name)
    assert art["land"] and art["lakes"]
    assert {*ZONES, "Germany", "USSR", "Libya"} <= {label.text for label in art["labels"]}


def test_boxes_lie_apart_and_out_of_the_way() -> None:
    for name, number in MAP.boxes.items():
        assert number not in AREA, name
        assert name not in ZONES or HEXES[number].zones == [name]
        assert all(distance(number, MAP.boxes[other]) >= 3 for other in BOXES if other != name), name


@rule("3.3", "6.0", "7.2", "9.1.8", "15.1.1", "19.3", "19.4")
def test_cities_lie_at_their_printed_numbers() -> None:
    printed = """Bergen 1134 Norway, Oslo 1233 Norway, Copenhagen 1732 Denmark, Danzig 1928 Danzig Corridor,
        London 2041 United Kingdom, Posen 2129 Poland, Rotterdam 2137 Netherlands, Antwerp 2239 Belgium,
        Cherbourg 2242 France, Le_Havre 2340 France, Brest 2345 France, Kiev 2421 USSR, Paris 2440 France,
        Krakow 2528 Poland, Metz 2537 France, Rostov 2714 USSR, Bordeaux 2844 France, Zagreb 3031 Yugoslavia,
        Belgrade 3228 Yugoslavia, Marseille 3239 Southern France, Durazzo 3629 Albania, Cagliari 3737 Sardinia,
        Gibraltar 3750 Gibraltar, Algiers 3942 Algeria, Athens 4025 Greece, Rhodes 4221 Rhodes, Khania 4225 Greece,
        Malta 4233 Malta, Basra 4503 Iraq-Iran, Tripoli 4635 Libya, Tobruk 4724 Libya"""
    for name, number, area in (each.split(maxsplit=2) for each in printed.split(",")):
        assert (HEXES[number].name, AREA[number], HEXES[number].city) == (name.replace("_", " "), area, True)
        assert HEXES[number].source != "reconstructed"


@rule("7.2", "9.1.6", "9.1.7", "17.5.1", "19.2", "19.4")
@pytest.mark.parametrize(
    ("area", "names"),
    [
        ("Germany", "Berlin Essen Bremen Hamburg Kiel Prague"),
        ("East Prussia", "Konigsberg"),
        ("Italy", "Rome Venice Genoa Palermo Messina"),
        ("United Kingdom", "Bristol Liverpool Scapa_Flow"),
        ("Southern France", "Lyon"),
        ("USSR", "Moscow Leningrad Stalingrad Sevastopol Minsk Smolensk Dnepropetrovsk Kharkov Odessa Batum"),
        ("Baltic States", "Riga Tallinn"),
        ("Eastern Poland", "Lvov"),
        ("Romania", "Bucharest Ploesti"),
        ("Egypt", "Alexandria Cairo Suez"),
        ("Syria", "Beirut Damascus"),
    ],
)
def test_named_cities_lie_in_their_countries(area: str, names: str) -> None:
    assert places(names) <= hexes_of(area) & CITIES


@rule("20.0")
def test_victory_locations() -> None:
    listed = {
        "USSR": "Astrakhan Baku Kiev Leningrad Moscow Rostov Sevastopol Stalingrad Voronezh",
        "Turkey": "Ankara Istanbul", "Belgium": "Antwerp", "Greece": "Athens", "Iraq-Iran": "Basra",
        "Yugoslavia": "Belgrade", "Germany": "Berlin", "Hungary": "Budapest", "Egypt": "Cairo", "Syria": "Damascus",
        "Gibraltar": "Gibraltar", "Finland": "Helsinki", "United Kingdom": "London", "Spain": "Madrid",
        "Norway": "Oslo", "France": "Paris", "Romania": "Ploesti", "Italy": "Rome", "Netherlands": "Rotterdam",
        "Sweden": "Stockholm", "Libya": "Tobruk", "Tunisia": "Tunis", "Poland": "Warsaw",
    }  # fmt: skip
    found = {number: entry.area for number, entry in HEXES.items() if entry.victory}
    assert found == {number: area for area, names in listed.items() for number in places(names)}
    assert len(found) == 32


@rule("2.2", "17.8")
def test_each_nation_but_luxembourg_has_one_capital_at_home() -> None:
    capitals = [number for number, entry in HEXES.items() if entry.capital]
    assert sorted(NATION[number] for number in capitals) == sorted(set(NATION.values()) - {"Luxembourg"})
    assert all(LANDS[AREA[number]].home for number in capitals)
    assert len(hexes_of("Luxembourg")) == 1
    assert not hexes_of("Luxembourg") & CITIES


@rule("2.2", "12.4")
def test_the_frisian_islands_are_sea() -> None:
    assert all((HEXES[number].terrain, HEXES[number].zones) == ("sea", [NORTH_SEA]) for number in ("1835", "1937"))


@rule("3.3")
def test_krakow_has_two_polish_neighbours() -> None:
    assert beside("Krakow") & home("Poland") == {"2428", "2527"}


@rule("6.0", "15.1.1")
def test_denmark() -> None:
    assert overland("1733") == {"1633", "1634", "1734", "1834"}
    assert has("strait", "1733", "Copenhagen")
    assert at("Berlin") in reach("1733", by_rail=True)
    assert not overland("Copenhagen")


@rule("7.2")
def test_the_railways_of_the_italian_islands() -> None:
    assert at("Messina") in reach("Palermo", by_rail=True)
    assert HEXES[at("Palermo")].port and HEXES[at("Cagliari")].port
    assert not hexes_of("Sardinia") & ON_RAIL


@rule("7.2", "12.1")
def test_railways_join_the_cities_of_each_land_mass() -> None:
    assert not SIDES["rail"] & (SIDES["sea"] | SIDES["strait"])
    assert not hexes_of("Libya", "Switzerland") & ON_RAIL
    continent = reach("Berlin") - hexes_of("Switzerland")
    assert continent & CITIES <= reach("Berlin", by_rail=True)
    assert reach("London") & CITIES <= reach("London", by_rail=True)
    assert reach("Oslo") & CITIES <= reach("Oslo", by_rail=True)
    assert hexes_of("Morocco", "Algeria", "Tunisia") & CITIES <= reach("Tunis", by_rail=True)
    assert hexes_of("Egypt") & CITIES <= reach("Cairo", by_rail=True)


@rule("7.2.1")
def test_several_railways_reach_the_soviet_east_edge() -> None:
    assert len({number for number in reach("Moscow", by_rail=True) & home("USSR") if number.endswith("01")}) >= 3


@rule("8.0")
def test_rivers_freeze_within_the_cold_nations_but_not_on_their_borders() -> None:
    cold = [{name} for name in ("USSR", "Finland", "Sweden", "Norway", "Baltic States")]
    assert all({NATION[number] for number in between} in cold for between in SIDES["freezing_river"])
    assert not any({NATION[number] for number in between} in cold for between in SIDES["river"])
    assert has("river", "Odessa", "2921")  # the Dniester
    assert has("freezing_river", "3308", "3208")  # the Kura


@rule("9.1.6", "9.1.7", "9.1.8", "11.3", "17.1", "17.5.1", "17.7.1", "17.16", "22.0")
def test_known_msp_values() -> None:
    assert msp(home("Turkey")) == {"Ankara": 20, "Adana": 5, "Istanbul": 5}
    assert msp(home("Poland")) == {"Warsaw": 5, "Krakow": 5}
    assert msp(places("Liverpool Le_Havre Riga")) == {"Liverpool": 10, "Le Havre": 5, "Riga": 5}
    assert all(HEXES[number].msp for number in places("London Bristol Marseille Algiers Tunis Beirut Rome"))
    assert not msp(hexes_of("Morocco"))
    assert set(msp(home("Romania"))) == {"Bucharest", "Ploesti"}
    assert len(msp(home("Italy"))) > 1


@rule("9.1.1", "9.1.6")
def test_msp_hexes_fit_the_incomes() -> None:
    for nation, income in {"Germany": 90, "Italy": 30, "United Kingdom": 70, "France": 55}.items():
        assert sum(msp({number for number in NATION if NATION[number] == nation}).values()) <= income
    assert {nation for nation in NATION.values() if not msp(home(nation))} == {"Luxembourg", "Switzerland"}
    held = "Poland Belgium Netherlands Denmark Norway Yugoslavia Greece Hungary Romania Bulgaria Finland France"
    assert sum(msp(hexes_of(*held.split())).values()) == 115  # Germany's conquests and allies of June 1941


@rule("9.1.10", "19.2")
def test_factories() -> None:
    found = {number: entry.msp for number, entry in HEXES.items() if entry.factory}
    assert found == dict.fromkeys(places("Kiev Minsk Dnepropetrovsk Smolensk Sevastopol"), 5)


@rule("9.2.1")
def test_eight_ports_lie_on_two_sea_zones() -> None:
    assert {entry.name: set(entry.zones) for entry in HEXES.values() if len(entry.zones) > 1} == {
        **{name: {ATLANTIC, NORTH_SEA} for name in ("London", "Antwerp", "Scapa Flow")},
        **{name: {NORTH_SEA, BALTIC} for name in ("Kiel", "Copenhagen")},
        "Gibraltar": {ATLANTIC, WESTERN},
        "Malta": {WESTERN, EASTERN},
        "Istanbul": {EASTERN, BLACK_SEA},
    }


@rule("9.2.1", "12.2.2", "12.2.3", "15.1.2")
def test_the_sea_zones_of_other_ports() -> None:
    ports = {
        NORTH_SEA: "Bremen Oslo",
        ATLANTIC: "Bristol",
        WESTERN: "Genoa Rome",
        EASTERN: "Tobruk Suez",
        GULF: "Basra",
    }
    assert all(HEXES[number].zones == [zone] for zone, names in ports.items() for number in places(names))


@rule("12.2.1")
def test_sea_zones_touch_only_their_neighbours_in_the_row() -> None:
    afloat = {number: entry.zones for number, entry in HEXES.items() if entry.terrain == "sea"}
    touching = {frozenset(afloat[a] + afloat[b]) for a in afloat for b in beside(a) if b in afloat}
    assert {pair for pair in touching if len(pair) > 1} == {
        frozenset((NORTH_SEA, ATLANTIC)),
        frozenset((WESTERN, EASTERN)),
    }
    assert all(bool(afloat[a]) == bool(afloat[b]) for a in afloat for b in beside(a) if b in afloat)


@rule("10.2.1", "11.1", "19.2")
def test_air_zones() -> None:
    def fronts(hexes: set[str]) -> set[str]:
        return {HEXES[number].front for number in hexes}

    assert fronts(home("Germany") & CITIES) == {"West", "East"}
    assert fronts(home("Finland") | home("Romania") | home("USSR") | home("Poland") | places("Konigsberg")) == {"East"}
    assert fronts(home("Italy") | home("Turkey") | hexes_of("Libya", "Egypt", "Iraq-Iran")) == {"South"}
    assert fronts(home("United Kingdom") | hexes_of("France") | places("Berlin")) == {"West"}


@rule("12.1", "13.2.1")
def test_the_suez_canal_is_crossed_only_at_its_strait() -> None:
    assert at("Haifa") not in reach("Cairo")
    assert places("Suez Tobruk Tripoli Tunis Casablanca") <= reach("Cairo")
    (crossing,) = (between for between in SIDES["strait"] if between & reach("Cairo"))
    assert at("Suez") in crossing and crossing & reach("Haifa")


@rule("12.1")
def test_islands_are_cut_off() -> None:
    assert reach("London") <= home("United Kingdom")
    assert reach("Dublin") <= home("Ireland") | home("United Kingdom") - reach("London")
    assert not set().union(*SIDES["strait"]) & (reach("London") | reach("Dublin"))
    for port in ("Malta", "Rhodes", "Cagliari", "Ajaccio", "Famagusta"):
        assert reach(port) == hexes_of(AREA[at(port)])
    assert reach("Khania") == {"4225", "4224"}
    assert at("Rome") not in reach("Palermo")
    assert at("Copenhagen") not in reach("Berlin")


def test_no_land_is_out_of_reach() -> None:
    ports = [number for number, entry in HEXES.items() if entry.port]
    found: set[str] = set()
    for port in ports:
        found |= set() if port in found else reach(port)
    assert set(AREA) - found == {"3642"}  # Majorca


@rule("12.4")
def test_the_historical_beaches_have_a_sea_hex_beside_them() -> None:
    beaches = "2341 Calais 2040 Portsmouth 4034 Syracuse Naples 3238 Oslo Bergen Oran Algiers Casablanca 3434"
    for beach in places(beaches):
        assert beach in AREA and any(HEXES[each].terrain == "sea" and HEXES[each].zones for each in beside(beach))


@rule("13.2.1", "17.5")
def test_the_maginot_line() -> None:
    assert {number for number in home("France") if beside(number) & home("Germany")} == {"2536", "2636", "2736"}
    assert (HEXES["2536"].terrain, AREA["2535"]) == ("mountain", "Germany")
    assert has("river", "2535", "2536")


@rule("15.1.1")
def test_the_railway_south_of_kharkov() -> None:
    assert {"2515", "2516"} <= beside("Kharkov") and at("Kharkov") < "2500"
    assert has("rail", "2516", "2515")
    assert "2516" in reach("Kiev", by_rail=True, barred=frozenset(CITIES - places("Kiev Rostov")))


@rule("17.4", "17.11", "17.12")
def test_the_lands_that_change_hands() -> None:
    assert hexes_of("Danzig Corridor") == {"1928", "2029"}
    assert at("Konigsberg") not in reach(
        "Berlin", barred=frozenset(home("Poland") | home("Baltic States") | home("USSR"))
    )
    assert 2 <= len(hexes_of("Karelia")) <= 3 and overland("Leningrad") & hexes_of("Karelia")
    assert len(hexes_of("Bessarabia")) >= 4
    assert all(overland(number) & hexes_of("USSR") for number in hexes_of("Bessarabia"))


@rule("19.3", "19.4")
@pytest.mark.parametrize(
    ("nations", "hexes"),
    [
        (["France"], "2240 2542 2644 3141"),
        (["Belgium"], "2338"),
        (["Italy"], "3235 3333 3433 3434 3533 4824 4825"),
        (["Finland"], "1021 1122"),
        (["USSR"], "1119 1220 1321 1521 1619 1620 1719 1818 1919 2019 2422 2621 2622 2821"),
        (["USSR"], "1622 1720 1921 2020 2022 2120 2222"),
        (["Baltic States"], "1322 1523"),
        (["Poland"], "2223 2423 2424 2624"),
        (["Hungary", "Romania"], "2723 2725 2823 2921 2922 3021 3022"),
    ],
)
def test_set_up_hexes_are_open_country(nations: list[str], hexes: str) -> None:
    assert all(NATION[number] in nations and number not in CITIES for number in hexes.split())


@rule("19.3")
def test_the_siege_of_tobruk() -> None:
    assert {"4824", "4825"} <= overland("Tobruk") & hexes_of("Libya")
    assert at("Calais") == "2240"
    assert len(home("Italy") & CITIES) >= 6


@rule("19.4")
def test_the_fronts_of_1944() -> None:
    assert at("Genoa") not in reach("Naples", barred=frozenset(places("Rome 3333")))
    assert at("Naples") not in reach("Rome", barred=frozenset(places("3433 3434")))
    soviet = places("Leningrad 1321 1521 1620 1719 Smolensk 1919 2019 2422 2423 2622 2821 Odessa Kiev")
    axis = places("1322 1622 1720 1921 2020 2120 2222 2223 2424 2624 2723 2921 3021 Minsk Lvov Riga Tallinn")
    for row in {number[:2] for number in soviet} & {number[:2] for number in axis}:
        assert max(n for n in soviet if n[:2] == row) < min(n for n in axis if n[:2] == row)


@rule("22.0")
def test_the_polish_campaign() -> None:
    assert distance("Konigsberg", "Warsaw") == 3
    assert any(has("river", "Warsaw", each) for each in beside("Warsaw"))
    assert not any(has("river", "Krakow", each) for each in beside("Krakow"))
    rivers = {number for between in SIDES["river"] if between & home("Germany") for number in between}
    assert any(distance("Posen", number) <= 2 for number in rivers & hexes_of("Poland"))
