"""Totaler Krieg!: World War II in Europe. Numbers in brackets cite the 2012 rulebook."""
