"""The reconstructed cards, tables and counters agree with what the rulebook says of the printed ones."""

import pytest

from tests.card_positions import on_offer, shipped
from tkenv.games.totaler_krieg.pack.files import shipped_cards, shipped_forces, shipped_kinds

CARDS, KINDS = shipped_cards(), shipped_kinds()
MIX = [
    force.counter for part in ("forces", "markers") for force in shipped_forces(part).forces for _ in range(force.count)
]
DECKS = {f"{faction} {number}": card for faction in ("axis", "western", "soviet")
         for number, card in getattr(CARDS, faction).items()}  # fmt: skip


def within(effects):
    """The effects and all those inside them, but not those of other tables."""
    for effect in filter(None, effects):
        yield effect
        yield from within([effect.otherwise, *effect.do, *effect.choose, *effect.roll.values()])


def events(effects):
    return {effect.event for effect in within(effects)} - {None}


def whole(card):
    return [*card.option_card, *card.political_events, *card.conditional_events]


def cards_with(event):
    return {name for name, card in DECKS.items() if event in events(whole(card))}


@pytest.mark.rule("16.2.2", "16.5.5")
@pytest.mark.parametrize(("war", "allowed"), [("limited war", True), ("total war", False)])
def test_the_ostland_accord_is_one_card_for_limited_war_only(war, allowed):
    assert ("27b" in on_offer(shipped("9", turn="Mar-Apr 1940", displays={"war": war}))) == allowed
    assert cards_with("ostland accord") == {"axis 27b"}


@pytest.mark.rule("14.26.2", "14.37.4")
@pytest.mark.parametrize(("posture", "offered"), [("isolationism", set()), ("war", {"20a", "20b"})])
def test_the_us_entry_cards_wait_for_the_end_of_isolationism(posture, offered):
    game = shipped("9", faction="western", turn="Mar-Apr 1942", displays={"postures": {"united states": posture}})
    assert on_offer(game) & {"20a", "20b"} == offered


@pytest.mark.rule("12")
def test_no_other_card_changes_the_war_state():
    starts = {name: effect.start for name, card in DECKS.items() for effect in within(whole(card)) if effect.start}
    limited, total = ("axis 6a", "axis 6b"), ("axis 23a", "axis 23b", "western 20a", "western 20b")
    assert starts == dict.fromkeys(limited, "limited war") | dict.fromkeys(total, "total war")


@pytest.mark.rule("0.3")
def test_no_other_card_than_galvanic_gives_victory_points():
    awards = {name: effect.axis_vp for name, card in DECKS.items() for effect in within(whole(card)) if effect.axis_vp}
    assert awards == {"western 37": 1}


@pytest.mark.rule("13.8.2", "13.8.5", "15.38")
def test_two_cards_make_puppets_and_each_faction_has_one_that_makes_a_partner():
    assert cards_with("minor country created") == {"axis 28b", "axis 29b"}
    partnerships = cards_with("partnership")
    assert sorted(name.split()[0] for name in partnerships) == ["axis", "soviet", "western"]
    assert partnerships == cards_with("successful improvements")
    assert not any(DECKS[name].recyclable for name in partnerships)


@pytest.mark.rule("13.5", "13.6.1.2", "15.3", "15.7")
@pytest.mark.parametrize(
    ("name", "country", "event"),
    [
        ("axis 10", "Austria", "ceded land"),
        ("axis 15", "Poland", "country resists"),
        ("soviet 11", "Poland", "ceded land"),
        ("soviet 18", "Finland", "country resists"),
    ],
)
def test_the_demands_can_end_as_the_rulebook_tells(name, country, event):
    (demand,) = DECKS[name].political_events
    assert demand.country == country and event in events([demand])


@pytest.mark.rule("14.7", "15.17")
def test_all_that_the_axis_can_demand_has_a_marker_to_delay():
    demands = [card.political_events[0] for card in CARDS.axis.values() if "Demand" in card.name]
    assert {each.land or each.country for each in demands} == {
        KINDS[kind].land for kind in MIX if KINDS[kind].marker == "ceded land"
    }


@pytest.mark.rule("15.16")
def test_russia_can_demand_each_land_of_further_concessions():
    demands = [card.political_events[0] for card in CARDS.soviet.values() if card.name.startswith("Demand")]
    lands = {"Baltic States", "Finnish Frontier", "Eastern Poland", "Bessarabia", "Turkish Frontier"}
    assert {each.land or each.country for each in demands} == lands


@pytest.mark.rule("1.1.3.3")
def test_support_for_either_side_in_spain_is_one_recyclable_card():
    supports = {name.split()[0]: card for name, card in DECKS.items() if card.name.startswith("Support ")}
    assert len(supports) == sum(card.name.startswith("Support ") for card in DECKS.values()) == 3
    assert all(card.recyclable for card in supports.values())


@pytest.mark.rule("1.3.3.5")
def test_commonwealth_support_gives_a_british_colonial_step_in_every_turn():
    (effect,) = DECKS["western 23"].conditional_events
    assert dict(effect.replacements["Britain"]) == {"infantry": 0, "armor": 0, "colonial": 1}


