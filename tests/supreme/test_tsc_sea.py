"""Strategic Naval Combat, transports and invasions (9.2, 12.2 to 12.4, 15.1.2)."""

import pytest

from supreme_affairs import (
    AMERICA,
    AT_PEACE,
    NATB,
    UK,
    WEST,
    ally_of,
    march,
    money,
    offers,
    told,
    until,
)
from supreme_positions import (
    after,
    asked,
    back,
    counter,
    number,
    offered,
    on,
    play,
    position,
    results,
    strengths,
    supplied,
    where,
)

rule = pytest.mark.supreme
NORTH_SEA, ATLANTIC = "North Sea", "North Atlantic"
WESTERN_MED, EASTERN_MED = "Western Mediterranean", "Eastern Mediterranean"


def sea_battle(germans, british, dice, **more):
    """The Axis has the Initiative, and all these put out into the North Sea."""
    units = dict.fromkeys(germans, "Bremen") | dict.fromkeys(british, "Newcastle")
    return play(position(units, "strategic phase", dice=[10, 1, *dice], **more), "we first", *germans, *british)


def docks(units, side="axis", turn="clear", **more):
    return until(position(units, "movement", side, turn, **more), "shipping")


def strategic(units, side="axis", **more):
    return position(units, "strategic movement", side, **more)


@rule("9.2", "9.2.1")
@pytest.mark.parametrize(("dice", "winner"), [([6, 4], "axis"), ([4, 4], "western"), ([5, 4], "western")])
def test_the_example_of_the_british_level_counting_for_the_initiative(dice, winner):
    units = {"German Fleet": "Kiel", "British Fleet": "London", "French Fleet": "Brest"}
    assert asked(position(units, "strategic phase", tech={UK: {"naval": 1}}, dice=dice)) == (winner, "initiative")


@rule("9.2.1")
def test_a_tie_with_equal_levels_is_rolled_again():
    game = position({"German Fleet": "Kiel", "British Fleet": "London"}, "strategic phase", dice=[5, 5, 6, 5])
    assert asked(game) == ("axis", "initiative")


@rule("9.2.1")
def test_the_example_of_the_initiative_ordering_the_placing_and_the_combats():
    units = {"German Fleet 1": "Bremen", "Italian Fleet": "Taranto", "British Fleet": ["London", "Alexandria"]}
    game = play(position(units, "strategic phase", dice=[1, 9]), "they first", "German Fleet 1", "Italian Fleet")
    assert where(game, "German Fleet 1") == NORTH_SEA
    assert offered(play(game, "British Fleet 1"), "zone") == {NORTH_SEA, ATLANTIC}
    play(game, NORTH_SEA, "British Fleet 2")
    assert (game.to_move, offered(game, "zone")) == ("western", {NORTH_SEA, EASTERN_MED})
    assert counter(play(game, EASTERN_MED, dice=[1, 1]), "Italian Fleet").shown
    assert not counter(game, "German Fleet 1").shown


@rule("9.2.2")
def test_a_decoy_goes_home_face_up():
    game = play(sea_battle(["German Naval Decoy"], ["British Fleet 1"], []), "Hamburg")
    assert where(game, "German Naval Decoy") == number("Hamburg") and counter(game, "German Naval Decoy").shown
    assert where(game, "British Fleet 1") == NORTH_SEA and not told(game, "fire", "die")


@rule("9.2.3", "9.2.5")
def test_the_example_of_one_submarine_against_two_fleets():
    tech = {"Germany": {"submarine": 1}, UK: {"naval": 1}}
    game = sea_battle(["German U-Boats 1"], ["British Fleet 1", "British Fleet 2"], [4, 1, 1], tech=tech)
    assert told(game, "torpedoes", "needed", "die") == [(2, 4)]
    assert asked(game) == ("western", "break off")
    assert told(play(game, "fight on"), "fire", "faction", "column") == [("axis", -2), ("western", 2)]


