"""Each blunder in a position where it is known to happen, beside near misses in which it does not."""

import numpy as np
import pytest

import munich_positions as munich
import tkagents
import tkenv
from positions import FLIPPED, THREE, TWO, always, attack, field, move, offered, pick, position, skip_to
from tkenv.engine.playing import Playing
from tkenv.play.policies import compiled_policy

NOW, LATER = "June-July 1941", "Sept-Oct 1941"
EUROPE = {"Germany": "axis", "Russia": "soviet", "Poland": "soviet"}
FOE = ("foe", "russian-infantry", "e3614")
UNIT = ("unit", "german-infantry", "e3603")


def watched(game):
    """The game, with `blunders(faction)` for everything that it plays from here on."""
    games = tkenv.VectorGame(game, 1, seed=0, autoreset=False)
    games.place(0, game)
    games._table.keep_histories()

    def step(action):
        games.step([action])
        tkenv.Game.step(game, action)

    game.step = step
    game.blunders = lambda faction="axis": games._table.history(0).blunders[game.factions.index(faction)]
    return game


def moscow(*units, **more):
    """A German army stands beside Moscow."""
    start = tkenv.Game("barbarossa", 0).view().neighbours("Moscow")[0]
    army = ("army", "german-panzer-army", start, THREE)
    return watched(position(army, *units, segment="reserve movement", **more)), start


def test_an_empty_capital_that_the_enemy_walks_into_counts_against_its_owner_once():
    game, start = moscow(last_turn=LATER)
    for place in ("Moscow", start, "Moscow"):
        skip_to(game, "move", "axis")
        move(game, "army", place)
    assert (game.blunders("soviet").capitals, game.blunders("soviet").minor_capitals, game.blunders().capitals) == (
        1,
        0,
        0,
    )


def test_a_minor_capital_is_counted_apart():
    start = tkenv.Game("barbarossa", 0).view().neighbours("Warsaw")[0]
    game = watched(position(("army", "german-infantry", start), segment="reserve movement", countries=EUROPE))
    move(game, "army", "Warsaw")
    assert (game.blunders("soviet").capitals, game.blunders("soviet").minor_capitals) == (0, 1)


@pytest.mark.parametrize("defended", [True, False])
def test_a_capital_that_was_attacked_in_the_turn_is_not_lost_without_a_fight(defended):
    start = tkenv.Game("barbarossa", 0).view().neighbours("Berlin")[0]
    units = [("red", "russian-infantry", start, TWO), *[("guard", "german-infantry", "Berlin")] * defended]
    game = watched(position(*units, faction="soviet", segment="regular combat", charts=always("Dr1 0/2")))
    if defended:
        attack(game, "Berlin")
        while game.to_move == "axis":
            game.step(game.legal_actions()[0])
    skip_to(game, "move", "soviet")
    move(game, "red", "Berlin")
    assert game.blunders().capitals == (not defended)


def test_steps_out_of_supply_are_counted_once_a_turn():
    pocket = [("cut off", "russian-infantry", "e3202", TWO), ("home", "russian-infantry", "e3612")]
    game = watched(field(UNIT, *pocket))
    skip_to(game, None)
    found = game.blunders("soviet")
    assert (found.unsupplied_steps, found.steps, found.total_war_unsupplied_steps, found.total_war_steps) == (
        2,
        3,
        2,
        3,
    )


@pytest.mark.parametrize(
    ("place", "moves_to", "idle"),
    [("e3604", None, 2), ("e3604", "e3605", 0), ("e3603", None, 0), ("e3610", None, 0), ("e3609", None, 2)],
    ids=["far away", "on the march", "a garrison", "four hexes off", "five hexes off"],
)
def test_idle_steps_stand_still_far_from_the_enemy(place, moves_to, idle):
    game = watched(field(("unit", "german-infantry", place, TWO), FOE))
    if moves_to:
        move(game, "unit", moves_to)
    skip_to(game, None)
    assert (game.blunders().idle_steps, game.blunders().mobile_steps) == (idle, 2)


