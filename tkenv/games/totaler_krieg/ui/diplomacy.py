"""The political map and displays, as a page shows them."""

from collections import defaultdict

from tkenv.engine.words import word
from tkenv.jit.records import NONE
from tkenv.ui import Json

from ..rules.state import Area
from ..rules.terms import FACTION_NAMES, FIRST_POLICY, Leaning, Posture, Status
from ..view.politics import Country
from .layout import seat_of
from .records import ViewRecords

# The markers that are fields of an area, each with the faction whose colour it has.
TOKENS = {
    "Pro-Axis": "axis", "Pro-West": "western", "Pro-Soviet": "soviet", "Neutrality": "",
    "Free Passage": "axis", "Mobilizing": "", "No Occupation": "axis", "Ceded Land": "",
}  # fmt: skip
_LEANINGS = dict(zip(list(Leaning)[1:], TOKENS, strict=False))
_VP_BOXES = (
    (-5, "-17 or less"), (-4, "-12 to -16"), (-3, "-8 to -11"), (-2, "-4 to -7"), (-1, "0 to -3"), (0, "+1 or +2"),
    (1, "+3 to +5"), (2, "+6 to +8"), (3, "+9 to +11"), (4, "+12 to +14"), (5, "+15 or more"),
)  # fmt: skip
LEGEND = {
    "#23262b": "Axis", "#1f8fe0": "Western", "#e03c00": "Soviet", "#7a3fa0": "Under a Policy (purple stripes)",
    "#00a878": "Under a Truce", "#6b3d00": "Conquered (black stripes)", "#ffd400": "Ceded land",
}  # fmt: skip


def title(name: str) -> str:
    return name.title().replace("Pre War", "Pre-War")


def _markers(area: Area) -> list[str]:
    flags = {
        "Free Passage": area.free_passage,
        "Mobilizing": area.mobilizing,
        "No Occupation": area.no_occupation,
        "Ceded Land": area.ceded,
    }
    return [*([_LEANINGS[Leaning(area.leaning)]] if area.leaning else []), *(name for name in flags if flags[name])]


def tokens(now: ViewRecords) -> list[Json]:
    return [
        {"hex": hex_, "piece": f"{name} marker"}
        for index, area in enumerate(now.state.areas[: now.board.num_areas])
        for name in _markers(area)
        if (hex_ := seat_of(now.rules, index))
    ]


def colour(area: Area) -> str | None:
    """An area's colour in `LEGEND`."""
    *factions, policy, truce, conquered, ceded = LEGEND
    if area.status == Status.CONQUERED:
        return conquered
    if area.ceded:
        return ceded
    if area.status == Status.NEUTRAL:
        return None
    return policy if area.posture >= FIRST_POLICY else truce if area.posture else factions[area.faction]


def _standing(now: ViewRecords, index: int) -> str:
    """ "Western, Appeasement" or "neutral, Pro-Axis"."""
    area = now.state.areas[index]
    facts = [FACTION_NAMES[area.faction].title() if area.status == Status.ACTIVE else word(Status(area.status))]
    facts += [word(Posture(area.posture)).title()] * (area.posture != Posture.WAR)
    facts += ["Partnership"] * area.partner + ["Civil War"] * (now.state.displays.civil_war == index)
    facts += ["outside this scenario"] * now.board.countries[index].off_limits
    return ", ".join(facts + _markers(area))


def notes(now: ViewRecords) -> dict[str, str]:
    """A sentence on every area."""
    europe, found = now.rules.europe(now.state), {}
    for index, name in enumerate(now.names.areas[1:], 1):
        area = now.state.areas[index]
        if area.country == NONE:
            found[name] = f"{name}: out of play."
            continue
        country = europe.name(area.country)
        bond = "a Dependent of" if area.dependent else "ceded to" if area.ceded else "in"
        where = country if area.country == index or name == country else f"{name}, {bond} {country}"
        found[name] = f"{where}: {_standing(now, area.country)}."
    return found


