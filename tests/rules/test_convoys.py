"""Placing convoys, and Port-to-Port movement."""

import pytest

from positions import FLIPPED, TWO, campaign, choices, move, moves, pick, skip_to, where
from seas import ATLANTIC, BALTIC, EAST_MED, MID_MED, NORTH_SEA, WEST_MED, convoys, places, send, station, war

LONDON = ("unit", "british-infantry", "London")
BREST, MALTA = "w3612", "w1824"


@pytest.mark.rule("2.2.3.6")
def test_example_the_italian_convoy_serves_the_whole_mediterranean():
    assert places(war(("convoy", "italian-convoy", "pool"))) >= {
        convoys(zone) for zone in (WEST_MED, MID_MED, EAST_MED)
    }


@pytest.mark.rule("2.2.3.6", "10.3")
def test_example_a_convoy_may_be_placed_under_an_enemy_fleet():
    game = war(
        ("convoy", "italian-convoy", "pool"),
        ("navy", "british-fleet", station(WEST_MED)),
        ("unit", "italian-infantry", "Rome"),
    )
    pick(game, convoys(WEST_MED), "supply")
    assert where(game, "convoy") == convoys(WEST_MED)


@pytest.mark.rule("2.2.3.6")
def test_occupied_france_does_not_bring_the_german_convoy_to_the_atlantic():
    game = war(
        ("convoy", "german-convoy", "pool"),
        ("unit", "german-infantry", BREST),
        dependents={"Occupied France": "Germany"},
    )
    assert places(game) == {convoys(NORTH_SEA), convoys(BALTIC)}


@pytest.mark.rule("2.2.3.6")
def test_example_a_us_convoy_enters_the_baltic_behind_an_escort():
    def baltic(*more):
        post = ("post", "us-infantry-detachment", "Copenhagen", FLIPPED)
        lanes = {"western": [ATLANTIC, NORTH_SEA]}
        return war(
            ("convoy", "us-convoy", "pool"), post, *more, faction="western", convoys=lanes, allies=["Denmark-Norway"]
        )

    assert convoys(BALTIC) not in places(baltic())
    game = baltic(("fleet", "us-fleet", "pool"))
    send(game, station(BALTIC), "escort")
    assert where(game, "fleet") == convoys(BALTIC) and convoys(BALTIC) in places(game)


@pytest.mark.rule("2.2.3.6")
def test_example_air_over_malta_allows_the_scratch_convoy():
    game = war(
        ("convoy", "axis-scratch-convoy", "pool"),
        ("air", "italian-air", "pool"),
        ("base", "italian-infantry", "Palermo"),
        ("guard", "british-infantry", "Malta"),
    )
    pick(game, MALTA)
    assert places(game) == {convoys(WEST_MED), convoys(MID_MED)}


@pytest.mark.rule("2.2.3.6")
@pytest.mark.parametrize(("garrison", "reaches"), [("us-infantry", True), ("british-infantry", False)])
def test_the_fleet_train_needs_a_box_or_a_key_port_in_us_hands(garrison, reaches):
    reach = places(war(("train", "us-fleet-train", "pool"), ("unit", garrison, "Gibraltar"), faction="western"))
    assert (convoys(ATLANTIC) in reach, convoys(WEST_MED) in reach) == (True, reaches)


@pytest.mark.rule("2.2.3.6")
@pytest.mark.parametrize(
    ("faction", "convoy", "garrison", "port", "zone"),
    [
        ("western", "us-fleet-train", "us-infantry", "Southampton", NORTH_SEA),
        ("western", "us-fleet-train", "us-infantry", "Suez", "Arabian Sea"),
        ("axis", "axis-scratch-convoy", "german-infantry", "Antwerp", NORTH_SEA),
        ("axis", "axis-scratch-convoy", "german-infantry", "Kiel", BALTIC),
        ("soviet", "soviet-scratch-convoy", "russian-infantry", "Leningrad", BALTIC),
        ("soviet", "soviet-scratch-convoy", "russian-infantry", "Sevastopol", "Black Sea"),
    ],
)
def test_a_key_port_serves_a_crossing_of_the_channel_and_of_the_other_seas(faction, convoy, garrison, port, zone):
    assert convoys(zone) in places(war(("convoy", convoy, "pool"), ("unit", garrison, port), faction=faction))


def voyage(*units, faction="western", **more):
    return war(*units, **{"segment": "operational movement", "faction": faction, "allies": ["France"]} | more)


