"""Event markers (14), and the tracking markers that come off the Turn Track (15)."""

import pytest

from surrender_positions import (
    after,
    asked,
    controller,
    country,
    due,
    fight,
    happened,
    modifiers,
    number,
    offered,
    on,
    play,
    position,
    results,
    supply,
    throws,
    wait,
    where,
)

rule = pytest.mark.surrender
PANZER, ARMY, AIR, FRENCH, BEF = "German 2 Panzer", "German 1 Army", "German 1 Air", "French 1 Army", "British BEF"
FIELD = {PANZER: "3016", FRENCH: "3015"}
ATTACK = PANZER, "3015", "mobile attack"
DROP = {AIR: on("3017", sorties=6), "German Airdrop": "events"}
ITALY = {"axis": ["Italy"]}


def at_hand(*markers):
    return dict.fromkeys(markers, "events")


def level(game, timer):
    """Where a marker has come to on its Extra Factories Track."""
    return [each["level"] for each in happened(game, "economy") if each["timer"] == timer][-1]


@rule("14.0", "12.2")
def test_a_marker_is_of_use_only_in_its_events_box():
    game = position(FIELD | {"Axis SNAFU": on("turn track", due="Aug 1941")})
    assert results(after(game, *ATTACK))
    assert where(wait(game, "activate", turn="Aug 1941"), "Axis SNAFU") == "events"


@rule("14.4", "14.13", "14.14", "14.19", "3.1")
@pytest.mark.parametrize(
    ("marker", "side", "reason", "value"),
    [
        ("Free Forces", 1, "free forces", 1),
        ("ULTRA", 1, "ultra", 1),
        ("German Rockets", 1, "rockets", -2),
        ("Axis SNAFU", 1, "snafu", -1),
        ("Western SNAFU", 0, "snafu", -1),
    ],
)
def test_a_marker_in_ground_combat_returns_after_a_die_roll(marker, side, reason, value):
    game = play(position(FIELD | at_hand(marker)), *ATTACK, marker, dice=(1, 6, 3))
    assert (modifiers(game)[side][reason], where(game, marker)) == (value, "Oct 1941")


@rule("14.10", "14.13", "14.15", "14.19", "5.4")
@pytest.mark.parametrize(
    ("marker", "values"),
    [("German Rockets", [5, 3]), ("Axis Submarines 1", [5, 3]), ("ULTRA", [3, 5]), ("Western Partisans", [3, 5])],
)
def test_a_marker_in_strategic_combat_halves_the_enemy(marker, values):
    game = position(
        at_hand(marker, "Free Forces", "German Jets"), "strategic warfare", lost={"Germany": 1, "United Kingdom": 1}
    )
    assert offered(game, "unit") == {marker}
    assert [value for _, value in throws(play(game, marker, dice=(5, 5, 2)))] == values
    assert where(game, marker) == "Sep 1941"


@rule("14.1")
@pytest.mark.parametrize(
    ("dice", "holder", "marker"), [((3, 5), "axis", "Dec 1941"), ((1, 6), "axis", "removed"), ((4,), "western", "3014")]
)
def test_paratroops_take_an_empty_city_on_three_or_less(dice, holder, marker):
    game = play(position(DROP), "German Airdrop")
    assert number("Paris") in offered(game) and not {"3013", "2918"} & offered(game)
    play(game, "Paris", dice=dice)
    assert (controller(game, "Paris"), where(game, "German Airdrop")) == (holder, marker)


@rule("14.1", "5.3.7", "1.2.1")
def test_an_airdrop_weakens_a_defender_until_the_phase_ends():
    game = play(fight(play(position(DROP | FIELD), "German Airdrop", "3015"), "DE", *ATTACK), PANZER, "done")
    assert modifiers(game)[1]["airdrop"] == -2 and where(game, "German Airdrop") == "3015"
    assert where(play(game, "done", dice=[2]), "German Airdrop") == "Sep 1941"


@rule("14.1")
def test_the_western_airdrop_goes_with_american_aircraft_too():
    game = position(
        {"US 9 Air": "Calais", "French 1 Air": "Lyon"} | at_hand("Western Airdrop"), phasing="western", western=["USA"]
    )
    assert number("Paris") in offered(play(game, "Western Airdrop")) and number("Lyon") not in offered(game)


@rule("14.3")
def test_a_convoy_action_carries_an_army_and_returns_after_its_sorties():
    game = play(
        position({BEF: "London"} | at_hand("British Convoy Action"), phasing="western"), BEF, "embark", "Calais"
    )
    assert (where(game, BEF), where(game, "British Convoy Action")) == (number("Calais"), "Sep 1941")


