"""The questions that a bot may ask of The Supreme Commander."""

import pytest

from supreme_positions import back, on, play, position
from tkenv import ScenarioError


def test_units_are_listed_by_place_and_nation():
    game = position({"German 4 Army": back("2018"), "Soviet Corps": ["Minsk", on("turn track", due=30)]})
    view = game.view()
    army = view.unit("German 4 Army")
    assert (army.kind, army.strength, army.movement, army.steps, army.is_land) == ("infantry army", 3, 3, 2, True)
    assert [each.name for each in view.units("Minsk")] == ["Soviet Corps 1"]
    assert [each.due for each in view.units("turn track", "USSR")] == [view._rules.names.turns[29]]


def test_a_face_down_counter_is_known_to_its_side_alone():
    game = position({"British Bomber": "West Air Box", "German Corps": "2018"})
    assert [each.kind for each in game.view("soviet").units("West Air Box")] == ["bomber"]
    [seen] = game.view("axis").units("West Air Box")
    assert (seen.name, seen.kind, seen.nation) == (None, "face down", "United Kingdom")
    with pytest.raises(ScenarioError, match="face down"):
        game.view("axis").unit("British Bomber 1")


def test_destinations_are_the_moves_on_offer():
    view = position({"German 4 Army": "2018", "Soviet Corps": "2017"}).view()
    offered = {view.action(number).hex for number in view.legal_actions()} - {None}
    assert set(view.destinations("German 4 Army")) == offered


def test_supply_is_traced_from_where_a_unit_is_or_might_be():
    view = position({"German 4 Army": "Berlin"}).view()
    assert view.is_supplied("German 4 Army") and not view.is_supplied("German 4 Army", at="1405")
    assert view.movement_points("German 4 Army") == 3 and view.controller("Berlin") == "Germany"


def test_the_odds_are_those_that_are_rolled_on():
    units = {"German 4 Army": "2018", "German Corps": "1917", "Soviet Corps": "2017"}
    game = position(units, "combat", turn="mud", dice=[7])
    odds = game.view().odds("2017")
    assert (odds.origin, odds.attack.parts["flanks"], odds.modifiers) == ("2018", 1, {"weather": -2})
    play(game, "2017", "German 4 Army")
    [combat] = [event.details for event in game.events() if event.kind == "combat"]
    assert combat["column"] == odds.column
    assert (combat["attacker_losses"], combat["defender_losses"]) == odds.results[combat["die"] - 1]


def test_an_hq_in_range_is_named_and_can_be_counted():
    view = position({"German 4 Army": "2018", "German N HQ": "2019", "Soviet Corps": "2017"}, "combat").view()
    alone, supported = view.odds("2017"), view.odds("2017", hq="German N HQ")
    assert alone.attack.hqs_in_range == ("German N HQ",) and supported.attack.total == alone.attack.total + 3


@pytest.mark.parametrize("asked", [("Moscow",), ("2017", ["German 4 Army", "German Corps 1"]), ("2017", ["Nobody"])])
def test_an_impossible_attack_has_no_odds(asked):
    view = position({"German 4 Army": "2018", "German Corps": "1917", "Soviet Corps": "2017"}, "combat").view()
    with pytest.raises(ScenarioError):
        view.odds(*asked)


def test_a_price_is_what_the_treasury_loses():
    game = position({}, "organization", pool=["German Fighter", "German 4 Army"], nations={"Germany": {"treasury": 50}})
    view = game.view()
    price = view.price("German Fighter 1")
    assert (view.acting_nation, price.listed, price.cost, view.price("German 4 Army")) == ("Germany", 75, 100, None)
    play(game, "German Fighter 1")
    assert game.view().nation("Germany").treasury == 50 - price.cost


def test_research_is_cheaper_behind_a_leader():
    view = position({"German Corps": "2018"}, tech={"Germany": {"tank": 4}}).view()
    assert (view.research_price("USSR", "tank").listed, view.research_price("Germany", "tank")) == (50, None)
    assert view.nation("Germany").technology["tank"] == 4 and "USSR" in view.nation("Germany").enemies


def test_diplomacy_gives_its_chance_and_price():
    view = position({"German Corps": "2018"}, nations={"Spain": {"leaning": 2, "charted": True}}).view()
    attempt = view.diplomacy("Germany", "Spain", 3)
    assert (view.nation("Spain").standing, attempt.chance, attempt.price.cost) == ("G2", 0.5, 35)
    assert view.diplomacy("United Kingdom", "Spain").chance == 0.1
