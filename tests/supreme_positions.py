"""Small positions of The Supreme Commander, on the shipped map and with the shipped counters.

    game = position({"German 4 Army": "2018", "Soviet Corps": ["2017", back("Minsk")]}, "combat")
    play(game, "2017", dice=[7])

Germany, Italy, the United Kingdom, France, the USA and the USSR are at war, each with 100 MSP and no technology. They
have only the counters that are listed. Every other nation is neutral, with its counters in its Force Pool.
A decision with one answer is not asked, so a side that has nothing to do is passed over.
Columns count westward, and odd rows lie half a hex to the west, so that the neighbours of 2018 and of 2117 are

      1918 1917            2018 2017
    2019    2017         2118    2116
      2118 2117            2218 2217
"""

import json
from functools import cache

import tkenv
from by_name import asked as asked
from by_name import counter, happened
from by_name import offered as offered
from by_name import wait as wait
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.engine.dice import load_dice
from tkenv.engine.words import word
from tkenv.games.supreme_commander.rules.lands import NATIONS, NUM_POWERS
from tkenv.games.supreme_commander.rules.numbering import NUM_HEXES, POOL, TRACK, TURN_NAMES, ZONES
from tkenv.games.supreme_commander.rules.supply import is_supplied
from tkenv.games.supreme_commander.rules.terms import ALLIES, AXIS, DIE, TECH_NAMES, Kind, Reason, Segment

SCENARIOS = [name for name in tkenv.scenarios() if name.startswith("tsc-")]
POWERS = NATIONS[1:NUM_POWERS]
TURNS = {"clear": 26, "mud": 29, "snow": 30}  # of 1942


def scenario(powers=None, **more):
    """The whole war. `powers` changes some of their entries, and None leaves one out."""
    usual = {"income": 100, "treasury": 100, "strategic_moves": 2}
    changes = dict.fromkeys(POWERS, usual) | (powers or {})
    return {
        "game": "supreme-commander",
        "first_turn": "1",
        "last_turn": "52",
        "powers": {name: usual | entry for name, entry in changes.items() if entry is not None},
        "mobilization": "done",
        "winter_over": True,
        **more,
    }


@cache
def _ruleset(text):
    return load_ruleset(json.loads(text))


def ruleset(**keys):
    return _ruleset(json.dumps(scenario(**keys), sort_keys=True))


def on(place, **marks):
    """A place, with fields of the counter such as face=1, shown=True or landed=True. `due` is a turn's number."""
    return {"place": place, **marks}


def back(place):
    """Reduced, static, on its parachute side or under construction."""
    return on(place, face=1)


# So that each power has something to buy, and is asked.
SPARES = [f"{nation} Tank Corps" for nation in ("Italian", "British", "French", "US", "Soviet")] + [
    "German Panzer Corps"
]


def _set_out(rules, state, units, pool):
    """A group's title stands for the first of its counters that is not yet spoken for."""
    names = rules.names
    listed = [(name, each) for name, at in units.items() for each in (at if isinstance(at, list) else [at])]
    listed += [(name, "pool") for name in pool if pool is not SPARES or name not in units]
    free = [entry for entry in names.entries if entry.name not in {name for name, _ in listed}]
    for name, at in listed:
        if name not in names.counters.numbers:
            free.remove(entry := next(each for each in free if each.group.title == name))
            name = entry.name
        marks, unit = on(at) if isinstance(at, str) else dict(at), names.counter(name)
        piece, place = state.counters[unit], marks.pop("place")
        piece.place = names.places.numbers[place] if place in names.places.numbers else names.hex(place)
        piece.undrawn, piece.due = False, marks.pop("due", 1) - 1
        for mark, value in marks.items():
            getattr(piece, mark)
            setattr(piece, mark, value)
        if piece.place < NUM_HEXES and rules.board.prints[unit].kind <= Kind.HQ:
            yield piece


def _stand_before(state, at, side):
    """At the end of the phase before."""
    segment, state.side = Segment[at.upper().replace(" ", "_")], AXIS if side == "axis" else ALLIES
    state.segment = segment - 1
    if segment == Segment.STRATEGIC_PHASE:
        state.segment, state.turn = Segment.FINAL_PHASE, state.turn - 1
    elif segment == Segment.FINAL_PHASE:
        state.side = ALLIES
    elif segment == Segment.ORGANIZATION and side != "axis":
        state.segment, state.side = Segment.POLITICS, AXIS


