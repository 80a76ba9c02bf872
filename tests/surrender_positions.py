"""Small positions of Unconditional Surrender!, on the shipped map and with the shipped counters.

    game = position({"German 2 Panzer": "2915", "French 10 Army": on("2914", reduced=True)})
    play(game, "German 2 Panzer", "2914", "mobile attack", dice=(3, 4))

Germany, the United Kingdom, France and the USSR are active, and at war unless a policy says otherwise. They have only
the counters that are listed. Every other country is neutral, and has all of its counters in case it joins.
Even rows lie half a hex to the east, so that the neighbours of 3014 and of 2915 are

      2914 2915            2814 2815
    3013    3015         2914    2916
      3114 3115            3014 3015
"""

from functools import cache
from itertools import product

import tkenv
from by_name import asked as asked
from by_name import counter, happened
from by_name import offered as offered
from by_name import wait as wait
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.engine.dice import load_dice
from tkenv.engine.words import word
from tkenv.games.unconditional_surrender.pack.scenario_spec import shipped
from tkenv.games.unconditional_surrender.rules.lands import AREAS, COUNTRIES, USSR, VICHY_AREAS, VICHY_LANDS
from tkenv.games.unconditional_surrender.rules.numbering import ASIDE, NOWHERE, NUM_HEXES, REMOVED, TURN_NAMES
from tkenv.games.unconditional_surrender.rules.state import PERFORMED
from tkenv.games.unconditional_surrender.rules.terms import (
    FACTION_NAMES,
    SUPPLY_NAMES,
    WEATHER_NAMES,
    Chit,
    Occasion,
    Segment,
    Status,
    Timer,
)
from tkenv.jit.records import NONE

SCENARIOS = [name for name in tkenv.scenarios() if name.startswith("use-")]
POWERS = {"axis": ["Germany"], "western": ["United Kingdom", "France"], "soviet": ["USSR"]}
OCCASIONS = [word(each) for each in Occasion]
PRODUCTION = 20  # that each active country has, unless a position says otherwise


def scenario(**more):
    """The whole war, with every counter of the four powers in its Conditional box."""
    countries = shipped("forces")["countries"]
    powers = [country for members in POWERS.values() for country in members]
    counters = [name for power in powers for each in countries[power]["units"] for name in each["names"]]
    return {
        "game": "unconditional-surrender",
        "first_turn": "Sep 1939",
        "last_turn": "Jul 1945",
        "politics": True,
        "victory": {"side": "allies", "conquer": ["Germany"]},
        "units": [{"name": name, "at": "conditional"} for name in counters],
        **POWERS,
        **more,
    }


@cache
def ruleset(home_defense=False, cooperation_limits=False, last_turn="Jul 1945"):
    policies = ["home defense"] * home_defense + ["cooperation limits"] * cooperation_limits
    return load_ruleset(scenario(policies=policies, last_turn=last_turn))


def on(place, **marks):
    """A place, with any of reduced=True, sorties=2, supply="low", fortified=True, railed=True and due="Jun 1942"."""
    return {"place": place, **marks}


def _enlist(rules, state, members, conquered, ceded, vichy):
    for area, (nation, overseas) in VICHY_AREAS.items() if vichy else ():
        state.areas[area].country, state.areas[area].overseas = nation, overseas
    for nation in VICHY_LANDS if vichy else ():
        state.countries[nation].status = Status.NEUTRAL
    for name in ceded:
        area = state.areas[AREAS.index(name)]
        if COUNTRIES[area.country] == name:
            state.countries[area.country].status = Status.ABSENT
        area.country, area.ceded = USSR, True
    joined = {name: faction for faction, names in members.items() for name in [*POWERS[faction], *names]}
    for name, faction in (joined | conquered).items():
        country = state.countries[nation := COUNTRIES.index(name)]
        country.faction, country.status = FACTION_NAMES.index(faction), Status.ACTIVE
        country.will, country.production = rules.board.nations[nation].will, PRODUCTION
        if name in conquered:
            country.status, country.conqueror, country.will = Status.CONQUERED, int(faction == "axis"), 0
    for site, city in zip(rules.board.sites[: rules.board.num_cities], state.cities, strict=False):
        owner = state.countries[state.areas[rules.board.hexes[site.hex].area].country]
        city.control = owner.conqueror if owner.status == Status.CONQUERED else owner.faction


def _set_out(rules, state, units):
    board, names = rules.board, rules.names
    for model, each in zip(board.prints[: board.num_counters], state.counters, strict=False):
        each.place = ASIDE if state.countries[model.nation].faction == NONE else REMOVED
    for name, where in units.items():
        marks, unit = on(where) if isinstance(where, str) else dict(where), names.counter(name)
        counter, place = state.counters[unit], marks.pop("place")
        counter.place = names.places.numbers[place] if place in names.places.numbers else names.hex(place)
        counter.supply = SUPPLY_NAMES.index(marks.pop("supply", "full"))
        counter.due = TURN_NAMES.index(marks.pop("due", TURN_NAMES[0]))
        for mark, value in marks.items():
            setattr(counter, mark, value)
        if counter.place < NUM_HEXES and (city := board.hexes[counter.place].city) != NONE:
            state.cities[city].control = state.countries[board.prints[unit].nation].faction


