"""How a campaign goes between scripted agents: the milestones of the war, each with a 95% interval.

python -m tools.report_campaign campaign-1939 --games 200 --allies scripted-v1
"""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import tkagents
import tkenv
from tkagents.scripted.grand_strategies import OWNERS
from tkagents.scripted.v2 import STRATEGIES, ScriptedAgent
from tkenv.engine.seeds import agent_seed
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.rules.numbering import NUM_HEXES
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET, WESTERN, Hexside, Step
from tkenv.games.totaler_krieg.rules.victory import strategic_value
from tkenv.jit.records import NONE
from tktraining.evaluate.intervals import win_rate
from tktraining.seeds import arena_seeds

AT_ONCE = 50
OVERLAND_ONLY = ("Turkey", "Persia", "Russia")  # a Western unit may walk into these from the Near East


@dataclass
class Story:
    fought: bool = False  # German and Russian units have met in a combat
    landed: bool = False  # British or US troops are ashore on the continent, within three hexes of their Beachhead
    vichy_ended: int = NONE  # the first turn in which Vichy was at war
    strategies: list[str] = field(default_factory=list)  # those that the factions set out with
    selections: list[int] = field(default_factory=list)  # how many cards each offered
    by_season: dict[str, list[float]] = field(default_factory=dict)  # Strategic Value, and each faction's steps


def _continent(europe: Europe) -> Any:
    """The hexes joined to Berlin by land, short of Asia."""
    board, found = europe.board, {europe.names.hex("Berlin")}
    waiting = list(found)
    while waiting:
        for side in board.hexes[waiting.pop()].sides:
            ours = side.kind < Hexside.STRAIT and europe.name(max(europe.country_at(side.to), 0)) not in OVERLAND_ONLY
            if ours and side.to not in found:
                found.add(side.to)
                waiting.append(side.to)
    found -= set(europe.gazetteer.hexes[europe.find("Gibraltar")])
    return np.isin(np.arange(len(board.hexes)), list(found))


def _watch_turn(europe: Europe, story: Story, continent: Any) -> None:
    table, powers = europe.table, europe.board.powers
    anglo_american = (table["faction"] == WESTERN) & np.isin(table["nation"], (powers.britain, powers.united_states))
    if story.vichy_ended == NONE and europe.displays.vichy and not europe.is_neutral(powers.france):
        story.vichy_ended = europe.state.turn
    shore = europe.state.shores[WESTERN].hex
    if continent[shore]:
        ashore = table["place"][anglo_american & (table["steps"] > 0) & continent[table["place"]]]
        story.landed |= any(GRID.distance(shore, place) < 3 for place in ashore.tolist())
    if europe.board.turns[europe.state.turn].seasonal:
        steps = [float(totals.steps) for totals in europe.state.armies]
        value = strategic_value(europe.board, europe.state, False)
        story.by_season.setdefault(europe.names.turns[europe.state.turn], [value, *steps])


def _watch_battle(europe: Europe, story: Story) -> None:
    target, powers = europe.state.battle.target, europe.board.powers
    around = [side.to for side in europe.board.hexes[target].sides]
    defenders = {europe.counters[unit].nation for unit in europe.stack(target)}
    attackers = {europe.counters[unit].nation for hex_ in around if hex_ < NUM_HEXES for unit in europe.stack(hex_)}
    ours, theirs = (powers.germany, powers.russia) if europe.state.phasing == AXIS else (powers.russia, powers.germany)
    story.fought |= europe.state.phasing in (AXIS, SOVIET) and ours in attackers and theirs in defenders


