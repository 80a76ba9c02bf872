"""MSP, reinforcements, purchases, technology and aid (9.1, 9.3, 9.4, 10.2, 10.3, 17)."""

import pytest

from supreme_affairs import (
    AMERICA,
    AT_PEACE,
    EAST,
    NATB,
    UK,
    WEST,
    ally_of,
    fallen,
    kinds_until,
    lying,
    march,
    money,
    offers,
    standing,
    told,
    until,
    without_france,
)
from supreme_positions import after, asked, back, controller, number, offered, play, position, stack, where

rule = pytest.mark.supreme


def shop(power, units=None, **more):
    side = "axis" if power in ("Germany", "Italy") else "allies"
    return until(position(units, "organization", side, **more), "purchase", saying=power)


def laboratory(power, **more):
    return until(shop(power, **more), "research", saying=power)


@rule("9.0", "9.1", "9.1.1")
def test_the_example_of_collecting_290_on_top_of_60():
    game = position(at="strategic phase", nations={"Germany": {"treasury": 60, "income": 290}})
    assert money(game, "Germany") == (350, 290)


@rule("9.1.2")
def test_the_example_of_135_msp_is_one_number():
    game = position(at="organization", nations={"Germany": {"treasury": 135}})
    assert "Germany has 135 MSP" in game.prompt


@rule("9.1", "9.1.1")
def test_an_income_stops_at_zero_and_then_has_its_whole_rise():
    game = position({"German Corps 1": "2441"}, turn=30, nations={"France": {"income": 3}})
    assert money(march(game, "German Corps 1", "Le Havre"), "France")[1] == 0
    assert money(until(game, "purchase", turn=31), "France")[1] == 5


@rule("9.1.3", "9.1.3.1")
def test_the_example_of_the_first_capture_of_warsaw():
    game = position({"German Corps 1": "2228"}, minors={"Poland": ally_of(UK)})
    assert controller(game, "Warsaw") == "Poland"
    march(game, "German Corps 1", "Warsaw")
    assert (money(game, "Germany"), money(game, UK)) == ((110, 105), (100, 95))


@rule("9.1.3.2")
def test_the_example_of_the_soviets_retaking_warsaw():
    game = position({"Soviet Tank Corps 1": "2226"}, side="allies", minors={"Poland": fallen()})
    march(game, "Soviet Tank Corps 1", "Warsaw")
    assert [money(game, power) for power in ("USSR", UK, "Germany")] == [(100, 100), (100, 100), (100, 95)]


@rule("9.1.3.2", "9.1.5")
@pytest.mark.parametrize(("italians", "incomes"), [([], [95, 100]), (["1414", "1413"], [100, 95])])
def test_the_example_of_dnepropetrovsk_retaken_from_the_largest_occupier(italians, incomes):
    units = {"Soviet Corps 1": "2716", "German Corps": "Kazan", "Italian Corps": italians}
    game = position(units, side="allies", control=[{"nation": "Germany", "hexes": ["Dnepropetrovsk"]}])
    march(game, "Soviet Corps 1", "Dnepropetrovsk")
    assert money(game, "USSR") == (100, 105)
    assert [money(game, power)[1] for power in ("Germany", "Italy")] == incomes


@rule("9.1.3.1")
def test_a_second_capture_brings_the_income_but_no_plunder():
    game = position(
        {"German Corps 1": "2718"},
        control=[{"nation": "Germany", "hexes": ["Dnepropetrovsk"]}],
        edit=lambda state: [setattr(town, "earner", 0) for town in state.towns],
        held={"USSR": ["Dnepropetrovsk"]},
    )
    assert money(march(game, "German Corps 1", "Dnepropetrovsk"), "Germany") == (100, 105)


@rule("9.1.4")
def test_the_example_of_a_hungarian_corps_taking_dnepropetrovsk():
    game = position({"Hungarian Corps 1": "2718"}, minors={"Hungary": ally_of("Germany")})
    assert money(march(game, "Hungarian Corps 1", "Dnepropetrovsk"), "Germany") == (110, 105)


@rule("9.1.6", "16.1.2")
def test_the_example_of_the_conquest_of_turkey():
    units = {"German Corps 1": "3718", "German Corps 2": "4015", "German Corps 3": "3622", "Turkish Army": "Erzurum"}
    game = march(position(units, minors={"Turkey": ally_of(UK)}), "German Corps 1", "Ankara")
    assert money(game, "Germany") == (140, 120)
    assert standing(until(game.clone(), "purchase", "western"), "Turkey") == f"ally of {UK}"
    march(march(game, "German Corps 2", "Adana"), "German Corps 3", "Istanbul")
    until(game, "purchase", "western")
    assert (money(game, "Germany"), standing(game, "Turkey")) == ((160, 130), "conquered by Germany")
    assert (where(game, "Turkish Army"), controller(game, "Erzurum")) == ("pool", "Germany")


