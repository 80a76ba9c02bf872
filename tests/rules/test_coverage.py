"""Every numbered rule has a test or is listed as needing none, and every worked example is a test."""

import ast
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

TESTS = Path(__file__).parent.parent
# By a rulebook's marker: the index of its rules, and the page that lists those which need no test.
BOOKS = {
    "rule": (TESTS / "rules" / "index.txt", TESTS.parent / "docs" / "totaler-krieg.md"),
    "surrender": (TESTS / "surrender" / "index.txt", TESTS / "surrender" / "untested.md"),
    "supreme": (TESTS / "supreme" / "index.txt", TESTS / "supreme" / "untested.md"),
}
each_book = pytest.mark.parametrize("marker", BOOKS)


def marks_in(source):
    """Each test's name, with a marker and the rules that it is given. A file may have a short name for a marker."""
    tree = ast.parse(source)
    short = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
            for call in (each for mark in node.decorator_list for each in ast.walk(mark) if isinstance(each, ast.Call)):
                marker = ast.unparse(short.get(ast.unparse(call.func), call.func)).partition("mark.")[2]
                yield node.name, marker, {each.value for each in call.args if isinstance(each, ast.Constant)}


@cache
def all_marks():
    return [(path, *mark) for path in TESTS.rglob("test_*.py") for mark in marks_in(path.read_text())]


def marked(marker):
    """Each test's name, with the rules that it is marked with."""
    tests = {}
    for path, name, _, rules in (each for each in all_marks() if each[2] == marker):
        tests.setdefault((path, name), set()).update(rules)
    return [(name, rules) for (_, name), rules in tests.items()]


def examples(marker):
    """How many each rule has."""
    index = " ".join(BOOKS[marker][0].read_text().splitlines()[1:])
    return {rule: int(count or 0) for rule, count in re.findall(r"([\w.]+)(?:\((\d+)\))?", index)}


def exempt(marker):
    """The rules in the first column of the table under "Rules without code"."""
    table = BOOKS[marker][1].read_text().partition("## Rules without code")[2].partition("\n## ")[0]
    return {rule for row in re.findall(r"^\| ([\d., ]+) \|", table, re.MULTILINE) for rule in row.split(", ")}


def uncovered(marker, tests, listed):
    return sorted(examples(marker).keys() - {rule for _, rules in tests for rule in rules} - listed)


@each_book
def test_every_rule_is_tested_or_listed(marker):
    assert uncovered(marker, marked(marker), exempt(marker)) == []


@each_book
def test_every_mark_and_listing_names_a_rule(marker):
    named = {rule for _, rules in marked(marker) for rule in rules} | exempt(marker)
    assert sorted(named - examples(marker).keys()) == []


@each_book
def test_every_worked_example_is_a_test(marker):
    tested = Counter(rule for name, rules in marked(marker) if "example" in name for rule in rules)
    assert {rule: count - tested[rule] for rule, count in examples(marker).items() if tested[rule] < count} == {}


@pytest.mark.parametrize(
    ("marker", "tested", "listed"), [("rule", "15.7", "0.4"), ("surrender", "14.8", "15.18"), ("supreme", "6.2", "2.6")]
)
def test_the_check_notices_a_rule_in_neither_list(marker, tested, listed):
    without = [(name, rules - {tested}) for name, rules in marked(marker)]
    assert uncovered(marker, without, exempt(marker)) == [tested]
    assert uncovered(marker, marked(marker), exempt(marker) - {listed}) == [listed]
