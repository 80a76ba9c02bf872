"""Plays every scenario of a game among mixed players, and checks the position as it goes.

    NUMBA_BOUNDSCHECK=1 python -m tools.soak_game munich-war [GAMES]
    NUMBA_BOUNDSCHECK=1 python -m tools.soak_game unconditional-surrender [GAMES]
    NUMBA_BOUNDSCHECK=1 python -m tools.soak_game supreme-commander [GAMES]

Munich War and The Supreme Commander are played with random options. `tools.soak` does the same for the campaigns of
Totaler Krieg!.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

import tkagents
import tkenv
from tkenv.files import read_toml
from tkenv.games.munich_war.pack import scenario_spec as munich
from tkenv.games.supreme_commander.pack import scenario_spec as supreme
from tkenv.games.unconditional_surrender.pack import scenario_spec as surrender
from tkenv.games.unconditional_surrender.rules.numbering import ARRIVING, COMMITTED, NUM_HEXES
from tkenv.games.unconditional_surrender.rules.terms import CONVOY, GROUND, Step
from tkenv.jit.records import NONE, copy_of, to_bytes
from tkenv.play.agents import act_in
from tools.supreme_faults import supreme_faults

AT_ONCE = 100
SWITCHES = [name for name in munich.OptionsSpec.model_fields if name != "deployment"]
BOTS = ("scripted", "greedy")
# A seat's bot, and how often it heeds that bot. Otherwise it plays at random.
RANDOM, ERRATIC, CAREFUL, SCRIPTED, GREEDY = (0, 0.0), (0, 0.7), (0, 0.98), (0, 1.0), (1, 1.0)


def _surrender_faults(game: tkenv.Game) -> Iterator[str]:
    """What a saved position may get away with, but play must never bring about."""
    board, state, names = game._rules.board, game._state, game._rules.names
    steps = {frame.step for frame in state.agenda.frames[: state.agenda.depth]}
    for name, model, counter in zip(names.counters, board.prints, state.counters, strict=False):
        country, cell = state.countries[model.nation], state.cells[counter.place]
        if steps == {Step.CLOSE_PHASE, Step.ACTIVATE} and counter.place in (ARRIVING, COMMITTED):
            yield f"{name} was left {names.places[counter.place]}"
        if counter.place >= NUM_HEXES or model.slot == NONE:
            continue
        foes = ~(1 << country.faction)
        if model.fleeting and not state.mission.errand:
            yield f"{name} has stayed on the map"
        if not country.crosses >> board.hexes[counter.place].area & 1:
            yield f"{name} is in a country that is closed to it"
        if Step.DISPLACE not in steps and (cell.army | cell.craft) & foes:
            yield f"{name} shares a hex with an enemy"
        if (model.slot == GROUND or Step.DISPLACE not in steps) and cell.city not in (NONE, country.faction):
            yield f"{name} is in an enemy city"
        if model.slot >= CONVOY and not cell.port and Step.DISPLACE not in steps:
            yield f"{name} is not in a port"
    busy = state.mission.errand or state.activation.unit != NONE or any(battle.kind for battle in state.battles)
    if busy and steps == {Step.CLOSE_PHASE, Step.ACTIVATE}:
        yield "an Action has not been cleared away"


class Subject(NamedTuple):
    files: Any  # the module that has its DATA
    vary: Callable[[np.random.Generator], dict[str, Any]]  # keys to lay over a scenario
    faults: Callable[[tkenv.Game], Iterator[str]]
    seats: tuple[tuple[int, float], ...]  # each is as likely as the others
    check_every: int  # decisions
    most_decisions: int
    rota: tuple[str, ...] = ()  # the scenarios of the batches in turn; by default, each once


SUBJECTS = {
    "munich-war": Subject(
        munich,
        lambda rng: {"options": {name: bool(rng.integers(2)) for name in SWITCHES}},
        lambda game: iter(()),
        (RANDOM, RANDOM, ERRATIC, SCRIPTED),
        150,
        20_000,
    ),
    "unconditional-surrender": Subject(
        surrender, lambda rng: {}, _surrender_faults, (RANDOM, RANDOM, ERRATIC, CAREFUL, SCRIPTED, GREEDY), 250, 200_000
    ),
    "supreme-commander": Subject(
        supreme,
        lambda rng: {"options": [name for name in supreme.OPTIONS if rng.integers(2)]},
        supreme_faults,
        (RANDOM, ERRATIC, ERRATIC, CAREFUL, SCRIPTED, GREEDY),
        250,
        200_000,
        ("tsc-barbarossa-to-berlin", *("tsc-europe-at-war", "tsc-barbarossa", "tsc-great-crusade") * 2)
        + ("tsc-great-crusade",) * 13,
    ),
}


def check(subject: Subject, game: tkenv.Game, seed: int) -> None:
    """The position is possible, its indexes are up to date, and a sample of it is possible and offers the same."""
    for each in (game, sample := game.view().sample_game(seed)):
        each._rules.restore(rebuilt := copy_of(each._state))
        assert to_bytes(rebuilt) == to_bytes(each._state), "stale indexes"
    assert sample.legal_actions() == game.legal_actions(), "a sample differs"
    assert not (faults := list(subject.faults(game))), faults


def _play(subject: Subject, games: tkenv.VectorGame, at_once: int, rng: np.random.Generator) -> Counter[str]:
    bots, kinds, live = [tkagents.load(name) for name in BOTS], Counter[str](), np.arange(at_once)
    seats = np.array(subject.seats)[rng.integers(len(subject.seats), size=(at_once, len(games.factions)))]
    for step in range(subject.most_decisions):
        batch = games.observe(which=live)
        assert np.diff(batch.offsets).all(), f"a dead end among the seeds {games.seeds[live]}"
        actions = batch.actions[rng.integers(batch.offsets[:-1], batch.offsets[1:])].astype(np.int64)
        chosen, care = seats[live, batch.to_move].T
        kinds.update(games.decision_kinds[kind] for kind in batch.decision_kind.tolist())
        careful = rng.random(len(live)) < care
        for number, bot in enumerate(bots):
            if (heeding := careful & (chosen == number)).any():
                actions[heeding] = act_in(bot, games, live[heeding])
        for slot in live[(live + step) % subject.check_every == 0].tolist():
            try:
                check(subject, game := games.game(slot), step)
            except (AssertionError, ValueError) as fault:
                raise AssertionError(f"{game!r}, seed {games.seeds[slot]}, decision {step}: {fault}") from fault
        if not len(live := live[~games.step(actions, live).terminated]):
            return kinds
    raise AssertionError(f"no end to the games of the seeds {games.seeds[live]}")


def soak(game: str, count: int, at_once: int = AT_ONCE, seed: int = 0) -> Counter[str]:
    """Each batch plays the next scenario. Returns how often each kind of decision came up."""
    subject, rng, kinds = SUBJECTS[game], np.random.default_rng(seed), Counter[str]()
    folder = subject.files.DATA / "scenarios"
    files = [folder / f"{name}.toml" for name in subject.rota] or sorted(folder.glob("*.toml"))
    for number, first in enumerate(range(seed, seed + count, at_once)):
        scenario = read_toml(files[number % len(files)]) | subject.vary(rng)
        kinds += _play(subject, tkenv.VectorGame(scenario, at_once, first, autoreset=False), at_once, rng)
    return kinds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=SUBJECTS)
    parser.add_argument("games", type=int, nargs="?", default=2000)
    parser.add_argument("--at-once", type=int, default=AT_ONCE, help="games in each batch")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    seen = soak(args.game, args.games, args.at_once, args.seed)
    print(f"No fault in {seen.total():,} decisions of {len(seen)} kinds; the rarest: {seen.most_common()[-3:]}")
