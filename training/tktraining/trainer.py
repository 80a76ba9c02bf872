"""A training run: the workers play and learn, and this process coordinates, logs, evaluates and saves."""

import json
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.tensorboard import SummaryWriter

import tkagents
import tkenv
from tkagents import sources
from tkagents.checkpoint import POLICY_FILE, Checkpoint
from tkagents.network import Layout, Network
from tkagents.scripted.script import Script
from tkenv.errors import TkError
from tkenv.files import unknown
from tktraining import runs
from tktraining.config import (
    CLONE_DEFAULTS,
    FRESH_DEFAULTS,
    LONG_DEFAULTS,
    MODEL_DEFAULTS,
    UNSCRIPTED_DEFAULTS,
    ConfigError,
    TrainConfig,
    make_config,
)
from tktraining.config_file import read_settings
from tktraining.distributed.files import WorkerFiles
from tktraining.distributed.pool import WorkerPool, start_pool
from tktraining.distributed.workers import Brief
from tktraining.evaluate.evaluation import Evaluation, Seating, evaluate, seatings
from tktraining.first_network import first_network, start_of
from tktraining.learn import locality
from tktraining.learn.autograd import check_device
from tktraining.learn.minibatches import Digest
from tktraining.learn.ppo import Learner
from tktraining.lengths import is_long
from tktraining.metrics import METRICS_FILE, Row, read_metrics, write_table
from tktraining.selfplay.league import League, policies_of
from tktraining.selfplay.lineups import EXPLOITER, main_policies
from tktraining.selfplay.opponents import check_agents, compile_kernels

RESUMABLE = "The run is saved in {}. Once the error below is mended, repeat the command with --resume to go on."


class BudgetUsedError(ConfigError):
    """The run to resume is finished."""


@dataclass
class Progress:
    """How far a run has come, over all its sittings."""

    decisions: int = 0
    games: int = 0
    seconds: float = 0.0


class Watcher:
    """Told what a run is doing. This one shows nothing."""

    def notice(self, text: str) -> None:
        """A stage has begun, or a setting was adjusted."""

    def updated(self, progress: Progress, spent: float) -> None:
        """An update is done, with `spent` of the budget used."""

    def saved(self, progress: Progress) -> None:
        """The run can be resumed from here, whatever happens next."""

    def evaluated(self, evaluations: Sequence[Evaluation]) -> None:
        """A periodic evaluation is done."""


@dataclass(frozen=True)
class Summary:
    """How a run ended. One that was interrupted has no evaluations."""

    folder: Path
    progress: Progress
    evaluations: list[Evaluation]
    interrupted: bool
    code: tuple[str, ...] = ()  # that its bot plays with, to be named after the folder


