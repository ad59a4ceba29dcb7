"""Hidden tests ask for nothing that the task and its visible tests did not."""

import ast
import functools
import inspect
import re

import numpy as np

from cs4786lib.checks.borrowing import StandIn
from cs4786lib.checks.plain import fingerprint
from cs4786lib.grading import scoring
from tests import answers, guises

IN_WORDS = {r"eig\w*": "no eigensolver", "svds?": "no SVD", r"\w*procrustes": "Procrustes"}


class Through(StandIn):
    """The master's `function`, called by way of `habit(function, arguments)`."""

    def __init__(self, function, habit):
        super().__init__([])
        self.function, self.habit = function, habit

    def __call__(self, *arguments):
        return self.habit(self.function, arguments)


def remembering(function):
    """The project's answers are slow, and every test calls them on the same data."""
    results = {}

    def remembered(*arguments):
        key = repr(fingerprint(arguments))
        if key not in results:
            results[key] = function(*arguments)
        return results[key]

    return remembered


@functools.cache
def solved(master):
    assignment, _, _ = answers.load(master)
    variables = scoring.given_variables(assignment)
    for task in assignment.tasks:
        exec(task.answer.source, variables)
        if assignment.allows_library:
            variables |= {name: remembering(variables[name]) for name in task.functions}
    return assignment, variables


def complaints(variables, task, habit, hidden):
    """The hints that the visible or the hidden tests give the master with this habit."""
    variables = variables | {name: Through(variables[name], habit) for name in task.functions}
    verdicts = [scoring.run_test(test, variables) for test in task.tests if test.hidden == hidden]
    return [verdict.hint for verdict in verdicts if not verdict.passed]


def parameters(variables, task):
    return {p for name in task.functions for p in inspect.signature(variables[name]).parameters}


def returning(dress):
    return lambda function, arguments: dress(function(*arguments))


def passing(dress):
    def relay(handed):
        return lambda *values: handed(*map(dress, values))

    return lambda function, arguments: function(
        *(relay(a) if callable(a) else a for a in arguments)
    )


def drawing_from(other):
    return lambda function, arguments: function(
        *(other(a) if isinstance(a, np.random.Generator) else a for a in arguments)
    )


def habits_that_matter(variables, task):
    """The guises that change something in this task, as seen in one run of its tests."""
    results, passed = [], []

    def watch(function, arguments):
        results.append(passing(lambda value: passed.append(value) or value)(function, arguments))
        return results[-1]

    assert not [hint for h in (False, True) for hint in complaints(variables, task, watch, h)]
    for verb, habit, table, values in (
        ("returns", returning, guises.RESULTS, results),
        ("passes", passing, guises.ARGUMENTS, passed),
    ):
        for name, dress in table.items():
            if any(guises.differ(dress(value), value) for value in values[:30] + values[-30:]):
                yield f"{verb} {name}", habit(dress)


def test_hidden_tests_accept_the_types_that_visible_tests_accept(master):
    assignment, variables = solved(master)
    unfair = [
        f"{task.name} {name}: {hint}"
        for task in assignment.tasks
        for name, habit in habits_that_matter(variables, task)
        if not complaints(variables, task, habit, hidden=False)
        for hint in complaints(variables, task, habit, hidden=True)
    ]
    assert not unfair, "\n".join(unfair)


def test_any_draws_from_rng_pass_and_no_others(master):
    assignment, variables = solved(master)
    elsewhere = np.random.default_rng(0)
    for task in assignment.tasks:
        if "rng" in parameters(variables, task):
            own = drawing_from(lambda rng: np.random.default_rng(rng.integers(2**63)))
            for hidden in False, True:
                assert not complaints(variables, task, own, hidden), task.name
            for other in lambda _: elsewhere, lambda _: np.random.default_rng(0):
                assert complaints(variables, task, drawing_from(other), hidden=True), task.name


def rules(task, hidden):
    """What the visible or hidden tests rule out, as pairs of a function and a name."""
    found = set()
    for test in (test for test in task.tests if test.hidden == hidden):
        for node in ast.parse(test.cell.source).body:
            for decorator in getattr(node, "decorator_list", ()):
                options = {
                    k.arg: ast.literal_eval(k.value) for k in getattr(decorator, "keywords", ())
                }
                names = [*options.get("without", ()), *["cs4786lib"] * ("library" not in options)]
                found |= {(argument.arg, name) for argument in node.args.args for name in names}
    return found


def test_tests_rule_out_only_what_the_text_does(master):
    assignment, _, _ = answers.load(master)
    cells = assignment.notebook.cells
    prose = [cell.source if cell.kind == "markdown" else "" for cell in cells]
    headings = [i for i, text in enumerate(prose) if re.search(r"^## \d", text, re.MULTILINE)]
    for task in assignment.tasks:
        assert rules(task, hidden=True) <= rules(task, hidden=False), task.name
        end = cells.index(task.answer)
        text = " ".join(prose[: headings[0]] + prose[max(i for i in headings if i < end) : end])
        for _, name in rules(task, hidden=False):
            words = next((w for p, w in IN_WORDS.items() if re.fullmatch(p, name)), f"{name}`")
            assert words in text, f"{task.name} does not say that it rules out {name}"
