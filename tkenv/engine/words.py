"""Enums as the words that views, logs and saves use."""

from enum import Enum


def word(member: Enum) -> str:
    return member.name.lower().replace("_", " ")
