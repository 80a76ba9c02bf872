"""A slow second implementation of reach, supply and odds, written from the rulebook and sharing no code with tkenv.

It reads a scenario as plain data and has its own hex geometry. Where it and the engine differ, the rulebook decides:
never change it to match the engine's output.
"""