@rule("14.3", "7.4.3")
def test_a_convoy_action_traces_supply():
    game = play(position({BEF: "Malta"} | at_hand("British Convoy Action"), "supply check", "western"), BEF, "London")
    assert (supply(game, BEF), where(game, "British Convoy Action")) == ("full", "Sep 1941")


@rule("14.5")
def test_ground_support_is_for_countries_without_aircraft_or_tanks():
    markers = at_hand("Axis Ground Support 1", "Axis Ground Support 2")
    game = position(
        {"Hungarian 1 Army": "3016", "Italian 1 Army": "2916", FRENCH: "3015"} | markers, axis=["Hungary", "Italy"]
    )
    assert results(after(game, "Italian 1 Army", "3015", "mobile attack"))
    play(game, "Hungarian 1 Army", "3015", "mobile attack", "Axis Ground Support 1")
    assert modifiers(game)[0] == {"ground support": 1}


@rule("14.6")
def test_example_only_the_attacker_has_heavy_artillery():
    units = {"Sevastopol Fort": "Sevastopol", "Soviet 3 Army": on("Sevastopol", fortified=True), ARMY: "3550"}
    game = play(position(units | at_hand("German Heavy Arty", "Soviet Heavy Arty 1")), ARMY, "Sevastopol", "Sevastopol")
    assert asked(game) == ("axis", "commit")
    assert modifiers(play(game, "German Heavy Arty"))[0]["heavy arty"] == 2
    assert results(play(position(FIELD | at_hand("German Heavy Arty")), *ATTACK))


@rule("14.7", "14.15")
def test_jets_help_german_aircraft_and_submarines_need_two_ships():
    units = {AIR: "Calais", "Home Fleet": "London", "German Convoy": "Calais"} | at_hand(
        "German Jets", "Axis Submarines 1"
    )
    game = play(position(units), AIR, "Home Fleet")
    assert offered(game, "unit") == {"German Jets"}
    assert (
        modifiers(play(game, "German Jets", dice=(1, 6)))[0]["jets"] == 2 and where(game, "German Jets") == "Aug 1941"
    )
    game = play(position(units), "German Convoy", "rebase", "done", "Kiel", "Home Fleet")
    assert offered(game, "unit") == {"Axis Submarines 1"}
    assert modifiers(play(game, "Axis Submarines 1"))[0]["submarines"] == -2


@rule("14.8")
def test_a_british_army_is_evacuated_in_retreat_or_in_its_own_phase():
    units = {BEF: on("Calais", reduced=True), ARMY: "2814"} | at_hand("Naval Evacuation")
    game = play(fight(position(units), "DR", ARMY, "Calais", "mobile attack"), "Naval Evacuation", dice=[4])
    assert offered(game) == {*map(number, ("London", "Southampton", "Le Havre", "Cherbourg"))}
    assert (where(play(game, "London"), BEF), where(game, "Naval Evacuation")) == ("2611*", "Nov 1941")
    game = play(position(units | {BEF: "Calais", FRENCH: "Le Havre"}, phasing="western"), "Naval Evacuation")
    assert offered(game, "unit") == {BEF}
    assert where(play(game, BEF, "London"), BEF) == "2611*" and offered(game, "unit") == {FRENCH}


@rule("14.10")
def test_partisans_weaken_a_defender_in_their_own_factions_countries():
    units = {ARMY: "3016", "German 2 Army": "Kiev", BEF: "3015"} | at_hand("Western Partisans")
    game = play(position(units, phasing="western", conquered={"France": "western"}), "Western Partisans")
    assert offered(game) == {"3016"}
    assert modifiers(fight(play(game, "3016"), "NE", BEF, "3016", "mobile attack"))[1]["partisans"] == -2


@rule("14.16")
def test_example_a_surface_action_with_two_sorties_returns_in_three_turns():
    marker = "Soviet Surface Action"
    game = position({"Soviet Convoy": "Odessa", AIR: "Sevastopol"} | at_hand(marker), phasing="soviet")
    play(fight(play(game, "Soviet Convoy", "rebase", marker, 28), "DR", AIR), "done")
    assert where(play(game, "Odessa"), marker) == "Oct 1941"


@rule("14.16", "6.4.3")
def test_a_surface_action_intercepts():
    game = position({"British 1 Convoy": "London"} | at_hand("German Surface Action"), phasing="western")
    fight(play(game, "British 1 Convoy", "rebase", 10), "NE", "German Surface Action")
    assert where(game, "German Surface Action") == "Sep 1941"


