"""What each side has in the air and at sea, for the decisions whose boxes lie far from the fighting."""

from collections import Counter

from tkenv.ui import Json
from tkenv.ui.protocol import table

from ..rules.numbering import FRONTS, ZONES
from ..view.questions import SupremeView
from ..view.units import Unit

IN_THE_AIR = ("bombing", "raid", "intercept", "next front", "commit air", "air target", "transfer", "transfer to")
AT_SEA = ("initiative", "patrol", "patrol zone", "next sea", "break off", "route", "convoy")


def _tally(view: SupremeView, heading: str, first: str, groups: dict[str, list[Unit]]) -> Json:
    rows = []
    for label, units in groups.items():
        sides = Counter((each.faction == "axis") == (view.faction == "axis") for each in units)
        rows.append((label, sides[True], sides[False]))
    return {"heading": heading, "table": table((first, "Ours", "Enemy"), rows)}


def air_forces(view: SupremeView) -> Json:
    groups = {front: [each for each in view.units(f"{front} Air Box") if not each.is_used] for front in FRONTS}
    for each in (each for each in view.units("aloft") if not each.is_land):
        groups.setdefault(f"Over {view._rules.names.in_sentence(each.at)}", []).append(each)
    return _tally(view, "Air counters, ready or flying", "Where", groups)


def navies(view: SupremeView) -> Json:
    zones = (zone for zone in ZONES if zone in view._rules.spec.map.boxes)
    return _tally(view, "Counters at sea", "Sea Zone", {zone: view.units(zone) for zone in zones})
