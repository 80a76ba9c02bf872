"""Unconditional Surrender! on the page."""

import pytest

DECLINING = ("end", "option:done", "option:stay")


def buttons(player):
    return [each["id"] for each in player.snapshot()["controls"]["buttons"]]


def click_piece(player, name):
    """Its middle, which the smaller counters in its hex leave free."""
    player._click_at(player.bring_into_view(player.page.locator(f'[data-piece="{name}"]')))


def decline(player):
    offered, hexes = buttons(player), player.snapshot()["controls"]["hexes"]
    if (button := next((each for each in DECLINING if each in offered), None)) or not hexes:
        player.press(button or offered[0])
    else:
        player.click_hex(next(iter(hexes)))


def decline_until_actions(player):
    while "next" not in buttons(player) and not player.is_over:
        decline(player)


@pytest.mark.slow
def test_poland_is_played_to_its_end_by_clicks(new_tab, server):
    (player := new_tab()).start(server.url, "use-poland", {"axis": "human", "western": "scripted"}, seed=1)
    page = player.page
    decline_until_actions(player)
    player.drag("2932", "2933")
    assert player.pieces()["German 1 Panzer"] == "2933"
    player.click_hex("2934")
    shown = page.inner_text("#odds")
    assert all(words in shown for words in ("German 1 Panzer", "Polish 4 Army", "Die +3: 4 to 9", "Die +0: 1 to 6"))
    for _ in range(200):
        if player.is_over:
            break
        offered = buttons(player)
        wanted = [each for each in offered if each in ("mobile", "option:commit") or each.startswith("unit:")]
        if wanted and (player.snapshot()["controls"]["odds"] or "option:stay" in offered):
            player.press(wanted[0])
        elif "next attack" in offered:
            player.press("next attack")
        else:
            decline(player)
    assert "victory" in page.inner_text("#result") and "Mobile attack with German 1 Panzer" in page.inner_text("#log")
    page.click("#result a.primary")
    page.wait_for_selector("#graph svg, #graph path", state="attached")


@pytest.mark.slow
def test_an_invasion_is_mounted_with_its_checklist(new_tab, server):
    (player := new_tab()).start(server.url, "use-france-1944", {"axis": "greedy", "western": "human"}, seed=1)
    decline_until_actions(player)
    click_piece(player, "US 1 Army")
    assert "First play a Surprise Attack marker" in player.page.inner_text("#checklist")
    player.press("select:US Surprise Attack 1")
    player.click_hex("2811")
    click_piece(player, "US 1 Army")
    assert "missing" not in player.page.inner_text("#checklist")
    hexes = player.snapshot()["controls"]["hexes"]
    player.click_hex(
        beach := next(name for name, each in hexes.items() if (each["label"], each["tone"]) == ("land", "go"))
    )
    player.press("invade")
    for _ in range(20):
        if "US 1 Army invades" in player.page.inner_text("#log"):
            break
        if beach in player.snapshot()["controls"]["hexes"]:
            player.click_hex(beach)
        else:
            decline(player)
    assert "US 1 Army invades" in player.page.inner_text("#log")


@pytest.mark.slow
def test_the_start_screen_offers_its_guided_game(new_tab, server):
    (player := new_tab()).page.goto(server.url)
    player.page.click('[data-tutorial="use-poland"]')
    player.page.wait_for_selector("#lesson:not([hidden])")
    assert "One month for Poland" in player.page.inner_text("#lesson")
    player.wait()
    player.press("end")
    assert "Suggestion: " in player.page.inner_text("#lesson")
