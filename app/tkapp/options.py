"""Values of options that more than one command takes."""

import typer


def whole_number(text: str) -> int:
    """Such as 1000000 or 1e6."""
    try:
        if (number := float(text)).is_integer():
            return int(number)
    except ValueError:
        pass
    raise typer.BadParameter(f"{text!r} is not a whole number")
