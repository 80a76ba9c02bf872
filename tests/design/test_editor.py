"""The editor, through its server. What it saves is read back as any scenario is."""

import json
import random
import shutil
import time
import tomllib
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import tkenv
from pages import ORIGIN
from tkapp.server.editor.routes import Editor
from tkapp.server.library import Library
from tkapp.server.roster import Roster
from tkapp.server.routes import app_for
from tkenv.catalogue import authoring
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.editing.revision import Revision

MINE = """# A hard winter, after my own copy of the game
Extends = "barbarossa"
weather = { "Sept-Oct 1941" = "snow" }  # early
charts.terrain.forest.cost = 3
map.hexes.MINSK.terrain = "swamp"  # the marshes reach further

[units]  # see the notes
"4th Panzer Army" = { steps = 2 }  # worn out
"18th Army" = "(remove)"
add = [
    # the volunteers
    { name = "Blue Division", counter = "german-infantry", at = "Berlin" },
]
"""
COMMENTS = [line[line.index("#") :] for line in MINE.splitlines() if "#" in line]
MINSK = next(number for number, spec in load_ruleset("barbarossa").names.hexes.items() if spec.name == "Minsk")


class Tab:
    def __init__(self, source, out=None):
        self.editor, self.library = (
            Editor(source, out and Path(out), Path("saves")),
            Library(Path("saves"), Roster(Path("runs"))),
        )
        self.client = TestClient(app_for(self.library, self.editor), base_url=ORIGIN)
        self.now = self.client.get("/api/editor").json()

    def send(self, what, **body):
        return self.client.post(f"/api/editor/{what}", json={"version": self.now["version"], **body})

    def post(self, what, **body):
        response = self.send(what, **body)
        assert response.status_code == 200, response.text
        self.now = response.json()
        return self.now

    def do(self, do, **change):
        return self.post("change", change={"do": do, **change})

    def site(self, label):
        return next(index for index, site in enumerate(self.now["sites"]) if site["label"] == label)

    def stated(self):
        return tomllib.loads(self.now["text"])

    def close(self):
        self.editor.close()
        self.library.close()


@pytest.fixture
def edit():
    """A second call is as after a kill: nothing more is written, and the locks are free."""
    tabs = []

    def edit(*arguments):
        for tab in tabs:
            tab.close()
        tabs.append(Tab(*arguments))
        return tabs[-1]

    Path("mine.toml").write_text(MINE)
    yield edit
    for tab in tabs:
        tab.close()


@pytest.mark.parametrize(
    "data", [MINE.encode(), MINE.replace("\n", "\r\n").encode("utf-16"), (MINE + "wether = 3").encode("utf-8-sig")]
)
def test_opening_and_saving_changes_no_byte_and_nor_does_an_edit_that_is_undone(edit, data):
    Path("mine.toml").write_bytes(data)
    tab = edit("mine.toml")
    assert tab.post("save")["saved"]
    assert not tab.do("paint", hexes=[MINSK], field="terrain", value="forest")["saved"]
    tab.post("undo")
    tab.post("save")
    assert Path("mine.toml").read_bytes() == data
    assert tab.post("redo")["data"]["map"]["hexes"][MINSK]["terrain"] == "forest"


def test_a_new_file_holds_only_the_differences(edit):
    tab = edit("barbarossa")
    assert tab.post("save")["file"] == "barbarossa-edited.toml"
    assert Path("barbarossa-edited.toml").read_text() == 'extends = "barbarossa"\n'
    tab.do("paint", hexes=[MINSK], field="terrain", value="swamp")
    tab.do("remove", site=tab.site("18th Army"))
    tab.do("set", path=["counters", "german-armor", "label"], value="Panzerkorps")
    tab.do("set", path=["charts", "terrain", "forest", "cost"], value=3)
    assert tab.stated() == {
        "extends": "barbarossa",
        "map": {"hexes": {MINSK: {"terrain": "swamp"}}},
        "units": {"18th Army": "(remove)"},
        "counters": {"german-armor": {"label": "Panzerkorps"}},
        "charts": {"terrain": {"forest": {"cost": 3}}},
    }
    tab.do("paint", hexes=[MINSK], field="terrain", value=load_ruleset("barbarossa").names.hexes[MINSK].terrain)
    assert "map" not in tab.stated()


