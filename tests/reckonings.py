"""Positions at a faction's Conditional Events Segment in a campaign, with a small countermix of their own."""

from positions import campaign, counter, offered

PAST = ["their finest hour", "paris threatened", "emergency mobilization"]
GUARDS = {"axis": [("guard", "Britain foot", "London")], "western": [("guard", "Russia foot", "Moscow")], "soviet": []}
NATIONS = (
    "Germany", "Britain", "United States", "Russia", "France", "Italy", "Poland", "Hungary", "Rumania", "Bulgaria",
    "Baltic States", "Yugoslavia",
)  # fmt: skip


def _faces(nation, *faces, **more):
    listed = [dict(zip(("symbol", "values", "steps"), face, strict=False)) for face in faces]
    return {"nation": nation, "label": faces[0][0], "faces": listed, **more}


def _kinds(nation):
    return {
        "foot": counter(nation, "1-2-3"),
        "post": _faces(nation, ("infantry", "1-2-3"), ("detachment",)),
        "res": counter(nation, "0-1-2", reserve=True),
        "exp": counter(nation, "1-1-3", expeditionary=True),
        "tanks": counter(nation, "2-1-3", "armor", stripe=True),
        "army": counter(nation, "3-4-2", steps=2, stripe=True),
        "hq": _faces(nation, ("hq", "2-2-2", 2), ("hq", "4-4-2", 3), stripe=True),
        "joint": counter(nation, "2-2-3", "hq", steps=2, stripe=True, partner="minor"),
        "fort": counter(nation, "0-3-0", "fortress", steps=2, stripe=True),
        "air": _faces(nation, ("air",), stripe=True),
        "convoy": _faces(nation, ("convoy",), convoy="standard", stripe=True),
    }


KINDS = {f"{nation} {name}": kind for nation in NATIONS for name, kind in _kinds(nation).items()} | {
    "V colonial": counter("France", "0-1-2", colonial=True, vichy=True),
    "V res": counter("France", "0-1-2", reserve=True, vichy=True),
    "V foot": counter("France", "1-2-3", vichy=True),
    "V fleet": _faces("France", ("surface fleet",), vichy=True, stripe=True),
    **{f"exile {name}": counter("Britain", "1-2-2", exile_of=name) for name in ("France", "Italy", "Poland")},
}


def reckoning(faction, *units, displays=None, segment="conditional events", turn="July-Aug 1940", **scenario):
    """The game stops at the segment's first decision, or else early in the next Faction Turn or at its own end."""
    return campaign(
        *units,
        *GUARDS[faction],
        faction=faction,
        segment=segment,
        turn=turn,
        counters=KINDS,
        displays={"war": "limited war", "occurred": PAST} | (displays or {}),
        **scenario,
    )


def holding(kind, *places):
    return [(place, kind, place) for place in places]


def asked(game, question, kind="option"):
    """The picks of one kind that this question offers, if it is the one being asked."""
    return offered(game, kind) if not game.is_over and game.view().question == question else set()


def announced(game):
    """The rules of the conditional events so far, in order."""
    return [event.details["event"] for event in game.events() if "event" in event.details]


def standing(game, country):
    nation = game.view().nation(country)
    return nation.status, nation.faction


def current(number, name):
    """`displays` with this as the Axis Current Card."""
    return {"cards": {"axis": {number: {"name": name}}}, "current": {"axis": number}}
