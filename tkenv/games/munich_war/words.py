"""Prompts and actions in words."""

from tkenv.engine.agenda import top
from tkenv.engine.ruleset import Action
from tkenv.games.munich_war.pack.names import Names
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import EDGE, FACTION_NAMES, REINFORCEMENTS, Step
from tkenv.games.munich_war.rules.victory import DECISIVE_FOR_ALLIES, DECISIVE_FOR_AXIS, PAR
from tkenv.jit.records import NONE

SIDES = {"axis": "the Axis", "allied": "the Allies"}
# For each decision: its prompt, and what picking a counter and a hex does.
_STEPS = {
    Step.SET_UP: ("keep the default deployment, or deploy every unit yourself (3.4)", "", ""),
    Step.DEPLOY: ("deploy {unit} (3.4.2)", "", "Deploy {unit} in {hex}"),
    Step.GROUND_AIR: ("storms keep {amount} more air units on the ground (20)", "Ground {picked}", ""),
    Step.CHOOSE_ARRIVAL: ("choose the next reinforcement to place (7.2.2)", "Place {picked}", ""),
    Step.PLACE_ARRIVAL: ("place {unit} (7.2.2)", "", "Place {unit} in {hex}"),
    Step.MOBILIZE: ("spend Replacement Points, which cannot be saved (7.2)", "{purchase} {picked}", ""),
    Step.LAUNCH: ("launch an air mission (16.2)", "Launch {picked}", ""),
    Step.AIR_TARGET: ("choose the target of {unit} (16.3)", "", "Send {unit} to {hex}"),
    Step.AIRLIFT_MISSION: ("will {unit} supply or transport units? (16.10)", "", ""),
    Step.INTERCEPT: ("launch an interception (16.6)", "Intercept with {picked}", ""),
    Step.INTERCEPTION_TARGET: ("choose whom {unit} intercepts (16.6)", "", "Intercept over {hex}"),
    Step.TERROR: ("will {unit} bomb {at}, or wait to support an attack? (16.8)", "", ""),
    Step.TERROR_VICTIM: ("choose the unit that the bombs reduce (16.8.1)", "Reduce {picked}", ""),
    Step.MOVE: ("move {unit} from {at} (8)", "", "Move {unit} to {hex}"),
    Step.CHOOSE_UNIT: ("choose a unit to move (8)", "Move {picked} next", ""),
    Step.RAIL: ("move {unit} by rail (8.6)", "", "Send {unit} by rail to {hex}"),
    Step.FLY: ("fly {unit} to a city (16.10.1)", "", "Fly {unit} to {hex}"),
    Step.SAIL: ("move {unit} by sea (18.2)", "", "Ship {unit} to {hex}"),
    Step.ASSAULT_FROM: ("choose the sea hex from which {unit} assaults (18.2.2)", "", "Assault from {hex}"),
    Step.OVERSTACK: ("{place} is overstacked; eliminate a unit (9.1)", "Eliminate {picked}", ""),
    Step.SEA_SUPPLY: ("{unit} may supply a port's surroundings for combat (18.3)", "", "Land supplies at {hex}"),
    Step.ATTACK: ("choose a hex to attack (11)", "", "Attack {hex}"),
    Step.CHOOSE_ATTACKERS: ("choose the units that attack {battle} (11.4)", "Attack with {picked}", ""),
    Step.CHOOSE_TABLE: ("choose the table for the attack on {battle} (11.7)", "", ""),
    Step.SUPPORT: ("commit support to the attack on {battle} (11.15)", "Commit {picked}", ""),
    Step.LOSE_STEP: ("choose a unit to reduce in the battle for {battle} (11.16)", "Reduce {picked}", ""),
    Step.RETREAT: ("retreat {unit} from {at} (12)", "", "Retreat {unit} to {hex}"),
    Step.ADVANCE: ("{unit} may advance (13)", "", "Advance {unit} to {hex}"),
}
_OPTIONS = {
    "done": "Done",
    "stay": "Stay",
    "another unit": "Move another unit first",
    "waypoint": "Move in stages",
    "rail": "Go by rail",
    "sea": "Go by sea",
    "air": "Go by air",
    "leave map": "Leave the map to the east",
    "elsewhere": "Show every hex in range",
    "everything": "Attack with everything",
    "assault": "Use the Assault table",
    "mobile": "Use the Mobile table",
    "city": "Bomb the city",
    "units": "Bomb the units",
    "supply": "Fly in supplies",
    "transport": "Carry a unit",
    "default deployment": "Keep the default deployment",
    "free deployment": "Deploy freely",
}
_OWN_WORDS = {
    (Step.MOBILIZE, "done"): "End mobilization",
    (Step.LAUNCH, "done"): "Launch no more",
    (Step.INTERCEPT, "done"): "Intercept no more",
    (Step.AIR_TARGET, "stay"): "Stay on the ground",
    (Step.TERROR, "stay"): "Wait to support an attack",
    (Step.SEA_SUPPLY, "done"): "Land no supplies",
    (Step.ATTACK, "done"): "End combat",
    (Step.CHOOSE_ATTACKERS, "done"): "Attack with those chosen",
    (Step.SUPPORT, "done"): "Roll",
    (Step.RETREAT, "stay"): "Hold the fortification",
    (Step.ADVANCE, "stay"): "Do not advance",
}
RESULTS = {
    "AA": "Attacker attrition: one attacker is reduced.",
    "AD": "Attacker defeated: all attackers are reduced, and retreat one hex.",
    "AP": "Attacker panics, and retreats two hexes.",
    "AS": "The attack stalls.",
    "AW": "Attacker withdraws one hex.",
    "AZ": "Attacker disaster: all attackers are eliminated.",
    "BB": "Bloodbath: all defenders are reduced, and as many attackers.",
    "DA": "Defender attrition: one defender is reduced.",
    "DD": "Defender defeated: all defenders are reduced, and retreat one hex.",
    "DP": "Defender panics, and retreats two hexes.",
    "DW": "Defender withdraws one hex.",
    "DZ": "Defender disaster: all defenders are eliminated.",
    "MA": "Mobile assault: one defender is reduced, and all retreat one hex.",
    "MD": "Mobile defence: one mechanized attacker is reduced, and the defenders retreat one hex.",
    "OR": "Overrun: all defenders are reduced, and retreat three hexes.",
}


