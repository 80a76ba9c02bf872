"""What every generated map must be, checked on a sample through the engine and with searches of the test's own."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import tkagents
import tkenv
from tkenv.games.totaler_krieg.grid import GRID, hex_index
from tkenv.games.totaler_krieg.pack.files import shipped_counters
from tkenv.games.totaler_krieg.skirmish import generate
from tktraining.selfplay.players import play_games

SAMPLE = {"skirmish-small": 16, "skirmish-medium": 8, "skirmish-large": 4}
MEMBERS = [(family, index, index % 2 == 0) for family, count in SAMPLE.items() for index in range(count)]
made = cache(generate)


def reached(start, links):
    found, size = {start}, 0
    while size < (size := len(found)):
        found |= {b for a, b in links if a in found} | {a for a, b in links if b in found}
    return found


def sides(data, *kinds):
    return [tuple(chain.split()) for kind in kinds for chain in data["map"]["hexsides"].get(kind, ())]


def beside(number):
    return set(GRID.neighbours(hex_index(number)))


@pytest.mark.parametrize(("family", "index", "test"), MEMBERS)
def test_a_member_starts_in_supply_within_the_stacking_limits_and_can_be_played(family, index, test):
    data, name = made(family, index, test), tkenv.draw_scenario(family, index, test=test)
    view = tkenv.Game(name, 0).view()
    placed = [unit for unit in data["units"] if "at" in unit]
    assert [unit["name"] for unit in placed if not view.is_supplied(unit["name"])] == []
    for place in {unit["at"] for unit in placed}:
        stack = [unit for unit in placed if unit["at"] == place]
        assert len(stack) <= 3 and sum(unit["steps"] for unit in stack) <= 6  # 9.1
        assert {shipped_counters()[unit["counter"]].nation for unit in stack} == {data["map"]["hexes"][place]["area"]}

    agents = [tkagents.load(agent, seed=index) for agent in ("random", "scripted", "trained", "random")]
    points = play_games(name, agents[index % 3 :][:2], [index]).points
    assert sorted(points[0]) == [0, 1]


def test_every_objective_is_a_city_that_the_railways_reach_from_both_capitals():
    for member in MEMBERS:
        data = made(*member)
        cities = {spec["name"]: number for number, spec in data["map"]["hexes"].items() if "city" in spec}
        assert len(cities) == sum("city" in spec for spec in data["map"]["hexes"].values())
        assert all(GRID.distance(hex_index(a), hex_index(b)) > 1 for a, b in combinations(cities.values(), 2))
        for country in data["map"]["areas"].values():
            network = reached(country["capital"], sides(data, "rail"))
            assert {cities[goal["hex"]] for goal in data["victory"]["objectives"]} <= network


def test_each_side_can_win_and_an_attacker_that_stays_put_loses():
    for member in MEMBERS:
        data = made(*member)
        areas = {spec.get("name"): spec.get("area") for spec in data["map"]["hexes"].values()}
        goals, par = data["victory"]["objectives"], data["victory"]["par"]
        assert 0 < par < sum(goal["points"] for goal in goals)
        if "meeting" not in data["source"]:
            held = sum(goal["points"] for goal in goals if areas[goal["hex"]] == "Germany")
            assert (held < par) == (data["start"]["faction"] == "axis")


def test_every_river_runs_to_the_sea_or_off_the_map():
    rivers = 0
    for member in MEMBERS:
        data = made(*member)
        land = {hex_index(number) for number, spec in data["map"]["hexes"].items() if spec["terrain"] != "sea"}
        # A hexside joins two corners, each of which is where three hexes meet.
        reaches = [
            tuple(frozenset({hex_index(a), hex_index(b), third}) for third in beside(a) & beside(b))
            for a, b in sides(data, "river")
        ]
        for course in {frozenset(reached(corner, reaches)) for corner, _ in reaches}:
            rivers += 1
            assert any(not corner <= land for corner in course)
    assert rivers >= len(MEMBERS)


def test_the_sample_has_every_kind_of_battle_ground_and_weather():
    sample = [made(*member) for member in MEMBERS]
    battles = {data["source"].split(": ")[1].split(" ", 1)[1] for data in sample}
    assert battles == {"breakthrough", "river line", "meeting engagement", "counteroffensive"}
    assert min(Counter(data["start"]["faction"] for data in sample)[faction] for faction in ("axis", "soviet")) >= 6
    terrain = {spec["terrain"] for data in sample for spec in data["map"]["hexes"].values()}
    assert terrain == {"clear", "desert", "hills", "forest", "swamp", "sea"}
    assert {kind for data in sample for kind in data["map"]["hexsides"]} == {"river", "mountain", "rail", "road"}
    assert {each for data in sample for each in data["weather"].values()} == {"clear", "mud", "storms", "snow"}
    symbols = {shipped_counters()[unit["counter"]].faces[0].symbol for data in sample for unit in data["units"]}
    assert symbols == {"infantry", "armor", "hq", "air"}


def test_the_number_of_rough_hexes_keeps_the_two_series_apart():
    for family, index, test in MEMBERS:
        hexes = made(family, index, test)["map"]["hexes"].values()
        assert sum(spec["terrain"] in ("hills", "forest", "swamp") for spec in hexes) % 2 == test


def test_neither_side_is_favoured_between_scripted_bots():
    bot = tkagents.load("scripted-v1")
    assert 0.3 < np.mean(play_games("skirmish-small", [bot, bot], range(60)).scores > 0) < 0.7


@pytest.mark.parametrize(
    ("family", "digest"),
    [
        ("skirmish", "a18ff8e9c5b6568f405f99097c63e47b"),
        ("skirmish-small", "571bd2608408ae2bb3ceabada16adf1e"),
        ("skirmish-medium", "1ef06491660e5b46af441ecd52d424a8"),
        ("skirmish-large", "cd524a2409d7c3cd0fb1d84e90a0f711"),
    ],
)
def test_what_the_generator_makes_never_changes(family, digest):
    """Results cite these maps. A generator that makes others needs new names, and not new digests here."""
    assert tkenv.scenario_digest(family) == digest
