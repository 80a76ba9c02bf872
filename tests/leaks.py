"""Finds secrets in the server's replies, by comparing them with the true game on its disk."""

import gzip
import json
import re

from tkapp.server.store import Folder

DISPLAYS = ("available", "utilized", "reinforcements", "turn track", "aside", "off the east edge")


def true_game(saves, game_id):
    folder = Folder(saves / game_id)
    return folder.load(folder.read().position)


def _names(view):
    return {unit.name for place in (None, *DISPLAYS) for unit in view.units(place)} - {None}


def hidden_units(game, faction):
    """Of Munich War: its units that the enemy may not examine now, and those of them that it has never seen (15)."""
    (enemy,) = set(game.factions) - {faction}
    hidden = _names(game.view(faction)) - _names(game.view(enemy))
    return hidden, hidden - {event.unit for event in game.events(enemy)}


def _units_in(game, data):
    names = sorted(game._rules.names.counters, key=len, reverse=True)
    return set(re.findall(rf"\b(?:{'|'.join(map(re.escape, names))})(?!\w)", json.dumps(data, ensure_ascii=False)))


def shown_secrets(game, body):
    """The factions whose secrets a reply holds: a snapshot, a replay, an export or an error."""
    data = json.loads(gzip.decompress(body))["events"] if body.startswith(b"\x1f\x8b") else json.loads(body)
    if game.view().info.game == "totaler-krieg":  # a hand is public, so the secret is to single out one card of it
        lists = ("panels", "cards", "beats", "marks")
        text = json.dumps(_without(data, lists) if isinstance(data, dict) else [])
        cards = {faction: game.view(faction).pending_card for faction in game.factions}
        return {faction for faction, card in cards.items() if card and f'"{card.name}"' in text}
    if isinstance(data, dict) and ("marks" in data or "overlays" in data):  # a replay or its scenery: all of it is past
        data = {"marks": data}
    named = _units_in(game, data)
    present = _units_in(game, _without(data, ("beats", "opening", "marks"))) if isinstance(data, dict) else set()
    secrets = {faction: hidden_units(game, faction) for faction in game.factions}
    return {faction for faction, (hidden, unseen) in secrets.items() if hidden & present or unseen & named}


def _without(data, keys):
    return (
        {key: _without(value, keys) for key, value in data.items() if key not in keys}
        if isinstance(data, dict)
        else data
    )
