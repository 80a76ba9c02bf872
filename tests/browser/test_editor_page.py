"""The editor in a browser."""

import tomllib

import numpy as np
import pytest
from PIL import Image

import tkenv
from tools.browser import Server

CENTRE = """hex => fetch("/api/editor").then(r => r.json()).then(({ hexes }) => {
  const matrix = document.querySelector("#editor-map svg").getScreenCTM();
  const { x, y } = new DOMPoint(hexes[hex].x, hexes[hex].y).matrixTransform(matrix);
  return [x, y];
})"""


class Editor:
    def __init__(self, page, server):
        self.page, self.server, self.origin = page, server, server.url.partition("/#")[0]
        page.goto(server.url)
        self.wait()

    def wait(self):
        self.page.wait_for_selector("body[data-state=ready]")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        self.wait()

    def find(self, name):
        self.page.fill("#editor-find", name)
        self.page.press("#editor-find", "Enter")
        return self.page.get_attribute(".editor-chosen path", "data-hexes")

    def at(self, hex_):
        return self.page.evaluate(CENTRE, hex_)

    def drag(self, *points):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point, steps=2)
        self.page.mouse.up()
        self.wait()

    def type(self, path, text):
        self.page.fill(f'[data-path="{path}"]', text)
        self.page.keyboard.press("Tab")
        self.wait()

    def stated(self):
        return tomllib.loads(self.page.text_content("#editor-text"))


@pytest.fixture
def edit(new_tab, tmp_path):
    servers, page = [], new_tab().page

    def edit(source):
        servers.append(Server("edit", source, "--saves", tmp_path / "saves", folder=tmp_path))
        return Editor(page, servers[-1])

    yield edit
    page.close()
    for server in servers:
        server.kill()
        assert "Traceback" not in server.output


def neighbours(rules, hex_):
    return [rules.names.places[at] for at in rules.neighbours[rules.names.hex(hex_)] if at >= 0]


@pytest.mark.parametrize(
    ("scenario", "city", "chart", "result"),
    [
        ("case-white", "Berlin", "charts/combat/rows", "Dr3 0/3"),
        pytest.param("munich-little-entente", "Budapest", "charts/assault", "DW", marks=pytest.mark.slow),
        pytest.param("use-poland", "Warsaw", "charts/results", "DE", marks=pytest.mark.slow),
        pytest.param("tsc-great-crusade", "Paris", "charts/combat", "0/4", marks=pytest.mark.slow),
    ],
)
def test_a_hex_a_unit_and_a_chart_are_changed_saved_and_played(edit, tmp_path, scenario, city, chart, result):
    editor, rules = edit(scenario), tkenv.Game(scenario)._rules
    page, sites = editor.page, editor.page.request.get(f"{editor.origin}/api/editor").json()["sites"]

    def is_like(one, other):
        one, other = (rules.names.hexes[each].model_dump() for each in (one, other))
        return other["terrain"] != "sea" and all(one.get(key) == other.get(key) for key in ("area", "country"))

    taken = {site["hex"] for site in sites}
    start, goal = next(
        (site["hex"], to)
        for site in sites
        for to in neighbours(rules, site["hex"])
        if site["field"] == "at" and to not in taken and to in rules.names.hexes and is_like(site["hex"], to)
    )
    editor.find(start)
    editor.drag(editor.at(start), editor.at(goal))

    painted = editor.find(city)
    editor.press("Paint hexes")
    page.select_option('[data-path="Value"]', "forest")
    page.mouse.click(*editor.at(painted))
    editor.wait()

    editor.press("Charts")
    editor.type(f"{chart}/1/0", result)
    assert page.text_content("#editor-problems") == page.text_content("#editor-notice") == ""
    editor.press("Save")
    assert page.text_content("#editor-file") == f"{scenario}-edited.toml: saved"

    saved = tkenv.Game(file := tmp_path / f"{scenario}-edited.toml", 0)._rules
    assert file.stat().st_size < 2500
    assert saved.names.hexes[painted].terrain == "forest" != rules.names.hexes[painted].terrain
    assert result in str(tomllib.loads(file.read_text())["charts"])

    editor.press("Play from here")
    page.wait_for_selector("#table:not([hidden])")
    editor.wait()
    game = f"{editor.origin}/api/games/{page.url.rpartition('/')[2]}"
    (tmp_path / "played.tkgame").write_bytes(page.request.get(f"{game}/export").body())
    played = tkenv.Game.load(tmp_path / "played.tkgame")
    assert played._rules.as_data() == saved.as_data()
    assert goal in {site["hex"] for site in page.request.get(f"{editor.origin}/api/editor").json()["sites"]}
    version = page.get_attribute("body", "data-version")
    page.click("#finish")
    page.wait_for_selector(f'body:not([data-version="{version}"])')


