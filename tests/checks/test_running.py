"""The rules that hold in every test cell."""

import json
import subprocess
import sys

import pytest

from cs4786lib.checks import quiet
from cs4786lib.grading.assignment import Assignment
from tests import answers, toy
from tests.grading.submissions import TOY, edited, parsed, scored
from tests.paths import ROOT


def test_every_public_name_of_the_allowed_packages_is_allowed():
    command = [sys.executable, "-m", "tests.checks.public_names"]
    found = json.loads(subprocess.check_output(command, cwd=ROOT))
    assert found["count"] > 10_000 and "scipy.sparse.csgraph" in found["modules"]
    refused = {name for name in found["refused"] if not name.startswith("scipy.cluster")}
    assert not refused and "scipy.cluster.vq.kmeans" in found["refused"]

    # And the student's process can import each of those modules.
    imports = f"for name in {found['modules']}: __import__(name)\n    return X.mean()"
    report = scored(toy.submission(imports), seconds=60)
    assert report.score == 10, report.tasks[0].verdicts


@pytest.mark.parametrize(
    ("body", "allowed"),
    [
        ("print(np.median(X)); return X.mean()", True),
        ("theirs = np.median(X); gap = theirs - 2; print(gap); return X.mean()", True),
        ("theirs = np.median(X); print(theirs); return theirs", False),
        ("out = []; out.append(np.median(X)); return out[0]", False),
    ],
)
def test_what_a_task_rules_out_may_be_printed_but_not_used(body, allowed):
    master = toy.master()
    cell = toy.find(master, "middle_visible")
    cell.source = cell.source.replace("@checks.test", "@checks.test(without=['median'])")
    assignment = Assignment.of(parsed(master))
    (here, _) = answers.score_here(assignment, f"def middle(X):\n    {body}", assignment.tasks)
    for task in here, scored(toy.submission(body), assignment).tasks[0]:
        assert task.verdicts[0].passed == allowed


@pytest.mark.parametrize("line", ["print(i)", "print('x' * 9999, end='', file=sys.stderr)"])
def test_a_tests_printing_is_capped(capsys, line):
    notebook = {"__name__": "__main__"}
    exec(TOY.given[0].source, notebook)
    exec(f"import sys\ndef middle(X):\n    for i in range(9999): {line}\n    return 2", notebook)
    exec(TOY.tasks[0].tests[0].cell.source, notebook)
    printed, warned = capsys.readouterr()
    assert printed.endswith(f"{quiet.CUT}\n✓ small\n") and not warned
    assert printed.count("\n") < 210 and 500 < len(printed) < 21_000


def test_a_test_keeps_pythons_own_functions_whatever_the_notebook_calls_its_variables():
    test = "@checks.test\ndef small(middle):\n    checks.close(middle(np.ones(2)), max(0, 1), '')"
    assignment = Assignment.of(parsed(edited(toy.master(), "middle_visible", test)))
    (result, _) = answers.score_here(assignment, "from numpy import *", assignment.tasks)
    assert result.score == 3
