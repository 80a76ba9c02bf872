"""What `tk check` finds, and the limits."""

import re
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from own_files import MUNICH, data, refusal, small, write
from tkapp.cli import app
from tkenv import TkError
from tkenv.catalogue import authoring
from tktraining.config_file import read_settings

FAULTY = """extends = "campaign-1939"
wether = "snow"
victory.par = 99999
units.add = "more.csv"
[campaign.cards.axis.22b]
requires = { since = "May-June 1942", before = "May-June 1941" }
"""
MORE = """counter,name,at,count
german-infantry,Lost,Berlinn,
german-infantry,Afloat,w4118,
german-infantry-detachment,Crowd,Hamburg,4
"""


def tk(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_check_reports_every_problem_at_once_and_draws_the_rest():
    write(MORE, "more.csv")
    status, output, errors = tk("check", write(FAULTY))
    expected = [
        r"mine.toml, line 2: wether: .*did you mean 'weather'",
        r"mine.toml, line 3: victory.par: .*10000",
        r"mine.toml, line 6: campaign.cards.axis.22b.requires: it can never hold: no turn fits",
        r"more.csv, line 2: at: .*did you mean 'Berlin'",
        r"more.csv, line 3: Afloat: w4118 is at sea; the nearest land is",
        r"more.csv, line 4: Hamburg .* is overstacked \(9\); move one of",
        r"mine.toml has 6 problems",
    ]
    assert status == 2
    for line, pattern in zip(errors.splitlines(), expected, strict=True):
        assert re.match(pattern, line)
    assert "without the faulty entries" in output
    assert len(Image.open("mine.set-up.png").getcolors(1 << 24)) > 100


def test_check_reports_every_problem_of_munich_war_at_once():
    units = (
        "names,type,values,at\nA,infantry,2-2-4,Berlinn\nB,infantry,2-2-4,0435\nC;D;E;F,infantry,2-2-4,"
        + "Hamburg " * 4
    )
    write(units, "more.csv")
    text = f'extends = "{MUNICH}"\nturns = 3\nforces.countries.Germany.units.add = "more.csv"\noptions.surprise = true'
    found = [f"{each.file} {each.line} {each.text}" for each in authoring.check(write(text)).problems]
    expected = [
        "mine.toml 4 .*'surprise_attack'",
        "more.csv 2 .*'Berlin'",
        "more.csv 3 .*at sea",
        "more.csv 4 .*overst",
    ]
    for line, pattern in zip(found, expected, strict=True):
        assert re.match(pattern, line)


def test_check_takes_a_pack_a_config_and_a_copy():
    status, output, _ = tk("check", write("charts.terrain.forest.cost = 3", "pack.toml"), "--on", small(), "--no-draw")
    assert (status, "is a pack" in output, list(Path().glob("*.png"))) == (0, True, [])
    assert "valid training config" in tk("check", write('scenario = "case-white"\nminutes = 1', "run.toml"))[1]
    assert tk("copy", "small.toml", "my folder")[1].endswith("tk check 'my folder/small.toml'\n")
    assert tk("check", "my folder/small.toml")[0] == 0
    assert Path("my folder/small.set-up.png").exists()


def test_a_config_is_refused_with_every_problem_and_its_line():
    with pytest.raises(TkError) as caught:
        read_settings(write('scenario = "case-white"\nminuts = 3\n[ppo]\nclip = -1\nepochs = "many"'))
    assert sorted((each.line, each.key[-1]) for each in caught.value.problems) == [
        (2, "minuts"),
        (4, "clip"),
        (5, "epochs"),
    ]
    assert read_settings(write('format = 1\nscenario = "case-white"')) == {"scenarios": ["case-white"]}
    with pytest.raises(TkError, match="upgrade tkenv"):
        read_settings(write('format = 2\nscenario = "case-white"'))


def cards(*decks):
    return small("[campaign]\nforces = []\n[campaign.cards]\nextends = 'nothing'\n" + "\n".join(decks))


@pytest.mark.parametrize(
    ("card", "reason"),
    [
        ('requires = { since = "Mar-Apr 1942", before = "Mar-Apr 1942" }', "no turn"),
        ('requires = { since = "Mar-Apr 1942", before = "May-June 1942", season = ["Nov-Dec"] }', "no turn"),
        ('war = "total war", requires = { war = ["pre war"] }', "no state of war"),
        ("requires = { tide = 1, crusade = 1 }", "no side of the VP marker"),
        ('requires = { at_war = "russia", policy = { russia = ["pact"] } }', "no posture of russia"),
        ("requires = { status = { Russia = [] } }", "no status of Russia"),
        ('requires = { selected = ["Russia"] }', "no selected country"),
        ("requires = { tide = 1, any = [{ crusade = 1 }, { crusade = 2 }] }", "each choice"),
        ("requires = { tide = 1, unless = { tide = 1 } }", "`unless`"),
        ('requires = { played = "1" }', "card 1, which can never be played before it"),
        ('requires = { played = "2" }', "card 2, which can never be played before it"),
        ('requires = { played = "3" }', "card 3, which removes this one"),
        ("forced = { tide = 1, crusade = 1 }", "no side"),
        ("option_card = [{ when = { tide = 1, crusade = 1 }, axis_vp = 1 }]", "no side"),
    ],
)
def test_a_requirement_that_can_never_hold_is_explained(card, reason):
    others = (
        'axis.2 = { name = "B", requires = { played = "1" } }',
        'axis.3 = { name = "C", option_card = [{ remove = [1] }] }',
    )
    assert re.search(
        f"line 6: .*can never hold: .*{reason}", refusal(cards(f'axis.1 = {{ name = "A", {card} }}', *others))
    )


def test_a_requirement_with_one_way_to_hold_is_accepted():
    need = '{ any = [{ played = "1" }, { since = "Mar-Apr 1950" }], unless = { tide = 1 } }'
    assert "1" in data(cards(f'axis.1 = {{ name = "A", requires = {need} }}'))["campaign"]["cards"]["axis"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("#" * (2 << 20), "limit of 2 MB"),
        ("title = " + "[" * 100_000, "nested deeper than the limit of 48"),
        ("a." * 100_000 + "b = 1", "nested deeper than the limit of 48"),
        (f'title = "{"x" * 4001}"', "limit of 4,000 characters"),
        ('map.hexes.e5301.terrain = "clear"', "rows 10 to 51"),
        ("units.add = [" + '{ counter = "rifles", count = 200 },' * 6 + "]", "limit of 1024"),
        ('units.add = [{ counter = "rifles", at = "e3505", count = 200 }]', "overstacked"),
        ('counters.rifles.faces = [{ symbol = "infantry", values = "128-1-1" }]', "attack to 99"),
        ("delay_drm.axis = 128", "less than or equal to 6"),
        ("victory.objectives = [" + '{ hex = "e3505" },' * 33 + "]", "at most 32"),
        (
            "campaign.forces = []\n" + "".join(f'campaign.cards.axis.x{n}.name = "A"\n' for n in range(321)),
            "limit of 320",
        ),
        ("".join(f'map.areas.a{n}.kind = "minor"\n' for n in range(126)), "limit of 127"),
        ('map.hexes.e3505.name = "Eastburg"', "also the name of hex"),
    ],
    ids=lambda value: value[:30],
)
def test_input_past_a_limit_is_refused(changes, message):
    assert message in refusal(small(changes))


def test_circles_and_floods_of_files_are_refused():
    write('extends = "mine.toml"', "other.toml")
    assert "in a circle: mine.toml extends other.toml extends mine.toml" in refusal(write('extends = "other.toml"'))
    for level in range(40):  # each twice, which would be a million million readings
        write(f'extends = ["{level + 1}.toml", "{level + 1}.toml"]', f"{level}.toml")
    write("format = 1", "40.toml")
    assert "limit of 64 files" in refusal("0.toml")
    write("counter\n" + "rifles\n" * 10_001, "long.csv")
    assert "limit of 10,000 rows" in refusal(small('units = "long.csv"'))


def test_a_mapping_cannot_nest_without_end():
    need = {}
    for _ in range(200):
        need = {"unless": need}
    assert "limit of 48" in refusal({"extends": small(), "campaign": {"cards": {"axis": {"1": {"requires": need}}}}})
