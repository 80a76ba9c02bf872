"""Checks on the agenda of a position that came from a file: every step has the arguments that it will use."""

from tkenv.engine.agenda import MAX_DEPTH, Frame
from tkenv.engine.words import word
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.runner import TASK_NAMES, current_menu
from tkenv.games.totaler_krieg.politics.script import script_of
from tkenv.games.totaler_krieg.politics.tasks import TASKS, TaskArgs
from tkenv.games.totaler_krieg.rules.terms import (
    CONVOYS,
    FIRST_POLITICAL_DECISION,
    FIRST_PROCEDURE,
    FIRST_PYTHON_STEP,
    NOWHERE,
    NUM_FACTIONS,
    NUM_HEXES,
    NUM_MARKER_KINDS,
    ON_STATION,
    POOL,
    USED,
    WESTERN,
    Mode,
    PostureBox,
    Segment,
    Step,
    War,
)
from tkenv.jit.records import NONE

_DEEPEST = MAX_DEPTH - 12  # the kernels need the rest
_LAST_STEPS = (Step.CLOSE_SEGMENT, Step.OPEN_SEGMENT, Step.END_TURN)
_ANY_AMOUNT, _ANY_PLACE = range(100), range(NOWHERE + 1)
_HEXES, _IN_PLAY, _CONVOYS = range(NUM_HEXES), range(POOL), range(CONVOYS, USED)

_STEPS_ABOUT_A_UNIT = {
    Step.PLACE_REPLACEMENT, Step.CONTEST, Step.LAND_AIR, Step.COMBINE_PART, Step.CONVERT_FROM, Step.TAKE_PART,
    Step.CHOOSE_REMNANT, Step.CHOOSE_UNIT, Step.CHOOSE_SUPPORT, Step.CONVOY_MODE, Step.ESCORT, Step.FACE_BEACHHEAD,
    Step.PLACE_STRIKE, Step.BOMB_MARKER, Step.KEEP_BEACHHEAD, Step.GO_ASHORE, Step.DROP_ZONE, Step.CHOOSE_CONVOY,
    Step.SAIL, Step.TRACK_ELIMINATED,
}  # fmt: skip
_STEP_PLACES = {
    Step.CONVOY_MODE: range(ON_STATION, USED),
    Step.ESCORT: range(ON_STATION, USED),
    Step.CONTEST: range(NOWHERE),
    Step.LAND_AIR: range(NOWHERE),
    **dict.fromkeys((Step.FACE_BEACHHEAD, Step.PLACE_STRIKE, Step.BOMB_MARKER), _HEXES),
    **dict.fromkeys((Step.KEEP_BEACHHEAD, Step.GO_ASHORE), _HEXES),
    **dict.fromkeys((Step.SAIL, Step.CHOOSE_CONVOY, Step.TAKE_PART, Step.CHOOSE_DETACHMENT), _IN_PLAY),
}
_STEP_AMOUNTS = {
    Step.COMBINE_PART: range(3),
    Step.TAKE_PART: range(3),
    Step.CONTEST: range(2),
    Step.LAND_AIR: range(2),
    Step.PLACE_MARKER: range(NUM_MARKER_KINDS * NUM_FACTIONS),
    Step.DELAY_SUPPORT: range(NUM_FACTIONS),
}

TASKS_ABOUT_A_UNIT = {
    "break up", "choose annexation", "choose japanese enemy", "direct lend lease", "japan threatens britain",
    "marker arrives", "pacific limited war", "pacific total war", "place partisan base", "place reinforcement",
    "post border guard", "rally reserve", "review lend lease", "set up convoy", "set up convoy mode", "set up unit",
    "shortages set in", "station rump unit", "take step", "withdraw component",
}  # fmt: skip
TASKS_ABOUT_A_COUNTRY = {
    "activate", "answer occupation", "attack neighbour", "break down occupiers", "choose alignment", "conquer",
    "disarm host", "go to war", "intern occupiers", "join liberator", "knock out", "lay down arms", "liberate",
    "mobilization roll", "offer no occupation", "rally reserve", "reactivate", "remove obstacle", "set up country",
    "set up the rest", "set up unit", "sway from capital", "unmark spared units", "use influence", "use mobilization",
}  # fmt: skip
TASK_PLACES = {
    "set up convoy mode": _CONVOYS,
    "withdraw component": range(NOWHERE),
    **dict.fromkeys(("choose allied step", "choose bomb victim", "choose garrison", "suffer sabotage"), _IN_PLAY),
}


