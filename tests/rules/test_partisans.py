"""Partisan Bases (1.2.2)."""

import pytest

from positions import befall, offered, pick, where
from worlds import europe, world

BELGRADE, ATHENS = "e2902", "e2204"
SOVIET_BASES = [(name, "soviet-partisan-base", "pool") for name in "AB"]


def uprising(*units, faction="soviet"):
    game = world(*units, conquered={"Yugoslavia": "western", "Greece": "western"})
    befall(game, "place partisans", faction)
    return game


def offered_in(game, country):
    inside = europe(game)
    return {
        hex_ for hex_ in offered(game, "hex") if inside.country_at(inside.names.place(hex_)) == inside.find(country)
    }


@pytest.mark.rule("1.2.2", "1.2.2.1", "14.27")
def test_example_a_soviet_base_may_go_in_conquered_western_yugoslavia_but_only_one_at_a_time():
    game = uprising(*SOVIET_BASES)
    inside = europe(game)
    hexes = [inside.board.hexes[inside.names.place(hex_)] for hex_ in offered(game, "hex")]
    assert all(hex_.rough or hex_.city for hex_ in hexes)
    assert offered(game, "hex") == offered_in(game, "Yugoslavia") | offered_in(game, "Greece")
    pick(game, BELGRADE)
    assert not offered_in(game, "Yugoslavia")
    pick(game, ATHENS)
    assert set(where(game, "A", "B")) == {BELGRADE, ATHENS}


@pytest.mark.rule("1.2.2.1")
def test_example_a_soviet_base_keeps_western_ones_out_of_the_country():
    game = uprising(("A", "soviet-partisan-base", BELGRADE), ("W", "western-partisan-base", "pool"), faction="western")
    assert offered(game, "hex") == offered_in(game, "Greece") != set()


@pytest.mark.rule("1.2.2.1")
@pytest.mark.parametrize(
    ("units", "allowed"),
    [([("G", "ger", BELGRADE)], False), ([("G", "ger", "e3002")], False),
     ([("G", "ger", "e3002"), ("R", "rus", BELGRADE)], True)],
)  # fmt: skip
def test_a_base_avoids_the_enemy_and_his_zone_of_control(units, allowed):
    assert (BELGRADE in offered(uprising(*SOVIET_BASES, *units), "hex")) == allowed


@pytest.mark.rule("1.2.2.2")
def test_a_base_may_be_withdrawn_even_from_under_an_enemy():
    game = uprising(("A", "soviet-partisan-base", BELGRADE), ("G", "ger", BELGRADE))
    pick(game, "A")
    assert where(game, "A") == "delay"
