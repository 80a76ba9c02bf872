"""The guide turns clicks into legal play, and explains the clicks that are not."""

import json
import random
import re
from itertools import pairwise

import pytest

import tkagents
import tkenv
from positions import THREE, TWO, field, marker, row, where
from tkenv.games.totaler_krieg.grid import GRID, hex_index
from tkenv.ui import Gesture, Selection, presenter_for


class Player:
    """Clicks as the page does, keeping the selection that the controls give back."""

    def __init__(self, game):
        self.game, self.presenter, self.selection = game, presenter_for(game), Selection()

    @property
    def controls(self):
        found = self.presenter.controls(self.game.view(), self.selection, True)
        self.selection = Selection(**found["selection"])
        return found

    def do(self, **gesture):
        self.selection, refusal = self.presenter.respond(
            self.game, self.game.to_move, self.selection, Gesture(**gesture), True
        )
        return refusal


@pytest.mark.parametrize(("scenario", "clicks"), [("case-white", 3000), ("fall-of-france", 700), ("barbarossa", 700)])
def test_whatever_is_offered_is_accepted_and_a_refusal_changes_nothing(scenario, clicks):
    player, dice, games = Player(tkenv.Game(scenario, seed=1)), random.Random(0), 0
    for _ in range(clicks):
        if player.game.is_over:
            games += 1
            player = Player(tkenv.Game(scenario, seed=games))
        controls, before = player.controls, player.game.digest()
        position = player.presenter.position(player.game.view())
        json.dumps(controls)
        hexes = [name for name, shown in controls["hexes"].items() if shown["tone"] != "chosen"]
        assert controls["prompt"] and (controls["buttons"] or hexes or controls["pieces"])
        stray = dice.choice(list(position))
        choices = [
            *([{"hex": dice.choice(hexes)}] * 5 if hexes else []),
            *([{"hex": position[name]["hex"], "piece": name} for name in controls["pieces"]][:5]),
            *({"button": button["id"]} for button in controls["buttons"]),
            *([{"button": "attack"}] * 9 if any(button["id"] == "attack" for button in controls["buttons"]) else []),
        ]
        if dice.random() < 0.2:
            refusal = player.do(hex=position[stray]["hex"], piece=stray)
            assert refusal is None or player.game.digest() == before
            assert refusal is None or re.search(r"\(\d|button", refusal), refusal
        else:
            assert player.do(**dice.choice(choices)) is None
    assert games > 0 or scenario != "case-white"


def test_a_stack_moves_together_in_any_order_at_the_costs_shown():
    game = field(
        ("first", "german-panzer-army", "e3402", THREE),
        ("fast", "german-armor", "e3802"),
        ("slow", "german-infantry", "e3802"),
    )
    player = Player(game)
    player.do(hex="e3802", piece="slow")
    hexes = player.controls["hexes"]
    assert (hexes["e3805"]["label"], "e3806" in hexes) == ("3", False)  # the infantry has three points, in the clear
    assert player.do(hex="e3805") is None
    assert where(game, "first", "fast", "slow") == ["e3402", "e3805", "e3805"]


@pytest.mark.parametrize(
    ("scenario", "place", "rule"),
    [
        ({"weather": "mud"}, "e3604", "11.3"),
        ({"markers": marker("command failure", "e3604")}, "e3604", "14.12"),
        ({"segment": "reserve movement"}, "e3604", "(5)"),
        ({}, "e3214", "10.3"),
    ],
)
def test_a_unit_that_cannot_move_says_why(scenario, place, rule):
    units = [
        ("free", "german-infantry", "e3602"),
        ("stuck", "german-infantry", place),
        ("foe", "russian-infantry", "e3605"),
    ]
    assert rule in Player(field(*units, **scenario)).do(hex=place, piece="stuck")


@pytest.mark.parametrize(("place", "rule"), [("e3605", "3.1.4"), ("e3814", "3.1.1"), ("e3802", "13.4")])
def test_a_hex_out_of_reach_says_why(place, rule):
    game = field(
        ("corps", "german-infantry", "e3603"), ("foe", "russian-infantry", "e3605"), hexes={"e3802": {"area": "Sweden"}}
    )
    player = Player(game)
    player.do(hex="e3603", piece="corps")
    assert rule in player.do(hex=place)


