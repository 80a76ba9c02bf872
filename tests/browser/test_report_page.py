"""The HTML report, alone in a folder, in a real browser."""

import pytest

import tkenv
from made_up import AS_SHOWN, hostile
from skirmish import SKIRMISH
from tktraining.arena.report import write_all


@pytest.fixture(scope="module")
def mailed(tmp_path_factory):
    """The report, and the game that it holds."""
    folder, inbox = tmp_path_factory.mktemp("results"), tmp_path_factory.mktemp("inbox")
    results = hostile(folder, SKIRMISH)
    return write_all(results, folder)[-1].rename(inbox / "report.html"), tkenv.Game.load(
        folder / results.games[0].replay
    )


@pytest.fixture
def visit(browser, mailed, console):
    """Open the report. Any dialog, error or request for another file fails the test."""
    context, address = None, mailed[0].as_uri()

    def visit(**options):
        nonlocal context
        context = browser.new_context(offline=True, **options)
        context.on("console", lambda message: message.type == "error" and console.append(message.text))
        context.on("weberror", lambda thrown: console.append(thrown.error.message))
        context.on("dialog", lambda dialog: (console.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        context.on("request", lambda request: request.url == address or console.append(request.url))
        page = context.new_page()
        page.goto(address)
        return page

    yield visit
    context.close()


def test_users_text_stays_text_even_without_the_pages_own_policy(visit):
    page = visit(bypass_csp=True)
    assert (page.locator("script").count(), page.locator("img, [onerror]").count()) == (1, 0)
    for place in (".ratings .overall .name", ".matrix tr:first-child bdi", ".regrets th bdi", ".scenario label"):
        assert sorted(text.strip() for text in page.locator(place).all_text_contents()) == sorted(AS_SHOWN)
    drawn = page.locator(".charts figure:first-child svg title").all_text_contents()
    assert sorted(text.rpartition(": ")[0] for text in drawn) == sorted(AS_SHOWN)
    assert page.locator(".reason code").first.text_content() == AS_SHOWN[0]
    assert AS_SHOWN[0] in page.locator(".call").first.text_content()
    players = page.locator(".film").first.locator(".players .agent").all_text_contents()
    assert players == [f"{AS_SHOWN[0]} as axis", f"{AS_SHOWN[1]} as soviet"]
    assert page.locator("h1").text_content() == r"=<script>alert(3)</script>\x1b[2J"
    assert "</text><script>alert(4)</script>" in page.locator(".stacks title").first.text_content()


def test_a_game_is_stepped_through_and_downloaded(visit, mailed, tmp_path):
    page, game = visit(), mailed[1]
    film = page.locator(".film").first
    first = film.locator(".moment").text_content()
    assert sum(map(int, film.locator(".stacks text").all_text_contents())) == steps(tkenv.Game(SKIRMISH, seed=1))
    film.get_by_label("Later").click()
    assert film.locator(".moment").text_content() not in (first, "")
    film.get_by_label("Turn").press("End")
    assert film.locator(".moment").text_content() == "End of the game"
    assert float(film.locator(".score").text_content()) == game.score
    assert sum(map(int, film.locator(".stacks text").all_text_contents())) == steps(game)

    with page.expect_download() as download:
        page.locator("a[download]").first.click()
    assert download.value.suggested_filename == "replay-1.tkgame"
    download.value.save_as(tmp_path / "saved.tkgame")
    assert tkenv.Game.load(tmp_path / "saved.tkgame").digest() == game.digest()


def test_a_game_plays_by_itself_from_the_keyboard_and_stops_at_the_end(visit):
    page = visit(viewport={"width": 390, "height": 800})
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    film = page.locator(".film").first
    button, slider = film.locator(".play"), film.get_by_label("Turn")
    last = int(slider.get_attribute("max"))

    def after(seconds):
        page.clock.run_for(1000 * seconds)
        return int(slider.input_value()), button.text_content()

    assert after(5) == (0, "Play")
    film.get_by_role("button", name="Play").press("Enter")
    assert after(1) == (1, "Pause")
    page.keyboard.press("Space")
    assert after(5) == (1, "Play")
    page.keyboard.press("Space")
    assert after(last - 1) == after(5) == (last, "Play")
    assert film.locator(".moment").text_content() == "End of the game"
    page.keyboard.press("Enter")
    assert after(0) == (0, "Pause")
    film.get_by_label("Later").click()
    assert after(5) == (1, "Play")
    button.click()
    page.locator(".films > label").nth(1).click()
    assert after(5) == (1, "Play")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_on_a_phone_without_scripts_the_heat_maps_still_switch(visit):
    page = visit(java_script_enabled=False, viewport={"width": 390, "height": 800})
    assert page.locator(".call").first.is_visible()
    tabs = page.locator(".heat")
    page.locator(".scenario label").nth(1).click()
    assert [tabs.nth(index).is_visible() for index in range(3)] == [False, True, False]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("a[download]").first.is_visible() and not page.locator(".film").first.is_visible()


def steps(game):
    """On the map, by the log."""
    return sum(event.details.get("steps", 0) for event in game.events() if event.unit)
