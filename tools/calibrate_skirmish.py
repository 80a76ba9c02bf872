"""Fits the weights from which a skirmish's par is estimated, and measures the balance that results.

python -m tools.calibrate_skirmish fit MEMBERS      prints skirmish/weights.py, from so many small training members,
                                                    half as many medium ones and a third as many large
python -m tools.calibrate_skirmish report MEMBERS   plays test members
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.stats import t as student

import tkagents
import tkenv
from tkenv.games.totaler_krieg import skirmish
from tkenv.games.totaler_krieg.skirmish.goals import ONE, SPREAD, Goal, Outlook, par
from tkenv.games.totaler_krieg.skirmish.plan import COUNTRIES, ENEMY, SIZES, Plan
from tktraining.selfplay.players import play_games

Reals = NDArray[np.float64]
FACTIONS = list(COUNTRIES)
GAMES = 8  # on each member
RIDGE = 10  # chosen by cross-validation on training members
BOT = "scripted-v1"


class Sample(NamedTuple):
    plan: Plan
    goals: list[Goal]
    points: Reals  # the Axis's, in each game


def scores(member: str, axis: str, soviet: str, seeds: Sequence[int]) -> Reals:
    agents = {name: tkagents.load(name, seed=seeds[0]) for name in (axis, soviet)}
    return play_games(member, [agents[axis], agents[soviet]], seeds).scores


def sample(size: str, index: int) -> Sample:
    plan, _, _, goals = skirmish.draw(f"skirmish-{size}", index, False)
    member = tkenv.draw_scenario(f"skirmish-{size}", index, test=False)
    return Sample(plan, goals, scores(member, BOT, BOT, range(GAMES * index, GAMES * (index + 1))) + par(plan, goals))


def fit(samples: list[Sample]) -> tuple[dict[str, list[int]], dict[str, dict[str, int]]]:
    """Least squares on each member's mean points, and then the offsets that come nearest to even chances."""
    goals = [goal for each in samples for goal in each.goals]
    member = np.repeat(np.arange(len(samples)), [len(each.goals) for each in samples])
    raider = np.array([FACTIONS.index(ENEMY[goal.holder]) for goal in goals])
    outlooks, points = np.array([goal.outlook for goal in goals], float), np.array([goal.points for goal in goals])
    # Weights that both raiders share, and what each adds to them, which is held nearer to zero.
    design = np.hstack([outlooks, outlooks * (raider[:, None] - 0.5)]) * ONE / SPREAD
    ridge = RIDGE * np.repeat([1.0, 3.0], len(Outlook._fields))
    signed, means = points * (1 - 2 * raider), np.array([each.points.mean() for each in samples])
    scale = np.sqrt([each.plan.size.scale for each in samples])

    def expected(weights: Reals) -> Reals:
        pressure = design @ weights
        shares = points * raider + signed * (1 + pressure / np.hypot(pressure, 1)) / 2
        return np.asarray(np.bincount(member, shares), np.float64)

    def errors(weights: Reals) -> Reals:
        return np.hstack([(expected(weights) - means) / scale, ridge * weights])

    def slopes(weights: Reals) -> Reals:
        rows = np.zeros((len(samples), len(weights)))
        np.add.at(rows, member, design * (signed / 2 / np.hypot(design @ weights, 1) ** 3)[:, None])
        return np.vstack([rows / scale[:, None], np.diag(ridge)])

    best = least_squares(errors, 0 * ridge, slopes).x
    shared, apart = np.split(best, 2)
    raids = {
        name: np.rint(ONE * (shared + (at - 0.5) * apart)).astype(int).tolist() for at, name in enumerate(FACTIONS)
    }

    surplus: dict[tuple[str, str], list[float]] = {}
    for each, estimate in zip(samples, expected(best), strict=True):
        surplus.setdefault((each.plan.size.name, each.plan.attacker), []).extend(each.points - estimate)
    return raids, {
        size: {side: round(ONE * float(np.median(surplus[size, side]))) for side in FACTIONS} for size in SIZES
    }


def weights_module(samples: list[Sample]) -> str:
    raids, offsets = fit(samples)
    lines = ['"""What `python -m tools.calibrate_skirmish fit` found on training members, in thousandths."""', ""]
    lines += [
        "# For each field of `Outlook`, its weight in a raid by the Axis and in one by the Soviet faction.",
        "RAIDS = {",
    ]
    lines += [f'    "{name}": {tuple(pair)},' for name, *pair in zip(Outlook._fields, *raids.values(), strict=True)]
    lines += ["}", "# Added to par, by size and attacker.", "OFFSETS = {"]
    lines += [f"    {size!r}: {by_attacker},".replace("'", '"') for size, by_attacker in offsets.items()]
    return "\n".join([*lines, "}"])


def _share(by_member: Reals) -> str:
    """The mean, with a 95% interval in which members, not games, are independent."""
    error = student.ppf(0.975, len(by_member) - 1) * by_member.std(ddof=1) / np.sqrt(len(by_member))
    return f"{by_member.mean():.1%} ({max(0, by_member.mean() - error):.1%} to {min(1, by_member.mean() + error):.1%})"


def report(members: int) -> None:
    print(f"| Size | Units | Axis wins | Both sides win in {GAMES} games | Against `random` | Against `greedy` |")
    print("|---|---|---|---|---|---|")
    for size in sorted(SIZES, key=lambda name: SIZES[name].scale):
        rows = []
        for index in range(members):
            member = tkenv.draw_scenario(f"skirmish-{size}", index, test=True)
            seeds = range(GAMES * index, GAMES * (index + 1))
            wins = float(np.mean(scores(member, BOT, BOT, seeds) > 0))
            paired = [
                np.mean([scores(member, BOT, other, seeds[:1]) > 0, scores(member, other, BOT, seeds[:1]) < 0])
                for other in ("random", "greedy")
            ]
            rows.append([tkenv.scenario_info(member).ground_units, wins, 0 < wins < 1, *paired])
        units, *shares = np.array(rows, float).T
        print(f"| {size} | {units.min():.0f} to {units.max():.0f} | {' | '.join(map(_share, shares))} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("fit", "report") or not sys.argv[2].isdigit():
        sys.exit(__doc__)
    count = int(sys.argv[2])
    if sys.argv[1] == "fit":
        print(weights_module([sample(size, index) for size in SIZES for index in range(count // SIZES[size].scale)]))
    else:
        report(count)
