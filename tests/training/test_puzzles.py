"""The solver against sums on paper and against plain play, the shipped puzzles, and agents' regret."""

import json
import math
import statistics
import sys
import tomllib
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import tkagents
import tkenv
from skirmish import examples
from tkapp.cli import main
from tktraining import puzzles
from tktraining.puzzles import stored, words
from tktraining.puzzles.catalogue import folders, solution
from tktraining.puzzles.scoring import Step, play

SHIPPED = puzzles.shipped()
each_puzzle = pytest.mark.parametrize("puzzle", SHIPPED, ids=lambda puzzle: puzzle.name)
HALF = Fraction(1, 2)


def root_of(name):
    return solution(puzzles.find(name)).root


def after(game, action, outcome):
    game = game.clone()
    play(game, Step(action, outcome.rolls[0]))
    return game


def position_of(view):
    return view.sample_game(seed=0).digest()


class Perfect:
    """Looks up the solver's action for either side."""

    def __init__(self, puzzle, pick=lambda node: node.best):
        self.actions, seen = {}, set()
        waiting = [(tkenv.Game(puzzle.path, seed=0), solution(puzzle).root)]
        while waiting:
            game, node = waiting.pop()
            if not game.is_over and node not in seen:
                seen.add(node)
                action = self.actions[position_of(game.view())] = pick(node)
                waiting += [(after(game, action, outcome), outcome.node) for outcome in node.moves[action]]

    def act(self, view):
        return self.actions[position_of(view)]


class Prefers:
    """Plays the first of these descriptions that is legal, and otherwise the lowest action: stay, or done."""

    def __init__(self, *wishes):
        self.wishes = wishes

    def act(self, view):
        legal = view.legal_actions()
        return next((a for wish in self.wishes for a in legal if view.describe(a).startswith(wish)), legal[0])


# The sums on paper use two columns of data/charts.toml, by die from 1 to 6. Neither has any attrition.
#   3-2: Dr1 Dr1 Ex  Ex Ad Ad
#   2-1: Dr2 Dr1 Dr1 Ex Ex Ad


def test_the_raid_on_paper():
    # With the railway cut the HQ cannot support (10.3). 6 against 2 is 3-1, and the city makes it 2-1 (4.2.3.8).
    # The one-step garrison cannot retreat (4.2.5.2), so any Dr kills it. So does an Ex, for which the two-step army
    # pays a step (4.2.4.1). Only the Ad fails. The city is worth 1 against a par of 1/2.
    # With the railway open the HQ supports, and its own step can pay for any result of 1-1 or less.
    root = root_of("cut-the-supply-line-raid")
    assert root.value == Fraction(5, 6) * HALF + Fraction(1, 6) * -HALF
    assert root.worst == -HALF  # by never attacking


def test_the_back_door_on_paper():
    # 6 against 3 in the open is 2-1. With the cavalry behind it, every hex around the one-step corps is in a zone of
    # control, so each Dr and Ex kills it (4.2.5.3), and the Axis holds nothing. After the Ad it holds one objective.
    # The cavalry has no attack factor, so there are no better odds. One corps holds at most one objective, as it
    # does if it is left alone. Par is 3/2.
    root = root_of("close-the-pocket-back-door")
    assert root.value == Fraction(3, 2) - (Fraction(5, 6) * 0 + Fraction(1, 6) * 1)
    assert root.worst == Fraction(3, 2) - 1


def test_the_open_flank_on_paper():
    # 10 against 4 is 2-1, and 3-2 across the river. The two-step army stays by paying for an Ex, so only the two
    # Dr1 lose the objective, which is worth 1 against a par of 1/2.
    puzzle = puzzles.find("hold-the-river-open-flank")
    assert solution(puzzle).root.value == Fraction(4, 6) - HALF
    # With the corps in the objective instead, the enemy crosses beside it. 10 against 5 is 2-1 with no river, and
    # three faces are a Dr. That gives away 1/6 of the 2/3 between perfect play and walking away.
    result = puzzles.score(Prefers("Move 1st Corps to Sugar", "Lose a step", "Take a step from 1st Corps"), puzzle)
    assert (result.value, result.regret) == (Fraction(3, 6) - HALF, Fraction(1, 4))
    assert (result.mistake.line, result.mistake.cost) == ((), Fraction(1, 6))
    assert words.explain(puzzle, result.mistake).endswith('0.167 points; "Move 1st Corps to e3903" is best')


