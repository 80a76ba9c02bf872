"""Rewrites the playthroughs that pin the versioned agents: python -m tools.playthroughs [AGENT or SCENARIO...]

A released agent never changes its choices. Rewrite its files only for a new `rules_version` or a changed scenario.
The start of a scenario's name, such as `use-`, stands for all that have it.
"""

import hashlib
import random
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import tkagents
import tkenv
from tkenv.catalogue.games import GAMES
from tkenv.engine.actions import Action
from tkenv.play.agents import act_in
from tkenv.storage.atomic import write_atomically

FOLDER = Path(__file__).parent.parent / "tests" / "playthroughs"
SEED = 1
SHORT = ("case-white", "fall-of-france", "barbarossa")
MUNICH = "munich-western-guarantee"
WHOLE_GAME, RANDOM_TURNS = 1000, 24  # faction turns; a campaign against random play is cut short


class Playthrough(NamedTuple):
    agent: str
    scenario: str
    in_words: bool = False
    against_random: bool = False  # as well as against itself
    faction_turns: int = WHOLE_GAME

    @property
    def path(self) -> Path:
        return FOLDER / self.agent / f"{self.scenario}{'-in-words' * self.in_words}.txt"

    def text(self) -> str:
        rules = tkenv.Game(self.scenario)._rules
        head = f"{self.agent} plays {self.scenario}, rules version {rules.rules_version}"
        return "\n".join([head, *(_words(self) if self.in_words else _digests(self))]) + "\n"


def playthroughs() -> list[Playthrough]:
    found = [Playthrough("scripted-v1", scenario, in_words=True) for scenario in SHORT]
    files = {game.name: list(game.scenario_files()) for game in GAMES}
    shipped = [*files["totaler-krieg"], *files["munich-war"]]
    found += [Playthrough("scripted-v1", scenario, against_random=True) for scenario in shipped]
    found += [Playthrough("scripted-v1", MUNICH, in_words=True)]
    for agent in ("scripted-v2", "greedy", "attacker-v1", "defender-v1"):
        found += [Playthrough(agent, scenario) for scenario in (*SHORT, MUNICH)]
        found += [Playthrough(agent, scenario, faction_turns=15) for scenario in ("campaign-1939", "great-crusade")]
    found += [Playthrough("scripted-v2", "use-poland", in_words=True)]
    found += [Playthrough("scripted-v2", each, faction_turns=36) for each in files["unconditional-surrender"]]
    for agent in ("scripted-v1", "greedy", "attacker-v1", "defender-v1"):
        found += [Playthrough(agent, scenario, faction_turns=15) for scenario in ("use-france-1940", "use-main-event")]
    found += [Playthrough("scripted-v2", each, faction_turns=12) for each in files["supreme-commander"]]
    for agent in ("scripted-v1", "greedy", "attacker-v1", "defender-v1"):
        found += [Playthrough(agent, "tsc-great-crusade", faction_turns=4)]
    return found


def _name(picked: Action | None) -> str:
    assert picked is not None
    return str(getattr(picked, picked.kind))


def _words(playthrough: Playthrough) -> Iterator[str]:
    """One game against itself through `act`, with a line for each decision."""
    game, bot, stage = tkenv.Game(playthrough.scenario, seed=SEED), tkagents.load(playthrough.agent), ""
    while not game.is_over:
        view = game.view()
        if stage != (stage := f"{view.turn}, {view.phasing}, {view.segment}"):
            yield f"\n# {stage}"
        action = bot.act(view)
        asked = " ".join(
            filter(None, [view.faction * (view.faction != view.phasing), view.decision_kind, view.subject])
        )
        yield f"{asked}: {_name(view.action(action))}"
        game.step(action)
    yield f"\nscore {game.score}"


def _digests(playthrough: Playthrough) -> Iterator[str]:
    """Games side by side through `act_batch`, with a digest of the picks, by name, for each faction's turn."""
    titles = ["against itself", "as the Axis against random play", "as the Allies against random play"]
    titles = titles if playthrough.against_random else titles[:1]
    games = tkenv.VectorGame(playthrough.scenario, len(titles), SEED, autoreset=False)
    bot = tkagents.load(playthrough.agent)
    dice = [random.Random(slot) for slot in range(len(titles))]  # Python keeps `random()` the same in every version
    turns: list[dict[int, tuple[str, list[str]]]] = [{} for _ in titles]
    clock = games.progress().faction_turn
    end = clock + np.minimum(playthrough.faction_turns, [WHOLE_GAME, RANDOM_TURNS, RANDOM_TURNS][: len(titles)])
    name_of = cache(lambda action: _name(games._rules.action(action)))
    while len(live := np.flatnonzero((games.to_move >= 0) & (clock < end))):
        actions = np.zeros(len(live), np.int64)
        is_random = live == np.where(games.to_move[live] == 0, 2, 1)
        if not is_random.all():
            actions[~is_random] = act_in(bot, games, live[~is_random])
        for row, slot in enumerate(live.tolist()):
            if is_random[row]:
                legal = games._table.legal_actions(slot)
                actions[row] = legal[int(dice[slot].random() * len(legal))]
            if clock[slot] not in turns[slot]:
                view = games.view(slot)
                turns[slot][clock[slot]] = f"{view.turn}, {view.phasing}", []
            turns[slot][clock[slot]][1].append(name_of(int(actions[row])))
        games.step(actions, live)
        clock = games.progress().faction_turn
    for title, played, score in zip(titles, turns, games.progress().score, strict=True):
        yield f"\n# {title}"
        for stage, picks in played.values():
            yield f"{stage}: {len(picks)} picks {hashlib.sha256('|'.join(picks).encode()).hexdigest()[:10]}"
        yield f"score {score}"


if __name__ == "__main__":
    for each in playthroughs():
        if not sys.argv[1:] or any(name == each.agent or each.scenario.startswith(name) for name in sys.argv[1:]):
            each.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(each.path, each.text().encode())
