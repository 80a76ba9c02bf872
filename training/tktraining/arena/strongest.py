"""Who is strongest, overall and in each seat, by the 95% interval of the leader's lead over each rival."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tktraining.arena.ratings import Rating, Role, leads
from tktraining.arena.storage import Tournament


@dataclass(frozen=True)
class Call:
    scenario: str | None  # with the faction, None for the overall call
    faction: str | None
    agents: tuple[str, ...]  # that played the seat or, overall, every seat of their scenarios
    best: tuple[str, ...]  # the leader, and the rivals that it is not shown to be ahead of
    apart: tuple[str, ...]  # the agents that the games cannot compare with the leader
    partial: tuple[str, ...] = ()  # those left out of the overall call for lack of a seat


def calls(tournament: Tournament) -> list[Call]:
    """The overall call, and then one for each faction of each scenario that was played."""
    seats: dict[str, set[tuple[str, ...]]] = {each.scenario: set() for each in tournament.conditions}
    for game in tournament.games:
        seats[game.scenario].add(game.seats)
    found: list[Call] = []
    everyone: set[str] = set()
    partial: set[str] = set()
    for rules in tournament.conditions:
        if holders := [set(agents) for agents in zip(*seats[rules.scenario], strict=True)]:
            everyone |= set.union(*holders)
            partial |= set.union(*holders) - set.intersection(*holders)
            ahead = leads(tournament, rules.scenario, by_faction=True)
            for faction, held in zip(rules.factions, holders, strict=True):
                agents = tuple(sorted(held))
                found.append(Call(rules.scenario, faction, agents, *_contenders(agents, faction, ahead)))
    if not found:
        return []
    whole = tuple(sorted(everyone - partial))
    unsettled = [{each.agent, each.opponent} for each in tournament.verdicts if each.finding in ("even", "undecided")]
    best, apart = _contenders(whole, None, leads(tournament, None, by_faction=False), unsettled)
    return [Call(None, None, whole, best, apart, tuple(sorted(partial))), *found]


def _contenders(
    agents: Sequence[str],
    faction: str | None,
    ahead: Mapping[tuple[Role, Role], Rating],
    unsettled: Sequence[set[str]] = (),
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The best and those apart. The leader is the agent that is level with or ahead of the most others."""
    if not agents:
        return (), ()
    over = {
        agent: {rival: lead for rival in agents if (lead := ahead.get((Role(agent, faction), Role(rival, faction))))}
        for agent in agents
    }
    leader = max(agents, key=lambda agent: sum(lead.elo > -1e-6 for lead in over[agent].values()))
    rivals = sorted(over[leader].items(), key=lambda item: round(item[1].elo))
    close = [rival for rival, lead in rivals if lead.low is None or lead.low <= 0 or {leader, rival} in unsettled]
    return (leader, *close), tuple(agent for agent in agents if agent != leader and agent not in over[leader])
