import gzip
import json
import random
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from fastapi.testclient import TestClient

import tkagents
import tkenv
from pages import FIRST, ORIGIN, SCENARIO, SECOND, Page
from tkagents.shipped import WEIGHTS
from tkapp.server import create_app, engine, exports, launch
from tkapp.server.library import Library
from tkapp.server.replay import Replay, estimate, turning_points
from tkapp.server.roster import Roster
from tkapp.server.store import Folder, Seat
from tkenv.ui import rolls


def stored(tmp_path, page):
    folder = Folder(tmp_path / "saves" / page.id)
    return folder.load(folder.read().position)


def test_the_catalogue_lists_scenarios_bots_and_saves(tmp_path):
    (tmp_path / "runs" / "mine").mkdir(parents=True)
    shutil.copy((WEIGHTS / "battles.safetensors"), tmp_path / "runs" / "mine" / "policy.safetensors")
    client = TestClient(create_app(tmp_path / "saves", tmp_path / "runs"), base_url=ORIGIN)
    catalogue = client.get("/api/catalogue").json()
    assert sorted(card["name"] for card in catalogue["scenarios"]) == sorted(tkenv.scenarios())
    *levels, mine = catalogue["agents"]
    assert [level["id"] for level in levels] == [
        "random",
        "greedy",
        "scripted",
        "trained",
        "search",
        "attacker",
        "defender",
        "scripted-v1",
        "trained-v1",
        "search-v1",
    ]
    assert mine["label"] == "mine" and "mine" not in mine["id"]
    assert "<svg" in client.get(f"/api/scenarios/{SCENARIO}/preview").text

    older, damaged, newer = Page.new(client), Page.new(client), Page.new(client, second=mine["id"])
    (tmp_path / "saves" / damaged.id / "session.json").write_text("{")
    saves = client.get("/api/catalogue").json()["saves"]
    assert [save["id"] for save in saves] == [newer.id, older.id]
    assert saves[0]["seats"] == {FIRST: "Human", SECOND: "mine"}
    assert newer.now["position"].keys() <= client.get(f"{newer.url}/map").json()["pieces"].keys()

    client.delete(older.url)
    assert client.get(older.url).status_code == 404
    assert not (tmp_path / "saves" / older.id).exists()


def test_moves_and_undo_survive_a_restart(serve):
    page = Page.new(serve()).reach_movement()
    history = []
    for _ in range(2):
        history.append((page.now["position"], list(page.beats)))
        page.move()
    again = Page(serve(), page.id)
    assert (again.now["position"], again.beats) == (page.now["position"], page.beats) != history[-1]
    for earlier in reversed(history):
        assert (again.post("undo")["position"], again.beats) == earlier


def test_a_second_tab_is_refused_and_then_catches_up(serve):
    page = Page.new(serve()).reach_movement()
    page.move()
    other = Page(page.client, page.id)
    page.post("undo")
    page.post("finish")
    page.wait()
    for what, more in [("undo", {}), ("hint", {}), ("finish", {}), ("gesture", {"gesture": {"clear": True}})]:
        assert other.send(what, **more).status_code == 409
    assert other.poll()["version"] == page.now["version"]
    assert other.beats == Page(page.client, page.id).beats


def test_a_second_server_cannot_touch_a_game_that_is_open(serve, tmp_path):
    page = Page.new(serve()).reach_movement()
    other = TestClient(create_app(tmp_path / "saves", tmp_path), base_url=ORIGIN)
    for reply in (other.get(page.url), other.delete(page.url)):
        assert reply.is_client_error and "open in another" in reply.json()["error"]
    page.move()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:40], "damaged"),
        (lambda text: "[1, 2]", "not the record of a game"),
        (lambda text: text.replace('"format":2', '"format":3'), "upgrade tkenv"),
        (lambda text: re.sub('"position":"', '"position":"../', text), "position"),
    ],
)
def test_a_damaged_record_is_named_and_spoils_no_other_game(serve, tmp_path, damage, cause):
    client = serve()
    spoilt, sound = Page.new(client, second="human"), Page.new(client, second="human")
    client, file = serve(), tmp_path / "saves" / spoilt.id / "session.json"
    file.write_text(damage(file.read_text()))
    assert cause in client.get(spoilt.url).json()["error"]
    assert sound.id in [each["id"] for each in client.get("/api/catalogue").json()["saves"]]


