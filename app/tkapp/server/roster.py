"""The agents that may take a seat. Requests and saves hold only their ids, so neither can name code to load."""

import hashlib
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

import tkagents
from tkagents import sources
from tkagents.checkpoint import POLICY_FILE
from tkagents.scripted.script import Script
from tkagents.seats import check_seats
from tkagents.shipped import has_first_version, has_weights
from tkagents.trained import TrainedAgent
from tkenv import Game, ScenarioInfo, VectorGame
from tkenv.errors import AgentError
from tkenv.play.agents import Agent

HUMAN = "human"
DIFFICULTIES = {
    "random": "Beginner (random moves)",
    "greedy": "Easy (greedy)",
    "scripted": "Medium (scripted)",
    "trained": "Hard (trained AI)",
    "search": "Expert (trained AI that looks ahead)",
}
LEVEL_AGENTS = {"scripted": "scripted-v2", "trained": "trained-v2", "search": "search-v2"}  # saves hold the level
STYLES = {
    "attacker": "All-out attacker (scripted)",
    "defender": "Defender in depth (scripted)",
}
EARLIER = {
    "scripted-v1": "Scripted, first version",
    "trained-v1": "Trained AI, first version",
    "search-v1": "Trained AI that looks ahead, first version",
}
SHIPPED = {"Difficulty": DIFFICULTIES, "Other styles": STYLES, "Earlier versions": EARLIER}


class Entry(NamedTuple):
    id: str
    label: str
    group: str
    source: str  # for `tkagents.load`


class Roster:
    """The shipped bots, those in a folder of runs, and the one named on the command line, which is the default."""

    def __init__(self, runs: Path, given: str | None = None) -> None:
        self._runs = runs
        self._given: list[Entry] = []
        self.default, self._is_chosen = "trained", given is not None
        ids = {tkagents.versioned_name(name): name for name in (HUMAN, *EARLIER, *STYLES)}
        ids |= {agent: level for level, agent in LEVEL_AGENTS.items()}
        if given in DIFFICULTIES:
            self.default = given
        elif given is not None and tkagents.versioned_name(given) in ids:
            self.default = ids[tkagents.versioned_name(given)]
        elif given is not None:
            tkagents.load(given)
            self._given = [_own_bot(given)]
            self.default = self._given[0].id

    def entries(self) -> dict[str, Entry]:
        """Runs are looked for afresh, so a bot appears as soon as it is trained."""
        shipped = [
            Entry(name, labels[name], group, LEVEL_AGENTS.get(name, name))
            for group, labels in SHIPPED.items()
            for name in labels
        ]
        found = [_own_bot(str(file.parent)) for file in sorted(self._runs.glob(f"*/{POLICY_FILE}"))]
        return {entry.id: entry for entry in (*shipped, *found, *self._given)}

    def able(self, info: ScenarioInfo) -> list[str]:
        """The agents for a scenario. A game may have no script, and no shipped weights."""
        lacking = {"greedy", "scripted", *STYLES, *EARLIER} if info.game not in Script.games else set()
        lacking |= set() if has_weights(info.game) else {"trained", "search"}
        lacking |= set() if has_first_version(info.game) else {"trained-v1", "search-v1"}
        return [agent for agent in self.entries() if agent not in lacking]

    def default_for(self, info: ScenarioInfo) -> str:
        able = self.able(info)
        return (
            self.default
            if self._is_chosen
            else next(each for each in (self.default, "scripted", "random") if each in able)
        )

    def label(self, agent: str) -> str:
        return "Human" if agent == HUMAN else self._entry(agent).label

    def load(self, agent: str, faction: str, seed: int) -> Agent:
        bot = tkagents.load(self._entry(agent).source, seed)
        if hasattr(bot, "reset"):
            bot.reset(faction, seed)
        return bot

    def check(self, agents: Mapping[str, str], game: Game) -> None:
        """Refuse a bot in a seat, or a game, that it was not made for. `agents` is by faction."""
        for agent in dict.fromkeys(agents.values()):
            if agent == HUMAN:
                continue
            if (entry := self._entry(agent)).group not in SHIPPED or agent not in self.able(game.view().info):
                seats = [faction for faction, holder in agents.items() if holder == agent]
                check_seats(tkagents.load(entry.source), entry.label, VectorGame(game, seed=0), seats, "as seated")

    def _entry(self, agent: str) -> Entry:
        if (entry := self.entries().get(agent)) is None:
            raise AgentError(
                f"There is no bot {agent!r:.60} here. For a bot of your own, start tk play in the folder that holds "
                "its run, or name it with --vs."
            )
        return entry


def adviser(info: ScenarioInfo) -> TrainedAgent:
    """Gives hints, and takes the decisions that a person hands over."""
    if not has_adviser(info):
        raise AgentError(
            f"No trained bot is shipped for {info.game}, so there is none to advise you or to play for you."
        )
    return _trained()


def has_adviser(info: ScenarioInfo) -> bool:
    return has_weights(info.game)


@cache
def _trained() -> TrainedAgent:
    return cast(TrainedAgent, tkagents.load(LEVEL_AGENTS["trained"]))


def _own_bot(source: str) -> Entry:
    path = sources.changed(source, lambda each: each if each in tkagents.names() else str(Path(each).resolve()))
    label = os.fsencode(sources.short(source)).decode(errors="replace")
    return Entry(f"bot-{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}", label, "Your bots", source)
