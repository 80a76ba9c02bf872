"""Control, supply sources and supply lines."""

import pytest

from positions import FLIPPED, PLAIN, field, pick, position, row

FAR = ("unit", "german-infantry", "e3610")  # seven hexes down the railway from the German city
ROAD_HOME = ("Germany", "Italy", "Turkey", "Bulgaria", "Yugoslavia", "Hungary", "Rumania", "Greece")


def supplied(game, unit="unit"):
    return game.view().is_supplied(unit)


@pytest.mark.rule("Glossary")
def test_control_follows_presence_and_is_not_kept_after_leaving():
    game = field(
        ("unit", "german-infantry", "e3612"),
        ("air", "german-air", "e3412"),
        ("post", "german-infantry-detachment", "e3812", FLIPPED),
        ("depot", "russian-logistics", "e3401"),
    )
    places = ("e3612", "e3412", "e3812", "e3401", "e3603")
    assert [game.view().controller(at) for at in places] == ["axis", "soviet", "axis", "soviet", "axis"]
    pick(game, "stay", "e3611")
    assert game.view().controller("e3612") == "soviet"


@pytest.mark.rule("Glossary", "13.3.1", "13.4")
def test_control_of_dependents_and_of_conquered_and_neutral_countries():
    view = position(countries={"Germany": "axis", "Britain": "western"}, conquered={"Italy": "western"}).view()
    places = ("Malta", "Venice", "Tobruk", "Athens")
    assert [view.controller(at) for at in places] == ["western", "axis", "axis", None]


@pytest.mark.rule("10.1")
@pytest.mark.parametrize(
    ("kind", "more"), [("russian-air", {}), ("russian-infantry-detachment", FLIPPED), ("russian-logistics", {})]
)
def test_a_city_with_an_enemy_piece_is_no_source(kind, more):
    assert supplied(field(FAR))
    assert not supplied(field(FAR, ("enemy", kind, "e3603", more)))


@pytest.mark.rule("10.1", "13.3.1")
def test_only_its_own_home_country_supplies_a_unit():
    assert not supplied(field(("unit", "rumanian-infantry", "e3603"), minors=["Rumania"]))
    game = position(("unit", "french-infantry", "Algiers"), countries={"Germany": "axis", "France": "western"})
    assert not supplied(game)


@pytest.mark.rule("10.1", "13.8.1")
@pytest.mark.parametrize(("politics", "source"), [("ceded", True), ("dependents", False)])
def test_ceded_land_is_home_country_and_a_dependent_is_not(politics, source):
    game = field(
        ("unit", "german-infantry", "e3212"),
        hexes={"e3212": {"area": "Sweden", "city": "city"}},
        **{politics: {"Sweden": "Germany"}},
    )
    assert supplied(game) == source


@pytest.mark.rule("10.1", "10.2")
def test_central_asia_and_the_map_s_edge_supply_the_soviets():
    game = position(
        ("unit", "russian-infantry", "e5125"),
        ("box", "russian-infantry", "Central Asia"),
        ("german", "german-infantry", "e4326"),
    )
    assert supplied(game) and supplied(game, "box") and not supplied(game, "german")


@pytest.mark.rule("10.2")
@pytest.mark.parametrize(("at", "reaches"), [("e3410", True), ("e3310", False)])
def test_two_hexes_are_free_whatever_the_terrain(at, reaches):
    swamps = {f"e35{column:02}": {"terrain": "swamp"} for column in range(1, 15)}
    assert supplied(field(("unit", "german-infantry", at), hexes=swamps)) == reaches


@pytest.mark.rule("10.2")
def test_the_free_hexes_come_only_at_the_start():
    assert not supplied(field(FAR, hexsides={"rail": [row(36, 1, 5), row(36, 6, 14)]}))
    assert supplied(field(FAR, hexsides={"rail": [row(36, 1, 8)]}))