def factory_turn():
    game = position({"German Panzer Corps 1": "2423"}, "movement", "allies", 17, powers={"USA": AT_PEACE})
    return until(game, "move factory")


@rule("9.1.10")
def test_the_example_of_moving_the_factory_of_kiev():
    game = factory_turn()
    assert offered(game) == set(map(number, ["Kiev", "Minsk", "Dnepropetrovsk", "Smolensk", "Sevastopol"]))
    play(game, "Kiev")
    assert money(game, "USSR")[1] == 95 and asked(game)[1] != "move factory"
    assert money(until(game, "declare war", "soviet", turn=18), "USSR")[1] == 95
    assert money(until(game, "purchase", turn=19), "USSR")[1] == 100
    before = money(game, "Germany")
    march(game, "German Panzer Corps 1", "Kiev")
    assert (money(game, "Germany"), money(game, "USSR")[1]) == (before, 100)


@rule("9.1.10")
def test_a_packed_factory_can_be_captured_and_then_never_reaches_siberia():
    game = until(play(factory_turn(), "Kiev"), "purchase", turn=18)
    treasury, income = money(game, "Germany")
    assert money(march(game, "German Panzer Corps 1", "Kiev"), "Germany") == (treasury + 10, income + 5)
    assert money(until(game, "purchase", turn=20), "USSR")[1] == 95


@rule("9.1.10")
def test_no_factory_moves_in_peace():
    game = position(at="organization", side="allies", powers={"USSR": AT_PEACE})
    assert ("soviet", "move factory") not in kinds_until(game, "purchase", "axis")


@rule("9.3", "9.3.1", "9.3.2")
def test_the_example_of_a_mechanized_army_lost_in_turn_42():
    game = play(shop(UK, {"British 8 Army": "London"}, turn=42), "disband")
    assert where(game, "British 8 Army") == 46
    assert where(until(game, "purchase", turn=45), "British 8 Army") == 46
    assert where(until(game, "purchase", turn=46), "British 8 Army") == "pool"


@rule("9.4", "16.1.4")
def test_each_january_an_ally_has_a_corps_or_a_step():
    keys = {"at": "strategic phase", "minors": {"Hungary": ally_of("Germany")}}
    game = position({"Hungarian Army 1": back("Budapest")}, turn=31, **keys)
    assert asked(game) == ("axis", "levy")
    assert where(after(game, "Hungarian Army 1"), "Hungarian Army 1") == number("Budapest")
    assert offered(play(game, "Hungarian Corps 1")) == {number("Budapest"), number("Debrecen")}
    assert ("axis", "levy") not in kinds_until(position(turn=32, **keys), "purchase")


@rule("10.0", "10.2", "10.2.1")
def test_the_example_of_a_british_corps_for_45_in_london_but_not_gibraltar():
    game = play(shop(UK, pool=["British Corps"], tech={UK: {"infantry": 3}}), "British Corps 1")
    assert money(game, UK)[0] == 55
    assert offers(game, "London") and not offers(game, "Gibraltar")


@rule("10.2.1")
def test_the_example_of_a_german_air_unit_in_the_east_or_west():
    assert offered(play(shop("Germany", pool=["German Fighter"]), "German Fighter 1")) == {EAST, WEST}


@rule("10.2.1")
def test_a_corps_appears_with_an_hq_in_siberia_or_in_a_city_that_the_enemy_left_empty():
    units = {"Soviet N HQ": "1617", "German Corps": "Smolensk"}
    game = play(shop("USSR", units, pool=["Soviet Corps"], held={"Germany": ["Minsk"]}), "Soviet Corps 1")
    assert [offers(game, place) for place in ("1617", "Siberia", "Minsk", "Smolensk")] == [True, True, True, False]
    assert controller(play(game, "Minsk"), "Minsk") == "USSR"


@rule("10.2.1", "6.3")
def test_a_fleet_needs_a_home_port_with_a_berth():
    game = play(shop("Germany", {"German U-Boats": ["Kiel", "Kiel"]}, pool=["German Fleet"]), "German Fleet 1")
    assert offered(game) == set(map(number, ["Stettin", "Hamburg", "Bremen", "Konigsberg"]))