def test_only_one_unit_in_a_city_is_its_garrison():
    game = watched(field(("large", "german-infantry", "e3603", TWO), UNIT, FOE))
    skip_to(game, None)
    assert (game.blunders().idle_steps, game.blunders().mobile_steps) == (1, 3)


@pytest.mark.parametrize("in_one_segment", [True, False])
def test_a_detachment_is_undone_only_in_the_segment_that_placed_it(in_one_segment):
    post = ("post", "german-infantry-detachment", "pool")
    game = watched(field(UNIT, post, FOE, segment="organization", last_turn=LATER))
    skip_to(game, "detach")
    pick(game, "e3603")
    if not in_one_segment:
        pick(game, "done")
        skip_to(game, "detach", "axis")
    pick(game, "post")
    assert game.blunders().undone_detachments == in_one_segment


def combined(*pool, **more):
    """A 1-2-3 unit has been given up for the second step of another, and the breakdowns are on offer."""
    game = watched(
        field(UNIT, ("part", "german-infantry", "e3603"), *pool, FOE, segment="organization", last_turn=LATER, **more)
    )
    pick(game, "unit")
    skip_to(game, "reduce")
    assert game.view().unit("unit").steps == 2
    return game


def test_a_combination_broken_down_or_eliminated_in_the_same_segment_is_undone():
    for option in ("break down", "eliminate"):
        pick(game := combined(), option)
        assert game.blunders().undone_combinations == 1


def test_a_breakdown_in_a_later_turn_or_for_a_better_unit_undoes_nothing():
    pick(game := combined(), "done")
    skip_to(game, "reduce", "axis")
    pick(game, "break down")
    better = {"nation": "Germany", "label": "guards", "faces": [{"symbol": "infantry", "values": "3-3-3"}]}
    pick(other := combined(("better", "guards", "pool"), counters={"guards": better}), "break down", "better")
    assert [each.view().unit("unit").steps for each in (game, other)] == [1, 1]
    assert game.blunders().undone_combinations == other.blunders().undone_combinations == 0


def march(game, *places):
    """A move in each movement phase of the Axis, or none for None. Returns the count after each."""
    counts = []
    for place in places:
        skip_to(game, "move", "axis")
        move(game, "unit", place or "stay")
        counts.append(game.blunders().undone_moves)
    return counts


@pytest.mark.parametrize(
    ("places", "counts"),
    [
        (["e3604", "e3603"], [0, 1]),
        (["e3604", "e3605"], [0, 0]),
        (["e3604", None, "e3603", None, "e3604"], [0, 0, 0, 0, 1]),
        (["e3604", None, None, None, "e3603", None, "e3604"], [0] * 7),
    ],
    ids=["out and back in a turn", "onward", "to and fro for three turns", "after a turn's rest"],
)
def test_a_unit_that_shuttles_undoes_its_move(places, counts):
    assert march(watched(field(UNIT, FOE, last_turn=LATER)), *places) == counts


@pytest.mark.parametrize("attacks", [True, False])
def test_a_move_near_a_battle_had_a_purpose(attacks):
    units = ("front", "german-infantry", "e3606", TWO), ("target", "russian-infantry", "e3607")
    game = watched(field(UNIT, *units, FOE, charts=always("Dr1 0/2")))
    move(game, "unit", "e3604")
    skip_to(game, "attack")
    if attacks:
        attack(game, "e3607")
        while game.to_move == "soviet":
            game.step(game.legal_actions()[0])
    assert march(game, "e3603") == [not attacks]


