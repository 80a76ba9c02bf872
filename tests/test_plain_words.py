"""Nothing that a player reads leaves a rule's number, or an event's name, to stand for an explanation."""

import random
import re
from collections import Counter

import pytest

import tkagents
import tkenv
from tkenv.games.totaler_krieg.politics import explanations
from tkenv.games.totaler_krieg.politics.news import EVENTS
from tkenv.games.totaler_krieg.rules.terms import Posture
from tkenv.games.totaler_krieg.ui.diplomacy import TOKENS
from tkenv.ui import Gesture, Selection, presenter_for, presenter_of

CITATION = re.compile(r"\s?\(\d+[a-d]?(\.\d+)*[a-d]?(, [\d.]+)*\)")
LOOSE_NUMBER = re.compile(r"\b\d+\.\d+\.\d+\b|\b[Rr]ule \d|\b1[2-6]\.\d+\b")
BATTLE = re.compile("ttack|^Assault")
NAMES = re.compile("|".join(sorted(EVENTS.values(), key=len, reverse=True)))


def is_bare(text):
    """Without its citations and events' names, a text that had either must still say something."""
    rest = NAMES.sub("", CITATION.sub("", text))
    applies = re.match(r"\W*(Apply)?\W*(in [\w -]+,)?\W*(for (the )?[\w ]+)?\W*$", rest)
    return bool(LOOSE_NUMBER.search(rest) or "[" in rest or (rest != text and (applies or len(rest.split()) < 3)))


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Apply Case Yellow (16.2.1).", True),
        ("Influence (15.19) in Hungary, for the Axis.", True),
        ("See rule 10.2.", True),
        ("Roll a die [1: do nothing].", True),
        ("Not allowed (3.1.4).", True),
        ("A hex can be attacked only once in a segment (4.2.1).", False),
    ],
)
def test_the_check_knows_a_bare_text(text, bare):
    assert is_bare(text) == bare


def test_every_card_explains_each_event_that_it_names_and_gives_each_rolls_chances():
    for name, card in presenter_of("campaign-1937").map_info()["cards"].items():
        text = "\n".join(words for _, words in card["lines"])
        assert text and not CITATION.search(text) and "[" not in text, name
        for rule, event in EVENTS.items():
            assert f"pply {event}" not in text or explanations.gist_of(rule) in text, (name, event)
        for results in re.findall(r"(?im)^(\t*)[^\n]*roll[^\n]*:\n((?:\1\t[^\n]*\n?)+)", text):
            chances = re.findall(rf"(?m)^{results[0]}\tOn [\d-]+ \((\d+)%\)", results[1])
            assert abs(sum(map(int, chances)) - 100) <= 2, (name, results)


def test_every_event_posture_and_marker_has_an_explanation():
    presenter = presenter_of("campaign-1937")
    markers = {model.label for model in presenter.names.models if model.marker}
    postures = {each.name.replace("_", " ").title() for each in Posture} - {"War"}
    terms = presenter.map_info()["terms"]
    assert {name for name in (*EVENTS.values(), *TOKENS, *markers, *postures) if len(terms.get(name, "")) < 30} == set()


@pytest.mark.parametrize(
    ("scenario", "turns"),
    [
        ("munich-general-war", 99),
        ("campaign-1939", 12),
        pytest.param("campaign-1937", 999, marks=pytest.mark.slow),
        ("use-france-1940", 99),
        ("use-france-1944", 99),
        ("use-main-event", 30),
        pytest.param("use-main-event", 999, marks=pytest.mark.slow),
        ("tsc-europe-at-war", 6),
        pytest.param("tsc-europe-at-war", 999, marks=pytest.mark.slow),
    ],
)
def test_no_prompt_label_refusal_or_log_line_of_a_game_is_bare(scenario, turns):
    game, bot, chance = tkenv.Game(scenario, seed=4), tkagents.load("scripted"), random.Random(0)
    presenter, met, texts = presenter_for(game), Counter(), set()
    hexes = list(presenter.map_info()["hexes"])
    while not game.is_over and (view := game.view()).faction_turn < turns:
        kind = getattr(view, "question", None) or view.decision_kind
        met[kind] += 1
        texts |= {view.prompt}
        if met[kind] <= 4 or (kind == "choose card" and met[kind] % 5 == 0) or met[kind] % 400 == 0:
            controls = presenter.controls(view, Selection(), True)
            texts |= {controls["prompt"], *(each["label"] for each in controls["buttons"])}
            texts |= {each["tip"] for each in controls["hexes"].values()}
            texts |= {note for each in controls["cards"] for note in each["notes"]}
            assert all(each["button"] or each["notes"] for each in controls["cards"])
            selection = Selection(pieces=tuple(controls["pieces"][:1]))
            for place in (chance.choice(hexes), chance.choice([*presenter.position(view).values()])["hex"]):
                texts |= {
                    presenter.respond(game.clone(), view.faction, selection, Gesture(hex=place), True).refusal or ""
                }
        game.step(bot.act(view))
    (narrator := presenter.narrator()).feed(game.events())
    texts |= {beat["text"] for beat in narrator.beats}
    assert len(texts) > 300 and sorted(filter(is_bare, texts)) == []
    battles = [beat["text"] for beat in narrator.beats if beat["combat"] and BATTLE.search(beat["text"][:40])]
    assert battles and all(" with " in text.partition(" at ")[0] for text in battles)


def test_a_card_says_why_it_cannot_be_chosen_and_what_it_rules_out():
    game = tkenv.Game("campaign-1937", seed=0)
    notes = {
        each["card"]: each["notes"] for each in presenter_for(game).controls(game.view(), Selection(), True)["cards"]
    }
    assert notes["axis 4a"] == ["It can be chosen only if Continuing Rearmament (card 3) has been played."]
    assert notes["axis 4b"] == ["It rules out Nazi-Soviet Pact for good."]
    assert "It needs Limited War, which has not begun." in notes["axis 22a"]
    assert notes["axis 10"][0].startswith("It cannot be followed directly by Demand")
