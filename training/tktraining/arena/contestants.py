"""An entrant as the referee deals with it: in this process if its code is ours, and otherwise in a child."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import tkenv
from tkagents.baseline import RandomAgent
from tkagents.neighbours import code_of
from tkenv.catalogue.scenarios import Scenario
from tkenv.engine.batch import ScenarioBatch
from tkenv.engine.decision import Policy, Slots
from tkenv.engine.dice import reseed
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.seeds import agent_seed
from tkenv.errors import AgentError
from tkenv.jit.records import copy_of
from tkenv.play.agents import blamed_on
from tkenv.play.policies import compiled_policy, is_batched
from tktraining.arena.entrants import Entrant
from tktraining.arena.host import seats_by_scenario
from tktraining.arena.isolation import Child, FaultError, Inline, start_child
from tktraining.arena.results import Limits
from tktraining.puzzles.scoring import ForfeitError, RemoteAgent

HANG = 2  # an agent that has not answered in this many times its limit is killed
OUR_FAULT = "through a fault of tkenv, so no result is given"


class Games(tkenv.VectorGame):
    """The referee's own games on one map, dice and all."""

    def __init__(self, scenario: Scenario, seeds: Sequence[int]) -> None:
        super().__init__(scenario, seeds=seeds, autoreset=False)
        self.source, self.rules, self.table = scenario, self._rules, cast(ScenarioBatch, self._table)


