"""People who share the page: hand-overs, Undo, and what "finish this phase" may decide."""

import json
import random

import pytest
from fastapi.testclient import TestClient

import tkenv
from leaks import shown_secrets, true_game
from pages import ORIGIN, Page
from tkapp.server import engine
from tkapp.server.library import Library
from tkapp.server.roster import Roster
from tkapp.server.routes import app_for
from tkapp.server.store import Folder

MUNICH = "munich-little-entente"
TAKE_OVER = {"button": "take over"}


def seated(client, scenario, **bots):
    seats = dict.fromkeys(tkenv.scenario_info(scenario).factions, "human") | bots
    return Page.new(client, scenario=scenario, seats=seats, seed=1)


def adopted(tmp_path, game, opponent="human"):
    library = Library(tmp_path / "saves", Roster(tmp_path / "runs", opponent))
    return Page(TestClient(app_for(library), base_url=ORIGIN), library.adopt(game))


def pass_the_turn(page):
    """Returns the reply that ends the present faction turn."""
    phasing = page.status["phasing"]
    while page.status["phasing"] == phasing:
        page.post("gesture", gesture=TAKE_OVER) if page.now["handover"] else page.post("finish")
        page.wait()
    return page.now


@pytest.mark.parametrize(("scenario", "handovers"), [("campaign-1937", 2), (MUNICH, 4)])
def test_no_route_gives_a_secret_away_before_its_seat_takes_over(serve, tmp_path, scenario, handovers):
    page, dice, saves = seated(serve(), scenario), random.Random(0), tmp_path / "saves"
    shown = set()
    for _ in range(handovers):
        game = true_game(saves, page.id)
        mover = game.to_move
        assert (page.now["handover"], page.now["viewer"], page.now["can_undo"]) == (mover, None, False)
        refused = [page.send(what) for what in ("hint", "finish", "undo")]
        assert [reply.status_code for reply in refused] == [400] * 3
        piece, at = dice.choice(list(page.now["position"].items()))
        replies = [
            *refused,
            page.send("gesture", gesture={"hex": at["hex"], "piece": piece}),
            page.send("gesture", gesture={"button": "option:done"}),
            *(page.client.get(page.url + route) for route in ("", "/export")),
            *page.replay(),
        ]
        for body in [json.dumps(page.now).encode(), *(reply.content for reply in replies)]:
            assert shown_secrets(game, body) == set()
        assert true_game(saves, page.id).digest() == game.digest()

        page.post("gesture", gesture=TAKE_OVER)
        assert (page.now["viewer"], page.now["can_undo"]) == (mover, False)
        assert shown_secrets(game, page.client.get(f"{page.url}/export").content) <= {mover}
        while not page.now["handover"]:
            found = shown_secrets(true_game(saves, page.id), json.dumps(page.now).encode())
            assert found <= {mover}
            shown |= found
            page.post("finish")
            page.wait()
    assert len(shown) >= 2  # so the search does find them


def test_nothing_that_an_onlooker_is_sent_depends_on_a_pending_card(tmp_path):
    start, sent = tkenv.Game("campaign-1937", seed=1), []
    for card in ("axis 10", "axis 12"):
        game = start.clone()
        game.step(game.view().find_action(card=card))
        page = adopted(tmp_path, game)
        marks = [reply.json() for reply in page.replay()[1:]]
        sent.append((page.now | {"id": ""}, marks))
        assert len({engine.as_seen_by(game, None).view("axis").pending_card for _ in range(12)}) > 1
    assert sent[0] == sent[1]


def test_a_replay_that_one_player_opened_is_refused_after_the_hand_over(serve):
    page = seated(serve(), "munich-little-entente")
    page.post("gesture", gesture=TAKE_OVER)
    first = f"{page.url}/replay/0?version={page.replay()[0].json()['version']}"
    while not page.now["handover"]:
        page.post("finish")
        page.wait()
    assert page.client.get(first).status_code == 409


def test_while_a_bot_has_its_turn_nobody_holds_the_screen(serve):
    page = seated(serve(), "campaign-1937", soviet="random")
    page.post("settings", settings={"paused": True})
    pass_the_turn(page)
    now = pass_the_turn(page)
    assert (now["to_move"], now["viewer"], now["handover"], now["controls"]["secret"]) == ("soviet", None, None, None)
    assert page.post("gesture", gesture=TAKE_OVER)["viewer"] is None and page.send("undo").status_code == 400
    page.post("settings", settings={"paused": False})
    assert page.wait().now["handover"] == page.now["to_move"] and page.now["viewer"] is None


def test_a_reload_keeps_the_seat_and_a_restart_asks_again(serve):
    page = seated(serve(), "campaign-1937")
    page.post("gesture", gesture=TAKE_OVER)
    page.post("gesture", gesture={"button": "card:axis 10"})
    assert Page(page.client, page.id).now["viewer"] == "axis" and page.now["can_undo"]
    again = Page(serve(), page.id)
    assert (again.now["viewer"], again.now["handover"], again.now["can_undo"]) == (None, "axis", False)
    assert again.post("gesture", gesture=TAKE_OVER)["can_undo"]


def test_undo_stops_at_another_person_even_without_secrets_or_in_a_stored_list(serve, tmp_path):
    page = seated(serve(), "case-white")
    while page.now["to_move"] == "axis":
        done = next(each["id"] for each in page.now["controls"]["buttons"] if each["id"] in ("end", "option:done"))
        page.post("gesture", gesture={"button": done})
    assert (page.now["viewer"], page.now["handover"], page.now["can_undo"]) == ("western", None, False)
    client, folder = serve(), Folder(tmp_path / "saves" / page.id)
    folder.write(folder.read().model_copy(update={"undo": (folder.add(tkenv.Game("case-white", 1)),)}))
    again = Page(client, page.id)
    assert not again.now["can_undo"] and again.send("undo").status_code == 400


def test_a_bots_error_does_not_name_its_hidden_units(serve, tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n    def act(self, view):\n        raise ValueError(view.units())\n")
    client = serve(f"{tmp_path / 'bot.py'}:Bot")
    page = seated(client, MUNICH, allied=client.get("/api/catalogue").json()["default_agent"]).wait()
    assert "ValueError" in page.now["problem"]
    assert shown_secrets(true_game(tmp_path / "saves", page.id), json.dumps(page.now).encode()) == {"axis"}


@pytest.mark.rule("1.1.3")
def test_finishing_at_a_small_card_question_leaves_the_pending_card_to_the_player(tmp_path):
    game, dice = tkenv.Game("campaign-1937", seed=1), random.Random(0)
    while True:
        before = game.clone()
        game.step(dice.choice(game.legal_actions()))
        view = game.view()
        if view.decision_kind == "choose card" and (before.to_move, before.view().phase) == (view.faction, view.phase):
            break
    page = adopted(tmp_path, before, "random")
    page.post("finish")
    assert page.wait().now["controls"]["cards"] and page.now["controls"]["secret"] is None
