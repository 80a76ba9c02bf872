"""The Supreme Commander on the page."""

import pytest

FACTIONS = ("axis", "western", "soviet")


def start(new_tab, server, seat, scenario="tsc-great-crusade"):
    player = new_tab(moves_per_phase=1)
    player.start(server.url, scenario, {name: "human" if name == seat else "greedy" for name in FACTIONS}, seed=1)
    return player


def buttons(player):
    return [each["id"] for each in player.snapshot()["controls"]["buttons"]]


def is_buying(player):
    return "MSP for units" in player.snapshot()["controls"]["prompt"]


@pytest.mark.slow
def test_a_corps_is_bought_and_placed(new_tab, server):
    player = start(new_tab, server, "soviet")
    player.play_until(lambda: is_buying(player))
    page, before = player.page, player.pieces()
    assert "Treasury" in page.inner_text("#sheet") and "Soviet Corps: " in page.inner_text("#buttons")
    corps = next(each for each in buttons(player) if each.startswith("unit:Soviet Corps"))
    player.press(corps)
    player.click_hex(place := next(iter(player.snapshot()["controls"]["hexes"])))
    assert player.pieces() == before | {corps.removeprefix("unit:"): place}
    assert "Unknown (Germany)@West Air Box/0" in before and not any("German Fighter" in name for name in before)
    page.click('[data-tab="economy"]')
    assert "Force Pool: USSR" in page.text_content("#panel")


@pytest.mark.slow
@pytest.mark.parametrize("seat", FACTIONS)
def test_a_whole_turn_is_played_in_each_seat(new_tab, server, seat):
    player, bought = start(new_tab, server, seat), []
    page, last = player.page, 3 if seat == "axis" else 2  # the Allies open the scenario, after its Strategic Phase
    for _ in range(500):
        if player.snapshot()["scenery"]["status"]["turn_number"] >= last and bought:
            break
        goods = [each for each in buttons(player) if each.startswith("unit:")]
        if is_buying(player) and goods and not bought:
            bought.append(goods[0])
            player.press(goods[0])
        else:
            player.click_once()
    assert bought and f"{bought[0].removeprefix('unit:')} is raised" in page.text_content("#log")
    assert player.snapshot()["scenery"]["status"]["turn_number"] >= last and "Attack on" in page.text_content("#log")
    page.goto(page.url.replace("#/game/", "#/replay/"))
    page.wait_for_selector("#graph svg, #graph path", state="attached")
    with page.expect_response("**/replay/*"):
        page.click("#replay-next-turn")
        page.click("#replay-next-turn")


@pytest.mark.slow
def test_two_people_see_only_their_own_face_down_counters(new_tab, server):
    player = new_tab(moves_per_phase=0)
    player.start(server.url, "tsc-barbarossa", {"axis": "human", "soviet": "human"}, seed=1)
    viewers = set()
    for _ in range(12):
        now = player.snapshot()
        planes = {name.split()[0] for name, place in player.pieces().items() if place == "East Air Box"}
        assert planes & {"German", "Soviet"} == {"axis": {"German"}, "soviet": {"Soviet"}}.get(now["viewer"], set())
        viewers.add(now["viewer"])
        player.press(next((each["id"] for each in now["controls"]["buttons"] if each["primary"]), buttons(player)[0]))
        if len(viewers) == 3:
            break
    assert viewers == {"axis", "soviet", None}


@pytest.mark.slow
def test_the_guided_game_leads_to_a_first_attack(new_tab, server):
    player = new_tab(moves_per_phase=1)
    made = player.page.request.post(
        f"{server.url}api/games", data={"scenario": "tsc-barbarossa", "seats": {}, "tutorial": True}
    )
    player.open(f"{server.url}#/game/{made.json()['id']}")
    assert "The war in the east" in player.page.inner_text("#lesson")
    player.play_until(lambda: "attack" in buttons(player))
    assert "Suggestion: Attack" in player.page.inner_text("#lesson") and "Strength" in player.page.inner_text("#odds")
