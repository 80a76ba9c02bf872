"""What the server takes off a player's hands, and that it takes no choice away."""

import json

import pytest

import tkagents
import tkenv
from pages import Page
from positions import field, where
from test_presenter import Player
from tkapp.server.store import Folder
from tkenv.games.totaler_krieg.grid import GRID, hex_index
from tkenv.play import saves
from tkenv.ui import Selection, presenter_for


def begin(serve, scenario, faction="axis", seed=1):
    seats = dict.fromkeys(tkenv.scenario_info(scenario).factions, "scripted") | {faction: "human"}
    return Page.new(serve(), scenario=scenario, seats=seats, seed=seed).wait()


def press(page, button):
    page.post("gesture", gesture={"button": button})
    assert page.now["refusal"] is None
    return page.wait()


def buttons(page, part="buttons"):
    return [each["id"] for each in page.now["controls"][part]]


def reach_movement(page):
    while "end" not in buttons(page):
        if "option:done" in buttons(page):
            press(page, "option:done")
        else:
            page.post("finish")
            page.wait()
    return page


def places(page):
    return {name: at["hex"] for name, at in page.now["position"].items()}


def test_routine_questions_are_passed_over_and_can_be_opened_again(serve):
    page = begin(serve, "case-white")
    while "end" not in buttons(page):
        page.post("gesture", gesture={"hex": next(iter(page.now["controls"]["hexes"]))})
        page.wait()
    assert buttons(page, "skipped") == ["reopen:organization", "reopen:detachments"]
    before = places(page), list(page.beats)
    press(page, "reopen:detachments")
    assert "Detachments" in page.now["controls"]["prompt"] and buttons(page, "skipped") == ["reopen:organization"]
    press(page, "option:done")
    assert "end" in buttons(page) and (places(page), page.beats) == before
    assert page.post("gesture", gesture={"button": "reopen:nothing"})["refusal"]


def test_a_routine_question_can_be_always_asked_and_that_is_stored(serve):
    page = begin(serve, "case-white")
    page.post("settings", duties={"detachments": "ask"})
    assert page.send("settings", duties={"detatchments": "ai"}).status_code == 400
    page = Page(serve(), page.id)
    while "option:done" not in buttons(page) or "Detachments" not in page.now["controls"]["prompt"]:
        assert "end" not in buttons(page)
        page.post("gesture", gesture={"hex": next(iter(page.now["controls"]["hexes"]))})
        page.wait()


def test_the_ai_moves_a_theatre_and_no_other_and_that_can_be_undone_and_taken_back(serve):
    page = reach_movement(begin(serve, "barbarossa"))
    theatres, before = page.client.get(f"{page.url}/map").json()["theatres"], places(page)
    page.post("settings", duties={"The north": "ai"})
    after = places(page.wait())
    moved = {name for name in before if after.get(name, before[name]) != before[name]}
    assert len(moved) > 2 and {theatres[before[name]] for name in moved} == {"The north"}
    assert {theatres[after[name]] for name in page.now["controls"]["pieces"]} == {"The centre", "The south"}
    assert page.post("undo")["thinking"] is False and places(page) == before
    assert places(press(page, "go on")) == after
    page.post("undo")
    assert page.post("settings", duties={"The north": "usual"})["thinking"] is False
    assert moved <= set(page.now["controls"]["pieces"]) and "go on" not in buttons(page)


def test_a_kind_of_decision_is_handed_over(serve):
    page = begin(serve, "campaign-1939", "western")
    page.post("settings", duties=dict.fromkeys(("convoys", "politics", "replacements", "deployment"), "ai"))
    page.post("settings", settings={"auto_defence": True})
    while "end" not in buttons(page.wait()) or page.status["phasing"] != "western":
        assert not page.now["controls"]["cards"] and "Convoy" not in page.now["controls"]["prompt"]
        page.post("gesture", gesture={"button": "option:stay" if "option:stay" in buttons(page) else buttons(page)[0]})
    assert page.now["controls"]["secret"] and any("Convoys Box" in beat["text"] for beat in page.beats)


