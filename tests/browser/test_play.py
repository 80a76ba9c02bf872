"""Whole games and mishaps, in Chromium against a real `tk play`."""

from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

import tkenv
from tools.browser import Server

FACTIONS = ("axis", "western", "soviet")
TURNS_IN_A_YEAR = 9
SEASONS_IN_A_YEAR = 4


def begin(new_tab, server, faction="axis", seed=1, previews=False):
    player = new_tab(previews)
    seats = {"axis": "scripted", "western": "scripted", faction: "human"}
    player.start(server.url, "case-white", seats, seed)
    return player


def make_a_move(player):
    """Returns the pieces' hexes before the last click, which moved one of them from hex to hex."""
    for _ in range(40):
        before = player.pieces()
        player.click_once()
        if any(before.get(piece, place) != place for piece, place in player.pieces().items()):
            return before
    pytest.fail("Nothing moved")


def exported(player, path):
    path.write_bytes(player.page.request.get(f"{player.api}/export").body())
    return tkenv.Game.load(path)


def deeds(game, faction):
    """How many events of each kind happened in a faction's own turns."""
    phasing, counts = None, Counter()
    for event in game.events():
        if event.kind == "segment":
            phasing = event.details["faction"]
        counts[event.kind] += phasing == faction
    return counts


def places(game):
    view = game.view()
    boxes = [f"{zone} {box}" for zone in view.naval_zones() for box in ("On Station", "Convoys", "Used")]
    return {unit.name: unit.place for place in (None, "strategic warfare", *boxes) for unit in view.units(place)}


def assert_draws(player, game):
    """Markers aside."""
    counters = {event.unit for event in game.events()} | set(places(game))
    assert {name: place for name, place in player.pieces().items() if name in counters} == places(game)


@pytest.mark.parametrize("faction", ["axis", "western"])
@pytest.mark.slow
def test_case_white_is_played_to_the_end_by_clicking(new_tab, server, tmp_path, faction):
    player = begin(new_tab, server, faction, previews=faction == "axis")
    player.play_until(lambda: player.is_over)

    game = exported(player, tmp_path / "game.tkgame")
    assert game.is_over
    assert deeds(game, faction)["move"] > 0
    assert deeds(game, faction)["combat"] > 0
    assert_draws(player, game)
    expect(player.page.locator("#result")).to_contain_text(f"{abs(game.score):g}")


@pytest.mark.slow
def test_two_people_take_turns_at_one_page(new_tab, server):
    player = new_tab()
    player.start(server.url, "case-white", {"axis": "human", "western": "human"}, 1)
    for faction in ("axis", "western"):
        player.play_until(lambda faction=faction: player.snapshot()["scenery"]["status"]["phasing"] == faction)
        make_a_move(player)
        now = player.snapshot()
        assert (now["viewer"], now["thinking"]) == (now["to_move"], False)


def test_undo_takes_a_move_back_but_not_a_die_roll(new_tab, server):
    player = begin(new_tab, server)
    expect(player.page.locator("#undo")).to_be_disabled()
    before = make_a_move(player)
    player.send(player.page.locator("#undo").click)
    assert player.pieces() == before

    attack = player.page.locator('#buttons [data-button="attack"]')
    player.play_until(attack.is_visible)
    expect(player.page.locator("#odds")).to_contain_text("%")
    expect(player.page.locator("#undo")).to_be_enabled()
    player.press("attack")
    player.play_until(lambda: any(beat["combat"] for beat in player.snapshot()["beats"]))
    expect(player.page.locator("#undo")).to_be_disabled()


def test_a_reload_loses_nothing(new_tab, server):
    player = begin(new_tab, server)
    before = make_a_move(player)
    after, log = player.pieces(), player.page.inner_text("#log")
    player.page.reload()
    player.wait()
    assert (player.pieces(), player.page.inner_text("#log")) == (after, log)
    player.send(player.page.locator("#undo").click)
    assert player.pieces() == before


@pytest.mark.slow
def test_a_killed_server_loses_nothing(new_tab, server, console, tmp_path):
    player = begin(new_tab, server)
    make_a_move(player)
    after, events = player.pieces(), exported(player, tmp_path / "before.tkgame").events()

    server.kill()
    try:
        player.page.wait_for_selector('body[data-state="offline"]')
    finally:
        server.start()
    player.wait()
    assert player.pieces() == after
    assert exported(player, tmp_path / "after.tkgame").events() == events
    make_a_move(player)
    console[:] = [error for error in console if "net::ERR_" not in error]


def test_two_tabs_share_one_game(new_tab, server, tmp_path):
    first, second = begin(new_tab, server), new_tab()
    second.open(first.page.url)
    for mover, watcher in ((first, second), (second, first)):
        mover.page.bring_to_front()
        make_a_move(mover)
        watcher.page.bring_to_front()
        expect(watcher.page.locator("body")).to_have_attribute("data-version", str(mover.version), timeout=30_000)
        watcher.wait()
        assert watcher.pieces() == mover.pieces()
    assert_draws(first, exported(first, tmp_path / "game.tkgame"))