def test_refusals_hints_and_bad_requests_change_nothing(serve, tmp_path):
    page = Page.new(serve()).reach_movement()
    version, digest = page.now["version"], stored(tmp_path, page).digest()
    assert page.post("gesture", gesture={"button": "no such button"})["refusal"]
    assert page.post("hint")["hint"]["text"]
    for bad in [
        page.send("gesture", gesture={"hex": 7}),
        page.send("gesture"),
        page.send("settings", settings={"cheat": True}),
        page.client.post(f"{page.url}/undo", content=b"{"),
        page.client.get(page.url, params={"since": -1}),
    ]:
        assert bad.status_code == 400 and bad.json()["error"]
    assert (Page(page.client, page.id).now["version"], stored(tmp_path, page).digest()) == (version, digest)


def test_a_move_that_cannot_be_saved_is_not_made(serve, monkeypatch):
    page = Page.new(serve()).reach_movement()
    position = page.now["position"]

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("tkapp.server.store.write_atomically", full)
    with pytest.raises(AssertionError, match="No space left"):
        page.move()
    assert Page(page.client, page.id).now["position"] == position == Page(serve(), page.id).now["position"]


def test_undo_never_takes_back_a_die(serve, tmp_path):
    page = Page.new(serve())
    outcomes = set()
    while page.wait().now["to_move"]:
        before = stored(tmp_path, page)
        page.post("finish")
        rolled = rolls(stored(tmp_path, page.wait())) > rolls(before)
        outcomes.add((rolled, page.now["can_undo"]))
        if page.now["can_undo"]:
            page.post("undo")
            assert stored(tmp_path, page).digest() == before.digest()
            page.post("finish")
        else:
            assert page.send("undo").status_code == 400
    assert outcomes - {(False, False)} == {(False, True), (True, False)}  # a bot's decision ends Undo too
    assert page.status["result"] and page.send("finish").json() == {"error": "The game is over."}


def test_undo_never_takes_back_a_bots_decision(serve, tmp_path):
    (tmp_path / "idle.py").write_text(
        "class Idle:\n"
        "    def act(self, view):\n"
        "        passes = view.features().features[:, view.feature_names.index('passes')]\n"
        "        return view.legal_actions()[passes.argmax()]\n"
    )
    client = serve(f"{tmp_path / 'idle.py'}:Idle")
    page = Page.new(client, "human", client.get("/api/catalogue").json()["default_agent"])
    while page.status["turn_number"] == 1:
        done = next(button for button in page.now["controls"]["buttons"] if button["id"] in ("end", "option:done"))
        page.post("gesture", gesture={"button": done["id"]})
        page.wait()
    assert rolls(stored(tmp_path, page)) == 0 and not page.now["can_undo"]


def test_random_clicks_keep_the_log_and_the_position_in_step(serve):
    page, rng = Page.new(serve(), second="human"), random.Random(1)
    viewers = set()
    for click in range(150):
        if not page.wait().now["to_move"]:
            break
        viewers.add(page.now["viewer"])
        assert page.now["viewer"] == page.now["to_move"]
        controls, position = page.now["controls"], page.now["position"]
        gestures = [{"hex": hex_} for hex_ in controls["hexes"]] + [{"button": b["id"]} for b in controls["buttons"]]
        gestures += [{"hex": position[piece]["hex"], "piece": piece} for piece in controls["pieces"]]
        if page.now["can_undo"] and click % 7 == 0:
            page.post("undo")
        elif click % 10 == 9:
            page.post("finish")
        else:
            page.post("gesture", gesture=rng.choice(gestures))
    page.wait()
    again = Page(serve(), page.id)
    assert (again.beats, again.now["position"]) == (page.beats, page.now["position"])
    assert viewers == {FIRST, SECOND}


def test_bots_wait_while_paused_and_resume_after_a_restart(serve):
    page = Page.new(serve(), "greedy", "greedy")
    paused = page.post("settings", settings={"paused": True}, version=0)
    assert not paused["thinking"] and paused["settings"] == {"auto_defence": False, "paused": True}
    page.post("settings", settings={"paused": False})
    again = Page(serve(), page.id)
    assert again.now["thinking"] and again.send("hint").status_code == 400
    turns = []
    while again.now["thinking"]:
        turns.append((again.status["turn_number"], again.status["phasing"]))
        again.poll()
    every = [(number + 1, faction) for number in range(again.status["turns"]) for faction in (FIRST, SECOND)]
    assert turns == every[: len(turns)] and len(turns) > 1 and again.status["result"]


def test_auto_defence_spares_the_defender_some_decisions(serve):
    def defences(auto):
        page, count = Page.new(serve(), "greedy", "human"), 0
        page.post("settings", settings={"auto_defence": auto})
        while page.wait().status["phasing"] == FIRST and page.now["to_move"]:
            count += 1
            page.post("finish")
        return count

    assert defences(True) < defences(False)


