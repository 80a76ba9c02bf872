"""Playing one task of a plan. Whatever a user's agent does, every game gets a result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, groupby

import numpy as np

from tkenv.engine.decision import Policy, Slots
from tkenv.engine.playing import MOST_IN_A_CALL, Playing
from tkenv.errors import AgentError, IllegalActionError
from tkenv.play.agents import blamed_on
from tkenv.play.checks import legal_number
from tktraining import puzzles
from tktraining.arena import replays
from tktraining.arena.contestants import OUR_FAULT, Games, Isolated, Trusted
from tktraining.arena.courses import Course, retrace
from tktraining.arena.entrants import storable
from tktraining.arena.isolation import FaultError
from tktraining.arena.plan import Chunk, Exam, Field, Plan, Seats, Task
from tktraining.arena.results import Forfeit, GameResult, Heat
from tktraining.arena.storage import summed

Contestant = Trusted | Isolated


@dataclass(frozen=True)
class Played:
    """What a task produced."""

    games: tuple[GameResult, ...] = ()
    heat: tuple[Heat, ...] = ()
    actions: dict[int, str] = field(default_factory=dict)  # of the games that may deserve a replay, by position
    regrets: dict[str, dict[str, float]] = field(default_factory=dict)
    notice: str | None = None
    courses: tuple[Course, ...] = ()


class _BatchError(Exception):
    """A call for several games has failed, and which of them is to blame is not known."""


class Referee:
    """One worker's share of a tournament."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._steps = plan, 0
        self._contestants: dict[str, Contestant] = {
            name: Isolated(entrant, plan.limits) if entrant.isolated else Trusted(entrant)
            for name, entrant in plan.entrants.items()
        }

    def ready(self) -> None:
        """Returns once a worker has started."""

    def progress(self) -> int:
        """A number that grows for as long as a task is getting on. It may be asked from another thread."""
        return self._steps + sum(each.requests for each in self._contestants.values() if isinstance(each, Isolated))

    def _note_step(self) -> None:
        self._steps += 1

    def run(self, task: Task) -> Played:
        if isinstance(task, Exam):
            self._contestants[task.agent].begin(0)
            agent, regrets = self._contestants[task.agent].as_agent(), {}
            for puzzle in puzzles.shipped():
                regrets[puzzle.name] = float(puzzles.score(agent, puzzle).regret)
                self._note_step()
            return Played(regrets={task.agent: regrets})
        if not all(self._plan.entrants[name].batched for name in task.agents):
            return self._play(task, together=False)
        try:
            return self._play(task, together=True)
        except _BatchError as problem:
            played = self._play(task, together=False)
            return played if any(game.forfeit for game in played.games) else replace(played, notice=str(problem))

    def _play(self, chunk: Chunk, together: bool) -> Played:
        field = self._plan.fields[chunk.conditions.scenario]
        contestants = {name: self._contestants[name] for name in chunk.agents}
        for contestant in contestants.values():
            contestant.begin(chunk.seeds[0])
        if together:
            by_map = groupby(chunk.games(), lambda game: field.has_one_map or game[0])
            groups = [list(group) for _, group in by_map]
        else:
            groups = [[game] for game in chunk.games()]
        watched = self._plan.watched.intersection(chunk.agents)
        games: list[GameResult] = []
        heat: list[Heat] = []
        actions: list[Slots] = []
        for group in groups:
            sitting = _Sitting(field, group, contestants, maps=bool(watched) and field.has_one_map)
            sitting.play(self._note_step)
            sitting.report(watched, games, heat, actions)
        if self._plan.courses:
            scenario, seeds = field.source, [game.seed for game in games]
            return Played(tuple(games), courses=tuple(retrace(scenario, seeds, actions) if field.has_one_map else ()))
        kept = replays.worth_keeping(games, chunk.conditions.sides, ordinary=bool(watched))
        return Played(tuple(games), summed(heat), {index: replays.pack(actions[index]) for index in kept})

    def close(self) -> None:
        for contestant in self._contestants.values():
            contestant.close()


