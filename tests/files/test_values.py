"""Ordinary ways to write a value in a scenario."""

from pathlib import Path

import pytest

from own_files import MUNICH, data, refusal, small, write


@pytest.mark.parametrize(
    "turn",
    [
        "Aug-Sep 1941", "August-September 1941", "aug/sept 1941", "Aug.\N{EN DASH}Sep. 1941", "Aug - Sept, 1941",
        "Aug-Sep '41", "Aug-Sep41", "1941 Aug-Sep", "August to September 1941", "Aug 1941 - Sep 1941",
    ],
)  # fmt: skip
def test_a_turn_may_be_spelt_in_any_ordinary_way(turn):
    assert data(small(f'last_turn = "{turn}"'))["last_turn"] == "Aug-Sept 1941"


@pytest.mark.parametrize("turn", ["Aug 1941", "Aug-Oct 1941", "Aug-Sep", "Aug 1941 - Sep 1942", "late Aug-Sep 1941"])
def test_what_is_not_one_turn_is_refused(turn):
    assert "unknown turn" in refusal(small(f'last_turn = "{turn}"'))


def test_a_turn_spelt_otherwise_is_the_same_key():
    write(Path(small('weather = { "June-July 1941" = "mud" }')).read_text(), "base.toml")
    changes = 'weather."Jun-Jul 41" = "snow"\ncharts.turns."August/September".north = "mud"'
    scenario = data(write(f'extends = "base.toml"\n{changes}'))
    assert scenario["weather"] == {"June-July 1941": "snow"}
    assert scenario["charts"]["turns"][6]["north"] == "mud"


def test_a_turn_track_of_ones_own_keeps_its_spelling():
    own = 'charts.turns.June-July.name = "Jun-Jul"\nschedule = []\nlast_turn = "June-July 1941"'
    assert data(small(own))["last_turn"] == "Jun-Jul 1941"


def test_one_item_stands_for_a_list():
    scenario = data(small('schedule = [{ faction = "axis", turns = "May-June 1941" }]\nunits.add.counter = "rifles"'))
    assert (scenario["schedule"][0]["turns"], scenario["units"][-1]) == (["May-June 1941"], {"counter": "rifles"})
    munich = data(write('game = "munich-war"\nturns = 2\naxis = "Germany"\nallied = "czechoslovakia"'))
    assert (munich["axis"], munich["allied"]) == (["Germany"], ["Czechoslovakia"])
    assert "should be a list in [ ] or the name of a .csv file" in refusal(small('units = "rifles"'))


@pytest.mark.parametrize("number", ["2e0", "2.0", '"2"', '"2E+00"'])
def test_a_whole_number_may_be_written_as_a_float(number):
    turns = data(write(f'extends = "{MUNICH}"\nturns = {number}'))["turns"]
    assert (turns, type(turns)) == (2, int)


@pytest.mark.parametrize("number", ["2.5", "1e-1", "inf", "nan", "1e300", '"2.000"', "true"])
def test_no_other_number_is_rounded(number):
    assert "should be a whole number" in refusal(write(f'extends = "{MUNICH}"\nturns = {number}'))


def test_a_path_may_start_from_the_home_folder(monkeypatch, tmp_path):
    (home := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    write("counter,name\nrifles,Far", "home/more.csv")
    write('title = "Home"', "home/pack.toml")
    scenario = data(write(f'extends = ["{small()}", "~/pack.toml"]\nunits.add = "~/more.csv"', "top.toml"))
    assert (scenario["title"], scenario["units"][-1]["name"]) == ("Home", "Far")


@pytest.mark.parametrize("book", ["it.xlsx", "it.XLS", "it.ods"])
def test_a_workbook_gets_the_steps_to_save_it_as_csv(book):
    write("PK\x03\x04", book)
    for text in (f'units = "{book}"', f'units.add = "{book}"', f'charts.combat.rows = "{book}"'):
        assert f"{book} is a workbook; save the sheet as CSV (File > Save As" in refusal(small(text))
    assert "save the sheet as CSV" in refusal(write(f'extends = "{MUNICH}"\ncharts.assault = "{book}"'))
    assert "save the sheet as CSV" in refusal(book)