@pytest.mark.slow
def test_strokes_problems_undo_a_kill_and_a_balance_test(edit):
    editor, rules = edit("case-white"), tkenv.Game("case-white")._rules
    page, berlin = editor.page, editor.find("Berlin")
    east = rules.names.places[rules.names.hex(berlin) + 1]
    further = rules.names.places[rules.names.hex(berlin) + 2]
    editor.press("Hexsides and routes")
    page.select_option('[data-path="Kind"]', "road")
    editor.drag(editor.at(berlin), editor.at(further))
    page.select_option('[data-path="Kind"]', "canal")
    page.mouse.click(*np.average([editor.at(berlin), editor.at(east)], axis=0, weights=[3, 2]))
    editor.wait()
    hexsides = editor.stated()["map"]["hexsides"]
    assert (hexsides["road"], hexsides["canal"]) == (
        {"add": [f"{berlin} {east} {further}"]},
        {"add": [f"{berlin} {east}"]},
    )

    editor.press("Place")
    page.fill('[data-path="new/counter"]', "german-armor")
    page.mouse.click(*editor.at(berlin))
    editor.wait()
    editor.press("Paint hexes")
    page.select_option('[data-path="Value"]', "sea")
    editor.drag(editor.at(east), editor.at(further))
    assert page.locator("#editor-problems li").count() > 0
    assert {each.get_attribute("data-hexes") for each in page.locator(".editor-marks > path").all()} >= {east, further}

    editor.server.kill()
    editor.server.start()
    page.reload()
    editor.wait()
    assert "unsaved edits are back" in page.text_content("#editor-notice")
    assert editor.stated()["units"]["add"] == [{"counter": "german-armor", "at": berlin}]
    page.keyboard.press("Control+z")
    editor.wait()
    assert editor.stated() == {"extends": "case-white"} and page.is_hidden("#editor-problems")

    editor.press("Balance")
    page.select_option("#balance-agent", "greedy")
    page.fill("#balance-games", "4")
    editor.press("Measure the change")
    page.wait_for_selector("#balance-status[data-state=done]", timeout=200_000)
    assert "no measurable change" in page.text_content("#balance-status")
    page.goto(page.evaluate("document.querySelector('#balance-status a').href"))
    assert page.locator(".moments svg").count() > 2


@pytest.mark.slow
def test_a_scan_is_aligned_on_three_hexes_and_never_sent(edit, tmp_path):
    """The scan has a dot at 2 pixels to 3 of the map's units, so a fourth dot must fall on its hex."""
    editor, sent = edit("case-white"), []
    page = editor.page
    hexes = page.request.get(f"{editor.origin}/api/editor").json()["hexes"]
    cities = {each["name"]: (number, np.array([each["x"], each["y"]])) for number, each in hexes.items()}
    dots = {
        name: (cities[name][1] - cities["Berlin"][1]) * 2 / 3 + (100, 200)
        for name in ("Berlin", "Konigsberg", "Krakow", "Warsaw")
    }
    Image.new("RGB", (800, 500), "tan").save(tmp_path / "scan.png")
    page.on("request", lambda request: request.method != "GET" and sent.append(request.url))
    editor.press("Scan")
    page.set_input_files("#scan-file", tmp_path / "scan.png")
    for number, name in enumerate(list(dots)[:3]):
        page.fill(f'[data-path="pin/{number}"]', name.upper())
        editor.press("Point it out")
        page.click("#scan-picker img", position=dict(zip("xy", dots[name], strict=True)))
    assert page.text_content("#scan-state") == "The scan lies under the map."
    page.reload()
    editor.wait()
    on_screen = (
        "([x, y]) => new DOMPoint(x, y).matrixTransform(document.querySelector('#editor-map image').getScreenCTM())"
    )
    found = page.evaluate(f"at => {{ const {{ x, y }} = ({on_screen})(at); return [x, y]; }}", dots["Warsaw"].tolist())
    assert found == pytest.approx(editor.at(cities["Warsaw"][0]), abs=4)
    assert sent == []
