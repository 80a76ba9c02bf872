"""Any name survives `tk copy`, and no spreadsheet runs one."""

import csv
import re
from pathlib import Path

import pytest
import tomli_w

from own_files import MUNICH, data, differences, small, write
from tkenv.catalogue import authoring
from tkenv.files.formulas import escape_formulas, unescape_formulas

IN_A_LIST = [
    "Reserve Army, East", '"Big" , red', 'The "Old" Guard', "'t Korps", "''", "=1+1", "'=1+1", '="x"', "+1", "-1", "@x",
    "\N{FULLWIDTH EQUALS SIGN}1", '"=1', "12", "007", "45000", "1e5", "1,5", "3-1", "1 May", "3/1/2026", "12:30",
    "TRUE", "Plzeň", "軍", "two  spaces", "tab\t=1", "Note: 1", "units.csv", "back\\slash", "#1",
]  # fmt: skip
IN_A_CELL = [*IN_A_LIST, "a;b", "a;=1", "a; -1", "a;'=1", "a|b", "two\nlines", "line\n=1"]
IN_TOML = [*IN_A_CELL, "no\N{NO-BREAK SPACE}break", "e\N{COMBINING ACUTE ACCENT}", "a\rb", "a\0b"]


def copied(changes, name="mine.toml"):
    """Checks that the copy is the same scenario."""
    text = re.sub(r"[^\0-~]", lambda char: f"\\u{ord(char[0]):04x}", tomli_w.dumps(changes))
    copy = authoring.copy_out(write(text, name), Path("copy"), whole=True)
    assert differences(data(name), data(copy)) == {}
    for sheet in Path("copy").glob("*.csv"):
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            pieces = [piece for row in csv.reader(file) for cell in row for piece in re.split("[;\t\n]", cell)]
        assert [piece for piece in pieces if re.match('[\\s"]*[-=+@\uff1d]', piece)] == []
    return data(copy)


@pytest.mark.parametrize("names", [IN_A_CELL, IN_TOML], ids=["sheet", "toml"])
def test_the_names_of_units_survive(names):
    units = [{"counter": "rifles", "name": name} for name in names]
    found = copied({"extends": small(), "units": {"add": units}}, "top.toml")["units"]
    assert [unit["name"] for unit in found[-len(names) :]] == names
    assert Path("copy/units.csv").exists() == (names is IN_A_CELL)


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("names", [IN_A_LIST, IN_A_CELL, IN_TOML], ids=["sheet", "separators", "toml"])
def test_lists_of_names_survive_in_munich_war(names, size):
    lists = [names[start : start + size] for start in range(0, len(names), size)]
    units = [{"names": each, "type": "airstrike", "values": "2-6"} for each in lists]
    countries = {name: {"units": [], "armor_option": {"extends": "nothing"}} for name in ("France", "Soviet Union")}
    copy = copied({"extends": MUNICH, "forces": {"countries": countries | {"Germany": {"units": {"add": units}}}}})
    assert [unit["names"] for unit in copy["forces"]["countries"]["Germany"]["units"][-len(lists) :]] == lists
    assert Path("copy/germany-units.csv").exists() == (names is IN_A_LIST)


def test_the_names_of_a_countermix_survive():
    forces = [{"counter": "german-infantry", "count": 2, "names": [name]} for name in IN_A_LIST[:8]]
    copy = copied({"extends": "campaign-1939", "campaign": {"forces": {"add": forces}}})
    assert [force for force in copy["campaign"]["forces"] if force in forces] == forces
    assert Path("copy/campaign-forces.csv").exists()


def test_the_names_of_places_and_empty_text_survive():
    hexes = {"e3506": {"name": "-Nord, Süd", "zones": ["Sea, North"]}, "e3507": {"name": "1 May"}}
    areas = {name: {"kind": "minor"} for name in ("Note: a=b", "=A, B", "Key")}
    changes = {"map": {"hexes": hexes, "zones": {"Sea, North": {}}, "areas": areas}}
    changes["charts"] = {"terrain": {"forest": {"source": ""}}}
    copy = copied({"extends": small(), **changes}, "top.toml")
    assert copy["map"]["hexes"]["e3506"] == hexes["e3506"]


def test_a_sheet_from_before_keeps_its_lists_and_apostrophes():
    write("names,type,values\n\"A, B\",airstrike,'2-6\n\"'=C; =D, E\",airstrike,'2-6\n''=F,airstrike,'2-6", "it.csv")
    scenario = data({"extends": MUNICH, "forces": {"countries": {"Germany": {"units": {"add": "it.csv"}}}}})
    names = [unit["names"] for unit in scenario["forces"]["countries"]["Germany"]["units"][-3:]]
    assert names == [["A", "B"], ["=C", "=D, E"], ["'=F"]]


@pytest.mark.parametrize(
    ("text", "escaped"),
    [("a-b", "a-b"), ("=1", "'=1"), (' "@x', "' \"@x"), ("a;+1", "a;'+1"), ("a;'+1", "a;''+1"), ("a\t-1", "a\t'-1")],
)
def test_a_formula_is_escaped_wherever_a_cell_may_start(text, escaped):
    assert (escape_formulas(text), unescape_formulas(escaped)) == (escaped, text)
