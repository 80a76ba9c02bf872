"""Several compiled policies as one, each of which answers for some factions and kinds of decision."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from tkagents.kernels import Ints
from tkenv import VectorGame
from tkenv.engine.decision import MAX_FACTIONS, MAX_KINDS, Current, Policy
from tkenv.jit.calls import BoundKernel, Call, invoke
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, NONE, Flag, Record, RecordArray, array, record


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


def panel_policy(games: VectorGame, offered: Sequence[Policy | None], subjects: Ints) -> Policy | None:
    """`subjects[faction, kind]` is the number of a policy, or NONE for no pick. None unless all are compiled."""
    policies = [each for each in offered if each and each.choose]
    if len(policies) < len(offered):
        return None
    table, members, asks = _Subjects(), RecordArray(_Member, len(policies)), np.zeros(subjects.shape, np.bool_)
    for number, policy in enumerate(policies):
        own, member = np.isin(games.decision_kinds, policy.asks), members[number]
        member.choose = policy.choose.call if policy.choose else Call()
        member.obeys, member.asks[: len(own)] = policy.obeys, own.tolist()
        asks |= (subjects == number) & own
    for faction, numbers in enumerate(subjects.tolist()):
        table.members[faction * MAX_KINDS : faction * MAX_KINDS + len(numbers)] = numbers

    def ask(which: Ints) -> Ints:
        """Where only another faction's policy has a question, any legal action will do.

        It also keeps the policies alive, which the kernel calls by address.
        """
        batch = games.observe(which=which)
        answers, at = batch.actions[batch.offsets[:-1]], (batch.to_move, batch.decision_kind)
        for number, policy in enumerate(policies):
            if policy.ask and (own := asks[at] & (subjects[at] == number)).any():
                answers[own] = policy.ask(which[own])
        return np.asarray(answers, np.int64)

    choose = BoundKernel(_choose, table, members.array, games._decision.current)
    kinds, measures = (
        np.array(games.decision_kinds)[asks.any(0)].tolist(),
        any(each.reads_progress for each in policies),
    )
    return Policy(choose, reads_progress=measures, asks=tuple(kinds), ask=ask, obeys=False)
