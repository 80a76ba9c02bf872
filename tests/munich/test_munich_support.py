"""Air missions and naval operations."""

import pytest

from munich_positions import (
    AIR,
    AIRLIFT,
    CHARTS,
    FLAK,
    FLEET,
    MARINES,
    SEA,
    SHIPS,
    TANKS,
    WEAK_AIR,
    attack,
    choose,
    happened,
    land,
    move,
    offered,
    play,
    position,
    row,
    unit,
    wait,
    whereabouts,
)

rule = pytest.mark.munich
ARMIES = unit("G0", "0109"), unit("C0", "1209")


def skies(*units, **more):
    return position(*units, *ARMIES, **{"at": "air missions"} | more)


def in_range(game, name="GAir"):
    return offered(play(game, name, "elsewhere"))


@rule("16.0", "16.1", "16.2", "16.3", "2.5.4")
def test_example_an_air_unit_flies_its_range_from_a_city_at_home_or_held_by_its_nation():
    hexes = in_range(skies(unit("GAir", **AIR), unit("C1", "0705")))
    assert "0905" in hexes and "1005" not in hexes
    assert "1205" in in_range(skies(unit("GAir", **AIR), unit("G1", "1005")))
    assert "1205" not in in_range(skies(unit("GAir", **AIR), unit("I1", "1005"), axis=["Italy"]))


@rule("16.3", "16.8.2")
@pytest.mark.parametrize("more", [{"terror": ["0305"]}, {}])
def test_no_launch_from_a_terrorized_city_or_an_enemy_zone_of_control(more):
    game = skies(unit("GAir", **AIR), unit("C1", "1101" if more else "0405"), **more)
    assert game.view().decision_kind == "move"


@rule("16.3", "5.1", "5.4")
def test_neutral_skies_are_closed_except_to_an_invader():
    wall = [f"05{number:02}" for number in range(1, 10)]
    assert max(in_range(skies(unit("GAir", **AIR), hexes=land("Switzerland", *wall)))) == "0409"
    game = skies(unit("GAir", **AIR), hexes=land("Netherlands", *wall))
    assert max(in_range(game)) == "0509" and play(game, "0505").view().status("Netherlands") == "allied"


@rule("16.5", "16.4")
def test_one_air_unit_to_a_hex_and_all_return_after_combat():
    game = play(skies(unit("GAir", **AIR), unit("GAir2", **AIR), unit("C1", "0705")), "GAir", "0705", "GAir2")
    assert "0705" not in offered(game)
    play(game, "stay", "stay", "stay")
    assert (game.to_move, whereabouts(game, "GAir"), whereabouts(game, "GAir2")) == ("allied", "utilized", "available")


def intercepted(result, ours=AIR, theirs=AIR):
    charts = CHARTS | {"interception": [" ".join([result] * 3)] * 6}
    game = skies(unit("GAir", **ours), unit("CAir", **theirs), unit("C1", "0705"), charts=charts)
    return play(game, "GAir", "0705", "CAir")


@rule("16.6", "16.6.1")
@pytest.mark.parametrize(
    ("result", "quarry", "interceptor"),
    [
        ("AE", "0705", "eliminated"), ("AL", "0705", "utilized*"), ("DB", "utilized", "utilized"),
        ("DE", "eliminated", "utilized"), ("DL", "0705*", "utilized"), ("ML", "0705*", "utilized*"),
    ],
)  # fmt: skip
def test_each_result_of_an_interception(result, quarry, interceptor):
    game = intercepted(result)
    assert (whereabouts(game, "GAir"), whereabouts(game, "CAir")) == (quarry, interceptor)


@rule("16.6")
@pytest.mark.parametrize(
    ("quarry", "interceptor", "column"),
    [(WEAK_AIR, AIR, "+1"), (AIR, AIR, "+0"), (AIR, WEAK_AIR, "-1"), (AIR | {"values": "0-6"}, AIR, "+1")],
)
def test_example_the_column_is_the_differential_within_limits(quarry, interceptor, column):
    assert happened(intercepted("DB", quarry, interceptor), "dogfight")[0]["column"] == column


@rule("16.6.1")
def test_an_air_unit_that_interception_reduces_to_zero_stays_down():
    game = intercepted("DL", WEAK_AIR)
    game.set_dice(1)
    while game.view().turn == "October I 1938":
        play(game, min(offered(game, "option") & {"done", "stay"}))
    assert whereabouts(game, "GAir") == "utilized*"


@rule("16.6.1")
def test_a_grounded_air_unit_may_fly_as_soon_as_it_is_refitted():
    game = intercepted("DL", WEAK_AIR)
    game._state.armies[0].points = 2
    game.set_dice(1)
    assert whereabouts(play(wait(game, "mobilize"), "GAir"), "GAir") == "available"


