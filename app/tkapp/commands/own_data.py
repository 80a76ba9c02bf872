"""`tk check`, `tk copy` and `tk schema`."""

from pathlib import Path
from typing import Annotated

import typer

TRAINING = "training"


def check(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A scenario, a pack or a training config.")],
    on: Annotated[str | None, typer.Option(metavar="SCENARIO", help="The scenario to try a pack on.")] = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Where to draw the set-up (NAME.set-up.png beside the file).")
    ] = None,
    draw: Annotated[bool, typer.Option(help="Draw the set-up.")] = True,
) -> None:
    """Report every problem in a file of your own, and draw its set-up."""
    from tkapp import display
    from tkenv import render
    from tkenv.catalogue import authoring
    from tkenv.files.problems import refusal
    from tkenv.storage.atomic import write_atomically
    from tktraining import config_file

    if config_file.is_config(Path(path)):
        config_file.check(path)
        display.say(f"{path} is a valid training config.")
        return
    problems, rules, base = authoring.check(path, on)
    if base:
        display.say(f"{path} is a pack, so it is tried on {base}; --on names another scenario.")
    if rules and not problems:
        display.show_scenarios([rules.info])
    if rules and draw:
        picture = picture or Path(path).with_name(f"{Path(path).stem}.set-up.png")
        try:
            write_atomically(picture, render.to_png(rules.scene(rules.opening(0))))
            display.say(f"The set-up{', without the faulty entries,' * bool(problems)} is drawn in {picture}.")
        except OSError as problem:
            display.say(f"Cannot write {picture} ({problem.strerror}); name another place with --picture.", error=True)
    if problems:
        display.say(str(refusal(problems)), error=True)
        display.say(f"{path} has {len(problems)} problem{'s' * (len(problems) > 1)}.", error=True)
        raise typer.Exit(2)
    display.say(f"{path} is valid.")


def copy(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A name, such as barbarossa, or a file.")],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    whole: Annotated[bool, typer.Option("--all", help="Also copy the map, the cards and the countermix.")] = False,
) -> None:
    """Copy a scenario out as files to edit: TOML, with its tables and units as CSV."""
    from tkapp import display
    from tkenv.catalogue import authoring

    made = authoring.copy_out(scenario, folder, whole)
    display.say(f"Copied {scenario} to {made}. After editing, run: tk check {display.quote(str(made))}")


def schema(
    kind: Annotated[str, typer.Argument(metavar="KIND", help=f"A game, such as munich-war, or {TRAINING}.")],
) -> None:
    """Print the JSON Schema of a game's scenarios and packs, or of training configs."""
    from tkenv.catalogue import authoring
    from tkenv.errors import ScenarioError
    from tkenv.files import unknown
    from tktraining import config_file

    if kind not in (kinds := [*authoring.games(), TRAINING]):
        raise ScenarioError(unknown("kind of file", kind, kinds))
    print(config_file.schema() if kind == TRAINING else authoring.schema(kind), end="")
