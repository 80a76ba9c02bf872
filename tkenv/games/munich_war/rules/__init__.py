"""The compiled rules, a module for each subject. Numbers in brackets are those of the rulebook."""
