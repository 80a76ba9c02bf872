"""Agents: random, greedy, scripted and trained, and your own."""

from tkagents.loading import load
from tkenv.agents import agent_names as names

__all__ = ["load", "names"]
