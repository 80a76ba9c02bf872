"""The kernels that play and describe games, written once and compiled for each game.

A template under `@hook` stands for one of the game's own kernels, which may take any of its parameters. The template's
body is what happens in a game that has none.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from tkenv.engine.actions import Choices, collect, offer
from tkenv.engine.agenda import Frame, pop
from tkenv.engine.dice import renew
from tkenv.engine.log import HIGH_WATER, Log
from tkenv.engine.parts import Features, History, Referee, Seats, Shortcuts
from tkenv.engine.steps import MAX_STEPS, Steps
from tkenv.engine.summary import (
    DECISION,
    DECISION_KIND,
    GAME_OVER,
    LOG_FULL,
    NEEDS_PYTHON,
    PENDING,
    PLAYED,
    PYTHON_STEP,
    TO_MOVE,
    keep_choices,
)
from tkenv.jit.kernels import Floats, Int32s, Int32Table, Int64s
from tkenv.jit.memory import overwrite
from tkenv.jit.records import NONE
from tkenv.jit.templates import Hook, Specialiser

Board = Annotated[Any, "board"]
State = Annotated[Any, "state"]
Scratch = Annotated[Any, "scratch"]
ShortcutTables = Annotated[Any, "shortcut_tables"]
Watch = Annotated[Any, "watch"]
Tables = Annotated[Any, "tables"]
Memory = Annotated[Any, "memory"]
Context = Annotated[Any, "context"]
Row = Annotated[Any, "row"]
Overview = Annotated[Any, "overview"]
Piece = Annotated[Any, "piece"]

_IN_PYTHON, _PROCEDURE = -1, 0  # in place of the number of actions from which a step asks
_OF_A_STEP = ("board", "state", "scratch", "frame", "faction", "side", "unit", "place", "amount")


def _dispatchers(game: Specialiser, steps: Steps, shortcuts: Shortcuts) -> tuple[Hook, Hook]:
    """Two kernels that call those of the step in progress. Their source is a chain of `if step == ...`."""
    namespace: dict[str, Any] = {"offer": offer, "pop": pop}

    def calls(hook: Hook | tuple[int, ...] | None, *more: str) -> tuple[str, ...]:
        if isinstance(hook, tuple):
            return tuple(f"offer(scratch.offers, {int(option)})" for option in hook)
        return () if hook is None else (game.call(hook, (*_OF_A_STEP, *more), namespace),)

    def chain(bodies: dict[tuple[str, ...], list[int]]) -> list[str]:
        lines = [f"{name} = int(frame.{name})" for name in ("step", "faction", "unit", "place", "amount")]
        lines.append("side = faction")
        for number, (body, served) in enumerate(bodies.items()):
            lines.append(f"{'elif' if number else 'if'} {' or '.join(f'step == {each}' for each in served)}:")
            lines += [f"    {line}" for line in body]
        return lines

    offers, effects = defaultdict(list), defaultdict(list)
    for step, each in sorted(steps.compiled.items()):
        effects[*["pop(state.agenda)"] * each.once, *calls(each.apply, "action", "picked", "hex_")].append(step)
        if each.offer is not None:
            offers[calls(each.offer)].append(step)
    first = "".join(f"{first} if action >= {first} else " for first in sorted(steps.space.firsts.values())[:0:-1])

    def offer_actions(board: Board, state: State, scratch: Scratch, frame: Frame) -> None: ...

    def apply_step(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None: ...

    offering = [*calls(shortcuts.before_offer), *chain(offers), *calls(shortcuts.after_offer)]
    applying = [f"picked = hex_ = action - ({first}0)", *chain(effects)]
    return game.written(offer_actions, offering, namespace), game.written(apply_step, applying, namespace)


def run_kernel(game: Specialiser, steps: Steps, shortcuts: Shortcuts) -> Hook:
    offer_actions, apply_step = _dispatchers(game, steps, shortcuts)
    asks_from = np.full(MAX_STEPS, _IN_PYTHON, np.int8)
    asks_from[list(steps.compiled)] = [each.least for each in steps.compiled.values()]

    @game.hook(shortcuts.before_run)
    def before_run(scratch: Scratch) -> None: ...

    @game.large_kernel
    def run(board: Board, state: State, scratch: Scratch, action: int) -> int:
        """Apply a legal action, unless it is NONE, and play on. Returns why it stopped.

        At a DECISION its actions are in `scratch.choices`.
        """
        before_run(scratch)
        while not state.over:
            frame = state.agenda.frames[state.agenda.depth - 1]
            least, scratch.choices.count = asks_from[frame.step], 0
            if frame.task != 0 or least == _IN_PYTHON:
                scratch.pending = action
                return PYTHON_STEP
            if action == NONE and scratch.log.count > HIGH_WATER:
                return LOG_FULL
            if action != NONE or least == _PROCEDURE:
                apply_step(board, state, scratch, frame, action)
                action = NONE
                continue
            offer_actions(board, state, scratch, frame)
            collect(scratch.offers, scratch.choices)
            if scratch.choices.count >= least:
                return DECISION
            if scratch.choices.count == 1:
                action = scratch.choices.actions[0]
            else:
                pop(state.agenda)
        scratch.choices.count = 0
        return GAME_OVER

    return run


def step_kernel(game: Specialiser, run: Hook, shortcuts: Shortcuts) -> Hook:
    @game.hook(shortcuts.prefetch)
    def prefetch_games(
        states: Sequence[State], legal: Sequence[Choices], which: Int64s, actions: Int64s, index: int
    ) -> None:
        """Before the game at `which[index]` plays, if another follows it."""

    @game.hook(shortcuts.play_task)
    def play_task(board: Board, shortcut_tables: ShortcutTables, state: State, scratch: Scratch) -> int:
        """The step on top is in Python. Returns PLAYED, DECISION, or PYTHON_STEP if it has changed nothing."""
        return PYTHON_STEP

    @game.kernel
    def step_games(
        board: Board,
        shortcut_tables: ShortcutTables,
        seats: Seats,
        states: Sequence[State],
        legal: Sequence[Choices],
        summary: Int32Table,
        scratch: Scratch,
        which: Int64s,
        actions: Int64s,
    ) -> int:
        """Returns how many games have stopped at a step that is written in Python."""
        waiting = 0
        for index in range(len(which)):
            slot, action, status = which[index], actions[index], LOG_FULL
            state = states[slot]
            if index + 1 < len(which):
                prefetch_games(states, legal, which, actions, index)
            while status == LOG_FULL or status == PLAYED:
                if status == LOG_FULL:
                    scratch.log.count = 0
                status, action = run(board, state, scratch, action), NONE
                if status == PYTHON_STEP:
                    status = play_task(board, shortcut_tables, state, scratch)
            keep_choices(scratch.choices, legal[slot], summary, slot)
            if status == DECISION:
                frame = state.agenda.frames[state.agenda.depth - 1]
                summary[TO_MOVE, slot], summary[DECISION_KIND, slot] = seats.of[frame.faction], frame.step
            else:
                summary[TO_MOVE, slot] = NONE if status == GAME_OVER else NEEDS_PYTHON
                summary[DECISION_KIND, slot], summary[PENDING, slot] = NONE, scratch.pending
                waiting += status != GAME_OVER
        return waiting

    return step_games


def progress_kernels(
    game: Specialiser, score: Hook, own_clock: Hook | None, own_count: Hook | None, factions: int, segments: int
) -> tuple[Hook, Hook]:
    @game.hook(own_clock)
    def clock(state: State) -> tuple[int, int]:
        """The faction turn, counted from 0, and a number that rises with each phase."""
        faction_turn = factions * state.turn + state.phasing
        return faction_turn, faction_turn * segments + state.segment

    @game.hook(own_count)
    def count_steps(board: Board, state: State, steps: Int32s) -> None:
        """Add the material of each of the scenario's factions."""

    @game.kernel
    def measure(
        board: Board,
        states: Sequence[State],
        which: Int64s,
        turns: Int32s,
        scores: Floats,
        steps: Int32Table,
        phases: Int32s,
        rolls: Int32s,
    ) -> None:
        for index in range(len(which)):
            state = states[which[index]]
            turns[index], phases[index] = clock(state)
            scores[index], rolls[index] = score(board, state), state.dice.rolls
            count_steps(board, state, steps[index])

    return clock, measure


