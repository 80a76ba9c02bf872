"""Setting agents the puzzles, under the arena's isolation and clock."""

from collections.abc import Callable, Sequence
from contextlib import closing

from tktraining.arena.contestants import Isolated
from tktraining.arena.director import admit
from tktraining.arena.entrants import Agents, Entrant
from tktraining.arena.results import Limits
from tktraining.config import ConfigError
from tktraining.puzzles import Puzzle, Result, score

MOST_HANGS = 3  # in a row; an agent that never answers would otherwise be waited for on every puzzle


def examine(
    agents: Agents,
    puzzles: Sequence[Puzzle],
    resets: int,
    limits: Limits,
    on_puzzle: Callable[[int, int], None],
    on_notice: Callable[[str], None],
) -> dict[str, list[Result]]:
    """Each agent's results on those of the puzzles whose faction every one of the agents can play."""
    admitted = admit(agents, limits, {puzzle.name: puzzle.path for puzzle in puzzles})
    entrants = {entrant.name: entrant for entrant in admitted}
    for entrant in entrants.values():
        if lacking := [each for each in puzzles if each.faction not in entrant.seats.get(each.name, [each.faction])]:
            cause = f"{entrant.name} was not trained for {' or '.join(sorted({each.faction for each in lacking}))}"
            if not (puzzles := [each for each in puzzles if each not in lacking]):
                raise ConfigError(f"{cause}, which leaves no puzzle to set")
            on_notice(f"{cause}, so {len(lacking)} of the puzzles are left out.")
    results: dict[str, list[Result]] = {name: [] for name in entrants}
    for name, entrant in entrants.items():
        with closing(Isolated(entrant, limits)) as isolated:
            agent = isolated.as_agent() if entrant.isolated else entrant.local().load(0)
            for puzzle in puzzles:
                results[name].append(score(agent, puzzle, resets=resets))
                _check_answering(entrant, results[name])
                on_puzzle(sum(map(len, results.values())), len(entrants) * len(puzzles))
    return results


def _check_answering(entrant: Entrant, results: Sequence[Result]) -> None:
    if sum(result.hung for result in results[-MOST_HANGS:]) == MOST_HANGS:
        raise ConfigError(
            f"{entrant.name} hung on {MOST_HANGS} puzzles in a row ({results[-1].failure}); "
            "if it is only slow, raise --decision-seconds"
        )
