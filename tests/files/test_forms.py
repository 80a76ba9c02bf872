"""Every format that users edit, in every form in which people save it, reads as the clean file does."""

import csv
import io
import re
import unicodedata
from pathlib import Path

import pytest

from own_files import MUNICH, data, differences, refusal, small, write
from skirmish import SKIRMISH_TEXT, examples
from tkenv import TkError
from tkenv.catalogue import authoring
from tktraining.config_file import read_settings

CRT = examples("own-data.md", "csv")[0].partition("\n")[2]
UNITS = "counter,name,at,steps\ngerman-infantry,Groupe Légère,Westburg,2\nrifles,5th Army,e3505,1\n"
ASSAULT = "die,<100,100-199%,200+\n" + "".join(f"{die},AD,BB,DZ\n" for die in range(1, 7))
CORPS = 'names,type,values,at\n"Légion; Garde",infantry,2-3-4,Hamburg Bremen\n'
ONE_CHART = "charts.mobile = 'it.csv'\ncharts.assault = 'it.csv'"
CONFIG = 'scenario = "barbarossa"\nfaction = "axis"\nopponents = ["général.py:Bot"]\n\n[ppo]\nlearning_rate = 0.001\n'

# Each format: its file, its clean text, and how to read the result.
DOCUMENTS = {
    "scenario": ("it.toml", SKIRMISH_TEXT.replace("6th Army", "6ème Armée"), lambda: data("it.toml")),
    "pack": (
        "it.toml",
        '[counters.rifles]\nlabel = "Armée"\nnation = "Russia"\n\n[charts.terrain.forest]\ncost = 3\n',
        lambda: data({"extends": [small(), "it.toml"]}),
    ),
    "munich scenario": (
        "it.toml",
        'game = "munich-war"\ntitle = "München"\nturns = 2\naxis = ["Germany"]\nallied = ["Czechoslovakia"]\n',
        lambda: data("it.toml"),
    ),
    "config": ("it.toml", CONFIG, lambda: read_settings("it.toml")),
}
SHEETS = {
    "units": ("it.csv", UNITS, lambda: data(small('units = "it.csv"'))),
    "counters": (
        "it.csv",
        "counter,nation,label,faces 1 symbol,faces 1 values,stripe\ngerman-armor,Germany,Légère,armor,3-2-4,yes\n",
        lambda: data(small('counters = "it.csv"')),
    ),
    "hexes": (
        "it.csv",
        "hex,name,terrain\ne3506,Forêt,forest\nEastburg,,hills\n",
        lambda: data(small('map.hexes = "it.csv"')),
    ),
    "combat table": ("it.csv", CRT, lambda: data(small('charts.combat.rows = "it.csv"'))),
    "munich units": (
        "it.csv",
        CORPS,
        lambda: data({"extends": MUNICH, "forces": {"countries": {"Germany": {"units": {"add": "it.csv"}}}}}),
    ),
    "munich table": ("it.csv", ASSAULT, lambda: data(write(f'extends = "{MUNICH}"\n{ONE_CHART}'))),
}
OWN_WORDS = r"Groupe Légère|5th Army|Légère|Forêt|Légion; Garde"  # names that a file gives keep their spelling


def cells(change, delimiter=",", **dialect):
    def rewrite(text):
        out = io.StringIO()
        rows = ([change(cell) for cell in row] for row in csv.reader(io.StringIO(text)))
        csv.writer(out, delimiter=delimiter, lineterminator="\n", **dialect).writerows(rows)
        return out.getvalue().encode()

    return rewrite


def indexed(text, heading):
    header, *rows = text.splitlines()
    return "\n".join([f"{heading},{header}", *(f"{number},{row}" for number, row in enumerate(rows))]).encode()


def accented(text):
    for plain, fancy in {
        "Germany": "Gérmany",
        "Russia": "Rüssia",
        "Westburg,": "Wéstburg,",
        "Hamburg": "Hämburg",
    }.items():
        text = text.replace(f'"{plain}"', f'"{fancy}"').replace(f",{plain}", f",{fancy}")
    return text.encode()


