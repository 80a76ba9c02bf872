"""The Supreme Commander's presenter: what is drawn, what a click does, and what stays secret."""

import json
import random
from collections import Counter

import pytest

import tkagents
import tkenv
from supreme_positions import SCENARIOS, on, position
from tkenv.engine.words import word
from tkenv.games.supreme_commander.rules.terms import Kind
from tkenv.ui import Gesture, Selection, presenter_for, view_for
from tkenv.ui.protocol import NOTHING
from tkenv.ui.standing_orders import standing_order


class Page:
    """Sends gestures as the server does."""

    def __init__(self, game):
        self.game, self.presenter, self.selection = game, presenter_for(game), NOTHING

    @property
    def controls(self):
        return self.presenter.controls(self.game.view(), self.selection, True)

    @property
    def labels(self):
        return {each["id"]: each["label"] for each in self.controls["buttons"]}

    def send(self, **gesture):
        shown, trial = Selection(**self.controls["selection"]), self.game.clone()
        self.selection, refusal = self.presenter.respond(trial, trial.to_move, shown, Gesture(**gesture), True)
        self.game = self.game if refusal else trial
        return refusal

    def at(self, name):
        return self.game.view().unit(name).place


def played(scenario, turns, agent="scripted"):
    game, bot = tkenv.Game(scenario, seed=1), tkagents.load(agent, 1)
    end = game.view().faction_turn + 2 * turns
    while not game.is_over and game.view().faction_turn < end:
        game.step(bot.act(game.view()))
    return game


@pytest.fixture(scope="module")
def crusade():
    return played("tsc-great-crusade", 2)


def test_any_stack_moves_next_and_the_rest_stay_at_once():
    page = Page(position({"German 4 Army": "2020", "German Corps": ["2119", "2119"], "Soviet Corps": "Moscow"}))
    page.send(hex="2119")
    assert page.controls["hexes"]["2118"]["label"].isdecimal()
    assert page.send(hex="2118") is None
    assert [page.at(f"German Corps {n}") for n in (1, 2)] == ["2118", "2118"]
    page.send(button="end")
    assert page.at("German 4 Army") == "2020" and page.game.view().segment != "movement"


def test_ending_the_western_moves_leaves_the_soviet_ones():
    page = Page(
        position({"British Corps": "Birmingham", "Soviet Corps": "Moscow"}, side="allies", factories_moved=True)
    )
    page.send(button="end")
    assert (page.game.to_move, page.game.view().decision_kind) == ("soviet", "move")


def test_a_unit_can_go_hex_by_hex():
    page = Page(position({"German Panzer Corps": "2019", "German Corps": "Berlin"}))
    page.send(hex="2019")
    page.send(button="option:step by step")
    assert len(page.controls["hexes"]) <= 6
    page.send(hex="2018")
    assert page.labels["stay"] == "Stop here"


@pytest.mark.parametrize(
    ("place", "reason"),
    [("2017", "enemy's hex"), ("Moscow", "too far"), ("Bern", "not in the war"), ("North Sea", "with a fleet")],
)
def test_a_refused_move_says_why(place, reason):
    page = Page(position({"German 4 Army": "2018", "Soviet Corps": "2017"}))
    page.send(hex="2018")
    assert reason in page.send(hex=page.presenter.names.places[page.presenter.names.hex(place)])


def test_a_march_goes_on_towards_a_distant_hex():
    game = position({"German 4 Army": "Stettin", "Soviet Corps": "Stalingrad"})
    presenter, view = presenter_for(game), game.view()
    goal = presenter.names.places[presenter.names.hex("Munich")]
    assert presenter.orders(view).may_march(Selection(pieces=("German 4 Army",), hex=goal))
    order = standing_order(presenter, view, (), {"German 4 Army": goal}, lambda now: now.legal_actions())
    assert view.action(order).hex


