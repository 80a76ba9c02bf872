"""Editing a scenario by small changes to a file that extends it. It knows no game: the schemas say what can change."""