@rule("16.2", "4.0")
def test_an_allied_interceptor_is_available_again_but_flies_no_second_mission_in_the_game_turn():
    charts = CHARTS | {"interception": ["DB DB DB"] * 6}
    air = unit("GAir", **AIR), unit("CAir", **AIR), unit("CAir2", **AIR)
    game = play(skies(*air, unit("C1", "0705"), charts=charts, turn=2), "GAir", "0705", "CAir")
    game.set_dice(1)
    wait(game, "launch")
    assert (game.to_move, game.view().turn) == ("allied", "October II 1938")
    assert (whereabouts(game, "CAir"), offered(game, "unit")) == ("available", {"CAir2"})
    play(wait(play(game, "done"), "launch"), "GAir", "0705")
    assert (game.view().turn, offered(game, "unit")) == ("October III 1938", {"CAir", "CAir2"})


@rule("20.0", "16.8")
@pytest.mark.parametrize(("storms", "column"), [(False, "2"), (True, "1")])
def test_storms_cost_a_raid_on_russia_a_column(storms, column):
    city = land("Soviet Union", "0705", city="city")
    game = skies(unit("GAir", **AIR), hexes=city, allied=["Soviet Union"], storms=storms)
    assert happened(play(game, "GAir", "0705", "city"), "bombing")[0]["column"] == column


def bombed(result, aim, *units):
    charts, city = CHARTS | {"terror": [" ".join([result] * 3)] * 6}, {"0705": {"city": "city"}}
    return play(skies(unit("GAir", **AIR), *units, charts=charts, hexes=city), "GAir", "0705", aim)


@rule("16.8", "16.8.1", "16.7")
@pytest.mark.parametrize(
    ("result", "guard", "air", "terror"),
    [
        ("none", FLAK, "utilized", False),
        ("defiance", {}, "utilized*", False),
        ("flak", {}, "utilized", False),
        ("flak", FLAK, "utilized*", False),
        ("terror", FLAK, "utilized", True),
    ],
)
def test_each_result_of_bombing_a_city(result, guard, air, terror):
    game = bombed(result, "city", unit("C1", "0705", **guard))
    assert (whereabouts(game, "GAir"), game.view().is_terrorized("0705"), whereabouts(game, "C1")) == (
        air,
        terror,
        "0705",
    )


@rule("16.8", "16.8.1")
def test_the_bomber_picks_the_unit_that_terror_reduces():
    game = bombed("terror", "units", unit("C1", "0705"), unit("C2", "0705"))
    assert game.to_move == "axis" and whereabouts(play(game, "C1"), "C1") == "0705*"
    assert not game.view().is_terrorized("0705")


@rule("16.10", "16.10.1")
def test_an_airlift_flies_one_small_unit_on_foot_to_a_safe_city():
    cities = {"0101": {"city": "city"}, "0605": {"city": "city"}, "0501": {"city": "city"}, "0909": {"city": "city"}}
    units = (
        unit("GLift", **AIRLIFT),
        unit("G1", "0305"),
        unit("G2", "0305", **TANKS),
        unit("G3", "0305"),
        unit("C1", "0705"),
    )
    game = play(skies(*units, hexes=cities | {"0201": {"city": "city"}}, terror=["0501"]), "GLift", "0305", "transport")
    assert "air" not in offered(choose(game.clone(), "G2"), "option")
    assert offered(move(game, "G1", "air")) == {"0101", "0201"}
    play(game, "0101")
    assert (whereabouts(game, "G1"), whereabouts(game, "GLift")) == ("0101", "utilized")
    assert "air" not in offered(choose(game, "G3"), "option")


@rule("16.10.2", "14.1")
def test_air_supply_reaches_the_target_and_its_neighbours():
    units = unit("GLift", **AIRLIFT), unit("G1", "0903"), unit("G2", "1003"), unit("G3", "1103")
    game = play(skies(*units), "GLift")
    assert "0803" not in offered(game) and offered(game, "option") == {"stay"}
    view = play(game, "0903").view()
    assert [view.is_supplied(name) for name in ("G1", "G2", "G3")] == [True, True, False]


def coast(*units, sea="Baltic Sea", hexes=None, **more):
    """Row 01 is sea. Row 02 is its coast, with ports in 0202, 0402 and 0902."""
    shore = {number: SEA | {"seas": [sea]} for number in row(1, 1, 12)} | {
        number: {"seas": [sea]} for number in row(2, 1, 12)
    }
    for number in ("0202", "0402", "0902"):
        shore[number] = {"seas": [sea], "port": True, "city": "city"}
    for number, stated in (hexes or {}).items():
        shore[number] = shore.get(number, {}) | stated
    return position(*units, *ARMIES, hexes=shore, **more)


