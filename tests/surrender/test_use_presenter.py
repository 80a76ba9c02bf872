"""What the page is offered, and what its clicks do."""

import json
import random

import pytest

import tkagents
import tkenv
from tkenv.games.unconditional_surrender.rules.terms import Kind
from tkenv.ui import Gesture, Selection, presenter_for, presenter_of, view_for


class Table:
    """A page without a browser, at which one person plays every faction."""

    def __init__(self, scenario, faction="axis", seed=1):
        self.game, self.selection = tkenv.Game(scenario, seed), Selection()
        self.presenter = presenter_for(self.game)
        while faction and (self.game.to_move, self.view.decision_kind) != (faction, "activate"):
            self.game.step(self.view.find_action(option="done"))

    @property
    def view(self):
        return self.game.view()

    @property
    def controls(self):
        return self.presenter.controls(self.view, self.selection, True)

    @property
    def buttons(self):
        return [each["id"] for each in self.controls["buttons"]]

    def send(self, **gesture):
        """Returns the refusal, if any."""
        game, shown = self.game.clone(), Selection(**self.controls["selection"])
        self.selection, refusal = self.presenter.respond(game, game.to_move, shown, Gesture(**gesture), True)
        self.game = self.game if refusal else game
        return refusal

    def do(self, *steps):
        """Each is a button, a counter or a hex."""
        names = self.presenter.names
        for step in steps:
            if step in self.buttons:
                assert self.send(button=step) is None
            elif step in names.counters.numbers:
                assert self.send(hex=self.view.unit(step).place, piece=step, add=True) is None
            else:
                assert self.send(hex=names.places[names.hex(step)]) is None
        return self

    def refusal(self, place):
        return self.send(hex=self.presenter.names.places[self.presenter.names.hex(place)])

    def beats(self):
        (narrator := self.presenter.narrator()).feed(self.game.events())
        return narrator.beats


def test_selecting_spends_nothing_and_one_click_makes_a_whole_march():
    table = Table("use-poland")
    before = table.game.digest()
    table.do("German 1 Panzer", "German 2 Army", "German 1 Air", "next", "next attack", "clear", "German 1 Panzer")
    assert table.game.digest() == before
    costs = table.view.destinations("German 1 Panzer")
    assert {hex_: each["label"] for hex_, each in table.controls["hexes"].items()} == {h: str(costs[h]) for h in costs}
    for hex_, cost in costs.items():
        table.presenter.respond(game := table.game.clone(), "axis", table.selection, Gesture(hex=hex_), True)
        assert game.view().unit("German 1 Panzer").place == hex_
        assert game.view().subject is None or game.view().movement_points("German 1 Panzer") == 10 - cost


def test_an_activation_lasts_until_another_unit_acts():
    table = Table("use-poland").do("German 1 Panzer", "2931", "German 2 Army")
    assert table.view.subject == "German 1 Panzer" and "9 movement points unspent" in table.controls["info"][0]
    table.do("clear", "2930", "German 2 Army", "2528")
    assert (table.view.subject, table.view.movement_points("German 1 Panzer")) == ("German 2 Army", 0)
    table.do("stop")
    assert "has had its activation" in table.refusal("2930")


def test_both_dice_are_shown_before_a_battle_and_told_after_it():
    table = Table("use-poland").do("German 14 Army", "Krakow")
    odds = table.controls["odds"]
    assert [side["die"] for side in odds["sides"]] == ["Die +1: 2 to 7", "Die +0: 1 to 6"]
    assert sum(each["chance"] for each in odds["outcomes"]) == pytest.approx(1) and odds["column"] == "39%"
    table.do("mobile unaided")
    assert table.game.to_move == "western" and table.controls["odds"]["sides"] == odds["sides"]
    table.do("option:done")
    [beat] = [each for each in table.beats() if each["combat"]]
    assert beat["text"].startswith("Mobile attack with German 14 Army at Krakow against Polish 4 Army")
    assert [roll["label"] for roll in beat["combat"]["rolls"]] == ["German 14 Army", "Polish 4 Army"]
    assert [each["amount"] for each in beat["combat"]["rolls"][0]["modifiers"]] == [2, -1]


