"""A turn in few clicks, by keyboard and on a phone, in Chromium against a real `tk play`."""

import math
import os
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

import tkenv.ui
from leaks import true_game
from tools.player import ECHO_SECONDS

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PHONES = [
    {"viewport": dict(zip(("width", "height"), size, strict=True)), "has_touch": True, "is_mobile": True}
    for size in ((390, 720), (720, 390))
]
ROUTINE = ("support", "organization", "detachments")
TURNS_IN_A_YEAR = 9


def begin(new_tab, server, scenario, faction="axis", seed=1, **style):
    player = new_tab(**style)
    seats = dict.fromkeys(tkenv.scenario_info(scenario).factions, "scripted") | {faction: "human"}
    player.start(server.url, scenario, seats, seed)
    return player


def hand_over(player, **ways):
    player.page.click('[data-tab="duties"]')
    for duty, way in ways.items():
        player.send(lambda duty=duty, way=way: player.page.select_option(f'[data-duty="{duty}"]', way))


def buttons(player):
    return [each["id"] for each in player.snapshot()["controls"]["buttons"]]


def status(player):
    return player.snapshot()["scenery"]["status"]


def game_of(player, server):
    return true_game(server.folder / "saves", player.api.rsplit("/", 1)[1])


class Offensive:
    """One way to play a turn: each stack goes east, every attack is made with everything, and all advance that can.

    The long way uses only a click for each answer, as the page once required. The short way uses all that it offers.
    """

    def __init__(self, player, server, is_short):
        self.player, self.server, self.is_short, self.tried = player, server, is_short, set()

    def play(self):
        player = self.player
        player.clicks = 0
        while (status(player)["turn_number"], status(player)["phasing"]) == (1, "axis"):
            game = game_of(player, self.server)
            {"move": self.move, "attack": self.attack, "advance": self.advance}.get(
                game.view().decision_kind, self.answer
            )(game)
        return player.clicks

    def move(self, game):
        player, view = self.player, game.view()
        presenter = tkenv.ui.presenter_for(game)
        orders, east = presenter.orders(view), lambda name: (player.map["hexes"][name]["x"], name)
        for origin in sorted({orders.place(unit) for unit in orders.movers}, key=east, reverse=True):
            units = [unit for unit in orders.stack(origin) if unit in orders.movers]
            reach = {to: orders.destination(units, to, cost)["tone"] for to, cost in orders.common_reach(units).items()}
            safe = [to for to in reach if reach[to] == "go" and east(to) > east(origin) and not orders.stack(to)]
            if safe and not orders.under_way:
                goal = max(safe, key=east)
                return (
                    player.drag(origin, goal) if self.is_short else (player.click_hex(origin), player.click_hex(goal))
                )
        return player.press("stay" if orders.under_way else "end")

    def attack(self, game):
        player = self.player
        if self.is_short and "attack" not in buttons(player):
            player.press("next")
        elif not self.is_short:
            player.click_hex(tkenv.ui.presenter_for(game).orders(game.view()).targets[0])
        player.press("attack:advance" if self.is_short else "attack")

    def advance(self, game):
        presenter, view = tkenv.ui.presenter_for(game), game.view()
        hex_ = presenter.battle_hex(view)
        able = hex_ in self.player.snapshot()["controls"]["hexes"] and presenter.has_room(view, hex_)
        return self.player.click_hex(hex_) if able else self.player.press("stay")

    def answer(self, game):
        view, player = game.view(), self.player
        if view.decision_kind in ("place air", "place marker"):
            return player.click_hex(next(each.hex for each in map(view.action, view.legal_actions()) if each.hex))
        return player.press("option:done") if "option:done" in buttons(player) else player.click_once()


@pytest.mark.slow
def test_the_same_turn_of_barbarossa_takes_half_the_clicks(new_tab, server):
    clicks, digests = [], []
    for is_short in (False, True):
        player = begin(new_tab, server, "barbarossa")
        if not is_short:
            hand_over(player, **dict.fromkeys(ROUTINE, "ask"))
        clicks.append(Offensive(player, server, is_short).play())
        digests.append(game_of(player, server).digest())
        player.page.close()
    assert digests[0] == digests[1] and clicks[0] > 80 and clicks[1] <= clicks[0] / 2


