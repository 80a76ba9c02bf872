"""Playing games with the current weights, and keeping what `credit` needs to turn them into samples."""

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

import tkagents
import tkenv
from tkagents.encoder import Board, Sight
from tkagents.kernels import Floats, Ints, choose, find_rows
from tkagents.network import ADVICE, Network
from tkagents.neural import boards_of
from tkagents.own_code import OwnCode
from tkenv.engine.actions import MAX_ACTIONS
from tkenv.engine.decision import Policy
from tkenv.files import unknown
from tkenv.play import snapshots
from tktraining.config import ConfigError, TrainConfig
from tktraining.distributed.files import WorkerFiles
from tktraining.learn.credit import RolloutBuffer, credit
from tktraining.learn.locality import RegionalCredit
from tktraining.learn.samples import Rollout, RowStore, record
from tktraining.seeds import training_seed
from tktraining.selfplay.lineups import NOBODY, Lineups, Rivals, snapshot_policy
from tktraining.selfplay.players import Player
from tktraining.selfplay.recorder import Recorder
from tktraining.selfplay.starts import Starts
from tktraining.selfplay.teachers import TeacherTeam


class Choices(NamedTuple):
    """One decision in every game."""

    rows: Ints
    chances: Floats  # of every row
    taught: Ints  # the teacher's row, or -1
    actions: Ints  # those of the rows, but for a fixed opponent's seats
    learned: Any = True


