"""Supply, logistics and production (7 to 9.1)."""

import pytest

from surrender_positions import (
    after,
    asked,
    counter,
    country,
    fight,
    number,
    offered,
    on,
    play,
    position,
    sorties,
    supply,
    throws,
    wait,
    where,
)

rule = pytest.mark.surrender
ARMY, AFRIKA, AIR, BEF = "German 1 Army", "German Afrika", "German 1 Air", "British BEF"
ITALY = {"axis": ["Italy"]}


def checked(units, phasing="axis", **more):
    """The game after a supply check in which nothing is chosen."""
    game = position(units, "supply check", phasing, **more)
    while game.view().segment == "supply check":
        play(game, "done")
    return game


def supply_at(unit, place, others=None, phasing="axis", **more):
    return supply(checked({unit: place, **(others or {})}, phasing, **more), unit)


def sources(unit, place, phasing="axis", **more):
    """The Supply State that a unit without any can trace for, taking the first line that is offered."""
    game = position({unit: on(place, supply="no")}, "supply check", phasing, **more)
    return supply(play(game, unit) if game.view().decision_kind == "supply" else game, unit)


@rule("7.0", "7.1", "7.2", "15.26")
@pytest.mark.parametrize(("before", "now"), [("full", "low"), ("low", "no"), ("no", "no")])
def test_a_unit_without_a_line_falls_one_state(before, now):
    assert supply_at(ARMY, on("3212", supply=before), {"French 1 Army": "Dijon", "French 2 Army": "Metz"}) == now
    assert supply_at(ARMY, on("Berlin", supply=before)) == "full"


@rule("7.1.1")
def test_low_supply_costs_two_and_no_supply_halves_a_whole_assault():
    units = {ARMY: on("3016", supply="low"), "German 2 Army": on("2916", supply="no"), "French 1 Army": "3015"}
    game = play(position(units), ARMY, "3015", "assault", "German 2 Army", "3015", "assault", "3015", ARMY)
    play(game, "German 2 Army", dice=(4, 1))
    assert throws(game)[0] == ({"nationality": 2, "low supply": -2, "additional attackers": 1, "no supply": 0}, 3)


@rule("7.2", "1.3.3")
def test_some_units_need_no_line():
    exempt = {
        "Malta Garrison": "Malta",
        "Gibraltar Garrison": "Gibraltar",
        "British 1 Convoy": "Haifa",
        BEF: "Arabian Sea",
    }
    game = checked(exempt | {"British 1 Army": "Famagusta"}, "western")
    assert {supply(game, name) for name in exempt} == {"full"} and supply(game, "British 1 Army") == "low"
    assert supply_at("Malta Garrison", "Catania", phasing="western", **ITALY) == "low"  # Sicily is no island


@rule("7.2", "10.3.1")
def test_supply_may_be_withheld_except_from_home_defense():
    units = {"French 1 Army": "Paris", "French 2 Army": "Lyon"}
    game = play(position(units, phasing="western"), "withhold supply", "done", "French 1 Army", "done")
    assert [supply(game, name) for name in units] == ["low", "full"]
    alone = play(
        position({"French 1 Army": "Paris"}, phasing="western", policies=["home defense"]), "withhold supply", "done"
    )
    assert asked(alone) == ("soviet", "activate") and supply(alone, "French 1 Army") == "full"


@rule("7.2")
def test_example_two_failures_cost_one_state():
    game = position({AFRIKA: "Tripoli", "Italian 1 Convoy": "Tripoli", "Force H": "Malta"}, "supply check", **ITALY)
    for _ in range(2):
        fight(play(game, AFRIKA, 22), "DR", "Force H")
        assert supply(game, AFRIKA) == "low"


@rule("7.3.1", "7.3")
def test_example_tripoli_supplies_two_italians():
    armies = {"Italian 1 Army": "Tripoli", "Italian 2 Army": "Benghazi", "Italian 3 Army": "5434", AFRIKA: "5436"}
    game = position({name: on(place, supply="no") for name, place in armies.items()}, "supply check", **ITALY)
    assert offered(game, "unit") == armies.keys() - {AFRIKA}
    play(game, "Italian 1 Army", "Italian 3 Army")
    assert [supply(game, name) for name in armies] == ["low", "no", "low", "no"]


@rule("7.3.1")
def test_example_a_conquered_capital_supplies_any_of_its_conquerors():
    for unit in (ARMY, "Italian 1 Army"):
        assert sources(unit, "Oslo", conquered={"Norway": "western"}, **ITALY) == "low"


