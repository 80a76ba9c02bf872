"""A guided first turn of Barbarossa: each rule is explained when it comes up, with something to try."""

from tkenv.ui import Json, Selection, Tutorial

from ..view.questions import SupremeView
from .odds import column, is_rash

SCENARIO, TUTORIAL = "tsc-barbarossa", Tutorial("axis", 1)
_SPENDING = (
    "Spending",
    "Each turn a power collects MSP from its cities, and buys corps, air units and ships with them. One purchase may "
    "overdraw the treasury, but what is lacking costs double. The Economy tab has every price.",
    "Buy a corps if you can afford one, and then stop buying.",
)
_AIR = (
    "Air support",
    "The sides take turns to send face-down air units to the declared battles. Fighters fight it out first, and the "
    "side whose Bombers get through modifies the die.",
    "Send your air units to the battles that matter most.",
)
_LOSSES = (
    "Losses",
    "A result such as 1/2 gives the steps that the attacker and the defender lose. The defender may take up to half of "
    "its losses as hexes of retreat. An army turns over at its first loss, and shrinks to a corps at its second.",
    "Take losses from your weakest units, which are the cheapest to replace.",
)
_LESSONS = {
    "set up": (
        "The war in the east",
        "You need the four starred cities, and a Soviet collapse. Armies have a dark band and corps a pale one. The "
        "left figure is strength, and the right one is movement.",
        "Keep the set-up that is shown.",
    ),
    "purchase": _SPENDING,
    "place": _SPENDING,
    "research": (
        "Technology",
        "A level of infantry or tank technology adds to every stack that has such an army, for the rest of the war.",
        "Buy a level when the treasury covers it.",
    ),
    "combine": (
        "Armies",
        "Armies and HQs are never bought. Corps that stand together combine into them, and a corps restores a "
        "reduced army.",
        "Build up what is offered, since an army is stronger than its corps.",
    ),
    "move": (
        "Moving",
        "Drag a stack, or click it and then a hex. A unit stops when it enters an enemy Zone of Control. It needs a "
        "railway, or an HQ near one, for supply, and an orange hex warns where it would have none.",
        "Put two armies beside a weak enemy, with other stacks on its flanks. Then press End movement.",
    ),
    "attack": (
        "Declaring attacks",
        "Only one stack attacks a hex. Your other stacks beside it each add a flank bonus, if they are free and touch "
        "no other enemy. The difference in strength is the column, which each red hex shows.",
        "No good attack is left, so go on.",
    ),
    "commit air": _AIR,
    "air target": _AIR,
    "next battle": (
        "The battles",
        "You choose the order in which the attacks are resolved.",
        "Press the blue button.",
    ),
    "support": (
        "Headquarters",
        "An HQ within range adds its strength to one battle in a phase, and shares the result.",
        "Use it, unless a later battle needs it more.",
    ),
    "lose step": _LOSSES,
    "give ground": _LOSSES,
    "advance": (
        "Advancing",
        "The winner may enter the empty hex. In clear weather armor may go farther, and attack again in Follow-Up "
        "Combat.",
        "Press Advance all.",
    ),
    "strategic move": (
        "Strategic Moves",
        "A few units can go any distance by rail, for 5 MSP each. That is how new corps reach the front.",
        "Send a corps forward from Germany, or make no move.",
    ),
}
_END = (
    "The end of the lesson",
    "That was a whole turn. Keep your HQs near the railways as you advance, and remember that mud and snow come every "
    "autumn.",
    "Play on, or start The Great Crusade, which adds the war at sea and invasions.",
)


def lesson(view: SupremeView, selection: Selection) -> Json | None:
    turns = view._state.turn - view._rules.board.first_turn
    found = _LESSONS.get(view.decision_kind or "") if turns == 0 else _END if turns == 1 else None
    if found is None or not view.faction == view.to_move == TUTORIAL.faction:
        return None
    (title, text, advice), hex_ = found, None
    if view.decision_kind == "attack" and turns == 0:
        targets = filter(None, (view.action(number).hex for number in view.legal_actions()))
        best = max(map(view.odds, targets), key=lambda odds: odds.column)
        if not is_rash(best):
            hex_, advice = best.hex, f"Attack {view._rules.names.describe(best.hex)}, on column {column(best)}."
    return {"title": title, "text": f"{text} Suggestion: {advice}", "advice": advice, "hex": hex_}
