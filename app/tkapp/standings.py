"""A tournament's results in the terminal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from rich import box
from rich.table import Table

from tkapp import display
from tktraining.arena.blunders import ALL, MEASURES, BlunderReport
from tktraining.arena.ratings import Rating
from tktraining.arena.report import words
from tktraining.arena.report.findings import Findings, Lapse, Post
from tktraining.arena.report.words import printable
from tktraining.arena.storage import Tournament
from tktraining.evaluate.intervals import Rate

WIDTH = 100
COLUMNS = 5  # of agents in one table
FORFEITS_SHOWN = 10
REASON_LENGTH = 300
Cell = str | tuple[str, ...]  # a tuple is a cell of several lines


class Standings:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament, self._found = tournament, Findings(tournament)
        self._console = display.console()
        self._console.width = min(self._console.width, WIDTH)

    def show(self) -> None:
        tournament, found = self._tournament, self._found
        self._say(f"{words.subject(tournament)}: {words.extent(tournament)}. A draw counts half.")
        for call in found.calls:
            self._say(words.strongest(call, tournament), None if call.faction else "bold")
        if len(found.agents) <= 2 and len(found.conditions) == 1:
            self._match()
            self._ratings()
        elif tournament.games:
            self._ratings()
            self._matrix()
            self._seats()
            self._weak_spots()
        self._blunders()
        self._regrets()
        self._forfeits()
        for verdict in tournament.verdicts:
            self._console.print()
            self._say(words.verdict(verdict), "bold")

    def _say(self, text: str, style: str | None = None) -> None:
        self._console.print(printable(text), style=style)

    def _table(self, title: str, headers: Sequence[str], rows: Iterable[Sequence[Cell]], left: int = 1) -> None:
        """The first `left` columns are of words, and the others of figures."""
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for index, header in enumerate(headers):
            table.add_column(printable(header), justify="left" if index < left else "right", overflow="fold")
        for row in rows:
            table.add_row(*("\n".join(map(printable, [cell] if isinstance(cell, str) else cell)) for cell in row))
        self._console.print()
        if title:
            self._say(title, "bold")
        self._console.print(table)

    def _grid(
        self, title: str, corner: str, rows: Sequence[str], columns: Sequence[str], cell: Callable[[str, str], Cell]
    ) -> None:
        """Split into several tables if there are many columns."""
        tables = -(-len(columns) // COLUMNS)
        for index in range(tables):
            some = columns[index * len(columns) // tables : (index + 1) * len(columns) // tables]
            lines = [[row, *(cell(row, column) for column in some)] for row in rows]
            self._table("" if index else title, [corner, *some], lines)

    def _match(self) -> None:
        """One agent's seats and its paired score, and then its results with the other as an ally."""
        found, agent = self._found, self._found.candidate or ""
        other = next((name for name in found.agents if name != agent), agent)

        def row(against: str, seat: str, rate: Rate, margin: str) -> Sequence[Cell]:
            return agent, against, seat, f"{rate.games:,}", str(rate), margin

        whole = [each for each in found.seats if (each.agent, each.partners, each.opponents) == (agent, (), (other,))]
        rows = [row(other, "+".join(each.factions), each.result, words.margin(each.mean_margin)) for each in whole]
        rows += [row(other, "paired", rate, "") for rate in found.matrix.get(agent, {}).values()]
        mixed = [post for post in found.posts if post.agent == agent and post.mixed]
        rows += [row("either", post.seat, post.result, words.margin(post.mean_margin)) for post in mixed]
        if rows:
            self._table("", ("Agent", "Against", "Seat", "Games", display.RATE, "Margin"), rows, left=3)

    def _ratings(self) -> None:
        ratings = self._found.ratings
        if len(ratings.agents) > 1:
            rated = [own for agent, own in ratings.factions.items() if agent != ratings.anchor]
            factions = [faction for faction in self._found.factions if any(faction in own for own in rated)]

            def cell(agent: str, rating: Rating | None) -> Cell:
                if rating is None:
                    return "-"
                if agent == ratings.anchor:
                    return "0"
                return (words.elo(rating.elo), words.interval(rating)) if len(factions) > 2 else str(rating)

            self._table(
                f"Ratings: Elo points above {ratings.anchor}, with 95% intervals",
                ["Agent", "Games", "Overall", *(f"As {faction}" for faction in factions)],
                [
                    [agent, f"{overall.games:,}", cell(agent, overall)]
                    + [cell(agent, ratings.factions[agent].get(faction)) for faction in factions]
                    for agent, overall in ratings.agents.items()
                ],
            )
        for note in words.rating_notes(ratings):
            self._say(note)

    def _matrix(self) -> None:
        found, candidate = self._found, self._found.candidate
        if candidate and found.matrix[candidate] and len(found.conditions) > 1:
            self._grid(
                f"Paired score of {candidate} against each opponent, with 95% intervals",
                "Scenario",
                [*found.conditions, "All together"],
                [agent for agent in found.agents if agent in found.matrix[candidate]],
                lambda row, column: _brief(found.matrices.get(row, found.matrix)[candidate].get(column)),
            )
        if any(found.matrix.values()) and not found.is_gauntlet:
            self._grid(
                "Payoff matrix: the row's paired score against the column, with 95% intervals",
                "Agent",
                found.agents,
                found.agents,
                lambda row, column: _brief(found.matrix[row].get(column)),
            )

    def _seats(self) -> None:
        found, candidate = self._found, self._found.candidate
        posts = [post for post in found.posts if candidate in (None, post.agent)]
        if len(found.conditions) == 1:
            posts = found.posts
        if candidate is None and len(found.conditions) > 1:
            cells = {(_seat(post), post.agent): post.result for post in posts}
            self._grid(
                "Games won by seat, against all opponents",
                "Scenario and seat",
                list(dict.fromkeys(seat for seat, _ in cells)),
                found.agents,
                lambda row, column: _brief(cells.get((row, column))),
            )
            return
        by_agent = len(found.conditions) == 1
        rows, last = [], None
        for post in posts:
            name = post.agent if by_agent else post.scenario
            figures = (f"{post.result.games:,}", str(post.result), words.margin(post.mean_margin))
            rows.append(("" if name == last else name, post.seat, *figures))
            last = name
        self._table(
            f"Results {'' if by_agent else f'of {candidate} '}by seat, against all opponents",
            ("Agent" if by_agent else "Scenario", "Seat", "Games", display.RATE, "Margin"),
            rows,
            left=2,
        )

    def _weak_spots(self) -> None:
        candidate = self._found.candidate
        if self._found.weakest:
            self._console.print()
            self._say(f"Where {candidate or 'each agent'} is weakest", "bold")
        for post in self._found.weakest:
            where = _seat(post) if candidate else f"{post.agent} in {_seat(post)}"
            won = f"won {post.result.share:.0%} of {words.count(post.result.games, 'game')}"
            self._say(f"  {where}: {won}, and did worst against {' and '.join(post.hardest)}.")

    def _blunders(self) -> None:
        found, candidate = self._found, self._found.candidate
        if candidate and len(found.blunders) > 1:
            own = {name: agents[candidate] for name, agents in found.blunders.items() if candidate in agents}
            self._blunder_table(f"of {candidate}", own)
        else:
            for name, agents in found.blunders.items():
                self._blunder_table(f"in {name}", agents)
        if found.without_blunders:
            self._console.print()
            self._say(words.without_blunders(found.without_blunders, self._tournament))

    def _blunder_table(self, subject: str, columns: Mapping[str, Mapping[str, BlunderReport]]) -> None:
        cells: dict[str, dict[str, str]] = {"Games": {}} | {measure.title: {} for measure in MEASURES.values()}
        for column, reports in columns.items():
            cells["Games"][column] = f"{reports[ALL].games:,}"
            for key, figure in reports[ALL].figures.items():
                cells[MEASURES[key].title][column] = str(figure)
            for faction, report in reports.items():
                if report.opening_share:
                    cells.setdefault(f"Commonest opening as {faction}", {})[column] = str(report.opening_share)
        self._grid(
            f"Blunders {subject}, per 100 games or as shares, with 95% intervals",
            "",
            [title for title, row in cells.items() if row],
            list(columns),
            lambda row, column: cells[row].get(column, "-"),
        )

    def _regrets(self) -> None:
        regrets = self._found.regrets
        if regrets:
            self._grid(
                "Puzzles: mean regret against perfect play (0 is perfect, and 1 the worst possible)",
                "Theme",
                list(regrets),
                list(regrets["all"]),
                lambda theme, agent: f"{regrets[theme][agent].mean:.3f}" if agent in regrets[theme] else "-",
            )
        if (candidate := self._found.candidate) and (worst := self._found.worst_puzzles(candidate)):
            self._say(words.worst_puzzles(candidate, worst))

    def _forfeits(self) -> None:
        alike: dict[tuple[str, str, str], list[Lapse]] = defaultdict(list)
        for lapse in self._found.lapses:
            alike[lapse.agent, lapse.forfeit.kind, lapse.forfeit.reason].append(lapse)
        if not alike:
            return
        self._console.print()
        self._say(f"Forfeits: {words.count(len(self._found.lapses), 'game')}", "bold")
        groups = sorted(alike.values(), key=lambda lapses: -len(lapses))
        for lapses in groups[:FORFEITS_SHOWN]:
            first = next((lapse for lapse in lapses if lapse.game.replay), lapses[0])
            game, forfeit = first.game, first.forfeit
            times = f" in {len(lapses):,} games, such as" if len(lapses) > 1 else " in"
            where = f"{game.scenario} as {forfeit.faction} on seed {game.seed}"
            self._say(f"  {first.agent} {words.FORFEITS[forfeit.kind]}{times} {where}.")
            self._say(f"    {_shortened(forfeit.reason)}")
            if game.replay:
                path = str((self._tournament.folder or Path()) / game.replay)
                quoted = display.quote(printable(f"./{path}" if path.startswith("-") else path))
                self._console.print(f"    tk replay {quoted}", soft_wrap=True)  # unbroken, to be copied
        if rest := sum(map(len, groups[FORFEITS_SHOWN:])):
            self._say(f"  The other {rest:,} are in games.csv, and in the output of --json.")


def _brief(rate: Rate | None) -> str:
    return "-" if rate is None else f"{rate.share:.0%} ({100 * rate.low:.0f}-{100 * rate.high:.0f})"


def _seat(post: Post) -> str:
    return f"{post.scenario} as {post.seat}"


def _shortened(reason: str) -> str:
    """Both ends, since a traceback names its error last."""
    half = REASON_LENGTH // 2
    return reason if len(reason) <= REASON_LENGTH else f"{reason[:half]} ... {reason[-half:]}"
