"""Carrying a plan out: the journal, the workers, the sequential test and the results."""

import math
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import tkenv
from tkenv.catalogue.scenarios import Scenario
from tkenv.errors import TkError
from tktraining import runs
from tktraining.arena import replays, storage, workers
from tktraining.arena.contestants import checked
from tktraining.arena.entrants import Agents, Entrant, enter
from tktraining.arena.journal import check_folder, open_journal
from tktraining.arena.plan import Plan, count_games
from tktraining.arena.referee import Played
from tktraining.arena.results import GameResult, Limits, Verdict
from tktraining.arena.sequential import judge
from tktraining.arena.storage import Tournament
from tktraining.config import ConfigError

MOST_SECONDS = 1e8  # sockets refuse much longer waits


@dataclass(frozen=True)
class Venue:
    """Where a tournament is played and who is told of it, none of which changes a result."""

    out: str | os.PathLike[str] | None
    resume: bool
    workers: int | None
    ray_address: str | None
    on_game: Callable[[int, int], None] | None
    on_notice: Callable[[str], None] | None
    kind: str = "tournament"

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 0:
            raise ConfigError(f"the number of workers must be 0 or more, not {self.workers}")
        if self.workers == 0 and self.ray_address:
            raise ConfigError("0 workers play without Ray, and so cannot use a Ray address")
        if self.out is not None:
            check_folder(Path(self.out), self.resume, self.kind)
        elif self.resume:
            raise ConfigError(f"--resume needs the {self.kind}'s folder as --out")


def admit(agents: Agents, limits: Limits, scenarios: Mapping[str, Scenario]) -> list[Entrant]:
    """Load each agent once, so that one that cannot be loaded, or play a scenario, is an error before any game."""
    for name, seconds in asdict(limits).items():
        if math.isnan(seconds) or not 0 < seconds <= MOST_SECONDS:
            raise ConfigError(f"--{name}-seconds must be above 0 and at most {MOST_SECONDS:,.0f}, not {seconds}")
    entrants = enter(agents)
    tkenv.warm_up()  # once, before other processes would each compile
    distinct = {each.name: each for each in entrants}
    loaded = {name: checked(entrant, limits, scenarios) for name, entrant in distinct.items()}
    return [loaded[entrant.name] for entrant in entrants]


def conduct(plan: Plan, venue: Venue) -> Tournament:
    return _Director(plan, venue).conduct()


class _Director:
    def __init__(self, plan: Plan, venue: Venue) -> None:
        self._plan, self._venue = plan, venue
        self._folder = None if venue.out is None else Path(venue.out)
        self._finished: dict[int, Played] = {}
        self._done, self._total = 0, sum(map(count_games, plan.tasks))
        self._said: set[str] = set()
        self._lacks_replays = False
        self._judged = 0  # tasks, from the first on
        self._scores: list[float] = []
        self._verdict: Verdict | None = None

    def conduct(self) -> Tournament:
        plan, venue = self._plan, self._venue
        with ExitStack() as stack:
            journal = stack.enter_context(open_journal(self._folder, plan, venue.resume)) if self._folder else None
            for task, played in (journal.finished if journal else {}).items():
                self._accept(task, played)
            tasks = [] if self._is_settled() else [n for n in range(len(plan.tasks)) if n not in self._finished]
            with closing(workers.results(plan, tasks, venue.workers, venue.ray_address, self._say)) as results:
                for task, played in results:
                    if journal:
                        journal.add(task, played)
                    self._accept(task, played)
                    if self._is_settled():
                        break
            return self._conclude()

    def _say(self, notice: str, repeat: bool = True) -> None:
        if self._venue.on_notice and (repeat or notice not in self._said):
            self._said.add(notice)
            self._venue.on_notice(notice)

    def _accept(self, task: int, played: Played) -> None:
        self._finished[task] = played
        for index, game in enumerate(played.games):
            if game.forfeit:
                self._store_replay(game, played.actions[index])
        if played.notice:
            self._say(played.notice, repeat=False)
        self._done += len(played.games)
        if self._venue.on_game:
            self._venue.on_game(self._done, self._total)

    def _store_replay(self, game: GameResult, actions: str) -> bool:
        """A replay that cannot be stored costs no result."""
        try:
            if self._folder is None:
                self._folder = runs.make_folder(None, "arena")
                self._say(f"A game was forfeited, so the replays and results are kept in {self._folder}.")
            replays.write(self._plan.fields[game.scenario], game, actions, self._folder)
        except (OSError, TkError) as problem:
            if not self._lacks_replays:
                self._say(f"A replay could not be stored ({problem}). Its game still counts.")
            self._lacks_replays = True
            return False
        return True

    def _is_settled(self) -> bool:
        """The test reads tasks in the order of their seeds, and never in the order in which they finish."""
        while self._plan.until_settled and self._judged in self._finished:
            if self._verdict and self._verdict.finding != "undecided":
                break
            games = self._finished[self._judged].games
            self._scores += [
                (one.points + 1 - two.points) / 2 for one, two in zip(games[::2], games[1::2], strict=True)
            ]
            self._judged += 1
            agent, opponent = self._plan.entrants
            self._verdict = judge(agent, opponent, self._scores)
        return self._verdict is not None and self._verdict.finding != "undecided"

    def _conclude(self) -> Tournament:
        plan = self._plan
        counted = [self._finished[task] for task in range(self._judged if plan.until_settled else len(plan.tasks))]
        kept = self._keep_replays(counted)
        games = [game for played in counted for game in played.games]
        tournament = Tournament(
            conditions=tuple(field.conditions for field in plan.fields.values()),
            agents={name: entrant.digest for name, entrant in plan.entrants.items()},
            games=(*(replace(game, replay=kept.get(storage.key_of(game))) for game in games), *plan.known),
            seed=plan.seed,
            suite=plan.suite,
            heat=storage.summed(heat for played in counted for heat in played.heat),
            verdicts=(self._verdict,) if self._verdict else (),
            regrets={agent: regrets for played in counted for agent, regrets in played.regrets.items()},
            puzzles_digest=plan.puzzles_digest,
            limits=plan.limits,
            folder=self._folder,
        )
        if self._folder:
            try:
                storage.write(tournament, self._folder)
            except OSError as problem:
                self._say(f"The results could not be stored in {self._folder} ({problem.strerror}).")
        return tournament

    def _keep_replays(self, counted: list[Played]) -> dict[storage.GameKey, str]:
        if self._folder is None:
            return {}
        kept = {}
        for name, field in self._plan.fields.items():
            candidates: list[tuple[GameResult, str]] = [
                (played.games[index], actions)
                for played in counted
                for index, actions in played.actions.items()
                if played.games[index].scenario == name
            ]
            games, ordinary = [game for game, _ in candidates], self._venue.out is not None
            for index in replays.worth_keeping(games, field.conditions.sides, ordinary):
                if self._store_replay(*candidates[index]):
                    kept[storage.key_of(games[index])] = replays.name_of(games[index])
        return kept
