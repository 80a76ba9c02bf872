"""A whole file gives the names that were typed in it, or says that its encoding is unclear."""

from pathlib import Path

import pytest

from own_files import MUNICH, data, refusal

CZECH = ["Plzeň", "České Budějovice", "1. pěší divize", "Hraniční pásmo"]
FRENCH = ["1ère Armée", "Division Légère", "Besançon", "Nîmes"]
GERMAN = ["Großdeutschland", "Gebirgsjäger", "Königsberg „Nord“", "Armée \N{EN DASH} Süd"]
POLISH = ["Armia Łódź", "Armia Poznań", "Wołyńska Brygada", "Śląsk"]
OTHERS = ["Армия", "軍", "ÄÖÜ", "½ Korps", "a\u200bb", "👩‍💻"]


def saved(names, encoding):
    rows = "".join(f"{name};airstrike;2-6;yes\r\n" for name in names)
    Path("air.csv").write_bytes(f"names;type;values;available\r\n{rows}".encode(encoding))
    return {"extends": MUNICH, "forces": {"countries": {"Germany": {"units": {"add": "air.csv"}}}}}


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *((CZECH + FRENCH + GERMAN + POLISH + OTHERS, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        (GERMAN, "cp1252"),
        (GERMAN, "cp1250"),
        (["Košice", "Kraków", "Žilina"], "cp1250"),
        (["Piešťany", *CZECH], "cp1250"),  # Windows-1252 has nothing in the place of ť
    ],
)
def test_names_are_read_as_they_were_typed(names, encoding):
    units = data(saved(names, encoding))["forces"]["countries"]["Germany"]["units"]
    assert [unit["names"] for unit in units[-len(names) :]] == [[name] for name in names]


@pytest.mark.parametrize(
    ("names", "encoding", "readings"),
    [(CZECH, "cp1250", ("'Plzeň'", "'Plzeò'")), (FRENCH, "cp1252", ("'1ère'", "'1čre'"))],
)
def test_bytes_that_spell_two_names_are_not_guessed_between(names, encoding, readings):
    message = refusal(saved(names, encoding))
    assert all(each in message for each in ("air.csv, line 2", *readings, "save it as UTF-8"))


@pytest.mark.parametrize("first", ["#", "# «»", "\n", "# coding: cp1252"])
def test_utf_8_is_read_as_that_however_the_file_starts(first):
    Path("it.toml").write_text(f'{first}\nextends = "case-white"\ntitle = "Ústí ÉÀÜ"', "utf-8")
    assert data("it.toml")["title"] == "Ústí ÉÀÜ"
