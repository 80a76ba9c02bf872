"""Users' files for The Supreme Commander."""

from pathlib import Path

import pytest

from own_files import data, differences, refusal, write
from tkenv.catalogue import authoring
from tkenv.catalogue.scenarios import load_ruleset

BASE = "tsc-barbarossa"
HEADINGS = {
    "combat": range(-7, 8),
    "naval_and_air": range(-4, 5),
    "convoy_intercept": range(1, 6),
    "annexation": ("Baltic States", "Finland", "Bessarabia"),
    "partisans": range(4),
}


def barbarossa(changes):
    return write(f'extends = "{BASE}"\n{changes}')


def adding(*entries):
    return f"units.add = [{', '.join(entries)}]"


def table(name, rolls=range(1, 11)):
    rows = [row.split() for row in data(BASE)["charts"][name]]
    lines = [["die", *HEADINGS[name]], *([roll, *rows[roll - 1]] for roll in rolls)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def with_chart(name, text):
    return {"extends": BASE, "charts": {name: write(text, "chart.csv")}}


@pytest.mark.parametrize(
    ("scenario", "whole"), [(BASE, False), pytest.param("tsc-europe-at-war", True, marks=pytest.mark.slow)]
)
def test_a_copy_is_the_same_scenario(scenario, whole):
    copy = load_ruleset(authoring.copy_out(scenario, Path("copy"), whole))
    assert bytes(copy.board) == bytes(load_ruleset(scenario).board)
    assert bytes(copy.unindexed) == bytes(load_ruleset(scenario).unindexed)
    assert {"units.csv", "charts-combat.csv", "charts-units.csv"} <= {each.name for each in Path("copy").iterdir()}
    assert Path("copy/map-hexes.csv").exists() == whole


def test_a_pack_is_tried_on_the_whole_war():
    pack = write('game = "Supreme Commander"\ncharts.weather."april/may" = "MUD"\ncharts.units.Bomber.cost = 100')
    problems, rules, base = authoring.check(pack)
    assert (problems, base) == ([], "tsc-europe-at-war")
    assert (rules.spec.charts.weather["Apr-May"], rules.spec.charts.units["bomber"].cost) == ("mud", 100)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("combat", {",": ";", "die": "Combat Results Table\nDie", "/": " / "}),
        ("combat", {"-7": "\N{EN DASH}7 or less", ",0,": ",Even,", ",7\n": ",+7 or more\n", "0/": "-/"}),
        ("naval_and_air", {",-,": ",\N{EM DASH},", ",A": ",abort", "HIT": "h"}),
        ("convoy_intercept", {",5\n": ",5+ fleets\n", ",0": ",-", ",2": ",2.0"}),
        ("annexation", {"Baltic States": "BALTIC STATES", ",": "\t"}),
        ("partisans", {"YES": "TRUE", "NO": "n"}),
    ],
)
def test_a_table_may_be_typed_as_it_is_printed(name, changes):
    text = table(name, range(10, 0, -1))
    for old, new in changes.items():
        text = text.replace(old, new)
    assert differences(data(BASE)["charts"], data(with_chart(name, text))["charts"]) == {}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("combat", "2/1", "02-Jan", "chart.csv, line 2: column 2: '02-Jan' is a date"),
        ("combat", "2/1", "2/1/2025", "'2/1/2025' is a date"),
        ("combat", "2/1", "DE", "unknown result 'DE'"),
        ("combat", "\n10,", "\n0,", "from 1 to 10"),
        ("combat", "-7,-6", "-6,-7", "needs the headings -7, -6"),
        ("annexation", "Finland,Bessarabia", "Bessarabia,Finland", "Baltic States, Finland, Bessarabia, in that order"),
    ],
)
def test_a_fault_in_a_table_is_named(name, old, new, message):
    assert message in refusal(with_chart(name, table(name).replace(old, new)))


@pytest.mark.parametrize("turn", ["17", "17.0", "Turn 17", "jun/jul 41", "June\N{EN DASH}July 1941"])
def test_a_turn_has_a_number_and_a_name(turn):
    sheet = write(f"Unit;Arrives\nsoviet front;{turn}", "units.csv")
    assert data({"extends": BASE, "units": sheet})["units"] == [{"unit": "Soviet Front", "arrives": "June-July 1941"}]


def test_a_turn_may_be_a_number_of_toml():
    assert data(barbarossa("last_turn = 20"))["last_turn"] == "Sept-Oct 1941"


def test_a_partisan_may_start_in_enemy_land_but_not_with_an_enemy():
    units = [{"unit": "Soviet Partisan", "at": ["Berlin"]}, {"unit": "German Corps", "at": ["Berlin"]}]
    assert data({"extends": BASE, "units": units[:1]})["units"] == units[:1]
    assert "the other side has a unit there" in refusal({"extends": BASE, "units": units})


def test_values_may_have_any_dash_but_may_not_be_a_date():
    sheet = authoring.copy_out(BASE, Path("copy"), True).with_name("forces-groups.csv")
    sound, scenario = sheet.read_text("utf-8"), {"extends": BASE, "forces": {"groups": str(sheet)}}
    sheet.write_text(sound.replace("'5-3", "5 \N{EN DASH} 3"), "utf-8")
    assert bytes(load_ruleset(scenario).board) == bytes(load_ruleset(BASE).board)
    sheet.write_text(sound.replace("'5-3", "03-May"), "utf-8")
    assert "values: '03-May' is a date" in refusal(scenario)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("last_turn = 99", "'99' is no turn"),
        ("last_turn = 3", "the last turn comes before the first"),
        ('options = ["fort constrction"]', "did you mean 'fort construction'?"),
        (adding('{ unit = "German Corps", at = ["2226"] }'), "a hex holds 6 corps"),
        (adding('{ unit = "German Corps", at = ["Kiel", "Kiel"], back = true }'), "one static corps"),
        (adding('{ unit = "German Corps", at = ["Moscow"] }'), "USSR holds it; list the hex under `control`"),
        (adding('{ unit = "German Fleet", at = ["Kiel"] }'), "a port holds 2 naval units"),
        (adding('{ unit = "German Fleet", at = ["Berlin"] }'), "is not in a port"),
        (adding('{ unit = "German Fighter", at = ["Berlin"] }'), "is not in an Air Box"),
        (adding('{ unit = "German Corps", at = ["Stockholm"] }'), "Sweden is neutral"),
        (adding('{ unit = "German Corps", at = ["Belgrade"] }'), "Yugoslavia is out of play"),
        (adding('{ unit = "German Corps", at = ["Baltic Sea"] }'), "is not on land"),
        (adding('{ unit = "German Corps", count = 99 }'), "the forces have no more of German Corps"),
        (adding('{ unit = "Swedish Corps", at = ["Stockholm"] }'), "its nation is not"),
        ("map.hexes.Moscow.capital = false", "USSR has no capital"),
        ("map.hexes.Malta.capital = true", "a capital is in its nation's home country"),
        ('map.hexes.Suez.name = "Port Tewfik"', "the rules need a city that is named Suez"),
        ('charts.terrain.marsh = "(remove)"', "it lacks marsh"),
        ("charts.terrain.forest.mud = 0", "at least 1 movement point"),
        ("charts.technology.tank.costs = [100]", "a cost and a bonus for each level"),
    ],
)
def test_a_fault_is_named(changes, message):
    assert message in refusal(barbarossa(changes))