@rule("18.0", "18.2", "18.2.1")
def test_a_transport_takes_three_corps_between_the_same_two_ports():
    units = [unit(f"G{number}", "0202") for number in (1, 2, 3)]
    game = coast(
        unit("GShips", **SHIPS), *units, unit("G4", "0202", size="army"), unit("G5", "0402"), unit("G6", "0302")
    )
    assert "sea" not in offered(choose(game.clone(), "G6"), "option")
    assert offered(move(game, "G1", "sea")) == {"0402", "0902"}
    play(game, "0902")
    assert all("sea" not in offered(choose(game.clone(), name), "option") for name in ("G4", "G5"))
    assert [whereabouts(move(game, name, "sea"), name) for name in ("G2", "G3")] == ["0902", "0902"]


@rule("18.2.1", "16.8.2")
def test_no_voyage_to_a_port_that_is_occupied_or_terrorized_or_on_another_sea():
    ships = unit("GShips", **SHIPS), unit("G1", "0202")
    assert "sea" not in offered(choose(coast(*ships, unit("C1", "0902"), terror=["0402"]), "G1"), "option")
    assert "sea" not in offered(choose(coast(*ships, sea="Black Sea"), "G1"), "option")


@rule("18.2.1")
def test_landed_units_attack_in_supply():
    game = coast(unit("GShips", **SHIPS), unit("G1", "0202"), unit("C1", "1002"))
    wait(move(game, "G1", "sea", "0902"), "attack")
    assert "supply" not in game.view().prospect("1002").shifts and whereabouts(game, "GShips") == "utilized"


@rule("18.2.2")
@pytest.mark.parametrize(("result", "after"), [("DZ", "1102"), ("DA", "eliminated"), ("AS", "eliminated")])
def test_marines_must_assault_and_then_land_or_die(result, after):
    game = coast(unit("GShips", **SHIPS), unit("G1", "0302", **MARINES), unit("C1", "1102"), result=result)
    assert "0802" in offered(move(game, "G1", "sea"))
    play(game, "1102", "1101", "stay")  # nothing is left to decide about the attack
    assert happened(game, "combat")[0]["column"] == "100-149%" and whereabouts(game, "G1") == after


@rule("18.3")
def test_an_unused_transport_supplies_a_port_and_its_neighbours_for_combat():
    units = unit("GShips", **SHIPS), unit("G1", "0902"), unit("G2", "0903"), unit("C1", "1002"), unit("C2", "0904")
    assert play(coast(*units, at="combat"), "done").view().prospect("0904").shifts == {"supply": -2}
    assert play(coast(*units, at="combat"), "0902").view().prospect("0904").shifts == {}


@rule("18.1", "11.15", "11.18")
@pytest.mark.parametrize(
    ("sea", "copenhagen", "fires"),
    [
        ("North Sea", "Germany", True),
        ("Baltic Sea", "Czechoslovakia", True),
        ("Baltic Sea", "Germany", False),
        ("Adriatic Sea", "Czechoslovakia", False),
    ],
)
def test_the_british_fleet_bombards_its_own_seas(sea, copenhagen, fires):
    units, town = (
        (unit("BFleet", **FLEET), unit("B1", "0702"), unit("G1", "0602")),
        {"0608": {"name": "Copenhagen", "country": copenhagen}},
    )
    game = attack(
        coast(*units, sea=sea, hexes=town, allied=["Britain"], phasing="allied", at="combat", result="AS"), "0602"
    )
    assert (game.view().decision_kind == "support") == fires
    if fires:
        assert happened(play(game, "BFleet"), "combat")[0]["column"] == "200-299%"
        assert whereabouts(game, "BFleet") == "utilized"


@rule("23.3")
@pytest.mark.parametrize(("die", "after"), [(3, "0202"), (4, "0202*")])
def test_an_evacuation_goes_from_any_coast_to_a_friendly_port_at_a_risk(die, after):
    game = coast(unit("GShips", **SHIPS), unit("G1", "1102"), options={"naval_evacuation": True}, dice=[die])
    assert offered(move(game, "G1", "sea")) == {"0202", "0402"}
    assert whereabouts(play(game, "0202"), "G1") == after


@rule("23.4")
@pytest.mark.parametrize(
    ("option", "italy", "hexes"), [(False, [], set()), (True, [], {"0909", "0709"}), (True, ["Italy"], {"0909"})]
)
def test_the_british_may_sail_to_frances_map_edge_and_to_romania(option, italy, hexes):
    far = land("France", "0909") | land("Romania", "0709", port=True, seas=["Black Sea"])
    game = coast(
        unit("BShips", **SHIPS),
        unit("B1", "0902"),
        sea="North Sea",
        hexes=far,
        axis=italy,
        allied=["Britain", "France", "Romania"],
        phasing="allied",
        options={"naval_moves": option},
    )
    assert offered(move(game, "B1", "sea")) == {"0202", "0402"} | hexes
