"""Several teachers as one, each of whom answers for some factions and kinds of decision."""

from collections.abc import Callable, Sequence

import numpy as np

from tkagents.kernels import Ints
from tkagents.panels import panel_policy
from tkenv import VectorGame
from tkenv.engine.decision import Policy
from tkenv.files import unknown
from tkenv.jit.records import NONE
from tktraining.config import ConfigError, Specialist
from tktraining.selfplay.players import Player


class TeacherTeam:
    """Where two specialists are named for one decision, the later one teaches it."""

    def __init__(
        self,
        specialists: Sequence[Specialist],
        games: VectorGame,
        factions: Sequence[str],
        player: Callable[[str], Player],
    ) -> None:
        """`factions` are all those of the run, of which the scenario may have only some."""
        self._games, self._players = games, [player(each.agent) for each in specialists]
        self._members = np.full((len(games.factions), len(games.decision_kinds)), NONE)
        for number, each in enumerate(specialists):
            for what, named, known in (
                ("faction", each.factions, factions),
                ("kind", each.kinds, games.decision_kinds),
            ):
                for name in set(named) - set(known):
                    raise ConfigError(f"teacher.specialists: {unknown(what, name, known)}")
            self._members[np.ix_(np.isin(games.factions, each.factions), np.isin(games.decision_kinds, each.kinds))] = (
                number
            )

    def picks(self, to_move: Ints, kinds: Ints, picks_of: Callable[[Player], Ints]) -> Ints:
        """An action for each game, or NONE."""
        members, picks = self._members[to_move, kinds], np.full(len(kinds), NONE)
        for number in set(members.tolist()) - {NONE}:
            picks[members == number] = picks_of(self._players[number])[members == number]
        return picks

    def compiled_policy(self) -> Policy | None:
        """Its pick is NONE where nobody teaches."""
        return panel_policy(self._games, [each.compiled_policy() for each in self._players], self._members)