@rule("9.2.3", "23.10")
@pytest.mark.parametrize(("options", "due", "then"), [([], 32, "pool"), (["damaged fleets"], 29, "waiting")])
def test_a_torpedoed_fleet_does_not_fire(options, due, then):
    game = sea_battle(["German U-Boats 1"], ["British Fleet 1"], [1], options=options)
    assert where(game, "British Fleet 1") == due and not told(game, "fire", "die")
    assert where(until(game, "place" if options else "purchase", turn=due), "British Fleet 1") == then


@rule("9.2.4")
def test_surface_fleets_fire_at_once_and_submarines_take_no_part():
    game = sea_battle(["German Fleet 1", "German U-Boats 1"], ["British Fleet 1"], [10, 8, 8])
    assert told(game, "fire", "column") == [0, 0]
    assert [where(game, name) for name in ("German Fleet 1", "British Fleet 1", "German U-Boats 1")] == [
        32,
        32,
        NORTH_SEA,
    ]


@rule("9.2.4", "9.2.6")
def test_an_aborted_fleet_returns_face_up_to_a_port_of_the_zone():
    game = sea_battle(["German Fleet 1"], ["British Fleet 1"], [1, 5])
    assert offered(game) == set(map(number, ["Kiel", "Hamburg", "Bremen"]))
    assert counter(play(game, "Kiel"), "German Fleet 1").shown


@rule("9.2.6")
def test_the_side_without_the_initiative_decides_first_on_the_second_and_last_round():
    game = sea_battle(["German Fleet 1"], ["British Fleet 1"], [1, 1, 1, 1])
    assert asked(game) == ("western", "break off") and asked(after(game, "withdraw")) == ("western", "berth")
    assert asked(play(game, "fight on")) == ("axis", "break off")
    assert len(told(until(play(game, "fight on"), "purchase"), "fire", "die")) == 4
    assert where(game, "German Fleet 1") == where(game, "British Fleet 1") == NORTH_SEA


@rule("9.2.7")
def test_the_example_of_two_submarines_sharing_out_their_attacks():
    keys = {"held": {"Germany": ["Brest"]}, "tech": {"Germany": {"submarine": 1}}, "powers": {"USA": AT_PEACE}}
    game = position({"German U-Boats": ["Brest", "Brest"]}, "strategic phase", turn=6, **keys)
    play(game, "German U-Boats 1", "German U-Boats 2")
    assert offered(game, "country") == {UK, "France"}
    play(game, UK, "France", dice=[7, 2])
    assert (money(game, UK)[0], money(game, "France")[0]) == (192, 197)


@rule("9.2.8", "17.5", "17.13.6")
@pytest.mark.parametrize(
    ("fleet", "zone", "open_", "closed"),
    [
        ("British Fleet 1", NORTH_SEA, "Scapa Flow", "Bristol"),
        ("French Fleet 1", ATLANTIC, "Brest", "Bristol"),
        ("Soviet Fleet", "Baltic Sea", "Sevastopol", "London"),
    ],
)
def test_fleets_go_home_face_down_at_the_end_of_the_turn(fleet, zone, open_, closed):
    game = position({fleet: on(zone, shown=True)}, "final phase")
    assert offers(game, open_) and not offers(game, closed) and not counter(game, fleet).shown


@rule("9.2.8")
def test_a_fleet_with_no_port_on_its_zone_is_lost():
    assert where(position({"German Fleet 1": ATLANTIC}, "final phase"), "German Fleet 1") == 32


@rule("12.2")
def test_a_fleet_carries_a_corps_but_no_army_and_then_goes_to_any_port():
    game = docks({"German Corps 1": "Kiel", "German 4 Army": "Kiel", "German Fleet 1": "Kiel"})
    assert offered(game, "unit") == {"German Corps 1", "German Fleet 1"}
    play(game, "German Corps 1", "Konigsberg", "German Fleet 1", "done", "Bremen")
    assert [where(game, name) for name in ("German Corps 1", "German Fleet 1")] == [
        number("Konigsberg"),
        number("Bremen"),
    ]
    assert counter(game, "German Fleet 1").shown and asked(game)[1] != "shipping"