def test_a_unit_marches_to_a_distant_hex_over_several_turns(serve):
    page = reach_movement(begin(serve, "campaign-1937", "soviet"))
    page.post("settings", duties={each["id"]: "ai" for each in page.now["duties"] if each["kind"] != "theatre"})
    names = presenter_for(tkenv.Game("campaign-1937", 0)).names
    goal, here = names.places[names.hex("Baku")], places(page)
    unit = max(
        page.now["controls"]["pieces"], key=lambda name: hex_index(here[name]) if here[name] in names.hexes else 0
    )
    page.post("gesture", gesture={"hex": here[unit], "piece": unit, "add": True})
    assert page.post("gesture", gesture={"hex": goal})["refusal"]
    distances = [GRID.distance(hex_index(here[unit]), hex_index(goal))]
    assert press(page, "march").now["marches"] == {unit: goal} == Page(serve(), page.id).now["marches"]
    page = Page(serve(), page.id)
    while distances[-1]:
        distances.append(GRID.distance(hex_index(places(page)[unit]), hex_index(goal)))
        assert len(distances) < 12
        reach_movement(press(page, "end turn"))
    assert len(distances) > 2 and page.now["marches"] == {}


@pytest.mark.parametrize(("foe", "may_march"), [("e3605", False), ("e3606", True)])
def test_a_march_is_not_begun_within_two_hexes_of_an_enemy(foe, may_march):
    game = field(("corps", "german-infantry", "e3603"), ("foe", "russian-infantry", foe))
    orders = presenter_for(game).orders(game.view())
    assert orders.may_march(Selection(pieces=("corps",), hex="e3612")) == may_march
    assert GRID.distance(hex_index(orders.next_stop("corps", "e3612") or "e3603"), hex_index(foe)) > 1


def test_next_goes_through_every_stack_and_round_again():
    player = Player(
        field(*((name, "german-infantry", at) for name, at in zip("abc", ("e3603", "e3603", "e3805"), strict=True)))
    )
    seen = [player.do(button="next") or sorted(player.controls["selection"]["pieces"]) for _ in range(3)]
    assert sorted(seen[:2]) == [["a", "b"], ["c"]] and seen[2] == seen[0]


def first_decision(scenario, wanted):
    bot = tkagents.load("scripted")
    for seed in range(20):
        game = tkenv.Game(scenario, seed)
        while not game.is_over:
            if wanted(game.view()):
                return game
            game.step(bot.act(game.view()))
    pytest.fail("no such decision")


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente"])
def test_all_or_none_advance(scenario):
    game = first_decision(scenario, lambda view: view.decision_kind == "advance")
    target, told = presenter_for(game).battle_hex(game.view()), len(game.events())
    for button, arrivals in (("advance none", set()), ("advance all", {target})):
        assert (player := Player(game.clone())).do(button=button) is None
        assert {event.place for event in player.game.events()[told:] if event.kind == "advance"} == arrivals
        assert player.game.view().decision_kind not in ("advance", "overstack")


def test_a_retreat_is_one_click():
    game = first_decision(
        "barbarossa", lambda view: view.decision_kind == "defender retreat" and "2 to go" in view.prompt
    )
    start = game._state.battle.defenders_at
    ends = [name for name, each in Player(game).controls["hexes"].items() if each["label"] == "end"]
    assert ends and all(GRID.distance(start, hex_index(name)) <= 2 for name in ends)
    for name in ends:
        assert (player := Player(game.clone())).do(hex=name) is None
        assert [event.place for event in player.game.events() if event.kind == "retreat"][-1] == name
        assert player.game.view().decision_kind != "defender retreat"


@pytest.mark.parametrize(("odd_one", "matters"), [("german-infantry", False), ("german-armor", True)])
def test_only_a_question_between_like_counters_cannot_matter(odd_one, matters):
    crowd = [(name, "german-infantry", "e3603") for name in "abc"]
    player = Player(field(("fourth", odd_one, "e3602"), *crowd))
    player.do(hex="e3602"), player.do(hex="e3603"), player.do(button="end")
    assert player.game.view().decision_kind == "overstack" and where(player.game, "fourth") in ("e3603", ["e3603"])
    assert player.presenter.cannot_matter(player.game.view()) != matters


def test_a_stack_of_munich_war_moves_together_and_lies_in_its_true_order():
    game = first_decision("munich-general-war", lambda view: view.decision_kind == "move" and view.faction == "allied")
    player, view = Player(game), game.view()
    drawn, movers = player.presenter.position(view), player.controls["pieces"]
    assert all(
        drawn[unit.name]["level"] == unit.level
        for unit in view.units()
        if unit.name and unit.steps and unit.name in movers
    )
    place = next(at for at in (drawn[name]["hex"] for name in movers) if sum(drawn[n]["hex"] == at for n in movers) > 1)
    player.do(hex=place)
    stack, (to, shown) = player.selection.pieces, next(iter(player.controls["hexes"].items()))
    assert len(stack) > 1 and shown["label"] and player.do(hex=to) is None
    assert {game.view("allied").unit(name).place for name in stack} == {to}