def checked(entrant: Entrant, limits: Limits, scenarios: Mapping[str, Scenario]) -> Entrant:
    """The entrant with what loading it once reveals. Raises AgentError if it cannot load, or play some scenario."""
    if not entrant.isolated:
        agent = entrant.local().load(0)
        entrant = replace(entrant, batched=is_batched(agent), seats=seats_by_scenario(agent, entrant.name, scenarios))
        if entrant.files or (network := getattr(agent, "network", None)) is None:
            return entrant
        weights = b"".join(array.tobytes() for _, array in sorted(network.arrays.items()))
        return replace(entrant, release=hashlib.sha256(weights).hexdigest())
    child = start_child(limits.load)
    try:
        (batched, modules, seats), _ = child.ask(
            limits.load, "probe", entrant.local() if entrant.members else entrant, scenarios
        )
    except FaultError as fault:
        raise AgentError(f"cannot load {entrant.name}: {fault.reason}") from None
    finally:
        child.close()
    entrant = replace(entrant, batched=batched, seats={name: tuple(own) for name, own in seats.items()})
    files = [Path(file) for file in modules if Path(file).is_file() and not entrant.members]
    if entrant.files:
        return replace(entrant, files=code_of(entrant.folder, [entrant.folder / next(iter(entrant.files)), *files]))
    release = entrant.release + "".join(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
    return replace(entrant, release=release)


class Trusted:
    """A shipped agent or a checkpoint. It acts on the real games, has no clock, and never forfeits."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant

    def begin(self, seed: int) -> None:
        """Forget everything, so that what follows does not depend on what this worker has played."""
        self._agent = self._entrant.local().load(agent_seed(seed, ""))
        self._games: Games | None = None
        self._seated: dict[str, Any] = {}  # without `act_batch`, an instance for each faction of the one game

    def as_agent(self) -> Any:
        return self._agent

    def act(self, games: Games, which: Slots) -> Any:
        with blamed_on(f"{self._entrant.name} failed in {games.scenario} {OUR_FAULT}"):
            if self._entrant.batched:
                return self._agent.act_batch(games, which)
            view = games.view(0)
            return [self._seated_as(games, view.faction).act(view)]

    def _seated_as(self, games: Games, faction: str) -> Any:
        if self._games is not games:
            self._games, self._seated = games, {}
        if faction not in self._seated:
            seed = agent_seed(int(games.seeds[0]), faction)
            agent = self._seated[faction] = self._entrant.local().load(seed)
            agent.reset(faction, seed)
        return self._seated[faction]

    def policy(self, games: Games, factions: tuple[str, ...]) -> Policy | None:
        """Its compiled policy, if that plays what `act` would. That of `random` draws other numbers."""
        if isinstance(self._agent, RandomAgent):
            return None
        with blamed_on(f"{self._entrant.name} failed in {games.scenario} {OUR_FAULT}"):
            return compiled_policy(self._agent, games, factions)

    def close(self) -> None:
        pass


class Isolated:
    """Any other agent. It is sent nothing but what the faction to move may know, and is killed after any fault."""

    def __init__(self, entrant: Entrant, limits: Limits) -> None:
        self._entrant, self._limits = entrant, limits
        self._child: Child | Inline | None = None
        self._games: object = None  # what the child has been laid out for
        self._loaded: set[str] = set()
        self.requests = 0  # that have been made
        self._clocks: dict[str, dict[int, float]] = {}  # seconds used, by faction and slot

    def begin(self, seed: int) -> None:
        self._loaded.clear()
        self._games = None

    def as_agent(self) -> Any:
        return _Proxy(self)

    def act(self, games: Games, which: Slots) -> list[int]:
        table, slots = games.table, which.tolist()
        if self._games is not games:
            seeds = games.seeds.tolist()
            self.lay_out(games, games.source, seeds, games.factions if self._entrant.batched else ())
        by_faction: dict[int, list[int]] = defaultdict(list)
        for slot in slots:
            by_faction[table.to_move[slot]].append(slot)
        chosen: dict[int, int] = {}
        for mover, own in by_faction.items():
            if (faction := games.factions[mover]) not in self._clocks:
                self.reset(faction, agent_seed(int(games.seeds[0]), faction))
            positions = [(slot, table.state(slot), table.legal_actions(slot)) for slot in own]
            request = "act_batch" if self._entrant.batched else "act"
            chosen.update(zip(own, self.decide(request, games.rules, faction, positions), strict=True))
        return [chosen[slot] for slot in slots]

    def lay_out(self, games: object, scenario: Scenario, seeds: list[int], batched_factions: Sequence[str]) -> None:
        request = "lay_out", scenario, [agent_seed(seed, "") for seed in seeds], batched_factions
        if self._child:  # the agent's code has run in it, and may be what makes it fail
            with suppress(FaultError):
                self._ask(self._limits.load, *request)
        if not self._child:
            try:
                self._ask(self._limits.load, *request)
            except FaultError as fault:
                raise AgentError(f"cannot set up a game for {self._entrant.name}: {fault.reason}") from None
        self._games, self._clocks = games, {}

    def is_laid_out_for(self, games: object) -> bool:
        return self._games is games

    def reset(self, faction: str, seed: int) -> None:
        if faction not in self._loaded:
            self._ask(self._limits.load, "load", self._entrant.local(), faction, seed, not self._loaded)
            self._loaded.add(faction)
        _, seconds = self._think("reset", faction, seed)
        self._clocks[faction] = defaultdict(lambda: seconds)

    def decide(
        self, request: str, rules: Ruleset[Any], faction: str, positions: list[tuple[int, Any, tuple[int, ...]]]
    ) -> list[int]:
        assert self._child is not None
        self._child.positions.seek(0)
        for _, state, _ in positions:
            shown = copy_of(state)  # nothing secret may pass through the shared memory, even for a moment
            reseed(shown.dice, 0)
            rules.conceal(shown, faction)
            self._child.positions.write(shown)
        slots = [slot for slot, _, _ in positions]
        actions, seconds = self._think(request, faction, slots, [legal for _, _, legal in positions])
        clocks = self._clocks[faction]
        for slot in slots:
            clocks[slot] += seconds / len(slots)
            if clocks[slot] > self._limits.game:
                self.close()
                raise FaultError("time", f"it used more than {self._limits.game:g} seconds in the game")
        return list(actions)

    def _think(self, request: str, *arguments: Any) -> tuple[Any, float]:
        answer, seconds = self._ask(HANG * self._limits.decision, request, *arguments)
        if seconds > self._limits.decision:
            self.close()
            raise FaultError("time", f"{request} took more than {self._limits.decision:g} seconds")
        return answer, seconds

    def _ask(self, seconds: float, request: str, *arguments: Any) -> tuple[Any, float]:
        self.requests += 1
        self._child = self._child or start_child(self._limits.load)
        try:
            return self._child.ask(seconds, request, *arguments)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        child, self._child, self._games = self._child, None, None
        self._loaded.clear()
        if child:
            child.close()


class _Proxy(RemoteAgent):
    """An isolated agent for those who have only views to show, as the puzzles do."""

    def __init__(self, agent: Isolated) -> None:
        self._agent = agent
        self._seed: int | None = 0  # of a reset that has not been passed on

    def reset(self, faction: str, seed: int) -> None:
        self._seed = seed

    def act(self, view: tkenv.View) -> int:
        try:
            return self._act(view)
        except FaultError as fault:
            raise ForfeitError(fault.reason, hung=fault.kind == "hang") from None

    def _act(self, view: tkenv.View) -> int:
        agent, rules = self._agent, view._rules
        if not agent.is_laid_out_for(rules):
            agent.lay_out(rules, rules.as_data(), [0], ())
            self._seed = self._seed or 0
        if self._seed is not None:
            agent.reset(view.faction, self._seed)
            self._seed = None
        return agent.decide("act", rules, view.faction, [(0, view._state, tuple(view.legal_actions()))])[0]
