"""A run of `tk tune`: its plan, its folder, and one side after the other."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

import tkagents
import tkenv
from tkagents import sources
from tkagents.checkpoint import POLICY_FILE, Checkpoint
from tkagents.network import Layout, Network
from tkagents.neural import NeuralAgent
from tkagents.seats import check_seats
from tkagents.trained_v2 import TrainedV2Agent
from tkenv.catalogue.scenarios import is_for_testing
from tkenv.files import Spec, unknown, validate
from tktraining import runs
from tktraining.config import ConfigError
from tktraining.first_network import checkpoint_named
from tktraining.lengths import is_long
from tktraining.seeds import training_seed
from tktraining.trainer import Progress, Watcher
from tktraining.tuning.knobs import find_knobs
from tktraining.tuning.trials import Leaner, Search, differences, play_out

TUNER_FILE = "tuner.safetensors"
SELF = "self"  # as an opponent: the network as it was when the side's tuning began
PAIRS_AT_ONCE = 16  # between two turns of the knobs
WATCHED_GAMES = {False: 48, True: 8}  # to find the knobs, by whether the scenario is long
SAVE_SECONDS = 30.0


class Plan(Spec):
    """What is tuned. A run resumes only under the same plan."""

    scenario: str
    start: str = "trained"
    games: int = Field(default=2000, ge=2, le=10**8)  # for each side
    faction: str | None = None
    opponents: tuple[str, ...] = Field(default=("scripted", SELF), min_length=1)
    kinds: tuple[str, ...] = ()
    seed: int = Field(default=0, ge=0, lt=1 << 63)

    def tuned(self, factions: Sequence[str]) -> list[str]:
        """`faction` may name several, as in "western+soviet"."""
        return [each for each in factions if self.faction is None or each in self.faction.split("+")]


class _State(Spec):
    """The notes of a tuner's checkpoint, whose network has the leanings of the sides that are finished."""

    format_version: Literal[1] = 1
    plan: Plan
    digest: str  # of the scenario's data
    notes: dict[str, Any]  # of the checkpoint that it started from
    progress: runs.StoredProgress = runs.StoredProgress(decisions=0, games=0, seconds=0)
    finished: Annotated[int, Field(ge=0)] = 0  # sides
    search: Search | None = None


def tune(
    scenario: str | Path,
    out: str | Path | None = None,
    resume: bool = False,
    watcher: Watcher | None = None,
    **settings: Any,
) -> Path:
    """Tune, and give the folder, which plays as a run's does. `settings` are those of `Plan`.

    After Ctrl-C or a kill, the same call with `resume` ends as if it had not been stopped.
    """
    plan = validate(Plan, {"scenario": str(scenario), **settings}, "tuning settings", ConfigError)
    name, folder = f"tune-{Path(plan.scenario).stem}", None if out is None else Path(out)
    with ExitStack() as held:
        if resume:
            held.enter_context(runs.sole_use_of(folder := runs.to_resume(folder, name, TUNER_FILE)))
            tuner = _Tuner(*_load(folder, plan), watcher or Watcher())
        else:
            start = checkpoint_named(plan.start, plan.scenario)
            state = _State(plan=plan, digest=tkenv.scenario_digest(plan.scenario), notes=dict(start.notes))
            tuner = _Tuner(start.network, state, watcher or Watcher())
            folder = held.enter_context(runs.new_folder(folder, name, TUNER_FILE))
        tuner.watcher.notice(f"{'Resuming' if resume else 'Tuning into'} {folder}.")
        tuner.run(folder)
    return folder


def _load(folder: Path, plan: Plan) -> tuple[Network, _State]:
    saved = Checkpoint.load(folder / TUNER_FILE)
    state = validate(_State, saved.notes, f"{folder / TUNER_FILE} is damaged", ConfigError)
    for key, before in state.plan:
        if before != (now := getattr(plan, key)):
            raise ConfigError(f"{folder} was started with {key} {before!r}, not {now!r}; repeat the first command")
    if state.digest != tkenv.scenario_digest(plan.scenario):
        raise ConfigError(f"{plan.scenario} has changed since {folder} was started; tune on from it with --start")
    return saved.network, state


