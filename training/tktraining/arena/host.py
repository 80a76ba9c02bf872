"""The agent's side of isolation: its instances, and the concealed positions that they are shown."""

import ctypes
import operator
import random
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

import tkenv
from tkagents import bot_files
from tkagents.neighbours import OUR_PACKAGES
from tkagents.seats import seats_of
from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.jit.records import from_bytes
from tkenv.play.agents import is_batched
from tkenv.play.game import view_of
from tkenv.play.mirror import Mirror
from tktraining.arena.entrants import Entrant

LONGEST_REASON = 500

Seats = dict[str, tuple[str, ...]]


class _NoActionError(Exception):
    """The agent answered, but not with an action."""


class Host:
    """Each public method is a request. Each faction has its own instance, so that allies share no secret."""

    def __init__(self, positions: Any) -> None:
        self._positions = memoryview(positions)
        self._agents: dict[str, Any] = {}
        self._mirrors: dict[str, Mirror] = {}

    def answer(self, request: str, *arguments: Any) -> tuple[str, Any]:
        """("done", a value), or a kind of forfeit and its reason."""
        try:
            return "done", getattr(self, request)(*arguments)
        except _NoActionError as problem:
            return "illegal", str(problem)[:LONGEST_REASON]
        except BaseException as problem:
            return "crash", _reason(request, problem)[:LONGEST_REASON]

    def probe(self, entrant: Entrant, scenarios: Mapping[str, Scenario]) -> tuple[bool, list[str], Seats]:
        """Whether the agent plays in batches, the files of code that loading it has run, and its seats."""
        agent = entrant.load(0)
        if not callable(getattr(agent, "act", None)):
            raise tkenv.AgentError(f"it is a {type(agent).__name__}, which has no act(view)")
        seats = seats_by_scenario(agent, entrant.name, scenarios)
        if entrant.files:
            return is_batched(agent), list(map(str, bot_files.imported_from(entrant.folder))), seats
        file = None if entrant.pickled else getattr(sys.modules.get(type(agent).__module__), "__file__", None)
        return is_batched(agent), [file] if file else [], seats

    def load(self, entrant: Entrant, faction: str, seed: int, afresh: bool) -> None:
        """With `afresh`, a bot's modules run again, so that they carry nothing over from earlier games."""
        if afresh:
            self._agents.clear()
            bot_files.close_folders()
        _seed_globals(seed)
        self._agents[faction] = entrant.load(seed)

    def lay_out(self, scenario: Scenario, labels: Sequence[int], batched_factions: Sequence[str]) -> None:
        """Prepare for new games. `labels` stand in for their seeds."""
        self._rules = load_ruleset(scenario)
        opening = self._rules.opening(0)
        self._state_type, self._size = type(opening), ctypes.sizeof(opening)
        self._mirrors = {faction: Mirror(scenario, len(labels)) for faction in batched_factions}
        for mirror in self._mirrors.values():
            mirror.label(range(len(labels)), labels)
        tkenv.Game(scenario, 0).view().features()  # builds the scenario's tables, which is not thinking

    def reset(self, faction: str, seed: int) -> None:
        _seed_globals(seed)
        if hasattr(agent := self._agents[faction], "reset"):
            agent.reset(faction, seed)

    def act(self, faction: str, slots: list[int], legal: list[tuple[int, ...]]) -> list[int]:
        view = view_of(self._rules, self._state(0), faction, legal[0])
        return [_number("act", self._agents[faction].act(view))]

    def act_batch(self, faction: str, slots: list[int], legal: list[tuple[int, ...]]) -> list[int]:
        mirror = self._mirrors[faction]
        for index, slot in enumerate(slots):
            mirror.show(slot, self._rules, self._state(index), legal[index])
        answer = self._agents[faction].act_batch(mirror, np.array(slots, np.int64))
        try:
            actions = list(answer.tolist() if hasattr(answer, "tolist") else answer)
        except TypeError:
            raise _NoActionError(f"act_batch returned {_shown(answer)}, and not an action for each game") from None
        if len(actions) != len(slots):
            raise _NoActionError(f"act_batch returned {len(actions)} actions, not {len(slots)}")
        return [_number("act_batch", action) for action in actions]

    def _state(self, index: int) -> Any:
        return from_bytes(self._state_type, self._positions[index * self._size : (index + 1) * self._size])


def seats_by_scenario(agent: object, name: str, scenarios: Mapping[str, Scenario]) -> Seats:
    """The factions that an agent can play, for each scenario that has others."""
    games = {key: tkenv.VectorGame(scenario, seed=0) for key, scenario in scenarios.items()}
    seats = {key: seats_of(agent, name, each) for key, each in games.items()}
    return {key: own for key, own in seats.items() if not set(own) >= set(games[key].factions)}


def _number(method: str, answer: Any) -> int:
    try:
        number = operator.index(answer)
    except TypeError:
        number = None
    if number is None or isinstance(answer, bool):
        raise _NoActionError(f"{method} returned {_shown(answer)}, which is not an integer")
    if not 0 <= number < 2**31:
        raise _NoActionError(f"{method} returned {number if abs(number) < 2**64 else 'a huge number'}, not an action")
    return int(number)


def _shown(value: Any) -> str:
    """Not the `repr` of just anything, whose address would differ from run to run."""
    return f"{value!r:.60}" if isinstance(value, str | float | bool | None) else f"a {type(value).__name__}"


def _reason(request: str, problem: BaseException) -> str:
    if isinstance(problem, tkenv.AgentError) and request in ("probe", "load"):
        return str(problem)
    what = traceback.format_exception_only(problem)[-1].strip()
    theirs = [
        f" ({_place(frame.f_code)}, line {line})"
        for frame, line in traceback.walk_tb(problem.__traceback__)
        if _is_theirs(str(frame.f_globals.get("__name__")))
    ]
    return f"{'load' if request == 'probe' else request} raised {what:.400}{theirs[-1] if theirs else ''}"


def _is_theirs(module: str) -> bool:
    return bot_files.is_packaged(module) or module.partition(".")[0] not in OUR_PACKAGES


def _place(code: CodeType) -> str:
    """Code that was sent as an object has no file."""
    return code.co_name if code.co_filename.startswith("<") else Path(code.co_filename).name


def _seed_globals(seed: int) -> None:
    """An agent that draws from a global generator then plays the same game on any worker."""
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
