"""What several commands share."""

from pathlib import Path
from typing import Annotated

import typer

INTERRUPTED = 130
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
DecisionSeconds = Annotated[float | None, typer.Option(help="An agent's time for a decision (10).")]
LoadSeconds = Annotated[float | None, typer.Option(help="An agent's time to load or compile (300).")]
Workers = Annotated[
    int | None, typer.Option(help="Ray workers (one per CPU up to 8, if the job is long); 0 needs no Ray.")
]
RayAddress = Annotated[str | None, typer.Option(help="Join this Ray cluster: HOST:PORT or auto.")]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="The port on 127.0.0.1 (8939 if it is free); 0 picks any.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Print the address without opening it.")]
Saves = Annotated[Path | None, typer.Option(help="The folder of saved games (in your user data by default).")]


def whole_number(text: str) -> int:
    """Such as 1000000 or 1e6."""
    try:
        if (number := float(text)).is_integer():
            return int(number)
    except ValueError:
        pass
    raise typer.BadParameter(f"{text!r} is not a whole number")