def test_stand_or_go_on_paper():
    # 9 against 3 is 3-1, and 2-1 for the city. The two-step army pays one step for a Dr1 or an Ex (4.2.5.3) and keeps
    # all 3 points, as it does after the Ad. Paying for the Dr2 would destroy it and lose both objectives, so it
    # retreats two hexes to the one that is worth 1. Par is 3/2.
    assert root_of("choose-the-retreat-stand-or-go").value == Fraction(5, 6) * 3 + Fraction(1, 6) * 1 - Fraction(3, 2)


@pytest.mark.parametrize("name", ["close-the-pocket-pincer", "hold-the-river-spoiling-attack"])
@pytest.mark.slow
def test_plain_games_with_real_dice_average_the_solved_value(name):
    puzzle, scores = puzzles.find(name), []
    both_sides = Perfect(puzzle)
    for seed in range(600):
        game = tkenv.Game(puzzle.path, seed=seed)
        while not game.is_over:
            game.step(both_sides.act(game.view()))
        scores.append(-game.score)  # the Soviets solve both
    error = statistics.stdev(scores) / math.sqrt(len(scores))
    root = solution(puzzle).root
    assert 0 < 3 * error < (root.value - root.worst) / 20
    assert abs(statistics.fmean(scores) - root.value) < 3 * error


def test_every_pair_of_faces_is_tried_when_one_action_rolls_two_dice():
    scenario = tomllib.loads(puzzles.find("hold-the-river-no-overrun").path.read_text())
    scenario["units"] = [scenario["units"][0], {"counter": "german-armor", "at": "delay", "count": 2}]
    (move, *_) = puzzles.solve(scenario, "soviet").root.moves.values()  # the turn ends, with a delay roll for each
    rolls = [roll for outcome in move for roll in outcome.rolls]
    assert sorted(rolls) == [(first, second) for first in range(1, 7) for second in range(1, 7)]
    assert len(move) > 6 and all(outcome.chance == Fraction(len(outcome.rolls), 36) for outcome in move)


def test_the_two_sides_values_are_opposite():
    puzzle = puzzles.find("choose-the-retreat-spare-the-staff")
    assert puzzles.solve(puzzle.path, "soviet").root.value == -solution(puzzle).root.value != 0


def test_the_solver_refuses_what_it_cannot_solve():
    with pytest.raises(tkenv.TkError, match="too large to solve"):
        puzzles.solve(SHIPPED[0].path, "axis", max_positions=10)
    with pytest.raises(tkenv.TkError, match="too large to solve"):
        puzzles.solve("barbarossa", "axis")
    with pytest.raises(tkenv.TkError, match="unknown faction 'western'"):
        puzzles.solve(SHIPPED[0].path, "western")


def test_every_theme_has_six_different_puzzles_and_both_factions():
    assert len(puzzles.themes()) == 5
    for theme in puzzles.themes():
        own = puzzles.shipped(theme)
        assert len(own) >= 6 and {puzzle.faction for puzzle in own} == {"axis", "soviet"}
        assert all(puzzle.name.startswith(theme) and puzzle.task and puzzle.idea for puzzle in own)
    assert max(Counter(solution(puzzle).digest for puzzle in SHIPPED).values()) == 1
    for folder in folders():
        files = {path.stem for path in folder.glob("*.toml")} - {"index"}
        assert files == stored.read(folder).keys() == {each.name for each in SHIPPED if each.path.parent == folder}


