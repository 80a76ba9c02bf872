"""A guided first game in Poland: each rule is explained when it comes up, with a suggestion for the position."""

from functools import cache

from tkenv.play.agents import Agent, named_agent
from tkenv.ui import Json, Selection, Tutorial

from ..view.questions import SurrenderView
from .advice import advise

SCENARIO, TUTORIAL = "use-poland", Tutorial("axis", 1)
_LESSONS = {
    "strategic move": (
        "One month for Poland",
        "You must bring Poland's National Will to nothing in this one turn, by taking its cities and destroying its "
        "armies. The badges show what each city is worth. First, one unit could go by rail, but it would then sit out "
        "the fighting.",
    ),
    "activate": (
        "One army at a time",
        "An army moves and fights in one activation, which costs production. The left figure on its counter is added "
        "to its die, and the right one is its movement points. Click an army: looking costs nothing.",
    ),
    "selected": (
        "Moving",
        "Each highlighted hex shows its cost. An army must stop next to an enemy, in its zone of control. A red hex "
        "can be attacked, and shows the chance of winning.",
    ),
    "proposed": (
        "Two dice",
        "Each side rolls a die and adds its own modifiers, and the two totals give the result. A Mobile attack costs "
        "movement points, and can be repeated while they last. An Assault ends the activation, but lets up to three "
        "armies attack together.",
    ),
    "pledge": (
        "A secret choice",
        "Both sides have something that they could commit to this battle, so each says in secret whether it will. A "
        "side that says yes must commit something.",
    ),
    "commit": (
        "Air Support",
        "An air unit within five hexes adds 2 to your die, and takes a Sortie. At six Sorties it is spent. If the "
        "enemy sends one too, they fight first. An event marker helps once, and then is away for a time.",
    ),
    "advance": (
        "Advancing",
        "The hex is empty, and the winner may step into it for nothing. That is how a defended city is taken.",
    ),
    "move": (
        "Keep going",
        "This army has movement points left, so it can move and attack again. Its activation lasts until you end it "
        "or act with another unit.",
    ),
}
_DEFENCE = "Poland's reply", "The Polish armies that are left act now, and you make the defender's choices."
_CONQUEST = (
    "Conquest",
    "Poland's National Will is gone, so its units leave the game. In a longer one you would now march into its other "
    "cities, which are not yours until you do.",
)
_UPKEEP = (
    "After the fighting",
    "Supply is checked, and leftover production refits and raises units. In a longer game this matters, but this "
    "one ends with the month.",
)


@cache
def _tutor() -> Agent:
    return named_agent("scripted")


def lesson(view: SurrenderView, selection: Selection) -> Json | None:
    if view.is_over:
        won = "Poland has fallen." if view.score > 0 else "Poland has held out. Cities count for more than armies do."
        text = f"{won} Next try France 1940, which adds weather, supply, forts and several turns."
        return {"title": "The end of the lesson", "text": text, "advice": text, "hex": None}
    if not view.faction == view.to_move == TUTORIAL.faction:
        return None
    kind = view.decision_kind or ""
    if kind in ("activate", "move") and selection.hex:
        kind = "proposed"
    elif kind == "activate" and selection.pieces:
        kind = "selected"
    elif kind in ("lead assault", "join assault", "attack"):
        kind = "proposed"
    title, text = _DEFENCE if view.phasing != view.faction else _LESSONS.get(kind, _UPKEEP)
    if kind == "strategic move":
        suggestion, hex_ = "Suggestion: press Move none.", None
    elif view.country("Poland").status == "conquered" and view.decision_kind in ("activate", "move"):
        (title, text), suggestion, hex_ = _CONQUEST, "Suggestion: press End actions.", None
    else:
        advice = advise(view, _tutor().act(view), _tutor().act)
        suggestion, hex_ = f"Suggestion: {advice.text}", advice.hex
        if advice.unit and view.decision_kind == "activate" and advice.unit not in selection.pieces:
            hex_ = place if (place := view.unit(advice.unit).place) in view._rules.names.hexes else hex_
    return {"title": title, "text": f"{text} {suggestion}", "advice": suggestion, "hex": hex_}
