"""Agents: random, greedy, scripted and trained, and your own."""

from tkagents.loading import load
from tkagents.versions import HELD_OUT, versioned_name
from tkenv.play.agents import agent_names as names

__all__ = ["HELD_OUT", "load", "names", "versioned_name"]
