"""Supply (10). A line is searched hex by hex, remembering what it has done with its one stretch of road."""

from reference.world import around

UNUSED, ON_ROAD, USED = "unused", "on road", "used"


def is_supplied(position, piece):
    world = position.world
    if piece.place in world.boxes:
        return world.boxes[piece.place]["faction"] == piece.faction
    free = {piece.place}
    for _ in range(2):
        beyond = {to for hex_ in free for to in around(hex_) if to not in free and world.hexside(hex_, to) != "sea"}
        free |= {to for to in beyond if can_trace_into(position, piece.faction, to)}
    seen = {(hex_, UNUSED) for hex_ in free}
    waiting = list(seen)
    while waiting:
        place, road = waiting.pop()
        if is_source(position, piece, place):
            return True
        onward = {*_by_land(position, piece.faction, place, road), *_by_sea(position, piece.faction, place, road)}
        waiting += onward - seen
        seen |= onward
    return False


def is_source(position, piece, place):
    """10.1. The eastern edge counts as the Central Asia Box (10.2)."""
    world = position.world
    box = world.boxes.get(world.edge.get(place, place))
    if box and box["faction"] == piece.faction:
        return True
    if place not in world.land or position.enemies(piece.faction, place):
        return False
    return bool(world.land[place].get("city")) and world.country(place) == piece.nation


def can_trace_into(position, faction, hex_):
    """The Supply Line Restrictions of 10.2."""
    world = position.world
    if world.is_neutral(hex_) or position.enemies(faction, hex_):
        return False
    if position.ezoc(faction, hex_) and not position.has_friendly_unit(faction, hex_):
        return False
    town = world.land[hex_].get("city") or world.land[hex_].get("port")
    in_enemy_country = world.faction(world.country(hex_)) not in (None, faction)
    return not (town and in_enemy_country) or position.controller(hex_) == faction


def is_open_port(position, faction, hex_):
    """The Glossary's Open Port."""
    world, spec = position.world, position.world.land[hex_]
    if not spec.get("port") or position.enemies(faction, hex_):
        return False
    if spec.get("ice") and position.weather(hex_) == "snow":
        return False
    held = any(piece.symbol != "air" for piece in position.at(hex_))
    return held or world.faction(world.country(hex_)) == faction


def _by_land(position, faction, hex_, road):
    world = position.world
    for to in around(hex_):
        route = world.route(hex_, to)
        if route is None or not can_trace_into(position, faction, to):
            continue
        if world.hexside(hex_, to) == "strait":
            if road == UNUSED:
                yield to, USED
        elif route == "rail":
            yield to, UNUSED if road == UNUSED else USED
        elif road != USED:
            yield to, ON_ROAD


def _by_sea(position, faction, hex_, road):
    world = position.world
    if not is_open_port(position, faction, hex_):
        return
    zones = world.ports[hex_] & set(world.scenario.get("convoys", {}).get(faction, []))
    road = UNUSED if road == UNUSED else USED
    for to, its_zones in world.ports.items():
        if zones & its_zones and is_open_port(position, faction, to) and can_trace_into(position, faction, to):
            yield to, road
    for name, box in world.boxes.items():
        if box["faction"] == faction and zones.intersection(box.get("zones", ())):
            yield name, road