def test_an_assault_is_marked_with_an_arrow_and_resolved_by_all_who_marked_it():
    table = Table("use-poland").do("German 2 Army", "2530", "Poznan", "mark")
    assert table.presenter.scenery(table.view)["arrows"] == [{"from": "2530", "to": "2531", "faction": "axis"}]
    assert "dropping 1 Assault" in json.dumps(table.controls["buttons"])
    table.do("German 2 Panzer", "Poznan", "mark", "Poznan", "assault")
    assert table.view.prospect().attacker.units == ("German 2 Panzer", "German 2 Army")


def test_the_attackers_secret_choice_shows_to_nobody_else():
    shown = []
    for choice in ("option:done", "option:commit"):
        table = Table("use-poland").do("German 14 Army", "Krakow", "mobile", choice)
        views = (table.game.view("western"), False), (view_for(table.game, None), True)
        sceneries = [(table.presenter.scenery(*each), table.presenter.position(*each)) for each in views]
        shown.append((sceneries, table.controls, table.beats()))
    assert shown[0] == shown[1]


@pytest.mark.parametrize(
    ("steps", "place", "reason"),
    [
        (["German 3 Army"], "Kaunas", "Lithuania is neutral"),
        (["German 3 Army"], "Warsaw", "must be next to that hex"),
        (["German 3 Army"], "2131", "No army can march there"),
        (["German 1 Panzer"], "Cologne", "movement points, and German 1 Panzer has 10"),
        (["German 1 Panzer", "2933"], "2931", "stopped in an enemy zone of control"),
        (["German 4 Air"], "Krakow", "An air unit flies to"),
    ],
)
def test_a_refusal_gives_its_reason(steps, place, reason):
    assert reason in Table("use-poland").do(*steps).refusal(place)


def test_policies_production_and_forts_are_given_as_reasons():
    table = Table("use-main-event")
    army = next(each.name for each in table.view.units() if each.is_army and each.faction == "axis")
    assert "A policy keeps" in table.do(army).refusal("Paris")
    table.game._state.countries[1].production = 0
    assert "Germany has 0 left" in table.send(hex=table.view.unit(army).place, piece=army)
    table = Table("use-main-event", "western")
    held = next(each for each in table.view.units() if each.fortified and each.nation == "France")
    assert "Home Defense holds" in table.send(hex=held.place, piece=held.name)
    assert table.presenter.scenery(table.view)["flags"][held.name] == ["fortified"]


def test_an_air_unit_flies_or_strikes_by_a_click_on_the_place():
    table = Table("use-poland").do("German 4 Air", "Berlin")
    assert (table.view.unit("German 4 Air").place, table.view.unit("German 4 Air").sorties) == ("2526", 1)
    table.do("German 1 Air", "2636", "strike:Polish Air")
    assert table.beats()[-3]["text"].startswith("Strike with German 1 Air")


def test_a_ship_sails_to_a_map_box_and_is_drawn_there():
    table = Table("use-france-1944", "western").do("US 2 Convoy", "North Atlantic", "sail")
    while table.view.decision_kind != "activate":
        table.do("option:done")
    assert table.presenter.position(table.view)["US 2 Convoy"]["hex"] == "North Atlantic"
    assert table.presenter.map_info()["hexes"]["North Atlantic"]["box"]


def test_an_invasion_is_guided():
    table = Table("use-france-1944", "western").do("US 1 Army")
    [step, _] = [each["text"] for each in table.controls["checklist"]["items"] if each["state"] != "met"]
    assert step.startswith("First play a Surprise Attack marker") and "English Channel" in step
    table.do("select:US Surprise Attack 1", "2811", "US 1 Army")
    assert [each["state"] for each in table.controls["checklist"]["items"]] == ["met"] * 4 + ["to do"]
    beach = next(
        hex_ for hex_, each in table.controls["hexes"].items() if (each["label"], each["tone"]) == ("land", "go")
    )
    table.do(beach, "invade")
    while table.view.decision_kind != "activate":
        table.do(next((each for each in ("option:done", "option:stay") if each in table.buttons), table.buttons[0]))
    assert table.view.unit("US 1 Army").place == beach