CUT = {
    "enemy air": ([("enemy", "russian-air", "e3606")], {}),
    "detachment": ([("enemy", "russian-infantry-detachment", "e3606", FLIPPED)], {}),
    "logistics marker": ([("enemy", "russian-logistics", "e3606")], {}),
    "zoc": ([("enemy", "russian-infantry", "e3706")], {}),
    "zoc over our markers": (
        [("enemy", "russian-infantry", "e3706"), ("a", "german-logistics", "e3606"), ("b", "german-infantry", "e3607")],
        {},
    ),
    "empty enemy city": ([], {"e3606": {"city": "city"}}),
    "enemy city under our air": ([("air", "german-air", "e3606")], {"e3606": {"city": "city"}}),
    "neutral land": ([], {"e3606": {"area": "Sweden"}}),
}


@pytest.mark.rule("10.2", "8.2", "13.4")
@pytest.mark.parametrize("obstacle", CUT)
def test_what_cuts_a_line(obstacle):
    units, hexes = CUT[obstacle]
    assert not supplied(field(FAR, *units, hexes=hexes))


OPEN = {
    "zoc negated": (
        [("enemy", "russian-infantry", "e3706"), ("a", "german-air", "e3606"), ("b", "german-infantry", "e3607")],
        {},
    ),
    "enemy air overhead": ([("enemy", "russian-air", "e3610")], {}),
    "city with a detachment": (
        [("post", "german-infantry-detachment", "e3606", FLIPPED)],
        {"hexes": {"e3606": {"city": "city"}}},
    ),
    "conquered city": ([], {"hexes": {"e3606": {"area": "Sweden", "city": "city"}}, "conquered": {"Sweden": "soviet"}}),
    "city of a dependent": (
        [],
        {"hexes": {"e3606": {"area": "Sweden", "city": "city"}}, "dependents": {"Sweden": "Russia"}},
    ),
}


@pytest.mark.rule("10.2", "8.2")
@pytest.mark.parametrize("case", OPEN)
def test_what_leaves_a_line_open(case):
    units, more = OPEN[case]
    assert supplied(field(FAR, *units, **more))


@pytest.mark.rule("10.2")
def test_an_empty_enemy_port_cuts_a_line():
    coast = PLAIN | {
        "zones": {"Baltic Sea": {}},
        "hexes": {"e3603": {"city": "city"}, "e3606": {"port": ["Baltic Sea"]}},
        "hexsides": {"rail": [row(36, 1, 14)]},
    }
    assert not supplied(position(FAR, map=coast))
    assert supplied(position(FAR, ("guard", "german-infantry", "e3606"), map=coast))


@pytest.mark.rule("10.2")
@pytest.mark.parametrize(("strait", "crosses"), [([], False), (["e3510 e3610"], True)])
def test_the_free_hexes_cross_a_strait_but_not_the_sea(strait, crosses):
    moat = ["e3509 e3510 e3511", "e3410 e3510 e3411", "e3610 e3510 e3611"]
    assert supplied(field(("unit", "german-infantry", "e3510"), hexsides={"sea": moat, "strait": strait})) == crosses


@pytest.mark.rule("10.2")
@pytest.mark.parametrize(
    ("links", "reaches"),
    [
        ("rail road road rail rail", True),
        ("rail road rail road rail", False),
        ("rail strait rail rail rail", True),
        ("rail strait rail strait rail", False),
        ("rail strait rail road rail", False),
        ("road strait rail rail rail", False),
    ],
)
def test_one_stretch_of_road_or_one_connected_strait(links, reaches):
    hexsides = {"rail": [], "road": [], "strait": []}
    for column, link in enumerate(links.split(), start=3):
        for feature in {link, "rail"} if link == "strait" else {link}:
            hexsides[feature].append(row(36, column, column + 1))
    assert supplied(field(FAR, hexsides=hexsides)) == reaches


@pytest.mark.rule("10.2")
@pytest.mark.parametrize(("at", "reaches"), [("e1919", True), ("e1819", False)])
def test_example_from_syria_by_way_of_istanbul(at, reaches):
    countries = dict.fromkeys(ROAD_HOME, "axis") | {"Russia": "soviet"}
    game = position(
        ("unit", "german-infantry", at),
        countries=countries,
        dependents={"Syria": "Germany"},
        ceded={"Austria": "Germany", "Czechoslovakia": "Germany"},
    )
    assert supplied(game) == reaches


