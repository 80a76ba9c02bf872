"""Decisions and actions in plain words."""

from tkenv.core.agenda import top
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.pack.names import Names, word
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import NUM_MARKER_KINDS, MarkerKind, Result, Segment, Step
from tkenv.ruleset import Action

# For each decision: its prompt, then what each action means, by the kind of thing picked or by the option's name.
# {unit} and {place} are what the decision is about; {it} is the thing picked.
_PHRASES: dict[Step, tuple[str, dict[str, str]]] = {
    Step.LOGISTICS: (
        "Place or pick up one Logistics marker (1.2.1).",
        {"hex": "Place a Logistics marker in {it}", "unit": "Pick up {it}", "done": "Leave the markers as they are"},
    ),
    Step.TAKE_REPLACEMENT: (
        "Choose a unit to take as a replacement (1.3.3).",
        {"unit": "Take {it}", "done": "Give up the remaining replacements"},
    ),
    Step.PLACE_REPLACEMENT: ("Place {unit} (1.3.4).", {"hex": "Place {unit} in {it}"}),
    Step.CHOOSE_FACTION: (
        "Choose which enemy places your Failure marker (15.14).",
        {"western": "Let the West place it", "soviet": "Let the Soviets place it"},
    ),
    Step.PLACE_MARKER: (
        "Place a {marker} marker.",
        {
            "hex": "Place the {marker} marker in {it}",
            "elsewhere": "Place it away from the enemy",
            "done": "Leave the marker unused",
        },
    ),
    Step.DELAY_SUPPORT: (
        "You may send one enemy air unit to the Delay Box (15.14).",
        {"unit": "Send {it} to the Delay Box", "done": "Send none"},
    ),
    Step.PLACE_AIR: (
        "Place {unit} within three hexes of an Air Base (2.2.3.1).",
        {
            "hex": "Fly {unit} to {it}",
            "elsewhere": "Place {unit} away from the enemy",
            "another unit": "Place another air unit first",
            "done": "Keep the remaining air units",
        },
    ),
    Step.CHOOSE_SUPPORT: ("Choose the air unit to place.", {"unit": "Place {it}"}),
    Step.CONTEST: (
        "{unit} is flying to {place}. Contest it, sending both air units to the Delay Box? (2.2.3.2)",
        {"unit": "Contest with {it}", "done": "Let it through"},
    ),
    Step.COMBINE: ("Choose a unit to build up (2.3.1).", {"unit": "Build up {it}", "done": "Finish combining"}),
    Step.COMBINE_PART: ("Choose a one-step unit to merge into {unit} (2.3.1.1).", {"unit": "Merge {it} into {unit}"}),
    Step.CONVERT: (
        "Choose a fortress or garrison to build, or a port-a-fort to flip (2.3.2).",
        {"unit": "Build or flip {it}", "done": "Finish converting"},
    ),
    Step.CONVERT_FROM: ("Choose the unit that becomes {unit} (2.3.2).", {"unit": "Turn {it} into {unit}"}),
    Step.REDUCE: (
        "You may eliminate units (2.3.3), and then break units down (2.3.4).",
        {"eliminate": "Eliminate a unit", "break down": "Break a unit down", "done": "Keep the units as they are"},
    ),
    Step.ELIMINATE: ("Choose the unit to eliminate (2.3.3).", {"unit": "Eliminate {it}"}),
    Step.BREAK_DOWN: ("Choose the unit to break down (2.3.4).", {"unit": "Break down {it}"}),
    Step.TAKE_PART: ("Choose a unit to split off from {unit} (2.3.4.1).", {"unit": "Split {it} off from {unit}"}),
    Step.DETACH: (
        "Place or pick up Detachments (2.3.5).",
        {"hex": "Leave a Detachment in {it}", "unit": "Pick up {it}", "done": "Finish with Detachments"},
    ),
    Step.CHOOSE_DETACHMENT: ("Choose the Detachment for {place} (2.3.5).", {"unit": "Leave {it} in {place}"}),
    Step.MOVE: (
        "Move {unit} from {at} ({segment}).",
        {"hex": "Move {unit} to {it}", "stay": "Keep {unit} in {at}", "another unit": "Move another unit first"},
    ),
    Step.CHOOSE_UNIT: ("Choose the unit to move.", {"unit": "Move {it}"}),
    Step.ATTACK: ("Choose a hex to attack ({segment}).", {"hex": "Attack {it}", "done": "Make no more attacks"}),
    Step.CHOOSE_ATTACKERS: (
        "Choose the units that attack {target} (4.2.1).",
        {"unit": "Add {it} to the attack", "everything": "Attack with everything", "done": "Attack with those chosen"},
    ),
    Step.ATTACK_SUPPORT: (
        "You may support the attack on {target} with an HQ (4.2.1.2).",
        {"unit": "Support the attack with {it}", "done": "Attack without support"},
    ),
    Step.DEFENCE_SUPPORT: (
        "{target} is attacked. You may support it with an HQ, but then it cannot retreat (4.2.1.2).",
        {"unit": "Support the defence with {it}", "done": "Defend without support"},
    ),
    Step.ATTACKER_RESULT: (
        "The attack on {target} gave {result}: retreat one hex or lose a step (4.2.4.1).",
        {"retreat": "Retreat the attackers", "lose step": "Lose a step and stay"},
    ),
    Step.ATTACKER_RETREAT: ("Retreat the attackers from {place} (4.2.5).", {"hex": "Retreat from {place} to {it}"}),
    Step.DEFENDER_RETREAT: (
        "Retreat from {place}, with {amount} to go (4.2.5).",
        {"hex": "Retreat from {place} to {it}", "lose step": "Lose a step in place of one hex of retreat"},
    ),
    Step.LOSE_STEP: ("Choose a unit to lose a step (4.2.6).", {"unit": "Take a step from {it}"}),
    Step.CHOOSE_REMNANT: ("Choose what is left of {unit} (4.2.6.2).", {"unit": "Replace {unit} with {it}"}),
    Step.ADVANCE: (
        "{unit} may advance after the combat in {target} (4.2.7, 4.2.8).",
        {"hex": "Advance {unit} to {it}", "stay": "Keep {unit} in {at}", "another unit": "Advance another unit first"},
    ),
    Step.OVERSTACK: ("{place} is overstacked. Choose a unit to lose a step (9.2).", {"unit": "Take a step from {it}"}),
    Step.CASE_YELLOW: (
        "You may conquer a country through Case Yellow, once in the game (16.2.1).",
        {"country": "Conquer {it}", "done": "Keep Case Yellow for later"},
    ),
}


def _fill(template: str, names: Names, state: State, it: str = "") -> str:
    frame = top(state.agenda)
    return template.format(
        it=it,
        unit="" if frame.unit == NONE else names.counters[frame.unit],
        at="" if frame.unit == NONE else names.describe_place(state.counters[frame.unit].place),
        place=names.describe_place(frame.place),
        target=names.describe_place(state.battle.target),
        amount=frame.amount,
        marker=word(MarkerKind(frame.amount % NUM_MARKER_KINDS)).title() if frame.step == Step.PLACE_MARKER else "",
        result=Result(state.battle.result).name.title(),
        segment=word(Segment(state.segment)),
    )


def prompt(names: Names, state: State) -> str:
    return "The game is over." if state.over else _fill(_PHRASES[Step(top(state.agenda).step)][0], names, state)


def describe(names: Names, state: State, action: Action) -> str:
    it = names.describe_place(names.anywhere(action.hex)) if action.hex else action.unit or action.country or ""
    return _fill(_PHRASES[Step(top(state.agenda).step)][1][action.option or action.kind], names, state, it)