@rule("7.3.1")
def test_example_an_allys_capital_supplies_germans():
    assert sources(ARMY, "Ploesti", axis=["Romania"]) == sources(BEF, "Lyon", "western") == "low"
    assert sources("Italian 1 Army", "Ploesti", axis=["Romania", "Italy"]) == "no"
    assert sources("Soviet 3 Army", "Sofia", "soviet", soviet=["Bulgaria"]) == "low"


@rule("7.3.1", "7.4.3")
def test_a_sea_line_chooses_among_the_limited_sources_behind_its_port():
    units = {"Italian 1 Army": on("Oslo", supply="no"), "German Convoy": "Oslo"}
    fallen = {"Belgium": "western", "Netherlands": "western"}
    game = position(
        units,
        "supply check",
        axis=["Italy", "Norway"],
        conquered=fallen,
        control=dict.fromkeys(("Munich", "Linz", "Vienna", "Graz", "Venice", "Trieste", "Milan", "Turin"), "western"),
    )
    play(game, "Italian 1 Army", "Rotterdam")
    assert offered(game) == {number("Amsterdam"), number("Brussels")}
    assert supply(play(game, "Brussels"), "Italian 1 Army") == "low"


@rule("7.3.2", "2.1")
def test_unlimited_sources():
    assert sources("US 1 Army", "2612", "western", western=["USA"]) == "full"
    assert sources("Soviet 3 Army", "2065", "soviet") == sources("French 1 Army", "3015", "western") == "full"
    assert sources("French 1 Army", "Ajaccio", "western") == sources("French 1 Army", "London", "western") == "no"
    for unit, boxes in (
        (BEF, {"Eastern North America", "Western Indian Ocean"}),
        ("US 1 Army", {"Eastern North America"}),
    ):
        game = position({unit: "Kuwait", "British 1 Convoy": "Kuwait"}, "supply check", "western", western=["USA"])
        assert {place for place in offered(play(game, unit)) if not place.isdigit()} == boxes


@rule("7.4", "7.4.1")
def test_a_zone_of_control_cuts_a_line_unless_a_friend_is_in_it():
    units = {ARMY: "Catania", "British BEF": "4330"}
    assert supply_at(ARMY, "Catania", **ITALY) == "full"
    assert supply(checked(units, **ITALY), ARMY) == "low"
    assert supply(checked(units | {"Italian 1 Army": "4429", "Italian 2 Army": "4329"}, **ITALY), ARMY) == "full"


@rule("7.4.2")
def test_example_two_hexes_lead_to_a_city_or_a_line():
    poland = {"conquered": {"Poland": "western"}}
    ring = {"Soviet 3 Army": "2334", "Soviet 4 Army": "2336", "Soviet 5 Army": "2734", "Soviet 6 Army": "2537"}
    assert supply_at(ARMY, "2434") == "full"  # by 2335 to Konigsberg, with Poland closed
    assert supply_at(ARMY, "2434", {"Soviet 3 Army": "2335"}, control={"Konigsberg": "soviet"}, **poland) == "full"
    lost = dict.fromkeys(("Konigsberg", "Warsaw", "Lodz"), "soviet")
    assert supply_at(ARMY, "2434", ring, control=lost, **poland) == "low"  # the nearest open line is three hexes off


@rule("7.4.3", "7.4", "6.4.2")
def test_example_the_axis_in_libya():
    tripoli = {
        "Italian 5 Army": "Tripoli",
        "Italian 2 Fleet": on("Tripoli", sorties=5),
        "Italian 2 Convoy": on("Tripoli", sorties=5),
    }
    benghazi = {
        AFRIKA: "Benghazi",
        "Italian 1 Fleet": on("Benghazi", sorties=3, supply="low"),
        "Italian 1 Convoy": on("Benghazi", sorties=3),
    }
    rest = {"Italian 10 Army": "5436", "Italian 1 Air": on("Catania", sorties=5), "Force H": on("Malta", sorties=4)}
    game = position(tripoli | benghazi | rest, "supply check", **ITALY)
    assert not {"Italian 1 Air", "Italian 1 Convoy", "Italian 2 Convoy"} & offered(game, "unit")
    play(game, "Italian 5 Army", "Italian 2 Convoy", "Italian 2 Fleet", "Catania", "done")
    assert sorties(game, "Italian 2 Convoy", "Italian 2 Fleet") == [6, 6]
    play(game, AFRIKA, "Italian 1 Fleet", "Taranto")
    fight(game, "DR", "Force H")
    assert sorties(game, "Force H", "Italian 1 Fleet") == [5, 5]
    fight(game, "DR", "press on")
    assert (sorties(game, "Force H", "Italian 1 Convoy"), supply(game, AFRIKA)) == ([6, 5], "low")
    play(game, AFRIKA, "Taranto")
    assert (sorties(game, "Italian 1 Convoy"), supply(game, AFRIKA)) == ([6], "full")
    play(
        game,
        "Italian 10 Army",
        "Italian 1 Fleet",
        "Italian 1 Fleet",
        "Taranto",
        "Italian 2 Fleet",
        "Italian 2 Fleet",
        "Catania",
    )
    assert supply(game, "Italian 10 Army") == "low" and sorties(game, "Italian 1 Fleet", "Italian 2 Fleet") == [5, 6]
    assert {supply(game, name) for name in (*tripoli, *benghazi, "Italian 1 Air")} == {"full"}


