"""Air Bases, Strategic Bombing, Ground Support, airborne assaults and transfers (11, 12.5, 12.6, 13.2.2, 15.1.3)."""

import pytest

from supreme_affairs import (
    AMERICA,
    EAST,
    SOUTH,
    UK,
    WEST,
    ally_of,
    fallen,
    kinds_until,
    money,
    offers,
    told,
    until,
    without_france,
)
from supreme_positions import (
    after,
    asked,
    counter,
    east,
    number,
    offered,
    on,
    play,
    position,
    strengths,
    supplied,
    where,
)

rule = pytest.mark.supreme
BOMBERS, FIGHTERS = [f"British Bomber {n}" for n in (1, 2, 3)], [f"German Fighter {n}" for n in (1, 2, 3)]
PARAS = "German Airborne Corps"


def raid(british, germans=(), units=None, turn="clear", **more):
    """The British have flown to Le Havre, which a German corps holds, and the Germans to meet them."""
    units = dict.fromkeys([*british, *germans], WEST) | {"German Corps 1": "Le Havre"} | (units or {})
    dice = more.pop("dice", ())
    game = without_france(units, "strategic bombing", "allies", turn, dice=dice, **more)
    play(game, "Le Havre", *british, "done")
    return play(game, *germans)


def targets(units, side="allies", **more):
    return position(units, "strategic bombing", side, **more)


@rule("11.1")
@pytest.mark.parametrize(
    ("unit", "level", "reached"),
    [("Fighter 1", 0, False), ("Fighter 1", 2, True), ("Bomber 1", 0, True), ("Bomber Decoy", 0, True)],
)
def test_the_example_of_london_as_a_base_with_no_unit_in_it(unit, level, reached):
    game = targets({f"British {unit}": WEST}, minors={"Netherlands": fallen()}, tech={UK: {"aircraft": level}})
    assert offers(game, "Rotterdam") == reached


@rule("11.1")
def test_the_example_of_metz_as_a_base_only_with_a_british_unit_in_it():
    assert not offers(targets({"British Fighter": WEST, "French Corps": "Metz"}), "Frankfurt")
    assert offers(targets({"British Fighter": WEST, "British Corps": "Metz"}), "Frankfurt")
    assert offers(targets({"British Fighter": WEST, "US Corps": "Metz"}), "Frankfurt")
    assert not offers(targets({"British Fighter": SOUTH, "British Corps": "Metz"}), "Frankfurt")


@rule("11.1")
def test_the_example_of_a_romanian_fighter_flying_from_a_german_base():
    keys = {"minors": {"Romania": ally_of("Germany"), "Poland": fallen()}}
    assert not offers(targets({"Romanian Fighter": EAST}, "axis", **keys), "Minsk")
    assert offers(targets({"Romanian Fighter": EAST, "German Corps": "Wilno"}, "axis", **keys), "Minsk")


@rule("11.1")
def test_a_base_serves_two_air_units():
    game = targets({"German Fighter": [EAST] * 3, "German Corps": "Wilno"}, "axis", minors={"Poland": fallen()})
    assert offered(play(game, "Minsk", *FIGHTERS[:2]), "unit") == set()


@rule("11.1")
def test_an_air_unit_may_land_in_another_front_and_is_used_until_the_turn_ends():
    keys = {"minors": {"Poland": ally_of(UK)}, "tech": {"Germany": {"aircraft": 1}}}
    game = play(targets({"German Bomber 1": WEST}, "axis", **keys), "Warsaw")
    assert offered(play(game, "German Bomber 1", "done")) == {EAST, WEST}
    assert counter(play(game, EAST), "German Bomber 1").shown
    assert ("axis", "transfer") not in kinds_until(game, "purchase", turn=27)
    assert where(game, "German Bomber 1") == EAST and not counter(game, "German Bomber 1").shown


@rule("11.1")
def test_enemy_air_units_that_once_used_a_base_take_up_no_room_there():
    keys = {"minors": {"Poland": ally_of(UK)}, "tech": {"Germany": {"aircraft": 1}}}
    enemies = dict.fromkeys(("British Bomber 1", "British Bomber 2"), WEST)
    game = play(targets({"German Bomber 1": WEST} | enemies, "axis", **keys), "Warsaw", "German Bomber 1", "done")
    base = counter(after(game, EAST), "German Bomber 1").landing
    for name in enemies:
        counter(game, name).landing = base
    assert counter(play(game, EAST), "German Bomber 1").landing == base


@rule("11.0", "11.3")
def test_the_example_of_two_bombers_rolling_13_over_le_havre():
    game = raid(BOMBERS[:2], units={"British Bomber 3": WEST}, dice=[6, 7])
    assert money(game, "Germany")[0] == 95 and asked(game) == ("western", "bombing") and not offers(game, "Le Havre")


