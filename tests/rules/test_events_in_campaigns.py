"""Political and conditional events with the shipped countermix, from the opening positions of the campaigns."""

import pytest

import tkenv
from positions import befall, offered, pick, where
from tkenv.games.totaler_krieg.politics.events.puppets import possible_puppets
from tkenv.games.totaler_krieg.politics.lands import cede_land
from tkenv.games.totaler_krieg.rules.numbering import NUM_HEXES, POOL
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, WESTERN, Kind

VICHY_LAND_UNITS = ("Vichy Reserve", "1st Vichy Army", "7th Vichy Army", "French Expeditionary Corps")


class Stage:
    """A campaign at its first decision, whose counters can be moved by hand before an event interrupts it."""

    def __init__(self, scenario):
        self.game = tkenv.Game(scenario, seed=0)
        self.europe = self.game._rules.europe(self.game._state)
        self.depth = self.europe.state.agenda.depth

    def counter(self, name):
        return self.europe.names.counters.index(name)

    def of_kind(self, kind):
        names = self.europe.names
        return [names.counters[index] for index, unit in enumerate(names.units) if unit.counter == kind]

    def capital(self, country):
        return self.europe.board.countries[self.europe.find(country)].capital

    def put(self, name, hex_, face=0):
        """In place of whatever is there."""
        for unit in self.europe.where(self.europe.table["place"] == hex_):
            self.europe.send(unit, POOL)
        self.europe.send(self.counter(name), hex_, face=face)

    def occupy(self, country, kind):
        cities = self.europe.cities(self.europe.find(country))
        for name, city in zip(self.of_kind(kind)[: len(cities)], cities, strict=True):
            self.put(name, city)

    def combine(self, army, held, hex_):
        self.put(army, hex_)
        self.europe.send(self.counter(held), self.europe.names.places.index("holding box"))
        self.europe.counters[self.counter(army)].held = self.counter(held)
        self.europe.refresh()

    def play(self, task, faction="axis", *picks, **about):
        """Run a step to its end: with these picks as they come up, and otherwise declining or taking the first."""
        befall(self.game, task, faction, **about)
        picks = list(picks)
        while self.europe.state.agenda.depth > self.depth:
            if picks and any(picks[0] in offered(self.game, kind) for kind in ("option", "country", "unit", "hex")):
                pick(self.game, picks.pop(0))
            elif "done" in offered(self.game, "option"):
                pick(self.game, "done")
            else:
                self.game.step(self.game.view().legal_actions()[0])
        assert picks == []
        self.europe.rules.restore(self.europe.state)

    def standing(self, country):
        nation = self.game.view().nation(country)
        return nation.status, nation.faction

    def where(self, *names):
        return where(self.game, *names)


def axis_vichy():
    stage = Stage("campaign-1941")
    stage.play("activate", "axis", country="France")
    return stage


@pytest.mark.rule("16.1.1", "13.8.6")
def test_france_fights_on_with_three_colonials_and_the_rest_delayed():
    stage = Stage("campaign-1939")
    stage.occupy("France", "german-infantry-detachment")
    stage.play("conditional events")
    assert stage.standing("France") == ("active", "western")
    assert set(stage.where(*VICHY_LAND_UNITS, "French Fleet", "French Convoy", "Free French Corps")) == {"delay"}
    assert set(stage.where("Army of Africa", "Armee de l'Air", "French War Economy", "Paris Army")) == {"removed"}
    hexes = {stage.europe.counters[stage.counter(name)].place for name in stage.of_kind("vichy-colonial")}
    assert [stage.europe.areas[stage.europe.gazetteer.area_of[hex_]].dependent for hex_ in hexes] == [True] * 3
    assert stage.game.view().ceded_lands()["Alsace-Lorraine"] == "Germany"


@pytest.mark.rule("16.2.1", "13.8.3", "13.8.6.1")
def test_case_yellow_parts_the_allied_army_and_leaves_vichy_and_syria_neutral():
    stage = Stage("campaign-1939")
    stage.europe.send(stage.counter("BEF"), POOL)
    stage.combine("Allied Army", "I French Corps", stage.capital("France"))
    stage.play("conquer", country="France", amount=1)
    assert stage.where("I French Corps", "BEF", "Allied Army") == ["removed", "interned", "delay"]
    assert set(stage.where(*VICHY_LAND_UNITS, "French Fleet", "French Convoy")) == {"aside"}
    assert [stage.standing(country)[0] for country in ("France", "Syria")] == ["neutral"] * 2


@pytest.mark.rule("16.3.6")
def test_vichy_rises_scuttles_its_fleet_and_regains_occupied_france():
    stage = Stage("campaign-1941")
    stage.put("I British Corps", stage.capital("France"))
    stage.play("conditional events", "western", "France")
    assert stage.standing("France") == ("active", "western")
    assert "Occupied France" not in stage.game.view().ceded_lands()
    assert stage.where("French Fleet", "Vichy Reserve", "1st Vichy Army") == ["removed", "pool", "delay"]


@pytest.mark.rule("16.4.1")
def test_axis_vichy_comes_over_by_french_liberation():
    stage = axis_vichy()
    stage.play("french liberation", "western")
    assert stage.standing("France") == ("active", "western")
    assert set(stage.where(*stage.of_kind("vichy-colonial"), "Vichy Reserve")) == {"pool"}
    assert stage.where("French Fleet", "French Convoy", "1st Vichy Army") == ["removed", "removed", "delay"]


