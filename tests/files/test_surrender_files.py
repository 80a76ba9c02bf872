"""Users' files for Unconditional Surrender!"""

from pathlib import Path

import pytest

from own_files import data, differences, refusal, write
from tkenv.catalogue import authoring
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.files.problems import Problems
from tkenv.files.sheets import read_chart

LONGER = {"extends": "use-poland", "last_turn": "Jun 1940"}


def poland(changes):
    return write(f'extends = "use-poland"\n{changes}')


def results(corner="defender", rolls=range(1, 17)):
    rows = [row.split() for row in data("use-poland")["charts"]["results"]] * 2
    lines = [[corner, *range(1, 17)], *([roll, *rows[roll - 1]] for roll in rolls)]
    return "\n".join(",".join(map(str, line)) for line in lines)


def with_results(text):
    return {"extends": "use-poland", "name": "use-poland", "charts": {"results": write(text, "results.csv")}}


@pytest.mark.parametrize(("scenario", "whole"), [("use-france-1944", False), ("use-main-event", True)])
def test_a_copy_is_the_same_scenario(scenario, whole):
    copy = authoring.copy_out(scenario, Path("copy"), whole)
    assert bytes(load_ruleset(copy).board) == bytes(load_ruleset(scenario).board)
    assert bytes(load_ruleset(copy).unindexed) == bytes(load_ruleset(scenario).unindexed)
    assert {"units.csv", "charts-results.csv", "charts-weather.csv"} <= {each.name for each in copy.parent.iterdir()}
    assert Path("copy/map-hexes.csv").exists() == whole


def test_a_pack_is_tried_on_the_campaign():
    pack = write('game = "Unconditional Surrender"\ncharts.weather.SEPTEMBER.cold = "3 / 2 / 1"')
    problems, rules, base = authoring.check(pack)
    assert (problems, base, rules.spec.charts.weather["Sep"].cold) == ([], "use-main-event", "3/2/1")


def test_a_change_to_the_ground_reaches_no_other_scenario():
    changes = ("charts.hexsides.river.cost = 3", 'map.hexes.2434.terrain = "swamp"', 'title = "Again"')
    river, swamp, same = (bytes(load_ruleset(poland(each)).board) for each in changes)
    assert len({river, swamp, same}) == 3 and same == bytes(load_ruleset("use-poland").board)


@pytest.mark.parametrize(
    "text",
    [
        lambda: results(""),
        lambda: results("Defender \\ Attacker", range(16, 0, -1)),
        lambda: results().lower().replace(",ne", ",\N{BLACK DIAMOND SUIT}").replace(",16\n", ",16+\n"),
        lambda: "Combat Results\n" + results().replace("\n10,", "\n10.0,") + "\nNE = no effect",
        lambda: "\n".join(f"{row - 1 if row else ''},{line}" for row, line in enumerate(results().split("\n"))),
    ],
    ids=["empty-corner", "upside-down", "diamonds", "captions", "pandas"],
)
def test_the_results_table_has_sixteen_rows(text):
    assert differences(data("use-poland")["charts"], data(with_results(text()))["charts"]) == {}


@pytest.mark.parametrize("rolls", [range(1, 7), range(1, 18), [*range(1, 16), 15]])
def test_a_results_table_with_other_rows_is_refused(rolls):
    assert "one row for each roll from 1 to 16" in refusal(with_results(results(rolls=rolls)))


def test_a_chart_may_be_for_a_ten_sided_die():
    write("die,a,b\n" + "".join(f"{roll},x{roll},y\n" for roll in range(10, 0, -1)), "ten.csv")
    (_, headings), rows = read_chart(Path("ten.csv"), 10, Problems())
    assert (headings, [row[0] for row in rows]) == (["a", "b"], [f"x{roll}" for roll in range(1, 11)])


@pytest.mark.parametrize(
    "turn", ["Nov-39", "NOVEMBER 1939", "1939-11-01", "1939-11-01 00:00:00", "11/1/1939", "01.11.1939", "1-Nov-39"]
)
def test_a_turn_may_be_a_spreadsheets_date(turn):
    sheet = write(f"name,arrives\ngerman 3 army,{turn}", "units.csv")
    assert data(LONGER | {"units": sheet})["units"] == [{"name": "German 3 Army", "arrives": "Nov 1939"}]


def test_a_turn_may_be_a_date_of_toml():
    assert data(poland("last_turn = 1940-01-01"))["last_turn"] == "Jan 1940"


@pytest.mark.parametrize(("written", "number"), [("941", "0941"), ("941.0", "0941"), ("2434.0", "2434")])
def test_a_hex_number_may_have_been_taken_for_a_number(written, number):
    sheet = write(f"name,at\nGerman 3 Army,{written}", "units.csv")
    assert data(LONGER | {"axis": ["Germany", "Finland"], "units": sheet})["units"][0]["at"] == number


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ('last_turn = "Sep 1950"', "'Sep 1950' is no turn; write a month from Sep 1939 to"),
        ("last_turn = 1940-01-09", "'1940-01-09' is no turn"),
        ('first_turn = "Oct 1939"', "the last turn comes before the first"),
        ('axis = ["Germny"]', "did you mean 'Germany'?"),
        ('axis = ["Germany", "Poland"]', "Poland is listed twice"),
        ('units."German 3 Army".at = "Paris"', "German 3 Army is in a neutral country"),
        ('units."German 3 Army".at = "Lodz"\nunits."Polish 3 Army" = "(remove)"', "enemy city"),
        ('units."German 3 Army".at = "9999"', "9999"),
        ('units."German 3 Army".sorties = 7', "less than or equal to 6"),
        ('units.add = [{ name = "Home Fleet" }]', "belongs to a country that is not active"),
        ('victory.take = ["Atlantis"]', "unknown city 'Atlantis'"),
        ('charts.weather.Jan.cold = "1/2/4"', "should give the die's faces"),
        ('charts.modifiers.elite = "(remove)"', "the modifier 'elite' is missing"),
        ('map.hexes.Berlin.terrain = "sea"', "a sea hex has none"),
        ("politics = true", "with politics it needs both"),
    ],
)
def test_a_fault_is_named(changes, message):
    assert message in refusal(poland(changes))


def test_weather_that_a_spreadsheet_took_for_a_date_is_refused():
    sheet = write("month,cold\nJan,1/3/2002", "weather.csv")
    assert "weather.csv, line 2: cold: '1/3/2002' is a date" in refusal(LONGER | {"charts": {"weather": sheet}})
