"""Who may take part in a combat (4.1.2, 4.2.1), its odds (4.2.2) and its column shifts (4.2.3)."""

from fractions import Fraction

from reference.supply import is_supplied
from reference.world import ARMOR, FORTRESSES, around, data


def defenders(position, target):
    return [piece for piece in position.at(target) if piece.is_ground]


def _may_take_part(position, piece):
    """In the Blitz Combat Segment the attacker's pieces must be Blitz-enabled (4.1.2)."""
    return position.segment != "blitz combat" or position.is_marked("blitz", piece.faction, piece.place)


def _may_blitz_in_snow(position, piece):
    nearby = (other for hex_ in (piece.place, *around(piece.place)) for other in position.at(hex_))
    with_ss = any(other.is_ground and position.world.counters[other.counter].get("ss") for other in nearby)
    return piece.nation in ("Finland", "Russia", "Sweden") or (piece.nation == "Germany" and with_ss)


def _weather_allows(position, piece, target):
    weather = position.weather(target)
    if position.segment != "blitz combat" or weather == "clear":
        return True
    return weather == "snow" and _may_blitz_in_snow(position, piece)


def possible_attackers(position, faction, target):
    """The units that could each attack the hex, if none has yet fought in this segment (4.1.2, 4.2.1.1)."""
    return [
        piece
        for hex_ in around(target)
        for piece in position.at(hex_)
        if piece.faction == faction
        and piece.attack > 0
        and position.world.hexside(hex_, target) != "sea"
        and _may_take_part(position, piece)
        and _weather_allows(position, piece, target)
    ]


def may_attack_together(position, attackers):
    """One Minor Country's units besides Exp units (4.2.1.1), and one HQ (4.2.1.2)."""
    world = position.world
    minors = {
        piece.nation
        for piece in attackers
        if world.map["areas"][piece.nation]["kind"] != "major" and not is_expeditionary(position, piece)
    }
    return len(minors) <= 1 and sum(piece.symbol == "hq" for piece in attackers) <= 1


def is_expeditionary(position, piece):
    return piece.steps == 1 and position.world.counters[piece.counter].get("expeditionary", False)


def supporters(position, target, force):
    """The HQs that could give Ranged Support to a force that attacks or defends the hex (4.2.1.2)."""
    world = position.world
    if any(piece.symbol == "hq" for piece in force):
        return []
    in_range = set(around(target))
    for between in around(target):
        if between in world.map["hexes"] and not world.is_neutral(between):
            in_range.update(around(between))
    return [
        hq
        for hq in position.pieces
        if hq.symbol == "hq"
        and hq.place in in_range
        and hq.nation in {piece.nation for piece in force}
        and is_supplied(position, hq)
    ]


def attack_supporters(position, target, attackers):
    """A supporting HQ counts as an attacking unit (4.2.3.5), so the limits of 4.1.2 hold for it too."""
    hqs = supporters(position, target, attackers)
    return [hq for hq in hqs if _may_take_part(position, hq) and _weather_allows(position, hq, target)]


def _air(position, target, force):
    """The air units that give a force a shift (4.2.3.1)."""
    hexes = {"clear": (target, *around(target)), "mud": ()}.get(position.weather(target), (target,))
    nations = {piece.nation for piece in force}
    return [piece for hex_ in hexes for piece in position.at(hex_) if piece.symbol == "air" and piece.nation in nations]


def _has_supplied(position, force, symbols):
    return any(piece.symbol in symbols and is_supplied(position, piece) for piece in force)


def defender_shifts(position, target, origins, support=None):
    """The columns to the left, by reason, when the hex is attacked from these hexes."""
    world, force = position.world, defenders(position, target) + ([support] if support else [])
    shifts = {
        "defender air": len(_air(position, target, force)),
        "defender hq": _has_supplied(position, force, ["hq"]),
        "fortress": any(piece.symbol in FORTRESSES for piece in force),
        "mud": position.weather(target) == "mud",
        "terrain": world.effect(target)["shift"],
        "hexside": min(world.hexside_effect(origin, target)["shift"] for origin in origins),
    }
    return {reason: -int(shift) for reason, shift in shifts.items() if shift}


def odds(position, target, attackers, support=None, defence_support=None):
    """The two totals, the shifts by reason, and the column on which the die is rolled."""
    force = [*attackers, support] if support else attackers
    attack = sum(piece.attack for piece in force)
    defence = sum(piece.defence for piece in defenders(position, target))
    defence += defence_support.defence if defence_support else 0
    shifts = {
        "attacker air": sum(_may_take_part(position, air) for air in _air(position, target, force)),
        "attacker armor": position.segment == "blitz combat" and _has_supplied(position, attackers, ARMOR),
        "attacker hq": _has_supplied(position, force, ["hq"]),
    }
    shifts = {reason: int(shift) for reason, shift in shifts.items() if shift}
    shifts |= defender_shifts(position, target, [piece.place for piece in attackers], defence_support)

    columns = data("charts")["combat"]["columns"]
    reached = [name for name in columns if Fraction(name.replace("-", "/")) <= Fraction(attack, defence)]
    column = max(len(reached) - 1, 0) + sum(shifts.values())
    return attack, defence, shifts, columns[min(max(column, 0), len(columns) - 1)]
