"""Campaign positions with a small countermix of their own, for the rules on countries, markers and victory."""

from positions import campaign, counter, offered, play


def army(nation, **more):
    faces = [{"symbol": "infantry", "values": "1-1-2"}, {"symbol": "infantry", "values": "2-2-2", "steps": 2}]
    return {"nation": nation, "label": "army", "faces": faces, **more}


def support(nation, symbol, **more):
    return {"nation": nation, "label": symbol, "faces": [{"symbol": symbol}], **more}


CORPS = {name: counter(nation, "1-1-1") for name, nation in
         {"ger": "Germany", "brit": "Britain", "us": "United States", "rus": "Russia"}.items()}  # fmt: skip
PAST = ["their finest hour", "paris threatened", "emergency mobilization"]
PEACE = {
    "united states": "isolationism", "britain": "appeasement", "france": "appeasement", "western minors": "locarno",
    "russia": "rapallo", "soviet minors": "cordon",
}  # fmt: skip


def world(*units, mix=None, displays=None, counters=None, **scenario):
    """A campaign that waits for a German move. `mix` is {name: counter, or (counter, count or group)}."""
    kinds, forces = CORPS | (counters or {}), []
    for name, stated in (mix or {}).items():
        kinds[name], extra = stated if isinstance(stated, tuple) else (stated, 1)
        names = [name] if extra == 1 or isinstance(extra, str) else [f"{name}{n}" for n in range(1, extra + 1)]
        group = extra if isinstance(extra, str) else "start"
        forces.append({"counter": name, "count": len(names), "names": names, "group": group})
    stated = {"forces": forces, "occurred": PAST} | (displays or {})
    return campaign(("Guard", "ger", "w3824"), *units, displays=stated, counters=kinds, **scenario)


def eve(turn, *units, **scenario):
    """The last Soviet move of a turn. The game goes on for years."""
    waiting = {"faction": "soviet", "segment": "reserve movement", "turn": turn, "last_turn": "Nov-Dec 1948"}
    return world(("Sentry", "rus", "e4420"), *units, **waiting | scenario)


def due(kind, turn, name="M", **more):
    """A marker on the Turn Track."""
    return (name, kind, "turn track", {"arrives": turn, **more})


def next_turn(game, *dice):
    """Decline everything until the first decision of the next turn."""
    game.set_dice(*dice)
    turn = game._state.turn
    while game._state.turn == turn and not game.is_over:
        play(game, "stay" if "stay" in offered(game, "option") else "done")
    return game


def europe(game):
    """The political steps' own access to the position, for the functions that only they call."""
    return game._rules.europe(game._state)


def arrival(game, unit):
    """The turn in which a counter leaves the Turn Track."""
    inside = europe(game)
    assert game.view().unit(unit).place == "turn track"
    return inside.names.turns[inside.state.turn + inside.counters[inside.names.counter(unit)].due]
