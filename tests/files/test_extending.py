import json
import tomllib
from pathlib import Path

import jsonschema
import pytest

import tkenv
from own_files import MUNICH, data, differences, refusal, small, write
from skirmish import DOCS, SKIRMISH_TEXT, examples
from tkenv.catalogue import authoring
from tkenv.catalogue.scenarios import shipped_files
from tktraining import config_file

WINTER, PACK, WITH_PACK = examples("own-data.md", "toml")
(CRT,) = examples("own-data.md", "csv")


@pytest.mark.parametrize(
    ("base", "change", "expected"),
    [
        ("case-white", "", {}),
        ("case-white", "charts.terrain.hills.cost = 3", {"charts.terrain.hills.cost": 3}),
        ("case-white", 'map.hexes.Berlin.terrain = "swamp"', {"map.hexes.w3825.terrain": "swamp"}),
        ("case-white", 'map.hexes.W3825.terrain = "swamp"', {"map.hexes.w3825.terrain": "swamp"}),
        ("case-white", 'counters.German-Armor.label = "Pz"', {"counters.german-armor.label": "Pz"}),
        ("case-white", 'units."4th army".steps = 1', {"units.1.steps": 1}),
        ("case-white", 'delay_drm.axis = "(remove)"', {"delay_drm.axis": None}),
        ("campaign-1939", "campaign.cards.axis.22A.blitz = 1", {"campaign.cards.axis.22a.blitz": 1}),
        (MUNICH, "charts.terrain.forest.foot = 2", {"charts.terrain.forest.foot": 2}),
        (MUNICH, "forces.countries.germany.rail = 6", {"forces.countries.Germany.rail": 6}),
    ],
)
def test_an_override_changes_what_it_states_and_nothing_else(base, change, expected):
    mine = data(write(f'extends = "{base}"\n{change}'))
    assert differences(data(base), mine) == expected | {"name": "mine"}


def test_the_manuals_scenario_plays_with_its_changes():
    view = tkenv.Game(write(WINTER), seed=0).view()
    assert (view.hex("Minsk").terrain, view.unit("4th Panzer Army").steps) == ("swamp", 2)
    assert view.unit("Blue Division").place == "w3825"
    assert "18th Army" not in {unit.name for unit in view.units()}


def test_the_manuals_pack_lies_over_a_campaign_and_a_save_outlives_it():
    files = [write(PACK, "printed.toml"), write(CRT, "crt.csv"), write(WITH_PACK)]
    game, mine = tkenv.Game("mine.toml", seed=0), data("mine.toml")
    assert mine["charts"]["combat"]["rows"][5][0] == "Ad 2/0"
    assert mine["charts"]["combat"]["columns"][5] == "3-1"
    assert mine["campaign"]["cards"]["axis"]["22a"]["blitz"] == 2
    game.save("a.tkgame")
    for file in files:
        Path(file).unlink()
    assert tkenv.Game.load("a.tkgame")._rules.as_data() == mine


def test_later_packs_win_and_paths_start_from_the_file_that_holds_them():
    Path("packs").mkdir()
    write("charts.terrain.forest = { cost = 3, shift = 3 }", "packs/one.toml")
    write('extends = "one.toml"\ncharts.terrain.forest.cost = 4', "packs/two.toml")
    write(SKIRMISH_TEXT, "small.toml")
    forest = data(write("extends = ['small.toml', 'packs\\two.toml']"))["charts"]["terrain"]["forest"]
    assert (forest["cost"], forest["shift"]) == (4, 3)


def test_lists_are_replaced_or_edited():
    objectives = data(small('victory.objectives = [{ hex = "Westburg" }]'))["victory"]["objectives"]
    assert objectives == [{"hex": "Westburg"}]
    edits = 'victory.objectives = { remove = [{ hex = "bridgetown" }], add = [{ hex = "E3505" }] }'
    assert data(small(edits))["victory"]["objectives"] == [{"hex": "Eastburg", "points": 2}, {"hex": "e3505"}]
    assert "no such item" in refusal(small('victory.objectives.remove = [{ hex = "Westburg" }]'))
    assert "did you mean '6th Army'" in refusal(small('units."6 Army".steps = 1'))