def test_a_failing_bot_is_reported_and_a_save_cannot_load_it(serve, tmp_path):
    mark, file = tmp_path / "loaded", tmp_path / "bot.py"
    file.write_text(f"open({str(mark)!r}, 'w').close()\nclass Bot:\n    def act(self, view):\n        return 1 / 0\n")
    client = serve(f"{file}:Bot")
    page = Page.new(client, client.get("/api/catalogue").json()["default_agent"], "human").wait()
    assert "ZeroDivisionError" in page.now["problem"]
    mark.unlink()
    client = serve()
    assert "--vs" in Page(client, page.id).wait().now["problem"]
    wish = {"scenario": SCENARIO, "seats": {FIRST: f"{file}:Bot", SECOND: "human"}}
    assert client.post("/api/games", json=wish).status_code == 400
    assert not mark.exists()


def test_the_tutorial_seats_itself_and_gives_lessons(serve):
    page = Page.new(serve(), "random", "random", tutorial=True).wait()
    assert page.now["seats"][page.now["viewer"]]["human"] and page.now["settings"]["auto_defence"]
    assert page.now["lesson"]["step"] == 1
    assert Page.new(page.client).now["lesson"] is None


def test_an_export_keeps_the_game_but_not_its_dice(serve, tmp_path):
    seed = 123456789012345
    page = Page.new(serve(), seed=seed).reach_movement()
    page.move()
    assert str(seed) not in page.client.get(page.url).text
    exported, real = page.exported(tmp_path), stored(tmp_path, page)
    assert exported.events() == real.events() and exported.digest() != real.digest()
    assert exported.view().sample_game(0).digest() == real.view().sample_game(0).digest()
    answer = page.client.post("/api/import", content=(tmp_path / "export.tkgame").read_bytes())
    copy = Page(page.client, answer.json()["id"])
    assert (copy.now["position"], copy.beats) == (page.now["position"], page.beats)
    assert copy.now["seats"] == page.now["seats"]


def imported(client, data):
    answer = client.post("/api/import", content=data)
    assert answer.status_code == 200, answer.text
    return Page(client, answer.json()["id"])


@pytest.mark.parametrize("seats", [("greedy", "human"), ("human", "human"), ("random", "attacker")])
def test_an_import_keeps_every_seat_whoever_is_to_move(serve, seats):
    page = Page.new(serve(), *seats)
    page.post("settings", settings={"paused": True})
    assert imported(page.client, page.client.get(f"{page.url}/export").content).now["seats"] == page.now["seats"]


def test_an_import_names_a_bot_that_is_not_here_and_puts_no_other_in_its_seat(serve, tmp_path):
    (tmp_path / "mine.py").write_text("class Bot:\n    def act(self, view):\n        return view.legal_actions()[0]\n")
    client = serve(f"{tmp_path / 'mine.py'}:Bot")
    page = Page.new(client, second=client.get("/api/catalogue").json()["default_agent"])
    data = client.get(f"{page.url}/export").content
    assert imported(client, data).now["seats"] == page.now["seats"]
    error = serve().post("/api/import", content=data).json()["error"]
    assert "mine.py:Bot" in error and "--vs" in error


@pytest.mark.parametrize("detail", ["shown", "faction"])
def test_an_import_whose_log_does_not_say_who_may_know_of_an_event_is_refused(serve, detail):
    save = json.loads(gzip.decompress(engine.to_bytes(tkenv.Game("munich-little-entente", 1), None)))
    del next(details for *_, details in save["events"] if details.get("shown") == 0)[detail]
    answer = serve().post("/api/import", content=gzip.compress(json.dumps(save).encode()))
    assert answer.status_code == 400 and f"an event lacks '{detail}'" in answer.json()["error"]


def test_a_file_without_players_goes_to_the_side_whose_secrets_it_holds(serve, tmp_path):
    engine.as_seen_by(tkenv.Game("munich-little-entente", 1), "axis").save(file := tmp_path / "old.tkgame")
    assert tkenv.Game.load(file).to_move == "allied"
    assert imported(serve(), file.read_bytes()).now["viewer"] == "axis"