@pytest.mark.parametrize("scenario", ["use-mediterranean", "use-france-1944", "use-main-event"])
def test_whatever_is_highlighted_or_has_a_button_can_be_clicked(scenario):
    table, chance = Table(scenario, None), random.Random(0)
    for _ in range(250):
        if table.game.is_over:
            break
        controls = table.controls
        assert sum(each["primary"] for each in controls["buttons"]) <= 1
        gestures = [{"button": each} for each in table.buttons]
        gestures += [{"hex": chance.choice([*controls["hexes"]])} for _ in range(4) if controls["hexes"]]
        assert table.send(**chance.choice(gestures)) is None
    assert table.send(button="no such button") and table.send(hex="9999") == "There is no such hex."


def test_a_replay_draws_each_turn_as_it_was():
    game, bot = tkenv.Game("use-france-1940", 2), tkagents.load("scripted")
    presenter = presenter_for(game)
    while not game.is_over:
        game.step(bot.act(game.view()))
    marks = presenter.milestones(game.events())
    first = game.view().info.first_turn
    assert [each.label for each in marks[:2]] == [first, f"{first}: Western operations"]
    narrator = presenter.narrator()
    narrator.feed(game.events())
    seen = dict(narrator.opening)
    for change in (change for beat in narrator.beats[: marks[-1].beat] for change in beat["changes"]):
        seen[change["piece"]] = {"hex": change["hex"], "face": change["face"]}
    last = view_for(marks[-1].game, None)
    assert presenter.position(last) == {name: at for name, at in seen.items() if at["hex"]}
    assert any(each["piece"] == "Axis control" for each in presenter.scenery(last, True)["tokens"])
    for beat in (each for each in narrator.beats if each["combat"]):
        totals = [roll["die"] + sum(each["amount"] for each in roll["modifiers"]) for roll in beat["combat"]["rolls"]]
        assert f": {totals[0]} to {totals[1]}, " in beat["text"]


def test_a_country_that_joins_takes_its_factions_colour():
    table = Table("use-main-event", None)
    poland = f"--nation-{table.presenter.names.country('Poland')}"
    neutral = table.presenter.scenery(table.view)["palette"][poland]
    table.do("option:war on the west")
    while table.view.country("Poland").status == "neutral":
        table.do("Warsaw", "country:Poland")
    colour = table.presenter.scenery(table.view)["palette"][poland]
    assert neutral != colour == table.presenter.map_info()["factions"]["western"]["colour"]


def test_every_marker_and_policy_is_explained():
    presenter = presenter_of("use-main-event")
    terms = {term.lower() for term in presenter.map_info()["terms"]}
    markers = {kind.name.lower().replace("_", " ") for kind in Kind if kind >= Kind.FORT}
    policies = {each.lower() for each in tkenv.Game("use-main-event", 0).view().policies} | {"moscow treaty"}
    assert (markers | policies) - terms == set()


def test_a_hint_names_the_unit_and_the_place():
    table, bot = Table("use-poland"), tkagents.load("scripted")
    hint, selection = table.presenter.hint(table.view, lambda view: [bot.act(view), *view.legal_actions()])
    assert selection.pieces[0] in hint["text"] and all(each["reasons"] for each in hint["choices"])


def test_doing_what_the_lessons_say_conquers_poland():
    presenter = presenter_of("use-poland")
    game, bots = tkenv.Game("use-poland", presenter.tutorial.seed), {"axis": "scripted", "western": "greedy"}
    bots = {faction: tkagents.load(name, presenter.tutorial.seed) for faction, name in bots.items()}
    game.step(game.view().find_action(option="done"))
    while not game.is_over:
        game.step(bots[game.to_move].act(game.view()))
    assert game.score > 0


def test_the_guided_game_has_advice_at_every_decision_and_ends_with_a_farewell():
    presenter, bot, titles = presenter_of("use-poland"), tkagents.load("scripted"), []
    game = tkenv.Game("use-poland", presenter.tutorial.seed)
    while not game.is_over:
        if game.to_move == "axis":
            titles.append(presenter.lesson(game.view(), Selection())["title"])
        game.step(bot.act(game.view()))
    assert titles[:2] == ["One month for Poland", "One army at a time"] and "Air Support" in titles
    assert presenter.lesson(game.view("axis"), Selection())["title"] == "The end of the lesson"
