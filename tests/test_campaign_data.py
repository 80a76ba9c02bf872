"""The countermix and the shipped campaigns, and the errors that a bad `campaign` table gets."""

import tomllib
from collections import Counter
from functools import cache

import pytest

import tkenv
from tests.positions import campaign
from tests.skirmish import examples
from tkenv.errors import ScenarioError
from tkenv.games.totaler_krieg.pack.files import (
    DATA,
    resolve,
    shipped_cards,
    shipped_counters,
    shipped_forces,
    shipped_map,
)

CAMPAIGNS = ["campaign-1937", "campaign-1939", "campaign-1941", "fire-in-the-east", "great-crusade"]
KINDS, FORCES, MAP = shipped_counters(), shipped_forces("forces").forces, shipped_map("europe")
MINORS = [
    "Algeria", "Austria", "Baltic States", "Basque", "Belgium-Holland", "Bulgaria", "Byelorussia", "Catalonia",
    "Caucasus", "Crimea", "Czechoslovakia", "Denmark", "Denmark-Norway", "Donbass", "Egypt", "Finland", "France",
    "Greece", "Hungary", "Iraq", "Ireland", "Italy", "Libya", "Morocco", "Palestine", "Persia", "Poland", "Portugal",
    "Rumania", "Spain", "Sweden", "Switzerland", "Syria", "Trans-Jordan", "Tunisia", "Turkey", "Ukraine", "Yugoslavia",
]  # fmt: skip


def mix(*nations, group=None):
    """The kind of every counter of these nations, or of all."""
    return [
        KINDS[force.counter]
        for force in FORCES
        if group in (None, force.group) and (not nations or KINDS[force.counter].nation in nations)
        for _ in range(force.count)
    ]


def symbols(kinds):
    return Counter(kind.faces[0].symbol for kind in kinds)


def pack(name):
    return resolve(tomllib.loads((DATA / "scenarios" / f"{name}.toml").read_text()))


@cache
def opening(name):
    return tkenv.Game(name, seed=0)


def places(game, kind):
    names = game._rules.names
    alike = [name for name, unit in zip(names.counters, names.units, strict=True) if unit.counter == kind]
    return Counter(game.view().unit(name).place for name in alike)


def test_the_mix_is_small_and_uses_every_kind():
    assert len(mix()) <= 640
    assert {force.counter for force in FORCES} == set(KINDS)
    names = Counter(name for force in FORCES for name in force.names)
    assert max(names.values()) == 1


def test_counters_name_only_what_exists():
    for name, kind in KINDS.items():
        assert {kind.nation, kind.land, kind.exile_of, *kind.site.bordering} <= {None, *MAP.areas}, name
        assert kind.partner in (None, "minor", *MAP.areas), name
        assert kind.needs in (None, *KINDS), name
        assert set(kind.enters) <= {*MAP.areas, *MAP.boxes}, name


@pytest.mark.rule("13.2.2", "13.7.1")
def test_every_minor_country_has_one_res_unit():
    reserves = [kind for kind in mix(group="start") if kind.reserve]
    assert sorted(kind.nation for kind in reserves) == MINORS
    assert {kind.faces[0].values for kind in reserves} == {"0-1-2"}


@pytest.mark.rule("13.7.1")
def test_a_neutral_can_set_up_every_unit_on_one_step_or_delay_it():
    for kind in mix(*MINORS, group="start"):
        assert kind.stripe or kind.faces[0].steps == 1, (kind.nation, kind.label)


@pytest.mark.rule("13.8.5")
def test_the_five_partnership_countries_have_ground_units_and_an_air_force():
    partners = {kind.nation for kind in mix(group="partnership")}
    assert partners == {"France", "Italy", "Poland", "Spain", "Turkey"}
    for nation in partners:
        kinds = mix(nation, group="partnership")
        assert symbols(kinds)["air"] == 1
        assert any(kind.faces[0].values for kind in kinds)


@pytest.mark.rule("2.3.2.4")
def test_every_fortress_site_has_its_counter():
    sites = {(kind.nation, hex_) for kind in mix() for hex_ in kind.site.hexes}
    wanted = {
        "Belgium-Holland": "w3919", "Britain": "w2208 w3916", "Czechoslovakia": "w3524", "Finland": "e4607 e4707",
        "France": "w3519 w3420 w3319", "Russia": "e4608 e4312 e2912", "Switzerland": "w3220 w3221", "Italy": "e1908",
    }  # fmt: skip
    assert {(nation, hex_) for nation, hexes in wanted.items() for hex_ in hexes.split()} <= sites


def test_the_west_has_the_means_to_invade():
    west = mix("Britain", "United States")
    assert symbols(west)["convoy"] >= 5
    assert symbols(west)["air"] + symbols(west)["surface fleet"] >= 8
    assert symbols(mix("United States"))["logistics"] == 2
    for nation in ("Britain", "United States"):
        assert sum(bool(face.values) and face.steps == 1 for face in (kind.faces[0] for kind in mix(nation))) >= 20


def test_the_decks_enter_the_counters_that_wait_for_cards():
    cards = shipped_cards()
    added = Counter()
    for card in [*cards.axis.values(), *cards.western.values(), *cards.soviet.values()]:
        added.update(card.reinforcements())
    waiting = {force.counter for force in FORCES if force.group == "card"}
    assert waiting <= set(added)
    assert set(added) & set(KINDS) <= waiting


