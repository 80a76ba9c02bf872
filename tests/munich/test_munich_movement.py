"""Movement, stacking, zones of control, control of hexes and supply."""

import pytest

import tkagents
from munich_positions import (
    FLAK,
    FORT,
    SEA,
    TANKS,
    choose,
    land,
    line,
    move,
    offered,
    play,
    position,
    reach,
    row,
    unit,
    wait,
    whereabouts,
)

rule = pytest.mark.munich
FAR = unit("C0", "1209")


def eastmost(game, name="G1", number=5):
    return max(hex_ for hex_ in reach(game, name) if hex_.endswith(f"{number:02}"))


def corridor():
    """Row 05 alone is land."""
    return {number: SEA for each in (4, 6) for number in row(each, 1, 12)}


@rule("8.0", "8.1", "8.4", "2.5.2")
@pytest.mark.parametrize(
    ("kind", "terrain", "last"),
    [
        ({}, "clear", "0705"),
        ({}, "forest", "0705"),
        ({}, "rough", "0605"),
        (TANKS, "clear", "0905"),
        (TANKS, "forest", "0805"),
        (TANKS, "rough", "0705"),
    ],
)
def test_terrain_costs_depend_on_the_class_of_unit(kind, terrain, last):
    game = position(unit("G1", "0305", **kind), FAR, hexes=corridor() | {"0405": {"terrain": terrain}})
    assert eastmost(game) == last


@rule("8.4", "8.5")
def test_a_river_costs_one_more_unless_a_railway_bridges_it():
    crossing = {"hexes": corridor(), "river": ["0305 0405"]}
    assert eastmost(position(unit("G1", "0305"), FAR, **crossing)) == "0605"
    assert eastmost(position(unit("G1", "0305"), FAR, rail=["0305 0405 0505"], **crossing)) == "0805"


@rule("8.5", "19.0")
def test_mountains_admit_alpine_units_and_others_only_by_road():
    peak = corridor() | {"0405": {"terrain": "mountain"}}
    assert "0405" not in reach(position(unit("G1", "0305"), FAR, hexes=peak), "G1")
    assert eastmost(position(unit("G1", "0305", type="alpine"), FAR, hexes=peak)) == "0605"
    assert eastmost(position(unit("G1", "0305"), FAR, hexes=peak, rail=[line(5, 3, 12)])) == "1105"


@rule("19.0")
def test_an_enemy_entrenchment_costs_one_more_and_ones_own_nothing():
    for trench, last in (("0505", "0805"), ("0705", "0705")):
        assert eastmost(position(unit("G1", "0405"), FAR, hexes=corridor() | {trench: {"entrenchment": True}})) == last


@rule("8.3")
def test_a_unit_may_always_move_one_hex():
    slow = unit("G1", "0305", values="4-4-1", back="2-2-1")
    assert eastmost(position(slow, FAR, hexes={"0405": {"terrain": "rough"}}, river=["0305 0405"])) == "0405"


@rule("8.2", "9.0")
def test_a_unit_passes_through_an_ally_but_ends_neither_there_nor_on_an_enemy():
    game = position(
        unit("G1", "0305"), unit("I1", "0405"), unit("C1", "0705", **FORT), FAR, axis=["Italy"], hexes=corridor()
    )
    assert reach(game, "G1") == {"0105", "0205", "0505", "0605"}


@rule("8.2", "8.1")
def test_a_unit_moves_once_but_may_do_so_in_stages():
    game = position(unit("G1", "0305"), unit("G2", "0101"), FAR)
    move(game, "G1", "waypoint", "0307")
    assert game.view().subject == "G1" and "0507" in offered(game) and "0607" not in offered(game)
    play(game, "0407")
    assert game.view().subject == "G2" and "another unit" not in offered(game, "option")


@rule("10.0", "10.3")
def test_a_zone_of_control_stops_a_move_and_may_be_left_only_for_a_free_hex():
    assert (
        eastmost(position(unit("G1", "0305", **TANKS), unit("C1", "0704"), hexes=dict.fromkeys(row(6, 1, 12), SEA)))
        == "0705"
    )
    game = position(unit("G1", "0605", values="4-4-1", back="2-2-1"), unit("C1", "0705"))
    assert reach(game, "G1") == {"0505", "0504", "0506"}
    assert "0604" in reach(position(unit("G1", "0605"), unit("C1", "0705")), "G1")


@rule("10.0", "10.1", "10.2", "5.2")
def test_who_exerts_a_zone_of_control_and_where():
    units = unit("G1", "0605"), unit("C1", "0705"), unit("C2", "0702", **FORT), unit("N1", "0208")
    view = position(*units, sea=["0705 0604"], hexes=land("Netherlands", "0606", "0208")).view("axis")
    assert [view.in_enemy_zoc(hex_) for hex_ in ("0605", "0704", "0604", "0606", "0602", "0308")] == [
        True,
        True,
        False,
        False,
        False,
        False,
    ]


