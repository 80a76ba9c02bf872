"""The action features say what the engine would, and what a small position plainly shows."""

import numpy as np
import pytest

import tkagents
import tkenv
from campaigns import SHORT, landmarks, topic
from positions import FLIPPED, THREE, TWO, field, play, skip_to


def row_of(game, **pick):
    view = game.view()
    batch = view.features()
    values = batch.features[view.legal_actions().index(view.find_action(**pick))]
    return dict(zip(batch.feature_names, values.tolist(), strict=True))


def decisions(scenario, agent, seed):
    game, player = tkenv.Game(scenario, seed=seed), tkagents.load(agent, seed)
    while not game.is_over:
        yield game
        game.step(player.act(game.view()))


@pytest.mark.parametrize("scenario", SHORT)
@pytest.mark.parametrize("agent", ["random", "scripted"])
def test_features_are_small_and_do_not_depend_on_the_dice(scenario, agent):
    for number, game in enumerate(decisions(scenario, agent, seed=1)):
        batch = game.view().features()
        assert np.abs(batch.features).max() < 20
        assert np.abs(batch.state_features).max() < 20
        if number % 20 == 0:
            other = game.view().sample_game(seed=number).view().features()
            assert np.array_equal(batch.features, other.features)
            assert np.array_equal(batch.state_features, other.state_features)


def test_features_and_planes_are_small_at_every_kind_of_decision_of_a_campaign():
    for game in landmarks():
        view = game.view()
        batch = view.features()
        assert np.abs(batch.features).max() < 20, topic(game)
        assert np.abs(batch.state_features).max() < 20, topic(game)
        assert np.abs(view.planes()).max() <= 1, topic(game)


def test_supplied_is_what_the_engine_says_after_the_move():
    answers = []
    for number, game in enumerate(decisions("barbarossa", "scripted", seed=2)):
        view = game.view()
        if view.decision_kind != "move" or number % 2:
            continue
        column = view.features().features[:, view.feature_names.index("supplied")]
        for action, foretold in zip(view.legal_actions(), column, strict=True):
            place = view.action(action).hex
            if place is None or any(unit.faction != view.faction for unit in view.units(place)):
                continue
            after = game.clone()
            after.step(action)
            if after.view().segment == view.segment and after.view().decision_kind == "move":
                answers.append(after.view().is_supplied(view.subject))
                assert bool(foretold) == answers[-1], game.describe(action)
    assert min(sum(answers), len(answers) - sum(answers)) > 50


def test_an_attack_shows_its_column_and_expected_losses():
    game = field(
        ("panzer", "german-panzer-army", "e3604", THREE),
        ("army", "russian-infantry", "e3605", TWO),
        segment="regular combat",
    )
    row = row_of(game, hex="e3605")
    # 8 against 3 is 2-1, the fifth column: Dr2, Dr1, Dr1, Ex, Ex, Ad, and no attrition.
    assert row["column"] == 4 / 8
    assert row["retreat_chance"] == pytest.approx(3 / 6)
    assert row["defender_losses"] == row["attacker_losses"] == row["defender_stuck"] == 0


def test_a_move_behind_the_enemy_shows_the_retreats_that_it_closes():
    game = field(
        ("panzer", "german-panzer-army", "e3704", THREE),
        ("anvil", "german-infantry-detachment", "e3604"),
        ("victim", "russian-infantry", "e3605", TWO),
        ("helper", "german-infantry-detachment", "e3505"),
    )
    assert game.view().subject == "panzer"
    # The two corps cover every retreat but e3705, which is not adjacent to e3804.
    assert row_of(game, hex="e3705")["steps_trapped"] == pytest.approx(2 / 3)
    assert row_of(game, hex="e3804")["steps_trapped"] == 0


def test_a_fourth_unit_overstacks_and_an_empty_enemy_city_is_taken():
    crowd = [(name, "german-infantry-detachment", "e3610") for name in "abc"]
    game = field(("panzer", "german-armor", "e3611"), *crowd, ("far", "russian-infantry", "e4014"))
    assert [row_of(game, hex=place)["overstacks"] for place in ("e3610", "e3612")] == [1, 0]
    assert [row_of(game, hex=place)["takes_city"] for place in ("e3610", "e3612")] == [0, 1]


def test_an_objective_counts_as_taken_by_the_unit_that_alone_holds_it():
    victory = {"objectives": [{"hex": "e3612", "points": 2}]}
    game = field(("panzer", "german-armor", "e3611"), ("far", "russian-infantry", "e4014"), victory=victory)
    assert row_of(game, hex="e3612")["points_taken"] == 1
    play(game, hex="e3612")
    skip_to(game, "move", "axis")
    assert row_of(game, option="stay")["points_taken"] == 1
    assert row_of(game, hex="e3611")["points_taken"] == 0


def test_the_armies_totals_follow_the_pieces():
    game = field(
        ("panzer", "german-panzer-army", "e3611", THREE),
        ("at home", "german-infantry-detachment", "e3603", FLIPPED),
        ("abroad", "german-infantry-detachment", "e3612", FLIPPED),
        ("cut off", "russian-infantry", "e4014", TWO),
        segment="organization",
    )
    view = game.view()
    totals = dict(zip(view.state_feature_names, view.state_features().tolist(), strict=True))
    expected = {"axis_steps": 3 / 60, "axis_attack": 8 / 100, "axis_outposts": 1 / 10, "allied_unsupplied": 2 / 10}
    assert {name: totals[name] for name in expected} == pytest.approx(expected)
