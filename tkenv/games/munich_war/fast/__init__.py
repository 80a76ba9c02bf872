"""Quicker versions of some rules. Tests hold each to the answers of its plain version."""
