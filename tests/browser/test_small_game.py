def test_the_tutorials_game_is_played_to_its_end_with_no_code_for_the_page(new_tab, server):
    player = new_tab()
    made = {"scenario": "bridgehead", "seats": {"red": "human", "blue": "random"}, "seed": 3}
    game = player.page.request.post(f"{server.url}/api/games", data=made).json()
    player.open(f"{server.url}/#/game/{game['id']}")
    player.play_until(lambda: player.is_over)
    beats = player.page.request.get(player.api).json()["beats"]
    rolls = [roll for beat in beats if beat["combat"] for roll in beat["combat"]["rolls"]]
    assert rolls and {roll["sides"] for roll in rolls} == {10}
    assert {beat["faction"] for beat in beats if "ambush" in beat["text"]} == {"red"}
