"""What several commands share."""

from typing import Annotated

import typer

INTERRUPTED = 130
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
