"""Hex-to-hex movement (3.1, 3.2, 5), by trying every path with the unit really standing in each hex on the way."""

from dataclasses import dataclass, replace

from reference.odds import defender_shifts, defenders, is_expeditionary, supporters
from reference.supply import is_supplied
from reference.world import ARMOR, around


@dataclass(frozen=True, order=True)
class Arrival:
    """How a unit stands on reaching a place."""

    spent: float = 0
    halted: bool = False  # it must stop, short of an overrun of the one unit that stops it
    finished: bool = False  # it must stop whatever it does
    captures: bool = False  # it has removed an enemy unit or marker


def reach(position, piece, so_far=None):
    """Each place that the unit can reach, by its best path. A capture ends a path; pass its Arrival to carry on."""
    if so_far is None:
        operational = position.segment == "operational movement"
        if piece.movement == 0 or (operational and not is_supplied(position, piece)):
            return {}
    others = replace(position, pieces=tuple(other for other in position.pieces if other.name != piece.name))
    waiting = [(piece.place, so_far or Arrival())]
    seen = set(waiting)
    found = {}
    while waiting:
        here, arrival = waiting.pop()
        for to, onward in _steps(others, replace(piece, place=here), arrival):
            if to != piece.place and (to, onward) not in seen:
                seen.add((to, onward))
                found[to] = min(onward, found.get(to, onward))
                if not onward.captures:
                    waiting.append((to, onward))
    return found


def _steps(others, piece, arrival):
    """Every single step that the unit may take next. `others` is the position without it."""
    world, here, first = others.world, piece.place, arrival.spent == 0
    if arrival.finished or arrival.spent >= piece.movement or not _may_leave(others, piece):
        return
    if first and here in world.edge and world.boxes[world.edge[here]]["faction"] == piece.faction:
        yield world.edge[here], Arrival(piece.movement, finished=True)
    for to in world.boxes[here].get("hexes", []) if here in world.boxes else around(here):
        cost = _cost(others, piece, to, first)
        if cost is None or not _may_enter(others, piece, to):
            continue
        if arrival.spent + cost > piece.movement and not first:
            continue
        enemies = others.enemies(piece.faction, to)
        victims = [enemy for enemy in enemies if enemy.is_unit]
        if victims and not _may_overrun(others, piece, to, victims):
            continue
        left_behind = [enemy for enemy in others.ezoc(piece.faction, here) if enemy not in victims]
        if arrival.halted and left_behind:
            continue
        finished = bool(left_behind) and others.weather(here) in ("storms", "snow")
        negated = others.has_friendly_unit(piece.faction, to) and others.weather(to) not in ("storms", "snow")
        halted = bool(others.ezoc(piece.faction, to)) and not negated
        yield to, Arrival(min(arrival.spent + cost, piece.movement), halted, finished, bool(enemies))


def _cost(others, piece, to, first):
    """The movement points for one step, or None where there is no way across (3.1.1, 5)."""
    world, here = others.world, piece.place
    if here in world.boxes:
        return 1
    hexside = world.hexside(here, to)
    if hexside == "sea":
        return None
    if world.route(here, to):
        hostile = world.faction(world.country(to)) not in (None, piece.faction)
        return 1 if piece.steps > 1 or (hostile and others.segment == "reserve movement") else 0.5
    if hexside == "strait":
        return piece.movement if first else None
    return world.effect(to)["cost"] + world.hexside_effect(here, to)["cost"]


def _may_leave(others, piece):
    """5, 11.3 and 14.12, none of which a friendly unit lifts."""
    return not others.ezoc(piece.faction, piece.place) or not (
        others.segment == "reserve movement"
        or others.weather(piece.place) == "mud"
        or others.is_marked("command failure", piece.faction, piece.place)
    )


def _may_enter(others, piece, to):
    """The limits of 3.1.4, 5 and 14.12 that do not depend on what is in the hex."""
    world = others.world
    if world.is_neutral(to) or (to in world.edge and piece.faction != "soviet"):
        return False
    owner = world.owner(to)
    abroad = piece.faction == "axis" and world.faction(owner) == "axis" and piece.nation not in ("Germany", owner)
    if abroad and not is_expeditionary(others, piece):
        return False
    wary = others.segment == "reserve movement" or others.is_marked("supply failure", piece.faction, to)
    return not (wary and others.ezoc(piece.faction, to))


def _may_overrun(others, piece, to, victims):
    """3.2. The victim's shifts are those of a combat fought now, with the unit in the hex that it comes from."""
    if others.segment != "operational movement" or piece.symbol not in ARMOR or piece.steps < 2:
        return False
    if len(victims) > 1 or victims[0].steps != 1:
        return False
    now = replace(others, pieces=(*others.pieces, piece))
    return not defender_shifts(now, to, [piece.place]) and not supporters(now, to, defenders(now, to))