def referee_kernels(game: Specialiser, referee: Referee, score: Hook, step_games: Hook) -> tuple[Hook, Hook]:
    @game.hook(referee.read_log)
    def read_log(
        board: Board, state: State, log: Log, scratch: Scratch, history: History, watch: Watch, chooser: int
    ) -> None:
        """After each action. `chooser` is the faction that took it, or NONE. `scratch` is not that of the log."""

    @game.hook(referee.read_position)
    def read_position(board: Board, state: State, history: History, watch: Watch, ended: int) -> None:
        """At each decision. Kernels do not stop between turns, so it is told how many have just `ended`."""

    @game.kernel
    def read_game(
        board: Board, state: State, log: Log, spare: Scratch, history: History, watch: Watch, chooser: int, waits: bool
    ) -> None:
        read_log(board, state, log, spare, history, watch, chooser)
        if waits:
            ended = state.turn + state.over - history.first_turn - history.turns
            read_position(board, state, history, watch, ended)
            for _ in range(ended):
                history.scores[history.turns] = score(board, state)
                history.turns += 1

    @game.kernel
    def step_and_read(
        board: Board,
        shortcut_tables: ShortcutTables,
        seats: Seats,
        states: Sequence[State],
        legal: Sequence[Choices],
        summary: Int32Table,
        scratch: Scratch,
        which: Int64s,
        actions: Int64s,
        spare: Scratch,
        histories: Sequence[History],
        watches: Sequence[Watch],
    ) -> int:
        """As `step_games`, but a game at a time, since each game's log overwrites the last one's."""
        waiting = 0
        for index in range(len(which)):
            slot, one, action = which[index], which[index : index + 1], actions[index : index + 1]
            state = states[slot]
            chooser = NONE if action[0] == NONE else state.agenda.frames[state.agenda.depth - 1].faction
            in_python = step_games(board, shortcut_tables, seats, states, legal, summary, scratch, one, action)
            read_game(board, state, scratch.log, spare, histories[slot], watches[slot], chooser, in_python == 0)
            waiting += in_python
        return waiting

    return read_game, step_and_read