@rule("12.2")
@pytest.mark.parametrize("ports", [["Bremen"], ["Konigsberg", "Konigsberg"]])
def test_a_fleet_that_fetches_a_corps_ends_with_it(ports):
    game = play(docks({"German Corps 1": back("Kiel"), "German Fleet": ports}), "German Corps 1", "Konigsberg")
    assert offered(game, "option") == set()
    play(game, "German Fleet 1", "done")
    assert where(game, "German Fleet 1") == number("Konigsberg") and counter(game, "German Fleet 1").shown


@rule("12.2", "12.3")
def test_a_corps_that_has_marched_and_a_decoy_make_no_convoy():
    game = march(position({"German Corps 1": "Hamburg", "German Fleet 1": "Kiel"}), "German Corps 1", "Kiel")
    assert offered(until(game, "shipping"), "unit") == {"German Fleet 1"}
    assert offered(docks({"German Corps 1": "Kiel", "German Naval Decoy": "Kiel"}), "unit") == {"German Naval Decoy"}


@rule("12.2.1", "12.3", "12.3.2")
@pytest.mark.parametrize(
    ("fleet", "start", "gate", "goal"),
    [
        ("German Fleet 1", "Bremen", "Gibraltar", "Genoa"),
        ("British Fleet 1", "Malta", "Istanbul", "Odessa"),
        ("British Fleet 1", "London", "Copenhagen", "Leningrad"),
        ("British Fleet 1", "London", "Kiel", "Leningrad"),
    ],
)
def test_a_strait_is_passed_only_by_the_side_that_holds_it(fleet, start, gate, goal):
    side, power = ("axis", "Germany") if "German" in fleet else ("allies", UK)
    assert not offers(play(docks({fleet: start}, side), fleet), goal)
    game = play(docks({fleet: start}, side, held={power: [gate]}), fleet, goal)
    assert where(game, fleet) == number(goal) and counter(game, fleet).shown


@rule("12.2.2")
@pytest.mark.parametrize(("die", "place"), [(7, number("Bremen")), (9, "pool"), (10, "pool")])
def test_the_example_of_an_escorted_corps_from_oslo(die, place):
    units = {"German Corps 1": "Oslo", "German Fleet": ["Oslo", "Oslo"], "British Fleet": [NORTH_SEA] * 2}
    game = docks(units | {"British Naval Decoy": NORTH_SEA}, minors={"Norway": ally_of("Germany")})
    play(game, "German Corps 1", "Bremen", "German Fleet 1", "German Fleet 2", "done", dice=[die])
    assert told(game, "convoy", "fleets", "hits") == [(2, 1 + (die > 8))]
    assert where(game, "German Corps 1") == place and where(game, "German Fleet 2") == number("Oslo")


@rule("12.2.3")
def test_one_unit_a_phase_leaves_the_transfer_box_without_a_fleet():
    game = until(position({"Indian Corps": NATB, "Australian Corps": NATB}, side="allies"), "move")
    assert offered(game) == {number("Suez")}
    play(game, "Suez")
    assert asked(game) != ("western", "move")
    game = play(
        until(game, "strategic move"), "Indian Corps" if where(game, "Indian Corps") == NATB else "Australian Corps"
    )
    play(game, "Suez")
    assert where(game, "Indian Corps") == where(game, "Australian Corps") and money(game, UK)[0] == 95


@rule("12.2.4", "12.2.3")
def test_around_the_cape_avoids_the_mediterranean_and_takes_the_fleets_whole_move():
    game = docks({"British Corps 1": "Bristol", "British Fleet 1": "Bristol", "Italian Fleet": WESTERN_MED}, "allies")
    play(game, "British Corps 1", NATB, "British Fleet 1", "done")
    assert where(game, "British Corps 1") == where(game, "British Fleet 1") == NATB and not told(game, "convoy", "die")


