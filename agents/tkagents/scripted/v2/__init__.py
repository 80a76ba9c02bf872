"""`scripted-v2`, which follows a grand strategy and makes a plan for every turn.

`strategies` and `cards` decide the war's course. `theatres`, `line`, `garrisons`, `objectives` and `expeditions` list
the tasks of a `plan`, and `orders` shares out the army among them. `commander` then rates each action, with `marching`,
`organization`, `air` and `navy`.
"""

import threading
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tkagents.scripted import munich_v2, supreme, surrender
from tkagents.scripted.grand_strategies import OWNERS, Strategy, draw
from tkagents.scripted.script import Rater, Script
from tkagents.scripted.surrender.strategy import revised
from tkagents.scripted.v1 import politics, style
from tkagents.scripted.v2 import commander, diplomacy, tactics
from tkagents.scripted.v2.landmarks import find_landmarks
from tkagents.scripted.v2.plan import Staff
from tkagents.scripted.v2.strategies import revise
from tkagents.scripted.v2.weights import STANDARD, pack_doctrines
from tkenv import Batch, ScenarioInfo, VectorGame, View
from tkenv.engine.batch import ScenarioBatch
from tkenv.engine.decision import Policy
from tkenv.engine.seeds import agent_seed
from tkenv.engine.words import word
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.pack.ruleset import TotalerKrieg
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES
from tkenv.games.totaler_krieg.view.battles import TotalerKriegView
from tkenv.jit.calls import BoundKernel
from tkenv.jit.columns import as_records
from tkenv.jit.records import NONE, RecordArray

STRATEGIES = {word(strategy): strategy for strategy in Strategy}
_told = lru_cache(4096)(agent_seed)


class _Office:
    """The space in which plans for some games of one campaign are worked out and kept."""

    def __init__(self, rules: TotalerKrieg, num_games: int, doctrines: Any) -> None:
        """There is one doctrine for all the games, or one for each."""
        self.hq, self.staffs = commander.Headquarters(), RecordArray(Staff, num_games, dense=False)
        self.hq.marks, self.staffs.array["doctrines"] = find_landmarks(rules), doctrines[:num_games]
        self.position = RecordArray(State, 1)


class _Offices(threading.local):
    """An agent's offices, by the batch or the ruleset that each serves. A copy starts without any."""

    def __init__(self) -> None:
        self.of: WeakKeyDictionary[object, _Office] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Offices, ()


