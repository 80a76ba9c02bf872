"""The attack on Poland (22.0), with the rulebook's dice and figures, on hexes of this map that fit them."""

import pytest

from supreme_positions import (
    asked,
    happened,
    nation,
    play,
    position,
    results,
    stack,
    strengths,
    wait,
    where,
)

rule = pytest.mark.supreme
ARMY, PANZERS = "German 4 Army", "German Panzer Corps 1"
POSEN, KRAKOW, NAREW = "2128", "2528", "2127"


def go(game, *picks, dice=()):
    """Play, and send home any air unit that asks."""
    for pick in picks:
        play(game, pick, dice=dice)
        dice = ()
        while asked(game)[1] == "land air":
            play(game, "East Air Box")
    return game


def poland(*dice):
    """With its three attacks declared, and the Decoy over Krakow."""
    units = {
        "German 3 Army": "2029", "German 10 Army": "Posen", "German 12 Army": "2529", ARMY: "2027",
        "German Panzer Corps": ["2029", "2529", "2027"], "German Corps": ["2628", "2028"], "German N HQ": "Konigsberg",
        "Polish Corps": [POSEN, KRAKOW, NAREW], "Polish Army": "Warsaw", "Polish Fighter": "East Air Box",
        "German Fighter": "East Air Box", "German Bomber": ["East Air Box"] * 2, "German Fighter Decoy": "East Air Box",
    }  # fmt: skip
    tech = {"Germany": {"submarine": 1, "aircraft": 1, "infantry": 1}}
    game = position(units, "combat", turn=1, tech=tech, minors={"Poland": {"patron": "United Kingdom"}}, dice=dice)
    go(game, POSEN, "German 3 Army", "all", KRAKOW, "German 12 Army", "all", NAREW, ARMY, "all")
    return wait(go(game, "German Fighter Decoy", KRAKOW), "next battle")


def totals(game):
    return [sum(parts.values()) for parts in strengths(game)]


def before_warsaw():
    game = go(poland(7, 4, 3), POSEN, "done", POSEN, POSEN)
    go(game, KRAKOW, "German 12 Army", KRAKOW, KRAKOW, "2428")
    return go(game, "done", NAREW, NAREW)


@rule("22.0")
def test_example_the_attack_near_posen():
    game = go(poland(7), POSEN, "done")
    assert (totals(game), results(game)) == ([7, 2], [(5, "0/2")])
    assert asked(go(game, POSEN, POSEN))[1] == "next battle"
    assert stack(game, POSEN) == ["German 3 Army", PANZERS]


@rule("22.0")
def test_example_the_attack_on_krakow():
    game = go(poland(4), KRAKOW)
    assert (totals(game), results(game), happened(game, "combat")[0]["air"]) == ([7, 2], [(5, "1/1")], 0)
    go(game, "German 12 Army", KRAKOW, KRAKOW, "2428")
    assert (where(game, "German 12 Army"), where(game, "German Panzer Corps 2")) == (f"{KRAKOW}*", "2428")
    assert (nation(game, "Germany").treasury, nation(game, "Germany").income) == (110, 105)


@rule("22.0")
def test_example_the_attack_north_of_warsaw():
    game = before_warsaw()
    assert (totals(game), results(game)[-1]) == ([9, 1], (7, "0/1"))
    assert stack(game, NAREW) == [ARMY, "German Panzer Corps 3"]


@rule("22.0", "13.2.2", "14.0")
@pytest.mark.parametrize("die", [5, 3])
def test_example_the_follow_up_attack_on_warsaw(die):
    game = go(before_warsaw(), "Warsaw", ARMY, "all", dice=[3, 9, 5, 4, die])
    for plane in ("German Fighter 1", "German Bomber 1", "German Bomber 2", "Polish Fighter"):
        go(game, plane, "Warsaw")
    go(game, "German Fighter 1", "fight on", "fight on")
    go(wait(game, "support"), "German N HQ")
    fire = [(each["column"], each["die"]) for each in happened(game, "fire")]
    assert (fire, where(game, "German Fighter 1")) == ([(1, 3), (-1, 9), (0, 5), (0, 4)], 4)
    assert (totals(game), happened(game, "combat")[-1]["air"]) == ([11, 5], 2)
    assert results(game)[-1] == (6, "0/3" if die == 5 else "1/2")
    go(game, 0)
    if die == 5:
        go(game, "Warsaw", "stay")
        assert (nation(game, "Germany").treasury, nation(game, "Germany").income) == (120, 110)
        assert where(wait(game, "organization"), "Polish Army") == "pool"
    else:
        assert (where(game, "German Panzer Corps 3"), where(game, "Polish Army")) == ("pool", 4)
        assert stack(game, "Warsaw") == ["Polish Corps 1"]