ANY_FILE = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "combining accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "accents in names": accented,
}
TOML_ONLY = {
    "capital keys": lambda text: (
        re.sub(r"(?m)^\[?[a-z_.]+", lambda key: key[0].upper(), text)
        .replace("RIFLES", "rifles")  # a name that the file gives keeps its spelling
        .encode()
    ),
    "capital values": lambda text: re.sub(
        '"(Russia|rifles|munich-war|May-June 1941|barbarossa|axis)"', lambda it: it[0].upper(), text
    ).encode(),
    "stray spaces": lambda text: re.sub(r'"([^"\n]+)"', r'" \1  "', text).replace("\n", " \t\n").encode(),
    "a title": lambda text: f"# My file\n{text}".encode(),
}
SHEET_ONLY = {
    "semicolons": cells(str, ";"),
    "tabs": cells(str, "\t"),
    "all quoted": cells(str, quoting=csv.QUOTE_ALL),
    "capitals": cells(lambda cell: cell if re.fullmatch(OWN_WORDS, cell) else cell.upper()),
    "small letters": cells(lambda cell: cell if re.fullmatch(OWN_WORDS, cell) else cell.lower()),
    "stray spaces": cells(lambda cell: f" {cell}\N{NO-BREAK SPACE} "),
    "empty rows and columns": lambda text: text.replace("\n", ",,\n,,,\n").encode(),
    "a title": lambda text: f"Typed in from the box, 1st edition\n\n{text}".encode(),
    "a separator line": lambda text: b"sep=;\n" + cells(str, ";")(text),
    "a notes column": lambda text: text.replace("\n", ",3-Jan\n").replace("3-Jan", "My notes", 1).encode(),
    "notes second": lambda text: re.sub("(?m)^([^,]+),", r'\1,"a, b",', text).replace('"a, b"', "Remarks", 1).encode(),
    "pandas' index": lambda text: indexed(text, ""),
    "pandas' index, read and written again": lambda text: indexed(text, "Unnamed: 0"),
    "a sentence below": lambda text: f"{text}\nEx is an exchange\n* from the second edition\n".encode(),
    "a legend": lambda text: f"{text}\nLegend\nEx,exchange\n1,one step\n".encode(),
    "guarded cells": cells(lambda cell: cell and f"'{cell}"),
}
CASES = [
    pytest.param(*sample, form, id=f"{kind}: {name}")
    for samples, forms in ((DOCUMENTS, ANY_FILE | TOML_ONLY), (SHEETS, ANY_FILE | SHEET_ONLY))
    for kind, sample in samples.items()
    for name, form in forms.items()
]
_clean = {}


@pytest.mark.parametrize(("file", "text", "read", "form"), CASES)
def test_a_file_reads_the_same_however_it_was_saved(file, text, read, form):
    if text not in _clean:
        write(text, file)
        _clean[text] = read()
    Path(file).write_bytes(form(text))
    assert differences(_clean[text], read()) == {}


def test_the_clean_sheets_say_what_they_should():
    def read(kind):
        file, text, result = SHEETS[kind]
        write(text, file)
        return result()

    assert read("units")["units"][0] == {
        "counter": "german-infantry",
        "name": "Groupe Légère",
        "at": "Westburg",
        "steps": 2,
    }
    assert read("counters")["counters"]["german-armor"]["faces"] == [{"symbol": "armor", "values": "3-2-4"}]
    assert read("hexes")["map"]["hexes"]["e3607"] == {"name": "Eastburg", "city": "capital", "terrain": "hills"}
    assert read("combat table")["charts"]["combat"]["rows"][0][8] == "Dr3 0/2"
    assert read("munich units")["forces"]["countries"]["Germany"]["units"][-1]["names"] == ["Légion", "Garde"]
    charts = read("munich table")["charts"]
    assert (charts["columns"], charts["assault"][0]) == ([0, 100, 200], "AD BB DZ")