class _Sitting:
    """Games on one map, played side by side."""

    def __init__(
        self, field: Field, games: Sequence[tuple[int, Seats]], contestants: dict[str, Contestant], maps: bool
    ) -> None:
        self._conditions, self._lineups, self._maps = field.conditions, games, maps
        self._names, self._contestants = list(contestants), list(contestants.values())
        self._holders = np.array([[self._names.index(name) for name in seats] for _, seats in games])
        self._games = Games(field.for_seed(games[0][0]), [seed for seed, _ in games])
        self._table = self._games.table
        self._table.keep_histories()
        self._forfeits: dict[int, Forfeit] = {}
        self._slots: list[int] = []  # these two list every decision
        self._actions: list[int] = []

    def play(self, on_step: Callable[[], None]) -> None:
        if policies := self._policies():
            with blamed_on(f"{' or '.join(self._names)} failed in {self._games.scenario} {OUR_FAULT}"):
                self._play_in_kernel(policies, on_step)
        else:
            self._play_in_steps(on_step)

    def _policies(self) -> list[Policy]:
        """A compiled policy for each contestant, or none."""
        policies = []
        for index, contestant in enumerate(self._contestants):
            factions = tuple(compress(self._games.factions, (self._holders == index).any(axis=0)))
            if not isinstance(contestant, Trusted) or not (policy := contestant.policy(self._games, factions)):
                return []
            policies.append(policy)
        return policies

    def _play_in_kernel(self, policies: Sequence[Policy], on_step: Callable[[], None]) -> None:
        games, running = self._games, np.arange(len(self._lineups))
        playing = Playing(games._decision, games.decision_kinds, policies, games.num_games, remembered=MOST_IN_A_CALL)
        playing.seats[:, : len(games.factions)] = self._holders
        while len(running):
            playing.left[:] = MOST_IN_A_CALL
            self._table.play(playing.at, running)
            on_step()
            for slot in running.tolist():
                actions = playing.played[slot, : MOST_IN_A_CALL - playing.left[slot]].tolist()
                self._slots += [slot] * len(actions)
                self._actions += actions
            running = running[self._table.to_move[running] >= 0]

    def _play_in_steps(self, on_step: Callable[[], None]) -> None:
        table, running = self._table, np.arange(len(self._lineups))
        while len(running):
            try:
                chosen = self._decide(running)
            except FaultError as fault:  # only a game played alone gets here
                self._forfeit(int(running[0]), fault)
                return
            while (row := table.first_illegal(running, chosen)) >= 0:
                self._forfeit(int(running[row]), self._illegal(int(running[row]), int(chosen[row])))
                running, chosen = np.delete(running, row), np.delete(chosen, row)
            table.step(running, chosen)
            on_step()
            self._slots += running.tolist()
            self._actions += chosen.tolist()
            if -1 in (to_move := table.to_move[running]).tolist():
                running = running[to_move >= 0]

    def _decide(self, running: Slots) -> Slots:
        if len(self._lineups) == 1:
            contestant = self._contestants[self._holders[0, self._table.to_move[0]]]
            return np.array(contestant.act(self._games, running), np.int64)
        holders, chosen = self._holders[running, self._table.to_move[running]], np.empty(len(running), np.int64)
        for index, contestant in enumerate(self._contestants):
            if len(which := running[own := holders == index]):
                try:
                    chosen[own] = contestant.act(self._games, which)
                except FaultError as fault:
                    name, reason = self._names[index], storable(fault.reason)
                    raise _BatchError(f"{name} failed in a batch, but not in single games: {reason}") from None
        return chosen

    def _illegal(self, slot: int, action: int) -> FaultError:
        try:
            legal_number(action, self._table.legal_actions(slot), self._games.rules, self._table.state(slot))
        except IllegalActionError as problem:
            return FaultError("illegal", str(problem))
        raise AssertionError(f"action {action} is both legal and illegal")

    def _forfeit(self, slot: int, fault: FaultError) -> None:
        faction = self._games.factions[mover := self._table.to_move[slot]]
        if isinstance(self._contestants[holder := self._holders[slot, mover]], Trusted):
            raise AgentError(f"{self._names[holder]} failed as {faction} {OUR_FAULT}: {fault.reason}")
        self._forfeits[slot] = Forfeit(faction, fault.kind, storable(fault.reason))

    def report(self, watched: frozenset[str], games: list[GameResult], heat: list[Heat], actions: list[Slots]) -> None:
        """Add each game's result, maps and actions to the lists."""
        scenario, factions, sides = self._conditions.scenario, self._conditions.factions, self._conditions.sides
        slots, played = np.array(self._slots, np.int64), np.array(self._actions, np.int64)
        for slot, (seed, seats) in enumerate(self._lineups):
            history, forfeit = self._table.history(slot), self._forfeits.get(slot)
            score = float(self._games.rules.score(self._table.state(slot)))
            winner = -sides[factions.index(forfeit.faction)] if forfeit else int(np.sign(score))
            actions.append(own := played[slots == slot])
            result = GameResult(scenario, seed, seats, (1 + winner) / 2, score, len(own), history.scores, forfeit)
            games.append(replace(result, blunders=history.blunders))
            for agent, faction, *maps in zip(seats, factions, history.presence, history.losses, strict=True):
                if self._maps and agent in watched:
                    presence, losses = ({place: float(steps) for place, steps in each.items()} for each in maps)
                    heat.append(Heat(scenario, agent, faction, 1, presence, losses))