@pytest.mark.parametrize(
    ("faction", "opponent", "labels"),
    [
        (None, None, ["Easy (greedy)", "Human"]),
        (SECOND, None, ["Easy (greedy)", "Human"]),
        (FIRST, None, ["Human", "Easy (greedy)"]),
        (None, "random", ["Beginner (random moves)", "Human"]),
        (None, "human", ["Human", "Human"]),
    ],
)
def test_tk_play_changes_only_the_seats_that_it_is_told_to(monkeypatch, tmp_path, faction, opponent, labels):
    seats = {FIRST: Seat(agent="greedy", label=""), SECOND: Seat(agent="human", label="")}
    (file := tmp_path / "one.tkgame").write_bytes(exports.encode(tkenv.Game(SCENARIO, 1), seats, SECOND))
    saves = []
    monkeypatch.setattr(launch, "_warm", lambda game: None)
    monkeypatch.setattr(launch, "_serve", lambda library, *_: saves.extend(library._save_cards()))
    launch.play(str(file), faction, opponent, tmp_path / "saves", 0, False)
    assert list(saves[0]["seats"].values()) == labels


def test_a_replay_ends_at_the_final_position_and_favours_the_winner(serve):
    estimates = []
    for seats in [("scripted", "random"), ("random", "scripted")]:
        page = Page.new(serve(), *seats).wait()
        replay = page.client.get(f"{page.url}/replay").json()
        position = replay["opening"]
        for change in (change for beat in replay["beats"] for change in beat["changes"]):
            position[change["piece"]] = {"hex": change["hex"], "face": change["face"]}
        assert {name: place for name, place in position.items() if place["hex"]} == page.now["position"]
        assert replay["marks"][-1]["beat"] == len(page.beats)
        assert any(mark["turning_point"] for mark in replay["marks"])
        estimates.append([mark["estimate"] for mark in replay["marks"]])
    assert estimates[0][0] == estimates[1][0] and (estimates[0][-1], estimates[1][-1]) == (1, -1)
    assert all(0 < each < 1 for each in estimates[0][:-1])  # nothing stops the Axis


def test_a_replay_sends_each_turns_scenery_when_it_is_asked_for(serve):
    page = Page.new(serve(), "scripted", "random").wait()
    outline, *sceneries = (reply.json() for reply in page.replay())
    assert outline["scenery"] == sceneries[0] and not any("scenery" in mark for mark in outline["marks"])
    assert sceneries[-1] == page.now["scenery"]
    for mark, scenery in zip(outline["marks"][:-1], sceneries[:-1], strict=True):
        assert mark["label"] == f"{scenery['status']['turn']}: {scenery['status']['phasing'].title()} turn"
    for mark in (-1, len(sceneries)):
        assert page.client.get(f"{page.url}/replay/{mark}?version={outline['version']}").status_code == 404


def test_an_open_replay_outlasts_later_moves_until_a_newer_one_is_opened(serve):
    page = Page.new(serve(), "human", "random")
    first = f"{page.url}/replay/0?version={page.replay()[0].json()['version']}"
    page.post("finish")
    page.wait()
    assert page.client.get(first).status_code == 200
    page.replay()
    assert page.client.get(first).status_code == 409


def test_a_side_that_leads_in_steps_and_loses_is_not_drawn_as_the_winner():
    game, bot = tkenv.Game("fall-of-france", seed=1), tkagents.load("scripted")
    while not game.is_over:
        game.step(bot.act(game.view()))
    *_, before, last = (mark["estimate"] for mark in Replay(game, "axis", 1).outline["marks"])
    assert last == game.returns["axis"] and abs(before) < 1


def test_a_turning_point_is_named_after_the_turn_in_which_the_game_turned(monkeypatch):
    game = tkenv.Game(SCENARIO, seed=1)
    while game.view().faction_turn < 2:
        game.step(game.legal_actions()[0])
    monkeypatch.setattr("tkapp.server.replay.estimate", lambda at: float(at.view().faction_turn > 0))
    (turning,) = (mark for mark in Replay(game, FIRST, 1).outline["marks"] if mark["turning_point"])
    assert turning["label"] == f"{tkenv.scenario_info(SCENARIO).first_turn}: Axis turn"


@pytest.mark.parametrize(("axis", "allies", "result"), [("scripted", "random", 1), ("random", "scripted", -1)])
def test_a_campaigns_estimate_starts_open_and_comes_to_favour_the_side_that_plays_well(axis, allies, result):
    games = tkenv.VectorGame("campaign-1941", 1, seed=0, autoreset=False)
    agents, estimates = (
        {faction: tkagents.load(axis if faction == "axis" else allies) for faction in games.factions},
        [],
    )
    while games.to_move[0] >= 0:
        estimates.append(estimate(games.game(0)))
        games.play(agents, 100)
    assert np.sign(games.progress().score[0]) == result
    assert abs(estimates[0]) < 0.9 and result * estimates[-1] > max(0.5, result * estimates[0])