@rule("10.2.1", "16.1.4")
def test_a_minors_corps_costs_the_base_price_and_needs_a_line_to_its_patron():
    tech = {"Germany": {"infantry": 2}}
    game = shop("Germany", minors={"Hungary": ally_of("Germany"), "Bulgaria": ally_of("Germany")}, tech=tech, pool=())
    assert offered(game, "unit") == {"Hungarian Corps 1"}
    assert money(play(game, "Hungarian Corps 1"), "Germany")[0] == 70


@rule("17.3", "17.15", "17.5.5")
@pytest.mark.parametrize(
    ("power", "unit", "place"),
    [(UK, "Indian Corps", NATB), (UK, "Canadian Corps 1", AMERICA), ("USA", "US Fighter 1", AMERICA)],
)
def test_units_from_overseas_start_in_a_box(power, unit, place):
    assert where(play(shop(power, pool=[unit]), unit), unit) == place


@rule("17.5.5")
def test_the_usa_raises_the_free_french_in_britain():
    game = without_france({}, "organization", "allies", pool=["Free French Corps"])
    play(until(game, "purchase", saying="USA"), "Free French Corps 1")
    assert offers(game, "London") and not offers(game, AMERICA) and not offers(game, "Paris")


@rule("10.2.2")
def test_the_example_of_a_fighter_for_85_out_of_79():
    keys = {"tech": {UK: {"aircraft": 1}}, "nations": {UK: {"treasury": 79}}}
    game = play(shop(UK, pool=["British Fighter", "British Corps"], **keys), "British Fighter 1")
    assert money(game, UK)[0] == -12
    while game.view().segment == "organization":
        assert UK not in game.prompt
        play(game, "done")


@rule("10.3", "10.3.1")
def test_the_example_of_one_level_of_a_technology_in_a_turn():
    game = laboratory("Germany", tech={"Germany": {"infantry": 2}}, nations={"Germany": {"treasury": 500}})
    play(game, "infantry")
    assert offered(game, "option") == {"tank", "aircraft", "naval", "submarine", "done"}
    assert "infantry" in offered(until(game, "research", turn=27), "option")


@rule("10.3.3")
def test_the_example_of_catching_up_for_100():
    game = play(laboratory(UK, tech={"Germany": {"infantry": 3}, UK: {"infantry": 1}}), "infantry")
    assert told(game, "research", "level", "cost") == [(2, 100)]


@rule("10.3.3", "17.15")
def test_american_technology_gives_no_discount_before_the_usa_enters():
    game = laboratory("Germany", turn=5, powers={"USA": AT_PEACE}, tech={"USA": {"infantry": 1}})
    assert told(play(game, "infantry"), "research", "cost") == [150]


@rule("10.3.2")
@pytest.mark.parametrize(
    ("levels", "tech", "decoys"),
    [
        ({"submarine": 1}, "naval", []),
        ({"submarine": 1, "naval": 2}, "naval", ["German Second Naval Decoy"]),
        ({}, "submarine", ["German Naval Decoy"]),
        ({}, "aircraft", ["German Fighter Decoy"]),
        ({"aircraft": 1}, "aircraft", []),
        ({"aircraft": 2}, "aircraft", ["German Bomber Decoy"]),
    ],
)
def test_the_example_of_the_decoys_that_come_with_levels_one_and_three(levels, tech, decoys):
    assert lying(play(laboratory("Germany", tech={"Germany": levels}), tech), "waiting") == decoys


@rule("23.11")
def test_a_second_fighter_decoy_may_be_taken_instead():
    game = play(laboratory("Germany", tech={"Germany": {"aircraft": 2}}, options=["choice of decoy"]), "aircraft")
    assert offered(game, "unit") == {"German Bomber Decoy", "German Extra Fighter Decoy"}
    assert lying(play(game, "German Extra Fighter Decoy"), "waiting") == ["German Extra Fighter Decoy"]


@rule("17.13")
def test_the_ussr_buys_no_technology_in_peace():
    game = shop("USSR", powers={"USSR": AT_PEACE})
    assert ("soviet", "research") not in kinds_until(game, "purchase", "axis")


@rule("17.7.2", "17.7.3")
def test_germany_sends_italy_five_msp_and_pays_once_for_its_militarism():
    game = position(at="strategic phase")
    assert offered(game, "amount") == set(range(6))
    play(game, "militarism")
    assert stack(game, "pool").count("Italian Tank Army") == 1 and not offered(game, "option")
    assert {where(game, f"Italian {name}") for name in ("II Tank Corps", "Bomber", "Second Fleet")} == {"pool"}
    assert [money(play(game, 5), "Germany")[0], money(game, "Italy")[0]] == [145, 205]
    assert not offered(position(at="strategic phase", powers={"Italy": AT_PEACE}), "option")