def position(
    units=None,
    at="movement",
    side="axis",
    turn="clear",
    *,
    pool=SPARES,
    held=None,
    tech=None,
    world=None,
    nations=None,
    dice=(),
    edit=None,
    **keys,
):
    """The game at the start of a phase of the "axis" or the "allies", played on to its first decision.

    `units` gives each counter, or each title of a group, a hex, a city, a box, an `on(...)`, or a list of these.
    `pool` lists those in the Force Pools. `turn` is the rulebook's number, or a weather. A land unit controls its hex,
    and `held` gives more hexes to nations, as in `{"Germany": ["Minsk"]}`; neither changes an income.
    `tech` is like `{"Germany": {"tank": 2}}`, `world` like `{"winter": True}`, and `nations` like
    `{"Italy": {"treasury": 5}}`. `edit` may change the state last of all. The other keys are a scenario's, such as
    `options=["fort construction"]`, `minors={"Poland": {"patron": "United Kingdom"}}` or
    `powers={"USSR": {"active": False}}`.
    """
    rules = ruleset(**keys)
    state = rules.opening(0)
    state.turn = TURNS.get(turn, turn) - 1
    _stand_before(state, at, side)
    troops = list(_set_out(rules, state, units or {}, pool))
    rules.reindex(state)
    for piece in troops:
        if state.relations[piece.nation].foes >> state.control[piece.place] & 1:
            state.control[piece.place] = state.nations[piece.nation].patron
    for name, places in (held or {}).items():
        for place in places:
            state.control[rules.names.hex(place)] = NATIONS.index(name)
    for name, levels in (tech or {}).items():
        for kind, level in levels.items():
            state.nations[NATIONS.index(name)].techs[TECH_NAMES.index(kind)].level = level
    changes = [(state.nations[NATIONS.index(name)], fields) for name, fields in (nations or {}).items()]
    for record, fields in [(state.world, world or {}), *changes]:
        for field, value in fields.items():
            getattr(record, field)
            setattr(record, field, value)
    if edit:
        edit(state)
    rules.reindex(state)
    load_dice(state.dice, dice, DIE)
    return tkenv.Game._resume(rules, state)


def east(units, at="movement", side="axis", turn="clear", minors=None, **more):
    """With Poland in German hands. At 2523 and 2522, on open ground, a German and a Soviet unit are both in supply.

       2424 2423 2422 2421 (Kiev)
    2524 2523 2522 2521 2520
       2624 2623 2622 2621
    """
    minors = {"Poland": {"patron": "United Kingdom", "conqueror": "Germany"}} | (minors or {})
    return position(units, at, side, turn, minors=minors, factories_moved=True, **more)


# Playing


def number(city):
    """Of a city's hex."""
    names = ruleset().names
    return names.places[names.hex(city)]


def _picked(game, pick):
    names = game._rules.names
    if isinstance(pick, int):
        return {"amount": pick}
    if pick in names.counters.numbers:
        return {"unit": pick}
    if pick in ZONES and pick in offered(game, "zone"):
        return {"zone": pick}
    if pick in NATIONS and pick in offered(game, "country"):
        return {"country": pick}
    return {"option": pick} if pick.islower() else {"hex": pick}


def play(game, *picks, dice=()):
    """Each is a counter, a hex, a city, a box, a Sea Zone, a nation, an option, or an amount as an integer."""
    if dice:
        game.set_dice(*dice)
    for pick in picks:
        game.step(game.view().find_action(**_picked(game, pick)))
    return game


def after(game, *picks, dice=()):
    """A copy that has been played on."""
    return play(game.clone(), *picks, dice=dice)


# Looking


def where(game, name):
    """A counter's hex, box or display, with a star if it shows its back; on the Turn Record Track, its turn."""
    found = counter(game, name)
    return found.due + 1 if found.place == TRACK else game._rules.names.places[found.place] + "*" * found.face


def stack(game, place):
    """The names of the counters there."""
    names = game._rules.names
    wanted = POOL if place == "pool" else names.hex(place)
    return sorted(name for name in names.counters if counter(game, name).place == wanted)


def supplied(game, name):
    rules = game._rules
    return is_supplied(rules.board, game._state, rules.scratch, rules.names.counter(name))


def nation(game, name):
    """Its record, with `treasury`, `income`, `status`, `leaning` and so on."""
    return game._state.nations[NATIONS.index(name)]


def controller(game, place):
    return NATIONS[game._state.control[game._rules.names.hex(place)]]


def turn_name(printed):
    return TURN_NAMES[printed - 1]


def strengths(game):
    """The parts of the attacker's and of the defender's Total Combat Strength in the last combat, by reason."""
    found, parts = None, ({}, {})
    for event in game.events():
        if event.kind == "strength":
            reason, role = event.details["reason"], event.details["role"]
            said = reason if isinstance(reason, str) else word(Reason(reason))
            parts[role in (1, "defender")][said] = event.details["value"]
        elif event.kind == "combat":
            found, parts = parts, ({}, {})
    return found


def results(game):
    """Of each combat so far, its column and its losses, such as (5, "0/2")."""
    return [(each["column"], "{attacker_losses}/{defender_losses}".format(**each)) for each in happened(game, "combat")]