@rule("12.2.5", "12.2.1")
def test_only_the_allies_use_the_boxes():
    game = docks({"US Corps": [AMERICA] * 8, "US Fleet 1": AMERICA}, "allies")
    assert where(play(game, "US Corps 1", "Bristol", "US Fleet 1", "done"), "US Corps 1") == number("Bristol")
    assert not {AMERICA, NATB} & offered(play(docks({"German Fleet 1": "Bremen"}), "German Fleet 1"))


@rule("12.3")
def test_ships_flee_a_captured_port_or_are_lost():
    units = {"German Corps 1": "2344", "British Fleet 1": "Brest"}
    game = march(position(units), "German Corps 1", "Brest")
    assert asked(game) == ("western", "berth") and offers(game, "Malta") and not offers(game, "Brest")
    units = {"German Corps 1": "1220", "Soviet Fleet": "Leningrad", "Soviet Naval Decoy": "Leningrad"}
    game = until(march(position(units), "German Corps 1", "Leningrad"), "purchase", "western")
    assert (where(game, "Soviet Fleet"), where(game, "Soviet Naval Decoy")) == (32, 27)


@rule("12.3.1")
@pytest.mark.parametrize(("die", "place"), [(6, number("Genoa")), (7, 30)])
def test_a_submarine_runs_past_gibraltar_one_way(die, place):
    game = play(docks({"German U-Boats 1": "Bremen"}), "German U-Boats 1", "Genoa", dice=[die])
    assert where(game, "German U-Boats 1") == place
    assert not offers(play(docks({"German U-Boats 1": "Genoa"}), "German U-Boats 1"), "Bremen")


def beaches(corps="German Corps 1", units=None, turn="clear"):
    return play(docks({corps: "Bremen", "German Fleet 1": "Bremen"} | (units or {}), turn=turn), corps, "invade")


@rule("12.4")
def test_the_hexes_that_can_be_invaded():
    assert [offers(beaches(), place) for place in ("2341", "1843", "London")] == [True, True, False]
    assert [offers(beaches("German Panzer Corps 1"), place) for place in ("2341", "1843")] == [True, False]
    game = beaches(units={"French Corps": "Le Havre"}, turn="mud")
    assert [offers(game, place) for place in ("2341", "Le Havre", "Cherbourg")] == [False, False, True]
    static = docks({"German Corps 1": back("Bremen"), "German Fleet 1": "Bremen"})
    assert "invade" not in offered(play(static, "German Corps 1"), "option")


@rule("12.4")
def test_a_beachhead_is_supplied_only_while_a_fleet_lies_beside_it():
    game = play(beaches(), "2341", "German Fleet 1")
    assert where(play(game, "done"), "German Corps 1") == "2341"
    assert supplied(until(game, "declare war"), "German Corps 1")
    play(until(game, "berth"), "Bremen")
    assert not supplied(game, "German Corps 1")
    assert supplied(play(until(game, "shipping", turn=27), "German Fleet 1", "2241"), "German Corps 1")


@rule("12.4")
@pytest.mark.parametrize(("die", "place"), [(10, "2341"), (4, "pool")])
def test_an_opposed_landing_is_two_weaker_and_must_clear_its_hex(die, place):
    units = {"German Panzer Corps": ["Bremen"] * 2, "German Fleet": ["Bremen"] * 2, "French Corps": "2341"}
    game = play(docks(units, dice=[die]), "German Panzer Corps 1", "invade", "2341", "German Fleet 1", "German Fleet 2")
    play(game, "German Panzer Corps 2", "done")
    while asked(game)[1] == "advance":
        play(game, "2341")
    until(game, "declare war")
    assert strengths(game)[0]["invasion"] == -2 and results(game)[0][0] == 1
    assert where(game, "German Panzer Corps 2") == place