def train(
    scenario_or_config: str | Path,
    out: str | Path | None = None,
    resume: bool = False,
    watcher: Watcher | None = None,
    **overrides: Any,
) -> Summary:
    """Train, as `tk train` does. `overrides` are settings of `TrainConfig`, with a dict for each section."""
    source, watcher = str(scenario_or_config), watcher or Watcher()
    name, folder = Path(source).stem, None if out is None else Path(out)
    settings, saved = read_settings(source), None
    with ExitStack() as held:
        if resume:
            folder = runs.to_resume(folder, name)
            held.enter_context(runs.sole_use_of(folder))
            saved = runs.load(folder)
        elif folder is not None:
            runs.check_unused(folder)
        config = settled_config(settings, saved, overrides, source)
        if config.ray_address is None:  # on a cluster, only the workers need the device
            check_device(config.device)
        run = Run(config, settings, saved, watcher)
        if saved and folder:
            run.metrics = [row for row in read_metrics(folder) if row["decisions"] <= run.progress.decisions]
        if saved and folder and _is_finished(config, run.progress, folder):
            raise BudgetUsedError(
                f"that run has used its budget ({run.progress.seconds / 60:.1f} minutes, "
                f"{run.progress.decisions:,} decisions); a budget counts the whole run, so give a larger one"
            )
        if saved and folder and "league" in saved.notes:
            run.league.restore(folder, saved.notes["league"])

        games_snapshot = saved.attachment if saved else b""
        brief = Brief(config, run.learner.layout.factions, run.learner.updates, WorkerFiles.of(config), games_snapshot)
        with start_pool(brief, watcher.notice) as workers:
            if saved is None or folder is None:
                folder = held.enter_context(runs.new_folder(folder, name))
            where = f"{workers.count} Ray worker{'s' * (workers.count > 1)}" if workers.count else "one process"
            watcher.notice(f"{'Resuming' if resume else 'Training into'} {folder} on {where}.")
            if config.teacher.agent and not config.teacher.specialists:
                watcher.notice(f"The teacher is {config.teacher.agent}; --teacher none learns by self-play alone.")
            if not run.learn(workers, folder):
                return Summary(folder, run.progress, [], interrupted=True)
            watcher.notice("Playing the final evaluation.")
            try:
                evaluations = evaluate(workers, run.learner.player(), config, run.seats, final=True)
            except TkError:
                watcher.notice(RESUMABLE.format(folder))
                raise
        if run.metrics:
            run.metrics[-1] |= _scalars([each for each in evaluations if each.opponent in config.evaluation.opponents])
            write_table(folder / METRICS_FILE, run.metrics)
        results = list(map(asdict, evaluations))
        record = {"rules_version": run.rules_version, **asdict(run.progress), "results": results}
        runs.write_json(folder / runs.EVALUATION_FILE, record)
    return Summary(folder, run.progress, evaluations, False, tuple(filter(None, (config.model, config.features))))


def settled_config(
    settings: dict[str, Any], saved: Checkpoint | None, overrides: dict[str, Any], origin: str
) -> TrainConfig:
    layers = [settings]
    if saved:  # the run's own flags still outrank its config file, except where the file has been edited since
        edited = {key: value for key, value in settings.items() if saved.notes["source"].get(key) != value}
        layers = [saved.notes["config"] | {"ray_address": settings.get("ray_address")}, edited]
    config = make_config(*layers, overrides, origin=origin)
    defaults: list[dict[str, Any]] = [LONG_DEFAULTS] if any(map(is_long, config.scenarios)) else []
    if saved:
        _check_named(config, json.dumps([settings, overrides], default=str))
    if config.clone.data:
        defaults.append(CLONE_DEFAULTS)
    elif not (saved or config.start_from or config.faction):
        defaults.append(FRESH_DEFAULTS)
    if config.model:
        defaults.append(MODEL_DEFAULTS)
    if any(tkenv.scenario_info(each).game not in Script.games for each in config.scenarios):
        defaults.append(UNSCRIPTED_DEFAULTS)
    return make_config(*defaults, *layers, overrides, origin=origin)


def _check_named(config: TrainConfig, command: str) -> None:
    """A run's folder may come from anyone, so the code that its settings name is run only if this command names it."""
    named = [*(name for agent in config.agents for name in sources.sources_in(agent)), *filter(None, config.own_code)]
    if unnamed := [name for name in named if sources.is_code(name) and json.dumps(name)[1:-1] not in command]:
        raise ConfigError(
            f"that run uses the code {' and '.join(unnamed)}, which a checkpoint never runs by itself. If you trust "
            "that code, resume with the config and the options that the run was started with"
        )


