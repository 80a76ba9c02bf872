"""The counters that are off the map, box by box."""

from collections import defaultdict

from tkenv.jit.records import NONE
from tkenv.ui import Json

from ..rules import numbering
from ..rules.numbering import POOL, TURN_TRACK
from ..rules.terms import FACTION_NAMES
from .records import ViewRecords

_BOXES = {
    POOL: "Force Pool",
    numbering.DELAY_BOX: "Delay Box",
    numbering.NAVAL_DELAY_BOX: "Naval Warfare Delay Box",
    TURN_TRACK: "Turn Track",
    numbering.STRATEGIC_WARFARE: "Strategic Warfare Box",
    numbering.WESTERN_EVENTS: "Western Conditional Events Box",
    numbering.SOVIET_EVENTS: "Soviet Conditional Events Box",
    numbering.VP_TRACK: "VP Track",
    numbering.PACIFIC: "Pacific",
    numbering.HOLDING_BOX: "Holding Boxes",
    numbering.INTERNED: "Interned",
    numbering.CONQUERED_BOX: "Conquered countries",
}
_SHOWN_EMPTY = (numbering.DELAY_BOX, numbering.NAVAL_DELAY_BOX, numbering.STRATEGIC_WARFARE)


def _pieces(now: ViewRecords, units: list[int]) -> list[Json]:
    """One picture stands for all the counters that are alike."""
    alike = defaultdict(list)
    for unit in units:
        counter = now.state.counters[unit]
        alike[counter.due, counter.nation, now.board.prints[unit].model, counter.face].append(unit)
    pieces = []
    for (due, _, _, face), (unit, *others) in sorted(alike.items()):
        model, turn = now.names.models[unit], now.state.turn + due
        what = f"{len(others) + 1} x {model.label} ({model.nation})" if others else now.name(unit)
        when = now.names.turns[turn] if turn < len(now.names.turns) else "after the end"
        note = f"{what}: {when}" if now.place(unit) == TURN_TRACK else what
        pieces.append({"name": now.name(unit), "face": face, "note": note})
    return pieces


def trays(now: ViewRecords) -> list[Json]:
    """Each faction's Force Pool, the viewer's first, and then the boxes that they share."""
    held = defaultdict(list)
    for unit, counter in enumerate(now.state.counters[: now.board.num_counters]):
        held[counter.place, counter.faction if counter.place == POOL else NONE].append(unit)
    factions = sorted(now.view.factions, key=lambda name: name != now.view.faction)
    pools = [(f"{name.title()} Force Pool", name, held[POOL, FACTION_NAMES.index(name)]) for name in factions]
    shared = [
        (label, None, held[place, NONE])
        for place, label in _BOXES.items()
        if place != POOL and (held[place, NONE] or (now.board.political and place in _SHOWN_EMPTY))
    ]
    return [tray_of(now, label, units, faction) for label, faction, units in [*pools, *shared]]


def tray_of(now: ViewRecords, label: str, units: list[int], faction: str | None = None) -> Json:
    return {"label": label, "faction": faction, "count": len(units), "pieces": _pieces(now, units)}