def test_a_table_can_start_from_a_shipped_one_or_from_nothing():
    tanks = '[counters.tanks]\nextends = "german-armor"\nnation = "Russia"\n[units]\nadd = [{ counter = "tanks" }]'
    counters = data(small(tanks))["counters"]
    assert counters["tanks"] == counters["german-armor"] | {"nation": "Russia"}
    assert data(small('victory = { extends = "nothing", par = 2 }'))["victory"] == {"par": 2}
    alone = SKIRMISH_TEXT + "[charts]\nterrain.forest.cost = 3\n"
    assert 'add extends = "shipped"' in refusal(write(alone))
    assert data(write(alone + 'extends = "shipped"'))["charts"]["terrain"]["forest"]["cost"] == 3


def test_an_edited_file_is_read_again_even_through_a_mapping():
    for par in (1, 2):
        small(f"victory.par = {par}")
        assert data({"extends": "mine.toml"})["victory"]["par"] == data("mine.toml")["victory"]["par"] == par


def test_places_go_by_name_or_number_in_chains_too():
    road = data(small('map.hexsides.road = ["westburg, E3602 e3603 BRIDGETOWN"]'))["map"]["hexsides"]["road"]
    assert road == ["e3601 e3602 e3603 e3604"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extends = "barbarosa"', "did you mean 'barbarossa'"),
        ('extends = "gone.toml"', "cannot read gone.toml"),
        ("extends = 3", "a scenario's name, a file, or a list"),
        (f'extends = ["barbarossa", "{MUNICH}"]', "another game"),
        ('extends = "barbarossa"\nformat = 2', "upgrade tkenv"),
    ],
)
def test_what_cannot_be_extended_is_named(text, message):
    assert message in refusal(write(text))


@pytest.mark.parametrize(
    ("name", "whole"), [("barbarossa", False), ("campaign-1937", True), (MUNICH, True), ("skirmish-test-3", False)]
)
def test_a_copy_is_the_same_scenario_and_fits_the_schema(name, whole):
    copy = authoring.copy_out(name, Path("copy"), whole)
    assert data(copy) == data(name)
    assert Path("copy/map-hexes.csv").exists() == (name != "barbarossa")
    jsonschema.validate(tomllib.loads(copy.read_text("utf-8")), json.loads(Path("copy/schema.json").read_text()))
    with pytest.raises(tkenv.ScenarioError, match="overwrites nothing"):
        authoring.copy_out(name, Path("copy"))


def test_a_copy_gives_a_spreadsheet_no_formula_or_date():
    copy = authoring.copy_out(small('units."6th Army".name = "=1+1"'), Path("copy"))
    assert ",'=1+1" in Path("copy/units.csv").read_text("utf-8")
    assert ",'3-1," in Path("copy/combat-rows.csv").read_text("utf-8")
    assert data(copy)["units"][1]["name"] == "=1+1"


def test_the_published_schemas_are_current_and_tell_good_files_from_bad():
    texts = {game: authoring.schema(game) for game in authoring.games()} | {"training": config_file.schema()}
    assert {path.stem: path.read_text("utf-8") for path in (DOCS / "schemas").glob("*.json")} == texts
    checkers = {kind: jsonschema.Draft202012Validator(json.loads(text)) for kind, text in texts.items()}
    checkers["bridgehead"] = jsonschema.Draft202012Validator(json.loads(authoring.schema("bridgehead")))
    for text in (WINTER, PACK, WITH_PACK, *(path.read_text("utf-8") for path in shipped_files().values())):
        checkers[tomllib.loads(text).get("game", "totaler-krieg")].validate(tomllib.loads(text))
    for path in (
        each for each in (DOCS.parent / "experiments").rglob("*.toml") if each.stem not in ("tuning", "guards")
    ):
        checkers["training"].validate(tomllib.loads(path.read_text("utf-8")))
    for checker in checkers.values():
        assert not checker.is_valid({"no_such_key": 1})
    assert not checkers["totaler-krieg"].is_valid({"units": [{"steps": 4}]})