def feature_kernel(game: Specialiser, features: Features) -> Hook:
    @game.hook(features.prefetch)
    def prefetch_features(board: Board, tables: Tables, state: State, memory: Memory, later: State) -> None:
        """`state` is the next game to be described, and `later` the one after it."""

    @game.hook(features.write)
    def write_features(
        board: Board,
        tables: Tables,
        state: State,
        memory: Memory,
        scratch: Scratch,
        context: Context,
        actions: Int32s,
        rows: Sequence[Row],
        overview: Overview,
    ) -> None:
        """Fill in the overview and a row for each action, of which there may be none. They hold rubbish till then."""

    @game.kernel
    def write_batch_features(
        board: Board,
        tables: Tables,
        states: Sequence[State],
        memories: Sequence[Memory],
        scratch: Scratch,
        context: Context,
        which: Int64s,
        actions: Int32s,
        offsets: Int64s,
        rows: Sequence[Row],
        overviews: Sequence[Overview],
    ) -> None:
        for index in range(len(which)):
            slot, start, stop = which[index], offsets[index], offsets[index + 1]
            if index + 1 < len(which):
                following, later = which[index + 1], which[min(index + 2, len(which) - 1)]
                prefetch_features(board, tables, states[following], memories[following], states[later])
            state, memory, overview = states[slot], memories[slot], overviews[index]
            write_features(
                board, tables, state, memory, scratch, context, actions[start:stop], rows[start:stop], overview
            )

    return write_batch_features


def copy_kernel(game: Specialiser) -> Hook:
    @game.kernel
    def copy_games(
        states: Sequence[State],
        legal: Sequence[Choices],
        summary: Int32Table,
        to_states: Sequence[State],
        to_legal: Sequence[Choices],
        to_summary: Int32Table,
        sources: Int64s,
        targets: Int64s,
        seeds: Int64s,
    ) -> None:
        """The copies get new dice if there are `seeds`."""
        for index in range(len(sources)):
            source, target = sources[index], targets[index]
            overwrite(to_states[target], states[source])
            keep_choices(legal[source], to_legal[target], to_summary, target)
            for row in range(len(summary)):
                to_summary[row, target] = summary[row, source]
            if len(seeds):
                renew(to_states[target].dice, seeds[index])

    return copy_games