@pytest.mark.parametrize(("present", "lost"), [(2, 0), (3, 1)])
def test_steps_lost_to_overstacking(present, lost):
    stack = [(f"in {number}", "german-infantry", "e3604") for number in range(present)]
    game = watched(field(UNIT, *stack, FOE, segment="reserve movement"))
    move(game, "unit", "e3604")
    while game.view().decision_kind == "move" and game.to_move == "axis":
        pick(game, "stay")
    if lost:
        pick(game, "unit")
    assert game.blunders().overstacked_steps == lost


def put(game, *places):
    for place in places:
        pick(game, *([] if place in offered(game, "hex") else ["elsewhere"]), place)


@pytest.mark.parametrize(
    ("places", "advance", "stray"),
    [(["e3610"], "e3609", 0), (["e3610"], None, 1), (["e3605"], None, 1), (["e3610", "e3610"], "e3609", 1)],
    ids=["a unit comes up", "none comes", "no enemy", "two in a hex"],
)
def test_a_blitz_marker_is_judged_after_movement(places, advance, stray):
    orders = [{"faction": "axis", "turns": [NOW], "blitz": len(places)}]
    units = ("unit", "german-infantry", "e3605"), ("foe", "russian-infantry", "e3610")
    game = watched(
        field(*units, ("post", "german-infantry-detachment", "e3612", FLIPPED), segment="support", schedule=orders)
    )
    put(game, *places)
    skip_to(game, "move")
    move(game, "unit", advance or "stay")
    assert (game.blunders().stray_markers, game.blunders().markers) == (stray, len(places))


@pytest.mark.parametrize(("place", "stray"), [("e3609", 0), ("e3608", 1)])
def test_a_failure_marker_counts_against_the_faction_that_places_it(place, stray):
    orders = [{"faction": "soviet", "turns": [NOW], "failure": "supply"}]
    game = watched(field(UNIT, FOE, faction="soviet", segment="political events", schedule=orders))
    put(game, place)
    assert (game.blunders().stray_markers, game.blunders().markers, game.blunders("soviet").markers) == (stray, 1, 0)


@pytest.mark.parametrize(
    ("foe", "place", "stray"), [("e3607", "e3606", 0), ("e3614", "e3606", 1), ("e3607", "e3601", 1)]
)
def test_an_air_unit_is_out_of_reach_without_a_friend_near_it_who_faces_an_enemy(foe, place, stray):
    units = ("air", "german-air", "pool"), ("unit", "german-infantry", "e3604"), ("foe", "russian-infantry", foe)
    put(game := watched(field(*units, segment="support")), place)
    skip_to(game, None)
    assert (game.blunders().stray_air_units, game.blunders().air_units) == (stray, 1)


def test_a_watched_campaign_plays_the_same_and_its_counts_agree_with_its_events():
    """It is played in the compiled loop, and then again by a `Game`, from the actions that the loop remembers."""
    games, bot, decisions = (
        tkenv.VectorGame("campaign-1939", 1, seed=3, autoreset=False),
        tkagents.load("scripted-v1"),
        4000,
    )
    plain = tkenv.VectorGame("campaign-1939", 1, seed=3, autoreset=False)
    plain.play(bot, decisions)
    games._table.keep_histories()
    playing = Playing(
        games._decision, games.decision_kinds, [compiled_policy(bot, games, games.factions)], 1, decisions
    )
    playing.left[:] = decisions
    games._table.play(playing.at, np.arange(1))
    game, chosen = tkenv.Game("campaign-1939", 3), {faction: [] for faction in games.factions}
    for action in playing.played[0].tolist():
        if game.view().decision_kind == "choose card" and (card := game.view().action(action).card):
            chosen[game.to_move].append(card.split()[-1])
        game.step(action)
    assert game.digest() == games.game(0).digest() == plain.game(0).digest()
    found = games._table.history(0).blunders
    assert [each.opening for each in found] == [tuple(cards[:4]) for cards in chosen.values()]
    lost = -sum(event.details["steps"] for event in game.events() if event.kind == "overstacking")
    assert sum(each.overstacked_steps for each in found) == lost > 0