@each_puzzle
def test_the_stored_solution_is_todays(puzzle):
    """If a change of rules was meant, raise `rules_version` and run `python -m tktraining.puzzles`."""
    assert stored.entry(puzzle) == stored.read(puzzle.path.parent)[puzzle.name]


def value_without(banned, node, game, known):
    """The best that the solver can do without these choices, wherever it has another."""
    if not banned or node.value == node.worst:
        return node.value
    if (node, banned) not in known:
        actions, later = list(node.moves), banned
        if node.ours:
            view = game.view()
            names = {a: f"{view.decision_kind}: {getattr(view.action(a), view.action(a).kind)}" for a in actions}
            actions = [a for a in actions if not {names[a], f"first {names[a]}"} & banned] or actions
            later = frozenset(name for name in banned if not name.startswith(f"first {view.decision_kind}:"))
        known[node, banned] = max(
            sum(each.chance * value_without(later, each.node, after(game, a, each), known) for each in node.moves[a])
            for a in actions
        )
    return known[node, banned]


@each_puzzle
def test_the_idea_matters_and_chance_does_not_find_it(puzzle):
    root = solution(puzzle).root
    span = root.value - root.worst
    assert root.value - root.random > span * 2 / 5
    assert root.value - value_without(frozenset(puzzle.key), root, tkenv.Game(puzzle.path, seed=0), {}) > span / 10


@pytest.mark.parametrize("puzzle", puzzles.shipped("cut-the-supply-line"), ids=lambda puzzle: puzzle.name)
def test_the_best_line_cuts_a_supply_line(puzzle):
    def cut_off():
        view = game.view()
        return {
            unit.name for unit in view.units() if unit.faction != puzzle.faction and not view.is_supplied(unit.name)
        }

    game = tkenv.Game(puzzle.path, seed=0)
    before, newly = cut_off(), set()
    for step in words.best_line(puzzle):
        play(game, step)
        newly |= cut_off() - before
    assert newly


@each_puzzle
def test_perfect_play_has_no_regret_and_the_worst_has_all(puzzle):
    def worst(node):
        return min(node.moves, key=lambda action: sum(each.chance * each.node.worst for each in node.moves[action]))

    result = puzzles.score(Perfect(puzzle), puzzle, resets=1)
    assert (result.regret, result.mistake, result.failure) == (0, None, None)
    result = puzzles.score(Perfect(puzzle, worst), puzzle, resets=1)
    assert (result.regret, result.failure) == (1, None) and result.mistake.played != result.mistake.best


def test_a_random_agent_averages_the_exact_value_of_random_play_with_or_without_reset():
    class NeverReset:
        act = tkagents.load("random", seed=1).act

    puzzle = puzzles.find("choose-the-retreat-stand-or-go")
    root = solution(puzzle).root
    for agent in (tkagents.load("random"), NeverReset()):
        result = puzzles.score(agent, puzzle, resets=300)
        assert abs(result.value - root.random) < (root.value - root.worst) / 20
    seeded = tkagents.load("random")
    assert puzzles.score(seeded, puzzle) == puzzles.score(seeded, puzzle)


def test_an_agent_with_a_memory_sees_whole_lines_and_nothing_of_the_dice():
    puzzle = puzzles.find("close-the-pocket-pincer")
    perfect, lines = Perfect(puzzle), []

    class Diarist:
        def __deepcopy__(self, memo):
            raise AssertionError("a proxy cannot be copied")

        def reset(self, faction, seed):
            lines.append([faction])

        def act(self, view):
            assert view.faction == view.to_move and not any(bytes(view._state.dice))
            lines[-1].append(position_of(view))
            return perfect.act(view)

    result = puzzles.score(Diarist(), puzzle, resets=1)
    assert (result.regret, result.failure) == (0, None)
    assert len({tuple(line) for line in lines}) == len(lines) > 5
    assert {tuple(line[:2]) for line in lines} == {("soviet", position_of(tkenv.Game(puzzle.path, seed=0).view()))}


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        ({"act": lambda self, view: 1 / 0}, "act raised ZeroDivisionError"),
        ({"act": lambda self, view: sys.exit(3)}, "act raised SystemExit: 3"),
        ({"act": lambda self, view: None}, "act returned a NoneType"),
        ({"act": lambda self, view: -1}, "act returned -1, which is not legal"),
        ({"act": lambda self, view: 0, "reset": lambda self: None}, "reset raised TypeError"),
    ],
)
def test_a_misbehaving_agent_scores_the_worst_and_the_rest_go_on(method, reason):
    agent = type("Bad", (), method)()
    result = puzzles.score(agent, SHIPPED[0])
    assert result.value == solution(SHIPPED[0]).root.worst and result.failure.startswith(reason)
    assert puzzles.regrets(agent) == {puzzle.name: 1.0 for puzzle in SHIPPED}