def test_a_replay_steps_forward_and_back(new_tab, tmp_path):
    game = tkenv.Game("case-white", seed=3)
    opening = game.clone()
    while not game.is_over:
        game.step(game.legal_actions()[-1 if len(game.events()) % 3 else 0])
    assert places(game) != places(opening)
    game.save(tmp_path / "game.tkgame")

    server = Server("replay", tmp_path / "game.tkgame", folder=tmp_path)
    try:
        viewer = new_tab()
        page, slider = viewer.page, viewer.page.locator("#replay-slider")
        held = []
        page.route("**/replay", lambda route: held.append(route))
        with page.expect_request("**/replay"):
            page.goto(server.url)
        expect(page.locator("#opening progress")).to_be_visible()
        held[0].continue_()
        page.wait_for_selector('body[data-state="replay"]')
        assert_draws(viewer, opening)

        page.click("#replay-next")
        expect(slider).not_to_have_value("0")
        page.click("#replay-back")
        expect(slider).to_have_value("0")

        slider.fill(slider.get_attribute("max"))
        assert_draws(viewer, game)
        expect(page.locator("#prompt")).to_contain_text("victory")  # from the last scenery, which is fetched
        expect(page.locator("#opening")).to_be_hidden()
        point = page.locator("#graph [data-beat]").nth(2)
        point.click()
        expect(slider).to_have_value(point.get_attribute("data-beat"))
        slider.fill("0")
        assert_draws(viewer, opening)
        page.close()
    finally:
        server.kill()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("faction", "scenario"), [("axis", "campaign-1937"), ("western", "campaign-1937"), ("soviet", "campaign-1939")]
)
def test_a_year_of_a_campaign_is_played_by_clicking(new_tab, server, tmp_path, faction, scenario):
    player = new_tab(moves_per_phase=1)
    player.page.add_init_script("localStorage.setItem('tkenv.speed.1', '0')")  # no playback
    player.start(server.url, scenario, dict.fromkeys(FACTIONS, "scripted") | {faction: "human"}, 1)
    make_a_move(player)
    player.moves_per_phase = 0
    player.play_until(lambda: player.snapshot()["scenery"]["status"]["turn_number"] > TURNS_IN_A_YEAR)

    game, page = exported(player, tmp_path / "game.tkgame"), player.page
    view = game.view(faction)
    assert deeds(game, faction)["move"] > 0
    reveals = [event for event in game.events() if event.kind == "card" and event.details["faction"] == faction]
    assert len(reveals) >= SEASONS_IN_A_YEAR  # a recyclable card may come twice (1.1.3.3)
    assert_draws(player, game)
    page.click('[data-tab="cards"]')
    for each in FACTIONS:
        expect(page.locator(f'#panel [data-card="{view.current_card(each).name}"]')).to_be_visible()
    page.click('[data-tab="politics"]')
    expect(page.locator("#panel")).to_contain_text(f"Current Strategic Value{view.strategic_value:+d}")

    if faction == "soviet":
        page.goto(page.url.replace("/game/", "/replay/"))
        page.wait_for_selector('body[data-state="replay"]')
        page.keyboard.press("End")
        assert_draws(player, game)


@pytest.mark.slow
def test_an_amphibious_landing_is_made_by_clicking(new_tab, tmp_path):
    scenario, sea, shore = Path(__file__).with_name("landing.toml"), "w3715", "w3615"
    server = Server("play", scenario, "--as", "western", "--vs", "random", "--saves", tmp_path, folder=tmp_path)
    try:
        player = new_tab()
        player.open(server.url)
        player.press("reopen:support")
        version, checklist = player.version, player.page.locator("#checklist")
        player.click_hex(sea)
        expect(checklist).to_contain_text("to do: A Troop Convoy in the North Sea")
        expect(checklist).to_contain_text("Supply for the troops of Britain")
        expect(checklist.locator("li").last).to_be_in_viewport()
        assert player.version == version
        player.click_hex(sea)
        player.click("[data-button=cancel]")
        assert "Beachhead" not in player.pieces()
        player.click_hex(sea)
        player.click_hex(sea)
        player.click_hex(shore)
        expect(player.page.locator(".board-arrow")).to_have_count(1)
        player.click_hex("North Sea Convoys")
        player.press("option:troops")
        player.click_hex(sea)  # the Blitz marker
        while "end" not in [button["id"] for button in player.snapshot()["controls"]["buttons"]]:
            player.press("option:done")
        player.click_hex(player.pieces()["Commandos"])
        player.click_hex(sea)
        afloat = {"Commandos": sea, "Beachhead": sea, "Home Fleet": "North Sea Used", "Landing Craft": "North Sea Used"}
        assert afloat.items() <= player.pieces().items()
        player.click_hex(shore)
        assert player.pieces()["Commandos"] == shore
        expect(player.page.locator("#log")).to_contain_text("Commandos goes ashore")
        player.page.close()
    finally:
        server.kill()


@pytest.mark.slow
def test_munich_war_is_played_to_the_end_by_clicking_and_under_fog(new_tab, server, tmp_path):
    player = new_tab(moves_per_phase=1)
    player.start(server.url, "munich-little-entente", {"axis": "human", "allied": "scripted"}, seed=1)
    assert "Unknown (Czechoslovakia)@1923/0" in player.pieces() and "Prague Line" not in player.pieces()
    hidden = exported(player, tmp_path / "early.tkgame").events()
    assert "Prague Line" not in {event.unit for event in hidden}
    player.play_until(lambda: player.is_over)

    game = exported(player, tmp_path / "game.tkgame")
    assert game.is_over and deeds(game, "axis")["move"] > 0 and deeds(game, "axis")["combat"] > 0
    expect(player.page.locator("body")).to_contain_text(game.view().victory_level)
