"""Playing many decisions of one game in a row, without returning to Python.

Stepping a batch visits every game for each decision, and a game has left the processor's cache by its next turn. Here a
few games at a time are played on until a step or an agent needs Python.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.actions import Choices
from tkenv.engine.batch import ScenarioBatch
from tkenv.engine.decision import MAX_FACTIONS, MAX_KINDS, Current, Decision, Policy, Slots
from tkenv.engine.summary import DECISION_KIND, TO_MOVE
from tkenv.errors import IllegalActionError
from tkenv.jit.calls import BoundKernel, Call, invoke
from tkenv.jit.kernels import Int32Table, Int64s, kernel
from tkenv.jit.records import I8, I64, NONE, Flag, Record, RecordArray, array, record

GROUP = 16  # games: together they fit the cache, and share the cost of a call from Python
MOST_IN_A_CALL = 4096  # decisions of one game, so that Ctrl-C is heard
NO_LIMIT = 1 << 62


@record
class _Seat(Record):
    """A `Policy`."""

    choose: Call
    reads_features: Flag
    reads_progress: Flag
    obeys: Flag
    asks: Annotated[list[int], array(I8, MAX_KINDS)]


@record
class _Slot(Record):
    left: I64  # decisions that it may still make
    horizon: I64  # the faction turn at which it stops, with none left; or 0
    spare: I64  # those that it had left on coming there
    answer: I64
    asking: I64  # the policy whose answer it waits for, or NONE
    policies: Annotated[list[int], array(I64, MAX_FACTIONS)]


@record
class _Game(Record):
    observe: Call
    measure: Call
    step: Call


@kernel
def _choose(game: _Game, seat: _Seat, choices: Choices, current: Current) -> int:
    current.offsets[1] = choices.count
    for row in range(choices.count):
        current.actions[row] = choices.actions[row]
    if seat.reads_features:
        invoke(game.observe, current)
    if seat.reads_progress:
        for faction in range(MAX_FACTIONS):
            current.steps[faction] = 0
        invoke(game.measure, current)
    invoke(seat.choose, current)
    return current.actions[current.pick]


@kernel
def _play(
    game: _Game,
    legal: Sequence[Choices],
    summary: Int32Table,
    seats: Sequence[_Seat],
    slots: Sequence[_Slot],
    current: Current,
    which: Int64s,
    places: Int64s,
    played: Int32Table,
) -> None:
    for index in range(len(which)):
        slot, place = slots[which[index]], places[index]
        current.slot, current.place = which[index], place
        for _ in range(min(slot.left, MOST_IN_A_CALL)):
            current.to_move, current.kind = summary[TO_MOVE, place], summary[DECISION_KIND, place]
            if current.to_move < 0:
                break
            if slot.horizon > 0:
                invoke(game.measure, current)
                if current.turn >= slot.horizon:
                    slot.spare, slot.left = slot.left, 0
                    break
            seat = seats[slot.policies[current.to_move]]
            if seat.asks[current.kind] and slot.answer == NONE:
                slot.asking = slot.policies[current.to_move]
                break
            current.answer, slot.answer = slot.answer, NONE
            obeys = seat.obeys and current.answer != NONE
            current.action = current.answer if obeys else _choose(game, seat, legal[place], current)
            if slot.left <= played.shape[1]:
                played[which[index], played.shape[1] - slot.left] = current.action
            invoke(game.step, current)
            slot.left -= 1


class Playing:
    """Some policies, seated at the games of one `VectorGame`.

    `seats[slot, faction]` is the number of a policy, and `left[slot]` how many decisions the game may still make.
    A game also stops when faction turn `horizons[slot]` begins, unless that is 0; what it had left is then in `spare`.
    With `remembered=n`, `played[slot]` lists the actions of a game that was left n decisions.
    """

    def __init__(
        self, decision: Decision, kinds: Sequence[str], policies: Sequence[Policy], num_games: int, remembered: int = 0
    ) -> None:
        self.played = np.zeros((num_games, remembered), np.int32)
        self._decision, self._policies = decision, policies
        self._seats, self._slots = RecordArray(_Seat, len(policies)), RecordArray(_Slot, num_games)
        for number, policy in enumerate(policies):
            seat = self._seats[number]
            seat.choose = policy.choose.call if policy.choose else Call()
            seat.reads_features, seat.reads_progress = policy.reads_features, policy.reads_progress
            seat.obeys = policy.obeys
            seat.asks[: len(kinds)] = [kind in policy.asks or not policy.choose for kind in kinds]
        fields = self._slots.array
        self.seats, self.left = fields["policies"], fields["left"]
        self.horizons, self.spare = fields["horizon"], fields["spare"]
        self._answers, self._asking = fields["answer"], fields["asking"]
        self._answers[:] = self._asking[:] = NONE
        self._group = GROUP if all(policy.choose for policy in policies) else num_games  # Python answers in batches

    def at(self, batch: ScenarioBatch, which: Slots, places: Slots) -> None:
        """Play until each of these games is over or has no decisions left."""
        game, bound = _Game(), batch.kernels_for(self._decision, any(each.reads_features for each in self._policies))
        game.observe, game.measure, game.step = (_call_of(each) for each in bound)
        fixed = game, *batch.offers, self._seats.array, self._slots.array, self._decision.current
        going, waiting = list[tuple[int, int]](), list(zip(which.tolist(), places.tolist(), strict=True))[::-1]
        slots = {slot: self._slots[slot] for slot, _ in waiting}
        while going or waiting:
            while waiting and len(going) < self._group:
                going.append(waiting.pop())
            own, their_places = np.array([*zip(*going, strict=True)])
            _play(*fixed, own, their_places, self.played)
            batch.settle(their_places)
            if asking := [pair for pair in going if slots[pair[0]].asking != NONE]:
                self._ask(batch, *np.array([*zip(*asking, strict=True)]))
            going = [(slot, place) for slot, place in going if slots[slot].left and batch.to_move.item(place) >= 0]

    def _ask(self, batch: ScenarioBatch, which: Slots, places: Slots) -> None:
        askers = self._asking[which]
        for number in set(askers.tolist()):
            ask: Any = self._policies[number].ask
            own = askers == number
            answers: NDArray[np.int64] = np.array(ask(which[own]), np.int64)
            if answers.shape != which[own].shape:
                raise IllegalActionError(f"expected {own.sum()} actions from an agent, not {answers.shape}")
            if (bad := batch.first_illegal(places[own], answers)) >= 0:
                raise IllegalActionError(f"an agent's action {answers[bad]} is not legal in game {which[own][bad]}")
            self._answers[which[own]] = answers
        self._asking[which] = NONE


def _call_of(bound: BoundKernel | None) -> Call:
    return bound.call if bound else Call()