@pytest.mark.parametrize(
    ("kind", "value", "date"),
    [
        *(
            ("combat table", "3:1", date)
            for date in ("01-Mar", "3-Jan", "1. Mär", "3/1/2026", "2026-03-01", "46082", "03:01")
        ),
        *(("combat table", "Ex 0/1", date) for date in ("2-Jan", "01/02/2026", "Jan-02")),
        *(("counters", "3-2-4", date) for date in ("3/2/2004", "03.02.04", "2004-03-02 00:00:00", "03-02-04")),
        ("munich units", "2-3-4", "2/3/2004"),
    ],
)
def test_a_value_that_a_spreadsheet_made_a_date_of_is_named_as_that(kind, value, date):
    file, text, read = SHEETS[kind]
    write(text.replace(value, date), file)
    with pytest.raises(ValueError, match=rf"it\.csv, line \d.*{re.escape(date)}' is a date.*spreadsheet"):
        read()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (UNITS.replace("steps", "stesp"), "line 1: unknown column 'stesp'; did you mean 'steps'"),
        (UNITS.replace("name", "nane"), "unknown column 'nane'; did you mean 'name'"),
        (UNITS.replace("steps", "strength"), "unknown column 'strength'.*or head it 'notes'"),
        (UNITS.replace("steps", ""), "line 2: '2' is under no heading"),
        (UNITS.replace("counter", ""), "line 2: 'german-infantry' is under no heading"),
        (UNITS + "\nriffles\n", "line 5: counter: .*did you mean 'rifles'"),
        (UNITS.replace("5th", "5\0th"), "line 3 has a NUL character"),
        (UNITS.replace("steps", "AT"), "repeats another"),
        (UNITS.replace("5th Army", "5th Army, Kiev"), "line 3: '1' is under no heading"),
        (UNITS.replace("5th", '"5th'), "quotation marks"),
        (UNITS.replace(",2\n", ",2.5\n"), "line 2: steps: it should be a whole number"),
        (UNITS.partition("\n")[2], "has no header"),
        ("rifles,6th,e3506,1\n" + UNITS, "a full row stands above the header"),
        ("PK\x03\x04", "save the sheet as CSV"),
    ],
)
def test_a_sheet_that_is_unclear_is_refused(text, message):
    write(text, "it.csv")
    assert re.search(message, refusal(small('units = "it.csv"')))


def test_a_chart_needs_every_roll_and_every_cell_in_any_order_of_rows():
    header, *rows = CRT.splitlines(keepends=True)
    write(CRT, "it.csv")
    clean = data(mine := small('charts.combat.rows = "it.csv"'))
    write(header + "".join(reversed(rows)), "it.csv")
    assert data(mine) == clean
    for text, message in (
        (CRT.replace(rows[2], ""), "each roll from 1 to 6"),
        (CRT + "7" + rows[0][1:], "each roll from 1 to 6"),
        (CRT + "\nThe other side:\n" + "".join(rows), "each roll from 1 to 6"),
        (CRT.replace("Ex 1/1", ""), "line 7"),
    ):
        write(text, "it.csv")
        assert message in refusal(mine)


def test_two_spellings_of_a_key_or_two_candidates_for_a_name_are_not_guessed_between():
    assert "stated twice" in refusal(small('title = "a"\nTitle = "b"'))
    twins = 'map.hexes.e3506.name = "Éastburg"\nunits."5th Army".at = '
    assert "could be" in refusal(small(twins + '"eastburg"'))
    assert data(small(twins + '"Éastburg"'))["units"][4]["at"] == "Éastburg"


def test_a_hex_number_that_lost_its_zero_in_a_spreadsheet_is_found():
    authoring.copy_out(MUNICH, Path("copy"), whole=True)
    sheet = Path("copy/map-hexes.csv")
    sheet.write_text(text := sheet.read_text("utf-8").replace("\n'0", "\n"), "utf-8")
    assert re.search(r"\n\d{3},", text)
    assert data(f"copy/{MUNICH}.toml") == data(MUNICH)


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_an_empty_file_is_refused(kind):
    name, _, read = DOCUMENTS[kind]
    write("\n", name)
    with pytest.raises(TkError, match="is empty"):
        read()