class ScriptedAgent(Script):
    """Follows a grand strategy, and plans a line, garrisons, reserves, an axis of attack and landings for every turn.

    `strategy` names one of `STRATEGIES`, or one for each of several factions. Any other faction draws its own from the
    seed that `reset` gives it, or failing that from `seed`. In a batch each game draws as if `reset` had been called.
    """

    styles = style.pack_styles(tactics.STANDARD)
    doctrines = pack_doctrines(STANDARD)
    munich_weights = munich_v2.WEIGHTS.pack()
    supreme_weights = supreme.WEIGHTS.pack()
    surrender_weights = surrender.WEIGHTS.pack()

    def __init__(self, seed: int = 0, strategy: str | Iterable[str] = ()) -> None:
        self._seeds = [agent_seed(seed, faction) for faction in FACTION_NAMES]
        self._chosen = [NONE] * len(FACTION_NAMES)
        self._offices = _Offices()
        for name in [strategy] if isinstance(strategy, str) else strategy:
            if name not in STRATEGIES:
                raise AgentError(unknown("strategy", name, STRATEGIES))
            if self._chosen[faction := OWNERS[STRATEGIES[name]]] != NONE:
                raise AgentError(f"the {FACTION_NAMES[faction]} faction can follow only one strategy")
            self._chosen[faction] = STRATEGIES[name]

    def reset(self, faction: str, seed: int) -> None:
        if faction in FACTION_NAMES:
            self._seeds[FACTION_NAMES.index(faction)] = seed

    @property
    def rater(self) -> Rater:
        return tactics.choose, self.styles

    def first_strategy(self, faction: str) -> str:
        """The grand strategy that a faction sets out with."""
        number = FACTION_NAMES.index(faction)
        return word(Strategy(self._intended(number, self._seeds[number])))

    def strategy(self, view: View) -> str:
        """The grand strategy that the view's faction follows in this position."""
        faction = FACTION_NAMES.index(view.faction)
        intended = self._intended(faction, self._seeds[faction])
        return word(
            Strategy(self._revised(view, intended) if isinstance(view, TotalerKriegView) else revised(intended))
        )

    def act(self, view: View) -> int:
        self.check_game(view.info)
        if view.decision_kind in _asked_in_python(view.info):
            return self._deliberate(
                view, self._seeds[FACTION_NAMES.index(view.faction)] if view.info.is_campaign else 0
            )
        if not _has_staff(view.info):
            return super().act(view)
        faction = FACTION_NAMES.index(view.faction)
        office, batch = self._office(view._rules, view._rules, 1), view.features()
        office.position[0], office.hq.strategies[faction] = view._state, self._intended(faction, self._seeds[faction])
        first, picks = np.zeros((2, 1), np.int64)
        arguments: tuple[Any, ...] = (
            *_campaign(view._rules, office, office.position),
            first,
            first,
            *_decisions(batch),
            picks,
        )
        commander.choose(*arguments)
        return int(batch.actions[picks[0]])

    act_batch = Script.act_batch  # which plays as the `act` above does

    def act_observed(self, games: VectorGame, which: NDArray[np.int64], batch: Batch) -> NDArray[np.int32]:
        self.check_game(games.info)
        slots = np.array(which, np.int64)
        if _has_staff(games.info):
            picks = np.empty(len(slots), np.int64)
            arguments: tuple[Any, ...] = *self._campaigns(games), slots, *_decisions(batch), picks
            commander.choose(*arguments)
            chosen: NDArray[np.int32] = batch.actions[picks]
        else:
            chosen = super().act_observed(games, slots, batch)
        for kind in _asked_in_python(games.info):
            if (asked := batch.decision_kind == games.decision_kinds.index(kind)).any():
                chosen[asked] = self._ask(games, slots[asked])
        return chosen

    def compiled_policy(self, games: VectorGame, factions: tuple[str, ...]) -> Policy:
        self.check_game(games.info)
        decision, choose = games._decision, None
        if _has_staff(games.info):
            arguments = *self._campaigns(games), decision.place, *_decisions(decision.batch), decision.pick
            choose = BoundKernel(commander.choose, *arguments)
        choose = choose or super().compiled_policy(games, factions).choose
        return Policy(choose, asks=_asked_in_python(games.info), ask=partial(self._ask, games))

    def _supreme_rater(self) -> Rater:
        return supreme.choose, self.supreme_weights

    def _munich_rater(self) -> Rater:
        return munich_v2.choose, self.munich_weights

    def _surrender_rater(self, *slots: NDArray[np.int64]) -> Rater:
        chosen = self._chosen if slots else [self._intended(*each) for each in enumerate(self._seeds)]
        return surrender.rater(self.surrender_weights, chosen, *slots)

    def _intended(self, faction: int, seed: int) -> int:
        return draw(seed % 2**32, faction) if self._chosen[faction] == NONE else int(self._chosen[faction])

    def _revised(self, view: TotalerKriegView, strategy: int) -> int:
        return revise(view._rules.board, view._state, self._office(view._rules, view._rules, 1).hq.marks, strategy)

    def _deliberate(self, view: View, seed: int) -> int:
        if not isinstance(view, TotalerKriegView):
            return munich_v2.deploy(view)
        return diplomacy.decide(view, self._revised(view, self._intended(FACTION_NAMES.index(view.faction), seed)))

    def _ask(self, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int32]:
        views = ((games.view(slot), int(games._seeds[slot])) for slot in which.tolist())
        return np.array([self._deliberate(view, _told(seed, view.faction)) for view, seed in views], np.int32)

    def _office(self, owner: object, rules: Any, num_games: int) -> _Office:
        if owner not in self._offices.of:
            self._offices.of[owner] = _Office(rules, num_games, self.doctrines)
        return self._offices.of[owner]

    def _campaigns(self, games: VectorGame) -> tuple[Any, ...]:
        office, table = self._office(games, games._rules, games.num_games), cast(ScenarioBatch, games._table)
        office.hq.strategies[:] = self._chosen
        return *_campaign(games._rules, office, table.states), games._seeds


def _has_staff(info: ScenarioInfo) -> bool:
    """Whether `commander` plays it."""
    return info.is_campaign and info.game == "totaler-krieg"


def _asked_in_python(info: ScenarioInfo) -> tuple[str, ...]:
    return ("deploy",) if info.game == "munich-war" else politics.DECISIONS if _has_staff(info) else ()


def _campaign(rules: Any, office: _Office, states: RecordArray[State]) -> tuple[Any, ...]:
    return rules.board, rules.tables, office.hq, states.array, office.staffs.array


def _decisions(batch: Batch) -> tuple[Any, ...]:
    return as_records(batch.features, Row), as_records(batch.state_features, Overview), batch.actions, batch.offsets
