"""Positions and lines of play in words."""

from fractions import Fraction

import tkenv
from tkenv.catalogue.scenarios import load_ruleset
from tktraining.puzzles.catalogue import Puzzle, solution
from tktraining.puzzles.scoring import Line, Mistake, Step, play
from tktraining.puzzles.solver import Move, Outcome


def points(value: Fraction) -> str:
    return f"{float(value):+.3f}" + ("" if value.denominator == 1 or value.denominator > 9999 else f" ({value})")


def position(puzzle: Puzzle) -> list[str]:
    """The map as rows of hex numbers, then what is in each hex and between hexes."""
    rules = load_ruleset(puzzle.path)
    scene = rules.scene(rules.opening(0))
    art, tiles = scene.art, scene.art.tiles
    across = {index: round(2 * art.grid.centre(index)[0]) for index in tiles}
    half, left = (max(len(tile.number) for tile in tiles.values()) + 3) // 2, min(across.values())
    rows: dict[int, str] = {}
    for index in sorted(tiles):
        row = art.grid.row_column(index)[0]
        rows[row] = rows.get(row, "").ljust(half * (across[index] - left)) + tiles[index].number
    lines = [scene.caption, "", *(rows[row] for row in sorted(rows, reverse=True)), ""]
    for index, tile in sorted(tiles.items()):
        facts = [tile.name, tile.city, "" if tile.terrain == "clear" else tile.terrain]
        if index in scene.objectives:
            facts.append(f"objective worth {scene.objectives[index]}")
        if index in scene.countries and (tile.city or index in scene.objectives):
            facts.append(f"in {scene.countries[index]}")
        pieces = [
            f"{piece.faction} {piece.name} {piece.values}".rstrip() + f" ({piece.steps} steps)" * (piece.steps > 1)
            for piece in scene.pieces
            if piece.hex == index
        ]
        if parts := [part for part in (", ".join(filter(None, facts)), *pieces) if part]:
            lines.append(f"{tile.number}: {'; '.join(parts)}")
    for kind, links in art.hexsides.items():
        if links:
            lines.append(f"{kind}: {', '.join(f'{tiles[a].number}-{tiles[b].number}' for a, b in links)}")
    return lines


def _faces(outcome: Outcome) -> str:
    return " or ".join("+".join(map(str, roll)) for roll in outcome.rolls)


def _telling(move: Move) -> Outcome:
    """The result after which the most is still to play for, or else the best one."""
    return max(move, key=lambda each: (each.chance * (each.node.value - each.node.worst), each.node.value))


def best_line(puzzle: Puzzle) -> Line:
    """Perfect play by both sides, for as long as a decision or a die can change the result."""
    node, line, open_until = solution(puzzle).root, [], 0
    while node.best is not None:
        outcome = _telling(node.moves[node.best])
        line.append(Step(node.best, outcome.rolls[0]))
        if outcome.rolls[0] or node.value != node.worst:
            open_until = len(line)
        node = outcome.node
    return tuple(line[:open_until])


def tell(puzzle: Puzzle, line: Line) -> list[str]:
    """A sentence for each decision, and for each roll what every face would be worth."""
    game, node, sentences = tkenv.Game(puzzle.path, seed=0), solution(puzzle).root, []
    for step in line:
        sentences.append(f"{game.to_move}: {game.describe(step.action)}")
        move, known = node.moves[step.action], len(game.events())
        play(game, step)
        if step.roll:
            rolled = (event.details for event in game.events()[known:] if "die" in event.details)
            said = "; ".join(", ".join(f"{key} {value}" for key, value in details.items()) for details in rolled)
            values = ", ".join(f"{_faces(each)}: {float(each.node.value):+.2f}" for each in move)
            sentences.append(f"  {said or 'dice ' + '+'.join(map(str, step.roll))} (worth by roll: {values})")
        node = next(outcome.node for outcome in move if step.roll in outcome.rolls)
    return sentences


def explain(puzzle: Puzzle, mistake: Mistake) -> str:
    game = tkenv.Game(puzzle.path, seed=0)
    for step in mistake.line:
        play(game, step)
    return (
        f'"{game.describe(mistake.played)}" gives away {float(mistake.cost):.3f} points; '
        f'"{game.describe(mistake.best)}" is best'
    )