@pytest.mark.parametrize("name", CAMPAIGNS)
def test_a_campaign_survives_being_written_out_and_saved(name, tmp_path):
    game = opening(name)
    assert game.view().is_campaign and game.legal_actions()
    assert tkenv.Game(pack(name).as_data(), seed=0).digest() == game.digest()
    game.save(tmp_path / "opening.tkgame")
    assert tkenv.Game.load(tmp_path / "opening.tkgame").digest() == game.digest()


@pytest.mark.parametrize("name", CAMPAIGNS)
def test_only_overseas_garrisons_start_without_supply(name):
    view = opening(name).view()
    cut_off = {MAP.hexes[unit.place].area for unit in view.units() if unit.steps and not view.is_supplied(unit.name)}
    sardinia = {"Italy"} if name == "great-crusade" else set()
    assert cut_off <= {"Denmark-Norway", "Rhodes", "Syria", *sardinia}


@pytest.mark.parametrize("name", ["campaign-1941", "fire-in-the-east", "great-crusade"])
def test_no_set_up_invites_a_rising_or_an_occupation(name):
    view, scenario = opening(name).view(), pack(name).scenario
    held = [MAP.areas[country].capital for country in scenario.conquered]  # 16.3.1
    if name != "fire-in-the-east":  # 16.3.6
        held += [number for number, hex_ in MAP.hexes.items() if hex_.city and hex_.area == "Occupied France"]
    for place in held:
        assert any(unit.nation == "Germany" for unit in view.units(place)), place
    for unit in view.units():  # 16.1.2
        if unit.nation == "Germany" and unit.steps > 1 and KINDS[unit.counter].partner is None:
            host = view.country(unit.place)
            assert host == "Germany" or scenario.countries.get(host) != "axis", unit.name


def test_countries_that_cannot_play_bring_no_counters():
    east = pack("fire-in-the-east")
    nations = {east.counters[unit.counter].nation for unit, _ in east.units if not east.counters[unit.counter].marker}
    assert {"Germany", "Russia", "Poland"} <= nations
    assert not nations & {"Britain", "United States", "Italy", "Austria", "Czechoslovakia"}


def test_what_the_set_up_leaves_of_the_forces_waits_in_the_right_box():
    forces = [
        {"counter": "german-armor", "count": 3, "names": ["I", "II"]},
        {"counter": "german-armor", "group": "card"},
        {"counter": "british-bef", "group": "outbreak of war"},
        {"counter": "british-def", "group": "their finest hour"},
        {"counter": "polish-infantry"},
        {"counter": "polish-air", "group": "partnership"},
        {"counter": "greek-infantry"},
    ]
    displays = {"forces": forces, "occurred": ["outbreak of war"]}
    game = campaign(("II", "german-armor", "Berlin"), displays=displays, conquered={"Poland": "western"})
    assert places(game, "german-armor") == {"w3825": 1, "pool": 2, "aside": 1}
    assert game.view().unit("I").place == "pool"
    expected = {
        "british-bef": "pool", "british-def": "aside", "polish-infantry": "conquered", "polish-air": "removed",
        "greek-infantry": "aside",
    }  # fmt: skip
    assert {kind: next(iter(places(game, kind))) for kind in expected} == expected


def test_the_documented_campaign_loads():
    game = tkenv.Game(tomllib.loads(examples("scenarios.md", "toml")[1]), seed=0)
    assert game.view().war_state == "pre war"


@pytest.mark.parametrize(
    ("displays", "message"),
    [
        ({"war": "cold war"}, "campaign.war"),
        ({"postures": {"italy": "pact"}}, "campaign.postures"),
        ({"uscl": 5}, "campaign.uscl"),
        ({"influence": {"Itly": "axis"}}, "Itly.*Italy"),
        ({"influence": {"Britain": "axis"}}, "Britain is listed under `influence`, but is no neutral country"),
        ({"off_limits": ["Germany"]}, "Germany is listed under `off_limits`"),
        ({"partners": ["Spain"]}, "Spain is listed under `partners`, but is no active country"),
        ({"civil_war": "Spain"}, "needs `republican_support`"),
        ({"civil_war": "Russia", "republican_support": "soviet"}, "Russia is listed under `civil_war`"),
        ({"played": {"axis": ["99"]}}, "card.*axis 99"),
        ({"cards": "europe", "removed": {"axis": ["1"]}, "pending": {"axis": "1"}}, "axis 1, is not in the hand"),
        ({"forces": [{"counter": "german-armour"}]}, "german-armour.*german-armor"),
        ({"forces": [{"counter": "german-armor", "names": ["I", "II"]}]}, "2 names are more than its `count` of 1"),
    ],
)
def test_a_bad_campaign_table_says_what_is_wrong(displays, message):
    with pytest.raises(ScenarioError, match=message):
        campaign(displays=displays)


def test_a_set_up_cannot_exceed_the_forces():
    with pytest.raises(ScenarioError, match="more german-armor counters than the campaign's forces have"):
        campaign(("Corps", "german-armor", "Berlin", {"count": 2}), displays={"forces": [{"counter": "german-armor"}]})
