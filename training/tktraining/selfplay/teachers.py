"""Several teachers as one, each of whom answers for some factions and kinds of decision."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np

from tkagents.kernels import Ints
from tkenv import VectorGame
from tkenv.engine.decision import MAX_FACTIONS, MAX_KINDS, Current, Policy
from tkenv.files import unknown
from tkenv.jit.calls import BoundKernel, Call, invoke
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, NONE, Flag, Record, RecordArray, array, record
from tktraining.config import ConfigError, Specialist
from tktraining.selfplay.players import Player


@record
class _Member(Record):
    choose: Call
    obeys: Flag
    asks: Annotated[list[int], array(I8, MAX_KINDS)]


@record
class _Subjects(Record):
    members: Annotated[list[int], array(I8, MAX_FACTIONS * MAX_KINDS)]  # by faction and kind, or NONE


@kernel
def _choose(subjects: _Subjects, members: Sequence[_Member], current: Current) -> None:
    number, current.pick = subjects.members[current.to_move * MAX_KINDS + current.kind], NONE
    if number == NONE:
        return
    member = members[number]
    if not member.asks[current.kind]:
        current.answer = NONE  # it is another member's
    if current.answer == NONE or not member.obeys:
        invoke(member.choose, current)
        return
    for row in range(current.offsets[1]):
        if current.actions[row] == current.answer:
            current.pick = row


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
        games, subjects = self._games, _Subjects()
        self._policies = policies = [  # kept, since the kernel calls them by address
            policy for each in self._players if (policy := each.compiled_policy())
        ]
        choosers = [each.choose.call for each in policies if each.choose]
        if len(choosers) < len(self._players):
            return None
        members, asks = RecordArray(_Member, len(policies)), np.zeros(self._members.shape, np.bool_)
        for number, (policy, chooser) in enumerate(zip(policies, choosers, strict=True)):
            own, member = np.isin(games.decision_kinds, policy.asks), members[number]
            member.choose, member.obeys, member.asks[: len(own)] = chooser, policy.obeys, own.tolist()
            asks |= (self._members == number) & own
        for faction, numbers in enumerate(self._members.tolist()):
            subjects.members[faction * MAX_KINDS : faction * MAX_KINDS + len(numbers)] = numbers

        def ask(which: Ints) -> Ints:
            """Where only another faction's teacher has a question, any legal action will do."""
            batch = games.observe(which=which)
            answers, at = batch.actions[batch.offsets[:-1]], (batch.to_move, batch.decision_kind)
            for number, policy in enumerate(policies):
                if policy.ask and (own := asks[at] & (self._members[at] == number)).any():
                    answers[own] = policy.ask(which[own])
            return np.asarray(answers, np.int64)

        choose = BoundKernel(_choose, subjects, members.array, games._decision.current)
        return Policy(choose, asks=tuple(np.array(games.decision_kinds)[asks.any(0)].tolist()), ask=ask, obeys=False)