def test_a_free_deployment_lists_what_is_left_and_can_be_undone(serve):
    page = press(begin(serve, "munich-general-war"), "option:free deployment")
    left = page.now["controls"]["left"]
    assert len({tray["label"] for tray in left}) == len(left) > 0
    page.post("gesture", gesture={"hex": next(iter(page.now["controls"]["hexes"]))})
    assert sum(tray["count"] for tray in page.now["controls"]["left"]) < sum(tray["count"] for tray in left)
    assert page.post("undo")["controls"]["left"] == left


@pytest.mark.parametrize("scenario", ["case-white", "munich-little-entente"])
def test_the_points_that_are_listed_add_up_to_the_score(scenario):
    game = tkenv.Game(scenario, seed=2)
    bot = tkagents.load("scripted")
    while not game.is_over:
        game.step(bot.act(game.view()))
    count, *parts = presenter_for(game).scenery(game.view())["standing"]
    sums = {
        each["heading"].partition(":")[0]: sum(int(line["label"].rpartition(" ")[2]) for line in each["lines"])
        for each in parts
    }
    if scenario == "case-white":
        assert sums.get("Earned", 0) - float(dict(count["facts"])["It needs more than"]) == game.score
    else:
        assert sums["Axis points"] - sums["Allied points"] - 10.5 == game.score


def test_the_tutorials_lessons_are_numbered_in_order_and_its_hints_repeat_them(serve):
    page, steps = Page.new(serve(), tutorial=True), []
    for _ in range(12):
        lesson = page.now["lesson"]
        steps += filter(None, [lesson["step"]])
        hint = page.post("hint")["hint"]
        assert lesson["text"].endswith(hint["text"]) and hint["hex"] == lesson["hex"]
        page.post("finish")
        if page.wait().status["result"]:
            break
    assert steps == sorted(steps) and set(steps) == set(range(1, steps[-1] + 1)) and steps[-1] > 4


def test_a_growing_game_is_saved_whole_even_after_going_back(tmp_path):
    game, bot, folder = tkenv.Game("barbarossa", seed=0), tkagents.load("scripted"), Folder(tmp_path)
    earlier = []
    for number in range(1200):
        game.step(bot.act(game.view()))
        if number % 150 == 0:
            folder.add(game)
            earlier.append(game.clone())
        if game.is_over:
            break
    assert len(game.events()) > 2 * saves.UNSETTLED
    for each in (game, earlier[2], game, earlier[-1]):
        assert (loaded := folder.load(folder.add(each))).events() == each.events() and loaded.digest() == each.digest()


def test_a_session_of_format_1_becomes_one_of_format_2(serve, tmp_path):
    page = begin(serve, "case-white")
    record = tmp_path / "saves" / page.id / "session.json"
    old = {
        key: each for key, each in json.loads(record.read_text()).items() if key not in ("duties", "marches", "lessons")
    }
    record.write_text(json.dumps(old | {"format": 1}))
    (page := Page(serve(), page.id)).post("settings", duties={"support": "ask"})
    assert json.loads(record.read_text())["format"] == 2


def test_the_territory_and_overlays_that_a_page_holds_are_not_sent_again(serve):
    page = reach_movement(begin(serve, "case-white"))
    whole, stamps = page.now["scenery"], page.now["stamps"]
    sent = page.post("gesture", gesture={"clear": True}, holds=stamps | {"overlay:control": "outdated"})["scenery"]
    assert whole["territory"] and sent["territory"] is None and page.now["stamps"] == stamps
    assert [each for each in sent["overlays"] if each["hexes"] is not None] == [
        each for each in whole["overlays"] if each["id"] == "control"
    ]
    press(page, "end turn")
    before, after = ({each["id"]: each for each in scenery["overlays"]} for scenery in (whole, page.now["scenery"]))
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {name for name in before if page.now["stamps"][f"overlay:{name}"] != stamps[f"overlay:{name}"]}
    assert changed and page.now["scenery"]["territory"]


@pytest.mark.parametrize(("scenario", "has_convoys"), [("skirmish-small", False), ("fall-of-france", True)])
def test_convoys_can_be_handed_over_wherever_there_are_any(scenario, has_convoys):
    assert ("convoys" in presenter_for(tkenv.Game(scenario, 1)).duties) == has_convoys