@pytest.mark.rule("3.1.2")
def test_example_from_london_to_brest_under_german_air():
    units = [LONDON, ("ship", "british-convoy", convoys(NORTH_SEA))]
    game = voyage(*units, ("air", "german-air", station(NORTH_SEA)))
    move(game, "unit", BREST)
    assert where(game, "unit") == BREST
    assert BREST not in moves(voyage(*units, ("subs", "german-sub-fleet", station(NORTH_SEA))), "unit")


@pytest.mark.rule("3.1.2", "4.3")
def test_example_three_convoys_carry_a_unit_from_london_to_malta():
    ships = [
        ("a", "british-convoy", convoys(NORTH_SEA)),
        ("b", "french-convoy", convoys(ATLANTIC)),
        ("c", "british-convoy", convoys(WEST_MED)),
    ]
    garrisons = [(port, "british-infantry-detachment", port, FLIPPED) for port in ("Gibraltar", "Malta")]
    game = voyage(LONDON, ("second", "british-infantry", "London"), *ships, *garrisons)
    assert "Africa" in moves(game, "unit") and "Middle East" not in moves(game, "unit")
    move(game, "unit", MALTA)
    assert where(game, "unit", "a", "b", "c") == [MALTA, f"{NORTH_SEA} Used", f"{ATLANTIC} Used", f"{WEST_MED} Used"]
    assert BREST not in moves(game, "second")
    pick(game, "stay")
    skip_to(game, "move")
    assert MALTA in moves(game, "second", "reserve movement")


CARGOES = [
    ("italian-convoy", "italian-infantry", True),
    ("italian-convoy", "german-infantry", True),
    ("italian-convoy", "rumanian-expeditionary", True),
    ("german-convoy", "italian-infantry", False),
    ("german-convoy", "italian-expeditionary", True),
    ("axis-scratch-convoy", "italian-infantry", True),
]


@pytest.mark.rule("3.1.2")
@pytest.mark.parametrize(("ship", "cargo", "carried"), CARGOES)
def test_example_who_may_use_an_axis_convoy(ship, cargo, carried):
    game = voyage(
        ("unit", cargo, "Tobruk"),
        ("ship", ship, convoys(MID_MED)),
        faction="axis",
        segment="reserve movement",
        countries={"Germany": "axis", "Italy": "axis", "Rumania": "axis", "Britain": "western"},
    )
    assert ("w2426" in moves(game, "unit", "reserve movement")) == carried


@pytest.mark.rule("3.1.2")
@pytest.mark.parametrize(
    ("ship", "cargo", "carried"),
    [
        ("us-fleet-train", "us-army", True),
        ("us-fleet-train", "british-infantry", False),
        ("us-convoy", "us-army", False),
        ("us-convoy", "british-infantry", True),
    ],
)
def test_example_only_the_fleet_train_carries_an_army_and_only_a_us_one(ship, cargo, carried):
    game = voyage(("unit", cargo, "Africa", TWO if "army" in cargo else {}), ("ship", ship, convoys(ATLANTIC)))
    assert (BREST in moves(game, "unit")) == carried


@pytest.mark.rule("3.1.2")
def test_the_player_chooses_between_different_convoys():
    game = voyage(
        LONDON,
        ("a", "british-convoy", convoys(NORTH_SEA)),
        ("b", "french-convoy", convoys(NORTH_SEA)),
        ("other", "french-infantry", "Paris"),
    )
    move(game, "unit", BREST)
    assert choices(game, "choose convoy", "unit") == {"a", "b"}
    pick(game, "b")
    assert where(game, "a", "b") == [convoys(NORTH_SEA), f"{NORTH_SEA} Used"]


@pytest.mark.rule("3.1.2", "14.8")
@pytest.mark.parametrize(("ship", "boxes"), [("a", ["Used", "Convoys"]), ("b", ["Convoys", "Used"])])
def test_the_player_chooses_the_zone_between_two_multi_zone_ports(ship, boxes):
    game = voyage(
        ("unit", "british-infantry", "Plymouth"),
        ("a", "british-convoy", convoys(NORTH_SEA)),
        ("b", "british-convoy", convoys(ATLANTIC)),
        ("other", "french-infantry", "Paris"),
    )
    move(game, "unit", BREST, ship)
    assert where(game, "unit", "a", "b") == [BREST, f"{NORTH_SEA} {boxes[0]}", f"{ATLANTIC} {boxes[1]}"]


