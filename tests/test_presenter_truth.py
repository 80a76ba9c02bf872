"""What the page says is true, and what Enter does gives nothing up."""

import random
import re

import pytest

import tkagents
import tkenv
from positions import TWO, befall, campaign, field, pick
from seas import NORTH_SEA, WEST_MED, convoys, station, war
from test_presenter import Player
from test_story import told
from tkenv.games.totaler_krieg.politics.explanations import gist_of
from tkenv.ui import presenter_for

BREST = "w3612"
BRITISH = ("convoy", "british-convoy", convoys(NORTH_SEA))
# All that Enter may press: to confirm what was picked, to end a phase, or to leave things as they are.
HARMLESS = re.compile(
    r"Attack|Stop here|End (reserve )?movement|End (blitz |regular )?combat|Finish (combining|converting|with Det.*)"
    r"|Keep the (units as they are|Surface Raiders|default deployment)|Keep Lend-Lease going to .*"
    r"|Declare no more wars this turn|Leave them as they are|Leave the Partisan Bases where they are"
)


def defaults(game):
    return [each["label"] for each in Player(game).controls["buttons"] if each["primary"]]


@pytest.mark.parametrize(
    ("scenario", "met"),
    [
        ("campaign-1939", {"take replacement", "place air", "combine"}),
        ("munich-little-entente", {"mobilize", "launch", "support"}),
    ],
)
def test_enter_never_gives_anything_up(scenario, met):
    game, bot, seen = tkenv.Game(scenario, seed=1), tkagents.load("scripted"), {}
    while not game.is_over and game.view().faction_turn < 8:
        view = game.view()
        if (kind := (view.decision_kind, getattr(view, "question", None))) not in seen:
            seen[kind] = defaults(game)
        game.step(bot.act(view))
    assert met <= {kind for kind, _ in seen} and any(seen.values())
    assert {kind: labels for kind, labels in seen.items() if not all(map(HARMLESS.fullmatch, labels))} == {}


@pytest.mark.rule("9.2")
def test_enter_does_not_end_a_movement_that_leaves_a_hex_overstacked():
    stack = [(f"unit {number}", "german-infantry", "e3802") for number in range(3)]
    player = Player(field(*stack, ("fourth", "german-infantry", "e3803")))
    assert defaults(player.game) == ["End movement"]
    player.do(hex="e3803")
    player.do(hex="e3802")
    assert defaults(player.game) == []


def test_enter_does_not_end_a_munich_movement_that_leaves_a_hex_overstacked():
    game, dice = tkenv.Game("munich-little-entente", seed=1), random.Random(0)
    while game.view().decision_kind != "move":
        game.step(game.legal_actions()[0])
    assert defaults(game) == ["End movement"]
    while not (rows := (batch := game.view().features()).features[:, batch.feature_names.index("overstacks")]).any():
        game.step(dice.choice(game.legal_actions()))
    game.step(game.legal_actions()[rows.argmax()])
    assert defaults(game) == [] and "Overstacked" in Player(game).controls["prompt"]


@pytest.mark.rule("3.1.2")
@pytest.mark.parametrize(
    ("unit", "others", "port", "reason"),
    [
        (["british-infantry"], [], BREST, "no unused Troop Convoy in the North Sea"),
        (["british-army", TWO], [BRITISH], BREST, "has 2 steps"),
        (["british-infantry"], [("train", "us-fleet-train", convoys(NORTH_SEA))], BREST, "of a nation that may"),
        (["british-infantry"], [BRITISH, ("navy", "german-fleet", station(NORTH_SEA))], "Calais", "On Station closes"),
        (["british-infantry"], [BRITISH], "Hamburg", "needs a unit or Detachment of yours"),
        (["british-infantry"], [BRITISH], "Marseille", f"Convoy in the {WEST_MED}"),
    ],
)
def test_a_refused_sailing_is_blamed_on_the_condition_that_fails(unit, others, port, reason):
    troops = ("troops", unit[0], "London", *unit[1:])
    game = war(troops, *others, segment="operational movement", faction="western", allies=["France"])
    player, names = Player(game), game._rules.names
    player.do(hex=game.view().unit("troops").place)
    assert reason in player.do(hex=names.places[names.place(port)])


def test_the_score_tells_points_that_are_earned_from_those_that_are_only_held():
    victory = {"par": 2.5, "objectives": [{"hex": "e3612", "points": 3, "turn": "July-Aug 1941"}]}
    game = field(("unit", "german-infantry", "e3612"), last_turn="July-Aug 1941", victory=victory)
    assert presenter_for(game).status(game.view())["score_note"] == "Axis 0 earned, 3 more if held; par 2.5"
    while not game.is_over:
        view = game.view()
        game.step(next(each for each in view.legal_actions() if view.action(each).option in ("stay", "done")))
    assert presenter_for(game).status(game.view())["score_note"] == "Axis 3; par 2.5"
    munich = tkenv.Game("munich-little-entente", seed=1)
    assert "if it ended now" in presenter_for(munich).status(munich.view())["score_note"]


@pytest.mark.rule("15.19")
@pytest.mark.parametrize(
    ("choice", "outcome"),
    [("done", "The Axis places and removes no marker in Hungary."), ("influence", "Hungary receives a marker: Axis.")],
)
def test_the_log_says_whether_influence_was_placed(choice, outcome):
    game = campaign(first_turn="Mar-Apr 1940", last_turn="May-June 1940")
    befall(game, "influence", country="Hungary")
    pick(game, choice)
    said = [beat["text"] for beat in told(game).beats if "Hungary" in beat["text"]]
    assert said == [f"The Axis may apply Influence to Hungary: {gist_of('15.19')} (15.19).", outcome]
