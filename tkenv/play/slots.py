"""Checking the slots that a caller names, which NumPy would take longer over than the games do."""

from tkenv.jit.kernels import Int64s, kernel


@kernel
def are_slots(slots: Int64s, num_games: int) -> bool:
    valid = True
    for slot in slots:
        valid &= 0 <= slot < num_games
    return valid


@kernel
def are_distinct(slots: Int64s, marks: Int64s) -> bool:
    """`marks` is scratch space, with an entry for each game."""
    for index, slot in enumerate(slots):
        marks[slot] = index
    distinct = True
    for index, slot in enumerate(slots):
        distinct &= marks[slot] == index
    return distinct


@kernel
def are_apart(sources: Int64s, targets: Int64s, marks: Int64s) -> bool:
    """Whether copies can be made in any order: the targets are distinct, and none is the source of another."""
    for slot in sources:
        marks[slot] = -1
    apart = are_distinct(targets, marks)
    for slot in sources:
        apart &= marks[slot] < 0 or sources[marks[slot]] == slot
    return apart
