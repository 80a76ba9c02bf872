"""How a campaign goes with `scripted` in every seat: the milestones of the war, each with a 95% interval.

python -m tools.report_campaign campaign-1939 --games 200
"""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import tkagents
import tkenv
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.rules.terms import AXIS, NUM_HEXES, SOVIET, WESTERN, Hexside, Step
from tkenv.games.totaler_krieg.rules.victory import strategic_value
from tktraining.intervals import win_rate
from tktraining.seeds import arena_seeds

AT_ONCE = 50
OVERLAND_ONLY = ("Turkey", "Persia", "Russia")  # a Western unit may walk into these from the Near East


@dataclass
class Story:
    fought: bool = False  # German and Russian units have met in a combat
    landed: bool = False  # British or US troops are ashore on the continent, within three hexes of their Beachhead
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


def play(scenario: str, seeds: range) -> list[tuple[Europe, Story, float]]:
    games = tkenv.VectorGame(scenario, seeds=seeds, autoreset=False)
    bot: Any = tkagents.load("scripted")
    rules: Any = games._rules
    europes = [rules.europe(games._table.state(slot)) for slot in range(len(seeds))]
    stories, continent = [Story() for _ in seeds], _continent(europes[0])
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
        live = live[~games.step(bot.act_batch(games, live), live).terminated]
    return list(zip(europes, stories, games.progress().score.tolist(), strict=True))


def report(results: list[tuple[Europe, Story, float]]) -> None:
    def fell(europe: Europe, country: str, by: str) -> bool:
        return NONE < europe.areas[europe.find(country)].fell <= europe.names.turn(by)

    shares = {
        "Poland falls in 1939": [fell(europe, "Poland", "Nov-Dec 1939") for europe, _, _ in results],
        "France falls by the end of 1940": [fell(europe, "France", "Nov-Dec 1940") for europe, _, _ in results],
        "Germany and Russia fight": [story.fought for _, story, _ in results],
        "The West lands on the continent": [story.landed for _, story, _ in results],
        "The Axis wins": [score > 0 for _, _, score in results],
    }
    for what, outcomes in shares.items():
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
    options = parser.parse_args()
    seeds = arena_seeds(options.seed, options.games)
    chunks = (seeds[first : first + AT_ONCE] for first in range(0, len(seeds), AT_ONCE))
    report([result for chunk in chunks for result in play(options.scenario, chunk)])


if __name__ == "__main__":
    main()