@rule("7.5", "7.5.1")
def test_attrition_takes_a_step_or_the_unit_and_no_will():
    units = {
        ARMY: on("3015", supply="no"),
        AFRIKA: on("3016", supply="no", reduced=True),
        AIR: on("3015", supply="no", sorties=2),
    }
    game = position(units | {"German 2 Army": on("3017", supply="low")}, "no supply")
    assert [where(game, name) for name in (*units, "German 2 Army")] == ["3015*", "eliminated", "eliminated", "3017"]
    assert country(game, "Germany").will == 45 and sorties(game, AIR) == [0]


@rule("7.5.2")
def test_what_may_be_given_up():
    units = {BEF: on("3015", supply="no"), "British 1 Army": "London", "Home Fleet": "Hull", "British 1 Air": "London"}
    assert offered(position(units, "no supply", "western"), "unit") == {BEF, "Home Fleet", "British 1 Air"}
    game = position(units, "no supply", "western", policies=["home defense"])
    assert offered(game, "unit") == {BEF, "Home Fleet"}
    assert where(play(game, BEF), BEF) == "eliminated" and country(game, "United Kingdom").will == 20


@rule("8.1", "8.1.1")
def test_a_field_unit_in_full_supply_is_refitted():
    units = {
        ARMY: on("Berlin", reduced=True),
        AFRIKA: on("Kiel", reduced=True, supply="low"),
        "German 1 Garrison": "Bremen",
    }
    game = position(units | {AIR: on("Berlin", sorties=1)}, "replacements")
    assert offered(game, "unit") == {ARMY, AIR}
    assert where(play(game, ARMY), ARMY) == number("Berlin") and country(game, "Germany").production < 20


@rule("8.1.1")
def test_example_two_sorties_come_off_in_a_turn():
    game = play(position({AIR: on("Berlin", sorties=4), ARMY: on("Berlin", reduced=True)}, "replacements"), AIR)
    assert sorties(game, AIR) == [2] and offered(game, "unit") == {ARMY}


@rule("8.2.1", "8.2")
def test_example_the_guards_of_moscow():
    guards = "Soviet 1 Guards"
    units = {"Moscow Fort": "Moscow", "Soviet 3 Army": on("Moscow", reduced=True, fortified=True), guards: "upgrade"}
    units |= {"Soviet 4 Army": "Kiev", "Soviet 5 Army": "Gorky", "Soviet 1 Shock": "Tula", "German 1 Panzer": "2153"}
    units |= {"German 2 Panzer": "2053", "German Heavy Arty": "events"}
    game = play(position(units, "upgrade", "soviet", turn="Jul 1942"), guards, "Soviet 3 Army")
    assert offered(game, "unit") == {"Soviet 4 Army", "Soviet 5 Army"}
    play(game, "Soviet 4 Army")
    assert [where(game, name) for name in (guards, "Soviet 3 Army", "Soviet 4 Army")] == ["2154*", "removed", "removed"]
    assert counter(game, guards).fortified
    play(wait(game, "activate", "axis"), "German 1 Panzer", "Moscow", "German 2 Panzer", "Moscow")
    play(game, "Moscow", "German 1 Panzer", "German 2 Panzer", "German Heavy Arty", dice=(6, 1))
    assert where(game, guards) == "eliminated"


@rule("8.3", "8.0", "8.3.2")
@pytest.mark.parametrize(
    ("unit", "face", "worn"),
    [("Soviet 3 Army", "", 0), ("Soviet 1 Shock", "*", 0), ("Soviet 1 Guards", "*", 0), ("Soviet 1 Air", "", 4)],
)
def test_a_unit_is_mobilized_weak_except_for_soviet_infantry(unit, face, worn):
    game = play(position({unit: "mobilization", ARMY: "2951"}, "mobilization", "soviet"), unit, "Kharkov")
    assert (where(game, unit), sorties(game, unit)) == (number("Kharkov") + face, [worn])