def test_a_name_is_not_an_agent():
    with pytest.raises(tkenv.AgentError, match=r"tkagents\.load"):
        puzzles.regrets("scripted-v1")


def test_the_manuals_example_runs():
    names = {}
    exec(examples("rating.md", "python")[4], names)
    assert len(names["by_name"]) == len(puzzles.shipped("hold-the-river"))
    assert names["solved"].root.value == Fraction(1, 6)


@pytest.fixture
def tk(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tk", "puzzles", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.mark.slow
def test_the_command_prints_the_librarys_regrets(tk):
    arguments = ("scripted-v1", "random", "--theme", "choose-the-retreat", "--resets", "2")
    expected = puzzles.regrets(tkagents.load("scripted-v1"), theme="choose-the-retreat", resets=2)
    status, output, _ = tk(*arguments, "--json")
    scripted = json.loads(output)["agents"]["scripted-v1"]
    assert status == 0 and {name: each["regret"] for name, each in scripted["puzzles"].items()} == expected
    assert scripted["regret"] == pytest.approx(statistics.fmean(expected.values()))
    row = next(line for line in tk(*arguments)[1].splitlines() if "scripted-v1" in line)
    assert row.split()[1] == f"{scripted['regret']:.3f}"
    assert all(puzzle.name in tk()[1] for puzzle in SHIPPED[::9])


def test_the_command_shows_a_puzzle_and_where_an_agent_goes_wrong(tk):
    Path("idle.py").write_text("class Idle:\n    def act(self, view):\n        return view.legal_actions()[0]\n")
    status, output, _ = tk("idle.py:Idle", "--show", "cut-the-supply-line-raid")
    assert status == 0
    for part in (
        "axis 1st HQ 0-3-0 (2 steps)",
        "+0.333 (1/3) with perfect play",
        "soviet: Attack Rzhava",
        "column 2-1",
    ):
        assert part in output
    assert '"Keep 1st Cavalry in e3902" gives away 0.833 points' in output


def test_an_agents_name_and_words_stay_text(tk):
    name = "[red]\x1b[2J<script>.py"
    Path(name).write_text(
        "class Bot:\n    def act(self, view):\n        print('thinking')\n        raise ValueError('\\x1b[31m[b]')\n"
    )
    for more in (["--theme", "choose-the-retreat"], ["--show", SHIPPED[0].name]):
        status, output, _ = tk(f"{name}:Bot", *more)
        assert status == 0 and "\x1b" not in output
        assert r"[red]\x1b[2J<script>.py:Bot" in output and r"ValueError: \x1b[31m[b]" in output
    assert f"{name}:Bot" in json.loads(tk(f"{name}:Bot", "--show", SHIPPED[0].name, "--json")[1])["agents"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--theme", "hold-the-rivers"], "did you mean 'hold-the-river'"),
        (["--show", "nothing"], "unknown puzzle 'nothing'"),
        (["--show", "a", "--theme", "b"], "not both"),
        (["scriptde"], "unknown agent 'scriptde'"),
    ],
)
def test_the_command_names_the_cause_of_bad_input(tk, arguments, cause):
    status, output, errors = tk(*arguments)
    assert (status, output) == (2, "") and cause in errors
