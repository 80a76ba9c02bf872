"""`tk puzzles`."""

import json
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tkapp import display
from tkapp.commands.options import DecisionSeconds, Json, LoadSeconds

if TYPE_CHECKING:
    from tktraining.puzzles import Puzzle, Result

FORMAT_VERSION = 1
WORST_SHOWN = 3
Results = Mapping[str, Sequence["Result"]]  # by agent


def puzzles(
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help="Names, run folders, checkpoints or bot.py:Class. None: a list."),
    ] = None,
    theme: Annotated[str | None, typer.Option(help="Only the puzzles of this theme.")] = None,
    show: Annotated[
        str | None, typer.Option(metavar="NAME", help="One puzzle: its position, best line and each first mistake.")
    ] = None,
    resets: Annotated[
        int | None, typer.Option(min=1, help="Seeds over which an agent's own chance is averaged; 8 by default.")
    ] = None,
    decision_seconds: DecisionSeconds = None,
    load_seconds: LoadSeconds = None,
    as_json: Json = False,
) -> None:
    """Measure agents' regret on solved positions."""
    from tkenv import TkError
    from tktraining.arena import Limits
    from tktraining.arena.exams import examine
    from tktraining.puzzles import find, shipped
    from tktraining.puzzles.scoring import RESETS

    if theme is not None and show is not None:
        raise TkError("give --theme or --show, not both")
    chosen, resets = shipped(theme) if show is None else [find(show)], resets or RESETS
    seconds = {"decision": decision_seconds, "load": load_seconds}
    limits = Limits(**{name: value for name, value in seconds.items() if value is not None})
    results: Results = {}
    if agents:
        with display.counting("Puzzles") as advance:
            results = examine(agents, chosen, resets, limits, advance, lambda text: display.say(text, error=True))
        chosen = [result.puzzle for result in next(iter(results.values()))]
    if as_json:
        print(json.dumps(_as_data(chosen, results, resets), indent=2))
    elif show is not None:
        _show_puzzle(chosen[0], results)
    elif results:
        _show_regrets(results)
    else:
        _show_list(chosen)


def _mean(results: Sequence["Result"], theme: str | None = None) -> float:
    return fmean(result.regret for result in results if theme in (None, result.puzzle.theme))


def _themes(results: Sequence["Result"]) -> list[str]:
    return list(dict.fromkeys(result.puzzle.theme for result in results))


def _as_data(chosen: Sequence["Puzzle"], results: Results, resets: int) -> dict[str, Any]:
    from tktraining.puzzles import digest, stored, words

    def scored(result: "Result") -> dict[str, Any]:
        return {
            "regret": float(result.regret),
            "value": str(result.value),
            "first_mistake": result.mistake and words.explain(result.puzzle, result.mistake),
            "failure": result.failure,
        }

    return {
        "format_version": FORMAT_VERSION,
        "digest": digest(chosen),
        "resets": resets,
        "puzzles": {
            puzzle.name: {
                "theme": puzzle.theme,
                "title": puzzle.title,
                "faction": puzzle.faction,
                **stored.entry(puzzle),
            }
            for puzzle in chosen
        },
        "agents": {
            name: {
                "regret": _mean(own),
                "themes": {theme: _mean(own, theme) for theme in _themes(own)},
                "puzzles": {result.puzzle.name: scored(result) for result in own},
            }
            for name, own in results.items()
        },
    }


def _say(*lines: str) -> None:
    from tkapp import display
    from tktraining.arena.report.words import printable

    for line in lines:
        display.say(printable(line))


def _show_list(chosen: Sequence["Puzzle"]) -> None:
    from tkapp import display

    display.show_table(["Puzzle", "Play", "Task"], [(puzzle.name, puzzle.faction, puzzle.task) for puzzle in chosen])
    _say("Score an agent with `tk puzzles AGENT`, or see one puzzle with `tk puzzles --show NAME`.")


def _show_regrets(results: Results) -> None:
    from tkapp import display
    from tktraining.arena.report.words import printable
    from tktraining.puzzles import digest

    first = next(iter(results.values()))
    themes, ranked = _themes(first), sorted(results.items(), key=lambda item: _mean(item[1]))
    rows = [
        [
            printable(name),
            f"{_mean(own):.3f}",
            f"{sum(result.regret == 0 for result in own)}/{len(own)}",
            *(f"{_mean(own, theme):.2f}" for theme in themes),
        ]
        for name, own in ranked
    ]
    display.show_table(["Agent", "Regret", "Solved", *(theme.replace("-", " ") for theme in themes)], rows)
    _say(f"Regret is 0 for perfect play and 1 for the worst. Digest: {digest([result.puzzle for result in first])}.")
    for name, own in ranked:
        worst = sorted(own, key=lambda result: (-result.regret, result.failure is None))[:WORST_SHOWN]
        if worst[0].regret:
            _say("", f"Worst for {name}:")
            _say(*(f"  {float(each.regret):.2f}  {each.puzzle.name}: {_fault(each)}" for each in worst if each.regret))
        if failures := sum(result.failure is not None for result in own):
            _say(f"  It forfeited {failures} of {len(own)}; --json gives each reason.")


def _fault(result: "Result") -> str:
    from tktraining.puzzles import words

    if result.failure is not None:
        return f"forfeited, as {result.failure}"
    return "perfect play" if result.mistake is None else words.explain(result.puzzle, result.mistake)


def _show_puzzle(puzzle: "Puzzle", results: Results) -> None:
    from tktraining.puzzles import words
    from tktraining.puzzles.catalogue import solution

    root = solution(puzzle).root
    _say(f"{puzzle.title} ({puzzle.name}), {puzzle.faction} to play. {puzzle.task}", "", *words.position(puzzle), "")
    _say(
        f"Expected score for {puzzle.faction}: {words.points(root.value)} with perfect play, "
        f"{words.points(root.random)} at random, {words.points(root.worst)} at worst.",
        f"The idea: {puzzle.idea}",
        "",
        "The best line:",
        *(f"  {sentence}" for sentence in words.tell(puzzle, words.best_line(puzzle))),
    )
    for name, (result,) in results.items():
        _say("", f"{name} scores {words.points(result.value)}, a regret of {float(result.regret):.3f}:")
        if result.mistake is not None and result.failure is None:
            _say(*(f"  {sentence}" for sentence in words.tell(puzzle, result.mistake.line)))
        _say(f"  {_fault(result)}")
    _say("", f"To play it: tk play {display.quote(str(puzzle.path))} --as {puzzle.faction}")