@rule("14.17")
@pytest.mark.parametrize(("place", "bonus"), [("2912", None), (10, 1)])
def test_example_a_surprise_in_a_hex_is_none_at_sea(place, bonus):
    units = {"British 1 Convoy": "London", AIR: "Calais"} | at_hand("British Surprise Attack")
    game = play(
        position(units, phasing="western"), "British Surprise Attack", place, "British 1 Convoy", "rebase", 10, AIR
    )
    assert modifiers(game)[1].get("surprise attack") == bonus


@rule("14.17")
@pytest.mark.parametrize(("place", "bonus"), [("3013", 1), ("3012", None), (10, None)])
def test_a_surprise_reaches_two_hexes_on_land(place, bonus):
    game = fight(
        play(position(FIELD | at_hand("German Surprise Attack")), "German Surprise Attack", place), "NE", *ATTACK
    )
    assert modifiers(game)[0].get("surprise attack") == bonus
    assert where(play(game, "done", "done"), "German Surprise Attack") == "holding"


@rule("14.17")
def test_two_surprises_count_once_and_one_may_be_in_a_water_hex():
    markers = at_hand("US Surprise Attack 1", "US Surprise Attack 2")
    game = position({BEF: "3010", ARMY: "Cherbourg"} | markers, phasing="western", western=["USA"])
    play(game, "US Surprise Attack 1", "2911", "US Surprise Attack 2", "2810", BEF, "Cherbourg", "mobile attack")
    assert modifiers(game)[0]["surprise attack"] == 1


@rule("14.18")
def test_example_guards_with_tanks():
    units = {ARMY: "3054", "Soviet 1 Guards": "3055"} | at_hand("Soviet Tanks 1", "Soviet Tanks 2")
    game = play(position(units), ARMY, "3055", "mobile attack", "Soviet Tanks 1")
    assert modifiers(game)[1] == {"elite": 1, "tank": 2} and where(game, "Soviet Tanks 1") == "Aug 1941"


@rule("14.18")
@pytest.mark.parametrize("defender", ["Soviet 1 Shock", "Soviet 1 Tank"])
def test_tanks_are_not_for_shock_or_tank_armies(defender):
    assert results(
        play(position({ARMY: "3054", defender: "3055"} | at_hand("Soviet Tanks 1")), ARMY, "3055", "mobile attack")
    )


def climb(timer, start, units=None):
    """The game in November 1941, when a marker has just come off the Turn Track."""
    return position(units, "victory check", turn="Oct 1941", timers={timer: "Nov 1941"}, extra={timer: start})


@rule("15.13")
@pytest.mark.parametrize("timer", ["lend lease to uk", "lend lease to ussr"])
def test_example_lend_lease_grows_every_six_turns(timer):
    assert (level(climb(timer, 1), timer), due(climb(timer, 1), timer)) == (2, "May 1942")
    assert (level(climb(timer, 8), timer), due(climb(timer, 8), timer)) == (9, None)


@rule("15.28")
def test_example_the_urals_grow_every_two_turns():
    game = climb("urals factories", 2)
    assert (level(game, "urals factories"), due(game, "urals factories")) == (3, "Jan 1942")
    assert country(wait(game, "activate"), "USSR").production == 2 * (9 + 3)


@rule("15.8")
def test_example_economic_reforms_grow_after_six_turns_and_then_every_four():
    game = climb("economic reforms", 0, {ARMY: "conditional"})
    assert (level(game, "economic reforms"), due(game, "economic reforms")) == (1, "May 1942")
    assert where(game, ARMY) == "mobilization"
    assert due(climb("economic reforms", 1), "economic reforms") == "Mar 1942"


@rule("15.6")
def test_commonwealth_trade_adds_three_factories():
    assert country(wait(climb("commonwealth trade", 0), "activate"), "United Kingdom").production == 2 * (9 + 3)


@rule("15.23", "11.1")
def test_example_the_russian_winter():
    units = {"Soviet 1 Shock": "2443", PANZER: "2343"}
    game = position(
        units, "victory check", turn="Nov 1941", timers={"russian winter": "Dec 1941"}, conquered={"Poland": "western"}
    )
    play(wait(game, "activate", "soviet"), "Soviet 1 Shock", "2343", "2343", dice=(3, 3))
    assert modifiers(game)[0] == {"elite": 1, "poor weather": -1}
    assert "tank" not in modifiers(game)[1] and "severe weather" in modifiers(game)[1]
    wait(game, "activate", "soviet", "Feb 1942").set_dice(*[1] * 3)
    wait(game, "declare war", turn="Mar 1942")
    assert [each["cold"] for each in happened(game, "weather")] == ["severe"] * 3 + ["poor"]
