"""Cards, diplomacy and events: plain Python on the same record as the kernels.

They are rare, and write their consequences into the areas and displays that the kernels read. `tasks` explains how
they take their turn on the agenda.
"""