def test_an_edit_keeps_the_comments_the_spelling_and_what_is_not_understood(edit):
    Path("mine.toml").write_bytes((MINE + "\n[later]\nidea = [1, 2]\n").replace("\n", "\r\n").encode())
    tab = edit("mine.toml")
    assert ["unknown key 'later'" in problem["text"] for problem in tab.now["problems"]] == [True]
    tab.do("paint", hexes=[MINSK], field="terrain", value="forest")
    tab.do("set", path=[*tab.now["sites"][tab.site("4th Panzer Army")]["entry"], "steps"], value=1)
    tab.do("set", path=[*tab.now["sites"][tab.site("Blue Division")]["entry"], "at"], value="Breslau")
    tab.post("save")
    wanted = MINE.replace('"swamp"', '"forest"').replace("steps = 2", "steps = 1").replace("Berlin", "Breslau")
    assert Path("mine.toml").read_bytes() == (wanted + "\n[later]\nidea = [1, 2]\n").replace("\n", "\r\n").encode()


def canonical(value, key=None):
    if isinstance(value, dict):
        return {name: canonical(each, name) for name, each in value.items()}
    is_free = key in ("units", "river", "rail", "objectives")
    return sorted(json.dumps(each, sort_keys=True) for each in value) if is_free else value


WHOLE_LISTS = """extends = "case-white"  # one
[[units]]  # two
counter = "german-armor"
at = "Berlin"

[[units]]
counter = "german-armor"
at = "Berlin"

[charts.terrain]
forest = { cost = 3 }

[counters.mine]  # three
extends = "german-armor"
"""


@pytest.mark.parametrize("text", [MINE, WHOLE_LISTS, 'extends = "case-white"\n', 'extends = "tsc-great-crusade"\n'])
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_whatever_is_changed_the_file_then_gives_exactly_that(text, seed):
    revision, draw = Revision(Path("mine.toml"), text), random.Random(seed)
    for number in range(12):
        data = json.loads(json.dumps(revision.data))
        units, terrain = data["units"], data["charts"]["terrain"][draw.choice(["forest", "clear"])]
        hex_, unit = draw.choice(sorted(data["map"]["hexes"])), draw.choice(units)
        match draw.randrange(8):
            case 0 if len(units) > 1:
                units.remove(unit)
            case 1:
                units.append({key: each for key, each in unit.items() if key != "name"})
            case 2:
                unit["count"] = number + 2
            case 3:
                data["map"]["hexes"][hex_]["source"] = f'"{number}" # no comment'
            case 4:
                terrain[draw.choice([key for key in terrain if key != "source"])] = number
            case 5:
                del data["map"]["hexsides"]["river"][number]
            case 6:
                data.setdefault("victory", {})["par" if "counters" in data else "allied_most"] = number
            case _:
                data["title"] = f"Title {number}"
                terrain.pop("source", None)
        revision = revision.changed_to(data)
        assert canonical(revision.data) == canonical(data), revision.text
    assert all(line[line.index("#") :] in revision.text for line in text.splitlines()[:1] if "#" in line)


def test_hexsides_are_drawn_and_erased_one_at_a_time(edit):
    def rivers(scenario):
        rules = load_ruleset(scenario)
        return {frozenset(rules.names.places[at] for at in link) for link in rules.hexmap.links["river"]}

    tab, before = edit("use-poland"), rivers("use-poland")
    chain = max(tab.now["data"]["map"]["hexsides"]["river"], key=len).split()
    rules = load_ruleset("use-poland")
    around = [rules.names.places[at] for at in rules.neighbours[rules.names.hex(chain[0])]]
    added = next((chain[0], to) for to in around if frozenset((chain[0], to)) not in before)
    tab.do("link", kind="river", pairs=[chain[2:0:-1]], erase=True)
    tab.do("link", kind="river", pairs=[added, chain[:2]])
    tab.post("save")
    assert rivers("use-poland-edited.toml") == before - {frozenset(chain[1:3])} | {frozenset(added)}
    assert tab.stated()["map"]["hexsides"]["river"]["remove"] == [" ".join(chain)]