@pytest.mark.rule("16.5.2")
def test_russia_liberates_axis_vichy():
    stage = axis_vichy()
    stage.occupy("France", "russian-infantry")
    stage.play("conditional events", "soviet")
    assert stage.standing("France") == ("active", "soviet")
    assert stage.europe.counters[stage.counter("Vichy Reserve")].faction == SOVIET


@pytest.mark.rule("15.28", "13.8.6.1")
def test_the_seized_vichy_fleet_serves_the_axis():
    stage = Stage("campaign-1941")
    stage.play("neutrals pressured", "axis", "vichy fleet")
    assert (stage.where("French Fleet"), stage.europe.counters[stage.counter("French Fleet")].faction) == (
        "delay",
        AXIS,
    )


@pytest.mark.rule("16.2.2", "14.10")
def test_the_ostland_accord_delays_detachments_and_leaves_devastation():
    stage = Stage("campaign-1941")
    berlin = stage.capital("Germany")
    stage.europe.send(stage.counter("Long Range Aviation"), berlin, face=1)
    stage.put("1st Rifle Corps", stage.capital("Russia"), face=1)
    stage.play("ostland accord")
    bomber = stage.europe.counters[stage.counter("Long Range Aviation")]
    assert (bomber.kind, bomber.place) == (Kind.DEVASTATION, berlin)
    assert stage.where("1st Rifle Corps", "2nd Rifle Corps") == ["delay", "pool"]


@pytest.mark.rule("16.2.2", "13.8.1.1")
@pytest.mark.parametrize("scenario", ["campaign-1941", "fire-in-the-east"])
def test_the_ostland_accord_recreates_the_baltic_states_without_memelland(scenario):
    stage = Stage(scenario)
    stage.play("ostland accord")
    ceded, baltic = stage.game.view().ceded_lands(), stage.europe.of_nation(stage.europe.find("Baltic States"))
    assert (stage.standing("Baltic States"), ceded["Memelland"]) == (("active", "axis"), "Germany")
    assert "Russia" not in ceded.values()
    assert {stage.europe.counters[unit].place for unit in baltic} == {POOL}


@pytest.mark.rule("15.33")
def test_a_detachment_that_an_atomic_bomb_eliminates_is_delayed():
    stage = Stage("campaign-1939")
    stage.put("I French Corps", stage.europe.names.places.index("w3519"), face=1)
    stage.play("project success", "axis", "w3519", "I French Corps")
    assert stage.where("I French Corps") == "delay"


@pytest.mark.rule("15.25", "14.30")
def test_an_annexed_country_cannot_be_made_a_puppet():
    europe = Stage("campaign-1941").europe
    assert europe.find("Poland") in possible_puppets(europe)
    cede_land(europe, europe.find("Poland"), europe.board.powers.germany)
    assert europe.find("Poland") not in possible_puppets(europe)


@pytest.mark.rule("15.25")
@pytest.mark.parametrize("area", ["Poland", "Denmark", "Libya"])
def test_a_puppet_brings_its_units_to_the_axis_force_pool(area):
    stage = Stage("campaign-1941")
    stage.play("minor country created", "axis", area)
    counters = [stage.europe.counters[unit] for unit in stage.europe.of_nation(stage.europe.find(area))]
    assert stage.standing(area) == ("active", "axis")
    assert {counter.faction for counter in counters if counter.place == POOL} == {AXIS}


@pytest.mark.rule("16.7", "13.8.3")
def test_a_multi_national_unit_in_germany_is_interned_with_its_german_step():
    stage = Stage("campaign-1941")
    berlin, italians = stage.capital("Germany"), stage.of_kind("italian-infantry")[0]
    stage.europe.send(stage.counter("I Corps"), POOL)
    stage.combine("Mediterranean Command", italians, berlin)
    stage.europe.send(stage.counter("II Corps"), berlin)
    stage.play("conditional events")
    interned = stage.game.view().units("interned")
    assert sorted(unit.nation for unit in interned) == ["Germany", "Italy"]
    assert list(stage.europe.stack(berlin)) == [stage.counter("II Corps")]


@pytest.mark.rule("16.3.1")
def test_the_west_reactivates_a_country_that_began_the_campaign_conquered():
    stage = Stage("great-crusade")
    athens = stage.capital("Greece")
    stage.put("I British Corps", athens)
    stage.play("conditional events", "western", "Greece")
    assert stage.standing("Greece") == ("active", "western")
    assert [stage.europe.board.prints[unit].reserve for unit in stage.europe.stack(athens)].count(True) == 1


@pytest.mark.rule("16.3.2")
def test_liberated_italy_serves_the_west_from_off_the_map():
    stage = Stage("great-crusade")
    stage.occupy("Italy", "us-infantry-detachment")
    stage.play("conditional events", "western")
    italians = [stage.europe.counters[unit] for unit in stage.europe.of_nation(stage.europe.find("Italy"))]
    assert stage.standing("Italy") == ("active", "western")
    assert [counter for counter in italians if counter.place < NUM_HEXES] == []
    assert {counter.faction for counter in italians if counter.place == POOL} == {WESTERN}
    assert stage.where("Free Italian Corps", "Italian War Economy") == ["delay", "removed"]


@pytest.mark.rule("15.23", "15.14", "15.1")
@pytest.mark.parametrize(("scenario", "enemy"), [("fire-in-the-east", "russia"), ("great-crusade", "britain")])
def test_events_that_call_on_either_ally_find_the_one_that_plays(scenario, enemy):
    stage = Stage(scenario)
    for die in (1, 6):
        stage.play("allies support resistance", dice=[die])
    stage.play("political option", "axis", "supply failure")
    stage.play("military takeover")
    assert stage.game.view().postures[enemy] == "negotiation"