@rule("11.3")
@pytest.mark.parametrize(
    ("turn", "bombers", "damage"),
    [("clear", 1, [4]), ("snow", 1, []), ("snow", 2, [3]), ("mud", 1, []), ("mud", 3, [2])],
)
def test_the_weather_over_the_target(turn, bombers, damage):
    game = raid(
        BOMBERS[:bombers], turn=turn, tech={UK: {"aircraft": 1}}, dice=[3], nations={"Germany": {"treasury": 0}}
    )
    assert told(game, "bombing", "damage") == damage and money(game, "Germany")[0] == -sum(damage)


@rule("11.2")
def test_the_example_of_two_fighters_against_one():
    tech = {UK: {"aircraft": 2}, "Germany": {"aircraft": 2}}
    game = raid(["British Fighter 1"], FIGHTERS[:2], tech=tech, dice=[1, 1])
    assert told(game, "fire", "faction", "column") == [("western", -1), ("axis", 1)]


@rule("11.2")
def test_the_example_of_three_bombers_against_two_fighters():
    game = raid(BOMBERS, FIGHTERS[:2], tech={UK: {"aircraft": 2}, "Germany": {"aircraft": 3}}, dice=[1, 4])
    assert told(game, "fire", "column") == [-4, 4]
    assert [where(game, name) for name in BOMBERS] == [30, "aloft", "aloft"]


@rule("11.2", "11.3")
def test_the_attacker_decides_first_on_a_second_round_and_a_fighter_that_stays_stops_the_bombing():
    game = raid(BOMBERS[:1], FIGHTERS[:1], dice=[1, 1])
    assert asked(game) == ("western", "fight on") and not told(after(game, "withdraw"), "bombing", "die")
    assert asked(play(game, "fight on")) == ("axis", "fight on")
    assert told(after(game, "withdraw", dice=[2]), "bombing", "damage") == [2]
    assert not told(play(game, "fight on", dice=[1, 1]), "bombing", "die")


@rule("11.2")
def test_another_faction_may_escort_a_raid():
    units = {"British Bomber 1": EAST, "British Corps": "Riga", "Soviet Fighter 1": EAST, "Soviet Corps": "Kaunas"}
    game = targets(units, minors={"Baltic States": ally_of("USSR")}, held={UK: ["Copenhagen"]})
    play(game, "Konigsberg", "British Bomber 1", "done")
    assert asked(game) == ("soviet", "intercept")
    assert counter(play(game, "Soviet Fighter 1"), "Soviet Fighter 1").shown and told(
        until(game, "movement"), "bombing", "die"
    )


@rule("11.2.1")
@pytest.mark.parametrize(("die", "place", "bombs"), [(4, WEST, 1), (5, WEST, 0), (8, 30, 0)])
def test_flak_fires_once_on_the_even_column(die, place, bombs):
    game = raid(BOMBERS[:1], units={"German Flak": "Le Havre"}, dice=[die, 1])
    assert (where(game, "British Bomber 1"), len(told(game, "bombing", "die"))) == (place, bombs)


def battle(planes, turn="clear", **more):
    """A German corps has attacked Minsk from beside Wilno."""
    units = {"German Corps 1": "1923", "German Corps 2": "Wilno", "Soviet Corps 1": "Minsk"} | dict.fromkeys(
        planes, EAST
    )
    game = play(east(units, "combat", turn=turn, tech={"Germany": {"aircraft": 3}}, **more), "Minsk")
    return until(game, "commit air")


def commit_all(game):
    while asked(game)[1] == "commit air":
        play(game, min(offered(game, "unit")), "Minsk")
    return game


@rule("13.2.2")
def test_the_example_of_seven_german_air_units_against_two():
    germans = [*FIGHTERS, "German Bomber 1", "German Bomber 2", "German Fighter Decoy", "German Bomber Decoy"]
    game, order = battle([*germans, "Soviet Fighter 1", "Soviet Bomber 1"]), []
    while asked(game)[1] == "commit air":
        order.append(game.to_move)
        play(game, min(offered(game, "unit")), "hold")
    assert order == [*["axis"] * 6, "soviet", "axis", "soviet"]


@rule("13.2.2", "18.6")
def test_an_air_unit_supports_only_its_own_nation():
    game = battle(["Italian Fighter", "German Bomber 1"])
    assert not offered(play(game, "Italian Fighter"))


@rule("13.2.2.1")
@pytest.mark.parametrize(
    ("turn", "ours", "theirs", "modifier"),
    [("clear", 1, 3, -2), ("clear", 4, 0, 2), ("clear", 4, 3, 1), ("snow", 1, 0, 0), ("snow", 2, 0, 1)],
)
def test_ground_support_is_the_difference_up_to_two(turn, ours, theirs, modifier):
    planes = [f"German Bomber {n + 1}" for n in range(ours)] + [f"Soviet Bomber {n + 1}" for n in range(theirs)]
    game = commit_all(battle(planes, turn))
    assert told(game, "combat", "air") == [modifier] and not told(game, "fire", "die")