def test_an_attack_shows_both_strengths_and_is_declared_with_the_units_that_were_chosen():
    units = {"German 4 Army": "2018", "German Corps": ["2018", "2018", "1917"], "Soviet Corps": ["2017", "1916"]}
    page = Page(position(units, "combat"))
    page.send(hex="2017")
    attack, defence = page.controls["odds"]["sides"]
    assert {"reason": "Units", "effect": "+7"} in attack["modifiers"] and defence["modifiers"]
    page.send(button="toggle:German Corps 1")
    shown = page.controls["odds"]
    page.send(button="attack")
    view = page.game.view()
    assert len(view.odds("2017").attack.units) == 2 and view.odds("2017").attack.total == shown["attack"]
    assert page.labels["option:done"] == "Resolve 1 attack" and "declared already" in page.send(hex="2017")
    page.send(button="option:done")
    (narrator := page.presenter.narrator()).feed(page.game.events("axis"))
    [beat] = [each for each in narrator.beats if each["combat"]]
    assert f"{shown['attack']} against {shown['defence']}" in beat["text"] and "Units +6" in beat["combat"]["meaning"]


def test_picking_a_unit_of_another_stack_hands_it_the_attack():
    page = Page(position({"German 4 Army": "2018", "German Corps": "1917", "Soviet Corps": "2017"}, "combat"))
    page.send(hex="2017")
    page.send(hex="1917")
    assert page.controls["selection"]["pieces"] == ("German Corps 1",)


def test_buttons_give_prices_and_overdrafts():
    game = position({}, "organization", pool=["German Corps", "German Fighter"], nations={"Germany": {"treasury": 50}})
    page = Page(game)
    assert page.labels["unit:German Corps 1"] == "German Corps: 30 MSP"
    assert page.labels["unit:German Fighter 1"] == "German Fighter: 75 MSP (100 overdrawn)"
    assert ("Treasury", "50 MSP") in page.controls["sheet"][0]["facts"]
    while page.game.view().decision_kind == "purchase":
        page.send(button="option:done")
    assert page.labels["option:tank"] == "Tank level 1: 150 MSP (250 overdrawn)"


def test_an_enemys_face_down_counter_is_drawn_by_its_nation_alone():
    game = position({"German Fighter": "East Air Box", "German Fleet": on("Kiel", shown=True), "German Corps": "2018"})
    presenter = presenter_for(game)
    assert "German Fighter 1" in presenter.position(game.view("axis"))
    for drawn in (presenter.position(game.view("soviet")), presenter.position(view_for(game, None), public=True)):
        assert "Unknown (Germany)@East Air Box/0" in drawn and "German Fleet 1" in drawn
        assert "German Fighter 1" not in drawn


def everything(game, viewer):
    presenter, view = presenter_for(game), view_for(game, viewer)
    selection = Selection(pieces=tuple(name for name in presenter.names.counters if "German F" in name))
    controls = presenter.controls(view, selection, True) if viewer else None
    return json.dumps([presenter.position(view, not viewer), presenter.scenery(view, not viewer), controls])


def test_the_page_is_the_same_whichever_counter_is_which(crusade):
    view = crusade.view()
    assert any(each.name is None for each in view.units())
    for viewer in (view.faction, None):
        assert len({everything(view.sample_game(seed), viewer) for seed in range(3)}) == 1


def test_the_log_leaves_every_counter_where_it_is_seen(crusade):
    presenter = presenter_for(crusade)

    def tally(pieces):
        return Counter((name.partition("@")[0], at["hex"], at["face"]) for name, at in pieces.items() if at["hex"])

    for faction in crusade.factions:
        (narrator := presenter.narrator()).feed(crusade.events(faction))
        drawn = dict(narrator.opening)
        drawn |= {change["piece"]: change for beat in narrator.beats for change in beat["changes"]}
        assert tally(drawn) == tally(presenter.position(crusade.view(faction)))
        assert all(beat["text"] and "the the" not in beat["text"] for beat in narrator.beats)
        assert not any("hidden unit" in beat["text"] for beat in narrator.beats)


def test_a_replay_rebuilds_the_last_turns_position(crusade):
    presenter = presenter_for(crusade)
    milestones = presenter.milestones(crusade.events("soviet"))
    assert [each.label.partition(": ")[2] for each in milestones[:3]] == ["Allied turn", "Axis turn", "Allied turn"]
    rebuilt, real = milestones[-1].game.view("soviet"), crusade.view("soviet")
    assert rebuilt.victory_locations() == real.victory_locations()
    assert sum(rebuilt.controller(at) != real.controller(at) for at in presenter.names.hexes) < 20
    assert presenter.scenery(rebuilt)["overlays"]