def task_amounts(europe: Europe) -> dict[str, range]:
    """The tasks whose `amount` is an index, and what it may be."""
    script = script_of(europe)
    indexes = {
        (
            "perform effect", "select friend", "select target", "act on selection", "choose alternative",
            "give up card",
        ): range(len(script.lines)),
        ("roll table",): range(NONE, len(script.tables)),
        ("diplomatic success", "roll for influence", "stir area"): range(NONE, len(europe.pack.cards.area_tables)),
        ("production success",): range(len(script.cards)),
        ("change truce", "reconsider truce", "successful challenge", "follow up challenge"): range(len(PostureBox)),
        ("failure", "choose who places failure", "choose who fails"): range(1, NUM_MARKER_KINDS),
        ("reduce truces", "hold peace talks"): range(WESTERN, NUM_FACTIONS),
        ("take civil war city", "settle civil war"): range(2),
        ("start war",): range(len(War)),
    }  # fmt: skip
    return {name: amounts for names, amounts in indexes.items() for name in names}


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def check_agenda(europe: Europe) -> None:
    agenda, amounts = europe.state.agenda, task_amounts(europe)
    require(0 <= agenda.depth <= _DEEPEST, "the agenda is too deep")
    frames = agenda.frames[: agenda.depth]
    require(europe.state.over or (bool(frames) and frames[0].step in _LAST_STEPS), "the agenda has no end")
    require(all(frame.step not in _LAST_STEPS for frame in frames[1:]), "the agenda has two ends")
    fighting = europe.state.segment in (Segment.BLITZ_COMBAT, Segment.REGULAR_COMBAT)
    attacks = [frame for frame in frames if frame.step == Step.ATTACK and frame.mode != Mode.MANDATED]
    require(fighting or not attacks, "there is combat outside its segments")
    require(all(frame.faction == europe.state.phasing for frame in attacks), "a faction attacks out of turn")
    for frame in frames:
        require(NONE not in (frame.step, frame.mode, frame.task, frame.place), "a step on the agenda is incomplete")
        in_play = frame.faction != NONE and bool(europe.board.plays[frame.faction])
        require(in_play, "a step belongs to no faction in play")
        args = TaskArgs(frame.faction, frame.country, frame.land, frame.unit, frame.place, frame.amount)
        if name := TASK_NAMES[frame.task]:
            require(frame.step == TASKS[name].step, f"the step {name!r} is of the wrong kind")
            _check_task(name, args, amounts)
        elif frame.step >= FIRST_PYTHON_STEP:
            _check_task(word(Step(frame.step)), args, amounts)
        else:
            _check_compiled(frame)


def _check_compiled(frame: Frame) -> None:
    step = Step(frame.step)
    name, political = word(step), FIRST_POLITICAL_DECISION <= step < FIRST_PROCEDURE
    require(not political and step != Step.OPEN_BEACHHEAD, f"the step {name!r} names no task")
    needs_unit = step in _STEPS_ABOUT_A_UNIT or frame.mode == Mode.CHOSEN
    require(frame.unit != NONE or not needs_unit, f"the step {name!r} names no unit")
    require(frame.place in _STEP_PLACES.get(step, _ANY_PLACE), f"the step {name!r} has the wrong kind of place")
    require(frame.amount in _STEP_AMOUNTS.get(step, _ANY_AMOUNT), f"the amount of the step {name!r} is out of range")


def _check_task(name: str, args: TaskArgs, amounts: dict[str, range]) -> None:
    require(name in TASKS, f"the step {name!r} names no task")
    if name == "align":  # its place is the number of the task that waits for it
        waiting = TASK_NAMES.get(args.place, "")
        require(args.country > 0 and waiting not in ("", name), "the step 'align' names no country, or no task")
        name, args = waiting, args._replace(place=NOWHERE)
    require(args.unit != NONE or name not in TASKS_ABOUT_A_UNIT, f"the step {name!r} names no unit")
    require(args.country > 0 or name not in TASKS_ABOUT_A_COUNTRY, f"the step {name!r} names no country")
    require(args.place in TASK_PLACES.get(name, _ANY_PLACE), f"the step {name!r} has the wrong kind of place")
    require(args.amount in amounts.get(name, _ANY_AMOUNT), f"the amount of the step {name!r} is out of range")


def check_question(europe: Europe) -> None:
    """A political decision on top of the agenda must be one that can be put. The position's index must be sound."""
    agenda = europe.state.agenda
    if europe.state.over or not (frame := agenda.frames[agenda.depth - 1]).task or frame.step >= FIRST_PROCEDURE:
        return
    try:
        current_menu(europe)
    except (LookupError, StopIteration, ValueError):
        raise ValueError(f"the question {TASK_NAMES[frame.task]!r} does not fit the position") from None
