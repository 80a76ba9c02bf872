"""What a page and a presenter say to each other, in the shapes that `tkapp/page/protocol.d.ts` names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import Field

from tkenv.engine.events import Combat
from tkenv.files import Spec
from tkenv.play.game import Game
from tkenv.render.markup import ink_on

Json = dict[str, Any]


class Selection(Spec):
    """What the player has picked out. Names that mean nothing in the position are ignored."""

    pieces: tuple[str, ...] = Field(default=(), max_length=64)
    hex: str | None = None


NOTHING = Selection()
GONE = "That choice is no longer on offer."


class Gesture(Spec):
    """A click on a hex, perhaps on a piece in it; or a button; or the clearing of the selection."""

    hex: str | None = None
    piece: str | None = None
    add: bool = False
    afresh: bool = False  # as if nothing were selected
    button: str | None = None
    clear: bool = False


class Response(NamedTuple):
    selection: Selection
    refusal: str | None = None


class Tutorial(NamedTuple):
    faction: str
    seed: int


class Milestone(NamedTuple):
    """A position rebuilt from the log, after `beat` beats. Its dice mean nothing."""

    beat: int
    label: str
    game: Game


def idle_controls(to_move: str | None, selection: Selection) -> Json:
    """`Controls` that offer nothing."""
    prompt = f"The {to_move.title()} side is deciding." if to_move else "The game is over."
    empty: Json = {part: [] for part in ("regions", "cards", "pieces", "buttons", "line", "info", "left", "skipped")}
    empty |= {"sheet": []} | dict.fromkeys(("secret", "odds", "focus", "checklist"))
    return empty | {"prompt": prompt, "selection": selection.model_dump(), "hexes": {}, "draggable": False}


def button(id_: str, label: str, piece: tuple[str, int] | None = None, primary: bool = False, **more: Any) -> Json:
    """`piece` is a counter's name and face."""
    drawn = piece and {"name": piece[0], "face": piece[1]}
    return {"id": id_, "label": label, "primary": primary, "piece": drawn, "pressed": None, **more}


def target(tip: str, tone: str = "go", label: str = "", risks: Sequence[str] = ()) -> Json:
    """A highlighted hex."""
    return {"label": label, "tone": "risky" if risks else tone, "tip": " ".join([tip, *risks])}


def odds_of(odds: Any, place: str, shifts: Mapping[str, tuple[str, str]], **rest: Any) -> Json:
    """`Odds`, from a game's strengths, `shifts` and column. Here `shifts` gives each reason's words and rule."""
    listed = [
        {"reason": shifts[key][0], "columns": shift, "rule": shifts[key][1]} for key, shift in odds.shifts.items()
    ]
    found = {"title": f"Attack on {place}", "attack": odds.attack, "defence": odds.defence, "column": odds.column}
    return found | {"shifts": listed, **rest}


def shown_combat(combat: Combat) -> Json:
    rolls = [
        roll._asdict() | {"modifiers": [{"reason": reason, "amount": amount} for reason, amount in roll.modifiers]}
        for roll in combat.rolls
    ]
    return combat._asdict() | {"rolls": rolls}


def outcomes(results: Sequence[str], meaning: Callable[[str], str], table: str = "") -> Iterator[Json]:
    """The rows of an `Odds`, from the result of each face of a die."""
    for result, group in groupby(enumerate(results, 1), lambda each: each[1]):
        dice = [die for die, _ in group]
        rolls = f"{dice[0]}" + f"-{dice[-1]}" * (len(dice) > 1)
        chance = len(dice) / len(results)
        yield {"table": table, "dice": rolls, "chance": chance, "result": result, "meaning": meaning(result)}


def entry(label: str, note: str, hex_: str | None = None) -> Json:
    """A line of a `Section`."""
    return {"label": label, "note": note, "hex": hex_}


def table(heads: Sequence[str], rows: Iterable[Iterable[object]]) -> Json:
    """The table of a `Section`."""
    return {"heads": list(heads), "rows": [list(map(str, row)) for row in rows]}


def nation_colours(nation: int, colour: str) -> dict[str, str]:
    """Entries of a palette."""
    return {f"--nation-{nation}": colour, f"--on-nation-{nation}": ink_on(colour)}


def overlay(id_: str, label: str, legend: dict[str, str], hexes: dict[str, str]) -> Json:
    entries = [{"colour": colour, "label": meaning} for colour, meaning in legend.items()]
    return {"id": id_, "label": label, "legend": entries, "hexes": hexes}


def unknown_piece(nation: str, place: str, level: int) -> str:
    return f"Unknown ({nation})@{place}/{level}"
