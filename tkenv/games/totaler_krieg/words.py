"""Decisions and actions in plain words."""

from tkenv.engine.agenda import top
from tkenv.engine.ruleset import Action
from tkenv.engine.words import word
from tkenv.games.totaler_krieg.pack.names import Names
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import NUM_MARKER_KINDS, MarkerKind, Mode, Result, Segment, Step
from tkenv.jit.records import NONE

_PLACING = {
    "elsewhere": "Place {unit} away from the enemy",
    "stay": "Hold {unit} back, and go on to the next",
    "another unit": "Place another unit first",
    "done": "Keep the remaining support units and convoys",
}
_MOBILE = "Use Airmobile Doctrine for a Mobile Defense (14.2)"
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
        "You may send one enemy support unit to the Delay Box (15.14).",
        {"unit": "Send {it} to the Delay Box", "done": "Send none"},
    ),
    Step.PLACE_AIR: (
        "Place {unit} within three hexes of an Air Base, or On Station near a Naval Base (2.2.3.1).",
        {"hex": "Fly {unit} to {it}", **_PLACING},
    ),
    Step.PLACE_FLEET: ("Place {unit} within reach of its bases (2.2.3.1).", {"hex": "Send {unit} to {it}", **_PLACING}),
    Step.PLACE_CONVOY: ("Place {unit} in a Convoys Box (2.2.3.6).", {"hex": "Place {unit} in {it}", **_PLACING}),
    Step.CHOOSE_SUPPORT: ("Choose the support unit or convoy to place.", {"unit": "Place {it}"}),
    Step.CONTEST: (
        "{unit} is being placed in {place}. Contest it, sending both units to a Delay Box? (2.2.3.2)",
        {"unit": "Contest with {it}", "done": "Let it through"},
    ),
    Step.CONVOY_MODE: (
        "Choose what {unit} carries in {place} (2.2.3.6).",
        {"troops": "Carry troops", "supply": "Carry supply"},
    ),
    Step.ESCORT: (
        "{unit} may stay in {place}, closing enemy ports, or carry troops as an escort (2.2.3.6).",
        {"stay": "Keep {unit} On Station", "escort": "Make {unit} an Escort Troop Convoy"},
    ),
    Step.FACE_BEACHHEAD: (
        "Choose the shore for a Beachhead that {unit} opens in {place} (2.2.3.4).",
        {"hex": "Point the Beachhead to {it}", "stay": "Keep {unit} in {place}, without a Beachhead"},
    ),
    Step.PLACE_STRIKE: (
        "Place the CV Strike of {unit} within one hex of {place} (2.2.3.1).",
        {"hex": "Fly the CV Strike to {it}"},
    ),
    Step.BOMB_MARKER: (
        "{unit} may send the enemy marker in {place} to the Delay Box (2.2.3.5).",
        {"unit": "Send {it} to the Delay Box", "done": "Leave the marker there"},
    ),
    Step.RAID: (
        "You may send out the Surface Raiders, which the West must match with two support units (14.33).",
        {"accept": "Send out the Surface Raiders", "done": "Keep the Surface Raiders"},
    ),
    Step.MATCH_RAIDERS: (
        "Choose a support unit to match the Surface Raiders. It goes to a Delay Box (14.33).",
        {"unit": "Send {it} after the raiders"},
    ),
    Step.KEEP_BEACHHEAD: (
        "Keep the Beachhead in {at}? Units left at sea without one are eliminated (2.2.2, 2.2.5).",
        {"stay": "Keep the Beachhead", "pick up": "Pick up the Beachhead"},
    ),
    Step.GO_ASHORE: (
        "Units on the Beachhead in {at} may go ashore in {place} ({landing}).",
        {"unit": "Land {it} in {place}", "everything": "Land all that can", "done": "Land no more units"},
    ),
    Step.AIRDROP: (
        "Choose a unit to make an Airdrop (4.1.1).",
        {"unit": "Drop {it}", "done": "Make no more Airdrops"},
    ),
    Step.DROP_ZONE: ("Drop {unit} within two hexes of {at} (4.1.1).", {"hex": "Drop {unit} in {it}"}),
    Step.AIRDROP_LANDING: (
        "{unit} goes to the Delay Box. An infantry unit may take its place in {place} (4.1.4).",
        {"unit": "Land {it} in {place}", "done": "Land nothing"},
    ),
    Step.CHOOSE_CONVOY: (
        "Choose the convoy that carries {unit} into {place} (3.1.2).",
        {"unit": "Carry {unit} with {it}"},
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
    Step.ATTACK: ("Choose a hex to attack ({occasion}).", {"hex": "Attack {it}", "done": "Make no more attacks"}),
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
        {
            "hex": "Retreat from {place} to {it}",
            "lose step": "Lose a step in place of one hex of retreat",
            "mobile defence": _MOBILE,
        },
    ),
    Step.LOSE_STEP: (
        "Choose a unit to lose a step (4.2.6).",
        {"unit": "Take a step from {it}", "mobile defence": _MOBILE},
    ),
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
_CARRIER = (
    "Choose the side on which {unit} fights (2.2.3.2, 14.33).",
    {
        "first": "Fight as a CV Strike, and go to the Delay Box",
        "second": "Fight as a CV Fleet, and go to the Naval Warfare Delay Box",
    },
)


def _phrases(state: State) -> tuple[str, dict[str, str]]:
    frame = top(state.agenda)
    carrier = frame.step in (Step.CONTEST, Step.MATCH_RAIDERS) and frame.mode == Mode.CHOSEN
    return _CARRIER if carrier else _PHRASES[Step(frame.step)]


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
        landing="2.2.2: any that stay risk elimination" if frame.mode == Mode.INLAND else "4.1.3",
        occasion="a Mandated Offensive, with armor: 15.20"
        if frame.mode == Mode.MANDATED
        else word(Segment(state.segment)),
        result=Result(state.battle.result).name.title(),
        segment=word(Segment(state.segment)),
    )


def prompt(names: Names, state: State) -> str:
    return "The game is over." if state.over else _fill(_phrases(state)[0], names, state)


def describe(names: Names, state: State, action: Action) -> str:
    it = names.describe_place(names.anywhere(action.hex)) if action.hex else action.unit or action.country or ""
    return _fill(_phrases(state)[1][action.option or action.kind], names, state, it)
