import pytest

from tools.browser import Server


@pytest.mark.slow
def test_the_tutorials_game_is_played_to_its_end_with_no_code_for_the_page(new_tab, tmp_path):
    server = Server("play", "bridgehead", "--vs", "random", "--saves", tmp_path, folder=tmp_path)
    try:
        (player := new_tab()).open(server.url)
        player.play_until(lambda: player.is_over)
        beats = player.page.request.get(player.api).json()["beats"]
        player.page.close()
    finally:
        server.kill()
    assert {roll["sides"] for beat in beats if beat["combat"] for roll in beat["combat"]["rolls"]} == {10}
    assert {beat["faction"] for beat in beats if "ambush" in beat["text"]} == {"red"}
