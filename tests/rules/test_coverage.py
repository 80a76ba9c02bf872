"""Every numbered rule has a test or is listed in the docs as needing none, and every worked example is a test."""

import ast
import re
from collections import Counter
from pathlib import Path

TESTS = Path(__file__).parent.parent
INDEX = " ".join((TESTS / "rules" / "index.txt").read_text().splitlines()[1:])
EXAMPLES = {rule: int(count or 0) for rule, count in re.findall(r"([\w.]+)(?:\((\d+)\))?", INDEX)}


def marks_in(source):
    """Each test's name, with the rules that it is marked with."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
            calls = (each for decorator in node.decorator_list for each in ast.walk(decorator))
            marks = [
                each for each in calls if isinstance(each, ast.Call) and ast.unparse(each.func).endswith("mark.rule")
            ]
            yield node.name, {each.value for mark in marks for each in mark.args if isinstance(each, ast.Constant)}


def exempt_in(manual):
    """The rules in the first column of the table under "Rules without code"."""
    table = manual.partition("## Rules without code")[2].partition("\n## ")[0]
    return {rule for row in re.findall(r"^\| ([\d., ]+) \|", table, re.MULTILINE) for rule in row.split(", ")}


def uncovered(tests, exempt):
    return sorted(EXAMPLES.keys() - {rule for _, rules in tests for rule in rules} - exempt)


MARKED = [test for path in TESTS.rglob("test_*.py") for test in marks_in(path.read_text())]
EXEMPT = exempt_in((TESTS.parent / "docs" / "totaler-krieg.md").read_text())


def test_every_rule_is_tested_or_listed():
    assert uncovered(MARKED, EXEMPT) == []


def test_every_mark_and_listing_names_a_rule():
    assert sorted(({rule for _, rules in MARKED for rule in rules} | EXEMPT) - EXAMPLES.keys()) == []


def test_every_worked_example_is_a_test():
    tested = Counter(rule for name, rules in MARKED if "example" in name for rule in rules)
    assert {rule: count - tested[rule] for rule, count in EXAMPLES.items() if tested[rule] < count} == {}


def test_the_check_notices_a_rule_in_neither_list():
    without = [(name, rules - {"15.7"}) for name, rules in MARKED]
    assert uncovered(without, EXEMPT) == ["15.7"]
    assert uncovered(MARKED, EXEMPT - {"0.4"}) == ["0.4"]
