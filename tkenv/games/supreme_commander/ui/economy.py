"""Treasuries, prices, technology and the Diplomacy Chart, as sections of a panel."""

from collections import Counter, defaultdict

from tkenv.engine.words import listed
from tkenv.ui import Json
from tkenv.ui.protocol import table

from ..pack.scenario_spec import LEANINGS
from ..rules.diplomacy import A_POINT, ATTEMPT, DECLARATION, MOST_POINTS
from ..rules.lands import NATIONS, NUM_POWERS
from ..rules.numbering import TURN_NAMES
from ..rules.production import DISCOUNT
from ..rules.terms import TECH_NAMES
from ..view.nations import Nation, Price
from ..view.questions import SupremeView
from .words import kind_words, short

EFFECTS = {
    "infantry": "Adds to a stack with an infantry or mechanized army. Level 4 gives infantry a movement point.",
    "tank": "Adds to a stack with a tank army or a full mechanized army.",
    "aircraft": "Adds to range, air combat and bombing. Levels 1 and 3 bring a Decoy.",
    "naval": "Adds to Surface fleets and the Initiative. Levels 1 and 3 bring a Decoy.",
    "submarine": "Germany alone. Adds to Submarine fleets, the Initiative and the MSP that they sink.",
}
OVERDRAFT = "What a purchase lacks is charged twice over, and a power in debt buys nothing more (10.2.2)."


def purses(view: SupremeView) -> list[Nation]:
    return [each for each in view.nations() if each.treasury is not None and each.status != "conquered"]


def _figures(price: Price | None) -> tuple[object, object]:
    """The listed price, and the cost if it is more."""
    return (price.listed, price.cost if price.cost > price.listed else "") if price else ("", "")


def purse(view: SupremeView, power: str) -> Json:
    """What a power has, for the decisions in which it spends."""
    own = view.nation(power)
    facts = [("Treasury", f"{own.treasury} MSP"), ("Income", f"{own.income} MSP a turn")]
    return {"heading": power, "faction": own.faction, "facts": facts}


def research(view: SupremeView, power: str, folded: bool = False) -> Json:
    levels = view.nation(power).technology
    techs = [tech for tech in TECH_NAMES if tech != "submarine" or power == "Germany"]
    rows = [(tech.title(), levels[tech], *_figures(view.research_price(power, tech))) for tech in techs]
    heads = ("Technology", "Level", "Next", "Overdrawn")
    return {"heading": f"Research: {short(power)}", "folded": folded, "table": table(heads, rows)}


def effects(folded: bool) -> Json:
    lines = [{"label": tech.title(), "note": effect, "hex": None} for tech, effect in EFFECTS.items()]
    text = f"A level costs {DISCOUNT} MSP less for each level by which another power leads (10.3.3)."
    return {"heading": "What technology does", "folded": folded, "lines": lines, "text": text}


def prices(view: SupremeView, power: Nation, folded: bool) -> Json:
    """Of what is in its Force Pool."""
    pool: dict[str, list[str]] = defaultdict(list)
    for each in view.units("pool", power.name):
        pool[each.kind].append(each.name or "")
    rows = [(kind_words(kind), len(names), *_figures(view.price(names[0]))) for kind, names in pool.items()]
    return {
        "heading": f"Force Pool: {short(power.name)}",
        "faction": power.faction,
        "folded": folded,
        "table": table(("Unit", "Left", "Price", "Overdrawn"), sorted(rows, key=lambda row: row[2] == "")),
        "text": "Armies and HQs are not bought, but built up from corps that stand together (10.6).",
    }


def arrivals(view: SupremeView) -> Json:
    due: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for each in view.units("turn track"):
        if each.due and each.faction == view.faction and TURN_NAMES.index(each.due) <= view._rules.board.last_turn:
            due[each.due][short(each.nation), each.kind] += 1
    lines = [
        {
            "label": turn,
            "note": ", ".join(f"{nation} {kind} ({count})" for (nation, kind), count in due[turn].items()),
            "hex": None,
        }
        for turn in sorted(due, key=TURN_NAMES.index)
    ]
    return {"heading": "Your Turn Record Track", "lines": lines, "text": "" if lines else "Nothing more is due."}


def economy_panel(view: SupremeView) -> Json:
    nations = purses(view)
    powers = [each for each in nations if each.name in NATIONS[:NUM_POWERS]]
    money = [(short(each.name), each.treasury, each.income, each.strategic_moves) for each in nations]
    levels = [(short(each.name), *each.technology.values()) for each in powers]
    ours = [each for each in powers if each.faction == view.faction]
    sections = [
        {
            "heading": "MSP",
            "table": table(("Power", "Treasury", "Income", "Strategic Moves"), money),
            "text": OVERDRAFT,
        },
        {"heading": "Technology", "table": table(("Power", "Inf.", "Tank", "Air", "Naval", "Sub."), levels)},
        effects(folded=True),
        *(research(view, each.name, folded=True) for each in ours),
        *(prices(view, each, folded=each not in ours) for each in [*ours, *(p for p in powers if p not in ours)]),
        arrivals(view),
    ]
    return {"id": "economy", "label": "Economy", "sections": sections}


def chart(view: SupremeView) -> Json:
    nations = [each for each in view.nations() if each.status in ("neutral", "inactive")]
    rows = [(box, [each.name for each in nations if each.standing == box]) for box in LEANINGS]
    text = (
        f"An attempt costs {ATTEMPT} MSP, and {A_POINT} more for each of up to {MOST_POINTS} points off the die. A "
        "success moves the nation one box, and past A3 or G3 it joins the war. A declaration of war costs "
        f"{DECLARATION} MSP in the Organization Phase, and nothing in the Political Phase (10.4, 10.5)."
    )
    return {
        "heading": "Diplomacy Chart",
        "facts": [(box, ", ".join(names) or "-") for box, names in rows],
        "text": text,
    }


def summary(nation: Nation) -> str:
    if nation.conqueror:
        return f"conquered by {nation.conqueror}"
    if nation.patron and nation.status != "neutral":
        return f"{'ally of' if nation.status == 'ally' else 'its forces are led by'} {nation.patron}"
    state = {"active": "at war" if nation.enemies else "active", "inactive": "at peace"}.get(nation.status, "neutral")
    marks = [f"{nation.standing} on the Diplomacy Chart"] * bool(nation.standing and nation.status != "active")
    return listed([state, *marks, *["it has collapsed"] * nation.has_collapsed])


def nations_panel(view: SupremeView) -> Json:
    nations, places, capitals = view.nations(), view._rules.names.places, view._rules.board.capitals
    sections = [chart(view)] if view._rules.board.politics else []
    for faction in (*view.factions, None):
        members = (each for each in nations if (each.faction if each.status != "neutral" else None) == faction)
        seats = ((each, places[capitals[NATIONS.index(each.name)]]) for each in members)
        lines = [
            {"label": each.name, "note": summary(each), "hex": at if at in view._rules.names.hexes else None}
            for each, at in seats
        ]
        heading = f"{(faction or 'neutral').title()} nations"
        sections.append({"heading": heading, "faction": faction, "folded": faction is None, "lines": lines})
    return {"id": "nations", "label": "Nations", "sections": sections}