@rule("17.15", "17.15.1")
def test_lend_lease_is_taken_from_the_first_american_payment():
    america = {"USA": AT_PEACE | {"income": 240, "treasury": 0}}
    game = until(position(at="strategic phase", turn=22, powers=america), "aid", saying="Lend-Lease")
    assert max(offered(game, "amount")) == 10
    assert money(play(game, 10), UK)[0] == 215
    until(game, "purchase", turn=23)
    assert (standing(game, "USA"), money(game, "USA")[0]) == ("active", 230)
    assert ("western", "aid") not in kinds_until(position(at="strategic phase", turn=13, powers=america), "purchase")


@rule("17.15")
def test_the_usa_moves_nothing_before_it_enters():
    units = {"US Naval Decoy": AMERICA, "US Fighter Decoy": AMERICA}
    game = position(units, "organization", "allies", 5, powers={"USA": AT_PEACE})
    assert not {"shipping", "strategic move"} & {kind for _, kind in kinds_until(game, "purchase", "axis")}


@rule("17.13.5")
def test_the_example_of_a_convoy_past_three_submarines_and_two_fleets():
    at_sea = {"German U-Boats": ["Bremen", "Bremen", "Kiel"], "British Fleet": ["Newcastle", "Newcastle"]}
    game = position(at_sea, "strategic phase", dice=[9, 1, 10, 1, 1, 1, 1, 6])
    play(game, "we first", "German U-Boats 1", "German U-Boats 2", "German U-Boats 3", "North Sea")
    play(game, "British Fleet 1", "British Fleet 2", "fight on", "fight on", "fight on")
    play(until(game, "aid", saying="Murmansk"), 10)
    play(game, 0)
    assert told(game, "murmansk", "sent", "arrived") == [(10, 8)]
    assert (money(game, UK)[0], money(game, "USSR")[0]) == (190, 208)


@rule("17.13.5")
@pytest.mark.parametrize(("held", "most"), [([], 20), (["Basra"], 10)])
def test_the_usa_sends_less_to_murmansk_without_basra(held, most):
    game = position(at="strategic phase", held={"Germany": held})
    until(game, "aid", saying="USA may send MSP to Murmansk")
    assert max(offered(game, "amount")) == most
    assert money(play(game, most), "USSR")[0] == 200 + most


@rule("17.10", "23.5")
@pytest.mark.parametrize(
    ("minors", "options", "turn", "collected"),
    [
        ({"Norway": ally_of(UK)}, [], "clear", 90),
        ({"Sweden": ally_of("USSR")}, [], "clear", 90),
        ({"Norway": fallen()}, [], "clear", 100),
        ({"Norway": fallen("Germany", UK)}, [], "clear", 90),
        ({"Norway": fallen("Germany", UK)}, ["summer ore"], "clear", 100),
        ({"Norway": fallen("Germany", UK)}, ["summer ore"], "snow", 90),
    ],
)
def test_swedish_ore(minors, options, turn, collected):
    game = position(at="strategic phase", turn=turn, minors=minors, options=options)
    assert money(game, "Germany") == (100 + collected, 100)


@rule("17.13.2")
def test_the_example_of_a_seven_releasing_four_siberian_corps():
    game = position(at="strategic phase", turn=21, pool=["German Corps", *["Soviet Corps"] * 22], dice=[7])
    assert len(lying(until(game, "purchase"), "Siberian Reserves")) == 19
    until(game, "purchase", "soviet")
    assert told(game, "siberians", "die", "count") == [(7, 4)]
    assert len(lying(game, "Siberian Reserves")) == 15 and money(game, "USSR")[0] == 200


@rule("17.13.1")
def test_nine_corps_are_mobilized_one_to_a_city_after_a_german_unit_crosses_the_border():
    keys = {"pool": ["Soviet Corps"] * 12, "mobilization": "to come", "minors": {"Poland": fallen()}}
    game = position({"German Corps 1": "2023"}, **keys)
    assert ("soviet", "mobilize") not in kinds_until(game.clone(), "purchase", turn=27)
    play(until(march(game, "German Corps 1", "Minsk"), "mobilize"), "Moscow")
    assert not offers(game, "Moscow") and not offers(game, "Minsk")
    for _ in range(8):
        play(game, min(offered(game)))
    assert asked(game)[1] != "mobilize" and sum("Soviet" in name for name in stack(game, "pool")) == 3


@rule("17.13.2")
def test_the_russian_winter_is_the_first_two_turns_of_snow():
    game, winters = position(at="strategic phase", turn=20, winter_over=False), []
    for turn in (20, 21, 22, 23, 30):
        winters.append(bool(until(game, "purchase", turn=turn)._state.world.winter))
    assert winters == [False, True, True, False, False]
