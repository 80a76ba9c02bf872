"""Checks on the agenda of a position that came from a file: every task has the arguments that it will use."""

from tkenv.engine.integrity import require
from tkenv.engine.tasks import TaskArgs
from tkenv.engine.words import word
from tkenv.jit.records import NONE

from ..politics.europe import Europe
from ..rules.numbering import CONVOYS, NOWHERE, NUM_FACTIONS, POOL, USED
from ..rules.steps import STEPS
from ..rules.terms import NUM_MARKER_KINDS, POLITICAL_DECISIONS, WESTERN, Mode, PostureBox, Segment, Step, War

_LAST_STEPS = (Step.CLOSE_SEGMENT, Step.OPEN_SEGMENT, Step.END_TURN)
_PLACING = (Step.PLACE_AIR, Step.PLACE_FLEET, Step.PLACE_CONVOY)
_MODES: dict[int, tuple[Mode, ...]] = {
    **dict.fromkeys((Step.MOVE, Step.ADVANCE, Step.SAIL, Step.CONTEST, Step.MATCH_RAIDERS), (Mode.CHOSEN,)),
    **dict.fromkeys(_PLACING, (Mode.CHOSEN, Mode.ANYWHERE)),
    Step.PLACE_MARKER: (Mode.ANYWHERE,),
    Step.PLACE_REPLACEMENT: (Mode.COLONIES,),
    Step.REDUCE: (Mode.BREAKING_DOWN,),
    Step.ATTACK: (Mode.MANDATED,),
    Step.DEFENDER_RETREAT: (Mode.MAY_CONVERT, Mode.MOBILE),
    Step.CHOOSE_REMNANT: (Mode.ARMOR_LOST,),
    Step.GO_ASHORE: (Mode.INLAND,),
}
_ANY_AMOUNT, _ANY_PLACE = range(100), range(NOWHERE + 1)
_IN_PLAY, _CONVOYS = range(POOL), range(CONVOYS, USED)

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
    script = europe.script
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


def check_agenda(europe: Europe) -> None:
    agenda, amounts = europe.state.agenda, task_amounts(europe)
    frames = agenda.frames[: agenda.depth]
    require(europe.state.over or frames[0].step in _LAST_STEPS, "the agenda has no end")
    require(all(frame.step not in _LAST_STEPS for frame in frames[1:]), "the agenda has two ends")
    fighting = europe.state.segment in (Segment.BLITZ_COMBAT, Segment.REGULAR_COMBAT)
    attacks = [frame for frame in frames if frame.step == Step.ATTACK and frame.mode != Mode.MANDATED]
    require(fighting or not attacks, "there is combat outside its segments")
    require(all(frame.faction == europe.state.phasing for frame in attacks), "a faction attacks out of turn")
    for frame in frames:
        args = TaskArgs(frame.faction, frame.country, frame.land, frame.unit, frame.place, frame.amount)
        name = word(Step(frame.step))
        if frame.task or frame.step not in STEPS.compiled:
            require(frame.task or frame.step not in POLITICAL_DECISIONS, f"the step {name!r} names no task")
            _check_task(STEPS.task_names[frame.task] or name, args, amounts)
        else:
            require(frame.mode in (Mode.USUAL, *_MODES.get(frame.step, ())), f"the step {name!r} has no such mode")
            chosen = frame.mode == Mode.CHOSEN or (frame.step in _PLACING and frame.mode == Mode.ANYWHERE)
            require(frame.unit != NONE or not chosen, f"the step {name!r} names no unit")


def _check_task(name: str, args: TaskArgs, amounts: dict[str, range]) -> None:
    require(name in STEPS.tasks, f"the step {name!r} names no task")
    if name == "align":  # its place is the number of the task that waits for it
        waiting = STEPS.task_names.get(args.place, "")
        require(args.country > 0 and waiting not in ("", name), "the step 'align' names no country, or no task")
        name, args = waiting, args._replace(place=NOWHERE)
    require(args.unit != NONE or name not in TASKS_ABOUT_A_UNIT, f"the step {name!r} names no unit")
    require(args.country > 0 or name not in TASKS_ABOUT_A_COUNTRY, f"the step {name!r} names no country")
    require(args.place in TASK_PLACES.get(name, _ANY_PLACE), f"the step {name!r} has the wrong kind of place")
    require(args.amount in amounts.get(name, _ANY_AMOUNT), f"the amount of the step {name!r} is out of range")
