"""`tk bench`."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import typer

from tkapp.commands.options import Json

Row = Mapping[str, Any]


def bench(
    as_json: Json = False,
    scenario: Annotated[
        list[str] | None, typer.Option(help="May be repeated. By default a campaign, and a short one of each game.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="play, trained, scaling, research or training. May be repeated.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="Length of each measurement.")] = 1.0,
    repeats: Annotated[int, typer.Option(help="Measurements of each kind; of training, at most three.")] = 5,
    training_seconds: Annotated[float, typer.Option(help="Length of each training run.")] = 20.0,
) -> None:
    """Measure speed and memory, beside OpenSpiel's chess and MaskablePPO if they are installed."""
    from tkapp import display
    from tktraining.bench import PARTS, measure

    with display.counting("Parts") as advance:
        report = measure(scenario or (), only or PARTS, seconds, repeats, training_seconds, advance)
    if as_json:
        print(json.dumps(report, indent=2))
        return
    tables: dict[str, Callable[[Any], None]] = {
        "play": _play,
        "trained": _trained,
        "scaling": _scaling,
        "cloning": _cloning,
        "research": _research,
        "training": _training,
    }
    for part, show in tables.items():
        if part in report:
            show(report[part])
    display.say("Figures are medians, and brackets hold ranges.")


def _count(measured: Row | None) -> str:
    return "" if measured is None else f"{measured['median']:,.0f}"


def _ratio(measured: Row | None) -> str:
    if measured is None:
        return ""
    return f"{measured['median']:.2f} ({min(measured['repeats']):.2f}-{max(measured['repeats']):.2f})"


def _play(rows: Sequence[Row]) -> None:
    from tkapp.display import say, show_table

    for scenario in dict.fromkeys(row["scenario"] for row in rows):
        own = [row for row in rows if row["scenario"] == scenario]
        say(f"{scenario} on one core, {own[0]['games_at_once']} games at once")
        lines = [
            ["Decisions a second", *(_count(row["decisions_per_second"]) for row in own)],
            ["Faction turns a second", *(f"{row['turns_per_second']:,.0f}" for row in own)],
            ["Games a second", *(f"{row['games_per_second']:,.1f}" for row in own)],
            ["Decisions a turn", *(f"{row['decisions_per_turn']:.1f}" for row in own)],
            ["KiB a game", *(f"{row['bytes_per_game'] / 1024:,.0f}" for row in own)],
            ["Chess moves a second", *(_count(row["chess_per_second"]) for row in own)],
            ["Times chess", *(_ratio(row["times_chess"]) for row in own)],
            ["Decisions a second in the kernel", *(_count(row["in_kernel_per_second"]) for row in own)],
            ["Times chess in the kernel", *(_ratio(row["in_kernel_times_chess"]) for row in own)],
        ]
        show_table(["", *(row["mode"].capitalize() for row in own)], [line for line in lines if line[1]])
    if rows[0]["times_chess"] is None:
        say("Install open_spiel, from the bench extra, to compare with its chess.")


def _trained(rows: Sequence[Row]) -> None:
    from tkapp.display import say, show_table

    say(f"Whole games on one core with trained in every seat, {rows[0]['games']} of each scenario")
    lines = [
        ["Games a second", *(_ratio(row["games_per_second"]) for row in rows)],
        ["Decisions a second", *(_count(row["decisions_per_second"]) for row in rows)],
    ]
    for part in dict.fromkeys(part for row in rows for part in row["shares"]):
        lines.append([f"Time in {part}", *(f"{row['shares'].get(part, 0):.0%}" for row in rows)])
    show_table(["", *(row["scenario"] for row in rows)], lines)


def _scaling(rows: Sequence[Row]) -> None:
    from tkapp.display import say, show_table

    few, many = rows[0]["games_at_once"]
    say(f"{rows[0]['scenario']} with {many:,} games at once")
    lines = [
        [f"Time a game, against {few}", *(_ratio(row["time_per_game"]) for row in rows)],
        [f"Memory a game, against {few}", *(f"{row['memory_per_game'] or float('nan'):.2f}" for row in rows)],
        ["Two threads' speed, against one", *(_ratio(row["two_threads"]) for row in rows)],
        ["Two threads play the same games", *("yes" if row["threads_agree"] else "NO" for row in rows)],
    ]
    show_table(["", *(row["mode"].capitalize() for row in rows)], lines)


def _cloning(rows: Sequence[Row]) -> None:
    from tkapp.display import show_table

    lines = [
        [row["scenario"], f"{row['state_bytes']:,}", _count(row["clones_per_second"]), _ratio(row["times_a_copy"])]
        for row in rows
    ]
    show_table(["Cloning", "Bytes", "Clones a second", "Time, against a copy"], lines)


def _research(rows: Sequence[Row]) -> None:
    from tkapp.display import say, show_table

    say("Random play with each kind of observation, and copies of slots: a second, on one core")
    labels = {
        "step_per_second": "Legal actions alone",
        "features_per_second": "Features",
        "planes_per_second": "Eight planes and the units",
        "planes_times_features": "  times features",
        "views_per_second": "All planes, view by view",
        "copy_per_second": "Slots copied by copy",
        "place_per_second": "Slots copied by sample_game and place",
    }
    lines = [
        [label, *((_ratio if "times" in key else _count)(row[key]) for row in rows)] for key, label in labels.items()
    ]
    show_table(["", *(row["scenario"] for row in rows)], lines)


def _training(ours: Row) -> None:
    from tkapp.display import say, show_table

    say(f"Training on {ours['scenario']} for {ours['seconds']:g} seconds, on {ours['cpus']} CPUs")
    learners = {"tk train": ours} | ({"MaskablePPO": ours["maskable_ppo"]} if ours["maskable_ppo"] else {})
    lines = [["Decisions learned from a second", *(_count(each["learned_per_second"]) for each in learners.values())]]
    for opponent in ours["results"]:
        results = [each["results"][opponent] for each in learners.values()]
        won = (f"{each['share']:.0%} ({100 * each['low']:.0f}-{100 * each['high']:.0f})" for each in results)
        lines.append([f"Wins of {results[0]['games']} against {opponent}, 95%", *won])
        lines.append(["  mean margin", *(f"{each['mean_margin']:+.1f}" for each in results)])
    show_table(["", *learners], lines)
    costs = ours["costs"]
    say(f"Times MaskablePPO: {_ratio(ours['times_maskable_ppo']) or 'install sb3-contrib, from the bench extra'}.")
    say(
        f"tk train played {_count(ours['decisions_per_second'])} decisions, "
        f"{ours['turns_per_second']:,.0f} faction turns and {ours['games_per_second']:.1f} games a second, "
        f"in at most {ours['bytes'] / 2**20:,.0f} MiB."
    )
    say(
        "A worker spent {playing:.0%} of its time playing, {learning:.0%} learning, {all_reducing:.0%} exchanging "
        "gradients and {waiting:.0%} waiting.".format_map(costs["shares"])
    )