@rule("8.6", "8.6.2")
def test_example_rail_movement_stays_at_home_and_roads_go_anywhere():
    game = choose(position(unit("G1", "0105"), FAR, rail=[line(5, 1, 12)]), "G1")
    assert "0905" in offered(game) and "1005" not in offered(game)
    assert offered(play(game, "rail")) == set(row(5, 2, 6))


@rule("8.6", "8.6.2")
def test_railways_have_a_capacity_and_stop_at_a_zone_of_control():
    units = [unit(f"C{number}", "1205") for number in (1, 2)]
    game = position(*units, unit("G1", "0804"), rail=[line(5, 1, 12)], phasing="allied")
    assert offered(move(game, "C1", "rail")) == {"1105", "1005", "0905"}
    assert "rail" not in offered(play(game, "1105"), "option")


@rule("8.6.1")
def test_soviet_units_leave_by_rail_and_return_on_another_line_a_turn_later():
    hexes = land("Soviet Union", *row(1, 9, 12), *row(9, 9, 12))
    hexes |= {"1101": {"country": "Soviet Union", "city": "centre"}} | land(
        "Soviet Union", "1201", "1209", rail_exit=True
    )
    game = position(
        unit("S1", "1101"),
        unit("G1", "0305"),
        allied=["Soviet Union"],
        hexes=hexes,
        rail=[line(1, 9, 12), line(9, 9, 12)],
        phasing="allied",
        dice=[1],
    )
    play(game, "rail", "leave map")
    assert whereabouts(game, "S1") == "off the east edge" and game.view().turn == "October II 1938"
    wait(play(game, "stay"), "move")
    assert offered(game) == set() and offered(play(game, "rail")) == {*row(1, 9, 12), *row(9, 9, 12)}


@rule("9.0", "9.1", "2.5.3")
@pytest.mark.parametrize(
    ("there", "terrain", "over"),
    [
        ([{}, {}], "clear", False),
        ([{}, {}, {}], "clear", True),
        ([{"size": "army"}], "clear", True),
        ([{}, {}, FORT], "clear", False),
        ([{}], "marsh", True),
    ],
)
def test_example_stacking_limits_are_enforced_when_the_phase_ends(there, terrain, over):
    units = [unit(f"G{number}", "0405", **kind) for number, kind in enumerate(there, 2)]
    game = move(position(unit("G1", "0305"), *units, FAR, hexes={"0405": {"terrain": terrain}}), "G1", "0405")
    while game.view().decision_kind == "move" and game.to_move == "axis":
        play(game, "stay")
    assert (game.view().decision_kind == "overstack") == over
    if over:
        assert whereabouts(play(game, "G1"), "G1") == "eliminated" and game.to_move == "allied"


@rule("9.0")
def test_example_a_mobile_unit_may_join_an_allys_fortress_but_two_static_units_may_not_stack():
    game = position(unit("I1", "0305"), unit("G1", "0405", **FORT), FAR, axis=["Italy"])
    assert whereabouts(play(game, "0405"), "I1") == "0405" and game.to_move == "allied"
    game = position(unit("G1", "0405", **FORT), unit("G2", "0405", **FLAK), FAR)
    assert offered(game, "unit") == {"G1", "G2"}


@rule("2.3")
def test_hexes_are_won_in_passing_and_lost_to_a_zone_of_control():
    game = position(unit("G1", "0605"), unit("C1", "0708"), hexes=dict.fromkeys(row(4, 7, 12), SEA))
    play(game, "0905")
    assert [game.view().controller(hex_) for hex_ in ("0705", "0805", "0905", "1005")] == [
        "axis",
        "axis",
        "axis",
        "allied",
    ]
    play(game, "0606")
    assert [game.view().controller(hex_) for hex_ in ("0705", "0805", "0605", "0606")] == [
        None,
        "axis",
        "axis",
        "allied",
    ]


@rule("2.3", "10.2")
def test_a_hex_is_disputed_when_occupied_in_an_enemy_zone_or_empty_in_both():
    view = position(unit("G1", "0605"), unit("C1", "0705")).view()
    assert [view.controller(hex_) for hex_ in ("0605", "0705", "0604", "0505", "0805")] == [
        None,
        None,
        None,
        "axis",
        "allied",
    ]


def supplied(*units, name="G1", **more):
    return position(*units, unit("G9", "0101"), FAR, **more).view("axis").is_supplied(name)


@rule("14.0", "14.3", "14.5")
def test_example_a_line_is_as_long_as_the_movement_factor():
    pair = unit("G1", "0705"), unit("G2", "0705", values="4-4-3", back="2-2-3")
    assert supplied(*pair) and not supplied(*pair, name="G2")


