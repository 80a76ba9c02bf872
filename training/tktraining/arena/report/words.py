"""The sentences and figures that the terminal and the page share."""

from collections.abc import Mapping, Sequence

from tktraining.arena.ratings import Rating, Ratings
from tktraining.arena.results import Verdict
from tktraining.arena.storage import Tournament
from tktraining.arena.strongest import Call

FORFEITS = {"crash": "crashed", "hang": "hung", "time": "ran out of time", "illegal": "played illegally"}


def printable(text: str) -> str:
    """The text with line breaks, terminal escapes and other invisible characters spelt out, as in Python."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def margin(points: float | None) -> str:
    return "-" if points is None else f"{round(points, 1) + 0.0:+.1f}"


def elo(points: float) -> str:
    return f"{round(points):+}" if round(points) else "0"


def interval(rating: Rating) -> str:
    low, high = rating.low, rating.high
    if low is None:
        return "no limits" if high is None else f"at most {elo(high)}"
    if high is None:
        return f"at least {elo(low)}"
    return "anchor" if low == rating.elo == high == 0 else f"{elo(low)} to {elo(high)}"


def rating_notes(ratings: Ratings) -> list[str]:
    """Why any ratings are missing."""
    notes = []
    if ratings.unrated:
        notes.append(f"Not rated, for want of games that tie them to {ratings.anchor}: {', '.join(ratings.unrated)}.")
    if any(not factions for agent, factions in ratings.factions.items() if agent != ratings.anchor):
        notes.append(
            "Some ratings by faction are missing: these games cannot tell an agent's strength as a faction from the "
            "advantage of its seat."
        )
    return notes


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def strongest(call: Call, tournament: Tournament) -> str:
    place = "Overall" if call.faction is None else f"As {call.faction}"
    if call.scenario is not None and len(tournament.conditions) > 1:
        place += f" in {call.scenario}"
    if len(call.agents) < 2:
        who = f"only {call.agents[0]}" if call.agents else "no agent"
        return f"{place}, {who} played{' every seat' if call.partial else ''}, so there is nobody to compare."
    if len(call.apart) == len(call.agents) - 1:
        finding = f"these games cannot compare {listed(call.agents)}"
    else:
        names = listed(call.best)
        finding = f"{names} is strongest" if len(call.best) == 1 else f"it is too close to call between {names}"
        if call.apart:
            finding += f", leaving out {listed(call.apart)}, which these games cannot compare with {call.best[0]}"
    return f"{place}, {finding}{f'; {listed(call.partial)} did not play every seat' if call.partial else ''}."


def subject(tournament: Tournament) -> str:
    """What was played."""
    if tournament.suite:
        return f"Suite {tournament.suite}"
    names = [each.scenario for each in tournament.conditions]
    return " and ".join(names) if 0 < len(names) < 3 else count(len(names), "scenario")


def extent(tournament: Tournament) -> str:
    versions = ", ".join(map(str, sorted({each.rules_version for each in tournament.conditions})))
    seeds = len({game.seed for game in tournament.games})
    return f"{count(len(tournament.games), 'game')} on {count(seeds, 'seed')}, rules version {versions or 'unknown'}"


def without_blunders(games: int, tournament: Tournament) -> str:
    if games == len(tournament.games):
        return "These results hold no blunders: they were stored without them."
    return f"Left out for want of stored blunders: {count(games, 'game')}." if games else ""


def worst_puzzles(agent: str, regrets: Mapping[str, float]) -> str:
    return f"{agent} has most regret on {', '.join(f'{name} ({regret:.2f})' for name, regret in regrets.items())}."


def verdict(found: Verdict) -> str:
    agent, opponent, pairs = found.agent, found.opponent, count(found.pairs, "pair")
    finding = {
        "better": f"{agent} is better than {opponent}: settled after {pairs}",
        "worse": f"{agent} is worse than {opponent}: settled after {pairs}",
        "even": f"{agent} and {opponent} are even: any difference is within the test's margin, after {pairs}",
        "undecided": f"Whether {agent} is better than {opponent} is not settled after {pairs}",
    }[found.finding]
    return (
        f"{finding}. The paired score of {agent} is {found.share:.1%}, and lies between {found.low:.0%} and "
        f"{found.high:.0%} with an error rate of {100 * found.error_rate:g}%."
    )
