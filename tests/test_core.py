"""Records, kernels, dice, search and naming: the parts that know no game."""

import ctypes
import os
import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra
from scipy.stats import chisquare

from tkenv import TkError
from tkenv.engine.actions import Choices, Offers, collect, is_listed, is_offered, offer
from tkenv.engine.agenda import Agenda, pop, push, top
from tkenv.engine.dice import Dice, load_dice, random_bits, reseed, roll
from tkenv.engine.naming import from_names, to_names
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.hexmap.grid import Grid
from tkenv.hexmap.search import Search, begin, reach, take, was_reached
from tkenv.jit.records import (
    DERIVED,
    I8,
    I16,
    I64,
    NONE,
    Flag,
    Keyed,
    Named,
    Record,
    RecordArray,
    array,
    copy_of,
    dtype_of,
    record,
    to_bytes,
)


@record
class Piece(Record):
    moved: Flag
    town: Annotated[I16, Named("town")]
    cached: Annotated[I8, DERIVED]


@record
class Position(Record):
    turn: I8
    seed: I64
    pieces: Annotated[list[Piece], array(Piece, 3), Keyed("piece")]
    tally: Annotated[list[int], array(I8, 4)]


TABLES = {"town": {0: "Ayr", 1: "Bath", 2: "Cork"}, "piece": {0: "king", 1: "rook", 2: "pawn"}}


@pytest.mark.parametrize("cls", [Position, Piece, State, Board, Scratch])
def test_numpy_lays_a_record_out_as_c_does(cls):
    dtype = dtype_of(cls)
    assert dtype.itemsize == ctypes.sizeof(cls)
    assert {name: dtype.fields[name][1] for name in dtype.names} == {
        name: getattr(cls, name).offset for name, _ in cls._fields_
    }


def test_a_kernel_writes_into_the_very_record_that_python_holds():
    """This pins how Numba unboxes a record: through `.data`, without a copy."""
    alone, many = Agenda(), RecordArray(Agenda, 2)
    push(alone, 1, 2, 3, 4, 5, 6)
    push(many[1], 1, 2, 3, 4, 5, 6)
    assert (top(alone).unit, type(top(alone).unit)) == (3, int)
    assert many.array["depth"].tolist() == [0, 1]
    assert many.raw[1].tobytes() == to_bytes(alone)


def test_a_copy_is_independent_and_a_popped_step_leaves_no_bytes():
    agenda = Agenda()
    push(agenda, 1, 2, 3, 4, 5, 6)
    twin = copy_of(agenda)
    pop(twin)
    assert (agenda.depth, to_bytes(twin)) == (1, to_bytes(Agenda()))


def test_a_kernel_is_compiled_once_for_every_width_of_integer():
    assert len({random_bits(width(5), width(1)) for width in (int, np.int8, np.int32, np.uint16)}) == 1
    assert len(random_bits.signatures) == 1


LINKED = """
from tkenv.jit.kernels import kernel
from tkenv.engine.agenda import Agenda
from tkdeep import deepest

@kernel
def left(agenda: Agenda, index: int) -> int:
    return deepest(agenda, index)[0] + 1

@kernel
def right(agenda: Agenda, index: int) -> float:
    return deepest(agenda, index)[1] / 4

@kernel
def both(agenda: Agenda, index: int) -> float:
    return left(agenda, index) + right(agenda, index)
"""
DEEP = """
from tkenv.jit.kernels import kernel
from tkenv.engine.agenda import Agenda

@kernel
def deepest(agenda: Agenda, index: int) -> tuple[int, bool]:
    agenda.frames[index].amount += {step}
    return agenda.frames[index].amount, index > 0
"""
LINKING = """
import tkdeep, tklinked
from tkenv.engine.agenda import Agenda

agenda = Agenda()
print(tklinked.both(agenda, 1), agenda.frames[1].amount, len(tkdeep.deepest.signatures), tklinked.left(agenda, 1))
try:
    tklinked.both(agenda, 1000)
except IndexError:
    print("raised")
"""


def test_a_callee_is_translated_once_and_linked_into_each_kernel_that_python_calls(tmp_path):
    """This pins what `core.linking` needs of Numba: records, tuples and errors all cross a call by symbol."""
    (tmp_path / "tklinked.py").write_text(LINKED)
    env = os.environ | {"TKENV_CACHE": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "1"}

    def run(step):
        (tmp_path / "tkdeep.py").write_text(DEEP.format(step=step))
        command = [sys.executable, "-B", "-c", LINKING]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True).stdout.split()

    def translations():
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.bc")}

    assert run(10) == ["11.25", "20", "0", "31", "raised"]
    first = translations()
    assert sorted(path.name.split("-")[0] for path in first) == ["deepest", "left", "right"]

    (tmp_path / "tklinked.py").write_text(LINKED.replace("+ 1", "+ 2"))
    assert run(10)[0] == "12.25"
    assert [path for path in translations() if "deepest" in path.name] == [p for p in first if "deepest" in p.name]
    assert first.items() <= translations().items()

    assert run(100) == ["102.25", "200", "0", "302", "raised"]