def test_a_peaceful_campaign_turn_takes_two_clicks_at_most(new_tab, server):
    player = begin(new_tab, server, "campaign-1937", "soviet", moves_per_phase=0)
    player.play_until(lambda: status(player)["turn_number"] == 2 and status(player)["phasing"] == "soviet")
    player.clicks = 0
    while status(player)["turn_number"] == 2:
        player.press("end turn")
    assert player.clicks <= 2 and status(player)["turn_number"] == 3
    expect(player.page.locator("#summary")).to_contain_text("Meanwhile")


@pytest.mark.slow
def test_a_year_of_the_campaign_is_played_with_a_theatre_handed_to_the_ai(new_tab, server):
    player = begin(new_tab, server, "campaign-1939", moves_per_phase=0)
    hand_over(player, **{"Eastern Europe": "ai"})
    while status(player)["turn_number"] <= TURNS_IN_A_YEAR:
        player.press("end turn") if "end turn" in buttons(player) else player.click_once()
    game, theatres = game_of(player, server), player.map["theatres"]
    germans = {unit.name for unit in game.view().units() if unit.nation == "Germany"}
    moves = [event for event in game.events() if event.kind == "move" and event.unit in germans]
    assert len(moves) > 5 and {theatres[event.origin] for event in moves} == {"Eastern Europe"}


def test_the_opponents_turn_is_summed_up_and_played_back_on_request(new_tab, server):
    player = begin(new_tab, server, "case-white", "western")
    hand_over(player)
    player.play_until(lambda: status(player)["phasing"] == "western")
    page, pieces = player.page, player.pieces()
    assert page.locator(".board-trip").count() > 2 and page.locator(".board-battle").count() > 0
    page.click("#play-back")
    expect(page.locator("#skip")).to_be_visible()
    assert player.pieces() != pieces
    player.wait()
    assert player.pieces() == pieces and page.locator(".board-trip").count() > 2


def test_finishing_a_phase_begins_a_new_summary(new_tab, server):
    player = begin(new_tab, server, "case-white", "western")
    player.play_until(lambda: status(player)["phasing"] == "western")
    summary, battles = player.page.locator("#summary"), player.page.locator(".board-battle")
    expect(summary).to_contain_text("Axis")
    assert battles.count() > 0
    player.click("#finish")
    assert status(player)["phasing"] == "western"
    expect(summary.filter(has_text="Axis")).to_be_hidden()
    expect(battles).to_have_count(0)


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente"])
def test_the_name_of_a_hex_with_counters_is_shown_once(new_tab, server, scenario):
    player = begin(new_tab, server, scenario)
    named = {hex_ for hex_, each in player.map["hexes"].items() if each.get("name")}
    occupied = named & set(player.pieces().values())
    printed = player.page.eval_on_selector_all(
        "[data-name-of]",
        "all => all.filter(each => getComputedStyle(each).visibility === 'visible').map(each => each.dataset.nameOf)",
    )
    assert occupied and set(printed) == named - occupied
    assert player.page.locator(".board-name").count() == len(occupied)


@pytest.mark.slow
def test_a_turn_is_played_by_keyboard_alone(new_tab, server):
    player = begin(new_tab, server, "case-white")
    keys, moves = player.page.keyboard, 0

    def key(name):
        time.sleep(ECHO_SECONDS * ("Enter" in name))
        player.send(lambda: keys.press(name))

    def tab_to(selector):
        for _ in range(60):
            if player.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return key("Enter")
            keys.press("Tab")
        pytest.fail(f"{selector} cannot be reached")

    while status(player)["turn_number"] == 1 and status(player)["phasing"] == "axis":
        controls, offered = player.snapshot()["controls"], buttons(player)
        if "attack" in offered or ("end" in offered and moves >= 4):
            key("Enter")
        elif "next" in offered and not controls["selection"]["pieces"]:
            key("n")
        elif "advance all" in offered:
            tab_to('[data-button="advance all"]')
        elif any(each["tone"] != "chosen" for each in controls["hexes"].values()):
            keys.press(".")
            at = player.page.get_attribute(".board", "data-cursor")
            keys.press("ArrowRight")
            assert player.page.get_attribute(".board", "data-cursor") != at
            keys.press("ArrowLeft")
            assert at in player.page.inner_text(".board-spoken")
            key("Space")
            moves += "end" in offered
        else:
            tab_to("#buttons button")
    kinds = [event.kind for event in game_of(player, server).events()]
    assert moves == 4 and {"air", "move", "combat", "advance"} <= set(kinds)


