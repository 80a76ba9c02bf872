"""The compiled rules. Numbers cite the rulebook."""