G1, C1 = munich.unit("G1", "0905"), munich.unit("C1", "1201")


@pytest.mark.parametrize(("place", "lost"), [("1005", 1), ("1105", 1), ("0805", 0)])
def test_munich_war_counts_a_capital_that_is_entered_even_in_passing(place, lost):
    game = munich.move(watched(munich.position(G1, C1, rail=[munich.line(5, 3, 12)])), "G1", place)
    assert (game.blunders("allied").capitals, game.blunders().capitals) == (lost, 0)
    assert game.blunders("allied").minor_capitals == 0 and game.blunders().markers is game.blunders().opening is None


def test_munich_war_counts_apart_the_capitals_that_its_victory_table_does_not_name():
    amsterdam = {"0805": {"country": "Netherlands", "name": "Amsterdam", "city": "capital"}}
    game = munich.move(watched(munich.position(G1, C1, hexes=amsterdam, allied=["Netherlands"])), "G1", "0805")
    assert (game.blunders("allied").capitals, game.blunders("allied").minor_capitals) == (0, 1)


def test_munich_war_does_not_count_a_capital_whose_garrison_has_just_been_bombed_out():
    bomber = munich.unit("GAir", **munich.AIR | {"values": "2-8"})
    units = bomber, munich.unit("G1", "0805"), munich.unit("C2", "1005", back=None)
    charts = munich.CHARTS | {"terror": ["terror terror terror"] * 6}
    game = watched(munich.position(*units, C1, at="air missions", charts=charts))
    munich.move(munich.wait(munich.play(game, "GAir", "1005", "units"), "move"), "G1", "1005")
    assert (munich.whereabouts(game, "C2"), game.blunders("allied").capitals) == ("eliminated", 0)


def test_munich_war_does_not_count_a_capital_taken_by_storm():
    game = watched(munich.position(G1, C1, munich.unit("C2", "1005", back=None), at="combat", result="DZ"))
    munich.play(game, "1005")
    while munich.whereabouts(game, "G1") != "1005":
        game.step(max(game.legal_actions()))
    assert game.blunders("allied").capitals == 0


def test_munich_war_counts_supply_idleness_and_shuttling():
    units = munich.unit("G1", "0205"), munich.unit("G2", "0102"), munich.unit("C1", "1005"), munich.unit("C2", "0109")
    game, counts = watched(munich.position(*units)), []
    for place in ("0204", "0205", "0204"):
        while (game.to_move, game.view().decision_kind) != ("axis", "move"):
            munich.play(game, min(munich.offered(game, "option") & {"done", "stay"}))
        munich.move(game, "G1", place)
        counts.append(game.blunders().undone_moves)
        munich.play(game, "stay")
    assert counts == [0, 0, 1]
    assert (game.blunders().idle_steps, game.blunders().mobile_steps) == (3 * 2, 3 * 4)
    assert (game.blunders("allied").unsupplied_steps, game.blunders("allied").steps) == (3 * 2, 3 * 4)


@pytest.mark.parametrize(("place", "stray"), [("0605", 0), ("0505", 1)])
def test_munich_war_counts_an_airstrike_that_no_attack_can_follow(place, stray):
    units = munich.unit("GAir", **munich.AIR), munich.unit("G1", place), munich.unit("C1", "0705")
    game = munich.play(watched(munich.position(*units, at="air missions")), "GAir", "0705")
    munich.play(munich.wait(game, "move"), "stay")
    assert (game.blunders().stray_air_units, game.blunders().air_units) == (stray, 1)


def test_munich_war_counts_overstacking():
    stack = [munich.unit(f"G{number}", "0405") for number in (2, 3, 4)]
    game = munich.move(watched(munich.position(munich.unit("G1", "0305"), *stack, C1)), "G1", "0405")
    munich.play(munich.wait(game, "overstack"), "G1")
    assert game.blunders().overstacked_steps == 2
