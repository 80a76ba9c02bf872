"""The `tk` command."""