@pytest.mark.rule("10.2")
@pytest.mark.parametrize(("at", "reaches"), [("Damascus", False), ("Port Said", True)])
def test_example_two_stretches_of_road_lie_between_damascus_and_tobruk(at, reaches):
    game = position(
        ("unit", "italian-infantry", at),
        ("port", "italian-infantry", "Tobruk"),
        countries={"Germany": "axis", "Italy": "axis", "Russia": "soviet"},
        dependents=dict.fromkeys(("Syria", "Palestine", "Egypt", "Trans-Jordan"), "Italy"),
        convoys={"axis": ["Central Mediterranean"]},
    )
    assert supplied(game) == reaches


def desert(*units, convoys):
    return position(
        ("US", "us", "e1206"),
        ("German", "german-infantry", "Tobruk"),
        *units,
        counters={
            "us": {"nation": "United States", "label": "Corps", "faces": [{"symbol": "infantry", "values": "2-2-3"}]}
        },
        countries={"Germany": "axis", "Italy": "axis", "Britain": "western", "United States": "western"},
        ceded={"Austria": "Germany"},
        convoys=convoys,
    )


@pytest.mark.rule("10.2", "10.1", "Glossary")
def test_example_lines_across_the_sea_from_suez_and_tobruk():
    convoys = {"western": ["Arabian Sea"], "axis": ["Central Mediterranean"]}
    suez = ("post", "british-infantry-detachment", "Suez", FLIPPED)
    game = desert(suez, convoys=convoys)
    assert game.view("western").in_enemy_zoc("e1306")
    assert supplied(game, "US") and supplied(game, "German")
    assert not supplied(desert(convoys=convoys), "US")  # a Dependent's port opens only to a unit or marker
    assert not supplied(desert(suez, convoys={}), "US") and not supplied(desert(suez, convoys={}), "German")


def shipped(port, zones, *units, **more):
    """Whether a British unit is supplied by sea, when `port` is its only way home."""
    countries = {"Germany": "axis", "Britain": "western"} | more.pop("countries", {})
    return supplied(
        position(("unit", "british-infantry", port), *units, countries=countries, convoys={"western": zones}, **more)
    )


@pytest.mark.rule("Glossary", "10.2")
def test_example_athens_is_an_open_port_while_greece_is_active():
    zones = ["Eastern Mediterranean", "Arabian Sea"]
    canal = [(at, "british-infantry", at) for at in ("Port Said", "Suez")]
    assert shipped("e2303", zones, *canal, countries={"Greece": "western"})
    assert not shipped("e2303", zones, *canal, conquered={"Greece": "western"})
    assert shipped("Athens", zones, *canal, conquered={"Greece": "western"})


@pytest.mark.rule("Glossary", "10.2")
def test_example_german_air_closes_brest():
    lands = {"conquered": {"France": "western"}}
    assert shipped("Brest", ["North Atlantic", "North Sea"], **lands)
    assert not shipped("Brest", ["North Atlantic", "North Sea"], ("air", "german-air", "Brest"), **lands)


@pytest.mark.rule("Glossary", "11.5")
@pytest.mark.parametrize(("weather", "open_"), [("storms", True), ("snow", False)])
def test_snow_closes_the_ice_port_of_leningrad(weather, open_):
    game = position(("unit", "german-infantry", "Leningrad"), convoys={"axis": ["Baltic Sea"]}, weather=weather)
    assert supplied(game) == open_


@pytest.mark.rule("11.1")
def test_example_apr_may_brings_mud_to_the_north_and_storms_to_the_desert():
    view = position(turn="Apr-May 1941").view()
    places = ("Berlin", "Tunis", "Tobruk", "Damascus", "w3815")
    assert [view.weather(at) for at in places] == ["mud", "mud", "storms", "storms", "clear"]