@rule("8.3.2", "12.2")
def test_an_eliminated_unit_waits_a_turn():
    game = wait(position({ARMY: "eliminated"}, "mobilization"), "mobilize")
    assert game.view().turn == "Aug 1941" and where(game, ARMY) == "mobilization"


@rule("8.3.1")
def test_where_units_are_mobilized():
    names = (BEF, "British 1 Army", "Home Fleet", "US 1 Army")
    game = position(
        dict.fromkeys(names, "mobilization") | {"French 1 Army": "Hull"}, "mobilization", "western", western=["USA"]
    )
    places = offered(after(game, BEF))
    assert {"Eastern North America", "Western Indian Ocean", number("Belfast")} <= places
    assert not {number("Hull"), number("Cairo"), number("Paris")} & places
    play(game, BEF, "Western Indian Ocean", "US 1 Army", "Home Fleet")
    assert where(game, "US 1 Army") == "Eastern North America*"
    assert number("Birmingham") not in offered(game) and all(place.isdigit() for place in offered(game))


@rule("8.3.1")
def test_five_units_fit_into_central_russia():
    names = [f"Soviet {digit} Army" for digit in range(3, 9)]
    game = position(dict.fromkeys(names, "mobilization"), "mobilization", "soviet")
    for name in names[:5]:
        play(game, name, "Central Russia")
    assert "Central Russia" not in offered(play(game, names[5]))


@rule("8.3", "14.17", "4.2.3.5")
def test_a_surprise_attack_is_bought_back_and_a_new_army_may_occupy_a_fort():
    units = {"Soviet Surprise Attack 1": "holding", "Soviet 3 Army": "mobilization", "Moscow Fort": "Moscow"}
    game = position(units, "mobilization", "soviet", production={"USSR": 40})
    play(game, "Soviet Surprise Attack 1", "Soviet 3 Army", "Moscow", "occupy fort")
    assert where(game, "Soviet Surprise Attack 1") == "Nov 1941" and counter(game, "Soviet 3 Army").fortified
    assert where(wait(game, "activate", turn="Nov 1941"), "Soviet Surprise Attack 1") == "events"


def income(name, phasing, **more):
    return country(position(at="economy", phasing=phasing, **more), name).production


@rule("9.1.1", "9.1", "15.9")
def test_example_italy_doubles_five_factories():
    assert income("Italy", "western", western=["Italy"], control={"Turin": "axis"}) == 10
    assert income("Poland", "western", western=["Poland"]) == 3


@rule("9.1.1", "10.3.6")
def test_production_stops_at_59_and_is_not_doubled_under_the_treaty():
    assert income("USSR", "soviet", policies=["moscow treaty"]) == 9
    most = {"lend lease to ussr": 9, "urals factories": 9}
    assert income("USSR", "soviet", ceded=["Estonia", "Latvia", "Lithuania"], extra=most) == 59


@rule("9.1.2")
def test_example_a_conquered_factory_counts_for_nobody():
    assert income("Germany", "axis", control={"Paris": "axis"}) == 2 * 13


@rule("9.1.2", "9.1.2.2")
def test_example_france_loses_the_factory_of_paris():
    held = dict.fromkeys(("Lille", "Metz"), "axis")
    game = play(position({ARMY: "2915"}, control=held, production={"France": 12}), ARMY, "Paris")
    assert country(game, "France").production == 2 * 6
    assert country(wait(game, "activate", "axis", "Aug 1941"), "France").production == 2 * 5


@rule("9.1.2.1", "15.6")
def test_example_lost_factories_do_not_touch_the_extra_ones():
    held = dict.fromkeys(("Cairo", "Belfast", "Cardiff"), "axis")
    assert (
        income("United Kingdom", "western", control=held, lost={"United Kingdom": 7}, extra={"commonwealth trade": 3})
        == 2 * 3
    )


@rule("9.1.3", "9.0")
def test_one_point_goes_to_each_ally_but_none_between_the_uk_and_the_usa():
    game = position(at="economy", axis=["Hungary", "Romania"])
    assert offered(play(game, "Hungary"), "country") == {"Romania"}
    assert [country(game, name).production for name in ("Germany", "Hungary")] == [25, 2]
    game = position(at="economy", phasing="western", western=["USA", "Poland"])
    assert offered(game, "country") == {"France", "Poland"}
    assert country(play(game, "Poland"), "United Kingdom").production == 18
