"""What several commands share."""

from typing import Annotated

import typer

INTERRUPTED = 130
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
DecisionSeconds = Annotated[float | None, typer.Option(help="An agent's time for a decision (10).")]
LoadSeconds = Annotated[float | None, typer.Option(help="An agent's time to load or compile (300).")]


def whole_number(text: str) -> int:
    """Such as 1000000 or 1e6."""
    try:
        if (number := float(text)).is_integer():
            return int(number)
    except ValueError:
        pass
    raise typer.BadParameter(f"{text!r} is not a whole number")