def _vp_track(now: ViewRecords) -> Json:
    track = now.view.vp_track
    marks = defaultdict(list)
    marks[track.box * (1 if track.side == "axis tide" else -1)].append("VP")
    for box, sign in ((track.no_retreat, "NR"), (track.ss_europa, "SS")):
        if box is not None:
            marks[box].append(sign)
    boxes = [
        {
            "label": "★" if abs(box) == 5 else str(abs(box)),
            "note": f"{'Automatic Victory' if abs(box) == 5 else f'{abs(box)} VP'}: a Strategic Value of {values}",
            "faction": "axis" if box > 0 else now.view.factions[1] if box < 0 else None,
            "marks": marks[box],
        }
        for box, values in _VP_BOXES
    ]
    facts = [
        ("VP marker", f"{track.side.title()}, {track.box}"),
        ("Current Strategic Value", f"{now.view.strategic_value:+d}"),
        *([("No Retreat (NR)", str(track.no_retreat))] if track.no_retreat is not None else []),
        *([("SS Europa (SS)", str(track.ss_europa))] if track.ss_europa is not None else []),
        *([("Axis bonus VPs", str(track.bonus))] if track.bonus else []),
    ]
    return {"heading": "VP Track (0.1)", "track": boxes, "facts": facts}


def _war(now: ViewRecords) -> Json:
    view, displays = now.view, now.state.displays
    facts = [("War State", title(view.war_state)), ("US Commitment Level", str(view.uscl))]
    for faction in view.factions[1:]:
        if (war := view.pacific_war(faction)) != "pre war":
            facts.append((f"{faction.title()} Pacific War", war.title()))
    if displays.civil_war != NONE:
        facts.append(("Civil War", now.names.areas[displays.civil_war]))
    if displays.republican_support != NONE:
        facts.append(("Republican Support", FACTION_NAMES[displays.republican_support].title()))
    for faction in view.factions:
        delays = displays.delays[FACTION_NAMES.index(faction)]
        if modifier := delays.always + delays.at_war:
            facts.append((f"{faction.title()} Delay DRM at war", f"{modifier:+d}"))
        if claims := view.claims(faction):
            facts.append((f"{faction.title()} claims", ", ".join(claims)))
    return {"heading": "The war", "facts": facts}


def _line(now: ViewRecords, country: Country) -> Json:
    index = now.names.area_numbers[country.name]
    holds = f"; holds {', '.join(country.dependents)}" if country.dependents else ""
    name = now.rules.europe(now.state).name(index)
    return {"label": name, "note": _standing(now, index) + holds, "hex": seat_of(now.rules, index)}


def panel(now: ViewRecords) -> Json:
    camps = defaultdict(list)
    for country in now.view.countries():
        camps[country.faction if country.status == "active" else country.status].append(_line(now, country))
    postures = [(box.title(), posture.title()) for box, posture in now.view.postures.items()]
    ceded = [(land, f"to {owner}") for land, owner in now.view.ceded_lands().items()]
    sections = [
        _vp_track(now),
        _war(now),
        {"heading": "Postures (13.6)", "facts": postures},
        *(
            {"heading": f"{camp.title()} countries", "faction": camp, "lines": camps[camp], "folded": True}
            for camp in (*FACTION_NAMES, "conquered", "neutral")
            if camps[camp]
        ),
        *([{"heading": "Ceded Lands Box", "facts": ceded, "folded": True}] if ceded else []),
    ]
    return {"id": "politics", "label": "Politics", "sections": sections}


def area_picked(now: ViewRecords, hex_: int, offered: set[int]) -> int | None:
    """Which of some areas a click on a hex means: the smallest that holds it, or else its Country."""
    area = now.board.hexes[hex_].area
    owner = now.state.areas[area].country
    while area > 0 and now.state.areas[area].country == owner:
        if area in offered:
            return area
        area = now.board.countries[area].part_of
    return owner if owner in offered else None