@pytest.mark.rule("3.1.2", "3.1.4", "11.4")
@pytest.mark.parametrize(("weather", "sails_on"), [("clear", True), ("storms", False)])
def test_a_unit_that_sails_out_of_an_ezoc_in_storms_stops_at_the_first_port(weather, sails_on):
    ships = [(zone, "british-convoy", convoys(zone)) for zone in (NORTH_SEA, ATLANTIC)]
    reach = moves(voyage(LONDON, *ships, ("foe", "german-infantry", "Southampton"), weather=weather), "unit")
    assert BREST in reach and ("Africa" in reach) == sails_on


@pytest.mark.rule("13.6.1.1", "3.1.2")
@pytest.mark.parametrize(
    ("state", "britain", "france", "ship", "carried"),
    [
        ("pre war", "appeasement", "appeasement", "british-convoy", False),
        ("pre war", "appeasement", "appeasement", "french-convoy", True),
        ("limited war", "appeasement", "appeasement", "british-convoy", True),
        ("limited war", "appeasement", "entente", "british-convoy", False),
        ("limited war", "war", "appeasement", "british-convoy", False),
        ("limited war", "appeasement", "war", "british-convoy", False),
        ("limited war", "war", "war", "british-convoy", True),
    ],
)
def test_example_policies_limit_french_use_of_a_british_troop_convoy(state, britain, france, ship, carried):
    game = voyage(
        ("unit", "french-infantry", "Marseille"),
        ("ship", ship, convoys(WEST_MED)),
        ("post", "french-infantry-detachment", "Algiers", FLIPPED),
        make=campaign,
        displays={"war": state, "postures": {"britain": britain, "france": france}},
    )
    assert (where(game, "post") in moves(game, "unit")) == carried


@pytest.mark.rule("13.6.1.1", "10.2", "14.8")
@pytest.mark.parametrize(
    ("state", "britain", "france", "ship", "supplied"),
    [
        ("pre war", "appeasement", "appeasement", "british-convoy", False),
        ("pre war", "appeasement", "appeasement", "french-convoy", True),
        ("limited war", "appeasement", "appeasement", "british-convoy", True),
        ("limited war", "war", "appeasement", "british-convoy", False),
        ("limited war", "appeasement", "war", "british-convoy", False),
        ("limited war", "armistice", "war", "british-convoy", True),
    ],
)
def test_policies_limit_the_use_of_a_supply_convoy(state, britain, france, ship, supplied):
    game = voyage(
        ("unit", "french-infantry", "Algiers"),
        ("other", "french-infantry", "Paris"),
        ("ship", ship, convoys(WEST_MED), FLIPPED),
        make=campaign,
        convoys={"western": []},
        displays={"war": state, "postures": {"britain": britain, "france": france}},
    )
    assert game.view().is_supplied("unit") == supplied


@pytest.mark.rule("13.6.1.1", "13.8.3")
@pytest.mark.parametrize(("posture", "carried"), [("war", True), ("isolationism", False)])
def test_a_multi_national_unit_needs_a_convoy_that_both_its_nations_may_use(posture, carried):
    game = voyage(
        ("unit", "western-airborne", "London"),
        ("other", "french-infantry", "Paris"),
        *[(zone, "british-convoy", convoys(zone)) for zone in (NORTH_SEA, ATLANTIC)],
        make=campaign,
        convoys={"western": [NORTH_SEA, ATLANTIC]},
        segment="reserve movement",
        displays={"war": "limited war", "postures": {"united states": posture}},
    )
    assert ("Africa" in moves(game, "unit", "reserve movement")) == carried


@pytest.mark.rule("3.1.2")
def test_one_unit_in_a_phase_passes_the_kiel_canal_to_a_convoy():
    game = voyage(
        *[(name, "german-infantry", "Hamburg") for name in ("unit", "second")],
        *[(name, "german-convoy", convoys(BALTIC)) for name in ("a", "b")],
        faction="axis",
    )
    far = game._rules.names.places[game._rules.names.place("Konigsberg")]
    move(game, "unit", far)
    assert where(game, "unit") == far and far not in moves(game, "second")


@pytest.mark.rule("3.1.2", "5")
def test_no_reserve_sails_into_a_zone_of_control():
    units = [LONDON, ("ship", "british-convoy", convoys(NORTH_SEA)), ("foe", "german-infantry", "w3613")]
    assert BREST in moves(voyage(*units), "unit")
    assert BREST not in moves(voyage(*units, segment="reserve movement"), "unit", "reserve movement")
