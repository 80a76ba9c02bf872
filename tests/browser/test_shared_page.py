"""Hot seat, double clicks and fingers, in Chromium against a real `tk play`."""

import time

import pytest
from playwright.sync_api import Error, expect

import tkenv
from leaks import hidden_units, shown_secrets, true_game
from tools.player import ECHO_SECONDS

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
MUNICH = "munich-little-entente"


def double_click(player, selector, milliseconds):
    """Two single clicks, stamped that far apart. The second comes once the page has drawn what the first did."""
    player.page.locator(selector).scroll_into_view_if_needed()
    box, devtools = player.page.locator(selector).bounding_box(), player.page.context.new_cdp_session(player.page)
    where = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "clickCount": 1}

    def click(when):
        for kind in ("mousePressed", "mouseReleased"):
            devtools.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": when, **where})

    time.sleep(ECHO_SECONDS)
    first, posts = time.time(), []
    player.send(lambda: click(first))
    player.page.on("request", note := lambda request: request.method == "POST" and posts.append(request.post_data))
    time.sleep(max(0, first + milliseconds / 1000 - time.time()))
    click(first + milliseconds / 1000)
    player.wait()
    time.sleep(max(0, first + ECHO_SECONDS - time.time()))
    player.page.remove_listener("request", note)
    assert posts == []


class HotSeat:
    """Knows by itself who has taken over, and holds every reply against the true game."""

    def __init__(self, player, server, scenario):
        self.player, self.saves = player, server.folder / "saves"
        self.holder, self.replies, self.found = None, [], set()
        player.page.on("response", lambda reply: "/api/games/" in reply.url and self.replies.append(reply))
        player.page.add_init_script("localStorage.setItem('tkenv.speed.1', '5')")
        player.start(server.url, scenario, dict.fromkeys(tkenv.scenario_info(scenario).factions, "human"), 1)
        self.check()

    def check(self, *routes):
        """The replies since the last check, and those of some more routes."""
        self.game = true_game(self.saves, self.player.api.rsplit("/", 1)[1])
        if self.game.to_move != self.holder:
            self.holder = None
        replies, self.replies = self.replies, []
        replies += [self.player.page.request.get(self.player.api + route) for route in routes]
        for reply in (each for each in replies if not each.url.endswith("/map")):  # the map is the same for all
            try:
                shown = shown_secrets(self.game, reply.body())
            except Error:  # a poll that the page gave up, and so never read
                assert "after=" in reply.url
                continue
            assert shown <= {self.holder}, reply.url
            self.found |= shown

    def take_over(self):
        page, mover = self.player.page, self.game.to_move
        expect(page.locator("#handover")).to_contain_text(mover.title())
        for tool in ("#undo", "#hint", "#finish"):
            expect(page.locator(tool)).to_be_disabled()
        for key in ("Control+z", "h", "Enter"):
            page.keyboard.press(key)
        self.check("", "/export", "/replay")
        expect(page.locator("#secret")).to_be_empty()
        if self.game.scenario == MUNICH:
            drawn = page.eval_on_selector_all("[data-piece]", "all => all.map(each => each.dataset.piece)")
            assert not any(hidden_units(self.game, faction)[0].intersection(drawn) for faction in self.game.factions)
        self.holder = mover
        double_click(self.player, "#handover button", 250)
        expect(page.locator("#undo")).to_be_disabled()
        self.check()

    def play_to_the_handover(self):
        while self.holder:
            self.player.click_once()
            self.check()


@pytest.mark.slow
def test_a_campaign_is_played_in_hot_seat_and_no_reply_holds_a_secret(new_tab, server):
    seat = HotSeat(player := new_tab(moves_per_phase=0), server, "campaign-1937")
    page, secret = player.page, player.page.locator("#secret")
    seat.take_over()
    double_click(player, '[data-button="card:axis 10"]', 120)
    seat.check()
    player.click("#undo")
    expect(secret).to_be_hidden()
    seat.check()
    player.press("card:axis 10")
    expect(secret).not_to_contain_text("Austria")
    secret.click()
    expect(secret).to_contain_text("Demand Austria")
    page.evaluate(
        """() => new MutationObserver(() => {
            const west = document.querySelector("#mover").textContent === "Western";
            window.overlap ||= west && document.querySelector("#secret").textContent.includes("Axis");
        }).observe(document.querySelector("#table"), { subtree: true, childList: true })"""
    )
    seat.play_to_the_handover()
    assert page.evaluate("window.overlap") is False
    page.reload()
    player.wait()
    seat.take_over()
    player.click("#hint")
    seat.play_to_the_handover()
    seat.take_over()
    assert seat.found >= {"axis", "western"}


@pytest.mark.slow
def test_munich_war_is_played_in_hot_seat_and_no_reply_holds_a_secret(new_tab, server):
    seat = HotSeat(player := new_tab(moves_per_phase=1), server, MUNICH)
    seat.take_over()
    player.page.click('[data-tab="trays"]')
    while not player.page.locator('[data-button="end"]').count():
        player.click_once()
        seat.check()
        if not seat.holder:
            seat.take_over()
    before = seat.game.digest()
    double_click(player, '[data-button="end"]', 400)
    seat.check()
    assert seat.game.view().segment == "combat"
    double_click(player, "#undo", 200)
    seat.check()
    assert seat.game.digest() == before
    player.click("#hint")
    seat.play_to_the_handover()
    player.page.reload()
    player.wait()
    seat.take_over()
    assert seat.found == {"axis", "allied"}


def test_enter_pressed_twice_or_held_ends_one_phase(new_tab, server):
    player = new_tab(moves_per_phase=0)
    player.start(server.url, "case-white", {"axis": "human", "western": "random"}, 1)
    player.play_until(player.page.locator("#buttons .primary").is_visible)
    devtools, first = player.page.context.new_cdp_session(player.page), time.time()

    def enter(when, **more):
        event = {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "timestamp": when}
        devtools.send("Input.dispatchKeyEvent", event | more)

    player.send(lambda: enter(first))
    version = player.version
    expect(player.page.locator("#buttons .primary")).to_be_visible()
    enter(first + 0.2)
    enter(first + 0.9, autoRepeat=True)
    player.wait()
    assert player.version == version


@pytest.mark.parametrize("new_tab", [PHONE], indirect=True)
def test_a_tap_on_the_hex_card_closes_it_and_reaches_nothing_beneath(new_tab, server):
    player = new_tab()
    page, posts = player.page, []
    player.start(server.url, "case-white", {"axis": "human", "western": "random"}, 1)
    card, stage = page.locator(".board-tooltip"), page.locator("#stage").bounding_box()
    player.send(lambda: page.touchscreen.tap(stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] * 0.7))
    expect(card).to_be_visible()
    page.on("request", lambda request: request.method == "POST" and posts.append(request.post_data))
    box = card.bounding_box()
    page.touchscreen.tap(box["x"] + 20, box["y"] + 12)
    expect(card).to_be_hidden()
    player.wait()
    assert posts == []
