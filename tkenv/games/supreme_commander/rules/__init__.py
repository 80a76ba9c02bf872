"""The compiled rules, with a module for each subject. `sequence.py` is the Sequence of Play."""
