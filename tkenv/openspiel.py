"""Importing this registers each game with OpenSpiel: `pyspiel.load_game("tkenv_totaler_krieg(scenario=case-white)")`.

Every roll and draw is a chance node, so a state holds no future dice. It does hold every faction's secrets.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyspiel

from tkenv.catalogue.games import GameEntry, all_games
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.engine.agenda import top
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import IllegalActionError, ScenarioError
from tkenv.jit.records import copy_of
from tkenv.play.chance import Rolls, attempt, can_fix_more
from tkenv.play.checks import legal_number
from tkenv.play.game import Game, View, view_of

SEEDS = 256  # outcomes of the first chance node, and of one that stands for all rolls after an action's sixteenth
MOST_DECISIONS = 1_000_000


def _game_type(entry: GameEntry, players: int = 3) -> Any:
    kind = pyspiel.GameType
    return kind(
        short_name=f"tkenv_{entry.name.replace('-', '_')}",
        long_name=f"tkenv {entry.name}",
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.IMPERFECT_INFORMATION,
        utility=kind.Utility.ZERO_SUM if players == 2 else kind.Utility.GENERAL_SUM,  # allies each get the result
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=3,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"scenario": entry.default_scenario or next(iter(entry.scenario_files()), "")},
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """Player n is the scenario's faction n, and actions have the numbers that they have in `Game`."""

    entry: GameEntry

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _game_type(self.entry).parameter_specification | (params or {})
        self.rules = rules = load_ruleset(params["scenario"])
        if rules.game != self.entry.name:
            raise ScenarioError(f"{params['scenario']} is a scenario of {rules.game}, and not of {self.entry.name}")
        players = len(rules.sides)
        info = pyspiel.GameInfo(
            num_distinct_actions=rules.space.size,
            max_chance_outcomes=SEEDS,
            num_players=players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if players == 2 else None,
            max_game_length=MOST_DECISIONS,
        )
        super().__init__(_game_type(self.entry, players), info, params)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        return _Observer(self.rules, bool(iig_obs_type and iig_obs_type.perfect_recall))


@dataclass(frozen=True)
class _Node:
    """Where a game stands. It never changes, so the clones of a state share it."""

    rules: Ruleset[Any]
    state: Any  # at the last decision, or the set-up
    legal: tuple[int, ...]
    memories: tuple[bytes, ...]  # of each player: a hash of its own actions, and of all the events that it has seen
    action: int | None = None  # chosen there, but waiting for its dice
    rolls: Rolls = ()
    sides: int = 0  # of the chance node, or 0 at a decision

    def __deepcopy__(self, memo: object) -> "_Node":
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "views"}

    @cached_property
    def views(self) -> list[View]:
        """The set-up is looked at as it would be at its first decision."""
        state = self.state if self.legal or self.state.over else Game._start(self.rules, 0)._state
        return [view_of(self.rules, state, faction, self.legal) for faction in self.rules.info.factions]

    @property
    def mover(self) -> int:
        """0 once the game is over."""
        return 0 if self.state.over else int(self.rules.seats.of[top(self.state.agenda).faction])

    def after(self, choice: int) -> "_Node":
        if not self.sides:
            memories = list(self.memories)
            memories[self.mover] = _hashed(
                memories[self.mover], legal_number(choice, self.legal, self.rules, self.state)
            )
            return replace(self, memories=tuple(memories), action=choice)._settled()
        if not 0 <= choice < self.sides:
            raise IllegalActionError(f"this chance node has the outcomes 0 to {self.sides - 1}, not {choice}")
        if self.sides < SEEDS:
            return replace(self, rolls=(*self.rolls, choice + 1))._settled()
        dice = (state := copy_of(self.state)).dice
        dice.seed = int.from_bytes(_hashed(b"", dice.seed, choice)[:7])
        return replace(self, state=state)._settled(to_the_end=bool(self.rolls))

    def _settled(self, to_the_end: bool = False) -> "_Node":
        rules, tried = self.rules, attempt(self.rules, self.state, self.action, self.rolls)
        if tried.sides and not to_the_end:
            return replace(self, sides=tried.sides if can_fix_more(self.state, self.rolls) else SEEDS)
        events = rules.definition.events.unpack(rules, tried.events)
        seen = (rules.censor(events, faction) for faction in rules.info.factions)
        memories = (_hashed(old, *new) for old, new in zip(self.memories, seen, strict=True))
        return _Node(rules, tried.state, tried.legal, tuple(memories))