def test_a_picture_has_the_boxes_and_no_secret(crusade):
    picture = crusade.view("soviet").to_svg()
    assert "West Air Box" in picture and "Face down (Germany)" in picture


def test_every_duty_names_decisions_and_every_counter_has_a_face():
    presenter = presenter_for(game := tkenv.Game("tsc-europe-at-war"))
    kinds = [kind for duty in presenter.duties.values() for kind in duty.kinds]
    assert len(kinds) == len(set(kinds)) and set(kinds) <= set(game.view().decision_kinds)
    assert set(presenter.names.counters) <= set(presenter.map_info()["pieces"])
    assert {each.kind for each in game.view().units()} <= {"face down", *map(word, Kind)}


def test_a_turn_that_is_handed_over_leaves_only_the_politics():
    game, bot = tkenv.Game("tsc-great-crusade", seed=2), tkagents.load("scripted")
    presenter, left = presenter_for(game), set()
    handed, end = {*presenter.duties, *presenter.theatres.values()}, game.view().faction_turn + 4

    def ranking(view):
        return [bot.act(view), *view.legal_actions()]

    while (view := game.view()).faction_turn < end:
        order = standing_order(presenter, view, handed, {}, ranking)
        left |= {view.decision_kind} if order is None else set()
        game.step(bot.act(view) if order is None else order)
    assert left <= {"set up", "declare war", "choose power", "choose course", "attack"}


def test_a_crowd_of_choices_is_opened_stack_by_stack():
    game, bot = tkenv.Game("tsc-great-crusade", seed=1), tkagents.load("greedy")
    while game.view().decision_kind != "shipping":
        game.step(game.view().find_action(option="stay") if "Move" in game.prompt else bot.act(game.view()))
    page = Page(game)
    opener = next(each for each in page.labels if each.startswith("open:"))
    assert not any(each.startswith("unit:") for each in page.labels)
    page.send(button=opener)
    assert page.controls["focus"] == opener[5:] and any(each.startswith("unit:") for each in page.labels)


def test_the_guided_game_has_a_lesson_for_its_first_turn():
    presenter = presenter_for(game := tkenv.Game("tsc-barbarossa", seed=1))
    bot, titles = tkagents.load("scripted"), set()
    while "The end of the lesson" not in titles:
        lesson = presenter.lesson(game.view(), NOTHING)
        titles |= {lesson["title"]} if lesson else set()
        game.step(bot.act(game.view()))
    assert {"Moving", "Declaring attacks", "Advancing"} <= titles


def click_about(scenario, clicks, seed):
    """Whatever is offered is accepted, and any other click is answered without an error."""
    page, chance, seen = Page(tkenv.Game(scenario, seed=seed)), random.Random(seed), set()
    drawn = page.presenter.map_info()
    for _ in range(clicks):
        if page.game.is_over:
            break
        view, controls = page.game.view(), page.controls
        pieces, kind = page.presenter.position(view), view.decision_kind
        assert all(name.partition("@")[0] in drawn["pieces"] for name in pieces)
        if kind not in seen or chance.random() < 0.02:
            seen.add(kind)
            json.dumps([controls, page.presenter.scenery(view)])
            page.presenter.hint(view, lambda now: now.legal_actions())
            page.presenter.may_pass(view), page.presenter.cannot_matter(view), page.presenter.place_in_question(view)
            stray = Page(page.game)
            stray.send(hex=chance.choice([*drawn["hexes"]]))
            stray.send(piece=(name := chance.choice([*pieces])), hex=pieces[name]["hex"])
        buttons = [{"button": each["id"]} for each in controls["buttons"]]
        hexes = [{"hex": at} for at, each in controls["hexes"].items() if each["tone"] != "chosen"]
        counters = [{"hex": pieces[name]["hex"], "piece": name} for name in controls["pieces"]]
        gesture = chance.choice(chance.choice([each for each in (buttons, hexes, counters) if each]))
        refusal = page.send(**gesture)
        assert refusal is None, (kind, gesture)
    return seen


def test_clicks_alone_carry_a_game_on():
    assert {"move", "purchase"} <= click_about("tsc-great-crusade", 150, 0)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_clicks_alone_carry_every_scenario_on(scenario):
    assert len(click_about(scenario, 800, 1)) > 12