@pytest.mark.rule("1.3.2.1", "14.4")
def test_a_card_that_begins_the_anti_comintern_crusade_enters_the_colonials_for_its_steps():
    crusades = [card for card in CARDS.axis.values() if "anti-comintern-crusade" in card.reinforcements()]
    assert crusades and all(any(KINDS[kind].colonial for kind in card.reinforcements()) for card in crusades)


@pytest.mark.rule("15.32", "15.33", "15.36")
def test_each_production_directive_yields_its_unit_and_then_its_marker():
    yields = {
        number: [KINDS[kind].marker or KINDS[kind].faces[0].symbol for kind in card.produces]
        for number, card in CARDS.axis.items()
        if card.produces
    }
    assert yields == {
        "44": ["atomic devastation"] * 3,
        "45": ["helicopter", "airmobile doctrine"],
        "46": ["interceptor", "jet fighters"],
        "47": ["surface fleet", "surface raiders"],
        "48": ["sub fleet", "type xxi"],
        "49": ["bomber", "ural bomber"],
    }


@pytest.mark.rule("1.1.2.1", "13.8.4", "15.6", "15.7", "15.26")
def test_the_tables_have_the_results_that_the_rulebook_mentions():
    tables = CARDS.tables
    assert (tables["treaty"][1].table, tables["diplomatic incident"][5].table) == ("diplomatic incident", "guarantee")
    assert "free passage" in events(tables["diplomatic incident"]) and "country joins axis" in events(tables["treaty"])
    crises = {"diplomatic settlement", "gradual decline", "military defeat", "military victory"}
    assert events(tables["international crisis"]) == crises
    assert CARDS.area_tables["central"][1] == "Austria" and "France" in CARDS.area_tables["western"]


@pytest.mark.rule("14.3", "14.15", "14.17", "14.19", "14.21", "14.25", "14.30", "14.32", "14.37.5", "14.40")
def test_each_marker_that_comes_by_the_turn_track_has_a_card_that_delays_it():
    effects = within(effect for card in DECKS.values() for effect in whole(card))
    delayed = {KINDS[kind].marker for effect in effects if effect.to == "delay" for kind in effect.add}
    assert delayed - {None} == {
        "allied collapse", "anti comintern crusade", "intensive bombing", "lend lease", "materiel shortages",
        "minor country production", "no retreat", "reich annex", "ss europa", "us victory program", "war production",
    }  # fmt: skip


@pytest.mark.rule("14.18", "14.21", "14.39")
@pytest.mark.parametrize(
    ("symbol", "nations"),
    [
        ("logistics", ["Germany", "Germany", "Russia", "United States", "United States"]),
        ("minor country production", ["Britain", "Germany", "Russia"]),
        ("war economy", ["France", "Italy", "Poland", "Spain", "Turkey"]),
    ],
)
def test_the_markers_that_the_rulebook_counts(symbol, nations):
    kinds = [KINDS[kind] for kind in MIX]
    assert sorted(kind.nation for kind in kinds if symbol in (kind.marker, kind.faces[0].symbol)) == nations


@pytest.mark.rule("2.2.1")
def test_only_standard_convoys_lack_a_delay_stripe():
    convoys = [kind for kind in KINDS.values() if kind.faces[0].symbol == "convoy"]
    assert {(kind.convoy, kind.stripe) for kind in convoys} == {
        ("standard", False),
        ("scratch", True),
        ("fleet train", True),
    }


@pytest.mark.rule("2.3.2.2", "2.3.4.3")
def test_the_port_a_forts_and_the_elite_types_are_those_listed():
    forts = [KINDS[kind] for kind in MIX if KINDS[kind].faces[-1].symbol == "port-a-fort"]
    listed = {("Britain", "1-1-2"), ("France", "1-1-2"), ("Russia", "0-2-2"), ("Germany", "2-3-3")}
    assert {(kind.nation, kind.faces[0].values) for kind in forts} == listed
    assert sorted(kind.ss for kind in forts if kind.nation == "Germany") == [False, False, True, True]
    types = ("airborne", "cavalry", "marine", "mountain", "helicopter")
    assert all(kind.elite for kind in [*forts, *(kind for kind in KINDS.values() if kind.faces[0].symbol in types)])


@pytest.mark.rule("1.3.4", "16.1.1")
def test_each_exile_is_a_british_1_2_2_colonial_and_the_free_french_may_enter_in_africa():
    exiles = {kind.exile_of: kind for kind in KINDS.values() if kind.exile_of}
    assert exiles.keys() == {"France", "Italy", "Poland", "Spain", "Sweden", "Turkey"}
    for country, kind in exiles.items():
        assert (kind.nation, kind.faces[0].values, kind.colonial) == ("Britain", "1-2-2", True)
        assert {*kind.enters} == {"Britain", "Eastern US/Canada", *["Africa"] * (country == "France")}