class _Tuner:
    def __init__(self, network: Network, state: _State, watcher: Watcher) -> None:
        self.state, self.plan, self.watcher = state, state.plan, watcher
        self.progress, self.games = (
            Progress(**state.progress.model_dump()),
            tkenv.VectorGame(self.plan.scenario, seed=0),
        )
        self.sides = _sides(self.plan, self.games)
        if network.own or network.encoder_width or network.adviser:
            raise ConfigError(
                f"{self.plan.start} has an encoder, an adviser or its trainer's code, and cannot be tuned"
            )
        check_seats(NeuralAgent(network), self.plan.start, self.games, self.games.factions, "in tuning")
        self.opponents = {name: _opponent(name, self.games) for name in self.plan.opponents if name != SELF}
        self.network = network.adapted(Layout.of(self.games, network.layout.factions)).grown(0, leanings=1)

    def run(self, folder: Path) -> None:
        if self.state.search is None:
            self._save(folder, self.network)
        for number in range(self.state.finished, len(self.sides)):
            self.watcher.notice(f"Tuning {' and '.join(self.sides[number])}.")
            rivals = self.opponents | {SELF: NeuralAgent(self.network, shuns=TrainedV2Agent.shuns)}
            opponents = [rivals[name] for name in self.plan.opponents]
            self.network = self._search(number, opponents, folder)
            self.state = self.state.model_copy(update={"search": None, "finished": number + 1})
            self._save(folder, self.network)

    def _search(self, side: int, opponents: Sequence[Any], folder: Path) -> Network:
        began = time.monotonic() - self.progress.seconds
        search = self.state.search or self._begin(side)
        leaner, saved_at = Leaner(self.network, self.games, search.knobs), self.progress.seconds
        while search.pairs < search.planned:
            search = self._play(side, search, leaner, opponents)
            self.progress.seconds = time.monotonic() - began
            self.watcher.updated(self.progress, (side + search.pairs / search.planned) / len(self.sides))
            if self.progress.seconds - saved_at >= SAVE_SECONDS:
                self.state, saved_at = self.state.model_copy(update={"search": search}), self.progress.seconds
                self._save(folder, leaner.network(search.result()))
        return leaner.network(search.result())

    def _games(self, rng: np.random.Generator, count: int, each: int) -> tkenv.VectorGame:
        seeds = [seed for seed in (training_seed(rng) for _ in range(count)) for _ in range(each)]
        return tkenv.VectorGame(self.plan.scenario, seeds=seeds, autoreset=False)

    def _begin(self, side: int) -> Search:
        plan, agent = self.plan, NeuralAgent(self.network, shuns=TrainedV2Agent.shuns)
        count = min(WATCHED_GAMES[is_long(plan.scenario)], plan.games // 2)
        games = self._games(np.random.default_rng([plan.seed, side]), count, 1)
        knobs = find_knobs(agent, games, plan.tuned(self.sides[side]), plan.kinds, plan.seed)
        if not knobs:
            raise ConfigError(
                f"{' and '.join(self.sides[side])} made no such choice in {count} games of {plan.scenario}"
            )
        return Search.of(knobs, len(plan.opponents), plan.games // 2)

    def _play(self, side: int, search: Search, leaner: Leaner, opponents: Sequence[Any]) -> Search:
        """The two games of a pair have the same seed and opponent, and opposite changes to every knob."""
        rng = np.random.default_rng([self.plan.seed, side, search.pairs + 1])
        count, ours = min(PAIRS_AT_ONCE, search.planned - search.pairs), self.sides[side]
        games, turns = self._games(rng, count, 2), search.turns()
        signs, rivals = rng.choice([-1.0, 1.0], (count, len(turns))), (search.pairs + np.arange(count)) % len(opponents)
        outcomes = []
        for slot in range(2 * count):
            leaner.turn(turns + signs[slot // 2] * (-1) ** slot)
            seats = {each: leaner.agent if each in ours else opponents[rivals[slot // 2]] for each in games.factions}
            outcomes.append(play_out(games, slot, seats))
        self.progress.games += 2 * count
        self.progress.decisions += sum(each.decisions for each in outcomes)
        leads = (
            np.array([*map(differences, outcomes[::2], outcomes[1::2])]) * games.sides[games.factions.index(ours[0])]
        )
        return search.after(signs, rivals, leads, is_long(self.plan.scenario))

    def _save(self, folder: Path, player: Network) -> None:
        state = self.state.model_dump(mode="json") | {"progress": asdict(self.progress)}
        Checkpoint(self.network, state).save(folder / TUNER_FILE)
        notes = self.state.notes | {"tuning": [*self.state.notes.get("tuning", []), asdict(self.progress)]}
        Checkpoint(player, notes).save(folder / POLICY_FILE)
        self.watcher.saved(replace(self.progress))


def _sides(plan: Plan, games: tkenv.VectorGame) -> list[list[str]]:
    """The factions of each side that is to be tuned."""
    if is_for_testing(plan.scenario):
        raise ConfigError(f"{plan.scenario} is kept for testing, and no run may see it; name its family instead")
    for faction in set(() if plan.faction is None else plan.faction.split("+")) - set(games.factions):
        raise ConfigError(unknown("faction", faction, games.factions))
    for kind in (each for each in plan.kinds if each not in games.decision_kinds):
        raise ConfigError(unknown("kind of decision", kind, games.decision_kinds))
    seats = list(zip(games.factions, games.sides, strict=True))
    sides = [[faction for faction, own in seats if own == side] for side in dict.fromkeys(games.sides)]
    return [side for side in sides if plan.tuned(side)]


def _opponent(name: str, games: tkenv.VectorGame) -> Any:
    for source in (each for each in sources.sources_in(name) if tkagents.versioned_name(each) in tkagents.HELD_OUT):
        raise ConfigError(f"{source} is held out: it may not train or select a bot")
    check_seats(agent := tkagents.load(name), name, games, games.factions, "in tuning")
    return agent
