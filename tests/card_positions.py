"""Positions at the start of a season, with decks of a few cards."""

from tests.positions import campaign, offered, pick, play

FILLERS = {"90": {"name": "Pause", "recyclable": True}, "91": {"name": "Wait", "recyclable": True}}
CALM = {"occurred": ["their finest hour", "paris threatened", "emergency mobilization"]}


def season(deck, *units, faction="axis", pending="1", tables=None, displays=None, **scenario):
    """The faction reveals `pending` from its deck, to which two fillers are added so that it has to select."""
    cards = {faction: {number: {"name": f"Card {number}"} | card for number, card in deck.items()} | FILLERS}
    stated = {"cards": cards | (tables or {}), "pending": {faction: pending} if pending else {}} | (displays or {})
    defaults = {"turn": "May-June 1941", "segment": "option card"}
    return campaign(*units, displays=CALM | stated, faction=faction, **defaults | scenario)


def shipped(number, *units, faction="axis", displays=None, **scenario):
    """The faction reveals a card of its shipped deck."""
    stated = {"cards": "europe", "pending": {faction: number}} | (displays or {})
    return campaign(*units, displays=CALM | stated, faction=faction, **{"segment": "option card"} | scenario)


def on_offer(game):
    """The numbers of the cards that may be selected now, without the fillers."""
    assert game.view().decision_kind == "choose card"
    return {name.split()[1] for name in offered(game, "card")} - FILLERS.keys()


def select(game, number="90"):
    pick(game, f"{game.to_move} {number}")


def take_replacements(game):
    """Take as many as there are, armor first, and return the symbols of the units taken."""
    taken = []
    while game.view().decision_kind == "take replacement":
        units = [game.view().unit(name) for name in offered(game, "unit")]
        taken.append(min(units, key=lambda unit: (unit.symbol != "armor", unit.name)))
        play(game, unit=taken[-1].name)
        if game.view().decision_kind == "place replacement":
            play(game, hex=min(offered(game, "hex")))
    return sorted(unit.symbol for unit in taken)


def modifiers(game):
    """Those of the dice rolled so far."""
    return [event.details["modifier"] for event in game.events() if "modifier" in event.details]


def announced(game):
    """The rules of the political events that have taken place."""
    return [event.details["event"] for event in game.events() if event.kind == "event"]


def europe_of(game):
    return game._rules.europe(game._state)
