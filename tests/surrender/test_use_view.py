"""The View's questions, each held against what the game then does."""

import pickle

import pytest

import tkagents
import tkenv
from tkenv.errors import TkError
from tkenv.testing import check_game


def pick(game, **picked):
    game.step(game.view().find_action(**picked))


def at_actions(scenario, faction="axis", seed=1):
    game = tkenv.Game(scenario, seed)
    while (game.to_move, game.view().decision_kind) != (faction, "activate"):
        pick(game, option="done")
    return game


def test_units_and_countries_are_told_in_the_players_words():
    view = at_actions("use-poland").view()
    panzer = view.unit("German 1 Panzer")
    assert (panzer.faction, panzer.nation, panzer.place, panzer.type) == ("axis", "Germany", "2932", "tank")
    assert (panzer.is_army, panzer.reduced, panzer.supply, panzer.fortified) == (True, False, "full", False)
    assert [each.name for each in view.units("Warsaw")] == ["Polish 6 Army"]
    assert [each.name for each in view.units("events")] == ["German Tanks"]
    germany, sweden = view.country("Germany"), view.country("Sweden")
    assert (germany.status, germany.faction, germany.will) == ("active", "axis", 45)
    assert germany.production == germany.income == 2 * germany.factories
    assert (sweden.status, sweden.faction, sweden.will) == ("neutral", None, None)
    assert view.weather == dict.fromkeys(("cold", "mild", "warm", "desert"), "fair")
    assert view.policies == ["Cooperation Limits"]
    assert (view.controller("Warsaw"), view.controller("2932")) == ("western", None)
    assert pickle.loads(pickle.dumps(view)).units() == view.units()


def test_destinations_are_just_those_that_steps_lead_to_without_passing_an_enemy_city():
    game = at_actions("use-poland")
    promised, points = game.view().destinations("German 3 Army"), game.view().movement_points("German 3 Army")
    pick(game, unit="German 3 Army")
    found, waiting = {"2434": 0}, [game]
    while waiting:
        view = (game := waiting.pop(0)).view()
        for number in view.legal_actions() if view.subject == "German 3 Army" else ():
            if (hex_ := view.action(number).hex) and hex_ not in view.targets("German 3 Army"):
                (after := game.clone()).step(number)
                cost = points - view.movement_points("German 3 Army") + view.destinations("German 3 Army")[hex_]
                if cost < found.get(hex_, 99):
                    found[hex_] = cost
                    waiting += [after] * (view.controller(hex_) != "western")
    assert found == promised | {"2434": 0}


def test_a_prospect_has_the_modifiers_and_values_that_the_battle_then_has():
    game = at_actions("use-poland")
    prospect = game.view().prospect("Krakow", ["German 14 Army"])
    assert (prospect.fight, prospect.attacker.modifiers) == ("mobile attack", {"nationality": 2, "terrain": -1})
    assert (prospect.defender.units, prospect.defender.total) == (("Polish 4 Army",), 0)
    assert sum(prospect.chances.values()) == pytest.approx(1) and prospect.win_chance == pytest.approx(14 / 36)
    pick(game, unit="German 14 Army")
    pick(game, hex="Krakow")
    pick(game, option="mobile attack")
    assert game.view().prospect() == prospect
    pick(game, option="done")
    pick(game, option="done")
    dice = [event.details for event in game.events() if event.kind == "die"]
    for die, side in zip(dice, (prospect.attacker, prospect.defender), strict=True):
        assert die["final"] == side.values[die["die"] - 1]


def test_two_armies_make_an_assault():
    prospect = at_actions("use-poland").view().prospect("Poznan", ["German 2 Panzer"])
    game = at_actions("use-poland")
    pick(game, unit="German 2 Army")
    pick(game, hex="2530")
    both = game.view().prospect("Poznan", ["German 2 Panzer", "German 2 Army"])
    assert (both.fight, both.attacker.total) == ("assault", prospect.attacker.total + 1)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (lambda view: view.prospect(), "no combat is under way"),
        (lambda view: view.prospect("Warsaw", ["German 14 Army"]), "cannot attack Warsaw"),
        (lambda view: view.prospect("Krakow"), "from 1 to 3 armies"),
        (lambda view: view.destinations("German 1 Air"), "not an army in play"),
        (lambda view: view.has_supply_line("German Tanks"), "not a unit in play"),
        (lambda view: view.unit("German 1 Panzr"), "German 1 Panzer"),
        (lambda view: view.country("Polland"), "Poland"),
    ],
)
def test_a_question_that_has_no_answer_says_why(question, message):
    with pytest.raises(TkError, match=message):
        question(at_actions("use-poland").view())


def test_the_allies_are_ranked_by_the_german_cities_that_they_hold():
    game = tkenv.Game("use-main-event", 0)
    assert game.view().allied_ranking == {"western": 0, "soviet": 0}
    for city, faction in (("Berlin", 2), ("Konigsberg", 2), ("Cologne", 1), ("Warsaw", 1)):
        game._state.cities[game._rules.board.hexes[game._rules.names.hex(city)].city].control = faction
    assert [*game.view().allied_ranking.items()] == [("soviet", 2), ("western", 1)]


@pytest.mark.parametrize(
    "scenario",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name != "use-poland"))
        for name in tkenv.scenarios()
        if name.startswith("use-")
    ],
)
@pytest.mark.parametrize("match", [("scripted", "random"), ("random", "scripted")])
def test_conformance(scenario, match):
    factions = tkenv.scenario_info(scenario).factions
    agents = [tkagents.load(match[faction != "axis"], 11) for faction in factions]
    check_game(scenario, agents, seed=11, every=1 if scenario == "use-poland" else 23)