def rolls(seed, count):
    dice = Dice(seed=seed)
    return np.array([roll(dice, 6) for _ in range(count)])


@pytest.mark.parametrize(
    "pairs",
    [
        lambda: rolls(0, 36_000).reshape(-1, 2).T,
        lambda: np.array([rolls(seed, 2) for seed in range(9_000)]).T,
        lambda: (rolls(1, 9_000), rolls(2, 9_000)),
        lambda: (rolls(1, 9_000), rolls(1 + 2**32, 9_000)),
    ],
    ids=["in one game", "first rolls", "adjacent seeds", "high bits"],
)
def test_pairs_of_dice_are_uniform(pairs):
    first, second = pairs()
    assert set(first) == set(second) == {1, 2, 3, 4, 5, 6}
    assert chisquare(np.bincount(6 * (first - 1) + second - 1, minlength=36)).pvalue > 0.001


def test_fixed_dice_come_first_and_do_not_shift_the_later_ones():
    dice = Dice(seed=3)
    load_dice(dice, [6, 1], 6)
    assert [roll(dice, 6) for _ in range(8)] == [6, 1, *rolls(3, 8)[2:]]
    load_dice(dice, [2], 6)
    reseed(dice, 0)
    assert to_bytes(dice) == to_bytes(Dice())


@pytest.mark.parametrize("results", [[0], [7], [2.5], [1] * 17])
def test_impossible_dice_are_refused(results):
    with pytest.raises(TkError, match="die rolls from 1 to 6"):
        load_dice(Dice(), results, 6)


def test_choices_are_kept_sorted_and_unique():
    offers, choices = Offers(), Choices()
    picks = [63, 4095, *np.random.default_rng(0).integers(0, 200, 150).tolist()]
    for pick in picks:
        offer(offers, pick)
    assert {pick for pick in range(4096) if is_offered(offers, pick)} == set(picks)
    collect(offers, choices)
    assert choices.actions[: choices.count] == sorted(set(picks))
    assert {pick for pick in range(4096) if is_listed(choices, pick)} == set(picks)
    assert to_bytes(offers) == to_bytes(Offers())


def test_one_search_record_finds_dijkstras_costs_again_and_again():
    search, generator, size = Search(), np.random.default_rng(0), 40
    for _ in range(30):
        costs = generator.integers(1, 10, (size, size)) * (generator.random((size, size)) < 0.06)
        begin(search)
        reach(search, 0, 0)
        while (here := take(search)) != NONE:
            for there in np.flatnonzero(costs[here]):
                reach(search, there, search.nodes[here].cost + costs[here, there])
        found = [search.nodes[node].cost if was_reached(search, node) else np.inf for node in range(size)]
        assert found == dijkstra(costs, indices=0).tolist()
        assert sorted(search.reached[: search.count]) == np.flatnonzero(np.isfinite(found)).tolist()


def test_hex_distance_is_the_number_of_steps_between_touching_hexes():
    grid = Grid(range(3, 10), range(1, 8))
    centres = np.array([grid.centre(index) for index in range(len(grid))])
    touching = np.isclose(np.linalg.norm(centres[:, None] - centres, axis=2), 1)
    steps = dijkstra(touching.astype(int))
    for here in range(len(grid)):
        assert set(grid.neighbours(here)) - {None} == set(np.flatnonzero(touching[here]))
        assert [grid.distance(here, there) for there in range(len(grid))] == steps[here].tolist()


def test_a_record_is_stored_by_name_and_survives_new_numbers():
    position = Position(turn=3, seed=2**40)
    position.pieces[0], position.pieces[2] = Piece(True, 2, 9), Piece(False, NONE, 0)
    position.tally[1] = 5
    data = to_names(position, TABLES)
    assert data == {
        "turn": 3,
        "seed": 2**40,
        "pieces": {
            "king": {"moved": True, "town": "Cork"},
            "rook": {"moved": False, "town": "Ayr"},
            "pawn": {"moved": False, "town": None},
        },
        "tally": {"1": 5},
    }
    loaded = Position(tally=(1, 1, 1, 1))
    from_names(loaded, data, {"town": {7: "Cork", 8: "Ayr"}, "piece": {0: "pawn", 1: "king", 2: "rook"}})
    assert [(piece.moved, piece.town, piece.cached) for piece in loaded.pieces[:2]] == [(False, NONE, 0), (True, 7, 0)]
    assert loaded.pieces[2].town == 8
    assert (loaded.turn, loaded.seed, loaded.tally[:]) == (3, 2**40, [0, 5, 0, 0])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "not a table"),
        ({"turns": 1}, "unknown entry 'turns'"),
        ({"turn": 128}, "turn cannot be 128"),
        ({"turn": "3"}, "turn cannot be '3'"),
        ({"tally": {"4": 1}}, "tally has an unknown entry '4'"),
        ({"pieces": {"king": {"town": "Rome"}}}, "pieces.king.town names an unknown town"),
        ({"pieces": {"king": {"cached": 1}}}, "unknown entry 'cached'"),
    ],
)
def test_data_that_does_not_fit_a_record_is_named(data, message):
    with pytest.raises(ValueError, match=message):
        from_names(Position(), data, TABLES)