def victory_level(lead: int) -> str:
    """22.1."""
    if lead > PAR:
        return "Axis Decisive Victory" if lead >= DECISIVE_FOR_AXIS else "Axis Major Victory"
    return "Allied Decisive Victory" if lead <= DECISIVE_FOR_ALLIES else "Allied Marginal Victory"


def _blanks(names: Names, state: State) -> dict[str, object]:
    frame = top(state.agenda)
    unit, at = (
        ("a unit", EDGE) if frame.unit == NONE else (names.counters[frame.unit], state.counters[frame.unit].place)
    )
    places = {"at": at, "place": frame.place, "battle": state.battle.hex}
    return {"unit": unit, "amount": frame.amount} | {
        key: names.describe(names.places[each]) for key, each in places.items()
    }


def prompt(names: Names, state: State) -> str:
    if state.over:
        return "The game is over."
    frame = top(state.agenda)
    words = _STEPS[Step(frame.step)][0]
    words = words.replace(" from {at}", "") if frame.unit == NONE else words
    return f"{FACTION_NAMES[frame.faction].title()}: {words.format(**_blanks(names, state))}"


def describe(names: Names, state: State, action: Action) -> str:
    step = Step(top(state.agenda).step)
    if action.option:
        return _OWN_WORDS.get((step, action.option), _OPTIONS[action.option])
    reserve = action.unit is not None and state.counters[names.counter(action.unit)].place == REINFORCEMENTS
    picks = {
        "picked": action.unit,
        "hex": names.describe(action.hex or ""),
        "purchase": "Mobilize" if reserve else "Refit",
    }
    return _STEPS[step][1 if action.unit else 2].format(**_blanks(names, state), **picks)