def test_an_attack_is_shown_before_it_is_made_with_the_units_chosen():
    game = field(
        ("panzer", "german-panzer-army", "e3604", THREE),
        ("army", "german-infantry", "e3704", TWO),
        ("foe", "russian-infantry", "e3605", TWO),
        hexsides={"river": ["e3604 e3605"]},
        segment="regular combat",
    )
    player, before = Player(game), game.digest()
    player.do(hex="e3605")
    assert (player.controls["odds"]["column"], player.controls["odds"]["shifts"]) == ("4-1", [])  # 12 against 3
    player.do(button="toggle:army")
    odds = player.controls["odds"]  # 8 against 3, and now only across the river
    assert (odds["base_column"], odds["column"], [shift["columns"] for shift in odds["shifts"]]) == ("2-1", "3-2", [-1])
    assert [(each["dice"], each["result"]) for each in odds["outcomes"]] == [
        ("1-2", "Dr1 0/0"),
        ("3-4", "Ex 0/0"),
        ("5-6", "Ad 0/0"),
    ]
    assert game.digest() == before
    assert player.do(button="attack") is None
    assert [event.details["column"] for event in game.events() if event.kind == "combat"] == ["3-2"]


def test_the_supply_line_is_two_free_hexes_and_then_the_railway_home():
    player = Player(field(("corps", "german-infantry", "e3808"), ("other", "german-infantry", "e3602")))
    player.do(hex="e3808", piece="corps")
    line = player.controls["line"]
    assert line[0] == "e3808"
    assert all(GRID.distance(hex_index(a), hex_index(b)) == 1 for a, b in pairwise(line))
    assert line[2:] == row(36, 3, int(line[2][-2:])).split()[::-1]


def test_a_hint_changes_nothing_and_names_a_legal_choice():
    player, bot, hinted = Player(tkenv.Game("case-white", seed=2)), tkagents.load("trained"), 0
    while not player.game.is_over:
        before = player.game.digest()
        hint, player.selection = player.presenter.hint(player.game.view(), bot.ranking)
        assert hint["text"] and player.game.digest() == before
        if hint["hex"] and player.game.view().decision_kind in ("move", "attack"):
            hinted += 1
            assert len({each["text"] for each in hint["choices"]}) == len(hint["choices"]) > 1
            assert all(each["reasons"] for each in hint["choices"])
            assert hint["hex"] in player.controls["hexes"]
        player.game.step(bot.act(player.game.view()))
    assert hinted > 10


def test_the_prompt_warns_of_an_overstacked_hex_while_it_can_be_mended():
    crowd = [(name, "german-infantry", "e3603") for name in "abc"]
    player = Player(field(("fourth", "german-armor", "e3602"), *crowd))
    player.do(hex="e3602", piece="fourth")
    assert player.controls["hexes"]["e3603"]["tone"] == "risky"
    assert "Overstacked" not in player.controls["prompt"]
    player.do(hex="e3603")
    assert "Overstacked: e3603" in player.controls["prompt"]


def test_the_overlays_agree_with_the_view_hex_by_hex():
    game, bot = tkenv.Game("barbarossa", seed=0), tkagents.load("scripted")
    while game.view().turn != "Sept-Oct 1941":
        game.step(bot.act(game.view()))
    view, presenter = game.view("axis"), presenter_for(game)
    shown = {overlay["id"]: overlay["hexes"] for overlay in presenter.scenery(view)["overlays"]}
    colours = {name: faction["colour"] for name, faction in presenter.map_info()["factions"].items()}
    hexes = [
        name for name, hex_ in presenter.map_info()["hexes"].items() if "box" not in hex_ and view.controller(name)
    ]
    assert shown["control"] == {name: colours[view.controller(name)] for name in hexes}
    assert shown["zoc"].keys() == {name for name in hexes if view.in_enemy_zoc(name)}
    assert shown["weather"].keys() == {name for name in hexes if view.weather(name) == "mud"}
    germans = [unit for unit in view.units() if unit.nation == "Germany" and unit.steps]
    assert all((unit.place in shown["supply"]) != view.is_supplied(unit.name) for unit in germans)