@rule("13.2.2.1")
def test_the_example_of_four_defending_air_units_against_two():
    planes = ["German Bomber 1", "German Bomber 2", *[f"Soviet Bomber {n}" for n in (1, 2, 3)], "Soviet Fighter 1"]
    game = play(commit_all(battle(planes, dice=[1, 1, 1, 1])), "fight on", "fight on")
    assert told(game, "combat", "air") == [-2]


@rule("13.2.2.1")
def test_the_example_of_three_air_units_against_one_in_mud():
    planes = [*[f"German Bomber {n}" for n in (1, 2, 3)], "German Bomber Decoy", "Soviet Bomber 1"]
    assert told(until(commit_all(battle(planes, "mud")), "declare war"), "combat", "air") == [1]


def drop_zones(units=None, turn="clear", **more):
    return play(until(east({PARAS: "Wilno"} | (units or {}), turn=turn, **more), "airdrop"), PARAS)


@rule("12.5", "12.5.1")
def test_a_drop_reaches_four_hexes_and_one_for_each_level_in_clear_weather():
    assert [offers(drop_zones(), place) for place in ("1920", "1919", "2223")] == [True, False, False]
    assert offers(drop_zones(tech={"Germany": {"aircraft": 1}}), "1919")
    assert ("axis", "airdrop") not in kinds_until(east({PARAS: "Wilno"}, turn="snow"), "declare war")


@rule("12.5.1", "12.5.2", "12.5.3")
def test_a_corps_that_has_dropped_may_go_round_the_track_and_return_for_nothing():
    game = play(drop_zones(), "1920", "done")
    assert asked(game) == ("axis", "recall") and supplied(game, PARAS) and where(game, PARAS) == "1920*"
    stayed = until(after(game, "stay"), "declare war", "western")
    assert not supplied(stayed, PARAS) and ("axis", "airdrop") not in kinds_until(stayed, "declare war", "axis", 28)
    play(game, (offered(game, "option") - {"stay"}).pop())
    assert where(game, PARAS) == 29
    assert where(play(until(game, "place", turn=29), "Berlin"), PARAS) == number("Berlin")


@rule("12.5.1")
@pytest.mark.parametrize(
    ("escorts", "dice", "place"), [([], [], 29), (FIGHTERS[:1], [5, 1], "1921*"), (FIGHTERS[:1], [1, 5], 29)]
)
def test_a_drop_needs_the_sky(escorts, dice, place):
    game = drop_zones({"Soviet Fighter 1": EAST, "German Corps": "Wilno"} | dict.fromkeys(escorts, EAST))
    play(game, "1921", *escorts, "done", "Soviet Fighter 1", dice=dice)
    assert where(until(game, "declare war"), PARAS) == place


@rule("12.5.1", "11.2.1")
@pytest.mark.parametrize(("die", "place"), [(4, "1922*"), (5, "1924"), (8, 29)])
def test_flak_fires_at_a_drop(die, place):
    game = play(drop_zones({"British AAA": "Minsk"}), "Minsk", "done", dice=[die])
    assert where(until(game, "declare war"), PARAS) == place


@rule("12.5.1")
def test_a_corps_that_fails_to_take_its_hex_is_lost():
    game = play(drop_zones({"Soviet Army 1": "Minsk"}), "Minsk", "done", dice=[10])
    assert where(until(game, "declare war"), PARAS) == 29 and strengths(game)[0]["units"] == 1


@rule("12.6")
def test_a_transfer_is_face_down_and_takes_the_turn():
    game = play(until(position({"German Fighter 1": WEST}), "transfer"), "German Fighter 1", "South Transfer Box")
    assert not counter(game, "German Fighter 1").shown and where(game, "German Fighter 1") == "South Transfer Box"
    assert where(until(game, "purchase", turn=27), "German Fighter 1") == SOUTH


@rule("15.1.3", "17.15")
@pytest.mark.parametrize("start", [AMERICA, on(SOUTH, shown=True)])
def test_a_strategic_air_move_costs_five_and_turns_the_unit_up(start):
    game = play(position({"US Fighter 1": start}, "strategic movement", "allies"), "US Fighter 1", "West Transfer Box")
    assert counter(game, "US Fighter 1").shown and money(game, "USA")[0] == 95
    assert where(until(game, "purchase", turn=27), "US Fighter 1") == WEST


@rule("23.8")
def test_on_the_map_an_air_unit_flies_from_where_it_stands():
    game = position({"German Bomber 1": WEST}, "strategic bombing", options=["air on the map"])
    assert asked(game) == ("axis", "berth")
    assert not offers(after(game, "Stettin"), "Metz")
    play(game, "Frankfurt", "Metz", "German Bomber 1", "done")
    assert offers(game, "Essen") and not offers(game, "Stettin")
