"""`attacker-v1`."""

from tkagents.scripted.v1 import ScriptedAgent
from tkagents.scripted.v1.style import STANDARD, pack_styles


class AttackerAgent(ScriptedAgent):
    styles = pack_styles(STANDARD[[0, 0]])