@rule("14.3", "10.5")
def test_what_blocks_a_line():
    far = unit("G1", "0705")
    assert supplied(far, hexes=corridor())
    assert not supplied(far, hexes=corridor() | land("Netherlands", "0505"))
    assert not supplied(far, unit("C1", "0505", **FORT), hexes=corridor())
    assert not supplied(far, hexes=corridor(), sea=["0505 0605"])
    beside = corridor() | {"0404": {"terrain": "clear"}}
    assert not supplied(far, unit("C1", "0404"), hexes=beside)
    assert supplied(far, unit("C1", "0404"), unit("G2", "0405"), unit("G3", "0505"), hexes=beside)


@rule("14.3", "19.0")
def test_example_only_alpine_units_trace_through_mountains():
    peak = corridor() | {"0505": {"terrain": "mountain"}}
    assert not supplied(unit("G1", "0705", **TANKS), hexes=peak)
    assert supplied(unit("G1", "0705", type="alpine"), hexes=peak)


@rule("14.4", "14.3")
def test_a_railway_carries_a_line_any_distance_but_only_where_it_is_ours_and_to_the_end():
    short = {"values": "4-4-2", "back": "2-2-2"}
    assert supplied(unit("G1", "0805", **short), rail=[line(5, 3, 12)])
    assert not supplied(unit("G1", "0905", **short), rail=[line(5, 3, 12)])
    assert not supplied(unit("G1", "0805", **short), rail=[line(5, 4, 12)])


@rule("14.1", "14.2", "16.8.2", "19.0")
def test_example_sources_serve_their_own_nation_and_forts_their_own_hex():
    assert not supplied(unit("I1", "0405"), name="I1", axis=["Italy"])
    assert not supplied(unit("G1", "0305"), terror=["0305"])
    assert supplied(unit("G1", "0305"), unit("G2", "0305", **FORT), terror=["0305"])
    assert supplied(unit("G1", "0901", **FLAK))


@rule("14.2")
@pytest.mark.parametrize(
    ("sea", "terror", "expected"), [("North Sea", (), True), ("North Sea", ["1201"], False), ("Black Sea", (), False)]
)
def test_example_a_friendly_port_on_a_friendly_sea_supplies_the_british(sea, terror, expected):
    game = position(
        unit("B1", "1002"),
        unit("G1", "0305"),
        allied=["Britain"],
        hexes={"1201": {"port": True, "seas": [sea]}},
        terror=terror,
    )
    assert game.view("allied").is_supplied("B1") == expected


@rule("14.6")
def test_a_unit_out_of_supply_has_half_its_movement_rounded_up_and_no_trains():
    game = position(
        unit("G1", "0305", values="4-4-5"),
        FAR,
        terror=["0305"],
        rail=["0305 0304"],
        hexes=dict.fromkeys(row(6, 1, 12), SEA),
    )
    assert eastmost(game) == "0605" and "rail" not in offered(game, "option")


@rule("20.0")
def test_storms_shorten_lines_and_turn_russia_to_mud():
    assert not supplied(unit("G1", "0705"), storms=True) and supplied(unit("G1", "0605"), storms=True)
    russia = {"hexes": corridor() | land("Soviet Union", *row(5, 4, 9)), "allied": ["Soviet Union"], "storms": True}
    assert eastmost(position(unit("G1", "0305"), FAR, **russia)) == "0505"
    assert eastmost(position(unit("G1", "0305"), FAR, rail=[line(5, 3, 9)], **russia)) == "0705"


@rule("23.5")
def test_allied_poland_keeps_german_units_out_but_not_their_supply():
    poland = {"hexes": corridor() | land("Poland", "0505"), "axis": ["Poland"]}
    politics = {"options": {"polish_politics": True}}
    assert eastmost(position(unit("G1", "0305"), FAR, **poland)) == "0705"
    assert eastmost(position(unit("G1", "0305"), FAR, **poland, **politics)) == "0405"
    assert supplied(unit("G1", "0705"), **poland, **politics)
    assert eastmost(position(unit("G1", "0305"), FAR, hexes=poland["hexes"], allied=["Poland"], **politics)) == "0705"


@pytest.mark.parametrize(("company", "garrisons"), [([], 1), ([unit("C2", "1005", **FORT)], 0)])
def test_the_trained_bot_keeps_the_only_defender_of_a_threatened_capital_in_it(company, garrisons):
    view = position(unit("C1", "1005"), unit("G1", "0605"), *company, phasing="allied").view()
    column, stay = (
        view.features().features[:, view.feature_names.index("garrisons_capital")],
        view.find_action(option="stay"),
    )
    assert column.sum() == column[view.legal_actions().index(stay)] == garrisons
    assert not garrisons or tkagents.load("trained-v2").act(view) == stay