def violations(page):
    if not AXE.exists():
        (pytest.fail if os.environ.get("TK_REQUIRE_BROWSER") else pytest.skip)(
            "axe-core is installed by make lint-page"
        )
    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({ exclude: ['.board-world'] }, { resultTypes: ['violations'] })")["violations"]
    return [(each["id"], each["nodes"][0]["html"][:150]) for each in found]


def test_axe_finds_nothing(new_tab, server):
    player = begin(new_tab, server, "case-white", moves_per_phase=1)
    page, found = player.page, {}
    player.play_until(page.locator("#odds").is_visible)
    player.click("#hint")
    for tab in ("log", "goals", "duties", "trays"):
        page.click(f'[data-tab="{tab}"]')
        found[tab] = violations(page)
    page.goto(page.url.replace("/game/", "/replay/"))
    page.wait_for_selector('body[data-state="replay"]')
    found["replay"] = violations(page)
    page.click("#home")
    page.wait_for_selector('body[data-state="start"]')
    found["start"] = violations(page)
    assert page.locator("#saves").bounding_box()["y"] < page.locator("#scenarios").bounding_box()["y"]
    assert {fault for faults in found.values() for fault in faults} == set()


def test_the_hand_is_sorted_filtered_and_explained(new_tab, server):
    page = begin(new_tab, server, "campaign-1937").page
    cards = page.locator("#hand .playing-card")
    page.check("#card-playable")
    assert cards.count() == page.locator("#hand .choice button").count()
    page.select_option("#card-order", "By name")
    titles = page.locator("#hand .head b").all_inner_texts()
    assert titles == sorted(titles, key=str.lower)
    page.fill("#card-search", "demand austria")
    expect(cards).to_have_count(1)
    cards.locator('[data-term="Ceded Land"]').first.hover()
    expect(page.locator("#term")).to_contain_text("(15.3)")
    assert violations(page) == []


@pytest.mark.parametrize("new_tab", PHONES, indirect=True, ids=["upright", "on its side"])
@pytest.mark.slow
def test_a_turn_is_played_on_a_phone(new_tab, server):
    player = begin(new_tab, server, "case-white", moves_per_phase=1)
    page, screen = player.page, player.page.viewport_size

    def tap(point):
        time.sleep(ECHO_SECONDS * (math.dist(point, tap.last) < 30))
        tap.last, version = point, len(player._answers)
        page.touchscreen.tap(*point)
        page.wait_for_timeout(50)
        if "Tap again" in page.inner_text("#notices") and len(player._answers) == version:
            return tap(point)
        player.wait()
        player._answer = player._answers[-1].json()
        return 200

    tap.last, player._click_at = (-99, -99), tap
    while status(player)["turn_number"] == 1 and status(player)["phasing"] == "axis":
        box = page.locator("#map").bounding_box()
        assert box["width"] * box["height"] >= 0.6 * screen["width"] * screen["height"]
        covering = page.evaluate(
            """() => [...document.querySelectorAll("[data-target]")].flatMap(target => {
                const { x, y, width, height } = target.getBoundingClientRect();
                const map = document.querySelector("#map").getBoundingClientRect();
                const [cx, cy] = [x + width / 2, y + height / 2];
                if (Math.min(cx - map.left, map.right - cx, cy - map.top, map.bottom - cy) < 30) return [];
                const top = document.elementFromPoint(cx, cy);
                return top.matches(".board, .board-world, .board-world *") ? [] : [top.className];
            })"""
        )
        assert covering == []
        player.click_once()
    assert {"move", "combat"} <= {event.kind for event in game_of(player, server).events()}
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