def play(scenario: str, seeds: range, axis: str, allies: str) -> list[tuple[Europe, Story, float]]:
    games = tkenv.VectorGame(scenario, seeds=seeds, autoreset=False)
    bots: list[Any] = [tkagents.load(axis), tkagents.load(allies)]
    rules: Any = games._rules
    europes = [rules.europe(games._table.state(slot)) for slot in range(len(seeds))]
    stories, continent = [Story() for _ in seeds], _continent(europes[0])
    for slot, story in enumerate(stories):
        for faction in games.factions:
            if isinstance(bot := bots[faction != "axis"], ScriptedAgent):
                bot.reset(faction, agent_seed(seeds[slot], faction))
                story.strategies.append(bot.first_strategy(faction))
    live, seen, peace = np.arange(len(seeds)), np.full(len(seeds), -1), np.ones(len(seeds), np.bool_)
    while len(live):
        batch, turns = games.observe(which=live), games.progress(live).faction_turn
        for slot in live[turns > seen[live]]:
            _watch_turn(europes[slot], stories[slot], continent)
        seen[live] = turns
        for slot in live[(batch.decision_kind == Step.CHOOSE_ATTACKERS) & peace[live]]:
            _watch_battle(europes[slot], stories[slot])
            peace[slot] = not stories[slot].fought
        for row in np.flatnonzero(batch.decision_kind == Step.CHOOSE_CARD):
            stories[live[row]].selections.append(int(batch.offsets[row + 1] - batch.offsets[row]))
        actions = np.zeros(len(live), np.int64)
        for bot, seats in zip(bots, (batch.to_move == 0, batch.to_move > 0), strict=True):
            if seats.any():
                actions[seats] = bot.act_batch(games, live[seats])
        live = live[~games.step(actions, live).terminated]
    return list(zip(europes, stories, games.progress().score.tolist(), strict=True))


def report(results: list[tuple[Europe, Story, float]]) -> None:
    def fell(europe: Europe, country: str, by: str) -> bool:
        return NONE < europe.areas[europe.find(country)].fell <= europe.names.turn(by)

    def before(europe: Europe, turn: int, year: int) -> bool:
        return turn != NONE and int(europe.names.turns[turn][-4:]) < year

    shares = {
        "Poland falls in 1939": [fell(europe, "Poland", "Nov-Dec 1939") for europe, _, _ in results],
        "France falls by the end of 1940": [fell(europe, "France", "Nov-Dec 1940") for europe, _, _ in results],
        "Vichy, where there is one, lasts into 1942": [
            not before(europe, story.vichy_ended, 1942) for europe, story, _ in results if europe.displays.vichy
        ],
        "Germany is beaten before 1943": [
            score < 0 and before(europe, europe.state.turn, 1943) for europe, _, score in results
        ],
        "Germany and Russia fight": [story.fought for _, story, _ in results],
        "The West lands on the continent": [story.landed for _, story, _ in results],
        "The Axis wins": [score > 0 for _, _, score in results],
    }
    for name, strategy in STRATEGIES.items():
        wins = [(score > 0) == (OWNERS[strategy] == AXIS) for _, story, score in results if name in story.strategies]
        shares[f"The strategy '{name}' wins"] = wins
    for what, outcomes in filter(lambda share: share[1], shares.items()):
        rate = win_rate(np.array(outcomes, np.float64))
        print(f"{what}: {rate.share:.0%} ({rate.low:.0%} to {rate.high:.0%}) of {len(outcomes)} games")
    seasons = sum(len(story.by_season) * sum(europe.board.plays) for europe, story, _ in results)
    wide = sum(offered >= 3 for _, story, _ in results for offered in story.selections)
    print(f"Selections that offer three cards or more: {wide / seasons:.0%}")
    print("Scores:", dict(sorted(Counter(score for _, _, score in results).items())))
    print("Season, games, and the mean Strategic Value (its quartiles) and steps of the Axis, West and Soviets:")
    for season in max((story.by_season for _, story, _ in results), key=len):
        rows = np.array([story.by_season[season] for _, story, _ in results if season in story.by_season])
        (value, *steps), quartiles = rows.mean(0), np.percentile(rows[:, 0], (25, 75))
        print(
            f"  {season:14} {len(rows):4} {value:+5.1f} ({quartiles[0]:+3.0f} {quartiles[1]:+3.0f})",
            *(f"{each:4.0f}" for each in steps),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="as in `tk arena`")
    parser.add_argument("--axis", default="scripted")
    parser.add_argument("--allies", default="scripted")
    options = parser.parse_args()
    seeds = arena_seeds(options.seed, options.games)
    chunks = (seeds[first : first + AT_ONCE] for first in range(0, len(seeds), AT_ONCE))
    report([result for chunk in chunks for result in play(options.scenario, chunk, options.axis, options.allies)])


if __name__ == "__main__":
    main()