def position(
    units=None,
    at="actions",
    phasing="axis",
    turn="Jul 1941",
    *,
    axis=(),
    western=(),
    soviet=(),
    conquered=None,
    ceded=(),
    vichy=False,
    policies=(),
    occurred=OCCASIONS,
    weather="fair",
    control=None,
    leanings=None,
    cup=None,
    box=None,
    timers=None,
    extra=None,
    dice=(),
    last_turn="Jul 1945",
    edit=None,
    **countries,
):
    """The game at the start of a phase, played on to its first decision.

    `units` gives each counter a hex, a city, a Map Box or a display such as "events", or else `on(...)` one. A city
    is controlled by whoever stands in it. `conquered` gives the faction that each country had joined, and its enemy
    holds its cities. `weather` is one for every zone, or those of the Cold, Mild and Warm Zones. `countries` sets
    their fields, as in `will={"France": 15}`, `production={"Italy": 1}` or `lost={"Germany": 2}`. `edit` may change
    the state last of all.
    """
    rules = ruleset("home defense" in policies, "cooperation limits" in policies, last_turn)
    state, board = rules.opening(0), rules.board
    state.turn, state.phasing = TURN_NAMES.index(turn), FACTION_NAMES.index(phasing)
    state.segment, world = Segment[at.upper().replace(" ", "_")], state.world
    world.appeasement, world.pact = "appeasement" in policies, "nazi-soviet pact" in policies
    world.treaty = "moscow treaty" in policies
    world.cold, world.mild, world.warm = map(WEATHER_NAMES.index, (weather.split() * 3)[:3])
    state.occasions[:] = [PERFORMED * (each in occurred) for each in OCCASIONS]
    _enlist(rules, state, {"axis": axis, "western": western, "soviet": soviet}, conquered or {}, ceded, vichy)
    for city, faction in (control or {}).items():
        state.cities[board.hexes[rules.names.hex(city)].city].control = FACTION_NAMES.index(faction)
    _set_out(rules, state, units or {})
    for name, faction in (leanings or {}).items():
        state.countries[COUNTRIES.index(name)].leaning = FACTION_NAMES.index(faction)
    for field, values in countries.items():
        for name, value in values.items():
            getattr(country := state.countries[COUNTRIES.index(name)], field)
            setattr(country, field, value)
    for chit in Chit:
        state.cup.counts[chit], state.box[chit] = (cup or {}).get(word(chit), 0), (box or {}).get(word(chit), 0)
    for timer, track in zip(Timer, state.tracks, strict=True):
        track.due = TURN_NAMES.index((timers or {}).get(word(timer), TURN_NAMES[0]))
        track.level = (extra or {}).get(word(timer), 0)
    if edit:
        edit(state)
    rules.reindex(state)
    load_dice(state.dice, dice, 6)
    return tkenv.Game._resume(rules, state)


# Playing


def number(city):
    """Of a city's hex."""
    names = ruleset().names
    return names.places[names.hex(city)]


def _picked(names, pick):
    if isinstance(pick, int):
        return {"zone": str(pick)}
    if pick in names.counters.numbers:
        return {"unit": pick}
    return {"option": pick} if pick.islower() else {"country": pick} if pick in COUNTRIES else {"hex": pick}


def play(game, *picks, dice=()):
    """Each is a counter, a hex, a city, a Map Box, a country, an option, or a Sea Zone as an integer."""
    if dice:
        game.set_dice(*dice)
    for pick in picks:
        game.step(game.view().find_action(**_picked(game._rules.names, pick)))
    return game


def fight(game, result, *picks, then=()):
    """Play with the first two dice that give the next combat a result, such as "DR". `then` has any later dice."""
    fought = len(results(game))
    for dice in product(range(1, 7), repeat=2):
        if results(play(game.clone(), *picks, dice=(*dice, *then)))[fought] == result:
            return play(game, *picks, dice=(*dice, *then))
    raise AssertionError(f"no dice give {result}")


def after(game, *picks, dice=()):
    """A copy that has been played on."""
    return play(game.clone(), *picks, dice=dice)


# Looking


def where(game, name):
    """A counter's hex, Map Box or display, with a star if it is reduced; on the Turn Track, its turn."""
    found = counter(game, name)
    place = game._rules.names.places[found.place]
    return TURN_NAMES[found.due] if place == "turn track" else place + "*" * (found.reduced and found.place < NOWHERE)


def points(game):
    """The movement points that the activated ground unit has left."""
    return game._state.activation.points


def sorties(game, *names):
    return [counter(game, name).sorties for name in names]


def supply(game, name):
    return SUPPLY_NAMES[counter(game, name).supply]


def country(game, name):
    """Its record, with `will`, `production`, `lost` and so on."""
    return game._state.countries[COUNTRIES.index(name)]


def standing(game, name):
    """Such as "active western", "conquered soviet", "neutral" or "neutral pro-axis"."""
    found = country(game, name)
    side = FACTION_NAMES[found.faction] if found.faction != NONE else "strict" * found.strict
    side = f"pro-{FACTION_NAMES[found.leaning]}" if found.leaning != NONE else side
    return f"{word(Status(found.status))} {side}".strip()


def controller(game, city):
    faction = game._state.cells[game._rules.names.hex(city)].city
    return None if faction == NONE else FACTION_NAMES[faction]


def due(game, timer):
    """The turn on which a tracking marker lies."""
    turn = game._state.tracks[Timer[timer.upper().replace(" ", "_")]].due
    return TURN_NAMES[turn] if turn else None


def throws(game):
    """Each combat die so far, the attacker's before the defender's: its modifiers by reason, and its final value."""
    found, listed = [], {}
    for event in game.events():
        if event.kind == "modifier":
            listed[event.details["reason"]] = event.details["value"]
        elif event.kind == "die":
            found, listed = [*found, (listed, event.details["final"])], {}
    return found


def modifiers(game):
    """The attacker's and the defender's in the last combat. One that halves the result has the value 0."""
    return [each for each, _ in throws(game)[-2:]]


def results(game):
    return [each["result"] for each in happened(game, "combat")]
