"""Plays every scenario among mixed players, and checks the position as it goes.

    NUMBA_BOUNDSCHECK=1 python -m tools.soak_game [--game munich-war] [--games 100000]

Each scenario gets about as many decisions as any other, so most games are short ones. Munich War and The Supreme
Commander are played with random options. `tools.soak` also looks for every card and event of Totaler Krieg!.
After a fault it prints the command that plays that batch again, and goes on.
"""

import argparse
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

import tkagents
import tkenv
from tkenv.catalogue.scenarios import is_family
from tkenv.games.munich_war.pack import scenario_spec as munich
from tkenv.games.supreme_commander.pack import scenario_spec as supreme
from tkenv.games.unconditional_surrender.rules.numbering import ARRIVING, COMMITTED, NUM_HEXES
from tkenv.games.unconditional_surrender.rules.terms import CONVOY, GROUND, Step
from tkenv.jit.records import NONE, copy_of, to_bytes
from tkenv.play.agents import act_in
from tools import invariants
from tools.supreme_faults import supreme_faults

AT_ONCE, GAMES_PER_MAP = 100, 20
SWITCHES = [name for name in munich.OptionsSpec.model_fields if name != "deployment"]
BOTS = ("scripted", "greedy")
# A seat's bot, and how often it heeds that bot. Otherwise it plays at random.
RANDOM, ERRATIC, CAREFUL, SCRIPTED, GREEDY = (0, 0.0), (0, 0.7), (0, 0.98), (0, 1.0), (1, 1.0)


def _totaler_faults(game: tkenv.Game) -> Iterator[str]:
    """Its invariants hold between turns, as when cards are selected."""
    rules: Any = game._rules
    if game.view().info.is_campaign and game.view().decision_kind == "choose card":
        yield from invariants.faults(rules.europe(game._state))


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
    vary: Callable[[np.random.Generator], dict[str, Any]]  # keys to lay over a scenario
    faults: Callable[[tkenv.Game], Iterator[str]]
    seats: tuple[tuple[int, float], ...]  # each is as likely as the others
    check_every: int  # decisions
    most_decisions: int


SUBJECTS = {
    "totaler-krieg": Subject(
        lambda rng: {}, _totaler_faults, (RANDOM, RANDOM, ERRATIC, CAREFUL, SCRIPTED, GREEDY), 250, 300_000
    ),
    "munich-war": Subject(
        lambda rng: {"options": {name: bool(rng.integers(2)) for name in SWITCHES}},
        lambda game: iter(()),
        (RANDOM, RANDOM, ERRATIC, SCRIPTED),
        150,
        20_000,
    ),
    "unconditional-surrender": Subject(
        lambda rng: {}, _surrender_faults, (RANDOM, RANDOM, ERRATIC, CAREFUL, SCRIPTED, GREEDY), 250, 200_000
    ),
    "supreme-commander": Subject(
        lambda rng: {"options": [name for name in supreme.OPTIONS if rng.integers(2)]},
        supreme_faults,
        (RANDOM, ERRATIC, ERRATIC, CAREFUL, SCRIPTED, GREEDY),
        250,
        200_000,
    ),
}


def check(subject: Subject, game: tkenv.Game, seed: int) -> None:
    """The position is possible, its indexes are up to date, and a sample of it is possible and offers the same."""
    for each in (game, sample := game.view().sample_game(seed)):
        each._rules.restore(rebuilt := copy_of(each._state))
        assert to_bytes(rebuilt) == to_bytes(each._state), "stale indexes"
    assert sample.legal_actions() == game.legal_actions(), "a sample differs"
    assert not (faults := list(subject.faults(game))), faults


def _play(
    subject: Subject, games: tkenv.VectorGame, at_once: int, rng: np.random.Generator, kinds: Counter[str]
) -> None:
    bots, live = [tkagents.load(name) for name in BOTS], np.arange(at_once)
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
            return
    raise AssertionError(f"no end to the games of the seeds {games.seeds[live]}")


def soak(names: Sequence[str], count: int, at_once: int = AT_ONCE, seed: int = 0) -> tuple[Counter[str], int]:
    """Each batch plays the scenario that has had the fewest decisions.

    Returns how often each kind came up, and the batches that met a fault.
    """
    kinds, faults, played = Counter[str](), 0, {name: Counter[str]() for name in names}
    for first in range(seed, seed + count, at_once):
        name, rng = min(played, key=lambda each: played[each]["decisions"]), np.random.default_rng(first)
        subject, size = SUBJECTS[tkenv.scenario_info(name).game], min(at_once, seed + count - first)
        scenario = name if is_family(name) else {"extends": name, **subject.vary(rng)}
        games = tkenv.VectorGame(scenario, size, first, autoreset=False, games_per_map=GAMES_PER_MAP)
        seen = Counter[str]()
        try:
            _play(subject, games, size, rng, seen)
        except Exception:
            faults += 1
            again = f"--scenario {name} --seed {first} --games {size} --at-once {size}"
            print(f"{traceback.format_exc(limit=-3)}python -m tools.soak_game {again}", flush=True)
        kinds += seen
        played[name].update(games=size, decisions=seen.total())
    for name, own in played.items():
        print(f"{name}: {own['games']:,} games, {own['decisions']:,} decisions")
    return kinds, faults


def scenarios_of(game: str | None) -> list[str]:
    return [name for name in tkenv.scenarios() if game in (None, tkenv.scenario_info(name).game)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--game", choices=SUBJECTS, help="by default, all")
    parser.add_argument("--scenario", nargs="+", help="only these")
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--at-once", type=int, default=AT_ONCE, help="games in each batch")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    seen, faults = soak(args.scenario or scenarios_of(args.game), args.games, args.at_once, args.seed)
    print(f"{faults} faults in {seen.total():,} decisions of {len(seen)} kinds; the rarest: {seen.most_common()[-3:]}")
    sys.exit(bool(faults))
