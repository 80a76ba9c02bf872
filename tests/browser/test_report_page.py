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


def test_on_a_phone_without_scripts_the_heat_maps_still_switch(visit):
    page = visit(java_script_enabled=False, viewport={"width": 390, "height": 800})
    tabs = page.locator(".heat")
    page.locator(".scenario label").nth(1).click()
    assert [tabs.nth(index).is_visible() for index in range(3)] == [False, True, False]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("a[download]").first.is_visible() and not page.locator(".film").first.is_visible()


def steps(game):
    """On the map, by the log."""
    return sum(event.details.get("steps", 0) for event in game.events() if event.unit)