class Run:
    """All of a run but its workers."""

    def __init__(self, config: TrainConfig, source: dict[str, Any], saved: Checkpoint | None, watcher: Watcher) -> None:
        """Check everything that the config names, and build the learner. `source` is the config file, as read."""
        self.config, self.source, self.watcher = config, source, watcher
        self.progress = Progress(**saved.notes["progress"]) if saved else Progress()
        self.metrics: list[Row] = []
        if saved:
            _check_resumable(config, saved)
        agents = {name: tkagents.load(name) for name in config.agents}
        unused = {name: tkenv.Game.load(name) for name in config.rollout.positions}
        start = saved or start_of(config)

        tkenv.warm_up(scenarios=config.scenarios)
        self.seats: list[Seating] = []
        layouts = []
        for scenario in dict.fromkeys(config.scenarios):
            games = tkenv.VectorGame(scenario, num_games=1, seed=0)
            layouts.append(Layout.of(games, ()))
            unused = {name: game for name, game in unused.items() if game.is_over or not games.fits(game)}
            seats = seatings(config, scenario, tuple(games.factions), [int(side) for side in games.sides])
            check_agents(config, agents, scenario, games, [seat.factions for seat in seats])
            self.seats += seats
        self.rules_version = games.rules_version
        compile_kernels(config, agents, games)
        for name in unused:
            raise ConfigError(f"rollout.positions: {name} is not a game in progress of any of the run's scenarios")
        if len(set(layouts)) > 1:
            raise ConfigError("the scenarios of one run must belong to one game")
        played = [faction for scenario in config.scenarios for faction in tkenv.scenario_info(scenario).factions]
        if config.faction is not None and config.faction not in played:
            raise ConfigError(unknown("faction", config.faction, dict.fromkeys(played)))
        factions = tuple(dict.fromkeys([*(start.network.layout.factions if start else ()), *played]))

        network = first_network(config, factions, start.network if start else None, resumed=saved is not None)
        if config.teacher.advises:
            network = replace(
                network, adviser=tkagents.versioned_name(config.teacher.agent or ""), advised=games.political_kinds
            )
        elif "advises" in config.teacher.model_fields_set and not saved:
            network = replace(network, adviser=None, advised=())
        self.learner = Learner(_with_exploiters(config, network), config)
        self.learner.warm_up()
        if config.reward.radius is not None:
            locality.warm_up()
        if saved:
            self.learner.restore(saved)
        for faction in set(self.learner.layout.factions) - set(network.layout.factions) if saved else ():
            self.learner.copy_policy(faction.removesuffix(EXPLOITER), faction)
        self.league = League(config, self.learner, watcher.notice)

    def learn(self, workers: WorkerPool, folder: Path) -> bool:
        """Train until the budget is spent (true) or a signal asks to stop (false), and save either way."""
        config, progress, learner = self.config, self.progress, self.learner
        started = time.monotonic() - progress.seconds
        spent = evaluated_spent = config.spent(progress.seconds, progress.decisions)
        saved_at = evaluated_at = progress.seconds
        self.save(folder, workers)
        runs.write_json(folder / "config.json", config.model_dump())

        with _stop_requests() as stop, SummaryWriter(str(folder), purge_step=progress.decisions + 1) as log:
            try:
                last = spent >= 1  # if it was stopped in its final evaluation
                while not last:
                    if self.league.is_trial_due(spent):
                        self.league.hold_trial(workers)
                    began = time.monotonic()
                    update = workers.update(learner, spent, self.league.rivals(), config.left(progress.decisions))
                    digests, seconds = update.digests, time.monotonic() - began
                    played = sum(digest.played for digest in digests)

                    progress.decisions += played
                    progress.games += sum(len(digest.results) for digest in digests)
                    progress.seconds = time.monotonic() - started
                    spent = config.spent(progress.seconds, progress.decisions)
                    last = stop.is_set() or spent >= 1
                    diagnostics = update.diagnostics | self._describe(digests)
                    diagnostics |= self.league.record(bout for digest in digests for bout in digest.bouts)
                    diagnostics["speed/decisions_per_second"] = played / seconds
                    diagnostics |= {f"speed/{name}": part / seconds for name, part in update.seconds.items()}
                    self.watcher.updated(progress, spent)

                    due = (spent - evaluated_spent) * (config.evaluation.times + 1) >= 1
                    if due and not last and progress.seconds - evaluated_at >= config.evaluation.min_seconds:
                        evaluated_spent, evaluated_at = spent, progress.seconds
                        diagnostics |= self._evaluate(workers)
                    for name, value in diagnostics.items():
                        log.add_scalar(name, value, progress.decisions)
                    self.metrics.append({**asdict(progress), **diagnostics})
                    if progress.seconds - saved_at >= config.checkpoint_seconds:
                        saved_at = progress.seconds
                        self.save(folder, workers)
                        log.flush()
            except (
                TkError
            ):  # an agent or the user's code has failed, or no worker is left; the learner is between updates
                self.save(folder, workers)
                self.watcher.notice(RESUMABLE.format(folder))
                raise
            self.save(folder, workers)
        return spent >= 1

    def save(self, folder: Path, workers: WorkerPool) -> None:
        """Write the state to resume from, and the small file that plays."""
        notes: dict[str, Any] = {"rules_version": self.rules_version, "progress": asdict(self.progress)}
        notes["potential"] = self.config.reward.potential().model_dump()
        resuming = {"config": self.config.model_dump(), "source": self.source, "league": self.league.save(folder)}
        checkpoint = replace(self.learner.checkpoint(notes | resuming), attachment=workers.games_snapshot())
        if self.metrics:  # first, so that no kill leaves a gap; rows beyond the checkpoint are dropped on resuming
            write_table(folder / METRICS_FILE, self.metrics)
        checkpoint.save(folder / runs.TRAINER_FILE)
        Checkpoint(policies_of(checkpoint.network), notes).save(folder / POLICY_FILE)
        self.watcher.saved(self.progress)

    def _evaluate(self, workers: WorkerPool) -> dict[str, float]:
        evaluations = evaluate(workers, self.learner.player(), self.config, self.seats, final=False)
        self.watcher.evaluated(evaluations)
        return _scalars(evaluations)

    def _describe(self, digests: Sequence[Digest]) -> dict[str, float]:
        """How the training games that ended went, for the first faction."""
        scalars: dict[str, float] = {}
        for index, scenario in enumerate(self.config.scenarios):
            if own := [digest for digest in digests if digest.scenario == index and digest.results]:
                results, scores = np.concatenate([[digest.results, digest.scores] for digest in own], axis=1)
                scalars[f"games/{Path(scenario).stem}/first_faction_wins"] = float(results.mean() + 1) / 2
                scalars[f"games/{Path(scenario).stem}/score"] = float(scores.mean())
        return scalars


