"""Plays many campaigns among mixed random and scripted players, and looks for crashes, dead ends and broken invariants.

    python -m tools.soak --games 2000

It fails unless every card is played and every political and conditional event occurs. A faulty game is saved.
"""

import argparse
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tkagents
import tkenv
from tkenv.engine.events import NEWS
from tkenv.engine.log import Entry, Log
from tkenv.games.totaler_krieg.pack.files import shipped_cards
from tkenv.games.totaler_krieg.politics.news import EVENT_RULES, EVENTS, OCCURS, OCCURS_IN
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES, POLITICAL_DECISIONS
from tkenv.jit.records import dtype_of
from tools.invariants import faults

SCENARIOS = ("campaign-1937", "campaign-1939", "campaign-1937", "campaign-1941")
MOST_DECISIONS = 300_000
AT_ONCE = 100
# A seat is random, scripted, or scripted in the field and random in its politics, which finds the rarer events.
RANDOM, SCRIPTED, ERRATIC = range(3)


@dataclass
class Findings:
    games: int = 0
    decisions: int = 0
    cards: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)

    def add(self, other: "Findings") -> None:
        self.games, self.decisions = self.games + other.games, self.decisions + other.decisions
        self.cards += other.cards
        self.events += other.events
        self.faults += other.faults

    def hear(self, log: Log) -> None:
        buffer: Any = log.entries
        entries = np.frombuffer(buffer, dtype_of(Entry), log.count)
        for kind, news, event, *_ in entries.tolist():
            if kind == NEWS and news in (OCCURS.number, OCCURS_IN.number):
                self.events[EVENT_RULES[event]] += 1


def _choose(games: tkenv.VectorGame, live: NDArray[np.int64], seats: NDArray[np.int64], bots: list[Any]) -> Any:
    batch = games.observe(which=live)
    if (np.diff(batch.offsets) < 2).any():
        raise RuntimeError("a decision has fewer than two actions")
    kind = seats[live, batch.to_move]
    scripted = (kind == SCRIPTED) | ((kind == ERRATIC) & ~np.isin(batch.decision_kind, POLITICAL_DECISIONS))
    scripted |= (kind == ERRATIC) & (batch.decision_kind == games.decision_kinds.index("war and peace"))
    chosen = np.zeros(len(live), np.int64)
    for bot, own in zip(bots, (~scripted, scripted), strict=True):
        if own.any():
            chosen[own] = bot.act_batch(games, live[own])
    return chosen


def soak(scenario: str, seeds: range, keep: Path | None = None) -> Findings:
    """Play one game for each seed, side by side."""
    found, games = Findings(len(seeds)), tkenv.VectorGame(scenario, seeds=seeds, autoreset=False)
    rules: Any = games._rules
    table: Any = games._table
    table.listener = found.hear
    seats = np.array([np.random.default_rng(seed).integers(3, size=len(games.factions)) for seed in seeds])
    bots = [tkagents.load("random", seeds[0]), tkagents.load("scripted")]
    live, checked = np.arange(len(seeds)), np.full(len(seeds), -1)
    try:
        for _ in range(MOST_DECISIONS):
            turns = games.progress(live).faction_turn // len(games.factions)
            sound = np.ones(len(live), np.bool_)
            for row in np.flatnonzero(turns > checked[live]):
                slot, checked[live[row]] = live[row], turns[row]
                if wrong := faults(rules.europe(table.state(slot))):
                    sound[row] = False
                    found.faults.append(f"{scenario}, seed {seeds[slot]}, {games.view(slot).turn}: {wrong[0]}")
                    if keep:
                        games.game(slot).save(keep / f"{scenario}-{seeds[slot]}.tkgame")
            if not len(live := live[sound]):
                break
            found.decisions += len(live)
            live = live[~games.step(_choose(games, live, seats, bots), live).terminated]
        else:
            found.faults += [f"{scenario}, seed {seeds[slot]}: it does not end" for slot in live]
    except Exception:
        found.faults.append(f"{scenario}, seeds from {seeds[0]}: {traceback.format_exc(limit=-4)}")
    for slot in range(len(seeds)):
        cards = zip(rules.names.cards, table.state(slot).displays.cards, rules.opening(0).displays.cards, strict=False)
        found.cards.update(name for name, card, at_first in cards if card.played and not at_first.played)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--scenario", action="append", help="in place of the three campaigns")
    parser.add_argument("--keep", type=Path, help="a folder for the positions that break an invariant")
    options = parser.parse_args()
    end, scenarios, found = options.seed + options.games, options.scenario or SCENARIOS, Findings()
    chunks = [range(first, min(first + AT_ONCE, end)) for first in range(options.seed, end, AT_ONCE)]
    tkenv.warm_up()
    with ProcessPoolExecutor(options.workers) as pool:
        names = [scenarios[index % len(scenarios)] for index in range(len(chunks))]
        for part in pool.map(soak, names, chunks, [options.keep] * len(chunks)):
            found.add(part)
            print(*part.faults, f"{found.games} games, {found.decisions} decisions", sep="\n", flush=True)
    cards = [f"{faction} {number}" for faction in FACTION_NAMES for number in getattr(shipped_cards(), faction)]
    for what, names, seen in (("cards", cards, found.cards), ("events", list(EVENTS), found.events)):
        rarest = ", ".join(f"{name} ({seen[name]})" for name in sorted(names, key=seen.__getitem__)[:12])
        print(f"{sum(seen[name] > 0 for name in names)} of {len(names)} {what} came up; the rarest: {rarest}")
    print(f"{len(found.faults)} faults")
    return int(bool(found.faults) or not (set(cards) <= found.cards.keys() and EVENTS.keys() <= found.events.keys()))


if __name__ == "__main__":
    sys.exit(main())