def test_objectives_and_units_are_placed(edit):
    tab = edit("barbarossa")
    tab.do("put", path=["victory", "objectives"], hex="e3502", row={"points": 7})
    tab.do("put", path=["units"], hex=MINSK, row={"counter": "russian-infantry", "name": "=Militia", "steps": None})
    assert tab.post("save")["problems"] == []
    view = tkenv.Game("barbarossa-edited.toml").view()
    assert view.unit("=Militia").place == MINSK
    assert [each.points for each in view.objectives() if each.hex == "e3502"] == [7]
    tab = edit("use-poland")
    assert "is no city" in tab.send("change", change={"do": "put", "path": ["victory", "take"], "hex": "2239"}).text
    warsaw = next(number for number, each in tab.now["hexes"].items() if each["name"] == "Warsaw")
    assert tab.do("put", path=["victory", "take"], hex=warsaw)["data"]["victory"]["take"][-1] == "Warsaw"


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente", "use-poland", "tsc-great-crusade"])
def test_a_unit_at_sea_is_shown_where_it_lies_and_can_be_moved_back(edit, scenario):
    tab = edit(scenario)
    site = next(site for site in tab.now["sites"] if site["field"] == "at")
    sea = next(number for number, each in tab.now["data"]["map"]["hexes"].items() if each.get("terrain") == "sea")
    problems = tab.do("move", sites=[tab.now["sites"].index(site)], to=sea)["problems"]
    assert [problem["hexes"] for problem in problems] == [[sea]], problems
    assert tab.send("play", faction="axis").status_code == 400
    (moved,) = (index for index, each in enumerate(tab.now["sites"]) if each["hex"] == sea)
    assert tab.do("move", sites=[moved], to=site["hex"])["problems"] == []
    tab.do("remove", site=tab.site(site["label"]))
    assert len(tab.now["sites"]) == len(edit(scenario, "other.toml").now["sites"]) - 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"do": "set", "path": ["victory", "par"], "value": "many"}, "should be a number"),
        ({"do": "set", "path": ["nonsense"], "value": 1}, "unknown key"),
        ({"do": "set", "path": ["units", 9999, "at"], "value": "Minsk"}, "no such entry"),
        ({"do": "set", "path": ["map", "extends"], "value": "nothing"}, "no such entry"),
        ({"do": "set", "path": ["title", "x"], "value": 1}, "no such entry"),
        ({"do": "set", "path": ["game"], "value": "munich-war"}, "cannot be changed"),
        ({"do": "set", "path": ["units"], "value": "other.csv"}, "sheet"),
        ({"do": "paint", "hexes": ["nowhere"], "field": "terrain", "value": "sea"}, "no hex"),
        ({"do": "link", "kind": "moat", "pairs": [[MINSK, "e3502"]]}, "unknown key"),
        ({"do": "move", "sites": [-1], "to": MINSK}, "no such entry"),
        ({"do": "put", "path": ["title"], "hex": MINSK}, "nothing can be placed"),
        ({"do": "chart", "path": ["title"], "headings": [], "rows": []}, "unknown chart"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused_with_its_cause(edit, change, cause):
    tab = edit("case-white")
    response = tab.send("change", change=change)
    assert response.status_code == 400 and cause in response.json()["error"]
    assert tab.client.get("/api/editor").json()["text"] == 'extends = "case-white"\n'


def test_a_change_on_the_disk_is_never_overwritten_even_after_a_kill(edit):
    tab = edit("mine.toml")
    tab.do("set", path=["title"], value="Mine")
    Path("mine.toml").write_text(theirs := MINE + "# from another program\n")
    assert tab.send("save").status_code == 409
    tab = edit("mine.toml")
    assert tab.now["title"] == "Mine" and tab.send("save").status_code == 409
    for name in ("mine", "../up", ".hidden", ""):
        assert tab.send("save", name=name).status_code == 400
    assert tab.post("reload")["text"] == theirs
    assert tab.post("undo")["title"] == "Mine"
    assert tab.post("save", name="kept")["file"] == "kept.toml"
    assert Path("mine.toml").read_text() == theirs and tkenv.scenario_info("kept.toml").title == "Mine"
    assert edit("mine.toml").now["saved"]


def test_unsaved_edits_outlive_a_kill(edit):
    text = edit("case-white").do("set", path=["victory", "par"], value=9)["text"]
    assert not Path("case-white-edited.toml").exists()
    tab = edit("case-white")
    assert tab.now["text"] == text and tab.client.get("/api/editor/forms").json()["recovered"]
    with pytest.raises(tkenv.TkError, match="open in another"):
        Tab("case-white")
    assert tab.post("undo")["text"] == 'extends = "case-white"\n'


def test_a_stale_tab_changes_nothing(edit):
    tab = edit("case-white")
    tab.send("change", change={"do": "set", "path": ["title"], "value": "One"})
    assert tab.send("change", change={"do": "remove", "site": 0}).status_code == 409


def test_any_other_source_gets_a_new_file_that_extends_it(edit):
    authoring.copy_out("case-white", Path("copy"))
    assert edit("copy/case-white.toml").editor.file.path == Path("copy/case-white-edited.toml")
    assert edit("copy/case-white.toml", "up.toml").stated() == {"extends": "copy/case-white.toml"}
    assert edit("skirmish-small-train-3").stated() == {"extends": "skirmish-small-train-3.toml"}
    assert edit("bridgehead").now["sites"]
    Path("pack.toml").write_text("charts.terrain.forest.cost = 3")
    for source, out, cause in [
        ("pack.toml", None, "is a pack"),
        ("case-white", "mine.toml", "exists"),
        ("case-whit", None, "did you mean"),
    ]:
        with pytest.raises(tkenv.TkError, match=cause):
            edit(source, out)


def test_a_game_on_the_page_becomes_a_scenario_whose_units_can_be_moved(edit):
    tab = edit("barbarossa")
    download = tab.client.get(f"/api/games/{tab.send('play', faction='axis').json()['id']}/scenario")
    assert "barbarossa-edited-may-june-1941.toml" in download.headers["content-disposition"]
    Path("position.toml").write_bytes(download.content)
    tab = edit("position.toml")
    tab.do("move", sites=[tab.site("18th Army")], to=(berlin := tkenv.Game("barbarossa").view().hex("Berlin").number))
    assert tab.post("save")["text"].count("\n") < 6
    assert tkenv.Game("position-edited.toml").view().unit("18th Army").place == berlin
    change = {"do": "set", "path": ["position", "counters", "18th Army", "face"], "value": 99}
    assert "impossible" in tab.send("change", change=change).json()["error"]


def wait_for(tab, holds):
    deadline = time.monotonic() + 300
    while not holds(status := tab.client.get("/api/editor/balance").json()):
        assert status["state"] == "running" and time.monotonic() < deadline, status
        time.sleep(0.1)
    return status


@pytest.mark.slow
def test_the_editor_measures_its_change_and_can_stop(edit):
    tab = edit("bridgehead")
    tab.do("remove", site=0)
    assert tab.send("balance", agent="bot.py:Bot", games=10).status_code == 400
    tab.send("balance", agent="random", games=500_000)
    wait_for(tab, lambda status: status["done"] > 0)
    assert "running already" in tab.send("balance", agent="random", games=10).text
    assert tab.client.delete("/api/editor/balance").json()["state"] == "stopped"
    assert tab.editor.balancing._process.exitcode == 0
    tab.send("balance", agent="random", games=600)
    assert "It favours blue" in wait_for(tab, lambda status: status["state"] == "done")["lines"][2]
    assert "bridgehead-edited.toml" in tab.client.get("/api/editor/balance/report").text


def test_stored_edits_that_were_never_saved_open(edit):
    shutil.copy(Path(__file__).parents[1] / "stored" / "1" / "draft.json", edit("case-white").editor.file._draft)
    assert edit("case-white").now["data"]["victory"]["par"] == 9