@rule("12.4.1")
@pytest.mark.parametrize(("turn", "rescued"), [("clear", True), ("mud", False), ("snow", False)])
def test_a_corps_is_taken_off_a_clear_coast(turn, rescued):
    game = docks({"British Corps 1": "2341", "British Fleet 1": "London"}, "allies", turn)
    assert ("British Corps 1" in offered(game, "unit")) == rescued
    if rescued:
        assert where(play(game, "British Corps 1", "London", "British Fleet 1", "done"), "British Corps 1") == "2041"


@rule("15.1.2")
def test_the_example_of_two_italian_fleets_lifting_two_of_three_corps():
    ships = {"Italian Fleet": "Rome", "Italian Second Fleet": on(WESTERN_MED, shown=True)}
    ships |= {"British Fleet": [WESTERN_MED, EASTERN_MED]}
    game = strategic({"German Corps": ["Genoa"] * 3} | ships, nations={"Germany": {"strategic_moves": -3}})
    for corps in ("German Corps 1", "German Corps 2"):
        play(game, corps, "Tobruk", "done", dice=[1, 1])
    assert told(game, "convoy", "zone") == [WESTERN_MED, EASTERN_MED] * 2
    assert (money(game, "Germany")[0], money(game, "Italy")[0]) == (90, 100)
    assert not offers(play(game, "German Corps 3"), "Tobruk")


@rule("15.1.2")
def test_a_corps_goes_from_london_to_alexandria_in_one_move_and_an_army_does_not():
    game = strategic({"British Corps 1": "London", "BEF": "London", "British Fleet 1": "Bristol"}, "allies")
    assert not offers(after(game, "BEF"), "Alexandria")
    assert where(play(game, "British Corps 1", "Alexandria"), "British Corps 1") == number("Alexandria")


@rule("15.1.2", "12.2.2")
@pytest.mark.parametrize(("escorts", "place"), [([], "pool"), (["British Fleet 1"], number("Gibraltar"))])
def test_an_escort_takes_a_hit_on_a_strategic_move(escorts, place):
    game = strategic({"British Corps 1": "Bristol", "British Fleet 1": "Bristol", "German U-Boats": ATLANTIC}, "allies")
    play(game, "British Corps 1", "Gibraltar", *escorts, "done", dice=[7])
    assert where(game, "British Corps 1") == place


@rule("17.7")
def test_italy_at_peace_crosses_the_sea_only_by_strategic_movement():
    game = docks({"Italian Corps 1": "Naples", "Italian Fleet": "Naples"}, powers={"Italy": AT_PEACE})
    assert offered(game, "unit") == {"Italian Fleet"}
    assert offers(play(until(game, "strategic move"), "Italian Corps 1"), "Tripoli")


@rule("23.1")
def test_two_bombers_at_sea_add_one_to_the_die():
    units = {"German Fleet 1": "Bremen", "British Fleet 1": "Newcastle", "German Bomber": [WEST, WEST]}
    game = play(position(units, "strategic phase", dice=[10, 1, 7, 1], options=["bombers at sea"]), "we first")
    play(game, "German Bomber 1", NORTH_SEA, "German Bomber 2", NORTH_SEA, "German Fleet 1", "British Fleet 1")
    assert where(game, "British Fleet 1") == 32
    assert where(until(game, "patrol", turn=27), "German Bomber 1") == WEST


@rule("23.7")
@pytest.mark.parametrize(("options", "sunk"), [([], True), (["weather at sea"], False)])
def test_bad_weather_takes_one_off_the_dice_at_sea(options, sunk):
    game = sea_battle(["German Fleet 1"], ["British Fleet 1"], [8, 1], turn="mud", options=options)
    assert (where(game, "British Fleet 1") == 35) == sunk
    game = docks(
        {"Italian Corps 1": "Taranto", "Italian Fleet": "Taranto", "British Fleet": EASTERN_MED},
        turn="mud",
        options=options,
    )
    play(game, "Italian Corps 1", "Tobruk", "Italian Fleet", "done", dice=[7])
    assert (where(game, "Italian Corps 1") == "pool") == sunk