class Collector:
    """Games of one scenario, or of a family's training members, that carry on from one rollout to the next."""

    def __init__(
        self,
        config: TrainConfig,
        scenario: int,
        num_games: int,
        factions: tuple[str, ...],
        rng: np.random.Generator,
        files: WorkerFiles | None = None,
        worker: int = 0,
        code: OwnCode | None = None,
    ) -> None:
        """`factions` names the network's policies, of which the scenario may have only some."""
        self.config, self.scenario, self.rng = config, scenario, rng
        self.files = files = files or WorkerFiles({}, {})
        source, maps = files.scenario(config.scenarios[scenario]), config.rollout.games_per_map
        maps, self._code = 1 if config.clone.data else maps, code
        self.games = games = tkenv.VectorGame(source, num_games, training_seed(rng), games_per_map=maps)
        features = code.extended(code.observe(games)).feature_names if code else games.feature_names
        for name in (config.reward.state_features or {}).keys() - set(games.state_feature_names):
            raise ConfigError(f"reward.state_features: {unknown('state feature', name, games.state_feature_names)}")
        for setting in ("strategic_features", "costs"):
            for name in set(getattr(config.reward, setting)) - set(features):
                raise ConfigError(f"reward.{setting}: {unknown('feature', name, features)}")
        self._teacher = config.teacher.agent_in(config.scenarios[scenario])
        self._players: dict[str, Player] = {}
        self._worker, self._rollout_seed = worker, 0
        specialists = config.teacher.specialists_in(config.scenarios[scenario])
        self._panel = TeacherTeam(specialists, games, factions, self._player) if specialists else None
        self.opponents = [self._player(name) for name in config.fixed_agents]
        self._lineups = Lineups(
            config, config.scenarios[scenario], tuple(games.factions), np.asarray(games.sides, np.float32), num_games
        )
        self._starts = Starts([each for each in files.positions if games.fits(each)], config.rollout.restart_share, rng)
        self._slots, self._seated = np.arange(num_games), False
        self._from_set_up = np.ones(num_games, np.bool_)
        self._sight = Sight(games.feature_names, games.unit_feature_names)
        self._rows = RowStore(len(features))
        self._regions = games._table.region_log() if config.reward.radius and games.info.is_campaign else None
        if (
            self._regions
        ):  # a side that does not learn pays nothing, or the learner would be paid for its rival's plight
            learning = {
                side for each, side in zip(games.factions, games.sides, strict=True) if config.faction in (None, each)
            }
            self._regions.charge_for_supply(*(config.reward.unsupplied * (side in learning) for side in (1, -1)))

    def stagger(self) -> None:
        """Play each game up to a different faction turn, so that every rollout sees all stages of a game."""
        games, name = self.games, self.config.rollout.stagger_with
        player = self._player(name) if name else None
        shares = (np.arange(games.num_games) + self.rng.random()) / games.num_games
        targets = (shares * games.num_turns * len(games.factions)).astype(np.int64)
        while len(behind := np.flatnonzero(games.progress().faction_turn < targets)):
            result = games.step(player.act(behind) if player else self._at_random(behind), behind)
            targets[behind[result.terminated | result.truncated]] = 0
        self._from_set_up = targets == 0

    def games_snapshot(self) -> dict[str, Any]:
        """All that one rollout leaves to the next, but for the generator."""
        return {
            "games": snapshots.of_games(self.games),
            "starts": self._starts.games_snapshot(),
            "seated": self._seated,
            "slots": [each.tolist() for each in (self._from_set_up, *self._lineups.arrays)],
        }

    def return_to(self, snapshot: Mapping[str, Any]) -> None:
        snapshots.return_to(self.games, snapshot["games"])
        self._starts.return_to(self.games, snapshot["starts"])
        self._seated = snapshot["seated"]
        for array, values in zip((self._from_set_up, *self._lineups.arrays), snapshot["slots"], strict=True):
            array[:] = values

    def collect(self, learner: Network, steps: int, spent: float, rivals: Rivals | None = None) -> Rollout:
        """Make `steps` decisions in every game, with `spent` of the run's budget used."""
        games, rivals = self.games, rivals or Rivals()
        network = _with_snapshots(learner, rivals)
        self._rollout_seed = int(self.rng.integers(1 << 31))
        for player in self._players.values():
            player.start_afresh(self._rollout_seed)
        seated = self._seated and self._lineups.fit(network.layout.factions, rivals)
        for slot in () if seated else range(games.num_games):
            self._lineups.draw(slot, network.layout.factions, rivals, self.rng)
        self._seated = True
        self._starts.note(games)
        self._sight.forget()
        buffer = RolloutBuffer(games, steps, self._rows)
        if regions := self._regions:
            regions.begin(steps)
        dice, boards = self.rng.random((steps, 2, games.num_games)), dict[Board, int]()

        def ended(step: int, slot: int, result: tkenv.StepResult) -> None:
            buffer.note_end(step, slot, result)
            if regions:
                regions.note_new_game(slot)
            self._next_game(slot, buffer, float(result.rewards[slot, self._lineups.focus[slot]]))
            self._lineups.draw(slot, network.layout.factions, rivals, self.rng)

        if recorder := self._recorder(network, len(learner.layout.factions)):
            recorder.play(buffer, dice, self._lineups, ended)
        else:
            for step in range(steps):
                result = self._step(network, len(learner.layout.factions), buffer, step, dice[step], boards)
                for slot in (result.terminated | result.truncated).nonzero()[0].tolist():
                    ended(step, slot, result)
        self._note_position(buffer, steps)  # the position at the cut is only valued
        units = [board.units.astype(np.float16) for board in boards]
        regional = None
        if regions:
            regional = RegionalCredit(regions.close(), regions.centres, learner, buffer.matchups, self.config.reward)
        return credit(self.config, self.scenario, games, learner, buffer, units, spent, self.rng, regional)

    def _recorder(self, network: Network, learners: int) -> Recorder | None:
        """The compiled way to play, unless an encoder, an agent or the user's code needs Python at every decision."""
        teacher, adviser = self._teacher, network.adviser
        if network.encoder_width or self._code or (self._panel and adviser):
            return None
        if teacher and adviser and tkagents.versioned_name(teacher) != adviser:
            return None
        helper: Policy | None = Policy()
        if teacher:
            helper = self._player(teacher).compiled_policy()
        elif self._panel:
            helper = self._panel.compiled_policy()
        elif adviser:
            helper = Policy(asks=network.advised, ask=self._player(adviser).act)
        opponents = [policy for each in self.opponents if (policy := each.compiled_policy())]
        if helper is None or len(opponents) < len(self.opponents):
            return None
        return Recorder(
            self.games, network, learners, self.config.rollout.max_actions, helper, opponents, self._regions
        )

    def _note_position(self, buffer: RolloutBuffer, step: int) -> tuple[tkenv.Batch, Ints]:
        batch = self._code.observe(self.games) if self._code else self.games.observe(features=True)
        buffer.potentials[step] = self._code.potentials(batch) if self._code else 0
        seats = self._lineups.seats[self._slots, batch.to_move]
        buffer.note_position(step, batch, self.games.progress(), seats, self._lineups.matchups)
        return batch, seats

    def _step(
        self, network: Network, learners: int, buffer: RolloutBuffer, step: int, dice: Any, boards: dict[Board, int]
    ) -> tkenv.StepResult:
        """Make one decision in every game."""
        batch, seats = self._note_position(buffer, step)
        seen = self._code.extended(batch, network.own.added) if self._code and network.own else batch
        logits = self._rate(network, seen, seats, buffer, step, boards)
        rows, chances, taught, actions, learned = self._choose(network, batch, logits, seats, dice[0])
        wanted, most = (seats >= 0) & (seats < learners) & learned, self.config.rollout.max_actions
        buffer.chances[step] = chances[rows]
        if self._regions:
            self._regions.note(self._slots)
        buffer.taught[step] = (taught != rows) - 2 * (taught < 0)
        if self._code and self._code.model:  # it may relate the rows to each other, so none is left out
            buffer.note_seen(step, self._code.model.part.given(seen), wanted, rows, taught)
            chances, most = chances.clip(1e-30), MAX_ACTIONS
        self._record(buffer, step, seen, chances, rows, taught, wanted, dice[1], most)
        return self._play(actions)

    def _rate(
        self, network: Network, batch: Any, seats: Ints, buffer: RolloutBuffer, step: int, boards: dict[Board, int]
    ) -> Floats:
        if self._code and self._code.model:
            logits, buffer.own_values[step] = self._code.model.rate(network, batch, seats)
            return np.asarray(logits)
        if not network.encoder_width:
            return network.logits(batch, seats)
        seen = boards_of(self._sight, network, self.games, self._slots, np.maximum(seats, 0))
        buffer.boards[step] = [boards.setdefault(board, len(boards)) for board in seen]
        return network.logits(batch, seats, self._sight.embed(seen, batch.features, batch.offsets))

    def _choose(self, network: Network, batch: tkenv.Batch, logits: Floats, seats: Ints, dice: Any) -> Choices:
        picks: dict[Player, Ints] = {}
        taught = self._teach(network, batch, logits, picks)
        rows, chances = choose(logits, batch.offsets, 1.0, dice)
        return Choices(rows, chances, taught, self._with_opponents(batch, batch.actions[rows], seats, picks))

    def _play(self, actions: Ints) -> tkenv.StepResult:
        return self.games.step(actions)

    def _picks(self, player: Player, batch: Any, picks: dict[Player, Ints]) -> Ints:
        """An agent's pick in every slot, or -1 where it cannot play. A teacher that is an opponent is asked once."""
        if player not in picks:
            if player.reads_batches:
                picks[player] = player.act(self._slots, batch)
            else:
                picks[player], able = np.full(len(self._slots), -1), player.plays[batch.to_move].nonzero()[0]
                picks[player][able] = player.act(able) if len(able) else -1
        return picks[player]

    def _teach(self, network: Network, batch: Any, logits: Floats, picks: dict[Player, Ints]) -> Ints:
        """The row of each game that the adviser or else the teacher picks, or -1. Advice is added to `logits`."""
        name, taught = self._teacher, np.full(len(self._slots), -1)
        if name is not None:
            taught = find_rows(batch.actions, batch.offsets, self._picks(self._player(name), batch, picks))
        elif self._panel:
            chosen = self._panel.picks(batch.to_move, batch.decision_kind, lambda each: self._picks(each, batch, picks))
            taught = find_rows(batch.actions, batch.offsets, chosen)
        if network.adviser is not None and len(advised := network.is_advised[batch.decision_kind].nonzero()[0]):
            if name is None or tkagents.versioned_name(name) != network.adviser:
                advice = np.full(len(self._slots), -1)
                advice[advised] = self._player(network.adviser).act(advised)
                taught[advised] = find_rows(batch.actions, batch.offsets, advice)[advised]
            logits[taught[advised]] += ADVICE
        return taught

    def _with_opponents(self, batch: Any, actions: Ints, seats: Ints, picks: dict[Player, Ints]) -> Ints:
        for index, opponent in enumerate(self.opponents):
            if len(which := (seats == ~index).nonzero()[0]):
                actions[which] = (
                    self._picks(opponent, batch, picks)[which] if opponent.reads_batches else opponent.act(which)
                )
        return actions

    def _record(self, buffer: RolloutBuffer, step: int, batch: Any, chances: Floats, *decided: Any) -> None:
        used = buffer.starts[step - 1, -1] + buffer.counts[step - 1, -1] if step else 0
        self._rows.make_room(used, len(chances))
        offsets = np.full(len(self._slots) + 1, used)
        stored = self._rows.features.view(np.uint16), self._rows.log_weights, offsets
        rest: tuple[Any, ...] = (*decided, *stored)
        record(batch.features, batch.offsets, chances, *rest)
        buffer.starts[step], buffer.counts[step] = offsets[:-1], np.diff(offsets)

    def _next_game(self, slot: int, buffer: RolloutBuffer, result: float) -> None:
        """Only a game that was played from the set-up says how the policy fares against its rival."""
        rival, seat = int(self._lineups.rival[slot]), self._lineups.names[self._lineups.focus[slot]]
        if rival != NOBODY and self._from_set_up[slot]:
            buffer.bouts.append((seat, rival, (result + 1) / 2))
        self._from_set_up[slot] = not self._starts.begin(self.games, slot)

    def _player(self, name: str) -> Player:
        if (name := tkagents.versioned_name(name)) not in self._players:
            seed = zlib.crc32(f"{self.config.seed} {self.scenario} {self._worker} {name}".encode()) >> 1
            self._players[name] = Player(tkagents.load(self.files.agent(name), seed=seed), self.games, name)
            self._players[name].start_afresh(self._rollout_seed)
        return self._players[name]

    def _at_random(self, which: Ints) -> Ints:
        batch = self.games.observe(features=False, which=which)
        return batch.actions[self.rng.integers(batch.offsets[:-1], batch.offsets[1:])]


def _with_snapshots(learner: Network, rivals: Rivals) -> Network:
    """One network with every policy, so that a single call scores all the games."""
    sources = {name: (learner, name) for name in learner.layout.factions}
    for number, snapshot in enumerate(rivals.snapshots):
        sources |= {snapshot_policy(number, faction): (snapshot, faction) for faction in snapshot.layout.factions}
    return learner.with_policies(sources) if rivals.snapshots else learner