@pytest.mark.parametrize("level", ["scripted", "trained", "search"])
def test_a_level_is_the_newest_bot_and_the_first_version_can_still_be_seated(tmp_path, level):
    assert Roster(tmp_path).entries()[level].source == f"{level}-v2"
    assert [Roster(tmp_path, f"{level}{version}").default for version in ("", "-v2", "-v1")] == [
        level,
        level,
        f"{level}-v1",
    ]


def test_turning_points_are_the_largest_swings():
    assert turning_points([0, 0.1, 2, 2.1, 2, -1, -1.1]) == {2, 5}
    assert turning_points([1]) == turning_points([1, 1]) == set()


@pytest.mark.parametrize(
    ("path", "request_", "status"),
    [
        ("/api/import", {"content": b"not a game"}, 400),
        ("/api/import", {"content": bytes(9 * 2**20)}, 413),
        ("/api/games", {"json": {"scenario": "pyproject.toml", "seats": {}}}, 404),
        ("/api/games", {"json": {"scenario": SCENARIO, "seats": {FIRST: "human"}}}, 400),
        ("/api/games", {"json": {"scenario": SCENARIO, "seed": -1}}, 400),
        ("/api/games/nothing/undo", {"json": {"version": 1}}, 404),
        ("/api/games", {"json": {"scenario": SCENARIO, "tutorial": True}, "headers": {"Host": "other.test"}}, 403),
        ("/api/games", {"json": {"scenario": SCENARIO, "tutorial": True}, "headers": {"Origin": "null"}}, 403),
    ],
)
def test_a_bad_request_gets_an_error_and_makes_no_game(serve, tmp_path, path, request_, status):
    answer = serve().post(path, **request_)
    assert answer.status_code == status and answer.json()["error"]
    assert not any((tmp_path / "saves").iterdir())


def test_the_page_is_served_with_a_policy(serve):
    client = serve()
    answer = client.get("/", headers={"Origin": ORIGIN})
    assert {client.get(path).status_code for path in re.findall(r'"(/[\w/]+\.(?:js|css))"', answer.text)} == {200}
    assert "<html" in answer.text and "default-src 'self'" in answer.headers["Content-Security-Policy"]


def test_the_commands_open_the_right_page(monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(launch, "_serve", lambda library, _, address, __: opened.append((address, library.catalogue())))
    monkeypatch.setattr(launch, "default_saves", lambda: tmp_path / "saves")
    game = tkenv.Game(SCENARIO, 1)
    game.step(tkagents.load("greedy").act(game.view()))
    game.save(tmp_path / "one.tkgame")
    launch.replay(tmp_path / "one.tkgame", 0, False)
    assert not (tmp_path / "saves").exists()
    launch.play(SCENARIO, None, None, None, 0, False)
    launch.play(str(tmp_path / "one.tkgame"), SECOND, "random", None, 0, False)
    (replay, lent), (start, _), (play, kept) = opened
    assert (replay, start) == (f"/#/replay/{lent['saves'][0]['id']}", f"/?scenario={SCENARIO}")
    assert play == f"/#/game/{kept['saves'][0]['id']}"
    assert kept["saves"][0]["seats"] == {FIRST: "Beginner (random moves)", SECOND: "Human"}
    with pytest.raises(tkenv.TkError, match="unknown faction"):
        launch.play(SCENARIO, "martian", None, None, 0, False)


def test_the_server_needs_no_torch():
    code = "import sys, tkapp.server.launch; print(sorted({'torch', 'ray'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_nothing_that_is_sent_depends_on_another_factions_pending_card(tmp_path):
    start, sent = tkenv.Game("campaign-1937", seed=1), []
    for card in ("axis 10", "axis 12"):
        game = start.clone()
        game.step(game.view().find_action(card=card))
        library = Library(tmp_path / "saves", Roster(tmp_path / "runs"))
        session = library.session(library.adopt(game, "western"))
        snapshot = session.snapshot(0, None)
        assert snapshot["controls"]["secret"]["card"].startswith("western")
        marks = [session.replay().scenery(mark) for mark in range(len(session.replay().outline["marks"]))]
        sent.append((snapshot | {"id": ""}, marks))
        exports = [session.as_seen()[0] for _ in range(12)]
        assert len({each.view("axis").pending_card.name for each in exports}) > 1
        assert {each.view("western").pending_card for each in exports} == {game.view("western").pending_card}
    assert sent[0] == sent[1]