def _scalars(evaluations: Sequence[Evaluation]) -> dict[str, float]:
    scalars: dict[str, float] = {}
    for each in evaluations:
        name = f"{Path(each.scenario).stem}/{each.seat}_vs_{Path(each.opponent).stem}"
        scalars |= {f"evaluation/{name}": each.result.share, f"evaluation_margin/{name}": each.mean_margin}
    return scalars


def _with_exploiters(config: TrainConfig, network: Network) -> Network:
    """Each starts as a copy of its faction's policy."""
    sources = {name: (network, name) for name in network.layout.factions}
    for faction in main_policies(network) if config.league.exploiter_share else ():
        sources.setdefault(faction + EXPLOITER, (network, faction))
    return network.with_policies(sources)


def _check_resumable(config: TrainConfig, saved: Checkpoint) -> None:
    before = saved.notes["config"]["scenarios"]
    if [Path(name).name for name in before] != [Path(name).name for name in config.scenarios]:
        raise ConfigError(f"that run trained on {', '.join(before)}; to move on from it, set start_from in a config")


def _is_finished(config: TrainConfig, progress: Progress, folder: Path) -> bool:
    return config.spent(progress.seconds, progress.decisions) >= 1 and runs.evaluated_at(folder) == progress.decisions


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C or SIGTERM into a request, so that no update is cut in half. A second one interrupts."""
    stop = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield stop
        return

    def request(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    before = {number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