def _hashed(before: bytes, *news: object) -> bytes:
    for each in news:
        before = hashlib.blake2b(before + repr(each).encode(), digest_size=16).digest()
    return before


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._node = _Node(game.rules, game.rules.opening(0), (), (b"",) * len(game.rules.sides), sides=SEEDS)

    def view(self, player: int | None = None) -> View:
        """What a player, by default the one to move, knew at the last decision. Any agent of tkenv can act on it."""
        return self._node.views[self._node.mover if player is None else player]

    def current_player(self) -> Any:
        if self._node.sides:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self._node.mover

    def is_terminal(self) -> bool:
        return bool(self._node.state.over)

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._node.legal)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(outcome, 1 / self._node.sides) for outcome in range(self._node.sides)]

    def _apply_action(self, action: int) -> None:
        self._node = self._node.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        node = self._node
        if player == pyspiel.PlayerId.CHANCE:
            return f"Seed {action}" if node.sides == SEEDS else f"Roll {action + 1}"
        picked = node.rules.action(action)
        return node.rules.describe(node.state, picked) if picked and action in node.legal else str(picked)

    def returns(self) -> list[float]:
        result = np.sign(self._node.rules.score(self._node.state)) * self.is_terminal()
        return [float(side * result) + 0.0 for side in self._node.rules.sides]

    def resample_from_infostate(self, player: int, sampler: Any) -> "SpielState":
        """A state with other secrets, which the player to move cannot tell from this one. It has the same history."""
        if self.current_player() != player:
            raise IllegalActionError("only the secrets that are kept from the player to move can be drawn afresh")
        other: SpielState = self.clone()
        other._node = replace(self._node, state=self.view().sample_game(int(sampler() * 2**53))._state)
        return other

    def __str__(self) -> str:
        node = self._node
        waiting = f" Action {node.action} waits for chance, after the rolls {node.rolls}." if node.sides else ""
        return f"{node.rules.caption(node.state)}.{waiting} [{_hashed(bytes(node.state), node.memories).hex()}]"


class _Observer:
    """With perfect recall it gives the information state, and otherwise the planes and the view as text."""

    def __init__(self, rules: Ruleset[Any], perfect_recall: bool) -> None:
        self._perfect_recall, self._game = perfect_recall, rules.definition
        shapes: dict[str, tuple[int, ...]] = {"planes": (len(self._game.plane_names), *rules.plane_shape)}
        shapes |= {"state_features": (len(self._game.state_feature_names),)}
        sizes = [0 if perfect_recall else int(np.prod(shape)) for shape in shapes.values()]
        self.tensor = np.zeros(sum(sizes), np.float32)
        parts = zip(shapes.items(), np.split(self.tensor, sizes[:1]), strict=True)
        self.dict = {} if perfect_recall else {name: part.reshape(shape) for (name, shape), part in parts}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.dict:
            view = state.view(player)
            self.dict["planes"][:], self.dict["state_features"][:] = view.planes(), view.state_features()

    def string_from(self, state: SpielState, player: int) -> str:
        view = state.view(player)
        if self._perfect_recall:
            return f"{view.faction} has seen {state._node.memories[player].hex()} and sees {view.key():016x}"
        return view.to_text()


for _entry in all_games():
    _kind = type(_entry.name.title().replace("-", ""), (SpielGame,), {"entry": _entry, "__module__": __name__})
    globals()[_kind.__name__] = _kind  # so that a pickle finds it
    pyspiel.register_game(_game_type(_entry), _kind)
